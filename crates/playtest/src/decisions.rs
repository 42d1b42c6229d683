//! What was offered and taken at each decision, and how the choosers scored.
//!
//! The choices of one play share its score, so they are not independent. The standard error of a difference treats each
//! play as one draw, by the delta method for ratios (Cochran, "Sampling Techniques", 1977, chapter 6).

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

/// Any more options of one decision are not told apart.
const MOST_OPTIONS: usize = 1_000;
const QUICK_CODES: u64 = 128;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Decisions {
    pub decisions: Vec<Decision>,
    /// The open choices of the play under way: decision, option, seat, and whether the option was taken.
    pending: Vec<(u32, u32, u32, bool)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Decision {
    pub times: u64,
    /// The times that there was one option.
    pub forced: u64,
    /// The times that the options were an interval of reals.
    pub continuous: u64,
    /// Over all other times.
    pub options_in_all: f64,
    /// Whether some options were too many, or too large, to tell apart.
    pub is_partial: bool,
    /// In the order in which they were first offered.
    pub options: Vec<OptionCounts>,
    places: HashMap<Vec<u64>, u32>,
    /// The same for keys of one small word, which most are.
    #[serde(skip)]
    quick_places: Vec<Option<u32>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct OptionCounts {
    /// Tells it from the others. Only the caller knows what it means.
    pub key: Vec<u64>,
    pub offered: u64,
    pub taken: u64,
    /// The plays in which it was taken over another, and those in which it was passed over.
    pub plays: [u64; 2],
    /// Over plays, of four numbers: the times taken over another and their scores, and the same when passed over.
    sums: [f64; 4],
    products: [[f64; 4]; 4],
    this_play: [f64; 4],
}

impl Decisions {
    pub fn new(count: usize) -> Self {
        Decisions { decisions: vec![Decision::default(); count], pending: Vec::new() }
    }

    /// `count` is `None` for an interval.
    #[inline]
    pub fn faced(&mut self, decision: usize, count: Option<u64>) {
        let decision = &mut self.decisions[decision];
        decision.times += 1;
        decision.forced += u64::from(count == Some(1));
        decision.continuous += u64::from(count.is_none());
        decision.options_in_all += count.unwrap_or(0) as f64;
    }

    /// `seat` is the chooser, if there was another option.
    #[inline]
    pub fn offered(&mut self, decision: usize, key: &[u64], is_taken: bool, seat: Option<u32>) {
        let Some(place) = self.decisions[decision].place(key) else { return };
        let option = &mut self.decisions[decision].options[place as usize];
        option.offered += 1;
        option.taken += u64::from(is_taken);
        if let Some(seat) = seat {
            self.pending.push((decision as u32, place, seat, is_taken));
        }
    }

    /// `score` gives a seat's, unless the play has none.
    pub fn end_play(&mut self, score: impl Fn(u32) -> Option<f64>) {
        // The first mention of each option moves to the front, without a jump that the processor would have to guess.
        let mut distinct = 0;
        for at in 0..self.pending.len() {
            let mention @ (decision, place, seat, is_taken) = self.pending[at];
            let Some(score) = score(seat) else { break };
            let own = &mut self.decisions[decision as usize].options[place as usize].this_play;
            self.pending[distinct] = mention;
            distinct += usize::from(own[0] + own[2] == 0.0);
            let side = 2 * usize::from(!is_taken);
            (own[side], own[side + 1]) = (own[side] + 1.0, own[side + 1] + score);
        }
        for (decision, place, ..) in self.pending.drain(..).take(distinct) {
            let option = &mut self.decisions[decision as usize].options[place as usize];
            let own = std::mem::take(&mut option.this_play);
            let plays = [own[0], own[2]].map(|times| u64::from(times > 0.0));
            option.add(plays, own, &own.map(|one| own.map(|other| one * other)));
        }
    }

    pub fn merge(&mut self, later: &Decisions) {
        for (ours, theirs) in self.decisions.iter_mut().zip(&later.decisions) {
            ours.times += theirs.times;
            ours.forced += theirs.forced;
            ours.continuous += theirs.continuous;
            ours.options_in_all += theirs.options_in_all;
            ours.is_partial |= theirs.is_partial;
            for option in &theirs.options {
                let Some(place) = ours.place(&option.key) else { continue };
                let own = &mut ours.options[place as usize];
                own.offered += option.offered;
                own.taken += option.taken;
                own.add(option.plays, option.sums, &option.products);
            }
        }
    }
}

impl Decision {
    #[inline]
    fn place(&mut self, key: &[u64]) -> Option<u32> {
        let &[code @ ..QUICK_CODES] = key else { return self.look_up(key) };
        if let Some(&Some(place)) = self.quick_places.get(code as usize) {
            return Some(place);
        }
        self.quick_places.resize(QUICK_CODES as usize, None);
        self.quick_places[code as usize] = self.look_up(key);
        self.quick_places[code as usize]
    }

    #[inline(never)]
    fn look_up(&mut self, key: &[u64]) -> Option<u32> {
        if let Some(&place) = self.places.get(key) {
            return Some(place);
        }
        self.is_partial |= self.options.len() == MOST_OPTIONS;
        let place = Some(self.options.len() as u32).filter(|_| self.options.len() < MOST_OPTIONS)?;
        self.places.insert(key.to_vec(), place);
        self.options.push(OptionCounts::never_offered(key.to_vec()));
        Some(place)
    }
}

impl OptionCounts {
    pub fn never_offered(key: Vec<u64>) -> Self {
        OptionCounts { key, ..OptionCounts::default() }
    }

    #[inline]
    fn add(&mut self, plays: [u64; 2], sums: [f64; 4], products: &[[f64; 4]; 4]) {
        self.plays = [self.plays[0] + plays[0], self.plays[1] + plays[1]];
        self.sums.iter_mut().zip(sums).for_each(|(ours, theirs)| *ours += theirs);
        let ours = self.products.as_flattened_mut().iter_mut();
        ours.zip(products.as_flattened()).for_each(|(ours, theirs)| *ours += theirs);
    }

    /// The chooser's mean score when it was taken over another option, and when it was passed over.
    pub fn scores(&self) -> [Option<f64>; 2] {
        [0, 2].map(|side| (self.sums[side] > 0.0).then(|| self.sums[side + 1] / self.sums[side]))
    }

    /// Of the difference between those two. It takes two plays on each side.
    pub fn standard_error(&self) -> Option<f64> {
        let ([Some(taken), Some(passed)], true) = (self.scores(), self.plays[0].min(self.plays[1]) > 1) else {
            return None;
        };
        let [takes, _, passes, _] = self.sums;
        let slopes = [-taken / takes, 1.0 / takes, passed / passes, -1.0 / passes];
        let terms = (0..4).flat_map(|one| (0..4).map(move |other| (one, other)));
        let variance: f64 = terms.map(|(one, other)| slopes[one] * slopes[other] * self.products[one][other]).sum();
        Some(variance.max(0.0).sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Taken in plays that score 1 and 3, and passed over in plays that score 0 and 0.
    fn counts(choices_a_play: usize) -> OptionCounts {
        let mut decisions = Decisions::new(1);
        for (is_taken, score) in [(true, 1.0), (true, 3.0), (false, 0.0), (false, 0.0)] {
            (0..choices_a_play).for_each(|_| decisions.offered(0, &[7], is_taken, Some(0)));
            decisions.end_play(|_| Some(score));
        }
        decisions.decisions[0].options[0].clone()
    }

    #[test]
    fn repeating_a_choice_within_a_play_makes_nothing_surer() {
        for option in [counts(1), counts(50)] {
            assert_eq!(option.scores(), [Some(2.0), Some(0.0)]);
            // The distances from the mean are 1 and 1, over two plays.
            assert!((option.standard_error().unwrap() - 2f64.sqrt() / 2.0).abs() < 1e-12);
        }
    }
}
