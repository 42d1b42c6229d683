//! The options of a choice, or the outcomes of a roll.

use crate::Random;

/// One option or outcome, in the game's own code. Within an interval, it is the bits of the real.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(clippy::exhaustive_structs, reason = "a code")]
pub struct Branch(pub i64);

impl Branch {
    pub fn from_real(real: f64) -> Self {
        Branch(real.to_bits() as i64)
    }

    pub fn real(self) -> f64 {
        f64::from_bits(self.0 as u64)
    }
}

/// A buffer that a game fills, kept by the caller between positions.
#[derive(Clone, Debug, Default)]
pub struct Branches {
    form: Form,
    count: u64,
    /// Room for listed branches; only the first `count` mean anything.
    codes: Vec<i64>,
    weights: Vec<f64>,
}

#[derive(Clone, Copy, Debug, Default)]
enum Form {
    #[default]
    Listed,
    Span {
        first: i64,
    },
    Interval {
        low: f64,
        high: f64,
    },
}

impl Branches {
    /// Spans and intervals are not listed, and have no such limit.
    pub const MOST_LISTED: usize = 1 << 22;

    pub fn clear(&mut self) {
        self.set_listed(0);
    }

    /// Lists one more branch, after [`clear`](Self::clear). Options have a weight of 1.
    pub fn push(&mut self, branch: Branch, weight: f64) {
        let count = self.count as usize;
        let (codes, weights) = self.room(count + 1);
        (codes[count], weights[count]) = (branch.0, weight);
        self.count += 1;
    }

    /// Room for at least so many codes and as many weights, for a game that writes them directly.
    #[inline]
    #[doc(hidden)]
    pub fn room(&mut self, least: usize) -> (&mut [i64], &mut [f64]) {
        if self.codes.len() < least {
            self.codes.resize(least.next_power_of_two(), 0);
            self.weights.resize(least.next_power_of_two(), 0.0);
        }
        (&mut self.codes, &mut self.weights)
    }

    /// The branches are the first `count` in the [`room`](Self::room).
    #[inline]
    #[doc(hidden)]
    pub fn set_listed(&mut self, count: usize) {
        (self.form, self.count) = (Form::Listed, count as u64);
    }

    /// The branches are `count` codes in a row, all of one weight.
    #[inline]
    pub fn set_span(&mut self, first: i64, count: u64) {
        (self.form, self.count) = (Form::Span { first }, count);
    }

    /// The branches are all reals from `low` to `high`. Counting and indexing see only the ends.
    pub fn set_interval(&mut self, low: f64, high: f64) {
        (self.form, self.count) = (Form::Interval { low, high }, u64::from(low <= high) + u64::from(low < high));
    }

    #[inline]
    pub fn count(&self) -> u64 {
        self.count
    }

    #[doc(hidden)]
    pub fn is_listed(&self) -> bool {
        matches!(self.form, Form::Listed)
    }

    #[inline]
    pub fn interval(&self) -> Option<(f64, f64)> {
        match self.form {
            Form::Interval { low, high } if low < high => Some((low, high)),
            _ => None,
        }
    }

    #[inline]
    pub fn get(&self, index: u64) -> Branch {
        match self.form {
            Form::Listed => Branch(self.codes[index as usize]),
            Form::Span { first } => Branch(first.wrapping_add(index as i64)),
            Form::Interval { low, high } => Branch::from_real(if index == 0 { low } else { high }),
        }
    }

    pub fn weight(&self, index: u64) -> f64 {
        match self.form {
            Form::Listed => self.weights[index as usize],
            _ => 1.0,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Branch> {
        (0..self.count).map(|index| self.get(index))
    }

    #[inline]
    pub fn contains(&self, branch: Branch) -> bool {
        match self.form {
            Form::Listed => self.codes[..self.count as usize].contains(&branch.0),
            Form::Span { first } => branch.0 >= first && branch.0.abs_diff(first) < self.count,
            Form::Interval { low, high } => (low..=high).contains(&branch.real()),
        }
    }

    /// Any option, each as likely as another. There must be one. A forced choice uses up no luck.
    #[inline]
    #[doc(hidden)]
    pub fn any_option(&self, random: &mut Random) -> Branch {
        match self.interval() {
            Some((low, high)) => {
                let share = random.fraction();
                Branch::from_real((low * (1.0 - share) + high * share).clamp(low, high))
            }
            None => self.get(random.below(self.count)),
        }
    }

    /// An outcome, by its weight. There must be one.
    #[doc(hidden)]
    pub fn any_outcome(&self, random: &mut Random) -> Branch {
        let Form::Listed = self.form else { return self.any_option(random) };
        let weights = &self.weights[..self.count as usize];
        let mut rest = random.fraction() * weights.iter().sum::<f64>();
        let index = weights.iter().position(|weight| {
            rest -= weight;
            rest < 0.0
        });
        self.get(index.map_or(self.count - 1, |index| index as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Purpose;

    #[test]
    fn outcomes_come_as_often_as_their_weights_say() {
        let mut branches = Branches::default();
        branches.push(Branch(7), 1.0);
        branches.push(Branch(9), 3.0);
        let mut random = Random::new(1, Purpose::Luck);
        let nines = (0..40_000).filter(|_| branches.any_outcome(&mut random) == Branch(9)).count();
        // The standard deviation is 87.
        assert!(nines.abs_diff(30_000) < 400, "{nines}");
    }

    #[test]
    fn a_span_holds_its_ends_and_nothing_beyond() {
        let mut branches = Branches::default();
        branches.set_span(-2, 5);
        let held: Vec<bool> = [-3, -2, 2, 3].map(|code| branches.contains(Branch(code))).into();
        assert_eq!(held, [false, true, true, false]);
    }
}
