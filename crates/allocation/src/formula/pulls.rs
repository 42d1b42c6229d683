//! Which way, and how hard, the terms and the unsettled conditions pull on each variable within a box.
//!
//! A variable that nothing pulls down can be put at its top with no loss. The strengths pick what to split: each is a
//! slope times a width, as a share of the width of what it moves.

use super::{Calculation, Curve, Formula, Id, Interval, Relation};

/// A pull never fades to nothing, nor overflows.
const WEAKEST: f64 = 1e-100;
const STRONGEST: f64 = 1e100;
/// Beside that of a condition. Measured on city layouts and on products of wide choices.
const PULL_OF_THE_SCORE: f64 = 4.0;
const PULL_OF_A_TIE_BREAK: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pull {
    pub up: f64,
    pub down: f64,
}

impl Formula {
    /// `ranges` must hold for every point of the box, allowed or not.
    pub(crate) fn pulls(&self, ranges: &[Interval], pulls: &mut [Pull]) {
        pulls.fill(Pull::default());
        for (place, &term) in self.terms.iter().enumerate() {
            let strength = if place == 0 { PULL_OF_THE_SCORE } else { PULL_OF_A_TIE_BREAK };
            pulls[term].up += bounded(strength / ranges[term].width());
        }
        for condition in &self.conditions {
            if ranges[condition.guard].high != 0.0 && ranges[condition.test] != Interval::point(condition.wanted.into())
            {
                pulls[condition.guard].down += 1.0;
                *(if condition.wanted { &mut pulls[condition.test].up } else { &mut pulls[condition.test].down }) +=
                    1.0;
            }
        }
        for id in self.ids().rev() {
            if pulls[id] != Pull::default() && !ranges[id].is_point() {
                self.pass_on(id, ranges, pulls);
            }
        }
    }

    fn pass_on(&self, id: Id, ranges: &[Interval], pulls: &mut [Pull]) {
        let (node, Pull { up, down }) = (&self.nodes[id], pulls[id]);
        let [first, second, third] = node.operands;
        let (own, a, b, c) = (ranges[id], ranges[first], ranges[second], ranges[third]);
        // The slope in an operand lies from `low` to `high`.
        let mut pass = |operand: Id, low: f64, high: f64| {
            let along = |pull: f64, slope: f64| if pull > 0.0 && slope > 0.0 { bounded(pull * slope) } else { 0.0 };
            pulls[operand].up += along(up, high) + along(down, -low);
            pulls[operand].down += along(down, high) + along(up, -low);
        };
        let rough = |operand: Interval| bounded(own.width() / operand.width());
        let is_plain = own.is_finite() && a.is_finite() && b.is_finite() && c.is_finite();
        match node.calculation {
            Calculation::Variable(_) => {}
            Calculation::Select if a.is_point() => pass(if a.low != 0.0 { second } else { third }, 1.0, 1.0),
            Calculation::Pick(list) if a.is_point() => pass(self.picked(list, a.low - b.low), 1.0, 1.0),
            _ if !is_plain => {
                self.inputs(id).for_each(|input| pass(input, -rough(ranges[input]), rough(ranges[input])))
            }
            Calculation::Add | Calculation::Subtract | Calculation::And | Calculation::Or => {
                let sign = if node.calculation == Calculation::Subtract { -1.0 } else { 1.0 };
                pass(first, 1.0, 1.0);
                pass(second, sign, sign);
            }
            Calculation::Multiply => {
                pass(first, b.low, b.high);
                pass(second, a.low, a.high);
            }
            Calculation::Divide | Calculation::FloorDivide if !b.holds(0.0) => {
                let slope = bounded(1.0 / b.size());
                pass(first, slope.copysign(b.low), slope.copysign(b.low));
                pass(
                    second,
                    -bounded(a.high * slope * slope) * f64::from(a.high > 0.0),
                    bounded(-a.low * slope * slope) * f64::from(a.low < 0.0),
                );
            }
            Calculation::Min | Calculation::Max => {
                let (is_never_first, is_never_second) = match node.calculation {
                    Calculation::Min => (a.low >= b.high, b.low > a.high),
                    _ => (a.high <= b.low, b.high < a.low),
                };
                pass(first, 0.0, f64::from(!is_never_first));
                pass(second, 0.0, f64::from(!is_never_second));
            }
            Calculation::Abs => pass(first, -f64::from(a.low < 0.0), f64::from(a.high > 0.0)),
            Calculation::Not => pass(first, -1.0, -1.0),
            Calculation::Round(_) | Calculation::Curve(Curve::Sqrt | Curve::Exp | Curve::Ln | Curve::Log10) => {
                pass(first, 0.0, rough(a))
            }
            Calculation::Curve(Curve::Power) if a.low >= 0.0 && b.is_point() && b.low > 0.0 => {
                pass(first, 0.0, rough(a))
            }
            Calculation::Compare(relation, _) => {
                let slope = bounded(1.0 / (a.width() + b.width()));
                let other_way = if relation == Relation::Equal { slope } else { 0.0 };
                pass(first, -slope, other_way);
                pass(second, -other_way, slope);
                pass(third, 0.0, WEAKEST);
            }
            Calculation::Select => {
                pass(first, b.low - c.high, b.high - c.low);
                pass(second, 0.0, 1.0);
                pass(third, 0.0, 1.0);
            }
            Calculation::Pick(list) => {
                pass(first, -rough(a), rough(a));
                let items = &self.lists[list as usize];
                items.iter().for_each(|&item| pass(item, 0.0, 1.0 / items.len() as f64));
            }
            _ => self.inputs(id).for_each(|input| pass(input, -rough(ranges[input]), rough(ranges[input]))),
        }
    }
}

/// A strength that is NaN counts as 1.
fn bounded(strength: f64) -> f64 {
    if strength.is_nan() { 1.0 } else { strength.clamp(WEAKEST, STRONGEST) }
}
