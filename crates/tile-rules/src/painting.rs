//! What is painted on a map, apart from any tiles.

use minmaxer_tiles::{Error, Map};

use crate::RuleSet;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Painting {
    pub width: u32,
    pub height: u32,
    /// Every layer in turn, each row by row.
    pub values: Vec<u16>,
    pub seed: u32,
    pub switches: Vec<bool>,
}

impl Painting {
    pub fn blank(set: &RuleSet, width: u32, height: u32) -> Painting {
        let values = vec![0; width as usize * height as usize * set.table().layers.len()];
        Painting {
            width,
            height,
            values,
            seed: 1,
            switches: set.table().switches.iter().map(|each| each.is_on).collect(),
        }
    }

    pub fn has(&self, x: i32, y: i32) -> bool {
        (0..self.width as i32).contains(&x) && (0..self.height as i32).contains(&y)
    }

    pub fn get(&self, layer: usize, x: u32, y: u32) -> u16 {
        self.values[self.index(layer, x, y)]
    }

    pub fn set(&mut self, layer: usize, x: u32, y: u32, value: u16) {
        let index = self.index(layer, x, y);
        self.values[index] = value;
    }

    pub fn layer(&self, layer: usize) -> &[u16] {
        &self.values[self.index(layer, 0, 0)..self.index(layer + 1, 0, 0)]
    }

    pub fn layer_count(&self) -> usize {
        self.values.len() / (self.width as usize * self.height as usize)
    }

    pub fn tiled(&self, set: &RuleSet) -> Result<Map, Error> {
        Map::with_switches(&set.rules, (self.width, self.height), self.seed, &self.values, self.switches.clone())
    }

    /// The part of this size whose corner is at `left` and `top`. It is blank where it reaches beyond the map.
    #[must_use]
    pub fn part(&self, left: i32, top: i32, width: u32, height: u32) -> Painting {
        let mut values = Vec::new();
        for layer in 0..self.layer_count() {
            for y in top..top + height as i32 {
                let value = |x| if self.has(x, y) { self.get(layer, x as u32, y as u32) } else { 0 };
                values.extend((left..left + width as i32).map(value));
            }
        }
        Painting { width, height, values, seed: self.seed, switches: self.switches.clone() }
    }

    fn index(&self, layer: usize, x: u32, y: u32) -> usize {
        (layer * self.height as usize + y as usize) * self.width as usize + x as usize
    }
}
