//! A known fault is planted in sound rules, and must be found and named.

use super::{CITY, NETWORKS, ROADS, check, painting, rules};
use minmaxer_answers::tiles::{RuleName, TileVerdict};

/// Each as its kind, with its rule or else its tile.
fn findings(text: &str) -> Vec<String> {
    let check = check(&rules(text));
    assert_eq!(check.undecided, []);
    let name = |finding: &minmaxer_answers::tiles::Finding| match (&finding.rule, &finding.tile) {
        (Some(RuleName::Written(name)), _) | (_, Some(name)) => format!("{} {name}", finding.kind.name()),
        _ => finding.kind.name().into(),
    };
    check.findings.iter().map(name).collect()
}

#[track_caller]
fn changed(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old}");
    text.replacen(old, new, 1)
}

#[test]
fn the_city_is_proven_and_its_map_keeps_the_assumptions() {
    let set = rules(NETWORKS);
    assert_eq!(check(&set).verdict(), TileVerdict::Proven);
    assert_eq!(painting(&set, CITY).tiled(&set).unwrap().breaches().next(), None);
}

#[test]
fn a_slope_that_the_city_does_not_assume_away_is_a_seam() {
    let found = findings(&changed(NETWORKS, "    assume no dips:\n        #E\n        ^!E\n        #E\n", ""));
    assert!(found.contains(&"conflict down".into()) && found.contains(&"seam up".into()), "{found:?}");
}

#[test]
fn a_gap_comes_with_the_smallest_map_that_has_it() {
    let check = check(&rules(&ROADS[..ROADS.find("rule crossroads").unwrap()]));
    let map = check.findings[0].map.as_ref().unwrap();
    assert_eq!((check.findings[0].kind.name(), map.cell), ("gap", (2, 2)));
    assert_eq!(map.text, "road:\n. . . . .\n. . # . .\n. # # # .\n. . # . .\n. . . . .\n");
}

#[test]
fn each_kind_is_found() {
    assert_eq!(findings(ROADS), [""; 0]);
    assert_eq!(findings(&format!("{ROADS}tile spare\n")), ["unused_art spare"]);
    assert_eq!(findings(&format!("{ROADS}else rule late:\n @ -> lone\n")), ["dead_rule late"]);
    assert_eq!(findings(&format!("{ROADS}rule block:\n @ # -> lone\n # #\n")), ["dead_rule block"]);
    assert_eq!(
        findings(&changed(
            ROADS,
            "rule end:",
            "tile dot\nrule dot chance 1%:\n ? . ?\n . @ . -> dot\n ? . ?\nrule end:"
        )),
        ["conflict dot", "dead_rule dot", "unused_art dot"]
    );
    assert!(findings(&changed(ROADS, "-> bend", "-> bend.90")).contains(&"seam bend".into()));
    assert!(findings(&changed(ROADS, "-> straight", "-> straight@1")).contains(&"seam straight".into()));
    let pair = "layer a\ntile x\ntile y\nrule pair fixed:\n # # -> x y\nelse rule one:\n @ -> x\n";
    assert_eq!(findings(pair), ["conflict pair", "torn_piece pair"]);
    assert_eq!(findings(&format!("{pair}assume no 3x1 of a\n")), [""; 0]);
    assert_eq!(findings(&changed(&format!("{pair}assume no 3x1 of a\n"), "# # ->", "# . ->")), ["torn_piece pair"]);
}

#[test]
fn art_that_is_less_symmetric_than_its_rule_is_a_conflict() {
    assert_eq!(findings(&changed(ROADS, "s - s -", "s - s - symmetry left_right")), ["conflict straight"]);
}

#[test]
fn only_a_tile_that_is_placed_can_lack_art() {
    let check =
        minmaxer_tile_rules::check(&rules(&format!("{ROADS}tile spare\n")), &|id| (id > 4).then(String::new), None);
    let found: Vec<_> = check.findings.iter().map(|each| (each.kind.name(), each.tile.as_deref().unwrap())).collect();
    assert_eq!(found, [("missing_art", "crossroads"), ("unused_art", "spare")]);
}

#[test]
fn what_no_whole_map_can_show_is_undecided_and_never_proven() {
    // A line must go on for ever, which it can do near any cell but on no map that ends.
    let endless = "layer a\ntile x\nassume goes_on fixed:\n # ? -> ? #\nrule r:\n @ -> x\n";
    assert_eq!(check(&rules(endless)).verdict(), TileVerdict::Undecided);
    assert_eq!(check(&rules(&format!("outside wrapped\n{endless}"))).verdict(), TileVerdict::Proven);
}
