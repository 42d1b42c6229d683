//! Plays a run of games in batches, on all threads.
//!
//! A batch is a range of numbered games, and gives a summary. Batches go out in waves and merge in order, and what the
//! next wave is depends only on counts. So the answer is the same on any number of threads, in constant memory.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use minmaxer_answers::{Effort, Failure, Stopped};
use minmaxer_game::{Fault, Played, Playout, Random};
use minmaxer_playtest::{Bots, Counted, Stepped, Table, Totals};
use rayon::prelude::*;

use super::figures::is_tight;
use super::forms::Forms;
use super::inside::{Inside, Watcher};
use super::sampling::{explained, judged};
use crate::{Options, Progress};

/// The first wave is watched, and shows how long games are.
const FIRST_WAVE: u64 = 200;
const FIRST_BATCH: u64 = 25;
/// In choices and rolls. A batch of this many takes some milliseconds.
const BATCH_STEPS: u64 = 250_000;
const MOST_IN_BATCH: u64 = 1_000;
/// Watching is about ten times slower. The first games are watched, up to so many steps or games, and after them one
/// batch in so many, until those have come to ten times as many.
const WATCHED_STEPS: u64 = 1_000_000;
const MOST_WATCHED_FIRST: u64 = 20_000;
const WATCHED_SHARE: u64 = 500;
/// A wave's summaries are all in memory at once.
const MOST_BATCHES: u64 = 256;
const MOST_WATCHED_BATCHES: u64 = 32;
const MOST_TALLIES: u64 = 20_000;
/// With no number of games given, at least so many are played if there is time, so that rare things show.
const FEWEST_FOR_TIGHT: u64 = 100_000;

/// One way of seating the bots. Game number `n` has the one at `n` modulo how many there are.
pub(super) struct Rotation<'a> {
    pub names: Vec<String>,
    pub forms: &'a Forms,
    pub bots: Vec<&'a dyn Bots>,
    pub counted: Counted,
}

pub(super) struct Run<'a> {
    pub rotations: &'a [Rotation<'a>],
    pub options: &'a Options,
    pub games: Option<u64>,
    /// Whether each game takes so long that it is a batch by itself.
    pub is_slow: bool,
    /// Once either is raised, no game starts. With the first, those under way are given up too.
    pub stop: &'a AtomicBool,
    pub wind_down: &'a AtomicBool,
    /// Games and steps so far, of all runs of the question.
    pub done: &'a [AtomicU64; 2],
}

pub(super) struct Found {
    pub totals: Totals,
    pub inside: Inside,
    /// `None` if a flag was raised.
    pub stopped: Option<Stopped>,
}

struct Batch {
    games: Range<u64>,
    is_watched: bool,
}

