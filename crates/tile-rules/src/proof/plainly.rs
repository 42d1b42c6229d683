//! Settles the easy claims without the solver, each of whose answers takes time in proportion to all the rules.

use minmaxer_tiles::table::{Rule, Test};

use super::claim::Claim;
use super::lookup::{rules_of, start_of_rank};
use super::replay::evidence;
use super::search::{Verdict, Witness};
use crate::{RuleSet, maps};

/// So many rules are quicker to compare one by one than to look up.
const FEW_RULES: usize = 64;

pub(super) fn settle(set: &RuleSet, claim: Claim) -> Option<Verdict> {
    match claim {
        Claim::Fires(source) | Claim::Matches(source) => on_own_picture(set, source, claim).map(Verdict::Shown),
        Claim::Conflict(source) => (!has_rival(set, source)).then_some(Verdict::Impossible),
        Claim::Torn(source) => {
            set.sources[source].forms.iter().all(|form| form.parts.len() == 1).then_some(Verdict::Impossible)
        }
        Claim::Seam(id) => set.tiles[id as usize].sides.iter().all(Vec::is_empty).then_some(Verdict::Impossible),
        Claim::Gap(_) | Claim::Shows(_) => None,
    }
}

/// Most rules fire on a map that is painted from their picture.
fn on_own_picture(set: &RuleSet, source: usize, claim: Claim) -> Option<Witness> {
    let rules = &set.table().passes[set.sources[source].pass].rules;
    let (painting, (x, y)) = maps::pattern(set, &rules[rules_of(set, source).next()?].tests);
    let witness = Witness { painting, cell: (x as i32, y as i32) };
    let map = witness.map(set).filter(|map| map.breaches().next().is_none())?;
    evidence(set, &map, claim, witness.cell).map(|_| witness)
}

/// Whether an earlier rule of its rank may match where it does, and give something else.
fn has_rival(set: &RuleSet, source: usize) -> bool {
    let (pass, own) = (set.sources[source].pass, rules_of(set, source));
    let (rules, equals) = (&set.table().passes[pass].rules, start_of_rank(set, source)..own.end);
    let are_rivals = |one: &Rule, other: &Rule| {
        let agree = std::ptr::eq(one, other) || one.choices.len() == 1 && one.choices == other.choices;
        !agree && !exclude(&one.tests, &other.tests)
    };
    rules[own].iter().any(|one| {
        if equals.len() <= FEW_RULES {
            return rules[equals.clone()].iter().any(|other| are_rivals(one, other));
        }
        let others = set.rules.compatible(pass, (0, 0), &one.tests);
        others.into_iter().any(|other| equals.contains(&other) && are_rivals(one, &rules[other]))
    })
}

/// Whether no value of some cell passes both. Tests out of order could only hide such a cell.
fn exclude(mut one: &[Test], mut other: &[Test]) -> bool {
    while let ([a, after_a @ ..], [b, after_b @ ..]) = (one, other) {
        match a.place().cmp(&b.place()) {
            std::cmp::Ordering::Less => one = after_a,
            std::cmp::Ordering::Greater => other = after_b,
            _ if a.values.iter().zip(&b.values).any(|(a, b)| *a && *b) => (one, other) = (after_a, after_b),
            _ => return true,
        }
    }
    false
}
