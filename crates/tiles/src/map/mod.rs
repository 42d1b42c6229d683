//! A painted map and its tiles.

mod grid;
mod inspect;
mod repaint;
mod tiling;

use crate::table::{MOST_SIDE, Outcome, random};
use crate::{Error, Rules, Tile};
use grid::Grid;
use repaint::Scratch;
pub use repaint::{Change, Changes};
use tiling::Step;

/// Cells times layers and passes: 4 GB.
const MOST_NUMBERS: u64 = 2_000_000_000;

/// What is painted on each layer, and the tiles that the rules give for it. `x` grows to the right and `y` downwards.
#[derive(Clone, Debug)]
pub struct Map {
    rules: Rules,
    seed: i32,
    switches: Vec<bool>,
    grid: Grid,
    /// For each short pass and each of its blocks, the probes as distances in the grid.
    steps: Vec<Vec<Vec<Step>>>,
    /// For each pass that stacks, the outcomes in each cell, lowest first.
    stacks: Vec<Vec<Box<[u16]>>>,
    /// For each pass, those that can remove its tiles.
    covers: Vec<Vec<usize>>,
    scratch: Scratch,
}

impl Map {
    /// Tiles a whole map. `painted` holds every layer in turn, each row by row, or nothing for a blank map.
    pub fn new(rules: &Rules, width: u32, height: u32, seed: u32, painted: &[u16]) -> Result<Map, Error> {
        let switches = rules.table().switches.iter().map(|switch| switch.is_on).collect();
        Map::with_switches(rules, (width, height), seed, painted, switches)
    }

    #[doc(hidden)]
    pub fn with_switches(
        rules: &Rules,
        (width, height): (u32, u32),
        seed: u32,
        painted: &[u16],
        mut switches: Vec<bool>,
    ) -> Result<Map, Error> {
        let table = rules.table();
        if ![width, height].iter().all(|side| (1..=MOST_SIDE).contains(side)) {
            return Err(Error(format!("a map's sides must be from 1 to {MOST_SIDE} cells, not {width} by {height}")));
        }
        let area = width as usize * height as usize;
        // A stack takes the room of eight numbers.
        let stacked = table.passes.iter().filter(|pass| pass.stacks).count();
        if area as u64 * (table.planes() + 8 * stacked) as u64 > MOST_NUMBERS {
            return Err(Error(format!("a map of {width} by {height} would take more than 4 GB under these rules")));
        }
        let needed = area * table.layers.len();
        if !painted.is_empty() && painted.len() != needed {
            let given = painted.len();
            return Err(Error(format!("the layers of a {width} by {height} map hold {needed} values, not {given}")));
        }
        switches.resize(table.switches.len(), false);
        let grid = Grid::new(table, width as i32, height as i32, rules.0.reach)?;
        let mut map = Map {
            steps: rules.0.matchers.iter().map(|matcher| tiling::steps(matcher, &grid)).collect(),
            stacks: table.passes.iter().map(|pass| vec![Box::default(); if pass.stacks { area } else { 0 }]).collect(),
            covers: (0..table.passes.len()).map(|pass| table.passes_over(pass).collect()).collect(),
            rules: rules.clone(),
            seed: seed as i32,
            switches,
            grid,
            scratch: Scratch::default(),
        };
        for (layer, values) in painted.chunks(area).enumerate() {
            let limit = table.value_count(layer);
            if usize::from(values.iter().copied().max().unwrap_or(0)) >= limit {
                let at = values.iter().position(|&value| usize::from(value) >= limit).unwrap_or(0);
                map.allow(layer, at as u32 % width, at as u32 / width, values[at])?;
            }
            map.grid.fill(layer, values);
        }
        map.tile_all();
        Ok(map)
    }

    pub fn width(&self) -> u32 {
        self.grid.width as u32
    }

    pub fn height(&self) -> u32 {
        self.grid.height as u32
    }

