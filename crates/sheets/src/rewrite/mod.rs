//! Puts new values into a model or a CSV file, written the way that the old ones were. All other bytes stay.

mod style;

use std::ops::Range;

use crate::decimal_marks::mark_of;
use crate::decode::Decoded;
use crate::layout::{find_header, find_separator};
use crate::number::Mark;
use crate::rows::{Row, split};
use crate::saved::MOST_CELLS;

#[derive(Clone, Debug, PartialEq)]
pub enum Written {
    Whole(i64),
    Real(f64),
    Truth(bool),
    /// Goes in as it is.
    Word(String),
}

/// Where a value goes, in the text that `decode` gives.
#[derive(Clone, Debug, PartialEq)]
pub enum Spot {
    /// What follows the `=` of a `param`.
    Expression(Range<usize>),
    /// A cell of a table in a model. In a row that stops short it is the last cell, with `beyond` more to go.
    Inline { cell: Range<usize>, beyond: usize },
    /// A cell of a CSV file, and the heading of its column.
    Csv { cell: Range<usize>, heading: Range<usize> },
}

pub struct Rewritten {
    pub bytes: Vec<u8>,
    pub lines: Vec<ChangedLine>,
}

pub struct ChangedLine {
    /// From 1.
    pub number: usize,
    pub before: String,
    pub after: String,
}

type Edit = (Range<usize>, String);

/// No two values may have the same spot. The error completes the sentence "cannot change `x.csv`: ...".
pub fn rewrite(bytes: &[u8], values: &[(Spot, Written)]) -> Result<Rewritten, String> {
    let file = Decoded::new(bytes)?;
    let text = file.tidy();
    let csv = values.iter().any(|(spot, _)| matches!(spot, Spot::Csv { .. })).then(|| Csv::new(&text));
    let (mut edits, mut additions) = (Vec::new(), Vec::new());
    for (spot, value) in values {
        let in_model = |old: &Range<usize>| style::like(&text[old.clone()], value, Mark::Point, true);
        match (spot, &csv) {
            (Spot::Expression(old) | Spot::Inline { cell: old, beyond: 0 }, _) => {
                edits.push(aligned(&text, old.clone(), in_model(old)));
            }
            (Spot::Inline { cell, beyond }, _) => {
                additions.push((cell.end, *beyond, " | ".to_string(), in_model(&(0..0))))
            }
            (Spot::Csv { cell, heading }, Some(csv)) => match csv.edit(&text, cell, heading, value)? {
                (0, (old, new)) => edits.push(aligned(&text, old, new)),
                (beyond, (end, new)) => additions.push((end.end, beyond, char::from(csv.separator).to_string(), new)),
            },
            (Spot::Csv { .. }, None) => {}
        }
    }
    additions.sort();
    let mut reached = (0, 0);
    for (at, beyond, separator, new) in additions {
        let already = if reached.0 == at { reached.1 } else { 0 };
        edits.push((at..at, separator.repeat(beyond - already) + &new));
        reached = (at, beyond);
    }
    edits.retain(|(old, new)| text[old.clone()] != *new);
    edits.sort_by_key(|(old, _)| (old.start, old.end));
    if edits.windows(2).any(|pair| pair[0].0.end > pair[1].0.start) {
        return Err("two of the new values would go in one place".to_string());
    }
    Ok(Rewritten { bytes: file.edited(&edits)?, lines: changed_lines(&text, &edits) })
}

struct Csv {
    separator: u8,
    /// The header first.
    rows: Vec<Row>,
    mark: Mark,
}

impl Csv {
    fn new(text: &str) -> Csv {
        let (separator, start) = find_separator(text);
        let mut rows = split(text, start, separator, MOST_CELLS).rows;
        rows.drain(..find_header(&rows));
        let mark = mark_of(rows.iter().skip(1).flat_map(|row| &row.fields).map(|field| field.text.as_str()));
        Csv { separator, mark: mark.unwrap_or(if separator == b';' { Mark::Comma } else { Mark::Point }), rows }
    }

