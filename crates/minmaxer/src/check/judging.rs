//! Comes to the verdict on one check, doing the cheap things first and stopping as soon as it is clear.

use std::time::Duration;

use minmaxer_answers::{Check, CheckStatus, Comparison, Failure, Span, TermBasis, build};
use minmaxer_ir::study::{Compared, Formula, Interval, Question, QuestionKind};

use super::best::Bests;
use super::sampled::{Sample, sample_until};
use super::{Inquiry, Known, blaming, exact};
use crate::Options;
use crate::rules::Rules;

/// The most chance that sampling gives one check the wrong verdict.
const RISK: f64 = 0.001;
/// The steps of the first try for exact odds, and of the second, which comes if so many games have not settled it.
const SHORT_TRY: u64 = 2_000_000;
const LONG_TRY: u64 = 80_000_000;
const GAMES_BEFORE_LONG_TRY: u64 = 100_000;
/// With no limit given, sampling ends after this many games, or this long.
const USUAL_GAMES: u64 = 4_000_000;
const USUAL_TIME: Duration = Duration::from_secs(60);
/// The most ways of putting together tied plays of different settings that are tried.
const MOST_COMBINATIONS: usize = 4_096;

/// All that is known of a check's terms, but for those that are being sampled.
struct Case<'a> {
    rules: &'a Rules,
    formula: &'a Formula,
    settled: Vec<(Question, Known)>,
    bests: Vec<Bests>,
    /// Each `possible` that a short search has left open. The other terms may yet spare it a long one.
    put_off: Vec<Question>,
}

/// The check as far as it is known.
struct Hearing {
    holds: Option<bool>,
    terms: Vec<(Question, Known)>,
    comparisons: Vec<Compared>,
    /// The questions of which nothing is known yet.
    new: Vec<Question>,
}

pub(super) fn judged(inquiry: &mut Inquiry<'_>, rules: &Rules, formula: &Formula) -> Result<Check, Failure> {
    let mut case = Case { rules, formula, settled: Vec::new(), bests: Vec::new(), put_off: Vec::new() };
    let (mut samples, mut risk_left) = (Vec::new(), RISK);
    let (mut has_tried_long, mut has_sampled_all) = (false, false);
    let hearing = loop {
        let hearing = case.verdict(&samples)?;
        if hearing.holds.is_some() {
            break hearing;
        } else if !hearing.new.is_empty() {
            // A question whose arguments depend on another's answer comes later, so some risk is kept for it.
            let new = case.take_up(inquiry, hearing.new, 0.9 * risk_left)?;
            if !new.is_empty() {
                (risk_left, has_tried_long, has_sampled_all) = (0.1 * risk_left, false, false);
            }
            samples.extend(new);
        } else if case.search_further(inquiry)? || case.refine_bests(inquiry)? {
        } else if samples.is_empty() || has_sampled_all {
            break hearing;
        } else {
            case.sample(inquiry, &mut samples, has_tried_long)?;
            let hearing = case.verdict(&samples)?;
            if hearing.holds.is_none() && hearing.new.is_empty() {
                has_sampled_all = std::mem::replace(&mut has_tried_long, true);
                if !has_sampled_all {
                    case.try_long(inquiry, &mut samples)?;
                }
            }
        }
    };
    Ok(case.told(hearing))
}

