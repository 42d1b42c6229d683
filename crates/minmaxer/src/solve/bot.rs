//! How a named bot does, to set beside the best play. Its best play is also where the search starts.

use std::sync::atomic::AtomicBool;

use minmaxer_answers::{Basis, BotScore, Diagnostic, Ending, Failure, Mean, Play, Shortfall, Value, build};
use minmaxer_game::Branch;
use minmaxer_playtest::{Batch, Summary, play_batch};

use super::means;
use super::scoring::Scoring;
use crate::engine::{Setback, Source, until_it_fits};
use crate::files::Files;
use crate::play::{Followed, follow};
use crate::policy::{BEST_BOT, Steering};
use crate::rules::Rules;
use crate::{Options, Replay};

/// Enough for a standard error of 3% of the scores' spread.
const GAMES: u64 = 1_000;
/// Fewer games are played where they are very long, since the search is waiting.
const MOST_STEPS: u64 = 5_000_000;

/// How a bot did, and its best play in the branches of the model without bots.
type Tried = (Shortfall, Option<Vec<Branch>>);

/// The rules with the bots in them. A lone bot in a game of two meets best play.
pub(super) fn compiled(files: &Files, open: &Rules, options: &Options) -> Result<Rules, Failure> {
    let opponent = (open.program.players == 2 && options.bots.len() == 1).then(|| BEST_BOT.to_string());
    Rules::compile(files, &Options { bots: options.bots.iter().cloned().chain(opponent).collect(), ..options.clone() })
}

/// For one player and no luck in the rules. `open` is the model without bots.
pub(super) fn without_luck(
    rules: &Rules,
    open: &Rules,
    options: &Options,
    stop: &AtomicBool,
) -> Result<Option<Tried>, Failure> {
    if open.program.players > 1 || open.program.has_luck() {
        return Ok(None);
    }
    let (score, best) = score(rules, options, stop).map_err(|failure| blamed(failure, rules))?;
    // A strategy has its own codes for options, so the play is carried over by name.
    let start = best.and_then(|play| follow(open, &Replay::from(&play), open.setup.seed, &[]).ok());
    Ok(Some((build!(Shortfall { bot: rules.setup.bots.join(","), score }), start.map(|followed| followed.path))))
}

/// The first player's mean score, exact where that is in reach.
pub(super) fn with_luck(
    rules: &Rules,
    options: &Options,
    steering: Option<&Steering<'_>>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Shortfall, Failure> {
    let measures = Vec::from_iter(rules.program.measures().into_iter().filter(|&name| name == "score"));
    let odds =
        means::odds_of(rules, options, steering, &measures, warnings).map_err(|failure| blamed(failure, rules))?;
    let score = match odds.measures.first().and_then(|score| score.mean) {
        None if measures.is_empty() => BotScore::Exact(Value::None),
        None => BotScore::DeadEnd { games: odds.fates.games.unwrap_or(1) },
        Some(Mean { value, basis: Basis::Sampled { games, stderr }, .. }) => {
            let all = odds.fates.games.unwrap_or(games);
            BotScore::Estimated {
                mean: value,
                stderr,
                games: all,
                dead_ends: (odds.fates.dead_end * all as f64).round() as u64,
            }
        }
        Some(Mean { value, .. }) => BotScore::Expected {
            mean: value,
            unfinished: odds.fates.dead_end + odds.fates.endless + odds.fates.unfollowed,
        },
    };
    Ok(build!(Shortfall { bot: rules.setup.bots.join(","), score }))
}

fn blamed(mut failure: Failure, rules: &Rules) -> Failure {
    if let (Some(_), Some(mistake)) = (&failure.play, failure.diagnostics.first_mut()) {
        mistake.notes.push(format!("this happened while the bot `{}` was playing", rules.setup.bots.join(",")));
    }
    failure
}

fn score(rules: &Rules, options: &Options, stop: &AtomicBool) -> Result<(BotScore, Option<Play>), Failure> {
    let Followed { play, terms, used_seed, .. } = play_once(rules, rules.setup.seed)?;
    if !used_seed {
        return Ok(match play.ending {
            Ending::Finished => (BotScore::Exact(terms.into_iter().next().unwrap_or(Value::None)), Some(play)),
            _ => (BotScore::DeadEnd { games: 1 }, None),
        });
    }
    // The search gives the same warnings.
    let source = Source { rules, program: &rules.program, switches: options.switches, halves: true };
    let summary = until_it_fits(source, &mut Vec::new(), |game, shortcuts| {
        let scoring = Scoring::new(rules, shortcuts);
        let score = |results: &[f64]| scoring.terms(results).first().and_then(Value::number).unwrap_or(0.0);
        let batch = Batch { seed: rules.setup.seed, games: GAMES, steps: MOST_STEPS, stop, score: &score };
        play_batch(game, &batch)
            .map_err(|spoiled| Setback::of_fault(spoiled.fault, || Ok(play_once(rules, spoiled.seed).map(|_| ())?)))
    })?;
    let Summary { games, dead_ends, score, best_seed } = summary;
    let (Some(mean), Some(seed)) = (score.value(), best_seed) else { return Ok((BotScore::DeadEnd { games }, None)) };
    let estimate = BotScore::Estimated { mean, stderr: score.standard_error(), games, dead_ends };
    Ok((estimate, Some(play_once(rules, seed)?.play)))
}

fn play_once(rules: &Rules, seed: u64) -> Result<Followed, Failure> {
    follow(rules, &Replay::default(), seed, &[])
}
