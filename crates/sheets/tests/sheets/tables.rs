//! Tables from sheets.

use minmaxer_diagnostics::{Diagnostic, FileId};
use minmaxer_sheets::Content::{Doubtful, Real, Text, Truth, Whole};
use minmaxer_sheets::patch::{Change, NewValue, patch};
use minmaxer_sheets::{Area, Cell, Grid, Origin, Place, Workbook, place_of};
use proptest::prelude::*;

use crate::books::{xlsx, zipped};

/// Cells are parted by spaces: `A1=word`, `B1=3`, or `B2=5=SUM(B1:B4)` for a formula with its value.
fn sheet(cells: &str) -> String {
    let cells: Vec<Vec<&str>> = cells.split(' ').map(|cell| cell.split('=').collect()).collect();
    let row_of = |cell: &Vec<&str>| Place::parse(cell[0]).unwrap().row;
    let cell = |cell: &Vec<&str>| match cell[..] {
        [at, value, formula] => format!("<c r='{at}'><f>{formula}</f><v>{value}</v></c>"),
        [at, value] if value.parse::<f64>().is_ok() => format!("<c r='{at}'><v>{value}</v></c>"),
        _ => format!("<c r='{}' t='inlineStr'><is><t>{}</t></is></c>", cell[0], cell[1]),
    };
    let row = |cells: &[Vec<&str>]| {
        format!("<row r='{}'>{}</row>", row_of(&cells[0]), cells.iter().map(cell).collect::<String>())
    };
    format!(
        "<sheetData>{}</sheetData>",
        cells.chunk_by(|one, next| row_of(one) == row_of(next)).map(row).collect::<String>()
    )
}

fn ods(rows: &str) -> Vec<u8> {
    zipped(&[(
        "content.xml",
        format!("<office:document><table:table table:name='S'>{rows}</table:table></office:document>"),
    )])
}

fn read(book: &[u8], range: Option<&str>) -> Result<Grid, Diagnostic> {
    let book = Workbook::open(book).map_err(Diagnostic::unplaced)?;
    Ok(book.table(FileId(0), book.sheet(None)?, range.and_then(Area::parse))?.grid)
}

fn shape(book: &[u8], range: Option<&str>) -> String {
    let row = |row: Vec<Cell>| row.into_iter().map(|cell| cell.text).collect::<Vec<_>>().join("|");
    read(book, range).unwrap().into_iter().map(row).collect::<Vec<_>>().join(" / ")
}

fn book(inside: &str) -> Vec<u8> {
    xlsx(&[("S", inside)], "", &[])
}

#[test]
fn each_kind_of_cell() {
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0&quot; days&quot;"/>
        <numFmt numFmtId="165" formatCode="[$-409]d\-mmm"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
        <cellXfs><xf/><xf numFmtId="9"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="21"/></cellXfs></styleSheet>"#;
    let texts =
        "<sst><si><r><t>Long</t></r><r><t> &amp; bow </t></r><rPh><t>x</t></rPh></si><si><t> 12 </t></si></sst>";
    let cells = [
        ("<c t='s'><v>0</v></c>", "Long & bow", Text),
        ("<c t='s'><v>1</v></c>", "12", Whole(12)),
        ("<c><v>1E3</v></c>", "1000", Whole(1000)),
        ("<c s='1'><v>1</v></c>", "1", Real(1.0)),
        ("<c s='2'><v>3</v></c>", "3", Whole(3)),
        ("<c s='3'><v>45351</v></c>", "2024-02-29", Text),
        ("<c s='4'><v>0.5</v></c>", "12:00:00", Text),
        ("<c t='b'><v>1</v></c>", "true", Truth(true)),
        ("<c><f>1/4</f><v>0.25</v></c>", "0.25", Real(0.25)),
    ];
    let column = |cells: &[&str]| {
        let rows: String = cells.iter().map(|cell| format!("<row>{cell}</row>")).collect();
        let inside = format!("<sheetData><row><c t='str'><v>x</v></c></row>{rows}</sheetData>");
        read(&xlsx(&[("S", &inside)], "", &[("styles", styles), ("sharedStrings", texts)]), None).unwrap().concat()
    };
    let read = column(&cells.each_ref().map(|cell| cell.0));
    assert_eq!(
        read[1..].iter().map(|cell| (&cell.text[..], &cell.content)).collect::<Vec<_>>(),
        cells.each_ref().map(|cell| (cell.1, &cell.2))
    );
    let broken = column(&["<c t='e'><f>1/0</f><v>#DIV/0!</v></c>", "<c><f>A2</f><v/></c>", "<c><f>A2</f></c>"]);
    assert!(broken[1..].iter().all(Cell::is_broken) && broken.len() == 4);
    assert!(matches!(column(&["<c t='str'><v>1.234</v></c>"])[1].content, Doubtful { .. }));
}

