//! Turns what an answer says into `check` lines that hold the model to it.

use minmaxer::{Flip, Member, Named, Options, Point, Reading, Sweep, SweepMethod, Value};
use serde_json::{Value as Json, json};

use super::job::Job;

const MOST_OFFERED: usize = 12;
/// A mean may drift by this share of itself, or by so many standard errors if that is more.
const LEEWAY: f64 = 0.01;
const LEEWAY_STDERRS: f64 = 6.0;
/// For a chance that was 0 in a sample, which no sample can show again.
const LEAST_SAMPLED_LEEWAY: f64 = 0.002;

/// One value in an answer.
pub(super) struct Fact {
    pub term: Term,
    pub name: String,
    pub value: Value,
    /// `None` unless it was sampled.
    pub stderr: Option<f64>,
    /// The point of a sweep at which it holds.
    pub at: Vec<Named>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Term {
    Mean,
    Best,
    BestIsNot,
    /// A play was found with this score, and may not be the best.
    BestAtLeast,
    BestAtMost,
    /// No check would follow from it.
    Unproven,
}

pub(super) struct Claim {
    name: String,
    facts: Vec<Fact>,
}

/// Only lines that compile: a name such as `city[0,1]` is no expression.
pub(super) fn lines(job: &Job, claims: &[Claim]) -> Json {
    let file = job.text("file");
    let Some(text) = job.request["unsaved"][file].as_str() else { return json!([]) };
    let compiles = |lines: &str| {
        let model = job.workspace.clone().with_unsaved(file, format!("{text}\n{lines}\n")).model(file);
        model.and_then(|model| model.validate(&Options::new())).is_ok()
    };
    let line = |claim: &Claim| {
        let conditions = claim.facts.iter().map(|fact| fact.condition(job)).collect::<Option<Vec<_>>>()?;
        let settings = job.pairs("set").into_iter().map(|(path, value)| format!(", with {path} = {value}"));
        let name =
            settings.fold(claim.name.clone(), |name, setting| name + &setting).replace(['"', '\\', '{', '}'], "");
        let condition = match &conditions[..] {
            [one] => one.clone(),
            several => format!("(\n    {})", several.join("\n    and ")),
        };
        Some((name.clone(), format!("check \"{name}\": {condition}")))
    };
    let mut lines: Vec<(String, String)> = claims.iter().filter_map(line).take(MOST_OFFERED).collect();
    if !lines.is_empty() && !compiles(&lines.iter().map(|(_, line)| format!("{line}\n")).collect::<String>()) {
        lines.retain(|(_, line)| compiles(line));
    }
    json!(lines)
}

/// Each sure flip, as what holds on its two sides; and then the two ends.
pub(super) fn of_sweep(sweep: &Sweep) -> Vec<Claim> {
    let fact = |point: &Point, name: &str| {
        let reading = readings(point).find(|reading| reading.name == name)?;
        let term = match sweep.method {
            SweepMethod::Solve if point.status.is_sure() => Term::Best,
            SweepMethod::Solve => Term::Unproven,
            _ => Term::Mean,
        };
        Some(Fact { stderr: reading.stderr, at: point.set.clone(), ..Fact::new(term, name, reading.value.clone()) })
    };
    let of_flip = |flip: &Flip| {
        let side = |value: &Value| {
            let wanted = [(flip.path.clone(), value.clone())].into_iter().chain(flip.beside.clone());
            sweep.points.iter().find(|point| wanted.clone().all(|named| point.set.contains(&named)))
        };
        let (before, after) = (side(&flip.from)?, side(&flip.at)?);
        let differs = |reading: &&Reading| fact(after, &reading.name).is_some_and(|own| own.value != reading.value);
        let plan = readings(before).filter(differs).find(|reading| reading.value.number().is_none());
        let name = sweep.watch.as_deref().or(plan.map(|reading| reading.name.as_str())).or(sweep.leading_measure())?;
        let (old, mut new) = (fact(before, name)?, fact(after, name)?);
        // Several new answers may tie. What the sweep has shown is that the old one is no longer among them.
        if new.term == Term::Best && new.near().is_none() {
            (new.term, new.value) = (Term::BestIsNot, old.value.clone());
        }
        let facts = vec![old, new];
        Some(Claim { name: format!("the answer flips as {} goes from {} to {}", flip.path, flip.from, flip.at), facts })
    };
    let of_ends = || {
        let (name, axis) = (sweep.leading_measure()?, sweep.axes.first()?);
        let facts = vec![fact(sweep.points.first()?, name)?, fact(sweep.points.last()?, name)?];
        Some(Claim { name: format!("{name} stays as it is at both ends of {}", axis.path), facts })
    };
    // A sweep from one click has the model's own value in its middle, and the flip nearest to that matters most.
    let middle = sweep.axes.first().and_then(|axis| axis.values.get(axis.values.len() / 2)?.number());
    let distance = |flip: &Flip| Some((flip.from.number()? + flip.at.number()? - 2.0 * middle?).abs());
    let mut flips = Vec::from_iter(sweep.flips.iter().filter(|flip| !flip.is_uncertain));
    flips.sort_by(|one, other| distance(one).unwrap_or(0.0).total_cmp(&distance(other).unwrap_or(0.0)));
    flips.into_iter().filter_map(of_flip).take(MOST_OFFERED - 1).chain(of_ends()).collect()
}

fn readings(point: &Point) -> impl Iterator<Item = &Reading> {
    point.score.iter().chain(&point.measures)
}

impl Fact {
    pub fn new(term: Term, name: &str, value: Value) -> Fact {
        Fact { term, name: name.into(), value, stderr: None, at: Vec::new() }
    }

