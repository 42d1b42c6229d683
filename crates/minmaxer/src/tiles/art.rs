//! Finds the user's pictures of tiles: in a folder, in an atlas, or in an LDtk project's tilesets.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use minmaxer_answers::Diagnostic;
use minmaxer_tile_pictures::Gallery;
use minmaxer_tile_rules::maps::{Pixels, decode_png};
use minmaxer_tile_rules::{Art, RuleSet, ldtk};

use super::{Content, beside, ending, warning};
use crate::editing::Workspace;
use crate::files::Kind;

const LARGEST_TILE: u32 = 1_024;

#[derive(Clone, Debug, Default)]
pub(super) struct Artwork {
    /// One for written rules, and for LDtk one for each tileset.
    pub galleries: Vec<Gallery>,
    /// The tiles that have no picture, each with the reason.
    pub lacking: BTreeMap<u32, String>,
    /// Pictures in the folder that are named after no tile.
    pub strays: Vec<String>,
    /// For whoever draws.
    pub warnings: Vec<Diagnostic>,
}

impl Artwork {
    pub fn none() -> Artwork {
        Artwork { galleries: vec![Gallery::default()], ..Artwork::default() }
    }

    pub fn load(
        workspace: &Workspace,
        content: &Content,
        rules: &Path,
        paths: &mut Vec<PathBuf>,
    ) -> Result<Artwork, Box<Diagnostic>> {
        let set = match content {
            Content::Written(set) => set,
            Content::Project(project) => return Ok(tilesets(workspace, project, rules, paths)),
        };
        let (mut artwork, Some(art)) = (Artwork::none(), &set.art) else { return Ok(Artwork::none()) };
        let found = match art.tile_size {
            Some(size) => artwork.atlas(workspace, set, &beside(rules, &art.path), size, paths),
            None => artwork.folder(workspace, set, art, &beside(rules, &art.path), paths),
        };
        found.map_err(|mistake| mistake.at(art.span))?;
        Ok(artwork)
    }

    fn atlas(
        &mut self,
        workspace: &Workspace,
        set: &RuleSet,
        path: &Path,
        size: u32,
        paths: &mut Vec<PathBuf>,
    ) -> Result<(), Box<Diagnostic>> {
        let atlas = picture(workspace, path, paths)?;
        for (id, tile) in (0..).zip(&set.tiles) {
            let Some((column, row)) = tile.place else {
                self.lacking
                    .insert(id, format!("give it its place in the atlas, as in `tile {} ... at 3,0`", tile.name));
                continue;
            };
            let why = match self.galleries[0].add_from(id, &atlas, ((column * size).into(), (row * size).into()), size)
            {
                Some(true) => continue,
                Some(false) => format!("the atlas is blank at {column},{row}"),
                None => format!(
                    "{column},{row} is off the atlas, which has {} columns and {} rows, from 0",
                    atlas.width / size,
                    atlas.height / size
                ),
            };
            self.galleries[0].remove(id);
            self.lacking.insert(id, why);
        }
        Ok(())
    }

    fn folder(
        &mut self,
        workspace: &Workspace,
        set: &RuleSet,
        art: &Art,
        folder: &Path,
        paths: &mut Vec<PathBuf>,
    ) -> Result<(), Box<Diagnostic>> {
        workspace.admit(&folder.join("."))?;
        let entries = std::fs::read_dir(folder.join(".")).map_err(|why| {
            let why = if folder.is_dir() { why.to_string() } else { "there is no such folder".into() };
            Diagnostic::unplaced(format!("cannot read the art in `{}`: {why}", folder.display()))
        })?;
        let mut files: Vec<PathBuf> = entries.flatten().map(|entry| folder.join(entry.file_name())).collect();
        let stem = |file: &Path| file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        // A name that starts with a dot is the system's, such as the `._bend.png` of a Mac.
        files.retain(|file| ending(file) == "png" && !stem(file).starts_with('.'));
        files.sort();
        self.lacking = (0..)
            .zip(&set.tiles)
            .map(|(id, tile)| (id, format!("there is no `{}.png` in `{}`", tile.name, art.path)))
            .collect();
        for file in files {
            let Some(id) = set.tiles.iter().position(|tile| tile.name == stem(&file)) else {
                paths.extend(file.canonicalize().ok());
                self.strays.push(file.file_name().unwrap_or_default().to_string_lossy().into());
                continue;
            };
            let pixels = picture(workspace, &file, paths)?;
            if pixels.width.max(pixels.height) > LARGEST_TILE {
                return Err(Diagnostic::unplaced(format!(
                    "`{}` is larger than {LARGEST_TILE} pixels, the limit for a tile",
                    file.display()
                ))
                .into());
            }
            self.galleries[0].add(id as u32, pixels);
            self.lacking.remove(&(id as u32));
        }
        Ok(())
    }
}

/// The rules need no picture to run, so one that is missing is only a warning.
fn tilesets(workspace: &Workspace, project: &ldtk::Project, rules: &Path, paths: &mut Vec<PathBuf>) -> Artwork {
    let mut artwork = Artwork { galleries: vec![Gallery::default(); project.tilesets.len()], ..Artwork::default() };
    for (index, tileset) in project.tilesets.iter().enumerate() {
        let path = tileset.path.as_ref().map(|path| beside(rules, path));
        paths.extend(path.as_ref().and_then(|path| path.canonicalize().ok()));
        let layers = project.layers.iter().filter(|layer| layer.tileset == index);
        let tiles = layers.flat_map(|layer| &layer.set.table().passes[0].outcomes).flat_map(|outcome| &outcome.tiles);
        let used: std::collections::BTreeSet<u32> = tiles.map(|tile| tile.id).collect();
        if used.is_empty() {
            continue;
        }
        match path.map_or(Err("it is built into LDtk".into()), |path| {
            picture(workspace, &path, paths).map_err(|why| why.message)
        }) {
            Ok(atlas) => used.into_iter().for_each(|id| {
                _ = artwork.galleries[index].add_from(id, &atlas, tileset.corner(id), tileset.tile_size)
            }),
            Err(why) => artwork
                .warnings
                .push(warning(format!("the tileset `{}` is drawn as plain squares", tileset.name)).note(why)),
        }
    }
    artwork
}

fn picture(workspace: &Workspace, path: &Path, paths: &mut Vec<PathBuf>) -> Result<Pixels, Box<Diagnostic>> {
    paths.extend(path.canonicalize().ok());
    decode_png(&workspace.read(path, Kind::Picture)?)
        .map_err(|why| Diagnostic::unplaced(format!("cannot read `{}`: {why}", path.display())).into())
}
