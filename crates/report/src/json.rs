//! Answers as JSON. The `plan` of either kind is what a replay reads.

use minmaxer_answers::{
    BestPolicy, BotScore, Ending, Event, Growth, Limit, Member, Named, Play, Setup, Shortfall, Solution, Ties, Trust,
    Value, Verdict, Weighing,
};
use serde_json::{Map, Value as Json, json};

use crate::gap::gap;
use crate::reasons::add_reasons;

/// The version of the JSON. It rises only if an older reader would misread it.
pub const FORMAT: u64 = 1;

/// The answer of `run`.
#[warn(clippy::wildcard_enum_match_arm)]
pub fn play_json(play: &Play) -> String {
    let status = match play.ending {
        Ending::Finished => "finished",
        Ending::DeadEnd(_) => "dead_end",
        Ending::Mistake => "mistake",
        _ => unreachable!(),
    };
    let mut answer = opening("run", &play.setup, status);
    answer["bots"] = json!(play.setup.bots);
    add_dead_end(&mut answer, play);
    add_play(&mut answer, Some(play));
    let note = |event: &Event| if let Event::Note(note) = event { Some(json!(note)) } else { None };
    answer["story"] = play.events.iter().filter_map(note).collect();
    let reveal = |event: &Event| {
        let Event::Reveal { value, seat } = event else { return None };
        Some(json!({ "value": value_json(value), "seat": seat }))
    };
    answer["reveals"] = play.events.iter().filter_map(reveal).collect();
    finished(&answer)
}

/// The answer of `solve`.
#[warn(clippy::wildcard_enum_match_arm)]
pub fn solution_json(solution: &Solution) -> String {
    let best = solution.verdict.best();
    let terms = best.map_or(&[][..], |best| &best.terms);
    let score = terms.first().map_or(Json::Null, value_json);
    let mut answer = opening("solve", &solution.setup, solution.verdict.status());
    answer["score"] = score.clone();
    answer["bound"] = if matches!(solution.verdict, Verdict::Proven(_)) { score } else { Json::Null };
    answer["terms"] = values_json(terms);
    add_play(&mut answer, best.map(|best| &best.play));
    answer["ties"] = match best.map(|best| best.ties) {
        Some(Ties::Tied) => json!(true),
        Some(Ties::Unique) => json!(false),
        Some(Ties::Unknown) | None => Json::Null,
    };
    let untaken = best.into_iter().flat_map(|best| &best.untaken);
    answer["untaken"] = untaken.map(|untaken| (untaken.decision.as_str(), values_json(&untaken.options))).collect();
    answer["steps"] = json!(solution.effort.steps);
    answer["positions"] = json!(solution.effort.positions);
    match &solution.verdict {
        Verdict::BestFound { limit, growth, .. } | Verdict::NoneFound { limit, growth } => {
            answer["limit"] = json!(limit_name(*limit));
            answer["growth"] = growth.iter().map(growth_json).collect();
        }
        Verdict::Policy(best) => add_policy(&mut answer, best),
        Verdict::Unbounded { repeated } => {
            answer["repeated"] = repeated.iter().map(|(decision, option)| choice_json(decision, option)).collect();
        }
        Verdict::Infeasible { example } => example.iter().for_each(|play| add_dead_end(&mut answer, play)),
        Verdict::Proven(_) => {}
        _ => unreachable!(),
    }
    add_reasons(&mut answer, &solution.reasons);
    if let Some(shortfall) = &solution.shortfall {
        answer["bot"] = bot_json(shortfall, &solution.verdict);
    }
    finished(&answer)
}

/// One option, outcome or other value. An array loses its keys, which its type implies.
#[warn(clippy::wildcard_enum_match_arm)]
pub fn value_json(value: &Value) -> Json {
    match value {
        Value::Whole(whole) | Value::Member(Member::Row(whole) | Member::Seat(whole)) => json!(whole),
        Value::Real(real) => json!(real + 0.0),
        Value::Truth(truth) => json!(truth),
        Value::None => Json::Null,
        Value::Member(_) => json!(value.key()),
        Value::Array(entries) => entries.iter().map(|(_, value)| value_json(value)).collect(),
        Value::List(items) | Value::Bag(items) => values_json(items),
        Value::Record(fields) => fields.iter().map(|(field, value)| (field.as_str(), value_json(value))).collect(),
        _ => unreachable!(),
    }
}

pub(crate) fn opening(command: &str, setup: &Setup, status: &str) -> Json {
    let set: Map<String, Json> = setup.set.iter().map(|(path, value)| (path.clone(), json!(value))).collect();
    let mut opening = json!({
        "format": FORMAT,
        "command": command,
        "model": setup.model,
        "set": set,
        "seed": setup.seed,
        "status": status,
    });
    setup.simulator.iter().for_each(|name| opening["simulator"] = json!(name));
    opening
}

