//! A `.tiles` file as it was written. Names are not looked up yet, since declarations hold throughout the file.

use minmaxer_tiles::table::Edge;

use super::words::Word;
use crate::{Art, Look, Orientation};

#[derive(Default)]
pub(super) struct File<'a> {
    pub edge: Option<Edge>,
    pub art: Option<Art>,
    pub layers: Vec<Layer<'a>>,
    pub ports: Vec<Port<'a>>,
    pub tiles: Vec<Tile<'a>>,
    pub keys: Vec<Key<'a>>,
    pub assumptions: Vec<Assumption<'a>>,
    pub passes: Vec<Pass<'a>>,
}

pub(super) struct Layer<'a> {
    pub name: Word<'a>,
    pub is_terrain: bool,
    /// From 0, which is the empty cell. A value that faces one way comes four times in a row, from north.
    pub values: Vec<Value>,
    pub is_numbered: bool,
}

pub(super) struct Value {
    /// Empty for the one value of a layer that names none.
    pub name: String,
    pub facing: Option<usize>,
}

pub(super) struct Port<'a> {
    pub name: Word<'a>,
    pub mirror: Option<Word<'a>>,
    pub mate: Option<Word<'a>>,
    pub is_draped: bool,
    pub slants: bool,
    pub look: Option<Look>,
    pub color: Option<[u8; 3]>,
}

pub(super) struct Tile<'a> {
    pub name: Word<'a>,
    /// Four, or none.
    pub sides: Vec<Word<'a>>,
    /// The word `symmetry`, and the orientations that it names.
    pub symmetry: Option<(Word<'a>, Vec<Orientation>)>,
    pub place: Option<(u32, u32)>,
    pub look: Option<Look>,
}

#[derive(Clone)]
pub(super) struct Key<'a> {
    /// Each means what the one before it does, turned by a quarter.
    pub symbols: Vec<Word<'a>>,
    pub conditions: Vec<Condition<'a>>,
}

#[derive(Clone)]
pub(super) struct Condition<'a> {
    pub is_negated: bool,
    /// A layer, a pass or `outside`.
    pub subject: Word<'a>,
    /// Any of these will do. With none, anything but empty does.
    pub values: Vec<Word<'a>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Symmetry {
    #[default]
    All,
    Rotations,
    Mirrored,
    Fixed,
}

pub(super) struct Pass<'a> {
    pub name: Word<'a>,
    pub on: Option<Word<'a>>,
    pub over: Vec<Word<'a>>,
    pub like: Option<Word<'a>>,
    /// The new name, and the one that it stands in for.
    pub with: Vec<(Word<'a>, Word<'a>)>,
    pub symmetry: Option<Symmetry>,
    pub keys: Vec<Key<'a>>,
    pub rules: Vec<Rule<'a>>,
    pub assumptions: Vec<Assumption<'a>>,
}

pub(super) struct Rule<'a> {
    pub name: Word<'a>,
    pub is_else: bool,
    pub symmetry: Option<Symmetry>,
    /// In ten thousand.
    pub chance: Option<u32>,
    pub rows: Vec<Word<'a>>,
}

pub(super) struct Assumption<'a> {
    pub name: Word<'a>,
    /// Whether it says `no`, and so has one picture and no arrow.
    pub forbids: bool,
    pub on: Option<Word<'a>>,
    pub symmetry: Option<Symmetry>,
    /// For `assume no 2x2 of road`, which has no rows.
    pub block: Option<(i32, i32)>,
    pub rows: Vec<Word<'a>>,
}

impl Symmetry {
    pub fn orientations(self) -> impl Iterator<Item = Orientation> {
        Orientation::all().filter(move |orientation| match self {
            Symmetry::All => true,
            Symmetry::Rotations => !orientation.flipped,
            Symmetry::Mirrored => orientation.turns == 0,
            Symmetry::Fixed => *orientation == Orientation::UPRIGHT,
        })
    }
}

impl<'a> Pass<'a> {
    pub fn named(name: Word<'a>) -> Pass<'a> {
        let (over, with, keys, rules, assumptions) = Default::default();
        Pass { name, on: None, over, like: None, with, symmetry: None, keys, rules, assumptions }
    }
}
