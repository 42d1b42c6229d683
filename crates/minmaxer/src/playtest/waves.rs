//! Cuts a run of games into batches, and those into waves. The cuts depend only on counts.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::batches::Run;

/// The first wave is watched, and shows how long games are.
const FIRST_WAVE: u64 = 200;
const FIRST_BATCH: u64 = 25;
/// In choices and rolls. A batch of this many takes some milliseconds.
const BATCH_STEPS: u64 = 250_000;
const MOST_IN_BATCH: u64 = 1_000;
/// Watching is ten to twenty times slower. The first games are watched, up to so many steps or games, and after them one
/// batch in so many, until those have come to ten times as many.
const WATCHED_STEPS: u64 = 1_000_000;
const MOST_WATCHED_FIRST: u64 = 20_000;
/// That is then up to 2% of a long run.
const WATCHED_SHARE: u64 = 1_000;
/// A wave's summaries are all in memory at once.
const MOST_BATCHES: u64 = 256;
const MOST_WATCHED_BATCHES: u64 = 32;
const MOST_TALLIES: u64 = 20_000;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Batch {
    pub games: Range<u64>,
    pub is_watched: bool,
}

impl Run<'_> {
    /// The one that starts at this game. Each game of a bot that searches is a batch by itself.
    pub fn wave(&self, first: u64, steps_a_game: Option<u64>) -> Vec<Batch> {
        let all = self.options.games.unwrap_or(u64::MAX);
        let watches_all = self.rotations.iter().any(|rotation| !rotation.bots.is_empty());
        let (size, watched_first, games) = match steps_a_game {
            None => (FIRST_BATCH, FIRST_WAVE, FIRST_WAVE),
            Some(steps) => {
                let size = (BATCH_STEPS / steps).clamp(1, MOST_IN_BATCH);
                let watched_first = (WATCHED_STEPS / steps).min(MOST_WATCHED_FIRST);
                let tallies = self.rotations[0].forms.columns.len() as u64 + 1;
                let most = if watches_all || first < watched_first { MOST_WATCHED_BATCHES } else { MOST_BATCHES };
                let batches = most.min(MOST_TALLIES / tallies).max(4);
                let games = if self.options.games.is_some() {
                    batches * size
                } else {
                    (batches * size).min(first.max(8 * size))
                };
                let left = self.options.work.map_or(u64::MAX, |work| (work / steps).saturating_sub(first).max(1));
                (size, watched_first, if self.options.has_slow_games() { FIRST_WAVE } else { games }.min(left))
            }
        };
        let size = if self.options.has_slow_games() { 1 } else { size.min(all / 16).max(1) };
        let end = all.min(first + games);
        let batch = |start: u64| {
            let is_picked = (start / size).is_multiple_of(WATCHED_SHARE) && start < 10 * watched_first * WATCHED_SHARE;
            let games = start..end.min(start + size);
            Batch { is_watched: watches_all || start.midpoint(games.end) < watched_first || is_picked, games }
        };
        (first..end).step_by(size as usize).map(batch).collect()
    }
}

/// The number of the next wave's first game.
pub(super) fn end_of(wave: &[Batch]) -> u64 {
    wave.last().map_or(0, |batch| batch.games.end)
}
