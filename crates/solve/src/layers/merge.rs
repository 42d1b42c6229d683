//! Merges equal positions, keeping of each the copy with the best results, or the first of the best.
//!
//! Positions are dealt by hash into shards small enough for a table in cache, as in a radix hash join (Manegold, Boncz
//! and Kersten, "Optimizing Main-Memory Join on Modern Hardware", 2002). Each shard meets its positions in their own
//! order, so the outcome depends on neither shards nor threads. A hash only suggests: positions are compared in full.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;

use crate::blocks::{Block, Pool, Store, same};
use crate::expansion::MOST_TASKS;
use crate::hash::hash;
use crate::rules::{Rules, compare};

/// Merging needs about this many bytes for each position: an entry, a fate, and a share of the tables.
pub const MERGE_BYTES: usize = 11;
/// The table for a shard of this size fits in the second-level cache.
const SHARD: usize = 4096;
/// With more, each shard would read less than a cache line of each block's entries.
const MOST_SHARDS: usize = 256;
/// One position in about so many is a landmark.
const LANDMARK_RARITY: u64 = 1024;

const KEPT: u8 = 0;
const TIED: u8 = 1;
const DROPPED: u8 = 2;

#[derive(Default)]
pub struct Merger {
    indexes: Vec<Index>,
    /// How many of the indexes describe the latest merge.
    used: usize,
    table: Vec<u64>,
}

/// What merging knows about one block.
#[derive(Default)]
struct Index {
    /// Half of each position's hash above its number in the store, in order of shard.
    entries: Vec<u64>,
    /// Where each shard's entries end.
    ends: Vec<u16>,
    fates: Vec<AtomicU8>,
    kept: usize,
    least_hash: u64,
    landmarks: Vec<u64>,
}

impl Merger {
    /// Leaves the store in its order, with its blocks full. After a stop, its contents mean nothing.
    pub fn merge(&mut self, rules: &Rules<'_>, store: &mut Store, pool: &mut Pool) {
        let count: usize = store.blocks.iter().map(|block| block.len).sum();
        let shards = (count / SHARD).next_power_of_two().min(MOST_SHARDS);
        self.make_indexes(store);
        let indexes = &mut self.indexes[..self.used];
        if shards == 1 {
            for (number, (index, block)) in indexes.iter_mut().zip(&store.blocks).enumerate() {
                index.deal(block, number, shards, &mut self.table);
            }
            merge_shard(store, indexes, 0, &mut self.table);
        } else {
            let pairs = indexes.par_iter_mut().zip(&store.blocks).enumerate().with_max_len(4);
            pairs.for_each_init(Vec::new, |hashes, (number, (index, block))| {
                if !rules.stopped() {
                    index.deal(block, number, shards, hashes);
                }
            });
            (0..shards).into_par_iter().with_max_len(shards.div_ceil(16)).for_each_init(Vec::new, |table, shard| {
                if !rules.stopped() {
                    merge_shard(store, indexes, shard, table);
                }
            });
        }
        self.pack(rules, store, pool);
    }

    /// Drops the positions of a merged store whose numbers fail the test.
    pub fn retain(&mut self, rules: &Rules<'_>, store: &mut Store, pool: &mut Pool, keep: impl Fn(usize) -> bool) {
        self.make_indexes(store);
        for (number, (index, block)) in self.indexes.iter_mut().zip(&store.blocks).enumerate() {
            let numbers = (0..block.len).map(|index| number * block.capacity() + index);
            index.fates.clear();
            index.fates.extend(numbers.map(|number| AtomicU8::new(if keep(number) { KEPT } else { DROPPED })));
        }
        self.pack(rules, store, pool);
    }

    /// The least hash of the latest merge, and a sample of the others that depends only on the positions.
    pub fn landmarks(&self) -> Option<(u64, impl Iterator<Item = u64>)> {
        let indexes = &self.indexes[..self.used];
        let least = indexes.iter().map(|index| index.least_hash).min()?;
        Some((least, indexes.iter().flat_map(|index| index.landmarks.iter().copied())))
    }

    fn make_indexes(&mut self, store: &Store) {
        self.used = store.blocks.len();
        self.indexes.resize_with(self.indexes.len().max(self.used), Index::default);
    }

