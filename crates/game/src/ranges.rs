//! Playing many positions at once, which is where optimistic bounds come from.
//!
//! A *box* is a site and a range for each of that site's cells. It stands for every position within those ranges.

use crate::Site;

/// The values of one cell, both ends included. A real is held as its [`rank`](Between::rank).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Between(pub i64, pub i64);

impl Between {
    pub const ANY: Between = Between(i64::MIN, i64::MAX);
    /// The hull of no values.
    pub const EMPTY: Between = Between(i64::MAX, i64::MIN);
    /// Every finite real.
    pub const FINITE: Between = Between(Between::rank(f64::MIN), Between::rank(f64::MAX));

    #[inline]
    pub const fn only(value: i64) -> Between {
        Between(value, value)
    }

    #[inline]
    #[must_use]
    pub fn hull(self, other: Between) -> Between {
        Between(self.0.min(other.0), self.1.max(other.1))
    }

    /// The values that both have.
    #[inline]
    #[must_use]
    pub fn meet(self, other: Between) -> Between {
        Between(self.0.max(other.0), self.1.min(other.1))
    }

    /// Like the hull, but an end that must move goes a long way, so that doing this again and again comes to rest.
    #[must_use]
    pub fn widened(self, other: Between, limits: Between, is_real: bool) -> Between {
        let both = self.hull(other);
        let is_finite = is_real && both.hull(Between::FINITE) == Between::FINITE;
        let limits = if is_finite { Between::FINITE } else { limits };
        let low = if both.0 >= 0 { 0 } else { limits.0 };
        let high = if both.1 <= limits.1 { limits.1 } else { i64::MAX };
        let low = if low <= both.0 { low } else { i64::MIN };
        Between(if both.0 < self.0 { low } else { self.0 }, if both.1 > self.1 { high } else { self.1 })
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 > self.1
    }

    #[inline]
    pub fn is_single(self) -> bool {
        self.0 == self.1
    }

    #[inline]
    pub fn holds(self, value: i64) -> bool {
        self.0 <= value && value <= self.1
    }

    /// How far the ends are apart.
    #[inline]
    pub fn width(self) -> u64 {
        self.1.abs_diff(self.0)
    }

    /// A real's place among all reals. Both zeros are 0, and NaNs lie beyond the infinities.
    #[inline]
    pub const fn rank(real: f64) -> i64 {
        let bits = real.to_bits() as i64;
        if bits < 0 { -(bits & i64::MAX) } else { bits }
    }

    /// The real with this rank.
    #[inline]
    pub const fn real(rank: i64) -> f64 {
        f64::from_bits(if rank < 0 { rank.unsigned_abs() | 1 << 63 } else { rank as u64 })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub is_real: bool,
    /// Whether it seems to follow from the other cells. Only speed depends on this.
    pub is_derived: bool,
    /// Whether another cell holds the sum of this one and its like. Again, only speed depends on it.
    pub is_in_total: bool,
    /// It never has a value outside these.
    pub limits: Between,
    pub lean: Option<Lean>,
    pub role: Role,
}

/// A guess at what a cell is to the game. A wrong guess makes bounds loose, and never wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Positions that differ in it are not alike: a count, an index or a phase.
    Kind,
    /// A time, a stock or the like. Its zero is apart if that means something else, such as that nothing is due.
    Amount { is_more_better: bool, is_zero_apart: bool },
    /// It follows from others, and has no better end.
    Carried,
}

/// Take two positions that differ only in cells that lean, with the first no worse in any. Each play of the second is
/// then open to the first, and adds no less to the first result, or meets a mistake if the second's does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lean {
    pub is_more_better: bool,
    /// Whether the first adds more, if it is better in this cell.
    pub is_strict: bool,
}

/// The rules of a game for one player without luck, run on boxes.
pub trait Ranged: Send + Sync {
    fn cells(&self, site: Site) -> &[Cell];

    /// Writes the smallest known box that holds one of the game's positions.
    fn enclose(&self, at: &[u8], ranges: &mut Vec<Between>) -> Site;

    /// Grows a box to take in what seems to be no better than it: all later times, say, and all smaller stocks.
    fn loosen(&self, site: Site, ranges: &mut [Between]);

    /// One thread's means of taking steps. No step depends on those before it.
    fn stepper(&self) -> Box<dyn Stepper + '_>;

    /// A slower one for loosened boxes, in which most tests can go either way.
    fn careful_stepper(&self) -> Box<dyn Stepper + '_>;
}

pub trait Stepper {
    /// Takes every option of every position in a box. For each of those steps that comes to a choice, `arrive` is given
    /// a box that holds the new position, and at least what the step adds to the first result.
    fn step(&mut self, site: Site, ranges: &[Between], arrive: &mut dyn FnMut(Site, &[Between], f64)) -> Stepped;
}

#[derive(Clone, Copy, Debug)]
pub struct Stepped {
    /// For the steps that come to no further choice. If it is [`Hope::UNKNOWN`], any step may have been left out.
    pub hope: Hope,
    /// What this cost, in ordinary steps of a search.
    pub work: u64,
}

/// The best that can come of some plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hope {
    /// None that ends adds more to the first result.
    pub most: f64,
    /// Whether one may meet a mistake in the rules, other than a number that grows too large or a loop that never ends.
    pub may_go_wrong: bool,
}

impl Hope {
    pub const NONE: Hope = Hope { most: f64::NEG_INFINITY, may_go_wrong: false };
    pub const UNKNOWN: Hope = Hope { most: f64::INFINITY, may_go_wrong: true };

    /// For these plays and the others together.
    #[inline]
    #[must_use]
    pub fn or(self, other: Hope) -> Hope {
        Hope { most: self.most.max(other.most), may_go_wrong: self.may_go_wrong | other.may_go_wrong }
    }

    /// Where both hold for the same plays.
    #[inline]
    #[must_use]
    pub fn and(self, other: Hope) -> Hope {
        Hope { most: self.most.min(other.most), may_go_wrong: self.may_go_wrong & other.may_go_wrong }
    }

    /// For the same plays, seen from before a gain.
    #[inline]
    #[must_use]
    pub fn after(self, gain: f64) -> Hope {
        if self.most == f64::NEG_INFINITY { self } else { Hope { most: self.most + gain, ..self } }
    }

    /// A little more than a gain. A search adds gains in another order than a bound does, and with each one raised
    /// like this, the bound covers the rounding of four million additions.
    #[inline]
    pub fn generous(gain: f64) -> f64 {
        gain.max(f64::MIN) + 1e-9 * gain.max(f64::MIN).abs()
    }
}
