//! A set of numbers that gives up its highest first.

/// A bit for each number, and above those a bit for each word that has any.
pub struct Waiting {
    words: Vec<u64>,
    summary: Vec<u64>,
    /// No word of the summary from here up has a bit.
    top: usize,
}

impl Waiting {
    pub fn new(count: usize) -> Self {
        Waiting { words: vec![0; count.div_ceil(64)], summary: vec![0; count.div_ceil(64 * 64)], top: 0 }
    }

    #[inline]
    pub fn insert(&mut self, number: usize) {
        self.words[number / 64] |= 1 << (number % 64);
        self.summary[number / 64 / 64] |= 1 << (number / 64 % 64);
        self.top = self.top.max(number / 64 / 64 + 1);
    }

    #[inline]
    pub fn take_highest(&mut self) -> Option<usize> {
        self.top = self.summary[..self.top].iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        let group = self.top.checked_sub(1)?;
        let word = 64 * group + self.summary[group].ilog2() as usize;
        let bit = self.words[word].ilog2();
        self.words[word] ^= 1 << bit;
        self.summary[group] ^= u64::from(self.words[word] == 0) << (word % 64);
        Some(64 * word + bit as usize)
    }
}
