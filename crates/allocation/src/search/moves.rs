//! The space that a search moves in, and its random moves. Choices that must all differ always do.

use minmaxer_game::Random;

use crate::formula::{Formula, Interval};

/// With more options than this, a whole choice may be treated as a real for a while.
const MANY_OPTIONS: f64 = 12.0;
/// A range that is so many times wider than the values in use says nothing about their scale.
const VAST: f64 = 1e7;

pub(super) struct Space {
    pub ranges: Vec<Interval>,
    pub is_whole: Vec<bool>,
    /// The variables that have more than one option.
    pub free: Vec<usize>,
    pub reals: Vec<usize>,
    /// The reals, and the whole choices that have many options.
    pub smooth: Vec<usize>,
    groups: Vec<Vec<usize>>,
    group_of: Vec<Option<usize>>,
    /// The size to expect of each variable, where its range does not say.
    sizes: Vec<f64>,
}

impl Space {
    pub fn new(formula: &Formula, narrowed: &[Interval], start: Option<&Vec<f64>>) -> Space {
        let is_whole: Vec<bool> = formula.variables.iter().map(|variable| variable.is_whole).collect();
        let (mut ranges, mut group_of) = (narrowed.to_vec(), vec![None; narrowed.len()]);
        for (group, members) in formula.all_different.iter().enumerate() {
            for &member in members {
                (group_of[member], ranges[member]) = (Some(group), formula.variables[member].range);
            }
        }
        // A narrowed end includes the allowance, which is not there to be used up.
        for ((range, variable), _) in
            ranges.iter_mut().zip(&formula.variables).zip(&is_whole).filter(|(_, is_whole)| !**is_whole)
        {
            let room = 1e-3 * range.width().min(range.low.abs().min(range.high.abs()).max(1.0));
            *range = Interval::new(variable.range.clamp(range.low - room), variable.range.clamp(range.high + room));
        }
        let free: Vec<usize> = (0..ranges.len()).filter(|&own| !ranges[own].is_point()).collect();
        let reals = free.iter().copied().filter(|&own| !is_whole[own]).collect();
        let is_smooth =
            |&own: &usize| !is_whole[own] || (ranges[own].width() > MANY_OPTIONS && group_of[own].is_none());
        let smooth = free.iter().copied().filter(is_smooth).collect();
        let usual =
            start.map_or(0.0, |start| start.iter().map(|value| value.abs()).sum::<f64>() / start.len().max(1) as f64);
        let size = |own: usize| {
            let size = start.map_or(0.0, |start| start[own].abs()).max(usual).max(ranges[own].clamp(0.0).abs());
            if size > 0.0 { size } else { 1.0 }
        };
        let sizes = (0..ranges.len()).map(size).collect();
        Space { ranges, is_whole, free, reals, smooth, groups: formula.all_different.clone(), group_of, sizes }
    }

    /// How far it makes sense to move a variable from a value.
    pub fn reach(&self, variable: usize, value: f64) -> f64 {
        let (width, size) = (self.ranges[variable].width(), self.sizes[variable].max(value.abs()));
        if width > VAST * size { 4.0 * size } else { width }
    }

    pub fn is_in_group(&self, variable: usize) -> bool {
        self.group_of[variable].is_some()
    }

    pub fn fit(&self, variable: usize, value: f64) -> f64 {
        self.ranges[variable].clamp(if self.is_whole[variable] { value.round() } else { value })
    }

    /// The nearest point of the space.
    pub fn fitted(&self, mut point: Vec<f64>) -> Vec<f64> {
        point.iter_mut().enumerate().for_each(|(variable, value)| *value = self.fit(variable, *value));
        for group in &self.groups {
            for (place, &member) in group.iter().enumerate() {
                let (range, is_free) =
                    (self.ranges[member], |value: &f64| group[..place].iter().all(|&other| point[other] != *value));
                let nearby =
                    (0..=group.len()).flat_map(|step| [point[member] + step as f64, point[member] - step as f64]);
                point[member] = nearby.filter(|&value| range.holds(value)).find(is_free).unwrap_or(point[member]);
            }
        }
        point
    }

