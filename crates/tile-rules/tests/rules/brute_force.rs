//! Random small rule sets, judged by trying every map with an interpreter of their pictures that shares no code with the
//! compiler, the engine or the prover.

use std::collections::BTreeSet;

use minmaxer_answers::tiles::RuleName;
use minmaxer_tiles::table::random;

use super::{check, painting, rules};

/// Each tile is its ports, from north. Tile 0 has none, and 4 has four.
const TILES: [[bool; 4]; 5] =
    [[false; 4], [true, false, false, false], [true, false, true, false], [true, true, false, false], [true; 4]];
const STEPS: [(i32, i32); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

struct Rule {
    /// What the neighbors must be, from north.
    sides: [Option<bool>; 4],
    tile: usize,
    rank: usize,
}

struct Grid {
    width: i32,
    height: i32,
    bits: u32,
    outside: &'static str,
}

impl Grid {
    fn cell(&self, x: i32, y: i32) -> Option<(i32, i32)> {
        let is_on = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        (is_on || self.outside == "wrapped").then(|| (x.rem_euclid(self.width), y.rem_euclid(self.height)))
    }

    fn is_set(&self, x: i32, y: i32) -> bool {
        let clamped = (self.outside == "clamped").then(|| (x.clamp(0, self.width - 1), y.clamp(0, self.height - 1)));
        self.cell(x, y).or(clamped).is_some_and(|(x, y)| self.bits >> (y * self.width + x) & 1 == 1)
    }

    /// Each rule and turn that matches, with the ports of the tile that it gives.
    fn matches(&self, rules: &[Rule], (x, y): (i32, i32)) -> Vec<(usize, [bool; 4])> {
        let around = STEPS.map(|(dx, dy)| self.is_set(x + dx, y + dy));
        let all =
            (0..rules.len()).filter(|_| self.is_set(x, y)).flat_map(|rule| (0..4).map(move |turns| (rule, turns)));
        let fits = |&(rule, turns): &(usize, usize)| {
            (0..4).all(|side| rules[rule].sides[side].is_none_or(|wanted| wanted == around[(side + turns) % 4]))
        };
        all.filter(fits)
            .map(|(rule, turns)| (rule, [0, 1, 2, 3].map(|side| TILES[rules[rule].tile][(side + 4 - turns) % 4])))
            .collect()
    }

    /// What is true at a cell: faults, and which rule fires and which tile shows.
    fn facts(&self, rules: &[Rule], (x, y): (i32, i32), facts: &mut BTreeSet<(&'static str, usize)>) {
        let matches = self.matches(rules, (x, y));
        let Some(&(first, ports)) = matches.first() else {
            return facts.extend(self.is_set(x, y).then_some(("gap", 0)));
        };
        facts.extend([("fires", first), ("shows", rules[first].tile)]);
        facts.extend(
            matches
                .iter()
                .filter(|other| rules[other.0].rank == rules[first].rank && other.1 != ports)
                .map(|other| ("conflict", other.0)),
        );
        for side in (0..4).filter(|&side| ports[side]) {
            let next = self.cell(x + STEPS[side].0, y + STEPS[side].1);
            let is_loose =
                next.is_some_and(|next| self.matches(rules, next).first().is_none_or(|other| !other.1[(side + 2) % 4]));
            facts.extend(is_loose.then_some(("seam", rules[first].tile)));
        }
    }
}

/// The sound set for these tiles, less its junction, with up to three random changes.
fn generate(seed: i32) -> Vec<Rule> {
    let draw = |at: i32, among: usize| random(seed, at, 7 * at, among as u32) as usize;
    let mut rules: Vec<Rule> = (0..5).map(|tile| Rule { sides: TILES[tile].map(Some), tile, rank: 0 }).collect();
    for change in (0..draw(0, 4) as i32).map(|change| 10 * change + 1) {
        let rule = draw(change, rules.len());
        match draw(change + 1, 5) {
            0 => rules[rule].tile = draw(change + 2, 5),
            1 => rules[rule..].iter_mut().for_each(|later| later.rank += 1),
            2 => rules.push(Rule { sides: [None; 4], tile: 4, rank: 9 }),
            _ => rules[rule].sides[draw(change + 2, 4)] = [None, None, Some(true), Some(false)][draw(change + 3, 4)],
        }
    }
    rules
}

fn written(rules: &[Rule], outside: &str) -> String {
    let mut text = format!("outside {outside}\nlayer a\nport s\n");
    for (number, ports) in TILES.iter().enumerate() {
        text += &format!("tile t{number} {}\n", ports.map(|port| if port { "s" } else { "-" }).join(" "));
    }
    for (number, rule) in rules.iter().enumerate() {
        let [north, east, south, west] =
            rule.sides.map(|side| side.map_or('?', |is_set| if is_set { '#' } else { '.' }));
        let start = if number > 0 && rule.rank != rules[number - 1].rank { "else " } else { "" };
        text += &format!(
            "{start}rule r{number} rotations:\n ? {north} ?\n {west} @ {east} -> t{}\n ? {south} ?\n",
            rule.tile
        );
    }
    text
}

#[test]
fn the_prover_finds_exactly_what_trying_every_map_does() {
    let mut kinds = BTreeSet::new();
    for seed in 0..120 {
        let (written_rules, outside) = (generate(seed), ["empty", "clamped", "wrapped"][seed as usize % 3]);
        let mut facts = BTreeSet::new();
        // A seam depends on 4 by 3 cells. Those, and the smaller maps whose edges matter, are all there is to try.
        for (width, height) in [(4, 3), (3, 4), (3, 1), (1, 3), (2, 1), (1, 2), (1, 1)] {
            for grid in (0..1 << (width * height)).map(|bits| Grid { width, height, bits, outside }) {
                (0..width * height).for_each(|at| grid.facts(&written_rules, (at % width, at / width), &mut facts));
            }
        }
        let mut expected: BTreeSet<_> =
            facts.iter().copied().filter(|fact| !["fires", "shows"].contains(&fact.0)).collect();
        expected.extend(
            (0..written_rules.len()).filter(|&rule| !facts.contains(&("fires", rule))).map(|rule| ("dead_rule", rule)),
        );
        expected.extend((0..5).filter(|&tile| !facts.contains(&("shows", tile))).map(|tile| ("unused_art", tile)));

        let text = written(&written_rules, outside);
        let (set, mut found) = (rules(&text), BTreeSet::new());
        let check = check(&set);
        for finding in &check.findings {
            let number = match (&finding.tile, &finding.rule) {
                (Some(name), _) | (_, Some(RuleName::Written(name))) => name[1..].parse().unwrap(),
                _ => 0,
            };
            let fact = (finding.kind.name(), number);
            found.insert(fact);
            if let Some(map) = finding.map.as_ref().filter(|_| fact.0 != "dead_rule") {
                let bits =
                    painting(&set, &map.text).values.iter().rev().fold(0, |bits, &value| bits << 1 | u32::from(value));
                let (grid, mut shown) =
                    (Grid { width: map.width as i32, height: map.height as i32, bits, outside }, BTreeSet::new());
                grid.facts(&written_rules, (map.cell.0 as i32, map.cell.1 as i32), &mut shown);
                assert!(shown.contains(&fact), "{}does not show {fact:?} of\n{text}", map.text);
            }
        }
        assert_eq!((&found, check.undecided.len()), (&expected, 0), "{text}");
        kinds.extend(found.iter().map(|fact| fact.0));
    }
    assert_eq!(Vec::from_iter(kinds), ["conflict", "dead_rule", "gap", "seam", "unused_art"]);
}
