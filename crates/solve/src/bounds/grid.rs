//! Cuts the positions of one layer into squares, each with a key of its own.
//!
//! Cuts are made one at a time, each halving the squares along one cell. Undoing the latest only clears bits of keys.

use minmaxer_game::{Between, Cell, Ranged, Site};

/// The site's number, above the digits of the axes. Different squares never have the same key.
pub type Key = u128;
const DIGIT_BITS: u32 = 96;
/// Reals are cut by rank. Those that are over 16 times smaller than the largest share a square.
const REAL_WIDTH: i64 = 4 << 52;

pub fn site_of(key: Key) -> Site {
    Site((key >> DIGIT_BITS) as u32)
}

/// Where some boxes of a layer lie, and how large they are.
#[derive(Default)]
pub struct Survey {
    sites: Vec<Seen>,
}

/// A site, the number of its boxes, and for each cell their hull and the sum of their widths.
type Seen = (Site, f64, Vec<(Between, f64)>);

impl Survey {
    pub fn add(&mut self, site: Site, ranges: &[Between]) {
        let place = self.sites.binary_search_by_key(&site, |own| own.0).unwrap_or_else(|place| {
            self.sites.insert(place, (site, 0.0, vec![(Between::EMPTY, 0.0); ranges.len()]));
            place
        });
        let (_, boxes, cells) = &mut self.sites[place];
        *boxes += 1.0;
        for ((hull, widths), &range) in cells.iter_mut().zip(ranges) {
            (*hull, *widths) = (hull.hull(range), *widths + range.width().min(REAL_WIDTH as u64) as i64 as f64);
        }
    }
}

#[derive(Default)]
pub struct Grid {
    sites: Vec<SiteGrid>,
}

struct SiteGrid {
    site: Site,
    axes: Vec<Axis>,
    /// The axis of each cut, in order.
    cuts: Vec<usize>,
}

/// Values beyond its ends belong to its first or last digit.
#[derive(Clone, Copy)]
struct Axis {
    cell: usize,
    base: i64,
    /// A digit stands for two to this power values.
    shift: u32,
    cuts: u32,
    last: u64,
    /// Where the digit lies in a key.
    offset: u32,
}

impl Axis {
    #[inline(always)]
    fn digit(&self, value: i64) -> u64 {
        (value.max(self.base).abs_diff(self.base) >> self.shift).min(self.last)
    }

    /// The least value of a digit above 0.
    #[inline(always)]
    fn start(&self, digit: u64) -> i64 {
        self.base.wrapping_add_unsigned(digit << self.shift)
    }
}

impl Grid {
    /// With at most so many cuts for each site.
    pub fn new(ranged: &dyn Ranged, survey: &Survey, cuts: usize) -> Grid {
        let grid = |(site, boxes, seen): &Seen| {
            let seen = seen.iter().map(|&(hull, widths)| (hull, (widths / boxes) as u64));
            SiteGrid::new(*site, ranged.cells(*site).iter().zip(seen), cuts)
        };
        Grid { sites: survey.sites.iter().map(grid).collect() }
    }

    pub fn cuts(&self) -> usize {
        self.sites.iter().map(|site| site.cuts.len()).max().unwrap_or(0)
    }

    /// Undoes the latest cut. Returns what turns a key into that of its new square.
    pub fn coarsen(&mut self) -> impl Fn(Key) -> Key + use<> {
        let most = self.cuts();
        let undo = |site: &mut SiteGrid| {
            let axis = &mut site.axes[site.cuts.pop()?];
            let lost = if axis.cuts == 1 { axis.last } else { 1 };
            let mask = !(Key::from(lost) << axis.offset);
            axis.last = if axis.cuts == 1 { 0 } else { axis.last >> 1 };
            (axis.cuts, axis.shift, axis.offset) = (axis.cuts - 1, axis.shift + 1, axis.offset + 1);
            Some((site.site, mask))
        };
        let masks: Vec<_> = self.sites.iter_mut().filter(|site| site.cuts.len() == most).filter_map(undo).collect();
        move |key| masks.binary_search_by_key(&site_of(key), |own| own.0).map_or(key, |place| key & masks[place].1)
    }

    /// The key of a box that lies in one square, or else how many squares it may touch.
    #[inline]
    pub fn key(&self, site: Site, ranges: &[Between]) -> Result<Key, u64> {
        let (mut key, mut squares) = (Key::from(site.0) << DIGIT_BITS, 1_u64);
        for axis in self.axes(site) {
            let range = ranges[axis.cell];
            let first = axis.digit(range.0);
            key |= Key::from(first) << axis.offset;
            if !range.is_single() {
                squares = squares.saturating_mul(axis.digit(range.1) - first + 1);
            }
        }
        if squares == 1 { Ok(key) } else { Err(squares) }
    }