impl Case<'_> {
    /// Works out what it can of new questions, and gives samples for the rest, which share the risk.
    fn take_up(&mut self, inquiry: &mut Inquiry<'_>, new: Vec<Question>, risk: f64) -> Result<Vec<Sample>, Failure> {
        let (mut bests, mut large) = (Vec::new(), Vec::new());
        let (parts, work) =
            (new.len().min(2) as u32, inquiry.options.work.map_or(SHORT_TRY, |work| work.min(SHORT_TRY)));
        for question in new {
            let known = match question.kind {
                QuestionKind::Best => {
                    bests.push(question);
                    continue;
                }
                QuestionKind::Possible => self.search_briefly(inquiry, &question, (parts, work)).map(Some),
                _ => exact::by_odds(inquiry, &question, work),
            };
            match known.map_err(blaming(&question))? {
                Some(known) => self.settled.push((question, known)),
                None => large.push(question),
            }
        }
        for mut group in grouped(bests, |one, other| one.set == other.set) {
            let earlier = self.bests.iter().position(|bests| bests.questions[0].set == group[0].set);
            group.extend(earlier.into_iter().flat_map(|at| self.bests.remove(at).questions));
            let first = group[0].clone();
            self.bests.push(Bests::new(inquiry, group, parts).map_err(blaming(&first))?);
        }
        let each = risk / large.len() as f64;
        let sample = |group: Vec<Question>| {
            let rules = Rules::compile(inquiry.files, &inquiry.options_for(&group, 1))?;
            Ok(Sample::new(group, each, &rules))
        };
        grouped(large, |one, other| (&one.set, &one.bots) == (&other.set, &other.bots))
            .into_iter()
            .map(sample)
            .collect()
    }

    fn search_briefly(
        &mut self,
        inquiry: &mut Inquiry<'_>,
        question: &Question,
        (parts, work): (u32, u64),
    ) -> Result<Known, Failure> {
        let mut known = exact::possible(inquiry, question, parts, Some(work))?;
        if known.term.basis == TermBasis::Unproven && inquiry.options.work != Some(work) {
            known.term.note = Some("a short search found no such play, and the verdict does not depend on it".into());
            self.put_off.insert(0, question.clone());
        }
        Ok(known)
    }

    /// Says whether any search had been put off.
    fn search_further(&mut self, inquiry: &mut Inquiry<'_>) -> Result<bool, Failure> {
        let parts = self.put_off.len().min(2) as u32;
        let Some(question) = self.put_off.pop() else { return Ok(false) };
        let known = exact::possible(inquiry, &question, parts, inquiry.options.work).map_err(blaming(&question))?;
        self.settled.retain(|(settled, _)| *settled != question);
        self.settled.push((question, known));
        Ok(true)
    }

    fn refine_bests(&mut self, inquiry: &mut Inquiry<'_>) -> Result<bool, Failure> {
        self.bests.iter_mut().try_fold(false, |has_learned, bests| {
            let first = bests.questions[0].clone();
            Ok(bests.refine(inquiry).map_err(blaming(&first))? || has_learned)
        })
    }

    fn sample(&self, inquiry: &mut Inquiry<'_>, samples: &mut [Sample], to_the_end: bool) -> Result<(), Failure> {
        let given = inquiry.options;
        let most = given.games.unwrap_or(if given.time.is_some() { u64::MAX / 2 } else { USUAL_GAMES });
        let most = if to_the_end { most } else { most.min(GAMES_BEFORE_LONG_TRY) };
        let is_limited = given.games.is_some() || given.work.is_some();
        let options = &Options { time: given.time.or((!is_limited).then_some(USUAL_TIME)), ..given.clone() };
        let mut timed = Inquiry { options, warnings: Vec::new(), ..*inquiry };
        if given.time.is_none() && !to_the_end {
            // The usual clock is for sampling alone.
            inquiry.started = std::time::Instant::now();
            timed.started = inquiry.started;
        }
        let mut is_clear =
            |samples: &[Sample]| self.verdict(samples).map(|heard| heard.holds.is_some() || !heard.new.is_empty());
        sample_until(&mut timed, samples, most, &mut is_clear)?;
        inquiry.warnings.append(&mut timed.warnings);
        Ok(())
    }

    /// A sample is dropped once all of its questions are exact.
    fn try_long(&mut self, inquiry: &mut Inquiry<'_>, samples: &mut Vec<Sample>) -> Result<(), Failure> {
        let mut work = inquiry.options.work.unwrap_or(LONG_TRY);
        for question in samples.iter().flat_map(|sample| &sample.questions) {
            if work <= SHORT_TRY || self.settled.iter().any(|(settled, _)| settled == question) {
                continue;
            }
            match exact::by_odds(inquiry, question, work).map_err(blaming(question))? {
                Some(known) => self.settled.push((question.clone(), known)),
                None => work /= 4,
            }
        }
        let is_settled = |question: &Question| self.settled.iter().any(|(settled, _)| settled == question);
        samples.retain(|sample| !sample.questions.iter().all(is_settled));
        Ok(())
    }

    /// By the bounds on all terms or, if they leave it open, by the tied best plays that are known.
    fn verdict(&self, samples: &[Sample]) -> Result<Hearing, Failure> {
        let mut whole = self.heard(samples, &[])?;
        let counts: Vec<usize> = self.bests.iter().map(|bests| bests.witnesses.len().max(1)).collect();
        let combinations = counts.iter().fold(1_usize, |product, &count| product.saturating_mul(count));
        if whole.holds.is_some() || self.bests.iter().all(|bests| bests.witnesses.is_empty()) {
            return Ok(whole);
        }
        let is_covered = |bests: &Bests| bests.is_whole || bests.witnesses.is_empty();
        let mut holds_in_all = combinations <= MOST_COMBINATIONS && self.bests.iter().all(is_covered);
        for number in 0..combinations.min(MOST_COMBINATIONS) {
            let digit = |rest: &mut usize, count: &usize| Some(std::mem::replace(rest, *rest / count) % count);
            let witnesses: Vec<usize> = counts.iter().scan(number, digit).collect();
            let mut one = self.heard(samples, &witnesses)?;
            if one.holds == Some(false) {
                for (bests, &at) in self.bests.iter().zip(&witnesses) {
                    let mut own = one.terms.iter_mut().filter(|(question, _)| bests.questions.contains(question));
                    if let Some((_, known)) = own.find(|(_, known)| known.term.basis == TermBasis::Tied) {
                        known.term.play = bests.witnesses.get(at).and_then(|(_, play)| play.clone());
                    }
                }
                return Ok(one);
            }
            holds_in_all &= one.holds == Some(true);
            one.new.retain(|question| !whole.new.contains(question));
            whole.new.append(&mut one.new);
        }
        whole.holds = holds_in_all.then_some(true);
        Ok(whole)
    }

    /// Runs the check, with this witness for each group of `best` terms, or with their bounds.
    fn heard(&self, samples: &[Sample], witnesses: &[usize]) -> Result<Hearing, Failure> {
        let first = self.run(samples, witnesses, &[])?;
        // Sampling can pin a percentile to one value, but it never shows two things to be equal.
        let equalities = first.comparisons.iter().filter(|compared| self.is_equality(compared.span, &first.terms));
        let equalities: Vec<Span> = equalities.map(|compared| compared.span).collect();
        if equalities.is_empty() || samples.is_empty() { Ok(first) } else { self.run(samples, witnesses, &equalities) }
    }

    fn is_equality(&self, span: Span, terms: &[(Question, Known)]) -> bool {
        let text = self.rules.sources.text(span);
        let is_in_term =
            |at: usize| terms.iter().any(|(question, _)| question.span.range().contains(&(span.start as usize + at)));
        text.match_indices("==").chain(text.match_indices("!=")).any(|(at, _)| !is_in_term(at))
    }

    fn run(&self, samples: &[Sample], witnesses: &[usize], loosened: &[Span]) -> Result<Hearing, Failure> {
        let (mut terms, mut new) = (Vec::<(Question, Known)>::new(), Vec::new());
        let known = |question: &Question| {
            let settled = self.settled.iter().find(|(own, _)| own == question).map(|(_, known)| known.clone());
            let mut bests = self.bests.iter().enumerate();
            let mut sampled = samples.iter().flat_map(|sample| sample.questions.iter().zip(&sample.known));
            settled
                .or_else(|| bests.find_map(|(at, bests)| bests.answer(question, witnesses.get(at).copied())))
                .or_else(|| {
                    let mut known = sampled.find(|(own, _)| *own == question)?.1.clone();
                    let is_loose = loosened.iter().any(|span| span.range().contains(&(question.span.start as usize)));
                    for bounds in known.bounds.iter_mut().filter(|bounds| is_loose && bounds.as_point().is_some()) {
                        *bounds = Interval::new(bounds.low - 0.5, bounds.high + 0.5);
                        known.term.note = Some("sampling never shows two things to be equal; try `<=` or `>=`".into());
                    }
                    Some(known)
                })
        };
        let judgement = self.rules.study.judge(self.formula, &mut |question| {
            let Some(known) = known(question) else {
                new.extend((!new.contains(question)).then(|| question.clone()));
                return Vec::new();
            };
            let bounds = known.bounds.clone();
            if terms.iter().all(|(earlier, _)| earlier.text != question.text) {
                terms.push((question.clone(), known));
            }
            bounds
        });
        let judgement = judgement.map_err(|mistake| self.rules.failure(mistake))?;
        let has_no_play = terms.iter().any(|(_, known)| known.term.basis == TermBasis::NoPlay);
        // A verdict waits for every term that it asks for, since one with no play fails it.
        let holds = if has_no_play { Some(false) } else { judgement.value.truth().filter(|_| new.is_empty()) };
        Ok(Hearing { holds, terms, comparisons: judgement.comparisons, new })
    }

    fn told(&self, hearing: Hearing) -> Check {
        let (sources, span) = (&self.rules.sources, self.formula.span);
        let comparison = |compared: Compared| {
            build!(Comparison {
                text: sources.text(compared.span).split_whitespace().collect::<Vec<_>>().join(" "),
                sides: compared.sides.map(|side| (side.low, side.high)),
                holds: compared.holds,
            })
        };
        let terms: Vec<_> = hearing.terms.into_iter().map(|(_, known)| known.term).collect();
        build!(Check {
            name: self.formula.name.clone(),
            file: sources.file(span.file).name.clone(),
            line: sources.line(span),
            status: match hearing.holds {
                Some(true) => CheckStatus::Passed,
                Some(false) => CheckStatus::Failed,
                None => CheckStatus::Undecided,
            },
            risk: terms.iter().any(|term| matches!(term.basis, TermBasis::Estimated { .. })).then_some(RISK),
            comparisons: hearing.comparisons.into_iter().map(comparison).collect(),
            terms,
        })
    }
}

fn grouped(questions: Vec<Question>, are_alike: impl Fn(&Question, &Question) -> bool) -> Vec<Vec<Question>> {
    let mut groups: Vec<Vec<Question>> = Vec::new();
    for question in questions {
        match groups.iter_mut().find(|group| are_alike(&group[0], &question)) {
            Some(group) => group.push(question),
            None => groups.push(vec![question]),
        }
    }
    groups
}
