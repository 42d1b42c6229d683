//! The arithmetic between the decision cells and everything else, as a graph.
//!
//! Whatever is known is worked out at once, so with no decisions the graph stays empty and this is a calculator. Both
//! uses give the same bits. Equal operations are one node, and a node comes after its operands.

mod bounds;
mod cancelling;
mod comparing;
mod rounding;

use std::sync::Arc;

use hashbrown::HashMap;

pub(crate) use bounds::Bounds;
pub(crate) use comparing::Comparison;

/// A number, or a truth as 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Known(f64),
    /// It depends on a decision.
    Node(u32),
}

pub(crate) const ZERO: Number = Number::Known(0.0);
pub(crate) const ONE: Number = Number::Known(1.0);

/// What an operation counts for if it is on an open number, new or not, or if it sums a series. Any other counts 1.
const OPEN_STEPS: u64 = 18;
const SERIES_STEPS: u64 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Decision(u32),
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Abs,
    Floor,
    Ceil,
    Sqrt,
    Exp,
    Ln,
    Log10,
    Sin,
    Cos,
    Power,
    /// Of whole numbers, by a known divisor above 0.
    FloorDivide,
    Less,
    AtMost,
    /// The same, of an excess and its allowance. A search aims for no excess at all.
    Within,
    Equal,
    Both,
    Either,
    Not,
    Select,
    /// The entry of a table at an index that lies within it.
    Entry(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub operation: Operation,
    /// Padded with zeros.
    pub operands: [Number; 3],
    pub bounds: Bounds,
}

#[derive(Default)]
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    pub tables: Vec<(Arc<[f64]>, Bounds)>,
    /// The work so far, in the steps of a workbook's limit.
    pub steps: u64,
    /// How many operations on bounded numbers may have given one that is too large for a cell.
    pub overflows: u64,
    /// How many nodes have been looked into for tighter bounds.
    opened: usize,
    made: HashMap<(Operation, [(bool, u64); 3]), u32>,
    tabled: HashMap<Vec<u64>, u32>,
}

impl From<f64> for Number {
    fn from(known: f64) -> Self {
        Number::Known(known + 0.0)
    }
}

impl From<bool> for Number {
    fn from(truth: bool) -> Self {
        Number::Known(f64::from(truth))
    }
}

impl Number {
    pub fn known(self) -> Option<f64> {
        if let Number::Known(known) = self { Some(known) } else { None }
    }

    pub fn node(self) -> Option<usize> {
        if let Number::Node(node) = self { Some(node as usize) } else { None }
    }
}

impl Graph {
    pub fn decision(&mut self, index: usize, bounds: Bounds) -> Number {
        self.nodes.push(Node { operation: Operation::Decision(index as u32), operands: [ZERO; 3], bounds });
        Number::Node(self.nodes.len() as u32 - 1)
    }

    pub fn bounds(&self, number: Number) -> Bounds {
        match number {
            Number::Known(known) => Bounds::of(known),
            Number::Node(node) => self.nodes[node as usize].bounds,
        }
    }

    /// The operands, if `number` is made by this operation.
    pub fn made_by(&self, operation: Operation, number: Number) -> Option<[Number; 3]> {
        Some(&self.nodes[number.node()?]).filter(|node| node.operation == operation).map(|node| node.operands)
    }

    pub fn unary(&mut self, operation: Operation, a: Number) -> Number {
        self.binary(operation, a, ZERO)
    }

    #[inline(always)]
    pub fn binary(&mut self, operation: Operation, a: impl Into<Number>, b: impl Into<Number>) -> Number {
        match (a.into(), b.into()) {
            (Number::Known(a), Number::Known(b)) => {
                use Operation::{Cos, Exp, Ln, Log10, Power, Sin};
                self.steps += if let Exp | Ln | Log10 | Sin | Cos | Power = operation { SERIES_STEPS } else { 1 };
                apply(operation, a, b).into()
            }
            (a, b) => self.open_binary(operation, a, b),
        }
    }

    fn open_binary(&mut self, operation: Operation, a: Number, b: Number) -> Number {
        use Operation::*;
        let (of_a, of_b) = (self.bounds(a), self.bounds(b));
        let are_opposed = |one, other| self.made_by(Not, one).is_some_and(|[inner, ..]| inner == other);
        match operation {
            Add | Subtract | Either if b == ZERO => a,
            Add | Either if a == ZERO => b,
            Multiply | Divide | Both | FloorDivide if b == ONE => a,
            Multiply | Both if a == ONE => b,
            Multiply | Divide if a == ZERO || b == ZERO => ZERO,
            Subtract | Less if a == b => ZERO,
            AtMost | Equal if a == b => ONE,
            Min | Max | Both | Either if a == b => a,
            Both | Either if are_opposed(a, b) || are_opposed(b, a) => (operation == Either).into(),
            Min if of_a.high <= of_b.low => a,
            Min if of_b.high <= of_a.low => b,
            Max if of_a.low >= of_b.high => a,
            Max if of_b.low >= of_a.high => b,
            Abs if of_a.low >= 0.0 => a,
            Floor | Ceil if of_a.is_whole => a,
            Equal if of_a.is_truth() && b == ONE => a,
            Equal if of_a.is_truth() && b == ZERO => self.not(a),
            _ => {
                let bounds = self.tightened(operation, [a, b], bounds::after(operation, of_a, of_b, a == b));
                self.overflows += u64::from(bounds::may_overflow(operation, [of_a, of_b, bounds]));
                self.node(operation, [a, b, ZERO], bounds)
            }
        }
    }

