//! Wide and continuous choices, the limits that bind or conflict, and how they read.

use minmaxer::Value::{Real, Whole};
use minmaxer::report::{solution_json, solution_text};
use minmaxer::{Limit, Method, Options, Solution, Ties, Verdict, Worth};

use crate::{assert_says, example, model, proven, solved};

fn conflict(rules: &str) -> Vec<(usize, String)> {
    let conflict = solved(&model(rules), Options::new()).reasons.conflict.unwrap();
    assert!(conflict.is_smallest);
    conflict.requirements.into_iter().map(|own| (own.line.unwrap(), own.case)).collect()
}

#[track_caller]
fn assert_reads(solution: &Solution, lines: &[&str]) {
    let text = solution_text(solution);
    assert!(text.contains(&lines.join("\n")), "{text}");
}

#[test]
fn the_army_is_proven_and_only_stone_runs_out() {
    let solution = solved(&example("army"), Options::new());
    assert_eq!((solution.verdict.status(), solution.verdict.score()), ("proven", Some(Whole(2884))));
    assert_eq!(solution.reasons.method, Some(Method::IntegerProgramming));
    let margins = solution.reasons.margins.iter().map(|own| (own.requirement.case.as_str(), own.amount, own.binds));
    let expected = [("r = wood", 872_000.0, false), ("r = stone", 436_000.0, true), ("r = ore", 710_800.0, false)];
    assert_eq!(margins.collect::<Vec<_>>(), expected);
}

/// The shadow prices of Wyndor Glass are 0, 1.5 and 1.
#[test]
fn the_worth_of_each_limit_is_in_the_json() {
    let rules = "choose x in 0..99 step any\nchoose y in 0..99 step any\nrequire x <= 4\nrequire 2 * y <= 12\nrequire 18 >= 3 * x + 2 * y\nmaximize 3 * x + 5 * y\n";
    let solution = solved(&model(rules), Options::new());
    let json: serde_json::Value = serde_json::from_str(&solution_json(&solution)).unwrap();
    for (place, worth) in [0.0, 1.5, 1.0].into_iter().enumerate() {
        let limit = &json["limits"][place];
        assert!((limit["worth"].as_f64().unwrap() - worth).abs() < 1e-9, "{limit}");
        assert_eq!((limit["line"].as_u64(), limit["binds"].as_bool()), (Some(3 + place as u64), Some(worth > 0.0)));
    }
    assert_reads(&solution, &["  line 4: 2 * y <= 12", "    binds at 12; one more is worth +1.5"]);
}

#[test]
fn a_small_model_keeps_its_first_plan_of_those_that_tie_and_gets_its_limits() {
    let solution = solved(
        &model("choose a in 0..9\nchoose b in 0..9\nrequire 2 * a + 2 * b <= 11\nmaximize a + b\n"),
        Options::new(),
    );
    let best = solution.verdict.best().unwrap();
    assert_eq!(
        (best.play.plan().collect::<Vec<_>>(), best.ties),
        (vec![("a", &Whole(0)), ("b", &Whole(5))], Ties::Tied)
    );
    assert_eq!((solution.reasons.margins[0].binds, solution.reasons.margins[0].worth), (false, Worth::Proven(1.0)));
}

#[test]
fn wide_choices_that_are_not_linear_are_proven_with_their_tie_breaks() {
    let rules = "choose a in 0..1_000_000\nchoose b in 0..1_000_000\nrequire a + b <= 20_001\nmaximize a * b, a\n";
    assert_eq!(proven(&model(rules), Options::new()).terms, [Whole(10_000 * 10_001), Whole(10_001)]);
}

#[test]
fn a_curve_gets_a_bound_and_stops_by_itself() {
    let rules = "choose x in 0..10 step any\nchoose y in 0..10 step any\nrequire x + y <= 9\nmaximize x * y ^ 2\n";
    let solution = solved(&model(rules), Options::new());
    assert!(matches!(solution.verdict, Verdict::BestFound { limit: Limit::Stalled, .. }));
    assert_eq!(solution.verdict.score(), Some(Real(108.0)));
    assert!(solution.reasons.bound.is_some_and(|bound| (108.0..108.1).contains(&bound)));
}

#[test]
fn a_mistake_in_the_best_looking_play_is_told() {
    let rules = "choose a in 0..1_000_000_000\nchoose b in 0..1_000_000_000\nrequire a + b <= 900_000_000\nassert b < 900_000_000 or a > 0\nmaximize a + 2 * b\n";
    assert_says(&model(rules).solve(&Options::new()).unwrap_err(), &["m.game:4"]);
}

#[test]
fn the_smallest_conflict_is_named_with_its_cases() {
    let rules = "\
enum Ore: tin, iron, gold
var mined = [0 for o in Ore]
for o in Ore:
    choose mined[o] in 0..50_000
    require mined[o] >= 1000 * index(o)
require mined[tin] >= mined[iron]
require mined[tin] <= 1500
require mined[iron] + mined[gold] <= 4500
";
    assert_eq!(conflict(rules), [(5, "o = iron".into()), (5, "o = gold".into()), (8, String::new())]);
}

#[test]
fn a_game_with_a_loop_gets_its_conflict_too() {
    let rules = "\
var gold = 0
var turns = 0
while gold < 10:
    choose dig in 1..3
    gold += dig * dig
    turns += 1
    require dig != 2
require turns >= 5
require gold >= 1
require turns <= 4
";
    assert_eq!(conflict(rules), [(8, String::new()), (10, String::new())]);
}

#[test]
fn choices_on_a_board_are_drawn_with_short_names_where_need_be() {
    let rules = "
board Plot = hex(3)
enum Use: entertainment_center, entertainment_office
var city = [entertainment_center for c in Plot]
for c in Plot:
    if c != Plot(0, 0):
        choose city[c] in Use
maximize count((city[c] == entertainment_office) == (c.x > 0) for c in Plot)
";
    let rows = [
        "    (-3, 0) to (3, 0)    enterta enterta enterta         entert2 entert2 entert2",
        "    (-3, 1) to (2, 1)        enterta enterta enterta enterta entert2 entert2",
    ];
    let solution = solved(&model(rules), Options::new());
    assert_reads(&solution, &rows);
    assert_reads(&solution, &["enterta = entertainment_center, entert2 = entertainment_office"]);
}
