//! The key to a chart's colors, in as many lines as it needs.

use crate::canvas::Point;
use crate::{Canvas, Font};

const LINE: f64 = 20.0;
const SWATCH: f64 = 28.0;

/// Draws each name after a sample, which `sample` draws around a point. Gives the height that was used.
pub(crate) fn legend(
    canvas: &mut Canvas,
    (left, top): Point,
    names: &[&str],
    mut sample: impl FnMut(&mut Canvas, usize, Point),
) -> f64 {
    let (mut x, mut y) = (left, top + LINE / 2.0);
    for (place, name) in names.iter().enumerate() {
        let width = Font::LABEL.width(name).min(canvas.width - left - SWATCH);
        if x > left && x + SWATCH + width > canvas.width {
            (x, y) = (left, y + LINE);
        }
        sample(canvas, place, (x + 11.0, y));
        canvas.label((x + SWATCH, y), name, Font::LABEL, width);
        x += SWATCH + width + 16.0;
    }
    if names.is_empty() { 0.0 } else { y + LINE / 2.0 - top }
}