#[test]
fn formulas_that_await_recalculation_are_not_trusted() {
    let cell = |cells: &str| {
        read(&xlsx(&[("S", &sheet(cells))], "<calcPr fullCalcOnLoad='1'/>", &[]), None).unwrap()[1][0].clone()
    };
    assert!(cell("A1=x A2=0=1+1").is_broken());
    assert_eq!(cell("A1=x A2=2=1+1").origin, Origin::StaleFormula);
}

#[test]
fn titles_merged_cells_and_strays() {
    let cells = sheet(
        "B1=Units B2=name C2=Price C3=wood D3=gold B4=a C4=1 D4=2 B5=Ships B6=b C6=3 D6=4 B7=c D7=5 XFD1048576=oops",
    );
    let merged: String =
        ["B1:D1", "B2:B3", "C2:D2", "B5:D5", "C6:C7"].map(|area| format!("<mergeCell ref='{area}'/>")).concat();
    let book = book(&format!("{cells}<mergeCells>{merged}</mergeCells>"));
    assert_eq!(shape(&book, None), "name|wood|gold| / a|1|2| / b|3|4| / c|3|5|");
    assert_eq!(shape(&book, Some("C3:D4")), "wood|gold / 1|2");
    assert_eq!(place_of(read(&book, None).unwrap()[2][2].span).to_string(), "D6");
}

#[test]
fn rows_of_totals_never_count() {
    let with = |last: &str| book(&sheet(&format!("A1=name B1=n A2=a B2=1 A3=b B3=2 {last}")));
    assert_eq!(shape(&with("A4=Total: B4=3=SUM(B2:B3)"), None), "name|n / a|1 / b|2");
    assert_eq!(shape(&with("B5=3=SUBTOTAL(109,$B$2:$B$4)"), None), "name|n / a|1 / b|2");
    assert_eq!(shape(&with("A4=Total B4=1.5=SUBTOTAL(101,Units[n])"), None), "name|n / a|1 / b|2");
    let series = book(&sheet("A1=n A2=1 A3=1 A4=2=SUM(A2:A3) A5=3=SUM(A3:A4)"));
    assert!(read(&series, None).is_err() && shape(&series, Some("A:A")) == "n / 1 / 1 / 2 / 3");
    assert!(read(&with("A4=both B4=3=SUM(B2:B3)"), None).unwrap_err().message.contains("count twice"));
    assert_eq!(shape(&with("A4=both B4=3=SUM(B2:B3)"), Some("A1:B4")), "name|n / a|1 / b|2 / both|3");
    assert_eq!(shape(&book(&sheet("A1=n B1=sum A2=1 B2=1 A3=2 B3=3=SUM(A2:A3)")), None), "n|sum / 1|1 / 2|3");
}

#[test]
fn with_no_name_sheets_of_notes_are_passed_over() {
    let (prose, key) = (sheet("A1=Read A2=this A3=first"), sheet("A1=hp B1=health A2=by B2=Ann A3=version B3=3"));
    let (units, words) = (sheet("A1=name B1=hp A2=Elf B2=3"), sheet("A1=name B1=kind A2=Elf B2=wood"));
    for (sheets, read) in [
        ([&prose, &key, &units], "name|hp / Elf|3"),
        ([&prose, &words, &prose], "name|kind / Elf|wood"),
        ([&units, &words, &units.replace("hp", "mp")], "name|hp / Elf|3"),
    ] {
        assert_eq!(shape(&xlsx(&[("A", sheets[0]), ("B", sheets[1]), ("C", sheets[2])], "", &[]), None), read);
    }
    let book = xlsx(&[("Notes", &sheet("A1=hello")), ("Units ", &sheet("A1=hp A2=3"))], "", &[]);
    assert_eq!(shape(&book, None), "hp / 3");
    let book = Workbook::open(&book).unwrap();
    assert_eq!(book.sheet(Some("units")), Ok("Units "));
    assert_eq!(book.sheet(Some("Nots")).unwrap_err().hint.unwrap(), "did you mean `Notes`?");
}

