//! The eight ways to lay a square down. Sides are numbered clockwise from north, and `y` grows southwards.

use minmaxer_tiles::Tile;

pub const SIDES: [&str; 4] = ["north", "east", "south", "west"];
/// To the neighbor on each side.
pub const STEPS: [(i32, i32); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

/// A flip from left to right, or none, and then clockwise quarter turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Orientation {
    pub flipped: bool,
    pub turns: u8,
}

impl Orientation {
    pub const UPRIGHT: Orientation = Orientation { flipped: false, turns: 0 };

    /// The four rotations come first.
    pub fn all() -> impl Iterator<Item = Orientation> {
        (0..8).map(|number| Orientation { flipped: number >= 4, turns: number % 4 })
    }

    pub fn turned(turns: usize) -> Orientation {
        Orientation { flipped: false, turns: (turns % 4) as u8 }
    }

    pub fn of(tile: Tile) -> Orientation {
        Orientation { flipped: tile.flipped, turns: tile.turns }
    }

    /// What comes of doing `first`, and then this.
    #[must_use]
    pub fn after(self, first: Orientation) -> Orientation {
        Orientation { flipped: self.flipped != first.flipped, turns: self.side(first.turns.into()) as u8 }
    }

    pub fn side(self, side: usize) -> usize {
        (if self.flipped { 4 - side } else { side } + usize::from(self.turns)) % 4
    }

    pub fn offset<T: std::ops::Neg<Output = T>>(self, (dx, dy): (T, T)) -> (T, T) {
        (0..self.turns).fold((if self.flipped { -dx } else { dx }, dy), |(dx, dy), _| (-dy, dx))
    }

    /// As it is written after a tile's name, such as `.flip.90`.
    pub fn suffix(self) -> String {
        let turn = ["", ".90", ".180", ".270"][usize::from(self.turns)];
        format!("{}{turn}", if self.flipped { ".flip" } else { "" })
    }

    pub fn in_words(self) -> String {
        match (self.flipped, u32::from(self.turns) * 90) {
            (false, 0) => "as drawn".into(),
            (true, 0) => "flipped".into(),
            (false, degrees) => format!("turned {degrees}°"),
            (true, degrees) => format!("flipped and turned {degrees}°"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_offsets_and_composition_agree() {
        assert_eq!(Orientation::turned(1).offset((0, -1)), (1, 0));
        for one in Orientation::all() {
            for side in 0..4 {
                assert_eq!(one.offset(STEPS[side]), STEPS[one.side(side)]);
            }
            for first in Orientation::all() {
                assert_eq!(one.after(first).offset((1, 2)), one.offset(first.offset((1, 2))));
            }
        }
    }
}
