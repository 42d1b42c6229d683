//! Playtests: many seeded games by bots, and what they show.

mod batches;
mod fetching;
mod figures;
mod findings;
mod forms;
mod inside;
mod remote;
mod sampling;
mod skill;
mod telling;
mod waves;

use std::sync::atomic::AtomicU64;
use std::time::Duration;

use minmaxer_answers::{Diagnostic, Failure, Playtest, Setup, Stopped, build};
use minmaxer_playtest::Counted;

use self::batches::{Found, Rotation, Run};
pub(crate) use self::fetching::{Recipe, serve_games};
use self::forms::Forms;
pub(crate) use self::remote::serve_batches;
pub(crate) use self::sampling::{Job, Sampler, Sampling, unsliced};
use crate::files::Files;
use crate::limits::{self, Alarm};
use crate::rules::{RANDOM_BOT, compiled_in, warning};
use crate::seating::{self, SEARCH_BOT, Seating, with_seating};
use crate::{Answer, Options};

/// With no limit given, no game starts after this long.
const USUAL_TIME: Duration = Duration::from_secs(5);
/// With more games than this, some will not be watched.
const MOST_FOR_WATCHING_ALONE: u64 = 20_000;

pub(crate) fn playtest(files: &Files, options: &Options) -> Result<Answer<Playtest>, Failure> {
    seating::refuse_unfit(&options.bots, true)?;
    if options.games == Some(0) {
        return Err(Diagnostic::unplaced("a playtest needs at least one game").into());
    }
    let pool = limits::thread_pool(options)?;
    limits::with_alarm(options, |alarm| {
        let mut warnings = Vec::new();
        let bots = if options.bots.is_empty() { vec![RANDOM_BOT.to_string()] } else { options.bots.clone() };
        let mut question = Question { files, options, alarm, pool: &pool, forms: Vec::new(), done: Default::default() };
        question.build(&bots, options.rotates, &mut warnings)?;
        let program = &question.forms[0].1.rules.program;
        let (players, has_rivals) = (program.players, program.goal.is_each && program.players > 1);
        let mut needed = options.clone();
        if options.measures_skill {
            if program.goal.terms.is_empty() {
                let refusal = Diagnostic::unplaced("this model has no score, so there is no skill to measure")
                    .hint("say what the players want, as in `maximize points[p] for p in Player`");
                return Err(question.forms[0].1.rules.failure(refusal).into_refusal());
            }
            question.build(&[SEARCH_BOT.to_string()], false, &mut warnings)?;
            needed.bots.push(SEARCH_BOT.to_string());
        }
        let mut is_kept_here = false;
        let playtest = with_seating(files, &needed, &alarm.stop, &mut warnings, |seating| {
            // Half of any time is kept for the ladder.
            let time = alarm.time_left(options).filter(|_| options.measures_skill).map(|left| left / 2);
            let is_open_ended = options.games.is_none() && options.time.is_none() && options.work.is_none();
            let mut playtest =
                question.play(seating, &options.clone().bots(&bots), time.or(is_open_ended.then_some(USUAL_TIME)))?;
            if options.measures_skill {
                playtest.skill = skill::ladder(options, players, has_rivals, |bots, games, seed| {
                    let own =
                        Options { games: Some(games), seed: Some(seed), work: None, rotates: true, ..options.clone() };
                    question.play(seating, &own.bots(bots), None)
                })?;
            }
            playtest.search = seating.effort();
            is_kept_here = options.link().is_some() && !seating.is_repeatable();
            Ok(playtest)
        })?;
        warnings.extend(is_kept_here.then(|| warning("the cluster was not used, since its bot `best` might differ")));
        warnings.dedup();
        Ok(question.forms.swap_remove(0).1.rules.answer(playtest, warnings))
    })
}

struct Question<'a> {
    files: &'a Files,
    options: &'a Options,
    alarm: &'a Alarm,
    pool: &'a rayon::ThreadPool,
    /// By the strategies that are compiled into them.
    forms: Vec<(Vec<String>, Forms)>,
    done: [AtomicU64; 2],
}

/// Each bot one seat further on, until they come round.
fn rotations(bots: &[String], rotates: bool) -> Vec<Vec<String>> {
    let turned = |by: usize| [&bots[bots.len() - by..], &bots[..bots.len() - by]].concat();
    let later = (1..bots.len()).map(turned).take_while(|seats| rotates && seats != bots);
    std::iter::once(bots.to_vec()).chain(later).collect()
}

