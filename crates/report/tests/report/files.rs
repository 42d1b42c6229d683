//! Answers as JSON and CSV.

use minmaxer_answers::Value::{Real, Whole};
use minmaxer_answers::{
    BestPlay, BotScore, Diagnostic, Ending, Event, Growth, Limit, Member, Play, Shortfall, Solution, Untaken, Value,
    Verdict, build,
};
use minmaxer_report::{play_csv, play_json, solution_json, value_json};
use serde_json::{Value as Json, json};

use crate::{best, by_seat, choice, choice_by, luck, member, named, play, row, solution};

fn parsed(text: &str) -> Json {
    assert!(text.starts_with("{\n  \"format\": 1,") && text.ends_with("}\n"), "{text}");
    serde_json::from_str(text).unwrap()
}

#[test]
fn values() {
    let list = Value::List(vec![
        member("Cloning Center"),
        Value::Member(Member::Cell(0, -1)),
        Value::Member(Member::Row(3)),
        Value::None,
        Real(-0.0),
        Whole(i64::MAX),
        Value::Record(named([("hp", by_seat([1, 2])), ("armed", Value::Truth(true))])),
    ]);
    let expected = r#"["cloning_center","0,-1",3,null,0.0,9223372036854775807,{"hp":[1,2],"armed":true}]"#;
    assert_eq!(value_json(&list).to_string(), expected);
}

#[test]
fn a_play_holds_what_a_replay_needs() {
    let note = Event::Note("ouch\u{9b}".into());
    let events = vec![luck("d6", 4), choice_by(2, "action", member("Hold")), note, row([("hp", by_seat([3, 0]))])];
    let mut play =
        build!(Play { players: 2, ending: Ending::DeadEnd(Diagnostic::unplaced("no option")), ..play(events) });
    play.setup.set = vec![("rate".into(), "5%".into())];
    play.setup.bots = vec!["random".into()];
    let expected = json!({
        "format": 1, "command": "run", "model": "m.game", "set": {"rate": "5%"}, "seed": 7, "bots": ["random"],
        "status": "dead_end", "dead_end": "no option", "measures": {}, "rows": [{"hp[1]": 3, "hp[2]": 0}],
        "plan": [{"luck": "d6", "outcome": 4}, {"decision": "action", "option": "hold", "seat": 2}],
        "story": ["ouch\u{9b}"], "reveals": [],
    });
    assert_eq!(parsed(&play_json(&play)), expected);
    assert!(play_json(&play).is_ascii());
}

#[test]
fn a_proven_solution() {
    let untaken = vec![build!(Untaken { decision: "build".into(), options: vec![member("Farm")] })];
    let best = build!(BestPlay { minimizes: true, untaken, ..best(10, vec![choice("build", member("Housing"))]) });
    let score = BotScore::Estimated { mean: 12.5, stderr: Some(0.25), games: 100, dead_ends: 3 };
    let shortfall = Some(build!(Shortfall { bot: "random".into(), score }));
    let expected = json!({
        "format": 1, "command": "solve", "model": "m.game", "set": {}, "seed": 7, "status": "proven",
        "score": 10, "bound": 10, "terms": [10], "measures": {"score": 10}, "rows": [],
        "plan": [{"decision": "build", "option": "housing"}], "ties": false, "untaken": {"build": ["farm"]},
        "steps": 1_204_005, "positions": 1,
        "bot": {
            "name": "random", "status": "estimated", "score": 12.5, "shortfall": 2.5,
            "stderr": 0.25, "games": 100, "dead_ends": 3,
        },
    });
    assert_eq!(parsed(&solution_json(&build!(Solution { shortfall, ..solution(Verdict::Proven(best)) }))), expected);
}

#[test]
fn solutions_without_a_proven_plan() {
    let fields = |verdict, names: &[&str]| -> Json {
        let answer = parsed(&solution_json(&solution(verdict)));
        names.iter().map(|&name| answer.get(name).unwrap().clone()).collect()
    };
    let growth = vec![build!(Growth { variable: "gold".into(), values: 9 })];
    assert_eq!(
        fields(
            Verdict::BestFound { best: best(5, Vec::new()), limit: Limit::Work, growth },
            &["bound", "limit", "growth"]
        ),
        json!([null, "work", [{"variable": "gold", "values": 9}]])
    );
    assert_eq!(
        fields(Verdict::Infeasible { example: None }, &["score", "bound", "measures", "plan", "ties", "untaken"]),
        json!([null, null, {}, [], null, {}])
    );
    assert_eq!(
        fields(Verdict::Unbounded { repeated: vec![("x".into(), Whole(1))] }, &["status", "repeated"]),
        json!(["unbounded", [{"decision": "x", "option": 1}]])
    );
}

#[test]
fn csv_has_every_column_in_full() {
    let events = vec![
        row([("turn", Whole(-1)), ("rate", Real(0.1 + 0.2))]),
        row([("hp", by_seat([3, 0])), ("turn", Whole(2)), ("rate", Real(-1e-30))]),
    ];
    assert_eq!(play_csv(&play(events)), "turn,rate,hp[1],hp[2]\n-1,0.30000000000000004,,\n2,-1e-30,3,0\n");
    assert_eq!(play_csv(&play(vec![row([("nothing", Value::Array(Vec::new()))])])), "\"\"\n\"\"\n");
}

#[test]
fn csv_falls_back_on_the_plan_and_then_the_measures() {
    let mut play =
        build!(Play { measures: named([("score", by_seat([1, 0]))]), ..play(vec![choice("x", member("Épée"))]) });
    assert_eq!(play_csv(&play), "\u{feff}decision,option\nx,Épée\n");
    play.players = 2;
    assert_eq!(play_csv(&play), "\u{feff}decision,option,seat\nx,Épée,1\n");
    play.events.clear();
    assert_eq!(play_csv(&play), "measure,value\nscore[1],1\nscore[2],0\n");
}

#[test]
fn csv_text_cannot_run_as_a_formula() {
    let events = ["=1+1", "+2 Sword", "-x", "@a", "\tb", "\rc", "a, b"].map(|title| row([("card", member(title))]));
    assert_eq!(play_csv(&play(events.to_vec())), "card\n'=1+1\n'+2 Sword\n'-x\n'@a\n'\tb\n\"'\rc\"\n\"a, b\"\n");
}
