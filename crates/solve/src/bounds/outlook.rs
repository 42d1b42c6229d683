//! What a relaxation has found out.
//!
//! Call a position *in the running* if, with what was gained on the way to it, some play from it reaches the floor or
//! meets a mistake. Each such position lies in the box of its square, with no more gained than the square says, and the
//! square's hope holds for those plays. About other positions a hope says nothing, and need not.

use minmaxer_game::{Between, Hope, Site};

use super::squares::Squares;

/// A source of hopes for the positions in the running.
pub trait Prospect: Sync {
    /// For those in a box, with at most so much gained on the way, which the hope leaves out.
    fn hope_for(&self, depth: usize, site: Site, ranges: &[Between], gained: f64) -> Hope;

    /// The depth of the first layer that it has no boxes for.
    fn end(&self) -> usize;

    /// The steps that hopes have cost since this was last asked, beyond one look in a table for each.
    fn take_work(&self) -> u64 {
        0
    }
}

impl Prospect for Outlook {
    #[inline]
    fn hope_for(&self, depth: usize, site: Site, ranges: &[Between], _: f64) -> Hope {
        self.hope(depth, site, ranges)
    }

    fn end(&self) -> usize {
        self.depth + self.layers.len()
    }
}

/// What can come of the positions in each layer from some depth on.
pub struct Outlook {
    pub depth: usize,
    pub layers: Vec<Squares>,
    /// For any position of a later layer.
    pub beyond: Hope,
}

impl Outlook {
    pub const BLANK: Outlook = Outlook { depth: 0, layers: Vec::new(), beyond: Hope::UNKNOWN };

    #[inline]
    pub fn hope(&self, depth: usize, site: Site, ranges: &[Between]) -> Hope {
        self.layers.get(depth - self.depth).map_or(self.beyond, |layer| layer.hope(site, ranges))
    }

    pub fn is_blank(&self) -> bool {
        self.layers.is_empty() && self.beyond == Hope::UNKNOWN
    }

    pub fn bytes(&self) -> usize {
        self.layers.iter().map(Squares::bytes).sum()
    }

    pub fn forget_before(&mut self, depth: usize) {
        self.layers.drain(..(depth - self.depth).min(self.layers.len()));
        self.depth = depth;
    }
}
