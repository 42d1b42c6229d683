//! Art for a tile that has none, drawn from its ports and its look.
//!
//! A cell is the square from 0 to 1, and `z` is in levels above its ground. Faces come in the order in which to paint
//! them, for a viewer above or to the south-east.

mod path;
mod scenery;
mod ways;

use minmaxer_tile_rules::RuleSet;
use minmaxer_tiles::Tile;

use crate::Color;
pub(crate) use scenery::ground;
use scenery::patch;

pub(crate) type Point = [f32; 3];

#[derive(Clone, Debug)]
pub(crate) struct Face {
    pub points: Vec<Point>,
    pub color: Color,
}

pub(crate) fn faces(set: &RuleSet, tile: Tile) -> Vec<Face> {
    let Some(kind) = set.tiles.get(tile.id as usize) else {
        let mut faces = patch(&tile.id.to_string(), 0.0);
        faces.iter_mut().for_each(|face| face.color[3] = tile.opacity);
        return faces;
    };
    let (mut faces, has_ports) = (Vec::new(), kind.sides.iter().any(|side| !side.is_empty()));
    if kind.look != Some(minmaxer_tile_rules::Look::Hidden) {
        faces.extend(scenery::faces(kind, tile, has_ports));
        faces.extend(ways::faces(set, tile, kind.look));
    }
    faces
}

const fn solid(hex: u32) -> Color {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue, u8::MAX]
}

fn shaded([red, green, blue, opacity]: Color, light: f32) -> Color {
    let shade = |channel: u8| (f32::from(channel) * light) as u8;
    [shade(red), shade(green), shade(blue), opacity]
}

fn flat([left, top, right, bottom]: [f32; 4], z: f32, color: Color) -> Face {
    Face { points: vec![[left, top, z], [right, top, z], [right, bottom, z], [left, bottom, z]], color }
}

/// The south and east walls of a block.
fn walls([left, top, right, bottom]: [f32; 4], [low, high]: [f32; 2], color: Color) -> [Face; 2] {
    let south = vec![[left, bottom, low], [right, bottom, low], [right, bottom, high], [left, bottom, high]];
    let east = vec![[right, bottom, low], [right, top, low], [right, top, high], [right, bottom, high]];
    [Face { points: south, color: shaded(color, 0.86) }, Face { points: east, color: shaded(color, 0.68) }]
}

fn block(area: [f32; 4], heights: [f32; 2], color: Color) -> Vec<Face> {
    walls(area, heights, color).into_iter().chain([flat(area, heights[1], color)]).collect()
}

fn around(x: f32, y: f32, radius: f32) -> [f32; 4] {
    [x - radius, y - radius, x + radius, y + radius]
}

fn disc([x, y, z]: Point, radius: f32, color: Color) -> Face {
    // Turns by 15 degrees at a time, with no call to the platform's sine.
    let turn = |&(dx, dy): &(f32, f32)| Some((dx * 0.965_925_8 - dy * 0.258_819, dx * 0.258_819 + dy * 0.965_925_8));
    let rim = std::iter::successors(Some((radius, 0.0)), turn).take(24);
    Face { points: rim.map(|(dx, dy)| [x + dx, y + dy, z]).collect(), color }
}
