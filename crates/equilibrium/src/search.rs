//! Gives turns to the exact method and to sampling, so that there is always a policy, and labels what comes of it.

use minmaxer_game::{LONGEST_PLAY, Secrets};
use minmaxer_solve::{Limit, Obstacle, Outcome};

use crate::Shortcuts;
use crate::alone::decide;
use crate::budget::{Budget, Halt};
use crate::form::Order;
use crate::growth::growth;
use crate::habits::Habits;
use crate::measuring::Measuring;
use crate::opposed::{Balanced, balance};
use crate::policy::Informed;
use crate::rules::Rules;
use crate::sampling::Sampler;
use crate::sketch::{Sketch, sketch};
use crate::unfolding::Unfolding;
use crate::worth::Worked;

/// The steps in the exact method's first turn. Each later one has three times as many.
const FIRST_TURN: u64 = 200_000;
/// Sampling's turns are this much shorter, while a proof may still come.
const SAMPLING_SHARE: u64 = 16;
/// With no limit given, the steps for each part of the last turn of sampling.
const LAST_TURN: u64 = 4_000_000;
/// With no limit given, the search ends once the policy leaves the form less often than this...
const HARDLY_EVER: f64 = 1e-6;
/// ...if it has taken so many steps, or gone so many choices deep, and still sees no end.
const LONG_ENOUGH: (u64, usize) = (20_000_000, 2_000);

pub struct Search<'g> {
    game: &'g dyn Secrets,
    unfolding: Unfolding<'g>,
    sampler: Sampler<'g>,
    habits: Habits,
    sketch: Sketch,
}

impl<'g> Search<'g> {
    pub fn new(game: &'g dyn Secrets, shortcuts: &Shortcuts, seed: u64) -> Self {
        let rules = Rules::new(game);
        let (mut habits, sampler) = (Habits::default(), Sampler::new(rules.clone(), seed));
        habits.is_alone = rules.players == 1;
        Search { game, unfolding: Unfolding::new(rules, shortcuts.stages), sampler, habits, sketch: Sketch::default() }
    }

