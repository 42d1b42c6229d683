//! Gives turns to the exact method and to sampling, so that there is always a policy.

use minmaxer_game::{LONGEST_PLAY, Secrets};
use minmaxer_solve::{Limit, Obstacle, Outcome};

use crate::Shortcuts;
use crate::budget::{Budget, Halt};
use crate::habits::Habits;
use crate::rules::Rules;
use crate::sampling::Sampler;
use crate::sketch::{Sketch, sketch};
use crate::unfolding::Unfolding;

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
    pub game: &'g dyn Secrets,
    pub unfolding: Unfolding<'g>,
    sampler: Sampler<'g>,
    pub habits: Habits,
    /// The best policy so far, with the habits.
    pub sketch: Sketch,
    pub pivots: bool,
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
                    Err(Halt::Limit(limit @ (Limit::Length | Limit::Memory))) if self.sketch.weights.is_empty() => {
                        self.fall_back_on_habits(limit, budget)
                    }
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

    /// Completes the form, or else leaves the best policy that it can find.
    fn unfold(&mut self, budget: &mut Budget<'_>) -> Result<(), Halt> {
        // An eighth of the memory and a quarter of the work are kept for sampling.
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
            let share = (turn / SAMPLING_SHARE).max(if is_deep { FIRST_TURN } else { 0 });
            self.sample(share.min(budget.left() / 24), budget)?;
            let is_long = is_deep || budget.effort.steps > LONG_ENOUGH;
            if is_long && !budget.has_limit() && self.sketch.leaving.is_some_and(|leaving| leaving < HARDLY_EVER) {
                return Err(Halt::Limit(Limit::Length));
            }
            (turn, deepest) = (turn.saturating_mul(3), if is_deep { 3 * deepest } else { deepest });
        };
        Err(self.sample_to_the_end(limit, budget))
    }

    /// `limit` is what has put a proof out of reach.
    fn sample_to_the_end(&mut self, limit: Limit, budget: &mut Budget<'_>) -> Halt {
        let (mut steps, crumbs) = (LAST_TURN, budget.left() / 4);
        loop {
            // A turn of sampling takes up to about five times its steps.
            steps = steps.min(budget.left() / 6);
            match self.sample(steps, budget) {
                Ok(()) if budget.has_limit() && steps > 0 && budget.left() > crumbs => steps *= 2,
                Ok(()) | Err(Halt::Limit(_)) => return Halt::Limit(limit),
                Err(halt) => return halt,
            }
        }
    }

    /// For a form that is complete, but whose loops could not be solved.
    fn fall_back_on_habits(&mut self, limit: Limit, budget: &mut Budget<'_>) -> Halt {
        budget.begin_turn(LAST_TURN);
        match self.sampler.learn(&mut self.habits, budget.settings.memory / 8, budget) {
            Halt::Turn | Halt::Limit(_) => Halt::Limit(limit),
            obstacle => obstacle,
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
}
