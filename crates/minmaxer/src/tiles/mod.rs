//! Tile networks: prove a set of tile rules, apply it to a map, draw it, and export it for a game.
//!
//! ```
//! use minmaxer::tiles::{TileOptions, TileRules, TileVerdict};
//!
//! let rules = TileRules::from_text("dots.tiles", "layer dot\ntile dot\nrule any:\n    @ -> dot\n")?;
//! assert_eq!(rules.check(&TileOptions::default())?.verdict(), TileVerdict::Proven);
//! # Ok::<(), minmaxer::Failure>(())
//! ```

mod applying;
mod art;
mod checking;

use std::path::{Path, PathBuf};

use minmaxer_answers::{Diagnostic, Failure, Sources, build};
use minmaxer_tile_pictures::Subject;
use minmaxer_tile_rules::{RuleSet, ldtk};

pub use applying::{PaintedLayer, Tiled};
pub use minmaxer_answers::tiles::{
    Finding, FindingKind, FindingMap, LevelTile, MapTile, RuleName, TileCheck, TileVerdict, TiledLayer, TiledMap,
    Tiling,
};
/// A map for the editor Tiled.
pub use minmaxer_tile_pictures::Tmx;
/// From where a picture of a map is seen.
pub use minmaxer_tile_pictures::View;

use crate::editing::Workspace;
use crate::files::{Kind, decoded, ending};
use crate::rules::warning;
use crate::{Answer, report};
use art::Artwork;

/// The rules of a `.tiles` file or of an LDtk project, with their art.
#[derive(Clone, Debug)]
pub struct TileRules {
    name: String,
    content: Content,
    art: Artwork,
    sources: Sources,
    /// The files on disk that were read.
    paths: Vec<PathBuf>,
    workspace: Workspace,
}

#[derive(Clone, Debug)]
enum Content {
    Written(Box<RuleSet>),
    Project(ldtk::Project),
}

/// Start from the default, and set what you need.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TileOptions {
    /// For variants and chances. 1 if not given, and for LDtk each layer's own.
    pub seed: Option<u32>,
    /// The one level of an LDtk project to tile.
    pub level: Option<String>,
    /// The layers of an LDtk project that must give every painted cell a tile.
    pub cover: Vec<String>,
    /// How many conflicts the solver may meet on one question before it is left undecided.
    pub work: Option<u64>,
}

