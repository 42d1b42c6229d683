//! Whether a file's `1,234` is over a thousand or just over one, decided from its other cells.

use crate::cell::read_word;
use crate::number::{Mark, currency_of, is_number, read_number};
use crate::{Cell, Content, Grid};

/// Fills in the content of every cell that has none yet, from its text.
pub(crate) fn read_contents(grid: &mut Grid, separator: u8) {
    let Some((header, body)) = grid.split_first() else { return };
    let columns: Vec<Evidence> =
        (0..header.len()).map(|at| Evidence::of(body.iter().filter_map(|row| unread(&row[at])))).collect();
    let file = Evidence {
        point: columns.iter().find_map(|column| column.point.clone()),
        comma: columns.iter().find_map(|column| column.comma.clone()),
    };
    let currencies: Vec<Option<String>> =
        (0..header.len()).map(|at| body.iter().find_map(|row| currency_of(&row[at].text)).map(String::from)).collect();
    for row in grid {
        for ((cell, column), first) in row.iter_mut().zip(&columns).zip(&currencies) {
            let Some(text) = unread(cell) else { continue };
            cell.content = match first.as_deref().and_then(|first| Some((first, currency_of(text)?))) {
                Some((first, own)) if first != own => Content::Doubtful {
                    why: format!("`{text}` is in another currency than the `{first}` above it"),
                    hint: "write every amount of a column in one currency".to_string(),
                },
                _ => content(text, column, &file, separator),
            };
        }
    }
}

fn unread(cell: &Cell) -> Option<&str> {
    (cell.content == Content::Empty && !cell.text.is_empty()).then_some(&cell.text)
}

/// The mark that most of those cells which show one start their decimals with.
pub(crate) fn mark_of<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Mark> {
    let lead: i64 = cells.filter_map(shown_mark).map(|mark| if mark == Mark::Point { 1 } else { -1 }).sum();
    (lead != 0).then_some(if lead > 0 { Mark::Point } else { Mark::Comma })
}

/// Money seldom has three decimals, so `$1,200` and `1.200 €`, each in the style of its home, are over a thousand.
fn shown_mark(text: &str) -> Option<Mark> {
    match (read_number(text, Mark::Point), read_number(text, Mark::Comma)) {
        (Some(_), None) => Some(Mark::Point),
        (None, Some(_)) => Some(Mark::Comma),
        (one, other) if one == other => None,
        _ => match currency_of(text)? {
            "€" | "R$" | "₺" | "₫" | "kr" | "kr." => text.contains('.').then_some(Mark::Comma),
            "$" | "US$" | "£" | "¥" | "￥" | "₹" | "₩" => text.contains(',').then_some(Mark::Point),
            _ => None,
        },
    }
}

/// For each mark, the first cell that is a number only if that mark starts the decimals.
#[derive(Default)]
struct Evidence {
    point: Option<String>,
    comma: Option<String>,
}

impl Evidence {
    /// A column of remarks proves nothing, even if one of them is `1,2`.
    fn of<'a>(column: impl Iterator<Item = &'a str>) -> Self {
        let mut evidence = Self::default();
        let (mut numbers, mut words) = (0, 0);
        for text in column {
            if !is_number(text) {
                words += 1;
                continue;
            }
            match shown_mark(text) {
                Some(Mark::Point) if evidence.point.is_none() => evidence.point = Some(quoted(text)),
                Some(Mark::Comma) if evidence.comma.is_none() => evidence.comma = Some(quoted(text)),
                _ => {}
            }
            numbers += 1;
        }
        if numbers > words { evidence } else { Self::default() }
    }
}

fn content(text: &str, column: &Evidence, file: &Evidence, separator: u8) -> Content {
    match (read_number(text, Mark::Point), read_number(text, Mark::Comma)) {
        (None, None) => read_word(text),
        (Some(number), None) => number,
        // Beside `2.5`, `1,20` may as well be a slip for `1,200`.
        (None, Some(number)) => match &column.point {
            Some(point) => Content::Doubtful {
                why: format!("`{text}` and {point} in the same column disagree on whether a comma starts decimals"),
                hint: "write every number of the table with a decimal point, or every one with a comma".to_string(),
            },
            None => number,
        },
        (Some(with_point), Some(with_comma)) if with_point == with_comma => with_point,
        (Some(with_point), Some(with_comma)) => match (&file.point, &file.comma) {
            (Some(_), None) => with_point,
            (None, Some(_)) => with_comma,
            (None, None) if separator == b',' => with_point,
            (None, None) => two_readings(text, "no other number in the file shows which"),
            (Some(point), Some(comma)) => two_readings(text, &format!("the file has both {point} and {comma}")),
        },
    }
}

/// For a number with one mark and three digits after it.
fn two_readings(text: &str, reason: &str) -> Content {
    let mark = if text.contains(',') { "comma" } else { "point" };
    let ungrouped = text.replace([',', '.'], "");
    let (figures, unit) = text.split_at(text.trim_end_matches(|letter: char| !letter.is_ascii_digit()).len());
    Content::Doubtful {
        why: format!("the {mark} in `{text}` could group thousands or start decimals, and {reason}"),
        hint: format!("write `{ungrouped}` for thousands, or `{figures}0{unit}` for decimals"),
    }
}

/// Cut short, since every doubtful cell of the file repeats it.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(30) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