    /// What is painted in a cell, or `None` if there is no such cell or layer.
    pub fn painted(&self, layer: usize, x: u32, y: u32) -> Option<u16> {
        (layer < self.rules.layer_count() && self.has(x, y)).then(|| self.grid.get(layer, x as i32, y as i32))
    }

    /// The tiles of a cell, in the order in which to draw them. A cell off the map has none.
    pub fn tiles(&self, x: u32, y: u32) -> Vec<Tile> {
        let mut tiles = Vec::new();
        self.each_tile(x, y, |tile| tiles.push(tile));
        tiles
    }

    /// Visits the same tiles as [`Map::tiles`], without allocating.
    #[inline]
    pub fn each_tile(&self, x: u32, y: u32, mut visit: impl FnMut(Tile)) {
        self.each_outcome(x, y, |_, _, outcome| self.place(outcome, x, y, &mut visit));
    }

    /// Turns a group of rules on or off, and tiles the whole map again. Only rules from LDtk have switches.
    pub fn set_switch(&mut self, name: &str, is_on: bool) -> Result<(), Error> {
        let switch = self.rules.table().switches.iter().position(|switch| switch.name == name);
        self.switches[switch.ok_or_else(|| Error(format!("the rules have no switch named `{name}`")))?] = is_on;
        self.tile_all();
        Ok(())
    }

    /// Visits each outcome that shows in a cell, with its pass and its number.
    #[doc(hidden)]
    #[inline]
    pub fn each_outcome(&self, x: u32, y: u32, mut visit: impl FnMut(usize, u16, &Outcome)) {
        if !self.has(x, y) {
            return;
        }
        let table = self.rules.table();
        let numbers = &self.grid.cell(x as i32, y as i32)[table.layers.len()..];
        for (index, (pass, &number)) in table.passes.iter().zip(numbers).enumerate() {
            if number == 0 && !pass.stacks {
                continue;
            }
            let replaces = |&over: &usize| table.passes[over].outcome(numbers[over]).is_some_and(|top| top.replaces);
            if self.covers[index].iter().any(replaces) {
                continue;
            }
            let stack = self.stacks[index].get(y as usize * self.grid.width as usize + x as usize);
            for &number in stack.map_or(&[number][..], |stack| stack) {
                visit(index, number, &pass.outcomes[usize::from(number) - 1]);
            }
        }
    }

    /// Visits an outcome's tiles as they lie in this cell.
    #[doc(hidden)]
    #[inline]
    pub fn place(&self, outcome: &Outcome, x: u32, y: u32, visit: &mut impl FnMut(Tile)) {
        let [across, down] = outcome.scatter.map_or([0, 0], |axes| {
            axes.map(|axis| {
                let drawn = random(self.seed.wrapping_add(axis.salt), x as i32, y as i32, axis.count.unsigned_abs());
                axis.least.saturating_add(drawn as i32 * axis.count.signum())
            })
        });
        for &tile in &outcome.tiles {
            let (offset_x, offset_y) = (tile.offset_x.saturating_add(across), tile.offset_y.saturating_add(down));
            visit(Tile { offset_x, offset_y, ..tile });
        }
    }

    #[inline]
    fn has(&self, x: u32, y: u32) -> bool {
        x < self.width() && y < self.height()
    }

    fn allow(&self, layer: usize, x: u32, y: u32, value: u16) -> Result<(), Error> {
        let layers = &self.rules.table().layers;
        let Some(known) = layers.get(layer) else {
            return Err(Error(format!("there is no layer {layer}: the last is {}", layers.len() - 1)));
        };
        if !self.has(x, y) {
            return Err(Error(format!("cell {x},{y} is off the map, which is {} by {}", self.width(), self.height())));
        }
        if usize::from(value) >= known.values.len() {
            let (name, most) = (&known.name, known.values.len() - 1);
            return Err(Error(format!("cell {x},{y} cannot hold {value}: layer `{name}` goes from 0 to {most}")));
        }
        Ok(())
    }
}
