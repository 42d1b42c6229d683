//! The slope of any sum of nodes in each variable, by one pass backwards.

use std::f64::consts::LN_10;

use super::{Calculation, Curve, Formula, Id};

/// Stands for the endless slope of a root at 0.
const STEEPEST: f64 = 1e100;

impl Formula {
    /// `weights` comes with the factor of each node in the sum, and is left all 0. Where `smooths`, rounding counts as
    /// the slope that it has from afar.
    pub(crate) fn slopes(&self, values: &[f64], weights: &mut [f64], smooths: bool, slopes: &mut [f64]) {
        slopes.fill(0.0);
        for id in self.ids().rev() {
            let weight = std::mem::take(&mut weights[id]);
            if weight == 0.0 {
                continue;
            }
            let node = &self.nodes[id];
            let [first, second, third] = node.operands;
            let (a, b, own) = (values[first], values[second], values[id]);
            let mut add = |operand: Id, slope: f64| {
                if !slope.is_nan() {
                    weights[operand] += (weight * slope).clamp(-STEEPEST, STEEPEST);
                }
            };
            let (in_first, in_second) = match node.calculation {
                Calculation::Variable(variable) => {
                    slopes[variable as usize] = weight;
                    continue;
                }
                Calculation::Select => {
                    add(if a != 0.0 { second } else { third }, 1.0);
                    continue;
                }
                Calculation::Pick(list) => {
                    add(self.picked(list, a - b), 1.0);
                    continue;
                }
                Calculation::Add => (1.0, 1.0),
                Calculation::Subtract => (1.0, -1.0),
                Calculation::Multiply => (b, a),
                Calculation::Divide => (1.0 / b, -own / b),
                Calculation::FloorDivide if smooths => (1.0 / b, -own / b),
                Calculation::Round(_) if smooths => (1.0, 0.0),
                Calculation::Min | Calculation::Max => (f64::from(own == a), f64::from(own != a)),
                Calculation::Abs => (if a < 0.0 { -1.0 } else { 1.0 }, 0.0),
                Calculation::Curve(Curve::Sqrt) => (0.5 / own.max(1e-8), 0.0),
                Calculation::Curve(Curve::Exp) => (own, 0.0),
                Calculation::Curve(Curve::Ln) => (1.0 / a, 0.0),
                Calculation::Curve(Curve::Log10) => (1.0 / (a * LN_10), 0.0),
                Calculation::Curve(Curve::Sin) => (libm::cos(a), 0.0),
                Calculation::Curve(Curve::Cos) => (-libm::sin(a), 0.0),
                Calculation::Curve(Curve::Power) if a == 0.0 => (b * libm::pow(1e-16, b - 1.0), 0.0),
                Calculation::Curve(Curve::Power) => (b * own / a, own * libm::log(a)),
                Calculation::Curve(Curve::Remainder) => (1.0, (own - a) / b),
                _ => continue,
            };
            add(first, in_first);
            add(second, in_second);
        }
    }
}
