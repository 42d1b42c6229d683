//! Times the tile engine and the prover on one thread: `cargo bench -p minmaxer-tile-rules`.
//!
//! Each figure is a mean. On Linux it is the thread's own time on a processor, which other work hardly changes.

#![allow(
    clippy::disallowed_types,
    clippy::disallowed_methods,
    clippy::print_stdout,
    reason = "a benchmark reads the clock, and prints"
)]

use std::hint::black_box;
use std::time::Instant;

use micro_autotile::{AutoRuleSet, AutoTileRule, TileLayout, TileMatcher, TileStatus};
use minmaxer_diagnostics::FileId;
use minmaxer_tile_rules::{Painting, RuleSet, check, compile, maps};
use minmaxer_tiles::Map;
use minmaxer_tiles::table::random;

const SIDE: usize = 1_024;
const NETWORKS: &str = include_str!("../../../examples/city_networks/networks.tiles");
const CITY: &str = include_str!("../../../examples/city_networks/city.map");

fn main() {
    whole_map();
    let set = compile("networks", FileId(0), NETWORKS).unwrap();
    let city = maps::read_text(&set, "city", FileId(0), CITY).unwrap();
    for side in [64, 1_024, 4_096] {
        println!("repaint on {side} by {side}: {:.2} microseconds", repaint(&set, &city, side) * 1e6);
    }
    let prove = || {
        assert_eq!(
            check(&compile("networks", FileId(0), NETWORKS).unwrap(), &|_| None, None).verdict().status(),
            "proven"
        )
    };
    println!("compile and prove the example: {:.2} s", mean(2, prove));
}

/// In seconds. The rounds must take long enough for a clock that ticks every few milliseconds.
fn mean(rounds: usize, mut work: impl FnMut()) -> f64 {
    let used = || std::fs::read_to_string("/proc/thread-self/schedstat").ok()?.split(' ').next()?.parse::<f64>().ok();
    let (started, used_before) = (Instant::now(), used());
    (0..rounds).for_each(|_| work());
    let spent = used().zip(used_before).map(|(after, before)| (after - before) / 1e9).filter(|&spent| spent > 0.0);
    spent.unwrap_or(started.elapsed().as_secs_f64()) / rounds as f64
}

/// The 47 tiles of a blob terrain, row by row. A corner counts only between two filled sides.
fn blob_patterns() -> Vec<[char; 9]> {
    let pattern = |bits: usize| {
        let mut cells = [0, 1, 2, 3, 4, 5, 6, 7, 8].map(|at| if bits >> at & 1 == 1 { '#' } else { '.' });
        for (corner, one, other) in [(0, 1, 3), (2, 1, 5), (6, 3, 7), (8, 5, 7)] {
            cells[corner] = if [cells[one], cells[other]] == ['#'; 2] { cells[corner] } else { '?' };
        }
        cells[4] = '@';
        cells
    };
    (0..512).map(pattern).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// Both sides go from an array of painted cells to an array of tile numbers, and must agree.
fn whole_map() {
    let (patterns, mut text) = (blob_patterns(), "layer ground\n".to_string());
    for (id, [a, b, c, d, e, f, g, h, i]) in patterns.iter().enumerate() {
        text += &format!("tile t{id}\nelse rule r{id} fixed:\n {a} {b} {c}\n {d} {e} {f} -> t{id}\n {g} {h} {i}\n");
    }
    let set = compile("blob", FileId(0), &text).unwrap();
    let painted: Vec<u16> =
        (0..SIDE * SIDE).map(|at| random(1, (at % SIDE) as i32, (at / SIDE) as i32, 2) as u16).collect();
    let (mut ours, mut theirs) = (vec![-1; SIDE * SIDE], vec![-1; SIDE * SIDE]);
    let our_time = mean(20, || {
        let map = Map::new(&set.rules, SIDE as u32, SIDE as u32, 1, black_box(&painted)).unwrap();
        for (at, cell) in ours.iter_mut().enumerate() {
            map.each_tile((at % SIDE) as u32, (at / SIDE) as u32, |tile| *cell = tile.id as i32);
        }
    });

    // The peer's patterns and neighborhoods are 7 by 7, and only their middles are filled in.
    let middle = |at: usize| (at / 3 + 2) * 7 + at % 3 + 2;
    let rule = |(pattern, id): (&[char; 9], i32)| {
        let mut matcher = TileMatcher::default();
        for (at, cell) in pattern.iter().enumerate().filter(|(_, cell)| **cell != '?') {
            matcher.0[middle(at)] = if *cell == '.' { TileStatus::Nothing } else { TileStatus::Is(1) };
        }
        AutoTileRule::single_when(matcher, id)
    };
    let peer = AutoRuleSet(patterns.iter().zip(0..).map(rule).collect());
    let their_time = mean(1, || {
        for (place, cell) in theirs.iter_mut().enumerate() {
            let mut layout = TileLayout([None; 49]);
            for at in 0..9 {
                let (x, y) = ((place % SIDE + at % 3).wrapping_sub(1), (place / SIDE + at / 3).wrapping_sub(1));
                layout.0[middle(at)] = (x < SIDE && y < SIDE && painted[y * SIDE + x] == 1).then_some(1);
            }
            *cell = peer.resolve_match(&layout).unwrap_or(-1);
        }
    });
    assert!(patterns.len() == 47 && ours == theirs);
    let [our_speed, their_speed] = [our_time, their_time].map(|time| (SIDE * SIDE) as f64 / time / 1e6);
    println!("47 rules on {SIDE} by {SIDE}: {our_speed:.1} million cells a second");
    println!("micro_autotile: {their_speed:.2} million, so {:.0} times", our_speed / their_speed);
}

/// The mean time to erase or restore a random cell of a network, on a map that repeats the city.
fn repaint(set: &RuleSet, city: &Painting, side: u32) -> f64 {
    let mut painting = Painting::blank(set, side, side);
    for (layer, y) in (0..city.layer_count()).flat_map(|layer| (0..side).map(move |y| (layer, y))) {
        (0..side).for_each(|x| painting.set(layer, x, y, city.get(layer, x % city.width, y % city.height)));
    }
    let mut map = painting.tiled(set).unwrap();
    let stroke = |number: i32| {
        let [layer, x, y] = [(0, city.layer_count() as u32), (1, side), (2, side)]
            .map(|(axis, among)| random(axis, number, axis, among));
        Some((layer as usize, x, y, painting.get(layer as usize, x, y))).filter(|stroke| stroke.3 != 0)
    };
    // Each round goes to fresh places, so that a large map is not in the cache.
    let strokes: Vec<_> = (0..).filter_map(stroke).take(400 * 100).collect();
    let mut rounds = strokes.chunks(100);
    let round = || {
        let strokes = rounds.next().unwrap();
        for (layer, x, y, value) in
            strokes.iter().map(|&(layer, x, y, _)| (layer, x, y, 0)).chain(strokes.iter().copied())
        {
            black_box(map.paint(layer, x, y, value).unwrap().len());
        }
    };
    mean(400, round) / 200.0
}
