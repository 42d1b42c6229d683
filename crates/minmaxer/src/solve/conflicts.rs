//! Which `require` lines conflict, found by asking for any allowed play with some of them left out.

use std::collections::BTreeSet;

use minmaxer_allocation::{Finding, Formula, Settings, allocate, smallest_conflict};
use minmaxer_answers::{Conflict, Requirement, Span, build};
use minmaxer_ir::{Block, Program, Stmt, visit};
use minmaxer_solve::{self as search, Trouble, best_play};

use super::Planned;
use super::allocating::{self, watched};
use super::explaining::{line_of, named, whole_line};
use crate::engine::{Setback, Source, until_it_fits};
use crate::limits::{self, Alarm};
use crate::rules::Rules;
use crate::{Options, policy};

/// One question may take this, or a few times what the proof took.
const LEAST_WORK_FOR_EACH: u64 = 5_000_000;
/// All of them together may take so many times as much.
const QUESTIONS_AT_FULL_LENGTH: u64 = 12;
/// Building machine code counts as so many steps.
const WORK_OF_BUILDING: u64 = 100_000;

struct Judge<'a> {
    rules: &'a Rules,
    options: &'a Options,
    alarm: &'a Alarm,
    work_for_each: u64,
    work_left: u64,
}

/// For a model in which no play is allowed. `None` if it has luck, or no `require`.
pub(super) fn smallest(
    rules: &Rules,
    options: &Options,
    planned: &Planned,
    work_left: u64,
    alarm: &Alarm,
) -> Option<Conflict> {
    let mut lines: Vec<(Span, &str)> = Vec::new();
    let mut seen = BTreeSet::new();
    visit(&rules.program.body, &mut |stmt| {
        if let Stmt::DeadEnd(complaint) = stmt {
            lines.extend(Some(line_of(rules, *complaint)).filter(|line| seen.insert(*line)));
        }
    });
    if lines.is_empty() || rules.program.has_luck() {
        return None;
    }
    let work_for_each = LEAST_WORK_FOR_EACH.max(3 * planned.effort.steps);
    let mut judge = Judge {
        rules,
        options,
        alarm,
        work_for_each,
        work_left: work_left.min(QUESTIONS_AT_FULL_LENGTH * work_for_each),
    };
    let formula = planned.allocation.as_ref().map(|allocation| &allocation.formula);
    let has_positions = planned.allocation.as_ref().is_none_or(|allocation| allocation.method.is_none());
    let is_among = |formula: &Formula, place: usize, kept: &BTreeSet<(Span, &str)>| {
        kept.contains(&line_of(rules, formula.requirements()[place].complaint))
    };
    let clash = smallest_conflict(&Vec::from_iter(0..lines.len()), |some| {
        let kept = some.iter().map(|&line| lines[line]).collect();
        let by_formula = formula
            .and_then(|formula| judge.by_formula(&formula.only_requiring(|place| is_among(formula, place, &kept))));
        by_formula.or_else(|| has_positions.then(|| judge.by_positions(&kept))?)
    });
    let kept: Vec<(Span, &str)> = clash.members.iter().map(|&line| lines[line]).collect();
    let requirements = match formula {
        Some(formula) => judge.with_cases(formula, &kept),
        None => kept.iter().map(|&line| whole_line(rules, line)).collect(),
    };
    Some(build!(Conflict { requirements, is_smallest: clash.is_smallest }))
}

impl Judge<'_> {
    /// Where play comes to a line several times, and only some of those conflict, says which.
    fn with_cases(&mut self, formula: &Formula, lines: &[(Span, &str)]) -> Vec<Requirement> {
        let rules = self.rules;
        let line_at = |place: usize| line_of(rules, formula.requirements()[place].complaint);
        let all: Vec<usize> =
            (0..formula.requirements().len()).filter(|&place| lines.contains(&line_at(place))).collect();
        let needed = match all.len() > lines.len() {
            true => {
                smallest_conflict(&all, |some| self.by_formula(&formula.only_requiring(|place| some.contains(&place))))
                    .members
            }
            false => all.clone(),
        };
        let named = named(rules, formula);
        let of_line = |&line: &(Span, &str)| {
            let [all, needed] = [&all, &needed]
                .map(|places| places.iter().filter(|&&place| line_at(place) == line).collect::<Vec<_>>());
            match needed.is_empty() || needed.len() == all.len() {
                true => vec![whole_line(rules, line)],
                false => needed.into_iter().map(|&place| named[place].clone()).collect(),
            }
        };
        lines.iter().flat_map(of_line).collect()
    }

    fn work(&self) -> Option<u64> {
        Some(self.work_for_each.min(self.work_left)).filter(|&work| work > 0 && !self.alarm.has_rung())
    }

    /// Whether some play is allowed, if that can be told.
    fn by_formula(&mut self, formula: &Formula) -> Option<bool> {
        let settings =
            Settings { work: Some(self.work()?), is_patient: false, ..allocating::settings(self.rules, self.options) };
        let allocated = watched(self.options, self.alarm, |watch| allocate(formula, &settings, watch));
        self.work_left = self.work_left.saturating_sub(allocated.steps);
        match allocated.finding {
            Finding::Infeasible => Some(false),
            Finding::Unproven { .. } => None,
            Finding::Proven(_) | Finding::Unbounded => Some(true),
        }
    }

    fn by_positions(&mut self, kept: &BTreeSet<(Span, &str)>) -> Option<bool> {
        let (rules, options) = (self.rules, self.options);
        let settings =
            search::Settings { work: Some(self.work()?), ..policy::settings(rules, options, &mut Vec::new()) };
        let mut program = Program { goal: Default::default(), ..rules.program.clone() };
        drop_where(&mut program.body, &|stmt| match stmt {
            Stmt::DeadEnd(complaint) => !kept.contains(&line_of(rules, *complaint)),
            _ => matches!(stmt, Stmt::Score { .. }),
        });
        let (pool, watch) =
            (limits::thread_pool(options).ok()?, search::Watch { stop: &self.alarm.stop, report: &|_| {} });
        let source = Source { rules, program: &program, switches: options.switches, halves: true };
        let searched = until_it_fits(source, &mut Vec::new(), |game, _| {
            match pool.install(|| best_play(game, &settings, watch)) {
                Err(Trouble::Fault { fault: minmaxer_game::Fault::Outgrown(number), .. }) => {
                    Err(Setback::Outgrown(number))
                }
                searched => Ok(searched.ok()),
            }
        });
        self.work_left = self.work_left.saturating_sub(WORK_OF_BUILDING);
        // A mistake that a missing line lets play run into shows that play gets further.
        let Some(searched) = searched.ok()? else { return Some(true) };
        self.work_left = self.work_left.saturating_sub(searched.effort.steps);
        match searched.finding {
            search::Finding::Infeasible { .. } => Some(false),
            search::Finding::Unproven { .. } => None,
            _ => Some(true),
        }
    }
}

fn drop_where(block: &mut Block, is_dropped: &impl Fn(&Stmt) -> bool) {
    block.retain(|stmt| !is_dropped(stmt));
    block.iter_mut().flat_map(Stmt::blocks_mut).for_each(|inner| drop_where(inner, is_dropped));
}
