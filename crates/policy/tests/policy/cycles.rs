//! Hand-made games with cycles, whose values have closed forms.

use minmaxer_game::Branch;
use minmaxer_solve::{Obstacle, Outcome};

use crate::checking::{assert_near, choices, label, outcome, picks, proven};
use crate::tables::{Node, To, by_rule, choice, luck, table};

/// Each rung has a choice and then a roll for each option. A loss goes one rung down, except at the bottom.
fn ladder(steps: usize, rates: [f64; 2], each_game: &[f64], top: &[f64], number: usize) -> Node {
    let rung = number / 3;
    if number.is_multiple_of(3) {
        return choice(0, [(To::Node(number + 1), each_game), (To::Node(number + 2), each_game)]);
    }
    let (rate, down) = (rates[number % 3 - 1], To::Node(3 * rung.saturating_sub(1)));
    let (up, prize) = if rung + 1 == steps { (To::End, top) } else { (To::Node(3 * rung + 3), &[][..]) };
    luck([(rate, up, prize), (1.0 - rate, down, &[])])
}

fn mean_games(steps: usize, rate: f64) -> f64 {
    let for_each_rung = std::iter::successors(Some(1.0 / rate), |below| Some((1.0 + (1.0 - rate) * below) / rate));
    for_each_rung.take(steps).sum()
}

#[test]
fn a_slow_ladder_is_climbed_with_the_better_deck() {
    assert!((mean_games(24, 0.4) - 252_377.0).abs() < 1.0);
    for (steps, rates) in
        [(24, [0.3, 0.4]), (24, [0.4, 0.4]), (60, [0.3, 0.31]), (200, [0.2, 0.25]), (5000, [0.5, 0.55])]
    {
        let game = by_rule(1, 1, |number| ladder(steps, rates, &[-1.0], &[], number));
        assert_near(&proven(outcome(&game)).0, &[-mean_games(steps, rates[1])]);
        let game = by_rule(1, 1, |number| ladder(steps, [rates[1], rates[0]], &[1.0], &[], number));
        assert_near(&proven(outcome(&game)).0, &[mean_games(steps, rates[0])]);
    }
}

#[test]
fn a_second_term_breaks_ties_on_a_slow_ladder() {
    let game = by_rule(1, 2, |number| ladder(30, [0.3, 0.4], &[0.0, -1.0], &[1.0, 0.0], number));
    assert_near(&proven(outcome(&game)).0, &[1.0, -mean_games(30, 0.4)]);
}

#[test]
fn an_advantage_smaller_than_rounding_is_not_lost() {
    for steps in [10, 45, 300] {
        let game = by_rule(1, 1, |number| match number % 3 {
            0 => choice(0, [(To::End, &[0.5]), (To::Node(number), &[]), (To::Node(number + 1), &[])]),
            _ => ladder(steps, [0.3; 2], &[], &[1.0], number),
        });
        let (value, policy) = proven(outcome(&game));
        assert_near(&value, &[1.0]);
        assert!(choices(&game, &*policy).values().all(|choice| choice.0 == 2));
    }
}

#[test]
fn a_tied_loop_is_left_and_other_ties_go_to_the_first_option() {
    let nodes = [
        choice(0, [(To::Node(1), &[]), (To::End, &[1.0])]),
        choice(0, [(To::Node(1), &[]), (To::Node(0), &[]), (To::Node(2), &[])]),
        luck([(1.0, To::End, &[1.0]), (1.0, To::Node(0), &[])]),
    ];
    let game = table(1, 1, &nodes);
    let (value, policy) = proven(outcome(&game));
    assert_near(&value, &[1.0]);
    assert!([[1, 1], [0, 2], [1, 2]].contains(&picks(&game, &*policy, 2).try_into().unwrap()));
}

#[test]
fn with_no_score_any_policy_that_ends_will_do() {
    let nodes = [choice(0, [(To::Node(0), &[]), (To::DeadEnd, &[]), (To::End, &[])])];
    let game = table(1, 0, &nodes);
    let (value, policy) = proven(outcome(&game));
    assert_eq!((value, picks(&game, &*policy, 1)), (Vec::new(), vec![2]));
}

#[test]
fn a_fair_bet_that_can_be_repeated_has_no_limit() {
    let bet = |loss: f64| {
        [
            choice(0, [(To::End, &[]), (To::Node(1), &[])]),
            luck([(1.0, To::Node(0), &[1.0]), (1.0, To::Node(0), &[loss])]),
        ]
    };
    assert_eq!(label(&outcome(&table(1, 1, &bet(-1.0)))), "unbounded");
    assert_eq!(label(&outcome(&table(1, 1, &bet(-1.1)))), "proven [0.0]");
}

