//! The ground, and tiles that are things rather than ways.

use minmaxer_tile_rules::{Look, Orientation, TileKind};
use minmaxer_tiles::Tile;

use super::path::BLEED;
use super::{Face, around, block, disc, flat, shaded, solid, walls};
use crate::Color;

const CELL: [f32; 4] = [-BLEED, -BLEED, 1.0 + BLEED, 1.0 + BLEED];
/// How thick the map's slab is, in levels.
const SLAB: f32 = 0.45;

/// The ground of a cell at this height, with its cliffs if they can be seen. Higher ground is paler.
pub(crate) fn ground(height: u16, is_odd: bool, has_cliffs: bool) -> Vec<Face> {
    let light = 1.0 + f32::from(height.min(6)) * 0.07 - if is_odd { 0.025 } else { 0.0 };
    let cliffs = walls(CELL, [-f32::from(height) - SLAB, 0.0], solid(0xb0926a)).into_iter().filter(|_| has_cliffs);
    cliffs.chain([flat(CELL, 0.0, shaded(solid(0x8fb86c), light))]).collect()
}

/// A plain square, in a color that comes from its name.
pub(crate) fn patch(name: &str, z: f32) -> Vec<Face> {
    let color = pick(name, &[0xd9a066, 0x7fa6c9, 0xc98b9b, 0x9a8fc7, 0xd8c56a, 0x6fb5a7, 0xc47f62, 0xa3a9b0]);
    vec![flat([0.0, 0.0, 1.0, 1.0], z, shaded(color, 0.85)), flat([0.06, 0.06, 0.94, 0.94], z, color)]
}

pub(super) fn faces(kind: &TileKind, tile: Tile, has_ports: bool) -> Vec<Face> {
    let (name, z) = (kind.name.as_str(), f32::from(tile.lift));
    let mut faces = match kind.look {
        None if !has_ports => patch(name, 0.0),
        Some(Look::Patch) => patch(name, 0.0),
        Some(Look::Water) => vec![flat(CELL, 0.0, solid(0x5fa8dc))],
        Some(Look::Tree) => tree(pick(name, &[0x3f7f3f, 0x2f6e46, 0x5a8f35])),
        Some(Look::House) => house(pick(name, &[0xb9533f, 0x5d7896, 0xc27d3a, 0x7d5a4a, 0x4f7d68])),
        Some(Look::Tower) => tower(name),
        Some(Look::Sign) => sign(Orientation::of(tile)),
        _ => Vec::new(),
    };
    faces.iter_mut().flat_map(|face| &mut face.points).for_each(|point| point[2] += z);
    faces
}

fn hash(name: &str) -> usize {
    name.bytes().fold(7_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()) % 1_000_003) as usize
}

fn pick(name: &str, colors: &[u32]) -> Color {
    solid(colors[hash(name) % colors.len()])
}

fn tree(color: Color) -> Vec<Face> {
    let mut faces = vec![disc([0.56, 0.5, 0.0], 0.26, [20, 40, 20, 50])];
    faces.extend(block(around(0.5, 0.5, 0.035), [0.0, 0.4], solid(0x6a4e36)));
    let crown = [(0.38, 0.2), (0.48, 0.26), (0.6, 0.27), (0.72, 0.24), (0.84, 0.18), (0.94, 0.1)];
    faces.extend(crown.map(|(z, radius)| disc([0.5, 0.5, z], radius, shaded(color, 0.6 + z * 0.7))));
    faces
}

fn house(roof: Color) -> Vec<Face> {
    let mut faces = Vec::from(walls(around(0.5, 0.5, 0.27), [0.0, 0.45], solid(0xfff6e2)));
    let eaves = flat(around(0.5, 0.5, 0.32), 0.45, roof).points;
    // The far slopes come first.
    for (corner, light) in [(0, 1.15), (3, 1.05), (1, 0.75), (2, 0.95)] {
        faces.push(Face {
            points: vec![eaves[corner], eaves[(corner + 1) % 4], [0.5, 0.5, 0.9]],
            color: shaded(roof, light),
        });
    }
    faces
}

fn tower(name: &str) -> Vec<Face> {
    let (area, floors) = (around(0.5, 0.5, 0.35), 3 + hash(name) % 4);
    let (color, top) = (pick(name, &[0xe8e4da, 0xcfd9e2, 0xe3cdb4]), floors as f32 * 0.34 + 0.1);
    let mut faces = block(area, [0.0, top], color);
    for sill in (0..floors).map(|floor| floor as f32 * 0.34 + 0.15) {
        faces.extend(walls(area, [sill, sill + 0.15], solid(0x6f9cc0)));
    }
    faces.push(flat(around(0.5, 0.5, 0.29), top, shaded(color, 0.86)));
    faces
}

/// A board over the right of a way that runs north.
fn sign(orientation: Orientation) -> Vec<Face> {
    let laid = |[left, top, right, bottom]: [f32; 4]| {
        let [(x, y), (other_x, other_y)] =
            [(left, top), (right, bottom)].map(|(x, y)| orientation.offset((x - 0.5, y - 0.5)));
        [x.min(other_x), y.min(other_y), x.max(other_x), y.max(other_y)].map(|edge| edge + 0.5)
    };
    let mut faces = block(laid(around(0.92, 0.5, 0.025)), [0.0, 0.6], solid(0x9aa0a6));
    faces.extend(block(laid([0.42, 0.46, 0.96, 0.54]), [0.55, 1.0], solid(0x14a05a)));
    faces.extend(walls(laid([0.52, 0.46, 0.86, 0.54]), [0.73, 0.82], [u8::MAX; 4]));
    faces
}
