//! Where the search is looking: a center, and a radius along each axis.

use minmaxer_game::Random;

use crate::surface::Surface;
use crate::{Axis, Kind, Setting, Space};

/// An axis narrows while its effect is above the first of these, in standard errors, and widens while it is below the
/// second. A wider axis shows its effect better, and a quadratic fits a narrower one better.
const PLAIN: f64 = 14.0;
const FAINT: f64 = 5.0;
/// An axis is tried from end to end, which shows a weak effect best, until so many standard errors of one are seen.
pub(super) const SHOWN: f64 = 3.3;
/// All axes narrow while the model leaves this many times the variance of the noise.
const POOR_FIT: f64 = 1.5;
/// The least radius. Below 1, most settings keep the center's place; at this, about one in four does not.
const LEAST_RADIUS: f64 = 0.15;
/// The greatest radius in the last round, as a share of the axis.
const LAST_RADIUS: f64 = 0.2;

pub(super) struct Region {
    pub center: Setting,
    radius: Vec<f64>,
    /// For each axis, the most standard errors of an effect that any round has seen.
    pub shown: Vec<f64>,
}

fn widest(axis: &Axis, share: f64) -> f64 {
    if axis.kind == Kind::Member { 4.0 * share * share } else { (share * axis.width()).max(1.0) }
}

impl Region {
    pub fn whole(space: &Space) -> Self {
        let radius = space.axes.iter().map(|axis| widest(axis, 1.0)).collect();
        Region { center: space.start(), radius, shown: vec![0.0; space.axes.len()] }
    }

    /// How far the model is trusted.
    pub fn reach(&self) -> Vec<f64> {
        self.radius.iter().map(|radius| radius.round().max(1.0)).collect()
    }

    /// Two settings on opposite sides of the center. On the same games, their difference has less noise.
    pub fn pair(&self, space: &Space, random: &mut Random) -> [Setting; 2] {
        let mut pair = [self.center.clone(), self.center.clone()];
        for (at, axis) in space.axes.iter().enumerate() {
            let offset = ((2.0 * random.fraction() - 1.0) * (self.radius[at] + 0.5)).round();
            if self.radius[at] >= axis.width() && axis.kind != Kind::Member {
                pair[0][at] = axis.low + random.below(axis.width() as u64 + 1) as i64;
                pair[1][at] = axis.low + axis.high - pair[0][at];
                continue;
            }
            for (setting, offset) in pair.iter_mut().zip([offset, -offset]) {
                setting[at] = match axis.kind {
                    Kind::Member if offset != 0.0 => axis.low + random.below(axis.width() as u64 + 1) as i64,
                    _ => axis.nearest(self.center[at] as f64 + offset),
                };
            }
        }
        pair
    }

    /// 1 within reach, and falling off beyond.
    pub fn nearness(&self, space: &Space, setting: &Setting) -> f64 {
        let beyond = |(at, axis): (usize, &Axis)| {
            let way = (setting[at] - self.center[at]).abs() as f64 / self.radius[at].round().max(1.0);
            if axis.kind == Kind::Member { 0.0 } else { (way - 1.0).max(0.0) }
        };
        libm::exp(-2.0 * space.axes.iter().enumerate().map(beyond).map(|way| way * way).sum::<f64>())
    }

    /// Moves the center. `progress` goes from 0 to 1 over the search.
    pub fn follow(&mut self, space: &Space, to: Setting, surface: &Surface, was_right: bool, progress: f64) {
        let misfit = surface.fits.iter().map(|fit| fit.misfit).fold(0.0, f64::max);
        let (reach, most) = (self.reach(), 0.5 * libm::pow(LAST_RADIUS / 0.5, progress));
        for (at, axis) in space.axes.iter().enumerate() {
            let evidence = surface.fits.iter().map(|fit| fit.evidence[at]).fold(0.0, f64::max);
            self.shown[at] = self.shown[at].max(evidence);
            if self.shown[at] < SHOWN && was_right && misfit < POOR_FIT {
                self.radius[at] = widest(axis, 1.0);
                continue;
            }
            let is_moving = match axis.kind {
                Kind::Member => to[at] != self.center[at],
                _ => {
                    (to[at] - self.center[at]).abs() as f64 >= 0.9 * reach[at]
                        && axis.low < to[at]
                        && to[at] < axis.high
                }
            };
            let factor = match () {
                () if !was_right => 0.5,
                () if is_moving => 1.25,
                () if evidence > 4.0 * PLAIN => 0.5,
                () if evidence > PLAIN => 0.7,
                () if misfit > POOR_FIT => 0.8,
                () if evidence < FAINT => 1.2,
                () => 1.0,
            };
            let least = if axis.kind == Kind::Real { 1e-6 * axis.width() } else { 0.0 };
            self.radius[at] = (factor * self.radius[at]).min(widest(axis, most)).max(least.max(LEAST_RADIUS));
        }
        self.center = to;
    }
}
