//! Games that break what the solvers assume. None may get an answer.

use std::sync::atomic::{AtomicU64, Ordering};

use minmaxer::Options;
use minmaxer::game::{Fault, Game, LUCK, Pause, Rules, Shape, Site, choice, shape};

use super::{even, verdict, written};
use crate::assert_says;

/// Its only step does this.
fn one_step(shape: Shape, gain: f64, pause: Result<Pause, Fault>) -> impl Game {
    written(
        shape,
        choice(0),
        |_| even([7]),
        move |_, _, gains| {
            gains[0] = gain;
            pause
        },
    )
}

#[test]
fn a_wrong_shape_is_refused_at_once() {
    for (shape, phrase) in [
        (shape(1, 2).with_results(1), "has 1 for 2"),
        (shape(1, 1).with_results(0), "has 0 for 1"),
        (shape(1, 0), "from 1 to 255 players"),
        (shape(usize::MAX, 1), "at most 1048576 bytes"),
        (shape(1, 1).with_sites([]), "`Site(0)`, and the shape has 0"),
    ] {
        assert_says(&verdict(&one_step(shape, 0.0, Ok(Pause::End))).unwrap_err(), &[phrase]);
    }
}

#[test]
fn a_wrong_step_is_reported_with_the_way_there() {
    for (gain, pause, phrase) in [
        (f64::NAN, Ok(Pause::End), "`gains[0]` is NaN"),
        (0.0, Ok(choice(2)), "`Player(2)` is to choose"),
        (0.0, Ok(Pause::Luck { site: Site(3) }), "`Site(3)`"),
        (0.0, Ok(Pause::DeadEnd), "dead end"),
        (0.0, Err(Fault::Mistake(42)), "Fault::Mistake(42)"),
    ] {
        assert_says(&verdict(&one_step(shape(1, 2), gain, pause)).unwrap_err(), &[phrase, "branches [7]"]);
    }
}

#[test]
fn wrong_weights_are_reported() {
    for (weight, phrase) in [(-1.0, "weighs -1"), (f64::NAN, "weighs NaN"), (0.0, "no outcome that can happen")] {
        let game = written(shape(0, 1), LUCK, move |_| vec![(0, weight)], |_, _, _| Ok(Pause::End));
        assert_says(&verdict(&game).unwrap_err(), &[phrase]);
    }
}

#[test]
fn state_outside_the_position_is_noticed() {
    let calls = AtomicU64::new(0);
    let game = written(
        shape(0, 1),
        choice(0),
        |_| even(0..2),
        |_, _, gains| {
            gains[0] = (calls.fetch_add(1, Ordering::Relaxed) % 7) as f64;
            Ok(Pause::End)
        },
    );
    assert_says(&verdict(&game).unwrap_err(), &["went two ways"]);
}

#[test]
fn a_rare_fault_is_found_by_solving_and_by_every_bot() {
    // Only sixteen ones in a row lead to it, which the search is drawn to.
    let game = written(
        shape(2, 1),
        choice(0),
        |_| even(0..2),
        |at, branch, gains| {
            (at[0], at[1], gains[0]) = (at[0] + 1, at[1] + branch as u8, branch as f64);
            if at[1] == 16 { Err(Fault::Mistake(1)) } else { Ok(if at[0] == 16 { Pause::End } else { choice(0) }) }
        },
    );
    let (rules, ones) = (Rules::new(&game).unwrap(), ["1"; 16].join(", "));
    assert_says(&rules.solve(&Options::new()).unwrap_err(), &[&ones]);
    assert_says(&rules.playtest(&Options::new().games(2_000_000)).unwrap_err(), &[&ones]);
    assert_says(&rules.playtest(&Options::new().bots(["mcts"])).unwrap_err(), &["Mistake(1)", "imagined"]);
}

#[test]
fn a_dead_end_is_counted_before_luck_and_a_mistake_after() {
    let game =
        |first| written(shape(0, 1), first, |_| even(0..2), |_, at, _| Ok([Pause::End, Pause::DeadEnd][at as usize]));
    let playtest = Rules::new(&game(choice(0))).unwrap().playtest(&Options::new()).unwrap();
    assert!(playtest.dead_ends.abs_diff(500) < 64 && playtest.results[0].games + playtest.dead_ends == 1_000);
    assert_says(&verdict(&game(LUCK)).unwrap_err(), &["dead end", "[1]"]);
    assert_says(&Rules::new(&game(LUCK)).unwrap().playtest(&Options::new()).unwrap_err(), &["dead end", "[1]"]);
}

#[test]
fn where_best_play_means_nothing_the_question_is_refused() {
    let unopposed = written(
        shape(0, 2),
        choice(0),
        |_| even(0..2),
        |_, branch, gains| {
            gains.fill(branch as f64);
            Ok(Pause::End)
        },
    );
    // Whoever ends it loses.
    let stalling = written(
        shape(1, 2),
        choice(0),
        |_| even(0..2),
        |at, branch, gains| {
            at[0] = 1 - at[0];
            gains[usize::from(at[0])] = branch as f64;
            Ok(if branch == 0 { choice(at[0].into()) } else { Pause::End })
        },
    );
    let three = one_step(shape(0, 3), 0.0, Ok(Pause::End));
    let games: [(&dyn Game, &str); 3] =
        [(&unopposed, "[1.0, 1.0] after [1]"), (&stalling, "for ever"), (&three, "has 3")];
    for (game, phrase) in games {
        let failure = verdict(game).unwrap_err();
        assert!(failure.is_refusal);
        assert_says(&failure, &[phrase]);
    }
}

#[test]
fn options_that_cannot_be_met_are_mistakes() {
    let game = one_step(shape(0, 2), 0.0, Ok(Pause::End));
    for (options, phrase) in [
        (Options::new().bots(["radnom"]), "did you mean `random`?"),
        (Options::new().bots(["random"; 3]), "the game seats 2"),
        (Options::new().set("goal", 5), "no parameter `goal`"),
        (Options::new().games(0), "at least one game"),
    ] {
        assert_says(&Rules::new(&game).unwrap().playtest(&options).unwrap_err(), &[phrase]);
    }
}
