//! Asks a claim of a real map, through the engine that games run. Nothing is reported on the solver's word alone.

use minmaxer_tiles::table::Rule;
use minmaxer_tiles::{Map, Tile};

use super::claim::Claim;
use super::window::Place;
use crate::{Form, RuleSet, STEPS};

/// What makes a claim true at a cell, as far as the claim has each part.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Evidence {
    pub pass: usize,
    /// In its pass, with its outcome.
    pub rule: Option<(usize, u16)>,
    /// The other cell of a seam or a tear, as an offset.
    pub other_cell: Place,
    /// The tile of a seam, its side, its port and the port's height.
    pub port: Option<(Tile, usize, usize, i32)>,
}

pub(super) fn evidence(set: &RuleSet, map: &Map, claim: Claim, (x, y): Place) -> Option<Evidence> {
    let of_source = |source: usize, found: Vec<(usize, u16)>| {
        let pass = set.sources[source].pass;
        let rules = &set.table().passes[pass].rules;
        let own = found.into_iter().filter(move |&(rule, _)| rules[rule].source as usize == source);
        own.map(move |rule| Evidence { pass, rule: Some(rule), ..Evidence::default() })
    };
    match claim {
        Claim::Fires(source) => of_source(source, map.firings(set.sources[source].pass, x, y)).next(),
        Claim::Matches(source) => of_source(source, map.matches(set.sources[source].pass, x, y)).next(),
        Claim::Conflict(source) => {
            let own = &set.sources[source];
            let matches = map.matches(own.pass, x, y);
            let &(winner, outcome) = matches.first()?;
            let is_equal = set.sources[set.table().passes[own.pass].rules[winner].source as usize].rank == own.rank;
            of_source(source, matches).find(|found| is_equal && found.rule.is_some_and(|rule| rule.1 != outcome))
        }
        Claim::Torn(source) => {
            let found = of_source(source, map.firings(set.sources[source].pass, x, y)).next()?;
            Some(Evidence { other_cell: missing_part(set, map, source, found.rule?.0, (x, y))?, ..found })
        }
        Claim::Gap(demand) => {
            let demand = &set.demands[demand];
            let is_covered = shown(map, (x, y)).iter().any(|(pass, ..)| demand.passes.contains(pass));
            let is_painted = map.painted(demand.layer, x as u32, y as u32) != Some(0);
            (is_painted && !is_covered).then(|| Evidence { pass: demand.passes[0], ..Evidence::default() })
        }
        Claim::Shows(id) | Claim::Seam(id) => {
            shown(map, (x, y)).into_iter().filter(|(.., tile)| tile.id == id).find_map(|(pass, outcome, tile)| {
                let rule = map.firings(pass, x, y).into_iter().find(|firing| firing.1 == outcome);
                let found = Evidence { pass, rule, ..Evidence::default() };
                if claim == Claim::Shows(id) {
                    return Some(found);
                }
                let (side, port, height) = loose_port(set, map, tile, (x, y))?;
                Some(Evidence { other_cell: STEPS[side], port: Some((tile, side, port, height)), ..found })
            })
        }
    }
}

/// The tiles of a cell, each with its pass and outcome.
pub(super) fn shown(map: &Map, (x, y): Place) -> Vec<(usize, u16, Tile)> {
    let mut tiles = Vec::new();
    map.each_outcome(x as u32, y as u32, |pass, number, outcome| {
        tiles.extend(outcome.tiles.iter().map(|&tile| (pass, number, tile)));
    });
    tiles
}

/// The cell that stands at a place, if any does. Beyond a clamped map there are only pictures of cells.
pub(super) fn cell_at(set: &RuleSet, map: &Map, (x, y): Place) -> Option<Place> {
    use minmaxer_tiles::table::Edge;
    let edge = if set.table().edge == Edge::Wrap { Edge::Wrap } else { Edge::Empty };
    edge.fold(x, map.width() as i32).zip(edge.fold(y, map.height() as i32))
}

/// The parts of a piece that place or erase something.
pub(super) fn solid_parts(set: &RuleSet, pass: usize, form: &Form) -> Vec<usize> {
    let pass = &set.table().passes[pass];
    let is_solid = |&choice: &u16| pass.outcome(choice).is_some_and(|each| each.replaces || !each.tiles.is_empty());
    form.parts.clone().filter(|&part| pass.rules[part].choices.iter().any(is_solid)).collect()
}

/// From the cell of one part of a piece to that of another.
pub(super) fn between(from: &Rule, to: &Rule) -> Place {
    (from.anchor.0 - to.anchor.0, from.anchor.1 - to.anchor.1)
}

fn missing_part(set: &RuleSet, map: &Map, source: usize, here: usize, (x, y): Place) -> Option<Place> {
    let own = &set.sources[source];
    let rules = &set.table().passes[own.pass].rules;
    let parts = solid_parts(set, own.pass, own.forms.iter().find(|form| form.parts.contains(&here))?);
    let stands = |part: usize| {
        let (dx, dy) = between(&rules[here], &rules[part]);
        let Some((x, y)) = cell_at(set, map, (x + dx, y + dy)) else { return false };
        let wanted = map.matches(own.pass, x, y).into_iter().find(|found| found.0 == part);
        let mut is_there = false;
        map.each_outcome(x as u32, y as u32, |pass, number, _| {
            is_there |= pass == own.pass && wanted == Some((part, number))
        });
        is_there
    };
    let missing = parts.iter().find(|&&part| parts.contains(&here) && stands(here) && !stands(part))?;
    Some(between(&rules[here], &rules[*missing]))
}

/// A side, port and height at which a tile finds no mate.
fn loose_port(set: &RuleSet, map: &Map, tile: Tile, (x, y): Place) -> Option<(usize, usize, i32)> {
    (0..4).find_map(|side| {
        let next = cell_at(set, map, (x + STEPS[side].0, y + STEPS[side].1))?;
        let offered: Vec<_> =
            shown(map, next).into_iter().flat_map(|(.., tile)| set.ports_of(tile, (side + 2) % 4)).collect();
        let is_loose = |&(port, height): &(usize, i32)| {
            let rise = if set.ports[port].is_draped { 0 } else { ground(set, map, next) - ground(set, map, (x, y)) };
            !offered.contains(&(set.ports[port].mate, height - rise))
        };
        set.ports_of(tile, side).into_iter().find(is_loose).map(|(port, height)| (side, port, height))
    })
}

pub(super) fn ground(set: &RuleSet, map: &Map, (x, y): Place) -> i32 {
    set.terrain.and_then(|terrain| map.painted(terrain, x as u32, y as u32)).unwrap_or(0).into()
}
