//! The distinct cases that a rule covers: each way to fill the open cells of its picture that gives another result.

use std::collections::BTreeSet;

use minmaxer_tile_rules::{Orientation, Painting, Prover, RuleSet};
use minmaxer_tiles::table::Test;
use minmaxer_tiles::{Map, Tile};

const MOST_FILLINGS: usize = 2_048;

pub(crate) struct Cases {
    pub maps: Vec<Map>,
    pub cell: (u32, u32),
    /// Whether every filling was tried.
    pub is_complete: bool,
}

/// `None` if no map was found on which the rule fires.
pub(crate) fn cases(set: &RuleSet, prover: &mut Prover, source: usize) -> Option<Cases> {
    let pass = set.sources[source].pass;
    let rules = &set.table().passes[pass].rules;
    let firing = |painting: &Painting, (x, y): (u32, u32)| {
        let map = painting.tiled(set).ok().filter(|map| map.breaches().next().is_none())?;
        let (rule, _) = map
            .firings(pass, x as i32, y as i32)
            .into_iter()
            .find(|&(rule, _)| rules[rule].source as usize == source)?;
        Some((map, rule))
    };
    let (mut painting, mut cell) = prover.example(source)?;
    let tests = &rules[firing(&painting, cell)?.1].tests;
    let [left, top, right, bottom] = extent(tests.iter().map(|test| (test.dx, test.dy)));
    // The example is as small as it can be, and may have been cut into the picture.
    let before = [(-left - cell.0 as i32).max(0), (-top - cell.1 as i32).max(0)].map(|room| room as u32);
    let after = [(cell.0, right, painting.width), (cell.1, bottom, painting.height)]
        .map(|(at, far, side)| side.max(at + far as u32 + 1));
    let roomier = painting.part(-(before[0] as i32), -(before[1] as i32), before[0] + after[0], before[1] + after[1]);
    if firing(&roomier, (cell.0 + before[0], cell.1 + before[1])).is_some() {
        (painting, cell) = (roomier, (cell.0 + before[0], cell.1 + before[1]));
    }
    let offsets = (top..=bottom).flat_map(|dy| (left..=right).map(move |dx| (dx, dy)));
    let offsets: Vec<_> = offsets.filter(|(dx, dy)| painting.has(cell.0 as i32 + dx, cell.1 as i32 + dy)).collect();
    let at = |(dx, dy): (i32, i32)| (cell.0.wrapping_add_signed(dx), cell.1.wrapping_add_signed(dy));
    let layer = set.demands.iter().filter(|demand| demand.passes.contains(&pass)).max_by_key(|demand| demand.passes[0]);
    let layer = layer.map_or(0, |demand| demand.layer);
    let options = |offset: (i32, i32)| {
        let (names, (x, y)) = (&set.table().layers[layer].values, at(offset));
        let is_here = |test: &&Test| test.plane == layer && (test.dx, test.dy) == offset;
        let passes =
            |&value: &usize| !names[value].is_empty() && tests.iter().filter(is_here).all(|test| test.values[value]);
        let mut values: Vec<u16> = (0..names.len()).filter(passes).map(|value| value as u16).collect();
        // The example's own value comes first, so that the first filling is known to work.
        values.sort_by_key(|&value| value != painting.get(layer, x, y));
        values
    };
    let open: Vec<_> =
        offsets.iter().map(|&offset| (at(offset), options(offset))).filter(|(_, values)| values.len() > 1).collect();
    let fillings = open.iter().fold(1_usize, |count, (_, values)| count.saturating_mul(values.len()));
    let (mut maps, mut seen) = (Vec::new(), BTreeSet::new());
    for mut number in 0..fillings.min(MOST_FILLINGS) {
        for ((x, y), values) in &open {
            painting.set(layer, *x, *y, values[number % values.len()]);
            number /= values.len();
        }
        let Some((map, _)) = firing(&painting, cell) else { continue };
        let tiles = offsets
            .iter()
            .flat_map(|&offset| map.tiles(at(offset).0, at(offset).1).into_iter().map(move |tile| (offset, tile)));
        if seen.insert(likeness(set, tiles.collect())) {
            maps.push(map);
        }
    }
    Some(Cases { maps, cell, is_complete: fillings <= MOST_FILLINGS })
}

/// Left, top, right and bottom, which take in the cell itself.
pub(crate) fn extent(offsets: impl Iterator<Item = (i32, i32)>) -> [i32; 4] {
    offsets
        .fold([0; 4], |[left, top, right, bottom], (dx, dy)| [left.min(dx), top.min(dy), right.max(dx), bottom.max(dy)])
}

/// The same for all results that are one another turned or flipped. LDtk's tiles have no known symmetry to go by.
fn likeness(set: &RuleSet, tiles: Vec<((i32, i32), Tile)>) -> Vec<((i32, i32), Tile)> {
    let laid = |orientation: Orientation| {
        let mut laid: Vec<_> =
            tiles.iter().map(|&(offset, tile)| (orientation.offset(offset), set.oriented(tile, orientation))).collect();
        laid.sort_unstable();
        laid
    };
    Orientation::all().filter(|_| !set.tiles.is_empty()).map(laid).min().unwrap_or(tiles)
}
