//! Long loops that do nothing for an empty cell, as those over a bag of many kinds are. Their code passes over the empty
//! cells sixteen bytes at a time, and a playout draws from such a bag without listing it.

use std::collections::BTreeMap;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as machine, InstBuilder, Value, types};
use minmaxer_ir::{Op, Operand, SlotId, Stmt, holds_any};

use crate::abi;
use crate::function::Function;
use crate::memory::flags;

/// A playout unrolls a shorter loop, or keeps a set for it.
const FEWEST_ROUNDS: i64 = 65;
const VECTOR: i64 = 16;

/// A loop whose body works out some values and then, unless a cell is 0, does something.
#[derive(Clone, Copy)]
pub(crate) struct Scan<'s> {
    counter: SlotId,
    first: i64,
    last: i64,
    /// They change only their own scalars, cannot go wrong, and carry nothing from one round to the next.
    values: &'s [Stmt],
    deed: &'s Stmt,
    /// Which of the values is the cell. Each round reads the next one of its row.
    pub load: usize,
    cell: SlotId,
    row: SlotId,
    index: Operand,
}

/// How a value changes from one round to the next, while the deed is not done.
#[derive(Clone, Copy, PartialEq)]
enum Course {
    Fixed,
    Counting,
    Other,
}

impl Function<'_> {
    pub fn scan<'s>(&self, stmt: &'s Stmt) -> Option<Scan<'s>> {
        let Stmt::For { counter, first: Operand::Whole(first), last: Operand::Whole(last), ref body, .. } = *stmt
        else {
            return None;
        };
        let (deed, values) = body.split_last().filter(|_| last.checked_sub(first) >= Some(FEWEST_ROUNDS - 1))?;
        let test = match *deed {
            Stmt::If { test, ref no, .. } if no.is_empty() => test,
            Stmt::For { first: Operand::Whole(1..), last, .. } => last,
            _ => return None,
        };
        let courses = courses(counter, values)?;
        values.iter().enumerate().find_map(|(load, stmt)| {
            let Stmt::Load { to: cell, from: row, index } = *stmt else { return None };
            let is_narrow = self.form.program().slot(row).data.is_none() && self.whole_row(row).0.bytes <= 2;
            let is_counting = index.slot().and_then(|index| courses.get(&index)) == Some(&Course::Counting);
            let scan = Scan { counter, first, last, values, deed, load, cell, row, index };
            (is_narrow && is_counting && self.are_zero_with(cell, values).contains(&test)).then_some(scan)
        })
    }

    fn are_zero_with(&self, cell: SlotId, values: &[Stmt]) -> Vec<Operand> {
        let mut zeros = vec![cell.into(), Operand::ZERO];
        for stmt in values {
            let is_zero = |operand: Operand| zeros.contains(&operand);
            let follows = match *stmt {
                Stmt::Set { op: Op::Copy | Op::NotEqual | Op::Less, a, b, .. } => is_zero(a) && is_zero(b),
                Stmt::Set { op: Op::Multiply | Op::And, a, b, .. } => is_zero(a) || is_zero(b),
                Stmt::Set { op: Op::Min, a, b, .. } => {
                    [(a, b), (b, a)].into_iter().any(|(zero, other)| is_zero(zero) && self.range(other).0 >= 0)
                }
                Stmt::Select { test, yes, no, .. } => is_zero(no) && (is_zero(test) || is_zero(yes)),
                _ => false,
            };
            zeros.extend(stmt.written().filter(|_| follows).map(Operand::Slot));
        }
        zeros
    }

    /// Just before the cell is read. If it and the next few are empty, goes back to the loop's head with a later counter.
    /// The last round is never left out, so all scalars end as they would have.
    pub fn pass_empty_cells(&mut self, scan: Scan<'_>, head: machine::Block) {
        let [look, further, landing, stay] = [(); 4].map(|()| self.builder.create_block());
        let (first, cells) = self.whole_row(scan.row);
        let (shift, start) = (i64::from(first.bytes.ilog2()), self.place_in(scan.row, scan.index));
        let [counter, index, last, end] = [scan.counter.into(), scan.index, scan.last.into(), (cells as i64).into()]
            .map(|operand: Operand| self.get(operand));
        let (rounds, within) = (self.builder.ins().isub(last, counter), self.builder.ins().isub(end, index));
        let most = self.builder.ins().smin(rounds, within);
        let most = self.builder.ins().ishl_imm_u(most, shift);
        let (last_look, zero) = (self.plus(most, -VECTOR), self.whole(0));
        let is_near_end = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, last_look, 0);
        self.leave_if(is_near_end, stay);
        let filled = self.filled_bytes(start, zero);
        let [passed, landed] = [further, landing].map(|block| self.builder.append_block_param(block, types::I64));
        let step = self.whole(VECTOR);
        self.builder.ins().brif(filled, stay, &[], further, &[step.into()]);

        self.builder.switch_to_block(further);
        let is_near_end = self.builder.ins().icmp(IntCC::SignedGreaterThan, passed, last_look);
        self.builder.ins().brif(is_near_end, landing, &[passed.into()], look, &[]);
        self.enter(look);
        let (filled, next, found) = (self.filled_bytes(start, passed), self.plus(passed, VECTOR), self.next_block());
        self.builder.ins().brif(filled, found, &[], further, &[next.into()]);
        self.builder.seal_block(further);
        self.enter(found);
        let empty = self.builder.ins().ctz(filled);
        let empty = self.builder.ins().iadd(passed, empty);
        self.builder.ins().jump(landing, &[empty.into()]);

        self.enter(landing);
        let (skipped, before) = (self.builder.ins().ushr_imm_u(landed, shift), self.recall.clone());
        let later = self.builder.ins().iadd(counter, skipped);
        self.set(scan.counter, later);
        self.count_skipped(skipped);
        self.builder.ins().jump(head, &[]);
        self.enter(stay);
        self.recall = before;
    }

    /// A bit for each of the sixteen.
    fn filled_bytes(&mut self, start: Value, offset: Value) -> Value {
        let (address, zero) = (self.builder.ins().iadd(start, offset), self.zero_vector());
        let bytes = self.builder.ins().load(types::I8X16, flags(), address, 0);
        let are_empty = self.builder.ins().icmp(IntCC::Equal, bytes, zero);
        let empty = self.builder.ins().vhigh_bits(types::I64, are_empty);
        self.builder.ins().bxor_imm_u(empty, 0xFFFF)
    }

    /// `Branches::any_outcome`, if these offers are a scan whose weights are its cells. Gives the code.
    pub fn drawn_by_scan(&mut self, offers: &[Stmt], stream: usize) -> Option<Value> {
        let (last, before) = offers.split_last()?;
        let scan = self.scan(last)?;
        let Stmt::If { test, yes, .. } = scan.deed else { return None };
        let [Stmt::Offer { code, weight: Operand::Slot(weight) }] = yes[..] else { return None };
        let is_weight =
            |stmt: &Stmt| matches!(*stmt, Stmt::Set { to, op: Op::ToReal, a, .. } if (to, a) == (weight, *test));
        let is_offer =
            |stmt: &Stmt| matches!(stmt, Stmt::Offer { .. } | Stmt::OfferSpan { .. } | Stmt::OfferInterval { .. });
        let (first, cells) = self.whole_row(scan.row);
        let are_counts = *test == scan.cell.into() && first.bytes == 2 && self.range(*test).0 >= 0;
        if !are_counts || !scan.values.iter().any(is_weight) || holds_any(before, &is_offer) {
            return None;
        }
        self.block(before);
        let (start, kinds) = (self.whole(scan.first), (scan.last - scan.first).saturating_add(1));
        self.set(scan.counter, start);
        self.block(&scan.values[..scan.load]);
        let (address, index) = (self.place_in(scan.row, scan.index), self.get(scan.index));
        let fits = self.builder.ins().icmp_imm_s(IntCC::SignedLessThanOrEqual, index, cells as i64 - kinds);
        self.fault_unless(fits, abi::FOREIGN);
        let arguments = [address, self.whole(kinds), self.fraction(stream)];
        let kind = self.call(kind_at as *const u8, &arguments, types::I64);
        let is_any = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, kind, kinds);
        self.fault_unless(is_any, abi::DEAD_END);
        let counter = self.plus(kind, scan.first);
        self.set(scan.counter, counter);
        self.block(scan.values);
        Some(self.get(code))
    }
}

