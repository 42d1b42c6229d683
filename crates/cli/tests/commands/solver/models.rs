//! Each kind of model that Solver saves.

use rust_xlsxwriter::Workbook;

use super::{WYNDOR, WYNDOR_SOLVER, add_sheet, desk};
use crate::Desk;

#[test]
fn a_linear_model_is_proven_whichever_engine_it_names() {
    let answer = desk(WYNDOR, WYNDOR_SOLVER).solves("", "proven", 36.0);
    assert_eq!((&answer["measures"]["B3"], &answer["cells"][1]["label"]), (&2.into(), &"Windows".into()));
    assert_eq!([1, 2].map(|plant| answer["constraints"][plant]["worth"].as_f64()), [1.5, 1.0].map(Some));
}

#[test]
fn settings_mean_what_they_mean_to_solver() {
    let with = |more: &str| desk(&WYNDOR.replace("|18", "|17"), &WYNDOR_SOLVER.replace("num=1", more));
    // A deleted constraint stays in the file.
    with("num=1 lhs2=#REF! rel2=1 rhs2=0").solves("", "proven", 35.0);
    with("num=2 lhs2=B3:C3 rel2=4 rhs2=integer").solves("", "proven", 33.0);
    with("num=2 lhs2=B3:C3 rel2=4 rhs2=integer rlx=1").solves("", "proven", 35.0);
    with("num=2 lhs2=B3:C3 rel2=5 rhs2=binario").solves("", "proven", 8.0);
    // A lower bound of its own replaces the one at 0.
    with("num=2 lhs2=B3 rel2=3 rhs2=-4 neg=1").solves("--minimize D2", "proven", -12.0);
    assert_eq!(with("num=1 neg=2").exits(0, "solve m.xlsx --minimize D2 --json").json()["status"], "unbounded");
    let conflict = with("num=2 lhs2=C3 rel2=3 rhs2=7").exits(1, "solve m.xlsx").stdout;
    assert!(conflict.contains("D5 <= E5") && !conflict.contains("D4"), "{conflict}");
    with("num=2 lhs2=#REF! rel2=1 rhs2=0").refuses("solve m.xlsx", &["constraint 2", "#REF!"]);
}

#[test]
fn a_target_is_reached() {
    let answer = desk("1|=A1^3+A1", "adj=A1 opt=B1 typ=3 val=30").solves("", "proven", 30.0);
    assert!((answer["measures"]["A1"].as_f64().unwrap() - 3.0).abs() < 1e-6);
    desk("1|=A1^2+1", "adj=A1 opt=B1 typ=3 val=0").exits(1, "solve m.xlsx");
}

#[test]
fn a_round_trip_is_as_short_as_any_order() {
    const TOWNS: usize = 8;
    let far = |from: usize, to: usize| (from * 37 + to * to * 11 + from * to * 5) % 53;
    let row = |from: usize| {
        let roads = (0..TOWNS).map(|to| format!("|{}", far(from, to))).collect::<String>();
        format!("0|=INDEX(C1:J8,A{},A{}){roads}\n", from + 1, (from + 1) % TOWNS + 1)
    };
    fn shortest(at: usize, seen: usize, far: &impl Fn(usize, usize) -> usize) -> usize {
        let ways = (0..TOWNS).filter(|to| seen >> to & 1 == 0);
        ways.map(|to| far(at, to) + shortest(to, seen | 1 << to, far)).min().unwrap_or(far(at, 0))
    }
    let cells = (0..TOWNS).map(row).collect::<String>() + "|=SUM(B1:B8)";
    let desk = desk(&cells, "adj=A1:A8 opt=B9 typ=2 num=1 lhs1=A1:A8 rel1=6 rhs1=alldiff");
    desk.solves("", "proven", shortest(0, 1, &far) as f64);
    desk.exits(1, "solve m.xlsx --require A1+A2=2");
}

/// Skills of 1 to 24 split into four teams of six that have 75 each, by pairing k with 25 - k.
#[test]
fn even_teams_are_found_from_nothing() {
    let mut cells: String = (1..=24).map(|row| format!("0|0|0|0|=SUM(A{row}:D{row})|{row}\n")).collect();
    for formula in ["=SUM(@1:@24)", "=SUMPRODUCT(@1:@24,F1:F24)"] {
        cells += &(["A", "B", "C", "D"].map(|team| formula.replace('@', team)).join("|") + "\n");
    }
    cells += "=MAX(A26:D26)|=SUMSQ(A26:D26)";
    let solver =
        "adj=A1:D24 opt=A27 typ=2 num=3 lhs1=A1:D24 rel1=5 lhs2=E1:E24 rel2=2 rhs2=1 lhs3=A25:D25 rel3=2 rhs3=6";
    let desk = desk(&cells, solver);
    desk.solves("--work 3e6", "proven", 75.0);
    assert_eq!(desk.exits(0, "solve m.xlsx --minimize B27 --work 3e6 --json").json()["score"], 4 * 75 * 75);
}

