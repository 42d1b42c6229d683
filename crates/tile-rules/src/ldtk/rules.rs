//! From one LDtk rule to a rule of the table for each of its flips.

use minmaxer_tiles::Tile;
use minmaxer_tiles::table::{
    Guard, MOST_TESTED_VALUES, MOST_VALUES, Outcome, Pass, Rule, Scatter, Spacing, Stagger, Test,
};

use super::Tileset;
use super::json::{Field, Read};
use crate::{Form, Orientation, Source};

/// The entry of a pattern that asks for any value. Other thousands ask for a group of values.
const ANYTHING: i32 = 1_000_001;
const MOST_TILE: i32 = 1 << 24;

pub(super) struct Expansion<'a> {
    pub pass: Pass,
    pub sources: Vec<Source>,
    pub alphas: Vec<f64>,
    /// Over all rules so far.
    pub test_count: usize,
    pub tileset: &'a Tileset,
    pub value_groups: Vec<Option<i32>>,
    pub cell_size: i32,
    pub pivot: [f64; 2],
    /// Whether the table's second layer holds the tiles that keep rules from firing.
    pub has_killer: bool,
    pub flips_change_luck: bool,
}

/// Where a rule's tiles go along one axis.
struct Axis {
    pivot: f64,
    offset: i32,
    least: i32,
    most: i32,
}

impl Expansion<'_> {
    /// `place` says where the designer finds the rule.
    pub fn add(&mut self, rule: &Field, place: &str, switch: Option<Guard>) -> Read<()> {
        let is_stamp = rule.get("tileMode").optional(Field::text)? == Some("Stamp");
        let (stamps, chance) = (stamps(rule, is_stamp)?, rule.get("chance").real_or(1.0)?);
        if !rule.get("active").truth_or(true)? || stamps.is_empty() || chance <= 0.0 {
            return Ok(());
        }
        let (uid, alpha) = (rule.get("uid").whole()?, rule.get("alpha").real_or(1.0)?);
        let breaks = rule.get("breakOnMatch").truth_or(true)?;
        let (mut guards, tests, axes) =
            (guards(rule, uid, chance)?, self.tests(rule)?, [axis(rule, "X")?, axis(rule, "Y")?]);
        guards.extend(switch);
        let is_scattered = axes.iter().any(|axis| axis.least != 0 || axis.most != 0);
        let can_hide = alpha >= 1.0 && !is_scattered && axes.iter().all(|axis| axis.offset == 0);
        let allowed = i32::from(rule.get("flipX").truth_or(false)?) + 2 * i32::from(rule.get("flipY").truth_or(false)?);
        let mut source = Source {
            name: format!("rule {uid} ({place})"),
            uid: Some(uid.into()),
            rank: self.sources.len(),
            ..Source::default()
        };
        for flips in (0..4).filter(|flips| flips & !allowed == 0) {
            let signs = [1 - 2 * (flips & 1), 1 - (flips & 2)];
            let orientation = Orientation { flipped: signs[0] != signs[1], turns: (flips & 2) as u8 };
            let salt = uid.wrapping_add(if self.flips_change_luck { flips } else { 0 });
            let scatter = [0, 1].map(|at| Scatter {
                salt: [salt, uid.wrapping_add(1)][at],
                least: signs[at] * axes[at].least,
                count: signs[at] * (axes[at].most - axes[at].least + 1).abs().max(1),
            });
            let mut choices = Vec::new();
            for stamp in &stamps {
                let tile = |&id: &u32| {
                    let [x, y] = [0, 1].map(|at| {
                        signs[at]
                            * (axes[at].offset + if is_stamp { self.in_stamp(stamp, id, at, &axes[at]) } else { 0 })
                    });
                    let mut tile = Tile::new(id);
                    (tile.flipped, tile.turns, tile.offset_x, tile.offset_y) =
                        (orientation.flipped, orientation.turns, x, y);
                    tile.opacity = (alpha * 255.0).round() as u8;
                    tile
                };
                let hides = can_hide && stamp.iter().any(|&id| self.tileset.opaque.get(id as usize) == Some(&true));
                let (tiles, scatter) = (stamp.iter().map(tile).collect(), is_scattered.then_some(scatter));
                self.pass.outcomes.push(Outcome { tiles, replaces: false, goes_on: !breaks && !hides, scatter });
                choices.push(self.pass.outcomes.len() as u16);
            }
            let tests = tests
                .iter()
                .map(|test| Test { dx: signs[0] * test.dx, dy: signs[1] * test.dy, ..test.clone() })
                .collect();
            source.forms.push(Form {
                orientation,
                parts: self.pass.rules.len()..self.pass.rules.len() + 1,
                level: None,
            });
            let (number, guards) = (self.sources.len() as u32, guards.clone());
            self.pass.rules.push(Rule { source: number, tests, guards, anchor: (0, 0), salt, choices, joins: !breaks });
        }
        self.test_count += source.forms.len() * tests.len();
        self.sources.push(source);
        self.alphas.push(alpha);
        let tested = self.test_count * (self.value_groups.len() + 1);
        if self.pass.outcomes.len() >= MOST_VALUES || tested > MOST_TESTED_VALUES {
            return Err(format!("its layer `{}` has more rules and tiles than can be run", self.pass.name));
        }
        Ok(())
    }

    fn tests(&self, rule: &Field) -> Read<Vec<Test>> {
        let (size, field) = (rule.get("size").within(1, 9)?, rule.get("pattern"));
        let pattern = field.wholes(-ANYTHING, ANYTHING)?;
        if size % 2 == 0 || pattern.len() != (size * size) as usize {
            return Err(field.wrong("a square with an odd side, as large as `size` says"));
        }
        let outside = rule.get("outOfBoundsValue").optional(Field::whole)?;
        let test = |(at, &entry): (i32, &i32)| {
            let group = |value: i32| self.value_groups.get(value as usize).copied().flatten();
            let fits = |value: i32| match entry.abs() {
                ANYTHING => value != 0,
                wanted @ 1000.. => group(value) == Some(wanted / 1000 - 1),
                wanted => value == wanted,
            };
            let passes = |value: i32| fits(value) == (entry > 0);
            // With no value for the outside, even a negated test fails there.
            let values = (0..self.value_groups.len() as i32).map(passes).chain([outside.is_some_and(passes)]).collect();
            Test { plane: 0, dx: at % size - size / 2, dy: at / size - size / 2, values }
        };
        let spared = self.has_killer.then(|| Test { plane: 1, dx: 0, dy: 0, values: vec![true, false, false] });
        Ok((0..).zip(&pattern).filter(|&(_, &entry)| entry != 0).map(test).chain(spared).collect())
    }

    /// How many pixels from the cell a tile of a stamp lies, along one axis.
    fn in_stamp(&self, stamp: &[u32], id: u32, at: usize, axis: &Axis) -> i32 {
        let line = |id: u32| [id % self.tileset.columns, id / self.tileset.columns][at];
        let (first, last) =
            stamp.iter().fold((u32::MAX, 0), |(first, last), &id| (line(id).min(first), line(id).max(last)));
        let cells = f64::from(line(id) - first) - axis.pivot * f64::from(last - first) + self.pivot[at];
        (cells * f64::from(self.cell_size)).clamp(-1e9, 1e9) as i32
    }
}

