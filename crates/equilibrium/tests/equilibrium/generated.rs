//! Random models, against a walk through all of their plays.

use std::cell::Cell;

use minmaxer_equilibrium::Shortcuts;
use minmaxer_game::Secrets;
use minmaxer_solve::{Outcome, Settings};

use crate::model::{Model, assert_near, policy, solve, weigh};
use crate::tree::Tree;
use crate::writer::write;

const MOST_PLAYS: usize = 6000;

fn seeds(usual: u64) -> std::ops::Range<u64> {
    #[expect(clippy::disallowed_methods, reason = "it only says how long to test")]
    let asked = std::env::var("MINMAXER_MODELS");
    0..asked.map_or(usual, |count| count.parse().unwrap())
}

/// Shows the model if a check on it fails.
fn for_models(usual: u64, players: usize, check: impl Fn(&str, &dyn Secrets)) {
    for seed in seeds(usual) {
        let text = write(seed, players);
        let checked = std::panic::AssertUnwindSafe(|| check(&text, &Model::new(&text).game()));
        assert!(std::panic::catch_unwind(checked).is_ok(), "seed {seed}:\n{text}");
    }
}

/// Checks all that an answer claims, and returns its bounds.
fn check_claims(game: &dyn Secrets, outcome: &Outcome<'_>) -> Option<(f64, f64)> {
    let tree = Tree::grow(game, policy(outcome), MOST_PLAYS)?;
    let (played, best) = (tree.value(), tree.best_reply(0));
    let (least, most) = (if game.shape().players == 1 { played[0] } else { tree.best_reply(1)[0] }, best[0]);
    match outcome {
        Outcome::Proven { value, .. } => {
            let pure = (game.shape().players == 1).then(|| tree.best_pure_strategy(2000)).flatten();
            for expected in [played, best].into_iter().chain(pure) {
                assert_eq!(value.len(), expected.len());
                value.iter().zip(expected).for_each(|(&found, expected)| assert_near(found, expected));
            }
            assert_near(value[0], least);
        }
        Outcome::Equilibrium { value, least: claimed_least, most: claimed_most, .. } => {
            assert_near(*value, played[0]);
            assert_near(*claimed_least, least);
            assert_near(*claimed_most, most);
        }
        _ => return Some((f64::NEG_INFINITY, f64::INFINITY)),
    }
    tree.check_worths();
    Some((least, most))
}

fn check_with_and_without_shortcuts(_: &str, game: &dyn Secrets) {
    for (stages, pivots) in [(true, true), (true, false), (false, true)] {
        let outcome = weigh(game, &Settings::default(), Shortcuts { stages, pivots }).unwrap().outcome;
        let Some((least, most)) = check_claims(game, &outcome) else { return };
        assert!(most - least < 1e-4, "{least} to {most}");
        assert!(game.shape().players == 2 || matches!(outcome, Outcome::Proven { .. }));
    }
}

#[test]
fn one_player_does_as_well_as_the_best_pure_strategy() {
    for_models(80, 1, check_with_and_without_shortcuts);
}

#[test]
fn two_players_can_be_exploited_by_just_what_is_claimed() {
    for_models(80, 2, check_with_and_without_shortcuts);
}

#[test]
fn an_answer_that_is_cut_short_claims_only_what_is_true_and_looks_at_no_secret() {
    for players in 1..=2 {
        for_models(20, players, |_, game| {
            let by_work = [0, 40, 300, 2000, 10_000].map(|work| Settings { work: Some(work), ..Settings::default() });
            let by_memory = Settings { memory: 20_000, work: Some(20_000), ..Settings::default() };
            for settings in by_work.into_iter().chain([by_memory]) {
                let weighed = weigh(game, &settings, Shortcuts::default()).unwrap();
                assert!(Some(weighed.effort.steps) <= settings.work);
                check_claims(game, &weighed.outcome);
            }
        });
    }
}

#[test]
fn seeing_how_a_tally_changes_is_as_good_as_seeing_it() {
    let value = |game: &dyn Secrets| match solve(game) {
        Outcome::Proven { value, .. } => value[0],
        Outcome::Equilibrium { value, .. } => value,
        _ => panic!("not solved"),
    };
    for players in 1..=2 {
        for_models(25, players, |text, game| {
            // A variable that the rules read is shown as it is.
            let plain = text.replacen("secret var hidden", "assert score == 0\nsecret var hidden", 1);
            assert!((value(game) - value(&Model::new(&plain).game())).abs() < 1e-4);
        });
    }
}

#[test]
fn a_game_that_is_played_again_is_worth_what_one_round_is_if_playing_again_pays_that() {
    let solved = Cell::new(0);
    for (players, goal) in [(1, "score + hidden"), (2, "(score + hidden) * (1 if p == 1 else -1) for p in Player")] {
        for_models(20, players, |text, _| {
            let lines: Vec<&str> = text.lines().collect();
            let round = lines[3..lines.len() - 1].join("\n    ");
            let with = |again: &str| {
                let top = lines[..3].join("\n");
                // The forced choice shows the score, so that the last round's points do not mask this one's.
                let ready = "1 chooses ready in 1..1";
                let rules = format!("while true:\n    {ready}\n    {round}\n    if chance(60%): {again}\n    break");
                Model::new(&format!("{top}\n{rules}\nmaximize {goal}"))
            };
            let settings = Settings { work: Some(100_000), ..Settings::default() };
            let (least, most) = match weigh(&with("continue").game(), &settings, Shortcuts::default()).unwrap().outcome
            {
                Outcome::Proven { value, .. } => (value[0], value[0]),
                Outcome::Equilibrium { least, most, .. } => (least, most),
                _ => return,
            };
            // One round's value grows more slowly than what playing again pays, so the two meet just once.
            for (bound, side) in [(least, 1.0), (most, -1.0)] {
                let model = with(&format!("score += {bound:.15}"));
                let game = model.game();
                let Some((low, high)) = check_claims(&game, &solve(&game)) else { return };
                assert!(side * (if side > 0.0 { high } else { low } - bound) > -1e-9, "{bound}: {low} to {high}");
            }
            solved.set(solved.get() + 1);
        });
    }
    assert!(solved.get() >= 10, "{}", solved.get());
}
