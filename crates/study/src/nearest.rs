//! For each number of a model, the nearest value at which the answer is another, and the effect of a small change.
//!
//! Each number moves away from its value on both sides, by ever larger shares of its size, until the answer changes.
//! The gap is then halved. A flip that flips back between two values that were tried is missed, so where points are
//! cheap, the nearest whole values are all tried. Nothing is proven about any other value between.

use minmaxer_answers::{Failure, Flip, PointAnswer, Sensitivity, Value, build};

use crate::bench::{Bench, Found, Setting, Step, changes, step};
use crate::flips::tidy;

/// Those above 1 are only for full care, and lead only away from 0.
const RUNGS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
/// With full care, every whole value up to this far away is tried, unless a flip is nearer.
const NEAR_WHOLES: f64 = 12.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Care {
    Full,
    /// As close, but without the further and the nearest values.
    Plain,
    /// For points that take long.
    Sparing,
}

impl Care {
    /// A flip is placed to within this share of its number's size.
    fn finest(self) -> f64 {
        if self == Care::Sparing { 0.025 } else { 0.005 }
    }
}

pub struct Number {
    pub path: String,
    pub value: Value,
    /// What the shares are of: its size, or for 0 that of its like.
    pub size: f64,
    pub is_percent: bool,
    pub is_read: bool,
}

impl Number {
    /// Every value that is tried unless a flip turns up, the furthest first.
    pub fn probes(&self) -> Vec<Value> {
        let hunt = Hunt::new(self, Care::Full);
        let near = (1..=NEAR_WHOLES as usize).filter(|_| hunt.is_whole()).map(|distance| distance as f64);
        let distances = RUNGS.iter().rev().map(|&share| hunt.distance(share)).chain(near);
        let steps = distances.flat_map(|distance| [(0, distance), (1, distance)]);
        steps.filter(|&(side, own)| hunt.may_go(side, own)).map(|(side, own)| hunt.value(side, own)).collect()
    }
}

/// Ranked, with `leading` as the measure whose change counts. All numbers take their steps side by side.
pub fn sensitivities<B: Bench>(
    bench: &B,
    base: &Found<B::Plan>,
    (numbers, care): (&[Number], Care),
    leading: Option<&str>,
) -> Result<Vec<Sensitivity>, Failure> {
    let mut hunts: Vec<Hunt<'_>> = numbers.iter().map(|number| Hunt::new(number, care)).collect();
    let seeks_flips = base.point.answer.is_some() && !base.is_mean;
    loop {
        let asked = hunts.iter_mut().enumerate().flat_map(|(at, hunt)| {
            hunt.next(seeks_flips).into_iter().map(move |(side, distance)| (at, side, distance))
        });
        let asked: Vec<(usize, usize, f64)> = asked.collect();
        if asked.is_empty() {
            break;
        }
        let setting = |&(at, side, distance): &(usize, usize, f64)| -> Setting {
            vec![(numbers[at].path.clone(), hunts[at].value(side, distance))]
        };
        let found = bench.measure(&asked.iter().map(setting).collect::<Vec<_>>())?;
        for ((at, side, distance), found) in asked.into_iter().zip(found) {
            let step = if seeks_flips { step(bench, base, &found)? } else { Step::Blank };
            hunts[at].tell((side, distance), base, &found, step);
        }
    }
    let mut ranked: Vec<_> = hunts.into_iter().map(|hunt| hunt.finished(base, leading)).collect();
    ranked.sort_by(|one, other| one.0.partial_cmp(&other.0).unwrap_or(std::cmp::Ordering::Equal));
    Ok(ranked.into_iter().map(|(_, sensitivity)| sensitivity).collect())
}

struct Hunt<'n> {
    number: &'n Number,
    care: Care,
    start: f64,
    rungs: usize,
    /// Upwards, and downwards.
    sides: [Side; 2],
    told: Sensitivity,
}

#[derive(Default)]
struct Side {
    /// The distances that had the old answer.
    kept: Vec<f64>,
    /// The nearest that had another: with that answer, and whether the flip is uncertain.
    other: Option<(f64, PointAnswer, bool)>,
    /// Those that had no answer.
    blank: Vec<f64>,
    is_closed: bool,
}

impl Side {
    /// The furthest distance that had the old answer, short of any flip.
    fn same(&self) -> f64 {
        let flip = self.other.as_ref().map_or(f64::INFINITY, |other| other.0);
        self.kept.iter().copied().filter(|&distance| distance < flip).fold(0.0, f64::max)
    }
}

impl<'n> Hunt<'n> {
    fn new(number: &'n Number, care: Care) -> Self {
        let start = number.value.number().unwrap_or(0.0);
        let told = build!(Sensitivity {
            path: number.path.clone(),
            value: number.value.clone(),
            is_percent: number.is_percent,
            is_read: number.is_read,
            flip: None,
            tried: (start, start),
            nudged: None,
            changes: Vec::new(),
            is_sure: false,
        });
        // Few numbers make sense below 0, unless they are there already.
        let sides =
            [false, start == 0.0].map(|is_closed| Side { is_closed: is_closed || !number.is_read, ..Side::default() });
        Hunt { number, care, start, rungs: 0, sides, told }
    }

    fn is_whole(&self) -> bool {
        matches!(self.number.value, Value::Whole(_))
    }

    fn value(&self, side: usize, distance: f64) -> Value {
        let change = if side == 0 { distance } else { -distance };
        match self.number.value {
            Value::Whole(whole) => Value::Whole(whole.saturating_add(change as i64)),
            _ => Value::Real(tidy(self.start + change)),
        }
    }

