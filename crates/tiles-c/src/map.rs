//! Maps: tiling one, painting on it, and reading its tiles.

use std::ffi::{CString, c_char};
use std::ptr::null_mut;

use minmaxer_tiles::{Map, Tile};

use crate::MmtRules;
use crate::boundary::{Outcome, c_text, guarded, needed, text, values};

/// What is painted, and its tiles. `x` grows to the right and `y` downwards.
pub struct MmtMap {
    map: Map,
    changes: Vec<MmtChange>,
    /// What `changes` point into.
    changed_tiles: Vec<MmtTile>,
    cell_tiles: Vec<MmtTile>,
    broken: CString,
}

/// To draw a tile, flip it left to right if `flipped`, and then turn it.
#[repr(C)]
pub struct MmtTile {
    /// See `mmt_tile_name`. For rules from LDtk, the tile's number in its tileset.
    pub id: u32,
    /// Clockwise quarter turns, from 0 to 3.
    pub turns: u8,
    pub flipped: bool,
    /// Levels above the ground.
    pub lift: i8,
    /// 255 is solid.
    pub opacity: u8,
    /// In pixels from the cell's corner. Only rules from LDtk move a tile.
    pub offset_x: i32,
    pub offset_y: i32,
}

/// A cell whose tiles are not what they were, with all that it now holds.
#[repr(C)]
pub struct MmtChange {
    pub x: u32,
    pub y: u32,
    pub tiles: *const MmtTile,
    pub tile_count: u32,
}

fn c_tile(Tile { id, turns, flipped, lift, opacity, offset_x, offset_y, .. }: Tile) -> MmtTile {
    MmtTile { id, turns, flipped, lift, opacity, offset_x, offset_y }
}

/// Tiles a whole map. `painted` has `count` values: every layer in turn, each row by row. A count of 0 gives a blank map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mmt_map_new(
    rules: *const MmtRules,
    width: u32,
    height: u32,
    seed: u32,
    painted: *const u16,
    count: usize,
) -> *mut MmtMap {
    guarded(null_mut(), || {
        // SAFETY: by the contract, `rules` is null or live, and `painted` is null or has this many values.
        let (rules, painted) = unsafe { (needed(rules.as_ref(), "rules")?, values(painted, count, "painted")?) };
        let map = Map::new(&rules.rules, width, height, seed, painted)?;
        let (changes, changed_tiles, cell_tiles, broken) = Default::default();
        Ok(Box::into_raw(Box::new(MmtMap { map, changes, changed_tiles, cell_tiles, broken })))
    })
}

/// Does nothing with NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mmt_map_free(map: *mut MmtMap) {
    if !map.is_null() {
        // SAFETY: by the contract, it came from `mmt_map_new`, which boxed it, and is not freed yet.
        drop(unsafe { Box::from_raw(map) });
    }
}

/// Paints one cell, or erases it with the value 0. Returns how many cells changed.
/// Unless `changes` is NULL it is set to the first of them, and they are valid until the map is next painted or freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mmt_paint(
    map: *mut MmtMap,
    layer: i32,
    x: u32,
    y: u32,
    value: i32,
    changes: *mut *const MmtChange,
) -> i32 {
    guarded(-1, || {
        // SAFETY: by the contract, `map` is null or live and no other thread has it.
        let own = needed(unsafe { map.as_mut() }, "map")?;
        let layer = usize::try_from(layer).map_err(|_| format!("there is no layer {layer}"))?;
        let changed =
            own.map.paint(layer, x, y, u16::try_from(value).map_err(|_| format!("no layer can hold {value}"))?)?;
        own.changed_tiles.clear();
        own.changed_tiles.extend(changed.clone().flat_map(|change| change.tiles).copied().map(c_tile));
        let mut rest = &own.changed_tiles[..];
        own.changes.clear();
        own.changes.extend(changed.map(|change| {
            let tiles = rest.as_ptr();
            rest = &rest[change.tiles.len()..];
            MmtChange { x: change.x, y: change.y, tiles, tile_count: change.tiles.len() as u32 }
        }));
        // SAFETY: by the contract, `changes` is null or can be written.
        unsafe { give(changes, own.changes.as_ptr()) };
        Ok(own.changes.len() as i32)
    })
}

/// Returns how many tiles a cell has.
/// Unless `tiles` is NULL it is set to the first of them, and they are valid until this is next called on the map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mmt_tiles(map: *mut MmtMap, x: u32, y: u32, tiles: *mut *const MmtTile) -> i32 {
    guarded(-1, || {
        // SAFETY: by the contract, `map` is null or live and no other thread has it.
        let own = needed(unsafe { map.as_mut() }, "map")?;
        require_cell(&own.map, x, y)?;
        own.cell_tiles.clear();
        own.map.each_tile(x, y, |tile| own.cell_tiles.push(c_tile(tile)));
        // SAFETY: by the contract, `tiles` is null or can be written.
        unsafe { give(tiles, own.cell_tiles.as_ptr()) };
        Ok(own.cell_tiles.len() as i32)
    })
}

/// Returns 1 if the painting breaks an assumption of the rules at this cell, and otherwise 0.
/// Unless `name` is NULL it is set to the assumption's name, which is valid until this is next called on the map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mmt_breaks_assumption(map: *mut MmtMap, x: u32, y: u32, name: *mut *const c_char) -> i32 {
    guarded(-1, || {
        // SAFETY: by the contract, `map` is null or live and no other thread has it.
        let own = needed(unsafe { map.as_mut() }, "map")?;
        require_cell(&own.map, x, y)?;
        let broken = own.map.broken_assumption(x, y);
        own.broken = c_text(broken.unwrap_or(""));
        // SAFETY: by the contract, `name` is null or can be written.
        unsafe { give(name, own.broken.as_ptr()) };
        Ok(broken.is_some().into())
    })
}

/// Turns a group of rules from LDtk on or off, and tiles the whole map again. Returns 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mmt_set_switch(map: *mut MmtMap, name: *const c_char, is_on: bool) -> i32 {
    guarded(-1, || {
        // SAFETY: by the contract, `map` is null or live and no other thread has it, and `name` is null or text.
        let (own, name) = unsafe { (needed(map.as_mut(), "map")?, text(name, "name")?) };
        own.map.set_switch(name, is_on)?;
        Ok(0)
    })
}

fn require_cell(map: &Map, x: u32, y: u32) -> Outcome<()> {
    let off = || format!("cell {x},{y} is off the map, which is {} by {}", map.width(), map.height()).into();
    map.painted(0, x, y).map(|_| ()).ok_or_else(off)
}

/// `place` must be null, or be writable.
unsafe fn give<T>(place: *mut *const T, value: *const T) {
    if !place.is_null() {
        // SAFETY: it is not null, so the caller has promised the rest.
        unsafe { place.write(value) };
    }
}