#[test]
fn there_may_be_far_more_than_200_decision_cells() {
    let cells: String = (1..=1000).map(|row| format!("0|{row}\n")).collect();
    let solver = "adj=A1:A1000 opt=A1001 typ=1 num=2 lhs1=A1:A1000 rel1=5 lhs2=B1001 rel2=1 rhs2=10";
    desk(&(cells + "=SUMPRODUCT(A1:A1000,B1:B1000)|=SUM(A1:A1000)"), solver).solves("", "proven", 9955.0);
}

#[test]
fn the_answer_is_no_worse_than_the_saved_point() {
    let needle = "123456.789|=IF(MOD(A1*1000,99991)=MOD(123456.789*1000,99991),9,SIN(A1)) -> 9";
    assert_eq!(desk(needle, "adj=A1 opt=B1 typ=1").exits(0, "solve m.xlsx --work 1e4 --json").json()["score"], 9);
}

#[test]
fn a_saved_value_that_differs_is_named() {
    let desk = desk("2|=A1*3 -> 7|=B1+1 -> 7", "adj=A1 opt=C1 typ=2");
    desk.exits(0, "solve m.xlsx").remarks(&["at the saved point, B1 comes to `6` here, but the workbook holds `7`"]);
}

#[test]
fn what_cannot_be_worked_out_is_named_only_if_it_matters() {
    let with = |formula: &str| desk(&format!("0|{formula}|=B1+A1|=MyMacro(A1)|=E1+1"), "adj=A1 opt=C1 typ=2");
    with("=A1+2").solves("", "proven", 2.0);
    with("=MyMacro(3) -> 5").solves("", "proven", 5.0);
    with("=D1").refuses("solve m.xlsx", &["the cell D1 uses `MYMACRO`", "macros never run"]);
    with("=C1/2").refuses("solve m.xlsx", &["the cell C1", "circular reference"]);
    with("=A1*RAND()").refuses("solve m.xlsx", &["the cell B1 uses `RAND`"]);
    with("=A1/0").refuses("solve m.xlsx", &["C1 is `#DIV/0!`", "first shows in B1"]);
}

#[test]
fn one_of_several_models_is_picked_by_its_sheet() {
    let (desk, mut book) = (Desk::new(""), Workbook::new());
    add_sheet(&mut book, "Glass", WYNDOR, WYNDOR_SOLVER);
    add_sheet(&mut book, "Other", "0|=(A1-Glass!E6)^2+top", "adj=A1 opt=B1 typ=2 num=1 lhs1=A1 rel1=4");
    book.define_name("top", "=Glass!$E$5").unwrap().save(desk.path("m.xlsx")).unwrap();
    desk.refuses("solve m.xlsx", &["`Glass`, `Other`", "--sheet"]);
    desk.solves("--sheet glass", "proven", 36.0);
    let answer = desk.solves("--sheet Other --require A1<=99 --set top=1 --set Glass!E6=7", "proven", 1.0);
    assert_eq!(answer["measures"]["A1"], 7);
}

#[test]
fn files_that_are_not_whole_workbooks_are_refused() {
    let desk = desk(WYNDOR, WYNDOR_SOLVER);
    let bytes = std::fs::read(desk.path("m.xlsx")).unwrap();
    let name = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes);
    let encrypted: Vec<u8> = [0xD0, 0xCF, 0x11, 0xE0].into_iter().chain(name).collect();
    for (bytes, cause) in
        [(&bytes[..bytes.len() / 2], "cut short"), (&encrypted, "password"), (b"a,b", "not a workbook")]
    {
        desk.write("m.xlsx", bytes);
        desk.refuses("solve m.xlsx", &["`m.xlsx`", cause]);
    }
    std::fs::File::create(desk.path("m.xlsx")).unwrap().set_len(60_000_000).unwrap();
    desk.refuses("solve m.xlsx", &["50 MB"]);
}
