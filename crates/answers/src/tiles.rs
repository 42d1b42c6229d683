//! Answers about tile rules.

use crate::Diagnostic;
use crate::building::{Twin, derive};

/// Whether there is any map that a set of rules gets wrong.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct TileCheck {
    /// The file, as the user named it.
    pub name: String,
    pub findings: Vec<Finding>,
    /// What could be neither ruled out nor shown on a map.
    pub undecided: Vec<Finding>,
    /// The kinds of finding that were looked for.
    pub checked: Vec<FindingKind>,
    /// As written.
    pub rules: usize,
    /// The rules in all their orientations.
    pub forms: usize,
    /// The names of the assumptions. Nothing is said of maps that break one.
    pub assumptions: Vec<String>,
    /// What else a reader should know of the check's reach.
    pub remarks: Vec<String>,
}

/// Whether a set of tile rules is free of findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "rules are proven, have findings or are undecided")]
pub enum TileVerdict {
    /// No map of any size, with any seed, has a finding of the kinds that were checked.
    Proven,
    Failed,
    Undecided,
}

/// What can be wrong with a set of tile rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FindingKind {
    Gap,
    Conflict,
    Seam,
    TornPiece,
    DeadRule,
    MissingArt,
    UnusedArt,
}

/// One thing that is wrong, with a map that shows it if there is one.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct Finding {
    pub kind: FindingKind,
    pub rule: Option<RuleName>,
    /// The pass, or the layer of an LDtk project.
    pub pass: Option<String>,
    pub tile: Option<String>,
    pub diagnostic: Diagnostic,
    pub map: Option<FindingMap>,
}

/// Which rule a finding is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RuleName {
    Written(String),
    /// LDtk's number for the rule.
    Uid(i64),
}

/// A small map that shows a finding. It has been through the same engine that tiles every map.
#[derive(Clone, Debug, PartialEq, Eq, Twin!)]
#[non_exhaustive]
pub struct FindingMap {
    /// As a text map, which `tiles apply` reads.
    pub text: String,
    pub width: u32,
    pub height: u32,
    /// Where to look, as `x` and `y`.
    pub cell: (u32, u32),
    /// `None` if chance has no say in these rules.
    pub seed: Option<u32>,
    /// The optional groups of rules that must be on.
    pub switches: Vec<String>,
}

impl TileCheck {
    /// Failed if anything was found, and otherwise undecided if any question is.
    pub fn verdict(&self) -> TileVerdict {
        match (self.findings.is_empty(), self.undecided.is_empty()) {
            (false, _) => TileVerdict::Failed,
            (true, false) => TileVerdict::Undecided,
            (true, true) => TileVerdict::Proven,
        }
    }
}

impl TileVerdict {
    /// As JSON has it.
    pub fn status(self) -> &'static str {
        match self {
            TileVerdict::Proven => "proven",
            TileVerdict::Failed => "failed",
            TileVerdict::Undecided => "undecided",
        }
    }
}

impl FindingKind {
    /// As JSON has it.
    pub fn name(self) -> &'static str {
        match self {
            FindingKind::Gap => "gap",
            FindingKind::Conflict => "conflict",
            FindingKind::Seam => "seam",
            FindingKind::TornPiece => "torn_piece",
            FindingKind::DeadRule => "dead_rule",
            FindingKind::MissingArt => "missing_art",
            FindingKind::UnusedArt => "unused_art",
        }
    }
}

/// The tiles that rules give for a map, or for the levels of an LDtk project.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Tiling {
    Map(TiledMap),
    Levels(Vec<TiledLayer>),
}

/// The tiles of one map.
#[derive(Clone, Debug, PartialEq, Eq, Twin!)]
#[non_exhaustive]
pub struct TiledMap {
    pub width: u32,
    pub height: u32,
    pub seed: u32,
    pub tile_names: Vec<String>,
    pub pass_names: Vec<String>,
    /// Row by row, and within a cell by pass.
    pub tiles: Vec<MapTile>,
}

/// To draw it, flip it left to right if `flipped`, and then turn it clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Twin!)]
#[non_exhaustive]
pub struct MapTile {
    pub x: u32,
    pub y: u32,
    pub tile: usize,
    pub pass: usize,
    pub turns: u8,
    pub flipped: bool,
    pub lift: i8,
}

/// The tiles of one layer in one level of an LDtk project.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct TiledLayer {
    pub iid: String,
    pub level: String,
    pub layer: String,
    pub tiles: Vec<LevelTile>,
}

/// One of LDtk's `autoLayerTiles`.
#[derive(Clone, Copy, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct LevelTile {
    pub px: (i32, i32),
    pub tile: u32,
    pub flips: u8,
    /// Its pixel in the tileset.
    pub source: (u64, u64),
    pub alpha: f64,
    pub rule: i64,
    pub cell: u32,
}
