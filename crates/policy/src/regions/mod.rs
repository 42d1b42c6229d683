//! Stretches of the rules that only carry some bytes along, such as the rolls of one turn, which do not look at the
//! score sheet.
//!
//! Play within such a region is the same whatever those bytes hold. So its graph is built once, as a template, for each
//! position at which play enters with those bytes left out. A real entry is then one node of the game's graph. Its
//! edges are the different ways out, a pattern says which option at the region's frontier is which edge, and its worth
//! comes from one sweep over the template. No other position of the region is kept.
//!
//! Any entry may be a plain node instead, and is wherever a template would not pay or something is amiss.

mod exits;
mod sweep;
mod template;

use minmaxer_game::{Branch, Shape};
use minmaxer_solve::hash::mix;

use crate::graph::{Graph, Node};
use crate::meter::Meter;
use crate::rules::Rules;
use crate::table::{NONE, Table, Word};
pub use exits::Exits;
pub use sweep::{Sweep, weigh_entries};
use template::Template;

const MOST_REGIONS: usize = 32;
/// Templates that are never used again are wasted, so building them stops after about a fifth of a second.
const MOST_BUILDING_STEPS: u64 = 1 << 22;
/// Positions are not merged between templates. A region takes no more of them once its positions are, on average, in
/// this many.
const MOST_OVERLAP: usize = 6;

pub struct Regions {
    /// The most promising first.
    regions: Vec<Region>,
    /// For each site, the regions that it is in.
    at_site: Vec<Vec<usize>>,
    templates: Vec<Template>,
    building_steps: u64,
    bytes: usize,
    patterns: Vec<Box<[u16]>>,
    /// A pattern's hash, and how many others with that hash came before it.
    pattern_keys: Table,
}

struct Region {
    /// Has every bit of the carried bytes set.
    carried: Vec<Word>,
    sites: Vec<bool>,
    /// Entries without their carried bytes, and the template of each, or `NONE`. A last word says who is to move,
    /// since the carried bytes may decide that.
    entries: Table,
    templates: Vec<u32>,
    /// The positions of all its templates, and for each the templates that have it and its place there.
    positions: Table,
    places: Vec<Vec<(u32, u32)>>,
    places_in_all: usize,
    building_steps: u64,
}

impl Regions {
    pub fn none() -> Self {
        let (regions, at_site, templates, patterns) = Default::default();
        Regions { regions, at_site, templates, building_steps: 0, bytes: 0, patterns, pattern_keys: Table::new(2) }
    }

    pub fn new(rules: Rules<'_>) -> Self {
        let carried = carried_bytes(rules);
        let region = |bytes: Vec<u8>| Region {
            sites: carried.iter().map(|at_site| common(at_site, &bytes) == bytes).collect(),
            carried: bytes.as_chunks().0.to_vec(),
            entries: Table::new(rules.words + 1),
            templates: Vec::new(),
            positions: Table::new(rules.words),
            places: Vec::new(),
            places_in_all: 0,
            building_steps: 0,
        };
        let mut regions: Vec<Region> = candidates(rules.shape, &carried).into_iter().map(region).collect();
        regions.sort_by_cached_key(|region| {
            let bytes = region.carried.as_flattened().iter().filter(|&&byte| byte != 0).count();
            std::cmp::Reverse(bytes * region.sites.iter().filter(|&&within| within).count())
        });
        let at_site = |site: usize| (0..regions.len()).filter(|&region| regions[region].sites[site]).collect();
        Regions { at_site: (0..carried.len()).map(at_site).collect(), regions, ..Regions::none() }
    }

