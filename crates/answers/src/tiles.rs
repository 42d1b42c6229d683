//! Answers about tile rules.

use crate::Diagnostic;

/// Whether there is any map that a set of rules gets wrong.
#[derive(Clone, Debug, Default, PartialEq)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileVerdict {
    /// No map of any size, with any seed, has a finding of the kinds that were checked.
    Proven,
    Failed,
    Undecided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FindingKind {
    Gap,
    Conflict,
    Seam,
    TornPiece,
    DeadRule,
    MissingArt,
    UnusedArt,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: FindingKind,
    pub rule: Option<RuleName>,
    /// The pass, or the layer of an LDtk project.
    pub pass: Option<String>,
    pub tile: Option<String>,
    pub diagnostic: Diagnostic,
    pub map: Option<FindingMap>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RuleName {
    Written(String),
    /// LDtk's number for the rule.
    Uid(i64),
}

/// A small map that shows a finding. It has been through the same engine that tiles every map.
#[derive(Clone, Debug, PartialEq, Eq)]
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
