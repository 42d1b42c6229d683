//! Simulated annealing on whole plays (Kirkpatrick, Gelatt and Vecchi, "Optimization by Simulated Annealing", 1983).
//!
//! A chain holds one play, and a cursor that sweeps along it. Each trial edits the play at the cursor and plays on from
//! there, so only one position needs keeping. A trial can pause after any step, which keeps turns to their allowance.

use minmaxer_game::{Branch, Branches, LONGEST_PLAY, Purpose, Random, Site};

use super::cooling::Cooling;
use super::edits::Editor;
use super::habit::{Habit, width};
use super::wishes::{Change, Repair, Wish, Wishes};
use crate::rules::{Reached, Rules, Snag, beats, compare};
use crate::{Plan, Trouble};

/// The trials in the first cycle. Each later one is longer by a part in `CYCLE_GROWTH`.
const FIRST_CYCLE: u64 = 200;
const CYCLE_GROWTH: u64 = 4;
/// Until a play has ended, none goes on for longer than this; the bound doubles whenever it is met.
const FIRST_LENGTH: usize = 256;

pub struct Chain {
    random: Random,
    play: Play,
    /// The position before the choice at `cursor`.
    base: Place,
    cursor: usize,
    /// Where the cursor is heading.
    target: usize,
    /// The play on trial, from the cursor on, and the position that it has reached.
    trial: Vec<Wish>,
    place: Place,
    stage: Stage,
    wishes: Wishes,
    /// For each list of wishes, where in the trial its latest choice is.
    latest: Vec<Option<usize>>,
    /// A plan being taken over from another method, last choice first.
    script: Vec<Branch>,
    options: Branches,
    editor: Editor,
    cooling: Cooling,
    cycle: u64,
    /// Whether, of two plays that meet dead ends, this cycle prefers the longer. Otherwise it wanders.
    prefers_depth: bool,
    /// The most choices in a play that does not end, and in any play.
    patience: usize,
    longest: usize,
    /// A plan that beats the best known at the start of the turn.
    pub found: Option<Plan>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Resting,
    Sweeping,
    /// Playing the first play of a cycle.
    Opening,
    Trying,
}

#[derive(Clone)]
struct Place {
    at: Vec<u8>,
    results: Vec<f64>,
    site: Site,
}

impl Place {
    fn set(&mut self, at: &[u8], results: &[f64], site: Site) {
        self.at.copy_from_slice(at);
        self.results.copy_from_slice(results);
        self.site = site;
    }
}

#[derive(Default)]
struct Play {
    choices: Vec<Wish>,
    results: Vec<f64>,
    outcome: Outcome,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    #[default]
    TooLong,
    DeadEnd,
    End,
}

impl Chain {
    pub fn new(rules: &Rules<'_>, seed: u64, memory: usize) -> Self {
        let opening = rules.opening;
        let place = Place { at: opening.at.clone(), results: opening.results.clone(), site: opening.site };
        let wishes = Wishes::new(rules.game.shape());
        // The play, the trial, the wishes and the editor each hold a copy.
        let longest = (memory / (5 * size_of::<Wish>())).clamp(FIRST_LENGTH, LONGEST_PLAY);
        Chain {
            random: Random::new(seed, Purpose::Search),
            play: Play::default(),
            base: place.clone(),
            cursor: 0,
            target: 0,
            trial: Vec::new(),
            place,
            stage: Stage::Resting,
            latest: vec![None; wishes.lists()],
            wishes,
            script: Vec::new(),
            options: Branches::default(),
            editor: Editor::new(),
            cooling: Cooling::new(opening.results.len()),
            cycle: FIRST_CYCLE,
            prefers_depth: true,
            patience: FIRST_LENGTH,
            longest,
            found: None,
        }
    }

    /// Takes at most `allowance` steps.
    pub fn advance(&mut self, rules: &Rules<'_>, allowance: u64, best: Option<&Plan>) -> Result<(), Trouble> {
        let (mut steps, mut outcome) = (0, Ok(()));
        // Where the game opens on a dead end, no trial takes a step.
        let mut trials = 0;
        while steps < allowance && trials <= allowance && outcome.is_ok() && !rules.stopped() {
            match self.stage {
                Stage::Resting => {
                    trials += 1;
                    self.prepare(rules, best);
                }
                Stage::Sweeping if self.cursor == self.target => {
                    self.editor.edit(&self.play.choices[self.cursor..], &mut self.wishes, &mut self.random);
                    self.begin_trial(Stage::Trying);
                }
                Stage::Sweeping => outcome = self.sweep(rules, &mut steps),
                Stage::Opening | Stage::Trying => match self.choose(rules, &mut steps, best) {
                    Ok(None) => {}
                    Ok(Some(outcome)) => self.judge(outcome, best),
                    Err(snag) => outcome = Err(snag),
                },
            }
        }
        rules.count(steps);
        outcome.map_err(|snag| snag.after(self.branches()))
    }

