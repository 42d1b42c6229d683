//! Limits give the weaker label, and the odd corners of the interface give the right answer.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use minmaxer_game::{Branch, LONGEST_PLAY, Pause, Site};
use minmaxer_solve::{Finding, Limit, Progress, Settings, Trouble, Watch, best_play};

use crate::support::{CHOICE, Toy, exact_only, find, proven, search, span, unproven, until, within};

/// Forty choices of four, where no two plays meet. The best takes 3 every time, for 120.
fn thicket() -> Toy<3> {
    Toy::new(1, span(4), |[turn, path, latest], option, total| {
        (*turn, *path, *latest) = (*turn + 1, path.wrapping_mul(5).wrapping_add(option), option);
        total[0] += option as f64;
        until(*turn == 40)
    })
}

#[test]
fn work_is_counted_truly_and_hardly_overshot() {
    for work in [300, 5_000, 200_000] {
        let game = thicket();
        let searched = search(&game, &within(work)).unwrap();
        assert_eq!(searched.effort.steps, game.steps.load(Relaxed));
        assert!((work..work + 200).contains(&searched.effort.steps), "{work}: {:?}", searched.effort);
        assert_eq!(unproven(&game, searched.finding).1, Limit::Work);
    }
}

#[test]
fn out_of_memory_the_search_goes_on_and_says_what_grew() {
    let game = thicket();
    let finding = find(&game, &Settings { memory: 1 << 20, ..within(300_000) });
    let Finding::Unproven { growth, .. } = &finding else { panic!("{finding:?}") };
    let [path, latest] = &growth[..] else { panic!("{growth:?}") };
    assert_eq!((&*path.variable, &*latest.variable, latest.values), ("b", "c", 4));
    assert!(path.values > 1000);
    let (plan, limit) = unproven(&game, finding);
    assert_eq!((plan.results, limit), (vec![120.0], Limit::Memory));
}

#[test]
fn with_no_proof_in_reach_and_no_limit_the_search_still_ends() {
    let game = Toy::<0>::new(1, span(u64::MAX / 4), |_, option, total| {
        total[0] -= (option - 123_456_789_012).abs() as f64;
        Ok(Pause::End)
    });
    let (plan, limit) = unproven(&game, find(&game, &Settings::default()));
    assert_eq!((plan.branches, limit), (vec![Branch(123_456_789_012)], Limit::Memory));
}

#[test]
fn a_stop_gives_the_best_so_far() {
    let (game, stop) = (thicket(), AtomicBool::new(false));
    let report = |progress: &Progress<'_>| stop.store(progress.best.is_some(), Relaxed);
    let searched = best_play(&game, &Settings::default(), Watch { stop: &stop, report: &report }).unwrap();
    assert_eq!(unproven(&game, searched.finding).1, Limit::Stopped);
}

#[test]
fn a_stop_at_any_step_is_heeded_at_once_and_proves_nothing_false() {
    static STOP: AtomicBool = AtomicBool::new(false);
    for (modulus, stop_at) in [11, 1 << 40].into_iter().flat_map(|modulus| (1..900).map(move |step| (modulus, step))) {
        STOP.store(false, Relaxed);
        let steps = AtomicU64::new(0);
        // Every way on costs 1, and the only way out is from 9, three steps of 3 away.
        let game = Toy::new(1, span(4), move |[place, turn], option, total| {
            STOP.fetch_or(steps.fetch_add(1, Relaxed) + 1 == stop_at, Relaxed);
            if option == 0 || *turn == 12 {
                return Ok(if *place == 9 && option == 0 { Pause::End } else { Pause::DeadEnd });
            }
            (*place, *turn) = ((*place + option) % modulus, *turn + i64::from(modulus > 11));
            total[0] -= 1.0;
            Ok(CHOICE)
        });
        let searched = best_play(&game, &exact_only(), Watch { stop: &STOP, report: &|_| {} }).unwrap();
        assert!(searched.effort.steps <= stop_at + 8);
        if !matches!(searched.finding, Finding::Unproven { limit: Limit::Stopped, .. }) {
            assert_eq!(proven(searched.finding), (vec![3, 3, 3, 0], vec![-3.0], Some(false)));
        }
    }
}

#[test]
fn the_longest_play_is_allowed_and_no_longer() {
    let corridor = |length: usize| {
        Toy::new(1, span(1), move |[turn], _, total| {
            (*turn, total[0]) = (*turn + 1, total[0] + 1.0);
            until(*turn as usize == length)
        })
    };
    assert_eq!(proven(find(&corridor(LONGEST_PLAY), &exact_only())).1, [LONGEST_PLAY as f64]);
    let finding = find(&corridor(LONGEST_PLAY + 1), &exact_only());
    assert_eq!(finding, Finding::Unproven { best: None, limit: Limit::Length, growth: Vec::new() });
}

