//! How each position of each layer was reached: enough to trace a path back, once the positions are gone.

use crate::blocks::Store;
use crate::task::Spot;

/// Pages never move, so growth needs no second copy.
const PAGE: usize = 1 << 12;

#[derive(Default)]
pub struct History {
    pages: Vec<Vec<u32>>,
    cells: usize,
    layers: Vec<Layer>,
}

struct Layer {
    first_cell: usize,
    /// The parent takes so many bits of one cell, and the option the rest. `None` where each needs a cell.
    parent_bits: Option<u8>,
}

impl History {
    /// The number of choices made in the latest layer.
    pub fn depth(&self) -> usize {
        self.layers.len()
    }

    pub fn bytes(&self) -> usize {
        self.cells * size_of::<u32>() + self.layers.capacity() * size_of::<Layer>()
    }

    /// Adds a layer, whose parents are among so many.
    pub fn push(&mut self, layer: &Store, parents: usize) {
        let blocks = || layer.blocks.iter().map(|block| &block.origins[..block.len]);
        let bits = parents.next_power_of_two().ilog2();
        let options = blocks().map(|origins| origins.iter().fold(0, |all, origin| all | origin.option));
        let fits = u64::from(options.fold(0, |all, some| all | some)) << bits <= u64::from(u32::MAX);
        self.layers.push(Layer { first_cell: self.cells, parent_bits: fits.then_some(bits as u8) });
        for mut origins in blocks() {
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
        let cell = |index: usize| self.pages[index / PAGE][index % PAGE];
        let mut path: Vec<u32> = spot.option.into_iter().collect();
        let mut position = spot.parent as usize;
        for layer in self.layers[..depth].iter().rev() {
            let (parent, option) = match layer.parent_bits {
                Some(bits) => {
                    let both = cell(layer.first_cell + position);
                    (both & ((1 << bits) - 1), both >> bits)
                }
                None => (cell(layer.first_cell + 2 * position), cell(layer.first_cell + 2 * position + 1)),
            };
            path.push(option);
            position = parent as usize;
        }
        path.reverse();
        path
    }

    /// The page that has room.
    fn page(&mut self) -> &mut Vec<u32> {
        if self.cells == self.pages.len() * PAGE {
            self.pages.push(Vec::with_capacity(PAGE));
        }
        &mut self.pages[self.cells / PAGE]
    }
}
