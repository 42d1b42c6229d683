//! Linear and integer programming, one term after another, to a gap of zero.
//!
//! The program holds every allowed play, so its optimum is a bound. It is a proof only once some point is allowed by
//! the formula itself and reaches that bound.

mod cases;
mod defining;
mod form;
mod ledger;
mod lowering;
mod neighborhoods;
mod solver;
mod tables;
mod walking;

pub(crate) use self::form::Linear;
use self::form::Sense;
use self::neighborhoods::Neighborhoods;
use self::solver::{Asking, Solver, Standing};
use self::walking::Walk;
use crate::formula::{FAR, LARGEST_WHOLE};
use crate::search::mended;
use crate::tally::{Found, Tally};
use crate::turns::Proof;

/// A real term within this share of its bound has reached it.
const CLOSE: f64 = 1e-9;
/// A play that beats a bound by this share shows that the solver has gone wrong.
const IMPOSSIBLE: f64 = 1e-5;
/// For each try at making a point of a solution.
const STEPS_TO_REALIZE: u64 = 2_000_000;
/// After so many steps without a better point, the walk has its share halved.
const PATIENCE_OF_WALKING: u64 = 2_000_000;

pub(crate) struct Programming {
    /// With a row for each term that is settled.
    linear: Linear,
    term: usize,
    is_careful: bool,
    solver: Option<Solver>,
    /// The best for the terms that are settled.
    settled: Option<Found>,
    /// The last solution that was made a point.
    seen: Vec<f64>,
    neighborhoods: Neighborhoods,
    /// Made when it is first wanted, if it suits the program.
    walk: Option<Option<Walk>>,
    /// The tally's steps when the walk last ended a turn, and its own since it last improved on the best.
    walked_at: (u64, u64),
    seed: u64,
    pub bound: Option<f64>,
    /// Whether it has no more to give.
    pub is_spent: bool,
}

impl Programming {
    pub fn new(linear: Linear, seed: u64) -> Programming {
        let neighborhoods = Neighborhoods::new(seed);
        Programming {
            linear,
            term: 0,
            is_careful: false,
            solver: None,
            settled: None,
            seen: Vec::new(),
            neighborhoods,
            walk: None,
            walked_at: (0, 0),
            seed,
            bound: None,
            is_spent: false,
        }
    }

    pub fn take_turn(&mut self, steps: u64, tally: &mut Tally<'_>) -> Option<Proof> {
        let until = tally.steps + steps;
        while !self.is_spent && !tally.is_over() {
            let start = self.settled.as_ref().or(tally.best.as_ref()).map_or(Vec::new(), |found| found.point.clone());
            let asking = Asking { term: self.term, start: &start, is_careful: self.is_careful, ..Asking::default() };
            let is_fresh = self.solver.is_none();
            let solver = self.solver.get_or_insert_with(|| Solver::new(&self.linear, asking, tally));
            solver.go_on(until.saturating_sub(tally.steps), tally);
            let (standing, bound) = (solver.standing(), solver.bound());
            if self.term == 0 && !self.linear.terms.is_empty() {
                self.bound = bound.map(|bound| self.on_grain(bound)).or(self.bound);
            }
            match standing {
                Standing::Optimal(values) => {
                    if let Some(proof) = self.settle_term(&values, tally) {
                        return Some(proof);
                    }
                }
                Standing::Unfinished(values) => {
                    if let Some(values) = values.filter(|values| *values != self.seen) {
                        realized(&self.linear, self.term, &values, tally)
                            .into_iter()
                            .for_each(|found| tally.keep(found));
                        self.seen = values;
                    }
                    return self.has_reached_bound(tally).then_some(Proof::Best);
                }
                // Poor scaling can give either of these, so a quick one is asked for twice.
                Standing::Infeasible | Standing::Unbounded if is_fresh && !self.is_careful => self.begin_again(),
                Standing::Infeasible if tally.best.is_none() => return Some(Proof::Infeasible),
                Standing::Unbounded if self.can_be_unbounded(tally) => return Some(Proof::Unbounded),
                _ => {
                    self.bound = self.bound.filter(|_| self.term > 0);
                    self.begin_again();
                }
            }
        }
        None
    }

