//! A set of rules with all that the runtime does not need: where each was written, and what its tiles' ports are.

use std::ops::Range;

use minmaxer_diagnostics::Span;
use minmaxer_tiles::table::{Guard, Table};
use minmaxer_tiles::{Rules, Tile};

use crate::Orientation;

#[derive(Clone, Debug)]
pub struct RuleSet {
    pub rules: Rules,
    /// The rules as written, in order. A table rule's `source` is an index here.
    pub sources: Vec<Source>,
    pub ports: Vec<Port>,
    /// By tile id. Empty for LDtk, whose tiles are only numbers.
    pub tiles: Vec<TileKind>,
    /// The layer that holds the height of the ground.
    pub terrain: Option<usize>,
    pub demands: Vec<Demand>,
    /// Where each of the table's assumptions was written.
    pub assumptions: Vec<Span>,
    /// What a map may be written with.
    pub symbols: Vec<Symbol>,
    pub art: Option<Art>,
    /// For each of the table's switches.
    pub switches: Vec<SwitchMeaning>,
    /// Whether a level has at most one biome.
    pub has_single_biome: bool,
    /// Whether the seed has a say in which rules fire, or in what they give.
    pub(crate) has_chance: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub name: String,
    /// LDtk's number for it.
    pub uid: Option<i64>,
    pub span: Option<Span>,
    pub pass: usize,
    /// Rules of a pass with the same rank must never disagree.
    pub rank: usize,
    pub forms: Vec<Form>,
}

/// A rule in one orientation.
#[derive(Clone, Debug)]
pub struct Form {
    pub orientation: Orientation,
    /// The rules of its pass that stand for it, one for each cell that it writes. The first is at the anchor.
    pub parts: Range<usize>,
    /// The number that `h` stands for, if the rule speaks of it.
    pub level: Option<i32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Port {
    pub name: String,
    /// What it becomes when its tile is flipped.
    pub mirror: usize,
    /// What it must meet.
    pub mate: usize,
    /// Whether it follows the ground up and down, so that only its height above the ground must match.
    pub is_draped: bool,
    pub look: Look,
    pub color: Option<[u8; 3]>,
    /// -1 if it leaves the tile at 45 degrees to the left, 1 to the right, and 0 if straight.
    pub slant: i8,
}

/// What to draw where there is no art.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    Pipe,
    Subway,
    Median,
    #[default]
    Road,
    Lane,
    Rail,
    Wire,
    Hidden,
    Patch,
    Water,
    Tree,
    House,
    Tower,
    Sign,
    /// A tile that is drawn from its ports, with nothing under it.
    Span,
}

#[derive(Clone, Debug)]
pub struct TileKind {
    pub name: String,
    pub span: Span,
    /// On each side, its ports and their heights.
    pub sides: [Vec<(usize, i32)>; 4],
    /// The orientations in which its art looks the same.
    pub symmetry: Vec<Orientation>,
    /// Its column and row in the atlas.
    pub place: Option<(u32, u32)>,
    pub look: Option<Look>,
}

/// Every cell that is painted on the layer must show a tile of one of these passes.
#[derive(Clone, Debug)]
pub struct Demand {
    pub layer: usize,
    pub passes: Vec<usize>,
    pub span: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// One letter, or a color such as `#ff0000`.
    pub text: String,
    /// Layers, each with its value.
    pub paints: Vec<(usize, u16)>,
}

#[derive(Clone, Debug)]
pub struct Art {
    /// A folder, or an atlas if there is a tile size.
    pub path: String,
    pub tile_size: Option<u32>,
    pub span: Span,
}

/// When a group of LDtk rules is on. Biomes are numbered within their set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SwitchMeaning {
    Free,
    AnyBiome(Vec<usize>),
    AllBiomes(Vec<usize>),
    /// The designer has turned it off.
    Off,
}

impl RuleSet {
    pub(crate) fn bare(rules: Rules, sources: Vec<Source>) -> RuleSet {
        let is_chance = |guard: &Guard| matches!(guard, Guard::Chance { .. } | Guard::Noise { .. });
        let mut all = rules.table().passes.iter().flat_map(|pass| &pass.rules);
        RuleSet {
            has_chance: all.any(|rule| rule.choices.len() > 1 || rule.guards.iter().any(is_chance)),
            rules,
            sources,
            ports: Vec::new(),
            tiles: Vec::new(),
            terrain: None,
            demands: Vec::new(),
            assumptions: Vec::new(),
            symbols: Vec::new(),
            art: None,
            switches: Vec::new(),
            has_single_biome: false,
        }
    }

    pub fn table(&self) -> &Table {
        self.rules.table()
    }

    /// The ports on one side of a tile as it lies, with their heights above the ground.
    pub fn ports_of(&self, tile: Tile, side: usize) -> Vec<(usize, i32)> {
        let Some(kind) = self.tiles.get(tile.id as usize) else { return Vec::new() };
        let mut ports = kind.ports_when(Orientation::of(tile), side, &self.ports);
        ports.iter_mut().for_each(|(_, height)| *height += i32::from(tile.lift));
        ports
    }

    /// The tile that results from laying this one down in another orientation.
    pub fn oriented(&self, tile: Tile, orientation: Orientation) -> Tile {
        self.tiles[tile.id as usize].oriented(tile, orientation)
    }

    /// A tile as a rule would write it.
    pub fn tile_text(&self, tile: Tile) -> String {
        let name = self.rules.tile_name(tile.id).map_or_else(|| tile.id.to_string(), String::from);
        let lift = if tile.lift == 0 { String::new() } else { format!("@{}", tile.lift) };
        format!("{name}{}{lift}", Orientation::of(tile).suffix())
    }
}

impl TileKind {
    /// Sorted.
    pub(crate) fn ports_when(&self, orientation: Orientation, side: usize, ports: &[Port]) -> Vec<(usize, i32)> {
        let own = (0..4).filter(|&own| orientation.side(own) == side).flat_map(|own| &self.sides[own]);
        let seen =
            |&(port, height): &(usize, i32)| (if orientation.flipped { ports[port].mirror } else { port }, height);
        let mut found: Vec<_> = own.map(seen).collect();
        found.sort_unstable();
        found
    }

    /// Of the orientations that look alike, the first always stands for the rest.
    pub(crate) fn oriented(&self, mut tile: Tile, orientation: Orientation) -> Tile {
        let lying = orientation.after(Orientation::of(tile));
        let plainest = self.symmetry.iter().map(|&same| lying.after(same)).min().unwrap_or(lying);
        (tile.flipped, tile.turns) = (plainest.flipped, plainest.turns);
        tile
    }
}
