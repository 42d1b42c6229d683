//! Tests 64 rules at once.
//!
//! Each place that any of them reads is a *probe*, with one word for each value that can stand there: the rules that
//! this value leaves in the running. The words of all probes, ANDed together, are the rules that match, and the lowest
//! bit is the first of them. So the cost follows the size of the patterns, and hardly the number of rules.
//!
//! A long pass is cut into *stretches*, each longer than the last, so that a cell that an early rule takes is soon done.
//! In a stretch, rules that are alike share a block. Further blocks, whose members are blocks, say which are worth a
//! look, as in an R-tree (Guttman, 1984).

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::table::{Pass, Rule, Table, Test};
use crate::{Error, likeness};

pub(crate) const BLOCK: usize = u64::BITS as usize;
/// Up to here, every block is tried in turn. On maps of a million cells, random rules take about as long either way.
const SHORT_PASS: usize = 16 * BLOCK;
/// From the end of one stretch to that of the next.
const GROWTH: usize = 4;
const MOST_TOPS: usize = 4;
/// Probes are read in runs of this many with no branch between them: the eight neighbors are one run.
pub(crate) const RUN: usize = 8;
/// Over all passes: 256 MB.
const MOST_WORDS: usize = 32 << 20;

#[derive(Debug)]
pub(crate) struct Matcher {
    blocks: Vec<Block>,
    /// For each stretch, the blocks that are members of no other. A short pass is one stretch.
    pub stretches: Vec<Range<usize>>,
    /// Whether each block holds the next 64 rules.
    pub is_short: bool,
    pub words: Vec<u64>,
    /// For each rule, its outcome if chance has no say in it, or else 0.
    pub certain: Vec<u16>,
    /// For each plane, the offsets at which it is read.
    pub reads: Vec<Vec<(i32, i32)>>,
}

#[derive(Debug)]
struct Block {
    /// Never empty, and the probe that rules out most on an empty map comes first.
    probes: Vec<Probe>,
    /// For each bit.
    members: Vec<usize>,
    /// Whether those are rules, or else blocks.
    has_rules: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    pub plane: usize,
    pub dx: i32,
    pub dy: i32,
    /// Where its words start.
    pub start: usize,
}

impl Matcher {
    pub fn for_all_passes(table: &Table) -> Result<Vec<Matcher>, Error> {
        let mut room = MOST_WORDS;
        let matchers: Option<_> = table.passes.iter().map(|pass| Matcher::new(table, pass, &mut room)).collect();
        matchers.ok_or_else(|| Error("the rules are too many: their tables would take more than 256 MB".into()))
    }

    fn new(table: &Table, pass: &Pass, room: &mut usize) -> Option<Matcher> {
        let (mut blocks, mut stretches, mut words) = (Vec::new(), Vec::new(), Vec::new());
        let (count, mut start) = (pass.rules.len(), 0);
        let is_short = count <= SHORT_PASS;
        while start < count {
            let (end, first) = (if is_short { count } else { count.min(GROWTH * start.max(BLOCK)) }, blocks.len());
            for members in if is_short { in_order(start..end) } else { likeness::groups(&pass.rules, start..end) } {
                let patterns: Vec<_> = members.iter().map(|&rule| &pass.rules[rule].tests).collect();
                blocks.push(Block { probes: probes(table, &patterns, &mut words, room)?, members, has_rules: true });
            }
            let mut tops = first..blocks.len();
            while !is_short && tops.len() > MOST_TOPS {
                for members in in_order(tops.clone()) {
                    let shared: Vec<_> = members.iter().map(|&block| blocks[block].in_common(table, &words)).collect();
                    let probes = probes(table, &Vec::from_iter(&shared), &mut words, room)?;
                    blocks.push(Block { probes, members, has_rules: false });
                }
                tops = tops.end..blocks.len();
            }
            stretches.push(tops);
            start = end;
        }
        let mut reads = vec![BTreeSet::new(); table.planes()];
        for test in pass.rules.iter().flat_map(|rule| &rule.tests) {
            reads[test.plane].insert((test.dx, test.dy));
        }
        let certain = |rule: &Rule| match rule.choices[..] {
            [only] if rule.guards.is_empty() => only,
            _ => 0,
        };
        let (certain, reads) =
            (pass.rules.iter().map(certain).collect(), reads.into_iter().map(Vec::from_iter).collect());
        Some(Matcher { blocks, stretches, is_short, words, certain, reads })
    }

    /// The probes of each 64 rules in turn. A long pass has none.
    pub fn short_blocks(&self) -> impl Iterator<Item = &[Probe]> {
        self.blocks.iter().take_while(|_| self.is_short).map(|block| &block.probes[..])
    }

    /// Visits, in no order, each rule of a stretch that the `word` of every probe leaves in the running.
    pub fn each_left(&self, stretch: &Range<usize>, word: &impl Fn(&Probe) -> u64, visit: &mut impl FnMut(usize)) {
        for Block { probes, members, has_rules } in &self.blocks[stretch.clone()] {
            let mut running = word(&probes[0]);
            for run in probes[1..].chunks(RUN) {
                if running == 0 {
                    break;
                }
                running = run.iter().fold(running, |running, probe| running & word(probe));
            }
            running &= everyone(members.len());
            while running != 0 {
                let member = members[running.trailing_zeros() as usize];
                if *has_rules {
                    visit(member);
                } else {
                    self.each_left(&(member..member + 1), word, visit);
                }
                running &= running - 1;
            }
        }
    }
}

impl Block {
    /// A pattern that matches wherever any member does.
    fn in_common(&self, table: &Table, words: &[u64]) -> Vec<Test> {
        let test = |&Probe { plane, dx, dy, start }: &Probe| {
            let values = words[start..=start + table.value_count(plane)].iter().map(|&word| word != 0).collect();
            Test { dy, dx, plane, values }
        };
        self.probes.iter().map(test).filter(|test| test.values.contains(&false)).collect()
    }
}

fn in_order(members: Range<usize>) -> Vec<Vec<usize>> {
    Vec::from_iter(members).chunks(BLOCK).map(Vec::from).collect()
}

fn everyone(count: usize) -> u64 {
    u64::MAX >> (BLOCK - count)
}

fn probes(table: &Table, patterns: &[&Vec<Test>], words: &mut Vec<u64>, room: &mut usize) -> Option<Vec<Probe>> {
    let mut probes = BTreeMap::new();
    let mut probe = |plane: usize, dx: i32, dy: i32, words: &mut Vec<u64>| {
        if let Some(&Probe { start, .. }) = probes.get(&(dy, dx, plane)) {
            return Some(start);
        }
        let (start, length) = (words.len(), table.value_count(plane) + 1);
        *room = room.checked_sub(length)?;
        words.resize(start + length, everyone(patterns.len()));
        probes.insert((dy, dx, plane), Probe { plane, dx, dy, start });
        Some(start)
    };
    if patterns.iter().all(|tests| tests.is_empty()) {
        probe(0, 0, 0, words)?;
    }
    for (bit, &tests) in patterns.iter().enumerate() {
        for test in tests {
            let start = probe(test.plane, test.dx, test.dy, words)?;
            for (word, &passes) in words[start..].iter_mut().zip(&test.values) {
                *word &= !(u64::from(!passes) << bit);
            }
        }
    }
    let mut probes: Vec<Probe> = probes.into_values().collect();
    probes.sort_by_key(|probe| (words[probe.start].count_ones(), probe.dx.abs() + probe.dy.abs()));
    Some(probes)
}
