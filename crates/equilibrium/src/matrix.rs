//! One stage as a sparse matrix, whose rows are the first player's sequences and whose columns are the second's.

use crate::form::{Form, Order, Situation, part};

/// For each player, and each of their sequences, how often its last option is taken in its situation.
pub type Mix = [Vec<f64>; 2];

/// So many entries or sequences are gone through in about the time of one step of a game.
const ENTRIES_IN_A_STEP: usize = 32;

/// Its buffers are kept between stages.
#[derive(Default)]
pub struct Matrix {
    /// Each comes after the situation of its parent.
    pub situations: [Vec<Situation>; 2],
    pub sizes: [usize; 2],
    /// What the first player gets. Two entries may have the same place.
    pub entries: Vec<([u32; 2], f64)>,
    /// How often the player last asked about takes all the options of each sequence.
    pub reach: Vec<f64>,
    /// What each sequence of the player last asked about is worth to the first player, weighted by luck and by the other.
    pub worth: Vec<f64>,
}

impl Matrix {
    /// `paid` gives the worth of a payoff by its number, and `after` that of a stage.
    pub fn gather(
        &mut self,
        (form, order): (&Form, &Order),
        stage: u32,
        paid: impl Fn(u32) -> f64,
        after: impl Fn(usize) -> f64,
    ) {
        self.sizes = form.stages[stage as usize].sequences.map(|count| count as usize);
        self.situations.iter_mut().for_each(Vec::clear);
        self.entries.clear();
        for scene in order.scenes(form, stage) {
            self.situations[scene.chooser].extend_from_slice(part(&form.situations, &scene.situations));
            let payoffs = scene.paid.clone().map(|number| (form.paid[number as usize], paid(number)));
            let links = part(&form.links, &scene.links).iter();
            let links = links.map(|link| (link.sequences, link.chance * after(link.stage as usize)));
            self.entries.extend(payoffs.chain(links).filter(|entry| entry.1 != 0.0));
        }
    }

    /// One pass over the matrix, counted in steps.
    pub fn steps(&self) -> usize {
        1 + (self.entries.len() + 4 * (self.sizes[0] + self.sizes[1])) / ENTRIES_IN_A_STEP
    }

    /// Takes this stage's numbers from a list that has one for every option of the game.
    pub fn load(&self, all: &[f64], mix: &mut Mix) {
        for (player, own) in mix.iter_mut().enumerate() {
            own.clear();
            own.resize(self.sizes[player], 1.0);
            for situation in &self.situations[player] {
                own[situation.sequences()].copy_from_slice(&all[situation.options()]);
            }
        }
    }

    pub fn store(&self, mix: &Mix, all: &mut [f64]) {
        for (situations, own) in self.situations.iter().zip(mix) {
            for situation in situations {
                all[situation.options()].copy_from_slice(&own[situation.sequences()]);
            }
        }
    }

    pub fn find_reach(&mut self, player: usize, own: &[f64]) {
        self.reach.resize(self.sizes[player], 0.0);
        self.reach[0] = 1.0;
        for situation in &self.situations[player] {
            let before = self.reach[situation.parent as usize];
            let weights = &own[situation.sequences()];
            self.reach[situation.sequences()].iter_mut().zip(weights).for_each(|(to, weight)| *to = before * weight);
        }
    }

    /// Sets `worth` to what each of a player's sequences earns before their next choice, and `reach` to the other's.
    pub fn face(&mut self, player: usize, other: &[f64]) {
        self.find_reach(1 - player, other);
        self.worth.clear();
        self.worth.resize(self.sizes[player], 0.0);
        for (sequences, entry) in &self.entries {
            self.worth[sequences[player] as usize] += entry * self.reach[sequences[1 - player] as usize];
        }
    }

    /// What the first player gets when `player` makes the best reply to the other.
    pub fn best_reply(&mut self, player: usize, other: &[f64]) -> f64 {
        self.face(player, other);
        let better = if player == 0 { f64::max } else { f64::min };
        for situation in self.situations[player].iter().rev() {
            let best = self.worth[situation.sequences()].iter().copied().reduce(better);
            self.worth[situation.parent as usize] += best.unwrap_or(f64::NEG_INFINITY);
        }
        self.worth[0]
    }

    /// What the first player gets when both follow the mix. It leaves `worth` holding that for `player`'s sequences.
    pub fn follow(&mut self, player: usize, mix: &Mix) -> f64 {
        self.face(player, &mix[1 - player]);
        for situation in self.situations[player].iter().rev() {
            let options = self.worth[situation.sequences()].iter().zip(&mix[player][situation.sequences()]);
            let taken = options.filter(|(_, weight)| **weight > 0.0).map(|(worth, weight)| worth * weight);
            let mean = taken.reduce(|a, b| a + b);
            self.worth[situation.parent as usize] += mean.unwrap_or(f64::NEG_INFINITY);
        }
        self.worth[0]
    }
}

/// Makes weights add to 1. If all are 0, they become equal.
pub fn scale_to_one(weights: &mut [f64]) {
    let total: f64 = weights.iter().sum();
    if total > 0.0 {
        weights.iter_mut().for_each(|weight| *weight /= total);
    } else {
        weights.fill(1.0 / weights.len() as f64);
    }
}
