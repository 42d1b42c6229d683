//! Maps for Tiled, each with an atlas of its tiles. Turned and flipped tiles use Tiled's flags.

use std::collections::{BTreeMap, BTreeSet};

use minmaxer_charts::escaped;
use minmaxer_tile_rules::RuleSet;
use minmaxer_tile_rules::ldtk::{Level, Project};
use minmaxer_tile_rules::maps::Pixels;
use minmaxer_tiles::{Map, Tile};

use crate::studio::storey;
use crate::{Gallery, Picture, Studio, View, raster};

const ATLAS_COLUMNS: usize = 16;
const PLACEHOLDER_SIDE: u32 = 48;
/// An atlas has one size of tile, and Tiled must be able to load it.
const LARGEST_SIDE: u32 = 512;

#[non_exhaustive]
pub struct Tmx {
    pub text: String,
    /// A PNG file, to be saved beside the map under the name that was given.
    pub atlas: Vec<u8>,
}

/// A tile's number in the atlas is its id. A pass has a layer for each height, and more if its cells hold several tiles.
pub fn map_tmx(set: &RuleSet, gallery: &Gallery, map: &Map, atlas_name: &str) -> Tmx {
    let (width, height, side) =
        (map.width(), map.height(), gallery.side().unwrap_or(PLACEHOLDER_SIDE).min(LARGEST_SIDE));
    let blank = || vec![0; width as usize * height as usize];
    let (mut layers, mut storeys): (BTreeMap<_, Vec<u32>>, BTreeMap<Tile, i32>) = Default::default();
    for (at, (x, y)) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).enumerate() {
        map.each_outcome(x, y, |pass, _, outcome| {
            for (place, &tile) in outcome.tiles.iter().enumerate() {
                let storey = *storeys.entry(tile).or_insert_with(|| storey(set, tile));
                layers.entry((storey, pass, place, tile.lift)).or_insert_with(blank)[at] = (tile.id + 1) | flags(tile);
            }
        });
    }
    let mut body = String::new();
    for (id, ((storey, pass, _, lift), gids)) in (1..).zip(&layers) {
        let name = escaped(&set.table().passes[*pass].name)
            + &if *storey == 0 { String::new() } else { format!(" at {storey}") };
        let row = |row: &[u32]| row.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        let rows: Vec<String> = gids.chunks(width as usize).map(row).collect();
        body += &format!(" <layer id=\"{id}\" name=\"{name}\" width=\"{width}\" height=\"{height}\">\n");
        body += &format!("  <properties><property name=\"lift\" type=\"int\" value=\"{lift}\"/></properties>\n");
        body += &format!("  <data encoding=\"csv\">\n{}\n</data>\n </layer>\n", rows.join(",\n"));
    }
    let tiles = set.tiles.iter().zip(0..).map(|(kind, id)| (kind.name.clone(), upright(set, gallery, id, side)));
    document([width, height, side], &body, tiles.collect(), side, atlas_name)
}

