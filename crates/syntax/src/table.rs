//! Splits the raw lines of an inline table into cells.

use std::ops::Range;

use minmaxer_diagnostics::Span;

use crate::literal::normalized;
use crate::scan::line_ranges;
use crate::token::is_blank;
use crate::tree::Name;

/// The rows in `span`, the header first, leaving out blank lines, comments and Markdown rules.
pub fn rows(text: &str, span: Span) -> Vec<Vec<Name>> {
    let mut rows = Vec::new();
    let mut has_outer_bars = false;
    for line in line_ranges(text, span.range()) {
        let mut row = trimmed(text, line.start..line.start + comment_start(&text[line]));
        let written = &text[row.clone()];
        if written.is_empty() || written.starts_with('#') || is_rule(written, rows.len()) {
            continue;
        }
        if rows.is_empty() {
            has_outer_bars = written.starts_with('|') && written.ends_with('|');
        }
        if has_outer_bars {
            row.start += usize::from(written.starts_with('|'));
            row.end -= usize::from(text[row.clone()].ends_with('|'));
        }
        let cells = text[row.clone()].split('|').scan(row.start, |next, cell| {
            let range = trimmed(text, *next..*next + cell.len());
            *next += cell.len() + 1;
            Some(Name { text: normalized(&text[range.clone()]), span: Span::new(span.file, range) })
        });
        rows.push(cells.collect());
    }
    rows
}

/// Only a `#` that stands alone starts a trailing comment, so that `Card #1` can be a name.
fn comment_start(line: &str) -> usize {
    let stands_alone =
        |&at: &usize| line[..at].ends_with(is_blank) && line[at + 1..].chars().next().is_none_or(is_blank);
    line.match_indices('#').map(|(at, _)| at).find(stands_alone).unwrap_or(line.len())
}

/// `---|---`. Single dashes, which may also stand for empty cells, make a rule only right under the header.
fn is_rule(row: &str, rows_above: usize) -> bool {
    row.chars().all(|c| matches!(c, '-' | '|' | ':' | '+') || is_blank(c))
        && (row.contains("--") || (rows_above == 1 && row.contains('-') && !row.contains('+')))
}

fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let rest = text[range.clone()].trim_start_matches(is_blank);
    let start = range.end - rest.len();
    start..start + rest.trim_end_matches(is_blank).len()
}
