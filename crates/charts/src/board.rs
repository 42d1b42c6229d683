//! A board of squares or hexagons, with what is on each.

use crate::scale::extent;
use crate::shading::Shades;
use crate::{Anchor, Canvas, Chart, Fill, Font, Ink, Paint, Shading};

/// How far apart the rows of hexagons are, if the columns are 1 apart.
const HEX_ROW: f64 = 0.866;
const MOST_TIPS: usize = 900;
/// For the numbers of the rows and columns.
const MARGIN: f64 = 22.0;

#[derive(Clone, Debug, Default)]
pub struct Board {
    /// Each row then lies half a cell further right than the one above.
    pub is_hex: bool,
    pub cells: Vec<BoardCell>,
    pub shading: Shading,
}

#[derive(Clone, Debug, Default)]
pub struct BoardCell {
    pub x: i64,
    /// Down the page.
    pub y: i64,
    pub fill: Fill,
    /// Ways to write what is there, the longest first. The first that fits in all cells is used.
    pub words: Vec<String>,
    pub tip: String,
    pub is_ringed: bool,
}

impl Chart for Board {
    fn draw(&self, width: f64) -> Canvas {
        let (skew, row) = if self.is_hex { (0.5, HEX_ROW) } else { (0.0, 1.0) };
        let place = |cell: &BoardCell| (cell.x as f64 + skew * cell.y as f64, row * cell.y as f64);
        let (left, right) = extent(self.cells.iter().map(|cell| place(cell).0)).unwrap_or_default();
        let (top, bottom) = extent(self.cells.iter().map(|cell| place(cell).1)).unwrap_or_default();
        let (across, down) = (right - left + 1.0, bottom - top + 1.0 / row);
        let wanted = Font::LABEL.widest(self.cells.iter().filter_map(|cell| cell.words.first())) + 12.0;
        let size = wanted.clamp(44.0, 84.0).min((width - MARGIN - 2.0) / across).min(560.0 / down);
        let middle = |cell: &BoardCell| {
            (MARGIN + (place(cell).0 - left + 0.5) * size, MARGIN + (place(cell).1 - top + 0.5 / row) * size)
        };
        let mut canvas = Canvas::new(width, MARGIN + down * size + 2.0);
        let shades = Shades::new(&self.shading, self.cells.iter().map(|cell| cell.fill));
        let font = Font { size: (size / 3.0).clamp(9.0, 13.0), ..Font::LABEL.at(Anchor::Middle) };
        let fits = |way: &usize| font.widest(self.cells.iter().filter_map(|cell| cell.words.get(*way))) + 4.0 <= size;
        let way = (0..4).find(fits).filter(|_| size >= 12.0);
        for cell in &self.cells {
            let ((x, y), (paint, ink)) = (middle(cell), shades.of(cell.fill));
            canvas.tipped(if self.cells.len() <= MOST_TIPS { &cell.tip } else { "" }, |canvas| {
                self.outline(canvas, (x, y), size / 2.0 - (size / 40.0).min(1.0), paint);
                if let Some(words) = way.and_then(|way| cell.words.get(way)) {
                    canvas.text((x, y), words, font.inked(ink));
                }
            });
        }
        for cell in self.cells.iter().filter(|cell| cell.is_ringed) {
            self.outline(&mut canvas, middle(cell), size / 2.0, Paint::stroke(Ink::Bad, 3.0));
        }
        self.number(&mut canvas, middle, size);
        shades.add_key(&mut canvas, MARGIN);
        canvas
    }
}

impl Board {
    fn outline(&self, canvas: &mut Canvas, (x, y): (f64, f64), half: f64, paint: Paint) {
        if !self.is_hex {
            return canvas.rectangle((x - half, y - half), (x + half, y + half), (half / 6.0).floor(), paint);
        }
        let corners = [(0.0, -2.0), (1.0, -1.0), (1.0, 1.0), (0.0, 2.0), (-1.0, 1.0), (-1.0, -1.0)];
        canvas.polygon(&corners.map(|(across, down)| (x + across * half, y + down * half / 2.0 / HEX_ROW)), paint);
    }

    /// Writes `y` before each row, and `x` above the top row.
    fn number(&self, canvas: &mut Canvas, middle: impl Fn(&BoardCell) -> (f64, f64), size: f64) {
        let font = Font { size: 10.0, ..Font::TICK.at(Anchor::Middle) };
        let stride = (20.0 / size).ceil().max(1.0) as i64;
        let taken = std::collections::BTreeSet::from_iter(self.cells.iter().map(|cell| (cell.x, cell.y)));
        let top = self.cells.iter().map(|cell| cell.y).min();
        for cell in &self.cells {
            let (x, y) = middle(cell);
            if cell.y % stride == 0 && !taken.contains(&(cell.x - 1, cell.y)) {
                canvas.text((x - size / 2.0 - 10.0, y), &cell.y.to_string(), font);
            }
            if cell.x % stride == 0 && Some(cell.y) == top {
                let rise = if self.is_hex { size / 2.0 / HEX_ROW } else { size / 2.0 };
                canvas.text((x, y - rise - 9.0), &cell.x.to_string(), font);
            }
        }
    }
}
