//! Mistakes and warnings as they are drawn.

use std::ops::Range;

use minmaxer_answers::{Diagnostic, FileId, Sources, Span};
use minmaxer_report::diagnostics;

fn span(range: Range<usize>) -> Span {
    Span::new(FileId(0), range)
}

fn drawn(text: &str, list: &[Diagnostic]) -> String {
    let mut sources = Sources::default();
    sources.add("m.game", text);
    diagnostics(list, &sources, false)
}

#[test]
fn a_mistake_a_warning_and_a_refusal() {
    let mistake = Diagnostic::mistake(span(13..17), "there is no `glod`")
        .related(span(4..8), "declared here")
        .related(span(21..22), "added")
        .note("it is read before it is set")
        .hint("did you mean `gold`?");
    let refusal = Diagnostic::unplaced("there is no parameter `trns`").hint("did you mean `turns`?");
    let list = [mistake, Diagnostic::warning(span(23..23), "the file ends here"), refusal];
    insta::assert_snapshot!(drawn("var gold = 1\nglod += 2\n", &list), @r"
    mistake: there is no `glod`
     --> m.game:2:1
      |
    2 | glod += 2
      | ^^^^    - added
      |
     ::: m.game:1:5
      |
    1 | var gold = 1
      |     ---- declared here
      |
      = note: it is read before it is set
      = hint: did you mean `gold`?

    warning: the file ends here
     --> m.game:2:10
      |
    2 | glod += 2
      |          ^

    mistake: there is no parameter `trns`
     |
     = hint: did you mean `turns`?
    ");
}

#[test]
fn a_long_line_is_cut_to_a_window_and_keeps_its_column() {
    let text = format!("\n{}glod{}\n", "é + ".repeat(1500), " + 界".repeat(1000));
    let at = text.find("glod").unwrap();
    let mistake = Diagnostic::mistake(span(at..at + 4), "x".repeat(10_000)).related(span(501..text.len()), "from here");
    let drawn = drawn(&text, &[mistake]);
    assert!(drawn.contains("m.game:2:6001\n") && drawn.contains("m.game:2:401\n"), "{drawn}");
    assert!(drawn.len() < 1500, "{drawn}");
    let column = |piece: &str| drawn.lines().find_map(|line| Some(line[..line.find(piece)?].chars().count()));
    assert_eq!(column("^^^^"), column("glod"));
}

#[test]
fn every_span_is_drawn_with_its_place_and_without_controls() {
    for text in ["", "\n", "a", "\n\n", "\té界\u{301}\n\x1b[2J\u{9b}\r\u{202e}\n \n", &" ".repeat(130)] {
        let offsets = || (0..text.len() + 3).filter(|at| *at < 30 || at % 10 == 0);
        for (start, end) in offsets().flat_map(|start| offsets().map(move |end| (start, end))) {
            let mistake =
                Diagnostic::mistake(span(start..end), "\x1b").related(span(end..end + 2), "\x07").hint("\x1b");
            let drawn = drawn(text, &[mistake]);
            assert!(drawn.contains("--> m.game:") && drawn.contains('^'), "{text:?} {start}..{end}\n{drawn}");
            assert!(!drawn.contains(|letter: char| letter.is_control() && letter != '\n' || letter == '\u{202e}'));
        }
    }
}

#[test]
fn twenty_are_shown_and_mistakes_are_among_them() {
    let mut list = vec![Diagnostic::warning(span(0..1), "odd"); 24];
    list.push(Diagnostic::mistake(span(0..1), "wrong"));
    let drawn = drawn("a", &list);
    assert_eq!((drawn.matches("warning: odd").count(), drawn.matches("mistake: wrong").count()), (19, 1));
    assert!(drawn.ends_with("\nand 5 more\n"));
}

#[test]
fn color_is_optional_and_so_are_sources() {
    let list = [Diagnostic::mistake(span(0..1), "wrong")];
    assert_eq!(diagnostics(&list, &Sources::default(), false), "mistake: wrong\n");
    assert!(diagnostics(&list, &Sources::default(), true).contains("\x1b["));
    assert_eq!(diagnostics(&[], &Sources::default(), true), "");
}
