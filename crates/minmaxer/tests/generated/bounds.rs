//! The search with bounds and dominance in every layer, beside brute force and the search without them.

use std::sync::atomic::AtomicBool;

use minmaxer_game::{Between, Branch, Cell, Hope, Ranged, Site, Stepped, Stepper};
use minmaxer_ir::{Kind, Machine, Program, Shortcuts, Stepping, Widths};
use minmaxer_native::Native;
use minmaxer_ranges::Ranges;
use minmaxer_solve::{Bounding, Finding, Searched, Settings, Trouble, Watch, best_play_with_bounds};

use crate::boxes::is_overlooked;
use crate::brute_force::every_play;
use crate::economies::{economy, orderly_economy};
use crate::timetables::timetable;
use crate::writer::{Style, Writer};
use crate::{compiled, seeds};

#[derive(Debug, Default)]
struct Seen {
    pruned: usize,
    pruned_with_ties: usize,
    beaten: usize,
    beaten_with_ties: usize,
    mistakes: usize,
    bounds: usize,
    loose_bounds: usize,
    pruned_by_fronts: usize,
    proven_by_bounds: usize,
}

struct Model {
    program: Program,
    shortcuts: Shortcuts,
    game: Native,
    gives_up: bool,
    has_relations: bool,
}

/// Gives up on some boxes, as happens where a step takes too long.
struct GivingUp<T>(T);

impl Ranged for GivingUp<Ranges> {
    fn cells(&self, site: Site) -> &[Cell] {
        self.0.cells(site)
    }

    fn enclose(&self, at: &[u8], ranges: &mut Vec<Between>) -> Site {
        self.0.enclose(at, ranges)
    }

    fn loosen(&self, site: Site, ranges: &mut [Between]) {
        self.0.loosen(site, ranges);
    }

    fn stepper(&self) -> Box<dyn Stepper + '_> {
        Box::new(GivingUp(self.0.stepper()))
    }

    fn careful_stepper(&self) -> Box<dyn Stepper + '_> {
        Box::new(GivingUp(self.0.careful_stepper()))
    }
}

impl Stepper for GivingUp<Box<dyn Stepper + '_>> {
    fn step(&mut self, site: Site, ranges: &[Between], arrive: &mut dyn FnMut(Site, &[Between], f64)) -> Stepped {
        match ranges.iter().fold(0, |sum, range| sum + range.1.rem_euclid(1009)) % 11 {
            0 => Stepped { hope: Hope::UNKNOWN, work: 1 },
            _ => self.0.step(site, ranges, arrive),
        }
    }
}

impl Model {
    fn search(
        &self,
        [bounds, dominance, fronts]: [bool; 3],
        starts: Vec<Vec<Branch>>,
        work: Option<u64>,
    ) -> Result<Searched, Trouble> {
        let ranged = || -> Option<Box<dyn Ranged>> {
            let ranges = Ranges::new(&self.program, &self.shortcuts, self.has_relations)?;
            Some(if self.gives_up { Box::new(GivingUp(ranges)) } else { Box::new(ranges) })
        };
        let is_whole = self.program.goal.terms[0] == Kind::Whole;
        let bounding =
            Some(Bounding { ranged: &ranged, bounds, dominance, fronts, is_whole, wanted: None, is_eager: true });
        let watch = Watch { stop: &AtomicBool::new(false), report: &|_| {} };
        best_play_with_bounds(
            &self.game,
            bounding,
            &Settings { anytime: false, starts, work, ..Settings::default() },
            watch,
        )
    }
}

