//! The things that can be true at a cell, as circuits over the window's origin. `replay` asks the same of a real map.

use batsat::Lit;
use minmaxer_tiles::Tile;

use super::window::{Place, Window};
use crate::STEPS;

const ORIGIN: Place = (0, 0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Claim {
    /// Of a source.
    Fires(usize),
    /// The source would fire if it came first.
    Matches(usize),
    /// The source loses to a rule of its own rank that gives something else.
    Conflict(usize),
    /// A part of the source's piece shows, and another does not.
    Torn(usize),
    /// Of a demand.
    Gap(usize),
    /// Of a tile id.
    Shows(u32),
    /// The tile shows, and one of its ports finds no mate in the next cell.
    Seam(u32),
}

impl Window<'_> {
    pub fn claim(&mut self, claim: Claim) -> Lit {
        let set = self.set;
        let ways = match claim {
            Claim::Fires(source) | Claim::Matches(source) => {
                let run = self.run(set.sources[source].pass, ORIGIN);
                let rules = set.sources[source].forms.iter().flat_map(|form| form.parts.clone());
                let is_open = |rule: usize, yes| if claim == Claim::Fires(source) { !run.blocked[rule] } else { yes };
                rules.map(|rule| self.circuit.and([run.matches[rule], is_open(rule, self.circuit.yes)])).collect()
            }
            Claim::Conflict(source) => self.conflicts(source),
            Claim::Torn(source) => self.tears(source),
            Claim::Gap(demand) => {
                let demand = &set.demands[demand];
                let painted = self.paint(demand.layer, ORIGIN);
                let needs = [self.circuit.or(painted), !self.shows(demand.passes.iter().copied(), ORIGIN, |_| true)];
                vec![self.circuit.and(needs)]
            }
            Claim::Shows(id) => vec![self.shows(0..set.table().passes.len(), ORIGIN, |tile| tile.id == id)],
            Claim::Seam(id) => self.seams(id),
        };
        self.circuit.or(ways)
    }

    /// Whether a cell of the map ends up with a wanted tile from one of these passes.
    fn shows(&mut self, passes: impl Iterator<Item = usize>, place: Place, is_wanted: impl Fn(Tile) -> bool) -> Lit {
        let mut ways = Vec::new();
        for pass in passes {
            let outcomes = &self.set.table().passes[pass].outcomes;
            let wanted: Vec<usize> =
                (0..outcomes.len()).filter(|&at| outcomes[at].tiles.iter().any(|&tile| is_wanted(tile))).collect();
            if !wanted.is_empty() {
                let run = self.run(pass, place);
                let needs =
                    [self.circuit.or(wanted.iter().map(|&at| run.outcomes[at])), !self.is_replaced(pass, place)];
                ways.push(self.circuit.and(needs));
            }
        }
        self.circuit.or(ways)
    }

    /// Whether the pass has, in a cell of the map, the outcome that this rule would pick there.
    fn agrees(&mut self, pass: usize, rule: usize, place: Place) -> Lit {
        let (run, rule) = (self.run(pass, place), &self.set.table().passes[pass].rules[rule]);
        let picks = rule.choices.iter().zip(self.picks(rule, place));
        let ways: Vec<Lit> =
            picks.map(|(&choice, pick)| self.circuit.and([pick, run.outcomes[usize::from(choice) - 1]])).collect();
        self.circuit.or(ways)
    }

    fn conflicts(&mut self, source: usize) -> Vec<Lit> {
        let (sources, own) = (&self.set.sources, &self.set.sources[source]);
        let equals = sources.iter().filter(|other| other.pass == own.pass && other.rank == own.rank);
        let Some(first) = equals.flat_map(|other| &other.forms).next() else { return Vec::new() };
        let run = self.run(own.pass, ORIGIN);
        let conflict = |rule: usize| {
            let agrees = self.agrees(own.pass, rule, ORIGIN);
            self.circuit.and([run.matches[rule], !run.blocked[first.parts.start], !agrees])
        };
        own.forms.iter().flat_map(|form| form.parts.clone()).map(conflict).collect()
    }

    fn tears(&mut self, source: usize) -> Vec<Lit> {
        let (own, mut ways) = (&self.set.sources[source], Vec::new());
        let rules = &self.set.table().passes[own.pass].rules;
        for parts in own.forms.iter().map(|form| super::replay::solid_parts(self.set, own.pass, form)) {
            for &here in parts.iter().filter(|_| parts.len() > 1) {
                let mut stand = Vec::new();
                for &other in parts.iter().filter(|&&other| other != here) {
                    let place = super::replay::between(&rules[here], &rules[other]);
                    stand.extend([
                        self.has_cell(place),
                        self.agrees(own.pass, other, place),
                        !self.is_replaced(own.pass, place),
                    ]);
                }
                let (run, is_whole) = (self.run(own.pass, ORIGIN), self.circuit.and(stand));
                let is_replaced = self.is_replaced(own.pass, ORIGIN);
                ways.push(self.circuit.and([run.matches[here], !run.blocked[here], !is_replaced, !is_whole]));
            }
        }
        ways
    }

    fn seams(&mut self, id: u32) -> Vec<Lit> {
        let (set, mut ways) = (self.set, Vec::new());
        let passes = 0..set.table().passes.len();
        let tiles: Vec<Tile> =
            set.table().passes.iter().flat_map(|pass| &pass.outcomes).flat_map(|each| each.tiles.clone()).collect();
        let ports = |side: usize, is_wanted: &dyn Fn(Tile) -> bool| -> std::collections::BTreeSet<(usize, i32)> {
            tiles.iter().filter(|&&tile| is_wanted(tile)).flat_map(|&tile| set.ports_of(tile, side)).collect()
        };
        for (side, next) in STEPS.into_iter().enumerate() {
            let (back, offered) = ((side + 2) % 4, ports((side + 2) % 4, &|_| true));
            for (port, height) in ports(side, &|tile| tile.id == id) {
                let has_port = |tile: Tile| tile.id == id && set.ports_of(tile, side).contains(&(port, height));
                let mut needs = vec![self.shows(passes.clone(), ORIGIN, has_port), self.has_cell(next)];
                for &mate in offered.iter().filter(|offer| offer.0 == set.ports[port].mate) {
                    let is_there = self.shows(passes.clone(), next, |tile| set.ports_of(tile, back).contains(&mate));
                    let is_level =
                        self.rises(next, height - mate.1, set.terrain.filter(|_| !set.ports[port].is_draped));
                    needs.push(!self.circuit.and([is_there, is_level]));
                }
                ways.push(self.circuit.and(needs));
            }
        }
        ways
    }

    /// Whether the ground at `next` is this much higher than at the origin.
    fn rises(&mut self, next: Place, rise: i32, terrain: Option<usize>) -> Lit {
        let Some(terrain) = terrain else { return self.circuit.constant(rise == 0) };
        let levels = 0..self.set.table().value_count(terrain) as i32;
        let only = |level: i32| levels.clone().map(|each| each == level).collect::<Vec<_>>();
        let mut ways = Vec::new();
        for level in levels.clone() {
            let both = [
                self.holds_one_of(terrain, ORIGIN, &only(level)),
                self.holds_one_of(terrain, next, &only(level + rise)),
            ];
            ways.push(self.circuit.and(both));
        }
        self.circuit.or(ways)
    }
}
