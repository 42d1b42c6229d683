//! Gives turns to the exact method and to sampling, so that there is always a policy, and labels what comes of it.

use minmaxer_game::{Branch, LONGEST_PLAY, Secrets};
use minmaxer_solve::{Limit, Obstacle, Outcome};

use crate::Shortcuts;
use crate::alone::decide;
use crate::beliefs::{Looped, decide_loops};
use crate::budget::{Budget, Halt};
use crate::form::Order;
use crate::growth::growth;
use crate::habits::Habits;
use crate::measuring::Measuring;
use crate::opposed::{Aim, Balanced, balance};
use crate::policy::{Advice, Informed};
use crate::rules::Rules;
use crate::sampling::Sampler;
use crate::sketch::{Sketch, sketch};
use crate::tracing::trace;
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
/// ...if it has taken so many steps and still sees no end...
const LONG_ENOUGH: u64 = 20_000_000;
/// ...or has gone so many choices deep. A loop that counts its rounds goes deep in very few steps.
const FIRST_DEPTH: usize = 2_000;

pub struct Search<'g> {
    game: &'g dyn Secrets,
    unfolding: Unfolding<'g>,
    sampler: Sampler<'g>,
    habits: Habits,
    sketch: Sketch,
    pivots: bool,
}

impl<'g> Search<'g> {
    pub fn new(game: &'g dyn Secrets, shortcuts: &Shortcuts, seed: u64) -> Self {
        let rules = Rules::new(game);
        let (mut habits, sampler) = (Habits::default(), Sampler::new(rules.clone(), seed));
        habits.is_alone = rules.players == 1;
        let unfolding = Unfolding::new(rules, shortcuts.stages);
        Search { game, unfolding, sampler, habits, sketch: Sketch::default(), pivots: shortcuts.pivots }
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
        let (mut turn, mut deepest) = (FIRST_TURN, FIRST_DEPTH);
        let limit = loop {
            let steps = turn.min(budget.left() - kept.min(budget.left()));
            budget.begin_turn(steps);
            match self.unfolding.run(memory, deepest, budget) {
                Err(Halt::Turn) if steps < turn && budget.depth <= deepest => break Limit::Work,
                Err(Halt::Turn) if budget.depth > LONGEST_PLAY => break Limit::Length,
                Err(Halt::Turn) => {}
                Err(Halt::Limit(limit @ (Limit::Memory | Limit::Work))) => break limit,
                done => return done,
            }
            let is_deep = budget.depth > deepest;
            self.sample(
                (turn / SAMPLING_SHARE).max(if is_deep { FIRST_TURN } else { 0 }).min(budget.left() / 24),
                budget,
            )?;
            let is_long = is_deep || budget.effort.steps > LONG_ENOUGH;
            if is_long && !budget.has_limit() && self.sketch.leaving.is_some_and(|leaving| leaving < HARDLY_EVER) {
                return Err(Halt::Limit(Limit::Length));
            }
            (turn, deepest) = (turn.saturating_mul(3), if is_deep { 3 * deepest } else { deepest });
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
        // With two players, a dead end is allowed only before anyone has chosen, so there is nothing to balance.
        if form.players == 2 && moves.way_to_dead_end().is_none() {
            return self.solve_opposed(order, budget);
        }
        let looped = match order.loops.contains(&true) {
            true => decide_loops((form, &order), self.unfolding.room(budget.settings.memory), budget)?,
            false => Looped::Decided(decide((form, &order), budget)?),
        };
        match looped {
            Looped::Decided(decided) => Ok(Solved::Policy {
                weights: decided.weights,
                worked: Worked { order, values: decided.values },
                near: None,
            }),
            Looped::Unbounded { .. } if moves.left_out == Some(Limit::Length) => Err(Halt::Limit(Limit::Length)),
            Looped::Unbounded { passages, lead } => {
                let advice = Advice { form, sights: &moves.sights, weights: &[], habits: &self.habits };
                let (lead, round) = trace(moves.rules.clone(), advice, (&passages, lead), budget)?;
                Ok(Solved::Unbounded { lead, round })
            }
        }
    }

    fn solve_opposed(&mut self, order: Order, budget: &mut Budget<'_>) -> Result<Solved, Halt> {
        let (form, moves) = (&self.unfolding.form, &self.unfolding.moves);
        let aim = Aim { range: moves.range(), goes_to_limit: budget.has_limit(), pivots: self.pivots };
        let mut best = None;
        let halt = balance((form, &order), aim, &mut best, budget).err();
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
        Ok(Solved::Policy { weights: best.weights, worked: Worked { order, values: vec![best.values] }, near })
    }

    fn label(mut self, solved: Solved) -> Outcome<'g> {
        let (weights, worked, near) = match solved {
            Solved::Policy { weights, worked, near } => (weights, worked, near),
            Solved::Unbounded { lead, round } => return Outcome::Unbounded { lead, round },
        };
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
enum Solved {
    Policy {
        weights: Vec<f64>,
        worked: Worked,
        /// Unless it is proven: its bounds, and what kept them from coming nearer.
        near: Option<(f64, f64, Option<Limit>)>,
    },
    Unbounded {
        lead: Vec<Branch>,
        round: Vec<Branch>,
    },
}
