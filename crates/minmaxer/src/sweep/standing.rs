//! Whether one point's answer is still best at another, so that a tie is not taken for a flip.

use minmaxer_answers::{Ending, Failure, PointAnswer, PointStatus, SweepMethod, Value};
use minmaxer_game::compare_reals;
use minmaxer_ir::{Program, Stmt, holds_any};
use minmaxer_study::{Found, Standing, are_close, is_same};

use super::measuring::Plan;
use super::workbench::Workbench;
use super::{is_part, watched};
use crate::Options;
use crate::play::retrace;
use crate::rewriting::{Opened, cells_of, in_order};
use crate::rules::Rules;
use crate::ties::{Among, Extreme, are_tied};

/// The search among tied plans takes at most so many steps, unless the options say.
const USUAL_WORK: u64 = 200_000_000;
/// Of a watched array's means, so many are tried.
const MOST_COLUMNS: usize = 8;

impl Workbench<'_> {
    /// `options` hold the setting of `found`.
    pub(super) fn stands(
        &self,
        found: &Found<Plan>,
        earlier: &Found<Plan>,
        options: &Options,
    ) -> Result<Standing<Plan>, Failure> {
        let (Some(wanted), SweepMethod::Solve) = (&earlier.point.answer, self.method) else {
            return Ok(Standing::Beaten);
        };
        let is_bare =
            |found: &Found<Plan>| matches!(found.point.status, PointStatus::Infeasible | PointStatus::Unbounded);
        let is_score = self.watch.is_some_and(|watch| is_part(watch, "score")) && !found.plan.terms.is_empty();
        if is_bare(found) || is_bare(earlier) || is_score || (found.plan.branches.is_some() && !found.plan.may_tie) {
            return Ok(Standing::Beaten);
        }
        let rules = &Rules::for_solving(self.files, options)?;
        if found.plan.branches.is_some() {
            return self.among_plans(rules, found, earlier, options);
        }
        let mut kept = found.clone();
        kept.point.answer = Some(wanted.clone());
        Ok(match wanted {
            _ if !found.point.status.is_sure() => Standing::Unknown,
            PointAnswer::Opening(taken)
                if !taken.is_empty() && taken.iter().all(|own| found.plan.tied_openings.contains(own)) =>
            {
                // Only the first term's worth is known, and a mix is not best just because each of its options is.
                let is_simple =
                    found.plan.terms.len() <= 1 && (rules.program.players == 1 || !rules.program.has_secrets);
                if is_simple { Standing::StillBest(Box::new(kept)) } else { Standing::Unknown }
            }
            PointAnswer::Measure(_) => return self.among_policies(rules, kept, earlier, options),
            _ => Standing::Beaten,
        })
    }

    /// First the earlier plan itself is tried, then those that are known to tie, and then the best of all that have its
    /// answer.
    fn among_plans(
        &self,
        rules: &Rules,
        found: &Found<Plan>,
        earlier: &Found<Plan>,
        options: &Options,
    ) -> Result<Standing<Plan>, Failure> {
        let Some(wanted) = &earlier.point.answer else { return Ok(Standing::Beaten) };
        let keeps = |mut own: Found<Plan>| {
            let is_as_good = are_tied(&found.plan.terms, &own.plan.terms)
                || (!found.point.status.is_sure() && is_better(&own.plan.terms, &found.plan.terms, rules));
            (own.point.status, own.point.set, own.plan.steps) =
                (found.point.status, found.point.set.clone(), found.plan.steps);
            (own.plan.may_tie, own.plan.tied_plans) = (true, found.plan.tied_plans.clone());
            let is_kept = is_as_good && own.point.answer.as_ref().is_some_and(|own| is_same(own, wanted));
            is_kept.then(|| Standing::StillBest(Box::new(own)))
        };
        let Some(branches) = &earlier.plan.branches else { return Ok(Standing::Beaten) };
        for branches in std::iter::once(branches).chain(&found.plan.tied_plans) {
            if let Ok((playing, true)) = retrace(rules, branches, |_, _| {})
                && playing.play.ending == Ending::Finished
            {
                let mut own = self.of_play(found.point.status, &playing.play, playing.terms);
                own.plan.branches = Some(branches.clone());
                if let Some(kept) = keeps(own) {
                    return Ok(kept);
                }
            }
        }
        let narrowed = match wanted {
            _ if !found.point.status.is_sure() => return Ok(Standing::Unknown),
            _ if !found.plan.tied_plans.is_empty() => return Ok(Standing::Beaten),
            // Where no decision comes twice, a plan is the only one with its order.
            PointAnswer::Order(order)
                if order.len() == branches.len()
                    && makes_each_once(order)
                    && makes_each_once_in(found)
                    && !may_vary_in_length(&rules.program) =>
            {
                return Ok(Standing::Beaten);
            }
            PointAnswer::Order(order) => in_order(&rules.program, order),
            _ => match self.with_measure_of(&rules.program, earlier) {
                // The measure's type has no such value here.
                None => return Ok(Standing::Beaten),
                narrowed => narrowed,
            },
        };
        let Some(narrowed) = narrowed else { return Ok(Standing::Unknown) };
        let narrowed = Opened::only_tied(narrowed, &found.plan.terms);
        let (work, wanted) = (options.work.or(Some(USUAL_WORK)), found.plan.terms.first().and_then(Value::number));
        let own = self.solved(&rules.with_program(narrowed), &Options { work, wanted, ..options.clone() }, None)?;
        let otherwise = if own.point.status.is_sure() { Standing::Beaten } else { Standing::Unknown };
        Ok(keeps(own).unwrap_or(otherwise))
    }

    /// The program in which the watched measure must be as it was.
    fn with_measure_of(&self, program: &Program, earlier: &Found<Plan>) -> Option<Program> {
        let (measure, columns) = watched(program, self.watch?)?;
        let mut opened = Opened::new(program, &[measure])?;
        for column in columns {
            let cells = cells_of(program, &earlier.point.measure(&column.name)?.value, &column.ty)?;
            opened.require_equal(column.results.start, &cells, 1e-9);
        }
        Some(opened.closed())
    }

    /// Pushes the watched measure towards its earlier value, as far as tied policies allow.
    fn among_policies(
        &self,
        rules: &Rules,
        mut kept: Found<Plan>,
        earlier: &Found<Plan>,
        options: &Options,
    ) -> Result<Standing<Plan>, Failure> {
        let Some((measure, columns)) = self.watch.and_then(|watch| watched(&rules.program, watch)) else {
            return Ok(Standing::Beaten);
        };
        let among = Among { rules, options, measures: &[measure] };
        let number = |found: &Found<Plan>, column: &minmaxer_ir::Column| {
            let cells = cells_of(&rules.program, &found.point.measure(&column.name)?.value, &column.ty)?;
            cells.first().copied().filter(|_| column.ty.is_scalar())
        };
        for column in columns.iter().take(MOST_COLUMNS) {
            let (Some(wanted), Some(own)) = (number(earlier, column), number(&kept, column)) else { continue };
            if are_close(&Value::Real(wanted), &Value::Real(own)) {
                continue;
            }
            let Extreme::Found(reached, _) =
                among.extreme(&[(column.results.start, wanted > own)], None, &mut Vec::new())?
            else {
                continue;
            };
            let is_met = are_close(&Value::Real(wanted), &Value::Real(reached[0]));
            if !is_met && (reached[0] < wanted) == (own < wanted) {
                return Ok(Standing::Beaten);
            } else if columns.len() == 1 && (is_met || kept.is_mean) {
                // A mix of two tied policies has any mean between theirs.
                let reading = kept.point.measures.iter_mut().find(|reading| reading.name == column.name);
                reading.into_iter().zip(earlier.point.measure(&column.name)).for_each(|(own, old)| own.clone_from(old));
                return Ok(Standing::StillBest(Box::new(kept)));
            }
        }
        Ok(Standing::Unknown)
    }
}