impl Run<'_> {
    pub fn play(&self) -> Result<Found, Failure> {
        let (mut totals, mut inside) = (Totals::new(&self.rotations[0].counted).settled(), self.blank_inside());
        let (mut next, mut steps_a_game) = (0, None);
        let stopped = loop {
            let wave = self.wave(next, steps_a_game);
            next = wave.last().map_or(next, |batch| batch.games.end);
            let first_spoiled = AtomicU64::new(u64::MAX);
            let summaries: Vec<_> =
                wave.par_iter().with_max_len(1).map(|batch| self.batch(batch, &first_spoiled)).collect();
            for summary in summaries {
                let (more, watched) = summary.map_err(|(game, fault)| self.explained(game, fault))?;
                totals.merge(&more);
                watched.inspect(|watched| inside.merge(watched));
            }
            steps_a_game.get_or_insert(totals.steps / totals.games.max(1) + 1);
            if totals.games < next {
                break None;
            } else if self.games.is_some_and(|games| next >= games) {
                break Some(Stopped::Games);
            } else if self.options.work.is_some_and(|work| totals.steps + totals.games >= work) {
                break Some(Stopped::Work);
            } else if self.waits_for_tight() && next >= FEWEST_FOR_TIGHT && totals.numbers.iter().all(is_tight) {
                break Some(Stopped::Tight);
            }
        };
        Ok(Found { totals, inside, stopped })
    }

    fn waits_for_tight(&self) -> bool {
        self.games.is_none() && self.options.time.is_none() && self.options.work.is_none()
    }

    fn wave(&self, first: u64, steps_a_game: Option<u64>) -> Vec<Batch> {
        let all = self.games.unwrap_or(u64::MAX);
        let watches_all = self.rotations.iter().any(|rotation| !rotation.bots.is_empty());
        let (size, watched_first, games) = match steps_a_game {
            None => (FIRST_BATCH, FIRST_WAVE, FIRST_WAVE),
            Some(steps) => {
                let size = (BATCH_STEPS / steps).clamp(1, MOST_IN_BATCH);
                let watched_first = (WATCHED_STEPS / steps).min(MOST_WATCHED_FIRST);
                let tallies = self.rotations[0].forms.columns.len() as u64 + 1;
                let most = if watches_all || first < watched_first { MOST_WATCHED_BATCHES } else { MOST_BATCHES };
                let batches = most.min(MOST_TALLIES / tallies).max(4);
                let games =
                    if self.games.is_some() { batches * size } else { (batches * size).min(first.max(8 * size)) };
                let left = self.options.work.map_or(u64::MAX, |work| (work / steps).saturating_sub(first).max(1));
                (size, watched_first, if self.is_slow { FIRST_WAVE } else { games }.min(left))
            }
        };
        let size = if self.is_slow { 1 } else { size.min(all / 16).max(1) };
        let end = all.min(first + games);
        let batch = |start: u64| {
            let is_picked = (start / size).is_multiple_of(WATCHED_SHARE) && start < 10 * watched_first * WATCHED_SHARE;
            Batch { games: start..end.min(start + size), is_watched: watches_all || start < watched_first || is_picked }
        };
        (first..end).step_by(size as usize).map(batch).collect()
    }

    fn blank_inside(&self) -> Inside {
        let sites = &self.rotations[0].forms.stepping.game().shape().sites;
        Inside::new(sites.iter().map(|site| site.decision as usize + 1).max().unwrap_or(0))
    }

    /// An error is the first game that went wrong. Batches after one that has are left unplayed.
    fn batch(&self, batch: &Batch, first_spoiled: &AtomicU64) -> Result<(Totals, Option<Inside>), (u64, Fault)> {
        let (mut totals, mut inside) = (Totals::new(&self.rotations[0].counted), None);
        let (count, mut spoiled) = (self.rotations.len() as u64, None::<(u64, Fault)>);
        for first in
            batch.games.clone().take(count as usize).filter(|&first| first < first_spoiled.load(Ordering::Relaxed))
        {
            let (rotation, end) =
                (&self.rotations[(first % count) as usize], spoiled.map_or(batch.games.end, |own| own.0));
            let (forms, games) = (rotation.forms, (first..end).step_by(count as usize));
            let outcome = match if batch.is_watched { None } else { forms.quick(self.options) } {
                Some(quick) => {
                    let (mut runner, results) = (quick.runner(), forms.quick_results());
                    self.each(games, rotation, results, &mut totals, |seed, results| runner.play(None, seed, results))
                }
                None => {
                    // Without machine code, games are watched that would not be. The answer must not show it.
                    let mut unwanted = self.blank_inside();
                    let inside = if batch.is_watched {
                        inside.get_or_insert_with(|| self.blank_inside())
                    } else {
                        &mut unwanted
                    };
                    self.watch(games, rotation, &mut totals, inside)
                }
            };
            spoiled = outcome.err().or(spoiled);
        }
        if let Some(spoiled) = spoiled {
            first_spoiled.fetch_min(batch.games.end, Ordering::Relaxed);
            return Err(spoiled);
        }
        let [games, steps] = [(0, totals.games), (1, totals.steps)]
            .map(|(at, more)| self.done[at].fetch_add(more, Ordering::Relaxed) + more);
        if let Some(listener) = &self.options.listener {
            (listener.0)(&Progress { effort: Effort { steps, positions: 0 }, games, ..Progress::default() });
        }
        Ok((totals.settled(), inside))
    }

    fn watch(
        &self,
        games: impl Iterator<Item = u64>,
        rotation: &Rotation<'_>,
        totals: &mut Totals,
        inside: &mut Inside,
    ) -> Result<(), (u64, Fault)> {
        let (forms, game, seats) = (rotation.forms, rotation.forms.stepping.game(), &rotation.counted.seats);
        let (mut table, mut watcher) =
            (Table::new(Stepped { game, bots: &rotation.bots }), Watcher::new(&forms.watched, game, inside));
        let shared =
            forms.columns.iter().find(|column| column.name == "score" && !forms.rules.program.goal.terms.is_empty());
        let place = |seat: u32| seats.clone().nth(seat as usize).or(shared.map(|column| column.results.start));
        self.each(games, rotation, game.shape().results, totals, |seed, results| {
            let played = table.watched(seed, results, &mut watcher)?;
            watcher.end_game(results, |seat| place(seat).filter(|_| played.finished).map(|result| results[result]));
            Ok(played)
        })?;
        watcher.finish();
        Ok(())
    }

    fn each(
        &self,
        games: impl Iterator<Item = u64>,
        rotation: &Rotation<'_>,
        results: usize,
        totals: &mut Totals,
        mut play: impl FnMut(u64, &mut [f64]) -> Result<Played, Fault>,
    ) -> Result<(), (u64, Fault)> {
        let (seed, players) = (self.options.seed_or_default(), rotation.forms.rules.program.players);
        let mut results = vec![0.0; results];
        for game in games {
            if game > 0 && (self.stop.load(Ordering::Relaxed) || self.wind_down.load(Ordering::Relaxed)) {
                break;
            }
            results.fill(0.0);
            match play(Random::seed_of_play(seed, game), &mut results) {
                Err(Fault::Foreign) if self.stop.load(Ordering::Relaxed) => break,
                played => totals.add(
                    &rotation.counted,
                    game,
                    judged(played, players).map_err(|fault| (game, fault))?,
                    &results,
                ),
            }
        }
        Ok(())
    }

    fn explained(&self, game: u64, fault: Fault) -> Failure {
        let rotation = &self.rotations[(game % self.rotations.len() as u64) as usize];
        let seed = Random::seed_of_play(self.options.seed_or_default(), game);
        let mut failure = explained(&rotation.forms.rules, &rotation.bots, seed, fault);
        failure.play.iter_mut().for_each(|play| play.setup.bots.clone_from(&rotation.names));
        failure
    }
}
