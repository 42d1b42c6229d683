//! The leading measure of a sweep: a curve over one path, or a grid over two. A point shows its answer's letter.

use minmaxer_answers::{Axis, Named, Point, Sweep, Value};
use unicode_width::UnicodeWidthStr;

use super::flips::setting_words;
use super::{Legend, rows_table};
use crate::text::layout::{Block, INDENT, headed};
use crate::text::words::{as_value, rounded};

const HEIGHT: usize = 10;
const WIDTH: usize = 72;
/// In characters, between neighbors.
const WIDEST_STEP: usize = 6;
const MOST_GRID_COLUMNS: usize = 40;

pub(super) fn chart(sweep: &Sweep, legend: &Legend) -> Block {
    let Some(name) = sweep.leading_measure() else { return Vec::new() };
    match &sweep.axes[..] {
        [axis] => headed(&format!("{name} by {}", axis.path), curve(sweep, axis, name, legend).unwrap_or_default()),
        [down, across] if across.values.len() <= MOST_GRID_COLUMNS => headed(
            &format!("{name} by {} (down) and {} (across)", down.path, across.path),
            grid(sweep, across, name, legend),
        ),
        _ => Vec::new(),
    }
}

fn height(point: &Point, name: &str) -> Option<f64> {
    point.measure(name)?.value.number()
}

/// `None` if it would show nothing that the table does not.
fn curve(sweep: &Sweep, axis: &Axis, name: &str, legend: &Legend) -> Option<Block> {
    let heights = || sweep.points.iter().filter_map(|point| height(point, name));
    let (low, high) = (heights().reduce(f64::min)?, heights().reduce(f64::max)?);
    let (count, [bottom, top]) = (sweep.points.len(), [low, high].map(|end| rounded(end, 4).to_string()));
    if count < 3 || rounded(low, 9) == rounded(high, 9) {
        return None;
    }
    let width = (WIDEST_STEP * (count - 1)).min(if count > WIDTH { WIDTH } else { WIDTH / (count - 1) * (count - 1) });
    // Numbers in order stand where they belong, and other values side by side.
    let places: Option<Vec<f64>> = axis.values.iter().map(Value::number).collect();
    let places = places.filter(|all| all[0] != all[count - 1] && (all.is_sorted() || all.iter().rev().is_sorted()));
    let places = places.unwrap_or_else(|| (0..count).map(|at| at as f64).collect());
    let mut rows = vec![vec![' '; width + 1]; HEIGHT];
    for (point, place) in sweep.points.iter().zip(&places) {
        let Some(own) = height(point, name) else { continue };
        let row = ((high - own) / (high - low) * (HEIGHT - 1) as f64).round() as usize;
        let column = ((place - places[0]) / (places[count - 1] - places[0]) * width as f64).round() as usize;
        rows[row.min(HEIGHT - 1)][column.min(width)] = legend.letter(point).unwrap_or('*');
    }
    let margin = top.len().max(bottom.len());
    let line = |(at, row): (usize, &Vec<char>)| {
        let label = if at == 0 {
            &top
        } else if at == HEIGHT - 1 {
            &bottom
        } else {
            ""
        };
        format!("{INDENT}{label:>margin$} | {}", String::from_iter(row))
    };
    let mut lines: Block = rows.iter().enumerate().map(line).collect();
    let [first, last] = [0, count - 1].map(|at| setting_words(sweep, &axis.path, &axis.values[at]));
    let gap = " ".repeat((width + 1).saturating_sub(first.width() + last.width()).max(1));
    lines.push(format!("{INDENT}{:margin$} +{}", "", "-".repeat(width + 2)));
    lines.push(format!("{INDENT}{:margin$}   {first}{gap}{last}", ""));
    Some(lines)
}

fn grid(sweep: &Sweep, across: &Axis, name: &str, legend: &Legend) -> Block {
    let cell = |point: &Point| -> Named {
        let own = height(point, name).map(|own| rounded(own, 4));
        let shown = match (own, legend.letter(point)) {
            (Some(own), None) => own,
            (own, letter) => {
                as_value(format!("{} {}", letter.unwrap_or('?'), own.map_or(String::new(), |own| own.to_string())))
            }
        };
        (setting_words(sweep, &across.path, &point.set[1].1), shown)
    };
    let row = |points: &[Point]| {
        let (path, value) = &points[0].set[0];
        std::iter::once((String::new(), as_value(setting_words(sweep, path, value))))
            .chain(points.iter().map(cell))
            .collect()
    };
    rows_table(&Vec::from_iter(sweep.points.chunks(across.values.len()).map(row)))
}