    pub fn are_used(&self) -> bool {
        !self.patterns.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn template(&self, number: u32) -> &Template {
        &self.templates[number as usize]
    }

    /// What a sweep from an entry goes over.
    pub fn sweep_edges(&self, entry: Node) -> usize {
        self.template(entry.template).targets.len() + self.patterns[entry.pattern as usize].len()
    }

    pub fn largest_template(&self) -> usize {
        self.templates.iter().map(Template::len).max().unwrap_or(0)
    }

    /// The template for a new node, or `NONE`.
    #[inline]
    pub fn enter(&mut self, rules: Rules<'_>, node: Node, at: &[Word], meter: &mut Meter<'_>) -> u32 {
        for &number in self.at_site.get(node.site as usize).into_iter().flatten() {
            let region = &mut self.regions[number];
            let mut entry = without(at, &region.carried);
            entry.push([node.mover as u8; 8]);
            let is_open = self.building_steps + region.building_steps < MOST_BUILDING_STEPS
                && self.bytes < meter.settings.memory / 2
                && region.places_in_all <= MOST_OVERLAP * region.positions.len();
            let mut found = region.entries.find(&entry).map(|known| region.templates[known as usize]);
            if found.is_none() && is_open {
                let before = meter.effort.steps;
                let built = Template::build(rules, &region.carried, &region.sites, &entry[..rules.words], node, meter);
                // A look-up that fails costs something too.
                let steps = meter.effort.steps - before + 16;
                (self.building_steps, region.building_steps) =
                    (self.building_steps + steps, region.building_steps + steps);
                self.bytes += 16 * rules.words + 32;
                found = Some(built.map_or(NONE, |template| {
                    region.add_places(&template, self.templates.len() as u32);
                    self.bytes += template.bytes() + template.len() * (16 * rules.words + 96);
                    self.templates.push(template);
                    self.templates.len() as u32 - 1
                }));
                region.entries.add(&entry);
                region.templates.extend(found);
            }
            if let Some(template) = found.filter(|&template| template != NONE) {
                return template;
            }
        }
        NONE
    }

    pub fn add_pattern(&mut self, pattern: &[u16]) -> u32 {
        let word = |part: &[u16]| part.iter().fold(0, |word, &entry| word << 16 | u64::from(entry));
        let hashed = pattern.chunks(4).fold(0, |hashed: u64, part| mix(hashed, word(part)));
        for earlier in 0u64.. {
            let (number, new) = self.pattern_keys.add(&[hashed.to_le_bytes(), earlier.to_le_bytes()]);
            if new {
                self.bytes += 2 * pattern.len() + 96;
                self.patterns.push(pattern.into());
            }
            if *self.patterns[number as usize] == *pattern {
                return number;
            }
        }
        unreachable!("there are only so many patterns")
    }

    /// The entry whose region holds a position, and the position's place in that template.
    pub fn locate(&self, graph: &Graph<'_>, at: &[Word]) -> Option<(u32, u32)> {
        self.regions.iter().filter(|region| !region.places.is_empty()).find_map(|region| {
            let mut entry = without(at, &region.carried);
            region.places[region.positions.find(&entry)? as usize].iter().find_map(|&(number, place)| {
                let template = self.template(number);
                template.fill_in(template.len() - 1, at, &mut entry);
                let is_entry = |&node: &u32| {
                    graph.nodes[node as usize].template == number && graph.nodes[node as usize].pattern != NONE
                };
                Some((graph.positions.find(&entry).filter(is_entry)?, place))
            })
        })
    }

    /// The branches from an entry to one of its ways out.
    pub fn path(&self, rules: Rules<'_>, node: Node, at: &[Word], exit: usize) -> Vec<Branch> {
        exits::path(rules, self.template(node.template), &self.patterns[node.pattern as usize], at, exit)
    }
}

impl Region {
    fn add_places(&mut self, template: &Template, number: u32) {
        for place in (0..template.len()).filter(|&place| !template.is_end(place)) {
            let (known, new) = self.positions.add(template.position(place));
            if new {
                self.places.push(Vec::new());
            }
            self.places[known as usize].push((number, place as u32));
            self.places_in_all += 1;
        }
    }
}

fn without(at: &[Word], carried: &[Word]) -> Vec<Word> {
    at.iter()
        .zip(carried)
        .map(|(&at, &carried)| (u64::from_le_bytes(at) & !u64::from_le_bytes(carried)).to_le_bytes())
        .collect()
}

fn common(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a & b).collect()
}

/// For each site, a position with all bits of its carried bytes set.
fn carried_bytes(rules: Rules<'_>) -> Vec<Vec<u8>> {
    if rules.shape.sites.len() * rules.words > 1 << 20 {
        return Vec::new();
    }
    let marked = rules.shape.sites.iter().map(|site| {
        let mut bytes = vec![0; 8 * rules.words];
        site.carried.iter().for_each(|range| bytes[range.clone()].fill(u8::MAX));
        bytes
    });
    marked.collect()
}

/// Sets of bytes that are carried along a run of sites.
fn candidates(shape: &Shape, carried: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let mut found: Vec<Vec<u8>> = Vec::new();
    let mut queue: Vec<(usize, Vec<u8>)> = carried.iter().cloned().enumerate().collect();
    let mut next = 0;
    while let Some((site, bytes)) = queue.get(next).cloned().filter(|_| found.len() < MOST_REGIONS && next < 1 << 10) {
        next += 1;
        if bytes.iter().all(|&byte| byte == 0) {
            continue;
        }
        for later in shape.sites[site].next.iter().map(|site| site.0 as usize).take(MOST_REGIONS) {
            let run = (later, common(&bytes, &carried[later]));
            if queue.len() < 1 << 10 && !queue.contains(&run) {
                queue.push(run);
            }
        }
        if !found.contains(&bytes) {
            found.push(bytes);
        }
    }
    found
}
