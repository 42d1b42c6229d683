//! Statements, declarations and layout, and words that are keywords only in some places.

mod support;

use support::reads_as;

#[test]
fn rules_read_as_written() {
    reads_as(&[
        ("", ""),
        (
            "a = 1\na.b[2] += 1\na -= 1\na *= 2\na /= 2",
            "set a = 1; set a->b[2] += 1; set a -= 1; set a *= 2; set a /= 2",
        ),
        ("if a: f()\nelif b:\n    stop\nelse: pass", "if a {call f()} elif b {Stop} else {Pass}"),
        ("if a: if b: break\nelse: continue", "if a {if b {Break}} else {Continue}"),
        ("while a:\n    for i in 1..3: b.add(i)", "while a {for i in (1..3) {call b.add(i)}}"),
        (
            "match a:\n    pass: pass\n    1..3, 7:\n        stop\n    else: f()",
            "match a [pass {Pass} (1..3), 7 {Stop} else {call f()}]",
        ),
        ("match a:\n    b: if c: stop\n    else: pass", "match a [b {if c {Stop}} else {Pass}]"),
        ("secret var a = d6 seen by none", "secret var a = dice(1, 6) seen by none"),
        ("reveal a\nreveal 5% to p\nassert a", "reveal a; reveal 0.05 to p; assert a"),
        ("track a, net = a - b, len(deck)", "track a: a, net: (a - b), len(deck): len(deck)"),
        ("func f(a, b,):\n    if a: return\n    return b", "func f(a, b) {if a {return}; return b}"),
    ]);
}

#[test]
fn choices_read_as_written() {
    reads_as(&[
        ("choose a[t] in 0..1 step any", "(choose a[t] in (0..1 continuous))"),
        ("next(p) chooses a in h[p] or none where b or c", "(choose a by next(p) in h[p] or none where (b or c))"),
        ("Player(1) secretly chooses a in A", "(secret choose a by Player(1) in A)"),
        ("secretly choose a in A", "(secret choose a in A)"),
        ("choose a in A where b if c else d else: stop", "(choose a in A where (b if c else d) else {Stop})"),
        ("choose a in A\nelse:\n    stop", "(choose a in A else {Stop})"),
        ("if b: choose a in A\nelse: stop", "if b {(choose a in A)} else {Stop}"),
        ("if b:\n    choose a in A\nelse: stop", "if b {(choose a in A)} else {Stop}"),
        ("if b:\n    p chooses a in A\n    else: stop", "if b {(choose a by p in A else {Stop})}"),
    ]);
}

