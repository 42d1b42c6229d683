//! One point: from what `solve` or `odds` says to a row of the sweep.

use std::collections::BTreeSet;

use minmaxer_answers::{
    Basis, BestPolicy, Diagnostic, Ending, Failure, Limit, MeasureOdds, Named, Play, Point, PointAnswer, PointStatus,
    Reading, SweepMethod, Ties, Trust, Value, Verdict, build,
};
use minmaxer_game::Branch;
use minmaxer_study::{Found, are_close};

use super::workbench::Workbench;
use super::{is_part, watched};
use crate::play::retrace;
use crate::rules::Rules;
use crate::solve::{Solved, solved};
use crate::{Options, odds};

/// An approximate equilibrium takes nearly every option now and then.
const LEAST_SHARE: f64 = 0.01;

/// What is kept of a point to try it at another, and to plan the work on the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    pub terms: Vec<Value>,
    pub branches: Option<Vec<Branch>>,
    /// Whether another plan may tie with it.
    pub may_tie: bool,
    /// All that do, and itself, if they are known.
    pub tied_plans: Vec<Vec<Branch>>,
    /// The options of a policy's opening that are worth as much as the best, as far as is known.
    pub tied_openings: Vec<Named>,
    pub steps: u64,
    /// Whether the whole machine might have given a better answer.
    pub is_cramped: bool,
    /// Whether going through its positions settled it, so that its neighbors may share a search.
    pub is_by_positions: bool,
    /// Whether luck or an opponent makes best play more than one plan.
    pub is_policy: bool,
}

