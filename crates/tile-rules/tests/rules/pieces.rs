//! Random pieces in two passes, judged by looking at the tiles of every row that the rules can tell apart.

use std::collections::BTreeSet;

use minmaxer_answers::tiles::{FindingKind, RuleName};
use minmaxer_tiles::Map;
use minmaxer_tiles::table::random;

use super::{check, rules};

/// Rule `n` places the tiles `2n` and `2n + 1` side by side. The last rule reads the first one's, and replaces.
fn generate(seed: i32, outside: &str) -> String {
    let mut text = format!("outside {outside}\nlayer a\nkey k = under t0\n");
    text.extend((0..6).map(|tile| format!("tile t{tile}\n")));
    for (rule, start) in (0..).zip(["pass under:\nrule", "else rule", "pass top over under:\nrule"]) {
        let symbols = if rule == 2 { &["#", ".", "k", "!k"][..] } else { &["#", ".", "#", ".", "?"] };
        let cells = [0, 1, 2].map(|at| symbols[random(seed, rule, at, symbols.len() as u32) as usize]).join(" ");
        text += &format!("{start} r{rule} fixed:\n {cells} -> _ t{} t{}\n", 2 * rule, 2 * rule + 1);
    }
    text
}

#[test]
fn the_prover_finds_exactly_the_pieces_that_some_row_tears() {
    let mut counts = BTreeSet::new();
    for seed in 0..45 {
        let outside = ["empty", "clamped", "wrapped"][seed as usize % 3];
        let text = generate(seed, outside);
        let (set, mut torn) = (rules(&text), BTreeSet::new());
        // A piece's two cells depend on at most ten.
        for (width, bits) in (1..=10).flat_map(|width| (0..1 << width).map(move |bits: u16| (width, bits))) {
            let row: Vec<u16> = (0..width).map(|x| bits >> x & 1).collect();
            let map = Map::new(&set.rules, width as u32, 1, 1, &row).unwrap();
            for (x, tile) in
                (0..width).flat_map(|x: i32| map.tiles(x as u32, 0).into_iter().map(move |tile| (x, tile.id)))
            {
                let other = if tile % 2 == 0 { x + 1 } else { x - 1 };
                let other = if outside == "wrapped" { other.rem_euclid(width) } else { other };
                if !map.tiles(other as u32, 0).iter().any(|half| half.id == tile ^ 1) {
                    torn.insert(format!("r{}", tile / 2));
                }
            }
        }
        let check = check(&set);
        let found = check
            .findings
            .iter()
            .filter(|finding| finding.kind == FindingKind::TornPiece)
            .map(|finding| finding.rule.clone());
        let expected = torn.iter().map(|name| Some(RuleName::Written(name.clone())));
        assert_eq!((Vec::from_iter(found), check.undecided.len()), (expected.collect(), 0), "{text}");
        counts.insert(torn.len());
    }
    assert!(counts.len() >= 3, "{counts:?}");
}
