//! The number of threads changes nothing.

use minmaxer_game::{Fault, Game};
use minmaxer_solve::{Finding, Searched, Settings, Trouble};

use crate::support::{Toy, exact_only, proven, search, span, until, within};

const TURNS: i64 = 12;
const MODULUS: i64 = 30_011;

fn after(place: i64, option: i64) -> (i64, i64) {
    ((place * 7 + option * option + 1) % MODULUS, (place * 31 + option * 17) % 5)
}

/// Layers of many blocks, with much merging and many ties.
fn scramble(has_faults: bool) -> Toy<2> {
    Toy::new(1, span(5), move |[turn, place], option, total| {
        if has_faults && *turn == 7 && *place % 1000 == 999 {
            return Err(Fault::Mistake(*place as u32));
        }
        let (next, gain) = after(*place, option);
        (*turn, *place, total[0]) = (*turn + 1, next, total[0] + gain as f64);
        until(*turn == TURNS)
    })
}

fn on_any_threads(game: &dyn Game, settings: &Settings) -> Result<Searched, Trouble> {
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let [one, two, three] = [1, 2, 3].map(|threads| on(threads).install(|| search(game, settings)));
    assert_eq!(one, two);
    assert_eq!(one, three);
    one
}

#[test]
fn a_proof_is_the_same_and_matches_backward_induction() {
    let mut values = vec![vec![0; MODULUS as usize]];
    let worth = |later: &[i64], place, option| after(place, option).1 + later[after(place, option).0 as usize];
    for _ in 0..TURNS {
        let best = |place| (0..5).map(|option| worth(&values[0], place, option)).max().unwrap();
        values.insert(0, (0..MODULUS).map(best).collect());
    }
    let (mut place, mut codes, mut tied) = (0, Vec::new(), false);
    for pair in values.windows(2) {
        let best: Vec<i64> =
            (0..5).filter(|&option| worth(&pair[1], place, option) == pair[0][place as usize]).collect();
        (place, tied) = (after(place, best[0]).0, tied || best.len() > 1);
        codes.push(best[0]);
    }
    // The small memory forces merges before a layer is complete.
    for settings in [Settings::default(), exact_only(), Settings { memory: 4_600_000, ..exact_only() }] {
        let finding = on_any_threads(&scramble(false), &settings).unwrap().finding;
        assert_eq!(proven(finding), (codes.clone(), vec![values[0][0] as f64], Some(tied)));
    }
}

#[test]
fn a_search_cut_short_is_the_same() {
    for settings in [within(400_000), Settings { memory: 1 << 20, ..within(400_000) }] {
        let finding = on_any_threads(&scramble(false), &settings).unwrap().finding;
        assert!(matches!(finding, Finding::Unproven { best: Some(_), .. }), "{finding:?}");
    }
}

#[test]
fn a_graph_is_the_same() {
    let game = Toy::new(1, span(5), |[place], option, total| {
        let (next, cost) = after(*place, option);
        (*place, total[0]) = (next, total[0] - cost as f64);
        until(next == 12_345)
    });
    assert!(matches!(on_any_threads(&game, &Settings::default()).unwrap().finding, Finding::Proven { .. }));
}

#[test]
fn the_fault_is_the_same() {
    for settings in [Settings::default(), exact_only()] {
        assert!(matches!(on_any_threads(&scramble(true), &settings), Err(Trouble::Fault { .. })));
    }
}
