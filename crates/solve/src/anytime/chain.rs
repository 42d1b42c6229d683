//! Simulated annealing on whole plays (Kirkpatrick, Gelatt and Vecchi, "Optimization by Simulated Annealing", 1983).
//!
//! A chain holds one play, and a cursor that sweeps along it. Each trial edits the play at the cursor and plays on from
//! there, so only one position needs keeping. Cycles of cooling grow longer, so no budget need be known in advance.

use minmaxer_game::{Branch, LONGEST_PLAY, Purpose, Random};

use super::cooling::Cooling;
use super::editor::Editor;
use super::habit::Habit;
use super::patience::Patience;
use super::trial::{Outcome, Trial};
use super::wishes::{Repair, Wish};
use crate::rules::{Position, Reached, Rules, Snag, beats, compare};
use crate::{Plan, Trouble};

/// The trials in the first cycle. Each later one is half as long again.
const FIRST_CYCLE: u64 = 2;
/// Shorter cycles than this all start afresh, to try out habits.
const FIRST_REAL_CYCLE: u64 = 20;
/// The chance that a cycle goes on from the chain's own play; and if not, from the best known rather than afresh.
const OWN_PLAY: f64 = 0.2;
const BEST_PLAY: f64 = 0.75;

pub struct Chain {
    random: Random,
    choices: Vec<Wish>,
    results: Vec<f64>,
    outcome: Outcome,
    cursor: usize,
    /// The position before the choice at `cursor`.
    base: Position,
    stage: Stage,
    trial: Trial,
    editor: Editor,
    cooling: Cooling,
    cycle: u64,
    /// Whether, of two plays that meet dead ends, this cycle prefers the longer. Otherwise it wanders.
    prefers_depth: bool,
    patience: Patience,
    /// A plan that beats the best known at the start of the turn.
    pub found: Option<Plan>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Resting,
    /// Moving the cursor to this choice.
    Sweeping(usize),
    /// Playing the first play of a cycle.
    Opening,
    Trying,
}

impl Chain {
    /// The most choices in a play that a chain can hold in so much memory. Ordinary lengths are always allowed.
    pub fn longest(memory: usize) -> usize {
        // The play, the trial, the wishes and the editor each hold a copy, and a plan or two may be on their way.
        (memory / (5 * size_of::<Wish>())).clamp(2048, LONGEST_PLAY)
    }

    pub fn new(rules: &Rules<'_>, seed: u64, longest: usize) -> Self {
        Chain {
            random: Random::new(seed, Purpose::Search),
            choices: Vec::new(),
            results: Vec::new(),
            outcome: Outcome::TooLong,
            cursor: 0,
            base: rules.opening.clone(),
            stage: Stage::Resting,
            trial: Trial::new(rules),
            editor: Editor::new(),
            cooling: Cooling::new(rules.opening.results.len()),
            cycle: FIRST_CYCLE,
            prefers_depth: true,
            patience: Patience::new(longest),
            found: None,
        }
    }

    /// Takes at most `allowance` steps.
    pub fn advance(&mut self, rules: &Rules<'_>, allowance: u64, best: Option<&Plan>) -> Result<(), Trouble> {
        let mut steps = 0;
        let outcome = self.run(rules, allowance, best, &mut steps);
        rules.count(steps);
        outcome.map_err(|snag| snag.after(self.branches()))
    }

    fn run(&mut self, rules: &Rules<'_>, allowance: u64, best: Option<&Plan>, steps: &mut u64) -> Result<(), Snag> {
        // Where the game opens on a dead end, no trial takes a step.
        let mut trials = 0;
        while *steps < allowance && trials <= allowance && !rules.stopped() {
            match self.stage {
                Stage::Resting => {
                    trials += 1;
                    self.prepare(rules, best);
                }
                Stage::Sweeping(target) if self.cursor == target => {
                    self.editor.edit(&self.choices[target..], &mut self.trial.wishes, &mut self.random);
                    self.trial.begin(&self.base, self.patience.choices(best).max(self.choices.len()) - target);
                    self.stage = Stage::Trying;
                }
                Stage::Sweeping(_) => {
                    let branch = self.choices[self.cursor].branch;
                    (self.cursor, *steps) = (self.cursor + 1, *steps + 1);
                    if let Reached::Choice(site) = rules.step(&mut self.base.at, branch, &mut self.base.results)? {
                        self.base.site = site;
                    }
                }
                Stage::Opening | Stage::Trying => {
                    let before = self.trial.choices.len();
                    let outcome = self.trial.play(rules, allowance - *steps, &mut self.random);
                    *steps +=
                        (self.trial.choices.len() - before) as u64 + std::mem::take(&mut self.trial.steps_listing);
                    if let Some(outcome) = outcome? {
                        self.judge(outcome, best);
                    }
                }
            }
        }
        Ok(())
    }

