//! Numbers strings of bytes of one length, in the order in which they are first met. They are compared in full.

use minmaxer_solve::hash::hash_bytes;

const EMPTY: u64 = u64::MAX;

pub struct Table {
    size: usize,
    bytes: Vec<u8>,
    count: usize,
    /// Half of an entry's hash above its number, with linear probing. Growth never has to read the entries.
    slots: Vec<u64>,
}

impl Table {
    pub fn new(size: usize) -> Self {
        Table { size, bytes: Vec::new(), count: 0, slots: vec![EMPTY; 16] }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// The most that it takes up, which is while the slots double.
    pub fn bytes(&self) -> usize {
        self.count * (self.size + 36)
    }

    #[inline]
    pub fn get(&self, number: usize) -> &[u8] {
        &self.bytes[number * self.size..][..self.size]
    }

    #[inline]
    pub fn tag(entry: &[u8]) -> u32 {
        (hash_bytes(0, entry) >> 32) as u32
    }

    /// Reads the slots of these tags in a loop with no branches, so that the cache misses overlap.
    #[inline]
    pub fn prepare(&self, tags: impl Iterator<Item = u32>) {
        let mask = self.slots.len() - 1;
        std::hint::black_box(tags.fold(0, |all, tag| all ^ self.slots[tag as usize & mask]));
    }

    /// Gives a number to an entry that can never be looked up.
    pub fn skip(&mut self) {
        self.count += 1;
        self.bytes.resize(self.count * self.size, 0);
    }

    #[inline]
    pub fn number(&mut self, entry: &[u8], tag: u32) -> u32 {
        let mask = self.slots.len() - 1;
        let mut slot = tag as usize & mask;
        while self.slots[slot] != EMPTY {
            let held = self.slots[slot];
            if (held >> 32) as u32 == tag && self.get(held as u32 as usize) == entry {
                return held as u32;
            }
            slot = (slot + 1) & mask;
        }
        self.slots[slot] = u64::from(tag) << 32 | self.count as u64;
        self.bytes.extend_from_slice(entry);
        self.count += 1;
        if 3 * self.count > 2 * self.slots.len() {
            self.grow();
        }
        self.count as u32 - 1
    }

    #[cold]
    fn grow(&mut self) {
        let mut slots = vec![EMPTY; 2 * self.slots.len()];
        let mask = slots.len() - 1;
        for &held in self.slots.iter().filter(|&&held| held != EMPTY) {
            let mut slot = (held >> 32) as usize & mask;
            while slots[slot] != EMPTY {
                slot = (slot + 1) & mask;
            }
            slots[slot] = held;
        }
        self.slots = slots;
    }
}

/// A [`Table`] of rows of reals.
pub struct Rows {
    table: Table,
    row: Vec<u8>,
}

impl Rows {
    pub fn new(width: usize) -> Self {
        Rows { table: Table::new(8 * width), row: vec![0; 8 * width] }
    }

    #[inline]
    pub fn number(&mut self, reals: &[f64]) -> u32 {
        let cells = self.row.as_chunks_mut().0.iter_mut();
        cells.zip(reals).for_each(|(cell, real)| *cell = (real + 0.0).to_le_bytes());
        self.table.number(&self.row, Table::tag(&self.row))
    }

    #[inline]
    pub fn cell(&self, number: usize, place: usize) -> f64 {
        f64::from_le_bytes(self.table.get(number).as_chunks().0[place])
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn bytes(&self) -> usize {
        self.table.bytes()
    }
}