    /// The side of the nearest flip so far, and its distance.
    fn nearest(&self) -> Option<(usize, f64)> {
        let flipped = (0..2).filter_map(|side| Some((side, self.sides[side].other.as_ref()?.0)));
        flipped.min_by(|one, other| one.1.total_cmp(&other.1))
    }

    /// The sides and distances to try now. None once the hunt is over.
    fn next(&mut self, seeks_flips: bool) -> Vec<(usize, f64)> {
        let asked = self.by_strides(seeks_flips);
        if !asked.is_empty() || !seeks_flips || !self.is_whole() || self.care != Care::Full {
            return asked;
        }
        // What the strides have stepped over.
        let reach = self.nearest().map_or(NEAR_WHOLES, |(_, distance)| distance - 1.0).min(NEAR_WHOLES);
        let near = (1..=reach as usize).flat_map(|distance| [0, 1].map(|side| (side, distance as f64)));
        let is_new = |&(side, distance): &(usize, f64)| {
            let side = &self.sides[side];
            distance < side.same() && !side.kept.contains(&distance) && !side.blank.contains(&distance)
        };
        near.filter(is_new).collect()
    }

    fn by_strides(&mut self, seeks_flips: bool) -> Vec<(usize, f64)> {
        let is_whole = self.is_whole();
        let open: Vec<usize> = (0..2).filter(|&side| !self.sides[side].is_closed).collect();
        if let Some((_, nearest)) = self.nearest() {
            let finest = (self.care.finest() * self.number.size).max(if is_whole { 1.0 } else { 0.0 });
            let halved = |side: usize| {
                let (same, other) = (self.sides[side].same(), self.sides[side].other.as_ref()?.0);
                let middle = if is_whole { same.midpoint(other).floor() } else { same.midpoint(other) };
                (other - same > finest && same < nearest).then_some((side, middle))
            };
            return open.into_iter().filter_map(halved).collect();
        }
        if !seeks_flips {
            // One side is enough for the effect, and the other is for when the first has no answer.
            let distance = self.distance(RUNGS[0]);
            let side = open.into_iter().find(|&side| self.told.nudged.is_none() && self.sides[side].same() == 0.0);
            return Vec::from_iter(side.map(|side| (side, distance)));
        }
        while let Some(&share) = RUNGS.get(self.rungs).filter(|&&share| share <= 1.0 || self.care == Care::Full) {
            self.rungs += 1;
            let distance = self.distance(share);
            let further =
                open.iter().filter(|&&side| distance > self.sides[side].same() && self.may_go(side, distance));
            let asked: Vec<_> = further.map(|&side| (side, distance)).collect();
            if !asked.is_empty() {
                return asked;
            }
        }
        Vec::new()
    }

    /// Never across 0, where few numbers make sense.
    fn may_go(&self, side: usize, distance: f64) -> bool {
        (side == 0) == (self.start >= 0.0) || distance <= self.start.abs()
    }

    fn distance(&self, share: f64) -> f64 {
        let distance = share * self.number.size;
        if self.is_whole() { distance.round().max(1.0) } else { distance }
    }

    fn tell<P>(&mut self, (side, distance): (usize, f64), base: &Found<P>, found: &Found<P>, step: Step<P>) {
        let value = self.value(side, distance);
        let changes = changes(&base.point, &found.point);
        // With no turns left there is no game, which is no news.
        let is_empty = |found: &Found<P>| matches!(&found.point.answer, Some(PointAnswer::Order(own) | PointAnswer::Opening(own)) if own.is_empty());
        let step = if is_empty(found) && !is_empty(base) { Step::Blank } else { step };
        if !matches!(step, Step::Blank) || !changes.is_empty() {
            let tried = value.number().unwrap_or(self.start);
            self.told.tried = (self.told.tried.0.min(tried), self.told.tried.1.max(tried));
        }
        if self.told.nudged.is_none() && !changes.is_empty() {
            (self.told.nudged, self.told.changes) = (Some(value), changes);
            self.told.is_sure = base.point.status.is_sure() && found.point.status.is_sure();
        }
        let side = &mut self.sides[side];
        match (step, found.point.answer.clone()) {
            (Step::Same(_), _) => side.kept.push(distance),
            (Step::Flipped { .. }, _) if side.other.as_ref().is_some_and(|other| other.0 < distance) => {}
            (Step::Flipped { is_uncertain }, Some(answer)) => side.other = Some((distance, answer, is_uncertain)),
            _ => {
                side.blank.push(distance);
                side.is_closed = true;
            }
        }
    }

    /// With what it is ranked by, the least first.
    fn finished<P>(self, base: &Found<P>, leading: Option<&str>) -> ((f64, f64, bool), Sensitivity) {
        let flip = self.nearest().and_then(|(side, distance)| {
            let (_, after, is_uncertain) = self.sides[side].other.clone()?;
            let (from, at) = (self.value(side, self.sides[side].same()), self.value(side, distance));
            let between =
                from.number().zip(at.number()).filter(|(from, at)| !self.is_whole() || (from - at).abs() > 1.0);
            let (path, before) = (self.number.path.clone(), base.point.answer.clone()?);
            Some(build!(Flip { path, from, at, beside: None, before, after, is_uncertain, between }))
        });
        // A change from 0 is no share of anything, so such a flip ranks after those that are.
        let share =
            |(_, distance): (usize, f64)| distance / self.number.size + if self.start == 0.0 { 10.0 } else { 0.0 };
        let effect = self.told.changes.iter().find(|change| Some(change.name.as_str()) == leading);
        let effect = effect.and_then(|change| change.value.number()).map_or(0.0, f64::abs);
        let rank = (self.nearest().map_or(f64::INFINITY, share), -effect, !self.number.is_read);
        (rank, build!(Sensitivity { flip, ..self.told }))
    }
}
