//! How much skill matters: a ladder on which each search budget plays the one that is half its size.
//!
//! The idea is Lantz, Isaksen, Jaffe, Nealen and Togelius's strategy ladder ("Depth in Strategic Games", 2017).

use std::time::{Duration, Instant};

use minmaxer_answers::{Failure, Figure, Playtest, Rung, Stopped, build};

use super::figures::is_clear;
use crate::Options;
use crate::rules::RANDOM_BOT;
use crate::seating::{SEARCH_BOT, budget};

const LEAST_BUDGET: u64 = 8;
const USUAL_TOP: u64 = 1_024;
const USUAL_GAMES: u64 = 200;
const MOST_GAMES: u64 = 2_000;
/// With no number of games given, no rung starts after this long.
const USUAL_TIME: Duration = Duration::from_secs(15);

/// `play` plays so many games with these bots, rotated, from a seed. `has_rivals` if the seats have their own scores.
pub(super) fn ladder(
    options: &Options,
    players: usize,
    has_rivals: bool,
    mut play: impl FnMut(Vec<String>, u64, u64) -> Result<Playtest, Failure>,
) -> Result<Vec<Rung>, Failure> {
    let top =
        options.bots.iter().filter_map(|bot| budget(bot).ok().flatten()).max().unwrap_or(USUAL_TOP).max(LEAST_BUDGET);
    let budgets =
        std::iter::successors(Some(LEAST_BUDGET), |budget| Some(2 * budget)).take_while(|&budget| budget <= top);
    let bots: Vec<String> =
        [RANDOM_BOT.to_string()].into_iter().chain(budgets.map(|budget| format!("{SEARCH_BOT}:{budget}"))).collect();
    let games = options.games.map_or(USUAL_GAMES, |games| games.min(MOST_GAMES)).next_multiple_of(players as u64);
    let (started, mut rungs) = (Instant::now(), Vec::<Rung>::new());
    for (step, bot) in bots.iter().enumerate().skip(has_rivals.into()) {
        if options.games.is_none() && options.time.is_none() && started.elapsed() > USUAL_TIME {
            break;
        }
        let against = has_rivals.then(|| bots[step - 1].clone());
        let seats = std::iter::once(bot).chain(against.iter().cycle().take(players - 1)).cloned().collect();
        // Each rung has luck of its own, so that two of them can be compared as independent.
        let played = play(seats, games, options.seed_or_default().wrapping_add(1 + step as u64))?;
        if played.stopped != Stopped::Games {
            break;
        }
        let (score, lead) = match played.bots.first() {
            Some(own) => (Some(own.score), Some(own.lead)),
            None => {
                let score = played.figure("score").or(played.figure("score[1]"));
                (score, score.zip(rungs.last().and_then(|below| below.score)).and_then(difference))
            }
        };
        let is_clear = lead.is_some_and(|lead| is_clear(&lead, played.games - played.dead_ends, 1));
        rungs.push(build!(Rung {
            bot: bot.clone(),
            against,
            games,
            dead_ends: played.dead_ends,
            score,
            lead,
            is_clear
        }));
    }
    Ok(rungs)
}

fn difference((upper, lower): (Figure, Figure)) -> Option<Figure> {
    let (mean, stderr) = (upper.mean - lower.mean, libm::hypot(upper.stderr?, lower.stderr?));
    let reach = |figure: Figure| figure.interval.map_or(0.0, |(low, high)| (high - low) / 2.0);
    let reach = libm::hypot(reach(upper), reach(lower));
    Some(build!(Figure { mean, stderr: Some(stderr), interval: (reach > 0.0).then_some((mean - reach, mean + reach)) }))
}
