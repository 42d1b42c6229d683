//! What a designer should know before using a tuned setting.

use std::collections::BTreeSet;

use minmaxer_answers::{CheckStatus, Quantity, TuneEnding, TunedSetting, Tuning, Value};
use minmaxer_tune::{Setting, Tuned};

use super::bench::Record;
use super::knobs::Knobs;

/// A measure moved a lot if it changed by this share of its larger size, and by more than so many standard errors. A
/// chance must also have moved by two points, and any other mean by a tenth of how much it varies from game to game.
const A_LOT: f64 = 0.25;
const CLEAR: f64 = 4.0;
const LEAST_CHANCE: f64 = 0.02;
const LEAST_OF_SPREAD: f64 = 0.1;
/// Of any one kind.
const MOST_NAMED: usize = 6;

pub(super) fn all(tuning: &Tuning, knobs: &Knobs, (tuned, record): (&Tuned, &Record), can_resume: bool) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(after) = &tuning.after {
        warnings.extend(checks(after));
        warnings.extend(tuning.before.iter().flat_map(|before| gain(tuning, before, after)));
        warnings.extend(tuning.before.iter().flat_map(|before| moved(tuning, before, after)));
        warnings.extend(at_limits(tuning, after));
        let own = tuned.after.as_ref().and_then(|own| record.finals.get(&own.setting));
        warnings.extend(own.iter().flat_map(|own| &own.answers).filter_map(|answer| answer.note.clone()));
        warnings.extend(own.filter(|own| own.extras.dead_ends > 0).map(|own| {
            let share = 100.0 * own.extras.dead_ends as f64 / own.extras.games as f64;
            format!(
                "The bots met a dead end in {share:.1}% of the games with this setting. The figures leave those out."
            )
        }));
    }
    warnings.extend(ending(tuning, can_resume));
    warnings.extend(tuned.was_withdrawn.then(|| {
        "The setting that the search liked best did not hold up on fresh games, so the model's own values stay.".into()
    }));
    warnings.extend(skipped(tuning, knobs, record));
    warnings.extend(record.doubt.iter().map(|doubt| format!("At some settings {doubt}.")));
    let outside: Vec<String> = knobs.outside().map(|varied| varied.path.clone()).collect();
    warnings.extend(
        (!outside.is_empty()).then(|| format!("`vary` does not allow the model's own value of {}.", listed(outside))),
    );
    warnings
}

fn checks(after: &TunedSetting) -> impl Iterator<Item = String> {
    after.checks.iter().filter_map(|(name, status)| match status {
        CheckStatus::Passed => None,
        CheckStatus::Failed => Some(format!("The check \"{name}\" fails even with this setting, the nearest that was found.")),
        CheckStatus::Undecided if after.games == 0 => Some(format!("The check \"{name}\" is undecided with this setting.")),
        CheckStatus::Undecided => Some(format!(
            "The check \"{name}\" is undecided with this setting. More `--games` may settle it, unless it asks for `==`."
        )),
    })
}

/// The two were played on the same seeds, so this errs toward calling a gain noise.
fn gain(tuning: &Tuning, before: &TunedSetting, after: &TunedSetting) -> Option<String> {
    let is_noise = |(old, new): (&Quantity, &Quantity)| {
        old.stderr.zip(new.stderr).is_some_and(|(a, b)| (old.value - new.value).abs() <= 2.0 * libm::hypot(a, b))
    };
    let is_for_targets =
        before.status() == CheckStatus::Passed && before.set != after.set && !tuning.targets.is_empty();
    (is_for_targets && before.targets.iter().zip(&after.targets).all(is_noise))
        .then(|| "On fresh games, this setting differs from the model's own by no more than noise.".into())
}