    /// Shows the part of a box in each square that it touches. The box is left as it was.
    pub fn split(&self, site: Site, ranges: &mut [Between], see: &mut impl FnMut(Key, &[Between])) {
        split(self.axes(site), Key::from(site.0) << DIGIT_BITS, ranges, see);
    }

    #[inline]
    fn axes(&self, site: Site) -> &[Axis] {
        self.sites.binary_search_by_key(&site, |own| own.site).map_or(&[], |place| &self.sites[place].axes)
    }
}

fn split(mut axes: &[Axis], mut key: Key, ranges: &mut [Between], see: &mut impl FnMut(Key, &[Between])) {
    while let Some((axis, rest)) = axes.split_first() {
        let whole = ranges[axis.cell];
        let (first, last) = (axis.digit(whole.0), axis.digit(whole.1));
        if first < last {
            for digit in first..=last {
                let low = if digit == first { whole.0 } else { axis.start(digit) };
                ranges[axis.cell] = Between(low, if digit == last { whole.1 } else { axis.start(digit + 1) - 1 });
                split(rest, key | Key::from(digit) << axis.offset, ranges, see);
            }
            ranges[axis.cell] = whole;
            return;
        }
        (axes, key) = (rest, key | Key::from(first) << axis.offset);
    }
    see(key, ranges);
}

impl SiteGrid {
    /// Each cell comes with the hull of its values, and the width of a typical box.
    fn new<'c>(site: Site, cells: impl Iterator<Item = (&'c Cell, (Between, u64))>, most: usize) -> SiteGrid {
        // Each possible cut, as its urgency and its axis.
        let (mut axes, mut cuts) = (Vec::new(), Vec::new());
        for (number, (cell, (hull, typical))) in cells.enumerate().filter(|(_, (cell, _))| !cell.is_derived) {
            let axis = |base, shift| Axis { cell: number, base, shift, cuts: 0, last: 0, offset: 0 };
            // Rules often turn on whether there is any of something, or any left to do.
            if hull.1 > 0 && hull.0.saturating_sub_unsigned(hull.width()) <= 0 {
                cuts.push((0, axes.len()));
                axes.push(axis(0, 1));
            }
            let hull = match hull {
                Between(0, 1) => continue,
                _ if !cell.is_real => hull,
                Between(low, high) if high.unsigned_abs() >= low.unsigned_abs() => {
                    Between(low.max(high.saturating_sub(REAL_WIDTH)), high)
                }
                Between(low, high) => Between(low, high.min(low.saturating_add(REAL_WIDTH))),
            };
            let bits = u64::BITS - hull.width().leading_zeros();
            // Cutting much finer than the boxes are would only make copies of them.
            let finest = typical.checked_ilog2().unwrap_or(0);
            if (1..62).contains(&bits) {
                // Merging is optimistic mainly by pairing one position's best cell with another's. That ends once all cells
                // but one are exact, so those with few values go first.
                // A total stands in for its parts, until all else is exact.
                let delay = if cell.is_in_total { 2 * u64::BITS } else { 0 };
                cuts.extend((1..=bits.saturating_sub(finest)).map(|cut| (delay + bits + cut, axes.len())));
                axes.push(axis(hull.0 >> bits << bits, bits));
            }
        }
        cuts.sort_unstable();
        // An axis is aligned, and so up to twice as long as its hull: its first cut takes two bits.
        let mut bits = 0;
        let fitting = cuts.into_iter().take(most).map_while(|(urgency, number)| {
            let axis: &mut Axis = &mut axes[number];
            let more = if axis.cuts == 0 && urgency > 0 { 2 } else { 1 };
            bits += more;
            (bits <= DIGIT_BITS).then(|| {
                (axis.cuts, axis.shift, axis.last) = (axis.cuts + 1, axis.shift - 1, ((axis.last + 1) << more) - 1);
                number
            })
        });
        let mut cuts: Vec<usize> = fitting.collect();
        let (mut used, mut places, mut offset) = (Vec::new(), Vec::new(), 0);
        for axis in axes {
            places.push(used.len());
            used.extend((axis.cuts > 0).then_some(Axis { offset, ..axis }));
            offset += axis.last.count_ones();
        }
        cuts.iter_mut().for_each(|cut| *cut = places[*cut]);
        SiteGrid { site, axes: used, cuts }
    }
}
