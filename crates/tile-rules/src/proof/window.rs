//! Every map at once, as seen from one of its cells, the *origin*.
//!
//! A cell gets its variables when something first asks about it, so the window is exactly what a question depends on,
//! through all passes. What is painted, where the map ends and what chance does are all free. So if a claim cannot hold
//! in the window, it holds at no cell of any map, of any size, with any seed.
//!
//! A window may be *given* a pattern. It then stands only for the maps with that pattern at the origin, and leaves out
//! the rules that cannot match on them.

use std::collections::BTreeMap;
use std::rc::Rc;

use batsat::Lit;
use hashbrown::{HashMap, HashSet};
use minmaxer_tiles::table::{Edge, Test};

use super::circuit::Circuit;
use super::lookup::Lookup;
use super::luck::Luck;
use super::run::Run;
use crate::RuleSet;

pub(super) type Place = (i32, i32);

pub(super) struct Window<'a> {
    pub set: &'a RuleSet,
    pub lookup: Rc<Lookup>,
    /// Sorted.
    pub given: Vec<Test>,
    /// How many more rules and assumptions it may hold. `None` once there are more: it may have left rules out, and must
    /// not be asked.
    pub room: Option<usize>,
    pub circuit: Circuit,
    pub luck: Luck,
    /// For a layer and a place, whether it holds each value from 1 on.
    pub painted: BTreeMap<(usize, Place), Vec<Lit>>,
    /// For columns and for rows, whether each is on the map.
    pub lines: [BTreeMap<i32, Lit>; 2],
    /// The assumptions that are in force, each with its place.
    pub assumed: HashSet<(usize, Place)>,
    pub runs: HashMap<(usize, Place), Rc<Run>>,
    /// Value sets are numbered, since they are long and few.
    sets: HashMap<Vec<bool>, usize>,
    tests: HashMap<(usize, Place, usize), Lit>,
}

impl<'a> Window<'a> {
    pub fn new(set: &'a RuleSet, lookup: Rc<Lookup>) -> Window<'a> {
        Window::given(set, lookup, &[], usize::MAX)
    }

    pub fn given(set: &'a RuleSet, lookup: Rc<Lookup>, pattern: &[Test], room: usize) -> Window<'a> {
        let (luck, painted, lines, assumed, runs, sets, tests) = Default::default();
        let (mut given, room, circuit) = (pattern.to_vec(), Some(room), Circuit::new());
        given.sort_unstable_by_key(Test::place);
        let mut window = Window { set, lookup, given, room, circuit, luck, painted, lines, assumed, runs, sets, tests };
        for seen in window.all_seen(pattern, (0, 0)) {
            window.circuit.require([seen]);
        }
        window
    }

    /// Whether a column (on axis 0) or a row is on the map. A wrapped map is the same as one that repeats for ever.
    pub fn has_line(&mut self, axis: usize, line: i32) -> Lit {
        if let Some(&known) = self.lines[axis].get(&line) {
            return known;
        }
        let mut is_on = self.circuit.yes;
        if line != 0 && self.set.table().edge != Edge::Wrap {
            let nearer = self.has_line(axis, line - line.signum());
            is_on = self.circuit.input(true);
            self.circuit.require([!is_on, nearer]);
        }
        self.lines[axis].insert(line, is_on);
        is_on
    }

    pub fn has_cell(&mut self, (x, y): Place) -> Lit {
        let lines = [self.has_line(0, x), self.has_line(1, y)];
        self.circuit.and(lines)
    }

    /// Whether a rule that reads this place sees one of `values`.
    pub fn sees(&mut self, plane: usize, (x, y): Place, values: &[bool]) -> Lit {
        let set = self.sets.get(values).copied().unwrap_or_else(|| {
            self.sets.insert(values.to_vec(), self.sets.len());
            self.sets.len() - 1
        });
        if let Some(&known) = self.tests.get(&(plane, (x, y), set)) {
            return known;
        }
        let mut seen = self.holds_one_of(plane, (x, y), &values[..values.len() - 1]);
        if self.set.table().edge == Edge::Clamp {
            for (axis, line, nearer) in [(1, y, (x, y - y.signum())), (0, x, (x - x.signum(), y))] {
                if line != 0 {
                    let (is_on, copied) = (self.has_line(axis, line), self.sees(plane, nearer, values));
                    seen = self.circuit.choose(is_on, seen, copied);
                }
            }
        } else {
            let (is_on, outside) = (self.has_cell((x, y)), self.circuit.constant(values[values.len() - 1]));
            seen = self.circuit.choose(is_on, seen, outside);
        }
        self.tests.insert((plane, (x, y), set), seen);
        seen
    }

    /// For a place that is on the map.
    pub fn holds_one_of(&mut self, plane: usize, place: Place, values: &[bool]) -> Lit {
        let each: Vec<(usize, Lit)> = match plane.checked_sub(self.set.table().layers.len()) {
            Some(pass) => self.run(pass, place).outcomes.clone(),
            None => self.paint(plane, place).into_iter().enumerate().collect(),
        };
        // The value 0 has no variable: it is what is left when no other holds.
        let differs =
            self.circuit.or(each.into_iter().filter(|&(at, _)| values[at + 1] != values[0]).map(|pair| pair.1));
        if values[0] { !differs } else { differs }
    }

    pub fn paint(&mut self, layer: usize, place: Place) -> Vec<Lit> {
        if let Some(known) = self.painted.get(&(layer, place)) {
            return known.clone();
        }
        self.has_cell(place);
        let (names, no) = (&self.set.table().layers[layer].values[1..], !self.circuit.yes);
        let mut inputs = self.circuit.at_most_one(names.iter().filter(|name| !name.is_empty()).count()).into_iter();
        let each: Vec<Lit> =
            names.iter().map(|name| if name.is_empty() { no } else { inputs.next().unwrap_or(no) }).collect();
        self.painted.insert((layer, place), each.clone());
        each
    }

    pub fn all_seen(&mut self, tests: &[Test], (x, y): Place) -> Vec<Lit> {
        tests.iter().map(|test| self.sees(test.plane, (x + test.dx, y + test.dy), &test.values)).collect()
    }

    pub fn make_room(&mut self, count: usize) -> bool {
        self.room = self.room.and_then(|room| room.checked_sub(count));
        self.room.is_some()
    }

    /// Holds the map to an assumption around one cell.
    pub fn assume(&mut self, assumption: usize, place: Place) {
        self.make_room(1);
        let mut broken = self.all_seen(&self.set.table().assumptions[assumption].tests, place);
        broken.push(self.has_cell(place));
        self.circuit.require(broken.into_iter().map(|each| !each));
    }
}
