//! Works out the worth of a region's places from that of its ways out.

use rayon::prelude::*;

use super::exits::by_place;
use super::template::Template;
use crate::graph::Graph;
use crate::rules::Mover;
use crate::values::Worths;
use crate::worth::{Worth, weigh};

/// So many entries share one pass over a template, which the compiler turns into vector instructions.
const LANES: usize = 8;
/// Less than so many edges in all is not worth waking another thread.
const LEAST_SHARED_EDGES: usize = 1 << 15;

type Lanes = [f64; LANES];

/// Best play at every place of one entry's region.
pub struct Sweep {
    /// All terms of each place.
    pub worths: Vec<Worth>,
    pub choices: Vec<u32>,
}

impl Sweep {
    pub fn new(graph: &Graph<'_>, entry: u32, beyond: &Worths) -> Sweep {
        let (template, pattern) = parts(graph, entry);
        let terms = graph.rules.terms;
        let of_edge = |edge| (0..terms).map(move |term| beyond.of_edge(graph, edge, term));
        let exits: Vec<Worth> = graph.edges(entry).flat_map(of_edge).collect();
        let mut worths = vec![Worth::default(); template.len() * terms];
        let mut choices = Vec::with_capacity(template.len());
        for ((place, taken), out) in by_place(pattern).enumerate().zip(worths.chunks_mut(terms)) {
            let branch = |index: usize, term: usize| exits[usize::from(taken[index]) * terms + term];
            choices.push(weigh(mover(template, place), taken.len(), |_| 1.0, branch, out) as u32);
        }
        for place in template.frontier..template.len() {
            let (edges, (known, out)) = (template.edges(place), worths.split_at_mut(place * terms));
            let branch = |index: usize, term: usize| {
                let edge = edges.start + index;
                known[template.targets[edge] as usize * terms + term].after(template.gains[edge * terms + term])
            };
            let chance = |index: usize| template.chances[edges.start + index];
            choices.push(weigh(mover(template, place), edges.len(), chance, branch, &mut out[..terms]) as u32);
        }
        Sweep { worths, choices }
    }
}

/// Sets the worth of entries, all of whose ways out have theirs. The result does not depend on how they are grouped.
pub fn weigh_entries(graph: &Graph<'_>, entries: &mut [u32], worths: &mut Worths) {
    let template_of = |entry: &u32| graph.nodes[*entry as usize].template;
    entries.sort_by_key(template_of);
    let alike = entries.chunk_by(|a, b| template_of(a) == template_of(b));
    let groups: Vec<&[u32]> = alike.flat_map(|alike| alike.chunks(LANES)).collect();
    let (terms, beyond) = (graph.rules.terms, &*worths);
    let weigh_group = |group: &&[u32]| -> Vec<Worth> {
        if terms == 1 {
            return sweep_lanes(graph, group, beyond)[..group.len()].iter().map(|&mean| Worth::exactly(mean)).collect();
        }
        let of_entry = |&entry: &u32| {
            let mut all = Sweep::new(graph, entry, beyond).worths;
            all.split_off(all.len() - terms)
        };
        group.iter().flat_map(of_entry).collect()
    };
    let edges: usize = groups.iter().map(|group| graph.regions.sweep_edges(graph.nodes[group[0] as usize])).sum();
    let weighed: Vec<Vec<Worth>> = match edges < LEAST_SHARED_EDGES {
        true => groups.iter().map(weigh_group).collect(),
        false => groups.par_iter().map(weigh_group).collect(),
    };
    for (&entry, worth) in entries.iter().zip(weighed.iter().flat_map(|group| group.chunks(terms))) {
        worths.at_mut(entry).copy_from_slice(worth);
    }
}

/// With one term there are no ties to break, so the means are all that is needed.
fn sweep_lanes(graph: &Graph<'_>, entries: &[u32], beyond: &Worths) -> Lanes {
    let template = parts(graph, entries[0]).0;
    let mut means = vec![Lanes::default(); template.len()];
    let mut exits = Vec::new();
    for (lane, &entry) in entries.iter().enumerate() {
        exits.clear();
        exits.extend(graph.edges(entry).map(|edge| beyond.of_edge(graph, edge, 0).mean));
        for (place, taken) in by_place(parts(graph, entry).1).enumerate() {
            let sign = mover(template, place).sign();
            let options = taken.iter().map(|&exit| sign * exits[usize::from(exit)]);
            means[place][lane] = sign * options.fold(f64::NEG_INFINITY, greater);
        }
    }
    for place in template.frontier..template.len() {
        let edges = template.edges(place);
        let targets = template.targets[edges.clone()].iter().map(|&target| means[target as usize]);
        let chances = &template.chances[edges.clone()];
        means[place] = if template.has_gains {
            let gained = targets.zip(&template.gains[edges]).map(|(means, gain)| means.map(|mean| gain + mean));
            combine(mover(template, place), gained, chances)
        } else {
            combine(mover(template, place), targets, chances)
        };
    }
    means[template.len() - 1]
}

#[inline]
fn combine(mover: Mover, branches: impl Iterator<Item = Lanes>, chances: &[f64]) -> Lanes {
    fn each(a: Lanes, b: Lanes, join: impl Fn(f64, f64) -> f64) -> Lanes {
        std::array::from_fn(|lane| join(a[lane], b[lane]))
    }
    match mover {
        Mover::First => branches.fold([f64::NEG_INFINITY; LANES], |best, next| each(best, next, greater)),
        Mover::Second => {
            branches.fold([f64::INFINITY; LANES], |best, next| each(best, next, |a, b| if a < b { a } else { b }))
        }
        Mover::Luck => {
            let add = |sum, (next, chance): (Lanes, &f64)| each(sum, next, |sum, next| sum + chance * next);
            // Infinities of both signs make no number, and this turns that into not ending.
            branches.zip(chances).fold([0.0; LANES], add).map(|mean| greater(mean, f64::NEG_INFINITY))
        }
    }
}

/// One instruction, unlike `f64::max`.
#[inline]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

fn parts<'a>(graph: &'a Graph<'_>, entry: u32) -> (&'a Template, &'a [u16]) {
    let node = graph.nodes[entry as usize];
    (graph.regions.template(node.template), &graph.regions.patterns[node.pattern as usize])
}

/// The end of play has one way out, like a roll with one outcome.
#[inline]
fn mover(template: &Template, place: usize) -> Mover {
    Mover::at(template.pauses[place]).map_or(Mover::Luck, |(mover, _)| mover)
}
