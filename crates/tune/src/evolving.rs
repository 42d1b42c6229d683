//! Finds the best setting of a model that costs next to nothing to ask.
//!
//! Differential evolution (Storn and Price, 1997) follows kinks and the edges of checks, on which steps along one axis
//! get stuck. Such steps then finish the job.

use minmaxer_game::Random;

use crate::ranking::Rank;
use crate::space::moved;
use crate::{Kind, Setting, Space};

/// Ranks a setting, and may give the worst rank to one that does not beat the other rank.
pub(crate) type Judge<'a> = &'a dyn Fn(&Setting, &Rank) -> Rank;

/// The settings within some distance of a center. An axis with a reach of 0 stays where it is.
pub(crate) fn near(space: &Space, center: &Setting, reach: &[f64]) -> Space {
    let mut near = space.clone();
    for ((axis, &place), &reach) in near.axes.iter_mut().zip(center).zip(reach) {
        if axis.kind != Kind::Member || reach == 0.0 {
            (axis.low, axis.high) = (axis.nearest(place as f64 - reach), axis.nearest(place as f64 + reach));
        }
    }
    near
}

pub(crate) fn best_in(space: &Space, from: &Setting, judge: Judge<'_>, random: &mut Random) -> (Setting, Rank) {
    let (axes, ranked) = (space.axes.len(), |setting: Setting| (judge(&setting, &Rank::WORST), setting));
    let (size, generations) = ((12 + 4 * axes).min(48), (40 + 20 * axes).min(200));
    let mut crowd: Vec<(Rank, Setting)> = space.spread(size, random).into_iter().map(ranked).collect();
    crowd[0] = ranked(polished(space, from.clone(), judge).0);
    for _ in 0..generations {
        crowd.sort_by(|a, b| a.0.order(&b.0));
        for at in 0..size {
            let [leader, first, second] = [size / 4, size, size].map(|among| &crowd[random.index(among)].1);
            let (pull, is_narrow) = (0.4 + 0.5 * random.fraction(), random.below(4) == 0);
            let place = |(number, axis): (usize, &crate::Axis)| {
                let own = crowd[at].1[number];
                match axis.kind {
                    _ if is_narrow && random.index(axes) > 1 => own,
                    Kind::Member if random.below(8) == 0 => axis.low + random.below(axis.width() as u64 + 1) as i64,
                    Kind::Member => [own, leader[number], first[number]][random.index(3)],
                    _ => {
                        let way = (leader[number] - own + first[number] - second[number]) as f64;
                        axis.nearest(own as f64 + pull * way + random.fraction() - 0.5)
                    }
                }
            };
            let child: Setting = space.axes.iter().enumerate().map(place).collect();
            if child != crowd[at].1 {
                let rank = judge(&child, &crowd[at].0);
                if rank.beats(&crowd[at].0) {
                    crowd[at] = (rank, child);
                }
            }
        }
    }
    crowd.sort_by(|a, b| a.0.order(&b.0));
    polished(space, crowd.swap_remove(0).1, judge)
}

/// Takes steps along one axis or two for as long as they help.
fn polished(space: &Space, from: Setting, judge: Judge<'_>) -> (Setting, Rank) {
    const MOST_PASSES: usize = 30;
    let mut best = (from.clone(), judge(&from, &Rank::WORST));
    let offer = |best: &mut (Setting, Rank), setting: Setting| {
        let rank = judge(&setting, &best.1);
        if rank.beats(&best.1) {
            *best = (setting, rank);
        }
    };
    for _ in 0..MOST_PASSES {
        let before = best.0.clone();
        for (at, axis) in space.axes.iter().enumerate().filter(|(_, axis)| axis.high > axis.low) {
            let back = moved(&best.0, at, axis.start.clamp(axis.low, axis.high));
            offer(&mut best, back);
            let longest = if axis.kind == Kind::Member { 1 } else { axis.high - axis.low };
            for step in std::iter::successors(Some(longest), |step| (*step > 1).then_some(step / 2)) {
                for place in axis.around(best.0[at], step) {
                    let setting = moved(&best.0, at, place);
                    offer(&mut best, setting);
                }
            }
        }
        if best.0 == before {
            space.trades(&before).into_iter().for_each(|setting| offer(&mut best, setting));
        }
        if best.0 == before {
            break;
        }
    }
    best
}
