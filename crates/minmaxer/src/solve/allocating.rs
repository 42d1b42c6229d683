//! Best play by the methods for allocations, with each plan replayed in the interpreter.

use minmaxer_allocation::{self as allocation, Finding, Formula, Hints, Method, Settings, Watch, allocate};
use minmaxer_answers::{BestPlay, Diagnostic, Effort, Ending, Failure, Limit, Solution, Ties, Value, Verdict, build};
use minmaxer_game::Branch;
use minmaxer_ir::Kind;

use super::untaken::Offers;
use super::{Planned, explaining};
use crate::engine::Setback;
use crate::limits::Alarm;
use crate::play::{Playing, retrace};
use crate::rules::{Rules, own_fault};
use crate::{Options, Progress};

/// A model as one formula, and what its methods add to a verdict.
pub(crate) struct Allocation {
    pub formula: Formula,
    /// `None` if the verdict comes from the search through positions.
    pub method: Option<Method>,
}

/// One turn of the methods for allocations.
pub(super) struct Turn {
    pub planned: Planned,
    pub method: Method,
}

/// For a program that was not written in the language, and comes with hints. The answer is no worse than any start.
pub(crate) fn by_allocation(
    rules: &Rules,
    options: &Options,
    hints: &Hints,
    starts: Vec<Vec<Branch>>,
    alarm: &Alarm,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Planned, Failure> {
    let too_large = || rules.failure(Diagnostic::unplaced("this model is too large to solve")).into_refusal();
    let formula = Formula::of(&rules.program, hints).ok_or_else(too_large)?;
    let settings = Settings { starts, ..settings(rules, options) };
    let Turn { mut planned, method } = match take_turn(rules, options, &formula, &settings, alarm, warnings) {
        Ok(turn) => turn,
        Err(Setback::Failed(failure)) => return Err(failure),
        Err(Setback::Differs(what)) => return Err(rules.failure(own_fault(what))),
        Err(Setback::Outgrown(_)) => return Err(rules.failure(own_fault("a value fits no position"))),
    };
    planned.allocation = Some(Allocation { formula, method: Some(method) });
    Ok(planned)
}

/// With the limits that bind, or those that conflict.
pub(crate) fn explained(rules: &Rules, options: &Options, planned: Planned, alarm: &Alarm) -> Solution {
    let reasons = explaining::reasons(rules, options, &planned, alarm);
    build!(Solution {
        setup: rules.setup.clone(),
        verdict: planned.verdict,
        effort: planned.effort,
        shortfall: None,
        reasons
    })
}

pub(super) fn settings(rules: &Rules, options: &Options) -> Settings {
    let is_patient = options.time.is_some() || options.work.is_some();
    Settings { work: options.work, is_patient, seed: rules.setup.seed, ..Settings::default() }
}

/// Lends `work` a watch on the alarm, which tells no one of its progress.
pub(super) fn watched<T>(options: &Options, alarm: &Alarm, work: impl FnOnce(Watch<'_>) -> T) -> T {
    work(Watch { stop: &alarm.stop, time_left: &|| alarm.time_left(options), report: &|_, _| {} })
}

pub(super) fn take_turn(
    rules: &Rules,
    options: &Options,
    formula: &Formula,
    settings: &Settings,
    alarm: &Alarm,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Turn, Setback> {
    let report = |steps: u64, score: Option<f64>| {
        let is_whole = rules.program.goal.terms.first() == Some(&Kind::Whole);
        let best = score.map(|score| if is_whole { Value::Whole(score as i64) } else { Value::Real(score) });
        if let Some(listener) = &options.listener {
            (listener.0)(&Progress { effort: build!(Effort { steps, positions: 0 }), best, ..Progress::default() });
        }
    };
    let allocated = watched(options, alarm, |watch| allocate(formula, settings, Watch { report: &report, ..watch }));
    let (plan, bound) = match &allocated.finding {
        Finding::Proven(plan) => (Some(plan), None),
        Finding::Unproven { best, bound, .. } => (best.as_ref(), *bound),
        Finding::Infeasible | Finding::Unbounded => (None, None),
    };
    if let Some(Err(Setback::Failed(failure))) =
        allocated.unsound.map(|path| retrace(rules, &path, |_, _| {}).map(drop))
    {
        // Among reals, such a play is mostly the very end of a range, which the designer never meant to be taken.
        let mistake = failure.diagnostics.first().filter(|_| formula.is_continuous() && plan.is_some()).cloned();
        let mistake = mistake.ok_or(failure)?.note("plays that make this mistake were left out of the search");
        warnings.push(mistake.into_warning());
    }
    let best = plan.map(|plan| replayed(rules, plan)).transpose()?;
    let verdict = match (&allocated.finding, best) {
        (Finding::Unproven { limit, .. }, best) => {
            let limit = match limit {
                allocation::Limit::Stopped if alarm.rang_on_time() => Limit::Time,
                allocation::Limit::Stopped => Limit::Interrupted,
                allocation::Limit::Work => Limit::Work,
                allocation::Limit::Stalled => Limit::Stalled,
            };
            let growth = Vec::new();
            match best {
                Some(best) => Verdict::BestFound { best, limit, growth },
                None => Verdict::NoneFound { limit, growth },
            }
        }
        (_, Some(best)) => Verdict::Proven(best),
        (Finding::Unbounded, _) => Verdict::Unbounded { repeated: Vec::new() },
        _ => Verdict::Infeasible { example: None },
    };
    let (effort, branches) =
        (build!(Effort { steps: allocated.steps, positions: 0 }), plan.map(|plan| plan.branches.clone()));
    Ok(Turn {
        planned: Planned { verdict, effort, branches, bound, is_thinned: false, allocation: None },
        method: allocated.method,
    })
}

fn replayed(rules: &Rules, plan: &allocation::Plan) -> Result<BestPlay, Setback> {
    let mut offers = Offers::new(&rules.program);
    let (Playing { play, terms, .. }, is_over) =
        retrace(rules, &plan.branches, |playing, ask| offers.see(playing, ask))?;
    if !is_over || play.ending != Ending::Finished {
        return Err(Setback::Differs("the plan that the formula allows does not finish".into()));
    }
    // Only whole numbers too large for a real may differ at all, and no proof is claimed with those.
    let agrees =
        |(term, own): (&Value, &f64)| term.number().is_some_and(|term| (term - own).abs() <= 1e-14 * own.abs());
    if terms.len() != plan.terms.len() || !terms.iter().zip(&plan.terms).all(agrees) {
        return Err(Setback::Differs(format!(
            "the formula scores its plan {:?}, and the interpreter {terms:?}",
            plan.terms
        )));
    }
    Ok(build!(BestPlay {
        terms,
        minimizes: rules.program.goal.minimize,
        untaken: offers.untaken(&play),
        play,
        ties: Ties::Unknown,
    }))
}