fn check(text: &str, seed: u64, seen: &mut Seen) {
    let shortcuts =
        Shortcuts { gains: !seed.is_multiple_of(7), halves: false, widths: Widths::full(), ..Shortcuts::default() };
    let program = compiled(text);
    let model = Model {
        game: Native::new(Stepping::new(&program, &shortcuts).unwrap()).unwrap(),
        program,
        shortcuts,
        gives_up: seed % 4 == 3,
        has_relations: seed % 10 != 9,
    };
    let plain = match model.search([false; 3], Vec::new(), None) {
        Ok(plain) => plain.finding,
        Err(Trouble::Fault { fault, .. }) if is_overlooked(&model.program, fault) => return,
        Err(trouble) => {
            seen.mistakes += 1;
            // Dominance may show it in another play.
            assert!(model.search([true; 3], Vec::new(), None).is_err(), "seed {seed}\n{text}");
            return assert_eq!(
                model.search([true, false, true], Vec::new(), None),
                Err(trouble),
                "seed {seed}\n{text}"
            );
        }
    };
    // Starting from the best plan makes the floor as high as it can be.
    let starts = if let Finding::Proven { plan, .. } = &plain { vec![plan.branches.clone()] } else { Vec::new() };
    let [from_nothing, compared, by_fronts, from_best] = [
        ([true, false, false], Vec::new()),
        ([false, true, false], Vec::new()),
        ([false, false, true], starts.clone()),
        ([true; 3], starts),
    ]
    .map(|(switches, starts)| model.search(switches, starts, None).unwrap());
    for finding in [&from_nothing.finding, &compared.finding, &by_fronts.finding, &from_best.finding] {
        let are_infeasible =
            [finding, &plain].iter().all(|own| matches!(own, Finding::Infeasible { example: Some(_) }));
        assert!(are_infeasible || *finding == plain, "seed {seed}: {finding:?} for {plain:?}\n{text}");
    }
    let Finding::Proven { plan, tied } = plain else { return };
    seen.beaten += usize::from(compared.beaten > 0);
    seen.beaten_with_ties += usize::from(compared.beaten > 0 && tied == Some(true));
    seen.pruned_by_fronts += usize::from(by_fronts.dropped > 0);
    seen.pruned += usize::from(from_nothing.dropped > 0);
    seen.pruned_with_ties += usize::from(from_nothing.dropped > 0 && tied == Some(true));

    let mut plays = Vec::new();
    if every_play(Machine::new(&model.program), &mut plays).is_err() {
        return;
    }
    let sign = if model.program.goal.minimize { -1.0 } else { 1.0 };
    let best = plays.iter().map(|terms| sign * terms[0].number().unwrap()).fold(f64::MIN, f64::max);
    assert!((best - plan.results[0]).abs() <= 1e-9 * best.abs().max(1.0), "seed {seed}\n{text}");
    let cuts = [2, 4, 16].map(|parts| ([true, parts > 2, false], from_nothing.effort.steps / parts));
    for (switches, work) in
        cuts.into_iter().chain([4, 7].map(|eighths| ([false, false, true], by_fronts.effort.steps * eighths / 8)))
    {
        let cut = model.search(switches, Vec::new(), Some(work)).unwrap();
        if let Finding::Proven { plan, tied } = &cut.finding {
            assert!((best - plan.results[0]).abs() <= 1e-9 * best.abs().max(1.0), "seed {seed}: {plan:?}\n{text}");
            seen.proven_by_bounds += usize::from(tied.is_none());
        }
        let Some(bound) = cut.bound else { continue };
        assert!(bound >= best - 1e-12 * best.abs().max(1.0), "seed {seed}: {bound} for {best}\n{text}");
        seen.bounds += 1;
        seen.loose_bounds += usize::from(bound >= best + 1.0);
    }
}

#[test]
fn bounds_and_dominance_change_no_plan_tie_or_mistake() {
    let mut seen = Seen::default();
    for seed in seeds(120) {
        check(&economy(seed), seed, &mut seen);
        check(&orderly_economy(seed), seed, &mut seen);
        check(&Writer::model(seed, Style { luck: false, risky: seed % 4 == 0, choices: 6 }), seed, &mut seen);
    }
    let Seen { pruned, pruned_with_ties, beaten, beaten_with_ties, mistakes, bounds, loose_bounds, .. } = seen;
    assert!(beaten > 20 && beaten_with_ties > 4, "{seen:?}");
    assert!(pruned > 100 && pruned_with_ties > 30 && mistakes > 10 && bounds > 100 && loose_bounds > 30, "{seen:?}");
}