impl Workbench<'_> {
    /// `options` hold the setting. The point's own `set` is left to the caller.
    #[warn(clippy::wildcard_enum_match_arm)]
    pub(super) fn measured(&self, options: &Options, start: Option<Vec<Branch>>) -> Result<Found<Plan>, Failure> {
        match self.method {
            SweepMethod::Solve => self.solved(&Rules::for_solving(self.files, options)?, options, start),
            SweepMethod::Odds => {
                let odds = odds::odds(self.files, options)?;
                self.warn(odds.warnings.iter().filter(|warning| warning.span.is_none()).cloned());
                let status = match odds.status() {
                    "exact" if odds.fates.finished == 0.0 => PointStatus::Infeasible,
                    "exact" => PointStatus::Exact,
                    "estimated" => PointStatus::Estimated,
                    _ => PointStatus::NoneFound,
                };
                let mut found = self.of_measures(status, &odds.measures);
                found.point.unfinished = odds.fates.dead_end + odds.fates.endless;
                found.plan.steps = odds.effort.steps;
                found.point.games = odds.inexact.as_ref().map(|inexact| inexact.games);
                found.plan.is_cramped = odds.inexact.as_ref().is_some_and(|inexact| inexact.limit.is_some_and(cramps));
                Ok(found)
            }
            SweepMethod::Playtest => self.played(options),
            _ => unreachable!(),
        }
    }

    pub(super) fn solved(
        &self,
        rules: &Rules,
        options: &Options,
        start: Option<Vec<Branch>>,
    ) -> Result<Found<Plan>, Failure> {
        let mut warnings = Vec::new();
        let is_allowed = |start: &Vec<Branch>| matches!(retrace(rules, start, |_, _| {}), Ok((playing, true)) if playing.play.ending == Ending::Finished);
        let solved = solved(rules, options, start.filter(is_allowed), &mut warnings)?;
        self.warn(warnings);
        self.of_solved(rules, solved)
    }

    #[warn(clippy::wildcard_enum_match_arm)]
    pub(super) fn of_solved(&self, rules: &Rules, solved: Solved) -> Result<Found<Plan>, Failure> {
        let is_policy = solved.verdict.policy().is_some();
        let bare = |status, answer| blank(build!(Point { answer, ..Point::empty(status) }));
        let (mut found, limit) = match solved.verdict {
            Verdict::Proven(best) => {
                let mut found = self.of_play(PointStatus::Proven, &best.play, best.terms);
                found.plan.may_tie = best.ties != Ties::Unique || found.plan.terms.is_empty();
                (found, None)
            }
            Verdict::BestFound { best, limit, .. } => {
                (self.of_play(PointStatus::BestFound, &best.play, best.terms), Some(limit))
            }
            Verdict::Policy(best) => match best.trust {
                Trust::Proven => (self.of_policy(PointStatus::Proven, rules, &best)?, None),
                Trust::Equilibrium { limit, .. } => (self.of_policy(PointStatus::BestFound, rules, &best)?, limit),
                Trust::Sampled { limit, .. } => (self.of_policy(PointStatus::BestFound, rules, &best)?, Some(limit)),
                _ => unreachable!(),
            },
            Verdict::NoneFound { limit, .. } => (bare(PointStatus::NoneFound, None), Some(limit)),
            Verdict::Infeasible { .. } => (bare(PointStatus::Infeasible, Some(PointAnswer::Infeasible)), None),
            Verdict::Unbounded { .. } => (bare(PointStatus::Unbounded, Some(PointAnswer::Unbounded)), None),
            _ => unreachable!(),
        };
        found.plan = Plan {
            branches: solved.branches,
            tied_plans: solved.tied_plans,
            steps: solved.effort.steps,
            is_cramped: limit.is_some_and(cramps),
            is_by_positions: solved.is_by_positions && found.point.status.is_sure(),
            is_policy,
            ..found.plan
        };
        Ok(found)
    }

    pub(super) fn of_play(&self, status: PointStatus, play: &Play, terms: Vec<Value>) -> Found<Plan> {
        let spread = play.measures.iter().flat_map(|(name, value)| value.spread(name));
        let readings = spread.map(|(name, value)| build!(Reading { name, value: value.clone(), stderr: None }));
        let mut found = self.of_readings(status, readings.collect());
        if self.watch.is_none() {
            let mut seen = BTreeSet::new();
            let firsts = play.plan().filter(|(decision, option)| seen.insert((*decision, option.key())));
            let order = firsts.map(|(decision, option)| (decision.to_string(), option.clone()));
            found.point.answer = Some(PointAnswer::Order(order.collect()));
        }
        Found { plan: Plan { terms, may_tie: true, ..Plan::default() }, ..found }
    }

    fn of_policy(&self, status: PointStatus, rules: &Rules, best: &BestPolicy) -> Result<Found<Plan>, Failure> {
        let reading = |mean: &minmaxer_answers::MeanUnderPolicy| {
            build!(Reading { name: mean.name.clone(), value: Value::Real(mean.mean + 0.0), stderr: mean.stderr })
        };
        let mut found = match best.is_certain {
            true => self.of_play(status, &best.typical, Vec::new()),
            false => Found {
                is_mean: self.watch.is_some(),
                ..self.of_readings(status, best.means.iter().map(reading).collect())
            },
        };
        found.plan.terms = best.terms.iter().copied().map(Value::Real).collect();
        match (self.watch, &best.opening) {
            (Some(watch), _) if found.point.answer.is_none() && watched(&rules.program, watch).is_some() => {
                let refusal = Diagnostic::unplaced(format!(
                    "cannot watch `{watch}`: under luck or mixed play, only a mean can be"
                ))
                .hint(format!("watch a number or a truth, such as a measure of `{watch} == ...`"));
                return Err(rules.failure(refusal).into_refusal());
            }
            (Some(_), _) => {}
            (None, None) => found.point.answer = Some(PointAnswer::Opening(Vec::new())),
            (None, Some(opening)) => {
                let named = |weighed: &minmaxer_answers::Weighing| (opening.decision.clone(), weighed.option.clone());
                let taken = || opening.options.iter().filter(|weighed| weighed.share >= LEAST_SHARE);
                let best = taken().find_map(|weighed| weighed.score).map(Value::Real);
                let is_tied = |score: f64| best.as_ref().is_none_or(|best| are_close(best, &Value::Real(score)));
                let tied = opening.options.iter().filter(|weighed| weighed.score.is_some_and(is_tied));
                found.plan.tied_openings = tied.map(named).collect();
                found.point.answer = Some(PointAnswer::Opening(taken().map(named).collect()));
            }
        }
        Ok(found)
    }

    /// A measure that is no number is read as its likeliest value.
    pub(super) fn of_measures(&self, status: PointStatus, measures: &[MeasureOdds]) -> Found<Plan> {
        let (mut readings, mut noise) = (Vec::new(), Vec::new());
        for measure in measures {
            let mut likeliest: Vec<&(Value, f64)> = measure.distribution.iter().collect();
            likeliest.sort_by(|one, other| other.1.total_cmp(&one.1));
            let (value, stderr, own_noise) = match (measure.mean, &likeliest[..]) {
                (Some(mean), _) => {
                    let stderr = if let Basis::Sampled { stderr, .. } = mean.basis { stderr } else { None };
                    let is_one_game = matches!(mean.basis, Basis::Sampled { games: 1, .. });
                    (Value::Real(mean.value), stderr, if is_one_game { f64::MAX } else { stderr.unwrap_or(0.0) })
                }
                (None, [(value, chance), others @ ..]) => {
                    let second = others.first().map_or(0.0, |(_, chance)| *chance);
                    let error = measure.games.map_or(0.0, |games| ((chance + second) / games as f64).sqrt());
                    (value.clone(), None, if chance - second > 3.0 * error + 1e-9 { 0.0 } else { f64::MAX })
                }
                (None, []) => continue,
            };
            noise.extend(self.watch.filter(|watch| is_part(&measure.name, watch)).map(|_| own_noise));
            readings.push(build!(Reading { name: measure.name.clone(), value, stderr }));
        }
        let is_mean =
            measures.iter().any(|own| own.mean.is_some() && self.watch.is_some_and(|watch| is_part(&own.name, watch)));
        Found { noise, is_mean, ..self.of_readings(status, readings) }
    }

    fn of_readings(&self, status: PointStatus, measures: Vec<Reading>) -> Found<Plan> {
        let score = measures.iter().find(|reading| matches!(reading.name.as_str(), "score" | "score[1]")).cloned();
        let watched =
            Vec::from_iter(measures.iter().filter(|own| self.watch.is_some_and(|watch| is_part(&own.name, watch))));
        let answer = match &watched[..] {
            [] => None,
            [one] if Some(one.name.as_str()) == self.watch => Some(one.value.clone()),
            all => Some(Value::Record(all.iter().map(|own| (own.name.clone(), own.value.clone())).collect())),
        };
        let noise = watched.iter().map(|own| own.stderr.unwrap_or(0.0)).collect();
        Found {
            noise,
            ..blank(build!(Point { score, answer: answer.map(PointAnswer::Measure), measures, ..Point::empty(status) }))
        }
    }
}

pub(super) fn blank(point: Point) -> Found<Plan> {
    Found { point, plan: Plan::default(), noise: Vec::new(), is_mean: false }
}

fn cramps(limit: Limit) -> bool {
    matches!(limit, Limit::Memory | Limit::Time)
}

/// Says at which point a mistake was met.
pub(super) fn at(set: &[Named]) -> impl Fn(Failure) -> Failure {
    move |mut failure| {
        let is_plain = |first: &&mut Diagnostic| !set.is_empty() && !first.message.starts_with("cannot set");
        if let Some(first) = failure.diagnostics.first_mut().filter(is_plain) {
            let settings: Vec<String> = set.iter().map(|(path, value)| format!("{path}={}", value.key())).collect();
            first.notes.push(format!("the sweep was at {}", settings.join(" ")));
        }
        failure
    }
}
