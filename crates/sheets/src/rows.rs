//! Splits CSV text into rows and fields that know their place.
//!
//! The `csv` crate does the splitting. It forgives an unclosed quote, takes a quote after a space for text, and keeps
//! no places for fields, so a first pass tidies the quotes in a copy of the same length, and places are counted off.

use std::ops::Range;

use minmaxer_diagnostics::{FileId, Span};

use crate::cell::{is_space, trim};
use crate::{Content, Origin};

#[derive(Default)]
pub(crate) struct Field {
    pub text: String,
    /// Without the spaces and quotes round it. On a sheet, the row and the column.
    pub place: Range<usize>,
    pub is_quoted: bool,
    /// The rest is what a workbook knows beyond the text; see `Saved`.
    pub content: Content,
    pub origin: Origin,
    pub sums_above: bool,
}

impl Field {
    pub fn span(&self, file: FileId) -> Span {
        Span::new(file, self.place.clone())
    }
}

/// A row with something in it.
pub(crate) struct Row {
    pub fields: Vec<Field>,
    pub follows_gap: bool,
}

impl Row {
    pub fn filled(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| !field.text.is_empty())
    }

    /// The number of fields, up to the last filled one.
    pub fn reach(&self) -> usize {
        self.fields.iter().rposition(|field| !field.text.is_empty()).map_or(0, |last| last + 1)
    }

    /// A table copied from a chat or a wiki comes between two lines of backticks.
    fn is_fence(&self) -> bool {
        self.reach() == 1 && ["```", "```csv", "```tsv", "```text"].contains(&self.fields[0].text.as_str())
    }
}

pub(crate) struct Split {
    pub rows: Vec<Row>,
    /// Where a quote opens that is never closed. The rows stop there.
    pub unclosed_quote: Option<usize>,
}

/// Splits `text` from byte `start` on, and stops after the row that brings the fields past `most_fields`.
pub(crate) fn split(text: &str, start: usize, separator: u8, most_fields: usize) -> Split {
    let (tidy, unclosed_quote) = tidy_quotes(text, start, separator);
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(&tidy[start..]);
    let mut record = csv::ByteRecord::new();
    let (mut rows, mut fields_kept, mut follows_gap) = (Vec::new(), 0, false);
    let mut at = start;
    // Reading bytes from memory, with rows of any length, has no way to fail.
    while fields_kept <= most_fields && reader.read_byte_record(&mut record).unwrap_or(false) {
        while matches!(tidy.get(at), Some(b'\n' | b'\r')) {
            follows_gap |= at > 0 && tidy[at - 1] == b'\n';
            at += 1;
        }
        let mut fields = Vec::with_capacity(record.len());
        for bytes in &record {
            let is_quoted = tidy.get(at) == Some(&b'"');
            let quotes = if is_quoted { 2 + bytes.iter().filter(|&&byte| byte == b'"').count() } else { 0 };
            let end = at + bytes.len() + quotes;
            fields.push(field(text, at..end, is_quoted));
            at = end + 1;
        }
        let row = Row { fields, follows_gap };
        follows_gap = row.reach() == 0 || row.is_fence();
        if !follows_gap {
            fields_kept += row.fields.len();
            rows.push(row);
        }
    }
    Split { rows, unclosed_quote }
}

fn field(text: &str, whole: Range<usize>, is_quoted: bool) -> Field {
    let mut place = without_spaces(text, whole);
    if is_quoted {
        place = without_spaces(text, place.start + 1..place.end - 1);
    }
    let written = &text[place.clone()];
    Field {
        text: if is_quoted { written.replace("\"\"", "\"") } else { written.to_string() },
        place,
        is_quoted,
        ..Field::default()
    }
}

fn without_spaces(text: &str, place: Range<usize>) -> Range<usize> {
    let kept = text[place.clone()].trim_end_matches(is_space);
    let end = place.start + kept.len();
    end - trim(kept).len()..end
}

/// A copy in which a field starts with a quote exactly if it is quoted. It ends before a field with an unclosed quote.
fn tidy_quotes(text: &str, start: usize, separator: u8) -> (Vec<u8>, Option<usize>) {
    let ends = [char::from(separator), '\n', '\r'];
    let field_end = |from: usize| text[from..].find(ends).map_or(text.len(), |length| from + length);
    let mut tidy = text.as_bytes().to_vec();
    let mut at = start;
    while at < text.len() {
        let mut end = field_end(at);
        let open = without_spaces(text, at..end).start;
        if open < end && tidy[open] == b'"' {
            match closing_quote(text, open) {
                Some(close) if trim(&text[close + 1..field_end(close)]).is_empty() => {
                    tidy.swap(at, open);
                    end = field_end(close);
                }
                // As in `"Big" Sword`, the quotes are part of the text. No letter can be the separator.
                Some(close) if close < end => tidy[open] = b'q',
                _ => {
                    tidy.truncate(at);
                    return (tidy, Some(open));
                }
            }
        }
        at = end + 1;
    }
    (tidy, None)
}

fn closing_quote(text: &str, open: usize) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at += text[at..].find('"')?;
        if !text[at + 1..].starts_with('"') {
            return Some(at);
        }
        at += 2;
    }
}
