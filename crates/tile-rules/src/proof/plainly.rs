//! Settles the easy claims without the solver, each of whose answers takes time in proportion to all the rules.

use minmaxer_tiles::table::{Rule, Test};

use super::claim::Claim;
use super::replay::evidence;
use super::search::{Verdict, Witness};
use crate::{RuleSet, Source, maps};

pub(super) fn settle(set: &RuleSet, claim: Claim) -> Option<Verdict> {
    match claim {
        Claim::Fires(source) | Claim::Matches(source) => on_own_picture(set, source, claim).map(Verdict::Shown),
        Claim::Conflict(source) => (!has_rival(set, source)).then_some(Verdict::Impossible),
        _ => None,
    }
}

/// Most rules fire on a map that is painted from their picture.
fn on_own_picture(set: &RuleSet, source: usize, claim: Claim) -> Option<Witness> {
    let (painting, (x, y)) = maps::pattern(set, &rules_of(set, &set.sources[source]).next()?.tests);
    let witness = Witness { painting, cell: (x as i32, y as i32) };
    let map = witness.map(set).filter(|map| map.breaches().next().is_none())?;
    evidence(set, &map, claim, witness.cell).map(|_| witness)
}

/// Whether an earlier rule of its rank may match where it does, and give something else.
fn has_rival(set: &RuleSet, source: usize) -> bool {
    let own = &set.sources[source];
    let equals =
        set.sources[..=source].iter().rev().take_while(|other| (other.pass, other.rank) == (own.pass, own.rank));
    let are_rivals = |one: &Rule, other: &Rule| {
        let agree = std::ptr::eq(one, other) || one.choices.len() == 1 && one.choices == other.choices;
        !agree && !exclude(&one.tests, &other.tests)
    };
    let mut others = equals.flat_map(|other| rules_of(set, other));
    others.any(|other| rules_of(set, own).any(|one| are_rivals(one, other)))
}

fn rules_of<'a>(set: &'a RuleSet, source: &'a Source) -> impl Iterator<Item = &'a Rule> {
    source.forms.iter().flat_map(|form| &set.table().passes[source.pass].rules[form.parts.clone()])
}

/// Whether no value of some cell passes both. Tests out of order could only hide such a cell.
fn exclude(mut one: &[Test], mut other: &[Test]) -> bool {
    while let ([a, after_a @ ..], [b, after_b @ ..]) = (one, other) {
        match (a.dy, a.dx, a.plane).cmp(&(b.dy, b.dx, b.plane)) {
            std::cmp::Ordering::Less => one = after_a,
            std::cmp::Ordering::Greater => other = after_b,
            _ if a.values.iter().zip(&b.values).any(|(a, b)| *a && *b) => (one, other) = (after_a, after_b),
            _ => return true,
        }
    }
    false
}
