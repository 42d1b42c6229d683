//! Notices when layers keep meeting positions that earlier layers had, without keeping those layers.
//!
//! It remembers the hashes of a few landmarks: those under a threshold, and the least of each layer (Broder, "On the
//! Resemblance and Containment of Documents", 1997). Whether a position is one hardly depends on its layer, so
//! landmarks recur about as often as other positions. A wrong guess costs time, never correctness.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::hash::mix;

/// Too few positions tell nothing, and cost next to nothing.
const LEAST_POSITIONS: u64 = 256;
/// A thin loop after a wide opening would take long to outweigh it. This many layers of it are enough.
const MOST_RECURRING_LAYERS: u32 = 1024;

#[derive(Default)]
pub struct Recurrence {
    /// Each landmark, and the latest layer that had it.
    seen: HashTable<(u64, u32)>,
    layers: u32,
    recurring_layers: u32,
    positions: u64,
    /// An estimate of how many of the positions had been met before.
    repeats: u64,
}

impl Recurrence {
    pub fn add_layer(&mut self, positions: usize, least: u64, others: impl Iterator<Item = u64>) {
        self.layers += 1;
        let least_recurs = self.meet(least) == Some(true);
        let (mut landmarks, mut repeats) = (1, u64::from(least_recurs));
        for recurs in others.filter_map(|landmark| self.meet(landmark)) {
            landmarks += 1;
            repeats += u64::from(recurs);
        }
        self.recurring_layers += u32::from(least_recurs);
        self.positions += positions as u64;
        self.repeats += positions as u64 * repeats / landmarks;
    }

    /// Whether one table of all positions looks better than layers. It takes more time and memory for each position,
    /// so a few repeats are not enough.
    pub fn is_common(&self) -> bool {
        (self.positions >= LEAST_POSITIONS && 5 * self.repeats >= 2 * self.positions)
            || self.recurring_layers >= MOST_RECURRING_LAYERS
    }

    /// Allows for the table's next doubling, while old and new are both held.
    pub fn bytes(&self) -> usize {
        3 * self.seen.allocation_size()
    }

    /// Whether an earlier layer had this landmark, unless it was already met in this one.
    fn meet(&mut self, landmark: u64) -> Option<bool> {
        // Landmarks are small numbers, and the table relies on high bits.
        match self.seen.entry(mix(landmark, 0), |held| held.0 == landmark, |held| mix(held.0, 0)) {
            Entry::Occupied(held) => {
                (std::mem::replace(&mut held.into_mut().1, self.layers) != self.layers).then_some(true)
            }
            Entry::Vacant(room) => {
                room.insert((landmark, self.layers));
                Some(false)
            }
        }
    }
}
