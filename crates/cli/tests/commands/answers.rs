//! Answers, exit statuses and replays.

use serde_json::json;

use crate::{Desk, HUGE, Printed, SHOP};

#[test]
fn run_gives_measures_and_rows() {
    let printed = Desk::new(SHOP).exits(0, "run m.game --bots baker --set days=2 --json");
    let answer = printed.json();
    assert_eq!((&answer["format"], &answer["measures"]), (&json!(1), &json!({"score": 4})));
    assert_eq!(answer["rows"], json!([{"day": 1, "gold": 2}, {"day": 2, "gold": 4}]));
    assert_eq!(printed.stderr, "");
}

#[test]
fn solve_gives_its_label_score_and_plan() {
    let printed = Desk::new(SHOP).exits(0, "solve m.game --bots baker --json");
    let answer = printed.json();
    let fields = ["format", "status", "score", "bound", "measures", "ties", "untaken"].map(|name| &answer[name]);
    assert_eq!(json!(fields), json!([1, "proven", 15, 15, {"score": 15}, false, {"sell": ["bread"]}]));
    assert_eq!(answer["plan"], json!(vec![json!({"decision": "sell", "option": "ale"}); 3]));
    assert_eq!((&answer["bot"]["score"], &answer["bot"]["shortfall"]), (&json!(6), &json!(9)));
    assert_eq!(printed.stderr, "");
}

#[test]
fn the_interpreter_and_any_threads_give_the_same_answer() {
    let desk = Desk::new(SHOP);
    let usual = desk.exits(0, "solve m.game").stdout;
    assert!(usual.starts_with("Proven best: 15."), "{usual}");
    for option in ["--interpret", "--threads 1", "--threads 5"] {
        assert_eq!(desk.exits(0, &format!("solve m.game {option}")).stdout, usual);
    }
}

#[test]
fn a_dead_end_exits_with_1() {
    let desk = Desk::new("choose x in 1..3\nrequire x > 5\nmaximize x\n");
    for (command, status) in [("run", "dead_end"), ("solve", "infeasible")] {
        let printed = desk.exits(1, &format!("{command} m.game --json")).remarks(&["dead end", "m.game:2"]);
        assert_eq!(printed.json()["status"], status);
    }
}

#[test]
fn each_limit_gives_the_best_so_far_under_the_weaker_label() {
    let desk = Desk::new(HUGE);
    for (option, limit) in [("--work 50000", "work"), ("--time 0.05", "time"), ("--memory 1MB --work 2e6", "memory")] {
        let answer = desk.exits(0, &format!("solve m.game --bots plain --json {option}")).json();
        assert_eq!(json!([answer["status"], answer["limit"], answer["bound"]]), json!(["best_found", limit, null]));
    }
}

#[test]
fn no_play_in_time_exits_with_3() {
    let desk = Desk::new(&HUGE.replace("maximize mix", "require mix == 12345"));
    assert_eq!(desk.exits(3, "solve m.game --work 10000 --json").json()["status"], "none_found");
}

#[test]
fn mistakes_go_to_standard_error_without_color() {
    let desk = Desk::new("var gold = 1\nmeasure g = glod\nmeasure h = gld\n");
    for command in ["run m.game", "solve m.game --json"] {
        let printed = desk.exits(2, command).remarks(&["m.game:2", "m.game:3", "`gold`"]);
        assert!(printed.stdout.is_empty() && !printed.stderr.contains('\x1b'));
    }
}

#[test]
fn a_saved_plan_replays_with_its_settings_after_an_edit() {
    let desk = Desk::new(SHOP);
    desk.exits(0, "solve m.game --set days=4 --out plan.json");
    desk.write("m.game", SHOP.replace("    Bread | 2", "    Wine  | 9\n    Bread | 2").replace("| 5", "| 6"));
    assert_eq!(desk.exits(0, "run m.game --replay plan.json --json").json()["measures"]["score"], 24);
    desk.write("m.game", SHOP.replace("Ale ", "Mead"));
    desk.refuses("run m.game --replay plan.json", &["step 1 of `plan.json`", "`ale`", "`bread` and `mead`"]);
}

#[cfg(unix)]
#[test]
fn the_command_under_a_mistake_repeats_it() {
    let desk = Desk::new("");
    let rules = "param most = 9\nfor turn in 1..9:\n    choose x in 1..3\n    track turn\n    assert turn < most\n";
    desk.write("Bo's $HOME.game", rules);
    for command in ["run", "solve"] {
        let first = Printed::by(desk.command(command).args(["Bo's $HOME.game", "--set", "most=4"]), 2);
        let first = first.remarks(&["Bo's $HOME.game:5", "The play so far"]);
        let line = first.stderr.lines().last().unwrap().replacen("minmaxer", "\"$0\"", 1);
        let mut shell = std::process::Command::new("sh");
        let again = Printed::by(
            shell.args(["-c", &(line + " --json"), env!("CARGO_BIN_EXE_minmaxer")]).current_dir(&desk.0),
            2,
        );
        assert!(first.stderr.starts_with(again.stderr.trim()), "{}", again.stderr);
        assert_eq!((&again.json()["status"], &again.json()["rows"][3]), (&json!("mistake"), &json!({"turn": 4})));
    }
}
