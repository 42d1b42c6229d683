//! As much of Markdown as the docs use.

pub mod output;

use std::fs;
use std::ops::Range;
use std::path::PathBuf;

pub struct Page {
    pub path: PathBuf,
    lines: Vec<String>,
}

/// What stands between two fences.
pub struct Block {
    /// The words after the opening fence.
    pub kind: String,
    pub lines: Range<usize>,
    /// Without the fence's indentation.
    pub text: Vec<String>,
    indent: String,
}

impl Page {
    pub fn read(path: PathBuf) -> Page {
        Page { lines: fs::read_to_string(&path).unwrap().lines().map(String::from).collect(), path }
    }

    pub fn blocks(&self) -> Vec<Block> {
        let is_fence = |at: &usize| self.lines[*at].trim_start().starts_with("```");
        let fences: Vec<usize> = (0..self.lines.len()).filter(is_fence).collect();
        assert!(fences.len().is_multiple_of(2), "{} leaves a fence open", self.path.display());
        let block = |fences: &[usize]| {
            let (indent, kind) = self.lines[fences[0]].split_once("```").unwrap();
            let lines = fences[0] + 1..fences[1];
            let text = self.lines[lines.clone()].iter().map(|line| line.strip_prefix(indent).unwrap_or(line).into());
            Block { kind: kind.into(), text: text.collect(), lines, indent: indent.into() }
        };
        fences.chunks(2).map(block).collect()
    }

    /// Takes blocks in the page's order, each with its new text.
    pub fn rewrite(&mut self, rewrites: Vec<(Block, Vec<String>)>) {
        if rewrites.is_empty() {
            return;
        }
        for (block, text) in rewrites.into_iter().rev() {
            self.lines.splice(block.lines, text.iter().map(|line| format!("{}{line}", block.indent).trim_end().into()));
        }
        fs::write(&self.path, self.lines.join("\n") + "\n").unwrap();
    }

    pub fn code_spans(&self) -> impl Iterator<Item = &str> {
        self.prose().flat_map(|line| line.split('`').skip(1).step_by(2))
    }

    pub fn links(&self) -> impl Iterator<Item = &str> {
        let outside_code = self.prose().flat_map(|line| line.split('`').step_by(2));
        outside_code.flat_map(|text| text.split("](").skip(1)).filter_map(|rest| Some(rest.split_once(')')?.0))
    }

    /// The headings, as GitHub names them in links.
    pub fn anchors(&self) -> impl Iterator<Item = String> {
        self.prose().filter(|line| line.starts_with('#')).map(|line| {
            let heading = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            heading.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
        })
    }

    fn prose(&self) -> impl Iterator<Item = &str> {
        let blocks = self.blocks();
        let is_prose =
            move |at: &usize| !blocks.iter().any(|block| (block.lines.start - 1..=block.lines.end).contains(at));
        (0..self.lines.len()).filter(is_prose).map(|at| self.lines[at].as_str())
    }
}

/// Splits a command line at spaces outside quotes, up to any comment.
pub fn words(line: &str) -> Vec<String> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for letter in line.chars() {
        match (letter, quote) {
            ('\'' | '"', None) => quote = Some(letter),
            _ if quote == Some(letter) => quote = None,
            (' ', None) => words.push(String::new()),
            ('#', None) => break,
            _ => words.last_mut().unwrap().push(letter),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}
