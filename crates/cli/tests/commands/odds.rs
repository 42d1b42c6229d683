//! `odds`: its JSON, its table and its exit status.

use serde_json::json;

use crate::{Desk, HUGE};

#[test]
fn json_has_each_value_as_other_commands_write_it() {
    let rules = "enum Side: heads, tails\nmeasure side = pick(Side)\nmeasure x = d2\nmeasure both = [x == 2, true]\n";
    let answer = Desk::new(rules).exits(0, "odds m.game --json").json();
    let (measures, x) = (&answer["measures"], &answer["measures"]["x"]);
    assert_eq!(json!([answer["format"], answer["status"], x["mean"], x["rest"]]), json!([1, "exact", 1.5, 0.0]));
    assert_eq!(x["distribution"], json!([[1, 0.5], [2, 0.5]]));
    assert_eq!(measures["side"]["distribution"], json!([["heads", 0.5], ["tails", 0.5]]));
    assert_eq!(measures["both[1]"]["distribution"], json!([[false, 0.5], [true, 0.5]]));
    assert_eq!(json!([measures["both[2]"]["mean"], measures["side"]["mean"]]), json!([1.0, null]));
}

#[test]
fn the_table_has_a_row_for_each_value() {
    let desk = Desk::new("measure x = 2d2\n");
    desk.exits(0, "odds m.game --out x.csv").remarks(&["Saved x.csv"]);
    let rows = "x,2,0.25,1,0.25,exact\nx,3,0.5,0.75,0.75,exact\nx,4,0.25,0.25,1,exact\n";
    assert_eq!(desk.read("x.csv"), format!("measure,value,chance,at_least,at_most,status\n{rows}"));
}

#[test]
fn too_large_a_model_is_estimated() {
    let answer = Desk::new(HUGE).exits(0, "odds m.game --json --work 200000").json();
    assert_eq!(json!([answer["status"], answer["growth"][0]["variable"]]), json!(["estimated", "mix"]));
    assert!(answer["measures"]["score"]["stderr"].as_f64().unwrap() > 0.0);
}

#[test]
fn the_exit_status_tells_whether_any_play_finishes() {
    Desk::new("choose x in 1..2\nrequire x > 2\nmeasure x = x\n").exits(1, "odds m.game");
    Desk::new("choose x in 0..1 step any\nrequire x == 0\nmeasure x = x\n").exits(3, "odds m.game --work 1000");
    Desk::new("measure x = 1 / (d6 - 1)\n").refuses("odds m.game", &["m.game:1", "--replay"]);
}
