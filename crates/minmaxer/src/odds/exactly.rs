//! Exact odds of one measure or none, for a question that does its own sampling.

use minmaxer_answers::{Diagnostic, Failure, Odds};
use minmaxer_odds::Settings;

use super::asking::Asking;
use super::scheduling::Found;
use super::{Question, telling};
use crate::limits;

/// The question has one measure. `None` if that takes more than the work, the time or the memory of its options.
pub(crate) fn exact_odds_of(question: Question<'_>, warnings: &mut Vec<Diagnostic>) -> Result<Option<Odds>, Failure> {
    let (asking, options) = (Asking::new(question, warnings), question.options);
    if asking.measures.len() != 1 {
        return Ok(None);
    }
    let pool = limits::thread_pool(options)?;
    let worked = limits::with_alarm(options, |alarm| {
        let settings = Settings {
            work: options.work.unwrap_or(u64::MAX),
            memory: asking.memory,
            seed: question.rules.setup.seed,
            distributions: !question.means_only,
            shortcuts: options.switches.anytime,
            stop: &alarm.stop,
            report: &|steps| asking.report(steps),
        };
        pool.install(|| asking.exact(0, &settings))
    })?;
    let is_listed = |exact: &minmaxer_odds::Exact| exact.columns.iter().all(|column| column.distribution.is_ok());
    let is_exact = worked.outcome.as_ref().is_ok_and(is_listed);
    let found = Found { exact: vec![worked.outcome], sampled: None, effort: Default::default() };
    let odds = is_exact.then(|| telling::odds(&asking, found));
    asking.add_warnings(warnings);
    Ok(odds)
}