#[test]
fn a_wide_choice_that_merges_fits_in_little_memory() {
    let game = Toy::new(1, |[turn, _], out| out.set_span(0, if turn == 0 { 500_000 } else { 3 }), {
        |[turn, rest]: &mut [i64; 2], option, total: &mut [f64]| {
            total[0] += if *turn == 0 { (option / 1000) as f64 } else { -((*rest + option - 77).abs() as f64) };
            (*turn, *rest) = (*turn + 1, option % 100);
            until(*turn == 2)
        }
    });
    let finding = find(&game, &Settings { memory: 1 << 20, ..exact_only() });
    assert_eq!(proven(finding), (vec![499_075, 2], vec![499.0], Some(true)));
}

#[test]
fn an_interval_is_never_proven_or_infeasible() {
    let game = Toy::<0>::new(1, |_, out| out.set_interval(0.0, 1.0), |_, _, _| Ok(Pause::DeadEnd));
    let finding = find(&game, &exact_only());
    assert_eq!(finding, Finding::Unproven { best: None, limit: Limit::Continuous, growth: Vec::new() });
}

#[test]
fn with_no_results_any_allowed_play_is_proven() {
    let game = Toy::new(0, span(4), |[turn, path], option, _| {
        (*turn, *path) = (*turn + 1, 4 * *path + option);
        until(*turn == 30)
    });
    let (codes, results, tied) = proven(find(&game, &within(10_000)));
    assert_eq!((codes.len(), results, tied), (30, Vec::new(), None));
}

#[test]
fn luck_is_refused_with_the_way_to_it() {
    let game = Toy::<0>::new(1, span(3), |_, option, _| {
        Ok(if option == 2 { Pause::Luck { site: Site(4) } } else { Pause::End })
    });
    assert_eq!(search(&game, &Settings::default()), Err(Trouble::Luck { site: Site(4), path: vec![Branch(2)] }));
}

#[test]
fn legal_starts_are_kept_and_others_ignored() {
    let game = thicket();
    let starts = vec![vec![Branch(4); 40], vec![Branch(3); 41], vec![Branch(3); 39], vec![Branch(2); 40]];
    let (plan, _) = unproven(&game, find(&game, &Settings { starts, ..within(1) }));
    assert_eq!(plan.results, [80.0]);
}

#[test]
fn a_long_game_needs_memory_only_for_its_width() {
    const TURNS: usize = 2000;
    const PLACES: usize = 251;
    fn gain(turn: usize, place: usize) -> i64 {
        ((turn * 7919 + place * place) % 101) as i64
    }
    // Option 2 ends play, and pays best long before the last turn, so its path must outlast many prunings.
    let game = |prize: f64| {
        Toy::new(1, span(3), move |[turn, place], option, total| {
            if option == 2 {
                total[0] += if *turn == 100 { prize } else { 0.0 };
                return Ok(Pause::End);
            }
            (*turn, *place) = (*turn + 1, (*place * 2 + option) % PLACES as i64);
            total[0] += gain(*turn as usize, *place as usize) as f64;
            until(*turn == TURNS as i64)
        })
    };
    let best_over = |turns: usize| {
        let earlier = |later: Vec<i64>, turn: usize| -> Vec<i64> {
            let worth = |next: usize| gain(turn, next % PLACES) + later[next % PLACES];
            (0..PLACES).map(|place| worth(2 * place).max(worth(2 * place + 1))).collect()
        };
        (1..=turns).rev().fold(vec![0; PLACES], earlier)[0] as f64
    };
    // The whole history would take 2 MB.
    let settings = Settings { memory: 400_000, ..exact_only() };
    assert_eq!(proven(find(&game(0.0), &settings)).1, [best_over(TURNS)]);
    assert_eq!(proven(find(&game(1e6), &settings)).1, [best_over(100) + 1e6]);
}

#[test]
fn a_wide_choice_in_a_wide_layer_is_traced() {
    // The two numbers do not fit in 32 bits together.
    let list = |[turn, first, _]: [i64; 3], out: &mut minmaxer_game::Branches| {
        out.set_span(0, if turn == 0 || (turn == 1 && first == 69_000) { 70_000 } else { 1 });
    };
    let game = Toy::new(1, list, |[turn, first, second], option, total| {
        match *turn {
            0 => *first = option,
            1 => (*second, total[0]) = (option, -((option - 68_000).abs() as f64)),
            _ if *second % 1000 != 0 => return Ok(Pause::DeadEnd),
            _ => {}
        }
        *turn += 1;
        until(*turn == 12)
    });
    let (codes, ..) = proven(find(&game, &Settings { memory: 24 << 20, ..exact_only() }));
    assert_eq!(codes[..3], [69_000, 68_000, 0]);
}

#[test]
fn with_no_memory_and_no_options_the_search_still_ends() {
    let game = Toy::<0>::new(1, span(0), |_, _, _| Ok(Pause::End));
    let finding = find(&game, &Settings { memory: 0, ..within(1000) });
    assert_eq!(finding, Finding::Unproven { best: None, limit: Limit::Memory, growth: Vec::new() });
    assert_eq!(find(&game, &Settings::default()), Finding::Infeasible { example: Some(Vec::new()) });
}