    /// Decides where the next trial begins, or starts a new cycle.
    fn prepare(&mut self, rules: &Rules<'_>, best: Option<&Plan>) {
        self.trial.clear();
        self.script.clear();
        let goes_on = self.cooling.next_trial();
        if !goes_on {
            self.cooling.begin(self.cycle, &mut self.random);
            self.cycle += self.cycle / CYCLE_GROWTH;
            self.prefers_depth = self.random.index(3) > 0;
        }
        let (choices, opening) = (&self.play.choices, rules.opening);
        let is_lost = self.play.outcome == Outcome::TooLong || choices.is_empty();
        if !is_lost && (goes_on || self.random.index(3) == 0) {
            self.target = next_target(choices, self.cursor, &mut self.random);
            self.stage = Stage::Sweeping;
            if self.target >= self.cursor {
                return;
            }
        } else {
            if let Some(best) = best.filter(|best| best.branches.len() <= self.longest && self.random.index(2) == 0) {
                self.script.extend(best.branches.iter().rev());
            }
            self.wishes.reset(&[], Repair::Substitute, Habit::draw(&mut self.random));
            self.stage = Stage::Opening;
        }
        self.cursor = 0;
        self.base.set(&opening.at, &opening.results, opening.site);
        if self.stage == Stage::Opening {
            self.begin_trial(Stage::Opening);
        }
    }

    fn sweep(&mut self, rules: &Rules<'_>, steps: &mut u64) -> Result<(), Snag> {
        let branch = self.play.choices[self.cursor].branch;
        (self.cursor, *steps) = (self.cursor + 1, *steps + 1);
        if let Reached::Choice(site) = rules.step(&mut self.base.at, branch, &mut self.base.results)? {
            self.base.site = site;
        }
        Ok(())
    }

    fn begin_trial(&mut self, stage: Stage) {
        self.place.set(&self.base.at, &self.base.results, self.base.site);
        self.latest.fill(None);
        self.stage = stage;
    }

    /// Makes one choice of the trial, and says how the play came out if that was its last.
    #[inline]
    fn choose(&mut self, rules: &Rules<'_>, steps: &mut u64, best: Option<&Plan>) -> Result<Option<Outcome>, Snag> {
        let (place, options, choices) = (&mut self.place, &mut self.options, &mut self.trial);
        let patience = best.map_or(self.patience, |best| 2 * best.branches.len() + FIRST_LENGTH / 4);
        if self.cursor + choices.len() >= patience.max(self.play.choices.len()).min(self.longest) {
            return Ok(Some(Outcome::TooLong));
        }
        rules.list(&place.at, options)?;
        if options.count() == 0 {
            return Ok(Some(Outcome::DeadEnd));
        }
        let list = self.wishes.list_at(place.site);
        let branch = self.script.pop().unwrap_or_else(|| self.wishes.choose(list, options, &mut self.random));
        if let Some(latest) = self.latest[list as usize].replace(choices.len()).map(|latest| &mut choices[latest]) {
            latest.is_spent = latest.branch != branch && !options.contains(latest.branch);
        }
        choices.push(Wish {
            branch,
            change: Change::None,
            list,
            width: width(options).min(f32::MAX.into()) as f32,
            is_real: options.interval().is_some(),
            is_top: branch == options.get(options.count() - 1),
            is_spent: false,
        });
        *steps += 1;
        Ok(match rules.step(&mut place.at, branch, &mut place.results)? {
            Reached::Choice(site) => {
                place.site = site;
                None
            }
            Reached::End => Some(Outcome::End),
            Reached::DeadEnd => Some(Outcome::DeadEnd),
        })
    }

    /// Keeps or drops the finished trial.
    fn judge(&mut self, outcome: Outcome, best: Option<&Plan>) {
        let (results, length) = (&self.place.results, self.cursor + self.trial.len());
        if outcome == Outcome::End && beats(results, self.found.as_ref().or(best)) {
            self.found = Some(Plan { branches: self.branches(), results: results.clone() });
        }
        let is_opening = std::mem::replace(&mut self.stage, Stage::Resting) == Stage::Opening;
        let old_length = self.play.choices.len();
        let (is_kept, is_gain) = match (outcome, self.play.outcome) {
            _ if is_opening => (true, false),
            (Outcome::End, Outcome::End) => {
                let is_kept = self.cooling.accepts(results, &self.play.results, &mut self.random);
                (is_kept, compare(results, &self.play.results).is_gt())
            }
            (Outcome::DeadEnd, Outcome::DeadEnd) => {
                // Each choice of depth that is lost makes it eight times less likely to be kept.
                let doubt = if self.prefers_depth { 3 * old_length.saturating_sub(length) } else { 0 };
                (self.random.bits().leading_zeros() as usize >= doubt, length > old_length)
            }
            (new, old) => (new > old, new > old),
        };
        if !is_opening {
            self.editor.record(is_gain);
        }
        if outcome == Outcome::TooLong && self.play.outcome != Outcome::End {
            self.patience = (2 * self.patience).min(self.longest);
        }
        if is_kept {
            self.play.choices.truncate(self.cursor);
            self.play.choices.extend_from_slice(&self.trial);
            self.play.results.clone_from(results);
            self.play.outcome = outcome;
        }
    }

    /// Those of the play up to the cursor, and then of the trial.
    fn branches(&self) -> Vec<Branch> {
        self.play.choices[..self.cursor].iter().chain(&self.trial).map(|choice| choice.branch).collect()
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
