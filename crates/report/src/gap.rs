//! How far a bot's score is from the best one.

use minmaxer_answers::{BestPlay, BotScore, Value};

/// Positive where the bot does worse, whether the model maximizes or minimizes. `None` if either has no score.
pub(crate) fn gap(best: &BestPlay, bot: &BotScore) -> Option<Value> {
    let bot = match bot {
        BotScore::Exact(score) => score,
        BotScore::Estimated { mean, .. } => &Value::Real(*mean),
        BotScore::DeadEnd { .. } => return None,
    };
    let score = best.terms.first()?;
    let (higher, lower) = if best.minimizes { (bot, score) } else { (score, bot) };
    if let (Value::Whole(higher), Value::Whole(lower)) = (higher, lower)
        && let Some(gap) = higher.checked_sub(*lower)
    {
        return Some(Value::Whole(gap));
    }
    let (higher, lower) = (higher.number()?, lower.number()?);
    // Reals this close are equal in the language.
    let allowance = (1e-12 * higher.abs().max(lower.abs())).clamp(1e-12, 1e-6);
    Some(Value::Real(if (higher - lower).abs() < allowance { 0.0 } else { higher - lower }))
}
