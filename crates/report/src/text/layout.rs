//! Lines and blocks of text: wrapping, headings, and leaving out the middle of what is too long.

use unicode_width::UnicodeWidthStr;

use super::words::counted;
use crate::printable::{printable, shortened};

/// Lines that belong together, without their line ends.
pub(crate) type Block = Vec<String>;

pub(crate) const INDENT: &str = "  ";
pub(super) const WIDTH: usize = 100;
/// Anything longer shows only [`KEPT_AT_EACH_END`] lines of its start and of its end.
pub(super) const MOST_LINES: usize = 200;
pub(super) const KEPT_AT_EACH_END: usize = 40;
/// In characters. Only an absurd name is this long.
const LONGEST_WORD: usize = 300;

pub(crate) const JSON_HAS_ALL: &str = "`--json` has all";
pub(super) const FILES_HAVE_ALL: &str = "`--out FILE.csv` or `--json` has all";

/// The blocks that have any lines, with an empty line between them. All text leaves through here, made printable.
pub(super) fn page(blocks: impl IntoIterator<Item = Block>) -> String {
    let text = |block: Block| block.iter().map(|line| printable(line).trim_end().to_string() + "\n").collect();
    blocks.into_iter().filter(|block| !block.is_empty()).map(text).collect::<Vec<String>>().join("\n")
}

/// `lines` under a heading, or nothing if there are none.
pub(super) fn headed(heading: &str, mut lines: Block) -> Block {
    if !lines.is_empty() {
        lines.insert(0, format!("{heading}:"));
    }
    lines
}

pub(super) fn prose(text: &str) -> Block {
    wrapped([text], "", "")
}

/// An indented entry, `label: a, b, c`, whose further lines hang below it. An empty label is left out.
pub(super) fn entry(label: &str, mut items: Vec<String>, separator: char) -> Block {
    for item in items.iter_mut().rev().skip(1) {
        item.push(separator);
    }
    let label = Some(label).filter(|label| !label.is_empty()).map(|label| format!("{label}:"));
    wrapped(label.into_iter().chain(items), INDENT, "    ")
}

/// Breaks lines between phrases, and inside one only if it is too long for a line of its own.
fn wrapped(phrases: impl IntoIterator<Item = impl AsRef<str>>, first_indent: &str, indent: &str) -> Block {
    let mut lines: Block = Vec::new();
    let mut add = |piece: &str| match lines.last_mut() {
        Some(line) if line.width() + 1 + piece.width() <= WIDTH => *line += &format!(" {piece}"),
        Some(_) => lines.push(format!("{indent}{piece}")),
        None => lines.push(format!("{first_indent}{piece}")),
    };
    for phrase in phrases {
        let phrase = printable(phrase.as_ref());
        if indent.len() + phrase.width() <= WIDTH {
            add(&phrase);
        } else {
            phrase.split(' ').filter(|word| !word.is_empty()).for_each(|word| add(&shortened(word, LONGEST_WORD)));
        }
    }
    lines
}

/// The start and the end of a very long block, with a line between them that says where the rest is.
pub(super) fn abridged(mut lines: Block, where_all_is: &str) -> Block {
    if lines.len() > MOST_LINES {
        let middle = KEPT_AT_EACH_END..lines.len() - KEPT_AT_EACH_END;
        lines.splice(middle.clone(), [left_out(middle.len(), "line", where_all_is)]);
    }
    lines
}

pub(super) fn left_out(count: usize, noun: &str, where_all_is: &str) -> String {
    format!("{INDENT}... {} left out; {where_all_is}", counted(count as u64, noun))
}
