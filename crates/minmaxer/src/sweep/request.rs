//! What a sweep is asked to go over, and the values that its text stands for.

use minmaxer_answers::{Axis, Diagnostic, Member, Value, build};
use minmaxer_sheets::{Content, read_cell};
use minmaxer_study::tidy;

pub(super) const MOST_POINTS: usize = 10_000;

/// Built by chaining, as in `Over::new().path("turns", "30..60:5").watch("order")`. With no path, a sweep goes over
/// every number and every option of the model.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Over {
    pub(super) paths: Vec<(String, String)>,
    pub(super) watch: Option<String>,
}

impl Over {
    /// With no path, a sweep finds every number's nearest flip.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a parameter or a cell, of at most two. `values` is `LO..HI`, `LO..HI:STEP`, `A,B,C` or the name of its type.
    pub fn path(mut self, path: impl AsRef<str>, values: impl AsRef<str>) -> Self {
        self.paths.push((path.as_ref().trim().to_string(), values.as_ref().trim().to_string()));
        self
    }

    /// The measure whose changes are the flips.
    pub fn watch(mut self, measure: impl AsRef<str>) -> Self {
        self.watch = Some(measure.as_ref().trim().to_string());
        self
    }
}

pub(super) fn axis(path: &str, written: &str, is_real: bool) -> Result<Axis, Diagnostic> {
    let refusal = |why: &str| {
        Diagnostic::unplaced(format!("cannot sweep `{path}` over `{written}`: {why}"))
            .hint("write the values as `34..60`, `0%..50%:5%` or `1,2,4`")
    };
    let values = match written.split_once("..") {
        Some((low, rest)) => {
            let (high, step) = rest.split_once(':').map_or((rest, None), |(high, step)| (high, Some(step)));
            range([low, high], step, is_real).map_err(|why| refusal(&why))?
        }
        None => {
            items(written).into_iter().map(value).collect::<Option<_>>().ok_or_else(|| refusal("a value is missing"))?
        }
    };
    if values.len() > MOST_POINTS {
        return Err(refusal(&too_many()));
    }
    Ok(build!(Axis { path: path.into(), values, is_percent: written.contains('%'), is_real }))
}

pub(super) fn too_many() -> String {
    format!("that is more than the limit of {MOST_POINTS} points")
}

/// Split at commas, but for those inside a cell such as `(1,2)`.
fn items(written: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_end = |letter: char| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ',' && depth <= 0
    };
    written.split(is_end).collect()
}

fn value(text: &str) -> Option<Value> {
    Some(match read_cell(text) {
        Content::Empty => return None,
        Content::Whole(whole) => Value::Whole(whole),
        Content::Real(real) => Value::Real(real),
        Content::Truth(truth) => Value::Truth(truth),
        _ => Value::Member(Member::Named { identifier: text.trim().into(), title: text.trim().into() }),
    })
}

/// From either end. With no step, whole ends go by 1, and others by a round step that gives about a dozen points.
fn range(ends: [&str; 2], step: Option<&str>, is_real: bool) -> Result<Vec<Value>, String> {
    let number = |text: &str| match value(text) {
        Some(number @ (Value::Whole(_) | Value::Real(_))) => Ok(number),
        None => Err("a number is missing".to_string()),
        _ => Err(format!("`{}` is not a number", text.trim())),
    };
    let (low, high, step) = (number(ends[0])?, number(ends[1])?, step.map(number).transpose()?);
    let real = |value: &Value| value.number().unwrap_or(0.0);
    let span = real(&high) - real(&low);
    if step.as_ref().is_some_and(|step| real(step) == 0.0 || (real(step) < 0.0 && span > 0.0)) {
        return Err("the step does not lead from one end to the other".into());
    }
    let by_ones = (!is_real || span.abs() > 1.0).then_some(Value::Whole(1));
    if let (&Value::Whole(low), &Value::Whole(high), Some(Value::Whole(step))) = (&low, &high, step.clone().or(by_ones))
    {
        let (steps, step) = (low.abs_diff(high) / step.unsigned_abs(), i128::from(step).abs() * span.signum() as i128);
        let at = |number: u64| Value::Whole((i128::from(low) + i128::from(number) * step) as i64);
        return if steps < MOST_POINTS as u64 { Ok((0..=steps).map(at).collect()) } else { Err(too_many()) };
    }
    if span == 0.0 {
        return Ok(vec![low]);
    }
    let size = step
        .as_ref()
        .map_or_else(|| round_step(span.abs()).max(if is_real { 0.0 } else { 1.0 }), |step| real(step).abs());
    let steps = (span.abs() / size + 1e-9).floor();
    if !(0.0..MOST_POINTS as f64).contains(&steps) {
        return Err(too_many());
    }
    let at = |number: usize| tidy(real(&low) + number as f64 * size.copysign(span));
    let mut reals: Vec<f64> =
        (0..=steps as usize).map(at).map(|at| if at.abs() < 1e-9 * size { 0.0 } else { at }).collect();
    if step.is_none() && reals.last() != Some(&tidy(real(&high))) {
        reals.push(real(&high));
    }
    Ok(reals.into_iter().map(Value::Real).collect())
}

/// 1, 2 or 5 times a power of ten, and at most an eighth of the span.
fn round_step(span: f64) -> f64 {
    let written = format!("{:.9e}", span / 8.0);
    let (digits, power) = written.split_once('e').unwrap_or(("1", "0"));
    let first = ["5", "2"].into_iter().find(|first| digits >= *first).unwrap_or("1");
    format!("{first}e{power}").parse().unwrap_or(span)
}
