//! Solves a form that has no scene waiting, and gives what was found the label that it has earned.

use minmaxer_game::Branch;
use minmaxer_solve::{Limit, Obstacle, Outcome};

use crate::alone::decide;
use crate::beliefs::{Looped, decide_loops};
use crate::budget::{Budget, Halt};
use crate::form::Order;
use crate::growth::growth;
use crate::habits::Habits;
use crate::measuring::Measuring;
use crate::opposed::{Aim, Balanced, balance};
use crate::policy::{Advice, Informed};
use crate::search::Search;
use crate::tracing::trace;
use crate::unfolding::Unfolding;
use crate::worth::Worked;

pub enum Solved {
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

impl<'g> Search<'g> {
    pub fn solve(&mut self, budget: &mut Budget<'_>) -> Result<Solved, Halt> {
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

    pub fn label(mut self, solved: Solved) -> Outcome<'g> {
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

    pub fn unproven(self, limit: Limit) -> Outcome<'g> {
        let growth = growth(&self.unfolding);
        let Unfolding { form, moves, .. } = self.unfolding;
        let policy = Box::new(Informed::new(self.game, (form, moves.sights), (self.sketch.weights, self.habits), None));
        Outcome::Unproven { policy, bounds: (f64::NEG_INFINITY, f64::INFINITY), limit, growth }
    }
}
