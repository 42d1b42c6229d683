//! One row for each name, on a shared axis: bars, or dots with their intervals.

use crate::scale::{FOOT, Scale, extent};
use crate::{Anchor, Axis, Canvas, Chart, Font, Ink, Paint, Unit};

const ROW: f64 = 25.0;

#[derive(Clone, Debug, Default)]
pub struct Ranking {
    /// If it has zero, the values are bars from there.
    pub axis: Axis,
    pub rows: Vec<Rank>,
    /// A value to compare with, such as that of a fair game.
    pub reference: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct Rank {
    pub name: String,
    /// If it is not finite, only the words show.
    pub value: f64,
    pub range: Option<(f64, f64)>,
    /// The value as it is written beside the row.
    pub words: String,
    pub ink: Ink,
    pub is_hollow: bool,
}

impl Chart for Ranking {
    fn draw(&self, width: f64) -> Canvas {
        let bottom = self.rows.len() as f64 * ROW + 4.0;
        let mut canvas = Canvas::new(width, bottom + FOOT);
        let names = Font::LABEL.widest(self.rows.iter().map(|row| &row.name)).min(0.34 * width);
        let words = Font::TICK.widest(self.rows.iter().map(|row| &row.words)).min(0.32 * width);
        let (left, right) = ((names + 14.0).round(), (width - words - 16.0).round());
        let values =
            self.rows.iter().flat_map(|row| row.range.iter().flat_map(|own| [own.0, own.1]).chain([row.value]));
        let ends = extent(values.chain(self.reference));
        // A large share is best seen against the whole.
        let is_share = self.axis.has_zero && self.axis.unit == Unit::Percent;
        let ends = ends
            .map(|(low, high)| if is_share && low >= 0.0 && high > 0.3 { (low, high.max(1.0)) } else { (low, high) });
        let scale = Scale::across(&self.axis, ends, (right - left).min(340.0), true);
        let x = |value: f64| left + scale.share(value) * (right - left);
        scale.draw_across(&mut canvas, (left, right), Some(0.0), bottom);
        if let Some(at) = self.reference.or(self.axis.has_zero.then_some(0.0)) {
            let paint = Paint::stroke(Ink::Muted, 1.0).dashed(self.reference.is_some());
            canvas.line(&[(x(at), 0.0), (x(at), bottom)], paint);
        }
        for (place, row) in self.rows.iter().enumerate() {
            let y = (place as f64 + 0.5) * ROW + 2.0;
            canvas.label((left - 12.0, y), &row.name, Font::LABEL.at(Anchor::End), names);
            canvas.label((right + 14.0, y), &row.words, Font::TICK.inked(Ink::Text), words);
            if !row.value.is_finite() {
                continue;
            }
            if self.axis.has_zero && row.value != 0.0 {
                let paint =
                    if row.is_hollow { Paint::wash(row.ink, 0.2).edged(row.ink, 1.0) } else { Paint::fill(row.ink) };
                let end = x(0.0) + row.value.signum() * (x(row.value) - x(0.0)).abs().max(1.0);
                canvas.rectangle((x(0.0), y - 8.0), (end, y + 8.0), 0.0, paint);
            }
            if let Some((low, high)) = row.range {
                let paint = Paint::stroke(if self.axis.has_zero { Ink::Text } else { row.ink }, 1.5);
                canvas.line(&[(x(low), y), (x(high), y)], paint);
                [low, high].iter().for_each(|&end| canvas.line(&[(x(end), y - 4.0), (x(end), y + 4.0)], paint));
            }
            if !self.axis.has_zero {
                canvas.marker((x(row.value), y), 4.5, row.ink, row.is_hollow);
            }
        }
        canvas
    }
}
