//! Settles how the terms are measured, by trying them at a few settings that lie far apart.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use minmaxer_answers::Failure;
use minmaxer_ir::study::Question;
use minmaxer_tune::Setting;

use super::measuring::{Gauge, Means, Setback, can_be_sampled, groups};
use crate::seating;

/// So many settings that work are tried, or one if it takes more steps than this.
const PROBES: usize = 3;
const COSTLY: u64 = 20_000_000;
/// What making machine code for a question costs, in steps.
const COMPILING: u64 = 100_000;

impl Gauge<'_> {
    /// Fills in the plan. It plays no games. A question that is refused at the model's own values is refused here.
    pub fn make_plan(&mut self, means: Means<'_>) -> Result<(), Failure> {
        let own = Setting::new();
        self.plan.inputs = self.knobs.varied().map(|varied| varied.path.clone()).collect();
        let (rules, formulas) = self.compiled(&own).or_else(|_| {
            self.plan.inputs.clear();
            self.compiled(&own)
        })?;
        formulas.refuse_chained_questions().map_err(|refusal| rules.failure(refusal).into_refusal())?;
        seating::refuse_unfit(&self.options.bots, true)?;
        let (mut working, mut refusal) = (0, None);
        for setting in self.knobs.space().probes() {
            match self.probe(&setting, working == 0, means) {
                Ok(()) => working += 1,
                Err(Setback::Failed(failure)) if failure.is_refusal => refusal = refusal.or(Some(failure)),
                Err(Setback::Stopped) => break,
                Err(_) => {}
            }
            if working == PROBES || self.plan.steps > COSTLY {
                break;
            }
        }
        let is_plain = |question: &&Question| {
            let is_own = question.set.is_empty() && question.bots.is_empty() && question.subject.given.is_empty();
            is_own && self.plan.sampled.contains(&question.span)
        };
        self.plan.subjects = formulas.questions().iter().filter(is_plain).map(|own| own.subject.clone()).collect();
        refusal.filter(|_| working == 0).map_or(Ok(()), Err)
    }

    /// A question that cannot be sampled is tried only for its cost, and so only `is_first`.
    fn probe(&mut self, setting: &Setting, is_first: bool, means: Means<'_>) -> Result<(), Setback> {
        let (_, formulas) = self.compiled(setting)?;
        let (questions, mut steps) = (formulas.questions(), 0);
        let (mut sampled, mut outcome) = (self.plan.sampled.clone(), Ok(()));
        for group in groups(questions, (0..questions.len()).filter(|&at| is_first || can_be_sampled(&questions[at]))) {
            let mut try_exactly = |among: &[usize]| {
                let most = Arc::new(AtomicU64::new(0));
                let told = Arc::clone(&most);
                // On one thread, the steps that are told are the same every time.
                let options = self.options_at(setting, Means { threads: 1, ..means });
                let options = options.on_progress(move |now| _ = told.fetch_max(now.effort.steps, Ordering::Relaxed));
                let own: Vec<&Question> = among.iter().map(|&at| &questions[at]).collect();
                match self.exactly(&own, &options, 1, &mut Vec::new()) {
                    Err(Setback::Unknown(_)) if can_be_sampled(own[0]) => return false,
                    Ok(_) => {}
                    Err(setback) => outcome = Err(setback),
                }
                steps += (most.load(Ordering::Relaxed) + COMPILING) * own.len() as u64;
                true
            };
            if group.iter().all(|&at| !sampled.contains(&questions[at].span)) && try_exactly(&group) {
                continue;
            }
            // Once games are played, they tell of the other questions for nothing. But they cannot show an equality.
            for &at in &group {
                if sampled.contains(&questions[at].span) || !formulas.is_equated(at) || !try_exactly(&[at]) {
                    sampled.insert(questions[at].span);
                }
            }
        }
        let count = groups(questions, (0..questions.len()).filter(|&at| sampled.contains(&questions[at].span))).len();
        // What a question cost before it turned out to need games no longer counts.
        let earlier = if sampled.len() > self.plan.sampled.len() { 0 } else { self.plan.steps };
        (self.plan.sampled, self.plan.groups, self.plan.steps) =
            (sampled, self.plan.groups.max(count as u64), earlier.max(steps));
        outcome
    }
}
