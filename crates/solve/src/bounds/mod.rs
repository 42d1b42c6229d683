//! Thins the layers of the exact search: by optimistic bounds, and by dominance.
//!
//! From the latest layer, the *frontier*, the rest of the game is played on boxes that each merge many positions. That is
//! a relaxed decision diagram (Bergman, Cire, van Hoeve and Hooker, "Decision Diagrams for Optimization", 2016), with
//! the rules run on ranges in place of a merging rule written by hand. Each relaxation is wider than the last, and
//! leaves out what that one has ruled out (Raphael, "Coarse-to-Fine Dynamic Programming", 2001). Where that does not pay,
//! [`fronts`] are tried as well.
//!
//! A position is dropped only if every play from it has a first result clearly below that of some other, and meets no
//! mistake that would otherwise go unseen. So every best play stays, and with them the ties and the choice among them.

mod budget;
mod diving;
mod dominance;
mod frontier;
mod fronts;
mod grid;
mod outlook;
mod pruning;
mod relaxing;
mod squares;
mod tail;
mod tally;

use std::sync::Arc;

use minmaxer_game::{Hope, Ranged, Site};

use crate::layers::Layers;
use crate::rules::Rules;
use crate::{Bounding, Plan, Trouble};
use budget::Budget;
use frontier::Frontier;
use fronts::Fronts;
use outlook::Outlook;
use relaxing::Relaxation;
pub use tally::Tally;

pub struct Bounds<'a> {
    pub bounding: Bounding<'a>,
    /// `None` until it is first needed.
    ranged: Option<Option<Arc<dyn Ranged>>>,
    budget: Budget,
    outlook: Outlook,
    relaxation: Option<Relaxation>,
    /// The bound that relaxations on a grid have given.
    grid_most: f64,
    fronts: Fronts,
    memory: usize,
    floor: Floor,
    stage: Stage,
    /// The positions of the layer in hand, before any was dropped.
    arrived: usize,
    pub tally: Tally,
}

/// What is next for the layer in hand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Comparing,
    Fronts,
    Grid,
}

/// The first result of the best known plan.
#[derive(Clone, Copy, PartialEq)]
struct Floor(f64);

impl Floor {
    /// Whether plays matter, of whose whole first result this is the hope. The margin is far wider than that of a tie.
    #[inline]
    fn keeps(self, hope: Hope) -> bool {
        hope.may_go_wrong || hope.most >= self.0 - 1e-9 * self.0.abs().max(1.0)
    }

    /// For the plays that do not matter.
    fn hope(self) -> Hope {
        Hope { most: self.0, may_go_wrong: false }
    }
}

impl<'a> Bounds<'a> {
    pub fn new(bounding: Bounding<'a>, memory: usize) -> Self {
        Bounds {
            bounding,
            ranged: None,
            budget: Budget::new(bounding.is_eager, memory),
            outlook: Outlook::BLANK,
            relaxation: None,
            grid_most: f64::INFINITY,
            fronts: Fronts::new(&bounding),
            memory,
            floor: Floor(bounding.wanted.unwrap_or(f64::NEG_INFINITY)),
            stage: Stage::Comparing,
            arrived: 0,
            tally: Tally::BLANK,
        }
    }

    pub fn bytes(&self) -> usize {
        self.outlook.bytes() + self.fronts.bytes()
    }

    pub fn is_closing_in(&self) -> bool {
        self.stage == Stage::Fronts && self.fronts.is_winning(self.floor, self.grid_most)
    }

    /// Frees all but what has been found out.
    pub fn clear(&mut self) {
        (self.outlook, self.relaxation) = (Outlook::BLANK, None);
        self.fronts.close();
    }

    /// Takes note of an allowed play.
    pub fn know(&mut self, results: &[f64], choices: usize) {
        if results[0] > self.floor.0 || self.budget.length.is_none() {
            self.floor = Floor(self.floor.0.max(results[0]));
            self.budget.length = Some(choices);
        }
    }

    /// Works on the merged next layer for a while. Returns true once that has been thinned, unless there was a stop.
    pub fn thin(&mut self, rules: &Rules<'_>, layers: &mut Layers, best: &mut Option<Plan>) -> Result<bool, Trouble> {
        if self.stage == Stage::Comparing {
            self.arrived = layers.next.len();
            self.drop_beaten(rules, layers);
            self.stage = Stage::Fronts;
        }
        if self.stage == Stage::Fronts {
            if rules.stopped() || (layers.next.len() > 0 && !self.advance_fronts(rules, layers, best)?) {
                return Ok(false);
            }
            self.drop_by_fronts(rules, layers, best)?;
            self.begin_relaxing(rules, layers);
            self.stage = Stage::Grid;
        }
        let is_done = self.advance_grid(rules, layers, best)?;
        self.stage = if is_done { Stage::Comparing } else { Stage::Grid };
        Ok(is_done && !rules.stopped())
    }

    fn ranged(&mut self) -> Option<Arc<dyn Ranged>> {
        self.ranged.get_or_insert_with(|| (self.bounding.ranged)().map(Arc::from)).clone()
    }

    fn drop_beaten(&mut self, rules: &Rules<'_>, layers: &mut Layers) {
        let positions = layers.next.len();
        let is_due = self.bounding.dominance
            && self.budget.allows_comparing(rules.steps() - self.fronts.spent, positions)
            && layers.bytes_in_use() + dominance::BYTES * positions <= layers.memory;
        let Some(ranged) = is_due.then(|| self.ranged()).flatten() else { return };
        let mut sites = (0..rules.game.shape().sites.len() as u32).map(Site);
        self.bounding.dominance = sites.any(|site| ranged.cells(site).iter().any(|cell| cell.lean.is_some()));
        if !self.bounding.dominance {
            return;
        }
        layers.spare(dominance::BYTES * positions);
        let is_beaten = dominance::beaten(rules, Frontier::new(layers, &*ranged));
        let beaten = is_beaten.iter().filter(|&&is_beaten| is_beaten).count();
        rules.count(positions as u64);
        self.budget.judge_comparing(beaten, positions);
        if beaten > 0 {
            layers.retain(rules, |number| !is_beaten[number]);
            self.tally.beaten += beaten as u64;
            self.tally.saved += self.budget.saving(beaten, layers.depth() + 1);
        }
    }
}
