//! From the definition of a layer to its set of rules.

use minmaxer_tiles::Rules;
use minmaxer_tiles::table::{self, Guard, Pass, Switch, Table};

use super::json::{Field, Read};
use super::rules::Expansion;
use super::{Layer, Project};
use crate::{RuleSet, SwitchMeaning};

pub(super) const MOST_VALUE: i32 = 999;

/// A group of rules that does not always run.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub uid: i32,
    /// Whether it runs in a level that says nothing of it.
    pub is_on: bool,
    /// Empty unless biomes decide.
    pub biomes: Vec<String>,
    pub needs_all: bool,
}

pub(super) struct Definitions<'a> {
    layers: Vec<Field<'a>>,
    level_fields: Vec<Field<'a>>,
    /// Before 1.3.4, a rule's flips shared their random numbers.
    flips_change_luck: bool,
}

impl<'a> Definitions<'a> {
    pub fn new(root: &Field<'a>) -> Read<Definitions<'a>> {
        let version = root.get("jsonVersion").optional(Field::text)?.unwrap_or("1.5.3");
        let version: Vec<u32> = version.split('.').map_while(|part| part.parse().ok()).collect();
        let (layers, level_fields) =
            (root.get("defs").get("layers").list()?, root.get("defs").get("levelFields").list_or_none()?);
        Ok(Definitions { layers, level_fields, flips_change_luck: version >= vec![1, 3, 4] })
    }

    pub fn find(&self, uid: i32) -> Option<&Field<'a>> {
        self.layers.iter().find(|layer| layer.get("uid").whole() == Ok(uid))
    }

