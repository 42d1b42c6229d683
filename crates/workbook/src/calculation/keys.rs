//! Indexes of the rows and columns that are searched again and again, so that a lookup in each row of a sheet does not
//! take the square of the rows.
//!
//! An index never decides what matches, and never has a cell worked out. It only passes over cells that are done and
//! that surely differ from what is wanted, so a search gives what reading every cell would give.

use std::rc::Rc;

use hashbrown::HashMap;

use super::{Calculation, Flow, Got, State, shown, steps};
use crate::address::{Area, Cell};
use crate::graph::Number;
use crate::value::{BLANK, Plain, Value, number_in};

/// A shorter line is as quickly read.
const SHORTEST: u32 = 32;
/// Filing a cell costs about as much as reading it this often. So an index comes after so many searches, and grows no
/// faster than they pay for: those that end after a few cells must not have a long line filed.
const READS_TO_FILE: u64 = 16;
/// Numbers that compare as equal lie within 33 of each other when their bits are read as whole numbers.
const NEAR: u64 = 64;

/// By a line's first cell, and whether it goes down. A range that grows as it is filled down keeps its index.
pub(super) type Indexes = HashMap<(Cell, bool), Index>;

/// All places count from 0, and all lists of them ascend.
#[derive(Default)]
pub(super) struct Index {
    searches: u64,
    /// The cells that those have read.
    reads: u64,
    /// It covers so many cells from the first.
    length: u32,
    by_key: HashMap<Key, Vec<u32>>,
    /// The cells whose value is open.
    open: Vec<u32>,
    /// The cells that an input reached.
    reached: Vec<u32>,
    /// The first cell whose type is open.
    first_mixed: Option<u32>,
    /// Up to that one, the cells that hold a number, and those that hold a text.
    by_type: [Rc<Vec<u32>>; 2],
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// The bits, divided by twice [`NEAR`].
    Number(u64),
    /// In lower case.
    Text(String),
}

/// Which of the cells that match a search is after.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hits {
    All,
    First,
    Last,
}

impl Calculation<'_> {
    /// Of the first `count` places in `keys`, those that may equal `wanted`, in order. Past the one where the search is
    /// likely to end, none is left out.
    pub fn suspects(
        &mut self,
        keys: &Got,
        count: u32,
        wanted: Option<&Plain>,
        hits: Hits,
    ) -> Flow<impl DoubleEndedIterator<Item = u32> + use<>> {
        let wanted = match wanted {
            Some(Plain::Number(Number::Known(number))) => {
                let bits = (number + 0.0).to_bits();
                vec![number_key(bits.saturating_sub(NEAR)), number_key(bits.saturating_add(NEAR))]
            }
            Some(Plain::Text(text)) if !text.is_empty() && !text.contains(['*', '?', '~']) => vec![text_key(text)],
            _ => Vec::new(),
        };
        let index = if wanted.is_empty() { None } else { self.index(keys, count)? };
        let Some(index) = index else { return Ok((0..0).chain(Vec::new()).chain(0..count)) };
        let filed = wanted.iter().filter_map(|key| index.by_key.get(key)).map(|places| before(places, count));
        let covered = index.length.min(count);
        let (start, end) = match hits {
            Hits::All => (0, covered),
            Hits::First => (0, filed.clone().filter_map(<[u32]>::first).min().map_or(covered, |first| first + 1)),
            Hits::Last => (filed.clone().filter_map(<[u32]>::last).max().map_or(0, |&last| last), covered),
        };
        let within = |places| &before(places, end)[before(places, start).len()..];
        let mut places = filed.chain([&index.open[..]]).map(within).collect::<Vec<_>>().concat();
        // A search from either end must still learn whether it has passed a cell that an input reached.
        let reached = within(&index.reached);
        places.extend(reached.first().into_iter().chain(reached.last()));
        places.sort();
        places.dedup();
        self.spend(steps::INDEXED + places.len() as u64 / 4)?;
        Ok((0..start).chain(places).chain(end..count))
    }

    /// Each search says how many cells it has read, which its line's index may then grow by.
    pub fn note_reads(&mut self, keys: &Got, reads: u32) {
        if let Some(index) = name_of(keys).and_then(|name| self.indexes.get_mut(&name)) {
            index.reads += u64::from(reads);
        }
    }

    /// The places in `keys` that are of the same type as `wanted`, and how many of them are among the first `count`.
    /// That counts as reading them all. `None` if they have to be read.
    pub fn alike(&mut self, keys: &Got, count: u32, wanted: &Value) -> Flow<Option<(Rc<Vec<u32>>, usize)>> {
        let Some(kind) = wanted.plain().and_then(type_of) else { return Ok(None) };
        let is_enough = |index: &&Index| index.first_mixed.unwrap_or(index.length) >= count;
        let Some(index) = self.index(keys, count)?.filter(is_enough) else {
            self.note_reads(keys, count);
            return Ok(None);
        };
        let (places, is_reached) = (index.by_type[kind].clone(), !before(&index.reached, count).is_empty());
        self.frame.is_reached |= is_reached;
        let within = before(&places, count).len();
        Ok(Some((places, within)))
    }

    /// It grows to cover up to `count` cells, as far as they are done.
    fn index(&mut self, keys: &Got, count: u32) -> Flow<Option<&Index>> {
        let (Got::Area(line), Some(name @ (_, is_down)), SHORTEST..) = (keys, name_of(keys), count) else {
            return Ok(None);
        };
        let index = self.indexes.entry(name).or_default();
        index.searches += 1;
        if index.searches <= READS_TO_FILE {
            return Ok(None);
        }
        let (paid, mut work) = (index.searches + index.reads / READS_TO_FILE, 0);
        while index.length < count && u64::from(index.length) < paid {
            let cell = if is_down { line.at(index.length, 0) } else { line.at(0, index.length) };
            work += match self.states.get(cell) {
                Some(State::Done(value, is_reached)) => index.push(value, *is_reached),
                Some(State::Filled(grid, is_reached)) => {
                    index.push(&shown(&mut self.graph, grid.at(0, 0)), *is_reached)
                }
                None if !self.book.cells.contains_key(&cell) => index.push(&BLANK, false),
                _ => break,
            };
        }
        self.spend(work)?;
        Ok(self.indexes.get(&name))
    }
}

