//! Tile rules from their text to their proof, their tiles and their export.

mod brute_force;
mod findings;
mod ldtk;
mod long_passes;
mod maps;
mod mistakes;
mod pieces;
mod properties;

use minmaxer_answers::tiles::TileCheck;
use minmaxer_diagnostics::FileId;
use minmaxer_tile_rules::{Painting, RuleSet};

const ROADS: &str = include_str!("../../../tiles/tests/roads.tiles");
const NETWORKS: &str = include_str!("../../../../examples/city_networks/networks.tiles");
const CITY: &str = include_str!("../../../../examples/city_networks/city.map");

#[track_caller]
fn rules(text: &str) -> RuleSet {
    minmaxer_tile_rules::compile("test", FileId(0), text).unwrap_or_else(|mistakes| panic!("{mistakes:?} in\n{text}"))
}

fn check(set: &RuleSet) -> TileCheck {
    minmaxer_tile_rules::check(set, &|_| None, None)
}

#[track_caller]
fn painting(set: &RuleSet, text: &str) -> Painting {
    minmaxer_tile_rules::maps::read_text(set, "test", FileId(0), text).unwrap()
}

/// A row to a line, with `-` for a cell that has no tile.
fn tiles(set: &RuleSet, painting: &Painting) -> String {
    let map = painting.tiled(set).unwrap();
    let cell = |x, y| {
        Some(map.tiles(x, y).iter().map(|&tile| set.tile_text(tile)).collect::<Vec<_>>().join("+"))
            .filter(|text| !text.is_empty())
    };
    let row = |y| (0..map.width()).map(|x| cell(x, y).unwrap_or("-".into())).collect::<Vec<_>>().join(" ");
    (0..map.height()).map(row).collect::<Vec<_>>().join("\n")
}

#[test]
fn one_rule_serves_every_orientation() {
    let set = rules(ROADS);
    assert_eq!(set.sources.iter().map(|source| source.forms.len()).collect::<Vec<_>>(), [1, 4, 2, 4, 4, 1]);
    let expected = "bend.90 straight.90 junction.90 end.270\nend - end -";
    assert_eq!(tiles(&set, &painting(&set, "####\n#.#.")), expected);
}

#[test]
fn later_passes_keep_add_replace_and_erase() {
    let set = rules(
        "layer ground: 0..4\ntile grass\ntile flower\ntile rock\nkey g = base grass\nkey 1 2 = ground 1\nkey b = ground 2\n\
         key c = ground 3\npass base:\n rule all:\n  @ -> grass\npass top over base:\n rule spared:\n  @1 -> keep\n \
         rule added:\n  @b -> +flower\n rule replaced:\n  @c -> rock\n else rule erased:\n  @g -> erase\n",
    );
    assert_eq!(tiles(&set, &painting(&set, "ground:\n01234")), "- grass grass+flower rock -");
}

#[test]
fn the_outside_is_empty_clamped_or_wrapped() {
    let with = |outside: &str| {
        let set = rules(&format!("outside {outside}\n{ROADS}"));
        tiles(&set, &painting(&set, "....\n##.#\n....")).lines().nth(1).unwrap().to_string()
    };
    assert_eq!(with("empty"), "end.90 end.270 - lone");
    assert_eq!(with("clamped"), "straight.90 end.270 - end.90");
    assert_eq!(with("wrapped"), "straight.90 end.270 - end.90");
    let set = rules(&format!("outside wrapped\n{ROADS}"));
    assert_eq!(tiles(&set, &painting(&set, "##..\n....")), "end.90 end.270 - -\n- - - -");
}

#[test]
fn variants_and_chances_come_as_often_as_asked() {
    let set =
        rules("layer a\ntile x\ntile y\ntile z\nrule rare chance 10%:\n @? -> z\nelse rule rest:\n @? -> 2*x|y\n");
    let text = tiles(&set, &Painting::blank(&set, 100, 100));
    for (name, expected) in [('x', 6_000), ('y', 3_000), ('z', 1_000)] {
        assert!(text.matches(name).count().abs_diff(expected) < 200, "{name}");
    }
}
