//! Plays that do not finish, and mistakes.

use minmaxer::{Failure, Model, Options, Replay, report};

use crate::{chance, mean, near, odds_of};

#[track_caller]
fn failure(rules: &str, options: Options) -> Failure {
    Model::from_text("m.game", rules).odds(&options).unwrap_err()
}

#[test]
fn dead_ends_of_a_bot_are_counted_and_left_out() {
    let odds = odds_of("choose x in 1..4\nchoose y in 1..4 where y > x\nmeasure z = y + d2", Options::new());
    near(odds.fates.dead_end, 0.25);
    near(mean(&odds.measures[0]), 3.5 + 1.5);
    assert_eq!(odds.measures[0].rest, 0.0);
    assert!(report::odds_text(&odds).contains("Dead ends: 25% of plays"));
}

#[test]
fn a_roll_in_a_strategy_does_not_make_a_dead_end_a_mistake() {
    let rules = "choose x in 1..4\nrequire x > 1\nmeasure x = x\nstrategy s:\n    x = d2";
    near(odds_of(rules, Options::new().bots(["s"])).fates.dead_end, 0.5);
}

#[test]
fn plays_that_never_end_are_counted_and_left_out() {
    let rules = "var n = 0\nvar x = 4\nwhile x > 2:\n    x = d4\n    n += 1\nwhile x == 1: n += d6\nmeasure n = n";
    let odds = odds_of(rules, Options::new());
    near(odds.fates.endless, 0.5);
    near(mean(&odds.measures[0]), 2.0);
    near(chance(&odds.measures[0], 3), 0.125);
}

#[test]
fn where_no_play_finishes_there_is_no_mean() {
    for rules in ["choose x in 1..4\nrequire x > 4\nmeasure x = x", "require false\nmeasure x = 1"] {
        let odds = odds_of(rules, Options::new());
        assert_eq!((odds.status(), odds.fates.dead_end, odds.measures[0].mean), ("exact", 1.0, None));
    }
}

#[test]
fn a_dead_end_after_luck_is_a_mistake_even_where_play_can_come_to_it_without() {
    let rules = "choose a in 1..2\nif a == 2: var unused = d6\nchoose x in 1..3\nrequire x < 3\nmeasure x = x";
    let no_option =
        "choose a in 1..2\nif a == 2: var unused = d6\nchoose x in 1..3\nchoose y in 1..2 where y > x\nmeasure y = y";
    let several = "players 2\nPlayer(1) chooses x in 1..3\nrequire x < 3\nmeasure x = x";
    let sampled = "choose x in 0..1 step any\nrequire x * d6 < 5\nmeasure x = x";
    for rules in [rules, no_option, several, sampled] {
        assert!(report::failure(&failure(rules, Options::new()), false).contains("no going back"), "{rules}");
    }
}

#[test]
fn a_mistake_on_one_play_in_a_million_is_found_and_replays() {
    let rules = "var total = 6d10\nmeasure x = 1 / (total - 60)";
    let mistake = failure(rules, Options::new());
    let saved = Replay::from_json("saved.json", report::play_json(mistake.play.as_ref().unwrap())).unwrap();
    let again = Model::from_text("m.game", rules).replay(&saved, &Options::new()).unwrap_err();
    assert_eq!(again.diagnostics, mistake.diagnostics);
}

#[test]
fn a_model_with_no_measure_is_refused() {
    assert!(failure("var x = d6", Options::new()).is_refusal);
}
