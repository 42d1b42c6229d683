//! The answer of `odds`, for a reader: first how far to trust it, then the figures, then the charts.

pub(crate) mod chances;
pub(crate) mod histogram;
pub(crate) mod rows;
pub(crate) mod summary;

use minmaxer_answers::{Basis, Fates, Inexact, Limit, MeasureOdds, Odds, Tail, Value};

use self::chances::{in_full, one_in};
pub(crate) use self::summary::to_error;
use super::layout::{Block, entry, headed, page, prose};
use super::words::{counted, grouped, rounded};

const MOST_VARIABLES: usize = 8;
const MOST_NAMES: usize = 6;
/// A smaller rest changes no digit that is shown.
const UNSEEN_REST: f64 = 1e-8;

/// Holds no timings, so the same question always reads the same.
pub fn odds_text(odds: &Odds) -> String {
    let mut blocks = vec![lead(odds), fates(&odds.fates)];
    let measures = || odds.measures.iter().filter(|measure| !measure.distribution.is_empty() || measure.mean.is_some());
    let (truths, others): (Vec<_>, Vec<_>) =
        measures().partition(|measure| matches!(measure.distribution.first(), Some((Value::Truth(_), _))));
    let (numbers, others): (Vec<_>, Vec<_>) = others.into_iter().partition(|measure| measure.mean.is_some());
    blocks.extend([summary::truths(&truths), summary::numbers(&numbers), rests(&numbers)]);
    blocks.extend(charts(&[numbers, others].concat()));
    blocks.extend(odds.inexact.as_ref().map(what_grew));
    page(blocks)
}

/// Of all but truths.
pub(super) fn charts(measures: &[&MeasureOdds]) -> Vec<Block> {
    let shaped = measures.iter().filter(|measure| !matches!(measure.distribution.first(), Some((Value::Truth(_), _))));
    let (numbers, others): (Vec<_>, Vec<_>) = shaped.partition(|measure| measure.mean.is_some());
    [histogram::of_numbers(&numbers), histogram::of_others(&others)].concat()
}

fn lead(odds: &Odds) -> Block {
    let setup = &odds.setup;
    let set: Vec<String> = setup.set.iter().map(|(path, value)| format!("{path}={value}")).collect();
    let with = if set.is_empty() { String::new() } else { format!(" with {}", set.join(", ")) };
    let mut asides = Vec::from_iter((!setup.bots.is_empty()).then(|| format!("bots: {}", setup.bots.join(", "))));
    asides.extend(odds.inexact.as_ref().filter(|inexact| inexact.games > 0).map(|_| format!("seed: {}", setup.seed)));
    let asides = if asides.is_empty() { String::new() } else { format!(" ({})", asides.join("; ")) };
    let of = format!("{}{with}{asides}", setup.model);
    let Some(inexact) = &odds.inexact else { return prose(&format!("Exact odds of {of}")) };
    let mut lines = match inexact.games {
        0 => prose(&format!("Estimated odds of {of}")),
        games => prose(&format!("Estimated odds of {of}, from {}", counted(games, "game"))),
    };
    lines.extend(caveats(odds));
    lines
}

/// Why not all is exact, and what is.
pub(crate) fn caveats(odds: &Odds) -> Block {
    let Some(inexact) = &odds.inexact else { return Vec::new() };
    let mut lines = prose(&why(inexact));
    if inexact.unfinished > 0 {
        let count = grouped(inexact.unfinished);
        let which = format!("Still going after 1,000,000 choices and rolls: {count} of those games.");
        lines.extend(prose(&format!("{which} Estimates leave them out, so they may be far off.")));
    }
    let has_exact_mean =
        |measure: &MeasureOdds| measure.mean.is_some_and(|mean| mean.basis == Basis::Exact && !mean.spread.is_nan());
    if let Some(names) = names(odds, MeasureOdds::is_exact) {
        lines.extend(prose(&format!("Exact all the same: {names}.")));
    }
    if let Some(names) = names(odds, |measure| !measure.is_exact() && has_exact_mean(measure)) {
        lines.extend(prose(&format!("Exact in mean and spread: {names}.")));
    }
    lines
}

