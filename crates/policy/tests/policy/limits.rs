//! Searches that are cut short give the weak label, and a policy that still plays sensibly.

use std::sync::atomic::{AtomicBool, Ordering};

use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Player, Policy, Purpose, Random, Shape, Site};
use minmaxer_policy::best_policy;
use minmaxer_solve::{Limit, Obstacle, Outcome, Settings, Watch};

use crate::checking::{assert_shown, label, outcome, weigh};
use crate::tables::{Node, To, by_rule, choice, luck};

/// A tree of 28 levels, in which the second option always gains 1.
fn tree(number: usize) -> Node {
    let [left, right] = [1, 2].map(|child| if number < (1 << 27) - 1 { To::Node(2 * number + child) } else { To::End });
    match (number + 1).ilog2() % 2 {
        0 => choice(0, [(left, &[0.0, 0.0]), (right, &[1.0, -1.0])]),
        _ => luck([(1.0, left, &[]), (1.0, right, &[])]),
    }
}

fn play(policy: &dyn Policy, seed: u64) -> f64 {
    let (mut at, mut gains) = (vec![0; policy.shape().size], vec![0.0; policy.shape().results]);
    let (mut random, mut branches) = (Random::new(seed, Purpose::Luck), Branches::default());
    let mut pause = policy.start(&mut at, &mut gains).unwrap();
    while pause != Pause::End {
        policy.branches(&at, &mut branches).unwrap();
        pause = policy.step(&mut at, branches.any_outcome(&mut random), &mut gains).unwrap();
    }
    gains[0]
}

#[test]
fn each_limit_gives_the_weak_label_and_names_what_grew() {
    let game = by_rule(1, 1, tree);
    let limited = [
        (Settings { work: Some(5000), ..Settings::default() }, Limit::Work),
        (Settings { memory: 1 << 20, ..Settings::default() }, Limit::Memory),
        (Settings::default(), Limit::Stopped),
    ];
    for (settings, expected) in limited {
        let stop = AtomicBool::new(false);
        let watch = Watch { stop: &stop, report: &|_| stop.store(true, Ordering::Relaxed) };
        let weighed = best_policy(&game, &settings, watch).unwrap();
        assert!(weighed.effort.steps <= settings.work.unwrap_or(200_000));
        let Outcome::Unproven { policy, bounds, limit, growth } = weighed.outcome else { panic!() };
        assert_eq!((limit, growth[0].variable.as_str()), (expected, "place"));
        assert!(bounds.0 <= 14.0 && 14.0 <= bounds.1);
        assert_eq!(play(&*policy, 1), 14.0);
    }
}

#[test]
fn no_room_at_all_still_gives_a_policy() {
    let game = by_rule(1, 1, tree);
    for settings in [Settings { work: Some(0), ..Settings::default() }, Settings { memory: 0, ..Settings::default() }] {
        assert!(matches!(weigh(&game, &settings).unwrap().outcome, Outcome::Unproven { .. }));
    }
}

#[test]
fn mistakes_beyond_the_limits_are_still_met_by_random_play() {
    for flaw in [To::Fault, To::DeadEnd, To::End] {
        let game = by_rule(2, 1, |number| match number > 1 << 20 && number % 16 == 0 {
            true => luck([(1.0, flaw, &[1.0, 1.0])]),
            false => tree(number),
        });
        let Err(obstacle) = weigh(&game, &Settings { work: Some(1000), ..Settings::default() }) else { panic!() };
        assert!(!matches!(obstacle, Obstacle::Endless { .. }));
        assert_shown(&game, &obstacle);
    }
}

/// One turn of Pig, in which it is best to roll below 20 and to hold above it.
#[test]
fn a_total_with_no_cap_is_still_played_well() {
    let game = by_rule(1, 1, |number| match number % 2 {
        0 => choice(0, [(To::Node(number + 1), &[]), (To::End, &[(number / 2) as f64])]),
        _ => luck(
            [1, 2, 3, 4, 5, 6]
                .map(|face| (1.0, if face == 1 { To::End } else { To::Node(number - 1 + 2 * face) }, &[][..])),
        ),
    });
    let weighed = weigh(&game, &Settings { work: Some(5000), ..Settings::default() }).unwrap();
    let Outcome::Unproven { policy, .. } = weighed.outcome else { panic!() };
    let (mut at, mut branches) = (vec![0; policy.shape().size], Branches::default());
    policy.start(&mut at, &mut [0.0]).unwrap();
    for total in (0..100).step_by(2) {
        policy.branches(&at, &mut branches).unwrap();
        assert_eq!(branches.get(0), Branch(if total <= 20 { 10 } else { 11 }), "{total}");
        assert_eq!(policy.worth(&at).unwrap()[0].1, None);
        for branch in [10, 11] {
            policy.step(&mut at, Branch(branch), &mut [0.0]).unwrap();
        }
    }
}

/// One choice, whose option is the score.
struct Wide(Shape, fn(&mut Branches));

impl Game for Wide {
    fn shape(&self) -> &Shape {
        &self.0
    }

    fn start(&self, _: &mut [u8], _: &mut [f64]) -> Result<Pause, Fault> {
        Ok(Pause::Choice { site: Site(0), player: Player(0) })
    }

    fn branches(&self, _: &[u8], out: &mut Branches) -> Result<(), Fault> {
        self.1(out);
        Ok(())
    }

    fn step(&self, _: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
        gains[0] += branch.0 as f64;
        Ok(Pause::End)
    }
}

#[test]
fn wide_choices_are_searched_if_they_fit_and_sampled_if_not() {
    let wide = |list| Wide(Shape::new(0, 1), list);
    assert_eq!(label(&outcome(&wide(|out| out.set_span(1, 100_000)))), "proven [100000.0]");
    let (span, interval) = (wide(|out| out.set_span(1, 1 << 50)), wide(|out| out.set_interval(0.0, 1.0)));
    for (game, expected, best) in
        [(span, Limit::Memory, 1 << 50), (interval, Limit::Continuous, Branch::from_real(1.0).0)]
    {
        let Ok(Outcome::Unproven { policy, limit, .. }) = outcome(&game) else { panic!() };
        assert_eq!((limit, play(&*policy, 0)), (expected, best as f64));
    }
}
