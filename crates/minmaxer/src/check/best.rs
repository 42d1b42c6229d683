//! The `best` terms of a check that share their settings, and so are about the same best play.
//!
//! A check must hold for every tied best play. Bounds on each result can show that it does, and one play can show that
//! it does not. Both are sought in stages, for as long as the verdict is open.

use minmaxer_answers::{BestPolicy, Diagnostic, Failure, Play, Term, TermBasis, Ties, Trust, Value, Verdict, build};
use minmaxer_ir::Type;
use minmaxer_ir::study::{Interval, Question};
use minmaxer_study::are_close;

use super::{Inquiry, Known, limit_words};
use crate::rewriting::cells_of;
use crate::rules::Rules;
use crate::solve::solved;
use crate::ties::{Among, Extreme};

/// The most results that are bounded one by one, and the most different plays that are listed.
const MOST_BOUNDED: usize = 32;
const MOST_LISTED: usize = 64;
/// The mean of a policy that was only sampled is taken to be within so many standard errors.
const STANDARD_ERRORS: f64 = 4.5;

pub(super) struct Bests {
    pub questions: Vec<Question>,
    rules: Rules,
    basis: TermBasis,
    note: Option<String>,
    /// Of the goal, if best play is a plan.
    terms: Option<Vec<Value>>,
    /// For the results of all the questions, one after another.
    bounds: Vec<Interval>,
    /// The results in best plays.
    pub witnesses: Vec<(Vec<f64>, Option<Play>)>,
    /// Whether there are no other results than those.
    pub is_whole: bool,
    /// What was found, for showing only.
    found: Vec<Option<Value>>,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Ends,
    /// The result that is bounded next.
    Bounding(usize),
    /// The witness that the next play must come after.
    Listing(usize),
    Done,
}

impl Bests {
    pub fn new(inquiry: &mut Inquiry<'_>, questions: Vec<Question>, parts: u32) -> Result<Bests, Failure> {
        let options = &inquiry.options_for(&questions, parts);
        let rules = Rules::for_solving(inquiry.files, options)?;
        let has_means = rules.program.has_luck() || (rules.program.has_secrets && rules.program.players > 1);
        if let Some(question) = questions.iter().find(|question| has_means && !question.ty.is_number()) {
            let refusal =
                Diagnostic::mistake(question.span, "with luck or secrets `best` gives a mean, and this has none")
                    .hint("ask about a number or a truth, as in `best(x[1])` or `best(x == large)`");
            return Err(rules.failure(refusal).into_refusal());
        }
        let solved = solved(&rules, options, None, &mut inquiry.warnings)?;
        let mut bests = Bests {
            bounds: vec![Interval::ANY; questions.iter().map(|question| question.results).sum()],
            found: vec![None; questions.len()],
            basis: TermBasis::Unproven,
            stage: Stage::Done,
            note: None,
            terms: None,
            witnesses: Vec::new(),
            is_whole: false,
            questions,
            rules,
        };
        bests.learn(solved.verdict, solved.bound);
        Ok(bests)
    }

