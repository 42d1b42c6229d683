//! A set of slots that is cheap to copy and to join, as the analyses do at every `if`.

use crate::SlotId;

/// Each run of 64 slots that has a member, in order, with a bit for each.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Slots(Vec<(u32, u64)>);

impl Slots {
    fn find(&self, slot: SlotId) -> (Result<usize, usize>, u64) {
        (self.0.binary_search_by_key(&(slot.0 / 64), |&(run, _)| run), 1 << (slot.0 % 64))
    }

    pub fn contains(&self, slot: SlotId) -> bool {
        matches!(self.find(slot), (Ok(at), bit) if self.0[at].1 & bit != 0)
    }

    pub fn insert(&mut self, slot: SlotId) {
        match self.find(slot) {
            (Ok(at), bit) => self.0[at].1 |= bit,
            (Err(at), bit) => self.0.insert(at, (slot.0 / 64, bit)),
        }
    }

    /// Returns whether it was there.
    pub fn remove(&mut self, slot: SlotId) -> bool {
        let (Ok(at), bit) = self.find(slot) else { return false };
        let before = self.0[at].1;
        self.0[at].1 &= !bit;
        if before == bit {
            self.0.remove(at);
        }
        before & bit != 0
    }

    /// Returns whether that added anything.
    pub fn join(&mut self, other: &Slots) -> bool {
        let (known, mut at, mut grew) = (self.0.len(), 0, false);
        for &(run, bits) in &other.0 {
            while at < known && self.0[at].0 < run {
                at += 1;
            }
            if at < known && self.0[at].0 == run {
                grew |= bits & !self.0[at].1 != 0;
                self.0[at].1 |= bits;
            } else {
                self.0.push((run, bits));
            }
        }
        if self.0.len() > known {
            self.0.sort();
        }
        grew || self.0.len() > known
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = SlotId> + '_ {
        self.0.iter().flat_map(|&(run, bits)| {
            let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| SlotId(64 * run + rest.trailing_zeros()))
        })
    }
}

impl Extend<SlotId> for Slots {
    fn extend<I: IntoIterator<Item = SlotId>>(&mut self, slots: I) {
        slots.into_iter().for_each(|slot| self.insert(slot));
    }
}
