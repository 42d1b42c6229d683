//! Workbooks on which a careless reading would prove a wrong answer.

use rust_xlsxwriter::{Formula, Workbook};

use super::{Desk, add_sheet, desk};

const ONE: &str = "--maximize B1 --change A1=0..5 --whole";

/// Its saved values are trusted, as those of a workbook that Excel saved are. `settings` are those of its calculation.
fn saved(mut book: Workbook, names: &[(String, String)], settings: &str) -> Desk {
    names.iter().for_each(|(name, meaning)| _ = book.define_name(name, meaning).unwrap());
    let desk = Desk::new("");
    let mut old = zip::ZipArchive::new(std::io::Cursor::new(book.save_to_buffer().unwrap())).unwrap();
    let mut new = zip::ZipWriter::new(std::fs::File::create(desk.path("m.xlsx")).unwrap());
    for index in 0..old.len() {
        let part = old.by_index(index).unwrap();
        let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        new.start_file(String::from_utf8_lossy(part.name_raw()), options).unwrap();
        let text = std::io::read_to_string(part).unwrap().replace(r#"fullCalcOnLoad="1""#, settings);
        std::io::Write::write_all(&mut new, text.as_bytes()).unwrap();
    }
    new.finish().unwrap();
    desk
}

fn book(cells: &str) -> Workbook {
    let mut book = Workbook::new();
    add_sheet(&mut book, "S", cells, "");
    book
}

fn named(cells: &str, name: &str, meaning: &str) -> Desk {
    saved(book(cells), &[(name.into(), meaning.into())], "")
}

#[test]
fn a_decision_is_followed_through_names() {
    let cells = "1|=SUMIF(kinds,\"y\",D1) -> 2|n|0\n||y|=A1*2 -> 2";
    named(cells, "kinds", "=S!$C$1:$C$2").solves(ONE, "proven", 10.0);
    named(cells, "kinds", "=OFFSET(S!$C$1,0,0,2)").solves(ONE, "proven", 10.0);
    let hidden =
        named("1|=A1+C1 -> 2|=WEIBULL(scaled(2),1,1,1) -> 1", "scaled", "=_xlfn.LAMBDA(_xlpm.n,_xlpm.n*S!$A$1)");
    hidden.refuses(&format!("solve m.xlsx {ONE}"), &["C1 uses `WEIBULL`"]);
}

#[test]
fn names_nest_deeply_and_only_a_circle_is_called_one() {
    let ladder = |top: usize, step: &str| {
        let rung = |at: usize| (format!("rung_{at}"), step.replace('#', &format!("rung_{}", at - 1)));
        let names = Vec::from_iter((1..=top).map(rung).chain([("rung_0".into(), "=S!$A$1".into())]));
        saved(book(&format!("0|=rung_{top}")), &names, "")
    };
    ladder(1_000, "=#+1").solves(ONE, "proven", 1_005.0);
    ladder(40, "=#+#").solves(ONE, "proven", 5.0 * (1_u64 << 40) as f64);
    let sum = "=_xlfn.LAMBDA(_xlpm.n,IF(_xlpm.n=0,0,_xlpm.n+upto(_xlpm.n-1)))";
    named("0|=A1*upto(100)", "upto", sum).solves(ONE, "proven", 25_250.0);
    named("0|=A1*upto(-1)", "upto", sum).refuses(&format!("solve m.xlsx {ONE}"), &["more than 1,024 deep"]);
    named("0|=A1*again", "again", "=again+1").refuses(&format!("solve m.xlsx {ONE}"), &["circular"]);
}

#[test]
fn an_array_that_would_spill_elsewhere_is_refused() {
    let mut book = Workbook::new();
    let sheet = add_sheet(&mut book, "S", "1|=A1*SUM(D1:D9) -> 6|3", "");
    sheet.write_dynamic_array_formula(0, 3, 2, 3, Formula::new("=SEQUENCE(C1)").set_result("1")).unwrap();
    let desk = saved(book, &[], "");
    desk.solves(&format!("{ONE} --set C1=3"), "proven", 30.0);
    for size in [1, 5] {
        desk.refuses(&format!("solve m.xlsx {ONE} --set C1={size}"), &["D1 spills over another number of cells"]);
    }
}

#[test]
fn a_workbook_that_was_saved_without_working_it_out_is_worked_out() {
    let cells = "1|=A1*C1 -> 4|=D1*2 -> 4|10";
    saved(book(cells), &[], r#"calcMode="manual" calcOnSave="0""#).solves(ONE, "proven", 100.0);
    saved(book(cells), &[], r#"calcCompleted="0""#).solves(ONE, "proven", 100.0);
    saved(book(cells), &[], r#"fullPrecision="0""#).exits(0, &format!("solve m.xlsx {ONE}")).remarks(&["as displayed"]);
}

#[test]
fn typed_constraints_mean_what_they_say() {
    let desk = desk("0|=A1|=0.5^A1|=A1*0.0000001\nnote", "");
    desk.solves(&format!("{ONE} --require 1<=A1<=3"), "proven", 3.0);
    desk.solves("--minimize B1 --change A1=0..9 --whole --require 2<A1<5", "proven", 3.0);
    desk.solves(&format!("{ONE} --require (A1>2)<=(A1>9)"), "proven", 2.0);
    // 0.5^23 is 1.2e-7.
    desk.solves("--minimize B1 --change A1=0..40 --whole --require C1<=1e-7", "proven", 24.0);
    desk.solves(&format!("{ONE} --require D1<=3e-7"), "proven", 3.0);
    desk.solves("--maximize B1 --change A1=0..5 --require D1<=3e-7", "proven", 3.0);
    desk.exits(0, &format!("solve m.xlsx {ONE} --require Z9<=3")).remarks(&["Z9 of a `--require` is empty"]);
    desk.exits(0, "solve m.xlsx --maximize B1 --change A1:A2=0..5").remarks(&["A2 holds a text"]);
}

#[test]
fn too_many_steps_are_foreseen_but_only_where_they_are_needed() {
    let rows = Vec::from_iter((2..=2_000).map(|row| format!("||=SUM($E$1:$DZ$2000)+C{}", row - 1))).join("\n");
    let desk = desk(&format!("0|=IF(A1>9,C2000,A1)|=A1{}1\n{rows}", "|".repeat(127)), "");
    desk.solves(ONE, "proven", 5.0);
    desk.refuses("solve m.xlsx --maximize C2000 --change A1=0..5", &["past 200,000,000 steps"]);
}
