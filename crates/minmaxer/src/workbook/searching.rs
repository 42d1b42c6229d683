//! Which searches a workbook gets. One with a row for each turn goes through positions first, as a game does. All
//! others, and any that this does not settle, go to the methods for allocations.

use std::time::Duration;

use minmaxer_answers::{Diagnostic, Effort, Failure, Solution, Verdict};
use minmaxer_workbook::Search;

use crate::Options;
use crate::limits::{self, Alarm};
use crate::rules::{Rules, own_fault};
use crate::solve::allocating::solve_allocation;
use crate::solve::{Planned, through_positions};

/// The steps of the first turn through positions. The colony takes under half of them.
const FIRST_TURN: u64 = 100_000_000;

pub(super) fn search(
    rules: &Rules,
    Search { hints, start, is_in_turns }: Search,
    options: &Options,
    alarm: &Alarm,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Solution, Failure> {
    if !is_in_turns {
        return solve_allocation(rules, options, &hints, vec![start], alarm, warnings);
    }
    let most = |time: Duration| time.mul_f64(0.75);
    let work = Some(options.work.map_or(FIRST_TURN, |work| FIRST_TURN.min(work / 4 * 3)));
    let first = Options { work, time: alarm.time_left(options).map(most), ..options.clone() };
    let planned =
        limits::with_alarm(&first, |alarm| through_positions(rules, &first, Some(start.clone()), alarm, warnings))?;
    let Planned { verdict, effort, branches, .. } =
        planned.ok_or_else(|| rules.failure(own_fault("a workbook rolls dice")))?;
    let verdict = match verdict {
        Verdict::BestFound { .. } | Verdict::NoneFound { .. } => {
            let rest = Options { work: options.work.map(|work| work.saturating_sub(effort.steps)), ..options.clone() };
            let starts = branches.into_iter().chain([start]).collect();
            let mut solution = solve_allocation(rules, &rest, &hints, starts, alarm, warnings)?;
            solution.effort = Effort { steps: effort.steps + solution.effort.steps, ..effort };
            return Ok(solution);
        }
        // A play that stops halfway means nothing in a sheet.
        Verdict::Infeasible { .. } => Verdict::Infeasible { example: None },
        settled => settled,
    };
    Ok(Solution { setup: rules.setup.clone(), verdict, effort, shortfall: None, reasons: Default::default() })
}
