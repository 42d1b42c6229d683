//! One row for each name, each on a scale of its own: where a value lies beside what is wanted of it, or beside
//! where it was.

use crate::scale::extent;
use crate::{Anchor, Canvas, Chart, Font, Ink, Paint};

const ROW: f64 = 44.0;

#[derive(Clone, Debug, Default)]
pub struct Gauges {
    pub rows: Vec<Gauge>,
}

#[derive(Clone, Debug, Default)]
pub struct Gauge {
    pub name: String,
    /// The least and the most that the value can be. An end that is infinite runs off the scale.
    pub value: (f64, f64),
    pub before: Option<(f64, f64)>,
    /// What is wanted or allowed, which is tinted.
    pub zone: Option<(f64, f64)>,
    /// Values to name under the scale. Those that would run into an earlier one are left out, and one with no name
    /// only widens the scale.
    pub ticks: Vec<(f64, String)>,
    pub words: String,
    pub ink: Ink,
}

impl Chart for Gauges {
    fn draw(&self, width: f64) -> Canvas {
        let mut canvas = Canvas::new(width, self.rows.len() as f64 * ROW);
        let names = Font::LABEL.widest(self.rows.iter().map(|row| &row.name)).clamp(0.25 * width, 0.4 * width);
        let words = Font::LABEL.widest(self.rows.iter().map(|row| &row.words)).min(0.28 * width);
        for (place, row) in self.rows.iter().enumerate() {
            let y = place as f64 * ROW + 14.0;
            canvas.label((0.0, y), &row.name, Font::LABEL, names);
            canvas.label((width - words, y), &row.words, Font::LABEL, words);
            draw_gauge(&mut canvas, row, (names + 18.0, width - words - 18.0), y);
        }
        canvas
    }
}

fn draw_gauge(canvas: &mut Canvas, row: &Gauge, (left, right): (f64, f64), y: f64) {
    let ends = [Some(row.value), row.before, row.zone].into_iter().flatten().flat_map(|own| [own.0, own.1]);
    let (low, high) = extent(ends.chain(row.ticks.iter().map(|tick| tick.0))).unwrap_or_default();
    let x = |value: f64| {
        let share =
            if low == high && value == low { 0.5 } else { (value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0) };
        left + (0.12 + 0.76 * share).clamp(0.0, 1.0) * (right - left)
    };
    canvas.line(&[(left, y), (right, y)], Paint::stroke(Ink::Rule, 1.0));
    if let Some((from, to)) = row.zone {
        canvas.rectangle((x(from), y - 8.0), (x(to), y + 8.0), 0.0, Paint::wash(Ink::Green, 0.2));
        for end in [from, to].into_iter().filter(|end| end.is_finite()) {
            canvas.line(&[(x(end), y - 9.0), (x(end), y + 9.0)], Paint::stroke(Ink::Text, 1.2));
        }
    }
    for (range, ink, is_hollow) in
        row.before.map(|own| (own, Ink::Grey, true)).into_iter().chain([(row.value, row.ink, false)])
    {
        canvas.line(&[(x(range.0), y), (x(range.1), y)], Paint::stroke(ink, 4.0));
        if range.0.is_finite() && range.1.is_finite() {
            canvas.marker((x(range.0.midpoint(range.1)), y), 5.0, ink, is_hollow);
        }
    }
    let (font, mut taken) = (Font::TICK.at(Anchor::Middle), Vec::<(f64, f64)>::new());
    for (value, label) in row.ticks.iter().filter(|tick| tick.0.is_finite() && !tick.1.is_empty()) {
        let half = font.width(label).min(140.0) / 2.0;
        if taken.iter().all(|other| (other.0 - x(*value)).abs() > other.1 + half + 6.0) {
            canvas.label((x(*value), y + 18.0), label, font, 140.0);
            taken.push((x(*value), half));
        }
    }
}
