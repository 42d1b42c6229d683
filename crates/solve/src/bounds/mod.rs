//! Thins the layers of the exact search: by optimistic bounds, and by dominance.
//!
//! From the latest layer, the *frontier*, the rest of the game is played on boxes that each merge many positions. That is
//! a relaxed decision diagram (Bergman, Cire, van Hoeve and Hooker, "Decision Diagrams for Optimization", 2016), with
//! the rules run on ranges in place of a merging rule written by hand. Each relaxation is wider than the last, and
//! leaves out what that one has ruled out (Raphael, "Coarse-to-Fine Dynamic Programming", 2001).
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
mod relaxing;
mod squares;
mod tail;
mod tally;

use std::sync::Arc;

use minmaxer_game::{Hope, Ranged, Site};

use crate::layers::Layers;
use crate::rules::{Rules, keep_better};
use crate::{Bounding, Plan, Trouble};
use budget::{Budget, WORTH_DROPPING};
use diving::Dive;
use frontier::Frontier;
use fronts::{Fronts, Standing};
use outlook::{Outlook, Prospect};
use relaxing::{Means, Relaxation};
pub use tally::Tally;

/// So many positions show whether a layer is worth going through.
const SAMPLE: usize = 128;
/// A dive takes one part in so many of what its relaxation took.
const DIVE_PARTS: u64 = 8;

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

    /// Goes on with a relaxation, if one is under way, and thins the layer by the latest. Returns false until then.
    fn advance_grid(&mut self, rules: &Rules<'_>, layers: &mut Layers, best: &mut Option<Plan>) -> Result<bool, Trouble> {
        let Some(Some(ranged)) = self.ranged.clone() else { return Ok(true) };
        let mut dive = None;
        if let Some(mut relaxation) = self.relaxation.take() {
            let before = rules.steps();
            let means = Means { rules, ranged: &*ranged, floor: self.floor, outlook: &self.outlook };
            let outlook = relaxation.advance(&means, Frontier::new(layers, &*ranged)).filter(|_| !rules.stopped());
            self.budget.spend(rules.steps() - before, &relaxation);
            if let Some(outlook) = outlook {
                (self.outlook, dive) = (outlook, Some(relaxation.spent / DIVE_PARTS));
            } else if !relaxation.has_overrun() {
                self.relaxation = Some(relaxation);
                return Ok(false);
            }
        }
        let positions = layers.next.len();
        if dive.is_some() || !self.outlook.is_blank() {
            let outlook = std::mem::replace(&mut self.outlook, Outlook::BLANK);
            let all = self.drop_hopeless(rules, layers, &outlook, dive, best)?;
            (self.outlook, self.grid_most) = (outlook, all.iter().fold(self.grid_most, |most, all| most.min(all.most)));
        }
        let kept = layers.next.len();
        if kept < positions {
            self.budget.credit(positions - kept, kept, layers.depth() + 1);
        }
        // Bounds that drop next to nothing must not be why the search runs out of memory.
        if (positions - kept) * WORTH_DROPPING < positions && layers.will_soon_be_full() {
            self.outlook = Outlook::BLANK;
            if (self.arrived - kept) * WORTH_DROPPING < self.arrived {
                self.fronts.close();
            }
        }
        Ok(true)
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

    fn begin_relaxing(&mut self, rules: &Rules<'_>, layers: &mut Layers) {
        let (depth, gap) = (layers.depth() + 1, self.tally.most - self.floor.0);
        self.outlook.forget_before(depth);
        let (steps, is_on) = (rules.steps() - self.fronts.spent, self.bounding.bounds && layers.next.len() > 0);
        let allowance = is_on.then(|| self.budget.allow(steps, layers, &self.outlook, gap));
        if let Some(allowance) = allowance.flatten().filter(|_| self.ranged().is_some()) {
            layers.spare(allowance.memory);
            self.relaxation = Some(Relaxation::new(allowance, depth));
        }
    }

    /// Gives the fronts their share of the work, and dives after each round. Returns false if they are due more.
    fn advance_fronts(
        &mut self,
        rules: &Rules<'_>,
        layers: &mut Layers,
        best: &mut Option<Plan>,
    ) -> Result<bool, Trouble> {
        let standing = Standing {
            own: rules.steps() - self.budget.spent() - self.fronts.spent + layers.steps_to_next(),
            saved: self.tally.saved,
            floor: self.floor,
            length: self.budget.length,
            rival: self.grid_most,
            room: self.memory.saturating_sub(layers.bytes_in_use() + self.outlook.bytes()).min(self.memory / 4),
            is_urgent: layers.will_soon_be_full(),
        };
        let Some(ranged) = self.fronts.is_due(&standing).then(|| self.ranged()).flatten() else { return Ok(true) };
        layers.spare(self.bytes() + standing.room / 8);
        let Some((hope, work)) = self.fronts.advance(rules, Frontier::new(layers, &*ranged), &standing) else {
            return Ok(false);
        };
        self.tally.tighten(hope.or(self.floor.hope()));
        let (before, found) = (rules.steps(), self.fronts.found(&*ranged, self.floor, true));
        let dive = Dive { rules, ranged: &*ranged, prospect: &found, floor: self.floor, work: work / DIVE_PARTS };
        let is_open = self.tally.most > self.floor.0 + 0.5 * f64::from(self.bounding.is_whole);
        let path = is_open.then(|| dive.all_the_way()).flatten();
        self.fronts.spent += rules.steps() - before;
        path.map_or(Ok(()), |path| self.offer(rules, &path, best))?;
        Ok(self.bounding.is_eager)
    }

    fn drop_by_fronts(&mut self, rules: &Rules<'_>, layers: &mut Layers, best: &mut Option<Plan>) -> Result<(), Trouble> {
        let Some(ranged) = self.fronts.has_found().then(|| self.ranged()).flatten() else { return Ok(()) };
        self.drop_hopeless(rules, layers, &self.fronts.found(&*ranged, self.floor, false), None, best).map(drop)
    }

    /// Takes note of the play that has these options.
    fn offer(&mut self, rules: &Rules<'_>, path: &[u32], best: &mut Option<Plan>) -> Result<(), Trouble> {
        let plan = rules.follow(path)?;
        self.know(&plan.results, plan.branches.len());
        keep_better(best, Some(&plan));
        Ok(())
    }

    /// Drops what a prospect rules out, if that pays, after diving for a better plan if it is given the work for that.
    /// Returns the hope of all plays, if it has looked at them.
    fn drop_hopeless(
        &mut self,
        rules: &Rules<'_>,
        layers: &mut Layers,
        prospect: &impl Prospect,
        dive: Option<u64>,
        best: &mut Option<Plan>,
    ) -> Result<Option<Hope>, Trouble> {
        let Some(Some(ranged)) = self.ranged.clone() else { return Ok(None) };
        let frontier = Frontier::new(layers, &*ranged);
        if dive.is_none() && !may_pay(prospect, self.floor, frontier) {
            return Ok(None);
        }
        let (hopes, depth) = (frontier.hopes(rules, prospect), frontier.depth);
        let all = hopes.iter().fold(self.floor.hope(), |all, &hope| all.or(hope));
        self.tally.tighten(all);
        let dive = dive.filter(|_| self.tally.most > self.floor.0 && self.tally.most < f64::INFINITY);
        let dive = dive.map(|work| Dive { rules, ranged: &*ranged, prospect, floor: self.floor, work });
        if let Some((number, rest)) = dive.and_then(|dive| dive.on_from(frontier, &hopes)) {
            self.offer(rules, &[layers.trace_next(number), rest].concat(), best)?;
        }
        let dropped = hopes.iter().filter(|&&hope| !self.floor.keeps(hope)).count();
        if dropped > 0 {
            layers.retain(rules, |number| self.floor.keeps(hopes[number]));
            self.tally.dropped += dropped as u64;
            self.tally.saved += self.budget.saving(dropped, depth);
        }
        Ok(Some(all))
    }
}

fn may_pay(prospect: &impl Prospect, floor: Floor, frontier: Frontier<'_>) -> bool {
    let sample = (0..frontier.len()).step_by((frontier.len() / SAMPLE) | 1);
    let (mut ranges, sampled) = (Vec::new(), sample.len());
    let hopeless = sample.filter(|&number| !floor.keeps(frontier.hope(prospect, number, &mut ranges)));
    hopeless.count() * WORTH_DROPPING >= sampled
}
