//! The methods that fit a formula take turns, measured in counted steps, and share the best point so far.

use crate::formula::{Formula, Narrowing};
use crate::linear::{Linear, Programming};
use crate::pruning::Pruning;
use crate::search::{Search, tidy};
use crate::tally::Tally;
use crate::{Allocated, Finding, Limit, Method, Plan, Settings, Watch};

const FIRST_TURN: u64 = 20_000;
const LONGEST_TURN: u64 = 1_000_000;
/// With no limit set, a proof is tried for so long after the last improvement. Each is some seconds.
const PATIENCE_OF_PROGRAMMING: u64 = 300_000_000;
const PATIENCE_OF_PRUNING: u64 = 60_000_000;

pub(crate) enum Proof {
    Best,
    Infeasible,
    Unbounded,
}

/// Finds the best plan. The same formula and settings give the same answer, unless [`Watch::stop`] is raised.
pub fn allocate(formula: &Formula, settings: &Settings, watch: Watch<'_>) -> Allocated {
    let starts: Vec<Vec<f64>> = settings.starts.iter().map(|start| formula.point(start)).collect();
    let mut tally = Tally::new(formula, settings.work, watch);
    let (method, outcome) = run(&mut tally, settings, &starts);
    let plan = tally.best.as_ref().map(|best| Plan {
        branches: formula.branches(&best.point),
        terms: best.terms.iter().map(|&term| formula.signed(term)).collect(),
    });
    let finding = match (outcome, plan) {
        (Ok(Proof::Unbounded), _) => Finding::Unbounded,
        (Ok(_), Some(plan)) => Finding::Proven(plan),
        (Ok(_), None) => Finding::Infeasible,
        (Err((limit, bound)), best) => {
            let bound = bound.map(|bound| formula.signed(bound.max(tally.score().unwrap_or(bound))));
            Finding::Unproven { best, bound, limit }
        }
    };
    Allocated { finding, method, steps: tally.steps, unsound: tally.unsound.map(|point| formula.branches(&point)) }
}

impl Formula {
    /// Whether linear or integer programming can solve it.
    pub fn is_linear(&self) -> bool {
        Narrowing::new(self).at_start().is_none_or(|variables| Linear::of(self, &variables).is_some())
    }
}

fn run(
    tally: &mut Tally<'_>,
    settings: &Settings,
    starts: &[Vec<f64>],
) -> (Method, Result<Proof, (Limit, Option<f64>)>) {
    let formula = tally.formula;
    starts.iter().for_each(|start| tally.offer(start));
    let started_with = tally.best.clone();
    let mut narrowing = Narrowing::new(formula);
    let Some(variables) = narrowing.at_start() else { return (Method::Pruning, Ok(Proof::Infeasible)) };
    tally.steps += (3 * narrowing.passes + 50) * tally.pass();
    let uses = |method| settings.only.is_none_or(|only| only == method);
    let linear = (uses(Method::Linear) || uses(Method::Integer)).then(|| Linear::of(formula, &variables)).flatten();
    let has_products = linear.as_ref().is_some_and(|linear| linear.has_products);
    let is_plain = linear.as_ref().is_some_and(|linear| !linear.has_switches);
    let programs = if linear.as_ref().is_some_and(Linear::has_integers) { Method::Integer } else { Method::Linear };
    let mut programming = linear.map(|linear| Programming::new(linear, settings.seed));
    let mut pruning = uses(Method::Pruning).then(|| Pruning::new(formula, narrowing, &variables, tally)).flatten();
    if let Some(proof) = pruning.as_mut().and_then(|pruning| pruning.take_turn(0, tally)) {
        return (Method::Pruning, Ok(proof));
    }
    let mut search = Search::new(formula, &variables, starts, settings.seed);
    let is_continuous = formula.is_continuous();

    let mut turn = FIRST_TURN;
    let limit = loop {
        let idle = tally.steps - tally.improved_at;
        let mut programming = programming.as_mut().filter(|own| !own.is_spent);
        let pruning = pruning.as_mut().filter(|own| !(own.is_spent() || (is_plain && programming.is_some())));
        let may_prove = match (&programming, &pruning) {
            (Some(_), _) => settings.is_patient || idle < PATIENCE_OF_PROGRAMMING,
            (_, Some(_)) => !is_continuous && (settings.is_patient || idle < PATIENCE_OF_PRUNING),
            _ => false,
        };
        let has_stalled = !uses(Method::Search) || search.has_stalled(settings.is_patient, tally);
        if let Some(limit) = tally.limit().or((has_stalled && !may_prove).then_some(Limit::Stalled)) {
            break limit;
        }
        if let Some(programming) = &mut programming {
            // The relaxation of a product is loose, and pruning mostly gets there first.
            let share = if is_plain {
                8 * turn
            } else if has_products {
                turn / 2
            } else {
                4 * turn
            };
            let proof = programming.take_turn(share, tally);
            if let Some(proof) =
                proof.or_else(|| programming.improve(if turn > 8 * FIRST_TURN { share / 2 } else { 0 }, tally))
            {
                return (programs, Ok(proof));
            }
        }
        let is_minor =
            has_stalled || (is_plain && programming.is_some()) || (may_prove && idle > 4 * tally.improved_at);
        let share = if is_minor { turn / 4 } else { turn };
        search.take_turn(if uses(Method::Search) { share } else { 0 }, tally);
        if formula.terms.is_empty() && tally.best.is_some() {
            return (Method::Search, Ok(Proof::Best));
        }
        let share = if is_continuous {
            turn / 4
        } else if programming.is_some() && !has_products {
            turn
        } else {
            3 * turn
        };
        if let Some(proof) = pruning.and_then(|pruning| pruning.take_turn(share, tally)) {
            tidy(started_with.as_ref(), tally);
            return (Method::Pruning, Ok(proof));
        }
        (tally.watch.report)(tally.steps, tally.score().map(|score| formula.signed(score)));
        turn = LONGEST_TURN.min(2 * turn);
    };
    if formula.terms.is_empty() && tally.best.is_some() {
        return (Method::Search, Ok(Proof::Best));
    }
    tidy(started_with.as_ref(), tally);
    let bounds = programming.as_ref().and_then(|own| own.bound).into_iter().chain(pruning.and_then(|own| own.bound()));
    (if programming.is_some() { programs } else { Method::Search }, Err((limit, bounds.reduce(f64::min))))
}
