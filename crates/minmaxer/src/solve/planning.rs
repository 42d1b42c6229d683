//! Best play for one player without luck, which is a plan.

use std::sync::{Mutex, PoisonError};

use minmaxer_answers::{Diagnostic, Effort, Failure, Verdict};
use minmaxer_game::{Branch, Ranged};
use minmaxer_ranges::Ranges;
use minmaxer_solve::{Bounding, Finding, Settings, Trouble, Watch, best_play_with_bounds};

use super::allocating::Allocation;
use super::scoring::Scoring;
use super::{confirming, effort, starts};
use crate::engine::{Setback, Source, until_it_fits};
use crate::limits::{self, Alarm};
use crate::play::retrace;
use crate::rules::Rules;
use crate::{Options, Progress, Switches, policy};

pub(crate) struct Planned {
    pub verdict: Verdict,
    pub effort: Effort,
    /// Of the verdict's plan.
    pub branches: Option<Vec<Branch>>,
    /// No plan has a better score than this, where the verdict is unproven.
    pub bound: Option<f64>,
    /// Whether bounds and dominance seem to have spared the search most of its work.
    pub is_thinned: bool,
    /// If the model can be written as one formula of its choices.
    pub allocation: Option<Allocation>,
}

impl Planned {
    /// Takes in a bound that another search of the same rules has found.
    pub fn tighten(&mut self, bound: Option<f64>, rules: &Rules) {
        let tighter = if rules.program.goal.minimize { f64::max } else { f64::min };
        let is_unproven = matches!(self.verdict, Verdict::BestFound { .. } | Verdict::NoneFound { .. });
        self.bound = self.bound.into_iter().chain(bound).reduce(tighter).filter(|_| is_unproven);
    }
}

/// `None` if there are several players, or the search comes to a roll.
pub(crate) fn through_positions(
    rules: &Rules,
    options: &Options,
    start: Option<Vec<Branch>>,
    alarm: &Alarm,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<Planned>, Failure> {
    if rules.program.players > 1 {
        return Ok(None);
    }
    let (pool, mut own_warnings) = (limits::thread_pool(options)?, Vec::new());
    let mut settings =
        Settings { starts: start.into_iter().collect(), ..policy::settings(rules, options, &mut own_warnings) };
    // A search that has to begin again, perhaps with its time nearly up, starts from the best that it had.
    let best_so_far: Mutex<Option<minmaxer_solve::Plan>> = Mutex::default();
    let best_so_far = || best_so_far.lock().unwrap_or_else(PoisonError::into_inner);
    let source = Source { rules, program: &rules.program, switches: options.switches, halves: true };
    let planned = until_it_fits(source, &mut own_warnings, |game, shortcuts| {
        let scoring = Scoring::new(rules, shortcuts);
        settings.starts.extend(best_so_far().take().map(|plan| plan.branches));
        let report = |progress: &minmaxer_solve::Progress<'_>| {
            let mut kept = best_so_far();
            if progress.best.is_some_and(|best| kept.as_ref().is_none_or(|kept| kept.results != best.results)) {
                *kept = progress.best.cloned();
            }
            if let Some(listener) = &options.listener {
                let best = progress.best.and_then(|plan| scoring.terms(&plan.results).into_iter().next());
                (listener.0)(&Progress { effort: effort(progress.effort), best, ..Progress::default() });
            }
        };
        let Switches { bounds, dominance, relations, fronts, .. } = options.switches;
        let ranged = || Some(Box::new(Ranges::new(&rules.program, shortcuts, relations)?) as Box<dyn Ranged>);
        let bounding = scoring.is_first_in_one().then_some(Bounding {
            ranged: &ranged,
            bounds,
            dominance,
            fronts: bounds && fronts,
            is_whole: scoring.is_first_whole(),
            wanted: options.wanted.map(|score| scoring.result(score)),
            is_eager: false,
        });
        let watch = Watch { stop: &alarm.stop, report: &report };
        let mut searched = match pool.install(|| best_play_with_bounds(game, bounding, &settings, watch)) {
            Ok(searched) => searched,
            Err(Trouble::Luck { .. }) => return Ok(None),
            Err(Trouble::Fault { fault, path }) => {
                return Err(Setback::of_fault(fault, || retrace(rules, &path, |_, _| {}).map(drop)));
            }
        };
        starts::make_good(&mut searched.finding, game, &settings.starts)?;
        let branches = match &searched.finding {
            Finding::Proven { plan, .. } | Finding::Unproven { best: Some(plan), .. } => Some(plan.branches.clone()),
            // Stopped this early, the search may not have come to the luck yet.
            Finding::Unproven { .. } if rules.program.has_luck() => return Ok(None),
            _ => None,
        };
        let verdict = confirming::verdict(rules, scoring, searched.finding, alarm)?;
        let bound = searched.bound.map(|most| scoring.bound(most));
        let is_thinned = searched.saved > searched.effort.steps;
        Ok(Some(Planned { verdict, effort: effort(searched.effort), branches, bound, is_thinned, allocation: None }))
    })?;
    warnings.extend(own_warnings.into_iter().filter(|_| planned.is_some()));
    Ok(planned)
}
