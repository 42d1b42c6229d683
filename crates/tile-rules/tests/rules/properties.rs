//! What must hold of every map, under the full city rules.

use std::sync::LazyLock;

use minmaxer_tile_rules::{Orientation, Painting, RuleSet};
use minmaxer_tiles::{Map, Rules, Tile};
use proptest::prelude::*;

use super::{CITY, NETWORKS, ROADS, painting, rules};

static SETS: LazyLock<[RuleSet; 3]> =
    LazyLock::new(|| ["empty", "clamped", "wrapped"].map(|edge| rules(&format!("outside {edge}\n{NETWORKS}"))));

fn cells(map: &Map) -> impl Iterator<Item = (u32, u32)> + use<> {
    let width = map.width();
    (0..map.height()).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

fn all_tiles(map: &Map) -> Vec<Vec<Tile>> {
    cells(map).map(|(x, y)| map.tiles(x, y)).collect()
}

/// Any four numbers as a stroke that fits.
fn stroke(set: &RuleSet, on: &Painting, [layer, x, y, value]: [u32; 4]) -> (usize, u32, u32, u16) {
    let layer = layer as usize % on.layer_count();
    (layer, x % on.width, y % on.height, (value as usize % set.table().value_count(layer)) as u16)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, failure_persistence: None, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_repaint_equals_tiling_afresh_and_lists_just_what_changed(
        edge in 0..3_usize, corner in (0..20, 0..20), size in (1..12_u32, 1..12_u32), strokes in prop::collection::vec(any::<[u32; 4]>(), 1..40),
    ) {
        let set = &SETS[edge];
        let mut painted = painting(set, CITY).part(corner.0, corner.1, size.0, size.1);
        let mut map = painted.tiled(set).unwrap();
        for numbers in strokes {
            let ((layer, x, y, value), before) = (stroke(set, &painted, numbers), all_tiles(&map));
            painted.set(layer, x, y, value);
            let changes: Vec<_> = map.paint(layer, x, y, value).unwrap().map(|change| ((change.x, change.y), change.tiles.to_vec())).collect();
            let afresh = all_tiles(&painted.tiled(set).unwrap());
            prop_assert_eq!(&all_tiles(&map), &afresh);
            let expected: Vec<_> = cells(&map).zip(afresh).zip(before).filter(|((_, new), old)| new != old).map(|pair| pair.0).collect();
            prop_assert_eq!(changes, expected);
        }
    }

    #[test]
    fn paint_order_never_matters(edge in 0..3_usize, shuffle: i32) {
        let (set, city) = (&SETS[edge], painting(&SETS[edge], CITY));
        let mut map = Map::new(&set.rules, city.width, city.height, 1, &[]).unwrap();
        let mut strokes: Vec<_> = (0..city.layer_count()).flat_map(|layer| cells(&map).map(move |(x, y)| (layer, x, y))).collect();
        strokes.sort_by_cached_key(|&(layer, x, y)| minmaxer_tiles::table::random(shuffle, x as i32 + 99 * layer as i32, y as i32, u32::MAX));
        strokes.into_iter().for_each(|(layer, x, y)| _ = map.paint(layer, x, y, city.get(layer, x, y)).unwrap());
        prop_assert_eq!(all_tiles(&map), all_tiles(&city.tiled(set).unwrap()));
    }

    #[test]
    fn turning_the_map_turns_the_result(strokes in prop::collection::vec(any::<[u32; 4]>(), 0..120)) {
        let set = &SETS[0];
        let (mut painted, zone) = (painting(set, CITY), set.rules.layer("zone").unwrap());
        let mut map = painted.tiled(set).unwrap();
        // The proof, and so this property, covers the maps that keep the assumptions.
        for numbers in strokes {
            let (layer, x, y, value) = stroke(set, &painted, numbers);
            map.paint(layer, x, y, value).unwrap();
            let value = if map.broken_assumption(x, y).is_some() { painted.get(layer, x, y) } else { value };
            map.paint(layer, x, y, value).unwrap();
            painted.set(layer, x, y, value);
        }
        prop_assert_eq!(map.breaches().next(), None);
        let mut turned = Painting::blank(set, painted.height, painted.width);
        for (x, y) in cells(&map) {
            // Variants go by position, so they do not turn.
            map.paint(zone, x, y, 0).unwrap();
            for (layer, names) in set.table().layers.iter().map(|layer| &layer.values).enumerate() {
                let name = &names[usize::from(map.painted(layer, x, y).unwrap())];
                let next = [("north", "east"), ("east", "south"), ("south", "west"), ("west", "north")].into_iter().find(|pair| name.ends_with(pair.0));
                let name = next.map_or(name.clone(), |(old, new)| name.replace(old, new));
                turned.set(layer, painted.height - 1 - y, x, set.rules.value(layer, &name).unwrap());
            }
        }
        let turned = turned.tiled(set).unwrap();
        for (x, y) in cells(&map) {
            let expected: Vec<_> = map.tiles(x, y).into_iter().map(|tile| set.oriented(tile, Orientation::turned(1))).collect();
            prop_assert_eq!(turned.tiles(painted.height - 1 - y, x), expected);
        }
    }
}

#[test]
fn an_export_loads_as_the_same_table_however_it_is_saved() {
    let text = minmaxer_tiles::export(&[SETS[0].table()]);
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for file in [
        text.clone().into_bytes(),
        format!("\u{feff}{}", text.replace('\n', " \r\n")).into_bytes(),
        wide(&format!("\u{feff}{text}")),
    ] {
        assert_eq!(Rules::load(&file).unwrap().table(), SETS[0].table());
    }
    assert!(Rules::load(text.replace("tiles 1", "tiles 2").as_bytes()).unwrap_err().to_string().contains("format 2"));
}

/// The checksum is made good after each change, so that the checks behind it are reached.
#[test]
fn no_export_with_a_wrong_number_can_panic() {
    let text = minmaxer_tiles::export(&[rules(ROADS).table()]);
    let lines: Vec<Vec<&str>> = text
        .lines()
        .filter(|line| !line.starts_with(['#', 'e']))
        .map(|line| line.split_whitespace().collect())
        .collect();
    let (mut refused, mut loaded) = (0, 0);
    for (line, word) in (1..lines.len()).flat_map(|line| (0..lines[line].len()).map(move |word| (line, word))) {
        for wrong in ["", "0", "1", "-1", "17", "65535", "-2147483648"] {
            let mut lines = lines.clone();
            lines[line][word] = wrong;
            let bytes =
                lines.iter().flatten().filter(|word| !word.is_empty()).flat_map(|word| word.bytes().chain([b' ']));
            let sum = bytes
                .fold(0xcbf2_9ce4_8422_2325_u64, |sum, byte| (sum ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
            let file =
                format!("{}\nend {sum:016x}\n", lines.iter().map(|line| line.join(" ")).collect::<Vec<_>>().join("\n"));
            let Ok(rules) = Rules::load(file.as_bytes()).inspect_err(|_| refused += 1) else { continue };
            let mut map = Map::new(&rules, 3, 3, 1, &[]).unwrap();
            cells(&map).for_each(|(x, y)| _ = map.paint(0, x, y, 1));
            loaded += 1;
        }
    }
    assert!(refused > 1_000 && loaded > 1_000, "{refused} and {loaded}");
}