    /// Looks for better points near the best, which branching alone is slow to find.
    pub fn improve(&mut self, steps: u64, tally: &mut Tally<'_>) -> Option<Proof> {
        if self.term == 0 && !self.is_spent {
            self.walk(tally);
            self.neighborhoods.search(&self.linear, if self.has_reached_bound(tally) { 0 } else { steps }, tally);
        }
        self.has_reached_bound(tally).then_some(Proof::Best)
    }

    /// The walk gets a third of all steps while it finds better points, and ever fewer once it has stopped.
    fn walk(&mut self, tally: &mut Tally<'_>) {
        let variables = tally.formula.variables.len();
        let Some(walk) = self.walk.get_or_insert_with(|| Walk::new(&self.linear, variables, self.seed)) else { return };
        let ((ended, idle), before) = (self.walked_at, tally.improved_at);
        let steps = (tally.steps - ended) / (2 << (idle / PATIENCE_OF_WALKING).min(3));
        walk.take_turn(&self.linear, steps, tally);
        self.walked_at = (tally.steps, if tally.improved_at > before { 0 } else { idle + steps });
    }

    fn begin_again(&mut self) {
        (self.solver, self.is_spent, self.is_careful) = (None, self.is_careful, true);
    }

    fn has_reached_bound(&self, tally: &Tally<'_>) -> bool {
        let reaches = |(score, bound): (f64, f64)| (score - bound).abs() <= 1e-12 * bound.abs() && bound.abs() < 1e11;
        self.linear.terms.len() == 1 && tally.score().zip(self.bound).is_some_and(reaches)
    }

    /// The score moves in steps, so a bound between two of them comes down to the lower.
    fn on_grain(&self, bound: f64) -> f64 {
        let term = &self.linear.terms[0];
        match self.linear.grain(term).filter(|&grain| grain > 0.0) {
            Some(grain) => {
                let steps = (bound - term.constant) / grain;
                term.constant + grain * (steps + 1e-4 + 1e-9 * steps.abs()).floor().min(steps.ceil())
            }
            None => bound,
        }
    }

    fn can_be_unbounded(&self, tally: &Tally<'_>) -> bool {
        tally.formula.variables.iter().all(|variable| variable.is_open || variable.range.size() < FAR)
            && self.linear.columns.iter().any(|column| !column.range.is_finite())
            && tally.formula.is_open()
            && self.linear.rows.iter().all(|row| row.sense != Sense::Below)
    }

    fn settle_term(&mut self, values: &[f64], tally: &mut Tally<'_>) -> Option<Proof> {
        let term = self.linear.terms.get(self.term).cloned().unwrap_or_default();
        let (bound, room) = (term.at(values), room(&self.linear, self.term, values));
        let own_term = |found: &Found| found.terms.get(self.term).copied().unwrap_or(0.0);
        let keeps_earlier = |found: &Found| {
            let settled = self.settled.iter().flat_map(|settled| &settled.terms[..self.term]);
            settled.zip(&found.terms).zip(&self.linear.terms).all(|((&settled, &own), form)| {
                own >= settled - self.linear.grain(form).map_or(CLOSE * settled.abs().max(1.0), |grain| grain / 2.0)
            })
        };
        let found = realized(&self.linear, self.term, values, tally);
        let known = tally.best.clone().filter(|_| self.term == 0);
        let is_impossible = |own: &Found| own_term(own) > bound + room + IMPOSSIBLE * bound.abs().max(term.size());
        let is_wrong = found.iter().chain(&known).any(is_impossible);
        let reached =
            found.clone().into_iter().chain(known).find(|own| own_term(own) >= bound - room && keeps_earlier(own));
        found.into_iter().for_each(|found| tally.keep(found));
        let Some(reached) = reached.filter(|reached| !is_wrong && is_exact(reached, tally)) else {
            self.bound = self.bound.filter(|_| !is_wrong);
            self.begin_again();
            return None;
        };
        if self.term + 1 >= self.linear.terms.len() {
            if self.term > 0 {
                tally.best = Some(reached);
            }
            return Some(Proof::Best);
        }
        let short =
            term.times(-1.0).shifted(own_term(&reached).min(bound) - self.linear.grain(&term).unwrap_or(0.0) / 2.0);
        self.linear.rows.push(self.linear.tightened(short, Sense::AtMost));
        (self.term, self.settled, self.solver, self.is_careful) = (self.term + 1, Some(reached), None, false);
        None
    }
}

