//! A model's targets and checks at one setting, as functions of the answers to their questions.

use std::sync::Arc;

use minmaxer_answers::{Diagnostic, Failure};
use minmaxer_ir::Type;
use minmaxer_ir::study::{Formula, Interval, Judgement, Question, Study};
use minmaxer_tune::{Setting, Verdict};

use super::knobs::Knobs;
use crate::rules::Rules;

/// The terms are the results of the questions, one after another.
#[derive(Clone)]
pub(super) struct Formulas(Arc<Parts>);

struct Parts {
    study: Study,
    knobs: Arc<Knobs>,
    questions: Vec<Question>,
    /// For each question, whether a check asks if it is equal to something.
    are_equated: Vec<bool>,
    /// For each term.
    sorts: Vec<Sort>,
    shape: u64,
}

/// A model of a term gives fractions, and a formula may have no use for them.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Real,
    Whole,
    /// A truth, a member, or a cell of a collection.
    Other,
}

impl Formulas {
    /// Takes the study out of the rules.
    pub fn new(rules: &mut Rules, knobs: &Arc<Knobs>) -> Result<Formulas, Failure> {
        let study = std::mem::take(&mut rules.study);
        let (mut questions, mut equalities) = (Vec::<Question>::new(), Vec::new());
        for (number, formula) in study.targets.iter().chain(&study.checks).enumerate() {
            let mut note = |question: &Question| {
                questions.extend((!questions.contains(question)).then(|| question.clone()));
                Vec::new()
            };
            let judgement = study.judge(formula, &mut note).map_err(|mistake| rules.failure(mistake))?;
            let comparisons = judgement.comparisons.iter().filter(|_| number >= study.targets.len());
            equalities.extend(comparisons.map(|compared| compared.span));
        }
        let is_in_question = |at: usize| questions.iter().any(|question| question.span.range().contains(&at));
        equalities.retain(|&span| {
            let text = rules.sources.text(span);
            text.match_indices("==")
                .chain(text.match_indices("!="))
                .any(|(at, _)| !is_in_question(span.range().start + at))
        });
        let is_equated = |Question { span: own, .. }: &Question| {
            equalities.iter().any(|span| span.file == own.file && span.range().contains(&own.range().start))
        };
        let sort = |question: &Question| match question.ty {
            Type::Real => vec![Sort::Real],
            Type::Whole => vec![Sort::Whole],
            _ => {
                let has_reals = question.ty.leaves().iter().any(|leaf| leaf.kind == minmaxer_ir::Kind::Real);
                vec![if has_reals { Sort::Real } else { Sort::Other }; question.results]
            }
        };
        let marks = questions.iter().flat_map(|question| {
            let place = [question.span.file.0.into(), question.span.start.into(), question.results as i64];
            place.into_iter().chain(question.round.iter().copied())
        });
        let shape = marks.fold(0, |hash: u64, mark| (hash ^ mark as u64).wrapping_mul(0x100_0000_01b3).rotate_left(23));
        let (are_equated, sorts) =
            (questions.iter().map(is_equated).collect(), questions.iter().flat_map(sort).collect());
        Ok(Formulas(Arc::new(Parts { study, knobs: Arc::clone(knobs), questions, are_equated, sorts, shape })))
    }

    pub fn questions(&self) -> &[Question] {
        &self.0.questions
    }

    pub fn is_equated(&self, question: usize) -> bool {
        self.0.are_equated[question]
    }

    /// A search models a fixed list of terms, so it cannot follow a question that is made from another's answer.
    pub fn refuse_chained_questions(&self) -> Result<(), Diagnostic> {
        let (study, mut chained) = (&self.0.study, None);
        for formula in study.targets.iter().chain(&study.checks) {
            // The answers are made up, so a mistake that they cause means nothing.
            _ = study.judge(formula, &mut |question| {
                if self.questions().iter().all(|known| known.span != question.span) {
                    chained.get_or_insert(question.span);
                }
                vec![Interval::point(1.0); question.results]
            });
        }
        chained.map_or(Ok(()), |span| {
            Err(Diagnostic::mistake(span, "`tune` cannot ask a question whose arguments depend on another's answer")
                .hint("give it a number or a parameter there"))
        })
    }

    /// The mistake that keeps a target from having a value, if there is one.
    pub fn mistake(&self, setting: &Setting, terms: &[f64]) -> Option<Diagnostic> {
        let answers: Vec<Interval> = terms.iter().copied().map(Interval::point).collect();
        self.0.study.targets.iter().find_map(|target| self.judged(target, setting, &answers).err())
    }

    fn judged(&self, formula: &Formula, setting: &Setting, answers: &[Interval]) -> Result<Judgement, Diagnostic> {
        let Parts { study, knobs, questions, .. } = &*self.0;
        study.judge_known(formula, (questions, answers), &|at| knobs.cell(setting, at))
    }
}

impl minmaxer_tune::Formulas for Formulas {
    fn shape(&self) -> u64 {
        self.0.shape
    }

    fn target(&self, target: usize, setting: &Setting, terms: &[f64]) -> f64 {
        let answer =
            |(&term, sort): (&f64, &Sort)| Interval::point(if *sort == Sort::Other { term.round() } else { term });
        let answers: Vec<Interval> = terms.iter().zip(&self.0.sorts).map(answer).collect();
        let formula = &self.0.study.targets[target];
        let value = self.judged(formula, setting, &answers).map_or(Interval::ANY, |judgement| judgement.value);
        match value.low.midpoint(value.high) {
            middle if !middle.is_finite() => f64::INFINITY,
            middle if formula.minimize => middle,
            middle => -middle,
        }
    }

    fn check(&self, check: usize, setting: &Setting, terms: &[(f64, f64)]) -> Verdict {
        let answer = |(&(low, high), sort): (&(f64, f64), &Sort)| match sort {
            Sort::Real => Interval::new(low, high),
            _ => Interval::new(low.round(), high.round()),
        };
        let answers: Vec<Interval> = terms.iter().zip(&self.0.sorts).map(answer).collect();
        match self.judged(&self.0.study.checks[check], setting, &answers) {
            Ok(judgement) => Verdict { holds: judgement.value.truth(), gap: judgement.last_gap },
            Err(_) => Verdict { holds: Some(false), gap: f64::MAX },
        }
    }
}