    #[warn(clippy::wildcard_enum_match_arm)]
    fn learn(&mut self, verdict: Verdict, bound: Option<f64>) {
        let sign = if self.rules.program.goal.minimize { -1.0 } else { 1.0 };
        let from = |score: f64, bound: Option<f64>| {
            Interval::point(score).hull(Interval::point(bound.unwrap_or(sign * f64::INFINITY)))
        };
        if let Some(play) = verdict.best().map(|best| &best.play) {
            self.found = self.questions.iter().map(|question| play.measure(&question.subject.name).cloned()).collect();
        }
        let score = verdict.score().and_then(|score| score.number());
        let scores = match &verdict {
            Verdict::Proven(_) => score.map(Interval::point),
            Verdict::BestFound { limit, .. } | Verdict::NoneFound { limit, .. } => {
                self.note = Some(format!("the search for best play {}", limit_words(*limit)));
                // With no play found there may be none, which would fail the check.
                score.map(|score| from(score, bound))
            }
            Verdict::Infeasible { .. } => {
                (self.basis, self.note) = (TermBasis::NoPlay, Some("no play is allowed".into()));
                None
            }
            Verdict::Unbounded { .. } => {
                self.note = Some("there is no best play, since the score has no limit".into());
                Some(from(sign * f64::MAX, None))
            }
            Verdict::Policy(best) => {
                self.found = self.questions.iter().map(|question| found_under(best, question)).collect();
                match best.trust {
                    Trust::Proven => score.map(Interval::point),
                    Trust::Equilibrium { least, most, .. } => Some(Interval::new(least, most)),
                    Trust::Sampled { stderr, bound, limit, .. } => {
                        self.note = Some(format!("the search for best play {}", limit_words(limit)));
                        let reach = stderr.filter(|&stderr| stderr > 0.0 && self.rules.program.players == 1);
                        let reach = reach.map_or(f64::INFINITY, |stderr| STANDARD_ERRORS * stderr);
                        score.map(|score| from(score - sign * reach, bound))
                    }
                    _ => unreachable!(),
                }
            }
            _ => unreachable!(),
        };
        let total = verdict.policy().and_then(|best| Some(mean_of(best, "score[1]")? + mean_of(best, "score[2]")?));
        let mut are_all_scores = true;
        for (question, first) in self.questions.iter().zip(self.firsts()) {
            match (seat_of_score(question).filter(|_| !self.rules.program.goal.terms.is_empty()), scores, total) {
                (Some(1), Some(scores), _) => self.bounds[first] = scores,
                (Some(2), Some(own), Some(total)) => {
                    self.bounds[first] = Interval::new(total - own.high, total - own.low)
                }
                _ => are_all_scores = false,
            }
        }
        if verdict.status() == "proven" {
            (self.basis, self.stage) = (TermBasis::Tied, Stage::Ends);
        }
        if let Verdict::Proven(best) = verdict {
            let cells = self.questions.iter().zip(&self.found);
            let cells = cells.map(|(question, value)| cells_of(&self.rules.program, value.as_ref()?, &question.ty));
            self.witnesses.extend(cells.collect::<Option<Vec<_>>>().map(|cells| (cells.concat(), Some(best.play))));
            if best.ties == Ties::Unique && !best.terms.is_empty() && !self.witnesses.is_empty() {
                self.close();
            }
            self.terms = Some(best.terms).filter(|_| !self.rules.program.has_luck());
        }
        if are_all_scores && self.stage == Stage::Ends {
            (self.basis, self.stage, self.witnesses) = (TermBasis::Proven, Stage::Done, Vec::new());
        } else if !are_all_scores && self.rules.program.has_secrets && self.rules.program.players > 1 {
            let note = "with secrets, other best plays may differ from this one in all but the score";
            (self.basis, self.stage, self.note) = (TermBasis::Unproven, Stage::Done, Some(note.into()));
        }
    }

    /// Where each question's results start.
    fn firsts(&self) -> Vec<usize> {
        self.questions
            .iter()
            .scan(0, |next, question| Some(std::mem::replace(next, *next + question.results)))
            .collect()
    }

    /// All best plays are like one of the witnesses.
    fn close(&mut self) {
        for (result, bounds) in self.bounds.iter_mut().enumerate() {
            let points = self.witnesses.iter().map(|(cells, _)| Interval::point(cells[result]));
            *bounds = points.reduce(Interval::hull).unwrap_or(*bounds);
        }
        (self.is_whole, self.stage) = (true, Stage::Done);
        self.basis = if self.witnesses.len() == 1 { TermBasis::Proven } else { TermBasis::Tied };
    }

    /// Learns more about the tied plays. False if there is no more to learn.
    pub fn refine(&mut self, inquiry: &mut Inquiry<'_>) -> Result<bool, Failure> {
        let results = self.bounds.len();
        self.stage = match self.stage {
            Stage::Done => return Ok(false),
            Stage::Ends | Stage::Bounding(_) => {
                let result = if let Stage::Bounding(result) = self.stage { result } else { 0 };
                let (lowest, highest) =
                    (self.seek(inquiry, result, false, None)?, self.seek(inquiry, result, true, None)?);
                let end = |found: &Sought, none: f64| {
                    if let Sought::At(at) = found { self.witnesses[*at].0[result] } else { none }
                };
                let (low, high) = (end(&lowest, f64::NEG_INFINITY), end(&highest, f64::INFINITY));
                self.bounds[result] =
                    Interval::new(low.max(self.bounds[result].low), high.min(self.bounds[result].high));
                match (lowest, highest) {
                    (Sought::At(one), Sought::At(other)) if one == other => {
                        self.witnesses = vec![self.witnesses.swap_remove(one)];
                        self.close();
                        Stage::Done
                    }
                    (Sought::Unknown, _) | (_, Sought::Unknown) => Stage::Done,
                    _ if result + 1 < results && results <= MOST_BOUNDED => Stage::Bounding(result + 1),
                    _ => self.first_in_order().filter(|_| self.terms.is_some()).map_or(Stage::Done, Stage::Listing),
                }
            }
            Stage::Listing(latest) => match self.seek(inquiry, 0, false, Some(latest))? {
                Sought::At(next) if next != latest && self.witnesses.len() < MOST_LISTED => Stage::Listing(next),
                Sought::NoMore => {
                    self.close();
                    Stage::Done
                }
                _ => Stage::Done,
            },
        };
        Ok(true)
    }