    #[inline]
    pub fn select(&mut self, test: Number, yes: impl Into<Number>, no: impl Into<Number>) -> Number {
        match test {
            ZERO => no.into(),
            Number::Known(_) => yes.into(),
            Number::Node(_) => self.open_select(test, yes.into(), no.into()),
        }
    }

    fn open_select(&mut self, test: Number, yes: Number, no: Number) -> Number {
        match self.made_by(Operation::Not, test) {
            _ if yes == no => yes,
            Some([opposite, ..]) => self.select(opposite, no, yes),
            _ if (yes, no) == (ONE, ZERO) => test,
            _ if (yes, no) == (ZERO, ONE) => self.not(test),
            _ => self.node(Operation::Select, [test, yes, no], self.bounds(yes).hull(self.bounds(no))),
        }
    }

    /// `index` is whole, and is held within the table, which is not empty.
    pub fn entry(&mut self, table: &[f64], index: Number) -> Number {
        let index = self.clamp(index, 0.0, table.len() as f64 - 1.0);
        if let Number::Known(index) = index {
            return table[index as usize].into();
        }
        self.steps += table.len() as u64;
        let id = *self.tabled.entry(table.iter().map(|entry| entry.to_bits()).collect()).or_insert_with(|| {
            let bounds = table.iter().fold(Bounds::of(table[0]), |all, &entry| all.hull(Bounds::of(entry)));
            self.tables.push((table.into(), bounds));
            self.tables.len() as u32 - 1
        });
        self.node(Operation::Entry(id), [index, ZERO, ZERO], self.tables[id as usize].1)
    }

    fn node(&mut self, operation: Operation, operands: [Number; 3], bounds: Bounds) -> Number {
        self.steps += OPEN_STEPS;
        if bounds.low == bounds.high && bounds.low.is_finite() {
            return bounds.low.into();
        }
        let key = operands.map(|operand| match operand {
            Number::Known(known) => (false, known.to_bits()),
            Number::Node(node) => (true, node.into()),
        });
        Number::Node(*self.made.entry((operation, key)).or_insert_with(|| {
            self.nodes.push(Node { operation, operands, bounds });
            self.nodes.len() as u32 - 1
        }))
    }

    pub fn clamp(&mut self, number: Number, low: f64, high: f64) -> Number {
        let raised = self.binary(Operation::Max, number, low);
        self.binary(Operation::Min, raised, high)
    }

    pub fn add(&mut self, a: impl Into<Number>, b: impl Into<Number>) -> Number {
        self.binary(Operation::Add, a, b)
    }

    pub fn subtract(&mut self, a: impl Into<Number>, b: impl Into<Number>) -> Number {
        self.binary(Operation::Subtract, a, b)
    }

    pub fn multiply(&mut self, a: impl Into<Number>, b: impl Into<Number>) -> Number {
        self.binary(Operation::Multiply, a, b)
    }

    /// The divisor is not 0.
    pub fn divide(&mut self, a: impl Into<Number>, b: impl Into<Number>) -> Number {
        self.binary(Operation::Divide, a, b)
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = Number>) -> Number {
        terms.into_iter().fold(ZERO, |sum, term| self.add(sum, term))
    }

    /// The coefficients start with that of the highest power.
    pub fn polynomial(&mut self, x: Number, coefficients: impl IntoIterator<Item = f64>) -> Number {
        coefficients.into_iter().fold(ZERO, |sum, coefficient| {
            let raised = self.multiply(sum, x);
            self.add(raised, coefficient)
        })
    }
}

#[inline(always)]
fn apply(operation: Operation, a: f64, b: f64) -> f64 {
    use Operation::*;
    match operation {
        Add => a + b,
        Subtract => a - b,
        Multiply => a * b,
        Divide => a / b,
        Min | Both => a.min(b),
        Max | Either => a.max(b),
        Abs => a.abs(),
        Floor => a.floor(),
        Ceil => a.ceil(),
        Sqrt => a.sqrt(),
        Exp => libm::exp(a),
        Ln => libm::log(a),
        Log10 => libm::log10(a),
        Sin => libm::sin(a),
        Cos => libm::cos(a),
        Power => libm::pow(a, b),
        FloorDivide => (a / b).floor(),
        Less => f64::from(a < b),
        AtMost | Within => f64::from(a <= b),
        Equal => f64::from(a == b),
        Not => f64::from(a == 0.0),
        Decision(_) | Select | Entry(_) => unreachable!("these have methods of their own"),
    }
}
