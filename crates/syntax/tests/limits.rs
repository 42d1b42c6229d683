//! No text panics, overflows the stack, takes long, or yields a tree too deep to recurse on.

mod support;

use minmaxer_diagnostics::FileId;
use minmaxer_syntax::{MOST_NESTING, parse};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

fn messages(text: &str) -> Vec<String> {
    parse(FileId(0), text).1.into_iter().map(|diagnostic| diagnostic.message).collect()
}

/// A value that is wrapped `count` times in `before` and `after`.
fn wrapped(before: &str, after: &str, count: usize) -> String {
    format!("var x = {}a{}\n", before.repeat(count), after.repeat(count))
}

#[test]
fn every_kind_of_nesting_has_the_same_limit() {
    let kinds = [
        ("(", ")"),
        ("[", "]"),
        ("f(", ")"),
        ("a[", "]"),
        ("-", ""),
        ("not ", ""),
        ("2^", ""),
        ("a if b else ", ""),
        ("", ".b"),
        ("", "[1]"),
        ("", ".f()"),
        ("(a or b and c < 1..2 + 3 * ", ")"),
    ];
    let mut builders: Vec<Box<dyn Fn(usize) -> String>> = vec![
        Box::new(|count| format!("var x = [a{}]", " for a in A".repeat(count - 1))),
        Box::new(|count| format!("{}stop", "if a: ".repeat(count))),
        Box::new(|count| (0..count).map(|n| format!("if a:\n{}", " ".repeat(n + 1))).collect::<String>() + "stop"),
    ];
    for (before, after) in kinds {
        builders.push(Box::new(move |count| wrapped(before, after, count)));
    }
    for build in builders {
        assert_eq!(messages(&build(MOST_NESTING)), [""; 0], "{}", build(2));
        for count in [MOST_NESTING + 1, 5_000] {
            assert_eq!(messages(&build(count)), ["this is nested more than 100 levels deep"], "{}", build(2));
        }
    }
}

#[test]
fn a_chain_has_at_most_a_thousand_operators() {
    assert_eq!(messages(&wrapped("1 + ", "", 1_000)), [""; 0]);
    assert_eq!(messages(&wrapped("1 + ", "", 1_001)), ["this formula has more than 1,000 operators in a row"]);
}

#[test]
fn chains_within_chains_share_one_limit() {
    let text = wrapped("(", &format!("{})", " + 1".repeat(900)), 90);
    assert_eq!(messages(&text), ["this formula is too long to work out in one piece"]);
    assert_eq!(support::tree(&text), "var x = ?");
    let side_by_side = format!("var x = [{}]", format!("1{}, ", " + 1".repeat(900)).repeat(5));
    assert_eq!(messages(&side_by_side), [""; 0]);
}

/// At this size, anything worse than linear time would not finish.
#[test]
fn long_flat_texts_are_read_whole() {
    let many = |part: &str| part.repeat(200_000);
    let cases = [
        (format!("if a: pass\n{}", many("elif a: pass\n")), 0),
        (format!("match a:\n{}", many("    a: pass\n")), 0),
        (format!("require a{}", many(" and a < b")), 0),
        (format!("var x = [\n{}]", many("1,\n")), 0),
        (format!("var {} = 0.{}", many("金"), many("1")), 0),
        (format!("note \"{}\"", many("{a} ")), 0),
        (format!("table A:\n{}", many("    a | #1\n")), 0),
        (many("("), 1),
        (many("(]"), 1),
        (many("f();"), 1),
        (many("="), 1),
        (many("f(\n"), 200_000),
    ];
    for (text, expected) in cases {
        assert_eq!(messages(&text).len(), expected, "{}", text.chars().take(30).collect::<String>());
    }
}

fn piece() -> impl Strategy<Value = String> {
    let words = "( ) [ ] { } : , . .. ; = == += + - * ** // % ^ ? ! | \" ' “ \\\" \\ # a f( é 金 1 2.5 000 d6 3d \
        if elif else for in not and or var func return while match choose chooses secretly secret where step any none note \
        table enum record strategy check maximize target vary track from seen is def elseif \u{200B} \u{301} （";
    let pieces: Vec<_> = words.split(' ').chain([" "; 30]).chain(["\n", "\n  ", ":\n    ", "\n\t"].repeat(3)).collect();
    prop_oneof![20 => select(pieces).prop_map(String::from), 1 => any::<char>().prop_map(String::from)]
}

fn assert_sound(text: &str) {
    for span in support::spans(text) {
        assert!(text.get(span.range()).is_some(), "{span:?} is not a part of {text:?}");
    }
    if messages(text).is_empty() && !text.contains('?') {
        assert!(!support::tree(text).contains('?'), "a value broke with no complaint in {text:?}");
    }
}

fn seeded() -> Config {
    Config { cases: 3_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn random_text_gets_an_answer(pieces in prop::collection::vec(piece(), 0..40)) {
        assert_sound(&pieces.concat());
    }

    #[test]
    fn damaged_examples_get_an_answer(
        (_, text) in select(support::examples()),
        edits in prop::collection::vec((any::<Index>(), 0..12_usize, piece()), 1..8),
    ) {
        let mut characters: Vec<char> = text.chars().collect();
        for (place, removed, inserted) in edits {
            let start = place.index(characters.len());
            characters.splice(start..(start + removed).min(characters.len()), inserted.chars());
        }
        assert_sound(&String::from_iter(characters));
    }
}
