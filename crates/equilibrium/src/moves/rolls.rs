//! Follows a move through its rolls, a wave at a time. Within a wave, plays merge if they are in the same position and
//! each player has seen the same, so secret dice are convolved and secret cards fall together in any order.

use hashbrown::{HashSet, HashTable};
use minmaxer_game::{Branch, Branches, Fault, LONGEST_PLAY};
use minmaxer_solve::Limit;
use minmaxer_solve::hash::mix;

use super::{Arrival, Landing, Move, Moves};
use crate::budget::{Budget, Halt};

/// Rolls that only go round the same few positions are followed until this little chance is left. The rest would have
/// to be worth 1e30 to show in a proven value.
const NEGLIGIBLE: f64 = 1e-40;
/// Rolls that still find new positions could be worth anything. They are followed this far, and nothing is proven.
const UNREACHABLE: f64 = 1e-120;
/// From this wave on, positions are remembered in order to notice a loop.
const FIRST_WATCHED_WAVE: usize = 16;

impl Moves<'_> {
    pub(super) fn add_move(&mut self, position: u32, branch: Branch, budget: &mut Budget<'_>) -> Result<(), Halt> {
        self.afford_step(0, budget)?;
        let (first, mut payoffs) = (self.arrivals.len() as u32, std::mem::take(&mut self.payoffs));
        let start = payoffs.len();
        payoffs.resize(start + self.rules.terms + 1, 0.0);
        let others = size_of_val(&payoffs[..]);
        let (from, payoff) = (Arrival { position, sights: [0; 2], chance: 1.0 }, &mut payoffs[start..]);
        let is_allowed = self.step(from, branch, payoff).and_then(|landing| match landing {
            Landing::Choice(arrival) => {
                self.arrivals.push(arrival);
                Ok(true)
            }
            Landing::Roll(arrival) => self.roll_on(arrival, payoff, others, budget),
            Landing::End => Ok(true),
            Landing::NotAllowed => Ok(false),
        });
        self.payoffs = payoffs;
        self.moves.push(Move { branch, is_allowed: is_allowed?, arrivals: first..self.arrivals.len() as u32 });
        Ok(())
    }

    /// Returns whether the move is allowed. For one player, rolls that seem to go on for ever are not.
    fn roll_on(
        &mut self,
        first: Arrival,
        payoff: &mut [f64],
        other_bytes: usize,
        budget: &mut Budget<'_>,
    ) -> Result<bool, Halt> {
        let (mut wave, mut next, mut arrived) = (vec![first], Merged::default(), Merged::default());
        let (mut branches, mut met) = (Branches::default(), HashSet::new());
        let (mut earlier_rest, mut is_allowed) = (f64::INFINITY, true);
        for count in 1usize.. {
            for roll in &wave {
                self.list(roll.position, &mut branches)?;
                if branches.count() == 0 || branches.interval().is_some() {
                    return Err(self.fault(Fault::Foreign, roll.position, None).into());
                }
                let total = match branches.is_listed() {
                    true => (0..branches.count()).map(|index| branches.weight(index)).sum(),
                    false => branches.count() as f64,
                };
                for index in (0..branches.count()).filter(|&index| branches.weight(index) > 0.0) {
                    let held = wave.len() + next.all.len() + arrived.all.len() + met.len();
                    self.afford_step(other_bytes + held * Merged::BYTES_FOR_EACH, budget)?;
                    let from = Arrival { chance: roll.chance * (branches.weight(index) / total), ..*roll };
                    match self.step(from, branches.get(index), payoff)? {
                        Landing::Choice(arrival) => arrived.add(arrival),
                        Landing::Roll(arrival) => next.add(arrival),
                        Landing::End | Landing::NotAllowed => {}
                    }
                }
            }
            next.empty_into(&mut wave);
            if wave.is_empty() {
                break;
            }
            if count < FIRST_WATCHED_WAVE {
                continue;
            }
            let news = wave.iter().filter(|roll| met.insert((roll.position, roll.sights))).count();
            let rest: f64 = wave.iter().map(|roll| roll.chance).sum();
            if news == 0 && rest < NEGLIGIBLE {
                break;
            }
            let is_checked = news == 0 && count.is_power_of_two() && count > 2 * met.len();
            let is_stuck = is_checked && rest >= std::mem::replace(&mut earlier_rest, rest) * (1.0 - 1e-12);
            if is_stuck || rest < UNREACHABLE || count >= LONGEST_PLAY {
                self.left_out = Some(Limit::Length);
                payoff[self.rules.terms] += rest;
                is_allowed = (!is_stuck && rest < 0.5) || self.rules.players > 1;
                break;
            }
        }
        self.arrivals.append(&mut arrived.all);
        Ok(is_allowed)
    }

    fn afford_step(&self, other_bytes: usize, budget: &mut Budget<'_>) -> Result<(), Halt> {
        if self.bytes() + other_bytes > self.room {
            return Err(Halt::Limit(Limit::Memory));
        }
        budget.spend(1)
    }
}

#[derive(Default)]
struct Merged {
    all: Vec<Arrival>,
    numbers: HashTable<u32>,
}

impl Merged {
    /// An arrival, its copy, and its place in a table that is doubling.
    const BYTES_FOR_EACH: usize = 2 * size_of::<Arrival>() + 18;

    fn add(&mut self, arrival: Arrival) {
        let key = |arrival: &Arrival| (arrival.position, arrival.sights);
        let hash = |arrival: &Arrival| {
            mix(arrival.position.into(), u64::from(arrival.sights[0]) << 32 | u64::from(arrival.sights[1]))
        };
        let all = &mut self.all;
        match self.numbers.find(hash(&arrival), |&number| key(&all[number as usize]) == key(&arrival)) {
            Some(&number) => all[number as usize].chance += arrival.chance,
            None => {
                self.numbers.insert_unique(hash(&arrival), all.len() as u32, |&number| hash(&all[number as usize]));
                all.push(arrival);
            }
        }
    }

    fn empty_into(&mut self, out: &mut Vec<Arrival>) {
        std::mem::swap(&mut self.all, out);
        self.all.clear();
        self.numbers.clear();
    }
}
