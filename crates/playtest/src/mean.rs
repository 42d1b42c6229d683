//! A running mean and its standard error, in constant memory.
//!
//! The update is Welford's ("Note on a Method for Calculating Corrected Sums of Squares and Products", 1962), which
//! stays accurate where the values are large and their spread is small.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mean {
    count: u64,
    mean: f64,
    /// The sum of the squared distances from the mean.
    squares: f64,
}

impl Mean {
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        let distance = value - self.mean;
        self.mean += distance / self.count as f64;
        self.squares += distance * (value - self.mean);
    }

    pub fn value(&self) -> Option<f64> {
        (self.count > 0).then_some(self.mean)
    }

    /// One value says nothing about the spread, so this takes two.
    pub fn standard_error(&self) -> Option<f64> {
        let count = self.count as f64;
        (self.count > 1).then(|| (self.squares / (count - 1.0) / count).sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_offset_leaves_the_error_as_it_was() {
        let mut mean = Mean::default();
        assert_eq!(mean.value(), None);
        mean.add(1e12 + 1.0);
        assert_eq!(mean.standard_error(), None);
        mean.add(1e12 + 5.0);
        assert_eq!((mean.value(), mean.standard_error()), (Some(1e12 + 3.0), Some(2.0)));
    }
}
