//! The planes of a map, with a margin that holds what rules see beyond it, so that a probe never asks where it is.
//!
//! All planes of a cell lie side by side. A repaint then touches a few short runs of memory, however large the map is.

use crate::Error;
use crate::table::{Edge, Table};

#[derive(Clone, Debug)]
pub(super) struct Grid {
    pub width: i32,
    pub height: i32,
    pub planes: usize,
    pub numbers: Vec<u16>,
    edge: Edge,
    margin: i32,
}

impl Grid {
    pub fn new(table: &Table, width: i32, height: i32, margin: i32) -> Result<Grid, Error> {
        let planes = table.planes();
        let length = ((width + 2 * margin) as usize * (height + 2 * margin) as usize).saturating_mul(planes);
        let mut numbers = Vec::new();
        let no_room = |_| Error(format!("there is not enough memory for a map of {width} by {height}"));
        numbers.try_reserve_exact(length).map_err(no_room)?;
        numbers.resize(length, 0);
        let mut grid = Grid { width, height, planes, numbers, edge: table.edge, margin };
        if table.edge == Edge::Empty {
            let outside: Vec<u16> = (0..planes).map(|plane| table.value_count(plane) as u16).collect();
            for (x, y) in grid.margin_cells() {
                let at = grid.at(x, y);
                grid.numbers[at..at + planes].copy_from_slice(&outside);
            }
        }
        Ok(grid)
    }

    /// Where a cell's first plane is.
    #[inline]
    pub fn at(&self, x: i32, y: i32) -> usize {
        self.distance(x + self.margin, y + self.margin) as usize
    }

    #[inline]
    pub fn distance(&self, dx: i32, dy: i32) -> isize {
        (dy as isize * (self.width + 2 * self.margin) as isize + dx as isize) * self.planes as isize
    }

    #[inline]
    pub fn has(&self, x: i32, y: i32) -> bool {
        (0..self.width).contains(&x) && (0..self.height).contains(&y)
    }

    #[inline]
    pub fn cell(&self, x: i32, y: i32) -> &[u16] {
        &self.numbers[self.at(x, y)..][..self.planes]
    }

    #[inline]
    pub fn get(&self, plane: usize, x: i32, y: i32) -> u16 {
        self.numbers[self.at(x, y) + plane]
    }

    /// Sets a cell and its images in the margin, and adds all these places to `written`.
    pub fn set(&mut self, plane: usize, (x, y): (i32, i32), value: u16, written: &mut Vec<(usize, i32, i32)>) {
        for image_y in images(self.edge, self.margin, y, self.height) {
            for image_x in images(self.edge, self.margin, x, self.width) {
                let at = self.at(image_x, image_y);
                self.numbers[at + plane] = value;
                written.push((plane, image_x, image_y));
            }
        }
    }

    pub fn fill(&mut self, plane: usize, values: &[u16]) {
        for (y, row) in values.chunks(self.width as usize).enumerate() {
            self.fill_row(plane, y as i32, row);
        }
        self.fill_margin(plane);
    }

    pub fn fill_row(&mut self, plane: usize, y: i32, row: &[u16]) {
        let start = self.at(0, y);
        for (cell, &value) in self.numbers[start..].chunks_exact_mut(self.planes).zip(row) {
            cell[plane] = value;
        }
    }

    pub fn fill_margin(&mut self, plane: usize) {
        if self.edge == Edge::Empty {
            return;
        }
        for (x, y) in self.margin_cells() {
            if let (Some(seen_x), Some(seen_y)) = (self.edge.fold(x, self.width), self.edge.fold(y, self.height)) {
                let at = self.at(x, y);
                self.numbers[at + plane] = self.get(plane, seen_x, seen_y);
            }
        }
    }

    /// The cell whose place stands for this one in hashes. Only on a wrapped map are two places one cell.
    pub fn identity(&self, x: i32, y: i32) -> (i32, i32) {
        if self.edge == Edge::Wrap { (x.rem_euclid(self.width), y.rem_euclid(self.height)) } else { (x, y) }
    }

    fn margin_cells(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let Grid { width, height, margin, .. } = *self;
        (-margin..height + margin).flat_map(move |y| {
            let resume = if (0..height).contains(&y) { width } else { 0 };
            (-margin..0).chain(resume..width + margin).map(move |x| (x, y))
        })
    }
}

/// The place itself, and each place in the margin that shows it.
fn images(edge: Edge, margin: i32, place: i32, length: i32) -> impl Iterator<Item = i32> {
    let margin = if edge == Edge::Empty { 0 } else { margin };
    let beyond = (-margin..0).chain(length..length + margin);
    std::iter::once(place).chain(beyond.filter(move |&image| edge.fold(image, length) == Some(place)))
}
