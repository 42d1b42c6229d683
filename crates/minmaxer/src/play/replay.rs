//! Saved plays: the JSON of `run` and `solve`, read back. Fields that a replay does not need are ignored.

use std::path::Path;

use minmaxer_answers::{Diagnostic, Event, Failure, Play};
use minmaxer_report::{FORMAT, value_json};
use serde_json::{Map, Value as Json};

use crate::Options;
use crate::files::{Kind, decoded, read};

const SOURCE_HINT: &str = "`minmaxer run` and `minmaxer solve` save a play with `--out FILE.json`";
const STEP_HINT: &str =
    r#"write a choice as {"decision": "build", "option": "farm"}, and a roll as {"luck": "d6", "outcome": 4}"#;

/// A saved play. It holds options by name, so it still fits after many edits to the model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Replay {
    pub(super) name: String,
    pub(super) set: Vec<(String, String)>,
    pub(super) bots: Vec<String>,
    seed: Option<u64>,
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Step {
    pub is_luck: bool,
    /// The decision or the roll.
    pub name: String,
    pub seat: Option<u64>,
    pub value: Json,
}

impl Replay {
    /// Reads a play that was saved as JSON.
    pub fn load(path: impl AsRef<Path>) -> Result<Replay, Failure> {
        Replay::from_json(&path, read(path.as_ref(), Kind::Replay)?)
    }

    /// `name` is what diagnostics call it.
    pub fn from_json(name: impl AsRef<Path>, json: impl AsRef<[u8]>) -> Result<Replay, Failure> {
        let text = decoded(name.as_ref(), json.as_ref(), Kind::Replay)?;
        let name = name.as_ref().display().to_string();
        let refusal = |why: Diagnostic| why.reworded(|why| format!("cannot replay `{name}`: {why}"));
        let replay = parse(&text).map_err(refusal)?;
        Ok(Replay { name, ..replay })
    }

    /// The saved options, changed by those given.
    pub(super) fn options_under(&self, given: &Options) -> Options {
        let bots = if given.bots.is_empty() { &self.bots } else { &given.bots };
        let options = Options { set: Vec::new(), bots: bots.clone(), seed: given.seed.or(self.seed), ..given.clone() };
        options.set_all(self.set.iter().chain(&given.set).cloned())
    }
}

impl From<&Play> for Replay {
    fn from(play: &Play) -> Replay {
        let step = |event: &Event| match event {
            Event::Choice { decision, seat, option, .. } => Some(Step {
                is_luck: false,
                name: decision.clone(),
                seat: Some(*seat as u64),
                value: value_json(option),
            }),
            Event::Luck { roll, outcome, .. } => {
                Some(Step { is_luck: true, name: roll.clone(), seat: None, value: value_json(outcome) })
            }
            _ => None,
        };
        Replay {
            name: format!("a play of {}", play.setup.model),
            set: play.setup.set.clone(),
            bots: play.setup.bots.clone(),
            seed: Some(play.setup.seed),
            steps: play.events.iter().filter_map(step).collect(),
        }
    }
}

fn parse(text: &str) -> Result<Replay, Diagnostic> {
    let json = serde_json::from_str(text)
        .map_err(|why| Diagnostic::unplaced(format!("it is not valid JSON: {why}")).hint(SOURCE_HINT))?;
    let no_plan = || Diagnostic::unplaced("it has no `plan` that lists the steps of a play").hint(SOURCE_HINT);
    let Json::Object(mut fields) = json else { return Err(no_plan()) };
    if let Some(format) = field(&fields, "format", "a whole number from 1", |json| whole(json).filter(|&n| n > 0))?
        && format > FORMAT
    {
        let why = format!("it has format {format}, and this version of Minmaxer reads formats up to {FORMAT}");
        return Err(Diagnostic::unplaced(why).hint("it was saved by a newer Minmaxer; use that one"));
    }
    let Some(Json::Array(plan)) = fields.remove("plan") else { return Err(no_plan()) };
    if let Some(status @ ("infeasible" | "unbounded" | "none_found")) = fields.get("status").and_then(Json::as_str)
        && plan.is_empty()
    {
        return Err(Diagnostic::unplaced(format!("it holds no play, because the search ended with `{status}`")));
    }
    let steps = plan.into_iter().zip(1..).map(|(json, number): (Json, usize)| {
        step(json).ok_or_else(|| {
            Diagnostic::unplaced(format!("step {number} of its `plan` is neither a choice nor a roll")).hint(STEP_HINT)
        })
    });
    Ok(Replay {
        name: String::new(),
        set: field(&fields, "set", r#"paths with values, as in {"turns": "30"}"#, settings)?.unwrap_or_default(),
        bots: field(&fields, "bots", r#"a list of names, as in ["random"]"#, names)?.unwrap_or_default(),
        seed: field(&fields, "seed", "a whole number from 0", whole)?,
        steps: steps.collect::<Result<_, _>>()?,
    })
}

/// A field may be left out, but one that is there must make sense.
fn field<T>(
    fields: &Map<String, Json>,
    name: &str,
    expected: &str,
    read: impl Fn(&Json) -> Option<T>,
) -> Result<Option<T>, Diagnostic> {
    let present = fields.get(name).filter(|json| !json.is_null());
    present
        .map(|json| read(json).ok_or_else(|| Diagnostic::unplaced(format!("its `{name}` must be {expected}"))))
        .transpose()
}

/// Other programs may save 1 as 1.0, or as "1".
fn whole(json: &Json) -> Option<u64> {
    let is_exact = |real: &f64| real.fract() == 0.0 && (0.0..9e15).contains(real);
    json.as_u64()
        .or_else(|| json.as_f64().filter(is_exact).map(|real| real as u64))
        .or_else(|| json.as_str()?.parse().ok())
}

fn settings(json: &Json) -> Option<Vec<(String, String)>> {
    let setting = |(path, value): (&String, &Json)| match value {
        Json::String(text) => Some((path.clone(), text.clone())),
        Json::Number(_) | Json::Bool(_) => Some((path.clone(), value.to_string())),
        Json::Null => Some((path.clone(), "none".to_string())),
        Json::Array(_) | Json::Object(_) => None,
    };
    json.as_object()?.iter().map(setting).collect()
}

fn names(json: &Json) -> Option<Vec<String>> {
    json.as_array()?.iter().map(|name| name.as_str().map(String::from)).collect()
}

fn step(json: Json) -> Option<Step> {
    let Json::Object(mut fields) = json else { return None };
    let is_luck = fields.contains_key("luck");
    let (name, value) = if is_luck { ("luck", "outcome") } else { ("decision", "option") };
    let seat = field(&fields, "seat", "", whole).ok()?;
    Some(Step { is_luck, name: fields.get(name)?.as_str()?.trim().to_string(), seat, value: fields.remove(value)? })
}
