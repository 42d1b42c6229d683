//! Values from theory, from closed forms, and from the same game as a model.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use minmaxer::game::{Branch, Game, LUCK, Pause, Rules, Verdict, choice, shape};
use minmaxer::{Limit, Options, Stopped};

use super::nim::Nim;
use super::{assert_covers, assert_proven, even, verdict, written};

/// `examples/pig.game`. A position is both banks, the turn's total, the active seat, and whether the die is in the air.
fn pig(goal: u8) -> impl Game {
    let branches = |at: &[u8]| if at[4] == 1 { even(1..=6) } else { even(0..=i64::from(at[2] > 0)) };
    written(shape(5, 2), choice(0), branches, move |at, branch, gains| {
        let active = usize::from(at[3]);
        match (std::mem::take(&mut at[4]), branch) {
            (0, 0) => at[4] = 1,
            (0, _) => (at[active], at[2], at[3]) = (at[active] + at[2], 0, 1 - at[3]),
            (_, 1) => (at[2], at[3]) = (0, 1 - at[3]),
            (_, face) => at[2] += face as u8,
        }
        if at[active] + at[2] >= goal {
            gains[active] = 1.0;
            return Ok(Pause::End);
        }
        Ok(if at[4] == 1 { LUCK } else { choice(at[3].into()) })
    })
}

/// Ten turns, each paying the number that is chosen times the turn's own, as it goes.
fn ladder(players: usize) -> impl Game {
    written(
        shape(1, players),
        choice(0),
        |_| even(0..=2),
        move |at, branch, gains| {
            gains[usize::from(at[0]) % players] += (branch * i64::from(at[0] + 1)) as f64;
            at[0] += 1;
            Ok(if at[0] == 10 { Pause::End } else { choice(u32::from(at[0]) % players as u32) })
        },
    )
}

#[test]
fn nim_follows_boutons_theorem() {
    for heaps in [[1, 2, 3], [1, 2, 4], [2, 2, 0], [0, 0, 1], [2, 4, 6], [2, 5, 6]] {
        let wins = heaps[0] ^ heaps[1] ^ heaps[2] != 0;
        assert_proven(&verdict(&Nim::new(heaps)).unwrap(), &[wins.into()]);
    }
}

#[test]
fn pig_with_its_cycles_agrees_with_the_model() {
    let model = crate::solved(&crate::example("pig"), Options::new().set("goal", 12));
    let (game, value) = (pig(12), model.verdict.policy().unwrap().terms[0]);
    let rules = Rules::new(&game).unwrap();
    assert_proven(&rules.solve(&Options::new()).unwrap().verdict, &[value]);
    assert_covers(rules.playtest(&Options::new().bots(["best"]).games(4_000)).unwrap().results[0], value);
}

#[test]
fn a_lone_player_without_luck_gets_a_plan() {
    let game = ladder(1);
    let rules = Rules::new(&game).unwrap();
    let solution = rules.solve(&Options::new()).unwrap();
    assert_proven(&solution.verdict, &[110.0]);
    assert_eq!(solution.plan().unwrap(), [Branch(2); 10]);
    assert_eq!(solution.moves_after(&[Branch(2)]).unwrap(), [(Branch(2), 1.0)]);
    for (history, phrase) in [(&[Branch(1)][..], "no move"), (&[Branch(7)], "7 is not"), (&[Branch(2); 10], "nobody")] {
        crate::assert_says(&solution.moves_after(history).unwrap_err(), &[phrase]);
    }
    assert_eq!(rules.playtest(&Options::new().bots(["best"]).games(3)).unwrap().results[0].mean, 110.0);
}

#[test]
fn weights_need_not_add_to_one_and_those_of_options_mean_nothing() {
    // Take 1, or gamble on 0 and 4 at odds of 10 to 30. The outcome that cannot happen would be a dead end.
    let branches =
        |at: &[u8]| if at[0] == 0 { vec![(1, 9.0), (-1, 0.0)] } else { vec![(0, 10.0), (9, 0.0), (4, 30.0)] };
    let game = written(shape(1, 1), choice(0), branches, |at, branch, gains| {
        (at[0], gains[0]) = (1, branch.max(0) as f64);
        Ok(if branch == 9 {
            Pause::DeadEnd
        } else if branch < 0 {
            LUCK
        } else {
            Pause::End
        })
    });
    assert_proven(&verdict(&game).unwrap(), &[3.0]);
    assert_covers(Rules::new(&game).unwrap().playtest(&Options::new()).unwrap().results[0], 2.0);
}

#[test]
fn equal_bytes_with_different_choosers_stay_apart() {
    // A coin says who chooses the first player's score, from 0 or 1, and the position does not record it.
    let game = written(
        shape(1, 2),
        LUCK,
        |_| even(0..=1),
        |at, branch, gains| {
            if std::mem::replace(&mut at[0], 1) == 0 {
                return Ok(choice(branch as u32));
            }
            gains.copy_from_slice(&[branch as f64, -branch as f64]);
            Ok(Pause::End)
        },
    );
    assert_proven(&verdict(&game).unwrap(), &[0.5]);
}

