//! Makes the edits of a chain, and learns which kinds pay in this game.

use minmaxer_game::Random;

use super::edits::{EDITS, Edit, apply, distance, reorder, run_start, trade};
use super::habit::Habit;
use super::wishes::{Change, Repair, Wish, Wishes};

const KINDS: usize = EDITS.len() * Repair::ALL.len();
/// The chances are worked out again after so many trials, and older trials then count for a little less.
const TRIALS_PER_REVIEW: u32 = 256;
const FADING: f64 = 0.97;
/// The share of trials that go evenly to all kinds, whatever their record.
const EVEN_SHARE: f64 = 0.15;

/// Picks a kind of edit and of repair, by probability matching (Thierens, "An Adaptive Pursuit Strategy for Allocating
/// Operator Probabilities", 2005).
pub struct Editor {
    /// For each kind: its trials, and its successes.
    records: [(f64, f64); KINDS],
    /// The running total of the kinds' chances.
    thresholds: [f64; KINDS],
    trials: u32,
    /// The kind on trial.
    kind: usize,
    reordered: Vec<Wish>,
}

impl Editor {
    pub fn new() -> Self {
        let thresholds = std::array::from_fn(|kind| (kind + 1) as f64 / KINDS as f64);
        Editor { records: [(0.0, 0.0); KINDS], thresholds, trials: 0, kind: 0, reordered: Vec::new() }
    }

    /// Makes the wishes an edited copy of `rest`, which must not be empty.
    pub fn edit(&mut self, rest: &[Wish], wishes: &mut Wishes, random: &mut Random) {
        let draw = random.fraction();
        self.kind = self.thresholds.partition_point(|&threshold| threshold <= draw).min(KINDS - 1);
        let (edit, repair) = (EDITS[self.kind % EDITS.len()], Repair::ALL[self.kind / EDITS.len()]);
        let habit = Habit::draw(random);
        match edit {
            Edit::Forget => {
                let kept = [Wish { change: Change::Other, ..rest[0] }];
                return wishes.reset(&kept, repair, habit);
            }
            Edit::Trade | Edit::Reorder => {
                self.reordered.clear();
                self.reordered.extend_from_slice(rest);
                if edit == Edit::Trade {
                    trade(&mut self.reordered, random)
                } else {
                    reorder(&mut self.reordered, random)
                }
                wishes.reset(&self.reordered, repair, habit);
            }
            _ => {
                wishes.reset(rest, repair, habit);
                let list = wishes.list_mut(rest[0].list);
                list.extend(list.is_empty().then_some(rest[0]));
                apply(edit, list, 0, random);
            }
        }
        // Some better plans are two edits away, with worse ones between.
        while random.index(7) == 0 {
            let list = wishes.list_mut(rest[distance(rest.len(), random) - 1].list);
            if !list.is_empty() {
                let start = run_start(list, distance(list.len(), random) - 1, random);
                apply(EDITS[random.index(EDITS.len())], list, start, random);
            }
        }
    }

    /// Notes how the latest edit turned out.
    pub fn record(&mut self, is_success: bool) {
        let record = &mut self.records[self.kind];
        *record = (record.0 + 1.0, record.1 + f64::from(is_success));
        self.trials += 1;
        if !self.trials.is_multiple_of(TRIALS_PER_REVIEW) {
            return;
        }
        let rates = self.records.map(|(trials, successes)| (successes + 0.1) / (trials + 10.0));
        let (all, mut total) = (rates.iter().sum::<f64>(), 0.0);
        self.thresholds = rates.map(|rate| {
            total += EVEN_SHARE / KINDS as f64 + (1.0 - EVEN_SHARE) * rate / all;
            total
        });
        self.records = self.records.map(|(trials, successes)| (FADING * trials, FADING * successes));
    }
}
