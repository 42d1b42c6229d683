//! From CSV text to a rectangle of cells, refusing rows that would be misread.

use std::ops::Range;

use minmaxer_diagnostics::{Diagnostic, FileId, Span};

use crate::decimal_marks::read_contents;
use crate::layout::{find_header, find_separator};
use crate::number::is_number;
use crate::rows::{Field, Row, split};
use crate::{Cell, Content, Grid};

/// Far above any table of a game, and about 200 MB of cells.
const MOST_CELLS: usize = 2_000_000;

/// Reads a table, finding its separator, its header and how it writes numbers.
///
/// The grid has a header at least, and every row is as long as that. A column may have an empty heading.
pub fn read_csv(file: FileId, text: &str) -> Result<Grid, Diagnostic> {
    let mistake = |place: Range<usize>, message: &str| Diagnostic::mistake(Span::new(file, place), message);
    let (separator, start) = find_separator(text);
    let split = split(text, start, separator, MOST_CELLS);
    if let Some(at) = split.unclosed_quote {
        return Err(mistake(at..at + 1, "this quote is never closed")
            .hint("end the cell with `\"`; a quote inside a quoted cell is written twice, as `\"\"`"));
    }
    let mut rows = split.rows;
    let fields: usize = rows.iter().map(|row| row.fields.len()).sum();
    rows.drain(..find_header(&rows));
    let Some((header, body)) = rows.split_first() else {
        return Err(mistake(0..0, "this file has no table in it")
            .hint("write the names of the columns on the first line, and one row on each line below"));
    };
    let columns = filled_columns(&rows);
    if fields.max(columns.len().saturating_mul(rows.len())) > MOST_CELLS {
        return Err(mistake(header.fields[0].place.clone(), "this table has more than 2,000,000 cells")
            .hint("keep only the rows and columns that the model needs"));
    }
    if let Some(field) = overflowing_field(header, body).or_else(|| shifted_field(header, body)) {
        return Err(mistake(field.place.clone(), "this row has more cells than the header")
            .related(Span::new(file, header.fields[header.reach() - 1].place.clone()), "the last column")
            .hint(overflow_hint(separator)));
    }
    let mut grid: Grid = rows.into_iter().map(|row| cells(file, row, &columns)).collect();
    read_contents(&mut grid, separator);
    match totals_label(&grid) {
        Some(label) => Err(mistake(label.span.range(), "this row adds up the others, so they would count twice")
            .hint("remove the row of totals; the model can `sum` a column")),
        None => Ok(grid),
    }
}

fn filled_columns(rows: &[Row]) -> Vec<usize> {
    let mut is_filled = vec![false; rows.iter().map(Row::reach).max().unwrap_or(0)];
    for row in rows {
        for (is_filled, field) in is_filled.iter_mut().zip(&row.fields) {
            *is_filled |= !field.text.is_empty();
        }
    }
    (0..is_filled.len()).filter(|&column| is_filled[column]).collect()
}

/// A spreadsheet pads the header out over remarks that have no heading, so only a longer row overflows.
fn overflowing_field<'a>(header: &Row, body: &'a [Row]) -> Option<&'a Field> {
    let headed = header.reach();
    let longer_rows = body.iter().filter(|row| row.fields.len() > header.fields.len());
    longer_rows.flat_map(|row| &row.fields[headed..]).find(|field| !field.text.is_empty())
}

/// An unquoted `1,200` pushes a number into a last column of remarks, and only an empty cell over the edge.
fn shifted_field<'a>(header: &Row, body: &'a [Row]) -> Option<&'a Field> {
    let last = header.fields.len() - 1;
    let (longer, regular): (Vec<&Row>, Vec<&Row>) = body.iter().partition(|row| row.fields.len() > last + 1);
    let ends_in_number = |row: &&Row| row.fields.get(last).is_some_and(|field| is_number(&field.text));
    if regular.is_empty() || regular.iter().any(ends_in_number) {
        return None;
    }
    longer.into_iter().find(ends_in_number).map(|row| &row.fields[last])
}

fn overflow_hint(separator: u8) -> String {
    match separator {
        b',' => "put quotes round a cell that holds a comma, as in `\"1,200\"`, or give the column a name".to_string(),
        b'\t' => "remove the extra tab, or give the column a name".to_string(),
        other => format!("put quotes round a cell that holds `{}`, or give the column a name", char::from(other)),
    }
}

/// The cells of the given columns, with their content still to be read. Missing ones lie at the row's end.
fn cells(file: FileId, mut row: Row, columns: &[usize]) -> Vec<Cell> {
    let end = row.fields.last().map_or(0, |field| field.place.end);
    let cell = |&column: &usize| {
        let (text, place) = match row.fields.get_mut(column) {
            Some(field) => (std::mem::take(&mut field.text), field.place.clone()),
            None => (String::new(), end..end),
        };
        Cell { text, content: Content::Empty, span: Span::new(file, place) }
    };
    columns.iter().map(cell).collect()
}

/// The word "Total" in a last row that does hold the sum of a column.
fn totals_label(grid: &Grid) -> Option<&Cell> {
    let [_, body @ .., last] = grid.as_slice() else { return None };
    let is_label = |cell: &&Cell| {
        let word = cell.text.trim_end_matches(':');
        ["total", "totals", "grand total", "sum"].iter().any(|label| word.eq_ignore_ascii_case(label))
    };
    let label = last.iter().find(is_label)?;
    let number = |cell: &Cell| match cell.content {
        Content::Whole(whole) => whole as f64,
        Content::Real(real) => real,
        _ => 0.0,
    };
    let is_sum = |(column, cell): (usize, &Cell)| {
        let sum: f64 = body.iter().map(|row| number(&row[column])).sum();
        (sum - number(cell)).abs() < 1e-9 * sum.abs()
    };
    (body.len() >= 2 && last.iter().enumerate().any(is_sum)).then_some(label)
}
