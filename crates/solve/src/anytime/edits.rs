//! Small changes to the rest of a plan.

use minmaxer_game::Random;

use super::wishes::{Change, Wish};

/// Each begins at the first of the wishes. A run is a stretch of equal wishes for one decision.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edit {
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

pub const EDITS: [Edit; 13] = {
    use Edit::*;
    [Change, ChangeRun, Trade, Insert, Lengthen, Delete, Swap, SwapRuns, Postpone, Advance, Reverse, Reorder, Forget]
};

/// Edits one decision's list, from a wish within it. An edit that spans decisions becomes its nearest kin.
pub fn apply(edit: Edit, list: &mut Vec<Wish>, start: usize, random: &mut Random) {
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

pub fn trade(rest: &mut [Wish], random: &mut Random) {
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
pub fn reorder(rest: &mut [Wish], random: &mut Random) {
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
pub fn run_start(wishes: &[Wish], index: usize, random: &mut Random) -> usize {
    let before = wishes[..index].iter().rev().take_while(|wish| wish.branch == wishes[index].branch);
    if random.index(2) == 0 { index } else { index - before.count() }
}

/// The index itself or, as often, the last of its run.
fn run_end(wishes: &[Wish], index: usize, random: &mut Random) -> usize {
    if random.index(2) == 0 { index } else { index + run_length(&wishes[index..]) - 1 }
}

/// From 1 to `most`: near or, as often, anywhere.
pub fn distance(most: usize, random: &mut Random) -> usize {
    if random.index(2) == 0 { scaled(most, random) } else { 1 + random.index(most) }
}

/// From 1 to `most`, as likely to have one number of bits as another.
fn scaled(most: usize, random: &mut Random) -> usize {
    let least = 1 << random.index(most.ilog2() as usize + 1);
    least + random.index(least.min(most - least + 1))
}