/// Of an array, only the entry that moved most is named.
fn moved(tuning: &Tuning, before: &TunedSetting, after: &TunedSetting) -> Vec<String> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let asked = tuning.targets.iter().map(|target| &target.text).chain(after.terms.iter().map(|term| &term.name));
    let mut named: BTreeSet<&str> = asked.flat_map(|text| text.split(|letter| !is_word(letter))).collect();
    // A score is often a term under another name.
    let is_term = |&(old, new): &(&Quantity, &Quantity)| {
        let is_same = |a: &Quantity, b: &Quantity| minmaxer_game::compare_reals(a.value, b.value).is_eq();
        before.terms.iter().zip(&after.terms).any(|(was, is)| is_same(was, old) && is_same(is, new))
    };
    let share = |old: &Quantity, new: &Quantity| (new.value - old.value).abs() / new.value.abs().max(old.value.abs());
    let is_large = |&(old, new): &(&Quantity, &Quantity)| {
        let (change, noise) =
            ((new.value - old.value).abs(), libm::hypot(old.stderr.unwrap_or(0.0), new.stderr.unwrap_or(0.0)));
        let spread = new.stderr.unwrap_or(0.0) * (after.games as f64).sqrt();
        let least = if new.is_chance { LEAST_CHANCE } else { (LEAST_OF_SPREAD * spread).max(1e-9) };
        share(old, new) >= A_LOT && change > CLEAR * noise && change > least
    };
    let pairs =
        after.measures.iter().filter_map(|new| Some((before.measures.iter().find(|old| old.name == new.name)?, new)));
    let mut pairs: Vec<_> = pairs.filter(|pair| is_large(pair) && !is_term(pair)).collect();
    pairs.sort_by(|a, b| share(b.0, b.1).total_cmp(&share(a.0, a.1)));
    pairs.retain(|(_, new)| named.insert(new.name.split(|letter| !is_word(letter)).next().unwrap_or_default()));
    let words = |(old, new): (&Quantity, &Quantity)| {
        format!("`{}` went from {old} to {new}, and no target asks about it. A `check` can hold it.", new.name)
    };
    pairs.into_iter().take(MOST_NAMED).map(words).collect()
}

/// With no target, nothing pushes a value that has not moved.
fn at_limits(tuning: &Tuning, after: &TunedSetting) -> Vec<String> {
    let at_end = |end: &str, limit: fn(&(Value, Value)) -> &Value| {
        let values = tuning.varied.iter().zip(&after.set).filter(|(varied, (_, value))| {
            let is_at = |limits: &(Value, Value)| limits.0 != limits.1 && limit(limits) == value;
            varied.limits.as_ref().is_some_and(is_at) && (!tuning.targets.is_empty() || varied.before != *value)
        });
        let words: Vec<_> = values.map(|(varied, (path, value))| format!("{path} ({})", varied.words(value))).collect();
        (!words.is_empty())
            .then(|| format!("At the {end} that `vary` allows, so the best may lie beyond: {}.", words.join(", ")))
    };
    at_end("most", |limits| &limits.1).into_iter().chain(at_end("least", |limits| &limits.0)).collect()
}

#[warn(clippy::wildcard_enum_match_arm)]
fn ending(tuning: &Tuning, can_resume: bool) -> Option<String> {
    let resume = if can_resume { " The same command with `--resume` goes on from there." } else { "" };
    Some(match tuning.ending {
        TuneEnding::TriedAll | TuneEnding::Settled => return None,
        _ if tuning.after.is_none() && tuning.ending == TuneEnding::Noise => return None,
        TuneEnding::Noise => {
            "The search stopped on noise: settings near this one may be as good, or a little better. More `--games` tell them apart."
                .into()
        }
        TuneEnding::Budget if tuning.games > 0 => "The search was still improving when it ran out. Give it more `--games`.".into(),
        TuneEnding::Budget => "The search was still improving when it ran out. Give it more `--settings`.".into(),
        TuneEnding::Time => format!("The time was up before the search had finished.{resume}"),
        TuneEnding::Interrupted => format!("The search was stopped before it had finished.{resume}"),
        _ => unreachable!(),
    })
}

/// One for each reason, with the first setting that had it. Reasons that differ only in their numbers are one.
fn skipped(tuning: &Tuning, knobs: &Knobs, record: &Record) -> Vec<String> {
    let mut reasons: Vec<(String, &str, Vec<&Setting>)> = Vec::new();
    let mut seen = BTreeSet::new();
    for (setting, why) in record.skipped.iter().filter(|(setting, _)| seen.insert(setting)) {
        let kind = why.replace(|letter: char| letter.is_ascii_digit() || "-.".contains(letter), "");
        match reasons.iter_mut().find(|reason| reason.0 == kind) {
            Some(reason) => reason.2.push(setting),
            None => reasons.push((kind, why, vec![setting])),
        }
    }
    let words = |(_, why, settings): (String, &str, Vec<&Setting>)| {
        let values =
            tuning.varied.iter().zip(knobs.values(settings[0])).filter(|(varied, (_, value))| varied.before != *value);
        let changes: Vec<String> =
            values.map(|(varied, (path, value))| format!("{path}={}", varied.words(&value))).collect();
        let example = if changes.is_empty() { "the model's own values".into() } else { listed(changes) };
        match settings.len() {
            1 => format!("Skipped 1 setting, with {example}: {why}."),
            count => format!("Skipped {count} settings, the first with {example}: {why}."),
        }
    };
    reasons.into_iter().take(MOST_NAMED).map(words).collect()
}

fn listed(mut words: Vec<String>) -> String {
    let more = words.split_off(words.len().min(MOST_NAMED)).len();
    words.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
}
