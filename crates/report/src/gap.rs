//! How far a bot's score is from the best one.

use minmaxer_answers::{BotScore, Value, Verdict};

/// Positive where the bot does worse, whether the model maximizes or minimizes. `None` if either has no score.
#[warn(clippy::wildcard_enum_match_arm)]
pub(crate) fn gap(verdict: &Verdict, bot: &BotScore) -> Option<Value> {
    let bot = match bot {
        BotScore::Exact(score) => score,
        BotScore::Expected { mean, .. } | BotScore::Estimated { mean, .. } => &Value::Real(*mean),
        BotScore::DeadEnd { .. } => return None,
        _ => unreachable!(),
    };
    let score = &verdict.score()?;
    let (higher, lower) = if minimizes(verdict) { (bot, score) } else { (score, bot) };
    if let (Value::Whole(higher), Value::Whole(lower)) = (higher, lower)
        && let Some(gap) = higher.checked_sub(*lower)
    {
        return Some(Value::Whole(gap));
    }
    let (higher, lower) = (higher.number()?, lower.number()?);
    // Reals this close are equal in the language, and a policy's mean is proven no nearer than the second figure.
    let size = higher.abs().max(lower.abs());
    let allowance = if verdict.policy().is_some() { 2e-9 * size.max(1.0) } else { (1e-12 * size).clamp(1e-12, 1e-6) };
    Some(Value::Real(if (higher - lower).abs() < allowance { 0.0 } else { higher - lower }))
}

pub(crate) fn minimizes(verdict: &Verdict) -> bool {
    verdict.best().map(|best| best.minimizes).or(verdict.policy().map(|best| best.minimizes)).unwrap_or(false)
}