    /// The layer whose grid this one's rules read. `None` if it has no rules that LDtk would run.
    pub fn source(&self, layer: &Field<'a>) -> Read<Option<Field<'a>>> {
        if layer.get("autoRuleGroups").list_or_none()?.is_empty() {
            return Ok(None);
        }
        Ok(match layer.get("type").text()? {
            "IntGrid" => Some(layer.clone()),
            "AutoLayer" => {
                layer.get("autoSourceLayerDefUid").optional(Field::whole)?.and_then(|uid| self.find(uid)).cloned()
            }
            _ => None,
        })
    }

    pub fn tileset_of(layer: &Field) -> Read<Option<i32>> {
        Ok(layer
            .get("tilesetDefUid")
            .optional(Field::whole)?
            .or(layer.get("autoTilesetDefUid").optional(Field::whole)?))
    }

    pub fn add_all(&self, project: &mut Project) -> Read<()> {
        self.layers.iter().try_for_each(|layer| self.add(layer, Definitions::tileset_of(layer)?, project).map(|_| ()))
    }

    /// The index in the project of this layer with this tileset, if its rules can run.
    pub fn add(&self, layer: &Field<'a>, tileset: Option<i32>, project: &mut Project) -> Read<Option<usize>> {
        let (uid, tileset) =
            (layer.get("uid").whole()?, project.tilesets.iter().position(|each| Some(each.uid) == tileset));
        let Some((tileset, source)) = tileset.zip(self.source(layer)?) else { return Ok(None) };
        if let Some(known) = project.layers.iter().position(|known| (known.uid, known.tileset) == (uid, tileset)) {
            return Ok(Some(known));
        }
        let name = layer.get("identifier").text()?.to_string();
        let is_again = project.layers.iter().any(|known| known.uid == uid);
        let set_name = if is_again { format!("{name}.{}", project.tilesets[tileset].name) } else { name.clone() };
        let mut table = Table { name: set_name, ..Table::default() };
        let (grid, value_groups) = grid(&source)?;
        table.layers.push(grid);
        let killer = layer.get("autoTilesKilledByOtherLayerUid").optional(Field::whole)?.and_then(|uid| self.find(uid));
        if let Some(killer) = killer {
            let values = vec!["empty".into(), "set".into()];
            table.layers.push(table::Layer { name: killer.get("identifier").text()?.into(), values });
        }
        let cell_size = layer.get("gridSize").within(1, 30_000)?;
        let mut expansion = Expansion {
            pass: Pass { name: name.clone(), stacks: true, ..Pass::default() },
            sources: Vec::new(),
            alphas: Vec::new(),
            test_count: 0,
            tileset: &project.tilesets[tileset],
            value_groups,
            cell_size,
            pivot: [layer.get("tilePivotX").real_or(0.0)?, layer.get("tilePivotY").real_or(0.0)?],
            has_killer: killer.is_some(),
            flips_change_luck: self.flips_change_luck,
        };
        let biome_field = layer.get("biomeFieldUid").optional(Field::whole)?;
        let biome_field = self.level_fields.iter().find(|field| field.get("uid").whole().ok() == biome_field);
        let (mut groups, mut meanings, mut biomes) = (Vec::new(), Vec::new(), Vec::new());
        for field in layer.get("autoRuleGroups").list()? {
            let (group, name) = (group(&field, biome_field.is_some())?, field.get("name").text()?);
            let is_switched = !group.is_on || !group.biomes.is_empty();
            let switch = is_switched.then_some(Guard::Switch(groups.len()));
            for (place, rule) in (1..).zip(field.get("rules").list()?) {
                expansion.add(&rule, &format!("number {place} of group `{name}`"), switch.clone())?;
            }
            if is_switched {
                let is_taken = table.switches.iter().any(|switch| switch.name == name);
                let name = if is_taken { format!("{name} {}", group.uid) } else { name.into() };
                table.switches.push(Switch { name, is_on: group.is_on && group.biomes.is_empty() });
                meanings.push(meaning(&group, field.get("isOptional").truth_or(false)?, &mut biomes));
                groups.push(group);
            }
        }
        let Expansion { pass, sources, alphas, .. } = expansion;
        table.passes.push(pass);
        let rules = Rules::from_table(table).map_err(|why| format!("in its layer `{name}`, {why}"))?;
        let has_single_biome = !biome_field.map_or(Ok(false), |field| field.get("isArray").truth_or(false))?;
        let set = RuleSet { switches: meanings, has_single_biome, ..RuleSet::bare(rules, sources) };
        project.layers.push(Layer { uid, name, tileset, cell_size: cell_size as u32, set, alphas, groups });
        Ok(Some(project.layers.len() - 1))
    }
}

/// The layer that is painted, and for each of its values the group that it is in.
fn grid(source: &Field) -> Read<(table::Layer, Vec<Option<i32>>)> {
    let (mut values, mut groups) = (vec!["empty".to_string()], vec![None]);
    for field in source.get("intGridValues").list_or_none()? {
        let value = field.get("value").within(1, MOST_VALUE)? as usize;
        values.resize(values.len().max(value + 1), String::new());
        groups.resize(values.len(), None);
        (values[value], groups[value]) =
            (value.to_string(), Some(field.get("groupUid").optional(Field::whole)?.unwrap_or(0)));
    }
    Ok((table::Layer { name: source.get("identifier").text()?.into(), values }, groups))
}

fn group(field: &Field, has_biomes: bool) -> Read<Group> {
    let is_active = field.get("active").truth_or(true)?;
    let required = field.get("requiredBiomeValues").list_or_none()?;
    let biomes = required.iter().filter(|_| is_active && has_biomes).map(|biome| biome.text().map(String::from));
    Ok(Group {
        uid: field.get("uid").whole()?,
        is_on: is_active && !field.get("isOptional").truth_or(false)?,
        biomes: biomes.collect::<Read<_>>()?,
        needs_all: field.get("biomeRequirementMode").small_or(0)? == 1,
    })
}

/// `known` numbers the biomes of the layer.
fn meaning(group: &Group, is_optional: bool, known: &mut Vec<String>) -> SwitchMeaning {
    let number = |biome: &String| {
        known.iter().position(|each| each == biome).unwrap_or_else(|| {
            known.push(biome.clone());
            known.len() - 1
        })
    };
    match group.biomes.iter().map(number).collect::<Vec<_>>() {
        biomes if biomes.is_empty() && is_optional => SwitchMeaning::Free,
        biomes if biomes.is_empty() => SwitchMeaning::Off,
        biomes if group.needs_all => SwitchMeaning::AllBiomes(biomes),
        biomes => SwitchMeaning::AnyBiome(biomes),
    }
}