/// The lists of tiles among which chance picks.
fn stamps(rule: &Field, is_stamp: bool) -> Read<Vec<Vec<u32>>> {
    let ids = |list: &Field| match list.wholes(0, MOST_TILE)? {
        ids if ids.len() > 4_096 => Err(list.wrong("at most 4096 tiles long")),
        ids => Ok(ids.into_iter().map(|id| id as u32).collect::<Vec<_>>()),
    };
    if let Some(lists) = rule.get("tileRectsIds").optional(Field::list)? {
        return lists.iter().map(ids).collect();
    }
    let older = rule.get("tileIds").optional(ids)?.ok_or_else(|| rule.get("tileRectsIds").wrong("a list"))?;
    Ok(if is_stamp && !older.is_empty() { vec![older] } else { older.into_iter().map(|id| vec![id]).collect() })
}

fn axis(rule: &Field, name: &str) -> Read<Axis> {
    Ok(Axis {
        pivot: rule.get(&format!("pivot{name}")).real_or(0.0)?,
        offset: rule.get(&format!("tile{name}Offset")).small_or(0)?,
        least: rule.get(&format!("tileRandom{name}Min")).small_or(0)?,
        most: rule.get(&format!("tileRandom{name}Max")).small_or(0)?,
    })
}

fn guards(rule: &Field, uid: i32, chance: f64) -> Read<Vec<Guard>> {
    let every = |name: &str| Ok::<_, String>(rule.get(name).optional(|field| field.within(1, 30_000))?.unwrap_or(1));
    let spacing = Spacing {
        every: (every("xModulo")?, every("yModulo")?),
        from: (rule.get("xOffset").small_or(0)?, rule.get("yOffset").small_or(0)?),
        stagger: match rule.get("checker").optional(Field::text)? {
            Some("Horizontal") => Stagger::Rows,
            Some("Vertical") => Stagger::Columns,
            _ => Stagger::None,
        },
    };
    let mut guards = Vec::from_iter((spacing.every != (1, 1)).then_some(Guard::Spaced(spacing)));
    // LDtk compares a whole number below 100 with the product as it is, so 0.07 lets 7 through too.
    let below = (chance * 100.0).ceil() as u32;
    guards.extend((below < 100).then_some(Guard::Chance { salt: uid, below, among: 100 }));
    if rule.get("perlinActive").truth_or(false)? {
        let (salt, scale) = (rule.get("perlinSeed").real_or(0.0)? as i32, rule.get("perlinScale").real_or(0.2)?);
        guards.push(Guard::Noise {
            salt,
            scale,
            octaves: rule.get("perlinOctaves").real_or(2.0)?.clamp(1.0, 16.0) as u32,
        });
    }
    Ok(guards)
}
