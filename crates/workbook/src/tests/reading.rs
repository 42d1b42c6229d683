//! What Excel saves and the library that makes the tests' workbooks does not, and damage.

use std::io::{Cursor, Read, Write};

use minmaxer_answers::Aim;
use rust_xlsxwriter::{Table, TableColumn};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{read, workbook, worked_out};
use crate::{Book, Change, Problem, Request};

const SHEET: &str = "xl/worksheets/sheet1.xml";

/// Each part goes through `edit`.
fn edited(bytes: &[u8], added: &[(&str, &str)], edit: impl Fn(&str, String) -> String) -> Vec<u8> {
    let (mut old, mut new) = (ZipArchive::new(Cursor::new(bytes)).unwrap(), ZipWriter::new(Cursor::new(Vec::new())));
    let mut parts: Vec<_> = added.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect();
    for index in 0..old.len() {
        let (mut part, mut text) = (old.by_index(index).unwrap(), String::new());
        part.read_to_string(&mut text).unwrap();
        let name = String::from_utf8(part.name_raw().to_vec()).unwrap();
        parts.push((name.clone(), edit(&name, text)));
    }
    for (name, text) in parts {
        new.start_file(name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored)).unwrap();
        new.write_all(text.as_bytes()).unwrap();
    }
    new.finish().unwrap().into_inner()
}

fn maximizing(cell: &str) -> Request {
    let changes = vec![Change { cells: "A1".into(), low: 0.0, high: 5.0 }];
    Request { objective: Some((Aim::Maximize, cell.into())), changes, ..Request::default() }
}

#[test]
fn a_shared_formula_moves_with_its_cell() {
    let bytes = workbook(&[("G1", "=A1*$B$1+B$2"), ("H3", "=0")]).save_to_buffer().unwrap();
    let bytes = edited(&bytes, &[], |_, text| {
        text.replace("<f>A1", r#"<f t="shared" ref="G1:H3" si="4">A1"#).replace("<f>0</f>", r#"<f t="shared" si="4"/>"#)
    });
    // H3 is B3*$B$1+C$2.
    assert_eq!(worked_out(&Book::read(&bytes).unwrap(), "H3", &[("C2", 5.0)]).known_number(), Some(305.0));
}

#[test]
fn tables_and_functions_of_the_workbook_are_known_by_name() {
    let cells = [
        ("G2", "2"),
        ("G3", "3"),
        ("H2", "10"),
        ("H3", "20"),
        ("J3", "=Shop[[#This Row],[Unit cost]]+SUMPRODUCT(Shop[Count],Shop[Unit cost])+twice(ROWS(Shop))"),
    ];
    let mut book = workbook(&cells);
    let columns = ["Count", "Unit cost"].map(|name| TableColumn::new().set_header(name));
    book.worksheet_from_index(0)
        .unwrap()
        .add_table(0, 6, 2, 7, &Table::new().set_name("Shop").set_columns(&columns))
        .unwrap();
    book.define_name("twice", "=_xlfn.LAMBDA(_xlpm.n,_xlpm.n*2)").unwrap();
    assert_eq!(worked_out(&read(book), "J3", &[]).known_number(), Some(104.0));
}

#[test]
fn another_workbook_gives_the_values_that_were_saved_from_it() {
    let link = r#"<externalLink><externalBook><sheetNames><sheetName val="All prices"/></sheetNames>
        <sheetDataSet><sheetData sheetId="0"><row r="2"><cell r="B2"><v>7</v></cell></row></sheetData></sheetDataSet>
        </externalBook></externalLink>"#;
    let relation =
        r#"<Relationship Id="link" Type="x/externalLink" Target="externalLinks/externalLink1.xml"/></Relationships>"#;
    let bytes = workbook(&[("G1", "=A2*'[1]All prices'!$B$2"), ("G2", "=A1*[2]Gone!B2")]).save_to_buffer().unwrap();
    let bytes = edited(&bytes, &[("xl/externalLinks/externalLink1.xml", link)], |name, text| {
        if name.ends_with("workbook.xml.rels") { text.replace("</Relationships>", relation) } else { text }
    });
    let book = Book::read(&bytes).unwrap();
    assert_eq!(worked_out(&book, "G1", &[]).known_number(), Some(14.0));
    let refusal = Problem::new(&book, &maximizing("G2")).unwrap().compile("").err().unwrap();
    assert!(refusal.message.starts_with("the cell G2 reads another workbook"), "{refusal:?}");
}

#[test]
fn damage_anywhere_gets_a_message_or_a_model() {
    let bytes = workbook(&[("G1", "=SUM(tens,A1)"), ("G2:H2", "{=A1:B1*G1}")]).save_to_buffer().unwrap();
    let (mut refused, mut compiled) = (0, 0);
    for (part, at) in
        [SHEET, "xl/workbook.xml"].into_iter().flat_map(|part| (200..1_700).step_by(3).map(move |at| (part, at)))
    {
        let damaged = edited(&bytes, &[], |name, mut text| {
            if name == part && at < text.len() {
                text.replace_range(at..=at, ["9999999", "", "<", "\"", "Z"][at % 5]);
            }
            text
        });
        match Book::read(&damaged).map(|book| Problem::new(&book, &maximizing("H2"))?.compile("").map(drop)) {
            Ok(Ok(())) => compiled += 1,
            _ => refused += 1,
        }
    }
    assert!(refused > 100 && compiled > 100, "{refused} and {compiled}");
}
