//! `minmaxer sweep`: its words, its files, and going on after a kill.

use std::path::PathBuf;
use std::process::Stdio;

use serde_json::json;

use crate::{Desk, HUGE, SHOP};

#[test]
fn a_flip_is_told_in_words_and_saved_in_tables() {
    let desk = Desk::new(SHOP);
    let text = desk.exits(0, "sweep m.game Good.bread.price=4..7 --out points.csv").stdout;
    assert!(text.contains("At Good.bread.price = 6, `sell` goes from Ale to Bread."), "{text}");
    let rows = "4,proven,15,Ale\n5,proven,15,Ale\n6,proven,18,Bread\n7,proven,21,Bread\n";
    assert!(desk.read("points.csv").replace('\r', "").ends_with(rows), "{}", desk.read("points.csv"));

    let answer = desk.exits(0, "sweep m.game Good.bread.price=4..7 --json --out all.xlsx").json();
    assert_eq!(
        json!([answer["method"], answer["flips"][0]["at"], answer["points"][3]["score"]]),
        json!(["solve", 6, 21])
    );
    desk.write(
        "read.game",
        "table Row from \"all.xlsx\" sheet \"Points\" range \"C1:C5\"\nmeasure x = sum(Row.score)\n",
    );
    assert_eq!(desk.exits(0, "run read.game --json").json()["measures"]["x"], 69);

    desk.exits(0, "sweep m.game --out survey.csv");
    assert!(desk.read("survey.csv").contains("number,Good.bread.price,2,6,"), "{}", desk.read("survey.csv"));
    assert!(!desk.path(".minmaxer").exists());
}

#[test]
fn the_exit_status_says_whether_any_point_has_an_answer() {
    let desk = Desk::new("param least = 1\nchoose x in 1..3\nrequire x >= least\nmaximize 6 // (least + 1)\n");
    desk.exits(0, "sweep m.game least=3..4");
    desk.exits(1, "sweep m.game least=4..5");
    desk.refuses("sweep m.game least=8..-1", &["divides", "least=-1"]);
    desk.refuses("sweep m.game least", &["turns=30..60"]);
}

const SLOW: &str = "sweep m.game salt=1..12 --work 30000 --json";

/// Kills a sweep once its journal holds two points, and gives the journal. If the sweep wins the race, it is run again.
fn killed(desk: &Desk) -> PathBuf {
    loop {
        let mut child = desk.command(SLOW).stdout(Stdio::null()).spawn().unwrap();
        let journal = || {
            let path = std::fs::read_dir(desk.path(".minmaxer")).ok()?.next()?.ok()?.path();
            (std::fs::read_to_string(&path).ok()?.matches('\n').count() > 2).then_some(path)
        };
        while journal().is_none() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        _ = child.kill();
        let status = child.wait().unwrap();
        match journal() {
            Some(path) => return path,
            None => assert!(status.success() || status.code().is_none(), "the sweep failed"),
        }
    }
}

#[test]
fn a_killed_sweep_goes_on_to_the_answer_of_an_unbroken_one() {
    let rules = format!("param salt = 1\n{}", HUGE.replace("mix = 1", "mix = salt").replace("1..200", "1..20"));
    let (desk, resume) = (Desk::new(&rules), format!("{SLOW} --resume"));
    let unbroken = desk.exits(0, &resume).remarks(&["started afresh"]).stdout;
    let path = killed(&desk);
    let kept = std::fs::read_to_string(&path).unwrap();

    desk.refuses(&format!("{resume} --seed 2"), &["other options"]);
    desk.write("m.game", rules.replace("48_271", "16_807"));
    desk.refuses(&resume, &["has changed"]);
    desk.write("m.game", &rules);
    let resumed = desk.exits(0, &format!("{resume} --threads 1"));
    assert_eq!((resumed.stdout.as_str(), resumed.stderr.as_str()), (unbroken.as_str(), ""));
    assert!(!desk.path(".minmaxer").exists());

    for damaged in [kept.replacen("salt=2", "salt=3", 1), format!("\0\0{kept}")] {
        std::fs::create_dir(desk.path(".minmaxer")).unwrap();
        std::fs::write(&path, damaged).unwrap();
        assert_eq!(desk.exits(0, &resume).remarks(&["is damaged"]).stdout, unbroken);
    }
}
