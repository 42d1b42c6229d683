//! Bounds on every node, from bounds on the variables.
//!
//! They hold for the values as they are worked out, rounding included: rounding never changes the order of two results,
//! so the ends need no margin except after a library function.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::values::holds;
use super::{Calculation, Curve, Formula, Node, Relation, Tolerance};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
    pub may_be_nan: bool,
}

impl Interval {
    pub const ANY: Interval = Interval { low: f64::NEG_INFINITY, high: f64::INFINITY, may_be_nan: true };

    pub fn new(low: f64, high: f64) -> Interval {
        if low.is_nan() || high.is_nan() { Interval::ANY } else { Interval { low, high, may_be_nan: false } }
    }

    pub fn point(value: f64) -> Interval {
        Interval::new(value, value)
    }

    pub fn is_point(self) -> bool {
        self.low == self.high && !self.may_be_nan
    }

    pub fn is_finite(self) -> bool {
        self.low.is_finite() && self.high.is_finite() && !self.may_be_nan
    }

    pub fn holds(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    /// The largest size of any value.
    pub fn size(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    pub fn clamp(self, value: f64) -> f64 {
        value.max(self.low).min(self.high)
    }

    pub fn hull(self, other: Interval) -> Interval {
        Interval::new(self.low.min(other.low), self.high.max(other.high)).or_nan(self.may_be_nan || other.may_be_nan)
    }

    pub fn negated(self) -> Interval {
        Interval { low: -self.high, high: -self.low, ..self }
    }

    fn or_nan(self, may_be_nan: bool) -> Interval {
        Interval { may_be_nan: self.may_be_nan || may_be_nan, ..self }
    }

    fn abs(self) -> Interval {
        Interval { low: self.low.max(-self.high).max(0.0), high: self.size(), ..self }
    }

    fn truth(always: bool, never: bool) -> Interval {
        Interval::new(f64::from(always), f64::from(!never))
    }

    /// For an operation that moves only one way in each operand.
    #[inline(always)]
    pub fn corners(self, other: Interval, apply: impl Fn(f64, f64) -> f64) -> Interval {
        let [p, q] = [self.low, self.high].map(|a| [apply(a, other.low), apply(a, other.high)]);
        if p[0].is_nan() || p[1].is_nan() || q[0].is_nan() || q[1].is_nan() {
            return Interval::ANY;
        }
        Interval::new(p[0].min(p[1]).min(q[0].min(q[1])), p[0].max(p[1]).max(q[0].max(q[1])))
            .or_nan(self.may_be_nan || other.may_be_nan)
    }

    #[inline(always)]
    pub fn plus(self, other: Interval) -> Interval {
        Interval::new(self.low + other.low, self.high + other.high).or_nan(
            self.may_be_nan || other.may_be_nan || (self.low + other.high).is_nan() || (self.high + other.low).is_nan(),
        )
    }

    /// With room for a few roundings.
    pub fn widened(self) -> Interval {
        const SHARE: f64 = 8.0 * f64::EPSILON;
        let scaled = |end: f64, outwards: bool| end * if outwards { 1.0 + SHARE } else { 1.0 - SHARE };
        Interval { low: scaled(self.low, self.low < 0.0), high: scaled(self.high, self.high > 0.0), ..self }
    }
}

impl Formula {
    pub(crate) fn bound(&self, variables: &[Interval], ranges: &mut [Interval]) {
        for (place, node) in self.nodes.iter().enumerate() {
            ranges[place] = match node.calculation {
                Calculation::Variable(variable) => variables[variable as usize],
                _ => self.interval(node, ranges),
            };
        }
    }

    /// Of any node but a variable.
    #[inline(always)]
    pub(crate) fn interval(&self, node: &Node, ranges: &[Interval]) -> Interval {
        let [first, second, third] = node.operands;
        let (a, b) = (ranges[first], ranges[second]);
        match node.calculation {
            Calculation::Constant(bits) => Interval::point(f64::from_bits(bits)),
            Calculation::Variable(_) => Interval::ANY,
            Calculation::Add => a.plus(b),
            Calculation::Subtract => a.plus(b.negated()),
            Calculation::Multiply if first == second => a.abs().corners(a.abs(), |a, b| a * b),
            Calculation::Multiply => a.corners(b, |a, b| a * b).or_nan(!a.is_finite() || !b.is_finite()),
            Calculation::Divide if b.holds(0.0) => Interval::ANY,
            Calculation::Divide => a.corners(b, |a, b| a / b),
            Calculation::Min | Calculation::Max if a.may_be_nan => a.hull(b),
            Calculation::Min => a.corners(b, f64::min),
            Calculation::Max => a.corners(b, f64::max),
            Calculation::Abs => a.abs(),
            Calculation::FloorDivide | Calculation::Modulo | Calculation::Curve(_) if a.is_point() && b.is_point() => {
                Interval::point(self.value(node, |operand| ranges[operand].low))
            }
            Calculation::FloorDivide if b.holds(0.0) => Interval::new(-a.size(), a.size()),
            Calculation::FloorDivide => a.corners(b, floor_divide),
            Calculation::Modulo => modulo(a, b),
            Calculation::Round(rounding) => Interval { low: rounding.apply(a.low), high: rounding.apply(a.high), ..a },
            Calculation::Curve(curve) => curved(curve, a, b),
            Calculation::Compare(relation, tolerance) => compared(relation, tolerance, [a, b, ranges[third]]),
            Calculation::Not => Interval::truth(a.high == 0.0, a.low != 0.0),
            Calculation::And => Interval::new(a.low.min(b.low), a.high.min(b.high)),
            Calculation::Or => Interval::new(a.low.max(b.low), a.high.max(b.high)),
            Calculation::Select if a.low != 0.0 => b,
            Calculation::Select if a.high == 0.0 => ranges[third],
            Calculation::Select => b.hull(ranges[third]),
            Calculation::Pick(list) => {
                let items = &self.lists[list as usize];
                let [from, to] = [a.low, a.high].map(|end| ((end - b.low) as usize).min(items.len() - 1));
                let from = if a.may_be_nan { 0 } else { from };
                items[from..=to].iter().fold(ranges[items[from]], |hull, &item| hull.hull(ranges[item]))
            }
        }
    }
}

fn floor_divide(a: f64, b: f64) -> f64 {
    minmaxer_ir::Op::FloorDivide.apply(a as i64, b as i64).0 as f64
}

fn modulo(a: Interval, b: Interval) -> Interval {
    if b.is_point() && b.low != 0.0 && floor_divide(a.low, b.low) == floor_divide(a.high, b.low) {
        let taken = floor_divide(a.low, b.low) * b.low;
        return Interval::new(a.low - taken, a.high - taken);
    }
    Interval::new((b.low + 1.0).min(0.0), (b.high - 1.0).max(0.0))
}

fn compared(relation: Relation, tolerance: Tolerance, [a, b, given]: [Interval; 3]) -> Interval {
    let at = |a, b, given| holds(relation, tolerance, [a, b, given]);
    let are_numbers = !(a.may_be_nan || b.may_be_nan || given.may_be_nan);
    let are_numbers = are_numbers && (tolerance != Tolerance::Given || a.is_finite() || b.is_finite());
    if relation == Relation::Equal {
        let is_apart = |lower: f64, upper: f64| lower < upper && !at(lower, upper, given.high);
        let always = are_numbers && at(a.low, b.high, given.low) && at(a.high, b.low, given.low);
        return Interval::truth(always, is_apart(a.high, b.low) || is_apart(b.high, a.low));
    }
    Interval::truth(are_numbers && at(a.high, b.low, given.low), !at(a.low, b.high, given.high))
}

fn curved(curve: Curve, a: Interval, b: Interval) -> Interval {
    let rising = |apply: fn(f64) -> f64, least: f64| {
        Interval::new(apply(a.low.max(least)), apply(a.high.max(least))).or_nan(a.may_be_nan || a.low < least)
    };
    match curve {
        Curve::Sqrt => rising(f64::sqrt, 0.0),
        Curve::Exp => rising(libm::exp, f64::NEG_INFINITY).widened(),
        Curve::Ln => rising(libm::log, 0.0).widened(),
        Curve::Log10 => rising(libm::log10, 0.0).widened(),
        Curve::Sin => wave(a, libm::sin, FRAC_PI_2),
        Curve::Cos => wave(a, libm::cos, 0.0),
        Curve::Power => power(a, b).widened(),
        Curve::Remainder => Interval::new(a.low.min(0.0).max(-b.size()), a.high.max(0.0).min(b.size()))
            .or_nan(!a.is_finite() || b.may_be_nan || b.holds(0.0)),
    }
}

fn wave(a: Interval, apply: fn(f64) -> f64, peak: f64) -> Interval {
    if !a.is_finite() || a.size() > 1e6 {
        return Interval::new(-1.0, 1.0).or_nan(!a.is_finite());
    }
    let passes = |phase: f64| ((a.low - phase) / TAU - 1e-9).ceil() <= ((a.high - phase) / TAU + 1e-9).floor();
    let ends = Interval::point(apply(a.low)).hull(Interval::point(apply(a.high))).widened();
    Interval::new(if passes(peak + PI) { -1.0 } else { ends.low }, if passes(peak) { 1.0 } else { ends.high })
}

fn power(a: Interval, b: Interval) -> Interval {
    let has_whole_exponent = b.is_point() && b.low.fract() == 0.0;
    if a.may_be_nan || b.may_be_nan || (a.holds(0.0) && b.low < 0.0) {
        Interval::ANY
    } else if has_whole_exponent && b.low % 2.0 == 0.0 {
        a.abs().corners(b, libm::pow)
    } else if has_whole_exponent || a.low >= 0.0 {
        a.corners(b, libm::pow)
    } else if b.is_point() && a.high >= 0.0 && a.is_finite() {
        Interval::new(0.0, a.high).corners(b, libm::pow).or_nan(true)
    } else {
        Interval::ANY
    }
}
