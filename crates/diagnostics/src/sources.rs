//! The files that a model was read from, and places in them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(clippy::exhaustive_structs, reason = "an index")]
pub struct FileId(pub u32);

/// A range of bytes in the text of one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(clippy::exhaustive_structs, reason = "a file and two ends")]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Files are refused long before their offsets outgrow 32 bits.
    #[doc(hidden)]
    pub fn new(file: FileId, range: std::ops::Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this span to the end of `last`.
    #[must_use]
    #[doc(hidden)]
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.end), ..self }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceFile {
    /// The path as the user would write it.
    pub name: String,
    /// Decoded, with no byte order mark and with `\n` for every line end.
    pub text: Arc<str>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources {
    files: Vec<SourceFile>,
    /// For each file, the lines before each of its stretches, so that finding a line takes no longer in a long file.
    lines_before: Vec<Vec<usize>>,
}

/// In bytes.
const STRETCH: usize = 1_024;

impl Sources {
    #[doc(hidden)]
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Arc<str>>) -> FileId {
        let (text, mut lines): (Arc<str>, _) = (text.into(), vec![0]);
        text.as_bytes().chunks(STRETCH).for_each(|stretch| lines.push(lines[lines.len() - 1] + line_ends(stretch)));
        self.lines_before.push(lines);
        self.files.push(SourceFile { name: name.into(), text });
        FileId(self.files.len() as u32 - 1)
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    pub fn text(&self, span: Span) -> &str {
        self.file(span.file).text.get(span.range()).unwrap_or("")
    }

    /// The line on which a span starts, from 1.
    pub fn line(&self, span: Span) -> usize {
        let text = self.file(span.file).text.as_bytes();
        let start = text.len().min(span.start as usize);
        self.lines_before[span.file.0 as usize][start / STRETCH] + line_ends(&text[start - start % STRETCH..start]) + 1
    }
}

fn line_ends(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_counted_across_stretches_and_up_to_the_end() {
        let mut sources = Sources::default();
        let file = sources.add("m.game", "abc\n".repeat(STRETCH));
        for start in 0..=4 * STRETCH {
            assert_eq!(sources.line(Span::new(file, start..start)), start / 4 + 1);
        }
        assert_eq!(sources.line(Span::new(file, 9_999..9_999)), STRETCH + 1);
    }
}
