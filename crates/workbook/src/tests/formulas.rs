//! Each line of `formulas.txt`, here and in LibreOffice.

use std::process::Command;

use super::{read, workbook, worked_out};
use crate::Book;
use crate::address::Cell;
use crate::value::Plain;

/// Left to itself, LibreOffice trusts saved values.
const ALWAYS_RECALCULATE: &str = r#"<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load"><prop oor:name="OOXMLRecalcMode"><value>0</value></prop></item>
</oor:items>"#;

/// Each formula in a cell of its own, with what it gives and whether LibreOffice agrees.
fn cases() -> Vec<(String, &'static str, &'static str, bool)> {
    let lines = include_str!("formulas.txt")
        .lines()
        .filter_map(|line| line.split_once(" -> ").filter(|_| !line.starts_with('#')));
    let case = |(row, (formula, gives)): (u32, (_, &'static str))| {
        (format!("H{row}"), formula, gives.trim_end_matches(" (Excel)"), !gives.ends_with("(Excel)"))
    };
    (10..).zip(lines).map(case).collect()
}

fn cells() -> Vec<(String, &'static str)> {
    cases().into_iter().map(|(cell, formula, ..)| (cell, formula)).collect()
}

fn miss(formula: &str, own: &Plain, wanted: &str) -> Option<String> {
    let agrees = match own.known_number().zip(wanted.parse::<f64>().ok()) {
        Some((own, wanted)) => (own - wanted).abs() <= 1e-13 * wanted.abs().max(1.0),
        None => own.to_string() == wanted,
    };
    (!agrees).then(|| format!("{formula} gives {own}, not {wanted}"))
}

#[test]
fn formulas_give_what_excel_gives() {
    let book = read(workbook(&cells()));
    let misses = cases()
        .into_iter()
        .filter_map(|(cell, formula, gives, _)| miss(formula, &worked_out(&book, &cell, &[]), gives));
    assert_eq!(misses.collect::<Vec<_>>(), [""; 0]);
}

/// The expected values were worked out by hand, and this checks them.
#[test]
#[expect(clippy::disallowed_methods, reason = "LibreOffice takes files")]
fn libreoffice_gives_the_same() {
    let folder = tempfile::tempdir().unwrap();
    workbook(&cells()).save(folder.path().join("formulas.xlsx")).unwrap();
    std::fs::create_dir_all(folder.path().join("settings/user")).unwrap();
    std::fs::write(folder.path().join("settings/user/registrymodifications.xcu"), ALWAYS_RECALCULATE).unwrap();
    let settings = format!("-env:UserInstallation=file://{}", folder.path().join("settings").display());
    let mut command = Command::new("soffice");
    command.args([&settings, "--headless", "--convert-to", "xlsx", "--outdir", "out", "formulas.xlsx"]);
    command.current_dir(&folder).output().expect("LibreOffice is installed; `scripts/test` installs it");
    let theirs = Book::read(&std::fs::read(folder.path().join("out/formulas.xlsx")).unwrap()).unwrap();
    let misses = cases().into_iter().filter(|case| case.3).filter_map(|(cell, formula, gives, _)| {
        miss(formula, theirs.saved(Cell::parse(0, &cell).unwrap()).unwrap(), gives)
    });
    assert_eq!(misses.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn an_array_formula_fills_its_cells_and_a_plain_one_takes_the_cell_in_line() {
    let book = read(workbook(&[("G1:H3", "{=A1:A2*{1,10}}"), ("I4", "=B1:B5+1")]));
    let shown = ["G1", "H1", "G2", "H2", "H3", "I4"].map(|cell| worked_out(&book, cell, &[]).to_string());
    assert_eq!(shown, ["1", "10", "2", "20", "#N/A", "41"]);
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let cells: Vec<_> = (1..=20_000).map(|row| (format!("G{row}"), format!("=G{}+1", row + 1))).collect();
    assert_eq!(worked_out(&read(workbook(&cells)), "G1", &[]).known_number(), Some(20_000.0));
}
