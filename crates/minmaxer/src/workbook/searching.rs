//! Which searches a workbook gets. All get the methods for allocations. One with a row for each turn, or with a short
//! order to choose, also goes through positions as a game does. The two then take turns, a short one each at first.

use std::time::Duration;

use minmaxer_answers::{Diagnostic, Effort, Failure, Verdict, build};
use minmaxer_workbook::Search;

use crate::Options;
use crate::limits::{self, Alarm};
use crate::rules::{Rules, own_fault};
use crate::solve::allocating::by_allocation;
use crate::solve::{Planned, through_positions};

/// The steps of the first turn of each kind: some tenths of a second.
const SHORT_TURN: u64 = 1_500_000;
/// The steps of the second turn through positions. The colony takes under half of them.
const LONG_TURN: u64 = 120_000_000;
/// A first linear program cannot be cut short by counting. The colony's would take longer than its whole proof.
const MOST_STATEMENTS_FOR_A_SHORT_TURN: usize = 1_500;

/// Leaves in `rules` the program that the verdict is about.
pub(super) fn search(
    rules: &mut Rules,
    Search { hints, mut starts, in_turns }: Search,
    options: &Options,
    alarm: &Alarm,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Planned, Failure> {
    let (mut effort, mut bound) = (Effort::default(), None);
    let with_work = |most: u64, effort: Effort| {
        let work = options.work.map_or(most, |work| most.min(work.saturating_sub(effort.steps) / 4 * 3));
        Options { work: Some(work), time: alarm.time_left(options).map(most_of), ..options.clone() }
    };
    if let Some(mut other) = in_turns {
        for (is_by_positions, turn) in [(true, SHORT_TURN), (false, SHORT_TURN), (true, LONG_TURN)] {
            std::mem::swap(&mut rules.program, &mut other);
            if !is_by_positions && rules.program.body.len() > MOST_STATEMENTS_FOR_A_SHORT_TURN {
                continue;
            }
            let options = &with_work(turn, effort);
            let planned = limits::with_alarm(options, |alarm| match is_by_positions {
                true => through_positions(rules, options, starts.last().cloned(), alarm, warnings),
                false => by_allocation(rules, options, &hints, starts.clone(), alarm, &mut Vec::new()).map(Some),
            })?;
            let mut planned = planned.ok_or_else(|| rules.failure(own_fault("a workbook rolls dice")))?;
            planned.tighten(bound, rules);
            bound = planned.bound;
            effort.steps += planned.effort.steps;
            effort.positions = effort.positions.max(planned.effort.positions);
            match planned.verdict {
                Verdict::BestFound { .. } | Verdict::NoneFound { .. } => starts.extend(planned.branches),
                // A play that stops halfway means nothing in a sheet.
                Verdict::Infeasible { .. } => {
                    return Ok(Planned { verdict: Verdict::Infeasible { example: None }, effort, ..planned });
                }
                _ => return Ok(Planned { effort, ..planned }),
            }
        }
        rules.program = other;
    }
    let rest = Options { work: options.work.map(|work| work.saturating_sub(effort.steps)), ..options.clone() };
    let mut planned = by_allocation(rules, &rest, &hints, starts, alarm, warnings)?;
    planned.tighten(bound, rules);
    Ok(Planned { effort: build!(Effort { steps: effort.steps + planned.effort.steps, ..effort }), ..planned })
}

fn most_of(time: Duration) -> Duration {
    time.mul_f64(0.6)
}