#[test]
fn declarations_read_as_written() {
    reads_as(&[
        (
            "enum A: a, b\nenum B: (c,\n  d,)\nenum C:\n    e, f,\n    g",
            "enum A {a, b}; enum B {c, d}; enum C {e, f, g}",
        ),
        (
            "record A: a = 1, b = f(1, 2)\nrecord B:\n    c = 1\n    d = 2",
            "record A {a: 1, b: f(1, 2)}; record B {c: 1, d: 2}",
        ),
        ("record A: (a = 1,\n    b = 2)", "record A {a: 1, b: 2}"),
        (r#"use "C:\games\new.game""#, r"use <C:\games\new.game>"),
        (
            "table A from \"a.xlsx\" sheet \"S\" range \"A1:B2\"\n\n# Next\nplayers n",
            "table A from <a.xlsx> sheet S range A1:B2; players n",
        ),
        ("minimize a, -b for p in Player", "Minimize a, (-b) for p in Player"),
        (
            "strategy s:\n    a[b] = 1\n    pass = 2\nstrategy t: a = 3",
            "strategy s {a[b] = 1; pass = 2}; strategy t {a = 3}",
        ),
        ("check \"a\": b\ncheck \"c\":\n    d", "check <a> b; check <c> d"),
        ("vary A.3.b in 1..2\ntarget maximize a\nalways b", "vary A->3->b in (1..2); target Maximize a; always b"),
    ]);
}

#[test]
fn unreserved_words_stay_usable_as_names() {
    let words = "choose chooses secretly secret param enum players board table record use measure maximize minimize \
        strategy check vary target always match pass stop break continue require assert track note reveal step any \
        where seen by to from sheet range def let const import lambda is then case elseif maximise";
    let cases = [
        ("var W = W", "var W = W"),
        ("W = 1\nW += W", "set W = 1; set W += W"),
        ("W[1] = 2\nW.add(W.W)", "set W[1] = 2; call W.add(W->W)"),
        ("W chooses W in W where W", "(choose W by W in W where W)"),
        ("W secretly chooses a in A", "(secret choose a by W in A)"),
        ("choose W in A", "(choose W in A)"),
        (
            "if W:\n    pass\nW(1)\nW(p) chooses a in A\nfunc W(W): return W",
            "if W {Pass}; call W(1); (choose a by W(p) in A); func W(W) {return W}",
        ),
        ("enum A: W, b\nmatch W:\n    W:\n        pass", "enum A {W, b}; match W [W {Pass}]"),
        ("require W > 1\nmaximize W for W in W", "require (W > 1); Maximize W for W in W"),
        ("measure W = f(W = W)\nreveal W to W\ntrack W", "measure W = f(W: W); reveal W to W; track W: W"),
    ];
    for word in words.split(' ') {
        for (text, expected) in cases {
            reads_as(&[(&text.replace('W', word), &expected.replace('W', word))]);
        }
    }
}

#[test]
fn a_keyword_may_be_followed_by_brackets_or_a_sign() {
    reads_as(&[
        ("maximize (a) - b\nrequire (a)\nminimize -a", "Maximize (a - b); require a; Minimize (-a)"),
        ("require [1] == a", "require ([1] == a)"),
        ("maximize(a) - b\nfunc maximize(a): pass", "Maximize (a - b); func maximize(a) {Pass}"),
        // Such a function may come from another file.
        ("target(a)", "call target(a)"),
    ]);
}

#[test]
fn notes_hold_whole_expressions() {
    reads_as(&[
        (r#"note "{p} has {len(hand[p]) + 1}""#, "note p < has > (len(hand[p]) + 1)"),
        (r#"note "{{{a}}} \"b\" # c""#, r#"note <{> a <} "b" # c>"#),
        (r#"note "{Card[\"3 }\"].cost}%""#, "note Card[<3 }>]->cost <%>"),
    ]);
}

#[test]
fn table_rows_are_raw_text() {
    reads_as(&[
        (
            "table A:  # Cards\n    name | cost\n    -----|---\n\n# Rare\n    \
                Chun-Li | 3  # cheap\n    King's Road (old |\n    Card #1 | 5% | \"\nstop",
            "table A {name|cost; Chun-Li|3; King's Road (old|; Card #1|5%|\"}; Stop",
        ),
        ("table A:\n  | name | b |\n  |:-|-:|\n  | 3 Wishes | |\n  | c | 1", "table A {name|b; 3 Wishes|; c|1}"),
        ("table A:\n       | rock | paper\n  rock | 0 | -1", "table A {|rock|paper; rock|0|-1}"),
        ("table A:\n\ta\n\t1 #", "table A {a; 1}"),
    ]);
}

#[test]
fn a_cell_knows_its_place() {
    let text = "table A:\n    é | b c\n    1 |  | 2\n";
    let covered: Vec<_> = support::spans(text).iter().map(|span| &text[span.range()]).collect();
    assert_eq!(covered, ["A", "é", "b c", "1", "", "2"]);
}

#[test]
fn tabs_and_spaces_mix() {
    let expected = "if a {if b {Stop}; Pass}";
    reads_as(&[
        ("if a:\n\tif b:\n\t\tstop\n\tpass", expected),
        ("if a:\n\tif b:\n\t\tstop\n    pass", expected),
        ("if a:\n  if b:\n\t\tstop\n\tpass", expected),
        ("if a:\n\u{a0}\u{a0}if b:\n      # Aside\n   stop\n \n\u{200B}  pass\n  ", expected),
    ]);
}