fn makes_each_once(order: &[(String, Value)]) -> bool {
    order.iter().map(|(decision, _)| decision).collect::<std::collections::BTreeSet<_>>().len() == order.len()
}

/// Whether some choice stands in a loop whose rounds depend on play.
fn may_vary_in_length(program: &Program) -> bool {
    let leaves = |stmt: &Stmt| matches!(stmt, Stmt::Break(_));
    let pauses = |body: &[Stmt]| holds_any(body, &|stmt| matches!(stmt, Stmt::Pause(_)));
    holds_any(&program.body, &|stmt| match stmt {
        Stmt::Loop { body, .. } => pauses(body),
        Stmt::For { first, last, body, .. } => {
            pauses(body) && (first.bits().is_none() || last.bits().is_none() || holds_any(body, &leaves))
        }
        _ => false,
    })
}

fn makes_each_once_in(found: &Found<Plan>) -> bool {
    let steps = found.plan.branches.as_ref().map(Vec::len);
    matches!(&found.point.answer, Some(PointAnswer::Order(order)) if Some(order.len()) == steps && makes_each_once(order))
}

fn is_better(terms: &[Value], others: &[Value], rules: &Rules) -> bool {
    let mut orders =
        terms.iter().zip(others).filter_map(|(own, other)| Some(compare_reals(own.number()?, other.number()?)));
    orders.find(|order| order.is_ne()).is_some_and(|order| order.is_lt() == rules.program.goal.minimize)
}
