//! Hands a linear program to `microlp`, and counts its work.

use microlp::{
    ComparisonOp, Error, OptimizationDirection, Problem, ResumeOptions, SolveOptions, SolveOutcome, Variable,
};

use super::form::{Form, Linear, Sense};
use crate::tally::Tally;

/// Between two looks at the limits.
const STEPS_AT_A_TIME: u64 = 200_000;

/// One way of asking.
#[derive(Clone, Copy, Default)]
pub(super) struct Asking<'a> {
    /// Which term to raise. Past the last, any solution will do.
    pub term: usize,
    /// Columns that are held at a value.
    pub fixed: &'a [(usize, f64)],
    /// A solution to improve on, for the first columns.
    pub start: &'a [f64],
    /// How far inside each strict row a solution must be.
    pub margin: f64,
    /// Whether whole columns may take any value.
    pub is_relaxed: bool,
    /// After a numerical failure: with each row scaled, and no presolve.
    pub is_careful: bool,
}

pub(super) struct Solver {
    outcome: Option<Result<SolveOutcome, Error>>,
    /// `None` for a column that is fixed, with its value beside it.
    columns: Vec<(Option<Variable>, f64)>,
    /// The term is the objective times the first, plus the second.
    scale: (f64, f64),
    steps_in_a_pivot: u64,
    steps: u64,
}

pub(super) enum Standing {
    /// The value of each column.
    Optimal(Vec<f64>),
    Unfinished(Option<Vec<f64>>),
    Infeasible,
    Unbounded,
    Failed,
}

impl Solver {
    /// Solves the relaxation, and takes a first few branches.
    pub fn new(linear: &Linear, asking: Asking<'_>, tally: &mut Tally<'_>) -> Solver {
        let term = linear.terms.get(asking.term).cloned().unwrap_or_default();
        let size = if term.parts.is_empty() { 1.0 } else { term.size() };
        let unit = if asking.is_careful || size < 1.0 { power_of_two(size) } else { 1.0 };
        let mut ranges: Vec<_> = linear.columns.iter().map(|column| (column.range.low, column.range.high)).collect();
        asking.fixed.iter().for_each(|&(column, value)| ranges[column] = (value, value));
        let mut costs = vec![0.0; ranges.len()];
        term.parts.iter().for_each(|&(column, factor)| costs[column] = factor / unit);

        let mut problem = Problem::new(OptimizationDirection::Maximize);
        let add = |((column, (low, high)), cost): ((&super::form::Column, (f64, f64)), f64)| match column.is_integer {
            _ if low == high => (None, low),
            true if !asking.is_relaxed => (Some(problem.add_integer_var(cost, (low, high))), 0.0),
            _ => (Some(problem.add_var(cost, (low, high))), 0.0),
        };
        let columns: Vec<_> = linear.columns.iter().zip(ranges).zip(costs).map(add).collect();
        let fixed: Vec<f64> = columns.iter().map(|&(_, value)| value).collect();
        let (mut entries, mut rows, mut is_broken) = (0, 0, false);
        for row in &linear.rows {
            let unit = unit_of(linear, &row.form, asking.is_careful);
            let free = row.form.parts.iter().filter_map(|&(column, factor)| Some((columns[column].0?, factor / unit)));
            let free: Vec<(Variable, f64)> = free.collect();
            let most = -row.form.at(&fixed) / unit - if row.sense == Sense::Below { asking.margin } else { 0.0 };
            let is_equality = row.sense == Sense::Exactly;
            if free.is_empty() {
                let room = 1e-9 * (row.form.constant / unit).abs().max(100.0);
                is_broken |= most < -room || (is_equality && most > room);
                continue;
            }
            (entries, rows) = (entries + free.len() as u64, rows + 1);
            problem.add_constraint(free, if is_equality { ComparisonOp::Eq } else { ComparisonOp::Le }, most);
        }

        let mut options = SolveOptions::default();
        options.presolve = !asking.is_careful;
        options.node_limit = Some(8);
        options.time_limit = (tally.watch.time_left)();
        options.int_tol = 1e-9;
        options.tolerances.prune_epsilon = if linear.grain(&term).is_some() { 1e-14 } else { 1e-10 };
        let start = columns.iter().zip(asking.start).filter_map(|(&(variable, _), &value)| Some((variable?, value)));
        options.warm_start = Some(start.collect::<Vec<_>>()).filter(|start| !start.is_empty());
        let free = columns.iter().filter(|(variable, _)| variable.is_some()).count() as u64;
        // Measured on the programs of some seventy workbooks. The last part is for factoring a dense basis.
        let steps_in_a_pivot = 50 + (rows + free) / 3 + entries / 50 + entries * entries / (6 * rows * free).max(1);
        tally.steps += 100 + 4 * entries + (linear.rows.len() + columns.len()) as u64;
        let outcome = if is_broken { Err(Error::Infeasible) } else { problem.solve_with(options) };
        let mut solver =
            Solver { outcome: Some(outcome), columns, scale: (unit, term.at(&fixed)), steps_in_a_pivot, steps: 0 };
        solver.count(tally);
        solver
    }

