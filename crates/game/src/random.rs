//! The random stream. Seeds are part of users' saved work, so its algorithms are fixed here.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// Each purpose has a stream of its own, so that a change of bot leaves the dice as they were.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Luck = 0,
    Bots = 1,
    Search = 2,
}

#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64, purpose: Purpose) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(Self::apart(seed, purpose)))
    }

    /// The state of xoshiro256++ that [`new`](Self::new) starts from, for machine code that draws by itself.
    #[inline]
    pub fn first_state(seed: u64, purpose: Purpose) -> [u64; 4] {
        let mut seeder = SplitMix64::seed_from_u64(Self::apart(seed, purpose));
        [(); 4].map(|()| seeder.next_u64())
    }

    #[inline]
    fn apart(seed: u64, purpose: Purpose) -> u64 {
        seed ^ (purpose as u64).wrapping_mul(0xD1B5_4A32_D192_ED03)
    }

    /// Adds a word to a running hash. Different lists of words give the same hash about once in 2^64.
    #[inline]
    pub fn stirred(hash: u64, word: u64) -> u64 {
        let wide = u128::from(hash ^ word ^ 0x2D35_8DCC_AA6C_78A5) * 0x8BB8_4B93_962E_ACC9;
        (wide >> 64) as u64 ^ wide as u64
    }

    /// The seed of one play in a batch. Batches from neighboring seeds share no plays, and play 0 keeps the seed.
    #[inline]
    pub fn seed_of_play(seed: u64, play: u64) -> u64 {
        seed.wrapping_add(play.wrapping_mul(0xA076_1D64_78BD_642F))
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..count`, without bias (Lemire, "Fast Random Integer Generation in an Interval", 2019).
    #[inline]
    pub fn below(&mut self, count: u64) -> u64 {
        if count <= 1 {
            return 0;
        }
        loop {
            let wide = u128::from(self.bits()) * u128::from(count);
            if wide as u64 >= count || wide as u64 >= count.wrapping_neg() % count {
                return (wide >> 64) as u64;
            }
        }
    }

    /// A uniform index into a slice of this length.
    #[inline]
    pub fn index(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }

    /// Uniform from 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }
}
