//! What would take a search through all the rules for each question, worked out once.

use std::collections::BTreeMap;
use std::ops::Range;

use minmaxer_tiles::Tile;

use super::luck::{Repeat, repeat};
use crate::RuleSet;

/// A pass, and the index of one of its outcomes.
pub(super) type Given = (usize, usize);

/// Every list is sorted, and holds nothing twice.
#[derive(Default)]
pub(super) struct Lookup {
    /// By tile id.
    pub tiles: BTreeMap<u32, Uses>,
    /// For each side, by port and height, the outcomes that have a tile with it.
    pub ports: [BTreeMap<(usize, i32), Vec<Given>>; 4],
    pub repeat: Option<Repeat>,
}

#[derive(Default)]
pub(super) struct Uses {
    pub outcomes: Vec<Given>,
    /// Each with its pass.
    pub rules: Vec<(usize, usize)>,
}

impl Lookup {
    pub fn new(set: &RuleSet) -> Lookup {
        let mut lookup = Lookup { repeat: repeat(set.table()), ..Lookup::default() };
        let add = |list: &mut Vec<_>, new| list.extend((list.last() != Some(&new)).then_some(new));
        for (index, pass) in set.table().passes.iter().enumerate() {
            for (at, outcome) in pass.outcomes.iter().enumerate() {
                for &tile in &outcome.tiles {
                    add(&mut lookup.tiles.entry(tile.id).or_default().outcomes, (index, at));
                    for (side, ports) in lookup.ports.iter_mut().enumerate() {
                        for port in set.ports_of(tile, side) {
                            add(ports.entry(port).or_default(), (index, at));
                        }
                    }
                }
            }
            for (at, rule) in pass.rules.iter().enumerate() {
                for tile in rule.choices.iter().flat_map(|&choice| tiles_of(set, (index, usize::from(choice) - 1))) {
                    add(&mut lookup.tiles.entry(tile.id).or_default().rules, (index, at));
                }
            }
        }
        lookup
    }

    pub fn outcomes_with(&self, id: u32) -> &[Given] {
        self.tiles.get(&id).map_or(&[], |uses| &uses.outcomes)
    }
}

pub(super) fn tiles_of(set: &RuleSet, (pass, outcome): Given) -> &[Tile] {
    &set.table().passes[pass].outcomes[outcome].tiles
}

/// In its pass, a source's own rules.
pub(super) fn rules_of(set: &RuleSet, source: usize) -> Range<usize> {
    let forms = &set.sources[source].forms;
    forms.first().zip(forms.last()).map_or(0..0, |(first, last)| first.parts.start..last.parts.end)
}

/// In its pass, the first rule of a source's rank.
pub(super) fn start_of_rank(set: &RuleSet, source: usize) -> usize {
    let own = &set.sources[source];
    rules_of(set, set.sources.partition_point(|other| (other.pass, other.rank) < (own.pass, own.rank))).start
}
