//! One play of a chain, from some position on. It can pause after any step, which keeps turns to their allowance.

use minmaxer_game::{Branch, Branches, Random};

use super::habit::width;
use super::wishes::{Change, Wish, Wishes};
use crate::rules::{Position, Reached, Rules, Snag};

/// From worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    TooLong,
    DeadEnd,
    End,
}

pub struct Trial {
    pub wishes: Wishes,
    /// Branches to take before any wish, the last first. They must be legal.
    pub script: Vec<Branch>,
    pub choices: Vec<Wish>,
    pub position: Position,
    most_choices: usize,
    /// The steps that long lists of options have cost, until the caller takes them.
    pub steps_listing: u64,
    /// For each list of wishes, where its latest choice is.
    latest: Vec<Option<usize>>,
    options: Branches,
}

impl Trial {
    pub fn new(rules: &Rules<'_>) -> Self {
        let wishes = Wishes::new(rules.game.shape());
        Trial {
            steps_listing: 0,
            latest: vec![None; wishes.lists()],
            wishes,
            script: Vec::new(),
            choices: Vec::new(),
            position: rules.opening.clone(),
            most_choices: 0,
            options: Branches::default(),
        }
    }

    pub fn begin(&mut self, from: &Position, most_choices: usize) {
        self.position.set(from);
        self.latest.fill(None);
        self.choices.clear();
        self.most_choices = most_choices;
    }

    /// Makes at most `allowance` more choices, and says how the play came out if it is over.
    pub fn play(&mut self, rules: &Rules<'_>, allowance: u64, random: &mut Random) -> Result<Option<Outcome>, Snag> {
        let Position { at, results, site } = &mut self.position;
        let (options, choices) = (&mut self.options, &mut self.choices);
        for _ in 0..allowance.min((self.most_choices - choices.len()) as u64) {
            if rules.stopped() || self.steps_listing >= allowance {
                return Ok(None);
            }
            rules.list(at, options)?;
            self.steps_listing += crate::rules::steps_to_list(options);
            if options.count() == 0 {
                return Ok(Some(Outcome::DeadEnd));
            }
            let list = self.wishes.list_at(*site);
            let branch = self.script.pop().unwrap_or_else(|| self.wishes.choose(list, options, random));
            if let Some(latest) = self.latest[list as usize].replace(choices.len()).map(|latest| &mut choices[latest]) {
                latest.is_spent = latest.branch != branch && !options.contains(latest.branch);
            }
            choices.push(Wish {
                branch,
                change: Change::None,
                list,
                width: width(options),
                is_real: options.interval().is_some(),
                is_top: branch == options.get(options.count() - 1),
                is_spent: false,
            });
            match rules.step(at, branch, results)? {
                Reached::Choice(next) => *site = next,
                Reached::End => return Ok(Some(Outcome::End)),
                Reached::DeadEnd => return Ok(Some(Outcome::DeadEnd)),
            }
        }
        Ok((choices.len() == self.most_choices).then_some(Outcome::TooLong))
    }
}
