//! Smallest conflicts, among requirements whose conflicts are planted.

use minmaxer_allocation::smallest_conflict;
use minmaxer_game::{Purpose, Random};

#[test]
fn the_smallest_of_several_planted_conflicts_is_found() {
    let all: Vec<usize> = (0..14).collect();
    for seed in 0..200 {
        let mut random = Random::new(seed, Purpose::Search);
        let plant = |_| {
            let mut members: Vec<usize> = (0..1 + random.below(6)).map(|_| random.index(all.len())).collect();
            members.sort_unstable();
            members.dedup();
            members
        };
        let planted: Vec<Vec<usize>> = (0..4).map(plant).collect();
        let clash = smallest_conflict(&all, |some| {
            Some(!planted.iter().any(|own| own.iter().all(|member| some.contains(member))))
        });
        assert!(clash.is_smallest && planted.contains(&clash.members), "{clash:?} {planted:?}");
        assert_eq!(Some(clash.members.len()), planted.iter().map(Vec::len).min());
    }
}

#[test]
fn what_cannot_be_told_is_kept_and_no_claim_is_made() {
    let clash = smallest_conflict(&[0, 1, 2], |some| some.contains(&1).then_some(!some.contains(&2)));
    assert_eq!((clash.members, clash.is_smallest), (vec![1, 2], false));
}
