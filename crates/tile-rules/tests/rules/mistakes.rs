//! What a designer reads about a wrong file.

use minmaxer_diagnostics::FileId;
use minmaxer_tiles::table::random;

use super::{NETWORKS, ROADS, rules};

/// What is added to sound rules, the text that is marked, and words of the message or its hint.
const CASES: [(&str, &str, &str); 18] = [
    ("rul x:\n @ -> end", "rul", "did you mean `rule`?"),
    ("rule x:\n @ -> bedn", "bedn", "did you mean `bend`?"),
    ("rule x:\n ? # ?\n . @ -> end", "? # ?", "should have 2 cells"),
    ("rule x:\n ?#?\n .@. -> end", "?#?", "put spaces between"),
    ("rule x:\n q @ -> end", "q", "`key q = ...`"),
    ("rule x:\n @ @ -> end", "@", "writes one cell"),
    ("rule x:\n # # -> end", "# # -> end", "mark the cell to write with `@`"),
    ("rule x:\n @", "x", "does not say what to place"),
    ("rule x:", "x", "has no picture"),
    ("rule x:\n @ -> end.45", "45", "`.90`"),
    ("rule x chance 2:\n @ -> end", "2", "`chance 30%`"),
    ("rule end:\n @ -> end", "end", "already has a rule"),
    ("tile x s s s", "s s s", "four sides"),
    ("tile x s s - - symmetry half_turn", "symmetry", "do not have this symmetry"),
    ("key r = raod", "raod", "did you mean `road`?"),
    ("key k = main\nrule x:\n @k -> end", "@k", "not placed yet"),
    ("pass rails like main with track for s", "track", "no port `track`"),
    ("port a mirror b mates c", "a", "do not meet"),
];

#[test]
fn each_mistake_has_its_place_and_cause() {
    for (added, marked, words) in CASES {
        let text = format!("{ROADS}{added}\n");
        let mistake = minmaxer_tile_rules::compile("test", FileId(0), &text).expect_err(added).remove(0);
        let said = format!("{} {}", mistake.message, mistake.hint.unwrap_or_default());
        assert!(said.contains(words) && &text[mistake.span.unwrap().range()] == marked, "{added}: {said}");
    }
}

#[test]
fn comments_tabs_and_stray_spaces_change_nothing() {
    let messy = ROADS
        .replace("    ", "\t")
        .replace(":\n", ":  # why\n\t# about this rule\n")
        .replace("-> bend", "-> bend # turns")
        .replace('\n', " \n\n");
    assert_eq!(rules(&messy).table(), rules(ROADS).table());
}

#[test]
fn damaged_rules_never_panic() {
    let scraps = ["", "\n", " ", "#", "@", "->", "é", "\"", "!", "|", "+", ".", "9", "h+9", "_", ":", "*"];
    let mut refused = 0;
    for round in 0..400 {
        let (mut text, draw) = (NETWORKS.to_string(), |at, among: usize| random(round, at, at, among as u32) as usize);
        let start = draw(1, text.len() - 9);
        text.replace_range(start..start + draw(2, 9), scraps[draw(3, scraps.len())]);
        let Err(mistakes) = minmaxer_tile_rules::compile("test", FileId(0), &text) else { continue };
        assert!(
            mistakes.iter().all(|mistake| mistake.span.is_some_and(|span| text.get(span.range()).is_some())),
            "{mistakes:?}"
        );
        refused += 1;
    }
    assert!(refused > 150, "{refused}");
}
