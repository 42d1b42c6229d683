//! The terms that are counted in games. How the games are cut into parts depends only on their number, and the parts are
//! put together in order, so the threads change nothing.

use std::ops::Range;
use std::sync::atomic::Ordering;

use minmaxer_answers::{Failure, Quantity, build};
use minmaxer_ir::study::{Question, QuestionKind};
use minmaxer_ir::{Column, Type};
use minmaxer_tune::{Estimate, Trial};

use super::estimates::Results;
use super::exact::for_searching;
use super::measuring::{Answered, Extras, Gauge, Means, Setback};
use super::sharing::shared;
use crate::Options;
use crate::check::bounds_of_result;
use crate::playtest::{Job, Recipe, Sampler};
use crate::rules::{Rules, own_fault};

const MOST_PARTS: u64 = 32;
/// So many games are played between looks at the stop flag, unless they are slow.
const BETWEEN_LOOKS: u64 = 256;
/// A percentile is taken from the first so many results of each part.
const MOST_KEPT: usize = 200_000;

struct Part {
    results: Vec<Results>,
    games: u64,
    dead_ends: u64,
    setback: Option<Setback>,
}

impl Gauge<'_> {
    /// The questions are alike, and each says whether a check equates it. `rules` are those of the setting itself.
    pub fn played(
        &self,
        questions: &[(&Question, bool)],
        (rules, options): (&Rules, &Options),
        (trial, with_measures): (&Trial, bool),
        means: Means<'_>,
        extras: &mut Extras,
    ) -> Result<Vec<Answered>, Setback> {
        let options =
            &questions.iter().fold(for_searching(options), |options, (question, _)| options.for_question(question));
        let is_planned = |(question, _): &(&Question, bool)| {
            question.set.is_empty() && question.bots.is_empty() && self.plan.subjects.contains(&question.subject)
        };
        let compiled = (!questions.iter().all(is_planned)).then(|| Rules::compile(self.files, options)).transpose()?;
        let rules = compiled.as_ref().unwrap_or(rules);
        let mut names: Vec<&str> = questions.iter().map(|(question, _)| question.subject.name.as_str()).collect();
        // What the compiler adds for a question has brackets for a name.
        names.extend(rules.program.measures().into_iter().filter(|name| with_measures && !name.starts_with('(')));
        let (program, mut columns) = rules.program.asking_all(&names);
        if columns.len() < questions.len() {
            return Err(rules.failure(own_fault("a question has no measure")).into());
        }
        columns.retain(|column| column.ty.is_number());
        let is_percentile = |at: usize| questions.get(at).is_some_and(|(own, _)| own.kind != QuestionKind::Mean);
        let blank: Vec<Results> =
            (0..columns.len()).map(|at| Results::new(if is_percentile(at) { MOST_KEPT } else { 0 })).collect();
        let stride = if options.has_slow_games() { 1 } else { BETWEEN_LOOKS };
        let (first, games) = (trial.games.start, trial.games.end - trial.games.start);
        let count = (games / if trial.is_final { 2 } else { stride }).clamp(1, MOST_PARTS);
        let edge = |part: usize| first + games / count * part as u64 + (games % count).min(part as u64);
        let recipe =
            Recipe { measures: names.iter().map(|name| name.to_string()).collect(), is_opened: false, forbidden: None };
        let job = Job { files: self.files, rules, options, program: &program, recipe: Some(&recipe) };
        let mut parts = self.sampling.with_sampler(job, &mut extras.warnings, |sampler| {
            let player = Player { sampler, end: trial.games.end, columns: &columns, blank: &blank, stride, means };
            Ok(shared(sampler.threads(means.threads), count as usize, |part| player.part(edge(part)..edge(part + 1))))
        })?;

        extras.games += parts.iter().map(|part| part.games).sum::<u64>();
        extras.dead_ends += parts.iter().map(|part| part.dead_ends).sum::<u64>();
        if let Some(setback) = parts.iter_mut().find_map(|part| part.setback.take()) {
            return Err(setback);
        }
        let mut all = blank;
        parts.iter().for_each(|part| all.iter_mut().zip(&part.results).for_each(|(all, own)| all.merge(own)));
        let measures = columns.iter().zip(&all).skip(questions.len()).filter_map(|(column, results)| {
            let Estimate { value, stderr, .. } = results.mean(&column.ty)?;
            Some(build!(Quantity {
                name: column.name.clone(),
                value,
                stderr: Some(stderr),
                is_chance: column.ty == Type::Truth,
            }))
        });
        extras.measures.extend(measures);
        let answer = |(at, &(question, is_equated)): (usize, &(&Question, bool))| {
            let estimate = |results: &mut Results| match question.kind {
                QuestionKind::Percentile(share) => results.percentile(share, trial.is_final),
                _ => results.mean(&columns[at].ty),
            };
            let bounds = || {
                let (program, _) =
                    rules.program.asking(&question.subject.name).filter(|_| columns[at].ty == Type::Whole)?;
                bounds_of_result(&program)
            };
            let mut term = match question.kind {
                QuestionKind::Mean if trial.is_final => all[at].sure_mean(&columns[at].ty, bounds)?,
                _ => estimate(&mut all[at])?,
            };
            // Sampling can pin a percentile to one value, but it never shows two things to be equal.
            if is_equated && term.low == term.high && trial.is_final {
                (term.low, term.high) = (term.low - 1.0, term.high + 1.0);
            }
            let own =
                parts.iter_mut().filter(|_| trial.is_final).map(|part| Some(estimate(&mut part.results[at])?.value));
            let parts = own.collect::<Option<_>>().unwrap_or_default();
            Some(Answered { terms: vec![term], parts, is_sampled: true, doubt: None, note: None })
        };
        let answers = questions.iter().enumerate().map(answer).collect::<Option<_>>();
        answers.ok_or_else(|| Setback::Infeasible("every game met a dead end".into()))
    }
}

struct Player<'a> {
    sampler: &'a Sampler<'a>,
    /// Of the games of all parts.
    end: u64,
    columns: &'a [Column],
    blank: &'a [Results],
    stride: u64,
    means: Means<'a>,
}

impl Player<'_> {
    fn part(&self, games: Range<u64>) -> Part {
        let mut part = Part { results: self.blank.to_vec(), games: 0, dead_ends: 0, setback: None };
        for start in games.clone().step_by(self.stride as usize) {
            self.sampler.look_ahead(start..self.end, self.means.stop);
            if !self.means.is_last_chance && self.means.stop.load(Ordering::Relaxed) {
                part.setback = Some(Setback::Stopped);
            } else if let Err(failure) = self.play(start..games.end.min(start + self.stride), &mut part) {
                (part.games, part.setback) = (part.games + 1, Some(failure.into()));
            }
            if part.setback.is_some() {
                break;
            }
        }
        part
    }

    fn play(&self, games: Range<u64>, part: &mut Part) -> Result<(), Failure> {
        self.sampler.play(games, &mut |game| {
            part.games += 1;
            let Some(cells) = game else { return part.dead_ends += 1 };
            for (results, column) in part.results.iter_mut().zip(self.columns) {
                results.add(cells[column.results.start]);
            }
        })
    }
}
