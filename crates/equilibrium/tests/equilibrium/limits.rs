//! Games that are too large, and searches that are cut short.

use std::sync::atomic::{AtomicBool, Ordering};

use minmaxer_equilibrium::best_with_secrets;
use minmaxer_solve::{Limit, Outcome, Progress, Settings, Watch};

use crate::model::{Model, mean_of_plays, policy, solve, weigh};

/// Nobody sees most of the dice, and the two that matter are in plain view.
const CROWDED: &str = "secret var noise = [0 for i in 1..6]
for i in 1..6: noise[i] = d100
var a = d6
var b = d6
choose takes_a in [true, false]
maximize (a if takes_a else b) + (product(noise) == 7)";

#[test]
fn a_game_that_does_not_fit_still_gets_a_good_policy() {
    let model = Model::new(CROWDED);
    let game = model.game();
    for (memory, expected) in [(2 << 30, Limit::Work), (1 << 20, Limit::Memory)] {
        let settings = Settings { work: Some(600_000), memory, ..Settings::default() };
        let weighed = weigh(&game, &settings, Default::default()).unwrap();
        let Outcome::Unproven { policy, limit, growth, .. } = weighed.outcome else { panic!() };
        assert_eq!((limit, growth[0].variable.as_str()), (expected, "noise"));
        // The higher of two dice has a mean of 161/36.
        assert!((mean_of_plays(&*policy, 10_000) - 161.0 / 36.0).abs() < 0.06);
    }
}

#[test]
fn two_players_learn_to_mix_in_a_game_that_does_not_fit() {
    let text = "players 2
secret var noise = [d100 for i in 1..6]
1 secretly chooses a in 1..2
2 secretly chooses b in 1..2
maximize ((a == b) * (3 if a == 1 else 1) + (product(noise) == 7)) * (1 if p == 1 else -1) for p in Player";
    let model = Model::new(text);
    let game = model.game();
    let settings = Settings { work: Some(1_000_000), memory: 1 << 20, ..Settings::default() };
    let outcome = weigh(&game, &settings, Default::default()).unwrap().outcome;
    assert!((mean_of_plays(policy(&outcome), 20_000) - 0.75).abs() < 0.04);
}

#[test]
fn the_same_work_gives_the_same_policy() {
    let model = Model::new(include_str!("models/leduc.game"));
    let game = model.game();
    for work in [3_000, 100_000] {
        let run = || {
            let weighed =
                weigh(&game, &Settings { work: Some(work), ..Settings::default() }, Default::default()).unwrap();
            (weighed.effort, mean_of_plays(policy(&weighed.outcome), 500).to_bits())
        };
        assert_eq!(run(), run());
    }
}

#[test]
fn a_stop_gives_the_last_policy_that_was_measured() {
    let model = Model::new(include_str!("models/leduc.game"));
    let (game, stop) = (model.game(), AtomicBool::new(false));
    let report = |progress: &Progress<'_>| stop.store(progress.effort.steps > 200_000, Ordering::Relaxed);
    let run =
        || best_with_secrets(&game, &Settings::default(), Watch { stop: &stop, report: &report }).unwrap().outcome;
    let Outcome::Equilibrium { least, most, limit: Some(Limit::Stopped), .. } = run() else { panic!() };
    assert!(least < -0.0856 && -0.0857 < most && most - least < 0.1);
    assert!(matches!(run(), Outcome::Unproven { limit: Limit::Stopped, .. }));
}

#[test]
fn intervals_and_wide_spans_are_tried_at_a_grid() {
    for (options, top, expected) in
        [("0..6 step any", 1, Limit::Continuous), ("0..6_000_000", 1_000_000, Limit::Memory)]
    {
        let model = Model::new(&format!("secret var x = d3\nchoose a in {options}\nminimize abs(a / {top} - x)"));
        let game = model.game();
        let Outcome::Unproven { policy, limit, .. } = solve(&game) else { panic!() };
        assert_eq!(limit, expected);
        assert!((mean_of_plays(&*policy, 10_000) + 2.0 / 3.0).abs() < 0.02);
    }
}
