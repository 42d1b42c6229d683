//! Plays a run of games in batches, on all threads.
//!
//! A batch is a range of numbered games, and gives a summary. Batches go out in waves and merge in order, and what the
//! next wave is depends only on counts. So the answer is the same on any number of threads, in constant memory.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::Receiver;

use minmaxer_answers::{Effort, Failure, Stopped, build};
use minmaxer_game::{Fault, Played, Playout, Random};
use minmaxer_playtest::{Bots, Counted, Record, Stepped, Table, Totals};
use rayon::prelude::*;

use super::figures::is_tight;
use super::forms::Forms;
use super::inside::{Inside, Watcher};
use super::remote::{Summary, played_ahead};
use super::sampling::{explained, judged};
use super::waves::{Batch, end_of};
use crate::cluster::Link;
use crate::{Options, Progress};

/// With no number of games given, at least so many are played if there is time, so that rare things show.
const FEWEST_FOR_TIGHT: u64 = 100_000;
/// So many games are played before they are counted, unless their results would not stay in the nearest cache.
const MOST_GAMES_WAITING: usize = 64;
const MOST_RESULTS_WAITING: usize = 1_024;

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
    /// The cluster, and where the searches of its bots are counted.
    pub remote: Option<(&'a Link, Option<&'a Record>)>,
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

impl Run<'_> {
    pub fn play(&self) -> Result<Found, Failure> {
        let totals = Totals::new(&self.rotations[0].counted).settled();
        let mut found = Found { totals, inside: self.blank_inside(), stopped: None };
        // Unless games are slow, the first wave is over before a cluster could have started on it.
        let (first, is_slow) = (self.wave(0, None), self.options.has_slow_games());
        let (next, count) = (end_of(&first), first.len() as u64);
        if self.play_waves(std::iter::once(first), is_slow, Some(count), &mut found)? {
            return Ok(found);
        }
        let steps_a_game = Some(found.totals.steps / found.totals.games.max(1) + 1);
        let second = self.wave(next, steps_a_game);
        let count = self.options.games.zip(second.first()).map(|(all, one)| (all - next) / (one.games.end - next));
        let later = |wave: &Vec<Batch>| Some(self.wave(end_of(wave), steps_a_game)).filter(|wave| !wave.is_empty());
        self.play_waves(std::iter::successors(Some(second), later), true, count, &mut found)?;
        Ok(found)
    }

    /// Says whether the run is over. `count` is about how many batches there are.
    fn play_waves(
        &self,
        waves: impl Iterator<Item = Vec<Batch>> + Clone + Send,
        may_travel: bool,
        count: Option<u64>,
        found: &mut Found,
    ) -> Result<bool, Failure> {
        let mut play = |ahead: Option<&Receiver<_>>| {
            for wave in waves.clone() {
                self.play_wave(&wave, ahead, found)?;
                let is_cut = found.totals.games < end_of(&wave);
                found.stopped = self.reason_to_stop(&found.totals).filter(|_| !is_cut);
                if is_cut || found.stopped.is_some() {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        let Some((link, _)) = self.remote.filter(|_| may_travel) else { return play(None) };
        let batches = (waves.clone().flatten(), count);
        played_ahead((link, self.options), batches, &|| self.is_stopped(), |ahead| play(Some(ahead)))
    }

    fn play_wave(
        &self,
        wave: &[Batch],
        ahead: Option<&Receiver<Option<Summary>>>,
        found: &mut Found,
    ) -> Result<(), Failure> {
        let arrived = |_| {
            let (totals, inside, record) = ahead?.recv().ok()??;
            self.remote.and_then(|(_, own)| own).inspect(|own| own.add(&record));
            self.report(&totals);
            Some((totals, inside))
        };
        let (arrived, first_spoiled) = (Vec::from_iter(wave.iter().map(arrived)), AtomicU64::new(u64::MAX));
        let summary = |(batch, arrived): (_, Option<_>)| arrived.map_or_else(|| self.batch(batch, &first_spoiled), Ok);
        for summary in wave.par_iter().zip(arrived).with_max_len(1).map(summary).collect::<Vec<_>>() {
            let (more, watched) = summary.map_err(|(game, fault)| self.explained(game, fault))?;
            found.totals.merge(&more);
            watched.inspect(|watched| found.inside.merge(watched));
        }
        Ok(())
    }

    /// After a whole wave.
    fn reason_to_stop(&self, totals: &Totals) -> Option<Stopped> {
        if self.options.games.is_some_and(|games| totals.games >= games) {
            Some(Stopped::Games)
        } else if self.options.work.is_some_and(|work| totals.steps + totals.games >= work) {
            Some(Stopped::Work)
        } else {
            let may_be_tight = self.waits_for_tight() && totals.games >= FEWEST_FOR_TIGHT;
            (may_be_tight && totals.numbers.iter().all(is_tight)).then_some(Stopped::Tight)
        }
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed) || self.wind_down.load(Ordering::Relaxed)
    }

    fn report(&self, more: &Totals) {
        let [games, steps] = [(0, more.games), (1, more.steps)]
            .map(|(at, more)| self.done[at].fetch_add(more, Ordering::Relaxed) + more);
        if let Some(listener) = &self.options.listener {
            (listener.0)(&Progress { effort: build!(Effort { steps, positions: 0 }), games, ..Progress::default() });
        }
    }

    fn waits_for_tight(&self) -> bool {
        self.options.games.is_none() && self.options.time.is_none() && self.options.work.is_none()
    }

    fn blank_inside(&self) -> Inside {
        let sites = &self.rotations[0].forms.stepping.game().shape().sites;
        Inside::new(sites.iter().map(|site| site.decision as usize + 1).max().unwrap_or(0))
    }

    /// An error is the first game that went wrong. Batches after one that has are left unplayed.
    pub fn batch(&self, batch: &Batch, first_spoiled: &AtomicU64) -> Result<(Totals, Option<Inside>), (u64, Fault)> {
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
        self.report(&totals);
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
        // Results that are read, or added to, just after they were written in other widths stall the processor.
        let (at_once, mut plays) = ((MOST_RESULTS_WAITING / results.max(1)).clamp(1, MOST_GAMES_WAITING), Vec::new());
        let (mut rows, mut games) =
            (vec![0.0; at_once * results], games.take_while(|&game| game == 0 || !self.is_stopped()));
        loop {
            rows.fill(0.0);
            for (row, game) in games.by_ref().take(at_once).enumerate() {
                match play(Random::seed_of_play(seed, game), &mut rows[row * results..][..results]) {
                    Err(Fault::Foreign) if self.stop.load(Ordering::Relaxed) => break,
                    played => plays.push((game, judged(played, players).map_err(|fault| (game, fault))?)),
                }
            }
            let is_over = plays.len() < at_once;
            for (row, (game, played)) in plays.drain(..).enumerate() {
                totals.add(&rotation.counted, game, played, &rows[row * results..][..results]);
            }
            if is_over {
                return Ok(());
            }
        }
    }

    fn explained(&self, game: u64, fault: Fault) -> Failure {
        let rotation = &self.rotations[(game % self.rotations.len() as u64) as usize];
        let seed = Random::seed_of_play(self.options.seed_or_default(), game);
        let mut failure = explained(&rotation.forms.rules, &rotation.bots, seed, fault);
        failure.play.iter_mut().for_each(|play| play.setup.bots.clone_from(&rotation.names));
        failure
    }
}
