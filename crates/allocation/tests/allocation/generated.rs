//! Seeded random models, each method by itself, against every play in the interpreter.

use minmaxer_allocation::{Basis, Finding, Formula, Hints, Method, Settings, margins};
use minmaxer_answers::Worth;
use minmaxer_game::{Branch, Branches, Purpose, Random, compare_reals};
use minmaxer_ir::{Machine, Program};

use crate::writer::Writer;
use crate::{plan, play_on, program, solved_with, watched};

const MODELS: u64 = 400;

/// Of all plays, with each real range tried at some points.
fn best_terms(program: &Program) -> Option<Vec<f64>> {
    let options = &mut |_, offered: &Branches| match offered.interval() {
        Some((low, high)) => {
            (0..=11).map(|step| Branch::from_real(low + (high - low) * f64::from(step) / 11.0)).collect()
        }
        None => offered.iter().collect(),
    };
    let mut ends = Vec::new();
    play_on(Machine::new(program), 0, options, &mut ends);
    ends.into_iter().max_by(|one, other| {
        let order = one.iter().zip(other).map(|(&one, &other)| compare_reals(one, other)).find(|order| order.is_ne());
        order.map_or(std::cmp::Ordering::Equal, |order| if program.goal.minimize { order.reverse() } else { order })
    })
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-8 * a.abs().max(1.0)
}

#[test]
fn every_method_matches_brute_force_on_whole_choices() {
    let (mut programmed, mut searched, mut infeasible) = (0, 0, 0);
    for seed in 0..MODELS {
        let text = Writer::model(seed, false);
        let program = program(&text);
        let expected = best_terms(&program);
        infeasible += u64::from(expected.is_none());
        for method in [Method::Integer, Method::Pruning, Method::Search] {
            let settings = Settings {
                only: Some(method),
                work: Some(if method == Method::Search { 20_000 } else { 5_000_000 }),
                ..Settings::default()
            };
            let allocated = solved_with(&program, &Hints::default(), &settings);
            let is_right = match (plan(&allocated), &expected) {
                (Some(plan), Some(expected)) => plan.terms.iter().zip(expected).all(|(&a, &b)| is_close(a, b)),
                (plan, expected) => plan.is_none() && expected.is_none(),
            };
            let is_claimed = !matches!(allocated.finding, Finding::Unproven { .. });
            assert!(is_right || !is_claimed, "seed {seed}, {method:?}: {allocated:?}, not {expected:?}\n{text}");
            assert!(is_claimed || method != Method::Pruning, "seed {seed}: {allocated:?}\n{text}");
            programmed += u64::from(is_claimed && method == Method::Integer);
            searched += u64::from(is_right && method == Method::Search);
        }
    }
    assert!(programmed > MODELS * 8 / 10 && searched > MODELS * 95 / 100, "{programmed} {searched}");
    assert!((10..MODELS / 2).contains(&infeasible), "{infeasible}");
}

#[test]
fn no_sampled_play_beats_a_proof_or_a_bound_on_reals() {
    let mut proven = 0;
    for seed in 0..MODELS / 2 {
        let text = Writer::model(seed, true);
        let program = program(&text);
        let Some(sampled) = best_terms(&program) else { continue };
        for method in [Method::Integer, Method::Pruning] {
            let settings =
                Settings { only: Some(method), work: Some(100_000), is_patient: true, ..Settings::default() };
            let allocated = solved_with(&program, &Hints::default(), &settings);
            let bound = match &allocated.finding {
                Finding::Proven(plan) => Some(plan.terms[0]),
                Finding::Unproven { bound, .. } => *bound,
                other => panic!("seed {seed}, {method:?}: {other:?}, but a play scores {sampled:?}\n{text}"),
            };
            let holds = |bound: f64| is_close(bound, sampled[0]) || (bound < sampled[0]) == program.goal.minimize;
            assert!(
                bound.is_none_or(holds),
                "seed {seed}, {method:?}: {allocated:?}, but a play scores {sampled:?}\n{text}"
            );
            proven += u64::from(method == Method::Integer && matches!(allocated.finding, Finding::Proven(_)));
        }
    }
    assert!(proven > MODELS / 5, "{proven}");
}

#[test]
fn the_worth_of_a_limit_is_what_brute_force_gains_with_one_more() {
    let mut gains = 0;
    for seed in 0..40 {
        let mut random = Random::new(seed, Purpose::Search);
        let mut form = || ["a", "b", "c"].map(|name| format!("{} * {name}", 1 + random.below(6))).join(" + ");
        let (forms, score) = ([form(), form()], form());
        let text = |limits: [i64; 2]| {
            let choices = "choose a in 0..9\nchoose b in 0..9\nchoose c in 0..9\n";
            format!(
                "{choices}require {} <= {}\nrequire {} >= {}\nmaximize {score} - a * b\n",
                limits[0], forms[0], limits[1], forms[1]
            )
        };
        let model = program(&text([12, 25]));
        let Some(best) = plan(&solved_with(&model, &Hints::default(), &Settings::default())).cloned() else { continue };
        let formula = Formula::of(&model, &Hints::default()).unwrap();
        let basis = Basis { branches: &best.branches, is_proven: true, method: None, work_for_each: u64::MAX };
        let worths = watched(|watch| margins(&formula, basis, &Settings::default(), watch))
            .into_iter()
            .map(|margin| margin.worth);
        let expected = [[11, 25], [12, 26]]
            .map(|limits| Worth::Proven(best_terms(&program(&text(limits))).unwrap()[0] - best.terms[0]));
        assert_eq!(worths.collect::<Vec<_>>(), expected, "{}", text([12, 25]));
        gains += expected.iter().filter(|&&worth| worth != Worth::Proven(0.0)).count();
    }
    assert!(gains > 10, "{gains}");
}
