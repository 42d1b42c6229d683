//! One stroke. Each pass looks again only at the cells that read something that changed, so the cost does not depend on
//! the size of the map.

use std::ops::Range;

use super::Map;
use crate::{Error, Tile};

/// A cell whose tiles are not what they were.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change<'a> {
    pub x: u32,
    pub y: u32,
    /// All that the cell now holds, in the order in which to draw them.
    pub tiles: &'a [Tile],
}

/// The cells that one stroke changed, row by row.
#[derive(Clone, Debug)]
pub struct Changes<'a> {
    cells: std::slice::Iter<'a, Touched>,
    tiles: &'a [Tile],
}

impl<'a> Iterator for Changes<'a> {
    type Item = Change<'a>;

    fn next(&mut self) -> Option<Change<'a>> {
        self.cells.next().map(|cell| Change { x: cell.x, y: cell.y, tiles: &self.tiles[cell.tiles.clone()] })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.cells.size_hint()
    }
}

impl ExactSizeIterator for Changes<'_> {}

#[derive(Clone, Debug)]
struct Touched {
    x: u32,
    y: u32,
    /// The old tiles while the passes run, and then the new ones.
    tiles: Range<usize>,
}

/// Kept between strokes, so that they need not allocate.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// A plane and a place.
    written: Vec<(usize, i32, i32)>,
    readers: Vec<(i32, i32)>,
    touched: Vec<Touched>,
    tiles: Vec<Tile>,
}

impl Map {
    /// Paints one cell of one layer, or erases it with the value 0. After an error the map is as it was.
    pub fn paint(&mut self, layer: usize, x: u32, y: u32, value: u16) -> Result<Changes<'_>, Error> {
        self.allow(layer, x, y, value)?;
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.written.clear();
        scratch.touched.clear();
        scratch.tiles.clear();
        if self.grid.get(layer, x as i32, y as i32) != value {
            self.grid.set(layer, (x as i32, y as i32), value, &mut scratch.written);
            for pass in 0..self.steps.len() {
                self.repaint(pass, &mut scratch);
            }
            self.keep_real_changes(&mut scratch);
        }
        self.scratch = scratch;
        Ok(Changes { cells: self.scratch.touched.iter(), tiles: &self.scratch.tiles })
    }

    fn repaint(&mut self, pass: usize, scratch: &mut Scratch) {
        let mut readers = std::mem::take(&mut scratch.readers);
        readers.clear();
        for &(plane, x, y) in &scratch.written {
            let cells = self.rules.0.matchers[pass].reads[plane].iter().map(|(dx, dy)| (x - dx, y - dy));
            readers.extend(cells.filter(|&(x, y)| self.grid.has(x, y)));
        }
        // A cell that is listed twice is found unchanged the second time, which costs less than sorting the list.
        let (plane, stacks) = (self.rules.table().plane_of(pass), self.rules.table().passes[pass].stacks);
        for &(x, y) in &readers {
            if stacks {
                let (at, stack) = (y as usize * self.grid.width as usize + x as usize, self.stack(pass, x, y));
                if stack != self.stacks[pass][at] {
                    self.remember(x as u32, y as u32, scratch);
                    self.stacks[pass][at] = stack;
                }
            } else {
                let outcome = self.first_outcome(pass, x, y);
                if outcome != self.grid.get(plane, x, y) {
                    self.remember(x as u32, y as u32, scratch);
                    self.grid.set(plane, (x, y), outcome, &mut scratch.written);
                }
            }
        }
        scratch.readers = readers;
    }

    /// Notes a cell's tiles before its first change.
    fn remember(&self, x: u32, y: u32, scratch: &mut Scratch) {
        if let Err(place) = scratch.touched.binary_search_by_key(&(y, x), |cell| (cell.y, cell.x)) {
            let start = scratch.tiles.len();
            self.each_tile(x, y, |tile| scratch.tiles.push(tile));
            scratch.touched.insert(place, Touched { x, y, tiles: start..scratch.tiles.len() });
        }
    }

    /// A pass may change a cell to no effect, as when a later pass replaces its tile.
    fn keep_real_changes(&self, scratch: &mut Scratch) {
        let Scratch { touched, tiles, .. } = scratch;
        touched.retain_mut(|cell| {
            let start = tiles.len();
            self.each_tile(cell.x, cell.y, |tile| tiles.push(tile));
            let old = std::mem::replace(&mut cell.tiles, start..tiles.len());
            tiles[old] != tiles[start..]
        });
    }
}
