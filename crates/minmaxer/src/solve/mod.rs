//! Best play: hands the rules to the search as a game, and has the interpreter confirm whatever it finds.

mod bot;
mod confirming;
mod scoring;
mod starts;
mod untaken;

use std::sync::{Mutex, PoisonError};

use minmaxer_answers::{Diagnostic, Effort, Failure, Limit, Solution, Verdict};
use minmaxer_game::{Branch, Site};
use minmaxer_solve::{Settings, Watch, best_play};

use self::scoring::Scoring;
use crate::engine::{Source, until_it_fits};
use crate::files::Files;
use crate::limits::{self, Alarm};
use crate::rules::Rules;
use crate::{Answer, Options, Progress};

pub(crate) fn solve(files: &Files, options: &Options) -> Result<Answer<Solution>, Failure> {
    limits::with_alarm(options, |alarm| {
        let rules = Rules::without_bots(files, options)?;
        if rules.program.players > 1 {
            return Err(rules.failure(several_players(rules.program.players)).into_refusal());
        }
        let mut warnings = Vec::new();
        let (shortfall, start) = match options.bots.is_empty() {
            true => (None, None),
            false => bot::shortfall(files, &rules, options, &alarm.stop).map(|(bot, start)| (Some(bot), start))?,
        };
        let (verdict, effort) = search(&rules, options, start, alarm, &mut warnings)?;
        let solution = Solution { setup: rules.setup.clone(), verdict, effort, shortfall };
        Ok(rules.answer(solution, warnings))
    })
}

fn search(
    rules: &Rules,
    options: &Options,
    start: Option<Vec<Branch>>,
    alarm: &Alarm,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Verdict, Effort), Failure> {
    let pool = limits::thread_pool(options)?;
    let mut settings = Settings {
        work: options.work,
        memory: limits::memory(options, warnings),
        has_deadline: options.time.is_some(),
        seed: rules.setup.seed,
        starts: start.into_iter().collect(),
        anytime: options.switches.anytime,
    };
    // A search that has to begin again, perhaps with its time nearly up, starts from the best that it had.
    let best_so_far: Mutex<Option<minmaxer_solve::Plan>> = Mutex::default();
    let best_so_far = || best_so_far.lock().unwrap_or_else(PoisonError::into_inner);
    let source = Source { rules, program: &rules.program, switches: options.switches, halves: true };
    until_it_fits(source, warnings, |game, shortcuts| {
        let scoring = Scoring::new(rules, shortcuts);
        settings.starts.extend(best_so_far().take().map(|plan| plan.branches));
        let report = |progress: &minmaxer_solve::Progress<'_>| {
            let mut kept = best_so_far();
            if progress.best.is_some_and(|best| kept.as_ref().is_none_or(|kept| kept.results != best.results)) {
                *kept = progress.best.cloned();
            }
            if let Some(listener) = &options.listener {
                let best = progress.best.and_then(|plan| scoring.terms(&plan.results).into_iter().next());
                (listener.0)(&Progress { effort: effort(progress.effort), best });
            }
        };
        let searched = pool.install(|| best_play(game, &settings, Watch { stop: &alarm.stop, report: &report }));
        let mut searched = searched.map_err(|trouble| confirming::trouble(rules, trouble))?;
        starts::make_good(&mut searched.finding, game, &settings.starts)?;
        let stopped = if alarm.rang_on_time() { Limit::Time } else { Limit::Interrupted };
        Ok((confirming::verdict(rules, scoring, searched.finding, stopped)?, effort(searched.effort)))
    })
}

fn effort(effort: minmaxer_solve::Effort) -> Effort {
    Effort { steps: effort.steps, positions: effort.positions }
}

fn several_players(players: usize) -> Diagnostic {
    Diagnostic::unplaced(format!("this model has {players} players, and `solve` finds the best play for one"))
        .note(
            "how a game goes among several players is a question for `playtest`, which this version does not have yet",
        )
        .hint("`minmaxer run` plays it once with bots, and each `--seed` gives another play")
}

fn luck(rules: &Rules, site: Site) -> Failure {
    let span = rules.program.sites[site.0 as usize].span;
    let refusal = Diagnostic::mistake(span, "this is luck, which `solve` cannot weigh in this version of Minmaxer");
    rules
        .failure(refusal.hint("`minmaxer run` plays the model as it is; to solve it, put a fixed value in its place"))
        .into_refusal()
}
