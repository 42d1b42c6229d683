//! Small changes to the rest of a plan, and a record of which kinds pay in this game.

use minmaxer_game::Random;

use super::habit::Habit;
use super::wishes::{Change, Repair, Wish, Wishes};

/// Each begins at the first of the wishes. A run is a stretch of equal wishes for one decision.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edit {
    Change,
    ChangeRun,
    /// Changes a few choices at once, as when an amount moves from one to another.
    Trade,
    Insert,
    Lengthen,
    Delete,
    Swap,
    SwapRuns,
    Postpone,
    Advance,
    Reverse,
    /// Reorders the wishes of all decisions together, since one move may take several choices.
    Reorder,
    /// Leaves the rest to habit.
    Forget,
}

const EDITS: [Edit; 13] = {
    use Edit::*;
    [Change, ChangeRun, Trade, Insert, Lengthen, Delete, Swap, SwapRuns, Postpone, Advance, Reverse, Reorder, Forget]
};
const KINDS: usize = EDITS.len() * Repair::ALL.len();
/// The chances are worked out again after so many trials, and older trials then count for a little less.
const TRIALS_PER_REVIEW: u32 = 256;
const MEMORY: f64 = 0.97;
/// The share of trials that go evenly to all kinds, whatever their record.
const EVEN_SHARE: f64 = 0.25;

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
                apply(edit, wishes.list_mut(rest[0].list), 0, random);
            }
        }
        // Some better plans are two edits away, with worse ones between.
        while random.index(4) == 0 {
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
        self.records = self.records.map(|(trials, successes)| (MEMORY * trials, MEMORY * successes));
    }
}

/// Edits one decision's list, from a wish within it.
fn apply(edit: Edit, list: &mut Vec<Wish>, start: usize, random: &mut Random) {
    let rest = &mut list[start..];
    let (first, run) = (rest[0], run_length(rest));
    let some = |run: usize, random: &mut Random| match random.index(3) {
        0 => 1,
        1 => run,
        _ => scaled(run, random),
    };
    match edit {
        Edit::Change | Edit::Trade | Edit::Forget => rest[0].change = change(first, random),
        Edit::ChangeRun => {
            let count = if random.index(4) == 0 { scaled(rest.len(), random) } else { some(run, random) };
            rest[..count].iter_mut().for_each(|wish| wish.change = Change::Again);
            rest[0].change = change(first, random);
            rest[count - 1].is_spent |= random.index(4) == 0;
        }
        Edit::Insert | Edit::Lengthen => {
            let count = if random.index(2) == 0 { 1 } else { scaled(run.max(4), random) };
            let change = if edit == Edit::Insert { Change::Again } else { first.change };
            list.splice(start..start, std::iter::repeat_n(Wish { change, is_spent: false, ..first }, count));
            if edit == Edit::Insert {
                list[start].change = Change::Any;
                list[start + count - 1].is_spent = random.index(4) == 0;
            }
        }
        Edit::Delete => {
            let count = if random.index(8) == 0 { scaled(rest.len(), random) } else { some(run, random) };
            list.drain(start..start + count);
        }
        _ if run == rest.len() => rest[0].change = change(first, random),
        Edit::Swap => rest.swap(0, run - 1 + distance(rest.len() - run, random)),
        Edit::SwapRuns => {
            let other = run_start(rest, run - 1 + distance(rest.len() - run, random), random).max(run);
            let other_run = run_length(&rest[other..]);
            let both = &mut rest[..other + other_run];
            both.rotate_left(run);
            both[..other + other_run - run].rotate_right(other_run);
        }
        Edit::Postpone => {
            let last = run_end(rest, run - 1 + distance(rest.len() - run, random), random);
            rest[..=last].rotate_left(some(run, random));
        }
        Edit::Advance => {
            let other = run_start(rest, run - 1 + distance(rest.len() - run, random), random);
            let count = some(run_length(&rest[other..]), random);
            rest[..other + count].rotate_right(count);
        }
        Edit::Reverse | Edit::Reorder => {
            let count = run + distance(rest.len() - run, random);
            rest[..count].reverse();
        }
    }
}

fn change(wish: Wish, random: &mut Random) -> Change {
    if random.index(4) < if wish.is_amount() { 3 } else { 1 } {
        Change::Shift(shift(wish, random))
    } else {
        Change::Other
    }
}

/// A move along a choice's options, as likely to be of one order of size as of another.
fn shift(wish: Wish, random: &mut Random) -> f32 {
    let size = match wish.is_real {
        // Mostly coarse, but down to the last digits that a real can hold.
        true => f64::from(wish.width) * libm::exp2(-[12.0, 44.0][random.index(2)] * random.fraction()),
        false => scaled((wish.width as usize).max(1), random) as f64,
    };
    (if random.index(2) == 0 { size } else { -size }) as f32
}

fn trade(rest: &mut [Wish], random: &mut Random) {
    let first = rest[0];
    let given = shift(first, random);
    let is_amount = first.is_amount() || (first.width > 1.0 && random.index(2) == 0);
    rest[0].change = if is_amount { Change::Shift(given) } else { Change::Other };
    for _ in 0..(rest.len() - 1).min(scaled(3, random)) {
        let other = &mut rest[distance(rest.len() - 1, random)];
        let rate = match random.index(3) {
            0 => 1.0,
            _ => libm::exp2f(6.0 * random.fraction() as f32 - 3.5) * [1.0, 1.0, 1.0, -1.0][random.index(4)],
        };
        other.change = if is_amount { Change::Shift(-given * rate) } else { Change::Other };
    }
}

/// Exchanges two neighboring stretches, each of which begins with the first wish's decision.
fn reorder(rest: &mut [Wish], random: &mut Random) {
    let mut boundary = |after: usize| {
        let least = after + distance((rest.len() - after).max(1), random);
        (least..rest.len()).find(|&index| rest[index].list == rest[0].list).unwrap_or(rest.len())
    };
    let middle = boundary(0);
    let end = boundary(middle);
    rest[..end].rotate_left(middle);
}

fn run_length(wishes: &[Wish]) -> usize {
    wishes.iter().take_while(|wish| wish.branch == wishes[0].branch).count()
}

/// The index itself or, as often, the start of its run.
fn run_start(wishes: &[Wish], index: usize, random: &mut Random) -> usize {
    let before = wishes[..index].iter().rev().take_while(|wish| wish.branch == wishes[index].branch);
    if random.index(2) == 0 { index } else { index - before.count() }
}

/// The index itself or, as often, the last of its run.
fn run_end(wishes: &[Wish], index: usize, random: &mut Random) -> usize {
    if random.index(2) == 0 { index } else { index + run_length(&wishes[index..]) - 1 }
}

/// From 1 to `most`: near or, as often, anywhere.
fn distance(most: usize, random: &mut Random) -> usize {
    if random.index(2) == 0 { scaled(most, random) } else { 1 + random.index(most) }
}

/// From 1 to `most`, as likely to have one number of bits as another.
fn scaled(most: usize, random: &mut Random) -> usize {
    let least = 1 << random.index(most.ilog2() as usize + 1);
    least + random.index(least.min(most - least + 1))
}