    /// Decides where the next trial begins, or starts a new cycle.
    fn prepare(&mut self, rules: &Rules<'_>, best: Option<&Plan>) {
        self.trial.choices.clear();
        self.trial.script.clear();
        let goes_on = self.cooling.next_trial();
        if !goes_on {
            self.cooling.begin(self.cycle, &mut self.random);
            self.cycle += self.cycle / 2;
            self.prefers_depth = self.random.index(3) > 0;
        }
        let is_lost = self.outcome == Outcome::TooLong || self.choices.is_empty();
        let is_settled = self.cycle >= FIRST_REAL_CYCLE;
        if !is_lost && (goes_on || (is_settled && self.random.fraction() < OWN_PLAY)) {
            let target = next_target(&self.choices, self.cursor, &mut self.random);
            self.stage = Stage::Sweeping(target);
            if target >= self.cursor {
                return;
            }
        } else {
            let most_choices = self.patience.choices(best);
            let adopted = best.filter(|best| is_settled && best.branches.len() <= most_choices);
            let adopted = adopted.filter(|_| self.random.fraction() < BEST_PLAY);
            self.trial.script.extend(adopted.iter().flat_map(|best| best.branches.iter().rev()));
            self.trial.wishes.reset(&[], Repair::Substitute, Habit::draw(&mut self.random));
            self.trial.begin(rules.opening, most_choices);
            self.stage = Stage::Opening;
        }
        self.cursor = 0;
        self.base.set(rules.opening);
    }

    /// Keeps or drops the finished trial.
    fn judge(&mut self, outcome: Outcome, best: Option<&Plan>) {
        let (results, length) = (&self.trial.position.results, self.cursor + self.trial.choices.len());
        if outcome == Outcome::End && beats(results, self.found.as_ref().or(best)) {
            self.found = Some(Plan { branches: self.branches(), results: results.clone() });
        }
        let is_opening = std::mem::replace(&mut self.stage, Stage::Resting) == Stage::Opening;
        let (is_kept, is_gain) = match (outcome, self.outcome) {
            _ if is_opening => (true, false),
            (Outcome::End, Outcome::End) => (
                self.cooling.accepts(results, &self.results, &mut self.random),
                compare(results, &self.results).is_gt(),
            ),
            (Outcome::DeadEnd, Outcome::DeadEnd) => {
                // Each choice of depth that is lost makes it eight times less likely to be kept.
                let doubt = if self.prefers_depth { 3 * self.choices.len().saturating_sub(length) } else { 0 };
                (self.random.bits().leading_zeros() as usize >= doubt, length > self.choices.len())
            }
            (new, old) => (new > old, new > old),
        };
        if !is_opening {
            self.editor.record(is_gain);
        }
        if outcome == Outcome::TooLong && self.outcome != Outcome::End {
            self.patience.double();
        }
        if is_kept {
            self.choices.truncate(self.cursor);
            self.choices.extend_from_slice(&self.trial.choices);
            self.results.clone_from(results);
            self.outcome = outcome;
        }
    }

    /// Those of the play up to the cursor, and then of the trial.
    fn branches(&self) -> Vec<Branch> {
        self.choices[..self.cursor].iter().chain(&self.trial.choices).map(|choice| choice.branch).collect()
    }
}

/// A free choice a little after the cursor, or near the start once the end is passed. Half the time it starts a run.
fn next_target(choices: &[Wish], cursor: usize, random: &mut Random) -> usize {
    let least = (cursor + random.index(2 + choices.len() / 8)) % choices.len();
    let wants_boundary = random.index(2) == 0;
    let suits = |&index: &usize| {
        let is_boundary = || index == 0 || choices[index - 1].branch != choices[index].branch;
        choices[index].width > 0.0 && (!wants_boundary || is_boundary())
    };
    (least..choices.len()).chain(0..least).find(suits).unwrap_or(least)
}
