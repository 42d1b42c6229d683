//! Roads, rails, pipes and wires, drawn between a tile's ports.

use std::collections::BTreeMap;

use minmaxer_tile_rules::{Look, RuleSet};
use minmaxer_tiles::Tile;

use super::path::{BLEED, End, Path};
use super::{Face, around, block, disc, flat, shaded, solid};
use crate::Color;

const CONCRETE: Color = solid(0xd3d0c6);
const WHITE: Color = solid(0xf4f4ee);
const YELLOW: Color = solid(0xf2c53d);
const SHADOW: Color = [20, 40, 20, 60];
/// How far above its port a wire hangs, in levels.
const POLE: f32 = 1.4;
const DECK_THICKNESS: f32 = 0.16;

/// All ports of a tile that look alike and so are joined.
struct Way {
    look: Look,
    color: Color,
    /// Each with its side. A one-way port that leads out comes last.
    ends: Vec<(usize, End)>,
    is_one_way: bool,
}

/// What is painted, in order. Ways that meet in a cell take turns stage by stage, so that they merge.
#[derive(Default)]
struct Stages {
    supports: Vec<Face>,
    beds: Vec<Face>,
    surfaces: Vec<Face>,
    marks: Vec<Face>,
}

pub(super) fn faces(set: &RuleSet, tile: Tile, look: Option<Look>) -> Vec<Face> {
    let ways = ways(set, tile);
    let is_alone = ways.iter().filter(|way| way.look != Look::Median).count() == 1;
    let is_grounded = ways.iter().flat_map(|way| &way.ends).all(|(_, end)| end.point[2] == 0.0);
    let mut storeys: BTreeMap<i32, Stages> = BTreeMap::new();
    for way in &ways {
        let lowest = way.ends.iter().map(|(_, end)| end.point[2] as i32).min().unwrap_or(0);
        let stages = storeys.entry(lowest).or_default();
        match way.look {
            Look::Median if is_grounded => stages.marks.extend(way.ends.iter().flat_map(|&(side, _)| barrier(side))),
            Look::Road | Look::Lane | Look::Rail => way.paved(stages, is_alone, look != Some(Look::Span)),
            Look::Pipe | Look::Subway => way.buried(stages),
            Look::Wire => way.strung(stages, look != Some(Look::Span)),
            _ => {}
        }
    }
    storeys
        .into_values()
        .flat_map(|stages| [stages.supports, stages.beds, stages.surfaces, stages.marks])
        .flatten()
        .collect()
}

fn ways(set: &RuleSet, tile: Tile) -> Vec<Way> {
    let mut ports: Vec<_> =
        (0..4).flat_map(|side| set.ports_of(tile, side).into_iter().map(move |port| (side, port))).collect();
    ports.sort_by_key(|&(_, (port, _))| port < set.ports[port].mate);
    let heights = |sides: [usize; 2]| ports.iter().filter(move |port| sides.contains(&port.0)).map(|port| port.1.1);
    // Two straight ways at two heights cross without meeting.
    let crosses = ports.len() == 4
        && [[0, 2], [1, 3]]
            .iter()
            .all(|&sides| heights(sides).count() == 2 && heights(sides).min() == heights(sides).max());
    let mut ways: BTreeMap<_, Way> = BTreeMap::new();
    for &(side, (index, height)) in &ports {
        let port = &set.ports[index];
        let color = port.color.map_or_else(|| usual_color(port.look), |[red, green, blue]| [red, green, blue, u8::MAX]);
        let new = Way {
            look: port.look,
            color,
            ends: Vec::new(),
            is_one_way: port.mate != index && port.mate != port.mirror,
        };
        // What lies underground is shown on the ground, as if through it.
        let end = End::on(side, port.slant, height.max(0) as f32 + if port.look == Look::Wire { POLE } else { 0.0 });
        ways.entry((port.look, color, crosses.then_some(height))).or_insert(new).ends.push((side, end));
    }
    ways.into_values().collect()
}

fn usual_color(look: Look) -> Color {
    solid(match look {
        Look::Lane => 0x44474f,
        Look::Rail => 0xa89c8a,
        Look::Subway => 0x8a4fc0,
        Look::Pipe => 0x2f86d8,
        Look::Wire => 0x2b2b30,
        _ => 0x595c63,
    })
}

impl Way {
    fn paths(&self) -> Vec<Path> {
        if let [(_, only)] = self.ends[..] {
            return vec![Path::new(only, only.stop())];
        }
        let from = |first: usize| self.ends[first + 1..].iter().map(move |to| Path::new(self.ends[first].1, to.1));
        (0..self.ends.len()).flat_map(from).collect()
    }

    fn spokes(&self) -> impl Iterator<Item = Path> {
        self.ends.iter().map(|&(_, end)| Path::new(end, end.stop()))
    }

