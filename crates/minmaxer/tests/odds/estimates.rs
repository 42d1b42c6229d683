//! Models that are too large for exact odds.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use minmaxer::{Basis, Limit, MeasureOdds, Options, Value, report};

use crate::{mean, near, odds_of};

/// `mix` has far too many values, and is odd half of the time.
const HUGE: &str = "
var mix = 1
var total = 0
for turn in 1..30:
    mix = (mix * 48_271 + d50) mod 1_000_000_000_040
    total += d6
measure odd = mix mod 2 == 1
measure total = total
measure both = total + mix mod 2
";

fn estimate(measure: &MeasureOdds) -> (f64, f64) {
    let mean = measure.mean.unwrap();
    let Basis::Sampled { stderr: Some(stderr), .. } = mean.basis else { panic!("{mean:?}") };
    (mean.value, stderr)
}

#[test]
fn each_measure_has_its_own_label_and_the_growth_is_named() {
    let odds = odds_of(HUGE, Options::new().work(400_000));
    assert_eq!(odds.status(), "estimated");
    near(mean(&odds.measures[1]), 105.0);
    for (measure, expected) in [(0, 0.5), (2, 105.5)] {
        let (value, stderr) = estimate(&odds.measures[measure]);
        assert!((value - expected).abs() < 4.0 * stderr && odds.measures[measure].games.is_some());
    }
    let inexact = odds.inexact.as_ref().unwrap();
    assert_eq!((inexact.limit, inexact.growth[0].variable.as_str()), (Some(Limit::Work), "mix"));
    assert!(odds.effort.steps < 500_000, "{:?}", odds.effort);
    assert!(report::odds_text(&odds).contains("Exact all the same: `total`."));
}

#[test]
fn the_answer_is_the_same_on_any_number_of_threads() {
    let on = |threads| odds_of(HUGE, Options::new().work(1_000_000).threads(threads));
    assert_eq!(on(1), on(3));
}

#[test]
fn a_stop_still_gives_an_estimate() {
    let odds = odds_of(HUGE, Options::new().stop_on(Arc::new(AtomicBool::new(true))));
    let inexact = odds.inexact.unwrap();
    assert!(inexact.limit == Some(Limit::Interrupted) && inexact.games >= 1_000);
}

#[test]
fn two_standard_errors_cover_the_truth_nineteen_times_in_twenty() {
    let rules = "choose x in 0..1 step any\nmeasure y = x * d6\nmeasure low = x < 0.1";
    let mut covered = [0; 2];
    for seed in 0..200 {
        let odds = odds_of(rules, Options::new().seed(seed).work(3_000).threads(1));
        assert_eq!(odds.inexact.unwrap().limit, Some(Limit::Continuous));
        for (measure, expected) in [1.75, 0.1].into_iter().enumerate() {
            let (value, stderr) = estimate(&odds.measures[measure]);
            covered[measure] += u32::from((value - expected).abs() < 1.96 * stderr);
        }
    }
    // 190 are expected, give or take 3.
    assert!(covered.iter().all(|covered| (181..=198).contains(covered)), "{covered:?}");
}

#[test]
fn no_hits_is_not_a_chance_of_zero() {
    let odds = odds_of("choose x in 0..1 step any\nmeasure rare = x < 1e-9", Options::new().work(20_000));
    assert!(estimate(&odds.measures[0]).1 > 0.0);
    assert!(report::odds_text(&odds).contains("so likely under"));
}

#[test]
fn a_sum_with_too_many_values_keeps_its_exact_mean() {
    let rules = "var t = 0.0\nfor i in 1..12: t += sqrt(d6 + i / 7)\nmeasure t = t";
    let odds = odds_of(rules, Options::new().memory(2_000_000).work(1_000_000));
    let roots = (1..=12).flat_map(|i| (1..=6).map(move |face| (f64::from(face) + f64::from(i) / 7.0).sqrt()));
    near(mean(&odds.measures[0]), roots.sum::<f64>() / 6.0);
    assert!(odds.status() == "estimated" && odds.measures[0].games.is_some());
}

#[test]
fn a_sampled_game_is_the_play_of_its_seed() {
    let model =
        minmaxer::Model::from_text("m.game", "choose x in 0..1 step any\nmeasure y = floor(1000 * x) + 10_000 * d100");
    let options = Options::new().seed(9).work(1);
    let played: Value = model.run(&options).unwrap().measures[0].1.clone();
    assert_eq!(model.odds(&options).unwrap().measures[0].distribution, [(played, 1.0)]);
}

#[test]
fn games_that_go_on_too_long_are_reported_though_every_play_ends() {
    let rules = "var n = 0\nwhile not chance(1e-6): n += 1\nmeasure n = n\nmeasure root = sqrt(n)";
    let odds = odds_of(rules, Options::new().work(8_000_000).memory(1_000_000));
    assert!(odds.fates.finished == 1.0 && odds.inexact.as_ref().unwrap().unfinished > 0);
    assert!(report::odds_text(&odds).contains("Estimates leave them out"));
}
