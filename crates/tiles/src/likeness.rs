//! Sorts the rules of a long pass into blocks whose rules ask much the same, so that a cell rules out most blocks whole.
//!
//! Only speed depends on how well this is done.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::matcher::BLOCK;
use crate::table::{Rule, random};

/// The rules by which a place is judged.
const SAMPLE: usize = 32;

/// Every rule of the stretch is in one group, of 1 to 64. Groups that are alike stand together.
pub(crate) fn groups(rules: &[Rule], stretch: Range<usize>) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut waiting = vec![Vec::from_iter(stretch)];
    while let Some(group) = waiting.pop() {
        let Some(place) = (group.len() > BLOCK).then(|| most_telling(rules, &group)).flatten() else {
            groups.extend(group.chunks(BLOCK).map(Vec::from));
            continue;
        };
        let mut kinds = BTreeMap::<_, Vec<usize>>::new();
        for rule in group {
            let test = rules[rule].tests.iter().find(|test| test.place() == place);
            kinds.entry(test.map(|test| &test.values)).or_default().push(rule);
        }
        if kinds.len() == 1 {
            groups.extend(kinds.values().flat_map(|group| group.chunks(BLOCK)).map(Vec::from));
            continue;
        }
        let first = waiting.len();
        for kind in kinds.into_values() {
            match waiting[first..].last_mut() {
                Some(last) if last.len() + kind.len() <= BLOCK => last.extend(kind),
                _ => waiting.push(kind),
            }
        }
    }
    groups
}

/// The place whose value leaves the fewest of these rules in the running, of the places where they differ.
fn most_telling(rules: &[Rule], group: &[usize]) -> Option<(i32, i32, usize)> {
    let mut failing = BTreeMap::<_, Vec<usize>>::new();
    for draw in 0..SAMPLE {
        for test in &rules[group[random(0, draw as i32, 0, group.len() as u32) as usize]].tests {
            let counts = failing.entry(test.place()).or_insert_with(|| vec![0; test.values.len()]);
            counts.iter_mut().zip(&test.values).for_each(|(count, &passes)| *count += usize::from(!passes));
        }
    }
    // A value that all of them fail is no reason to part them.
    let mean_failing = |counts: &[usize]| {
        let open = || counts.iter().filter(|&&count| count < SAMPLE);
        (100 * open().sum::<usize>()).div_ceil(open().count().max(1))
    };
    let (most, place) = failing.iter().map(|(&place, counts)| (mean_failing(counts), place)).max()?;
    (most > 0).then_some(place)
}
