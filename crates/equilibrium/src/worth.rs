//! What each option is worth under a policy, over all that its chooser cannot tell apart.

use std::sync::atomic::AtomicBool;

use minmaxer_solve::{Settings, Watch};

use crate::budget::Budget;
use crate::form::{Form, Order, part};
use crate::matrix::{Matrix, Mix};
use crate::measuring::Measuring;

/// The most sweeps of a loop for a term that the search did not value.
const SWEEPS: u64 = 10_000;

/// What the search leaves behind for a complete form.
pub struct Worked {
    pub order: Order,
    /// For the first few terms, each stage's result under the policy.
    pub values: Vec<Vec<f64>>,
}

impl Worked {
    /// For each term and option. A worth is not finite where no allowed play ends, or the other player never lets the
    /// situation come up.
    pub fn worths(&self, form: &Form, weights: &[f64]) -> Vec<Vec<f64>> {
        (0..form.terms)
            .map(|term| match self.values.get(term) {
                Some(values) => self.weigh(form, weights, term, values),
                None => match self.follow(form, weights, term) {
                    Some(values) => self.weigh(form, weights, term, &values),
                    None => vec![f64::NAN; weights.len()],
                },
            })
            .collect()
    }

    fn follow(&self, form: &Form, weights: &[f64], term: usize) -> Option<Vec<f64>> {
        let (settings, stop) = (Settings::default(), AtomicBool::new(false));
        let mut budget = Budget::new(&settings, Watch { stop: &stop, report: &|_| {} });
        let (mut measuring, mut values) =
            (Measuring::new((form, &self.order), weights, SWEEPS), vec![0.0; form.stages.len()]);
        measuring.follow(&|paid| form.payoff(paid)[term], &mut values, &mut budget).ok()?.then_some(values)
    }

    fn weigh(&self, form: &Form, weights: &[f64], term: usize, values: &[f64]) -> Vec<f64> {
        let (mut matrix, mut mix, mut worths) = (Matrix::default(), Mix::default(), vec![f64::NAN; weights.len()]);
        for stage in 0..form.stages.len() as u32 {
            matrix.gather((form, &self.order), stage, |paid| form.payoff(paid)[term], |next| values[next]);
            matrix.load(weights, &mut mix);
            for player in 0..form.players {
                matrix.follow(player, &mix);
                for scene in self.order.scenes(form, stage).filter(|scene| scene.chooser == player) {
                    for (number, situation) in scene.situations.clone().zip(part(&form.situations, &scene.situations)) {
                        let first = form.approaches.partition_point(|approach| approach.situation < number);
                        let ways = form.approaches[first..].iter().take_while(|approach| approach.situation == number);
                        let chance = match form.players {
                            1 => situation.chance,
                            _ => ways.map(|way| way.chance * matrix.reach[way.sequence as usize]).sum(),
                        };
                        let options = worths[situation.options()].iter_mut();
                        options.zip(&matrix.worth[situation.sequences()]).for_each(|(to, worth)| *to = worth / chance);
                    }
                }
            }
        }
        worths
    }
}
