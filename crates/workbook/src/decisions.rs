//! The decision cells, and the values that each may take.

use std::collections::{BTreeSet, HashMap};

use minmaxer_diagnostics::Diagnostic;

use crate::address::{Area, Cell};
use crate::book::Book;
use crate::calculation::Calculation;
use crate::constraints::{self, Row};
use crate::graph::{Bounds, Comparison, Number};
use crate::problem::Problem;
use crate::settings::{Relation, Settings};

const MOST_DECISIONS: u64 = 50_000;
/// A whole decision may not be bounded farther out than this, where reals no longer hold every whole number.
const FARTHEST_WHOLE: f64 = 9e15;

pub(crate) struct Decision {
    pub cell: Cell,
    /// The range that it was named in.
    pub block: Area,
    pub bounds: Bounds,
}

/// In the order in which they are named, and with the groups that must all differ.
pub(crate) fn named(book: &Book, settings: &Settings) -> Result<(Vec<Decision>, Vec<Vec<usize>>), Diagnostic> {
    let nothing = BTreeSet::new();
    let mut calculation = Calculation::new(book, &nothing);
    let (mut decisions, mut places, mut count) = (Vec::<Decision>::new(), HashMap::new(), 0);
    for (side, low, high) in &settings.decisions {
        for block in side.areas_in(&mut calculation, settings.sheet)? {
            count += block.count();
            if count > MOST_DECISIONS {
                let message = format!("with `{}` there are more than 50,000 decision cells, the limit", side.text);
                return Err(Diagnostic::unplaced(message));
            }
            for cell in block.cells() {
                let bounds = Bounds { low: *low, high: *high, is_whole: settings.is_all_whole };
                let place = *places.entry(cell).or_insert_with(|| {
                    decisions.push(Decision { cell, block, bounds });
                    decisions.len() - 1
                });
                decisions[place].bounds = bounds;
            }
        }
    }
    let mut groups = Vec::new();
    for constraint in &settings.constraints {
        let what = match constraint.relation {
            Relation::Whole => "an integer",
            Relation::Binary => "binary",
            Relation::AllDifferent => "different from the others",
            _ => continue,
        };
        let mut group = Vec::new();
        for cell in constraint.left.areas_in(&mut calculation, settings.sheet)?.into_iter().flat_map(Area::cells) {
            group.push(*places.get(&cell).ok_or_else(|| {
                let cell = book.address(cell, settings.sheet);
                Diagnostic::unplaced(format!("a constraint says that {cell} is {what}, but it is not a decision cell"))
                    .hint("mend that in the Solver dialog")
            })?);
        }
        for &place in &group {
            let bounds = &mut decisions[place].bounds;
            bounds.is_whole |= !settings.ignores_wholes || constraint.relation == Relation::AllDifferent;
            match constraint.relation {
                Relation::Binary => (bounds.low, bounds.high) = (bounds.low.max(0.0), bounds.high.min(1.0)),
                Relation::AllDifferent => (bounds.low, bounds.high) = (1.0, group.len() as f64),
                _ => {}
            }
        }
        groups.extend((constraint.relation == Relation::AllDifferent).then_some(group));
    }
    Ok((decisions, groups))
}

impl Problem<'_> {
    /// Narrows each decision to what the constraints say of it directly. Formulas need that to know what an index or
    /// a count can be, and so this is a first try, in which any that cannot be worked out yet are passed over.
    pub(crate) fn narrow(&mut self) -> Result<(), Diagnostic> {
        let mut calculation = self.opened();
        let rows = self
            .settings
            .constraints
            .iter()
            .filter_map(|each| constraints::rows(&mut calculation, &self.settings, each).ok());
        // Each: a decision, how it compares with a known number, and whether its own cell is on the left.
        let mut limits: Vec<(usize, Comparison, f64, bool)> = Vec::new();
        let mut small_limits = HashMap::new();
        for Row { cell, text, amount, comparison, limit, is_sound, .. } in rows.flatten() {
            let fixed = limit.known().or(amount.known());
            let small = fixed.filter(|&limit| self.settings.precision_for(limit) < self.settings.precision);
            small_limits.extend(small.map(|limit| (text, limit)));
            let (node, comparison, limit) = match (amount, comparison, limit) {
                (Number::Node(node), _, Number::Known(limit)) => (node, comparison, limit),
                (Number::Known(limit), Comparison::AtMost, Number::Node(node)) => (node, Comparison::AtLeast, limit),
                (Number::Known(limit), Comparison::AtLeast, Number::Node(node)) => (node, Comparison::AtMost, limit),
                _ => continue,
            };
            // The decisions are the first nodes.
            if let Some(decision) = self.decisions.get(node as usize).filter(|_| is_sound == true.into()) {
                limits.push((node as usize, comparison, limit, cell == Some(decision.cell)));
            }
        }
        self.settings.small_limits = small_limits;
        let is_floor = |limit: &&(usize, Comparison, f64, bool)| limit.3 && limit.1 != Comparison::AtMost;
        let floored: BTreeSet<usize> = limits.iter().filter(is_floor).map(|limit| limit.0).collect();
        let fixed: HashMap<Cell, _> = self.inputs.iter().map(|(cell, value)| (*cell, value.known_number())).collect();
        for (place, Decision { cell, bounds, .. }) in self.decisions.iter_mut().enumerate() {
            if self.settings.is_non_negative && !floored.contains(&place) {
                bounds.low = bounds.low.max(0.0);
            }
            let address = || self.book.address(*cell, self.settings.sheet);
            let set = fixed.get(cell).map(|number| number.filter(|number| (bounds.low..=bounds.high).contains(number)));
            let (low, high) = set.map_or((bounds.low, bounds.high), |set| set.map_or((1.0, 0.0), |set| (set, set)));
            *bounds = narrowed(*bounds, low, high).ok_or_else(|| match set {
                Some(_) => Diagnostic::unplaced(format!(
                    "the decision cell {} cannot take the value that it is set to",
                    address()
                )),
                None => Diagnostic::unplaced(format!("the range of the cell {} holds no whole number", address())),
            })?;
        }
        for (place, comparison, limit, _) in limits {
            let bounds = &mut self.decisions[place].bounds;
            let low = if comparison == Comparison::AtMost { f64::NEG_INFINITY } else { limit };
            let high = if comparison == Comparison::AtLeast { f64::INFINITY } else { limit };
            // A limit that leaves nothing stays a constraint, which nothing then meets.
            *bounds = narrowed(*bounds, low, high).unwrap_or(*bounds);
        }
        Ok(())
    }
}

fn narrowed(bounds: Bounds, low: f64, high: f64) -> Option<Bounds> {
    let (mut low, mut high) = (low.max(bounds.low), high.min(bounds.high));
    if bounds.is_whole {
        low = if low < -FARTHEST_WHOLE { f64::NEG_INFINITY } else { (low - 1e-9).ceil() + 0.0 };
        high = if high > FARTHEST_WHOLE { f64::INFINITY } else { (high + 1e-9).floor() + 0.0 };
    }
    (low <= high && (!bounds.is_whole || low <= FARTHEST_WHOLE && high >= -FARTHEST_WHOLE)).then_some(Bounds {
        low,
        high,
        ..bounds
    })
}
