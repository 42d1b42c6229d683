//! How each position of each layer was reached: enough to trace a path back, once the positions are gone.
//!
//! Most positions soon have no descendants left, and pruning forgets them. So a long game needs memory for its width,
//! and not for its width times its length.

use crate::blocks::Store;
use crate::rules::Rules;
use crate::task::Spot;

/// Pages never move, so growth needs no second copy.
const PAGE: usize = 1 << 12;

#[derive(Default)]
pub struct History {
    pages: Vec<Vec<u32>>,
    cells: usize,
    layers: Vec<Layer>,
}

#[derive(Clone, Copy)]
struct Layer {
    first_cell: usize,
    /// The parent takes so many bits of one cell, and the option the rest. `None` where each needs a cell.
    parent_bits: Option<u8>,
}

impl Layer {
    fn cells_each(self) -> usize {
        if self.parent_bits.is_some() { 1 } else { 2 }
    }
}

impl History {
    /// The number of choices made in the latest layer.
    pub fn depth(&self) -> usize {
        self.layers.len()
    }

    /// Pruning needs one more bit for each cell.
    pub fn bytes(&self) -> usize {
        self.cells * size_of::<u32>() + self.cells / 8 + self.layers.capacity() * size_of::<Layer>()
    }

    /// Adds a layer, whose parents are among so many, and have at most so many options each.
    pub fn push(&mut self, layer: &Store, parents: usize, options: u64) {
        let bits = parents.next_power_of_two().ilog2();
        let fits = options <= 1 << (32 - bits);
        self.layers.push(Layer { first_cell: self.cells, parent_bits: fits.then_some(bits as u8) });
        for mut origins in layer.blocks.iter().map(|block| &block.origins[..block.len]) {
            while fits && !origins.is_empty() {
                let page = self.page();
                let (now, later) = origins.split_at(origins.len().min(PAGE - page.len()));
                page.extend(now.iter().map(|origin| origin.option << bits | origin.parent));
                self.cells += now.len();
                origins = later;
            }
            for cell in origins.iter().flat_map(|origin| [origin.parent, origin.option]) {
                self.page().push(cell);
                self.cells += 1;
            }
        }
    }

    /// The numbers of the options that lead to a spot in the layer at this depth.
    pub fn trace(&self, depth: usize, spot: Spot) -> Vec<u32> {
        let mut path: Vec<u32> = spot.option.into_iter().collect();
        let mut position = spot.parent;
        for &layer in self.layers[..depth].iter().rev() {
            let (parent, option) = self.read(layer, layer.first_cell + position as usize * layer.cells_each());
            path.push(option);
            position = parent;
        }
        path.reverse();
        path
    }

    /// Forgets all but the latest layer and its ancestors, so that only its spots can still be traced. After a stop,
    /// none can.
    pub fn prune(&mut self, rules: &Rules<'_>) {
        let Some(&latest) = self.layers.last() else { return };
        // The first cell of each position that stays is marked.
        let mut marks = vec![0_u64; self.cells.div_ceil(64)];
        let mark = |marks: &mut [u64], cell: usize| marks[cell / 64] |= 1 << (cell % 64);
        (latest.first_cell..self.cells).step_by(latest.cells_each()).for_each(|cell| mark(&mut marks, cell));
        for depth in (1..self.layers.len()).rev().take_while(|_| !rules.stopped()) {
            let (above, layer) = (self.layers[depth - 1], self.layers[depth]);
            let mut cell = layer.first_cell;
            while let Some(marked) = next_mark(&marks, cell, self.end(depth)) {
                mark(&mut marks, above.first_cell + self.read(layer, marked).0 as usize * above.cells_each());
                cell = marked + 1;
            }
        }

        let mut written = 0;
        for depth in 0..self.layers.len() {
            if rules.stopped() {
                return;
            }
            let (layer, end) = (self.layers[depth], self.end(depth));
            self.layers[depth].first_cell = written;
            // A layer is in order of parent, and every parent that stays has a child that does. So counting them gives
            // their new numbers.
            let (mut cell, mut previous, mut parents) = (layer.first_cell, None, 0);
            while let Some(marked) = next_mark(&marks, cell, end) {
                let (parent, option) = self.read(layer, marked);
                parents += u32::from(previous.replace(parent) != Some(parent));
                let cells = match layer.parent_bits {
                    Some(bits) => &[option << bits | (parents - 1)][..],
                    None => &[parents - 1, option],
                };
                for &value in cells {
                    self.pages[written / PAGE][written % PAGE] = value;
                    written += 1;
                }
                cell = marked + 1;
            }
        }
        self.cells = written;
        self.pages.truncate(written.div_ceil(PAGE));
        if let Some(page) = self.pages.get_mut(written / PAGE) {
            page.truncate(written % PAGE);
        }
    }

    fn end(&self, depth: usize) -> usize {
        self.layers.get(depth + 1).map_or(self.cells, |next| next.first_cell)
    }

    /// The parent and option of the position that starts at this cell.
    #[inline]
    fn read(&self, layer: Layer, cell: usize) -> (u32, u32) {
        let value = |cell: usize| self.pages[cell / PAGE][cell % PAGE];
        match layer.parent_bits {
            Some(bits) => (value(cell) & ((1 << bits) - 1), value(cell) >> bits),
            None => (value(cell), value(cell + 1)),
        }
    }

    /// The page that has room.
    fn page(&mut self) -> &mut Vec<u32> {
        if self.cells == self.pages.len() * PAGE {
            self.pages.push(Vec::with_capacity(PAGE));
        }
        &mut self.pages[self.cells / PAGE]
    }
}

#[inline]
fn next_mark(marks: &[u64], mut cell: usize, end: usize) -> Option<usize> {
    while cell < end {
        match marks[cell / 64] >> (cell % 64) {
            0 => cell = (cell / 64 + 1) * 64,
            bits => return Some(cell + bits.trailing_zeros() as usize).filter(|&cell| cell < end),
        }
    }
    None
}
