//! From CSV text, or the rows of a sheet, to a rectangle of cells, refusing rows that would be misread.

use std::ops::Range;

use minmaxer_diagnostics::{Diagnostic, FileId, Span};

use crate::decimal_marks::{quoted, read_contents};
use crate::layout::{find_header, find_separator};
use crate::number::is_number;
use crate::rows::{Field, Row, split};
use crate::saved::MOST_CELLS;
use crate::{Cell, Content, Grid, Table};

/// More rows with such a word than this are no totals, and each would take a pass over the table.
const MOST_TOTALS_TRIED: usize = 8;

/// Reads a table, finding its separator, its header and how it writes numbers.
pub fn read_csv(file: FileId, text: &str) -> Result<Table, Diagnostic> {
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
    table(file, rows, separator)
}

/// The rows start with the header. Where nothing shows what a mark means, a point starts decimals only between commas.
pub(crate) fn table(file: FileId, mut rows: Vec<Row>, separator: u8) -> Result<Table, Diagnostic> {
    let mut columns = filled_columns(&rows);
    let is_filled = |row: &Row, column: usize| row.fields.get(column).is_some_and(|field| !field.text.is_empty());
    // Left of the first heading are the rows' names, or else remarks in the margin.
    let margin = columns.iter().take_while(|&&column| !is_filled(&rows[0], column)).count();
    let has_names =
        margin > 0 && 2 * rows.iter().filter(|row| is_filled(row, columns[margin - 1])).count() >= rows.len();
    columns.drain(..margin - usize::from(has_names));
    let is_own = |&column: &usize| column == columns[0] || is_filled(&rows[0], column);
    let own: Vec<usize> = columns.iter().copied().filter(is_own).collect();
    rows.retain(|row| own.iter().any(|&column| is_filled(row, column)));
    let warnings = lone_cell(&rows).map(|field| {
        Diagnostic::warning(
            field.span(file),
            format!("{} stands apart, but counts as a row of the table", quoted(&field.text)),
        )
        .hint("if it is a remark, move it to a column with no heading; if it is a row, fill in another of its cells")
    });
    let mut grid: Grid = rows.into_iter().map(|row| cells(file, row, &columns)).collect();
    read_contents(&mut grid, separator);
    match totals_label(&grid) {
        Some(label) => Err(Diagnostic::mistake(label.span, "this row adds up the others, so they would count twice")
            .hint("remove the row of totals; the model can `sum` a column")),
        None => Ok(Table { grid, warnings: warnings.into_iter().collect() }),
    }
}

/// The one cell of a row below an empty line, where most rows have more. It may be a remark or a heading.
fn lone_cell(rows: &[Row]) -> Option<&Field> {
    let is_lone = |row: &&Row| row.filled().count() == 1;
    let lone = rows[1..].iter().filter(is_lone);
    let is_rare = 2 * lone.clone().count() < rows.len() - 1;
    lone.filter(|row| is_rare && row.follows_gap).find_map(|row| row.filled().next())
}

pub(crate) fn is_total_label(text: &str) -> bool {
    const LABELS: [&str; 15] = [
        "total",
        "totals",
        "grand total",
        "subtotal",
        "sum",
        "average",
        "summe",
        "gesamt",
        "totale",
        "totaal",
        "somme",
        "suma",
        "итого",
        "合計",
        "合计",
    ];
    LABELS.contains(&text.trim_end_matches(':').to_lowercase().as_str())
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
        let field = row.fields.get_mut(column).map_or(Field { place: end..end, ..Field::default() }, std::mem::take);
        Cell { span: field.span(file), text: field.text, content: field.content, origin: field.origin }
    };
    columns.iter().map(cell).collect()
}

/// A word such as "Total" in a row that does hold the sum or the mean of a column: of the rows above it, or of all below.
fn totals_label(grid: &Grid) -> Option<&Cell> {
    let body = grid.get(1..)?;
    let number = |cell: &Cell| match cell.content {
        Content::Whole(whole) => whole as f64,
        Content::Real(real) => real,
        _ => 0.0,
    };
    let labels =
        body.iter().enumerate().filter_map(|(at, row)| Some((at, row.iter().find(|cell| is_total_label(&cell.text))?)));
    labels.take(MOST_TOTALS_TRIED).find_map(|(at, label)| {
        let others = if at == 0 { &body[1..] } else { &body[..at] };
        let is_mean = label.text.to_lowercase().starts_with("average");
        let sums_up = |(column, cell): (usize, &Cell)| {
            let sum: f64 = others.iter().map(|row| number(&row[column])).sum();
            // A mean is saved with only the digits that were shown.
            let (wanted, slack) = if is_mean { (sum / others.len() as f64, 1e-3) } else { (sum, 1e-9) };
            (wanted - number(cell)).abs() < slack * wanted.abs()
        };
        // "Average" is also a fair name for the middle one of three.
        let is_placed = !is_mean || at + 1 == body.len();
        (others.len() >= 2 && is_placed && body[at].iter().enumerate().any(sums_up)).then_some(label)
    })
}
