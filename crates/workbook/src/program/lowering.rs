//! Each node as a statement. A cell is always a real, but one that is surely whole and small is kept as a whole number,
//! which gives the same results and takes less room in a position.

use std::collections::HashMap;

use minmaxer_allocation::ALLOWANCE;
use minmaxer_ir::{Kind, Op, Operand, Program, Range, SlotId, Stmt};

use crate::graph::{Graph, Node, Number, Operation};

pub(super) struct Lowering<'g> {
    pub graph: &'g Graph,
    pub program: Program,
    slots: Vec<Option<SlotId>>,
    /// The slots that have been turned into the other kind since the last choice.
    converted: HashMap<SlotId, SlotId>,
    tables: HashMap<u32, SlotId>,
}

impl<'g> Lowering<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        let (program, slots) = (Program { players: 1, ..Program::default() }, vec![None; graph.nodes.len()]);
        Lowering { graph, program, slots, converted: HashMap::new(), tables: HashMap::new() }
    }

    pub fn decided(&mut self, node: usize, slot: SlotId) {
        self.slots[node] = Some(slot);
        self.converted.clear();
    }

    pub fn operand(&mut self, number: Number, kind: Kind) -> Operand {
        let node = match (number, kind) {
            (Number::Known(known), Kind::Whole) => return Operand::Whole(known as i64),
            (Number::Known(known), Kind::Real) => return Operand::Real(known),
            (Number::Node(node), _) => node as usize,
        };
        self.work_out(node);
        let slot = self.slots[node].expect("it has just been worked out");
        if self.program.slot(slot).kind == kind {
            return slot.into();
        } else if !self.converted.contains_key(&slot) {
            let other = self.set(if kind == Kind::Real { Op::ToReal } else { Op::ToWhole }, slot.into(), Operand::ZERO);
            self.converted.insert(slot, other);
        }
        self.converted[&slot].into()
    }

    /// And first whatever it is made from, unless that is done.
    pub fn work_out(&mut self, node: usize) {
        if self.slots[node].is_some() {
            return;
        }
        let mut waiting = vec![node];
        while let Some(&node) = waiting.last() {
            let mut operands = self.graph.nodes[node].operands.into_iter().filter_map(Number::node);
            match operands.find(|&operand| self.slots[operand].is_none()) {
                Some(operand) => waiting.push(operand),
                None => self.slots[node] = waiting.pop().map(|node| self.statement(node)),
            }
        }
    }

    fn statement(&mut self, node: usize) -> SlotId {
        let Node { operation, operands: operands @ [a, b, c], bounds } = self.graph.nodes[node];
        let is_whole = bounds.fits_whole() && operands.iter().all(|&operand| self.graph.bounds(operand).fits_whole());
        let own_kind = if bounds.fits_whole() { Kind::Whole } else { Kind::Real };
        let either = |whole: Op, real: Op| if is_whole { whole } else { real };
        let op = match operation {
            Operation::Decision(_) => unreachable!("a decision is made before anything reads it"),
            Operation::Add => either(Op::Add, Op::RealAdd),
            Operation::Subtract => either(Op::Subtract, Op::RealSubtract),
            Operation::Multiply => either(Op::Multiply, Op::RealMultiply),
            Operation::Min | Operation::Both => either(Op::Min, Op::RealMin),
            Operation::Max | Operation::Either => either(Op::Max, Op::RealMax),
            Operation::Less => either(Op::Less, Op::RealLess),
            Operation::AtMost => either(Op::AtMost, Op::RealAtMost),
            Operation::Equal | Operation::Not if is_whole => Op::Equal,
            Operation::Equal | Operation::Not => return self.within(a, Some(b), 0.0.into()),
            Operation::Within => return self.within(a, None, b),
            Operation::Divide => Op::RealDivide,
            Operation::FloorDivide => Op::FloorDivide,
            Operation::Abs => Op::RealAbs,
            Operation::Floor => Op::RealFloor,
            Operation::Ceil => Op::RealCeil,
            Operation::Sqrt => Op::Sqrt,
            Operation::Exp => Op::Exp,
            Operation::Ln => Op::Ln,
            Operation::Log10 => Op::Log10,
            Operation::Sin => Op::Sin,
            Operation::Cos => Op::Cos,
            Operation::Power => Op::Power,
            Operation::Select => {
                let (test, yes, no) =
                    (self.operand(a, Kind::Whole), self.operand(b, own_kind), self.operand(c, own_kind));
                let to = self.program.add_slot(own_kind, None, Range::ANY);
                self.program.body.push(Stmt::Select { to, test, yes, no });
                return to;
            }
            Operation::Entry(table) => {
                let (from, index) = (self.table(table, own_kind), self.operand(a, Kind::Whole));
                let to = self.program.add_slot(own_kind, None, Range::ANY);
                self.program.body.push(Stmt::Load { to, from, index });
                return to;
            }
        };
        let (kind, result) = op.kinds().expect("none of these copies");
        let (a, b) =
            (self.operand(a, kind), self.operand(b, if op.takes_two_reals() { Kind::Real } else { Kind::Whole }));
        let slot = self.set(op, a, b);
        if result == own_kind || own_kind == Kind::Real {
            slot
        } else {
            self.set(Op::ToWhole, slot.into(), Operand::ZERO)
        }
    }

    /// In the form by which the search knows a comparison that has an allowance. With `other`, it is an equality.
    fn within(&mut self, number: Number, other: Option<Number>, allowance: Number) -> SlotId {
        let mut excess = self.operand(number, Kind::Real);
        if let Some(other) = other {
            let other = self.operand(other, Kind::Real);
            let gap = self.set(Op::RealSubtract, excess, other);
            excess = self.set(Op::RealAbs, gap.into(), Operand::ZERO).into();
        }
        let (allowance, marked) =
            (self.operand(allowance, Kind::Real), self.program.add_slot(Kind::Real, None, Range::ANY));
        self.program.slots[marked.0 as usize].name = Some(ALLOWANCE.into());
        self.program.body.push(Stmt::copy(marked, allowance));
        self.set(Op::RealAtMost, excess, marked.into())
    }

    fn set(&mut self, op: Op, a: Operand, b: Operand) -> SlotId {
        let to = self.program.add_slot(op.kinds().expect("none of these copies").1, None, Range::ANY);
        self.program.body.push(Stmt::Set { to, op, a, b, complaint: None });
        to
    }

    fn table(&mut self, table: u32, kind: Kind) -> SlotId {
        *self.tables.entry(table).or_insert_with(|| {
            let (entries, bounds) = &self.graph.tables[table as usize];
            let range = if kind == Kind::Whole {
                Range(bounds.low as i64, bounds.high as i64).hull(Range(0, 0))
            } else {
                Range::ANY
            };
            let slot = self.program.add_slot(kind, Some(entries.len() as u32), range);
            let bits = |&entry: &f64| if kind == Kind::Whole { entry as i64 } else { entry.to_bits() as i64 };
            self.program.slots[slot.0 as usize].data = Some(entries.iter().map(bits).collect());
            slot
        })
    }
}
