//! LDtk projects. Each layer with auto-layer rules becomes a set of rules for the same engine and prover.
//!
//! The tiles are those that LDtk 1.5.3 stores, in its order, but for rules with Perlin noise: that rests on a table of
//! LDtk's own, and ours makes patches of the same size in other places.

mod json;
mod layers;
mod levels;
mod rules;

use minmaxer_tiles::table::Guard;
use minmaxer_tiles::{Error, Tile};

use crate::{Painting, RuleSet};
use json::{Field, Read};

#[derive(Clone, Debug)]
pub struct Project {
    pub tilesets: Vec<Tileset>,
    /// Topmost first. A layer comes again for each other tileset that a level gives it, since opaque tiles stop rules.
    pub layers: Vec<Layer>,
    pub levels: Vec<Level>,
}

#[derive(Clone, Debug)]
pub struct Tileset {
    uid: i32,
    pub name: String,
    /// Relative to the project. `None` for the icons that are built into LDtk.
    pub path: Option<String>,
    pub columns: u32,
    pub rows: u32,
    pub tile_size: u32,
    pub spacing: u32,
    pub padding: u32,
    opaque: Vec<bool>,
}

#[derive(Clone, Debug)]
pub struct Layer {
    uid: i32,
    pub name: String,
    pub tileset: usize,
    /// In pixels.
    pub cell_size: u32,
    pub set: RuleSet,
    /// For each source, LDtk's opacity.
    alphas: Vec<f64>,
    /// For each switch.
    groups: Vec<layers::Group>,
}

#[derive(Clone, Debug)]
pub struct Level {
    pub name: String,
    /// In pixels.
    pub width: u32,
    pub height: u32,
    pub background: [u8; 3],
    /// Topmost first.
    pub layers: Vec<Instance>,
}

/// A layer in one level.
#[derive(Clone, Debug)]
pub struct Instance {
    pub iid: String,
    pub layer: usize,
    pub painting: Painting,
    /// In pixels.
    pub offset: (i32, i32),
    pub opacity: f64,
    pub is_visible: bool,
}

/// One of LDtk's `autoLayerTiles`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed {
    pub px: (i32, i32),
    pub tile: Tile,
    pub alpha: f64,
    pub rule: i64,
    /// Counted row by row.
    pub cell: u32,
}

/// `load` gives the text of a separate level file. The error completes "cannot read `x.ldtk`: ...".
pub fn read(text: &str, load: &mut dyn FnMut(&str) -> Result<String, String>) -> Result<Project, String> {
    let parsed = parse(text)?;
    let root = Field::root(&parsed);
    if !root.get("defs").value.is_object() {
        let is_level = root.get("layerInstances").value.is_array();
        return Err(if is_level {
            "it is one level; name the project's `.ldtk` file"
        } else {
            "it is not an LDtk project"
        }
        .into());
    }
    let mut listed = root.get("levels").list_or_none()?;
    for world in root.get("worlds").list_or_none()? {
        listed.extend(world.get("levels").list_or_none()?);
    }
    let mut separate = Vec::new();
    for level in &listed {
        let path =
            level.get("externalRelPath").optional(Field::text)?.filter(|_| level.get("layerInstances").value.is_null());
        let read =
            |path: &str| parse(&load(path)?).map_err(|why| in_level(path, why)).map(|level| (path.to_string(), level));
        separate.push(path.map(read).transpose()?);
    }
    let tilesets = root.get("defs").get("tilesets").list_or_none()?.iter().map(tileset).collect::<Read<_>>()?;
    let mut project = Project { tilesets, layers: Vec::new(), levels: Vec::new() };
    let definitions = layers::Definitions::new(&root)?;
    definitions.add_all(&mut project)?;
    for (level, separate) in listed.iter().zip(&separate) {
        let level = match separate {
            Some((path, level)) => {
                levels::read(&Field::root(level), &definitions, &mut project).map_err(|why| in_level(path, why))
            }
            None => levels::read(level, &definitions, &mut project),
        };
        project.levels.push(level?);
    }
    Ok(project)
}

fn in_level(path: &str, why: String) -> String {
    format!("in its level file `{path}`, {why}")
}

fn parse(text: &str) -> Read<serde_json::Value> {
    serde_json::from_str(text).map_err(|why| format!("the JSON is damaged: {why}"))
}

fn tileset(field: &Field) -> Read<Tileset> {
    let size = |name: &str, least| field.get(name).within(least, 30_000).map(|number| number as u32);
    let opaque = field.get("cachedPixelData").get("opaqueTiles").optional(Field::text)?.unwrap_or("");
    Ok(Tileset {
        uid: field.get("uid").whole()?,
        name: field.get("identifier").text()?.into(),
        path: field.get("relPath").optional(Field::text)?.map(String::from),
        columns: size("__cWid", 0)?.max(1),
        rows: size("__cHei", 0)?,
        tile_size: size("tileGridSize", 1)?,
        spacing: size("spacing", 0)?,
        padding: size("padding", 0)?,
        opaque: opaque.bytes().map(|digit| digit == b'1').collect(),
    })
}

impl Tileset {
    /// The pixel at which a tile starts.
    pub fn corner(&self, tile: u32) -> (u64, u64) {
        let along = |cells: u32| u64::from(self.padding) + u64::from(cells) * u64::from(self.tile_size + self.spacing);
        (along(tile % self.columns), along(tile / self.columns))
    }
}

impl Layer {
    /// How many of its rules use Perlin noise.
    pub fn noisy_rules(&self) -> usize {
        let rules = &self.set.table().passes[0].rules;
        let is_noisy = |first: usize| rules[first].guards.iter().any(|guard| matches!(guard, Guard::Noise { .. }));
        self.set.sources.iter().filter(|source| is_noisy(source.forms[0].parts.start)).count()
    }

    /// In LDtk's order: the last rule first, and within a rule by cell.
    pub fn tiles(&self, painting: &Painting) -> Result<Vec<Placed>, Error> {
        let (map, pass) = (painting.tiled(&self.set)?, &self.set.table().passes[0]);
        let mut sources = vec![0; pass.outcomes.len() + 1];
        for rule in &pass.rules {
            rule.choices.iter().for_each(|&choice| sources[usize::from(choice)] = rule.source as usize);
        }
        let mut by_source = vec![Vec::new(); self.set.sources.len()];
        for (x, y) in (0..painting.height).flat_map(|y| (0..painting.width).map(move |x| (x, y))) {
            map.each_outcome(x, y, |_, number, outcome| {
                let source = sources[usize::from(number)];
                let (alpha, rule) = (self.alphas[source], self.set.sources[source].uid.unwrap_or(0));
                map.place(outcome, x, y, &mut |tile| {
                    let along = |cell: u32, offset: i32| ((cell * self.cell_size) as i32).saturating_add(offset);
                    let px = (along(x, tile.offset_x), along(y, tile.offset_y));
                    by_source[source].push(Placed { px, tile, alpha, rule, cell: y * painting.width + x });
                });
            });
        }
        Ok(by_source.into_iter().rev().flatten().collect())
    }
}

impl Placed {
    /// Bit 0 flips left and right, and bit 1 top and bottom.
    pub fn flips(&self) -> u8 {
        let is_upside_down = self.tile.turns == 2;
        u8::from(self.tile.flipped != is_upside_down) + 2 * u8::from(is_upside_down)
    }
}