impl Index {
    /// Gives the steps that it took.
    fn push(&mut self, value: &Value, is_reached: bool) -> u64 {
        let place = self.length;
        self.length += 1;
        self.reached.extend(is_reached.then_some(place));
        let mut types = value.cases().map(|(_, plain)| type_of(plain));
        let own = types.next().flatten();
        if types.any(|other| other != own) {
            self.first_mixed.get_or_insert(place);
        } else if let Some(kind) = own {
            Rc::make_mut(&mut self.by_type[kind]).push(place);
        }
        let mut file = |key| self.by_key.entry(key).or_default().push(place);
        let number_key = |number: f64| number_key((number + 0.0).to_bits());
        match value.plain() {
            Some(Plain::Number(Number::Known(number))) => file(number_key(*number)),
            Some(Plain::Text(text)) => {
                // `COUNTIF` and its family take "12" for 12.
                number_in(text).map(number_key).into_iter().chain([text_key(text)]).for_each(file);
                return steps::INDEXED + text.len() as u64;
            }
            Some(Plain::Blank | Plain::Truth(_) | Plain::Error(_)) => return steps::SEARCHED,
            Some(Plain::Number(Number::Node(_))) | None => self.open.push(place),
        }
        steps::INDEXED
    }
}

/// `None` unless the keys are a row or a column of a sheet.
fn name_of(keys: &Got) -> Option<(Cell, bool)> {
    let Got::Area(Area { first, rows, columns }) = *keys else { return None };
    (rows.min(columns) <= 1).then_some((first, columns == 1))
}

fn number_key(bits: u64) -> Key {
    Key::Number(bits / (2 * NEAR))
}

fn text_key(text: &str) -> Key {
    Key::Text(text.chars().flat_map(char::to_lowercase).collect())
}

fn type_of(plain: &Plain) -> Option<usize> {
    match plain {
        Plain::Number(_) => Some(0),
        Plain::Text(_) => Some(1),
        _ => None,
    }
}

fn before(places: &[u32], end: u32) -> &[u32] {
    &places[..places.partition_point(|&place| place < end)]
}
