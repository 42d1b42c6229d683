//! From a level to what is painted for each of its layers that has rules.

use super::json::{Field, Read};
use super::layers::{Definitions, Group, MOST_VALUE};
use super::{Instance, Layer, Level, Project};
use crate::{Painting, SwitchMeaning};

pub(super) fn read<'a>(level: &Field, definitions: &Definitions<'a>, project: &mut Project) -> Read<Level> {
    let instances = level.get("layerInstances").list()?;
    let instance_of = |definition: &Field| {
        let uid = definition.get("uid").whole().ok();
        instances.iter().find(|instance| instance.get("layerDefUid").whole().ok() == uid)
    };
    let mut layers = Vec::new();
    for instance in &instances {
        let Some(definition) = definitions.find(instance.get("layerDefUid").whole()?) else { continue };
        let tileset = instance.get("__tilesetDefUid").optional(Field::whole)?.or(Definitions::tileset_of(definition)?);
        let Some(index) = definitions.add(definition, tileset, project)? else { continue };
        let Some(source) = definitions.source(definition)?.and_then(|source| instance_of(&source)) else { continue };
        let layer = &mut project.layers[index];
        let mut painting = painted(instance, source, layer)?;
        let killer = definition.get("autoTilesKilledByOtherLayerUid").optional(Field::whole)?;
        if let Some(killer) = killer.and_then(|uid| definitions.find(uid)).and_then(instance_of) {
            mark_tiles(killer, &mut painting)?;
        }
        let biomes = biomes(level, definition)?;
        let chosen =
            instance.get("optionalRules").optional(|list| list.wholes(-i32::MAX, i32::MAX))?.unwrap_or_default();
        painting.switches = layer.groups.iter().map(|group| runs(group, biomes.as_deref(), &chosen)).collect();
        for (meaning, _) in layer.set.switches.iter_mut().zip(&painting.switches).filter(|&(_, &is_on)| is_on) {
            // A level can turn on a group that is off for the rest, and then the proof must allow for that.
            if *meaning == SwitchMeaning::Off || biomes.is_none() {
                *meaning = SwitchMeaning::Free;
            }
        }
        layers.push(Instance {
            iid: instance.get("iid").optional(Field::text)?.unwrap_or("").into(),
            layer: index,
            painting,
            offset: (instance.get("__pxTotalOffsetX").small_or(0)?, instance.get("__pxTotalOffsetY").small_or(0)?),
            opacity: instance.get("__opacity").real_or(1.0)?,
            is_visible: instance.get("visible").truth_or(true)?,
        });
    }
    let color = level
        .get("__bgColor")
        .optional(Field::text)?
        .and_then(|color| u32::from_str_radix(color.strip_prefix('#')?, 16).ok());
    let [_, red, green, blue] = color.unwrap_or(0x40_465b).to_be_bytes();
    let side = |name: &str| level.get(name).within(1, i32::MAX).map(|side| side as u32);
    let name = level.get("identifier").text()?.into();
    Ok(Level { name, width: side("pxWid")?, height: side("pxHei")?, background: [red, green, blue], layers })
}

fn painted(instance: &Field, source: &Field, layer: &Layer) -> Read<Painting> {
    let side = |name: &str| instance.get(name).within(1, 30_000).map(|side| side as u32);
    let (width, height, field) = (side("__cWid")?, side("__cHei")?, source.get("intGridCsv"));
    let (grid, known) = (field.wholes(0, MOST_VALUE)?, &layer.set.table().layers[0]);
    if grid.len() != width as usize * height as usize {
        return Err(field.wrong(&format!("{width} by {height} cells, as the layer `{}` is", layer.name)));
    }
    if let Some(stray) = grid.iter().find(|&&value| known.values.get(value as usize).is_none_or(String::is_empty)) {
        return Err(field.wrong(&format!("made of the values of `{}`, which has no {stray}", known.name)));
    }
    let mut painting = Painting::blank(&layer.set, width, height);
    painting.values.iter_mut().zip(grid).for_each(|(cell, value)| *cell = value as u16);
    painting.seed = instance.get("seed").whole()? as u32;
    Ok(painting)
}

/// Paints the second layer wherever a designer has put a tile by hand.
fn mark_tiles(killer: &Field, painting: &mut Painting) -> Read<()> {
    let size = killer.get("__gridSize").within(1, 30_000)?;
    for tile in killer.get("gridTiles").list_or_none()? {
        let [x, y] = tile.get("px").wholes(-i32::MAX, i32::MAX)?[..] else {
            return Err(tile.get("px").wrong("two numbers"));
        };
        if painting.has(x.div_euclid(size), y.div_euclid(size)) {
            painting.set(1, (x / size) as u32, (y / size) as u32, 1);
        }
    }
    Ok(())
}

/// `None` if the level does not have the layer's biome field.
fn biomes<'a>(level: &Field<'a>, definition: &Field) -> Read<Option<Vec<&'a str>>> {
    let Some(uid) = definition.get("biomeFieldUid").optional(Field::whole)? else { return Ok(None) };
    let fields = level.get("fieldInstances").list_or_none()?;
    let value =
        fields.iter().find(|field| field.get("defUid").whole() == Ok(uid)).map(|field| field.get("__value").value);
    let each = |value: &'a serde_json::Value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    Ok(value.map(|value| each(value).iter().filter_map(|biome| biome.as_str()).collect()))
}

fn runs(group: &Group, biomes: Option<&[&str]>, chosen: &[i32]) -> bool {
    let mut wanted = group.biomes.iter().map(String::as_str);
    match biomes.filter(|_| !group.biomes.is_empty()) {
        Some(biomes) if group.needs_all => wanted.all(|biome| biomes.contains(&biome)),
        Some(biomes) => wanted.any(|biome| biomes.contains(&biome)),
        None => group.is_on || chosen.contains(&group.uid),
    }
}
