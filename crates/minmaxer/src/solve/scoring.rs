//! From a game's results, in which more is always better, back to the terms of the model's goal.

use minmaxer_answers::Value;
use minmaxer_game::compare_reals;
use minmaxer_ir::{Goal, Kind, Shortcuts};

use crate::rules::Rules;

#[derive(Clone, Copy)]
pub(super) struct Scoring<'r> {
    pub goal: &'r Goal,
    /// Whether each whole term is two results, its high and low 32 bits.
    pub in_halves: bool,
}

impl<'r> Scoring<'r> {
    pub fn new(rules: &'r Rules, shortcuts: &Shortcuts) -> Self {
        Scoring { goal: &rules.program.goal, in_halves: shortcuts.halves && !shortcuts.gains }
    }

    /// Expected results as expected terms.
    pub fn means(rules: &Rules, results: &[f64]) -> Vec<f64> {
        results.iter().map(|result| if rules.program.goal.minimize { 0.0 - result } else { result + 0.0 }).collect()
    }

    pub fn terms(self, results: &[f64]) -> Vec<Value> {
        let sign = if self.goal.minimize { -1.0 } else { 1.0 };
        let mut results = results.iter().map(|result| sign * result + 0.0);
        let mut next = || results.next().unwrap_or(0.0);
        let term = |kind: &Kind| match kind {
            Kind::Real => Value::Real(next()),
            Kind::Whole if self.in_halves => Value::Whole(((next() as i64) << 32).wrapping_add(next() as i64)),
            Kind::Whole => Value::Whole(next() as i64),
        };
        self.goal.terms.iter().map(term).collect()
    }

    /// Whether the first result is all of the first term.
    pub fn is_first_in_one(self) -> bool {
        !self.in_halves || self.goal.terms.first() == Some(&Kind::Real)
    }

    pub fn is_first_whole(self) -> bool {
        self.goal.terms.first() == Some(&Kind::Whole)
    }

    /// A score as a first result.
    pub fn result(self, score: f64) -> f64 {
        if self.goal.minimize { -score } else { score }
    }

    /// A bound on the first result as one on the score.
    pub fn bound(self, most: f64) -> f64 {
        let most = if self.is_first_whole() { most.floor() } else { most };
        if self.goal.minimize { 0.0 - most } else { most + 0.0 }
    }

    /// Whether the results come to the terms that the interpreter worked out.
    pub fn agrees(self, results: &[f64], terms: &[Value]) -> bool {
        let agrees = |(own, theirs): (&Value, &Value)| match (own, theirs, own.number(), theirs.number()) {
            (Value::Whole(own), Value::Whole(theirs), ..) => own == theirs,
            (.., Some(own), Some(theirs)) => own.is_finite() && compare_reals(own, theirs).is_eq(),
            _ => false,
        };
        terms.len() == self.goal.terms.len() && self.terms(results).iter().zip(terms).all(agrees)
    }
}