/// LDtk's tiles can stack and lie between cells, so they are objects. Only the tiles in use go into the atlas.
pub fn level_tmx(project: &Project, galleries: &[Gallery], level: &Level, atlas_name: &str) -> Result<Tmx, String> {
    let mut layers = Vec::new();
    for instance in level.layers.iter().rev() {
        let layer = &project.layers[instance.layer];
        layers.push((instance, layer, layer.tiles(&instance.painting).map_err(|why| why.to_string())?));
    }
    let used = layers.iter().flat_map(|(instance, layer, tiles)| {
        tiles.iter().map(|placed| (layer.tileset, placed.tile.id, instance.layer))
    });
    let mut used = Vec::from_iter(used.collect::<BTreeSet<_>>());
    used.dedup_by_key(|&mut (tileset, id, _)| (tileset, id));
    let side =
        used.iter().map(|&(tileset, ..)| project.tilesets[tileset].tile_size).max().unwrap_or(1).min(LARGEST_SIDE);
    let (mut body, mut objects) = (String::new(), 0);
    for (id, (instance, layer, tiles)) in (1..).zip(&layers) {
        let (name, (dx, dy), size) = (escaped(&layer.name), instance.offset, project.tilesets[layer.tileset].tile_size);
        let manner = format!(
            "opacity=\"{}\" visible=\"{}\" draworder=\"index\"",
            instance.opacity,
            u8::from(instance.is_visible)
        );
        body += &format!(" <objectgroup id=\"{id}\" name=\"{name}\" offsetx=\"{dx}\" offsety=\"{dy}\" {manner}>\n");
        for placed in tiles {
            let number =
                used.partition_point(|&(tileset, id, _)| (tileset, id) < (layer.tileset, placed.tile.id)) as u32;
            // An object is held by its lower left corner.
            let (gid, x, y) =
                ((number + 1) | flags(placed.tile), placed.px.0, i64::from(placed.px.1) + i64::from(size));
            let faint = if placed.alpha < 1.0 { format!(" opacity=\"{}\"", placed.alpha) } else { String::new() };
            objects += 1;
            body += &format!(
                "  <object id=\"{objects}\" gid=\"{gid}\" x=\"{x}\" y=\"{y}\" width=\"{size}\" height=\"{size}\"{faint}/>\n"
            );
        }
        body += " </objectgroup>\n";
    }
    let tile = |&(tileset, id, layer): &(usize, u32, usize)| {
        (
            format!("{} {id}", project.tilesets[tileset].name),
            upright(&project.layers[layer].set, &galleries[tileset], id, side),
        )
    };
    let cell = layers.first().map_or(side, |(_, layer, _)| layer.cell_size);
    Ok(document(
        [level.width.div_ceil(cell), level.height.div_ceil(cell), cell],
        &body,
        used.iter().map(tile).collect(),
        side,
        atlas_name,
    ))
}

/// Tiled swaps the axes first, then flips across, and then down.
fn flags(tile: Tile) -> u32 {
    const BY_TURNS: [[u32; 4]; 2] = [[0b000, 0b101, 0b110, 0b011], [0b100, 0b111, 0b010, 0b001]];
    BY_TURNS[usize::from(tile.flipped)][usize::from(tile.turns)] << 29
}

fn upright(set: &RuleSet, gallery: &Gallery, id: u32, side: u32) -> Pixels {
    let mut studio = Studio::new(View::Above, side);
    let sprites = vec![(studio.tile(set, (0, gallery), Tile::new(id)), 0, 0)];
    studio.pixels(&Picture { width: side, height: side, background: None, sprites })
}

/// `tiles` are named pictures with sides of `side`.
fn document(
    [width, height, cell]: [u32; 3],
    body: &str,
    tiles: Vec<(String, Pixels)>,
    side: u32,
    atlas_name: &str,
) -> Tmx {
    let (count, pitch) = (tiles.len(), ATLAS_COLUMNS * side as usize);
    let (across, down) = (pitch as u32, count.div_ceil(ATLAS_COLUMNS).max(1) as u32 * side);
    let mut atlas = Pixels { width: across, height: down, colors: vec![[0; 4]; pitch * down as usize] };
    let mut text = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <map version=\"1.8\" orientation=\"orthogonal\" renderorder=\"right-down\" width=\"{width}\" height=\"{height}\" \
         tilewidth=\"{cell}\" tileheight=\"{cell}\" infinite=\"0\">\n \
         <tileset firstgid=\"1\" name=\"tiles\" tilewidth=\"{side}\" tileheight=\"{side}\" tilecount=\"{count}\" \
         columns=\"{ATLAS_COLUMNS}\">\n  <image source=\"{}\" width=\"{across}\" height=\"{down}\"/>\n",
        escaped(atlas_name)
    );
    for (number, (name, pixels)) in tiles.iter().enumerate() {
        let corner = (number / ATLAS_COLUMNS * pitch + number % ATLAS_COLUMNS) * side as usize;
        for (y, row) in pixels.colors.chunks(side as usize).enumerate() {
            atlas.colors[corner + y * pitch..][..row.len()].copy_from_slice(row);
        }
        text += &format!("  <tile id=\"{number}\" type=\"{}\"/>\n", escaped(name));
    }
    Tmx { text: text + " </tileset>\n" + body + "</map>\n", atlas: raster::encoded(&atlas) }
}
