//! The terms that need no games, worked out as `check` does, and the measures of a setting that has no others.

use std::sync::PoisonError;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use minmaxer_answers::{Basis, Diagnostic, Failure, Quantity, Value, build};
use minmaxer_ir::study::{Question, QuestionKind};
use minmaxer_tune::Estimate;

use super::measuring::{Answered, Extras, Gauge, Setback, can_be_sampled};
use crate::check::{Worked, worked_out};
use crate::odds::{self, Steer};
use crate::policy::{unproven_bot, with_best_bot};
use crate::rules::{Rules, warning};
use crate::solve::solved;
use crate::{Options, seating};

/// Odds that take more steps than this are sampled instead. A search repeats them hundreds of times.
const ODDS_WORK: u64 = 2_000_000;
/// Odds that were planned to be exact get this many times as many, since other settings may be larger.
pub(super) const ROOMY: u64 = 20;
/// The interpreter takes about as long for so many steps as making machine code does.
const INTERPRETED_WORK: u64 = 1_000;
/// The steps of one search for `best` or `possible`.
const SEARCH_WORK: u64 = 200_000_000;
/// After the time is up or Ctrl-C, what one search may take if its answer is still needed.
pub(super) const LAST_CHANCE: Duration = Duration::from_secs(2);

impl Gauge<'_> {
    /// The questions are alike. `room` multiplies the usual limit on odds.
    pub fn exactly(
        &self,
        questions: &[&Question],
        options: &Options,
        room: u64,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Answered>, Setback> {
        let own = options.for_question(questions[0]);
        let asked: Vec<_> = questions.iter().map(|question| (question.kind, &question.subject.name)).collect();
        let key = format!("{:?}", (&own.set, &own.bots, &questions[0].bots, asked));
        let worked = || self.worked.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answers) = worked().get(&key) {
            return Ok(answers.clone());
        }
        let (work, mut own) = (options.work.unwrap_or(ODDS_WORK).saturating_mul(room), Vec::new());
        let found = match self.interpreted(questions, options, work, &mut own) {
            Some(found) => Ok(found),
            None => worked_out(self.files, &for_searching(options), questions, work, &mut own),
        };
        let of_bot =
            own.contains(&unproven_bot()).then(|| "the bot `best` plays only the best that was found".to_string());
        warnings.append(&mut own);
        if options.is_stopped() {
            return Err(Setback::Stopped);
        }
        let answer = |(worked, question): (Worked, &&Question)| match worked {
            Worked::Found { values, bounds, doubt, note } => {
                let term = |(value, bounds): (f64, minmaxer_ir::study::Interval)| Estimate {
                    low: bounds.low.min(value),
                    high: bounds.high.max(value),
                    ..Estimate::exact(value)
                };
                let note = note.map(|note| format!("`{}` is exact, but {note}.", question.text));
                let doubt = doubt.or(of_bot.clone()).map(|doubt| format!("`{}` is in doubt: {doubt}", question.text));
                Ok(Answered {
                    terms: values.into_iter().zip(bounds).map(term).collect(),
                    parts: Vec::new(),
                    is_sampled: false,
                    doubt,
                    note,
                })
            }
            Worked::NoPlay(why) => Err(Setback::Infeasible(why)),
            Worked::Unknown(why) => Err(Setback::Unknown(format!("`{}` is not known: {why}", question.text))),
        };
        let answers = found?.into_iter().zip(questions).map(answer).collect::<Result<Vec<_>, _>>()?;
        worked().insert(key, answers.clone());
        Ok(answers)
    }

    /// Odds of a few steps, such as those of a strategy with no luck, are done before machine code could be made. The
    /// answers are the same either way, so it does not matter which thread first finds that these odds are not so.
    fn interpreted(
        &self,
        questions: &[&Question],
        options: &Options,
        work: u64,
        warnings: &mut Vec<Diagnostic>,
    ) -> Option<Vec<Worked>> {
        let has_built_bot = options.bots.iter().chain(&questions[0].bots).any(|bot| seating::is_outside(bot));
        if has_built_bot || !can_be_sampled(questions[0]) || self.needs_machine_code.load(Ordering::Relaxed) {
            return None;
        }
        let (options, mut own) = (for_searching(options).interpret(true), Vec::new());
        let found = worked_out(self.files, &options, questions, work.min(INTERPRETED_WORK), &mut own).ok()?;
        if !found.iter().all(|worked| matches!(worked, Worked::Found { .. })) {
            self.needs_machine_code.store(true, Ordering::Relaxed);
            return None;
        }
        warnings.append(&mut own);
        Some(found)
    }

    /// In the plays that the first question is about. A measure that is too large for exact odds is left out.
    pub fn add_exact_measures(&self, first: Option<&Question>, options: &Options, extras: &mut Extras) {
        let own =
            first.map_or(options.clone(), |first| Options { subjects: Vec::new(), ..options.for_question(first) });
        let measures = match first.map(|first| first.kind) {
            // An answer is being waited for.
            _ if options.stop.is_none() => return,
            Some(QuestionKind::Best) => self.measures_of_best_play(&own),
            _ => self.measures_of_bots(&own),
        };
        match measures {
            Ok(measures) => extras.measures = measures,
            Err(failure) => {
                extras.warnings.push(warning(format!("the other measures could not be worked out: {failure}")))
            }
        }
    }

    fn measures_of_best_play(&self, options: &Options) -> Result<Vec<Quantity>, Failure> {
        let options = &for_searching(options);
        let verdict = solved(&Rules::for_solving(self.files, options)?, options, None, &mut Vec::new())?.verdict;
        let planned = verdict.best().into_iter().flat_map(|best| &best.play.measures);
        let planned = planned.flat_map(|(name, value)| value.spread(name)).filter_map(|(name, value)| {
            Some(build!(Quantity {
                name,
                value: value.number()?,
                stderr: None,
                is_chance: matches!(value, Value::Truth(_))
            }))
        });
        let means = verdict.policy().into_iter().flat_map(|best| &best.means);
        let means = means.map(|own| {
            build!(Quantity { name: own.name.clone(), value: own.mean, stderr: own.stderr, is_chance: false })
        });
        Ok(planned.chain(means).collect())
    }

    fn measures_of_bots(&self, options: &Options) -> Result<Vec<Quantity>, Failure> {
        if options.has_slow_games() {
            return Ok(Vec::new());
        }
        let rules = &Rules::compile(self.files, options)?;
        let limited = &options.clone().work(options.work.unwrap_or(ODDS_WORK));
        with_best_bot(self.files, &for_searching(options), &mut Vec::new(), |steering| {
            let (steer, mut found) = (steering.map(|steering| steering as &dyn Steer), Vec::new());
            for name in rules.program.measures() {
                let (started, measures) = (Instant::now(), &[name]);
                let asked = odds::Question { rules, options: limited, started, steer, measures, means_only: true };
                let columns = rules.program.asking(name).map(|(_, columns)| columns).unwrap_or_default();
                for measure in odds::exact_odds_of(asked, &mut Vec::new())?.into_iter().flat_map(|odds| odds.measures) {
                    let is_chance =
                        columns.iter().any(|own| own.name == measure.name && own.ty == minmaxer_ir::Type::Truth);
                    let mean = measure.mean.filter(|mean| mean.basis == Basis::Exact);
                    found.extend(mean.map(|mean| {
                        build!(Quantity { name: measure.name, value: mean.value, stderr: None, is_chance })
                    }));
                }
            }
            Ok(found)
        })
    }
}

/// With a limit on each search for best play, which would otherwise have none.
pub(super) fn for_searching(options: &Options) -> Options {
    options.clone().work(options.work.unwrap_or(SEARCH_WORK))
}
