//! Numbers lists, so that equal ones have equal numbers. They are compared in full.

use hashbrown::HashTable;

#[derive(Default)]
pub struct Lists<T> {
    items: Vec<T>,
    ends: Vec<usize>,
    hashes: Vec<u64>,
    numbers: HashTable<u32>,
}

impl<T: Copy + Eq> Lists<T> {
    /// The list's number, and whether it is new.
    pub fn number(&mut self, list: &[T], hash: u64) -> (u32, bool) {
        if let Some(&number) = self.numbers.find(hash, |&number| self.get(number) == list) {
            return (number, false);
        }
        let number = self.ends.len() as u32;
        self.items.extend_from_slice(list);
        self.ends.push(self.items.len());
        self.hashes.push(hash);
        self.numbers.insert_unique(hash, number, |&number| self.hashes[number as usize]);
        (number, true)
    }

    pub fn get(&self, number: u32) -> &[T] {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.items[start..self.ends[number as usize]]
    }

    pub fn hash(&self, number: u32) -> u64 {
        self.hashes[number as usize]
    }

    /// The first list with this hash.
    pub fn with_hash(&self, hash: u64) -> Option<u32> {
        self.numbers.iter_hash(hash).copied().filter(|&number| self.hash(number) == hash).min()
    }

    pub fn bytes(&self) -> usize {
        // While the table doubles, the old one is still there.
        size_of_val(&self.items[..]) + 16 * self.ends.len() + 3 * self.numbers.allocation_size()
    }
}
