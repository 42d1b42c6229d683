//! Puts what the solver found in the model's own values, each part under its label.

use std::sync::atomic::Ordering;

use minmaxer_answers::{Basis, Fates, Growth, Inexact, Limit, Mean, MeasureOdds, Odds, Setup, Tail, Value, build};
use minmaxer_game::compare_reals;
use minmaxer_ir::{Column, SiteKind, Type};
use minmaxer_odds::{self as solver, Distribution, ExactColumn, Moments, SampledColumn, Unlisted};

use super::asking::Asking;
use super::scheduling::Found;
use crate::rules::{RANDOM_BOT, warning};

/// Reals hold every whole number below this size.
const EXACT_WHOLES: f64 = (1u64 << 53) as f64;
/// The most things in all the bags or lists of one measure.
const MOST_ITEMS: f64 = 500_000.0;

pub(super) fn odds(asking: &Asking<'_>, Found { exact, sampled, effort }: Found) -> Odds {
    let rules = asking.question.rules;
    let (played, sample) = sampled.unzip();
    let (games, finished) = sample.as_ref().map_or((0, 0), |sample| (sample.games, sample.finished));
    let known = exact.iter().flatten().map(|exact| (exact.fates, None));
    let known = known.min_by(|one, other| one.0.unfollowed.total_cmp(&other.0.unfollowed));
    let fates = match known.or(sample.as_ref().map(|sample| (sample.fates, Some(games)))) {
        Some((solver::Fates { finished, dead_end, endless, unfollowed }, games)) => {
            build!(Fates { finished, dead_end, endless, unfollowed, games })
        }
        None => build!(Fates { finished: 1.0, ..Fates::default() }),
    };
    let unfinished = sample.as_ref().map_or(0, |sample| (sample.fates.unfollowed * games as f64).round() as u64);
    if unfinished > 0 && asking.question.means_only {
        asking
            .warn(warning(format!("estimated means leave out {unfinished} of {games} plays, which went on too long")));
    }
    let inexact = inexact(asking, &exact).map(|inexact| build!(Inexact { games, unfinished, ..inexact }));

    let (mut measures, mut samples) = (Vec::new(), sample.into_iter().flat_map(|sample| sample.columns));
    for (number, (measure, exact)) in asking.measures.iter().zip(exact).enumerate() {
        let was_played = played.as_ref().is_some_and(|played| played.contains(&number));
        let mut exact = exact.into_iter().flat_map(|exact| exact.columns);
        for column in &measure.columns {
            let sampled = if was_played { samples.next() } else { None };
            measures.push(column_odds(asking, column, exact.next(), sampled, finished));
        }
    }
    let has_choices = rules.program.sites.iter().any(|site| matches!(site.kind, SiteKind::Choice { .. }));
    let bots = match &asking.question.options.bots {
        _ if !has_choices => Vec::new(),
        bots if bots.is_empty() => vec![RANDOM_BOT.to_string()],
        bots => bots.clone(),
    };
    build!(Odds { setup: build!(Setup { bots, ..rules.setup.clone() }), measures, fates, inexact, effort })
}

/// Blames the first limit that cost a measure its mean, or else its distribution.
fn inexact(asking: &Asking<'_>, exact: &[Result<solver::Exact, solver::TooLarge>]) -> Option<Inexact> {
    use minmaxer_solve::Limit as Own;
    let too_large = || exact.iter().filter_map(|exact| exact.as_ref().err());
    let columns = exact.iter().flatten().flat_map(|exact| &exact.columns);
    let shortfalls = columns.filter_map(|column| match column.distribution {
        Err(Unlisted::Limit(limit)) => Some(Some(limit)),
        Err(Unlisted::TooManyValues) => Some(None),
        Ok(_) => (!column.is_mean_sure).then_some(Some(Own::Length)),
    });
    let limit = too_large().map(|too_large| Some(too_large.limit)).chain(shortfalls).next()?;
    let is_interrupted = asking.question.options.stop.as_ref().is_some_and(|flag| flag.load(Ordering::SeqCst));
    let limit = limit.map(|limit| match limit {
        Own::Stopped if is_interrupted => Limit::Interrupted,
        Own::Stopped => Limit::Time,
        Own::Work => Limit::Work,
        Own::Memory => Limit::Memory,
        Own::Continuous => Limit::Continuous,
        Own::Length => Limit::Length,
    });
    let mut all: Vec<_> = too_large().flat_map(|too_large| &too_large.growth).collect();
    all.sort_by_key(|grown| std::cmp::Reverse(grown.values));
    let mut growth: Vec<Growth> = Vec::new();
    for grown in all.into_iter().filter(|_| limit != Some(Limit::Continuous)) {
        if growth.iter().all(|named| named.variable != grown.variable) {
            growth.push(build!(Growth { variable: grown.variable.clone(), values: grown.values }));
        }
    }
    let memory = too_large().map(|too_large| too_large.needs.memory).reduce(f64::max);
    Some(build!(Inexact {
        limit,
        memory: memory.filter(|&memory| memory > asking.memory as f64),
        growth,
        games: 0,
        unfinished: 0,
    }))
}

