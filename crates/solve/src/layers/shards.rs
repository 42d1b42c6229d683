//! Finds the equal positions within one shard of a layer, and marks which of them stay.

use std::hint::{black_box, select_unpredictable};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use minmaxer_game::MOST_ALLOWANCE;

use crate::blocks::{Block, Store, Word, same};
use crate::hash::hash;
use crate::rules::compare;

/// The positions in a shard, roughly. Of 2,048 to 32,768, this proved the colony in the least time, by about a tenth.
pub const SHARD: usize = 16384;
/// One position in about so many is a landmark.
const LANDMARK_RARITY: u64 = 1024;
/// So many blocks' entries, or pairs of positions, are fetched together.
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
        for batch in indexes.chunks(BATCH) {
            let ends = |index: &Index| {
                [index.shard(shard).first(), index.shard(shard).last()].map(|end| end.map_or(0, |end| *end))
            };
            black_box(batch.iter().map(ends).fold(0, |all, [first, last]| all ^ first ^ last));
            for &entry in batch.iter().flat_map(|index| index.shard(shard)) {
                let slot = probe(slots, (entry >> 32) as usize & mask, entry);
                let is_new = slots[slot] == EMPTY;
                slots[slot] = select_unpredictable(is_new, entry, slots[slot]);
                rivals[found] = (entry as u32, slot as u32);
                found += usize::from(!is_new);
            }
        }

        let find = |number: u32| Entrant::new(store, indexes, number);
        let mut pairs = Vec::with_capacity(found.min(BATCH));
        for batch in rivals[..found].chunks(BATCH) {
            pairs.clear();
            pairs.extend(batch.iter().map(|&(new, slot)| [find(slots[slot as usize] as u32), find(new)]));
            // The shorter this loop, the more of its reads are under way at once.
            black_box(pairs.as_flattened().iter().fold(0, |all, entrant| all ^ entrant.touch()));
            for ([old, new], &(_, slot)) in pairs.iter().zip(batch) {
                let mut slot = slot as usize;
                if slots[slot] as u32 == old.number && new.contest(old, &mut slots[slot]) {
                    continue;
                }
                // The slot has changed hands within this batch, or two positions share half a hash.
                let entry = slots[slot] >> 32 << 32 | u64::from(new.number);
                while slots[slot] != EMPTY && !new.contest(&find(slots[slot] as u32), &mut slots[slot]) {
                    slot = probe(slots, (slot + 1) & mask, entry);
                }
                if slots[slot] == EMPTY {
                    slots[slot] = entry;
                }
            }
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

struct Entrant<'a> {
    number: u32,
    position: &'a [Word],
    results: &'a [f64],
    fate: &'a AtomicU8,
}

impl<'a> Entrant<'a> {
    #[inline(always)]
    fn new(store: &'a Store, indexes: &'a [Index], number: u32) -> Self {
        let (block, index) = store.locate(number as usize);
        let (fate, block) = (&indexes[block].fates[index], &store.blocks[block]);
        Entrant { number, position: block.position(index), results: block.results(index), fate }
    }

    /// Reads enough to bring it into the cache.
    #[inline(always)]
    fn touch(&self) -> u64 {
        let [first, last] = [self.position.first(), self.position.last()].map(|word| word.map_or(0, |word| word[0]));
        u64::from(first ^ last) ^ self.results.first().map_or(0, |result| result.to_bits())
    }

    /// If the position that holds the slot is the same, settles which of the two stays and returns true.
    #[inline(always)]
    fn contest(&self, holder: &Entrant<'_>, slot: &mut u64) -> bool {
        if !same(self.position, holder.position) {
            return false;
        }
        let (wins, ties) = match (self.results, holder.results) {
            // Numbers this far apart are never equal, and comparing them needs no branch.
            ([new], [old]) if (new - old).abs() >= MOST_ALLOWANCE => (new > old, false),
            (new, old) => {
                let order = compare(new, old);
                (order.is_gt(), order.is_eq())
            }
        };
        let (winner, loser) = select_unpredictable(wins, (self, holder), (holder, self));
        *slot = *slot >> 32 << 32 | u64::from(winner.number);
        loser.fate.store(DROPPED, Relaxed);
        if ties {
            winner.fate.store(TIED, Relaxed);
        }
        true
    }
}
