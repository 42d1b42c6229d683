//! `minmaxer tiles`, with real files.

use std::fs;

use serde_json::json;

use super::Desk;

const ROADS: &str = include_str!("../../../tiles/tests/roads.tiles");

fn desk() -> Desk {
    let desk = Desk::new("");
    desk.write("r.tiles", ROADS);
    desk.write("m.map", "##\n#.\n");
    desk
}

#[test]
fn a_finding_has_a_map_that_apply_reads() {
    let desk = desk();
    assert_eq!(desk.exits(0, "tiles check r.tiles --json").json()["status"], "proven");
    desk.write("r.tiles", &ROADS[..ROADS.find("rule crossroads").unwrap()]);
    let answer = desk.exits(1, "tiles check r.tiles --json").json();
    assert_eq!((&answer["status"], &answer["findings"][0]["kind"]), (&json!("failed"), &json!("gap")));
    desk.write("gap.map", answer["findings"][0]["map"].as_str().unwrap());
    desk.exits(0, "tiles apply r.tiles gap.map").remarks(&["the cell of `road` at 2,2 gets no tile"]);
}

#[test]
fn tiles_come_as_json_and_with_the_flags_of_tiled() {
    let desk = desk();
    let first = &desk.exits(0, "tiles apply r.tiles m.map --json --out t.tmx").json()["tiles"][0];
    assert_eq!(
        first,
        &json!({ "x": 0, "y": 0, "tile": "bend", "flipped": false, "turns": 1, "lift": 0, "pass": "main" })
    );
    // The fourth tile turned by 90 degrees, and the second by 270 and by none.
    assert!(desk.read("t.tmx").contains(&format!("{},{},\n2,0\n", 0xA000_0004_u32, 0x6000_0002_u32)));
    desk.exits(0, "tiles apply r.tiles m.map --view isometric --out t.svg");
    assert_eq!(desk.read("t.svg").matches("<use ").count(), 4 + 3);
}

#[test]
fn art_comes_from_an_atlas_or_a_folder() {
    let desk = desk();
    desk.exits(0, "tiles apply r.tiles m.map --out t.tmx");
    let kinds = |words: &str| {
        let answer = desk.exits(1, words).json();
        answer["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| format!("{} {}", each["kind"], each["tile"]).replace('"', ""))
            .collect::<Vec<_>>()
    };
    let mut text = format!("art \"t.atlas.png\" 48\n{ROADS}");
    for (name, column) in [("lone", 0), ("end ", 1), ("straight", 2), ("bend", 9), ("junction", 99)] {
        let line = ROADS.lines().find(|line| line.starts_with(&format!("tile {name}"))).unwrap();
        text = text.replace(line, &format!("{line} at {column},0"));
    }
    desk.write("a.tiles", text);
    assert_eq!(
        kinds("tiles check a.tiles --json"),
        ["missing_art bend", "missing_art junction", "missing_art crossroads"]
    );
    desk.refuses("tiles apply a.tiles m.map --out t.atlas.png", &["own files"]);

    fs::create_dir(desk.path("art")).unwrap();
    for name in ["lone", "end", "straight", "bend", "junction", "crossroad"] {
        fs::copy(desk.path("t.atlas.png"), desk.path(&format!("art/{name}.png"))).unwrap();
    }
    desk.write("f.tiles", format!("art \"art\"\n{ROADS}"));
    assert_eq!(kinds("tiles check f.tiles --json"), ["missing_art crossroads", "unused_art null"]);
    desk.exits(0, "tiles sheet f.tiles");
    assert_eq!(desk.read("f.html").matches("data:image/png").count(), 5);
}

#[test]
fn the_sheet_has_every_orientation_and_keeps_names_as_text() {
    let desk = desk();
    desk.write("a&b.tiles", ROADS);
    desk.exits(0, "tiles sheet a&b.tiles --out s.html");
    let page = desk.read("s.html");
    assert!(page.contains("<h1>a&amp;b.tiles</h1>"));
    assert_eq!((page.matches("<article>").count(), page.matches("<figure>").count()), (6, 16));
}

#[test]
fn what_cannot_be_done_is_refused_and_nothing_is_lost() {
    let desk = desk();
    desk.refuses("tiles apply r.tiles", &["no map to tile"]);
    desk.refuses("tiles apply r.tiles m.map --out t.gif", &["saves only `.json` or `.png`"]);
    desk.refuses("tiles check m.map", &["`.tiles` or `.ldtk`"]);
    desk.write("p.ldtk", r#"{"defs": {"layers": []}}"#);
    desk.refuses("tiles check p.ldtk", &["no auto-layer rules"]);
    desk.exits(0, "tiles export r.tiles");
    let exported = desk.read("r.rules");
    desk.write("r.tiles", "rul x");
    desk.refuses("tiles export r.tiles", &["r.tiles:1:1", "did you mean `rule`?"]);
    assert!(exported.starts_with("minmaxer-tiles 1\n") && desk.read("r.rules") == exported);
}
