//! Numbers positions in the order in which they are first met. They are compared in full, never by hash alone.

use crate::blocks::{Block, Pool, Store, same};
use crate::hash::hash;
use crate::rules::Rules;

/// No slot is this, since numbers take 31 bits.
const EMPTY: u64 = u64::MAX;

pub struct Table {
    /// Half of a position's hash above its number, with linear probing. Growth never has to read the positions.
    slots: Vec<u64>,
    /// The half hashes of the block that was last prepared.
    tags: Vec<u32>,
}

impl Table {
    /// Takes the store of the opening position alone.
    pub fn new(opening: &Store) -> Self {
        let mut table = Table { slots: vec![EMPTY; 4], tags: Vec::new() };
        table.prepare(&opening.blocks[0]);
        place(&mut table.slots, u64::from(table.tags[0]) << 32);
        table
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    /// Makes room for so many positions in all, unless the old and new slots would not fit in `memory` together.
    pub fn reserve(&mut self, rules: &Rules<'_>, positions: usize, memory: usize) -> bool {
        /// The slots handled between looks at the stop flag.
        const STRETCH: usize = 1 << 16;
        let wanted = (positions + positions / 2 + 1).next_power_of_two();
        if wanted <= self.slots.len() {
            return true;
        }
        if self.bytes() + wanted * size_of::<u64>() > memory {
            return false;
        }
        let mut slots = Vec::with_capacity(wanted);
        while slots.len() < wanted && !rules.stopped() {
            slots.resize(wanted.min(slots.len() + STRETCH), EMPTY);
        }
        for stretch in self.slots.chunks(STRETCH) {
            if rules.stopped() {
                return false;
            }
            stretch.iter().filter(|&&slot| slot != EMPTY).for_each(|&slot| place(&mut slots, slot));
        }
        self.slots = slots;
        true
    }

    /// Hashes a block, and reads its slots in a loop with no branches, so that the cache misses overlap.
    pub fn prepare(&mut self, block: &Block) {
        self.tags.clear();
        self.tags.extend(block.positions().map(|position| (hash(position) >> 32) as u32));
        let mask = self.slots.len() - 1;
        std::hint::black_box(self.tags.iter().fold(0, |all, &tag| all ^ self.slots[tag as usize & mask]));
    }

    /// The number of a position in the prepared block. A new one is added to the store, with results of 0.
    #[inline]
    pub fn number(&mut self, block: &Block, index: usize, store: &mut Store, pool: &mut Pool) -> u32 {
        let (tag, position, mask) = (self.tags[index], block.position(index), self.slots.len() - 1);
        let mut slot = tag as usize & mask;
        while self.slots[slot] != EMPTY {
            let held = self.slots[slot];
            if (held >> 32) as u32 == tag {
                let (old, old_index) = store.find(held as u32 as usize);
                if same(old.position(old_index), position) {
                    return held as u32;
                }
            }
            slot = (slot + 1) & mask;
        }
        let number = store.len();
        if number.is_multiple_of(pool.capacity()) {
            store.blocks.push(pool.take());
        }
        let last = &mut store.blocks[number / pool.capacity()];
        last.draft(position, block.results(index)).1.fill(0.0);
        last.keep(block.origins[index]);
        self.slots[slot] = u64::from(tag) << 32 | number as u64;
        number as u32
    }
}

fn place(slots: &mut [u64], entry: u64) {
    let mask = slots.len() - 1;
    let mut slot = (entry >> 32) as usize & mask;
    while slots[slot] != EMPTY {
        slot = (slot + 1) & mask;
    }
    slots[slot] = entry;
}
