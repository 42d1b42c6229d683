//! `minmaxer odds`: the chances of every measure.

use std::time::Instant;

use minmaxer::{Failure, Model, report};

use crate::arguments::Odds;
use crate::out::{Out, recorded};
use crate::{Exit, mistakes, progress, terminal};

pub fn odds(arguments: &Odds, started: Instant) -> Result<Exit, Failure> {
    let question = &arguments.question;
    let model = Model::load(&question.file)?;
    let options = arguments.options();
    let out = question.out.as_ref().map(|path| Out::new(path, &model, &options)).transpose()?;
    let (options, limits) = arguments.limits.applied(options, started);
    let odds = match progress::shown_as("Working out the odds", options, limits, |options| model.odds(options)) {
        Ok(odds) => odds,
        Err(failure) => return Ok(mistakes::explain(failure)),
    };

    let json = || report::odds_json(&odds);
    let book = || report::odds_book(&odds).with_parameters(&odds.parameters);
    let shown = terminal::answer(&if question.json { json() } else { report::odds_text(&odds) });
    terminal::warn(&odds);
    out.map_or(Ok(()), |out| out.save(json, book, || recorded(report::odds_page(&odds), &odds))).and(shown)?;
    Ok(match odds.inexact {
        _ if odds.fates.finished > 0.0 => Exit::Answered,
        None => Exit::DeadEnd,
        Some(_) => Exit::NoneFound,
    })
}
