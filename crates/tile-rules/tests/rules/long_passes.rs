//! Passes with so many rules that the engine and the prover look up those that bear on a cell, against plain lists of
//! the neighborhoods that each rule takes.

use std::collections::BTreeSet;

use minmaxer_answers::tiles::RuleName;
use minmaxer_tile_rules::Painting;
use minmaxer_tiles::table::random;

use super::{check, rules};

const COUNT: usize = 1_500;
/// Pictures are 4 by 3, and bit 5 is the cell that is written.
const WIDTH: u32 = 4;
const CELLS: u32 = 12;
const OWN: u32 = 5;

struct Rule {
    asked: u32,
    painted: u32,
    rank: usize,
    /// Whether its tile has ports to the left and right. Those always face painted cells.
    has_ports: bool,
}

impl Rule {
    fn new(number: usize) -> Rule {
        let draw = |salt: i32| random(salt, number as i32, 3 * salt, 1 << CELLS);
        let (asked, painted) = (draw(1) | draw(2) | draw(3) | 1 << OWN, draw(4) | 1 << OWN);
        let painted = painted & asked;
        Rule { asked, painted, rank: number / 100, has_ports: painted >> (OWN - 1) & 7 == 7 }
    }

    fn matches(&self, cells: u32) -> bool {
        cells & self.asked == self.painted
    }
}

/// Each rule has a tile of its own.
fn written(all: &[Rule]) -> String {
    let mut text = "layer a\nport s\ntile rest - s - s\n".to_string();
    for (number, rule) in all.iter().enumerate() {
        let start = if number > 0 && rule.rank != all[number - 1].rank { "else " } else { "" };
        text += &format!("tile t{number}{}\n", if rule.has_ports { " - s - s" } else { "" });
        text += &format!("{start}rule r{number} fixed:");
        for bit in 0..CELLS {
            text += if bit % WIDTH == 0 { "\n " } else { " " };
            text += match (rule.asked >> bit & 1, rule.painted >> bit & 1) {
                _ if bit == OWN => "@",
                (0, _) => "?",
                (_, 0) => ".",
                _ => "#",
            };
        }
        text += &format!(" -> t{number}\n");
    }
    text + &format!("else rule r{COUNT} fixed:\n # @ # -> rest\n")
}

#[test]
fn a_cell_takes_the_first_of_many_rules() {
    let all: Vec<Rule> = (0..COUNT).map(Rule::new).collect();
    let set = rules(&written(&all));
    let mut painting = Painting::blank(&set, 40, 40);
    let mut stroked = painting.tiled(&set).unwrap();
    let places = || (0..40).flat_map(|y| (0..40).map(move |x| (x, y)));
    for (x, y) in places().filter(|&(x, y)| random(9, x as i32, y as i32, 2) == 0) {
        painting.set(0, x, y, 1);
        stroked.paint(0, x, y, 1).unwrap();
    }
    let whole = painting.tiled(&set).unwrap();
    for (x, y) in places() {
        let is_set = |bit: &u32| {
            let (x, y) = ((x + bit % WIDTH) as i32 - 1, (y + bit / WIDTH) as i32 - 1);
            painting.has(x, y) && painting.get(0, x as u32, y as u32) == 1
        };
        let cells = (0..CELLS).filter(is_set).map(|bit| 1 << bit).sum();
        let expected = first(&all, cells).map(|rule| if rule == COUNT { "rest".into() } else { format!("t{rule}") });
        for map in [&whole, &stroked] {
            assert_eq!(map.tiles(x, y).first().map(|&tile| set.tile_text(tile)), expected, "{x},{y}");
        }
    }
}

fn first(all: &[Rule], cells: u32) -> Option<usize> {
    all.iter().position(|rule| rule.matches(cells)).or((cells >> (OWN - 1) & 7 == 7).then_some(COUNT))
}

#[test]
fn the_prover_finds_exactly_the_faults_of_many_rules() {
    let all: Vec<Rule> = (0..COUNT).map(Rule::new).collect();
    let firsts: Vec<_> = (0..1 << CELLS).map(|cells| first(&all, cells)).collect();
    let has_ports = |rule: usize| rule == COUNT || all[rule].has_ports;
    let mut expected: BTreeSet<_> = (0..=COUNT).flat_map(|rule| [("dead_rule", rule), ("unused_art", rule)]).collect();
    for (cells, &winner) in (0..).zip(&firsts) {
        let Some(winner) = winner else {
            expected.extend((cells >> OWN & 1 == 1).then_some(("gap", 0)));
            continue;
        };
        expected.remove(&("dead_rule", winner));
        expected.remove(&("unused_art", winner));
        let equals = (winner + 1..COUNT).take_while(|&other| all[other].rank == all[winner].rank);
        expected.extend(equals.filter(|&other| all[other].matches(cells)).map(|other| ("conflict", other)));
        // The next cell sees all but one column of these, and one that is new.
        let columns = (0..8).map(|column: u32| (0..3).map(|row| (column >> row & 1) << (row * WIDTH)).sum::<u32>());
        let mut beside = columns.flat_map(|new| [cells >> 1 & 0x777 | new << 3, cells << 1 & 0xeee | new]);
        if has_ports(winner) && beside.any(|next| !firsts[next as usize].is_some_and(has_ports)) {
            expected.insert(("seam", winner));
        }
    }
    let check = check(&rules(&written(&all)));
    let found = check.findings.iter().map(|finding| match (&finding.tile, &finding.rule) {
        (Some(name), _) | (_, Some(RuleName::Written(name))) => {
            (finding.kind.name(), name[1..].parse().unwrap_or(COUNT))
        }
        _ => (finding.kind.name(), 0),
    });
    let found: BTreeSet<_> = found.collect();
    assert_eq!((Vec::from_iter(found.symmetric_difference(&expected)), check.undecided.len()), (vec![], 0));
    for kind in ["conflict", "dead_rule", "seam", "unused_art"] {
        assert!((20..COUNT - 20).contains(&found.iter().filter(|fact| fact.0 == kind).count()), "{kind}");
    }
}
