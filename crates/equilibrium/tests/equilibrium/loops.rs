//! Games that can go on for ever.

use minmaxer_game::Pause;
use minmaxer_solve::{Limit, Obstacle, Outcome, Settings};

use crate::model::{Model, assert_near, mean_of_plays, proven, replay, solve, weigh};

const GUESSING: &str = "secret var number = die(20)
var tries = 0
while true:
    choose guess in 1..20
    tries += 1
    if guess == number: break
    reveal guess < number
";

/// Picks that match pay 1, and two heads are also played again.
const PENNIES: &str = "players 2
var won = 0
var rounds = 0
while true:
    rounds += 1
    1 secretly chooses a in [true, false]
    2 secretly chooses b in [true, false]
    if a == b: won += 1
    if not (a and b): break
";

/// The chart is [[1 + v, 0], [0, 1]], so v = (1 + v) / (2 + v).
const PENNIES_VALUE: f64 = 0.618_033_988_749_894_9;

#[test]
fn guessing_until_right_takes_as_long_as_a_balanced_tree_is_deep() {
    assert_near(proven(&format!("{GUESSING}minimize tries"))[0], -f64::from(1 + 2 * 2 + 3 * 4 + 4 * 8 + 5 * 5) / 20.0);
}

#[test]
fn guessing_wrong_on_purpose_has_no_limit() {
    let model = Model::new(&format!("{GUESSING}maximize tries"));
    let game = model.game();
    let Outcome::Unbounded { lead, round } = solve(&game) else { panic!() };
    let (before, after) = (replay(&game, &lead), replay(&game, &[lead, round].concat()));
    assert!(before.0 == after.0 && after.1[0] > before.1[0]);
}

#[test]
fn the_tiger_is_best_listened_for_until_one_side_is_ahead_by_some_number() {
    let text = "secret var tiger = d2
var score = 0
while true:
    choose door in 0..2
    if door > 0:
        score += -100 if door == tiger else 10
        break
    score -= 1
    reveal tiger if chance(85%) else 3 - tiger
maximize score";
    // This is the gambler's ruin, with a drift of 0.7 for each listening.
    let worth = |lead: i32| {
        let right = 1.0 / (1.0 + (0..lead).fold(1.0, |odds, _| odds * 15.0 / 85.0));
        10.0 * right - 100.0 * (1.0 - right) - f64::from(lead) * (2.0 * right - 1.0) / 0.7
    };
    assert_near(proven(text)[0], (0..20).map(worth).fold(f64::MIN, f64::max));
}

#[test]
fn a_secret_may_be_rolled_again_until_it_fits() {
    let text = "secret var a = d3\nsecret var b = a\nwhile b == a: b = d3\nreveal a\nchoose guess in 1..3\nmaximize guess == b";
    assert_near(proven(text)[0], 0.5);
}

#[test]
fn a_die_that_explodes_without_limit_is_played_well_but_not_proven() {
    let model = Model::new("secret var x = 1\nwhile d6 > 2: x += 1\nchoose guess in 1..3\nmaximize guess == x");
    let game = model.game();
    let Outcome::Unproven { policy, limit: Limit::Length, .. } = solve(&game) else { panic!() };
    assert!((mean_of_plays(&*policy, 10_000) - 1.0 / 3.0).abs() < 0.02);
}

#[test]
fn a_round_that_is_played_again_is_proven() {
    assert_near(proven(&format!("{PENNIES}maximize won if p == 1 else -won for p in Player"))[0], PENNIES_VALUE);
}

#[test]
fn a_round_that_counts_itself_for_ever_is_played_well_but_not_proven() {
    let score = "won + 1e-9 / rounds";
    let model = Model::new(&format!("{PENNIES}maximize {score} if p == 1 else -({score}) for p in Player"));
    let game = model.game();
    let Outcome::Unproven { policy, limit: Limit::Length, growth, .. } = solve(&game) else { panic!() };
    assert_eq!(growth[0].variable, "rounds");
    assert!((mean_of_plays(&*policy, 10_000) - PENNIES_VALUE).abs() < 0.03);
}

#[test]
fn dealing_again_on_a_tie_is_worth_what_one_deal_is_if_a_tie_pays_that() {
    let game = |on_a_tie: &str| {
        format!(
            "players 2
secret var won = 0.0
while true:
    secret var card = [d3 for p in Player]
    1 chooses bet in [true, false]
    2 chooses call in [true, false]
    if bet and not call: won = 1
    elif card[1] != card[2]: won = (2 if bet else 1) * (1 if card[1] > card[2] else -1)
    else: {on_a_tie}
    break
maximize won if p == 1 else -won for p in Player"
        )
    };
    let value = proven(&game("continue"))[0];
    assert_near(proven(&game(&format!("won = {value}")))[0], value);
}

#[test]
fn a_loser_who_would_put_off_the_end_for_ever_leaves_no_answer() {
    let text = "players 2\nwhile true:\n    2 secretly chooses yields in [true, false]\n    if yields: break
maximize 1 if p == 1 else -1 for p in Player";
    let model = Model::new(text);
    let game = model.game();
    let Err(Obstacle::Endless { path }) = weigh(&game, &Settings::default(), Default::default()) else { panic!() };
    assert!(matches!(replay(&game, &path).0, Pause::Choice { .. }));
}

#[test]
fn no_value_is_proven_while_a_player_could_put_off_the_end_for_ever() {
    let text = "players 2\nwhile true:\n    1 secretly chooses yields in [false, true]\n    if yields: break
maximize p == 2 for p in Player";
    assert!(matches!(solve(&Model::new(text).game()), Outcome::Equilibrium { value: 0.0, .. }));
}

#[test]
fn play_that_cannot_end_has_no_policy() {
    let model = Model::new("secret var x = d2\nwhile x > 0:\n    choose a in 1..2\nmaximize x");
    assert!(matches!(solve(&model.game()), Outcome::Infeasible { .. }));
}