#[test]
fn fronts_change_no_plan_of_a_game_that_waits() {
    let mut seen = Seen::default();
    seeds(40).for_each(|seed| check(&timetable(seed), seed, &mut seen));
    assert!(seen.pruned_by_fronts > 10 && seen.proven_by_bounds > 0 && seen.bounds > 40, "{seen:?}");
}

fn plain_model(text: &str) -> Model {
    let (program, shortcuts) =
        (compiled(text), Shortcuts { halves: false, widths: Widths::full(), ..Shortcuts::default() });
    let game = Native::new(Stepping::new(&program, &shortcuts).unwrap()).unwrap();
    Model { program, shortcuts, game, gives_up: false, has_relations: true }
}

/// A dive tries few of so many options, so the search is cut short with an exact bound, and a plan that is one below it.
#[test]
fn a_bound_that_is_one_above_the_plan_proves_nothing() {
    for (goal, best) in [("maximize gold", 25.0), ("minimize 30 - gold", -5.0)] {
        let model = plain_model(&format!(
            "var gold = 0\nfor turn in 1..6:\n    choose earned in 1..4\n    gold += earned\n\
             choose door in 1..5000\nif door == 4002: gold += 1\n{goal}\n"
        ));
        let mut one_short = 0;
        for work in (0..40).map(|step| 100 + 5 * step * step) {
            let cut = model.search([true, false, true], Vec::new(), Some(work)).unwrap();
            match cut.finding {
                Finding::Proven { plan, .. } => assert_eq!(plan.results, [best], "{goal} within {work}"),
                Finding::Unproven { best: Some(plan), .. } => {
                    let is_exact = cut.bound.is_some_and(|bound| bound.floor() == best);
                    one_short += usize::from(is_exact && plan.results == [best - 1.0]);
                }
                _ => {}
            }
        }
        assert!(one_short > 0, "{goal}");
    }
}

/// The box of a play that bought more holds the position of one that paid less. That the first cannot catch up says
/// nothing about the second.
#[test]
fn a_box_that_is_ruled_out_keeps_its_hope_for_a_position_that_paid_less() {
    let mut seen = Seen::default();
    for (days, price, most) in [(5, 2, 40), (5, 3, 46), (5, 4, 49), (7, 2, 46), (7, 3, 43)] {
        let text = format!(
            "var paid = 0\nvar food = 0\nfor day in 1..{days}:\n    choose meal in 1..3\n    \
             food += [4, 0, 2][meal] * day\n    paid += {price} * [2, 0, 1][meal]\nmaximize min(food, {most}) - paid\n"
        );
        check(&text, 1, &mut seen);
    }
    assert!(seen.pruned_by_fronts > 0, "{seen:?}");
}

/// Ranges cannot see that the jackpot is never won.
#[test]
fn a_bound_that_says_nothing_is_left_out() {
    for (jackpot, has_bound) in [("1000", true), ("9_000_000_000_000_000", false)] {
        let model = plain_model(&format!(
            "var gold = 0\nfor turn in 1..6:\n    choose earned in 1..4\n    gold += earned\n\
             choose door in 1..5000\nmaximize gold + ({jackpot} if door * door == 2 * door + 7000 else 0)\n"
        ));
        let mut cuts = (1..40).map(|step| model.search([true, false, true], Vec::new(), Some(200 * step)).unwrap());
        let has_plan = |cut: &Searched| matches!(cut.finding, Finding::Unproven { best: Some(_), .. });
        assert_eq!(cuts.any(|cut| has_plan(&cut) && cut.bound.is_some()), has_bound, "{jackpot}");
    }
}
