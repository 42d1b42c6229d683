//! Games that come back to a position.

use minmaxer_game::Pause;
use minmaxer_solve::{Finding, Settings};

use crate::support::{CHOICE, Toy, assert_round, exact_only, find, proven, search, span, until, within};

/// Option 0 goes on round a ring with these gains; option 1 ends play, but only where the ring starts.
fn ring(gains: &'static [f64]) -> Toy<1> {
    Toy::new(1, span(2), move |[place], option, total| match option {
        0 => {
            total[0] += gains[*place as usize];
            *place = (*place + 1) % gains.len() as i64;
            Ok(CHOICE)
        }
        _ => Ok(if *place == 0 { Pause::End } else { Pause::DeadEnd }),
    })
}

#[test]
fn a_round_that_breaks_even_on_paper_is_a_tie() {
    for gains in [&[0.1, 0.2, -0.3][..], &[100_000.1, 0.2, -100_000.0, -0.3], &[-0.3, 0.1, 0.2], &[0.0]] {
        for settings in [Settings::default(), exact_only()] {
            assert_eq!(proven(find(&ring(gains), &settings)), (vec![1], vec![0.0], Some(true)), "{gains:?}");
        }
    }
}

#[test]
fn a_round_that_loses_is_no_tie() {
    assert_eq!(proven(find(&ring(&[5.0, -5.001]), &exact_only())), (vec![1], vec![0.0], Some(false)));
}

#[test]
fn a_round_that_gains_a_little_is_unbounded() {
    let game = ring(&[5.0, -4.999_999]);
    let Finding::Unbounded { lead, round } = find(&game, &exact_only()) else { panic!("not unbounded") };
    assert_round(&game, &lead, &round);
}

#[test]
fn a_gaining_round_with_no_way_out_does_not_count() {
    let game = Toy::new(1, span(2), |[trapped], option, total| {
        total[0] += 1.0;
        let leaves = *trapped == 0 && option == 1;
        *trapped = 1;
        until(leaves)
    });
    assert_eq!(proven(find(&game, &Settings::default())), (vec![1], vec![1.0], Some(false)));
}

#[test]
fn a_round_that_raises_a_later_term_counts_only_on_a_best_path() {
    let game = |toll: f64| {
        Toy::new(2, span(2), move |[inside], option, total| {
            if option == 0 {
                total[0] -= if *inside == 0 { toll } else { 0.0 };
                total[1] += 1.0;
                *inside = 1;
            }
            until(option == 1)
        })
    };
    assert_eq!(proven(find(&game(1.0), &Settings::default())), (vec![1], vec![0.0, 0.0], Some(false)));
    assert!(matches!(find(&game(0.0), &Settings::default()), Finding::Unbounded { .. }));
}

#[test]
fn play_that_only_goes_round_is_infeasible() {
    let game = Toy::new(1, span(2), |[place], option, _| {
        *place = (*place + option) % 5;
        Ok(CHOICE)
    });
    assert_eq!(find(&game, &Settings::default()), Finding::Infeasible { example: None });
}

#[test]
fn a_walk_across_a_grid_visits_each_cell_about_once() {
    const SIDE: i64 = 150;
    let game = Toy::new(1, span(4), |[x, y], way, total| {
        let (across, down) = [(1, 0), (0, 1), (-1, 0), (0, -1)][way as usize];
        (*x, *y) = ((*x + across).clamp(0, SIDE - 1), (*y + down).clamp(0, SIDE - 1));
        total[0] -= 1.0;
        until(*x + *y == 2 * SIDE - 2)
    });
    let searched = search(&game, &exact_only()).unwrap();
    assert_eq!(searched.effort.positions as i64, SIDE * SIDE - 1);
    assert!(searched.effort.steps as i64 <= 5 * SIDE * SIDE, "{:?}", searched.effort);
    let across_then_down = [[0; SIDE as usize - 1], [1; SIDE as usize - 1]].concat();
    assert_eq!(proven(searched.finding), (across_then_down, vec![2.0 - 2.0 * SIDE as f64], Some(true)));
}

#[test]
fn a_gaining_round_is_found_among_endless_positions() {
    // Option 0 idles for a point, 1 ends play once it is long enough, and the others lead ever further away.
    let game = Toy::new(1, span(30), |[path, length], option, total| {
        total[0] += f64::from(option == 0 && *length > 8);
        if option > 1 {
            (*path, *length) = (path.wrapping_mul(31).wrapping_add(option), *length + 1);
        }
        Ok(if option != 1 {
            CHOICE
        } else if *length > 8 {
            Pause::End
        } else {
            Pause::DeadEnd
        })
    });
    let Finding::Unbounded { lead, round } = find(&game, &within(1_000_000)) else { panic!("not unbounded") };
    assert_round(&game, &lead, &round);
}

#[test]
fn positions_that_recur_without_loops_need_not_all_fit() {
    // Each step along a road costs 1. Early on, option 1 skips ahead, so each position lies in several layers.
    const LENGTH: i64 = 2000;
    let game = Toy::new(1, span(2), |[distance, recent], option, total| {
        (*distance, *recent) = (*distance + 1 + option * i64::from(*distance < 6), (*recent * 2 + option) % 32);
        total[0] -= 1.0;
        until(*distance >= LENGTH)
    });
    let finding = find(&game, &Settings { memory: 1_000_000, ..exact_only() });
    assert_eq!(proven(finding), ([&[0, 1, 1, 1][..], &[0; 1993]].concat(), vec![-1997.0], Some(true)));
}