const REPEATING: &str = "<table:table-header-rows><table:table-row>
    <table:table-cell><office:annotation><text:p>hm</text:p></office:annotation><text:p>hit<text:s/>points</text:p></table:table-cell>
    <table:table-cell><text:p>b</text:p></table:table-cell><table:table-cell><text:p>c</text:p></table:table-cell>
    </table:table-row></table:table-header-rows><table:table-row table:number-rows-repeated='3'>
    <table:table-cell table:number-columns-repeated='3' office:value-type='float' office:value='2'><text:p>2</text:p></table:table-cell>
    <table:table-cell table:number-columns-repeated='16381'/></table:table-row>
    <table:table-row table:number-rows-repeated='1048572'><table:table-cell table:number-columns-repeated='16384'/></table:table-row>";

#[test]
fn repeated_rows_and_cells_are_read_and_changed() {
    assert_eq!(shape(&ods(REPEATING), None), "hit points|b|c / 2|2|2 / 2|2|2 / 2|2|2");
    let change = |cell: &str, value| Change { sheet: "S".into(), place: Place::parse(cell).unwrap(), value };
    let changes =
        [change("B3", NewValue::Number(7.5)), change("A1", NewValue::Text("a<".into())), change("C4", NewValue::Empty)];
    let changed = Workbook::open(&ods(REPEATING)).unwrap().changed(&changes).unwrap();
    assert_eq!(shape(&changed, None), "a<|b|c / 2|2|2 / 2|7.5|2 / 2|2|");
}

#[test]
fn a_few_bytes_cannot_fill_the_memory() {
    let vast = ods(&REPEATING.replace("rows-repeated='3'", "rows-repeated='1000000'"));
    assert!(read(&vast, None).unwrap_err().message.contains("2,000,000 cells"));
    assert_eq!(shape(&vast, Some("B1:C2")), "b|c / 2|2");
    let diagonal: Vec<String> = (1..2000).map(|at| format!("{}=1", Place { row: at, column: at })).collect();
    assert!(read(&book(&sheet(&diagonal.join(" "))), None).unwrap_err().message.contains("2,000,000 cells"));
    let locked = zipped(&[("content.xml", "?"), ("META-INF/manifest.xml", "<manifest:encryption-data/>")]);
    assert!(read(&locked, None).unwrap_err().message.contains("password"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, failure_persistence: None, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// A sheet that can be read before a change has the new value after it.
    #[test]
    fn damaged_sheets_give_a_table_or_a_refusal(at in 0..900usize, cut in 0..12usize, junk in "(4294967295|[<>/'0-9Aé& ]{0,3})", is_ods: bool) {
        let mut inside = if is_ods { REPEATING.to_string() } else { sheet("A1=name B1=n A2=a B2=1 A3=b B3=2=B2*2") + "<mergeCells><mergeCell ref='C1:D2'/></mergeCells>" };
        let at = at % inside.len();
        inside.replace_range(at..inside.len().min(at + cut), &junk);
        let bytes = if is_ods { ods(&inside) } else { book(&inside) };
        let changes = [Change { sheet: "S".into(), place: Place { row: 2, column: 2 }, value: NewValue::Number(77.0) }];
        let changed = if is_ods { Workbook::open(&bytes).and_then(|book| book.changed(&changes)) } else { patch(&bytes, &changes) };
        if let (Ok(_), Ok(changed)) = (read(&bytes, Some("A1:F9")), changed) && !is_ods {
            prop_assert_eq!(shape(&changed, Some("B2")), "77");
        }
    }
}