pub(crate) fn finished(answer: &Json) -> String {
    // JSON escapes only the controls below the space. The others can stand only inside strings, and are escaped here.
    let mut text = String::new();
    for letter in format!("{answer:#}\n").chars() {
        match letter {
            '\u{7f}'..='\u{9f}' => text += &format!("\\u{:04x}", u32::from(letter)),
            _ => text.push(letter),
        }
    }
    text
}

fn add_play(answer: &mut Json, play: Option<&Play>) {
    answer["measures"] = spread_json(play.map_or(&[], |play| &play.measures));
    answer["plan"] = play.map_or(json!([]), plan_json);
    answer["rows"] = play.into_iter().flat_map(Play::rows).map(spread_json).collect();
}

#[warn(clippy::wildcard_enum_match_arm)]
fn add_policy(answer: &mut Json, best: &BestPolicy) {
    add_play(answer, Some(&best.typical));
    answer["score"] = json!(best.terms.first());
    answer["terms"] = json!(best.terms);
    if !best.is_certain {
        answer["measures"] = best.means.iter().map(|mean| (mean.name.as_str(), json!(mean.mean + 0.0))).collect();
    }
    answer["stderrs"] = best
        .means
        .iter()
        .filter(|mean| mean.games.is_some())
        .map(|mean| (mean.name.as_str(), json!(mean.stderr)))
        .collect();
    let weighing =
        |taken: &Weighing| json!({ "option": value_json(&taken.option), "share": taken.share, "score": taken.score });
    answer["opening"] = best.opening.as_ref().map_or(Json::Null, |opening| {
        json!({ "decision": opening.decision, "seat": opening.seat, "options": opening.options.iter().map(weighing).collect::<Json>() })
    });
    match &best.trust {
        Trust::Proven => answer["bound"] = json!(best.terms.first()),
        Trust::Equilibrium { least, most, limit } => {
            answer["bound"] = json!(if best.minimizes { least } else { most });
            answer["exploitability"] = json!(most - least);
            answer["limit"] = json!(limit.map(limit_name));
        }
        Trust::Sampled { games, stderr, bound, limit, growth } => {
            (answer["bound"], answer["games"], answer["stderr"]) = (json!(bound), json!(games), json!(stderr));
            answer["limit"] = json!(limit_name(*limit));
            answer["growth"] = growth.iter().map(growth_json).collect();
        }
        _ => unreachable!(),
    }
}

fn add_dead_end(answer: &mut Json, play: &Play) {
    if let Ending::DeadEnd(diagnostic) = &play.ending {
        answer["dead_end"] = json!(diagnostic.message);
    }
}

#[warn(clippy::wildcard_enum_match_arm)]
pub(crate) fn plan_json(play: &Play) -> Json {
    let step = |event: &Event| match event {
        Event::Choice { decision, seat, option, .. } => {
            let mut choice = choice_json(decision, option);
            if play.players > 1 {
                choice["seat"] = json!(seat);
            }
            Some(choice)
        }
        Event::Luck { roll, outcome, .. } => Some(json!({ "luck": roll, "outcome": value_json(outcome) })),
        Event::Row(_) | Event::Note(_) | Event::Reveal { .. } => None,
        _ => unreachable!(),
    };
    play.events.iter().filter_map(step).collect()
}

fn choice_json(decision: &str, option: &Value) -> Json {
    json!({ "decision": decision, "option": value_json(option) })
}

fn values_json(values: &[Value]) -> Json {
    values.iter().map(value_json).collect()
}

fn spread_json(values: &[Named]) -> Json {
    values.iter().flat_map(|(name, value)| value.spread(name)).map(|(name, value)| (name, value_json(value))).collect()
}

pub(crate) fn growth_json(growth: &Growth) -> Json {
    json!({ "variable": growth.variable, "values": growth.values })
}

#[warn(clippy::wildcard_enum_match_arm)]
pub(crate) fn limit_name(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "time",
        Limit::Work => "work",
        Limit::Memory => "memory",
        Limit::Interrupted => "interrupted",
        Limit::Stalled => "stalled",
        Limit::Continuous => "continuous",
        Limit::Length => "length",
        _ => unreachable!(),
    }
}

/// Has the same fields whatever its status.
#[warn(clippy::wildcard_enum_match_arm)]
fn bot_json(shortfall: &Shortfall, verdict: &Verdict) -> Json {
    let (status, score, stderr, games, dead_ends) = match shortfall.score {
        BotScore::Exact(ref score) => ("exact", value_json(score), Some(0.0), 1, 0),
        BotScore::Estimated { mean, stderr, games, dead_ends } => {
            ("estimated", json!(mean + 0.0), stderr, games, dead_ends)
        }
        BotScore::Expected { mean, .. } => ("exact", json!(mean + 0.0), Some(0.0), 0, 0),
        BotScore::DeadEnd { games } => ("dead_end", Json::Null, None, games, games),
        _ => unreachable!(),
    };
    json!({
        "name": shortfall.bot,
        "status": status,
        "score": score,
        "shortfall": gap(verdict, &shortfall.score).as_ref().map(value_json),
        "stderr": stderr,
        "games": games,
        "dead_ends": dead_ends,
    })
}
