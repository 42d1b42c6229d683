//! Generated mazes against the oracle.

use minmaxer_game::{Fault, Pause};
use minmaxer_solve::{Finding, Settings, Trouble};

use crate::maze::{Maze, Recipe};
use crate::oracle::{Truth, brute_force, by_horizons, can_fault};
use crate::support::{assert_round, exact_only, find, replay, search, within};

/// Checks the examples in a finding, and puts it in the oracle's terms.
fn claim(maze: &Maze, finding: Finding) -> Option<Truth> {
    match finding {
        Finding::Proven { plan, tied } => {
            let played = replay(maze, &plan.branches);
            assert_eq!((played.pause, &played.results), (Ok(Pause::End), &plan.results));
            let codes = plan.branches.iter().map(|branch| branch.0).collect();
            let results = plan.results.iter().map(|result| (result / maze.unit).round() as i64).collect();
            Some(Truth::Best { codes, results, tied: tied.unwrap() })
        }
        Finding::Infeasible { example } => {
            assert!(example.is_none_or(|example| replay(maze, &example).pause == Ok(Pause::DeadEnd)));
            Some(Truth::Infeasible)
        }
        Finding::Unbounded { lead, round } => {
            assert_round(maze, &lead, &round);
            Some(Truth::Unbounded)
        }
        Finding::Unproven { best, .. } => {
            if let Some(plan) = best {
                let played = replay(maze, &plan.branches);
                assert_eq!((played.pause, played.results), (Ok(Pause::End), plan.results));
            }
            None
        }
    }
}

/// Returns how many mazes had a single best play, tied ones, no play, and no limit.
fn compare(seeds: u64, recipe: Recipe, oracle: fn(&Maze) -> Truth) -> [u32; 4] {
    let mut kinds = [0; 4];
    for seed in 0..seeds {
        let maze = Maze::generate(seed, recipe);
        let truth = oracle(&maze);
        // A small memory makes blocks of a few positions, so that every seam between them is crossed.
        for settings in [Settings::default(), exact_only(), Settings { memory: 400_000, ..exact_only() }] {
            assert_eq!(claim(&maze, find(&maze, &settings)).as_ref(), Some(&truth), "seed {seed}, {settings:?}");
        }
        for cut in [within(seed % 200), Settings { memory: 100 * seed as usize % 20_000, ..exact_only() }] {
            let claimed = claim(&maze, find(&maze, &cut));
            assert!(
                claimed.as_ref().is_none_or(|claimed| *claimed == truth),
                "seed {seed}, {cut:?}: {claimed:?} against {truth:?}"
            );
        }
        kinds[match truth {
            Truth::Best { tied, .. } => usize::from(tied),
            Truth::Infeasible => 2,
            Truth::Unbounded => 3,
        }] += 1;
    }
    kinds
}

#[test]
fn mazes_without_loops_match_brute_force() {
    let kinds = compare(1500, Recipe { most_rooms: 16, has_loops: false, has_faults: false }, brute_force);
    assert!(kinds[..3].iter().all(|&count| count >= 50), "{kinds:?}");
}

#[test]
fn mazes_with_loops_match_backward_induction() {
    let kinds = compare(1000, Recipe { most_rooms: 12, has_loops: true, has_faults: false }, by_horizons);
    assert!(kinds.iter().all(|&count| count >= 50), "{kinds:?}");
}

#[test]
fn larger_mazes_match_backward_induction() {
    for has_loops in [false, true] {
        let kinds = compare(40, Recipe { most_rooms: 120, has_loops, has_faults: false }, by_horizons);
        assert!(kinds[0] + kinds[1] >= 10, "{kinds:?}");
    }
}

#[test]
fn a_fault_within_reach_is_reported_with_its_path() {
    let mut faults = 0;
    for seed in 0..1000 {
        let maze = Maze::generate(seed, Recipe { most_rooms: 16, has_loops: seed % 2 == 0, has_faults: true });
        match search(&maze, &Settings::default()) {
            Err(Trouble::Fault { fault, path }) => {
                assert_eq!((fault, replay(&maze, &path).pause), (Fault::Mistake(7), Err(Fault::Mistake(7))));
                faults += 1;
            }
            Err(trouble) => panic!("seed {seed}: {trouble:?}"),
            // A round that gains is a proof that needs only a part of the maze.
            Ok(searched) => assert!(!can_fault(&maze) || matches!(searched.finding, Finding::Unbounded { .. })),
        }
    }
    assert!(faults >= 100, "{faults}");
}
