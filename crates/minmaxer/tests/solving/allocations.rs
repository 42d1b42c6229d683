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

fn worths(rules: &str) -> Vec<(String, Worth)> {
    let margins = solved(&model(rules), Options::new()).reasons.margins;
    margins.into_iter().map(|own| (own.requirement.case, own.worth)).collect()
}

/// Each good earns its place in the enum, and is held back by a limit of its own.
#[test]
fn each_part_of_a_test_that_stops_early_has_its_own_worth() {
    let start = "enum Good: tin, iron, gold\nchoose x[g] in 0..100_000 for g in Good\nmaximize sum(x[g] * index(g) for g in Good)\n";
    let named = worths(&format!("{start}require all(x[g] <= 10 for g in Good)\n"));
    let expected = [("g = tin", 1.0), ("g = iron", 2.0), ("g = gold", 3.0)];
    assert_eq!(named, expected.map(|(case, worth)| (case.to_string(), Worth::Proven(worth))));

    let in_a_function =
        "func fits():\n    for g in Good:\n        if x[g] > 10: return false\n    return true\nrequire fits()\n";
    let unnamed = worths(&format!("{start}{in_a_function}")).into_iter().map(|(_, worth)| worth);
    assert_eq!(unnamed.collect::<Vec<_>>(), [1.0, 2.0, 3.0].map(Worth::Proven));

    // Only the first is a plain limit here, and easing it must not lift the last.
    let filtered = "require true and all(x[g] <= 10 for g in Good if g != iron or x[tin] > 0)\nrequire x[iron] <= 10\n";
    assert_eq!(worths(&format!("{start}{filtered}"))[0].1, Worth::Proven(1.0));
}

#[test]
fn a_limit_with_room_is_worth_the_bonus_that_lies_just_past_it() {
    let rules = "choose x in 0..99 step any\nrequire x <= 5\nmaximize (100 if x >= 5.5 else 0) - x\n";
    let [(_, Worth::Proven(worth))] = worths(rules)[..] else { panic!("{:?}", worths(rules)) };
    assert!((worth - 94.5).abs() < 1e-6);
}

#[test]
fn a_where_on_a_wide_range_does_not_hold_up_the_proof() {
    let rules =
        "choose x in 0..100_000\nchoose y in 0..100_000 where x + y <= 500\nrequire y <= 2\nmaximize x + 50 * y\n";
    let solution = solved(&model(rules), Options::new());
    assert_eq!((solution.verdict.status(), solution.verdict.score()), ("proven", Some(Whole(598))));
    assert!(solution.effort.steps < 100_000);
}

#[test]
fn a_range_with_no_end_may_leave_the_score_unbounded() {
    for step in ["", " step any"] {
        let verdict = |rest: &str| {
            let rules = format!("choose x in 0..infinity{step}\nchoose y in -infinity..infinity{step}\n{rest}\n");
            let verdict = solved(&model(&rules), Options::new().work(2_000_000)).verdict;
            (verdict.status(), verdict.score().and_then(|score| score.number()))
        };
        assert_eq!(verdict("require x - y <= 3\nmaximize x"), ("unbounded", None));
        assert_eq!(verdict("require x - y <= 3\nmaximize x - 2 * y"), ("proven", Some(6.0)));
        assert_eq!(verdict("require x - y >= 3 and y - x >= 1\nmaximize x"), ("infeasible", None));
        assert_eq!(verdict("maximize sqrt(x) + 0 * y").0, "best_found");
    }
    let coins = "choose x[i] in 0..infinity for i in 1..4\nrequire sum(x[i] * [162, 976, 1348, 2706][i] for i in 1..4) == 18517\n";
    assert_eq!(solved(&model(coins), Options::new()).verdict.status(), "infeasible", "even coins make no odd sum");
    let far = solved(&model("choose x in 0..2 ^ 53\nmaximize x\n"), Options::new().work(1_000_000));
    assert_ne!(far.verdict.status(), "unbounded");
}

#[test]
fn amounts_that_are_mostly_zero_are_listed_without_them_and_two_way_measures_are_tables() {
    let rules = "enum Way: up, down\nchoose x[i] in 0..1 for i in 1..10\nrequire sum(x) == 1\nmaximize x[4]\n\
                 measure m = [[i * index(w) for w in Way] for i in 9..10]\n";
    let solution = solved(&model(rules), Options::new());
    assert_reads(&solution, &["Plan:", "  x[4]: 1", "  the other 9 of x: 0"]);
    assert_reads(&solution, &["  m:", "        up  down", "    9    9    18", "    10  10    20"]);
}
