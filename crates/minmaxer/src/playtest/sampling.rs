//! Seeded plays for the questions that need only a few numbers from each, at many settings of a model.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use minmaxer_answers::{Diagnostic, Failure};
use minmaxer_game::{Fault, Played, Playout, Random};
use minmaxer_ir::{Entry, Program, Skeleton, Template};
use minmaxer_native::{Dialled, NativePlayout};
use minmaxer_playtest::{Bots, Stepped};

use crate::engine::{Roomy, playout, roomy_form};
use crate::files::Files;
use crate::play::follow;
use crate::rules::{Rules, own_fault};
use crate::seating::{self, with_seating};
use crate::{Options, Replay, Switches};

/// The machine code of so many templates is kept.
const MOST_KEPT: usize = 24;

/// Keeps machine code between settings. Programs that differ only in constants share one compilation.
#[derive(Default)]
pub(crate) struct Sampling {
    /// The latest is last.
    kept: Mutex<Vec<(Template, Arc<NativePlayout>)>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub files: &'a Files,
    pub rules: &'a Rules,
    /// What the rules were compiled with.
    pub options: &'a Options,
    /// The rules' own, or one made from it. The terms of its goal are the results, with their own signs.
    pub program: &'a Program,
}

pub(crate) struct Sampler<'a> {
    rules: &'a Rules,
    playout: &'a dyn Playout,
    bots: &'a [&'a dyn Bots],
    results: usize,
}

impl Sampling {
    /// `ask` is called again if the bot `best` has to be built again.
    pub fn with_sampler<T>(
        &self,
        Job { files, rules, options, program }: Job<'_>,
        warnings: &mut Vec<Diagnostic>,
        mut ask: impl FnMut(&Sampler<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        seating::refuse_unfit(&options.bots, true)?;
        let (mut program, results) = (program.clone(), program.goal.terms.len());
        program.goal.minimize = false;
        if !options.bots.iter().any(|bot| seating::is_outside(bot))
            && let Some((playout, dials)) = self.code_for(rules, &program, options)
        {
            return ask(&Sampler { rules, playout: &Dialled { playout: &playout, dials: &dials }, bots: &[], results });
        }
        let roomy = Roomy::new(rules, &program, unsliced(options), warnings)?;
        with_seating(files, options, &AtomicBool::new(false), warnings, |seating| {
            let lineup = seating.lineup(&options.bots, program.players);
            let bots = &lineup.bots();
            ask(&Sampler { rules, playout: &Stepped { game: roomy.game(), bots }, bots, results })
        })
    }

    /// Which template a program gets may depend on the order of the threads, and its plays never do.
    fn code_for(&self, rules: &Rules, program: &Program, options: &Options) -> Option<(Arc<NativePlayout>, Vec<i64>)> {
        let skeleton = Skeleton::of(program);
        // Holding the lock while compiling keeps other threads from compiling the same.
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let fitting = |(template, code): &(Template, Arc<_>)| Some((Arc::clone(code), template.dials_for(&skeleton)?));
        if let Some(found) = kept.iter().rev().find_map(fitting).filter(|_| options.switches.native) {
            return Some(found);
        }
        let wider = kept.iter().rev().find_map(|(template, _)| template.widened(&skeleton));
        let template = wider.unwrap_or_else(|| Template::new(program, skeleton.clone()));
        let ((dialled, first_dial), dials) = (template.program(program), template.dials_for(&skeleton)?);
        let form = roomy_form(rules, &dialled, unsliced(options)).ok()?;
        let code = Arc::new(playout(form, Entry::Start { first_dial }, dials.len(), options)?);
        if kept.len() == MOST_KEPT {
            kept.remove(0);
        }
        kept.push((template, Arc::clone(&code)));
        Some((code, dials))
    }
}

/// Bots are there to meet mistakes, so none is sliced away.
pub(super) fn unsliced(options: &Options) -> Switches {
    Switches { slice: false, ..options.switches }
}

impl Sampler<'_> {
    /// Plays these numbered games of a seed, on this thread. `each` gets `None` for a dead end.
    pub fn play(&self, seed: u64, games: Range<u64>, each: &mut dyn FnMut(Option<&[f64]>)) -> Result<(), Failure> {
        let (mut runner, mut results) = (self.playout.runner(), vec![0.0; self.results]);
        for seed in games.map(|game| Random::seed_of_play(seed, game)) {
            results.fill(0.0);
            let played = judged(runner.play(None, seed, &mut results), self.rules.program.players)
                .map_err(|fault| explained(self.rules, self.bots, seed, fault))?;
            each(played.finished.then_some(&results));
        }
        Ok(())
    }
}

/// After any luck, or any choice among several players, a dead end is a mistake.
#[inline]
pub(super) fn judged(played: Result<Played, Fault>, players: usize) -> Result<Played, Fault> {
    match played {
        Ok(Played { finished: false, choices, rolls }) if rolls > 0 || (players > 1 && choices > 0) => {
            Err(Fault::Foreign)
        }
        other => other,
    }
}

/// Has the interpreter play the seed again, since it alone can tell what went wrong in the model's words.
pub(super) fn explained(rules: &Rules, bots: &[&dyn Bots], seed: u64, fault: Fault) -> Failure {
    match follow(rules, &Replay::default(), seed, bots) {
        Err(mut failure) => {
            let note = format!("it happens in the game with seed {seed}");
            failure.diagnostics.first_mut().into_iter().for_each(|mistake| mistake.notes.push(note.clone()));
            failure
        }
        Ok(_) => rules.failure(own_fault(format!("only machine code meets the fault {fault:?}, with seed {seed}"))),
    }
}
