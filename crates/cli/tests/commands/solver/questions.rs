//! Questions that are put on the command line.

use serde_json::{Value as Json, json};

use super::{WYNDOR, WYNDOR_SOLVER, desk};

#[test]
fn options_stand_in_for_solver_settings() {
    let desk = desk(WYNDOR, "");
    desk.refuses("solve m.xlsx", &["no Solver settings", "--change"]);
    let asked = "--maximize D2 --change B3:C3=0..10 --require D4:D6<=E4:E6";
    desk.solves(asked, "proven", 36.0);
    desk.solves(&format!("{asked} --set E6=17 --whole"), "proven", 33.0);
    desk.solves(&format!("{asked} --whole --require OR(B3=0,C3=0)"), "proven", 30.0);
    desk.solves(&format!("{asked} --set B3=4"), "proven", 27.0);
    desk.refuses(&format!("solve m.xlsx {asked} --set B2=lots"), &["`B2` holds a number"]);
    desk.refuses("solve m.xlsx --maximize profit --change B3=0..1", &["`profit` is neither a cell nor a name"]);
    desk.refuses("solve m.game --maximize D2", &["is for a workbook"]);
}

fn flips(answer: &Json) -> Vec<Json> {
    answer["flips"].as_array().unwrap().iter().map(|flip| flip["at"].clone()).collect()
}

#[test]
fn a_sweep_finds_flips_and_a_tie_is_none() {
    let desk = desk(WYNDOR, WYNDOR_SOLVER);
    let answer = desk.exits(0, "sweep m.xlsx B2=3..9 --json").json();
    let scores = answer["points"].as_array().unwrap().iter().map(|point| point["score"].as_f64().unwrap());
    assert_eq!(scores.collect::<Vec<_>>(), [36.0, 38.0, 40.0, 42.0, 44.0, 47.0, 51.0]);
    assert_eq!(flips(&answer), [json!(8)]);
    assert!(desk.exits(0, "sweep m.xlsx B2=3..9").stdout.contains("B2 = about 7.5"));
    // Both plans earn 45 at 7.5, from whichever side that is reached.
    assert_eq!(flips(&desk.exits(0, "sweep m.xlsx B2=7,7.5,8 --json").json()), [json!(8)]);
    assert_eq!(flips(&desk.exits(0, "sweep m.xlsx B2=8,7.5,7 --watch C3 --json").json()), [json!(7)]);
    // The same two plants stay full while the third has from 12 to 24 hours, though the doors slide from 0 to 4.
    assert_eq!(flips(&desk.exits(0, "sweep m.xlsx E6=15..30:3 --json").json()), [json!(24)]);
    assert_eq!(flips(&desk.exits(0, "sweep m.xlsx E6=9..21:3 --json").json()), [json!(12)]);
    // The first plant is full once the third has 24 hours.
    assert_eq!(flips(&desk.exits(0, "sweep m.xlsx E6=18..27 --whole --watch D4>=E4 --json").json()), [json!(24)]);
    desk.refuses("sweep m.xlsx B2:C2=1..3", &["more than one cell"]);
    desk.refuses("sweep m.xlsx B2=1..3 --watch nothing", &["`nothing` is neither"]);
}

#[test]
fn a_sweep_with_no_cell_goes_over_every_number_that_is_read() {
    let answer = desk(&format!("{WYNDOR}\nUnread|77"), WYNDOR_SOLVER).exits(0, "sweep m.xlsx --json").json();
    let mut paths = Vec::from_iter(answer["numbers"].as_array().unwrap().iter().filter_map(|own| own["path"].as_str()));
    paths.sort_unstable();
    assert_eq!(paths, ["B2", "B4", "B5", "B6", "C2", "C4", "C5", "C6", "E4", "E5", "E6"]);
}
