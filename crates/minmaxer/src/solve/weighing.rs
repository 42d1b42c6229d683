//! Best play under luck, between two players or with secrets: from what the search found to what a reader needs.

use std::time::Duration;

use minmaxer_answers::{
    BestPolicy, Diagnostic, Effort, Failure, MeanUnderPolicy, PolicyTable, Shortfall, Trust, Value, Verdict, build,
};
use minmaxer_game::Policy;
use minmaxer_playtest::{Batch, play_batch};
use minmaxer_solve::{Finding, Outcome};

use super::scoring::Scoring;
use super::typical::{Typical, typical};
use super::{bot, confirming, effort, means};
use crate::Options;
use crate::engine::Setback;
use crate::limits::{self, Alarm};
use crate::policy::{self, BEST_BOT, Steering, Tabulating};
use crate::rules::Rules;

/// An unproven policy is measured by this many plays, or by as many as take this many choices and rolls.
const GAMES: u64 = 2_000;
const MOST_STEPS: u64 = 60_000;
const SITUATIONS: usize = 40;
/// Once a search has been stopped, describing its policy gets this long.
const GRACE: Duration = Duration::from_millis(500);

pub(super) fn best_policy(
    rules: &Rules,
    with_bots: Option<&Rules>,
    options: &Options,
    alarm: &Alarm,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Verdict, Effort, Option<Shortfall>), Failure> {
    let mut later_warnings = Vec::new();
    let answer = policy::with_weighed(rules, options, alarm, warnings, |weighed| {
        let describing = Options {
            time: alarm.time_left(options).map(|left| left.max(GRACE)),
            stop: options.stop.clone().filter(|_| !alarm.has_rung()),
            ..options.clone()
        };
        let (mut shortfall, warnings) = (None, &mut later_warnings);
        let verdict = limits::with_alarm(&describing, |own| {
            Describing { rules, with_bots, options: &describing, alarm: own, warnings, shortfall: &mut shortfall }
                .verdict(weighed.outcome, alarm)
        })?;
        Ok((verdict, effort(weighed.effort), shortfall))
    })?;
    warnings.append(&mut later_warnings);
    Ok(answer)
}

struct Describing<'d> {
    rules: &'d Rules,
    with_bots: Option<&'d Rules>,
    options: &'d Options,
    alarm: &'d Alarm,
    warnings: &'d mut Vec<Diagnostic>,
    shortfall: &'d mut Option<Shortfall>,
}

impl Describing<'_> {
    /// `search` is the alarm that may have stopped the search.
    fn verdict(mut self, outcome: Outcome<'_>, search: &Alarm) -> Result<Verdict, Setback> {
        let rules = self.rules;
        let as_for_plans = |finding| {
            confirming::verdict(rules, Scoring { goal: &rules.program.goal, in_halves: false }, finding, search)
        };
        let (own, score) =
            (rules.program.goal.terms.len() / rules.program.players, |result: f64| Scoring::means(rules, &[result])[0]);
        let (policy, terms, trust) = match outcome {
            Outcome::Infeasible { example } => return as_for_plans(Finding::Infeasible { example }),
            Outcome::Unbounded { lead, round } => return as_for_plans(Finding::Unbounded { lead, round }),
            Outcome::Proven { value, policy } => {
                (policy, Scoring::means(rules, &value[..own.min(value.len())]), Trust::Proven)
            }
            Outcome::Equilibrium { value, least, most, limit, policy } => {
                let (least, most) = (score(least).min(score(most)), score(least).max(score(most)));
                (
                    policy,
                    vec![score(value)],
                    Trust::Equilibrium { least, most, limit: limit.map(|limit| confirming::limit(limit, search)) },
                )
            }
            Outcome::Unproven { policy, bounds, limit, growth } => {
                let (limit, growth) = (confirming::limit(limit, search), confirming::growth(growth));
                let first = |results: &[f64]| results.first().map_or(0.0, |&result| score(result));
                let batch = Batch {
                    seed: rules.setup.seed,
                    games: GAMES,
                    steps: MOST_STEPS,
                    stop: &self.alarm.stop,
                    score: &first,
                };
                let summary = play_batch(&*policy, &batch).map_err(|spoiled| {
                    Setback::of_fault(spoiled.fault, || typical(rules, &*policy, spoiled.seed).map(drop))
                });
                let summary = summary?;
                let Some(mean) = summary.score.value().filter(|_| summary.dead_ends == 0) else {
                    // A dead end after luck is a mistake, which playing it again reports.
                    (0..summary.games).try_for_each(|game| {
                        typical(rules, &*policy, minmaxer_game::Random::seed_of_play(rules.setup.seed, game)).map(drop)
                    })?;
                    return Ok(Verdict::NoneFound { limit, growth });
                };
                let bound = Some(bounds.1).filter(|bound| bound.is_finite()).map(score);
                let trust = Trust::Sampled {
                    games: summary.games,
                    stderr: summary.score.standard_error(),
                    bound,
                    limit,
                    growth,
                };
                (policy, Vec::from_iter((own > 0).then_some(mean)), trust)
            }
        };
        self.describe(&*policy, terms, trust).map(|best| Verdict::Policy(Box::new(best)))
    }

    fn describe(&mut self, policy: &dyn Policy, terms: Vec<f64>, trust: Trust) -> Result<BestPolicy, Setback> {
        let (rules, options) = (self.rules, self.options);
        let Typical { play, opening, is_certain } = typical(rules, policy, rules.setup.seed)?;
        let (games, stderr) =
            if let Trust::Sampled { games, stderr, .. } = trust { (Some(games), stderr) } else { (None, None) };
        let most_rows = options.situations.unwrap_or(SITUATIONS);
        let table = match games {
            None => Tabulating { program: &rules.program, policy, most_rows, stop: &self.alarm.stop }.table(),
            Some(_) => PolicyTable::default(),
        };
        // A policy that is not proven searches afresh at each choice, so it plays slowly.
        let options = &Options { work: games.map(|_| MOST_STEPS).or(options.work), ..options.clone() };
        let mean = |name: &str, mean: f64| build!(MeanUnderPolicy { name: name.into(), mean, games, stderr });
        let mut all = match (terms.first(), play.measure("score")) {
            // The two scores have the same total in every play.
            (Some(&score), Some(Value::Array(scores))) => {
                let total: f64 = scores.iter().filter_map(|(_, own)| own.number()).sum();
                [mean("score[1]", score), mean("score[2]", total - score)].into_iter().take(scores.len()).collect()
            }
            (score, _) => Vec::from_iter(score.map(|&score| mean("score", score))),
        };
        let others =
            Vec::from_iter(rules.program.measures().into_iter().filter(|&name| name != "score" || terms.is_empty()));
        if !is_certain && !others.is_empty() {
            let steering = Steering::new(policy, vec![true; rules.program.players]);
            all.extend(means::means(
                steering.run(|steering| means::odds_of(rules, options, Some(steering), &others, self.warnings))?,
            ));
        }
        if let Some(bots) = self.with_bots {
            let seats: Vec<bool> = bots.setup.bots.iter().map(|bot| bot == BEST_BOT).collect();
            let is_steered = seats.contains(&true);
            let score = |steering: &Steering<'_>| {
                bot::with_luck(bots, options, Some(steering).filter(|_| is_steered), self.warnings)
            };
            *self.shortfall = Some(Steering::new(policy, seats).run(score)?);
        }
        Ok(build!(BestPolicy {
            trust,
            terms,
            minimizes: rules.program.goal.minimize,
            opening,
            typical: play,
            is_certain,
            means: all,
            table,
        }))
    }
}
