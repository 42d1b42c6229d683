//! Sheets as an `.xlsx` file, in the colors of Paul Tozour's "Decision Modeling and Optimization in Game Design".

use std::ops::Range;

use minmaxer_answers::{Member, Value};
use rust_xlsxwriter::{
    DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError,
};
use unicode_width::UnicodeWidthStr;

use super::{Cell, Datum, Role, Sheet};
use crate::printable::{printable_keeping, shortened};

/// Excel's limits, less the row of headings. A larger table goes on over more sheets.
const MOST_ROWS: usize = 1_048_575;
const MOST_COLUMNS: usize = 16_384;
/// In characters, each of which may count twice toward the 32,767 of a cell.
const LONGEST_TEXT: usize = 16_000;
/// A spreadsheet keeps 15 digits, so a longer whole number goes in as text.
const TOO_LONG_A_WHOLE: u64 = 1_000_000_000_000_000;
/// Columns are as wide as their cells in this many rows from the top.
const MEASURED_ROWS: usize = 500;

const ROLES: [Role; 7] =
    [Role::Heading, Role::Label, Role::Remark, Role::Given, Role::Decision, Role::Calculated, Role::Objective];

pub(super) fn workbook(sheets: &[Sheet]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // With the true date, the same answer would not give the same bytes.
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    for sheet in sheets {
        let Some((header, body)) = sheet.rows.split_first() else { continue };
        let width = sheet.rows.iter().map(Vec::len).max().unwrap_or(0);
        let mut count = 0;
        for first_row in (0..body.len().max(1)).step_by(MOST_ROWS) {
            for first_column in (0..width.max(1)).step_by(MOST_COLUMNS) {
                count += 1;
                let page = workbook.add_worksheet();
                page.set_name(if count > 1 { format!("{} {count}", sheet.name) } else { sheet.name.to_string() })?;
                let rows = std::iter::once(header).chain(body[first_row..].iter().take(MOST_ROWS));
                fill(page, rows, first_column..width.min(first_column + MOST_COLUMNS))?;
                if header.first().is_some_and(|cell| cell.role == Role::Heading) {
                    page.set_freeze_panes(1, 0)?.set_repeat_rows(0, 0)?;
                }
                page.set_print_fit_to_pages(1, 0);
            }
        }
    }
    workbook.save_to_buffer()
}

fn fill<'a>(
    page: &mut Worksheet,
    rows: impl Iterator<Item = &'a Vec<Cell>>,
    columns: Range<usize>,
) -> Result<(), XlsxError> {
    let formats = ROLES.map(format);
    let mut widths = vec![8; columns.len()];
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..).zip(cells.iter().skip(columns.start).take(columns.len())) {
            let format = &formats[cell.role as usize];
            let text = |text: &str| printable_keeping(&shortened(text, LONGEST_TEXT), &['\t', '\n']);
            match &cell.datum {
                Datum::Value(Value::None) => page.write_blank(row, column, format),
                Datum::Value(Value::Truth(truth)) => page.write_boolean_with_format(row, column, *truth, format),
                Datum::Value(Value::Real(real)) if real.is_finite() => {
                    page.write_number_with_format(row, column, real + 0.0, format)
                }
                Datum::Value(Value::Whole(whole) | Value::Member(Member::Row(whole) | Member::Seat(whole)))
                    if whole.unsigned_abs() < TOO_LONG_A_WHOLE =>
                {
                    page.write_number_with_format(row, column, *whole as f64, format)
                }
                Datum::Value(other) => write_text(page, row, column, text(&other.to_string()), format),
                Datum::Text(own) => write_text(page, row, column, text(own), format),
            }?;
            if (row as usize) < MEASURED_ROWS && cell.role != Role::Remark {
                let width = match &cell.datum {
                    Datum::Text(text) => text.width(),
                    Datum::Value(value) => value.to_string().width(),
                };
                widths[usize::from(column)] = width.clamp(widths[usize::from(column)], 60);
            }
        }
    }
    (0..).zip(widths).try_for_each(|(column, width)| page.set_column_width(column, width as f64 + 2.0).map(|_| ()))
}

/// Text that looks like a formula is marked, so that it stays text even after someone edits its cell.
fn write_text<'a>(
    page: &'a mut Worksheet,
    row: u32,
    column: u16,
    text: String,
    format: &Format,
) -> Result<&'a mut Worksheet, XlsxError> {
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        return page.write_string_with_format(row, column, text, &format.clone().set_quote_prefix());
    }
    page.write_string_with_format(row, column, text, format)
}

fn format(role: Role) -> Format {
    let plain = Format::new();
    match role {
        Role::Heading => plain.set_bold().set_border_bottom(FormatBorder::Thin).set_align(FormatAlign::Center),
        Role::Label | Role::Remark => plain,
        Role::Given => plain.set_background_color(0xBDD7EE),
        Role::Decision => plain.set_background_color(0xFFFF66).set_border(FormatBorder::Thin),
        Role::Calculated => plain.set_background_color(0xE7E6E6),
        Role::Objective => plain.set_background_color(0xFFC000).set_border(FormatBorder::Thin).set_bold(),
    }
}
