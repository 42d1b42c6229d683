//! The step of a box beside the interpreter's steps of the positions in it.

use std::collections::BTreeMap;

use minmaxer_game::{Between, Branches, Fault, Game, Hope, Pause, Purpose, Random, Ranged, Site};
use minmaxer_ir::{Interpreted, Program, Shortcuts, Stepping, Widths};
use minmaxer_ranges::Ranges;

use crate::economies::economy;
use crate::timetables::timetable;
use crate::writer::{Style, Writer};
use crate::{compiled, seeds};

/// Whether this is one of the mistakes that bounds do not look for.
pub fn is_overlooked(program: &Program, fault: Fault) -> bool {
    matches!(fault, Fault::Mistake(number) if program.complaints[number as usize].message.text.contains("too large"))
        || matches!(fault, Fault::Inexact | Fault::Endless)
}

/// Checks random groups of positions in each of the first layers. Returns the steps from boxes of several positions.
fn covers(text: &str, seed: u64, groups: usize) -> usize {
    let (program, mut random) = (compiled(text), Random::new(seed, Purpose::Search));
    let widths = if seed.is_multiple_of(2) { Widths::full() } else { Widths::default() };
    let shortcuts = Shortcuts {
        fold: !seed.is_multiple_of(3),
        gains: !seed.is_multiple_of(5),
        halves: false,
        widths,
        ..Shortcuts::default()
    };
    let (game, ranges) = (
        Interpreted(Stepping::new(&program, &shortcuts).unwrap()),
        Ranges::new(&program, &shortcuts, seed % 7 != 6).unwrap(),
    );
    let enclosed = |at: &[u8]| {
        let mut own = Vec::new();
        (ranges.enclose(at, &mut own), own)
    };
    let (mut at, no_gains) = (vec![0; game.shape().size], vec![0.0; game.shape().results]);
    let is_under_way = matches!(game.start(&mut at, &mut no_gains.clone()), Ok(Pause::Choice { .. }));
    let (mut layer, mut checked) = (Vec::from_iter(is_under_way.then_some(at)), 0);
    let mut steppers = [ranges.stepper(), ranges.careful_stepper()];
    for _ in 0..6 {
        let mut by_site: BTreeMap<Site, Vec<Vec<u8>>> = BTreeMap::new();
        layer.drain(..).for_each(|at| by_site.entry(enclosed(&at).0).or_default().push(at));
        for (site, all) in by_site.iter().flat_map(|own| std::iter::repeat_n(own, groups.min(2 * own.1.len() - 1))) {
            let group: Vec<_> = (0..=random.below(5)).map(|_| &all[random.index(all.len())]).collect();
            let join = |a: Vec<Between>, b: Vec<Between>| a.into_iter().zip(b).map(|(a, b)| a.hull(b)).collect();
            let mut hull = group.iter().map(|at| enclosed(at).1).reduce(join).unwrap();
            if random.below(3) == 0 {
                ranges.loosen(*site, &mut hull);
            }
            let stepper = &mut steppers[random.index(2)];
            let mut arrivals = Vec::new();
            let hope =
                stepper.step(*site, &hull, &mut |site, own, gain| arrivals.push((site, own.to_vec(), gain))).hope;
            // A step that was given up promises nothing.
            for at in group.into_iter().filter(|_| hope != Hope::UNKNOWN) {
                let mut options = Branches::default();
                let listed = game.branches(at, &mut options);
                let steps = options.iter().filter(|_| listed.is_ok()).map(|option| {
                    let (mut next, mut gains) = (at.clone(), no_gains.clone());
                    game.step(&mut next, option, &mut gains).map(|pause| (pause, next, gains[0]))
                });
                for step in steps.chain(listed.err().map(Err)) {
                    checked += usize::from(hull.iter().any(|range| !range.is_single()));
                    let is_covered = match &step {
                        Ok((Pause::Choice { .. }, next, gain)) => {
                            layer.push(next.clone());
                            let (site, cells) = enclosed(next);
                            let holds = |own: &[Between]| own.iter().zip(&cells).all(|(a, b)| !a.meet(*b).is_empty());
                            arrivals.iter().any(|own| own.0 == site && holds(&own.1) && own.2 >= *gain)
                        }
                        Ok((Pause::End, _, gain)) => hope.most >= *gain,
                        Ok(_) | Err(Fault::Outgrown(_)) => true,
                        Err(fault) => hope.may_go_wrong || is_overlooked(&program, *fault),
                    };
                    assert!(
                        is_covered,
                        "seed {seed}: {:?} in {hull:?} gives {step:?}, not {hope:?} {arrivals:?}\n{text}",
                        enclosed(at)
                    );
                }
            }
        }
    }
    checked
}

#[test]
fn the_step_of_a_box_covers_those_of_its_positions() {
    let mut checked = 0;
    for seed in seeds(150) {
        checked += covers(&Writer::model(seed, Style { luck: false, risky: seed % 4 == 0, choices: 6 }), seed, 4);
        checked += covers(&economy(seed), seed, 4);
        checked += covers(&timetable(seed), seed, 4);
    }
    assert!(checked > 10_000, "{checked}");
}

#[test]
fn ranges_hold_every_operation_on_awkward_numbers() {
    const WHOLES: &str =
        "[-9223372036854775807, -3037000500, -7, -3, -1, 0, 1, 2, 3, 4, 8, 3037000500, 9223372036854775807]";
    const REALS: &str =
        "[-1e308, -7.5, -2.0, -1.0, -0.3, 0.0, 1e-300, 0.1 + 0.2, 0.3, 0.5, 1.0, 2.0, 3.0, 710.0, 1e308]";
    let both = ["a + b", "a - b", "a * b", "a // b", "a mod b", "a / b", "a ^ b", "min(a, b)", "max(a, b)", "abs(a)"];
    let tests = [
        "a < b",
        "a <= b",
        "a == b",
        "a != 0",
        "a + b > 2",
        "a - b < 1",
        "min(a, b) == 1",
        "max(a, 0) > b",
        "a // 3 == 1",
    ];
    let of_reals =
        ["floor(a)", "ceil(a)", "round(a)", "sqrt(a)", "exp(a)", "ln(a)", "sin(a)", "cos(a)", "a ^ 2", "a ^ 3"];
    let tests = tests.map(|test| format!("0\nif {test}:\n    x = 1\n    choose d in 1..2"));
    let forms = both.into_iter().chain(of_reals).chain(tests.iter().map(String::as_str));
    for (form, values) in forms.flat_map(|form| [(form, WHOLES), (form, REALS)]) {
        let text = format!(
            "var values = {values}\nchoose i in 1..len(values)\nchoose j in 1..len(values)\nvar a = values[i]\n\
             var b = values[j]\nchoose c in 1..1\nvar x = {form}\nchoose e in 1..1\nmaximize (x > e) + (a > c) + (b > e)\n"
        );
        for seed in seeds(1) {
            assert!(covers(&text, 2 + 30 * seed, 60) > 100, "{text}");
        }
    }
}
