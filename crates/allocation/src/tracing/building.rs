//! Adds nodes to a formula. Equal ones are shared, and what the ranges of the choices already settle is worked out.

use std::collections::HashMap;

use minmaxer_game::RELATIVE_ALLOWANCE;

use super::memory::Cell;
use crate::formula::{Calculation, Formula, Id, Interval, Node, Relation, Rounding, Tolerance};

pub(super) struct Builder {
    pub formula: Formula,
    /// Of each node, whatever is required.
    pub ranges: Vec<Interval>,
    /// Whether there is a node that is far from linear.
    pub is_curved: bool,
    known: HashMap<Node, Id>,
    known_lists: HashMap<Vec<Id>, u32>,
}

/// How much a formula held at some time.
pub(super) struct Mark {
    nodes: usize,
    variables: usize,
    conditions: usize,
}

impl Builder {
    pub fn new() -> Builder {
        let formula = Formula {
            nodes: Vec::new(),
            lists: Vec::new(),
            variables: Vec::new(),
            conditions: Vec::new(),
            requirements: Vec::new(),
            terms: Vec::new(),
            minimizes: false,
            all_different: Vec::new(),
            is_in_turns: false,
            is_wide: false,
            longest_listing: 0,
        };
        let mut builder = Builder {
            formula,
            ranges: Vec::new(),
            is_curved: false,
            known: HashMap::new(),
            known_lists: HashMap::new(),
        };
        builder.constant(0.0);
        builder.constant(1.0);
        builder
    }

    pub fn mark(&self) -> Mark {
        let formula = &self.formula;
        Mark { nodes: formula.nodes.len(), variables: formula.variables.len(), conditions: formula.conditions.len() }
    }

    pub fn forget_since(&mut self, mark: Mark) {
        for node in self.formula.nodes.drain(mark.nodes..) {
            self.known.remove(&node);
        }
        self.ranges.truncate(mark.nodes);
        self.formula.variables.truncate(mark.variables);
        self.formula.conditions.truncate(mark.conditions);
    }

    fn add(&mut self, node: Node, range: Interval) -> Id {
        *self.known.entry(node).or_insert_with(|| {
            self.ranges.push(range);
            self.formula.push(node)
        })
    }

    pub fn constant(&mut self, value: f64) -> Id {
        self.add(Node::constant(value + 0.0), Interval::point(value + 0.0))
    }

    /// For the variable that is added next.
    pub fn variable(&mut self, range: Interval, is_whole: bool) -> Id {
        let calculation = Calculation::Variable(self.formula.variables.len() as u32);
        self.add(Node { calculation, operands: [Id::ZERO; 3], is_whole }, range)
    }

    pub fn node_of(&mut self, cell: Cell) -> Id {
        match cell {
            Cell::Whole(whole) => self.constant(whole as f64),
            Cell::Real(real) => self.constant(real),
            Cell::Node(node) => node,
            Cell::Unknown => Id::ZERO,
        }
    }

    pub fn cell_of(&self, node: Id) -> Cell {
        self.formula.constant(node).map_or(Cell::Node(node), Cell::Real)
    }

    pub fn operands_of(&self, id: Id, calculation: Calculation) -> Option<[Id; 3]> {
        Some(&self.formula.nodes[id]).filter(|node| node.calculation == calculation).map(|node| node.operands)
    }

    pub fn is_truth(&self, id: Id) -> bool {
        self.formula.nodes[id].is_whole && self.ranges[id].hull(Interval::new(0.0, 1.0)) == Interval::new(0.0, 1.0)
    }

    pub fn make(&mut self, calculation: Calculation, operands: [Id; 3]) -> Id {
        use Calculation::*;
        let [a, b, c] = operands.map(|operand| self.formula.nodes[operand].is_whole);
        let is_whole = match calculation {
            Add | Subtract | Multiply | Min | Max | Abs => a && b,
            Select => b && c,
            Pick(list) => self.formula.lists[list as usize].iter().all(|&item| self.formula.nodes[item].is_whole),
            Divide | Curve(_) => false,
            _ => true,
        };
        let node = Node { calculation, operands, is_whole };
        let [is_a_fixed, is_b_fixed, is_c_fixed] = operands.map(|operand| self.formula.constant(operand).is_some());
        if is_a_fixed && is_b_fixed && is_c_fixed {
            return self.constant(self.formula.value(&node, |operand| self.formula.constant(operand).unwrap_or(0.0)));
        }
        let range = self.formula.interval(&node, &self.ranges);
        // The tolerance of reals is built from these, and must stay as it is to be known again.
        let is_share = calculation == Multiply && self.formula.constant(operands[1]) == Some(RELATIVE_ALLOWANCE);
        if range.is_point() && !is_share && !matches!(calculation, Min | Max | Round(_)) {
            return self.constant(range.low);
        }
        self.is_curved |= match calculation {
            Multiply => !(is_a_fixed || is_b_fixed || self.is_truth(operands[0]) || self.is_truth(operands[1])),
            Divide => !is_b_fixed,
            FloorDivide | Modulo | Round(_) | Curve(_) => true,
            _ => false,
        };
        self.add(node, range)
    }

