//! Tests 64 rules at once.
//!
//! Each place that any of them reads is a *probe*, with one word for each value that can stand there: the rules that
//! this value leaves in the running. The words of all probes, ANDed together, are the rules that match, and the lowest
//! bit is the first of them. So the cost follows the size of the patterns, and hardly the number of rules.

use std::collections::{BTreeMap, BTreeSet};

use crate::Error;
use crate::table::{Pass, Rule, Table};

pub(crate) const BLOCK: usize = u64::BITS as usize;
/// Over all passes: 256 MB.
const MOST_WORDS: usize = 32 << 20;

#[derive(Debug)]
pub(crate) struct Matcher {
    /// For each 64 rules. Never empty, and the probe that rules out most on an empty map comes first.
    pub blocks: Vec<Vec<Probe>>,
    pub words: Vec<u64>,
    /// For each rule, its outcome if chance has no say in it, or else 0.
    pub certain: Vec<u16>,
    /// For each plane, the offsets at which it is read.
    pub reads: Vec<Vec<(i32, i32)>>,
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
        let mut words = Vec::new();
        let blocks = pass.rules.chunks(BLOCK).map(|rules| block(table, rules, &mut words, room));
        let blocks: Vec<Vec<Probe>> = blocks.collect::<Option<_>>()?;
        let mut reads = vec![BTreeSet::new(); table.planes()];
        for test in pass.rules.iter().flat_map(|rule| &rule.tests) {
            reads[test.plane].insert((test.dx, test.dy));
        }
        let certain = |rule: &Rule| match rule.choices[..] {
            [only] if rule.guards.is_empty() => only,
            _ => 0,
        };
        let reads = reads.into_iter().map(Vec::from_iter).collect();
        Some(Matcher { blocks, words, certain: pass.rules.iter().map(certain).collect(), reads })
    }
}

fn block(table: &Table, rules: &[Rule], words: &mut Vec<u64>, room: &mut usize) -> Option<Vec<Probe>> {
    let all = u64::MAX >> (BLOCK - rules.len());
    let mut probes = BTreeMap::new();
    let mut probe = |plane: usize, dx: i32, dy: i32, words: &mut Vec<u64>| {
        if let Some(&Probe { start, .. }) = probes.get(&(dy, dx, plane)) {
            return Some(start);
        }
        let (start, length) = (words.len(), table.value_count(plane) + 1);
        *room = room.checked_sub(length)?;
        words.resize(start + length, all);
        probes.insert((dy, dx, plane), Probe { plane, dx, dy, start });
        Some(start)
    };
    if rules.iter().all(|rule| rule.tests.is_empty()) {
        probe(0, 0, 0, words)?;
    }
    for (bit, rule) in rules.iter().enumerate() {
        for test in &rule.tests {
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
