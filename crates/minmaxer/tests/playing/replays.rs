//! Saved plays, on the model that they came from and on edited ones.

use minmaxer::{Answer, Failure, Options, Play, Replay, report};
use serde_json::{Value as Json, json};

use crate::{assert_says, measure, model, play};

const BUILD: &str = "
param turns = 2
enum Building: farm, mine, market
var worth = 0
for turn in 1..turns:
    choose build in Building
    worth = 10 * worth + index(build)
measure worth = worth
strategy miner:
    build = mine
";

fn replayed(rules: &str, saved: &Json, options: Options) -> Result<Answer<Play>, Failure> {
    model(rules).replay(&Replay::from_json("p.json", saved.to_string())?, &options)
}

fn plan(decision: &str, options: Json) -> Json {
    let steps = options.as_array().unwrap().iter().map(|option| json!({"decision": decision, "option": option}));
    json!({"plan": steps.collect::<Json>()})
}

fn saved(play: &Play) -> Json {
    serde_json::from_str(&report::play_json(play)).unwrap()
}

#[test]
fn every_kind_of_option_and_outcome_comes_back() {
    let rules = "
board Cell = hex(2)
enum Card: jack, queen
var deck = bag([3 for c in Card])
var hand = draw(deck, 4)
choose kept in subsets(hand)
choose card in Card or none
choose cell in Cell
choose yes in [true, false]
choose wide in -4_000_000_000_000_000_000..4_000_000_000_000_000_000
choose falling in 900..1 step -7
choose fine in 0..1 step 0.001
choose share in 0..1 step any
var army = [0 for c in Card]
for c in Card:
    choose army[c] in 0..9
measure luck = chance(30%) + 3d6 + die(1_000_000_000_000)
";
    for seed in 1..=10 {
        let first = play(rules, Options::new().seed(seed));
        let again = replayed(rules, &saved(&first), Options::new().seed(99)).unwrap();
        assert_eq!((&again.events, &again.measures, &again.warnings), (&first.events, &first.measures, &vec![]));
    }
}

#[test]
fn options_go_by_name_after_an_edit() {
    let edited = BUILD.replace("farm, mine, market", "market, port, farm, mine");
    let again = replayed(&edited, &plan("build", json!(["farm", "Market"])), Options::new()).unwrap();
    assert_eq!(measure(&again, "worth"), "31");
}

#[test]
fn numbers_are_compared_as_numbers() {
    let whole = replayed("choose x in 1..5\nmeasure x = x\n", &plan("x", json!([3.0])), Options::new()).unwrap();
    let real =
        replayed("choose x in 0..1 step 0.1\nmeasure x = x\n", &plan("x", json!([0.3])), Options::new()).unwrap();
    assert_eq!((measure(&whole, "x"), measure(&real, "x")), ("3".into(), "0.3".into()));
    let quoted = replayed("choose x in 1..5\nmeasure x = x\n", &plan("x", json!(["4"])), Options::new()).unwrap();
    assert_eq!(measure(&quoted, "x"), "4");
    for rules in ["choose x in 1..5\n", "choose x in 0..1 step any\n", "choose x in 0..9_000_000_000\n"] {
        let failure = replayed(rules, &plan("x", json!([2.5])), Options::new()).unwrap_err();
        assert_says(&failure, &["`2.5` is not an option"]);
    }
}

#[test]
fn a_step_that_does_not_fit_is_named_with_what_would() {
    let misfit = |saved: Json| replayed(BUILD, &saved, Options::new()).unwrap_err();
    assert_says(
        &misfit(plan("build", json!(["farm", "markt"]))),
        &["step 2 of `p.json`", "m.game:6", "`farm`, `mine` and `market`", "did you mean `market`?"],
    );
    assert_says(&misfit(plan("make", json!(["farm"]))), &["step 1", "the choice `make`", "the choice `build`"]);
    assert_says(&misfit(json!({"plan": [{"luck": "d6", "outcome": 1}]})), &["the roll `d6`"]);
    assert_says(&misfit(json!({"plan": [{"decision": "build", "option": "farm", "seat": 2}]})), &["Player 2"]);
}

#[test]
fn saved_settings_hold_unless_they_are_given_again() {
    let saved = saved(&play(BUILD, Options::new().set("turns", 3).bots(["miner"])));
    let same = replayed(BUILD, &saved, Options::new()).unwrap();
    assert_eq!((measure(&same, "worth"), same.warnings.len()), ("222".into(), 0));
    let longer = replayed(BUILD, &saved, Options::new().set("turns", 4)).unwrap();
    assert_eq!(measure(&longer, "worth"), "2222");
    assert!(longer.warnings[0].message.contains("ends after step 3"), "{:?}", longer.warnings);
    let shorter = replayed(BUILD, &saved, Options::new().set("turns", 1)).unwrap();
    assert!(shorter.warnings[0].message.contains("step 1 of the 3"), "{:?}", shorter.warnings);
    let renamed = replayed(&BUILD.replace("turns", "length"), &saved, Options::new()).unwrap_err();
    assert_says(&renamed, &["`turns`", "`p.json` was saved with it"]);
}