    pub fn two(&mut self, calculation: Calculation, a: Id, b: Id) -> Id {
        use Calculation::*;
        match (calculation, a, b) {
            (Add | Subtract, same, Id::ZERO) | (Add, Id::ZERO, same) => same,
            (Multiply | Divide | FloorDivide, same, Id::ONE) | (Multiply, Id::ONE, same) => same,
            (Subtract, ..) if a == b && self.ranges[a].is_finite() => Id::ZERO,
            (Round(_), ..) if self.formula.nodes[a].is_whole => a,
            // This is how the size of a whole number is written.
            (Max, ..) if self.operands_of(b, Subtract) == Some([Id::ZERO, a, Id::ZERO]) => self.two(Abs, a, Id::ZERO),
            _ => self.make(calculation, [a, b, Id::ZERO]),
        }
    }

    pub fn truncate(&mut self, a: Id) -> Id {
        let [up, down] = [Rounding::Up, Rounding::Down].map(|way| self.two(Calculation::Round(way), a, Id::ZERO));
        let is_negative = self.compare(Relation::Less, a, Id::ZERO);
        let truncated = self.select(is_negative, up, down);
        if !self.ranges[a].may_be_nan {
            return truncated;
        }
        let is_number = self.compare(Relation::AtMost, a, a);
        self.select(is_number, truncated, Id::ZERO)
    }

    pub fn compare(&mut self, relation: Relation, a: Id, b: Id) -> Id {
        match (relation, b) {
            _ if a == b && !self.ranges[a].may_be_nan => Id(u32::from(relation != Relation::Less)),
            (Relation::Equal, Id::ZERO) if self.is_truth(a) => self.not(a),
            (Relation::Equal, Id::ONE) if self.is_truth(a) => a,
            _ => self.make(Calculation::Compare(relation, Tolerance::Exact), [a, b, Id::ZERO]),
        }
    }

    /// Whether a whole number is other than 0.
    pub fn truth(&mut self, a: Id) -> Id {
        let is_zero = self.compare(Relation::Equal, a, Id::ZERO);
        self.not(is_zero)
    }

    pub fn not(&mut self, a: Id) -> Id {
        match self.operands_of(a, Calculation::Not) {
            Some([inner, ..]) => inner,
            None => self.make(Calculation::Not, [a, Id::ZERO, Id::ZERO]),
        }
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        match (a, b) {
            (Id::ONE, other) | (other, Id::ONE) => other,
            _ if a == b => a,
            _ => self.make(Calculation::And, [a, b, Id::ZERO]),
        }
    }

    pub fn or(&mut self, a: Id, b: Id) -> Id {
        match (a, b) {
            (Id::ZERO, other) | (other, Id::ZERO) => other,
            _ if a == b => a,
            _ => self.as_difference_on_paper(a, b).unwrap_or_else(|| self.make(Calculation::Or, [a, b, Id::ZERO])),
        }
    }

    pub fn select(&mut self, test: Id, yes: Id, no: Id) -> Id {
        if test == Id::ONE || yes == no {
            return yes;
        } else if test == Id::ZERO {
            return no;
        } else if let Some([inner, ..]) = self.operands_of(test, Calculation::Not) {
            return self.select(inner, no, yes);
        } else if let Some(rounded) = self.as_rounding_on_paper(test, yes, no) {
            return rounded;
        }
        let are_truths = self.is_truth(yes) && self.is_truth(no);
        match (yes, no) {
            (_, Id::ZERO) if are_truths => self.and(test, yes),
            (Id::ONE, _) if are_truths => self.or(test, no),
            (Id::ZERO, _) | (_, Id::ONE) if are_truths => {
                let untrue = self.not(test);
                if yes == Id::ZERO { self.and(untrue, no) } else { self.or(untrue, yes) }
            }
            _ => self.make(Calculation::Select, [test, yes, no]),
        }
    }

    pub fn select_cell(&mut self, test: Id, yes: Cell, no: Cell) -> Cell {
        match (test, yes, no) {
            (Id::ONE, taken, _) | (Id::ZERO, _, taken) => taken,
            (_, Cell::Unknown, _) | (_, _, Cell::Unknown) => Cell::Unknown,
            _ => {
                let (yes, no) = (self.node_of(yes), self.node_of(no));
                let selected = self.select(test, yes, no);
                self.cell_of(selected)
            }
        }
    }

    /// `first` is the index of the first item.
    pub fn pick(&mut self, index: Id, first: f64, items: Vec<Id>) -> Id {
        if let Some(index) = self.formula.constant(index) {
            return items[((index - first) as usize).min(items.len() - 1)];
        } else if items.iter().all(|&item| item == items[0]) {
            return items[0];
        }
        let list = *self.known_lists.entry(items).or_insert_with_key(|items| {
            self.formula.lists.push(items.clone());
            self.formula.lists.len() as u32 - 1
        });
        let first = self.constant(first);
        self.make(Calculation::Pick(list), [index, first, Id::ZERO])
    }
}
