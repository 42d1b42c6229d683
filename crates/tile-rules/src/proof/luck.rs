//! The variables for all that is not painted: chance, variants, the origin's position and the switches.

use std::collections::BTreeMap;

use batsat::Lit;
use hashbrown::HashMap;
use minmaxer_tiles::table::{Guard, Rule, Spacing, Table};

use super::run::anchor;
use super::window::{Place, Window};
use crate::SwitchMeaning;

/// Spacings that repeat over more cells than this are left free, which can only make a question undecided.
const LONGEST_PERIOD: i64 = 840;

#[derive(Default)]
pub(super) struct Luck {
    /// By place and salt.
    guards: HashMap<(Place, i32), Vec<(Guard, Lit)>>,
    picks: HashMap<(i32, Place, usize), Vec<Lit>>,
    /// For each axis, whether the origin is at 0, 1, 2 and so on. Made when a spacing first asks.
    pub position: Option<[Vec<Lit>; 2]>,
    pub switches: BTreeMap<usize, Lit>,
    biomes: Vec<Lit>,
}

/// Past the reach of the rules, positions that are a whole period apart cannot be told apart. So one period will do.
#[derive(Clone, Copy)]
pub(super) struct Repeat {
    reach: usize,
    periods: [i64; 2],
}

/// `None` if a period is too long.
pub(super) fn repeat(table: &Table) -> Option<Repeat> {
    let mut periods = [1, 1];
    for guard in table.passes.iter().flat_map(|pass| &pass.rules).flat_map(|rule| &rule.guards) {
        if let Guard::Spaced(Spacing { every, .. }) = *guard {
            // A stagger repeats after two rows or columns.
            for (period, every) in periods.iter_mut().zip([every.0, every.1]) {
                let mut multiples = (1..).map(|times| *period * times).take_while(|&each| each <= LONGEST_PERIOD);
                *period = multiples.find(|multiple| multiple % (2 * i64::from(every)) == 0)?;
            }
        }
    }
    let reach = table.tests().map(|test| test.dx.abs().max(test.dy.abs())).max().unwrap_or(0) as usize;
    Some(Repeat { reach, periods })
}

impl Window<'_> {
    /// For each choice of a rule, whether chance picks it.
    pub fn picks(&mut self, rule: &Rule, place: Place) -> Vec<Lit> {
        let key = (rule.salt, anchor(rule, place), rule.choices.len());
        self.luck.picks.entry(key).or_insert_with(|| self.circuit.exactly_one(rule.choices.len())).clone()
    }

    /// Equal guards at one place are one variable, since the engine gives them one answer.
    pub fn guard(&mut self, guard: &Guard, place: Place) -> Lit {
        let key = match *guard {
            Guard::Chance { salt, .. } | Guard::Noise { salt, .. } => (place, salt),
            Guard::Spaced(_) | Guard::Switch(_) => (place, 0),
        };
        if let Some(&(_, known)) =
            self.luck.guards.get(&key).and_then(|known| known.iter().find(|pair| pair.0 == *guard))
        {
            return known;
        }
        let holds = match *guard {
            Guard::Chance { below, among, .. } => self.circuit.input(2 * below > among),
            Guard::Spaced(spacing) if place == (0, 0) => self.spaced(spacing),
            Guard::Noise { .. } | Guard::Spaced(_) => self.circuit.input(false),
            Guard::Switch(switch) => self.switch(switch),
        };
        self.luck.guards.entry(key).or_default().push((guard.clone(), holds));
        holds
    }

    fn switch(&mut self, switch: usize) -> Lit {
        if let Some(&known) = self.luck.switches.get(&switch) {
            return known;
        }
        let is_on = match &self.set.switches[switch] {
            SwitchMeaning::Free => self.circuit.input(false),
            SwitchMeaning::Off => !self.circuit.yes,
            SwitchMeaning::AnyBiome(biomes) => {
                let biomes = self.biomes(biomes);
                self.circuit.or(biomes)
            }
            SwitchMeaning::AllBiomes(biomes) => {
                let biomes = self.biomes(biomes);
                self.circuit.and(biomes)
            }
        };
        self.luck.switches.insert(switch, is_on);
        is_on
    }

    fn biomes(&mut self, wanted: &[usize]) -> Vec<Lit> {
        while wanted.iter().any(|&biome| biome >= self.luck.biomes.len()) {
            let new = self.circuit.input(false);
            for &other in self.luck.biomes.iter().filter(|_| self.set.has_single_biome) {
                self.circuit.require([!new, !other]);
            }
            self.luck.biomes.push(new);
        }
        wanted.iter().map(|&biome| self.luck.biomes[biome]).collect()
    }

    fn spaced(&mut self, spacing: Spacing) -> Lit {
        let Some([columns, rows]) = self.position() else { return self.circuit.input(false) };
        let mut ways = Vec::new();
        for (x, column) in (0..).zip(columns) {
            let row = self.circuit.or((0..).zip(&rows).filter(|&(y, _)| spacing.holds(x, y)).map(|(_, &row)| row));
            ways.push(self.circuit.and([column, row]));
        }
        self.circuit.or(ways)
    }

    fn position(&mut self) -> Option<[Vec<Lit>; 2]> {
        if self.luck.position.is_none() {
            let Repeat { reach, periods } = self.lookup.repeat?;
            self.luck.position = Some([0, 1].map(|axis| {
                let places = self.circuit.exactly_one(reach + periods[axis] as usize);
                for back in 1..=reach {
                    let (is_on, is_near) =
                        (self.has_line(axis, -(back as i32)), self.circuit.or(places[..back].to_vec()));
                    self.circuit.require([is_on, is_near]);
                    self.circuit.require([!is_on, !is_near]);
                }
                places
            }));
        }
        self.luck.position.clone()
    }
}
