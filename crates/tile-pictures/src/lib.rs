//! Pictures of tiled maps and of tile rules. Nothing here touches a file.
//!
//! A [`Studio`] makes one *sprite* for each distinct tile, from the user's art or else from the tile's ports. A
//! [`Picture`] is a list of sprites at whole pixels, and is written as SVG or as PNG.

mod art;
mod cases;
mod placeholder;
mod raster;
mod sheet;
mod strips;
mod studio;
mod svg;
mod tmx;

pub use art::Gallery;
pub use sheet::{Subject, sheet};
pub use strips::strips;
pub use studio::{Picture, Studio, View};
pub use tmx::{Tmx, level_tmx, map_tmx};

/// Red, green, blue and opacity.
type Color = [u8; 4];