    pub fn run(mut self, budget: &mut Budget<'_>) -> Result<Outcome<'g>, Obstacle> {
        let halt = match self.unfold(budget) {
            Ok(()) => {
                budget.begin_turn(u64::MAX);
                match self.solve(budget) {
                    Ok(solved) => return Ok(self.label(solved)),
                    Err(halt) => halt,
                }
            }
            Err(halt) => halt,
        };
        match halt {
            Halt::Obstacle(obstacle) => Err(obstacle),
            Halt::Limit(limit) => Ok(self.unproven(limit)),
            Halt::Turn => Ok(self.unproven(Limit::Work)),
        }
    }

    fn unfold(&mut self, budget: &mut Budget<'_>) -> Result<(), Halt> {
        let (memory, kept) = (budget.settings.memory / 8 * 7, budget.settings.work.unwrap_or(0) / 4);
        let mut turn = FIRST_TURN;
        let limit = loop {
            let steps = turn.min(budget.left() - kept.min(budget.left()));
            budget.begin_turn(steps);
            match self.unfolding.run(memory, budget) {
                Err(Halt::Turn) if steps < turn => break Limit::Work,
                Err(Halt::Turn) if budget.depth > LONGEST_PLAY => break Limit::Length,
                Err(Halt::Turn) => {}
                Err(Halt::Limit(limit @ (Limit::Memory | Limit::Work))) => break limit,
                done => return done,
            }
            self.sample(turn / SAMPLING_SHARE, budget)?;
            let is_long = budget.effort.steps > LONG_ENOUGH.0 || budget.depth > LONG_ENOUGH.1;
            if is_long && !budget.has_limit() && self.sketch.leaving.is_some_and(|leaving| leaving < HARDLY_EVER) {
                break Limit::Length;
            }
            turn = turn.saturating_mul(3);
        };
        let mut steps = LAST_TURN.min(budget.left() / 6);
        loop {
            match self.sample(steps, budget) {
                Ok(()) if budget.has_limit() && steps > 0 => steps = steps.saturating_mul(2).min(budget.left() / 6),
                Ok(()) | Err(Halt::Limit(_)) => return Err(Halt::Limit(limit)),
                Err(halt) => return Err(halt),
            }
            if steps < budget.settings.work.unwrap_or(0) / 64 {
                return Err(Halt::Limit(limit));
            }
        }
    }

    fn sample(&mut self, steps: u64, budget: &mut Budget<'_>) -> Result<(), Halt> {
        budget.begin_turn(2 * steps);
        match self.sampler.learn(&mut self.habits, budget.settings.memory / 8, budget) {
            Halt::Turn => {}
            halt => return Err(halt),
        }
        if let Some(sketch) = sketch(&mut self.unfolding, &self.habits, &mut self.sampler, steps, budget)? {
            self.sketch = sketch;
        }
        Ok(())
    }

    fn solve(&mut self, budget: &mut Budget<'_>) -> Result<Solved, Halt> {
        let (form, moves) = (&self.unfolding.form, &self.unfolding.moves);
        let order = Order::new(form, budget)?;
        if form.players == 1 || moves.way_to_dead_end().is_some() {
            let decided = decide((form, &order), budget)?;
            let worked = Worked { order, values: decided.values };
            return Ok(Solved { weights: decided.weights, worked, near: None });
        }
        let mut best = None;
        let halt = balance((form, &order), moves.range(), budget.has_limit(), &mut best, budget).err();
        let (best, mut limit) = match (best, halt) {
            (Some(best), None) => (best, None),
            (Some(best), Some(Halt::Limit(limit))) => (best, Some(limit)),
            (_, halt) => return Err(halt.unwrap_or(Halt::Turn)),
        };
        let Balanced { least, most, .. } = best;
        let is_cut_short = matches!(limit, Some(Limit::Stopped | Limit::Work));
        if let Some(stage) = best.endless.filter(|_| !is_cut_short && moves.left_out.is_none()) {
            return Err(Obstacle::Endless { path: moves.path(form.stages[stage as usize].position, None) }.into());
        }
        if best.endless.is_some() || !best.gap().is_finite() || !(best.has_settled || best.has_met()) {
            self.sketch.weights = best.weights;
            return Err(Halt::Limit(limit.unwrap_or(Limit::Length)));
        }
        let mut is_proven = best.has_met() && form.terms == 1;
        // What a play without end is worth would matter to a player who could force one.
        let mut measuring = Measuring::new((form, &order), &best.weights, 0);
        for replier in 0..2 {
            is_proven = is_proven && matches!(measuring.endless_stage(Some(replier), budget), Ok(None));
        }
        limit = limit.filter(|_| !best.has_met());
        let near = (!is_proven).then_some((least, most, limit));
        Ok(Solved { weights: best.weights, worked: Worked { order, values: vec![best.values] }, near })
    }

    fn label(mut self, solved: Solved) -> Outcome<'g> {
        let Solved { weights, worked, near } = solved;
        if let Some(limit) = self.unfolding.moves.left_out {
            self.sketch.weights = weights;
            return self.unproven(limit);
        }
        let mut value: Vec<f64> = worked.values.iter().map(|values| values[0]).collect();
        if value[0] == f64::NEG_INFINITY {
            return Outcome::Infeasible { example: self.unfolding.moves.way_to_dead_end() };
        }
        let Unfolding { form, moves, .. } = self.unfolding;
        let policy =
            Box::new(Informed::new(self.game, (form, moves.sights), (weights, Habits::default()), Some(worked)));
        if let Some((least, most, limit)) = near {
            return Outcome::Equilibrium { value: value[0], least, most, limit, policy };
        }
        value.truncate(self.game.shape().results);
        Outcome::Proven { value, policy }
    }

    fn unproven(self, limit: Limit) -> Outcome<'g> {
        let growth = growth(&self.unfolding);
        let Unfolding { form, moves, .. } = self.unfolding;
        let policy = Box::new(Informed::new(self.game, (form, moves.sights), (self.sketch.weights, self.habits), None));
        Outcome::Unproven { policy, bounds: (f64::NEG_INFINITY, f64::INFINITY), limit, growth }
    }
}

/// The answer for a form that has no scene waiting.
struct Solved {
    weights: Vec<f64>,
    worked: Worked,
    /// Unless it is proven: its bounds, and what kept them from coming nearer.
    near: Option<(f64, f64, Option<Limit>)>,
}