#[test]
fn a_later_term_has_no_limit_only_where_earlier_ones_allow() {
    let nodes = |prize: f64| {
        let farm = choice(0, [(To::Node(1), &[0.0, 1.0]), (To::End, &[1.0, 0.0])]);
        [choice(0, [(To::End, &[prize, 5.0]), (To::Node(1), &[0.0, 0.0])]), farm]
    };
    assert_eq!(label(&outcome(&table(1, 2, &nodes(2.0)))), "proven [2.0, 5.0]");
    let tied = nodes(1.0);
    let game = table(1, 2, &tied);
    let Ok(Outcome::Unbounded { lead, round }) = outcome(&game) else { panic!() };
    assert_eq!((lead, round), (vec![Branch(11)], vec![Branch(10)]));
}

#[test]
fn a_chase_has_a_value_only_if_the_catch_can_be_forced() {
    let hunter = choice(0, [(To::Node(0), &[]), (To::Node(1), &[])]);
    let cornered = [hunter.clone(), choice(1, [(To::End, &[1.0, 0.0])])];
    let game = table(2, 1, &cornered);
    let (value, policy) = proven(outcome(&game));
    assert_eq!((value, picks(&game, &*policy, 1)), (vec![1.0], vec![1]));
    let free = [hunter, choice(1, [(To::End, &[1.0, 0.0]), (To::Node(0), &[])])];
    assert!(matches!(outcome(&table(2, 1, &free)), Err(Obstacle::Endless { .. })));
}

#[test]
fn a_cycle_that_gains_has_a_value_if_both_can_end_it() {
    for (raider, sign) in [(0, 1.0), (1, -1.0)] {
        let gain = |amount: f64| [sign * amount, -sign * amount];
        let raid = choice(raider, [(To::End, &[]), (To::Node(1), &gain(1.0))]);
        // Paying 5 for peace at once is cheaper than doing so after more raids.
        let nodes = [raid, choice(1 - raider, [(To::Node(0), &[]), (To::End, &gain(5.0))])];
        let game = table(2, 1, &nodes);
        let (value, policy) = proven(outcome(&game));
        assert_eq!((value, picks(&game, &*policy, 2)), (vec![sign * 6.0], vec![1, 1]));
        let unending = [choice(raider, [(To::Node(1), &gain(1.0))]), nodes[1].clone()];
        assert!(matches!(outcome(&table(2, 1, &unending)), Err(Obstacle::Endless { .. })));
    }
}

/// Against value iteration, which settles quickly here since each turn has a good chance of progress.
#[test]
fn small_pig_matches_value_iteration() {
    const GOAL: usize = 15;
    let number =
        |rolling, active, own, other, total| (((total * GOAL + other) * GOAL + own) * 2 + active) * 2 + rolling;
    let game = by_rule(2, 1, |at: usize| {
        let (active, own, other, total) = (at / 2 % 2, at / 4 % GOAL, at / 4 / GOAL % GOAL, at / 4 / GOAL / GOAL);
        let pass = |banked| To::Node(number(0, 1 - active, other, banked, 0));
        match at % 2 {
            0 if total == 0 => choice(active as u32, [(To::Node(at + 1), &[])]),
            0 => choice(active as u32, [(To::Node(at + 1), &[]), (pass(own + total), &[])]),
            _ => luck([1, 2, 3, 4, 5, 6].map(|face| match face {
                1 => (1.0, pass(own), &[][..]),
                _ if own + total + face >= GOAL => (1.0, To::End, &[[1.0, 0.0], [0.0, 1.0]][active][..]),
                _ => (1.0, To::Node(number(0, active, own, other, total + face)), &[][..]),
            })),
        }
    });
    let mut wins = [[[0.0f64; GOAL]; GOAL]; GOAL];
    for _ in 0..200 {
        for (own, other, total) in (0..GOAL.pow(3)).map(|all| (all % GOAL, all / GOAL % GOAL, all / GOAL / GOAL)) {
            let after = |face| if own + total + face >= GOAL { 1.0 } else { wins[own][other][total + face] };
            let roll = (1.0 - wins[other][own][0] + (2..=6).map(after).sum::<f64>()) / 6.0;
            let hold = if total > 0 && own + total < GOAL { 1.0 - wins[other][own + total][0] } else { 0.0 };
            wins[own][other][total] = roll.max(hold);
        }
    }
    assert_near(&proven(outcome(&game)).0, &[wins[0][0][0]]);
}

/// Every cell of the ring is a cut, so this goes to the sparse solver whole.
#[test]
fn a_fair_walk_lasts_as_long_as_theory_says() {
    const WIDTH: usize = 400;
    let cell = |place: usize| if place == 0 || place == WIDTH { To::End } else { To::Node(2 * place) };
    let game = by_rule(2, 1, |number| match (number / 2, number % 2) {
        (0, _) => luck([(1.0, cell(100), &[])]),
        (place, 0) => {
            choice(place as u32 % 2, [(To::Node(number + 1), &[1.0, -1.0]), (To::Node(number + 1), &[3.0, -3.0])])
        }
        (place, _) => luck([(1.0, cell(place - 1), &[]), (1.0, cell(place + 1), &[])]),
    });
    // It takes 100 * 300 steps. Even and odd cells take turns, and it ends from an odd one.
    assert_near(&proven(outcome(&game)).0, &[15_000.0 * 3.0 + 15_000.0]);
}
