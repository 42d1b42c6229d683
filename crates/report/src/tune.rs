//! The answer of `tune` as JSON.

use minmaxer_answers::{Named, Quantity, TuneStep, TunedSetting, Tuning, Varied};
use serde_json::{Value as Json, json};

use crate::json::{finished, opening, value_json};

/// The recommended setting stands at the top, where `set` is its values. What `--set` gave is `given`.
pub fn tune_json(tuning: &Tuning) -> String {
    let mut answer = opening("tune", &tuning.setup, tuning.status());
    answer["given"] = answer["set"].take();
    answer["bots"] = json!(tuning.setup.bots);
    answer["method"] = json!(tuning.method.label());
    answer["ending"] = json!(tuning.ending.label());
    let nothing = || json!({ "set": {}, "targets": [], "checks": [], "terms": [], "measures": {}, "fresh_games": 0 });
    if let Json::Object(own) = tuning.after.as_ref().map_or_else(nothing, |after| setting(after, tuning)) {
        own.into_iter().for_each(|(key, value)| answer[key] = value);
    }
    answer["games"] = json!(tuning.games);
    answer["settings"] = json!(tuning.settings);
    answer["skipped"] = json!(tuning.skipped);
    answer["warnings"] = json!(tuning.warnings);
    let change = |(varied, after): (&Varied, _)| json!({ "path": varied.path, "before": value_json(&varied.before), "after": value_json(after) });
    answer["changes"] = tuning.changes().map(change).collect();
    answer["before"] = json!(tuning.before.as_ref().map(|before| setting(before, tuning)));
    answer["front"] = tuning.front.iter().map(|point| setting(point, tuning)).collect();
    let step = |own: &TuneStep| json!({ "games": own.games, "settings": own.settings, "set": set(&own.set), "targets": own.targets });
    answer["steps"] = tuning.steps.iter().map(step).collect();
    finished(&answer)
}

fn setting(setting: &TunedSetting, tuning: &Tuning) -> Json {
    let stderr = |own: &Quantity| own.stderr.unwrap_or(0.0);
    let target = |(own, target): (&Quantity, &minmaxer_answers::Target)| json!({ "text": own.name, "minimize": target.minimizes, "value": own.value, "stderr": stderr(own) });
    let term = |own: &Quantity| json!({ "text": own.name, "value": own.value, "stderr": stderr(own) });
    let measure = |own: &Quantity| (own.name.clone(), json!({ "mean": own.value, "stderr": stderr(own) }));
    let checks = setting.checks.iter().map(|(name, status)| json!({ "name": name, "status": status.label() }));
    json!({
        "set": set(&setting.set),
        "targets": setting.targets.iter().zip(&tuning.targets).map(target).collect::<Json>(),
        "checks": checks.collect::<Json>(),
        "terms": setting.terms.iter().map(term).collect::<Json>(),
        "measures": setting.measures.iter().map(measure).collect::<Json>(),
        "fresh_games": setting.games,
    })
}

fn set(values: &[Named]) -> Json {
    values.iter().map(|(path, value)| (path.as_str(), value_json(value))).collect()
}
