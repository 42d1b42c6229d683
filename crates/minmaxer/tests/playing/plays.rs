//! Seeds, bots, dead ends, and plays that go wrong or never end.

use std::collections::BTreeSet;

use minmaxer::{Ending, Event, Options, Play, Value};

use crate::{assert_says, measure, model, play};

const GAMBLE: &str = "
var total = 0
for turn in 1..20:
    choose stake in 1..9
    total += stake * d6
    track turn, total
measure total = total
strategy low:
    stake = 1
strategy moody:
    stake = d4
";

fn luck(play: &Play) -> Vec<&Event> {
    play.events.iter().filter(|event| matches!(event, Event::Luck { .. })).collect()
}

#[test]
fn one_seed_is_one_play() {
    assert_eq!(play(GAMBLE, Options::new()), play(GAMBLE, Options::new().seed(1)));
    assert_ne!(play(GAMBLE, Options::new().seed(2)).events, play(GAMBLE, Options::new().seed(1)).events);
}

#[test]
fn a_change_of_bot_leaves_the_dice_as_they_were() {
    let by = |bot| play(GAMBLE, Options::new().bots([bot]));
    let (random, low, moody) = (by("random"), by("low"), by("moody"));
    assert_eq!(luck(&random).len(), 20);
    assert_eq!((luck(&low), luck(&moody)), (luck(&random), luck(&random)));
    let stakes = |play: &Play| play.plan().map(|(_, stake)| stake.to_string()).collect::<BTreeSet<_>>();
    assert_eq!(Vec::from_iter(stakes(&low)), ["1"]);
    assert_eq!(Vec::from_iter(stakes(&moody)), ["1", "2", "3", "4"]);
}

#[test]
fn each_seat_may_have_its_own_bot() {
    let rules =
        "players 2\nfor p in Player:\n    p chooses n in 1..9\nstrategy low:\n    n = 1\nstrategy high:\n    n = 9\n";
    let choice = |seat, option| Event::Choice { decision: "n".into(), seat, option: Value::Whole(option), unit: None };
    assert_eq!(play(rules, Options::new().bots(["high", "low"])).events, [choice(1, 9), choice(2, 1)]);
}

#[test]
fn a_search_bot_needs_a_budget_that_can_be_used() {
    for bot in ["mcts:", "mcts:0", "mcts:many", "mcts:1000000000"] {
        assert_says(&model(GAMBLE).run(&Options::new().bots([bot])).unwrap_err(), &["budget", bot]);
    }
}

#[test]
fn the_last_setting_of_a_path_wins() {
    let played = play("param n = 1\nmeasure m = n\n", Options::new().set("n", 2).set(" n ", 3));
    assert_eq!((measure(&played, "m"), &played.setup.set), ("3".into(), &vec![("n".into(), "3".into())]));
}

#[test]
fn a_dead_end_of_one_players_making_is_an_answer() {
    for (rules, line) in
        [("choose x in 1..3\nrequire x > 5\n", 2), ("choose x in 1..3\n\nchoose y in 1..3 where y > 9\n", 3)]
    {
        let played = play(rules, Options::new());
        let Ending::DeadEnd(diagnostic) = &played.ending else { panic!("{:?}", played.ending) };
        assert_eq!((played.sources.line(diagnostic.span.unwrap()), played.plan().count()), (line, 1));
    }
}

#[test]
fn a_roll_in_a_strategy_does_not_make_a_dead_end_a_mistake() {
    let played = play("choose x in 1..6\nrequire x > 6\nstrategy any:\n    x = d6\n", Options::new().bots(["any"]));
    assert!(matches!(played.ending, Ending::DeadEnd(_)));
}

#[test]
fn a_dead_end_after_luck_or_among_players_is_a_mistake() {
    for (rules, why) in [
        ("var x = d6\n\nrequire x > 6\n", "after luck"),
        ("players 2\nPlayer(1) chooses x in 1..3\nrequire x > 5\n", "among several players"),
    ] {
        let failure = model(rules).run(&Options::new()).unwrap_err();
        assert_says(&failure, &["m.game:3", why, "`where`"]);
        assert_eq!(failure.play.unwrap().events.len(), 1);
    }
}

#[test]
fn a_mistake_comes_with_the_play_up_to_it() {
    let rules = "var x = 0\nfor n in 1..5:\n    choose y in 1..2\n    x += 6 // (3 - n)\nmeasure x = x\n";
    let failure = model(rules).run(&Options::new()).unwrap_err();
    assert_says(&failure, &["m.game:4"]);
    let played = failure.play.unwrap();
    assert_eq!((&played.ending, played.plan().count()), (&Ending::Mistake, 3));
}

#[test]
fn a_choice_with_too_many_options_to_list_says_so() {
    let failure = model("choose x in 0..10_000_000 step 2\n").run(&Options::new()).unwrap_err();
    assert_says(&failure, &["m.game:1", "too many options"]);
}

#[test]
fn a_bag_too_full_to_list_is_refused_before_it_is_listed() {
    let rules = "var bags = [bag([32_767 * (n == 2) for x in 1..100_000]) for n in 1..2]\nmeasure b = bags[WHICH]\n";
    assert_eq!(measure(&play(&rules.replace("WHICH", "1"), Options::new()), "b"), "[]");
    assert_says(&model(&rules.replace("WHICH", "2")).run(&Options::new()).unwrap_err(), &["a bag with more than"]);
}

#[test]
fn a_play_that_never_ends_blames_its_loop() {
    for (body, limit) in [("x = d2", "1,000,000 choices and rolls"), ("track x, wide", "3,000,000 values")] {
        let rules = format!("var x = 1\nvar wide = [n for n in 1..100]\nwhile x > 0:\n    {body}\n");
        assert_says(&model(&rules).run(&Options::new()).unwrap_err(), &["m.game:3", limit]);
    }
}
