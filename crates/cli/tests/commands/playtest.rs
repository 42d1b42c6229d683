//! `minmaxer playtest`, and playing a seat.

use std::io::Write;
use std::process::Stdio;

use crate::{Desk, SHOP};

#[test]
fn the_answer_has_the_fixed_fields() {
    let desk = Desk::new(SHOP);
    let answer = desk.exits(0, "playtest m.game --games 1e4 --json --out games.csv").json();
    let score = &answer["measures"]["score"];
    assert_eq!((answer["format"].as_u64(), answer["games"].as_u64()), (Some(1), Some(10_000)));
    // Each of three sales is 3.5, give or take 1.5.
    assert!((score["mean"].as_f64().unwrap() - 10.5).abs() < 0.1);
    assert!((score["stderr"].as_f64().unwrap() - 1.5 * 3f64.sqrt() / 100.0).abs() < 0.001);
    assert!(desk.read("games.csv").contains("score"));
}

#[test]
fn a_mistake_leaves_a_replay_that_meets_it_again() {
    let desk = Desk::new("var n = die(5_000)\nassert n != 1_234\n");
    let printed = desk.exits(2, "playtest m.game --games 1000000").remarks(&["m.game:2", "--replay"]);
    let again = printed.stderr.lines().find_map(|line| line.trim().strip_prefix("minmaxer run ")).unwrap();
    assert!(desk.exits(2, &format!("run {again}")).remarks(&["m.game:2"]).stdout.replace(',', "").contains("1234"));
}

#[test]
fn wrong_questions_are_refused() {
    let desk = Desk::new("choose n in 1..2\nrequire n > 2\n");
    desk.refuses("playtest m.game --games 0", &["above 0"]);
    desk.refuses("playtest m.game --skill", &["no score"]);
    desk.refuses("playtest m.game --bots human", &["minmaxer run"]);
    assert!(desk.exits(3, "playtest m.game --games 10").stdout.contains("Dead ends: 10 of 10"));
}

#[test]
fn a_person_plays_through_standard_input() {
    let desk = Desk::new(SHOP);
    let mut command = desk.command("run m.game --bots human --json");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"ale\nwine\n1\nA\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["measures"]["score"], 12);
    assert!(String::from_utf8(output.stderr).unwrap().contains("wine"));
}
