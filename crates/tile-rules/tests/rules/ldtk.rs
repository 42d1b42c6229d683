//! Small LDtk projects, with tiles worked out from LDtk's rules.

use minmaxer_answers::tiles::RuleName;
use minmaxer_tile_rules::ldtk::{Project, read};
use serde_json::{Value, json};

use super::check;

fn rule(uid: i32, tile: i32, changes: Value) -> Value {
    let mut rule = json!({ "uid": uid, "size": 1, "pattern": [1], "tileRectsIds": [[tile]], "breakOnMatch": true });
    changes.as_object().unwrap().iter().for_each(|(name, value)| rule[name] = value.clone());
    rule
}

/// The level is the row `0 1 1 0`, in a file of its own. Only tile 1 is opaque.
fn text(rules: &[Value]) -> String {
    let tileset = json!({ "uid": 9, "identifier": "T", "__cWid": 4, "__cHei": 4, "tileGridSize": 8, "spacing": 0, "padding": 0, "cachedPixelData": { "opaqueTiles": "01" } });
    let groups = json!([{ "uid": 8, "name": "G", "rules": rules }]);
    let layer = json!({ "uid": 7, "identifier": "L", "type": "IntGrid", "gridSize": 8, "tilesetDefUid": 9, "intGridValues": [{ "value": 1 }], "autoRuleGroups": groups });
    json!({ "defs": { "tilesets": [tileset], "layers": [layer] }, "levels": [{ "externalRelPath": "p/one.ldtkl" }] })
        .to_string()
}

fn load(text: &str) -> Result<Project, String> {
    let instance =
        json!({ "iid": "i", "layerDefUid": 7, "__cWid": 4, "__cHei": 1, "seed": 1, "intGridCsv": [0, 1, 1, 0] });
    let level = json!({ "identifier": "One", "pxWid": 32, "pxHei": 8, "layerInstances": [instance] });
    read(text, &mut |path| if path == "p/one.ldtkl" { Ok(level.to_string()) } else { Err("no such file".into()) })
}

/// The pixel across, the tile and the flips.
fn tiles(rules: &[Value]) -> Vec<(i32, u32, u8)> {
    let project = load(&text(rules)).unwrap();
    let tiles = project.layers[0].tiles(&project.levels[0].layers[0].painting).unwrap();
    let exported = minmaxer_tiles::export(&[project.layers[0].set.table()]);
    assert_eq!(
        minmaxer_tiles::Rules::load_set(exported.as_bytes(), "L").unwrap().table(),
        project.layers[0].set.table()
    );
    tiles.iter().map(|placed| (placed.px.0, placed.tile.id, placed.flips())).collect()
}

#[test]
fn rules_flip_stack_stamp_and_stop() {
    let wall = json!({ "size": 3, "pattern": [0, 0, 0, -1, 1, 0, 0, 0, 0], "flipX": true, "tileXOffset": -2 });
    assert_eq!(tiles(&[rule(1, 5, wall), rule(2, 6, json!({}))]), [(6, 5, 0), (18, 5, 1)]);
    let goes_on = json!({ "breakOnMatch": false, "xModulo": 2 });
    assert_eq!(tiles(&[rule(1, 2, goes_on.clone()), rule(2, 6, json!({}))]), [(8, 6, 0), (16, 6, 0), (16, 2, 0)]);
    assert_eq!(tiles(&[rule(1, 1, goes_on), rule(2, 6, json!({}))]), [(8, 6, 0), (16, 1, 0)]);
    let stamp = json!({ "tileMode": "Stamp", "tileRectsIds": [[2, 3]], "pivotX": 1, "xModulo": 2 });
    assert_eq!(tiles(&[rule(1, 0, stamp)]), [(8, 2, 0), (16, 3, 0)]);
    let above = |outside: Value| {
        rule(1, 4, json!({ "size": 3, "pattern": [0, -1, 0, 0, 1, 0, 0, 0, 0], "outOfBoundsValue": outside }))
    };
    assert_eq!([json!(null), json!(1), json!(0)].map(|outside| tiles(&[above(outside)]).len()), [0, 0, 2]);
}

#[test]
fn spacing_and_chance_are_followed_when_rules_hide_one_another() {
    let dead = |first: Value, second: Value| {
        let check = check(&load(&text(&[rule(1, 2, first), rule(2, 3, second)])).unwrap().layers[0].set);
        assert_eq!(check.undecided, []);
        check.findings.iter().any(|finding| finding.rule == Some(RuleName::Uid(2)))
    };
    assert!(dead(json!({ "xModulo": 2 }), json!({ "xModulo": 4 })));
    assert!(!dead(json!({ "xModulo": 4 }), json!({ "xModulo": 2 })));
    assert!(!dead(json!({ "xModulo": 2 }), json!({ "xModulo": 4, "xOffset": 1 })));
    assert!(!dead(json!({ "chance": 0.99 }), json!({ "chance": 0.5 })));
    assert!(!dead(json!({ "breakOnMatch": false }), json!({})));
    assert!(dead(json!({ "breakOnMatch": false, "tileRectsIds": [[1]] }), json!({})));
}

#[test]
fn damage_is_named() {
    let why = |changes: Value| load(&text(&[rule(1, 2, changes)])).unwrap_err();
    assert!(
        why(json!({ "size": 3 })).starts_with("`defs.layers[0].autoRuleGroups[0].rules[0].pattern` should be a square")
    );
    assert!(why(json!({ "xModulo": 0 })).contains("xModulo` should be a whole number from 1"));
    assert!(load(&text(&[]).replace("one.", "two.")).unwrap_err().contains("no such file"));
    assert!(load("{\"defs\": ").unwrap_err().contains("line 1"));
}
