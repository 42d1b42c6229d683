//! Finds the equal positions within one shard of a layer, and marks which of them stay.

use std::cmp::Ordering;
use std::hint::{black_box, select_unpredictable};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::blocks::{Block, Store, same};
use crate::hash::hash;
use crate::rules::compare;

/// The table for a shard of this size fits in the second-level cache.
pub const SHARD: usize = 16384;
/// One position in about so many is a landmark.
const LANDMARK_RARITY: u64 = 1024;
/// So many pairs of positions are fetched together.
const BATCH: usize = 32;

/// What becomes of a position.
pub const KEPT: u8 = 0;
pub const TIED: u8 = 1;
pub const DROPPED: u8 = 2;

/// No entry is this, since numbers take 31 bits.
const EMPTY: u64 = u64::MAX;

/// What merging knows about one block.
#[derive(Default)]
pub struct Index {
    /// Half of each position's hash above its number in the store, in order of shard.
    entries: Vec<u64>,
    /// Where each shard's entries end.
    ends: Vec<u16>,
    pub fates: Vec<AtomicU8>,
    pub kept: usize,
    pub least_hash: u64,
    pub landmarks: Vec<u64>,
}

impl Index {
    /// Hashes a block, and sorts its entries by shard.
    pub fn deal(&mut self, block: &Block, number: usize, shards: usize, hashes: &mut Vec<u64>) {
        hashes.clear();
        hashes.extend(block.positions().map(hash));
        self.least_hash = hashes.iter().copied().min().unwrap_or(u64::MAX);
        self.landmarks.clear();
        if self.least_hash < u64::MAX / LANDMARK_RARITY {
            self.landmarks.extend(hashes.iter().filter(|&&hash| hash < u64::MAX / LANDMARK_RARITY));
        }
        self.fates.clear();
        self.fates.resize_with(block.len, || AtomicU8::new(KEPT));

        self.ends.clear();
        self.ends.resize(shards, 0);
        let ends = &mut self.ends[..];
        for &hash in &*hashes {
            ends[hash as usize & (shards - 1)] += 1;
        }
        let mut before = 0;
        for end in &mut *ends {
            before += std::mem::replace(end, before);
        }
        self.entries.reserve_exact(block.capacity() - self.entries.len());
        self.entries.resize(block.len, 0);
        let entries = &mut self.entries[..];
        for (&hash, number) in hashes.iter().zip((number * block.capacity()) as u64..) {
            let end = &mut ends[hash as usize & (shards - 1)];
            entries[usize::from(*end)] = hash >> 32 << 32 | number;
            *end += 1;
        }
    }

    fn shard(&self, shard: usize) -> &[u64] {
        let start = shard.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.entries[usize::from(start)..usize::from(self.ends[shard])]
    }
}

#[derive(Default)]
pub struct Table {
    /// Entries, with linear probing.
    slots: Vec<u64>,
    /// The numbers of positions whose half hash was already there, and the slot where it was.
    rivals: Vec<(u32, u32)>,
}

impl Table {
    /// Reading two positions means waiting for memory. So a first pass goes by hashes alone, and a second fetches many
    /// pairs at once before it compares them.
    pub fn merge(&mut self, store: &Store, indexes: &[Index], shard: usize) {
        let count: usize = indexes.iter().map(|index| index.shard(shard).len()).sum();
        let room = if count <= 8192 { 4 * count } else { 2 * count };
        self.slots.clear();
        self.slots.resize(room.next_power_of_two(), EMPTY);
        self.rivals.resize(self.rivals.len().max(count), (0, 0));
        let (slots, rivals) = (&mut self.slots[..], &mut self.rivals[..]);

        let (mask, mut found) = (slots.len() - 1, 0);
        for index in indexes {
            for &entry in index.shard(shard) {
                let slot = probe(slots, (entry >> 32) as usize & mask, entry);
                let is_new = slots[slot] == EMPTY;
                slots[slot] = select_unpredictable(is_new, entry, slots[slot]);
                rivals[found] = (entry as u32, slot as u32);
                found += usize::from(!is_new);
            }
        }

        let mut wanted = [(&0, &0, &0.0); 2 * BATCH];
        for batch in rivals[..found].chunks(BATCH) {
            for (pair, &(new, slot)) in wanted.as_chunks_mut().0.iter_mut().zip(batch) {
                *pair = [new, slots[slot as usize] as u32].map(|number| {
                    let (block, index) = store.find(number as usize);
                    let at = block.position(index).as_flattened();
                    (&at[0], &at[at.len() - 1], block.results(index).first().unwrap_or(&0.0))
                });
            }
            // The shorter this loop, the more of its reads are under way at once.
            let read =
                |all: u64, &(first, last, result): &(&u8, &u8, &f64)| all ^ u64::from(first ^ last) ^ result.to_bits();
            black_box(wanted[..2 * batch.len()].iter().fold(0, read));
            batch.iter().for_each(|&(new, slot)| settle(store, indexes, slots, new, slot as usize));
        }
    }
}

/// The first slot from here on that is empty, or has this entry's half hash.
#[inline]
fn probe(slots: &[u64], mut slot: usize, entry: u64) -> usize {
    // One test for both spares a branch that cannot be predicted.
    while ((slots[slot] ^ entry) >> 32).min(!slots[slot]) != 0 {
        slot = (slot + 1) & (slots.len() - 1);
    }
    slot
}

/// Sets a position against its equal, if the table has one, starting at the first slot with its half hash.
#[inline]
fn settle(store: &Store, indexes: &[Index], slots: &mut [u64], number: u32, mut slot: usize) {
    let entry = slots[slot] >> 32 << 32 | u64::from(number);
    let fate = |entry: u64| {
        let (block, index) = store.locate(entry as u32 as usize);
        &indexes[block].fates[index]
    };
    let (new, new_index) = store.find(number as usize);
    while slots[slot] != EMPTY {
        let held = slots[slot];
        let (old, old_index) = store.find(held as u32 as usize);
        if same(old.position(old_index), new.position(new_index)) {
            let order = compare(new.results(new_index), old.results(old_index));
            let (winner, loser) = select_unpredictable(order == Ordering::Greater, (entry, held), (held, entry));
            slots[slot] = winner;
            fate(loser).store(DROPPED, Relaxed);
            if order == Ordering::Equal {
                fate(winner).store(TIED, Relaxed);
            }
            return;
        }
        slot = probe(slots, (slot + 1) & (slots.len() - 1), entry);
    }
    slots[slot] = entry;
}