    fn paved(&self, stages: &mut Stages, is_alone: bool, has_pillar: bool) {
        let (half, kerb) = match self.look {
            Look::Lane => (0.36, 0.05),
            Look::Road => (0.25, 0.07),
            _ => (0.19, 0.03),
        };
        let (paths, bed) = (self.paths(), if self.look == Look::Rail { shaded(self.color, 0.88) } else { CONCRETE });
        for path in &paths {
            support(path, half + kerb, has_pillar && (is_alone || self.ends.len() > 1), &mut stages.supports);
            stages.beds.push(path.strip([-half - kerb, half + kerb], bed));
            stages.surfaces.push(path.strip([-half, half], self.color));
        }
        match (self.look, &paths[..], self.ends.len()) {
            (Look::Rail, _, count) => track(&paths, count == 1, stages),
            (_, [path], 1) if is_alone => {
                stages.beds.push(disc(path.at(1.0, 0.0), half + 0.06 + kerb, bed));
                stages.surfaces.push(disc(path.at(1.0, 0.0), half + 0.06, self.color));
                stages.marks.push(path.dash([0.2, 0.7], [-0.018, 0.018], YELLOW));
            }
            (_, [path], 2) => self.lines(path, half, &mut stages.marks),
            (_, _, 3..) if self.look == Look::Road => {
                for spoke in self.spokes() {
                    let stripe = |middle: f32| spoke.dash([0.06, 0.3], [middle - 0.025, middle + 0.025], WHITE);
                    stages.marks.extend([-0.18, -0.09, 0.0, 0.09, 0.18].map(stripe));
                }
            }
            _ => {}
        }
    }

    fn lines(&self, path: &Path, half: f32, marks: &mut Vec<Face>) {
        let color = if self.look == Look::Road && !self.is_one_way { YELLOW } else { WHITE };
        marks.extend([[0.11, 0.39], [0.61, 0.89]].map(|along| path.dash(along, [-0.016, 0.016], color)));
        if self.look == Look::Lane {
            marks.extend([
                path.strip([0.025 - half, 0.05 - half], YELLOW),
                path.strip([half - 0.05, half - 0.025], WHITE),
            ]);
        }
        if self.is_one_way {
            let middle = half / 2.0 - 0.01;
            let points = vec![path.at(0.4, middle - 0.055), path.at(0.6, middle), path.at(0.4, middle + 0.055)];
            marks.push(Face { points, color: [244, 244, 238, 170] });
        }
    }

    fn buried(&self, stages: &mut Stages) {
        let faint = |opacity| [self.color[0], self.color[1], self.color[2], opacity];
        let half = if self.look == Look::Pipe { 0.045 } else { 0.11 };
        let paths = if self.ends.len() == 2 { self.paths() } else { self.spokes().collect() };
        for path in paths {
            let dashes = [[0.08, 0.42], [0.58, 0.92]].map(|along| path.dash(along, [-0.025, 0.025], faint(220)));
            stages.beds.extend(dashes.into_iter().filter(|_| self.look == Look::Subway));
            stages.supports.push(path.strip([-half, half], faint(if self.look == Look::Pipe { 190 } else { 80 })));
        }
        if self.ends.len() != 2 {
            stages.marks.push(disc([0.5, 0.5, 0.0], half + 0.06, self.color));
        }
    }

    fn strung(&self, stages: &mut Stages, has_pole: bool) {
        let top = self.ends[0].1.point[2];
        if has_pole {
            stages.supports.extend(block(around(0.5, 0.5, 0.03), [0.0, top], solid(0x8b6b47)));
            stages.beds.extend(
                [[0.37, 0.48, 0.63, 0.52], [0.48, 0.37, 0.52, 0.63]].map(|arm| flat(arm, top, solid(0x70553a))),
            );
        }
        for spoke in self.spokes() {
            stages.marks.extend([-0.1, 0.1].map(|aside| spoke.strip([aside - 0.009, aside + 0.009], self.color)));
        }
    }
}

/// What holds a way up: a bank under a slope that starts on the ground, and otherwise a deck on a pillar.
fn support(path: &Path, half: f32, has_pillar: bool, faces: &mut Vec<Face>) {
    let [from, to] = path.heights();
    if from.max(to) <= 0.0 {
        return;
    }
    let mut shadow = path.strip([-half - 0.07, half + 0.07], SHADOW);
    shadow.points.iter_mut().for_each(|point| point[2] = 0.0);
    faces.push(shadow);
    let [x, y, z] = path.at(0.5, 0.0);
    if from.min(to) > 0.0 && has_pillar {
        faces.extend(block(around(x, y, 0.11), [0.0, z - DECK_THICKNESS], CONCRETE));
    }
    let foot = |z: f32| if from.min(to) > 0.0 { z - DECK_THICKNESS } else { 0.0 };
    faces.extend([-half, half].into_iter().flat_map(|aside| path.wall(aside, foot, shaded(CONCRETE, 0.74))));
}

fn track(paths: &[Path], is_end: bool, stages: &mut Stages) {
    let count = if is_end { 3 } else { 5 };
    for path in paths {
        let middles = (0..count).map(|number| (number as f32 + 0.5) / count as f32);
        let sleeper = |middle: f32| {
            path.dash([middle - 0.2 / count as f32, middle + 0.2 / count as f32], [-0.15, 0.15], solid(0x6a4e36))
        };
        stages.marks.extend(middles.map(sleeper));
    }
    for path in paths {
        stages.marks.extend([-0.085, 0.085].map(|aside| path.strip([aside - 0.014, aside + 0.014], solid(0xe4e7ea))));
        stages.marks.extend(is_end.then(|| path.dash([0.9, 1.06], [-0.17, 0.17], solid(0xc8372d))));
    }
}

/// Half of a barrier. The cell across the side draws the other.
fn barrier(side: usize) -> Vec<Face> {
    let (near, far) = (-BLEED, 1.0 + BLEED);
    let area = [[near, near, far, 0.1], [0.9, near, far, far], [near, 0.9, far, far], [near, near, 0.1, far]][side];
    vec![flat(area, 0.0, CONCRETE)]
}
