//! What the finished rounds say of the positions in the running.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use minmaxer_game::{Between, Hope, Ranged, Site};

use super::layer::{self, COMPARISONS_IN_A_STEP, Layer};
use crate::bounds::Floor;
use crate::bounds::outlook::Prospect;

/// A finished round. Each position in the running lies in a box of its front, and the hope of any box that it lies in
/// holds for it.
pub struct Settled {
    pub layers: Vec<Layer>,
    /// For any position of a later layer.
    pub beyond: Hope,
    pub bytes: usize,
}

pub struct Found<'a> {
    pub rounds: Vec<Arc<Settled>>,
    pub ranged: &'a dyn Ranged,
    pub floor: Floor,
    /// Whether hopes that matter must be as low as they can be too, since they will rank positions.
    pub is_thorough: bool,
    pub comparisons: AtomicU64,
}

impl Found<'_> {
    /// For the positions in the running that lie in a box, which has this key. It may look no further than it must to
    /// rule them out.
    pub fn hope(&self, depth: usize, key: &[i64], ranges: &[Between], gained: f64, comparisons: &mut u64) -> Hope {
        let (mut hope, hash) = (Hope::UNKNOWN, layer::hash(key));
        let matters = |hope: Hope| self.floor.keeps(hope.after(gained));
        for round in &self.rounds {
            *comparisons += COMPARISONS_IN_A_STEP;
            hope = hope.and(match round.layers.get(depth) {
                Some(layer) => layer
                    .find(key, hash)
                    .map_or(Hope::NONE, |front| front.hope(ranges, matters, self.is_thorough, comparisons)),
                None => round.beyond,
            });
            if !matters(hope) {
                break;
            }
        }
        hope
    }
}

impl Prospect for Found<'_> {
    fn hope_for(&self, depth: usize, site: Site, ranges: &[Between], gained: f64) -> Hope {
        let (mut key, mut comparisons) = (Vec::with_capacity(1 + ranges.len()), 0);
        if !layer::key(site, self.ranged.cells(site), ranges, &mut key) {
            return Hope::UNKNOWN;
        }
        let hope = self.hope(depth, &key, ranges, gained, &mut comparisons);
        self.comparisons.fetch_add(comparisons, Relaxed);
        hope
    }

    fn end(&self) -> usize {
        self.rounds.last().map_or(0, |round| round.layers.len())
    }

    fn take_work(&self) -> u64 {
        self.comparisons.swap(0, Relaxed) / COMPARISONS_IN_A_STEP
    }
}