fn column_odds(
    asking: &Asking<'_>,
    column: &Column,
    exact: Option<ExactColumn>,
    sampled: Option<SampledColumn>,
    finished: u64,
) -> MeasureOdds {
    let (moments, basis) = match (&exact, &sampled) {
        (Some(exact), _) => (exact.moments, if exact.is_mean_sure { Basis::Exact } else { Basis::AllButRest }),
        (None, Some(sampled)) => (sampled.moments, Basis::Sampled { games: finished, stderr: sampled.standard_error }),
        (None, None) => (None, Basis::Exact),
    };
    let (found, games) = match (exact.and_then(|exact| exact.distribution.ok()), sampled) {
        (None, Some(sampled)) => (sampled.distribution, Some(sampled.games)),
        (exact, _) => (exact.unwrap_or_default(), None),
    };
    let tail = match found.tail {
        solver::Tail::Above => Tail::Above,
        solver::Tail::Below => Tail::Below,
        solver::Tail::Anywhere => Tail::Anywhere,
    };
    let mean = moments.map(|Moments { mean, spread }| build!(Mean { value: mean + 0.0, spread, basis }));
    let mut odds = build!(MeasureOdds {
        name: column.name.clone(),
        mean,
        distribution: Vec::new(),
        rest: found.rest,
        tail,
        games
    });
    add_values(asking, column, &found, &mut odds);
    let is_whole = games.is_none() && !odds.distribution.is_empty() && odds.rest == 0.0;
    let chance = odds.chance(&Value::Truth(true));
    match (&mut odds.mean, &odds.distribution[..]) {
        (Some(mean), [(only, _)]) if is_whole => (mean.value, mean.spread) = (only.number().unwrap_or(mean.value), 0.0),
        // A truth may have been gained as 1 minus another, which loses a small chance.
        (Some(mean), _) if is_whole && column.ty == Type::Truth => mean.value = chance,
        _ => {}
    }
    odds
}

fn add_values(asking: &Asking<'_>, column: &Column, found: &Distribution, odds: &mut MeasureOdds) {
    let results = |place: usize| &found.values[place * column.results.len()..][..column.results.len()];
    let mut listed: Vec<usize> = (0..found.chances.len()).collect();
    if !column.ty.is_scalar() {
        listed.sort_by(|&one, &other| found.chances[other].total_cmp(&found.chances[one]));
        let is_list = matches!(column.ty, Type::List(..));
        let mut items = 0.0;
        let fits = |&&place: &&usize| {
            let had_room = items < MOST_ITEMS;
            items += 1.0 + if is_list { results(place).len() as f64 } else { results(place).iter().sum() };
            had_room
        };
        for place in listed.split_off(listed.iter().take_while(fits).count()) {
            (odds.rest, odds.tail) = (odds.rest + found.chances[place], Tail::Rarest);
        }
    }
    let largest = found.values.iter().fold(0.0, |most, value| value.abs().max(most));
    if column.ty == Type::Whole && largest >= EXACT_WHOLES {
        let message = format!("`{}` gets so large that its values are rounded to about 16 digits", column.name);
        asking.warn(warning(message).note("values that differ only beyond that are counted as one"));
    }
    let value = |results: &[f64]| match (&column.ty, results) {
        (Type::Truth, &[truth]) => Value::Truth(truth != 0.0),
        (Type::Whole, &[whole]) if whole.abs() < EXACT_WHOLES => Value::Whole(whole as i64),
        (Type::Whole, &[whole]) => Value::Real(whole),
        (Type::Real, &[real]) => Value::Real(as_on_paper(real, largest)),
        _ => asking.question.rules.program.column_value(column, results),
    };
    let is_certain = listed.len() == 1 && odds.rest == 0.0;
    let chance = |place: usize| if is_certain { 1.0 } else { found.chances[place].min(1.0) };
    odds.distribution = listed.into_iter().map(|place| (value(results(place)), chance(place))).collect();
}

/// Of the reals that are equal on paper, the one that a person would write: 0.3 for 0.30000000000000004.
fn as_on_paper(real: f64, largest: f64) -> f64 {
    let short = if real.abs() < 1e-14 * largest { 0.0 } else { format!("{real:.13e}").parse().unwrap_or(real) };
    let is_plain = short == 0.0 || format!("{real:.10e}").parse() == Ok(short);
    if is_plain && compare_reals(short, real).is_eq() { short } else { real }
}
