//! Runs exported tile rules inside a game: tiles a whole map, and after each stroke says which cells changed.
//!
//! `minmaxer tiles export` writes the file that [`Rules::load`] reads. The tiles are a pure function of what is painted
//! and of the seed, so the order of the strokes never matters.
//!
//! ```
//! use minmaxer_tiles::{Map, Rules};
//!
//! let rules = Rules::load(include_bytes!("../tests/roads.rules"))?;
//! let road = rules.layer("road").expect("the rules have this layer");
//! let mut map = Map::new(&rules, 64, 64, 1, &[])?;
//! map.paint(road, 10, 10, 1)?;
//! for change in map.paint(road, 11, 10, 1)? {
//!     assert_eq!(rules.tile_name(change.tiles[0].id), Some("end"));
//! }
//! # Ok::<(), minmaxer_tiles::Error>(())
//! ```

#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs)]

#[expect(clippy::exhaustive_enums, clippy::exhaustive_structs, reason = "only `table` exports these")]
mod chance;
mod format;
mod likeness;
mod map;
mod matcher;
mod rules;
mod validate;

/// The expanded rules as data, for Minmaxer's compiler and prover. It is no promise to games.
#[doc(hidden)]
#[expect(clippy::exhaustive_enums, clippy::exhaustive_structs, reason = "hidden, and so no promise")]
pub mod table;

#[doc(hidden)]
pub use format::export;
pub use map::{Change, Changes, Map};
pub use rules::Rules;

/// One piece of art in a cell. To draw it, flip it left to right if `flipped`, and then turn it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Tile {
    /// See [`Rules::tile_name`]. For rules from LDtk, the tile's number in its tileset.
    pub id: u32,
    /// Clockwise quarter turns, from 0 to 3.
    pub turns: u8,
    pub flipped: bool,
    /// How many levels above the ground it stands.
    pub lift: i8,
    /// 255 is solid. Only rules from LDtk give less.
    pub opacity: u8,
    /// Pixels to the right of the cell's corner. Only rules from LDtk move a tile.
    pub offset_x: i32,
    /// Pixels below the cell's corner.
    pub offset_y: i32,
}

impl Tile {
    /// The tile as it is drawn: upright, solid and on the ground.
    pub fn new(id: u32) -> Tile {
        Tile { id, turns: 0, flipped: false, lift: 0, opacity: u8::MAX, offset_x: 0, offset_y: 0 }
    }
}

/// Why a file or a request was refused, as a sentence that names the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
