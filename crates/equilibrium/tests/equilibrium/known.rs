//! Games whose values are published, or easy to work out by hand.

use minmaxer_game::{Branches, Game, Pause};
use minmaxer_solve::{Obstacle, Outcome, Settings};

use crate::model::{Model, assert_near, policy, proven, replay, solve, weigh};
use crate::tree::Tree;

/// The policy's weights at the first choice, which must come before any luck.
fn opening(text: &str) -> Vec<(i64, f64)> {
    let model = Model::new(text);
    let game = model.game();
    let (outcome, mut taken) = (solve(&game), Branches::default());
    let mut at = vec![0; policy(&outcome).shape().size];
    policy(&outcome).start(&mut at, &mut vec![0.0; game.shape().results]).unwrap();
    policy(&outcome).branches(&at, &mut taken).unwrap();
    (0..taken.count()).map(|index| (taken.get(index).0, taken.weight(index))).collect()
}

#[test]
fn kuhn_poker_costs_the_first_player_one_eighteenth() {
    assert_near(proven(include_str!("../../../../examples/kuhn_poker.game"))[0], -1.0 / 18.0);
}

#[test]
fn leduc_holdem_has_its_published_value() {
    let model = Model::new(include_str!("models/leduc.game"));
    let game = model.game();
    let outcome = solve(&game);
    let (value, least, most) = match outcome {
        Outcome::Proven { ref value, .. } => (value[0], value[0], value[0]),
        Outcome::Equilibrium { value, least, most, limit: None, .. } => (value, least, most),
        _ => panic!("not solved"),
    };
    assert!((value + 0.0856).abs() < 1e-4 && most - least < 26e-5, "{least} {value} {most}");
    let tree = Tree::grow(&game, policy(&outcome), usize::MAX).unwrap();
    assert_near(tree.best_reply(0)[0], most);
    assert_near(tree.best_reply(1)[0], least);
    tree.check_worths();
}

#[test]
fn goofspiel_is_fair() {
    assert_eq!(proven(include_str!("models/goofspiel.game")), [0.0]);
}

#[test]
fn one_player_cannot_read_a_secret_but_may_reason_about_it() {
    assert_near(proven("secret var prize = d3\nchoose guess in 1..3\nmaximize guess == prize")[0], 1.0 / 3.0);
    let monty_hall = "secret var prize = d3\nchoose first in 1..3
reveal pick(1..3, [door != prize and door != first for door in 1..3])
choose second in 1..3\nmaximize second == prize";
    assert_near(proven(monty_hall)[0], 2.0 / 3.0);
}

#[test]
fn mastermind_with_three_pegs_of_three_colors_takes_73_guesses_for_its_27_codes() {
    assert_near(proven(include_str!("models/mastermind.game"))[0], -73.0 / 27.0);
}

#[test]
fn with_unequal_stakes_each_sign_is_played_as_often_as_the_other_two_are_worth() {
    // Rock wins 3, paper 1 and scissors 2. The fourth sign loses to all of them.
    let text = "players 2
1 secretly chooses a in 1..4
2 secretly chooses b in 1..4
func won(x, y): return ([3, 1, 2, 0][x] if (x - y) mod 3 == 1 and y < 4 else 0) + (x < 4 and y == 4)
maximize (won(a, b) - won(b, a)) * (1 if p == 1 else -1) for p in Player";
    assert_eq!(proven(text), [0.0]);
    let mix = opening(text);
    assert_eq!(mix.iter().map(|option| option.0).collect::<Vec<_>>(), [1, 2, 3]);
    mix.iter().zip([2.0, 3.0, 1.0]).for_each(|(option, sixths)| assert_near(option.1, sixths / 6.0));
}

#[test]
fn later_terms_break_one_players_ties() {
    let value = proven("secret var prize = d3\nchoose guess in 1..3\nmaximize guess == prize, guess mod 3");
    assert_near(value[0], 1.0 / 3.0);
    assert_near(value[1], 2.0);
}

#[test]
fn a_dead_end_before_any_luck_is_only_not_allowed() {
    let text = "choose a in 1..3\nrequire a != 3\nchoose b in 1..2 where a == 1\nsecret var x = d2\nmaximize a + b + x";
    assert_near(proven(text)[0], 4.5);
    assert_eq!(opening(text), [(1, 1.0)]);
    let model = Model::new("1 secretly chooses a in 1..3\nrequire a > 3\nmaximize a");
    let game = model.game();
    let Outcome::Infeasible { example: Some(path) } = solve(&game) else { panic!() };
    assert_eq!(replay(&game, &path).0, Pause::DeadEnd);
}

#[test]
fn any_other_dead_end_is_a_mistake() {
    let after_luck = "secret var x = d3\nchoose a in 1..3\nrequire a != x\nmaximize a";
    let among_two = "players 2\n1 secretly chooses a in 1..3\nrequire a != 2\nmaximize 0 for p in Player";
    for model in [after_luck, among_two].map(Model::new) {
        let game = model.game();
        let Err(Obstacle::DeadEnd { path }) = weigh(&game, &Settings::default(), Default::default()) else { panic!() };
        assert_eq!(replay(&game, &path).0, Pause::DeadEnd);
    }
}

#[test]
fn players_who_are_not_opposed_are_shown_two_plays() {
    let at_the_end = "players 2\n1 secretly chooses a in 1..2\n2 secretly chooses b in 1..2
maximize (a * b if p == 1 else -a - b) for p in Player";
    let on_the_way = "players 2\nsecret var won = 0\nfor round in 1..3:\n    1 secretly chooses a in 1..2\n    won += a
2 chooses b in 1..2\nmaximize (won + b if p == 1 else -b) for p in Player";
    for model in [at_the_end, on_the_way].map(Model::new) {
        let game = model.game();
        let Err(Obstacle::NotOpposed { plays }) = weigh(&game, &Settings::default(), Default::default()) else {
            panic!()
        };
        let [first, second] = plays.map(|path| replay(&game, &path));
        assert_eq!([first.0, second.0], [Pause::End; 2]);
        assert_ne!(first.1.iter().sum::<f64>(), second.1.iter().sum::<f64>());
    }
}

#[test]
fn a_model_needs_no_score_and_no_choice() {
    assert_eq!(proven("secret var x = d3\nchoose a in 1..3"), []);
    assert_eq!(proven("players 2\n1 secretly chooses a in 1..2\n2 chooses b in 1..2"), []);
    assert_near(proven("secret var x = 20d6\nmaximize x")[0], 70.0);
    assert_eq!(proven("secret var x = 4\nmaximize x"), [4.0]);
}
