//! Tiles a map or a project's levels, and draws the result.

use std::collections::BTreeMap;
use std::path::Path;

use minmaxer_answers::tiles::{LevelTile, MapTile, TiledLayer, TiledMap, Tiling};
use minmaxer_answers::{Diagnostic, Failure, Sources, build};
use minmaxer_diagnostics::listing;
use minmaxer_tile_pictures::{Picture, Studio, Tmx, View, level_tmx, map_tmx};
use minmaxer_tile_rules::{Painting, RuleSet, ldtk, maps};
use minmaxer_tiles::Map;

use super::{Content, TileOptions, TileRules, ending, warning};
use crate::Answer;
use crate::editing::Workspace;
use crate::files::{Kind, decoded};

/// A map with its tiles, ready to be listed or drawn.
#[derive(Clone, Debug)]
pub struct Tiled<'a> {
    rules: &'a TileRules,
    subject: Subject<'a>,
}

/// What is painted on one layer of a map.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PaintedLayer {
    /// The layer's name.
    pub name: String,
    /// The name of each value, and how a text map writes it. The first is the empty cell. One with no name is not in use.
    pub values: Vec<(String, String)>,
    /// Each cell's place among the values.
    pub rows: Vec<Vec<u16>>,
}

#[derive(Clone, Debug)]
enum Subject<'a> {
    /// With its seed.
    Map(&'a RuleSet, Box<Map>, u32),
    Levels(&'a ldtk::Project, Vec<ldtk::Level>),
}

pub(super) fn apply<'a>(
    rules: &'a TileRules,
    map: Option<&Path>,
    options: &TileOptions,
) -> Result<Answer<Tiled<'a>>, Failure> {
    let mut answer = rules.answer((), rules.noise_warnings());
    let subject = match (&rules.content, map) {
        (Content::Written(_), _) if options.level.is_some() => {
            return Err(Diagnostic::unplaced("`--level` is for LDtk projects").into());
        }
        (Content::Written(_), None) => {
            let mistake = Diagnostic::unplaced("there is no map to tile");
            return Err(mistake.hint("name a text, CSV, PNG or TMX file after the rules").into());
        }
        (Content::Written(set), Some(path)) => {
            let read = painting(&rules.workspace, set, path, &mut answer.sources, &mut answer.warnings);
            let failure = |mistake: Box<Diagnostic>| {
                build!(Failure { sources: answer.sources.clone(), ..Failure::from(*mistake) })
            };
            let painting = Painting { seed: options.seed.unwrap_or(1), ..read.map_err(failure)? };
            let map = painting.tiled(set).map_err(|why| Diagnostic::unplaced(why.to_string()))?;
            answer.paths.extend(path.canonicalize().ok());
            answer.warnings.extend(breaches(set, &map).chain(gaps(set, &map)));
            Subject::Map(set, map.into(), painting.seed)
        }
        (Content::Project(_), Some(_)) => {
            return Err(Diagnostic::unplaced("an LDtk project has its own levels, and takes no map").into());
        }
        (Content::Project(project), None) => Subject::Levels(project, levels(project, options)?),
    };
    let Answer { warnings, sources, paths, .. } = answer;
    Ok(Answer { result: Tiled { rules, subject }, warnings, sources, paths, parameters: Vec::new(), sheet: None })
}

