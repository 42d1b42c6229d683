//! How a CSV file is laid out: what separates its cells, and which row is the header.

use crate::cell::{is_space, trim};
use crate::number::is_number;
use crate::rows::{Row, split};

/// In order of preference on a tie: commas turn up inside cells far more often than tabs and semicolons do.
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];
/// The separator is judged on about this many fields from the top.
const SAMPLED_FIELDS: usize = 5000;
const MOST_TITLE_ROWS: usize = 20;

/// The separator, and the byte at which the rows start.
pub(crate) fn find_separator(text: &str) -> (u8, usize) {
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let first_line = text[start..].split(['\n', '\r']).next().unwrap_or("");
    if let Some(separator) = declared_separator(first_line) {
        return (separator, start + first_line.len());
    }
    let samples = SEPARATORS.map(|separator| (separator, split(text, start, separator, SAMPLED_FIELDS).rows));
    // A wrong separator makes fewer fields and so samples more rows, which must not count for it.
    let sampled_to = |rows: &[Row]| {
        let is_cut = rows.iter().map(|row| row.fields.len()).sum::<usize>() > SAMPLED_FIELDS;
        rows.last().and_then(|row| row.fields.last()).filter(|_| is_cut).map_or(text.len(), |field| field.place.end)
    };
    let end = samples.iter().map(|(_, rows)| sampled_to(rows)).min().unwrap_or(0);
    let mut best = (b',', (0, 0));
    for (separator, rows) in &samples {
        let fit = fit(&rows[find_header(rows)..], end);
        if fit > best.1 {
            best = (*separator, fit);
        }
    }
    (best.0, start)
}

/// Excel's `sep=;`, which may have been quoted or padded by a later save.
fn declared_separator(line: &str) -> Option<u8> {
    let (key, value) = line.trim_start_matches(|letter| letter == '"' || is_space(letter)).split_once('=')?;
    let separator = *value.as_bytes().first().filter(|byte| byte.is_ascii_punctuation() || **byte == b'\t')?;
    let is_alone = trim(&value[1..]).bytes().all(|byte| byte == b'"' || SEPARATORS.contains(&byte));
    (key.eq_ignore_ascii_case("sep") && separator != b'"' && is_alone).then_some(separator)
}

/// How much the rows that start up to byte `end` look like a table, and then how many numbers they hold.
fn fit(rows: &[Row], end: usize) -> (isize, usize) {
    let width = rows.first().map_or(0, |header| header.fields.len());
    if width < 2 {
        return (0, 0);
    }
    let (mut points, mut numbers) = (0, 0);
    for row in rows.iter().take_while(|row| row.fields[0].place.start <= end) {
        let is_left_joined = row.filled().any(|field| {
            !field.is_quoted && field.text.bytes().any(|byte| SEPARATORS.contains(&byte)) && !is_number(&field.text)
        });
        if row.fields.len() >= 2 {
            points += 2 + isize::from(row.reach() <= width);
        }
        points -= isize::from(is_left_joined);
        numbers += row.filled().filter(|field| is_number(&field.text)).count();
    }
    (points.max(1), numbers)
}

/// The index of the header: the first row, unless that and others are plainly a title above a wider row.
pub(crate) fn find_header(rows: &[Row]) -> usize {
    (1..rows.len().min(MOST_TITLE_ROWS + 1)).find(|&at| is_header_below_title(&rows[..at], &rows[at..])).unwrap_or(0)
}

fn is_header_below_title(title: &[Row], table: &[Row]) -> bool {
    let Some((header, body)) = table.split_first() else { return false };
    let width = header.filled().count();
    let is_remark = |row: &Row| row.fields[0].text.starts_with('#');
    let is_set_apart = header.follows_gap || title.iter().all(is_remark);
    if width < 2 || title.iter().any(|row| row.filled().count() >= width) {
        return false;
    }
    let is_one_line = |row: &Row| row.filled().count() == 1;
    // `,cost` is no title, but a header with nothing above the rows' names.
    let lacks_only_corner = |row: &Row| row.fields[0].text.is_empty() && row.filled().count() + 1 == width;
    if title.iter().any(lacks_only_corner) {
        return false;
    }
    if header.filled().any(|field| is_number(&field.text)) {
        return header.follows_gap && title.iter().all(is_one_line) && !is_number(&header.fields[0].text);
    }
    let wide_rows = body.iter().filter(|row| !is_one_line(row)).count();
    // Under names for groups of columns, a column of numbers has its heading only in the second row.
    let is_headed_only_here = |column: usize| {
        let is_filled = |row: &Row| row.fields.get(column).is_some_and(|field| !field.text.is_empty());
        let has_number = |row: &&Row| row.fields.get(column).is_some_and(|field| is_number(&field.text));
        let top = &body[..body.len().min(MOST_TITLE_ROWS)];
        is_filled(header) && !title.iter().any(is_filled) && 2 * top.iter().filter(has_number).count() > top.len()
    };
    is_set_apart
        || (0..header.reach()).any(is_headed_only_here)
        || (title.iter().all(|row| is_one_line(row) || is_remark(row)) && 2 * wide_rows >= body.len().max(1))
}
