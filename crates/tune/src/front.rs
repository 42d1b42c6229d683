//! The trade-off between several targets.

use crate::Measured;
use crate::ranking::Aim;

/// The most settings that a front shows.
const MOST_SHOWN: usize = 12;

fn beats(ours: &[f64], theirs: &[f64]) -> bool {
    let pairs = || ours.iter().zip(theirs).map(|(a, b)| minmaxer_game::compare_reals(*a, *b));
    pairs().all(std::cmp::Ordering::is_le) && pairs().any(std::cmp::Ordering::is_lt)
}

/// Those that no other beats in every target. Of equals, the first stays.
pub(crate) fn unbeaten<T>(all: Vec<(T, Vec<f64>)>) -> Vec<(T, Vec<f64>)> {
    let mut kept: Vec<(T, Vec<f64>)> = Vec::new();
    for next in all.into_iter().filter(|next| next.1.iter().all(|value| value.is_finite())) {
        let no_worse =
            |ours: &[f64]| ours.iter().zip(&next.1).all(|(a, b)| minmaxer_game::compare_reals(*a, *b).is_le());
        if !kept.iter().any(|(_, ours)| no_worse(ours)) {
            kept.retain(|(_, theirs)| !beats(&next.1, theirs));
            kept.push(next);
        }
    }
    kept
}

/// The best of each target, and how far the worst lies from it.
fn spans<T>(front: &[(T, Vec<f64>)]) -> (Vec<f64>, Vec<f64>) {
    let of = |target: usize| {
        let values = || front.iter().map(|point| point.1[target]);
        let (best, worst) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
        (best, if worst > best { worst - best } else { best.abs().max(1.0) })
    };
    (0..front.first().map_or(0, |point| point.1.len())).map(of).unzip()
}

/// With each target measured from its best to its worst on the front. The favored one counts three times.
pub(crate) fn aim<T>(front: &[(T, Vec<f64>)], favored: Option<usize>) -> Aim {
    let (ideal, spans) = spans(front);
    let weight = |(target, span): (usize, &f64)| if favored == Some(target) { 3.0 / span } else { 1.0 / span };
    Aim::Between { ideal, weights: spans.iter().enumerate().map(weight).collect() }
}

/// The point nearest to having the best of every target, and then the rest of a few that are well spread.
pub(crate) fn shown<T>(mut front: Vec<(T, Vec<f64>)>) -> Vec<T> {
    let (ideal, spans) = spans(&front);
    let remoteness = |point: &[f64]| {
        let gaps = point.iter().zip(&ideal).zip(&spans).map(|((value, best), span)| (value - best) / span);
        gaps.map(|gap| gap * gap).sum::<f64>()
    };
    let mut shown: Vec<(T, Vec<f64>)> = Vec::new();
    while !front.is_empty() && shown.len() < MOST_SHOWN {
        let apart = |a: &[f64], b: &[f64]| a.iter().zip(b).zip(&spans).map(|((a, b), span)| (a - b).abs() / span).sum();
        let merit = |point: &[f64]| {
            shown.iter().map(|other| apart(point, &other.1)).reduce(f64::min).unwrap_or_else(|| -remoteness(point))
        };
        let next =
            (0..front.len()).reduce(|best, at| if merit(&front[at].1) > merit(&front[best].1) { at } else { best });
        shown.push(front.remove(next.unwrap_or(0)));
    }
    shown.into_iter().map(|point| point.0).collect()
}

/// The front after its settings were measured again. The recommended one was chosen before that, so it stays.
pub(crate) fn remeasured(recommended: &Measured, others: Vec<Measured>) -> Vec<Measured> {
    let values = |measured: &Measured| measured.targets.iter().map(|target| target.0).collect::<Vec<_>>();
    let passing = others.into_iter().filter(|other| !other.checks.contains(&Some(false)));
    let all = [recommended.clone()].into_iter().chain(passing).map(|point| (values(&point), point));
    let mut front: Vec<Measured> =
        unbeaten(all.map(|(values, point)| (point, values)).collect()).into_iter().map(|point| point.0).collect();
    if !front.contains(recommended) {
        front.push(recommended.clone());
    }
    front.sort_by(|a, b| a.targets[0].0.total_cmp(&b.targets[0].0));
    front
}
