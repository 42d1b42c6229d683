//! Merges equal positions, keeping of each the copy with the best results, or the first of the best.
//!
//! Positions are dealt by hash into shards small enough for a table in cache, as in a radix hash join (Manegold, Boncz
//! and Kersten, "Optimizing Main-Memory Join on Modern Hardware", 2002). Each shard meets its positions in their own
//! order, so the outcome depends on neither shards nor threads. A hash only suggests: positions are compared in full.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;

use super::shards::{DROPPED, Index, KEPT, SHARD, TIED, Table};
use crate::blocks::{Block, Pool, Store};
use crate::expansion::MOST_TASKS;
use crate::rules::Rules;

/// Merging needs about this many bytes for each position: an entry, a fate, and a share of the tables.
pub const MERGE_BYTES: usize = 11;
/// With more, each shard would read less than a cache line of each block's entries.
const MOST_SHARDS: usize = 256;

#[derive(Default)]
pub struct Merger {
    indexes: Vec<Index>,
    /// How many of the indexes describe the latest merge.
    used: usize,
    hashes: Vec<u64>,
    table: Table,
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
                index.deal(block, number, shards, &mut self.hashes);
            }
            self.table.merge(store, indexes, 0);
        } else {
            let pairs = indexes.par_iter_mut().zip(&store.blocks).enumerate().with_max_len(4);
            pairs.for_each_init(Vec::new, |hashes, (number, (index, block))| {
                if !rules.stopped() {
                    index.deal(block, number, shards, hashes);
                }
            });
            (0..shards).into_par_iter().with_max_len(shards.div_ceil(16)).for_each_init(
                Table::default,
                |table, shard| {
                    if !rules.stopped() {
                        table.merge(store, indexes, shard);
                    }
                },
            );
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use minmaxer_game::Shape;

    use super::*;
    use crate::blocks::Origin;
    use crate::hash::hash;

    #[test]
    fn positions_that_share_half_a_hash_stay_apart() {
        let position = |number: u64| [number.to_le_bytes()];
        let mut met = BTreeMap::new();
        let (a, b) = (0..).find_map(|b| met.insert(hash(&position(b)) >> 32, b).map(|a| (a, b))).unwrap();

        let mut pool = Pool::new(&Shape::new(8, 1), 1 << 20);
        let (mut store, mut block) = (pool.empty_store(), pool.take());
        for (number, result) in [(a, 1.0), (b, 5.0), (a, 3.0), (b, 5.0), (b, 4.0), (a, 2.0)] {
            block.draft(&position(number), &[result]);
            block.keep(Origin::default());
        }
        store.blocks.push(block);
        let mut indexes = [Index::default()];
        indexes[0].deal(&store.blocks[0], 0, 1, &mut Vec::new());
        Table::default().merge(&store, &indexes, 0);
        let fates: Vec<u8> = indexes[0].fates.iter().map(|fate| fate.load(Relaxed)).collect();
        assert_eq!(fates, [DROPPED, TIED, KEPT, DROPPED, DROPPED, DROPPED]);
    }
}