#[test]
fn saved_steps_win_over_the_strategy_that_made_them() {
    let mut saved = saved(&play(BUILD, Options::new().bots(["miner"])));
    saved["plan"][0]["option"] = json!("market");
    assert_eq!(measure(&replayed(BUILD, &saved, Options::new()).unwrap(), "worth"), "32");
    let failure = replayed(BUILD, &saved, Options::new().set("turns", 3)).unwrap_err();
    assert_says(&failure, &["`market`", "the strategy takes `mine`", "--bots random"]);
}

#[test]
fn a_play_that_is_cut_short_goes_on_as_it_first_did() {
    let rules = "for turn in 1..9:\n    choose x in 1..9\n    var y = d20\nstrategy moody:\n    x = d6\n";
    for bot in ["random", "moody"] {
        let first = play(rules, Options::new().seed(5).bots([bot]));
        let mut saved = saved(&first);
        saved["plan"].as_array_mut().unwrap().truncate(7);
        assert_eq!(replayed(rules, &saved, Options::new()).unwrap().result, first.result);
    }
}

#[test]
fn a_mistake_of_a_strategy_happens_again() {
    let rules = "for turn in 1..9:\n    choose x in 1..3\nstrategy rising:\n    x = turn\n";
    let first = model(rules).run(&Options::new().bots(["rising"])).unwrap_err();
    let again = replayed(rules, &saved(first.play.as_ref().unwrap()), Options::new()).unwrap_err();
    assert_eq!(again.diagnostics, first.diagnostics);
}

#[test]
fn luck_that_was_not_saved_as_it_is_now_gets_a_warning() {
    let rules = "var luck = d8\nchoose x in 1..3\nmeasure sum = luck + x\n";
    let afresh = replayed(rules, &plan("x", json!([2])), Options::new()).unwrap();
    assert!(afresh.warnings[0].message.contains("holds no rolls"), "{:?}", afresh.warnings);
    let saved = json!({"plan": [{"luck": "d6", "outcome": 5}, {"decision": "x", "option": 2}]});
    let changed = replayed(rules, &saved, Options::new()).unwrap();
    assert_eq!(measure(&changed, "sum"), "7");
    assert!(changed.warnings[0].message.contains("`d6`"), "{:?}", changed.warnings);
}

#[test]
fn files_are_read_as_editors_save_them() {
    let text = format!("\u{feff}{:#}", plan("build", json!(["farm", "mine"]))).replace('\n', "\r\n");
    let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.into_bytes(), little, big] {
        let again = model(BUILD).replay(&Replay::from_json("p.json", bytes).unwrap(), &Options::new()).unwrap();
        assert_eq!(measure(&again, "worth"), "12");
    }
}

#[test]
fn files_that_hold_no_play_are_refused() {
    for (text, why) in [
        ("", "not valid JSON"),
        (&"[".repeat(100_000), "not valid JSON"),
        ("[]", "no `plan`"),
        (r#"{"format": 2, "plan": []}"#, "newer Minmaxer"),
        (r#"{"format": "one", "plan": []}"#, "`format`"),
        (r#"{"seed": -1, "plan": []}"#, "`seed`"),
        (r#"{"set": {"a": []}, "plan": []}"#, "`set`"),
        (r#"{"status": "infeasible", "plan": []}"#, "holds no play"),
        (r#"{"plan": [{"decision": "x", "option": 1}, {"decision": "x"}]}"#, "step 2"),
    ] {
        assert_says(&Replay::from_json("p.json", text).unwrap_err(), &["cannot replay `p.json`", why]);
    }
}

#[test]
fn of_many_settings_the_last_for_each_path_counts() {
    let rules = "param a = 0\nparam b = 0\nparam c = 0\nmeasure digits = 100 * a + 10 * b + c";
    let saved = json!({"set": {"a": 1, "b": 2, "c": 3}, "plan": []});
    let play = replayed(rules, &saved, Options::new().set("b", 4).set_all([("a", 5), (" b ", 6), ("a", 7)])).unwrap();
    assert_eq!(measure(&play, "digits"), "763");
    assert_eq!(play.setup.set, [("c", "3"), ("b", "6"), ("a", "7")].map(|(path, value)| (path.into(), value.into())));
}

#[test]
fn only_the_first_of_many_settings_that_are_gone_are_refused() {
    let gone: Json = (0..1_000).map(|number| (format!("old{number}"), 1)).collect();
    let failure = replayed(BUILD, &json!({"set": gone, "plan": []}), Options::new()).unwrap_err();
    assert_eq!(failure.diagnostics.len(), 20);
    assert_says(&failure, &["cannot set `old0`", "`p.json` was saved with it"]);
}
