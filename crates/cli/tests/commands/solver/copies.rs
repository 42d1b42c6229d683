//! The workbook with its answer in it.

use std::fs;

use rust_xlsxwriter::{Chart, ChartType, Workbook};

use super::{WYNDOR, WYNDOR_SOLVER, add_sheet, desk};
use crate::Desk;
use crate::libreoffice::LibreOffice;

#[test]
fn libreoffice_works_out_the_values_that_we_saved() {
    let (desk, office, mut book) = (Desk::new(""), LibreOffice::new(), Workbook::new());
    let mut chart = Chart::new(ChartType::Bar);
    chart.add_series().set_values("Glass!$B$3:$C$3");
    // A decision cell may hold a formula.
    let cells = WYNDOR.replace("Make|0", "Make|=1-1");
    add_sheet(&mut book, "Glass", &cells, WYNDOR_SOLVER).insert_chart(8, 0, &chart).unwrap();
    add_sheet(&mut book, "Notes", "=Glass!D2*2|=Glass!B3&\" doors\"|=Glass!D4<Glass!E4", "");
    book.save(desk.path("m.xlsx")).unwrap();
    desk.write("taxes.xlsx", include_bytes!("../../../../../examples/taxes.xlsx"));
    desk.exits(0, "solve m.xlsx --set E6=21 --out glass.xlsx");
    desk.exits(0, "solve taxes.xlsx --write");

    office.recalculate(&["glass.xlsx", "taxes.xlsx"].map(|name| desk.path(name)));
    assert_eq!(office.rows("glass", "Glass")[1..3], [["Profit", "3", "5", "39", ""], ["Make", "3", "6", "", ""]]);
    assert_eq!(office.rows("glass", "Notes"), [["78", "3 doors", "TRUE"]]);
    assert_eq!(office.rows("taxes", "Taxes")[5][..2], ["Revenue", "232"]);
    // A table takes the saved values as they stand.
    desk.write("m.game", "table T from \"taxes.xlsx\" range \"A8:G37\"\nmeasure income = sum(T.income)\n");
    assert_eq!(desk.exits(0, "run m.game --json").json()["measures"]["income"], 232);
    assert_eq!(desk.exits(0, "solve glass.xlsx").stderr, "");
    let has_chart = |bytes: Vec<u8>| bytes.windows(20).any(|name| name == b"xl/charts/chart1.xml");
    assert!(has_chart(fs::read(desk.path("glass.xlsx")).unwrap()));
}

#[test]
fn the_workbook_is_replaced_only_on_request() {
    let desk = desk(&format!("{WYNDOR}\n=MyMacro(D2)"), WYNDOR_SOLVER);
    let before = fs::read(desk.path("m.xlsx")).unwrap();
    desk.refuses("solve m.xlsx --out m.xlsx", &["--write"]);
    desk.exits(1, "solve m.xlsx --require B3>=5 --write").remarks(&["was not saved"]);
    desk.exits(0, "solve m.xlsx --out copy.xlsx").remarks(&["the cell A7", "keeps its old value"]);
    desk.exits(0, "solve m.xlsx --out cells.csv");
    assert_eq!(desk.read("cells.csv").lines().nth(2), Some("C3,Windows,6,0"));
    assert!(before == fs::read(desk.path("m.xlsx")).unwrap());
}
