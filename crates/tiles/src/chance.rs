//! All that a rule asks besides its pattern: chance, noise, position and switches. None of it has any state.

#[derive(Clone, Debug, PartialEq)]
pub enum Guard {
    /// Holds if `random(seed + salt, x, y, among) < below`.
    Chance {
        salt: i32,
        below: u32,
        among: u32,
    },
    /// Holds on about half the map, in smooth patches.
    Noise {
        salt: i32,
        scale: f64,
        octaves: u32,
    },
    Spaced(Spacing),
    Switch(usize),
}

/// Every so many columns and rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spacing {
    pub every: (i32, i32),
    pub from: (i32, i32),
    pub stagger: Stagger,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stagger {
    None,
    /// Every other row starts one cell earlier.
    Rows,
    Columns,
}

impl Guard {
    pub fn holds(&self, seed: i32, x: i32, y: i32, switches: &[bool]) -> bool {
        match *self {
            Guard::Chance { salt, below, among } => random(seed.wrapping_add(salt), x, y, among) < below,
            Guard::Noise { salt, scale, octaves } => {
                noise(seed.wrapping_add(salt), f64::from(x) * scale, f64::from(y) * scale, octaves) >= 0.0
            }
            Guard::Spaced(spacing) => spacing.holds(x, y),
            Guard::Switch(switch) => switches[switch],
        }
    }
}

impl Spacing {
    pub fn holds(&self, x: i32, y: i32) -> bool {
        let [x, y, across, down, left, top] =
            [x, y, self.every.0, self.every.1, self.from.0, self.from.1].map(i64::from);
        let column = if self.stagger == Stagger::Rows { x + y / down % 2 } else { x - left };
        let row = if self.stagger == Stagger::Columns { y + x / across % 2 } else { y - top };
        column % across == 0 && row % down == 0
    }
}

/// A number below `among` that depends only on the arguments. It is LDtk's, so that its projects keep their tiles.
pub fn random(seed: i32, x: i32, y: i32, among: u32) -> u32 {
    let mixed = seed.wrapping_add(x.wrapping_mul(374_761_393)).wrapping_add(y.wrapping_mul(668_265_263));
    // LDtk runs as JavaScript, which rounds this product to a double before it wraps.
    let mixed = (f64::from(mixed ^ (mixed >> 13)) * 1_274_126_177.0) as i64 as i32;
    (mixed ^ (mixed >> 16)) as u32 % among
}

/// Gradient noise (Perlin, "Improving Noise", 2002), in arithmetic that is exact on every platform.
fn noise(seed: i32, x: f64, y: f64, octaves: u32) -> f64 {
    let (mut total, mut frequency) = (0.0, 1.0);
    for octave in 0..octaves as i32 {
        // Noise is zero at its lattice points, so the lattice is moved off the cells.
        let shift = |axis| (f64::from(random(seed, octave, axis, 997)) + 0.5) / 997.0;
        total += octave_at(seed.wrapping_add(octave), x * frequency + shift(1), y * frequency + shift(2)) / frequency;
        frequency *= 2.0;
    }
    total
}

fn octave_at(seed: i32, x: f64, y: f64) -> f64 {
    const SLOPES: [(f64, f64); 8] =
        [(1.0, 0.0), (0.7, 0.7), (0.0, 1.0), (-0.7, 0.7), (-1.0, 0.0), (-0.7, -0.7), (0.0, -1.0), (0.7, -0.7)];
    let (left, top) = (x.floor(), y.floor());
    let corner = |right: f64, down: f64| {
        let slope = SLOPES[random(seed, (left + right) as i32, (top + down) as i32, 8) as usize];
        slope.0 * (x - left - right) + slope.1 * (y - top - down)
    };
    let blend = |from: f64, to: f64, part: f64| from + (to - from) * part * part * (3.0 - 2.0 * part);
    let row = |down| blend(corner(0.0, down), corner(1.0, down), x - left);
    blend(row(0.0), row(1.0), y - top)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_numbers_are_those_of_ldtk() {
        let drawn = [random(1, 0, 0, 100), random(12345, 3, 7, 100), random(9_999_999, 100, 200, 100)];
        assert_eq!((drawn, random(42, 17, 5, 4)), ([92, 73, 42], 1));
    }

    #[test]
    fn noise_covers_about_half_the_map_in_patches() {
        let guard = Guard::Noise { salt: 7, scale: 0.1, octaves: 2 };
        let cells: Vec<bool> = (0..40_000).map(|at| guard.holds(1, at % 200, at / 200, &[])).collect();
        assert!((16_000..24_000).contains(&cells.iter().filter(|&&holds| holds).count()));
        assert!(cells.windows(2).filter(|pair| pair[0] != pair[1]).count() < 8_000);
    }
}
