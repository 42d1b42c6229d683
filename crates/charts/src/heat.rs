//! A value at each pair of two others, with lines where the answer changes.

use crate::scale::{FOOT, Scale};
use crate::shading::Shades;
use crate::{Anchor, Axis, Canvas, Chart, Fill, Font, Ink, Paint, Shading};

const MOST_TIPS: usize = 900;
const MOST_BORDERS: usize = 4000;

#[derive(Clone, Debug, Default)]
pub struct Heat {
    /// Both have names.
    pub across: Axis,
    pub up: Axis,
    /// Row by row, from the bottom.
    pub cells: Vec<HeatCell>,
    pub shading: Shading,
    /// Two neighboring cells to draw a line between, and whether it is dashed.
    pub borders: Vec<(usize, usize, bool)>,
}

#[derive(Clone, Debug, Default)]
pub struct HeatCell {
    pub fill: Fill,
    /// Written in the cell, if all cells have room for theirs.
    pub words: String,
    pub tip: String,
}

impl Heat {
    /// Along an axis with more values than this, only every so many are drawn.
    pub const MOST_ALONG: usize = 100;
}

impl Chart for Heat {
    fn draw(&self, width: f64) -> Canvas {
        let (columns, rows) = (self.across.names.len().max(1), self.up.names.len().max(1));
        let names = Font::TICK.widest(&self.up.names).min(0.25 * width);
        let left = (names + 30.0).round();
        let (wide, high) = (((width - left - 6.0) / columns as f64).min(110.0), (420.0 / rows as f64).min(34.0));
        let (right, bottom) = (left + wide * columns as f64, 4.0 + high * rows as f64);
        let corner = |column: usize, row: usize| (left + column as f64 * wide, bottom - row as f64 * high);
        let mut canvas = Canvas::new(width, bottom + FOOT);
        let shades = Shades::new(&self.shading, self.cells.iter().map(|cell| cell.fill));
        let font = Font { size: 11.5, ..Font::LABEL.at(Anchor::Middle) };
        let has_words = high >= 13.0 && font.widest(self.cells.iter().map(|cell| &cell.words)) + 2.0 <= wide;
        let [across, up] = [columns, rows].map(|count| count.div_ceil(Heat::MOST_ALONG));
        let gap = if wide.min(high) >= 13.0 { 0.5 } else { 0.0 };
        for (row, cells) in self.cells.chunks(columns).enumerate().step_by(up) {
            for (column, cell) in cells.iter().enumerate().step_by(across) {
                let (from, to) = (corner(column, row), corner((column + across).min(columns), (row + up).min(rows)));
                let (paint, ink) = shades.of(cell.fill);
                // Small cells overlap, or the paper would show between them.
                let lap = if gap == 0.0 && matches!(cell.fill, Fill::Amount(_)) { 0.6 } else { -gap };
                canvas.tipped(if self.cells.len() <= MOST_TIPS { &cell.tip } else { "" }, |canvas| {
                    canvas.rectangle((from.0 + gap, from.1 - gap), (to.0 + lap, to.1 - lap), 0.0, paint);
                    if has_words {
                        canvas.text((from.0.midpoint(to.0), from.1.midpoint(to.1)), &cell.words, font.inked(ink));
                    }
                });
            }
        }
        for &(one, other, is_dashed) in self.borders.iter().take(MOST_BORDERS) {
            let (column, row) = (one.max(other) % columns, one.max(other) / columns);
            let end = if one / columns == other / columns { corner(column, row + 1) } else { corner(column + 1, row) };
            if gap > 0.0 {
                canvas.line(&[corner(column, row), end], Paint::stroke(Ink::Paper, 6.0));
            }
            canvas.line(&[corner(column, row), end], Paint::stroke(Ink::Text, 2.5).dashed(is_dashed));
        }
        Scale::across(&self.across, None, right - left, false).draw_across(&mut canvas, (left, right), None, bottom);
        for (row, name) in self.up.names.iter().enumerate().step_by((16.0 / high).ceil() as usize) {
            canvas.label((left - 7.0, corner(0, row).1 - high / 2.0), name, Font::TICK.at(Anchor::End), names);
        }
        let room = bottom + FOOT;
        canvas.upright_label(
            (8.0, (bottom / 2.0).max(Font::TICK.width(&self.up.title).min(room) / 2.0)),
            &self.up.title,
            Font::TICK,
            room,
        );
        shades.add_key(&mut canvas, left);
        canvas
    }
}