/// Whether every whole number on the way to the point's score is small enough for a real to hold.
fn is_exact(found: &Found, tally: &mut Tally<'_>) -> bool {
    tally.evaluate(&found.point);
    let formula = tally.formula;
    formula.ids().all(|id| {
        !formula.nodes[id].is_whole || formula.constant(id).is_some() || tally.values[id].abs() < LARGEST_WHOLE
    })
}

/// How far short of a solution's term a point may fall, and still count as reaching it.
fn room(linear: &Linear, term: usize, values: &[f64]) -> f64 {
    let Some(term) = linear.terms.get(term) else { return 0.0 };
    let size = term.parts.iter().map(|&(column, factor)| (factor * values[column]).abs()).sum::<f64>();
    let room = CLOSE * size.max(term.constant.abs()).max(term.size().min(1.0));
    linear.grain(term).filter(|&grain| grain > 0.0).map_or(room, |grain| grain / 2.0)
}

/// An allowed point at or near a solution, whose rounding may have left it just outside.
fn realized(linear: &Linear, term: usize, values: &[f64], tally: &mut Tally<'_>) -> Option<Found> {
    let variables = &tally.formula.variables;
    let point = |values: &[f64]| -> Vec<f64> {
        let each = variables.iter().zip(values);
        each.map(|(own, &value)| own.range.clamp(if own.is_whole { value.round() } else { value }) + 0.0).collect()
    };
    let wanted = linear.terms.get(term).map(|form| form.at(values) - room(linear, term, values));
    let mut best: Option<Found> = None;
    let mut reaches = |found: Option<Found>| {
        let Some(found) = found else { return false };
        let is_enough = wanted.is_none_or(|wanted| found.terms[term] >= wanted);
        if is_enough || best.as_ref().is_none_or(|best| found.terms[term] > best.terms[term]) {
            best = Some(found);
        }
        is_enough
    };
    if reaches(mended(&point(values), tally)) {
        return best;
    }
    let integers = linear.columns.iter().zip(values).enumerate().filter(|(_, (column, _))| column.is_integer);
    let integers: Vec<(usize, f64)> = integers.map(|(place, (_, value))| (place, value.round())).collect();
    let has_strict_rows = linear.rows.iter().any(|row| row.sense == Sense::Below);
    // The solver cannot see a margin below its tolerance. So a wide one gives a direction, and a part of that is gone.
    let tries = [(&integers[..], 0.0), (&integers[..], 1e-4), (&[][..], 1e-4)];
    for (fixed, margin) in tries.into_iter().filter(|&(_, margin)| margin == 0.0 || has_strict_rows) {
        let mut solver = Solver::new(linear, Asking { term, fixed, margin, ..Asking::default() }, tally);
        solver.go_on(STEPS_TO_REALIZE, tally);
        let (Standing::Optimal(inner) | Standing::Unfinished(Some(inner))) = solver.standing() else { continue };
        for share in [1e-7, 1e-6, 1e-5, 1e-3, 1.0] {
            let between: Vec<f64> =
                values.iter().zip(&inner).map(|(edge, inner)| edge + share * (inner - edge)).collect();
            if reaches(mended(&point(&between), tally)) {
                return best;
            }
        }
    }
    best
}
