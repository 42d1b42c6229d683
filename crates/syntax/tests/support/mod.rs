//! What the tests share: the example games, and trees and complaints as compact text.

#![allow(dead_code, reason = "each test file uses a different part")]

mod print;

use std::fs;

use minmaxer_diagnostics::{Diagnostic, FileId, Span};
use minmaxer_syntax::parse;

/// The name and text of each example game, in order of name.
#[expect(clippy::disallowed_methods, reason = "the examples are files")]
pub fn examples() -> Vec<(String, String)> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "game"));
    paths.sort();
    paths.iter().map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect()
}

/// The tree on one line: operators in full brackets, blocks in braces, and `?` for a broken value.
pub fn tree(text: &str) -> String {
    print::Printer::default().file(&parse(FileId(0), text).0)
}

/// Each complaint as ``line `place`: message / hint``.
pub fn complaints(text: &str) -> Vec<String> {
    let show = |diagnostic: Diagnostic| {
        let span = diagnostic.span.unwrap();
        let line = text[..span.start as usize].matches('\n').count() + 1;
        format!("{line} `{}`: {} / {}", &text[span.range()], diagnostic.message, diagnostic.hint.unwrap())
    };
    parse(FileId(0), text).1.into_iter().map(show).collect()
}

/// Every span in the tree and in the complaints.
pub fn spans(text: &str) -> Vec<Span> {
    let (file, diagnostics) = parse(FileId(0), text);
    let printer = print::Printer::default();
    printer.file(&file);
    printer.spans.into_inner().into_iter().chain(diagnostics.iter().map(|one| one.span.unwrap())).collect()
}

/// Asserts that each text parses with no complaint, to the tree beside it.
#[track_caller]
pub fn reads_as(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(complaints(text), Vec::<String>::new(), "in {text:?}");
        assert_eq!(tree(text), *expected, "in {text:?}");
    }
}
