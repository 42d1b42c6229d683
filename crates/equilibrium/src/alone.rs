//! Best play for one player: backward induction over what they know, with later terms breaking ties.

use std::cmp::Ordering;

use minmaxer_game::compare_reals;

use crate::budget::{Budget, Halt};
use crate::form::{Form, Order, part};

pub struct Decided {
    pub weights: Vec<f64>,
    /// For each term, each stage's result. The first is minus infinity where no allowed play ends.
    pub values: Vec<Vec<f64>>,
}

/// The stages must not loop.
pub fn decide((form, order): (&Form, &Order), budget: &mut Budget<'_>) -> Result<Decided, Halt> {
    let terms = form.terms;
    let mut decided =
        Decided { weights: vec![0.0; form.options.len()], values: vec![vec![0.0; form.stages.len()]; terms] };
    let (mut worths, mut best) = (Vec::new(), Vec::new());
    for stage in (0..order.groups.count()).map(|group| order.groups.members(group)[0]) {
        worths.clear();
        worths.resize(form.stages[stage as usize].sequences[0] as usize * terms, 0.0);
        for scene in order.scenes(form, stage).rev() {
            budget.spend(1 + (scene.paid.len() + scene.links.len()) / 16)?;
            for number in scene.paid.clone() {
                let sums = &mut worths[form.paid[number as usize][0] as usize * terms..][..terms];
                sums.iter_mut().zip(form.payoff(number)).for_each(|(sum, payoff)| *sum += payoff);
            }
            for link in part(&form.links, &scene.links) {
                let sums = worths[link.sequences[0] as usize * terms..].iter_mut();
                sums.zip(&decided.values).for_each(|(sum, values)| *sum += link.chance * values[link.stage as usize]);
            }
            for situation in part(&form.situations, &scene.situations) {
                let options = worths[situation.first as usize * terms..].chunks(terms).take(situation.count as usize);
                let is_better = |a: &[f64], b: &[f64]| {
                    let mut orders =
                        a.iter().zip(b).map(|(a, b)| compare_reals(a / situation.chance, b / situation.chance));
                    orders.find(|order| order.is_ne()) == Some(Ordering::Greater)
                };
                let chosen =
                    options.enumerate().reduce(|best, next| if is_better(next.1, best.1) { next } else { best });
                best.clear();
                match chosen {
                    Some((index, worth)) => {
                        decided.weights[situation.start as usize + index] = 1.0;
                        best.extend_from_slice(worth);
                    }
                    None => best.push(f64::NEG_INFINITY),
                }
                worths[situation.parent as usize * terms..].iter_mut().zip(&best).for_each(|(sum, best)| *sum += best);
            }
        }
        decided.values.iter_mut().zip(&worths).for_each(|(values, worth)| values[stage as usize] = *worth);
    }
    Ok(decided)
}