    pub fn any_point(&self, random: &mut Random) -> Vec<f64> {
        // Limits on sums are mostly met near the low ends, which an even draw of many variables never comes to.
        let share = if random.below(2) == 0 { 1.0 } else { 1.0 / (1.0 + random.fraction() * self.free.len() as f64) };
        let spread = libm::exp10(if random.below(4) == 0 {
            10.0 * random.fraction() - 3.0
        } else {
            2.0 * random.fraction() - 1.0
        });
        let value = |(variable, range): (usize, &Interval)| {
            if range.width() > VAST * self.sizes[variable] * spread.max(1.0) {
                let (near, away) = (range.clamp(0.0), self.sizes[variable] * spread * 2.0 * random.fraction());
                let goes_down = near == range.high || (near > range.low && random.below(2) == 0);
                return if goes_down { near - away } else { near + away };
            }
            let share = if self.is_in_group(variable) || range.low < 0.0 { 1.0 } else { share };
            let edge = if self.is_whole[variable] { 0.5 } else { 0.0 };
            range.low - edge
                + (range.width() + 2.0 * edge)
                    * random.fraction()
                    * if edge > 0.0 && random.fraction() < share { 1.0 } else { share }
        };
        self.fitted(self.ranges.iter().enumerate().map(value).collect())
    }

    /// With a few variables drawn afresh.
    pub fn shaken(&self, mut point: Vec<f64>, random: &mut Random) -> Vec<f64> {
        let other = self.any_point(random);
        for _ in 0..self.free.len().min(1 + random.index(2 + self.free.len() / 4)) {
            let variable = self.free[random.index(self.free.len())];
            self.put(&mut point, variable, other[variable]);
        }
        point
    }

    /// Whichever choice of its group had the value gets this one's in exchange.
    fn put(&self, point: &mut [f64], variable: usize, value: f64) {
        let value = self.fit(variable, value);
        let group = self.group_of[variable].map_or(&[][..], |group| &self.groups[group]);
        if let Some(&holder) = group.iter().find(|&&other| point[other] == value) {
            point[holder] = point[variable];
        }
        point[variable] = value;
    }

    /// Makes one random move, of no less than `10^-depth` of a variable's reach. Returns a variable that it moved.
    pub fn nudge(&self, point: &mut [f64], depth: f64, random: &mut Random) -> usize {
        let [one, mut other] = [0; 2].map(|_| self.free[random.index(self.free.len())]);
        if let Some(group) = self.group_of[one] {
            self.reorder(point, &self.groups[group], random);
            return one;
        }
        let (range, value) = (self.ranges[one], point[one]);
        let reach = self.reach(one, value);
        let size = match self.is_whole[one] {
            true if random.below(2) == 0 => 1.0,
            true => libm::pow(reach + 1.0, random.fraction()).floor(),
            false => reach * libm::exp10(-depth * random.fraction()),
        };
        let goes_up = value <= range.low || (value < range.high && random.below(2) == 0);
        let moved = self.fit(one, if goes_up { value + size } else { value - size });
        // Of a few tries, the first partner that can move the other way.
        for _ in 0..4 {
            if other != one && self.ranges[other].holds(point[other] - (moved - value)) {
                break;
            }
            other = self.free[random.index(self.free.len())];
        }
        let can_pair = other != one && !self.is_in_group(other);
        match random.below(16) {
            0..=4 if can_pair => {
                let given = point[other] - self.fit(other, point[other] - (moved - value));
                (point[one], point[other]) = (self.fit(one, value + given), point[other] - given);
            }
            5 | 6 if can_pair && point[other] != value => {
                (point[one], point[other]) = (self.fit(one, point[other]), self.fit(other, value))
            }
            7 if can_pair => {
                let size = self.reach(other, point[other]) * (moved - value) / reach * (4.0 * random.fraction() - 2.0);
                (point[one], point[other]) = (moved, self.fit(other, point[other] + size));
            }
            8 if reach == range.width() => point[one] = if goes_up { range.high } else { range.low },
            _ => point[one] = moved,
        }
        one
    }

    /// Swaps two choices, turns a stretch of them round, or moves one along.
    fn reorder(&self, point: &mut [f64], group: &[usize], random: &mut Random) {
        let [one, other] = [0; 2].map(|_| random.index(group.len()));
        let stretch = &group[one.min(other)..=one.max(other)];
        let mut values: Vec<f64> = stretch.iter().map(|&member| point[member]).collect();
        match random.below(6) {
            0 | 1 if one != other => values.reverse(),
            2 if one != other => values.rotate_left(1),
            3 if one != other => values.rotate_right(1),
            _ => {
                let range = self.ranges[group[one]];
                return self.put(point, group[one], range.low + random.below(range.width() as u64 + 1) as f64);
            }
        }
        stretch.iter().zip(values).for_each(|(&member, value)| point[member] = value);
    }
}