/// `None` unless these statements are fit to be a scan's values.
fn courses(counter: SlotId, values: &[Stmt]) -> Option<BTreeMap<SlotId, Course>> {
    let written: Vec<SlotId> = values.iter().filter_map(Stmt::written).collect();
    let mut courses = BTreeMap::from([(counter, Course::Counting)]);
    for stmt in values {
        let course = |operand: Operand| match operand.slot() {
            Some(slot) if slot == counter || written.contains(&slot) => courses.get(&slot).copied(),
            _ => Some(Course::Fixed),
        };
        let [a, b, c] = stmt.operands().map(course);
        let own = match (stmt, [a?, b?, c?]) {
            (Stmt::Set { complaint: Some(_), .. }, _) => return None,
            (
                Stmt::Set { .. } | Stmt::Select { .. } | Stmt::Load { .. },
                [Course::Fixed, Course::Fixed, Course::Fixed],
            ) => Course::Fixed,
            (Stmt::Set { op: Op::Copy | Op::Add | Op::Subtract, .. }, [Course::Counting, Course::Fixed, _])
            | (Stmt::Set { op: Op::Add, .. }, [Course::Fixed, Course::Counting, _]) => Course::Counting,
            (Stmt::Set { .. } | Stmt::Select { .. } | Stmt::Load { .. }, _) => Course::Other,
            _ => return None,
        };
        if courses.insert(stmt.written()?, own).is_some() {
            return None;
        }
    }
    Some(courses)
}

/// The kind of the card that lies this share of the way through a bag, or `kinds` if the bag is empty.
///
/// # Safety
/// `counts` must point to so many counts, which need not be aligned.
unsafe extern "C" fn kind_at(counts: *const [u8; 2], kinds: usize, share: f64) -> usize {
    const BLOCK: usize = 32;
    // SAFETY: the generated code has checked that they all lie in one row, and does not run meanwhile.
    let counts = unsafe { std::slice::from_raw_parts(counts, kinds) };
    let count = |count: &[u8; 2]| u32::from(u16::from_ne_bytes(*count));
    let total = |counts: &[[u8; 2]]| u64::from(counts.iter().map(count).fold(0, u32::wrapping_add));
    // Taking whole weights from a real is exact, so the real can be rounded down first.
    let mut rest = (share * counts.chunks(1 << 16).map(total).sum::<u64>() as f64) as u64;
    let mut is_passed = |cards: u64| rest.checked_sub(cards).map(|left| rest = left).is_some();
    let start = BLOCK * counts.as_chunks::<BLOCK>().0.iter().take_while(|block| is_passed(total(*block))).count();
    start + counts[start..].iter().take_while(|own| is_passed(count(own).into())).count()
}
