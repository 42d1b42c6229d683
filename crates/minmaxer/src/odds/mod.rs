//! Odds: each measure is worked out exactly on a form of the model cut down to it. Those for which that is too much
//! are then estimated together, from seeded plays.

mod asking;
mod exactly;
mod scheduling;
mod telling;

use std::time::Instant;

use minmaxer_answers::{Diagnostic, Failure, Odds};
use minmaxer_game::Game;

use self::asking::Asking;
pub(crate) use self::exactly::exact_odds_of;
use crate::files::Files;
use crate::policy::with_best_bot;
use crate::rules::Rules;
use crate::{Answer, Options};

/// Makes a game's choices. The steered game has the same sites, branches and results.
pub(crate) trait Steer: Sync {
    fn steer<'g>(&'g self, game: &'g dyn Game) -> Box<dyn Game + 'g>;
}

#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub rules: &'a Rules,
    /// Its limits and its stop flag apply. A small sample is played even if they have run out.
    pub options: &'a Options,
    /// When the time began to count.
    pub started: Instant,
    pub steer: Option<&'a dyn Steer>,
    /// Some of `Program::measures`.
    pub measures: &'a [&'a str],
    /// Leaves distributions empty, and never plays more games than it would with no limits.
    pub means_only: bool,
}

pub(crate) fn odds(files: &Files, options: &Options) -> Result<Answer<Odds>, Failure> {
    let started = Instant::now();
    let rules = Rules::compile(files, options)?;
    let measures = rules.program.measures();
    if measures.is_empty() {
        let refusal = Diagnostic::unplaced("this model has no `measure`, so there is nothing to give the odds of")
            .hint(
                "add one for each thing that you want to know, as in `measure damage = 2d6` or `measure won = hp > 0`",
            );
        return Err(rules.failure(refusal).into_refusal());
    }
    let (mut warnings, mut own) = (Vec::new(), Vec::new());
    let odds = with_best_bot(files, options, &mut warnings, |steering| {
        let steer = steering.map(|steering| steering as &dyn Steer);
        measure_odds(
            Question { rules: &rules, options, started, steer, measures: &measures, means_only: false },
            &mut own,
        )
    })?;
    warnings.append(&mut own);
    Ok(rules.answer(odds, warnings))
}

/// Each measure's odds: exact where the limits allow, and otherwise estimated and labelled so.
pub(crate) fn measure_odds(question: Question<'_>, warnings: &mut Vec<Diagnostic>) -> Result<Odds, Failure> {
    crate::seating::refuse_unfit(&question.rules.setup.bots, false)?;
    let asking = Asking::new(question, warnings);
    let found = scheduling::within_limits(&asking)?;
    let odds = telling::odds(&asking, found);
    asking.add_warnings(warnings);
    Ok(odds)
}
