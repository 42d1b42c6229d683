//! Rounding, which like comparing forgives the last bits: `INT(4.35 * 100)` is 435.

use super::{Graph, Number, ONE, Operation};

/// Below this size, a quotient of whole numbers that is not whole is too far from whole to be forgiven.
const PLAINLY_DIVIDED: f64 = 1e12;

impl Graph {
    pub fn floor(&mut self, number: Number) -> Number {
        if self.bounds(number).is_whole {
            return number;
        } else if let Some((above, below)) = self.as_fraction(number) {
            return self.binary(Operation::FloorDivide, above, below);
        }
        let nudged = self.nudged(number, Operation::Add);
        self.unary(Operation::Floor, nudged)
    }

    pub fn ceil(&mut self, number: Number) -> Number {
        if self.bounds(number).is_whole {
            return number;
        } else if let Some((above, below)) = self.as_fraction(number) {
            let raised = self.add(above, below - 1.0);
            return self.binary(Operation::FloorDivide, raised, below);
        }
        let nudged = self.nudged(number, Operation::Subtract);
        self.unary(Operation::Ceil, nudged)
    }

    /// Toward zero.
    pub fn truncate(&mut self, number: Number) -> Number {
        self.by_size(number, Graph::floor)
    }

    pub fn round_away(&mut self, number: Number) -> Number {
        self.by_size(number, Graph::ceil)
    }

    /// Halves go away from zero.
    pub fn round(&mut self, number: Number) -> Number {
        self.by_size(number, |graph, size| {
            let raised = graph.add(size, 0.5);
            graph.floor(raised)
        })
    }

    /// With the sign of the divisor, which is not 0.
    pub fn modulo(&mut self, number: Number, divisor: Number) -> Number {
        let quotient = self.divide(number, divisor);
        let times = match self.as_fraction(quotient) {
            Some(_) => self.floor(quotient),
            None => self.unary(Operation::Floor, quotient),
        };
        let taken = self.multiply(divisor, times);
        let rest = self.subtract(number, taken);
        let (of_number, of_divisor) = (self.bounds(number), self.bounds(divisor));
        let is_plain = of_number.is_whole && of_divisor.is_whole && of_number.size() < PLAINLY_DIVIDED;
        // A difference has wide bounds, and those of a remainder are what lets it pick from a list.
        if let Some(node) = rest.node().filter(|_| is_plain && of_divisor.low >= 1.0) {
            let bounds = &mut self.nodes[node].bounds;
            (bounds.low, bounds.high) = (bounds.low.max(0.0), bounds.high.min(of_divisor.high - 1.0));
        }
        rest
    }

    fn by_size(&mut self, number: Number, round: impl FnOnce(&mut Graph, Number) -> Number) -> Number {
        if self.bounds(number).is_whole {
            return number;
        }
        let (size, is_negative) = (self.unary(Operation::Abs, number), self.is_below(number, 0.0));
        let rounded = round(self, size);
        let negated = self.subtract(0.0, rounded);
        self.select(is_negative, negated, rounded)
    }

    /// A whole number over a known one that is above 0.
    fn as_fraction(&self, number: Number) -> Option<(Number, f64)> {
        let (above, below) = self.made_by(Operation::Divide, number).map_or((number, ONE), |[a, b, _]| (a, b));
        let is_plain = |part: Number| self.bounds(part).is_whole && self.bounds(part).size() < PLAINLY_DIVIDED;
        below.known().filter(|&known| known > 0.0 && is_plain(above) && is_plain(below)).map(|below| (above, below))
    }
}
