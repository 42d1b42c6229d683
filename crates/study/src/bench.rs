//! What a sweep asks of whoever can build games, and how it compares what it is told.

use minmaxer_answers::{Failure, Named, Point, PointAnswer, PointStatus, Reading, Value, build};

/// Two estimates are within noise unless they are this many standard errors apart.
const CLEAR_GAP: f64 = 3.0;
/// The standard error of fewer games says little, and may be 0 by chance.
const FEWEST_GAMES: u64 = 30;
/// Solvers promise their reals to within this share of their size.
const ACCURACY: f64 = 1e-9;

/// Paths and their values.
pub type Setting = Vec<Named>;

pub trait Bench {
    /// What the bench keeps of a point, to try it at another.
    type Plan: Clone;

    /// One for each setting, in order. Each is near the one before it.
    fn measure(&self, settings: &[Setting]) -> Result<Vec<Found<Self::Plan>>, Failure>;

    /// Whether the answer of `earlier` is best at the setting of `found` too, whose own answer is another.
    fn standing(&self, found: &Found<Self::Plan>, earlier: &Found<Self::Plan>)
    -> Result<Standing<Self::Plan>, Failure>;
}

#[derive(Clone, Debug)]
pub struct Found<P> {
    pub point: Point,
    pub plan: P,
    /// The standard error of each number in the answer, in order. For a likeliest value, whether its lead is clear
    /// is told by 0 or infinity.
    pub noise: Vec<f64>,
    /// Whether the answer is a mean, which any change of a number is likely to move.
    pub is_mean: bool,
}

impl<P> Found<P> {
    /// Whether its answer is proven, or was the same in every game.
    pub(crate) fn is_firm(&self) -> bool {
        let is_steady = self.point.status == PointStatus::Estimated && self.noise.iter().all(|&noise| noise == 0.0);
        self.point.status.is_sure() || (is_steady && self.is_mean)
    }
}

pub enum Standing<P> {
    /// With the point as it is under that answer.
    StillBest(Box<Found<P>>),
    Beaten,
    Unknown,
}

/// How an answer went on from one point to another.
pub(crate) enum Step<P> {
    Same(Option<Box<Found<P>>>),
    Flipped {
        is_uncertain: bool,
    },
    /// One of them has no answer.
    Blank,
}

pub(crate) fn step<B: Bench>(bench: &B, from: &Found<B::Plan>, to: &Found<B::Plan>) -> Result<Step<B::Plan>, Failure> {
    let (Some(before), Some(after)) = (&from.point.answer, &to.point.answer) else { return Ok(Step::Blank) };
    if is_same(before, after) {
        return Ok(Step::Same(None));
    }
    Ok(match bench.standing(to, from)? {
        Standing::StillBest(kept) => Step::Same(Some(kept)),
        Standing::Unknown => Step::Flipped { is_uncertain: true },
        Standing::Beaten => Step::Flipped { is_uncertain: !is_clear(from, to) },
    })
}

fn is_clear<P>(from: &Found<P>, to: &Found<P>) -> bool {
    let is_trusted = |Found { point, .. }: &Found<P>| {
        let has_games = point.games.is_none_or(|games| games >= FEWEST_GAMES);
        point.status.is_sure() || (point.status == PointStatus::Estimated && has_games)
    };
    let (Some(PointAnswer::Measure(before)), Some(PointAnswer::Measure(after))) =
        (&from.point.answer, &to.point.answer)
    else {
        return from.point.status.is_sure() && to.point.status.is_sure();
    };
    let noise = |found: &Found<P>, at: usize| found.noise.get(at).copied().unwrap_or(0.0);
    let (before, after) = (before.spread(""), after.spread(""));
    let mut pairs = before.iter().zip(&after).enumerate();
    let has_moved = pairs.any(|(at, ((_, before), (_, after)))| {
        let noise = libm::hypot(noise(from, at), noise(to, at));
        let gap = before.number().zip(after.number()).map_or(1.0, |(before, after)| (before - after).abs());
        !are_close(before, after) && gap > CLEAR_GAP * noise
    });
    is_trusted(from) && is_trusted(to) && (has_moved || before.len() != after.len())
}

pub fn is_same(one: &PointAnswer, other: &PointAnswer) -> bool {
    match (one, other) {
        (PointAnswer::Order(one), PointAnswer::Order(other))
        | (PointAnswer::Opening(one), PointAnswer::Opening(other)) => {
            all_pairs(one, other, |one, other| one.0 == other.0 && are_close(&one.1, &other.1))
        }
        (PointAnswer::Measure(one), PointAnswer::Measure(other)) => are_close(one, other),
        _ => one == other,
    }
}

/// Equal, as far as solvers can tell reals apart.
pub fn are_close(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Real(_), _) | (_, Value::Real(_)) => one.number().zip(other.number()).is_some_and(|(one, other)| {
            one == other || (one - other).abs() <= (ACCURACY * one.abs().max(other.abs())).max(1e-12)
        }),
        (Value::Array(one), Value::Array(other)) => all_pairs(one, other, |one, other| are_close(&one.1, &other.1)),
        (Value::Record(one), Value::Record(other)) => all_pairs(one, other, |one, other| are_close(&one.1, &other.1)),
        (Value::List(one), Value::List(other)) => all_pairs(one, other, are_close),
        _ => one == other,
    }
}

fn all_pairs<T>(one: &[T], other: &[T], test: impl Fn(&T, &T) -> bool) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(one, other)| test(one, other))
}

/// By how much each number differs at `to`. Shared seeds make the true error smaller than this one, as a rule.
pub fn changes(from: &Point, to: &Point) -> Vec<Reading> {
    let change = |after: &Reading| {
        let before = from.measure(&after.name)?;
        let gap = after.value.number()? - before.value.number()?;
        let value = match (&before.value, &after.value) {
            (Value::Whole(before), Value::Whole(after)) => {
                after.checked_sub(*before).map_or(Value::Real(gap), Value::Whole)
            }
            (before, after) => Value::Real(if are_close(before, after) { 0.0 } else { gap }),
        };
        let noise = libm::hypot(before.stderr.unwrap_or(0.0), after.stderr.unwrap_or(0.0));
        Some(build!(Reading { name: after.name.clone(), value, stderr: before.stderr.or(after.stderr).map(|_| noise) }))
    };
    to.measures.iter().filter_map(change).collect()
}
