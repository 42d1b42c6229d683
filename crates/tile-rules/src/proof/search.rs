//! Settles one claim: it is impossible, or here is a whole map on which it holds.
//!
//! A solution of the window is only the part of a map that the claim depends on. So it is made into a whole map and run.
//! Where that map breaks an assumption, the assumption is added at that place and the solver is asked again. Assumptions
//! only ever rule out maps that break them, so "impossible" stays a proof.

use batsat::Lit;
use minmaxer_tiles::Map;
use minmaxer_tiles::table::Edge;

use super::claim::Claim;
use super::replay::evidence;
use super::window::{Place, Window};
use crate::{Painting, RuleSet};

/// After so many rounds the map is made to end near the origin, or an assumption such as "a lane goes on" could stretch
/// it for ever.
const FREE_ROUNDS: usize = 12;
const FENCES: [i32; 4] = [4, 8, 16, 32];
const MOST_ROUNDS: usize = 400;
/// The rarest chance that a rule can have is 1 in 10,000.
const MOST_SEEDS: u32 = 200_000;
/// Over all seeds that are tried for one claim.
const MOST_REPLAYED_CELLS: usize = 40_000_000;

#[derive(Clone, Debug)]
pub(super) enum Verdict {
    Impossible,
    Shown(Witness),
    /// With the reason.
    Undecided(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Witness {
    pub painting: Painting,
    pub cell: Place,
}

impl Window<'_> {
    /// `conflicts` bounds the solver's work. Takes away those that it used.
    pub fn settle(&mut self, claim: Claim, conflicts: &mut u64) -> Verdict {
        const NO_MAP: &str = "it can happen near one cell, but no whole map was found that also keeps the assumptions";
        let goal = self.claim(claim);
        let mut fences = FENCES.into_iter().peekable();
        for round in 0..MOST_ROUNDS {
            if self.room.is_none() {
                return Verdict::Undecided("too much bears on it");
            }
            let fence = fences.peek().copied().filter(|_| round >= FREE_ROUNDS && self.set.table().edge != Edge::Wrap);
            let mut wanted = vec![goal];
            wanted.extend(fence.map_or(Vec::new(), |fence| self.fence(fence)));
            match self.circuit.solve(&wanted, conflicts) {
                None => return Verdict::Undecided("the search ran out of work; `--work` allows more"),
                Some(false) if fence.is_none() => return Verdict::Impossible,
                Some(false) if self.circuit.solve(&[goal], conflicts) == Some(false) => {
                    return Verdict::Impossible;
                }
                Some(false) if fences.next().is_some() && fences.peek().is_some() => continue,
                Some(false) => break,
                Some(true) => {}
            }
            let witness = self.witness();
            let Ok(map) = witness.painting.tiled(self.set) else { break };
            let breaches: Vec<_> = map.breaches().collect();
            if breaches.is_empty() {
                let by_luck = "it can happen only by a run of luck for which no seed was found";
                return with_seed(self.set, claim, witness, MOST_SEEDS)
                    .map_or(Verdict::Undecided(by_luck), Verdict::Shown);
            }
            if witness.painting.width.max(witness.painting.height) > 4 * FENCES[FENCES.len() - 1] as u32 {
                break;
            }
            for (assumption, x, y) in breaches {
                self.assume_all_like(assumption, (x - witness.cell.0, y - witness.cell.1));
            }
        }
        Verdict::Undecided(NO_MAP)
    }

    /// A solver that is stopped from one way of breaking an assumption tends to try the next, so all are added at once.
    fn assume_all_like(&mut self, assumption: usize, place: Place) {
        let spans = &self.set.assumptions;
        for other in (0..spans.len()).filter(|&other| spans[other] == spans[assumption]) {
            let all = &self.set.table().assumptions;
            let own_layer =
                |index: usize| all[index].tests.iter().find(|test| (test.dx, test.dy) == (0, 0)).map(|test| test.plane);
            if own_layer(other) == own_layer(assumption) && self.assumed.insert((other, place)) {
                self.assume(other, place);
            }
        }
    }

    fn fence(&mut self, distance: i32) -> Vec<Lit> {
        [(0, -distance), (0, distance), (1, -distance), (1, distance)]
            .map(|(axis, line)| !self.has_line(axis, line))
            .into()
    }

    /// The latest solution as a map. A cell that the window never asked about is blank.
    fn witness(&self) -> Witness {
        let table = self.set.table();
        // A blank border keeps the sides of a wrapped map from breaking an assumption between them.
        let reach = table.assumptions.iter().flat_map(|each| &each.tests).map(|test| test.dx.abs().max(test.dy.abs()));
        let border = reach.max().filter(|_| table.edge == Edge::Wrap).unwrap_or(0);
        let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
            let lines =
                || self.lines[axis].iter().filter(|&(_, &is_on)| self.circuit.holds(is_on)).map(|(&line, _)| line);
            let places = self.luck.position.as_ref().map(|position| &position[axis]);
            let position = places.and_then(|places| places.iter().position(|&place| self.circuit.holds(place)));
            let first = position.map_or(lines().next().unwrap_or(0) - border, |position| -(position as i32));
            (first, lines().next_back().unwrap_or(0) + border)
        });
        let mut painting = Painting::blank(self.set, (right - left + 1) as u32, (bottom - top + 1) as u32);
        for (&(layer, (x, y)), values) in &self.painted {
            let value = values.iter().position(|&value| self.circuit.holds(value));
            if let Some(value) = value.filter(|_| painting.has(x - left, y - top)) {
                painting.set(layer, (x - left) as u32, (y - top) as u32, value as u16 + 1);
            }
        }
        for (&switch, &is_on) in &self.luck.switches {
            painting.switches[switch] = self.circuit.holds(is_on);
        }
        Witness { painting, cell: (-left, -top) }
    }
}

/// Looks for a seed under which the engine bears the claim out.
pub(super) fn with_seed(set: &RuleSet, claim: Claim, mut witness: Witness, most: u32) -> Option<Witness> {
    let affordable = (MOST_REPLAYED_CELLS / witness.painting.values.len()) as u32;
    let tries = if set.has_chance { most.min(affordable).max(1) } else { 1 };
    for _ in 0..tries {
        if witness.bears_out(set, claim) {
            return Some(witness);
        }
        witness.painting.seed += 1;
    }
    None
}

impl Witness {
    pub fn map(&self, set: &RuleSet) -> Option<Map> {
        self.painting.tiled(set).ok()
    }

    fn bears_out(&self, set: &RuleSet, claim: Claim) -> bool {
        self.map(set).is_some_and(|map| evidence(set, &map, claim, self.cell).is_some())
    }
}
