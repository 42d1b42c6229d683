//! The part of a source line that is shown for a place.

use std::ops::Range;

use minmaxer_answers::{FileId, Sources, Span};

use crate::printable::{printable, printable_keeping};

/// In characters. A longer line is cut to a window of this width.
const WINDOW: usize = 120;
/// How much of the window comes before the place, unless the place is near the line's start.
const LEAD: usize = 40;
const CUT: &str = "...";

pub(super) struct Excerpt {
    pub file_name: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters of the whole line.
    pub column: usize,
    pub text: String,
    /// In bytes of `text`. Of a span over several lines, only the first is marked.
    pub marked: Range<usize>,
    /// The file, and the byte in it at which the window starts.
    origin: (FileId, usize),
}

impl Excerpt {
    /// `None` if the span's file is not among the sources.
    pub fn new(span: Span, sources: &Sources) -> Option<Self> {
        let file = sources.files().get(span.file.0 as usize)?;
        // The end of the file is shown after its last line, not on an empty one below.
        let text = file.text.strip_suffix('\n').unwrap_or(&file.text);
        let start = text.floor_char_boundary(span.start as usize);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        let column = text[line_start..start].chars().count() + 1;

        let after = |from: usize, characters: usize| {
            text[from..line_end].char_indices().nth(characters).map_or(line_end, |(length, _)| from + length)
        };
        let shows_start = after(line_start, WINDOW) == line_end || column <= WINDOW - LEAD;
        let from = if shows_start { line_start } else { after(line_start, column - 1 - LEAD) };
        let to = after(from, WINDOW);
        let end = text.floor_char_boundary(span.end as usize).clamp(start, to);

        let piece = |range: Range<usize>| printable_keeping(&text[range], &['\t']);
        let before = format!("{}{}", if from > line_start { CUT } else { "" }, piece(from..start));
        let (within, behind) = (piece(start..end), piece(end..to));
        Some(Self {
            file_name: printable(&file.name),
            line: text[..line_start].matches('\n').count() + 1,
            column,
            text: format!("{before}{within}{behind}{}", if to < line_end { CUT } else { "" }),
            marked: before.len()..before.len() + within.len(),
            origin: (span.file, from),
        })
    }

    pub fn shows_same_text(&self, other: &Self) -> bool {
        self.origin == other.origin
    }
}
