//! What is known of each scalar at the statement being folded, with a trail to go back along.

use std::collections::BTreeMap;

use crate::{Kind, Operand, Range, Slot, SlotId};

/// Bounds on a cell's bits. For a real, only a single value says anything.
pub(super) struct Facts<'a> {
    slots: &'a [Slot],
    now: Vec<Range>,
    /// Each change, with the fact that it replaced.
    trail: Vec<(SlotId, Range)>,
    /// For each slot, bounds on all that was ever put in it.
    pub stored: Vec<Range>,
}

/// The facts that changed on one way out of a branch or block.
pub(super) type Exit = BTreeMap<SlotId, Range>;

impl<'a> Facts<'a> {
    pub fn new(slots: &'a [Slot]) -> Self {
        let zeros = vec![Range(0, 0); slots.len()];
        Facts { slots, now: zeros.clone(), trail: Vec::new(), stored: zeros }
    }

    pub fn range(&self, operand: Operand) -> Range {
        match operand {
            Operand::Slot(slot) => self.now[slot.0 as usize],
            constant => constant.bits().map_or(Range::ANY, |bits| Range(bits, bits)),
        }
    }

    /// The operand, or the constant that it is known to be.
    pub fn operand(&self, operand: Operand) -> Operand {
        let Range(low, high) = self.range(operand);
        if low == high { Operand::from_bits(low, operand.kind(self.slots)) } else { operand }
    }

    /// Whether the operand is surely true, or surely false.
    pub fn truth(&self, operand: Operand) -> Option<bool> {
        let range = self.range(operand);
        if range.covers(Range(0, 0)) { (range == Range(0, 0)).then_some(false) } else { Some(true) }
    }

    /// Records that something within `range` is put in a scalar, or in some cell of a row.
    pub fn write(&mut self, slot: SlotId, range: Range) {
        let declared = &self.slots[slot.0 as usize];
        let narrowed = Range(range.0.max(declared.range.0), range.1.min(declared.range.1));
        // Bounds that miss the slot's own belong to a statement that cannot be reached.
        let vague = narrowed.0 > narrowed.1 || (declared.kind == Kind::Real && range.0 != range.1);
        let range = if vague { declared.range } else { narrowed };
        self.stored[slot.0 as usize] = self.stored[slot.0 as usize].hull(range);
        self.set(slot, range);
    }

    /// Records that a slot may hold anything that it ever holds.
    pub fn forget(&mut self, slot: SlotId) {
        self.set(slot, self.slots[slot.0 as usize].range);
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn changes_since(&self, mark: usize) -> Exit {
        self.trail[mark..].iter().map(|&(slot, _)| (slot, self.now[slot.0 as usize])).collect()
    }

    pub fn go_back(&mut self, mark: usize) {
        for (slot, old) in self.trail.drain(mark..).rev() {
            self.now[slot.0 as usize] = old;
        }
    }

    /// Moves on from where several ways began to where they meet.
    pub fn meet(&mut self, exits: &[Exit]) {
        let mut met: BTreeMap<SlotId, (Range, usize)> = BTreeMap::new();
        for (&slot, &range) in exits.iter().flatten() {
            let (all, ways) = met.entry(slot).or_insert((range, 0));
            (*all, *ways) = (all.hull(range), *ways + 1);
        }
        for (slot, (range, ways)) in met {
            self.set(slot, if ways < exits.len() { range.hull(self.now[slot.0 as usize]) } else { range });
        }
    }

    fn set(&mut self, slot: SlotId, range: Range) {
        let old = std::mem::replace(&mut self.now[slot.0 as usize], range);
        if old != range {
            self.trail.push((slot, old));
        }
    }
}
