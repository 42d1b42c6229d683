//! Painted maps, as people make them: text, a spreadsheet, a picture, or Tiled.

mod grids;
mod image;
mod symbols;
mod tmx;

use minmaxer_diagnostics::Diagnostic;
use minmaxer_tiles::table::{MOST_SIDE, Test};

pub use grids::{read_csv, read_text, write_text};
pub use image::{Pixels, decode_png, read_png};
pub use symbols::symbol;
pub use tmx::read_tmx;

use crate::{Painting, RuleSet};

/// 4,096 by 4,096.
const MOST_CELLS: u64 = 1 << 24;
/// Cells times layers.
const MOST_VALUES: u64 = 1 << 28;

/// The plainest map that passes the tests on painted layers, and the cell from which they look.
pub fn pattern(set: &RuleSet, tests: &[Test]) -> (Painting, (u32, u32)) {
    let layers = &set.table().layers;
    let plainest = |test: &Test| {
        let names = &layers.get(test.plane)?.values;
        (0..names.len()).find(|&value| test.values[value] && !names[value].is_empty())
    };
    // A cell that can only be outside is left off the map.
    let inside = || tests.iter().filter(|test| test.plane >= layers.len() || plainest(test).is_some());
    let (left, right) = inside().fold((0, 0), |(left, right), test| (test.dx.min(left), test.dx.max(right)));
    let (top, bottom) = inside().fold((0, 0), |(top, bottom), test| (test.dy.min(top), test.dy.max(bottom)));
    let mut painting = Painting::blank(set, (right - left + 1) as u32, (bottom - top + 1) as u32);
    for test in tests {
        if let Some(value) = plainest(test) {
            painting.set(test.plane, (test.dx - left) as u32, (test.dy - top) as u32, value as u16);
        }
    }
    (painting, (-left as u32, -top as u32))
}

/// The error completes "cannot read the map: ...".
fn blank(set: &RuleSet, width: u64, height: u64) -> Result<Painting, String> {
    if width == 0 || height == 0 {
        return Err("it has no cells".into());
    }
    let most = MOST_CELLS.min(MOST_VALUES / set.table().layers.len() as u64);
    if width.max(height) > MOST_SIDE.into() || width * height > most {
        return Err(format!("it is {width} by {height}, and the limits are {most} cells and {MOST_SIDE} to a side"));
    }
    Ok(Painting::blank(set, width as u32, height as u32))
}

fn unreadable(name: &str, why: impl std::fmt::Display) -> Box<Diagnostic> {
    Diagnostic::unplaced(format!("cannot read `{name}`: {why}")).into()
}
