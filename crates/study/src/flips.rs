//! Measures every point of a line or a grid, and finds where the answer changes between neighbors.
//!
//! Every point is measured, since an answer can flip and flip back. A point keeps the answer of the one before it for
//! as long as that is still best, so a tie is no flip.

use minmaxer_answers::{Axis, Failure, Flip, Point, Value, build};

use crate::bench::{Bench, Found, Setting, Step, is_same, step};

/// A flip on a real is narrowed to about a four-thousandth of the gap between its points.
const HALVINGS: usize = 12;
/// An answer that is another one at each of this many values in a row changes smoothly, and has no place to find.
const DRIFT: usize = 3;

pub fn points_and_flips<B: Bench>(bench: &B, axes: &[Axis]) -> Result<(Vec<Point>, Vec<Flip>), Failure> {
    let settings = axes.iter().fold(vec![Setting::new()], |settings, axis| {
        let with = |setting: &Setting, value: &Value| [&setting[..], &[(axis.path.clone(), value.clone())]].concat();
        settings.iter().flat_map(|setting| axis.values.iter().map(move |value| with(setting, value))).collect()
    });
    let mut found = bench.measure(&settings)?;
    let (mut flips, mut gaps) = (Vec::new(), Vec::new());
    for to in 0..found.len() {
        let (mut stride, mut is_first) = (1, true);
        for (number, axis) in axes.iter().enumerate().rev() {
            let mut earlier = (1..=to / stride % axis.values.len()).map(|back| to - back * stride);
            if let Some(from) = earlier.find(|&from| found[from].point.answer.is_some()) {
                match step(bench, &found[from], &found[to])? {
                    // In a grid, a point can keep the answer of only one neighbor.
                    Step::Same(Some(kept)) if is_first => found[to] = *kept,
                    Step::Same(_) | Step::Blank => {}
                    Step::Flipped { .. } if axes.len() == 1 && flips.is_empty() && was_tie(bench, &mut found, to)? => {}
                    Step::Flipped { is_uncertain } => {
                        if axis.is_real && found[from].is_firm() && found[to].is_firm() && !is_uncertain {
                            gaps.extend(Gap::new(flips.len(), number, &found[from], &found[to]));
                        }
                        flips.extend(flip(number, &found[from].point, &found[to].point, is_uncertain));
                    }
                }
                is_first = false;
            }
            stride *= axis.values.len();
        }
    }
    // Other answers may lie between those of two points. The flip then reaches on to where the later one begins.
    let mut backwards = Vec::new();
    for gap in narrowed(bench, gaps)? {
        let answers = gap.new.point.answer.as_ref().zip(gap.far.point.answer.as_ref());
        match answers.is_some_and(|(own, far)| is_same(own, far)) {
            true => flips[gap.flip].between = Some(gap.ends),
            false => backwards
                .extend(Gap::new(gap.flip, gap.axis, &gap.far, &gap.new).map(|back| Gap { near: gap.ends.0, ..back })),
        }
    }
    for gap in narrowed(bench, backwards)? {
        flips[gap.flip].between = Some((gap.near, gap.ends.0));
    }
    Ok((found.into_iter().map(|found| found.point).collect(), flips))
}

/// The first point has none before it to settle its ties. If this one's answer is best at all before it, they take that.
fn was_tie<B: Bench>(bench: &B, found: &mut [Found<B::Plan>], to: usize) -> Result<bool, Failure> {
    let mut kept: Vec<Found<B::Plan>> = Vec::new();
    for earlier in found[..to].iter().rev() {
        // A point that only keeps its own answer has taken nothing from the later one.
        let is_other = |own: &Point| {
            own.answer.as_ref().zip(earlier.point.answer.as_ref()).is_some_and(|(own, old)| !is_same(own, old))
        };
        match step(bench, kept.last().unwrap_or(&found[to]), earlier)? {
            Step::Same(Some(own)) if own.point.status.is_sure() && is_other(&own.point) => kept.push(*own),
            _ => return Ok(false),
        }
    }
    found.iter_mut().zip(kept.into_iter().rev()).for_each(|(old, new)| *old = new);
    Ok(true)
}

/// Between two points that differ in this axis.
fn flip(axis: usize, from: &Point, to: &Point, is_uncertain: bool) -> Option<Flip> {
    let (path, at) = to.set[axis].clone();
    Some(build!(Flip {
        from: from.set[axis].1.clone(),
        beside: to.set.iter().find(|(other, _)| *other != path).cloned(),
        before: from.answer.clone()?,
        after: to.answer.clone()?,
        path,
        at,
        is_uncertain,
        between: None,
    }))
}

/// Where a flip lies.
struct Gap<P> {
    flip: usize,
    axis: usize,
    ends: (f64, f64),
    old: Found<P>,
    new: Found<P>,
    /// What `new` was at first.
    far: Found<P>,
    /// In a gap that is narrowed from its far end: the last value with the first answer.
    near: f64,
    /// How many values in a row have had an answer of their own.
    novelties: usize,
}

impl<P: Clone> Gap<P> {
    fn new(flip: usize, axis: usize, old: &Found<P>, new: &Found<P>) -> Option<Self> {
        let ends = (old.point.set[axis].1.number()?, new.point.set[axis].1.number()?);
        Some(Gap { flip, axis, ends, old: old.clone(), new: new.clone(), far: new.clone(), near: ends.1, novelties: 0 })
    }

    fn middle(&self) -> f64 {
        tidy(self.ends.0.midpoint(self.ends.1))
    }
}

/// Halves all gaps side by side. Any that meets an unproven point, or that drifts, is dropped.
fn narrowed<B: Bench>(bench: &B, mut gaps: Vec<Gap<B::Plan>>) -> Result<Vec<Gap<B::Plan>>, Failure> {
    for _ in 0..HALVINGS {
        let middle = |gap: &Gap<B::Plan>| {
            let mut setting = gap.old.point.set.clone();
            setting[gap.axis].1 = Value::Real(gap.middle());
            setting
        };
        let middles = bench.measure(&gaps.iter().map(middle).collect::<Vec<_>>())?;
        for (mut gap, found) in std::mem::take(&mut gaps).into_iter().zip(middles) {
            match step(bench, &gap.old, &found)? {
                _ if !found.is_firm() => continue,
                Step::Same(_) => (gap.ends.0, gap.novelties) = (gap.middle(), 0),
                Step::Flipped { is_uncertain: false } => {
                    let answers = gap.new.point.answer.as_ref().zip(found.point.answer.as_ref());
                    let is_novel = answers.is_some_and(|(new, own)| !is_same(new, own));
                    gap.novelties = if is_novel { gap.novelties + 1 } else { 0 };
                    (gap.ends.1, gap.new) = (gap.middle(), found);
                }
                Step::Flipped { .. } | Step::Blank => continue,
            }
            if gap.novelties < DRIFT {
                gaps.push(gap);
            }
        }
    }
    Ok(gaps)
}

/// The real as a person would write it: 0.3 for 0.30000000000000004.
pub fn tidy(real: f64) -> f64 {
    format!("{real:.13e}").parse().unwrap_or(real) + 0.0
}
