//! `minmaxer check`: exit status, folders, reports for CI, and saved plays.

use serde_json::json;

use crate::Desk;

const DICE: &str = "
param limit = 7
measure total = 2d6
check \"<fair> & \u{201c}square\u{201d}\": mean(total) == limit
check \"=never twelve\": not possible(total == 12 and limit > 7)
";

#[test]
fn a_failed_possible_saves_a_play_that_replays() {
    let desk = Desk::new(DICE);
    assert!(desk.exits(0, "check m.game").stdout.contains("mean(total) = 7 (exact)"));
    let failed = desk.exits(1, "check m.game --set limit=8 --json").remarks(&["=never twelve"]);
    let replay = failed.stderr.split("minmaxer ").find(|words| words.starts_with("run ")).unwrap();
    assert_eq!(desk.exits(0, &format!("{replay} --json")).json()["measures"]["total"], 12);
    desk.write("play.json", failed.json()["checks"][1]["terms"][0]["play"].to_string());
    assert_eq!(desk.exits(0, "run m.game --replay play.json --json").json()["measures"]["total"], 12);
}

#[test]
fn a_folder_has_the_status_of_its_worst_model_and_reports_them_all() {
    let desk = Desk::new(DICE);
    desk.write("plain.game", "measure x = d6\n");
    assert_eq!(desk.exits(0, "check . --json").json()["checks"].as_array().unwrap().len(), 2);

    std::fs::create_dir(desk.path("deep")).unwrap();
    desk.write("deep/open.game", "if d6 > 3:\n    while d6 < 7: pass\nmeasure x = 1\ncheck \"ends\": mean(x) > 0\n");
    desk.exits(3, "check .");
    desk.write("low.game", "measure x = d6\ncheck \"high\": mean(x) > 4\n");
    let statuses = desk.exits(1, "check . --json").json()["checks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| own["status"].clone())
        .collect::<Vec<_>>();
    assert_eq!(json!(statuses), json!(["undecided", "failed", "passed", "passed"]));

    desk.write("slip.game", "measure x = d6 +\n");
    assert!(desk.exits(2, "check . --out all.xml").remarks(&["slip.game"]).stdout.contains("FAILED: high"));
    let junit = desk.read("all.xml");
    let counts = ["<testcase ", "<failure ", "<error ", "&lt;fair&gt; &amp;"].map(|tag| junit.matches(tag).count());
    assert_eq!(counts, [5, 1, 2, 1], "{junit}");
}

#[test]
fn verdicts_are_saved_as_tables_whose_text_stays_text() {
    let desk = Desk::new(DICE);
    desk.exits(0, "check m.game --out checks.csv");
    assert!(desk.read("checks.csv").contains("m.game,'=never twelve,passed,"));
    desk.exits(0, "check m.game --out checks.xlsx");
    desk.write(
        "read.game",
        "table Term from \"checks.xlsx\" sheet \"Terms\" range \"E1:E2\"\nmeasure x = sum(Term.value)\n",
    );
    assert_eq!(desk.exits(0, "run read.game --json").json()["measures"]["x"].as_f64().map(f64::round), Some(7.0));
    desk.refuses("check m.game --out checks.txt", &["checks.txt"]);
    desk.refuses("check read.game", &["no `check`"]);
}
