//! Shares out the work, the time and the memory among the measures, and keeps some back for an estimate.
//!
//! All measures first get a short try, side by side. Any that needs more then has the machine to itself.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use minmaxer_answers::{Effort, Failure, build};
use minmaxer_odds::{Exact, Sampled, Settings, TooLarge, Unlisted, Worked};
use minmaxer_solve::Limit;
use rayon::prelude::*;

use super::asking::Asking;
use crate::{Options, limits};

const SHORT_TRY: u64 = 10_000_000;
/// With no limit given, a measure gets this many steps, and a quarter as many after each that they were too few for.
const USUAL_WORK: u64 = 80_000_000;
const USUAL_SAMPLE_WORK: u64 = 20_000_000;
/// Enough for a standard error of 0.05% in any chance.
const USUAL_GAMES: u64 = 1_000_000;
const MOST_GAMES: u64 = 1_000_000_000;
/// Counted steps say little of the time if each runs a long loop, so even with no limit given there is a clock.
const USUAL_TIME: Duration = Duration::from_secs(40);
/// Of any time or work, the exact method may take so many quarters.
const EXACT_QUARTERS: u32 = 3;

pub(super) struct Found {
    /// For each measure.
    pub exact: Vec<Result<Exact, TooLarge>>,
    /// The measures that were played, and what came of it.
    pub sampled: Option<(Vec<usize>, Sampled)>,
    pub effort: Effort,
}

pub(super) fn within_limits(asking: &Asking<'_>) -> Result<Found, Failure> {
    let options = asking.question.options;
    let (pool, report) = (limits::thread_pool(options)?, |steps| asking.report(steps));
    let never = AtomicBool::new(false);
    let settings = Settings {
        work: u64::MAX,
        memory: asking.memory,
        seed: asking.question.rules.setup.seed,
        distributions: !asking.question.means_only,
        shortcuts: options.switches.anytime,
        stop: &never,
        report: &report,
    };
    let time = match (options.time, options.work) {
        (None, None) => Some(asking.question.started.elapsed() + USUAL_TIME),
        (time, _) => time,
    };
    let left = || time.map(|time| time.saturating_sub(asking.question.started.elapsed()));
    let exact_time = left().map(|time| time / 4 * EXACT_QUARTERS);
    let first_tries =
        until(exact_time, options, |stop| pool.install(|| exactly(asking, &Settings { stop, ..settings })))?;
    let positions = first_tries.iter().map(|worked| worked.effort.positions).sum();
    let exact: Vec<_> = first_tries.into_iter().map(|worked| worked.outcome).collect();

    let is_listed = |exact: &Exact| exact.columns.iter().all(|column| column.distribution.is_ok());
    let unknown: Vec<usize> =
        (0..exact.len()).filter(|&measure| !exact[measure].as_ref().is_ok_and(is_listed)).collect();
    let mut sampled = None;
    if !unknown.is_empty() {
        let mut work = options.work.map_or(u64::MAX, |work| work.saturating_sub(asking.steps()).max(work / 4));
        let mut games = MOST_GAMES;
        if asking.question.means_only || (options.time.is_none() && options.work.is_none()) {
            (work, games) = (work.min(USUAL_SAMPLE_WORK), USUAL_GAMES);
        }
        // The rest of the time is for putting the answer together.
        let sample = until(left().map(|time| time / 20 * 19), options, |stop| {
            pool.install(|| asking.sampled(&unknown, games, &Settings { work, stop, ..settings }))
        })?;
        sampled = Some((unknown, sample));
    }
    Ok(Found { exact, sampled, effort: build!(Effort { steps: asking.steps(), positions }) })
}

fn until<T>(time: Option<Duration>, options: &Options, work: impl FnOnce(&AtomicBool) -> T) -> T {
    limits::with_alarm(&Options { time, ..options.clone() }, |alarm| work(&alarm.stop))
}

fn exactly(asking: &Asking<'_>, settings: &Settings<'_>) -> Result<Vec<Worked>, Failure> {
    let (options, count) = (asking.question.options, asking.measures.len());
    let all_work = options.work.map(|work| work / 4 * u64::from(EXACT_QUARTERS));
    let mut usual = if options.time.is_some() { u64::MAX } else { USUAL_WORK };
    if count <= 1 {
        let settings = Settings { work: all_work.unwrap_or(usual), ..*settings };
        return (0..count).map(|measure| asking.exact(measure, &settings)).collect();
    }
    let work = all_work.map_or(SHORT_TRY, |work| SHORT_TRY.min(work / 4 / count as u64));
    let short = Settings { work, memory: settings.memory / count, ..*settings };
    // The first mistake in file order is the one reported, whichever thread met one first.
    let tries: Vec<_> = (0..count).into_par_iter().map(|measure| asking.exact(measure, &short)).collect();
    let mut tries = tries.into_iter().collect::<Result<Vec<Worked>, Failure>>()?;
    let wanting: Vec<usize> = (0..count).filter(|&measure| could_do_better(&tries[measure], &short)).collect();
    for (place, &measure) in wanting.iter().enumerate() {
        let share = |work: u64| work.saturating_sub(asking.steps()) / (wanting.len() - place).min(2) as u64;
        let long = Settings { work: all_work.map_or(usual, share), ..*settings };
        if let Err(too_large) = &mut tries[measure].outcome
            && let Some(limit) = too_large.needs.beyond(&long)
        {
            too_large.limit = limit;
            continue;
        }
        let is_stopped = settings.stop.load(std::sync::atomic::Ordering::Relaxed);
        if let (true, Err(too_large)) = (is_stopped, &mut tries[measure].outcome) {
            too_large.limit = Limit::Stopped;
        }
        if is_stopped || long.work < short.work {
            continue;
        }
        let again = asking.exact(measure, &long)?;
        if again.outcome.is_err() && options.time.is_none() {
            usual /= 4;
        }
        if again.outcome.is_ok() || tries[measure].outcome.is_err() {
            tries[measure] = again;
        }
    }
    Ok(tries)
}

/// Whether more work or memory could give more of an answer.
fn could_do_better(worked: &Worked, settings: &Settings<'_>) -> bool {
    match &worked.outcome {
        Err(too_large) => matches!(too_large.limit, Limit::Work | Limit::Memory),
        Ok(exact) => exact.columns.iter().any(|column| match &column.distribution {
            Ok(distribution) => {
                !column.is_mean_sure
                    || (distribution.rest > 1e-11 && !is_full(distribution.chances.len(), exact, settings))
            }
            Err(Unlisted::TooManyValues) => !is_full(usize::MAX, exact, settings),
            Err(Unlisted::Limit(limit)) => matches!(limit, Limit::Work | Limit::Memory),
        }),
    }
}

/// Whether a column had room for as many values as any may have, and used it.
fn is_full(values: usize, exact: &Exact, settings: &Settings<'_>) -> bool {
    let most = |memory: usize| minmaxer_odds::most_values(exact.columns.len(), memory);
    values.min(most(settings.memory)) >= most(usize::MAX)
}
