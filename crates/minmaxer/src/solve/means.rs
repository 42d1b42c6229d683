//! The means of measures under a policy or a bot, as the odds give them.

use std::time::Instant;

use minmaxer_answers::{Basis, Diagnostic, Failure, MeanUnderPolicy, Odds, build};

use crate::Options;
use crate::odds::{Question, Steer, measure_odds};
use crate::policy::Steering;
use crate::rules::Rules;

pub(super) fn odds_of(
    rules: &Rules,
    options: &Options,
    steering: Option<&Steering<'_>>,
    measures: &[&str],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Odds, Failure> {
    let steer = steering.map(|steering| steering as &dyn Steer);
    measure_odds(Question { rules, options, started: Instant::now(), steer, measures, means_only: true }, warnings)
}

#[warn(clippy::wildcard_enum_match_arm)]
pub(super) fn means(odds: Odds) -> impl Iterator<Item = MeanUnderPolicy> {
    odds.measures.into_iter().filter_map(|measure| {
        let mean = measure.mean?;
        let (games, stderr) = match mean.basis {
            Basis::Exact => (None, None),
            Basis::AllButRest => (Some(0), None),
            Basis::Sampled { games, stderr } => (Some(games), stderr),
            _ => unreachable!(),
        };
        Some(build!(MeanUnderPolicy { name: measure.name, mean: mean.value, games, stderr }))
    })
}
