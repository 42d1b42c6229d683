//! Best play and no more, for questions that solve many times.

use minmaxer_answers::{Diagnostic, Effort, Failure, Verdict};
use minmaxer_game::Branch;

use super::{best_plan, weighing};
use crate::rules::Rules;
use crate::{Options, limits, policy};

pub(crate) struct Solved {
    pub verdict: Verdict,
    pub effort: Effort,
    /// Of a plan.
    pub branches: Option<Vec<Branch>>,
}

/// The rules are compiled for solving. A search for a plan may start from another.
pub(crate) fn solved(
    rules: &Rules,
    options: &Options,
    start: Option<Vec<Branch>>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Solved, Failure> {
    policy::check_defined(rules)?;
    let options = &Options { situations: Some(0), bots: Vec::new(), ..options.clone() };
    limits::with_alarm(options, |alarm| match best_plan(rules, options, start, alarm, warnings)? {
        Some(planned) => Ok(Solved { verdict: planned.verdict, effort: planned.effort, branches: planned.branches }),
        None => {
            let (verdict, effort, _) = weighing::best_policy(rules, None, options, alarm, warnings)?;
            Ok(Solved { verdict, effort, branches: None })
        }
    })
}
