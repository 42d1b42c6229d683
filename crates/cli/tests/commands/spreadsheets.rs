//! Tables from workbooks, and workbooks that are written.

use std::fs;

use minmaxer::Model;
use rust_xlsxwriter::{Chart, ChartType, Format, Formula, Workbook};

use crate::libreoffice::LibreOffice;
use crate::{Desk, SHOP};

const UNITS: &str = "table Unit from \"units.xlsx\" sheet \"Units\"\nmeasure hp = sum(Unit.hp)\n";

/// A title, then `name | hp | crit | worth` with an empty cell in C5, formulas if asked for, and a chart.
fn units(has_formulas: bool) -> Vec<u8> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("Units").unwrap();
    sheet.merge_range(0, 0, 0, 3, "Our units", &Format::new()).unwrap();
    sheet.write_row(2, 0, ["name", "hp", "crit", "worth"]).unwrap();
    sheet.write_column(3, 0, ["Knight", "Archer"]).unwrap().write_column(3, 1, [30, 10]).unwrap();
    sheet.write_with_format(3, 2, 0.5, &Format::new().set_num_format("0%")).unwrap();
    if has_formulas {
        let worth =
            [("B4*(1+C4)", "45"), ("B5*(1+C5)", "10")].map(|(text, value)| Formula::new(text).set_result(value));
        sheet.write_column(3, 3, worth).unwrap().write(5, 0, "Total").unwrap();
        sheet.write(5, 1, Formula::new("SUM(B4:B5)").set_result("40")).unwrap();
    }
    let mut chart = Chart::new(ChartType::Bar);
    chart.add_series().set_values("Units!$B$4:$B$5");
    sheet.insert_chart(8, 0, &chart).unwrap();
    book.save_to_buffer().unwrap()
}

fn write_values(desk: &Desk, model: &str, values: &[(&str, &str)]) {
    let changes = Model::load(desk.path(model)).unwrap().write_values(values).unwrap_or_else(|why| panic!("{why}"));
    changes.iter().for_each(|change| change.save().unwrap());
}

#[test]
fn complaints_name_the_file_the_sheet_and_the_cell() {
    let desk = Desk::new(UNITS);
    desk.write("units.xlsx", units(true));
    assert_eq!(desk.exits(0, "run m.game --json").json()["measures"]["hp"], 40);
    desk.refuses("run m.game --out units.xlsx", &["the model's own files"]);
    desk.write("m.game", UNITS.replace("Unit.hp", "Unit.worth"));
    desk.exits(0, "run m.game").remarks(&["`units.xlsx`, sheet `Units`, cell D4", "may be out of date"]);
    let refusal = Model::load(desk.path("m.game")).unwrap().write_values(&[("Unit.knight.worth", "1")]).unwrap_err();
    assert!(refusal.to_string().contains("cell D4 of the sheet `Units`, which holds a formula"), "{refusal}");
    for (old, new, phrase) in [
        ("\"Units\"", "\"Unit\"", "did you mean `Units`?"),
        ("\"Units\"", "\"Units\" range \"A3-D5\"", "not a range"),
        ("\"Units\"", "\"Units\" range \"H1:J9\"", "is empty in H1:J9"),
        ("Unit.hp", "Unit.speed", "taken from A3:D5 of the sheet `Units`"),
    ] {
        desk.write("m.game", UNITS.replace(old, new));
        desk.refuses("run m.game", &[phrase]);
    }
    desk.write("units.xlsx", &units(true)[..2000]);
    desk.refuses("run m.game", &["cannot read `units.xlsx`", "cut short"]);
}

#[test]
fn libreoffice_finds_our_values_in_new_and_changed_workbooks() {
    let (desk, office) =
        (Desk::new(&SHOP.replace("Ale  ", "=1+1 ").replace("day, gold", "day, sell, gold")), LibreOffice::new());
    desk.exits(0, "solve m.game --set days=2 --out plan.xlsx");
    let first = fs::read(desk.path("plan.xlsx")).unwrap();
    desk.exits(0, "solve m.game --set days=2 --out plan.xlsx");
    assert!(first == fs::read(desk.path("plan.xlsx")).unwrap());
    desk.write("coin.game", "measure total = d2 + d2\n");
    desk.exits(0, "odds coin.game --out odds.xlsx");
    desk.write("bet.game", "var seen = d2\nchoose call in 1..2\nmaximize call == seen\n");
    desk.exits(0, "solve bet.game --out policy.xlsx");

    desk.write("units.game", UNITS);
    desk.write("units.xlsx", units(true));
    desk.write("plain.xlsx", units(false));
    desk.write("open.game", UNITS.replace("units.xlsx", "open.ods"));
    desk.write("open.ods", office.saved_as(desk.path("plain.xlsx"), "ods"));
    for model in ["units.game", "open.game"] {
        write_values(&desk, model, &[("Unit.knight.hp", "32"), ("Unit.archer.crit", "0.2")]);
        assert_eq!(desk.exits(0, &format!("run {model} --json")).json()["measures"]["hp"], 42);
    }

    desk.write("worth.game", UNITS.replace("Unit.hp", "Unit.worth"));
    assert_eq!(desk.exits(0, "run worth.game --json").json()["measures"]["hp"], 60);

    office
        .recalculate(&["plan.xlsx", "odds.xlsx", "policy.xlsx", "units.xlsx", "open.ods"].map(|name| desk.path(name)));
    let answer = office.rows("plan", "Answer");
    assert!(answer[0][0].starts_with("Proven best: 10.") && answer[2][..2] == ["score", "10"], "{answer:?}");
    assert_eq!(office.rows("plan", "Parameters"), [["parameter", "value"], ["days", "2"]]);
    assert_eq!(office.rows("plan", "Turns"), [["day", "sell", "gold"], ["1", "=1+1", "5"], ["2", "=1+1", "10"]]);
    assert_eq!(office.rows("plan", "Decisions")[1], ["sell", "=1+1"]);
    assert_eq!(office.rows("odds", "Chances")[2], ["total", "3", "0.5", "0.75", "0.75", "exact"]);
    assert_eq!(office.rows("policy", "Policy")[1..], [["call", "1", "1"], ["call", "2", "2"]]);
    let units = office.rows("units", "Units");
    assert_eq!(units[3..6], [["Knight", "32", "50%", "48"], ["Archer", "10", "0.2", "12"], ["Total", "42", "", ""]]);
    assert_eq!(office.rows("open", "Units")[3..5], [["Knight", "32", "50%", ""], ["Archer", "10", "0.2", ""]]);
}
