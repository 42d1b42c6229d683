//! Checks. Each term is worked out exactly where that is cheap, and otherwise narrowed until the verdict is the same
//! across all that the terms can be.

mod best;
mod exact;
mod judging;
mod sampled;
mod terms;

use std::time::{Duration, Instant};

use minmaxer_answers::{Check, Checks, Diagnostic, Failure, Term, TermBasis, build};
use minmaxer_ir::study::{Interval, Question};

pub(crate) use self::sampled::bounds_of_result;
pub(crate) use self::terms::{Worked, worked_out};
use crate::files::Files;
use crate::playtest::Sampling;
use crate::rules::{Rules, warn_once};
use crate::{Answer, Options};

pub(crate) fn check(files: &Files, options: &Options) -> Result<Answer<Checks>, Failure> {
    let started = Instant::now();
    let rules = Rules::for_study(files, options)?;
    if rules.study.checks.is_empty() {
        let refusal = Diagnostic::unplaced("this model has no `check`")
            .hint("add one, as in `check \"games are short\": mean(turns) < 20`");
        return Err(rules.failure(refusal).into_refusal());
    }
    crate::simulator::refuse_lack(&rules, options)?;
    // Bots that the model does not have are a mistake, even if no check uses bots.
    let setup = Rules::compile(files, options)?.setup;
    let (sampling, mut warnings) = (Sampling::default(), Vec::new());
    let mut checks: Vec<Check> = Vec::new();
    for (number, formula) in rules.study.checks.iter().enumerate() {
        // Most checks need far less than their share, so each may take half of what is left.
        let parts = (rules.study.checks.len() - number).min(2) as u32;
        let time = options.time.map(|time| time.saturating_sub(started.elapsed()) / parts);
        let options = &Options { time, ..options.clone() };
        let mut inquiry =
            Inquiry { files, options, sampling: &sampling, started: Instant::now(), warnings: Vec::new() };
        checks.push(judging::judged(&mut inquiry, &rules, formula)?);
        warn_once(&mut warnings, inquiry.warnings);
    }
    Ok(rules.answer(build!(Checks { setup, checks }), warnings))
}

pub(crate) fn names(files: &Files, options: &Options) -> Result<Answer<Vec<String>>, Failure> {
    let rules = Rules::for_study(files, options)?;
    let names = rules.study.checks.iter().map(|check| check.name.clone()).collect();
    Ok(rules.answer(names, Vec::new()))
}

/// What the terms of one check are worked out with.
struct Inquiry<'a> {
    files: &'a Files,
    options: &'a Options,
    sampling: &'a Sampling,
    started: Instant,
    warnings: Vec<Diagnostic>,
}

impl Inquiry<'_> {
    fn time_left(&self) -> Option<Duration> {
        self.options.time.map(|time| time.saturating_sub(self.started.elapsed()))
    }

    /// For questions with the same settings and bots, with one part in so many of the time that is left.
    fn options_for<'q>(&self, questions: impl IntoIterator<Item = &'q Question>, parts: u32) -> Options {
        let options = Options { time: self.time_left().map(|time| time / parts), ..self.options.clone() };
        questions.into_iter().fold(options, |options, question| options.for_question(question))
    }
}

/// What is known of a question's answer.
#[derive(Clone)]
struct Known {
    /// For each result. Those left out could be anything.
    bounds: Vec<Interval>,
    term: Term,
}

impl Known {
    fn nothing(question: &Question, basis: TermBasis, note: Option<String>) -> Known {
        let term = build!(Term { text: question.text.clone(), basis, value: None, range: None, note, play: None });
        Known { bounds: Vec::new(), term }
    }

    fn number(question: &Question, basis: TermBasis, value: minmaxer_answers::Value, bounds: Interval) -> Known {
        let range = Some((bounds.low, bounds.high));
        Known {
            bounds: vec![bounds],
            term: build!(Term { value: Some(value), range, ..Known::nothing(question, basis, None).term }),
        }
    }
}

/// Says which term met a mistake, since its own settings may be the cause.
fn blaming(question: &Question) -> impl Fn(Failure) -> Failure {
    move |mut failure| {
        if let Some(first) = failure.diagnostics.first_mut() {
            first.notes.push(format!("a check asked for `{}`", question.text));
        }
        failure
    }
}

/// What cut a search short, to follow "the search".
fn limit_words(limit: minmaxer_answers::Limit) -> &'static str {
    use minmaxer_answers::Limit;
    match limit {
        Limit::Time => "ran out of time",
        Limit::Work => "reached its limit on work",
        Limit::Memory => "ran out of memory",
        Limit::Interrupted => "was stopped",
        Limit::Continuous => "cannot try every value of a choice with `step any`",
        _ => "could not go through every play",
    }
}
