//! Numbers keys of one size in the order in which they come. Keys are compared in full.

use minmaxer_solve::hash::hash;

pub type Word = [u8; 8];

/// No number.
pub const NONE: u32 = u32::MAX;

const FIRST_SLOTS: usize = 16;
const TAG: u64 = !0 << 32;

#[derive(Clone)]
pub struct Table {
    words: usize,
    keys: Vec<Word>,
    /// The high half of a key's hash and its number plus one, or 0. The hash also says where the slot belongs, so
    /// growing reads no keys.
    slots: Vec<u64>,
    len: usize,
}

impl Table {
    pub fn new(words: usize) -> Self {
        Table { words, keys: Vec::new(), slots: vec![0; FIRST_SLOTS], len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        // It will hold about as many again. While it fits the cache, few collisions matter more than room.
        let slots = (8 * self.len).clamp(FIRST_SLOTS, 2048).max(2 * self.len).next_power_of_two();
        self.slots.clear();
        self.slots.resize(slots, 0);
        self.keys.clear();
        self.len = 0;
    }

    #[inline]
    pub fn key(&self, number: u32) -> &[Word] {
        &self.keys[number as usize * self.words..][..self.words]
    }

    #[inline]
    pub fn find(&self, key: &[Word]) -> Option<u32> {
        self.probe(key, hash(key)).ok()
    }

    /// The key's number, and whether it is new.
    #[inline(always)]
    pub fn add(&mut self, key: &[Word]) -> (u32, bool) {
        let hashed = hash(key);
        match self.probe(key, hashed) {
            Ok(number) => (number, false),
            Err(place) => (self.put(key, hashed, place), true),
        }
    }

    /// Starts fetching the slots of these keys, so that the cache misses overlap.
    pub fn warm<'a>(&self, keys: impl Iterator<Item = &'a [Word]>) {
        std::hint::black_box(keys.fold(0, |all, key| all ^ self.slots[self.home(hash(key))]));
    }

    /// The most that it holds while growing by so many keys.
    pub fn bytes_with(&self, more: usize) -> usize {
        let slots = ((self.len + more) * 3 / 2 + 1).next_power_of_two();
        let slots = if slots > self.slots.len() { slots * 3 / 2 } else { self.slots.len() };
        8 * (slots + (self.len + more) * self.words)
    }

    #[inline]
    fn home(&self, hashed: u64) -> usize {
        (hashed >> (64 - self.slots.len().trailing_zeros())) as usize
    }

    #[inline(always)]
    fn probe(&self, key: &[Word], hashed: u64) -> Result<u32, usize> {
        let mut place = self.home(hashed);
        loop {
            let slot = self.slots[place];
            if slot == 0 {
                return Err(place);
            }
            if (slot ^ hashed) & TAG == 0
                && are_equal(&self.keys[(slot as u32 - 1) as usize * key.len()..][..key.len()], key)
            {
                return Ok(slot as u32 - 1);
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
    }

    fn put(&mut self, key: &[Word], hashed: u64, place: usize) -> u32 {
        self.keys.extend_from_slice(key);
        self.len += 1;
        self.slots[place] = hashed & TAG | self.len as u64;
        if self.len * 3 / 2 >= self.slots.len() {
            let room = vec![0; 2 * self.slots.len()];
            for slot in std::mem::replace(&mut self.slots, room).into_iter().filter(|&slot| slot != 0) {
                let mut place = self.home(slot);
                while self.slots[place] != 0 {
                    place = (place + 1) & (self.slots.len() - 1);
                }
                self.slots[place] = slot;
            }
        }
        self.len as u32 - 1
    }
}

/// Keys are short and nearly always equal, so a call or an early way out would cost more than it saves.
#[inline]
fn are_equal(a: &[Word], b: &[Word]) -> bool {
    a.iter().zip(b).fold(0, |differing, (&a, &b)| differing | u64::from_le_bytes(a) ^ u64::from_le_bytes(b)) == 0
}