    pub fn claim(&self) -> Option<Claim> {
        let (name, value) = (&self.name, &self.value);
        let name = match (self.term, self.near()) {
            (Term::Unproven | Term::BestIsNot, _) => return None,
            (Term::BestAtLeast | Term::BestAtMost, _) => format!("the best {name} stays as good as {value}"),
            (Term::Mean, near) => format!("the mean of {name} stays near {}", near?.0),
            (Term::Best, Some((middle, _))) => format!("the best {name} stays near {middle}"),
            (Term::Best, None) if matches!(value, Value::Whole(_)) => format!("the best {name} stays {value}"),
            (Term::Best, None) => format!("the best {name} stays the same"),
        };
        Some(Claim {
            name,
            facts: vec![Fact { stderr: self.stderr, ..Fact::new(self.term, &self.name, value.clone()) }],
        })
    }

    fn condition(&self, job: &Job) -> Option<String> {
        let tried = job.pairs("set").into_iter().filter(|(path, _)| self.at.iter().all(|(own, _)| own != path));
        let mut arguments = vec![self.name.clone()];
        arguments.extend(tried.map(|(path, value)| format!("{path} = {value}")));
        arguments.extend(self.at.iter().map(|(path, value)| format!("{path} = {}", value.key())));
        if self.term == Term::Mean && !job.bots().is_empty() {
            arguments.push(format!("bots = \"{}\"", job.bots().join(",")));
        }
        let term = format!("{}({})", if self.term == Term::Mean { "mean" } else { "best" }, arguments.join(", "));
        Some(match (self.term, self.near()) {
            (Term::Unproven, _) | (Term::Mean, None) => return None,
            (Term::BestIsNot, _) => format!("{term} != {}", literal(&self.value)?),
            (Term::BestAtLeast, _) => format!("{term} >= {}", literal(&self.value)?),
            (Term::BestAtMost, _) => format!("{term} <= {}", literal(&self.value)?),
            (_, Some((middle, leeway))) => match middle.strip_prefix('-') {
                Some(size) => format!("abs({term} + {size}) <= {leeway}"),
                None => format!("abs({term} - {middle}) <= {leeway}"),
            },
            (Term::Best, None) => format!("{term} == {}", literal(&self.value)?),
        })
    }

    /// For a real or a mean: a round value, and a round leeway that is at least twenty times what rounding moved it.
    fn near(&self) -> Option<(String, String)> {
        let value = self.value.number().filter(|_| self.term == Term::Mean || matches!(self.value, Value::Real(_)))?;
        let noise = self.stderr.map_or(0.0, |stderr| (LEEWAY_STDERRS * stderr).max(LEAST_SAMPLED_LEEWAY));
        let leeway = format!("{:.0e}", (LEEWAY * value.abs()).max(noise).max(1e-6));
        let decimals = (1 - leeway.split_once('e')?.1.parse::<i32>().ok()?).max(0) as usize;
        let plain = |text: String| text.parse().ok().map(|real| Value::Real(real).to_string());
        plain(format!("{value:.decimals$}")).zip(plain(leeway))
    }
}

fn literal(value: &Value) -> Option<String> {
    match value {
        Value::Whole(_) | Value::Real(_) | Value::Truth(_) | Value::None => Some(value.to_string()),
        Value::Member(Member::Named { .. } | Member::Seat(_)) => Some(value.key()),
        Value::List(items) if !items.is_empty() => {
            Some(format!("[{}]", items.iter().map(literal).collect::<Option<Vec<_>>>()?.join(", ")))
        }
        _ => None,
    }
}