    /// The witness that a list of all plays starts with, if no results lie endlessly below it.
    fn first_in_order(&self) -> Option<usize> {
        let order = |one: &usize, other: &usize| self.witnesses[*one].0.partial_cmp(&self.witnesses[*other].0);
        let first =
            (0..self.witnesses.len()).min_by(|one, other| order(one, other).unwrap_or(std::cmp::Ordering::Equal));
        first.filter(|_| self.bounds[0].low.is_finite())
    }

    /// The best play in which one result is highest or lowest, and then each other in turn.
    fn seek(
        &mut self,
        inquiry: &mut Inquiry<'_>,
        lead: usize,
        high: bool,
        after: Option<usize>,
    ) -> Result<Sought, Failure> {
        let order: Vec<usize> =
            std::iter::once(lead).chain((0..self.bounds.len()).filter(|&other| other != lead)).collect();
        let measures: Vec<&str> = self.questions.iter().map(|question| question.subject.name.as_str()).collect();
        let among =
            Among { rules: &self.rules, options: &inquiry.options_for(&self.questions, 2), measures: &measures };
        let after = self.terms.as_deref().zip(after.map(|at| &self.witnesses[at].0[..]));
        let preferences: Vec<_> = order.iter().map(|&result| (result, high)).collect();
        Ok(match among.extreme(&preferences, after, &mut inquiry.warnings)? {
            Extreme::Found(mut cells, play) => {
                cells[..=lead].rotate_left(1);
                let is_like = |known: &[f64]| {
                    known.iter().zip(&cells).all(|(a, b)| are_close(&Value::Real(*a), &Value::Real(*b)))
                };
                let known = self.witnesses.iter().position(|(known, _)| is_like(known));
                Sought::At(known.unwrap_or_else(|| {
                    self.witnesses.push((cells, play.map(|play| *play)));
                    self.witnesses.len() - 1
                }))
            }
            Extreme::NoMore if after.is_some() => Sought::NoMore,
            Extreme::Endless => {
                self.note = Some("plays that tie for best can take it ever further".into());
                Sought::Endless
            }
            Extreme::NoMore | Extreme::Unknown => {
                self.note = Some("the search among plays that tie for best did not finish".into());
                Sought::Unknown
            }
        })
    }

    /// The results of a question: in one witness, or in all best plays.
    pub fn answer(&self, question: &Question, witness: Option<usize>) -> Option<Known> {
        let at = self.questions.iter().position(|own| own == question)?;
        let own = self.firsts()[at]..self.firsts()[at] + question.results;
        let all = &self.bounds[own.clone()];
        let is_settled = all.iter().all(|bounds| bounds.as_point().is_some());
        let basis = if self.basis == TermBasis::Tied && is_settled { TermBasis::Proven } else { self.basis };
        let mut known = Known::nothing(question, basis, self.note.clone().filter(|_| basis != TermBasis::Proven));
        let shown = witness.and_then(|witness| self.witnesses.get(witness));
        known.bounds =
            shown.map_or(all.to_vec(), |(cells, _)| cells[own].iter().copied().map(Interval::point).collect());
        let in_play = shown.and_then(|(_, play)| play.as_ref()?.measure(&question.subject.name).cloned());
        let of_cell = known.bounds.first().and_then(|bounds| bounds.as_point()).filter(|_| question.ty.is_scalar());
        let of_cell = of_cell.map(|cell| match question.ty {
            Type::Real => Value::Real(cell),
            _ => self.rules.program.column_value(&column(&question.ty), &[cell]),
        });
        let range = all.first().filter(|_| question.ty.is_number()).map(|bounds| (bounds.low, bounds.high));
        known.term =
            build!(Term { value: in_play.or(of_cell).or_else(|| self.found[at].clone()), range, ..known.term });
        Some(known)
    }
}

enum Sought {
    /// Among the witnesses.
    At(usize),
    Endless,
    NoMore,
    Unknown,
}

fn column(ty: &Type) -> minmaxer_ir::Column {
    minmaxer_ir::Column { name: String::new(), ty: ty.clone(), results: 0..1 }
}

fn mean_of(best: &BestPolicy, name: &str) -> Option<f64> {
    best.means.iter().find(|mean| mean.name == name).map(|mean| mean.mean)
}

fn found_under(best: &BestPolicy, question: &Question) -> Option<Value> {
    let name = &question.subject.name;
    mean_of(best, name).map(Value::Real).or_else(|| best.typical.measure(name).filter(|_| best.is_certain).cloned())
}

/// The seat whose score a question asks for and no more: `score`, `score[2]`, or `score[p]` in a loop.
fn seat_of_score(question: &Question) -> Option<i64> {
    let subject = &question.subject;
    if subject.name == "score" {
        return question.ty.is_number().then_some(1);
    }
    let (key, rest) = subject.name.strip_prefix("(score[")?.split_once("])")?;
    match &subject.given[..] {
        [] if rest.is_empty() => key.parse().ok(),
        [given] if given.name == key && rest.starts_with(" for ") => given.cells.first()?.first().copied(),
        _ => None,
    }
}
