//! Sizes up a large game from a few plays, so that a hopeless one is given up at once. No exact odds depend on it.
//!
//! Where plays seldom meet the same position twice, there are many. The count is Chao's lower bound ("Nonparametric
//! Estimation of the Number of Classes in a Population", 1984), taken apart for each number of steps into play.

use std::sync::atomic::Ordering;

use minmaxer_game::{Game, Random, Site};
use minmaxer_solve::hash::hash_bytes;
use minmaxer_solve::{Growth, Obstacle, growth_among};

use crate::playing::Playing;
use crate::question::Settings;

const MOST_STEPS: usize = 300_000;
/// About so many bytes of positions are read for the values of their variables.
const VARIABLE_BYTES: usize = 1 << 20;
/// Those are spread over so many of the steps.
const FIRST_STEPS: usize = 50_000;

pub struct Survey {
    /// Likely far fewer than there are.
    pub positions: f64,
    pub growth: Vec<Growth>,
    pub steps: u64,
}

/// With `is_brief`, it takes a few milliseconds whatever the stop flag says, and is good only for the growth.
pub fn survey(game: &dyn Game, settings: &Settings<'_>, is_brief: bool) -> Result<Survey, Obstacle> {
    let shape = game.shape();
    let most = if is_brief { MOST_STEPS / 60 } else { MOST_STEPS.min(settings.memory / 64) };
    let most = (most / (1 + shape.size / 1024)).min(settings.work as usize / 8).max(16);
    // An odd stride does not fall in step with rounds of two or four pauses.
    let stride = (most.min(FIRST_STEPS) * shape.size.max(32) / VARIABLE_BYTES) | 1;
    let mut seen: Vec<(u64, u32)> = Vec::new();
    let mut sample = Vec::new();
    let mut playing = Playing::new(game);
    let is_stopped = || !is_brief && settings.stop.load(Ordering::Relaxed);
    for play in 0.. {
        if playing.steps >= most as u64 || is_stopped() {
            break;
        }
        playing.play(Random::seed_of_play(settings.seed, play), |steps, site: Site, at| {
            if seen.len() < FIRST_STEPS && seen.len().is_multiple_of(stride) {
                sample.push((site.0 as usize, at.to_vec()));
            }
            seen.push((hash_bytes(0, at), steps as u32));
            seen.len() < most && !is_stopped()
        })?;
    }
    let growth = growth_among(shape, sample.iter().map(|(site, at)| (*site, &at[..])));
    Ok(Survey { positions: positions(seen), growth, steps: playing.steps })
}

fn positions(mut seen: Vec<(u64, u32)>) -> f64 {
    seen.sort_unstable();
    // For each number of steps, the positions that were met once, twice and more often.
    let mut counts: Vec<[f64; 3]> = Vec::new();
    for same in seen.chunk_by(|one, next| one.0 == next.0) {
        let steps = same[0].1 as usize;
        counts.resize(counts.len().max(steps + 1), [0.0; 3]);
        counts[steps][same.len().min(3) - 1] += 1.0;
    }
    counts.iter().map(|[once, twice, more]| once + twice + more + once * (once - 1.0) / (2.0 * (twice + 1.0))).sum()
}
