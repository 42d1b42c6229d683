//! The things that can be true at a cell, as circuits over the window's origin. `replay` asks the same of a real map.

use std::collections::BTreeMap;

use batsat::Lit;

use super::lookup::{Given, rules_of, start_of_rank, tiles_of};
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
        let (set, lookup) = (self.set, self.lookup.clone());
        let ways = match claim {
            Claim::Fires(source) | Claim::Matches(source) => {
                let run = self.run(set.sources[source].pass, ORIGIN);
                let is_open =
                    |rule: usize, yes| if claim == Claim::Fires(source) { !run.is_blocked(rule) } else { yes };
                let holds = |rule| self.circuit.and([run.matches(rule), is_open(rule, self.circuit.yes)]);
                rules_of(set, source).map(holds).collect()
            }
            Claim::Conflict(source) => self.conflicts(source),
            Claim::Torn(source) => self.tears(source),
            Claim::Gap(demand) => {
                let demand = &set.demands[demand];
                let painted = self.paint(demand.layer, ORIGIN);
                let of_pass = |&pass: &usize| (0..set.table().passes[pass].outcomes.len()).map(move |at| (pass, at));
                let covering = demand.passes.iter().flat_map(of_pass).filter(|&given| !tiles_of(set, given).is_empty());
                let needs = [self.circuit.or(painted), !self.shows(&Vec::from_iter(covering), ORIGIN)];
                vec![self.circuit.and(needs)]
            }
            Claim::Shows(id) => vec![self.shows(lookup.outcomes_with(id), ORIGIN)],
            Claim::Seam(id) => self.seams(id),
        };
        self.circuit.or(ways)
    }

    /// Whether a cell of the map ends up with one of these outcomes, which are sorted.
    fn shows(&mut self, mut wanted: &[Given], place: Place) -> Lit {
        let mut ways = Vec::new();
        while let Some(&(pass, _)) = wanted.first() {
            let own;
            (own, wanted) = wanted.split_at(wanted.partition_point(|given| given.0 == pass));
            let run = self.run(pass, place);
            // Either list may be as long as the pass, so the other is gone through.
            let gives = if own.len() < run.outcomes.len() {
                self.circuit.or(own.iter().map(|&(_, at)| run.gives(at)))
            } else {
                let found = run.outcomes.iter().filter(|&&(at, _)| own.binary_search(&(pass, at)).is_ok());
                self.circuit.or(found.map(|&(_, gives)| gives))
            };
            let needs = [gives, !self.is_replaced(pass, place)];
            ways.push(self.circuit.and(needs));
        }
        self.circuit.or(ways)
    }

    /// Whether the pass has, in a cell of the map, the outcome that this rule would pick there.
    fn agrees(&mut self, pass: usize, rule: usize, place: Place) -> Lit {
        let (run, rule) = (self.run(pass, place), &self.set.table().passes[pass].rules[rule]);
        let picks = rule.choices.iter().zip(self.picks(rule, place));
        let ways: Vec<Lit> =
            picks.map(|(&choice, pick)| self.circuit.and([pick, run.gives(usize::from(choice) - 1)])).collect();
        self.circuit.or(ways)
    }

    fn conflicts(&mut self, source: usize) -> Vec<Lit> {
        let (pass, first) = (self.set.sources[source].pass, start_of_rank(self.set, source));
        let (run, rules) = (self.run(pass, ORIGIN), rules_of(self.set, source));
        let conflict = |rule: usize| {
            let agrees = self.agrees(pass, rule, ORIGIN);
            self.circuit.and([run.matches(rule), !run.is_blocked(first), !agrees])
        };
        rules.map(conflict).collect()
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
                ways.push(self.circuit.and([run.matches(here), !run.is_blocked(here), !is_replaced, !is_whole]));
            }
        }
        ways
    }

    fn seams(&mut self, id: u32) -> Vec<Lit> {
        let (set, lookup, mut ways) = (self.set, self.lookup.clone(), Vec::new());
        for (side, next) in STEPS.into_iter().enumerate() {
            let mut ports = BTreeMap::<_, Vec<Given>>::new();
            for &given in lookup.outcomes_with(id) {
                let own = tiles_of(set, given).iter().filter(|tile| tile.id == id);
                own.flat_map(|&tile| set.ports_of(tile, side))
                    .for_each(|port| ports.entry(port).or_default().push(given));
            }
            for ((port, height), having) in ports {
                let mut needs = vec![self.shows(&having, ORIGIN), self.has_cell(next)];
                let mate = set.ports[port].mate;
                for (mate, offering) in lookup.ports[(side + 2) % 4].range((mate, i32::MIN)..=(mate, i32::MAX)) {
                    let is_there = self.shows(offering, next);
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