impl Question<'_> {
    fn forms_for(&self, bots: &[String]) -> Option<&Forms> {
        let wanted = compiled_in(bots);
        let is_same = |own: &[String]| {
            own.iter().cycle().zip(wanted.iter().cycle()).take(own.len().max(wanted.len())).all(|pair| pair.0 == pair.1)
        };
        self.forms.iter().find(|(own, _)| is_same(own)).map(|found| &found.1)
    }

    fn build(&mut self, bots: &[String], rotates: bool, warnings: &mut Vec<Diagnostic>) -> Result<(), Failure> {
        let is_long = self.options.games.is_none_or(|games| games > MOST_FOR_WATCHING_ALONE)
            && !bots.iter().any(|bot| seating::is_outside(bot));
        for bots in rotations(bots, rotates) {
            if self.forms_for(&bots).is_none() {
                let (own, options) = (compiled_in(&bots), Options { bots, ..self.options.clone() });
                self.forms.push((own, self.pool.install(|| Forms::new(self.files, &options, is_long, warnings))?));
            }
        }
        Ok(())
    }

    /// Hands `work` each way of seating `options.bots`, and the different bots.
    fn with_rotations<T>(
        &self,
        seating: &Seating<'_>,
        options: &Options,
        work: impl FnOnce(&[Rotation<'_>], &[String]) -> T,
    ) -> T {
        let bots = &options.bots;
        let (players, orders) = (self.forms[0].1.rules.program.players, rotations(bots, options.rotates));
        let lineups: Vec<_> = orders.iter().map(|bots| seating.lineup(bots, players)).collect();
        let kinds: Vec<String> =
            (0..bots.len()).filter(|&at| !bots[..at].contains(&bots[at])).map(|at| bots[at].clone()).collect();
        let rotation = |(names, lineup): (Vec<String>, _)| {
            let forms = self.forms_for(&names).expect("they were built for these bots");
            Rotation {
                counted: counted(forms, &names, &kinds),
                bots: crate::seating::Lineup::bots(lineup),
                names,
                forms,
            }
        };
        work(&Vec::from_iter(orders.into_iter().zip(&lineups).map(rotation)), &kinds)
    }

    /// After `time`, the games under way are finished, and no more start.
    fn play(&self, seating: &Seating<'_>, options: &Options, time: Option<Duration>) -> Result<Playtest, Failure> {
        self.with_rotations(seating, options, |rotations, kinds| {
            let found = limits::with_alarm(&Options { time, ..Options::new() }, |clock| {
                let (stop, wind_down, done) = (&self.alarm.stop, &clock.stop, &self.done);
                let remote = options.link().filter(|_| seating.is_repeatable()).map(|link| (link, seating.record()));
                self.pool.install(|| Run { rotations, options, remote, stop, wind_down, done }.play())
            })?;
            Ok(self.told(found, options, rotations, kinds))
        })
    }

    fn told(&self, found: Found, options: &Options, rotations: &[Rotation<'_>], kinds: &[String]) -> Playtest {
        let (Found { totals, inside, stopped }, rules) = (found, &self.forms[0].1.rules);
        let is_interrupted = self.alarm.has_rung() && !self.alarm.rang_on_time();
        let mut playtest = build!(Playtest {
            setup: build!(Setup { bots: options.bots.clone(), seed: options.seed_or_default(), ..rules.setup.clone() }),
            players: rules.program.players,
            is_rotated: rotations.len() > 1,
            minimize: rules.program.goal.minimize,
            stopped: stopped.unwrap_or(if is_interrupted { Stopped::Interrupted } else { Stopped::Time }),
            ..Playtest::default()
        });
        telling::tell(&mut playtest, &totals, rotations, kinds);
        let scores = playtest.measures.iter().filter(|measure| measure.name.split('[').next() == Some("score"));
        let spread = scores.filter_map(|score| Some(score.mean?.spread)).fold(0.0, f64::max);
        playtest.sample =
            findings::sample(&inside, rotations[0].forms, if playtest.minimize { -spread } else { spread });
        playtest
    }
}

/// `kinds` are the different bots.
fn counted(forms: &Forms, bots: &[String], kinds: &[String]) -> Counted {
    let (program, (numbers, others)) =
        (&forms.rules.program, forms.columns.iter().partition::<Vec<_>, _>(|column| column.ty.is_number()));
    let first_seat = numbers.iter().find(|column| column.name == "score[1]" && program.goal.is_each);
    let kind = |bot: &String| kinds.iter().position(|kind| kind == bot).unwrap_or(0);
    Counted {
        seats: first_seat.map_or(0..0, |first| first.results.start..first.results.start + program.players),
        numbers: numbers.iter().map(|column| column.results.start).collect(),
        compounds: others.iter().map(|column| column.results.clone()).collect(),
        bots: bots.iter().cycle().take(program.players).map(kind).collect(),
    }
}