    /// Goes on for about so many steps, unless it is finished.
    pub fn go_on(&mut self, steps: u64, tally: &mut Tally<'_>) {
        let until = tally.steps.saturating_add(steps);
        while tally.steps < until && !tally.is_over() {
            let Some(Ok(outcome)) = self.outcome.take_if(|own| own.as_ref().is_ok_and(|own| !own.is_optimal())) else {
                return;
            };
            let steps_in_a_node = 1 + self.steps / outcome.stats().nodes_solved.max(1);
            let steps = STEPS_AT_A_TIME.min(until - tally.steps).min(tally.steps_left());
            let mut options = ResumeOptions::default();
            (options.node_limit, options.time_limit) = (Some(1 + steps / steps_in_a_node), (tally.watch.time_left)());
            self.outcome = Some(outcome.resume_with(options));
            self.count(tally);
        }
    }

    fn count(&mut self, tally: &mut Tally<'_>) {
        let steps = match &self.outcome {
            Some(Ok(outcome)) => {
                (outcome.stats().lp_iterations + 2 * outcome.stats().nodes_solved) * self.steps_in_a_pivot
            }
            // A failure does not say how long it took.
            _ => self.steps + (self.columns.len() as u64).min(500) * self.steps_in_a_pivot,
        };
        tally.steps += steps.saturating_sub(self.steps).max(1);
        self.steps = steps;
    }

    pub fn standing(&self) -> Standing {
        match &self.outcome {
            Some(Ok(outcome)) => {
                let values = outcome.solution().map(|solution| {
                    self.columns
                        .iter()
                        .map(|&(variable, value)| variable.map_or(value, |own| solution.var_value(own)))
                        .collect()
                });
                match values {
                    Some(values) if outcome.is_optimal() => Standing::Optimal(values),
                    values => Standing::Unfinished(values),
                }
            }
            Some(Err(Error::Infeasible)) => Standing::Infeasible,
            Some(Err(Error::Unbounded)) => Standing::Unbounded,
            _ => Standing::Failed,
        }
    }

    /// On the term.
    pub fn bound(&self) -> Option<f64> {
        let Some(Ok(outcome)) = &self.outcome else { return None };
        let bound = outcome.solution().filter(|_| outcome.is_optimal()).map(|own| own.objective());
        Some(bound.or(outcome.stats().best_bound)? * self.scale.0 + self.scale.1).filter(|bound| bound.is_finite())
    }
}

/// The solver's tolerance is absolute, so a row of small factors is measured in a smaller unit.
fn unit_of(linear: &Linear, form: &Form, is_careful: bool) -> f64 {
    match form.size() {
        0.0 => 1.0,
        size if is_careful => power_of_two(size),
        size => power_of_two(linear.grain(form).map_or(size, |grain| size.min(1e3 * grain)).min(1.0)),
    }
}

/// Scaling by one loses nothing.
fn power_of_two(size: f64) -> f64 {
    libm::exp2(libm::log2(size).floor())
}
