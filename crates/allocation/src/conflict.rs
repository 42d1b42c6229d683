//! A smallest set of requirements that cannot be met together.
//!
//! Halving first gives a set from which none can be left out. Then hitting sets show that none is smaller, or find
//! one: Ignatiev, Previti, Liffiton and Marques-Silva, "Smallest MUS Extraction with Minimal Hitting Set Dualization"
//! (2015).

/// Past these, the set is given as it stands.
const MOST_ROUNDS: usize = 60;
const MOST_BRANCHES: usize = 200_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clash {
    /// In order. They are proven to conflict.
    pub members: Vec<usize>,
    pub is_smallest: bool,
}

/// All of `members` are known to conflict. `can_be_met` judges some of them, and gives `None` where it cannot tell.
pub fn smallest_conflict(members: &[usize], mut can_be_met: impl FnMut(&[usize]) -> Option<bool>) -> Clash {
    if can_be_met(&[]) == Some(false) {
        return Clash { members: Vec::new(), is_smallest: true };
    }
    let mut needed = members.to_vec();
    in_halves(members, &mut |some| {
        let without: Vec<usize> = needed.iter().copied().filter(|own| !some.contains(own)).collect();
        let are_spare = !without.is_empty() && can_be_met(&without) == Some(false);
        if are_spare {
            needed = without;
        }
        are_spare
    });
    match smaller(members, needed.len(), &mut can_be_met) {
        Some(smaller) => Clash { members: smaller.unwrap_or(needed), is_smallest: true },
        None => Clash { members: needed, is_smallest: false },
    }
}

/// Tries each half of any part that fails, down to single members.
fn in_halves(members: &[usize], succeeds: &mut impl FnMut(&[usize]) -> bool) {
    if !members.is_empty() && !succeeds(members) && members.len() > 1 {
        let (first, second) = members.split_at(members.len() / 2);
        in_halves(second, succeeds);
        in_halves(first, succeeds);
    }
}

/// `Some(None)` if it is proven that no set of under `size` conflicts.
fn smaller(
    members: &[usize],
    size: usize,
    can_be_met: &mut impl FnMut(&[usize]) -> Option<bool>,
) -> Option<Option<Vec<usize>>> {
    // Without any one of these sets the rest can be met. So every conflict has a member in each.
    let mut ways_out: Vec<Vec<usize>> = Vec::new();
    for _ in 0..MOST_ROUNDS + 2 * size {
        let (mut branches, mut kept) = (MOST_BRANCHES, Vec::new());
        if !(0..size).any(|most| hits_all(&ways_out, &mut kept, most, &mut branches)) {
            return (branches > 0).then_some(None);
        }
        kept.sort_unstable();
        if !can_be_met(&kept)? {
            return Some(Some(kept));
        }
        let rest = |kept: &[usize]| members.iter().copied().filter(|own| !kept.contains(own)).collect::<Vec<_>>();
        in_halves(&rest(&kept), &mut |some| {
            let with = [&kept[..], some].concat();
            let fits = with.len() < members.len() && can_be_met(&with) == Some(true);
            if fits {
                kept = with;
            }
            fits
        });
        ways_out.push(rest(&kept));
    }
    None
}

/// Whether `chosen` can grow to no more than `most` members, with one in each set. If so, it has.
fn hits_all(sets: &[Vec<usize>], chosen: &mut Vec<usize>, most: usize, branches: &mut usize) -> bool {
    let missed = sets.iter().filter(|set| !set.iter().any(|own| chosen.contains(own)));
    let Some(shortest) = missed.min_by_key(|set| set.len()) else { return true };
    for &member in shortest {
        if chosen.len() >= most || *branches == 0 {
            return false;
        }
        *branches -= 1;
        chosen.push(member);
        if hits_all(sets, chosen, most, branches) {
            return true;
        }
        chosen.pop();
    }
    false
}
