//! Expanded rules as plain data: every orientation written out, and every piece cut into one rule for each cell.
//!
//! A map has one *plane* of small numbers for each layer, and then one for each pass. A layer's plane holds what was
//! painted. A pass's plane holds 0, or the number (from 1) of the outcome that its first matching rule gave.

use crate::Tile;
pub use crate::chance::{Guard, Spacing, Stagger, random};

/// How far a rule may look, in cells.
pub const MOST_REACH: i32 = 16;
pub const MOST_PLANES: usize = 128;
/// Of one plane. One more number stands for the outside.
pub const MOST_VALUES: usize = 65_000;
/// Over all tests, which each keep a truth for every value of their plane.
pub const MOST_TESTED_VALUES: usize = 64 << 20;
pub const MOST_SIDE: u32 = 32_768;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub name: String,
    pub edge: Edge,
    pub layers: Vec<Layer>,
    pub tile_names: Vec<String>,
    pub switches: Vec<Switch>,
    pub passes: Vec<Pass>,
    pub assumptions: Vec<Assumption>,
}

/// What a rule sees beyond the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edge {
    /// A value of its own, which each test takes or leaves.
    #[default]
    Empty,
    Clamp,
    Wrap,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub name: String,
    /// From 0, which is the empty cell. A number that is not in use has an empty name.
    pub values: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    pub name: String,
    pub is_on: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pass {
    pub name: String,
    /// The earlier passes whose tiles a replacing outcome removes.
    pub over: Vec<usize>,
    /// Whether rules go on firing until an outcome stops them, as in LDtk. No rule can read such a pass.
    pub stacks: bool,
    pub outcomes: Vec<Outcome>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Outcome {
    pub tiles: Vec<Tile>,
    pub replaces: bool,
    /// In a pass that stacks, whether later rules are still tried.
    pub goes_on: bool,
    /// Across, then down.
    pub scatter: Option<[Scatter; 2]>,
}

/// A random offset in pixels: `least + random(seed + salt, x, y, count)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scatter {
    pub salt: i32,
    pub least: i32,
    /// Negative where the tile is flipped, and then the random part is taken away.
    pub count: i32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    /// Which written rule this is a form of.
    pub source: u32,
    pub tests: Vec<Test>,
    pub guards: Vec<Guard>,
    /// The cell whose place decides guards and variants. All parts of a piece point at the same one.
    pub anchor: (i32, i32),
    pub salt: i32,
    /// Outcomes, from 1. Chance picks one.
    pub choices: Vec<u16>,
    /// Whether it is still tried after a rule of the same source has stopped the pass.
    pub joins: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Test {
    pub dy: i32,
    pub dx: i32,
    pub plane: usize,
    /// Whether each value passes, and last whether the outside does.
    pub values: Vec<bool>,
}

/// A pattern that is promised never to match around a cell of the map.
#[derive(Clone, Debug, PartialEq)]
pub struct Assumption {
    pub name: String,
    pub tests: Vec<Test>,
}

impl Table {
    pub fn planes(&self) -> usize {
        self.layers.len() + self.passes.len()
    }

    pub fn plane_of(&self, pass: usize) -> usize {
        self.layers.len() + pass
    }

    /// How many values a cell of the plane can hold. This is also the number that stands for the outside.
    pub fn value_count(&self, plane: usize) -> usize {
        match self.layers.get(plane) {
            Some(layer) => layer.values.len(),
            None => self.passes[plane - self.layers.len()].outcomes.len() + 1,
        }
    }

    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        let of_rules = self.passes.iter().flat_map(|pass| &pass.rules).flat_map(|rule| &rule.tests);
        of_rules.chain(self.assumptions.iter().flat_map(|assumption| &assumption.tests))
    }

    /// The passes that can remove the tiles of this one.
    pub fn passes_over(&self, pass: usize) -> impl Iterator<Item = usize> {
        (pass + 1..self.passes.len()).filter(move |&later| self.passes[later].over.contains(&pass))
    }
}

impl Pass {
    pub fn outcome(&self, number: u16) -> Option<&Outcome> {
        self.outcomes.get(usize::from(number).wrapping_sub(1))
    }
}

impl Test {
    /// In the order by which tests sort.
    pub fn place(&self) -> (i32, i32, usize) {
        (self.dy, self.dx, self.plane)
    }
}

impl Edge {
    /// The place on a side of this length whose content is seen at `place`.
    pub fn fold(self, place: i32, length: i32) -> Option<i32> {
        match self {
            _ if (0..length).contains(&place) => Some(place),
            Edge::Empty => None,
            Edge::Clamp => Some(place.clamp(0, length - 1)),
            Edge::Wrap => Some(place.rem_euclid(length)),
        }
    }
}
