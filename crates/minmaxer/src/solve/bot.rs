//! How a named bot does, to set beside the best play. Its best play is also where the search starts.

use std::sync::atomic::AtomicBool;

use minmaxer_answers::{BotScore, Ending, Failure, Play, Shortfall, Value};
use minmaxer_game::Branch;
use minmaxer_playtest::{Batch, Summary, play_batch};

use super::scoring::Scoring;
use crate::engine::{Setback, Source, until_it_fits};
use crate::files::Files;
use crate::play::{Followed, follow};
use crate::rules::Rules;
use crate::{Options, Replay};

/// Enough for a standard error of 3% of the scores' spread.
const GAMES: u64 = 1_000;
/// Fewer games are played where they are very long, since the search is waiting.
const MOST_STEPS: u64 = 5_000_000;

/// `open` is the model without bots. Gives the bot's best play too, in the branches of that.
pub(super) fn shortfall(
    files: &Files,
    open: &Rules,
    options: &Options,
    stop: &AtomicBool,
) -> Result<(Shortfall, Option<Vec<Branch>>), Failure> {
    let rules = Rules::compile(files, options)?;
    let bot = options.bots.join(",");
    let (score, best) = score(&rules, options, stop).map_err(|mut failure| {
        if let (Some(_), Some(mistake)) = (&failure.play, failure.diagnostics.first_mut()) {
            mistake.notes.push(format!("this happened while the bot `{bot}` was playing"));
        }
        failure
    })?;
    // A strategy has its own codes for options, so the play is carried over by name.
    let start = best.and_then(|play| follow(open, &Replay::from(&play), open.setup.seed).ok());
    Ok((Shortfall { bot, score }, start.map(|followed| followed.path)))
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
    let followed = follow(rules, &Replay::default(), seed)?;
    match followed.first_luck {
        Some(site) => Err(super::luck(rules, site)),
        None => Ok(followed),
    }
}