impl TileRules {
    /// Reads a `.tiles` or `.ldtk` file, and the art and level files that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<TileRules, Failure> {
        TileRules::load_in(&Workspace::default(), path.as_ref())
    }

    pub(crate) fn load_in(workspace: &Workspace, path: &Path) -> Result<TileRules, Failure> {
        let kind = match ending(path).as_str() {
            "ldtk" | "ldtkl" | "json" => Kind::Project,
            "game" | "map" | "csv" | "png" | "tmx" | "rules" => {
                let mistake =
                    Diagnostic::unplaced(format!("`{}` does not hold tile rules as they are written", path.display()));
                return Err(mistake.hint("name a `.tiles` or `.ldtk` file first, and any map after it").into());
            }
            _ => Kind::TileRules,
        };
        let (text, mut paths) =
            (decoded(path, &workspace.read(path, kind)?, kind)?, Vec::from_iter(path.canonicalize().ok()));
        let mut rules = match kind {
            Kind::Project => TileRules::project(workspace, path, &text, &mut paths)?,
            _ => TileRules::from_text(path, &text)?,
        };
        rules.art = Artwork::load(workspace, &rules.content, path, &mut paths)
            .map_err(|mistake| rules.failure(vec![*mistake]))?;
        Ok(TileRules { paths, workspace: workspace.clone(), ..rules })
    }

    /// Rules in the `.tiles` language that never touch the disk, and so have no art. `name` is what diagnostics call them.
    pub fn from_text(name: impl AsRef<Path>, text: &str) -> Result<TileRules, Failure> {
        let (path, mut sources) = (name.as_ref(), Sources::default());
        let (name, text) = (path.display().to_string(), decoded(path, text.as_bytes(), Kind::TileRules)?);
        let file = sources.add(name.clone(), text.as_str());
        match minmaxer_tile_rules::compile(&path.file_stem().unwrap_or_default().to_string_lossy(), file, &text) {
            Ok(set) => Ok(TileRules {
                name,
                content: Content::Written(set.into()),
                art: Artwork::none(),
                sources,
                paths: Vec::new(),
                workspace: Workspace::default(),
            }),
            Err(diagnostics) => Err(build!(Failure { diagnostics, sources, ..Failure::default() })),
        }
    }

    fn project(workspace: &Workspace, path: &Path, text: &str, paths: &mut Vec<PathBuf>) -> Result<TileRules, Failure> {
        let mut level = |relative: &str| {
            let path = beside(path, relative);
            paths.extend(path.canonicalize().ok());
            workspace
                .read(&path, Kind::Project)
                .and_then(|bytes| decoded(&path, &bytes, Kind::Project))
                .map_err(|mistake| mistake.message)
        };
        let name = path.display().to_string();
        let project =
            ldtk::read(text, &mut level).map_err(|why| Diagnostic::unplaced(format!("cannot read `{name}`: {why}")))?;
        Ok(TileRules {
            name,
            content: Content::Project(project),
            art: Artwork::none(),
            sources: Sources::default(),
            paths: Vec::new(),
            workspace: Workspace::default(),
        })
    }

    /// Is there any map that these rules get wrong?
    pub fn check(&self, options: &TileOptions) -> Result<Answer<TileCheck>, Failure> {
        self.require_rules()?;
        Ok(self.answer(checking::check(self, options)?, Vec::new()))
    }

    /// Tiles a map in text, CSV, PNG or TMX. An LDtk project takes no map, and tiles its own levels.
    pub fn apply(&self, map: Option<&Path>, options: &TileOptions) -> Result<Answer<Tiled<'_>>, Failure> {
        applying::apply(self, map, options)
    }

    /// A page of HTML with every rule in each orientation, and the cases that it covers.
    pub fn sheet(&self) -> Result<Answer<String>, Failure> {
        self.require_rules()?;
        let command = report::rules_page(&self.name, &[]).command();
        let title = Path::new(&self.name).file_name().unwrap_or_default().to_string_lossy();
        Ok(self.answer(minmaxer_tile_pictures::sheet(&title, &command, &self.subjects()), self.art.warnings.clone()))
    }

    /// That sheet in brief, as a page that can also be a picture or Markdown.
    pub fn brief_sheet(&self) -> Result<Answer<report::Page>, Failure> {
        self.require_rules()?;
        let mut pictures = Vec::new();
        for subject in self.subjects() {
            for (rule, (cases, png)) in subject.set.sources.iter().zip(minmaxer_tile_pictures::strips(subject)) {
                let (pass, name) = (subject.set.table().passes[rule.pass].name.clone(), rule.name.clone());
                pictures.push(report::RulePicture { pass, name, orientations: rule.forms.len(), cases, png });
            }
        }
        Ok(self.answer(report::rules_page(&self.name, &pictures), self.art.warnings.clone()))
    }

    fn subjects(&self) -> Vec<Subject<'_>> {
        match &self.content {
            Content::Written(set) => vec![Subject { set, gallery: &self.art.galleries[0], pixels: None }],
            Content::Project(project) => (project.layers.iter())
                .map(|layer| Subject {
                    set: &layer.set,
                    gallery: &self.art.galleries[layer.tileset],
                    pixels: Some((layer.cell_size, project.tilesets[layer.tileset].tile_size)),
                })
                .collect(),
        }
    }

    /// The text of the file that the `minmaxer-tiles` runtime loads.
    pub fn export(&self) -> Result<Answer<String>, Failure> {
        self.require_rules()?;
        let tables: Vec<_> = self.sets().into_iter().map(RuleSet::table).collect();
        Ok(self.answer(minmaxer_tiles::export(&tables), self.noise_warnings()))
    }

    fn sets(&self) -> Vec<&RuleSet> {
        match &self.content {
            Content::Written(set) => vec![set],
            Content::Project(project) => project.layers.iter().map(|layer| &layer.set).collect(),
        }
    }

    /// "Proven" would say nothing of a project with no rules.
    fn require_rules(&self) -> Result<(), Failure> {
        if self.sets().iter().all(|set| set.sources.is_empty()) {
            let refusal = Diagnostic::unplaced(format!("`{}` has no auto-layer rules that LDtk would run", self.name));
            return Err(
                Failure::from(refusal.hint("a layer needs a tileset, and an active rule with a tile")).into_refusal()
            );
        }
        Ok(())
    }

    fn noise_warnings(&self) -> Vec<Diagnostic> {
        let Content::Project(project) = &self.content else { return Vec::new() };
        let noisy = project.layers.iter().filter(|layer| layer.noisy_rules() > 0);
        let note = "Minmaxer has a noise of its own, so their patches are as large as in LDtk, but lie in other places";
        noisy.map(|layer| warning(format!("rules of the layer `{}` use Perlin noise", layer.name)).note(note)).collect()
    }

    fn answer<T>(&self, result: T, warnings: Vec<Diagnostic>) -> Answer<T> {
        Answer {
            result,
            warnings,
            sources: self.sources.clone(),
            paths: self.paths.clone(),
            parameters: Vec::new(),
            sheet: None,
        }
    }

    fn failure(&self, diagnostics: Vec<Diagnostic>) -> Failure {
        build!(Failure { diagnostics, sources: self.sources.clone(), ..Failure::default() })
    }
}

/// A path that was written on Windows works elsewhere too.
fn beside(file: &Path, relative: &str) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).join(relative.replace('\\', "/"))
}
