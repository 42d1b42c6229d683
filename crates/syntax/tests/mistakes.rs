//! What a designer reads after a mistake, and what is left of the tree. The snapshots show each input beside both.

mod support;

use support::{complaints, tree};

/// Each text has just one mistake, and so must get just one complaint.
fn report(texts: &[&str]) -> String {
    let entry = |text: &&str| {
        let found = complaints(text);
        assert_eq!(found.len(), 1, "{text:?} gave {found:#?}");
        format!("{text}\n  ! {}\n  = {}", found[0], tree(text)).trim_end().to_string()
    };
    texts.iter().map(entry).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn operators_from_elsewhere() {
    let report = report(&[
        "x = a ** 2",
        "x = a % b",
        "x = 7%2",
        "x = x%2",
        "x = 50 %",
        "x = a && b",
        "x = a || b",
        "x = a AND b",
        "x = !a",
        "x = a <> b",
        "if a = 1: stop",
        "x = a === b",
        "x = a < = b",
        "x++",
        "x--",
        "x = a++",
        "x %= 2",
        "x =+ 1",
        "x = a is none",
        "x = a is not none",
        "x = a ? b : c",
        "x = a − b",
        "x = a × b",
        "x = a ÷ b",
        "x = a ≤ b",
        "x = a ≥ b",
        "x = a ≠ b",
        "x = a == not b",
        "x = mod(a, 2)",
    ]);
    insta::assert_snapshot!(report);
}

#[test]
fn values_from_elsewhere() {
    let report = report(&[
        "x = .5",
        "x = 5.",
        "x = 2x",
        "x = 3D6",
        "x = n d6",
        "x = 1,000",
        "x = max(1,000, a)",
        "x = 2,5",
        "x = $5",
        "x = 9223372036854775808",
        "x = 1e999",
        "x = d0",
        "x = Card['a']",
        "use “a.game”",
        "=SUM(a, b)",
        "measure x = =a + b",
        "x = if(a, b, c)",
        "x = a if b",
        "x = max(lambda a: a)",
        "x = (1, 2)",
        "x = a[1:3]",
        "x = a[1, 2]",
        "x = {1, 2}",
        "x = (a for a in A)",
        "x = 3 // the gold",
        "x = a \u{2063}",
        "x = \"abc",
    ]);
    insta::assert_snapshot!(report);
}

#[test]
fn statements_from_elsewhere() {
    let report = report(&[
        "def f(a): return a",
        "function f(a): return a",
        "fn f(a): return a",
        "let x = 1",
        "const x = 1",
        "var x: int = 1",
        "x: int = 1",
        "func f(a: int, b) -> int: return a",
        "func f(a = 1): return a",
        "import cards",
        "if a: stop\nelse if b: pass",
        "if a: stop\nelseif b: pass",
        "// it's (a comment\nstop",
        "x = 1; y = 2",
        "if (a) {\n    stop\n}",
        "if a\n    stop",
        "if a then\n    stop",
        "for i, x in xs:\n    f(x)",
        "for (i = 0; i < 3; i++):\n    f(i)",
        "for i in 1 to 3: f(i)",
        "maximise x",
        "target minimise x",
        "mesure x = 1",
        "chose x in A",
        "p chose x in A",
        "p choose x in A",
        "choose x in A if b",
        "requires x > 1",
        "brake",
        "whille a:\n    stop",
        "x == 1",
        "x + 1",
        "end",
        "global x",
        "match a:\n    case b: stop",
        "note f\"{a}\"",
        "note \"{a:.2f}\"",
        "note \"{a\"",
        "note \"a\" + b",
        "note \"{}\"",
    ]);
    insta::assert_snapshot!(report);
}

#[test]
fn broken_declarations_keep_their_names() {
    let report = report(&[
        "var x =",
        "var x",
        "param x = 1 +",
        "measure x = a b",
        "func f(a, b:\n    return a",
        "func f(a):",
        "var d6 = 1",
        "var mod = 1\nmod += mod + 1",
        "for in in A: stop",
        "var max hp = 3",
        "var a, b = 1, 2",
        "secret x = 1",
        "var x = 1 seen by p",
        "choose x in 1..",
        "enum A: a b, c",
        "enum A {a, b}",
        "enum A:",
        "record A: a, b = 1",
        "table A\n    a | b",
        "table A:",
        "tabel A:\n    King's (old | b",
        "table A from cards.csv",
        "check a > 1",
        "target a",
        "f(x) = 1",
        "strategy s:\n    if a:\n        b = 1\n    c = 2",
    ]);
    insta::assert_snapshot!(report);
}

#[test]
fn layout() {
    let report = report(&[
        "a = 1\n    var b = 2\n    c = 3\nd = 4",
        "if a:\n    b = 1\n  c = 2\n  d = 3\ne = 4",
        "if a:\n    b = 1\n  else:\n    c = 2",
        "if a:\nb = 1",
        "else: stop",
        "if a: stop else: pass",
        "if a:\n    measure b = c",
        "func f():\n    func g(): pass",
        "a = b +\n    c\nd = 1",
        "a = b\n    + c\nd = 1",
        "var a = f(1, g(2)\nvar b = (3)",
        "if f(a:\n    b = 1\nc = 2",
        "enum A: (a,\n    b\nstop",
        "a = f(b[1)",
        "a = (b]",
        "a = b)",
        "choose a in A\n    else: stop",
        "match a:\n    else: stop\n    b: pass",
    ]);
    insta::assert_snapshot!(report);
}

#[test]
fn several_mistakes_are_reported_at_once() {
    let text = "var a = (1 +\nwhile a <> && 2 ** 3\n    b = 2x\n    if:\n        c++\nmesure d = a\nvar e = 1\n";
    let lines: Vec<_> = complaints(text).iter().map(|complaint| complaint[..1].to_string()).collect();
    assert_eq!(lines, ["1", "2", "3", "4", "5", "6"]);
    assert_eq!(tree(text), "var a = ?; while ? {set b = ?; if ? {set c += 1}}; measure d = a; var e = 1");
}
