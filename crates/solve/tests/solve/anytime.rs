//! The anytime search on games that are too large to prove, but whose best play is known.

use minmaxer_game::{Branch, Game, Pause};
use minmaxer_solve::{Limit, Settings};

use crate::support::{CHOICE, Toy, find, span, unproven, until, within};

/// The first result that each of a few seeds reaches, with too little memory for the exact search to help.
fn scores(game: &dyn Game, work: u64) -> [f64; 3] {
    [0, 1, 2].map(|seed| unproven(game, find(game, &Settings { seed, memory: 4 << 20, ..within(work) })).0.results[0])
}

#[test]
fn a_tour_of_points_on_a_circle_goes_round_it() {
    const POINTS: i64 = 30;
    let list = |[visited, _]: [i64; 2], out: &mut minmaxer_game::Branches| {
        (1..POINTS).filter(|point| visited >> point & 1 == 0).for_each(|point| out.push(Branch(point), 1.0));
    };
    let chord = |a: i64, b: i64| 2.0 * libm::sin(std::f64::consts::PI * (7 * (a - b)) as f64 / POINTS as f64).abs();
    // The length counts only at the end, so that ranking by gain so far is no help.
    let game = Toy::new(1, move |[visited, here, _], out| list([visited, here], out), {
        move |[visited, here, length]: &mut [i64; 3], point, total: &mut [f64]| {
            *length += (1e6 * chord(*here, point)) as i64;
            (*visited, *here) = (*visited | 1 << point, point);
            let is_over = i64::from(visited.count_ones()) == POINTS - 1;
            total[0] -= if is_over { *length as f64 / 1e6 + chord(point, 0) } else { 0.0 };
            until(is_over)
        }
    });
    let perimeter = POINTS as f64 * 2.0 * libm::sin(std::f64::consts::PI / POINTS as f64);
    assert!(scores(&game, 1_000_000).iter().all(|score| (score + perimeter).abs() < 1e-3));
}

#[test]
fn an_investment_is_made_early_and_then_reaped() {
    // Investing for k of 100 turns and then reaping gives k * (100 - k). Options past 1 only waste a turn.
    let game = Toy::new(1, span(5), |[turn, mines, path], option, total| {
        total[0] += if option == 1 { *mines as f64 } else { 0.0 };
        (*turn, *mines, *path) =
            (*turn + 1, *mines + i64::from(option == 0), path.wrapping_mul(7).wrapping_add(option));
        until(*turn == 100)
    });
    assert_eq!(scores(&game, 1_000_000), [2500.0; 3]);
}

#[test]
fn wide_amounts_meet_a_tight_requirement() {
    // The two limits cross at (3000, 1000), and at no other corner is the sum as large.
    let game = Toy::new(1, span(1_000_001), |[turn, first], amount, total| {
        total[0] += amount as f64;
        if *turn == 0 {
            (*turn, *first) = (1, amount);
            return Ok(CHOICE);
        }
        Ok(if 2 * *first + amount <= 7000 && *first + 3 * amount <= 6000 { Pause::End } else { Pause::DeadEnd })
    });
    assert_eq!(scores(&game, 500_000), [4000.0; 3]);
}

#[test]
fn reals_are_refined() {
    let game = Toy::new(
        1,
        |_, out| out.set_interval(-10.0, 10.0),
        |[turn, first], code, total| {
            if *turn == 0 {
                (*turn, *first) = (1, code);
                return Ok(CHOICE);
            }
            let (x, y) = (Branch(*first).real(), Branch(code).real());
            total[0] -= [x + y - 1.0, x - 2.0 * y - 0.1].iter().map(|miss| miss * miss).sum::<f64>();
            Ok(Pause::End)
        },
    );
    let (plan, limit) = unproven(&game, find(&game, &within(300_000)));
    let misses = [plan.branches[0].real() - 0.7, plan.branches[1].real() - 0.3];
    assert!(misses.iter().all(|miss| miss.abs() < 1e-5), "{misses:?}");
    assert_eq!(limit, Limit::Continuous);
}

#[test]
fn queens_are_placed_among_many_dead_ends() {
    const SIDE: i64 = 28;
    let list = |[columns, left, right]: [i64; 3], out: &mut minmaxer_game::Branches| {
        let free = (0..SIDE).filter(|column| (columns | left | right) >> column & 1 == 0);
        free.for_each(|column| out.push(Branch(column), 1.0));
    };
    let game = Toy::new(1, list, |[columns, left, right], column, total| {
        let queen = 1 << column;
        (*columns, *left, *right) = (*columns | queen, (*left | queen) << 1, (*right | queen) >> 1);
        total[0] += 1.0;
        until(i64::from(columns.count_ones()) == SIDE)
    });
    assert_eq!(scores(&game, 100_000), [SIDE as f64; 3]);
}

#[test]
fn gold_is_saved_up_and_spent_as_soon_as_it_pays() {
    const TURNS: i64 = 300;
    fn price(mines: i64) -> i64 {
        20 + 9 * mines
    }
    let list = |[_, gold, mines, _]: [i64; 4], out: &mut minmaxer_game::Branches| {
        out.push(Branch(0), 1.0);
        (gold >= price(mines)).then(|| out.push(Branch(1), 1.0));
    };
    let game = Toy::new(1, list, |[turn, gold, mines, path], buys, total| {
        *gold += 1 + *mines + buys - buys * price(*mines);
        (*turn, *mines, *path) = (*turn + 1, *mines + buys, path.wrapping_mul(3).wrapping_add(buys));
        total[0] += if *turn == TURNS { *gold as f64 } else { 0.0 };
        until(*turn == TURNS)
    });
    // Buying sooner is never worse, so only the number of mines is open.
    let outcome = |wanted: i64| {
        let turn = |(gold, mines): (i64, i64), _| {
            let buys = i64::from(mines < wanted && gold >= price(mines));
            (gold + 1 + mines + buys - buys * price(mines), mines + buys)
        };
        (0..TURNS).fold((0, 0), turn).0
    };
    assert_eq!(scores(&game, 1_000_000), [(0..TURNS).map(outcome).max().unwrap() as f64; 3]);
}