    /// How many cells the row lacks up to this one, and the edit. For a cell that is lacking, it is at the row's end.
    fn edit(
        &self,
        text: &str,
        cell: &Range<usize>,
        heading: &Range<usize>,
        value: &Written,
    ) -> Result<(usize, Edit), String> {
        let column =
            self.rows.first().and_then(|header| header.fields.iter().position(|field| field.place == *heading));
        let row = self.rows.partition_point(|row| row.fields[0].place.start <= cell.start).checked_sub(1);
        let (column, row) = column.zip(row).ok_or("it has changed since it was read")?;
        let fields = &self.rows[row].fields;
        let field = fields.get(column);
        // An empty cell is written like the nearest one above it.
        let mut above = self.rows[1..=row].iter().rev().filter_map(|row| row.fields.get(column));
        let example = above.find(|field| !field.text.is_empty()).map_or("", |field| &field.text);
        let new = style::like(example, value, self.mark, self.separator == b',' && self.mark == Mark::Point);
        let quoted = new.replace('"', "\"\"");
        let new = match field {
            Some(field) if field.is_quoted => quoted,
            _ if new.contains([char::from(self.separator), '"', '\n']) => format!("\"{quoted}\""),
            _ => new,
        };
        let Some(field) = field else {
            let last = &fields[fields.len() - 1];
            let rest = &text[last.place.end..];
            let end = last.place.end + if last.is_quoted { rest.find('"').map_or(0, |at| at + 1) } else { 0 };
            return Ok((column + 1 - fields.len(), (end..end, new)));
        };
        Ok((0, (field.place.clone(), new)))
    }
}

/// The edit, with the spaces beside it grown or shrunk where they keep what follows in line with its neighbors.
fn aligned(text: &str, old: Range<usize>, new: String) -> Edit {
    let line = line_at(text, old.clone());
    let after = text[old.end..line.end].bytes().take_while(|&byte| byte == b' ').count();
    let before = text[line.start..old.start].bytes().rev().take_while(|&byte| byte == b' ').count();
    let (old_width, new_width) = (text[old.clone()].chars().count(), new.chars().count());
    let column = text[line.start..old.end + after].chars().count();
    let next = text[old.end + after..line.end].chars().next();
    let neighbors = [text[..line.start].rsplit('\n').nth(1), text[line.end..].split('\n').nth(1)];
    let is_in_line = next.is_some() && neighbors.iter().flatten().any(|other| other.chars().nth(column) == next);
    let spaces = |had: usize| " ".repeat((had + old_width).saturating_sub(new_width).max(1));
    if old.is_empty() && after + before > 0 {
        let room = (before + after).saturating_sub(new_width + 1).max(usize::from(next.is_some()));
        (old.start - before..old.end + after, format!(" {new}{}", " ".repeat(if next.is_some() { room } else { 0 })))
    } else if before > 1 && after <= 1 {
        (old.start - before..old.end, spaces(before) + &new)
    } else if next.is_some() && (after > 1 || (after == 1 && is_in_line)) {
        (old.start..old.end + after, new + &spaces(after))
    } else {
        (old, new)
    }
}

/// The whole lines that `place` touches, without the last line end.
fn line_at(text: &str, place: Range<usize>) -> Range<usize> {
    let start = text[..place.start].rfind('\n').map_or(0, |at| at + 1);
    start..text[place.end..].find('\n').map_or(text.len(), |length| place.end + length)
}

fn changed_lines(text: &str, edits: &[Edit]) -> Vec<ChangedLine> {
    let (mut number, mut counted) = (1, 0);
    let changed = |edits: &[Edit]| {
        let line = line_at(text, edits[0].0.start..edits[edits.len() - 1].0.end);
        number += text[counted..line.start].matches('\n').count();
        counted = line.start;
        let moved = edits.iter().map(|(old, new)| (old.start - line.start..old.end - line.start, new.clone()));
        let before = &text[line.clone()];
        ChangedLine { number, before: before.to_string(), after: crate::xml::edited(before, moved.collect()) }
    };
    edits.chunk_by(|one, next| !text[one.0.end..next.0.start].contains('\n')).map(changed).collect()
}
