//! Charts: data in, SVG or PNG out. The same drawings serve pages, picture files and the studio.
//!
//! Any data gives a sound drawing of bounded size: what is not finite is left out, and what is too dense is thinned.
//! Text is escaped here. Each shape carries its light colors itself, so that any viewer shows it, and a class by which
//! [`DARK_STYLE`] recolors it. No meaning rests on color alone.

mod board;
mod canvas;
mod gauges;
mod heat;
mod ink;
mod legend;
mod lettering;
mod plot;
mod ranking;
mod raster;
mod scale;
mod shading;
mod svg;
#[cfg(test)]
mod tests;
mod text;
mod timeline;

pub use board::{Board, BoardCell};
pub use canvas::{Canvas, Paint};
pub use gauges::{Gauge, Gauges};
pub use heat::{Heat, HeatCell};
pub use ink::{DARK_STYLE, Ink};
pub use plot::{Mark, Plot, Region, Series, Shape, Spot};
pub use ranking::{Rank, Ranking};
pub use scale::{Axis, Unit};
pub use shading::{Fill, Shading};
pub use text::{Anchor, Font, escaped};
pub use timeline::{Lane, Timeline};

pub trait Chart {
    /// The height follows from the data.
    fn draw(&self, width: f64) -> Canvas;
}
