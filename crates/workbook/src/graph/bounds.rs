//! What a node can come to. Rounding never reverses an order, so the ends of a range go through the same arithmetic.

use super::{Operation, apply};

/// Reals hold every whole number up to this size.
const EXACT_WHOLES: f64 = (1u64 << 53) as f64;

/// Either end may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub low: f64,
    pub high: f64,
    pub is_whole: bool,
}

impl Bounds {
    pub const ANY: Bounds = Bounds { low: f64::NEG_INFINITY, high: f64::INFINITY, is_whole: false };

    pub fn of(known: f64) -> Bounds {
        Bounds { low: known, high: known, is_whole: known.fract() == 0.0 }
    }

    pub fn hull(self, other: Bounds) -> Bounds {
        let is_whole = self.is_whole && other.is_whole;
        Bounds { low: self.low.min(other.low), high: self.high.max(other.high), is_whole }
    }

    pub fn size(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// Whether whole and real arithmetic agree on it.
    pub fn fits_whole(self) -> bool {
        self.is_whole && self.size() < EXACT_WHOLES
    }

    pub fn is_truth(self) -> bool {
        self.is_whole && self.low >= 0.0 && self.high <= 1.0
    }

    fn holds_zero(self) -> bool {
        self.low <= 0.0 && self.high >= 0.0
    }

    fn sizes(self) -> Bounds {
        let low = if self.holds_zero() { 0.0 } else { self.low.abs().min(self.high.abs()) };
        Bounds { low, high: self.size(), ..self }
    }

    /// For functions that may be off in their last bit.
    fn widened(self) -> Bounds {
        let low = if self.low == 0.0 { 0.0 } else { self.low.next_down().next_down() };
        Bounds { low, high: self.high.next_up().next_up(), ..self }
    }
}

/// Whether an operation on numbers within these bounds has no bound because it may be too large for a cell.
pub(super) fn may_overflow(operation: Operation, [a, b, result]: [Bounds; 3]) -> bool {
    let has_no_pole = match operation {
        Operation::Add | Operation::Subtract | Operation::Multiply => true,
        Operation::Divide => !b.holds_zero(),
        Operation::Power => !a.holds_zero() || b.low >= 0.0,
        _ => false,
    };
    has_no_pole && a.size().is_finite() && b.size().is_finite() && result.size().is_infinite()
}

/// `are_same` says that the two operands are one number.
pub(super) fn after(operation: Operation, a: Bounds, b: Bounds, are_same: bool) -> Bounds {
    use Operation::*;
    let are_whole = a.is_whole && b.is_whole;
    let corners = |a: Bounds, is_whole: bool| {
        let corners = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
        let values = corners.map(|(a, b)| match apply(operation, a, b) {
            // No end is really reached if it is infinite, and 0 times anything else is 0.
            value if value.is_nan() && operation == Multiply => 0.0,
            value => value,
        });
        if values.iter().any(|value| value.is_nan()) && operation != Divide {
            return Bounds { is_whole, ..Bounds::ANY };
        }
        let low = values.into_iter().fold(f64::INFINITY, f64::min);
        Bounds { low, high: values.into_iter().fold(f64::NEG_INFINITY, f64::max), is_whole }
    };
    let truth = |always: bool, never: bool| Bounds { low: f64::from(always), high: f64::from(!never), is_whole: true };
    let at_least_zero = Bounds { low: 0.0, ..Bounds::ANY };
    let bounds = match operation {
        Add => Bounds { low: a.low + b.low, high: a.high + b.high, is_whole: are_whole },
        Subtract => Bounds { low: a.low - b.high, high: a.high - b.low, is_whole: are_whole },
        Multiply if are_same => Bounds { low: a.sizes().low * a.sizes().low, high: a.size() * a.size(), ..a },
        Multiply | Min | Max | Both | Either => corners(a, are_whole),
        // A divisor is never 0.
        Divide if b.holds_zero() && b.is_whole => {
            let has_one_sign = a.low >= 0.0 && b.low >= 0.0;
            Bounds { low: if has_one_sign { 0.0 } else { -a.size() }, high: a.size(), is_whole: false }
        }
        Divide if b.holds_zero() && a.low >= 0.0 && b.low >= 0.0 => at_least_zero,
        Divide if b.holds_zero() => Bounds::ANY,
        Divide => corners(a, false),
        Floor | Ceil | FloorDivide => corners(a, true),
        Abs => a.sizes(),
        Sqrt => corners(Bounds { low: a.low.max(0.0), ..a }, false),
        Exp => corners(a, false).widened(),
        Ln | Log10 => corners(Bounds { low: a.low.max(0.0), ..a }, false).widened(),
        Sin | Cos => Bounds { low: -1.0, high: 1.0, is_whole: false },
        Power if a.low >= 0.0 => corners(a, false).widened(),
        Power if b.low == b.high && b.low % 2.0 == 0.0 => corners(a.sizes(), false).widened(),
        Power if b.low == b.high && b.low % 2.0 == 1.0 => corners(a, false).widened(),
        Less => truth(a.high < b.low, a.low >= b.high),
        AtMost | Within => truth(a.high <= b.low, a.low > b.high),
        Equal => truth(false, a.high < b.low || b.high < a.low || a.is_whole && b.low == b.high && !b.is_whole),
        Not => truth(false, false),
        Power | Decision(_) | Select | Entry(_) => Bounds::ANY,
    };
    if bounds.low <= bounds.high { bounds } else { Bounds::ANY }
}
