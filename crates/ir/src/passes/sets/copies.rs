//! A bag or an array that is copied whole, from one place in a row to another, takes its words with it.

use std::collections::BTreeMap;

use super::kept::{Set, Start};
use super::{Out, Pass};
use crate::{Block, Operand, SlotId};

/// What is known along statements that follow each other.
#[derive(Default)]
pub(super) struct Copies {
    /// For a cell's value, where it came from.
    sources: BTreeMap<SlotId, (Source, i64)>,
    /// The same for the cells of a row that a copy passes through.
    passing: BTreeMap<SlotId, BTreeMap<i64, (Source, i64)>>,
    /// The words of each source, read along with its first cell.
    words: BTreeMap<Source, Vec<(Set, Operand)>>,
    /// For a row, the place whose first so many cells have just been given those of a source.
    filled: BTreeMap<SlotId, (Start, Source, i64)>,
}

/// A row, a place in it, and how often the row had changed.
type Source = (SlotId, Start, u32);

impl Copies {
    pub fn note_clear(&mut self, row: SlotId) {
        self.passing.remove(&row);
        self.filled.remove(&row);
    }
}

impl Pass<'_> {
    /// Before a load.
    pub(super) fn note_source(&mut self, value: SlotId, (row, index): (SlotId, Operand), block: &mut Block) {
        let passed = index.bits().and_then(|cell| self.copies.passing.get(&row)?.get(&cell));
        self.copies.sources.extend(passed.map(|&source| (value, source)));
        let Some((start, bit)) = self.place_in_word(row, index) else { return };
        let source = (row, start, self.makings.changes(row));
        self.copies.sources.insert(value, (source, bit));
        if bit == 0 {
            let mut out = Out { program: self.program, block };
            let words = self.kept.of(row).map(|(set, _)| (set, self.kept.read(set, start, &mut out)));
            self.copies.words.insert(source, words.collect());
        }
    }

    /// After the words have followed a store. What that did for each cell of a whole copy is then never read.
    pub(super) fn follow_copy(
        &mut self,
        (row, index): (SlotId, Operand),
        value: Operand,
        block: &mut Block,
    ) -> Option<()> {
        let passing = self.copies.passing.entry(row).or_default();
        let source =
            value.slot().filter(|_| self.makings.is_fixed(value)).and_then(|own| self.copies.sources.get(&own));
        match index.bits().zip(source) {
            Some((cell, &source)) => drop(passing.insert(cell, source)),
            None => passing.clear(),
        }
        let so_far = self.copies.filled.remove(&row);
        let (source, start, bit) = self.copied_from((row, index), value)?;
        if bit > 0 && so_far != Some((start, source, bit)) {
            return None;
        }
        self.copies.filled.insert(row, (start, source, bit + 1));
        for &(set, word) in self.copies.words.get(&source).filter(|_| self.kept.width(row) == Some(bit + 1))? {
            self.kept.write(set, start, word, &mut Out { program: self.program, block });
        }
        Some(())
    }

    /// For a store of what the same cell held at some place in the row: that source, and the cell's place and bit.
    pub(super) fn copied_from(&self, (row, index): (SlotId, Operand), value: Operand) -> Option<(Source, Start, i64)> {
        let (start, bit) = self.place_in_word(row, index)?;
        let &(source, own) = self.copies.sources.get(&value.slot().filter(|_| self.makings.is_fixed(value))?)?;
        (source.0 == row && own == bit).then_some((source, start, bit))
    }

    /// Only in a row that has several words.
    fn place_in_word(&self, row: SlotId, index: Operand) -> Option<(Start, i64)> {
        let width = self.kept.width(row).filter(|_| self.makings.is_fixed(index))?;
        self.makings.place(index, Some(width), self.program)
    }
}
