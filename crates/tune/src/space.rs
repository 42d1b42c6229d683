//! The settings that may be tried.

use minmaxer_game::Random;

/// A place on each axis.
pub type Setting = Vec<i64>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Space {
    pub axes: Vec<Axis>,
}

/// The places from `low` to `high`, both included. None is above 2^53 in size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub kind: Kind,
    pub low: i64,
    pub high: i64,
    pub start: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Whole,
    /// A real, counted in a tiny power of ten, so that a round place is a round value.
    Real,
    /// The places have no order.
    Member,
}

impl Axis {
    pub(crate) fn width(&self) -> f64 {
        (self.high - self.low) as f64
    }

    pub(crate) fn nearest(&self, place: f64) -> i64 {
        (place.round() as i64).clamp(self.low, self.high)
    }

    /// As a share of the axis. Another member counts as half.
    pub(crate) fn distance(&self, from: i64, to: i64) -> f64 {
        match self.kind {
            _ if from == to => 0.0,
            Kind::Member => 0.5,
            _ => (to - from).abs() as f64 / self.width(),
        }
    }

    /// The places a step away: up and then down, or every other member.
    pub(crate) fn around(&self, place: i64, step: i64) -> Vec<i64> {
        let places = match self.kind {
            Kind::Member => (self.low..=self.high).collect(),
            _ => vec![(place + step).min(self.high), (place - step).max(self.low)],
        };
        places.into_iter().filter(|&other| other != place).collect()
    }
}

impl Space {
    pub fn start(&self) -> Setting {
        self.axes.iter().map(|axis| axis.start).collect()
    }

    /// How many settings there are.
    pub fn size(&self) -> u64 {
        self.axes.iter().fold(1, |size: u64, axis| size.saturating_mul((axis.high - axis.low) as u64 + 1))
    }

    /// How many things can change: each number, and each member but one of an axis.
    pub fn places(&self) -> u64 {
        let own = |axis: &Axis| (axis.high - axis.low).min(if axis.kind == Kind::Member { i64::MAX } else { 1 }) as u64;
        self.axes.iter().map(own).sum()
    }

    /// A few settings that show what measuring one can take: the start, two opposite corners, and some in between.
    pub fn probes(&self) -> Vec<Setting> {
        let ends = [self.axes.iter().map(|axis| axis.high).collect(), self.axes.iter().map(|axis| axis.low).collect()];
        let between = self.spread(12, &mut Random::new(0, minmaxer_game::Purpose::Search));
        let mut seen = std::collections::BTreeSet::new();
        [self.start()].into_iter().chain(ends).chain(between).filter(|setting| seen.insert(setting.clone())).collect()
    }

    /// How far a setting is from the start.
    pub(crate) fn change(&self, setting: &Setting) -> f64 {
        self.axes.iter().zip(setting).map(|(axis, &place)| axis.distance(axis.start, place)).sum()
    }

    /// The smallest changes first.
    pub(crate) fn all(&self) -> Vec<Setting> {
        let mut all = vec![Setting::new()];
        for axis in &self.axes {
            let longer = |head: Setting| (axis.low..=axis.high).map(move |place| [&head[..], &[place]].concat());
            all = all.into_iter().flat_map(longer).collect();
        }
        all.sort_by(|a, b| self.change(a).total_cmp(&self.change(b)));
        all
    }

    /// A Latin hypercube: the settings cover each axis evenly.
    pub(crate) fn spread(&self, count: usize, random: &mut Random) -> Vec<Setting> {
        let mut settings = vec![Setting::new(); count];
        for axis in &self.axes {
            let mut strips: Vec<usize> = (0..count).collect();
            for setting in &mut settings {
                let share = (strips.swap_remove(random.index(strips.len())) as f64 + random.fraction()) / count as f64;
                setting.push(axis.nearest(axis.low as f64 - 0.5 + share * (axis.width() + 1.0)));
            }
        }
        settings
    }

    /// The settings with a step of one on each of two whole axes. A check often allows only such trades.
    pub(crate) fn trades(&self, from: &Setting) -> Vec<Setting> {
        const MOST_AXES: usize = 40;
        let wholes: Vec<usize> = (0..self.axes.len()).filter(|&at| self.axes[at].kind == Kind::Whole).collect();
        let mut trades = Vec::new();
        for (number, &first) in wholes.iter().enumerate().filter(|_| wholes.len() <= MOST_AXES) {
            for &second in &wholes[number + 1..] {
                for one in self.axes[first].around(from[first], 1) {
                    let others = self.axes[second].around(from[second], 1).into_iter();
                    trades.extend(others.map(|other| moved(&moved(from, first, one), second, other)));
                }
            }
        }
        trades
    }

    /// A real's place with fewer digits, the roundest first.
    pub(crate) fn rounder(&self, setting: &Setting, at: usize) -> Vec<Setting> {
        let (axis, place) = (&self.axes[at], setting[at]);
        let units = (1..=15).rev().map(|digits| 10_i64.pow(digits)).filter(|&unit| unit <= axis.high - axis.low);
        let mut places = Vec::new();
        for unit in
            units.filter(|_| axis.kind == Kind::Real && place != axis.start).take_while(|unit| place % unit != 0)
        {
            let below = place.div_euclid(unit) * unit;
            let both = if place - below <= unit / 2 { [below, below + unit] } else { [below + unit, below] };
            places.extend(both.map(|place| place.clamp(axis.low, axis.high)));
        }
        places.into_iter().map(|place| moved(setting, at, place)).collect()
    }
}

pub(crate) fn moved(setting: &Setting, axis: usize, place: i64) -> Setting {
    let mut moved = setting.clone();
    moved[axis] = place;
    moved
}
