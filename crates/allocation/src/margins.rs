//! How near a plan comes to each limit, and what one more unit of it is worth, by solving again.

use minmaxer_answers::{Sense, Worth};
use minmaxer_game::{Branch, compare_reals};

use crate::formula::{Calculation, Condition, Formula, Id, Node, Relation, Tolerance};
use crate::linear::Linear;
use crate::{Finding, Method, Settings, Watch, allocate};

/// A real amount within this share of its limit is at it.
const AT_THE_LIMIT: f64 = 1e-8;
/// With real choices, two scores within this share are as close as the solver can tell.
const ROUNDING: f64 = 1e-10;

#[derive(Clone, Debug, PartialEq)]
pub struct Margin {
    /// A place in [`Formula::requirements`].
    pub requirement: usize,
    pub amount: f64,
    pub sense: Sense,
    pub limit: f64,
    pub binds: bool,
    pub worth: Worth,
}

/// The plan whose margins are wanted.
#[derive(Clone, Copy, Debug)]
pub struct Basis<'a> {
    pub branches: &'a [Branch],
    pub is_proven: bool,
    pub method: Option<Method>,
    /// The most steps for one limit.
    pub work_for_each: u64,
}

/// One for each comparison that a `require` asks of the plan. `settings.work` is for all of them together, and those
/// that bind come first in line for it.
pub fn margins(formula: &Formula, basis: Basis<'_>, settings: &Settings, watch: Watch<'_>) -> Vec<Margin> {
    let values = formula.values_at(&formula.point(basis.branches));
    let mut margins: Vec<(usize, Id, Margin)> = (0..formula.conditions.len())
        .filter_map(|place| measure(formula, place, &values).map(|(limit, margin)| (place, limit, margin)))
        .collect();
    let Some(score) = formula.terms.first().map(|&score| formula.signed(values[score])) else {
        return margins.into_iter().map(|(.., margin)| margin).collect();
    };
    margins.sort_by_key(|(.., margin)| !margin.binds);
    let mut work = settings.work.unwrap_or(u64::MAX);
    let is_convex = basis.is_proven && basis.method == Some(Method::Linear) && is_linear_without_limits(formula);
    for (place, limit, margin) in &mut margins {
        // In a linear program, a limit that has room holds nothing back.
        if is_convex && !margin.binds {
            margin.worth = Worth::Proven(0.0);
            continue;
        } else if work == 0 || watch.stop.load(std::sync::atomic::Ordering::Relaxed) {
            continue;
        }
        let eased = eased(
            formula,
            *place,
            *limit,
            if matches!(margin.sense, Sense::AtLeast | Sense::Above) { -1.0 } else { 1.0 },
        );
        let again = Settings {
            work: Some(work.min(basis.work_for_each)),
            is_patient: false,
            seed: settings.seed,
            starts: vec![basis.branches.to_vec()],
            only: settings.only,
        };
        let allocated = allocate(&eased, &again, Watch { report: &|_, _| {}, ..watch });
        work = work.saturating_sub(allocated.steps);
        let is_rounding = |own: f64| formula.is_continuous() && (own - score).abs() <= ROUNDING * score.abs();
        let change = |own: f64| if compare_reals(own, score).is_eq() || is_rounding(own) { 0.0 } else { own - score };
        margin.worth = match allocated.finding {
            Finding::Proven(plan) if basis.is_proven => Worth::Proven(change(plan.terms[0])),
            Finding::Proven(plan) | Finding::Unproven { best: Some(plan), .. } => Worth::Found(change(plan.terms[0])),
            Finding::Infeasible => Worth::Infeasible,
            _ => Worth::Unknown,
        };
    }
    margins.sort_by_key(|&(place, ..)| place);
    margins.into_iter().map(|(.., margin)| margin).collect()
}

/// A model may be linear only because a limit keeps play away from an `if`, and easing that limit may then pay.
fn is_linear_without_limits(formula: &Formula) -> bool {
    let ranges: Vec<_> = formula.variables.iter().map(|variable| variable.range).collect();
    Linear::of(formula, &ranges).is_some_and(|linear| !linear.has_integers())
}

/// Also gives the side that is the limit: the constant, or else the larger.
fn measure(formula: &Formula, place: usize, values: &[f64]) -> Option<(Id, Margin)> {
    let condition = formula.conditions[place];
    let Node { calculation: Calculation::Compare(relation, tolerance), operands: [a, b, given], .. } =
        formula.nodes[condition.test]
    else {
        return None;
    };
    if values[condition.guard] == 0.0 || (relation == Relation::Equal && !condition.wanted) {
        return None;
    }
    let (lower, upper) = if condition.wanted { (a, b) } else { (b, a) };
    let (is_strict, is_floor) = ((relation == Relation::Less) == condition.wanted, formula.constant(lower).is_some());
    let (amount, limit) = if is_floor { (upper, lower) } else { (lower, upper) };
    let sense = match (is_floor, is_strict) {
        _ if relation == Relation::Equal => Sense::Exactly,
        (false, false) => Sense::AtMost,
        (false, true) => Sense::Below,
        (true, false) => Sense::AtLeast,
        (true, true) => Sense::Above,
    };
    let room = values[upper] - values[lower];
    let binds = match formula.nodes[lower].is_whole && formula.nodes[upper].is_whole {
        _ if sense == Sense::Exactly => true,
        true => room <= f64::from(is_strict),
        false => {
            room <= (AT_THE_LIMIT * values[limit].abs().max(1.0)).max(if tolerance == Tolerance::Given {
                values[given]
            } else {
                0.0
            })
        }
    };
    let (requirement, worth) = (condition.requirement?, Worth::Unknown);
    let amount = if compare_reals(values[amount], values[limit]).is_eq() { limit } else { amount };
    Some((limit, Margin { requirement, amount: values[amount], sense, limit: values[limit], binds, worth }))
}

/// With only the first term, and something added to one side of a condition.
fn eased(formula: &Formula, place: usize, side: Id, by: f64) -> Formula {
    let mut eased = formula.clone();
    eased.terms.truncate(1);
    let moved = match formula.constant(side) {
        Some(limit) => eased.push(Node::constant(limit + by)),
        None => {
            let by = eased.push(Node::constant(by));
            eased.push(Node { calculation: Calculation::Add, operands: [side, by, Id::ZERO], ..formula.nodes[side] })
        }
    };
    let mut test = formula.nodes[formula.conditions[place].test];
    test.operands[usize::from(test.operands[0] != side)] = moved;
    let test = eased.push(test);
    substitute(&mut eased, place, test);
    eased.compact();
    eased
}

/// Gives a condition another test. The later parts of its `require` are asked only if it holds, so they get it too.
fn substitute(formula: &mut Formula, place: usize, test: Id) {
    let old = formula.conditions[place];
    let is_sibling = |own: &Condition| own.requirement == old.requirement;
    let last = formula.conditions.iter().filter(|own| is_sibling(own)).map(|own| own.test).max().unwrap_or(old.test);
    let mut moved: Vec<Id> = (0..=last.0).map(Id).collect();
    moved[old.test] = test;
    for id in (old.test.0 + 1..=last.0).map(Id) {
        let node = formula.nodes[id];
        let operands = node.operands.map(|operand| moved[operand]);
        if operands != node.operands {
            moved[id] = formula.push(Node { operands, ..node });
        }
    }
    formula.conditions.iter_mut().filter(|own| is_sibling(own)).for_each(|own| own.test = moved[own.test]);
}
