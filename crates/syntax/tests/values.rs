//! Expressions: precedence, literals and spans.

mod support;

use minmaxer_diagnostics::FileId;
use minmaxer_syntax::parse;
use minmaxer_syntax::tree::{ExprKind, Item};
use support::{reads_as, spans};

#[track_caller]
fn values(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        reads_as(&[(&format!("var x = {text}"), &format!("var x = {expected}"))]);
    }
}

#[test]
fn operators_bind_in_the_documented_order() {
    values(&[
        ("a + b * c - d", "((a + (b * c)) - d)"),
        ("a / b // c mod d", "(((a / b) // c) mod d)"),
        ("-2^2", "(-(2 ^ 2))"),
        ("2^-1", "(2 ^ (-1))"),
        ("2^3^4 * 5", "((2 ^ (3 ^ 4)) * 5)"),
        ("-a * b--c", "(((-a) * b) - (-c))"),
        ("a or b or c and not d and e", "(a or b or (c and (not d) and e))"),
        ("not a == b", "(not (a == b))"),
        ("0 <= a < 5 != b", "(0 <= a < 5 != b)"),
        ("a not in 1..n + 1", "(a not in (1..(n + 1)))"),
        ("a if b or c else d if e else f", "(a if (b or c) else (d if e else f))"),
        ("(a < b) < c", "((a < b) < c)"),
        ("-a.b[1].c(2)", "(-a->b[1].c(2))"),
    ]);
}

#[test]
fn ranges_take_steps() {
    values(&[
        ("1..6", "(1..6)"),
        ("0.5..1.5 step any", "(0.5..1.5 continuous)"),
        ("0%..50% step 10%", "(0.0..0.5 by 0.1)"),
        ("6..1 step -1", "(6..1 by (-1))"),
        ("step..step step step", "(step..step by step)"),
        ("1..9 step any(a)", "(1..9 by any(a))"),
    ]);
}

#[test]
fn brackets_hold_arrays_arguments_and_generators() {
    values(&[
        ("[]", "[]"),
        ("[1, 2,]", "[1, 2]"),
        ("[1,200]", "[1, 200]"),
        ("f(a, seats = 3,)", "f(a, seats: 3)"),
        ("[a if b else c for a in A if d]", "[(a if b else c) for a in A if d]"),
        ("sum(a for a in 1..3 if a > 1 for b in B)", "sum(a for a in (1..3) if (a > 1) for b in B)"),
        ("(1 +  # one\n\n2\n        // 3)", "(1 + (2 // 3))"),
    ]);
}

#[test]
fn literals_have_their_values() {
    values(&[
        ("[1_000, 2.5, 1e6, 1.5E-3]", "[1000, 2.5, 1000000.0, 0.0015]"),
        ("9223372036854775807", "9223372036854775807"),
        ("[d6, 3d6, d6x, d, d_6]", "[dice(1, 6), dice(3, 6), d6x, d, d_6]"),
        ("[true, false, none, True, None]", "[true, false, none, True, None]"),
        ("Growth.3.rate + Grid.1.2 + Card.3_wishes", "((Growth->3->rate + Grid->1->2) + Card->3_wishes)"),
        ("Weapon.mod + a.d6", "(Weapon->mod + a->d6)"),
        (r#"Card["a \"b\" \\ # \c"]"#, r#"Card[<a "b" \ # \c>]"#),
    ]);
}

#[test]
fn a_percentage_is_the_real_that_its_decimal_gives() {
    let mut cases = vec![("2.5%".to_string(), 0.025), ("1_250%".into(), 12.5), ("1e1%".into(), 0.1)];
    cases.extend((0..1000).map(|n| (format!("{}.{}%", n / 10, n % 10), format!("0.{n:03}").parse().unwrap())));
    for (written, expected) in cases {
        let (file, _) = parse(FileId(0), &format!("param x = {written}"));
        let [Item::Param { value, .. }] = &file.items[..] else { panic!("{written} gave {file:?}") };
        assert_eq!(value.kind, ExprKind::Real(expected), "{written}");
    }
}

#[test]
fn names_are_in_any_script_and_normalized() {
    values(&[
        ("золото + 金貨 + _a1", "((золото + 金貨) + _a1)"),
        ("cafe\u{301}", "caf\u{e9}"),
        ("go\u{200B}ld\u{200B}\u{a0}and\u{200D}\u{3000}b", "(gold and b)"),
    ]);
}

#[test]
fn spans_cover_what_was_written() {
    let text = "while (é + 1) * 5%:\n    note \"é {{ {f(é)}\"\n";
    let covered: Vec<_> = spans(text).iter().map(|span| &text[span.range()]).collect();
    let header = ["while (é + 1) * 5%", "(é + 1) * 5%", "(é + 1)", "é", "1", "5%"];
    assert_eq!(covered, [&header[..], &["note \"é {{ {f(é)}\"", "f(é)", "f", "é"]].concat());
}
