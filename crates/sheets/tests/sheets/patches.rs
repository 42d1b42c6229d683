//! Changing cells of a workbook.

use minmaxer_sheets::Place;
use minmaxer_sheets::package::Package;
use minmaxer_sheets::patch::{Change, NewValue, patch, patch_for_recalculation, patch_over_formulas};

use crate::books::xlsx;

fn change(cell: &str, value: NewValue) -> Change {
    Change { sheet: "S".into(), place: Place::parse(cell).unwrap(), value }
}

fn patched(sheet: &str, changes: &[Change]) -> String {
    let book = xlsx(&[("S", sheet), ("Other", "<sheetData />")], "", &[("chart", "<any  thing='1'/>")]);
    let copy = patch(&book, changes).unwrap();
    let (old, new) = (Package::open(&book).unwrap(), Package::open(&copy).unwrap());
    for part in ["xl/workbook.xml", "xl/chart.xml", "xl/worksheets/sheet2.xml"] {
        assert_eq!(old.bytes(part).unwrap(), new.bytes(part).unwrap());
    }
    new.text("xl/worksheets/sheet1.xml").unwrap().replace("<worksheet>", "").replace("</worksheet>", "")
}

#[test]
fn cells_keep_their_styles_and_formulas() {
    let sheet = concat!(
        r#"<sheetData><row r="1" spans="1:5"><c r="A1" s="3" t="s"><v>0</v></c><c r="B1"><f t="shared" si="0"/><v>2</v></c>"#,
        r#"<c s="1"/><c r="D1"><f>A1&amp;"x"</f></c><c r="E1"><v>9</v></c></row></sheetData>"#
    );
    let changes = [
        change("A1", NewValue::Number(0.25)),
        change("B1", NewValue::Error("#N/A".into())),
        change("C1", NewValue::Text("=1<2".into())),
        change("D1", NewValue::Text("x".into())),
    ];
    let expected = concat!(
        r#"<sheetData><row r="1" spans="1:5"><c r="A1" s="3"><v>0.25</v></c><c r="B1" t="e"><f t="shared" si="0"/><v>#N/A</v></c>"#,
        r#"<c s="1" t="inlineStr"><is><t xml:space="preserve">=1&lt;2</t></is></c>"#,
        r#"<c r="D1" t="str"><f>A1&amp;"x"</f><v xml:space="preserve">x</v></c><c r="E1"><v>9</v></c></row></sheetData>"#
    );
    assert_eq!(patched(sheet, &changes), expected);
}

#[test]
fn a_replaced_formula_leaves_no_trace() {
    let row = |first: &str| format!(r#"<sheetData><row r="1">{first}<c r="B1"><f>A1</f></c></row></sheetData>"#);
    let book = xlsx(&[("S", &row(r#"<c r="A1" s="2" cm="1"><f>1+1</f><v>2</v></c>"#))], "", &[("calcChain", "<c/>")]);
    let copy = patch_over_formulas(&book, &[change("A1", NewValue::Number(7.0))]).unwrap();
    let copy = Package::open(&copy).unwrap();
    assert!(copy.text("xl/worksheets/sheet1.xml").unwrap().contains(&row(r#"<c r="A1" s="2"><v>7</v></c>"#)));
    assert!(!copy.has("xl/calcChain.xml") && !copy.text("xl/_rels/workbook.xml.rels").unwrap().contains("calcChain"));
}

#[test]
fn missing_cells_and_rows_go_in_order() {
    let sheet = concat!(
        r#"<dimension ref="B2"/><cols><col min="3" max="3" style="7"/></cols>"#,
        r#"<sheetData><row r="2" spans="2:2"><c r="B2"/></row><row r="4" s="5" customFormat="1"/></sheetData>"#
    );
    let changes = ["A5", "C2", "A2", "B1", "A3", "C4"].map(|cell| change(cell, NewValue::Number(1.0)));
    let expected = concat!(
        r#"<dimension ref="A1:C5"/><cols><col min="3" max="3" style="7"/></cols><sheetData>"#,
        r#"<row r="1"><c r="B1"><v>1</v></c></row>"#,
        r#"<row r="2"><c r="A2"><v>1</v></c><c r="B2"/><c r="C2" s="7"><v>1</v></c></row>"#,
        r#"<row r="3"><c r="A3"><v>1</v></c></row><row r="4" s="5" customFormat="1"><c r="C4" s="5"><v>1</v></c></row>"#,
        r#"<row r="5"><c r="A5"><v>1</v></c></row></sheetData>"#
    );
    assert_eq!(patched(sheet, &changes), expected);
    let filled = r#"<sheetData><row r="1"><c r="A1" t="b"><v>1</v></c></row></sheetData>"#;
    assert_eq!(patched("<sheetData/>", &[change("A1", NewValue::Truth(true))]), filled);
}

#[test]
fn recalculation_is_asked_for_in_its_place() {
    let asked = |after_sheets: &str| {
        let copy = patch_for_recalculation(&xlsx(&[("S", "<sheetData/>")], after_sheets, &[]), &[]).unwrap();
        Package::open(&copy).unwrap().text("xl/workbook.xml").unwrap().split_once("</sheets>").unwrap().1.to_string()
    };
    assert_eq!(asked(r#"<calcPr calcId="1"/>"#), r#"<calcPr calcId="1" fullCalcOnLoad="1"/></workbook>"#);
    assert_eq!(asked("<definedNames/><extLst/>"), r#"<definedNames/><calcPr fullCalcOnLoad="1"/><extLst/></workbook>"#);
}

#[test]
fn what_no_cell_can_hold_is_refused() {
    let book = xlsx(&[("S", "<sheetData/>")], "", &[]);
    assert_eq!(
        patch(&book, &[change("A1", NewValue::Number(f64::NAN))]).unwrap_err(),
        "the cell A1 of `S` cannot hold NaN"
    );
    let elsewhere = Change { sheet: "T".into(), ..change("A1", NewValue::Empty) };
    assert_eq!(patch(&book, &[elsewhere]).unwrap_err(), "it has no sheet `T`");
}