fn names(odds: &Odds, is_named: impl Fn(&MeasureOdds) -> bool) -> Option<String> {
    let named = odds.measures.iter().filter(|measure| is_named(measure));
    let mut names: Vec<String> = named.map(|measure| format!("`{}`", measure.name)).collect();
    if names.len() > MOST_NAMES {
        let more = names.split_off(MOST_NAMES - 1).len();
        names.push(format!("and {} more", grouped(more as u64)));
    }
    (!names.is_empty()).then(|| names.join(", "))
}

fn why(inexact: &Inexact) -> String {
    match inexact.memory.filter(|_| inexact.limit == Some(Limit::Memory)) {
        Some(bytes) => {
            let (unit, size) = if bytes < 1e9 { ("MB", 1e6) } else { ("GB", 1e9) };
            format!(
                "Exact odds would likely need over {} {unit} of memory, and perhaps far more.",
                rounded(bytes / size, 1)
            )
        }
        None => remedy(inexact.limit).into(),
    }
}

#[warn(clippy::wildcard_enum_match_arm)]
fn remedy(limit: Option<Limit>) -> &'static str {
    match limit.unwrap_or(Limit::Stalled) {
        Limit::Time => "Exact odds would take more time. A larger `--time` may give them.",
        Limit::Work => "Exact odds would take more work. A large `--time` or `--work` may give them.",
        Limit::Memory => "Exact odds would take more memory. A larger `--memory` may give them.",
        Limit::Interrupted => "The exact working was interrupted.",
        Limit::Continuous => {
            "A choice with `step any` has no end of options. For exact odds, give it a step, such as `step 0.1`."
        }
        Limit::Length => "Some plays are too long, or too unlikely, to be followed to their end.",
        Limit::Stalled => "There are too many different values to work out the chance of each.",
        _ => unreachable!(),
    }
}

pub(crate) fn fates(fates: &Fates) -> Block {
    let share = |chance: f64| match fates.games {
        None => format!("{} of plays{}", in_full(chance), one_in(chance).map_or(String::new(), |n| format!(" ({n})"))),
        Some(games) => format!("{} of {}", grouped((chance * games as f64).round() as u64), counted(games, "game")),
    };
    let mut sentences = Vec::new();
    if fates.dead_end > 0.0 {
        sentences.push(format!("Dead ends: {}. `minmaxer run` shows where a play meets one.", share(fates.dead_end)));
    }
    if fates.endless > 0.0 {
        sentences.push(format!("Never ending: {}. Check that each loop can end.", share(fates.endless)));
    }
    if !sentences.is_empty() || fates.finished == 0.0 {
        sentences.push(match fates.finished {
            0.0 if fates.games.is_some() => {
                "No game finished, so there are no odds to give. Some play still may.".into()
            }
            0.0 => "No play finishes, so there are no odds to give.".into(),
            finished => format!("What follows is over only those that finish: {}.", share(finished)),
        });
    }
    sentences.iter().flat_map(|sentence| prose(sentence)).collect()
}

pub(crate) fn rests(numbers: &[&MeasureOdds]) -> Block {
    let sentence = |measure: &&MeasureOdds| {
        let (name, rest) = (&measure.name, in_full(measure.rest));
        let (side, (value, _)) = match measure.tail {
            _ if measure.mean?.basis == Basis::AllButRest => {
                return Some(format!(
                    "The mean and spread of `{name}` leave out {rest} of plays, which were not followed."
                ));
            }
            _ if measure.mean?.spread.is_nan() => {
                return Some(format!(
                    "Rare plays make `{name}` so large that its spread is not known, and may have no limit."
                ));
            }
            _ if measure.rest < UNSEEN_REST => return None,
            Tail::Below => ("under", measure.distribution.first()?),
            _ => ("over", measure.distribution.last()?),
        };
        Some(format!("`{name}` is {side} {value} in {rest} of plays. Only its mean and spread tell how far."))
    };
    numbers.iter().filter_map(sentence).flat_map(|sentence| prose(&sentence)).collect()
}

pub(crate) fn what_grew(inexact: &Inexact) -> Block {
    let lines = inexact.growth.iter().take(MOST_VARIABLES).flat_map(|growth| {
        entry(&growth.variable, vec![format!("at least {}", counted(growth.values as u64, "value"))], ',')
    });
    let mut lines = headed("These variables made the exact working grow", lines.collect());
    if !lines.is_empty() {
        lines.extend(prose("Rounding or capping them lets more positions merge, which brings exact odds closer."));
    }
    lines
}
