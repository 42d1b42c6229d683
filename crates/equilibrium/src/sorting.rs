//! A sort that a stop can break into, since one scene may have millions of nodes.

use crate::budget::{Budget, Halt};

/// So many are sorted in a few milliseconds.
const AT_ONCE: usize = 1 << 16;

pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: &impl Fn(&T) -> K, budget: &Budget<'_>) -> Result<(), Halt> {
    budget.poll()?;
    if items.len() <= AT_ONCE {
        items.sort_unstable_by_key(key);
        return Ok(());
    }
    let (lower, _, upper) = items.select_nth_unstable_by_key(items.len() / 2, key);
    sort_by_key(lower, key, budget)?;
    sort_by_key(upper, key, budget)
}
