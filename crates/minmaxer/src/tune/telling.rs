//! A search's result in the model's own names and signs.

use minmaxer_answers::{
    CheckStatus, Diagnostic, Failure, Quantity, Setup, Target, TuneEnding, TuneStep, TunedSetting, Tuning, build,
};
use minmaxer_ir::Type;
use minmaxer_ir::study::{Question, QuestionKind};
use minmaxer_tune::{Ending, Measured, Step, Tuned};

use super::bench::Record;
use super::measuring::{Answered, Gauge};
use crate::rules::{RANDOM_BOT, Rules};

/// It has no warnings yet. `stopped` is the ending if the search was stopped.
pub(super) fn told(gauge: &Gauge<'_>, rules: &Rules, tuned: &Tuned, record: &Record, stopped: TuneEnding) -> Tuning {
    let (study, knobs) = (&rules.study, &gauge.knobs);
    let signed = |target: usize, value: f64| if study.targets[target].minimize { value } else { 0.0 - value };
    let setting = |measured: &Measured| {
        let own = record.finals.get(&measured.setting)?;
        let questions = || own.formulas.questions().iter().zip(&own.answers);
        let is_chance = |question: &Question| {
            let is_truth = |measure: &Quantity| measure.name == question.subject.name && measure.is_chance;
            question.ty == Type::Truth
                || (question.kind == QuestionKind::Mean && own.extras.measures.iter().any(is_truth))
        };
        let term = |(question, answer): (&Question, &Answered)| {
            let term = answer.terms.first().filter(|_| question.ty.is_number())?;
            let (name, stderr) = (question.text.clone(), answer.is_sampled.then_some(term.stderr));
            Some(build!(Quantity { name, value: term.value, stderr, is_chance: is_chance(question) }))
        };
        let mut terms: Vec<Quantity> = Vec::new();
        for term in questions().filter_map(term) {
            terms.extend(terms.iter().all(|earlier| earlier.name != term.name).then_some(term));
        }
        let target = |(at, &(value, stderr)): (usize, &(f64, f64))| {
            let (name, span) = (study.targets[at].name.clone(), study.targets[at].span);
            let is_within =
                |own: &Question| own.span.file == span.file && span.range().contains(&own.span.range().start);
            let is_sampled = stderr > 0.0 || questions().any(|(own, answer)| answer.is_sampled && is_within(own));
            let is_chance = terms.iter().any(|term| term.name == name && term.is_chance);
            build!(Quantity { name, value: signed(at, value), stderr: is_sampled.then_some(stderr), is_chance })
        };
        let status = |holds: &Option<bool>| match holds {
            Some(true) => CheckStatus::Passed,
            Some(false) => CheckStatus::Failed,
            None => CheckStatus::Undecided,
        };
        Some(build!(TunedSetting {
            set: knobs.values(&measured.setting),
            targets: measured.targets.iter().enumerate().map(target).collect(),
            checks: study
                .checks
                .iter()
                .map(|check| check.name.clone())
                .zip(measured.checks.iter().map(status))
                .collect(),
            terms,
            measures: own.extras.measures.clone(),
            games: own.extras.games,
        }))
    };
    let step = |step: &Step| {
        build!(TuneStep {
            games: step.games * gauge.plan.groups,
            settings: step.settings,
            set: knobs.values(&step.setting),
            targets: step.targets.iter().enumerate().map(|(at, &value)| signed(at, value)).collect(),
        })
    };
    let is_random = gauge.options.bots.is_empty() && rules.setup.simulator.is_none();
    let bots = if is_random { vec![RANDOM_BOT.into()] } else { gauge.options.bots.clone() };
    build!(Tuning {
        setup: build!(Setup { bots, ..rules.setup.clone() }),
        method: gauge.options.tuning.method,
        ending: match tuned.ending {
            Ending::TriedAll if record.doubt.is_none() => TuneEnding::TriedAll,
            Ending::TriedAll | Ending::Settled => TuneEnding::Settled,
            Ending::Noise => TuneEnding::Noise,
            Ending::Budget => TuneEnding::Budget,
            Ending::Stopped => stopped,
        },
        games: record.games,
        settings: tuned.settings,
        skipped: record.skipped.iter().map(|(setting, _)| setting).collect::<std::collections::BTreeSet<_>>().len(),
        varied: knobs.varied().cloned().collect(),
        targets: study
            .targets
            .iter()
            .map(|own| build!(Target { text: own.name.clone(), minimizes: own.minimize }))
            .collect(),
        before: tuned.before.as_ref().and_then(setting),
        after: tuned.after.as_ref().and_then(setting),
        front: tuned.front.iter().filter_map(setting).collect(),
        steps: tuned.steps.iter().map(step).collect(),
        warnings: Vec::new(),
    })
}

/// Where a mistake leaves no setting to recommend, the mistake is the answer.
pub(super) fn nothing_works(mut failure: Failure) -> Failure {
    let note = |first: &mut Diagnostic| first.notes.push("`tune` found no setting that is clear of mistakes".into());
    failure.diagnostics.first_mut().into_iter().for_each(note);
    failure
}
