//! Bounds for games whose positions differ mostly in amounts, such as times and stocks, which no grid can cut finely.
//!
//! The game is played from its start on *loosened* boxes, which each take in all that seems no better than their best
//! corner. A box that lies inside another is not played on. What is left of each kind of position is a *front*, and it is
//! small if the guesses of what is better were right (De Wulf, Doyen, Henzinger and Raskin, "Antichains", 2006). Nothing
//! rests on those guesses, since all that is used is that one box lies inside another.
//!
//! Each *round* merges every front down to a number of boxes, works back what can come of each, and leaves out what the
//! rounds before have ruled out. The first keeps one box for each front, and the last merges none.

mod found;
mod layer;
mod round;
mod thinning;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use minmaxer_game::{Hope, Ranged, Role, Site};

use super::Floor;
use super::frontier::Frontier;
use crate::Bounding;
use crate::rules::Rules;
use found::{Found, Settled};
use round::{Outcome, Round};

/// A search that ends within so many steps of its own, a tenth of a second, is left alone.
const LEAST_STEPS: u64 = 1_000_000;
/// Fronts are tried once a layer has so many positions for each kind.
const LEAST_CROWDING: usize = 8;
/// The most boxes of a front grow so many times from round to round. Eight Zealots are proven in the fourth.
const GROWTH: usize = 8;
const LARGEST_FRONT: usize = 4096;
/// The work that fronts may take for every 8 steps of the search: in the first round, while they are winning, and else.
const FIRST_SHARE: u64 = 4;
const WINNING_SHARE: u64 = 64;
const LOSING_SHARE: u64 = 1;
/// Unless they are losing, they get so many times as much when the search is about to fill its memory.
const URGENT_TIMES: u64 = 3;
/// They are winning if their gap is at most this share of the grid's, and of their own two rounds ago.
const NARROWER: f64 = 0.8;

pub struct Fronts {
    is_eager: bool,
    is_closed: bool,
    /// The search's own steps at which it is next asked whether fronts suit the game. `None` once they do.
    next_look: Option<u64>,
    /// The finished rounds, and the bound after each.
    rounds: Vec<Arc<Settled>>,
    bounds: Vec<f64>,
    round: Option<Round>,
    pub spent: u64,
}

/// How the search stands.
pub struct Standing {
    /// Its steps to the end of the next layer, without those on bounds, and those that dropping positions is thought to have saved.
    pub own: u64,
    pub saved: u64,
    pub floor: Floor,
    /// The choices in the best known plan.
    pub length: Option<usize>,
    /// The bound from the grid.
    pub rival: f64,
    /// The bytes that fronts may hold.
    pub room: usize,
    /// Whether it is about to fill its memory.
    pub is_urgent: bool,
}

impl Fronts {
    pub fn new(bounding: &Bounding<'_>) -> Self {
        Fronts {
            is_eager: bounding.is_eager,
            is_closed: !bounding.fronts,
            next_look: (!bounding.is_eager).then_some(LEAST_STEPS),
            rounds: Vec::new(),
            bounds: Vec::new(),
            round: None,
            spent: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        self.rounds.iter().map(|round| round.bytes).chain(self.round.as_ref().map(Round::bytes)).sum()
    }

    pub fn close(&mut self) {
        (self.is_closed, self.rounds, self.round) = (true, Vec::new(), None);
    }

    pub fn has_found(&self) -> bool {
        !self.rounds.is_empty()
    }

    pub fn found<'a>(&self, ranged: &'a dyn Ranged, floor: Floor, is_thorough: bool) -> Found<'a> {
        Found { rounds: self.rounds.clone(), ranged, floor, is_thorough, comparisons: AtomicU64::new(0) }
    }

    pub fn is_due(&self, standing: &Standing) -> bool {
        let &Standing { own, saved, floor, rival, is_urgent, .. } = standing;
        if self.is_closed || self.is_eager {
            return !self.is_closed;
        } else if let Some(next_look) = self.next_look {
            return own >= next_look && saved < own && standing.length.is_some();
        }
        let share = match self.bounds[..] {
            [] => FIRST_SHARE,
            _ if self.is_winning(floor, rival) => WINNING_SHARE,
            _ => return self.spent < own / 8 * LOSING_SHARE,
        };
        self.spent < own / 8 * share * if is_urgent { URGENT_TIMES } else { 1 }
    }

    /// Whether more rounds look like the way to a proof.
    pub fn is_winning(&self, floor: Floor, rival: f64) -> bool {
        let earlier = self.bounds.iter().rev().nth(2).map_or(rival, |&earlier| rival.min(earlier));
        let is_narrower = |&latest: &f64| latest.is_finite() && latest - floor.0 <= NARROWER * (earlier - floor.0);
        !self.is_closed && self.bounds.last().is_some_and(is_narrower)
    }

    /// Does one batch. At the end of a round, gives the hope of the plays in the running, and what the round has cost.
    pub fn advance(&mut self, rules: &Rules<'_>, frontier: Frontier<'_>, standing: &Standing) -> Option<(Hope, u64)> {
        let before = rules.steps();
        let finished = if self.next_look.is_some() {
            self.look(rules, frontier, standing.own);
            None
        } else {
            self.go_on(rules, frontier.ranged, standing)
        };
        self.spent += rules.steps() - before;
        finished
    }

    fn look(&mut self, rules: &Rules<'_>, frontier: Frontier<'_>, own: u64) {
        let sites = (0..rules.game.shape().sites.len() as u32).map(Site);
        let mut cells = sites.flat_map(|site| frontier.ranged.cells(site));
        if !cells.any(|cell| matches!(cell.role, Role::Amount { .. })) {
            return self.close();
        }
        let (mut kinds, mut ranges, mut key) = (BTreeSet::new(), Vec::new(), Vec::new());
        let is_crowded = (0..frontier.len()).all(|number| {
            let site = frontier.enclose(number, &mut ranges).0;
            rules.count(1);
            let is_known = layer::key(site, frontier.ranged.cells(site), &ranges, &mut key);
            kinds.insert(layer::hash(&key));
            is_known && kinds.len() * LEAST_CROWDING <= frontier.len() && !rules.stopped()
        });
        self.next_look = (!is_crowded).then_some(2 * own);
    }

    fn go_on(&mut self, rules: &Rules<'_>, ranged: &dyn Ranged, standing: &Standing) -> Option<(Hope, u64)> {
        let (number, length, found) =
            (self.rounds.len() as u32, standing.length.unwrap_or(0), self.found(ranged, standing.floor, false));
        let most_boxes = if self.is_eager { 2_usize.pow(number) } else { GROWTH.pow(number) };
        // A test's games are short, and must meet the horizon too.
        let horizon = if self.is_eager { 3 + (self.spent as usize + length) % 16 } else { 4 * length + 32 };
        let round = self.round.get_or_insert_with(|| Round::new(most_boxes, length, horizon));
        let outcome = round.advance(rules, &found);
        let (has_merged, work) = (round.has_merged, round.spent);
        match outcome {
            Outcome::Settled(settled, hope) if !rules.stopped() => {
                self.rounds.push(Arc::new(settled));
                self.bounds.push(self.bounds.iter().fold(hope.most, |most, &earlier| most.min(earlier)));
                (self.round, self.is_closed) = (None, !has_merged || most_boxes >= LARGEST_FRONT);
                return Some((hope, work));
            }
            Outcome::UnderWay if !rules.stopped() && self.bytes() <= standing.room => {}
            _ => (self.round, self.is_closed) = (None, true),
        }
        None
    }
}
