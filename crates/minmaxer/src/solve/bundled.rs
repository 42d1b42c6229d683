//! Best play at neighboring points of a sweep, by one search for all of them.

use minmaxer_answers::{Effort, build};
use minmaxer_game::Fault;
use minmaxer_ir::Bundle;
use minmaxer_solve::{Bundled, Finding, Settled, best_plays};

use super::confirming;
use super::plain::Solved;
use super::scoring::Scoring;
use crate::engine::{Setback, Source, until_it_fits};
use crate::rules::Rules;
use crate::{Options, limits};

/// How far the search may go before the points are left to be solved one by one.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub steps: u64,
    pub choices: usize,
}

/// The bundle is of the programs of these rules. Every answer is proven, and replayed in the interpreter on its own
/// rules. `None` if anything at all is in the way, even a mistake, which the ordinary search will meet and explain.
pub(crate) fn solved_together(
    bundle: &Bundle,
    all: &[Rules],
    options: &Options,
    allowance: Allowance,
) -> Option<Vec<Solved>> {
    let source = Source { rules: all.first()?, program: &bundle.program, switches: options.switches, halves: false };
    let pool = limits::thread_pool(options).ok()?;
    limits::with_alarm(options, |alarm| {
        let findings = until_it_fits(source, &mut Vec::new(), |game, _| {
            let bundled = Bundled {
                game,
                count: bundle.count,
                parting: bundle.parting,
                stop: &alarm.stop,
                most_bytes: limits::memory(options, &mut Vec::new()),
                most_steps: allowance.steps,
                most_steps_each: options.work.unwrap_or(u64::MAX),
                most_choices: allowance.choices,
            };
            match pool.install(|| best_plays(&bundled)) {
                Err(Fault::Outgrown(number)) => Err(Setback::Outgrown(number)),
                found => Ok(found.ok().flatten()),
            }
        });
        let confirmed = |(Settled { finding, tied_plans, steps }, rules): (Settled, &Rules)| {
            let branches = if let Finding::Proven { plan, .. } = &finding { Some(plan.branches.clone()) } else { None };
            let scoring = Scoring { goal: &rules.program.goal, in_halves: false };
            let verdict = confirming::verdict(rules, scoring, finding, alarm).ok()?;
            let effort = build!(Effort { steps, positions: 0 });
            Some(Solved { verdict, effort, branches, tied_plans, bound: None, is_by_positions: true })
        };
        findings.ok()??.into_iter().zip(all).map(confirmed).collect()
    })
}
