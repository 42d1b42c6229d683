//! Finds a step of which all gains are whole multiples. Their sums are then exact, and lie close together.

use super::EXACT_WHOLES;

/// Decimals, and then the fractions that dividing by a number up to 16 makes of whole numbers and of percentages.
const PARTS: [f64; 7] = [1.0, 1e1, 1e2, 1e4, 1e6, 720_720.0, 72_072_000.0];
/// A few roundings. It is far under the language's allowance, so a million steps do not add up to that.
const SLACK: f64 = 1e-15;
/// Above this, the slack would let too many reals pass for whole.
const MOST_PARTS: f64 = 1e11;

/// The step is `multiple / parts`.
#[derive(Clone, Copy)]
pub struct Lattice {
    multiple: f64,
    parts: f64,
}

impl Lattice {
    /// Turns the gains into numbers of steps, if there is a step.
    pub fn fit(gains: &mut [f64]) -> Option<Lattice> {
        let is_whole = |gain: f64, parts: f64| match (gain * parts).abs() {
            size if parts == 1.0 && size.fract() == 0.0 => size < EXACT_WHOLES,
            size => size < MOST_PARTS && (size - size.round()).abs() <= SLACK * size,
        };
        let parts = PARTS.into_iter().find(|&parts| gains.iter().all(|&gain| is_whole(gain, parts)))?;
        let multiple = gains.iter().map(|gain| (gain * parts).abs().round() as u64).fold(0, common_divisor).max(1);
        gains.iter_mut().for_each(|gain| *gain = (*gain * parts).round() / multiple as f64);
        Some(Lattice { multiple: multiple as f64, parts })
    }

    pub fn value(self, steps: f64) -> f64 {
        steps * self.multiple / self.parts
    }
}

fn common_divisor(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}
