//! The boxes of one layer of a round, sorted into fronts by the kind of their positions.

use hashbrown::HashTable;
use minmaxer_game::{Between, Cell, Hope, Role, Site};

use crate::hash::mix;

/// About so many tests of whether one box holds another take as long as a step of a search.
pub const COMPARISONS_IN_A_STEP: u64 = 24;
/// A box with more kinds of position in it than this shows that the cells' roles were guessed wrongly.
const MOST_KINDS: u64 = 64;

#[derive(Default)]
pub struct Layer {
    pub fronts: Vec<Front>,
    table: HashTable<u32>,
}

pub struct Front {
    key: Box<[i64]>,
    /// The cells in which its boxes can differ, the last first, since scalars come last and differ most.
    pub loose: Box<[u32]>,
    /// Those cells of each box.
    pub ranges: Vec<Between>,
    /// The most that has been gained on the way to each box.
    pub gained: Vec<f64>,
    /// Once the round is settled: the boxes' hopes, of which the least come first, and that of all together.
    hopes: Vec<Hope>,
    hope: Hope,
}

/// Writes the site and all that tells kinds apart. Returns false if the box holds several kinds.
#[inline]
pub fn key(site: Site, cells: &[Cell], ranges: &[Between], key: &mut Vec<i64>) -> bool {
    key.clear();
    key.push(site.0.into());
    cells.iter().zip(ranges).filter_map(|(cell, &range)| kinds(cell, range)).all(|kinds| {
        key.push(kinds.0);
        kinds.is_single()
    })
}

/// What a cell puts into keys, if anything.
#[inline]
fn kinds(cell: &Cell, range: Between) -> Option<Between> {
    match cell.role {
        Role::Kind => Some(range),
        Role::Amount { is_zero_apart: true, .. } => Some(Between(range.0.signum(), range.1.signum())),
        _ => None,
    }
}

pub fn hash(key: &[i64]) -> u64 {
    key.iter().fold(0, |hash, &part| mix(hash, part as u64))
}

/// Shows each part of a box that holds one kind. Returns false, and shows none, if they are too many.
pub fn split(cells: &[Cell], ranges: &[Between], see: &mut impl FnMut(&[Between])) -> bool {
    let all = || cells.iter().zip(ranges).map(|(cell, &range)| kinds(cell, range));
    let count = all().flatten().fold(1_u64, |count, kinds| count.saturating_mul(kinds.width().saturating_add(1)));
    if count == 1 {
        see(ranges);
    } else if count <= MOST_KINDS {
        let mut part = ranges.to_vec();
        for mut number in 0..count {
            for (place, kinds) in all().enumerate().filter_map(|(place, kinds)| Some((place, kinds?))) {
                let kind = kinds.0 + (number % (kinds.width() + 1)) as i64;
                number /= kinds.width() + 1;
                part[place] = ranges[place].meet(match kind {
                    1 if cells[place].role != Role::Kind => Between(1, i64::MAX),
                    -1 if cells[place].role != Role::Kind => Between(i64::MIN, -1),
                    _ => Between::only(kind),
                });
            }
            see(&part);
        }
    }
    count <= MOST_KINDS
}

impl Layer {
    pub fn bytes(&self) -> usize {
        let own = |front: &Front| {
            size_of_val(&*front.key)
                + size_of_val(&*front.loose)
                + front.ranges.capacity() * size_of::<Between>()
                + front.gained.capacity() * (size_of::<f64>() + size_of::<Hope>())
        };
        self.fronts.iter().map(own).sum::<usize>()
            + self.fronts.capacity() * size_of::<Front>()
            + self.table.allocation_size()
    }

    #[inline]
    pub fn find(&self, key: &[i64], hash: u64) -> Option<&Front> {
        self.place(key, hash).map(|place| &self.fronts[place])
    }

    #[inline]
    fn place(&self, key: &[i64], hash: u64) -> Option<usize> {
        self.table.find(hash, |&place| *self.fronts[place as usize].key == *key).map(|&place| place as usize)
    }

    /// Gives the number of the box's front, and its own number there.
    pub fn add(&mut self, key: &[i64], cells: &[Cell], ranges: &[Between], gained: f64) -> [u32; 2] {
        let place = self.place(key, hash(key)).unwrap_or_else(|| {
            let loose =
                (0..cells.len() as u32).rev().filter(|&place| cells[place as usize].role != Role::Kind).collect();
            let (ranges, gained, hopes) = Default::default();
            self.fronts.push(Front { key: key.into(), loose, ranges, gained, hopes, hope: Hope::UNKNOWN });
            let place = self.fronts.len() - 1;
            self.table.insert_unique(hash(key), place as u32, |&other| hash(&self.fronts[other as usize].key));
            place
        });
        let front = &mut self.fronts[place];
        front.ranges.extend(front.loose.iter().map(|&cell| ranges[cell as usize]));
        front.gained.push(gained);
        [place as u32, front.gained.len() as u32 - 1]
    }
}

impl Front {
    pub fn len(&self) -> usize {
        self.gained.len()
    }

    pub fn site(&self) -> Site {
        Site(self.key[0] as u32)
    }

    /// The loose cells of a box.
    #[inline]
    pub fn get(&self, number: usize) -> &[Between] {
        &self.ranges[number * self.loose.len()..][..self.loose.len()]
    }

    /// Writes all cells of a box.
    pub fn whole(&self, number: usize, cells: &[Cell], ranges: &mut Vec<Between>) {
        let mut key = self.key[1..].iter();
        ranges.clear();
        ranges.extend(cells.iter().map(|cell| {
            kinds(cell, Between::ANY).and_then(|_| key.next()).map_or(Between::ANY, |&kind| Between::only(kind))
        }));
        self.loose.iter().zip(self.get(number)).for_each(|(&cell, &range)| ranges[cell as usize] = range);
    }

    /// Takes the hope of each box, and renumbers them.
    pub fn settle(&mut self, hopes: &[Hope]) {
        let mut order = Vec::from_iter(0..self.len());
        order.sort_by(|&a, &b| {
            hopes[a].may_go_wrong.cmp(&hopes[b].may_go_wrong).then(hopes[a].most.total_cmp(&hopes[b].most))
        });
        self.ranges = order.iter().flat_map(|&number| self.get(number)).copied().collect();
        self.gained = order.iter().map(|&number| self.gained[number]).collect();
        self.hopes = order.iter().map(|&number| hopes[number]).collect();
        self.hope = hopes.iter().fold(Hope::NONE, |all, &hope| all.or(hope));
    }

    /// For the positions in a box of this kind: the least hope of a box around it, or else that of all. Unless it must be
    /// thorough, it looks only for a hope that does not matter.
    #[inline]
    pub fn hope(
        &self,
        ranges: &[Between],
        matters: impl Fn(Hope) -> bool,
        is_thorough: bool,
        comparisons: &mut u64,
    ) -> Hope {
        let worth_a_look = |&hope: &Hope| is_thorough || !matters(hope);
        let count = if matters(self.hope) { self.hopes.partition_point(worth_a_look) } else { 0 };
        let is_around = |&number: &usize| {
            let mut pairs = self.get(number).iter().zip(&self.loose);
            pairs.all(|(own, &cell)| own.0 <= ranges[cell as usize].0 && ranges[cell as usize].1 <= own.1)
        };
        let around = (0..count).find(is_around);
        *comparisons += around.unwrap_or(count) as u64;
        around.map_or(self.hope, |number| self.hopes[number])
    }
}
