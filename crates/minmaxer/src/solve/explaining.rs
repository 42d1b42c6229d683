//! What holds a plan back: the limits that bind, each with its worth, or those that conflict.

use std::collections::BTreeMap;

use minmaxer_allocation::{self as allocation, Basis, Formula, Settings, margins};
use minmaxer_answers::{Margin, Method, Reasons, Requirement, Span, Verdict, build};
use minmaxer_ir::{Complaint, ComplaintId, GAP, Machine, Shown};

use super::allocating::{self, watched};
use super::{Planned, conflicts};
use crate::Options;
use crate::limits::Alarm;
use crate::rules::Rules;

/// Solving again with one limit eased may take this, or a few times what the proof took.
const LEAST_WORK_FOR_EACH: u64 = 2_000_000;
/// The same for all limits together.
const LEAST_WORK_FOR_ALL: u64 = 20_000_000;

pub(super) fn reasons(rules: &Rules, options: &Options, planned: &Planned, alarm: &Alarm) -> Reasons {
    let mut reasons = Reasons::default();
    reasons.bound = planned.bound;
    let work_left = options.work.map_or(u64::MAX, |work| work.saturating_sub(planned.effort.steps));
    if matches!(planned.verdict, Verdict::Infeasible { .. }) {
        reasons.conflict = conflicts::smallest(rules, options, planned, work_left, alarm);
    }
    let Some(allocation) = &planned.allocation else { return reasons };
    reasons.method = allocation.method.map(|method| match method {
        allocation::Method::Linear => Method::LinearProgramming,
        allocation::Method::Integer => Method::IntegerProgramming,
        allocation::Method::Pruning => Method::IntervalPruning,
        allocation::Method::Search => Method::GlobalSearch,
    });
    let Some(branches) = &planned.branches else { return reasons };
    let is_proven = matches!(planned.verdict, Verdict::Proven(_));
    let proof = if is_proven { planned.effort.steps } else { 0 };
    let basis =
        Basis { branches, is_proven, method: allocation.method, work_for_each: LEAST_WORK_FOR_EACH.max(2 * proof) };
    let work = Some(LEAST_WORK_FOR_ALL.max(4 * proof).min(work_left));
    let settings = Settings { work, ..allocating::settings(rules, options) };
    let found = watched(options, alarm, |watch| margins(&allocation.formula, basis, &settings, watch));
    let named = named(rules, &allocation.formula);
    let margin = |allocation::Margin { requirement, amount, sense, limit, binds, worth }| {
        build!(Margin { requirement: named[requirement].clone(), amount, sense, limit, binds, worth })
    };
    reasons.margins = found.into_iter().map(margin).collect();
    reasons
}

/// What a `require` has in common with its copies, in a function that is called from several places.
pub(super) fn line_of(rules: &Rules, complaint: ComplaintId) -> (Span, &str) {
    let complaint = &rules.program.complaints[complaint.0 as usize];
    (complaint.span, &complaint.message.text)
}

pub(super) fn whole_line(rules: &Rules, (span, message): (Span, &str)) -> Requirement {
    let quotation = rules.quotation(span);
    let text = quotation.map_or(message, |(.., text)| text).replace(GAP, "?");
    build!(Requirement {
        span,
        file: quotation.and_then(|(file, ..)| file).map(String::from),
        line: quotation.map(|(_, line, _)| line),
        text: text.split_whitespace().collect::<Vec<_>>().join(" "),
        case: String::new(),
    })
}

/// Each of a formula's requirements. Those of one line are told apart by the variables in it that differ.
pub(super) fn named(rules: &Rules, formula: &Formula) -> Vec<Requirement> {
    let (all, machine) = (formula.requirements(), Machine::new(&rules.program));
    let mut lines: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (place, requirement) in all.iter().enumerate() {
        lines.entry(line_of(rules, requirement.complaint)).or_default().push(place);
    }
    let mut named = BTreeMap::new();
    for (line, places) in lines {
        let noted =
            |place: usize| noted(&machine, &rules.program.complaints[all[place].complaint.0 as usize], &all[place]);
        let notes: Vec<Vec<(String, bool)>> = places.iter().map(|&place| noted(place)).collect();
        // A member names a case better than a number that goes with it.
        let telling = |note: &[(String, bool)], only_members: bool| -> Vec<String> {
            let differs =
                |own: &&(String, bool)| (own.1 || !only_members) && !notes.iter().all(|other| other.contains(own));
            note.iter().filter(differs).map(|(text, _)| text.clone()).collect()
        };
        let cases = [true, false]
            .map(|only_members| notes.iter().map(|note| telling(note, only_members).join(", ")).collect::<Vec<_>>());
        let are_distinct =
            |cases: &&Vec<String>| cases.iter().collect::<std::collections::BTreeSet<_>>().len() == places.len();
        let (cases, line) = (cases.iter().find(are_distinct), whole_line(rules, line));
        for (time, &place) in places.iter().enumerate() {
            let case = cases.map_or_else(|| format!("time {}", time + 1), |cases| cases[time].clone());
            named.insert(place, build!(Requirement { case, ..line.clone() }));
        }
    }
    named.into_values().collect()
}

/// `name = value` for each variable of a complaint's note that no choice changes, and whether it is a member.
fn noted(machine: &Machine<'_>, complaint: &Complaint, requirement: &allocation::Requirement) -> Vec<(String, bool)> {
    let Some(note) = &complaint.note else { return Vec::new() };
    let names = note.text.split(GAP).map(|piece| piece.split('`').nth(1));
    let each = names.zip(&note.values).zip(&requirement.noted).filter_map(|((name, shown), known)| {
        let Shown::Scalar(_, ty) = shown else { return None };
        Some((format!("{} = {}", name?, machine.value(&Shown::Scalar((*known)?, ty.clone()))), !ty.is_number()))
    });
    each.collect()
}