    /// Copies what is kept to fresh blocks, a batch at a time so that the old ones can be reused.
    fn pack(&mut self, rules: &Rules<'_>, store: &mut Store, pool: &mut Pool) {
        let indexes = &mut self.indexes[..self.used];
        for index in indexes.iter_mut().take_while(|_| !rules.stopped()) {
            index.kept = index.fates.iter_mut().map(|fate| usize::from(*fate.get_mut() != DROPPED)).sum();
        }
        if let ([index], [block]) = (&mut *indexes, &mut store.blocks[..])
            && index.kept == block.len
        {
            return;
        }
        let mut old = std::collections::VecDeque::from(std::mem::take(&mut store.blocks));
        let mut indexes = &*indexes;
        // How many of the kept positions in `old` are already copied.
        let mut copied = 0;
        let mut left: usize = indexes.iter().map(|index| index.kept).sum();
        while left > 0 && !rules.stopped() {
            let (first, capacity) = (store.blocks.len(), pool.capacity());
            let batch = left.min(MOST_TASKS * capacity);
            store.blocks.extend((0..batch.div_ceil(capacity)).map(|_| pool.take()));
            let fill = |(number, block): (usize, &mut Block)| {
                fill(block, old.iter().zip(indexes), copied + number * capacity);
            };
            match &mut store.blocks[first..] {
                [only] => fill((0, only)),
                blocks => blocks.par_iter_mut().enumerate().with_max_len(2).for_each(fill),
            }
            (left, copied) = (left - batch, copied + batch);
            while let Some(block) = old.pop_front_if(|_| indexes[0].kept <= copied) {
                pool.give(block);
                (copied, indexes) = (copied - indexes[0].kept, &indexes[1..]);
            }
        }
        old.into_iter().for_each(|block| pool.give(block));
    }
}

impl Index {
    /// Hashes a block, and sorts its entries by shard.
    fn deal(&mut self, block: &Block, number: usize, shards: usize, hashes: &mut Vec<u64>) {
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

fn merge_shard(store: &Store, indexes: &[Index], shard: usize, table: &mut Vec<u64>) {
    /// No entry is this, since numbers take 31 bits.
    const EMPTY: u64 = u64::MAX;
    let count: usize = indexes.iter().map(|index| index.shard(shard).len()).sum();
    let room = if count <= 2 * SHARD { 3 * count } else { count + count / 2 };
    table.clear();
    table.resize(room.next_power_of_two(), EMPTY);
    let mask = table.len() - 1;
    let shift = store.blocks.first().map_or(0, |block| block.capacity().ilog2());
    let find = |entry: u64| {
        let (block, index) = store.find(entry as u32 as usize);
        (block, index, &indexes[entry as u32 as usize >> shift].fates[index])
    };
    for &entry in indexes.iter().flat_map(|index| index.shard(shard)) {
        let mut slot = (entry >> 32) as usize & mask;
        loop {
            let held = table[slot];
            if held == EMPTY {
                table[slot] = entry;
                break;
            }
            if (held ^ entry) >> 32 == 0 {
                let ((old, old_index, old_fate), (new, new_index, new_fate)) = (find(held), find(entry));
                if same(old.position(old_index), new.position(new_index)) {
                    let order = compare(new.results(new_index), old.results(old_index));
                    match order {
                        Ordering::Greater => old_fate.store(DROPPED, Relaxed),
                        Ordering::Equal => old_fate.store(TIED, Relaxed),
                        Ordering::Less => {}
                    }
                    match order {
                        Ordering::Greater => table[slot] = entry,
                        _ => new_fate.store(DROPPED, Relaxed),
                    }
                    break;
                }
            }
            slot = (slot + 1) & mask;
        }
    }
}

/// Fills a block with kept positions, after skipping so many of them.
fn fill<'a>(target: &mut Block, sources: impl Iterator<Item = (&'a Block, &'a Index)>, mut skip: usize) {
    for (source, index) in sources {
        if skip >= index.kept {
            skip -= index.kept;
            continue;
        }
        let mut first = 0;
        while skip > 0 {
            skip -= usize::from(index.fates[first].load(Relaxed) != DROPPED);
            first += 1;
        }
        for (number, fate) in index.fates.iter().enumerate().skip(first) {
            // Copying everything and counting only some is quicker than a branch that cannot be predicted.
            let (fate, mut origin) = (fate.load(Relaxed), source.origins[number]);
            origin.tied |= fate == TIED;
            target.draft(source.position(number), source.results(number));
            target.origins[target.len] = origin;
            target.len += usize::from(fate != DROPPED);
            if target.len == target.capacity() {
                return;
            }
        }
    }
}