fn painting(
    workspace: &Workspace,
    set: &RuleSet,
    path: &Path,
    sources: &mut Sources,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Painting, Box<Diagnostic>> {
    let (bytes, name, ending) = (workspace.read(path, Kind::Map)?, path.display().to_string(), ending(path));
    if ending == "png" || bytes.starts_with(b"\x89PNG") {
        return maps::read_png(set, &name, &bytes);
    }
    let text = decoded(path, &bytes, Kind::Map)?;
    if ending == "tmx" || text.trim_start().starts_with("<?xml") {
        return maps::read_tmx(set, &name, &text).map(|(painting, unused)| {
            warnings.extend(unused);
            painting
        });
    }
    let read = if ["csv", "tsv"].contains(&ending.as_str()) { maps::read_csv } else { maps::read_text };
    read(set, &name, sources.add(name.clone(), text.as_str()), &text)
}

fn levels(project: &ldtk::Project, options: &TileOptions) -> Result<Vec<ldtk::Level>, Failure> {
    let is_wanted = |level: &&ldtk::Level| options.level.as_ref().is_none_or(|name| *name == level.name);
    let mut levels: Vec<_> = project.levels.iter().filter(is_wanted).cloned().collect();
    if let Some(name) = options.level.as_ref().filter(|_| levels.is_empty()) {
        let names = || project.levels.iter().map(|level| level.name.as_str());
        let mistake = Diagnostic::unplaced(format!("the project has no level `{name}`"));
        return Err(mistake.hint(format!("it has {}", listing(names()))).suggest(name, names()).into());
    }
    for instance in levels.iter_mut().flat_map(|level| &mut level.layers) {
        instance.painting.seed = options.seed.unwrap_or(instance.painting.seed);
    }
    Ok(levels)
}

fn breaches(set: &RuleSet, map: &Map) -> impl Iterator<Item = Diagnostic> {
    let mut first = BTreeMap::new();
    for (index, x, y) in map.breaches() {
        first.entry(set.assumptions[index]).or_insert((&set.table().assumptions[index].name, x, y));
    }
    first.into_iter().map(|(span, (name, x, y))| {
        let said = Diagnostic::warning(span, format!("the map breaks the assumption `{name}`, first at {x},{y}"));
        said.note("`tiles check` proves nothing about such a map")
    })
}

fn gaps(set: &RuleSet, map: &Map) -> impl Iterator<Item = Diagnostic> {
    set.demands.iter().filter_map(|demand| {
        let is_bare = |&(x, y): &(u32, u32)| {
            let mut is_bare = map.painted(demand.layer, x, y) != Some(0);
            if is_bare {
                map.each_outcome(x, y, |pass, _, outcome| {
                    is_bare &= outcome.tiles.is_empty() || !demand.passes.contains(&pass)
                });
            }
            is_bare
        };
        let mut bare = (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| (x, y))).filter(is_bare);
        let ((x, y), name) = (bare.next()?, &set.table().layers[demand.layer].name);
        let others = match bare.count() {
            0 => String::new(),
            count => format!(", nor do {count} more"),
        };
        Some(warning(format!("the cell of `{name}` at {x},{y} gets no tile{others}")))
    })
}

