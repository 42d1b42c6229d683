//! One search for a row of settings beside a search for each.

use std::sync::atomic::AtomicBool;

use minmaxer_game::Branch;
use minmaxer_ir::{Bundle, Interpreted, Program, Shortcuts, Stepping, Widths};
use minmaxer_solve::{Bundled, Finding, Settings, Settled, Watch, best_play, best_plays};

use crate::writer::{Style, Writer};
use crate::{compiled, seeds};

fn game(program: &Program) -> Interpreted {
    let shortcuts = Shortcuts { halves: false, widths: Widths::full(), ..Shortcuts::default() };
    Interpreted(Stepping::new(program, &shortcuts).unwrap())
}

fn together(programs: &[Program], most_steps: u64) -> Option<Vec<Settled>> {
    let bundle = Bundle::of(programs.iter().cloned())?;
    let bundled = Bundled {
        game: &game(&bundle.program),
        count: bundle.count,
        parting: bundle.parting,
        stop: &AtomicBool::new(false),
        most_bytes: 1 << 30,
        most_steps,
        most_steps_each: u64::MAX,
        most_choices: 100,
    };
    best_plays(&bundled).ok()?
}

/// What is proven, and the steps that it took. `None` for a mistake.
fn alone(program: &Program) -> Option<(Finding, u64)> {
    let watch = Watch { stop: &AtomicBool::new(false), report: &|_| {} };
    let searched = best_play(&game(program), &Settings { anytime: false, ..Settings::default() }, watch).ok()?;
    Some((searched.finding, searched.effort.steps))
}

#[test]
fn a_bundle_gives_each_point_the_plan_and_the_ties_that_it_has_alone() {
    let (mut points, mut changes, mut ties) = (0, 0, 0);
    for seed in seeds(240) {
        let text = Writer::model(seed, Style { luck: false, risky: seed % 5 == 0, choices: 5 });
        let with = |value: i64| match seed % 4 {
            0 => text.replacen("var a = 1", &format!("var a = {value}"), 1),
            1 => text.replacen("var b = 4", &format!("var b = {}", 20 - 2 * value), 1),
            2 => text.replacen("Blue | 5", &format!("Blue | {value}"), 1),
            _ => text.replacen("hp = 3", &format!("hp = {value}"), 1).replacen("b = 4", &format!("b = {value}"), 1),
        };
        let programs = Vec::from_iter((2..9).map(|value| compiled(&with(value))));
        let mut plans: Vec<Vec<Branch>> = Vec::new();
        for (settled, program) in together(&programs, u64::MAX).into_iter().flatten().zip(&programs) {
            match (settled.finding, alone(program).map(|(finding, _)| finding)) {
                (Finding::Infeasible { .. }, Some(Finding::Infeasible { .. })) => {}
                (Finding::Proven { plan, tied }, Some(Finding::Proven { plan: expected, tied: is_tied })) => {
                    assert_eq!((&plan.branches, tied), (&expected.branches, is_tied), "seed {seed}\n{text}");
                    let mut pairs = plan.results.iter().zip(&expected.results);
                    assert!(pairs.all(|(own, other)| (own - other).abs() < 1e-6), "seed {seed}\n{text}");
                    assert!(settled.tied_plans.is_empty() || settled.tied_plans.contains(&plan.branches));
                    ties += usize::from(settled.tied_plans.len() > 1);
                    plans.push(plan.branches);
                }
                (own, expected) => panic!("seed {seed}: {own:?} for {expected:?}\n{text}"),
            }
            points += 1;
        }
        changes += plans.windows(2).filter(|pair| pair[0] != pair[1]).count();
    }
    assert!(points > 500 && changes > 5 && ties > 50, "{points} {changes} {ties}");
}

#[test]
fn all_tied_plans_are_listed() {
    let text = |k: i64| format!("choose x in 1..3\nchoose y in 1..3\nmaximize min(x + y, {k})\n");
    let settled = together(&Vec::from_iter((2..8).map(|k| compiled(&text(k)))), u64::MAX).unwrap();
    // The pairs that add up to at least 2, 3, 4 and 5. After that, two threes are best alone.
    assert_eq!(Vec::from_iter(settled.iter().map(|own| own.tied_plans.len())), [9, 8, 6, 3, 0, 0]);
}

#[test]
fn the_colony_at_27_costs_takes_under_a_fifth_of_the_steps_of_27_searches() {
    let text = include_str!("../../../../examples/colony.game").replace("turns = 64", "turns = 24");
    let programs = Vec::from_iter((34..=60).map(|cost| compiled(&text.replace("| 36 ", &format!("| {cost} ")))));
    // The dearest Cloning Center makes for the fewest steps.
    let (_, steps) = alone(&programs[26]).unwrap();
    assert_eq!(together(&programs, 27 * steps / 5).map(|all| all.len()), Some(27));
}
