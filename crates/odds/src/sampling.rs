//! Estimated odds, from seeded plays.
//!
//! Plays are made in batches on all threads, and counted one by one in the order of their seeds. The sizes of batches
//! follow from counted steps, so the answer is the same on any number of threads.

use std::sync::atomic::Ordering;

use minmaxer_game::{Game, Random};
use minmaxer_playtest::Mean;
use minmaxer_solve::{Effort, Obstacle};
use rayon::prelude::*;

use crate::playing::{Ending, Playing};
use crate::question::{Column, Distribution, Fates, Kind, Moments, Sampled, SampledColumn, Settings};
use crate::sums::{of_numbers, of_rows};
use crate::table::Rows;

/// Play goes on for so many steps, or games, even after a stop. There is then nearly always something to show.
const LEAST_STEPS: u64 = 100_000;
const LEAST_GAMES: u64 = 1_000;
/// About a millisecond.
const BATCH_STEPS: u64 = 20_000;
const MOST_BATCHES: u64 = 64;
/// The results that one batch holds.
const BATCH_RESULTS: usize = 8_192;
/// The most values in all distributions together.
const MOST_VALUES: usize = 100_000;

/// Plays until the work is done, `stop` is raised, or there have been `games`. It runs in the current `rayon` pool.
pub fn sampled_odds(
    game: &dyn Game,
    columns: &[Column],
    games: u64,
    settings: &Settings<'_>,
) -> Result<Sampled, Obstacle> {
    let width = game.shape().results;
    let most_values = (MOST_VALUES.min(settings.memory / 200) / columns.len().max(1)).max(1_000);
    let mut counts: Vec<Counts<'_>> = columns.iter().map(|column| Counts::new(column, settings, most_values)).collect();
    let (mut played, mut steps, mut endings) = (0u64, 0u64, [0u64; 3]);
    while played < games && (played == 0 || steps < settings.work) {
        let is_owed = steps < LEAST_STEPS && played < LEAST_GAMES;
        if !is_owed && settings.stop.load(Ordering::Relaxed) {
            break;
        }
        // The number of games at most doubles, since the length of a play is known only roughly.
        let steps_each = steps.div_ceil(played.max(1)).max(1);
        let size = (BATCH_STEPS / steps_each).clamp(1, (BATCH_RESULTS / width.max(1)).max(1) as u64);
        let affordable = settings.work.saturating_sub(steps) / steps_each;
        let last = games.min(played + affordable.min(played).min(size * MOST_BATCHES).max(1));
        let firsts: Vec<u64> = (played..last).step_by(size as usize).collect();
        let play = |&first: &u64| batch(game, first..last.min(first + size), settings, is_owed);
        for batch in firsts.par_iter().map(play).collect::<Vec<_>>() {
            // Dropping only the plays that a stop cut short would favor the brief ones, so all that follow go too.
            let Some(batch) = batch? else { break };
            for (play, &ending) in batch.endings.iter().enumerate() {
                endings[ending as usize] += 1;
                if ending == Ending::Finished {
                    counts.iter_mut().for_each(|counts| counts.add(&batch.results[play * width..]));
                }
            }
            (played, steps) = (played + batch.endings.len() as u64, steps + batch.steps);
            (settings.report)(batch.steps);
        }
    }
    let [finished, dead_end, unfollowed] = endings.map(|count| count as f64 / played.max(1) as f64);
    Ok(Sampled {
        games: played,
        finished: endings[Ending::Finished as usize],
        fates: Fates { finished, dead_end, endless: 0.0, unfollowed },
        columns: counts.into_iter().map(Counts::finish).collect(),
        effort: Effort { steps, positions: 0 },
    })
}

#[derive(Default)]
struct Batch {
    endings: Vec<Ending>,
    results: Vec<f64>,
    steps: u64,
}

/// `None` after a stop, unless the plays are owed.
fn batch(
    game: &dyn Game,
    plays: std::ops::Range<u64>,
    settings: &Settings<'_>,
    is_owed: bool,
) -> Result<Option<Batch>, Obstacle> {
    let (mut playing, mut batch) = (Playing::new(game), Batch::default());
    let goes_on = || is_owed || !settings.stop.load(Ordering::Relaxed);
    for play in plays {
        batch.endings.push(playing.play(Random::seed_of_play(settings.seed, play), |_, _, _| goes_on())?);
        batch.results.extend(&playing.results);
        if !goes_on() {
            return Ok(None);
        }
    }
    Ok(Some(Batch { steps: playing.steps, ..batch }))
}

struct Counts<'a> {
    column: &'a Column,
    mean: Mean,
    games: u64,
    values: Rows,
    hits: Vec<u64>,
    most_values: usize,
}

impl<'a> Counts<'a> {
    fn new(column: &'a Column, settings: &Settings<'_>, most_values: usize) -> Self {
        let most_values =
            if settings.distributions { most_values / column.results.len().div_ceil(16).max(1) } else { 0 };
        let values = Rows::new(column.results.len());
        Counts { column, mean: Mean::default(), games: 0, values, hits: Vec::new(), most_values }
    }

    #[inline]
    fn add(&mut self, results: &[f64]) {
        let own = &results[self.column.results.clone()];
        self.games += 1;
        if self.column.kind != Kind::Other {
            self.mean.add(own[0]);
        }
        if self.hits.len() < self.most_values {
            let number = self.values.number(own) as usize;
            self.hits.resize(self.values.len(), 0);
            self.hits[number] += 1;
        }
    }

    fn finish(self) -> SampledColumn {
        let (games, error) = (self.games as f64, self.mean.standard_error());
        let moments = self.mean.value().map(|mean| Moments { mean, spread: error.unwrap_or(0.0) * games.sqrt() });
        let standard_error = match (self.column.kind, moments) {
            // Two more hits and two more misses keep a rare or unseen event from looking certain (Agresti and Coull,
            // "Approximate Is Better than 'Exact' for Interval Estimation of Binomial Proportions", 1998).
            (Kind::Truth, Some(Moments { mean, .. })) => {
                let share = (mean * games + 2.0) / (games + 4.0);
                Some((share * (1.0 - share) / (games + 4.0)).sqrt())
            }
            _ => error.filter(|&error| error > 0.0),
        };
        let counted: u64 = self.hits.iter().sum();
        let (width, hits) = (self.column.results.len(), self.hits.iter().map(|&hits| hits as f64).enumerate());
        let cells = |number: usize| (0..width).map(|place| self.values.cell(number, place)).collect();
        let mut distribution: Distribution = match width {
            1 => of_numbers(hits.map(|(number, hits)| (self.values.cell(number, 0), hits)).collect()),
            _ => of_rows(hits.map(|(number, hits)| (cells(number), hits)).collect()),
        };
        distribution.chances.iter_mut().for_each(|hits| *hits /= counted as f64);
        SampledColumn { moments, standard_error, distribution, games: counted }
    }
}