impl Tiled<'_> {
    /// The tiles as plain data.
    pub fn tiling(&self) -> Result<Tiling, Failure> {
        match &self.subject {
            Subject::Map(set, map, seed) => Ok(Tiling::Map(listed(set, map, *seed))),
            Subject::Levels(project, levels) => {
                let instances =
                    levels.iter().flat_map(|level| level.layers.iter().map(move |instance| (level, instance)));
                instances
                    .map(|(level, instance)| listed_layer(project, level, instance))
                    .collect::<Result<_, _>>()
                    .map(Tiling::Levels)
            }
        }
    }

    /// Every layer of the rules, as the map paints it. An LDtk project gives none.
    pub fn painted(&self) -> Vec<PaintedLayer> {
        let Subject::Map(set, map, _) = &self.subject else { return Vec::new() };
        let painted = |(at, layer): (usize, &minmaxer_tiles::table::Layer)| {
            let row = |y| (0..map.width()).map(|x| map.painted(at, x, y).unwrap_or(0)).collect();
            let values = (0..).zip(&layer.values).map(|(value, name)| (name.clone(), maps::symbol(set, at, value)));
            PaintedLayer {
                name: layer.name.clone(),
                values: values.collect(),
                rows: (0..map.height()).map(row).collect(),
            }
        };
        set.table().layers.iter().enumerate().map(painted).collect()
    }

    /// A picture of the tiles, as the text of an SVG file.
    pub fn svg(&self, view: View) -> Result<Answer<String>, Failure> {
        self.picture(view).map(|(studio, picture)| self.drawn(studio.svg(&picture)))
    }

    /// A picture of the tiles, as the bytes of a PNG file.
    pub fn png(&self, view: View) -> Result<Answer<Vec<u8>>, Failure> {
        self.picture(view).map(|(studio, picture)| self.drawn(studio.png(&picture)))
    }

    /// A map for Tiled, which looks for its atlas beside it under `atlas_name`.
    pub fn tmx(&self, atlas_name: &str) -> Result<Answer<Tmx>, Failure> {
        let galleries = &self.rules.art.galleries;
        Ok(self.drawn(match &self.subject {
            Subject::Map(set, map, _) => map_tmx(set, &galleries[0], map, atlas_name),
            Subject::Levels(project, levels) => {
                level_tmx(project, galleries, first(levels)?, atlas_name).map_err(Diagnostic::unplaced)?
            }
        }))
    }

    fn picture(&self, view: View) -> Result<(Studio, Picture), Failure> {
        let drawn = match &self.subject {
            Subject::Map(set, map, _) => Studio::of_map(set, &self.rules.art.galleries[0], map, view),
            Subject::Levels(..) if view == View::Isometric => {
                Err("an LDtk level has no heights, and is drawn only from above".into())
            }
            Subject::Levels(project, levels) => Studio::of_level(project, &self.rules.art.galleries, first(levels)?),
        };
        drawn.map_err(|why| Failure::from(Diagnostic::unplaced(why)).into_refusal())
    }

    fn drawn<T>(&self, result: T) -> Answer<T> {
        let mut warnings = self.rules.art.warnings.clone();
        if let Subject::Levels(_, levels) = &self.subject
            && let [shown, others @ ..] = &levels[..]
            && !others.is_empty()
        {
            let hint = format!("`--level` picks another: {}", listing(others.iter().map(|level| &level.name)));
            warnings.push(warning(format!("only the level `{}` is drawn", shown.name)).hint(hint));
        }
        self.rules.answer(result, warnings)
    }
}

fn first(levels: &[ldtk::Level]) -> Result<&ldtk::Level, Failure> {
    levels.first().ok_or_else(|| Diagnostic::unplaced("the project has no level to draw").into())
}

fn listed(set: &RuleSet, map: &Map, seed: u32) -> TiledMap {
    let (table, mut tiles) = (set.table(), Vec::new());
    for (x, y) in (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| (x, y))) {
        map.each_outcome(x, y, |pass, _, outcome| {
            for tile in &outcome.tiles {
                tiles.push(build!(MapTile {
                    x,
                    y,
                    pass,
                    tile: tile.id as usize,
                    turns: tile.turns,
                    flipped: tile.flipped,
                    lift: tile.lift,
                }));
            }
        });
    }
    let pass_names = table.passes.iter().map(|pass| pass.name.clone()).collect();
    build!(TiledMap {
        width: map.width(),
        height: map.height(),
        seed,
        tile_names: table.tile_names.clone(),
        pass_names,
        tiles
    })
}

fn listed_layer(
    project: &ldtk::Project,
    level: &ldtk::Level,
    instance: &ldtk::Instance,
) -> Result<TiledLayer, Failure> {
    let layer = &project.layers[instance.layer];
    let tiles = layer.tiles(&instance.painting).map_err(|why| Diagnostic::unplaced(why.to_string()))?;
    let tile = |placed: ldtk::Placed| {
        let ldtk::Placed { px, tile, alpha, rule, cell } = placed;
        build!(LevelTile {
            px,
            tile: tile.id,
            flips: placed.flips(),
            source: project.tilesets[layer.tileset].corner(tile.id),
            alpha,
            rule,
            cell,
        })
    };
    let tiles = tiles.into_iter().map(tile).collect();
    Ok(build!(TiledLayer { iid: instance.iid.clone(), level: level.name.clone(), layer: layer.name.clone(), tiles }))
}
