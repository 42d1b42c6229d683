//! Each label, each limit, and the questions that are refused.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use minmaxer::Value::{Real, Whole};
use minmaxer::{Ending, Limit, Options, Ties, Verdict};

use crate::{assert_says, example, model, proven, solved};

fn limit(verdict: &Verdict) -> Option<Limit> {
    match verdict {
        Verdict::BestFound { limit, .. } | Verdict::NoneFound { limit, .. } => Some(*limit),
        _ => None,
    }
}

#[test]
fn later_terms_break_ties() {
    let best = proven(&model("choose x in 1..9\nmaximize min(x, 5), x mod 2, -x\n"), Options::new());
    assert_eq!((best.terms, best.ties), (vec![Whole(5), Whole(1), Whole(-5)], Ties::Unique));
    assert_eq!(proven(&model("choose x in 1..9\nmaximize min(x, 5)\n"), Options::new()).ties, Ties::Tied);
}

#[test]
fn minimize_keeps_its_sign() {
    let best = proven(&model("choose x in 1..9\nminimize abs(x - 4.25) - 1\n"), Options::new());
    assert_eq!((best.terms, best.minimizes), (vec![Real(-0.75)], true));
}

#[test]
fn without_a_goal_any_allowed_play_will_do() {
    let best = proven(&model("choose x in 1..9\nrequire x * x == 49\n"), Options::new());
    assert_eq!((best.terms.len(), best.play.plan().next()), (0, Some(("x", &Whole(7)))));
}

#[test]
fn scores_too_large_for_a_real_stay_exact() {
    for (goal, score) in [("maximize total", (1 << 60) + 9), ("minimize -total", -(1 << 60) - 9)] {
        let rules = format!("var total = 2 ^ 60\nfor turn in 1..3:\n    choose x in 1..3\n    total += x\n{goal}\n");
        assert_eq!(proven(&model(&rules), Options::new()).terms, [Whole(score)]);
    }
}

#[test]
fn a_variable_gets_more_room_as_it_grows() {
    let rules = "var n = 1\nfor turn in 1..9:\n    choose factor in [2, 100]\n    n = n * factor + 1\nmaximize n\n";
    assert_eq!(proven(&model(rules), Options::new()).terms, [Whole(1_010_101_010_101_010_101)]);
}

#[test]
fn infeasible_comes_with_a_play_that_shows_why() {
    let verdict = solved(&model("choose x in 1..3\nrequire x > 5\nmaximize x\n"), Options::new()).verdict;
    assert!(
        matches!(&verdict, Verdict::Infeasible { example: Some(play) } if matches!(play.ending, Ending::DeadEnd(_)))
    );
}

#[test]
fn unbounded_names_the_choices_to_repeat() {
    let rules = "
choose start in 1..2
var gold = 0
while true:
    choose again in [false, true]
    if not again:
        break
    gold += 1
maximize gold
";
    let Verdict::Unbounded { repeated } = solved(&model(rules), Options::new()).verdict else { panic!("bounded") };
    assert_eq!(repeated, [("again".to_string(), minmaxer::Value::Truth(true))]);
}

#[test]
fn a_continuous_choice_is_never_proven() {
    let verdict =
        solved(&model("choose x in 0..1 step any\nmaximize x * (1 - x)\n"), Options::new().work(100_000)).verdict;
    assert_eq!(verdict.status(), "best_found");
}

#[test]
fn each_limit_is_named() {
    let zealots = example("zealots");
    let ends = |options| limit(&solved(&zealots, options).verdict);
    assert_eq!(ends(Options::new().work(10_000)), Some(Limit::Work));
    assert_eq!(ends(Options::new().time(Duration::ZERO)), Some(Limit::Time));
    assert_eq!(ends(Options::new().stop_on(Arc::new(AtomicBool::new(true)))), Some(Limit::Interrupted));
}

#[test]
fn progress_tells_the_score_and_the_search_can_be_stopped_from_there() {
    let (flag, told) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(None)));
    let (raised, heard) = (Arc::clone(&flag), Arc::clone(&told));
    let options = Options::new().stop_on(flag).on_progress(move |progress| {
        if let Some(score) = &progress.best {
            *heard.lock().unwrap() = score.number();
            raised.store(true, Ordering::SeqCst);
        }
    });
    let verdict = solved(&example("zealots"), options).verdict;
    let (told, score) = (told.lock().unwrap().unwrap(), verdict.best().unwrap().terms[0].number().unwrap());
    assert!(0.0 < score && score <= told && told <= 6000.0, "{score} after {told}");
    assert_eq!(limit(&verdict), Some(Limit::Interrupted));
}

#[test]
fn options_that_the_plan_never_takes() {
    let rules = "
enum Crop: wheat, rice, gold
var total = 0
choose once in 1..3
for turn in 1..3:
    choose crop in Crop where crop != gold
    choose level in [3, 1, 2]
    choose wide in 1..100
    total += index(crop) + level + wide + once
maximize total
";
    let untaken = proven(&model(rules), Options::new()).untaken;
    let words =
        untaken.iter().flat_map(|each| each.options.iter().map(|option| format!("{} {}", each.decision, option.key())));
    assert_eq!(words.collect::<Vec<_>>(), ["crop wheat", "crop gold", "level 1", "level 2"]);
}

#[test]
fn a_mistake_in_the_search_or_along_the_plan_comes_with_its_play() {
    for ending in ["maximize 6 // (3 - x)", "track ratio = 6 // (3 - x)\nmaximize x"] {
        let failure = model(&format!("choose x in 1..3\n{ending}\n")).solve(&Options::new()).unwrap_err();
        assert_says(&failure, &["m.game:2"]);
        assert_eq!(failure.play.unwrap().plan().collect::<Vec<_>>(), [("x", &Whole(3))]);
    }
}

#[test]
fn four_players_are_refused() {
    assert_says(&example("black_hole").solve(&Options::new()).unwrap_err(), &["4 players", "`minmaxer playtest`"]);
}

#[test]
fn luck_down_one_line_of_play_is_weighed() {
    let lucky = model("choose x in 1..3\nvar y = d6 if x == 2 else 0\nmaximize x + y\n");
    assert_eq!(lucky.solve(&Options::new()).unwrap().verdict.score().unwrap().to_string(), "5.5");
}

#[test]
fn a_position_past_the_limit_names_its_largest_variable() {
    let rules = "var map = [0.5 for n in 1..500_000]\nfor turn in 1..2:\n    choose n in 1..500_000\n    map[n] += 1\nmaximize max(map)\n";
    assert_says(&model(rules).solve(&Options::new()).unwrap_err(), &["too large", "`map`"]);
}
