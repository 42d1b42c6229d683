//! Goes downhill within a box, by limited-memory BFGS on the variables that are not held at an end.
//!
//! Nocedal and Wright, "Numerical Optimization" (2006), algorithm 7.4, with a projected backtracking search.

use std::collections::VecDeque;

use crate::formula::Interval;

const MEMORY: usize = 12;
const MOST_HALVINGS: usize = 30;

pub(super) trait Landscape {
    /// Not finite where there is none.
    fn height(&mut self, place: &[f64]) -> f64;
    /// At the place whose height was last asked for.
    fn gradient(&mut self, gradient: &mut [f64]);
    fn is_over(&self) -> bool;
}

/// Returns whether it came to rest, with slopes under `precision` or no way further down.
pub(super) fn descend(
    landscape: &mut impl Landscape,
    place: &mut Vec<f64>,
    ranges: &[Interval],
    precision: f64,
) -> bool {
    let mut height = landscape.height(place);
    if !height.is_finite() {
        return true;
    }
    let mut gradient = vec![0.0; place.len()];
    landscape.gradient(&mut gradient);
    // Recent steps, each with the change of gradient along it.
    let mut history: VecDeque<(Vec<f64>, Vec<f64>)> = VecDeque::new();
    let mut idle_steps = 0;
    for _ in 0..60 + 6 * place.len() {
        let is_held =
            |at: usize| if gradient[at] > 0.0 { place[at] <= ranges[at].low } else { place[at] >= ranges[at].high };
        let free: Vec<usize> = (0..place.len()).filter(|&at| !is_held(at)).collect();
        let steepest = free.iter().fold(0.0, |most, &at| gradient[at].abs().max(most));
        if steepest <= precision || idle_steps >= 3 || landscape.is_over() {
            return true;
        }
        let direction = direction(&gradient, &free, &history);
        let longest = direction.iter().fold(0.0, |most, own| own.abs().max(most));
        let length = if history.is_empty() { 0.1 / longest } else { (10.0 / longest).min(1.0) };
        let Some((next, lower)) = along(landscape, (place, height, &gradient), &direction, length, ranges) else {
            if history.is_empty() {
                return true;
            }
            history.clear();
            continue;
        };
        let mut next_gradient = vec![0.0; place.len()];
        landscape.gradient(&mut next_gradient);
        let less = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(one, other)| one - other).collect();
        if history.len() == MEMORY {
            history.pop_front();
        }
        history.push_back((less(&next, place), less(&next_gradient, &gradient)));
        idle_steps = if height - lower <= 1e-15 * height.abs() { idle_steps + 1 } else { 0 };
        (*place, height, gradient) = (next, lower, next_gradient);
    }
    false
}

fn direction(gradient: &[f64], free: &[usize], history: &VecDeque<(Vec<f64>, Vec<f64>)>) -> Vec<f64> {
    let dot = |one: &[f64], other: &[f64]| free.iter().map(|&at| one[at] * other[at]).sum::<f64>();
    let mut direction = vec![0.0; gradient.len()];
    free.iter().for_each(|&at| direction[at] = -gradient[at]);
    let (mut used, mut scale) = (Vec::new(), None);
    for (step, change) in history.iter().rev() {
        let (curvature, squared) = (dot(step, change), dot(change, change));
        if curvature > 1e-10 * (squared * dot(step, step)).sqrt() && squared > 0.0 {
            let share = dot(step, &direction) / curvature;
            free.iter().for_each(|&at| direction[at] -= share * change[at]);
            scale.get_or_insert(curvature / squared);
            used.push((step, change, share, curvature));
        }
    }
    // Where nothing curves upwards, each step is longer than the last.
    let stretched = history.back().map(|(step, _)| 3.0 * (dot(step, step) / dot(gradient, gradient)).sqrt());
    let scale = scale.or(stretched.filter(|&own| own > 0.0)).unwrap_or(1.0);
    direction.iter_mut().for_each(|own| *own *= scale);
    for (step, change, share, curvature) in used.into_iter().rev() {
        let share = share - dot(change, &direction) / curvature;
        free.iter().for_each(|&at| direction[at] += share * step[at]);
    }
    direction
}

/// The first place along a direction that is enough lower, and its height.
fn along(
    landscape: &mut impl Landscape,
    (place, height, gradient): (&[f64], f64, &[f64]),
    direction: &[f64],
    mut length: f64,
    ranges: &[Interval],
) -> Option<(Vec<f64>, f64)> {
    for _ in 0..MOST_HALVINGS {
        let next: Vec<f64> = (0..place.len()).map(|at| ranges[at].clamp(place[at] + length * direction[at])).collect();
        let promised: f64 = (0..place.len()).map(|at| gradient[at] * (next[at] - place[at])).sum();
        if next == place || !length.is_finite() {
            return None;
        } else if promised >= 0.0 {
            length *= 0.25;
            continue;
        }
        let reached = landscape.height(&next);
        if reached.is_finite() && reached <= height + 1e-4 * promised {
            return Some((next, reached));
        }
        let lowest_of_parabola = -promised / (2.0 * (reached - height - promised));
        length *= if lowest_of_parabola.is_finite() { lowest_of_parabola.clamp(0.1, 0.5) } else { 0.25 };
    }
    None
}