#[test]
fn a_false_promise_of_carried_bytes_is_not_believed() {
    // Two dice, whose product is the score.
    let mut game = written(
        shape(16, 1),
        LUCK,
        |_| even(1..=6),
        |at, face, gains| {
            gains[0] = f64::from(at[8]) * face as f64;
            Ok(if std::mem::replace(&mut at[8], face as u8) == 0 { LUCK } else { Pause::End })
        },
    );
    game.shape.sites[0].carried = vec![8..16, 90..99];
    game.shape.sites[0].next = [0, 5].map(minmaxer::game::Site).into();
    assert_proven(&verdict(&game).unwrap(), &[12.25]);
}

#[test]
fn later_results_break_ties_for_each_player() {
    let game = written(
        shape(0, 2).with_results(4),
        choice(1),
        |_| even([5, 3, 4]),
        |_, branch, gains| {
            gains.copy_from_slice(&[1.0, branch as f64, -1.0, -branch as f64]);
            Ok(Pause::End)
        },
    );
    assert_proven(&verdict(&game).unwrap(), &[1.0, 3.0]);
}

#[test]
fn a_loop_is_unbounded_if_it_pays_and_infeasible_if_it_has_no_exit() {
    let looping = |options: i64, pay: f64| {
        let game = written(
            shape(0, 1),
            choice(0),
            move |_| even(0..options),
            move |_, branch, gains| {
                gains[0] = pay;
                Ok(if branch == 0 { choice(0) } else { Pause::End })
            },
        );
        verdict(&game).unwrap()
    };
    assert!(matches!(looping(2, 1.0), Verdict::Unbounded { round, .. } if round == [Branch(0)]));
    assert_proven(&looping(2, -1.0), &[-1.0]);
    assert_eq!(looping(1, 1.0), Verdict::Infeasible);
}

#[test]
fn a_search_that_is_cut_short_says_so() {
    let (game, options) = (pig(20), Options::new().work(50));
    let stopped = options.clone().stop_on(Arc::new(AtomicBool::new(true)));
    let rules = Rules::new(&game).unwrap();
    assert!(matches!(rules.solve(&stopped).unwrap().verdict, Verdict::Sampled { limit: Limit::Interrupted, .. }));
    assert!(matches!(rules.solve(&options).unwrap().verdict, Verdict::Sampled { limit: Limit::Work, .. }));
    let playtest = rules.playtest(&stopped).unwrap();
    assert_eq!((playtest.games, playtest.stopped, playtest.results.len()), (0, Stopped::Interrupted, 0));

    let wide = written(
        shape(9, 1),
        choice(0),
        |_| even(0..10),
        |at, branch, gains| {
            at[0] += 1;
            (at[usize::from(at[0])], gains[0]) = (branch as u8, branch as f64);
            Ok(if at[0] == 8 { Pause::End } else { choice(0) })
        },
    );
    let (rules, options) = (Rules::new(&wide).unwrap(), options.work(3_000));
    assert!(matches!(rules.solve(&options).unwrap().verdict, Verdict::BestFound { limit: Limit::Work, .. }));
    assert!(rules.playtest(&options.bots(["best"]).games(1)).unwrap().warnings[0].message.contains("cut short"));
}

#[test]
fn mcts_counts_gains_that_come_along_the_way_for_any_number_of_players() {
    let game = ladder(3);
    let options = Options::new().bots(["random", "mcts:300", "random"]).games(60);
    let playtest = Rules::new(&game).unwrap().playtest(&options).unwrap();
    // The second seat has turns 2, 5 and 8, for 30 at best and 15 at random.
    assert!(playtest.results[1].mean > 28.0, "{playtest:?}");
    assert_covers(playtest.results[0], 22.0);
    assert_eq!((playtest.choices.unwrap().mean, playtest.choices.unwrap().stderr), (10.0, None));
}

#[test]
fn threads_change_nothing_and_seeds_do() {
    let game = pig(10);
    let (rules, options) =
        (Rules::new(&game).unwrap(), Options::new().bots(["best", "mcts:10"]).rotate(true).games(150));
    let [one, three] = [1, 3].map(|threads| rules.playtest(&options.clone().threads(threads)).unwrap());
    assert_eq!(one, three);
    assert_ne!(one, rules.playtest(&options.seed(2)).unwrap());
}

#[test]
fn rotation_gives_each_bot_each_seat() {
    let game = written(
        shape(0, 2),
        choice(0),
        |_| even([0]),
        |_, _, gains| {
            gains[0] = 1.0;
            Ok(Pause::End)
        },
    );
    let rules = Rules::new(&game).unwrap();
    for (rotates, expected) in [(false, 1.0), (true, 0.5)] {
        let playtest = rules.playtest(&Options::new().bots(["best", "random"]).rotate(rotates).games(10)).unwrap();
        assert!((playtest.bots[0].1.mean - expected).abs() < 1e-12 && playtest.results[0].mean == 1.0);
    }
}
