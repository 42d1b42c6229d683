//! How a named bot compares with the best play.

use minmaxer_answers::{BotScore, Shortfall, Value, Verdict};

use super::layout::{Block, prose};
use super::words::{counted, grouped, rounded, tidied};
use crate::gap::{gap, minimizes};

#[warn(clippy::wildcard_enum_match_arm)]
pub(crate) fn shortfall(shortfall: &Shortfall, verdict: &Verdict) -> Block {
    let is_unscored = (verdict.best().is_some() || verdict.policy().is_some()) && verdict.score().is_none();
    let compared = comparison(&shortfall.score, verdict).unwrap_or_default();
    let result = match shortfall.score {
        BotScore::DeadEnd { games: 1 } => "runs into a dead end.".to_string(),
        BotScore::DeadEnd { games } => format!("runs into a dead end in all {}.", counted(games, "game")),
        BotScore::Exact(ref score) if is_unscored || score.number().is_none() => "makes an allowed play.".to_string(),
        BotScore::Exact(ref score) => format!("scores {score}{compared}."),
        BotScore::Expected { mean, unfinished } => {
            let left_out = match unfinished {
                0.0 => String::new(),
                _ => {
                    format!(" That leaves out the {}% of its plays that do not finish.", rounded(100.0 * unfinished, 3))
                }
            };
            format!("averages {}{compared}.{left_out}", rounded(mean, 7))
        }
        BotScore::Estimated { games, dead_ends, .. } if is_unscored => {
            format!(
                "makes an allowed play in {} of {}.",
                grouped(games.saturating_sub(dead_ends)),
                counted(games, "game")
            )
        }
        BotScore::Estimated { mean, stderr, games, dead_ends } => {
            let left_out = match dead_ends {
                0 => String::new(),
                _ => format!(" It leaves out the {} that ran into a dead end.", grouped(dead_ends)),
            };
            let trust = match stderr {
                Some(stderr) => format!("with a standard error of {}", rounded(stderr, 2)),
                None => "and may be far off".to_string(),
            };
            let (mean, games) = (rounded(mean, 6), counted(games, "game"));
            format!("averages {mean}{compared}. That is an estimate from {games}, {trust}.{left_out}")
        }
        _ => unreachable!(),
    };
    match shortfall.bot.split_once(',') {
        Some((first, second)) => prose(&format!("As Player 1 against `{second}`, the bot `{first}` {result}")),
        None => prose(&format!("The bot `{}` {result}", shortfall.bot)),
    }
}

/// Such as ", which is 5 (0.46%) short of the best".
fn comparison(bot: &BotScore, verdict: &Verdict) -> Option<String> {
    let target = if verdict.status() == "proven" { "the best" } else { "the best found" };
    let gap = gap(verdict, bot)?;
    let (amount, score) = (gap.number()?, verdict.score()?.number()?);
    if amount == 0.0 {
        let caveat = if verdict.best().is_some_and(|best| best.terms.len() > 1) { ", tie-breaks aside" } else { "" };
        return Some(format!(", which equals {target}{caveat}"));
    }
    let size = match gap {
        Value::Whole(whole) => whole.unsigned_abs().to_string(),
        _ => tidied(&Value::Real(amount.abs())).to_string(),
    };
    let percent = (100.0 * amount / score).abs();
    let digits = if percent < 1.0 { 2 } else { 3 };
    let share = if percent.is_finite() { format!(" ({}%)", rounded(percent, digits)) } else { String::new() };
    let relation = match (amount > 0.0, minimizes(verdict)) {
        (true, false) => "short of",
        (true, true) => "above",
        (false, _) => "better than",
    };
    Some(format!(", which is {size}{share} {relation} {target}"))
}
