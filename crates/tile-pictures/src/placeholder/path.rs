//! The line that a way takes through a cell, and the strips that follow it.

use minmaxer_tile_rules::STEPS;

use super::{Face, Point};
use crate::Color;

const SAMPLES: usize = 12;
/// Strips overlap the next cell by this much, so that no hairline shows between them.
pub(super) const BLEED: f32 = 0.012;

/// Where a way leaves the cell, and in which direction.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub point: Point,
    heading: [f32; 2],
}

pub(super) struct Path([End; 2]);

impl End {
    pub fn on(side: usize, slant: i8, z: f32) -> End {
        let (dx, dy, slant) = (STEPS[side].0 as f32, STEPS[side].1 as f32, f32::from(slant));
        End { point: [0.5 + dx / 2.0, 0.5 + dy / 2.0, z], heading: unit([dx - slant * dy, dy + slant * dx]) }
    }

    /// Where a way from this end stops, in the middle of the cell.
    pub fn stop(self) -> End {
        End { point: [0.5, 0.5, self.point[2]], heading: unit([0.5 - self.point[0], 0.5 - self.point[1]]) }
    }
}

impl Path {
    pub fn new(from: End, to: End) -> Path {
        Path([from, to])
    }

    pub fn heights(&self) -> [f32; 2] {
        self.0.map(|end| end.point[2])
    }

    /// The point `aside` to the right of the line, `along` of the way from 0 to 1. Beyond those it runs straight on.
    pub fn at(&self, along: f32, aside: f32) -> Point {
        let ([from, to], part) = (self.0, along.clamp(0.0, 1.0));
        // A Bézier curve with handles of this length is all but a quarter circle.
        let handle = 0.39 * length([to.point[0] - from.point[0], to.point[1] - from.point[1]]);
        let blend = |one: f32, other: f32| one + (other - one) * part;
        let [(x, dx), (y, dy)] = [0, 1].map(|axis| {
            let (first, last) = (from.point[axis], to.point[axis]);
            let (second, third) = (first - from.heading[axis] * handle, last - to.heading[axis] * handle);
            let near = blend(blend(first, second), blend(second, third));
            let far = blend(blend(second, third), blend(third, last));
            (blend(near, far), far - near)
        });
        let ([dx, dy], beyond) = (unit([dx, dy]), along - part);
        [x + dx * beyond - dy * aside, y + dy * beyond + dx * aside, blend(from.point[2], to.point[2])]
    }

    /// A strip over the whole length, cut off square at the cell's sides.
    pub fn strip(&self, asides: [f32; 2], color: Color) -> Face {
        let stops_inside = self.0[1].point[..2] == [0.5, 0.5];
        let steps = (0..=SAMPLES).map(|step| step as f32 / SAMPLES as f32);
        self.outline(
            std::iter::once(-0.45).chain(steps).chain((!stops_inside).then_some(1.45)).collect(),
            asides,
            color,
        )
    }

    pub fn dash(&self, [from, to]: [f32; 2], asides: [f32; 2], color: Color) -> Face {
        self.outline(vec![from, (from + to) / 2.0, to], asides, color)
    }

    /// The upright side of a strip, from its surface down to `foot` of the surface's height.
    pub fn wall(&self, aside: f32, foot: impl Fn(f32) -> f32, color: Color) -> Vec<Face> {
        let panel = |step: usize| {
            let [near, far] =
                [step as f32 - 0.15, step as f32 + 1.15].map(|step| self.at(step / SAMPLES as f32, aside));
            Face { points: vec![near, far, [far[0], far[1], foot(far[2])], [near[0], near[1], foot(near[2])]], color }
        };
        (0..SAMPLES).map(panel).collect()
    }

    fn outline(&self, steps: Vec<f32>, [left, right]: [f32; 2], color: Color) -> Face {
        let back = steps.iter().rev().map(|&along| self.at(along, right));
        Face { points: clipped(steps.iter().map(|&along| self.at(along, left)).chain(back).collect()), color }
    }
}

/// The part of a polygon that is in the cell (Sutherland and Hodgman, 1974).
fn clipped(mut points: Vec<Point>) -> Vec<Point> {
    for (axis, sign) in [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)] {
        let room = |point: Point| 0.5 + BLEED - sign * (point[axis] - 0.5);
        let mut kept = Vec::new();
        for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
            kept.extend((room(from) >= 0.0).then_some(from));
            if (room(from) >= 0.0) != (room(to) >= 0.0) {
                let part = room(from) / (room(from) - room(to));
                kept.push([0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * part));
            }
        }
        points = kept;
    }
    points
}

fn length([dx, dy]: [f32; 2]) -> f32 {
    (dx * dx + dy * dy).sqrt()
}

fn unit(vector: [f32; 2]) -> [f32; 2] {
    vector.map(|part| part / length(vector).max(1e-6))
}
