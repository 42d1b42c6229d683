//! The user's own pictures of tiles.

use std::collections::BTreeMap;
use std::sync::Arc;

use minmaxer_tile_rules::maps::Pixels;

/// The pictures of one set of tiles, by id.
#[derive(Clone, Debug, Default)]
pub struct Gallery {
    pictures: BTreeMap<u32, Arc<Pixels>>,
}

impl Gallery {
    pub fn add(&mut self, id: u32, picture: Pixels) {
        self.pictures.insert(id, Arc::new(picture));
    }

    /// Adds a square of an atlas, unless it lies beyond the atlas. Says whether anything is drawn on it.
    pub fn add_from(&mut self, id: u32, atlas: &Pixels, (left, top): (u64, u64), size: u32) -> Option<bool> {
        if left + u64::from(size) > atlas.width.into() || top + u64::from(size) > atlas.height.into() {
            return None;
        }
        let row = |y: u64| &atlas.colors[(y * u64::from(atlas.width) + left) as usize..][..size as usize];
        let colors: Vec<_> = (top..top + u64::from(size)).flat_map(row).copied().collect();
        let is_drawn = colors.iter().any(|color| color[3] != 0);
        self.add(id, Pixels { width: size, height: size, colors });
        Some(is_drawn)
    }

    pub fn remove(&mut self, id: u32) {
        self.pictures.remove(&id);
    }

    pub(crate) fn get(&self, id: u32) -> Option<&Arc<Pixels>> {
        self.pictures.get(&id)
    }

    /// The side in pixels at which no picture loses detail.
    pub(crate) fn side(&self) -> Option<u32> {
        self.pictures.values().map(|picture| picture.width.max(picture.height)).max()
    }
}
