//! Asks for best play, and follows what comes back.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Policy};
use minmaxer_policy::best_policy;
use minmaxer_solve::{Obstacle, Outcome, Settings, Watch, Weighed};

use crate::tables::number;

pub fn weigh<'g>(game: &'g dyn Game, settings: &Settings) -> Result<Weighed<'g>, Obstacle> {
    best_policy(game, settings, Watch { stop: &AtomicBool::new(false), report: &|_| {} })
}

pub fn outcome(game: &dyn Game) -> Result<Outcome<'_>, Obstacle> {
    weigh(game, &Settings::default()).map(|weighed| weighed.outcome)
}

#[track_caller]
pub fn proven(outcome: Result<Outcome<'_>, Obstacle>) -> (Vec<f64>, Box<dyn Policy + '_>) {
    match outcome {
        Ok(Outcome::Proven { value, policy }) => (value, policy),
        other => panic!("{}", label(&other)),
    }
}

pub fn label(outcome: &Result<Outcome<'_>, Obstacle>) -> String {
    match outcome {
        Ok(Outcome::Proven { value, .. }) => format!("proven {value:?}"),
        Ok(Outcome::Unproven { limit, .. }) => format!("unproven {limit:?}"),
        Ok(Outcome::Infeasible { .. }) => "infeasible".into(),
        Ok(Outcome::Unbounded { .. }) => "unbounded".into(),
        Ok(Outcome::Equilibrium { .. }) => "equilibrium".into(),
        Err(obstacle) => format!("{obstacle:?}"),
    }
}

#[track_caller]
pub fn assert_near(found: &[f64], expected: &[f64]) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-9 * b.abs().max(1.0);
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_near), "{found:?} for {expected:?}");
}

/// Where a path leads, and what it gains. Every branch must be legal.
pub fn replay(game: &dyn Game, path: &[Branch]) -> (Result<Pause, Fault>, Vec<u8>, Vec<f64>) {
    let (mut at, mut gains) = (vec![0; game.shape().size], vec![0.0; game.shape().results]);
    let (mut pause, mut branches) = (game.start(&mut at, &mut gains), Branches::default());
    for &branch in path {
        assert!(matches!(pause, Ok(Pause::Choice { .. } | Pause::Luck { .. })), "{path:?} goes on too long");
        game.branches(&at, &mut branches).unwrap();
        assert!(branches.contains(branch), "{path:?}");
        pause = game.step(&mut at, branch, &mut gains);
    }
    if matches!(pause, Ok(Pause::Choice { .. })) && game.branches(&at, &mut branches).is_ok() && branches.count() == 0 {
        pause = Ok(Pause::DeadEnd);
    }
    (pause, at, gains)
}

/// Checks that an obstacle's paths show what it says.
pub fn assert_shown(game: &dyn Game, obstacle: &Obstacle) {
    match obstacle {
        Obstacle::Fault { fault, path } => assert_eq!(replay(game, path).0, Err(*fault)),
        Obstacle::DeadEnd { path } => assert_eq!(replay(game, path).0, Ok(Pause::DeadEnd)),
        Obstacle::Endless { path } => {
            assert!(matches!(replay(game, path).0, Ok(Pause::Choice { .. } | Pause::Luck { .. })))
        }
        Obstacle::NotOpposed { plays } => {
            let [one, other] = plays.each_ref().map(|play| {
                let (pause, _, gains) = replay(game, play);
                assert_eq!(pause, Ok(Pause::End));
                let (first, second) = gains.split_at(gains.len() / 2);
                first.iter().zip(second).map(|(first, second)| first + second).collect::<Vec<f64>>()
            });
            assert_ne!(one, other);
        }
    }
}

/// For each choice that any legal play reaches, the index of the policy's option, and the policy's position.
pub fn choices(game: &dyn Game, policy: &dyn Policy) -> BTreeMap<usize, (usize, Vec<u8>)> {
    let (mut at, mut gains) = (vec![0; policy.shape().size], vec![0.0; policy.shape().results]);
    let mut open = vec![(policy.start(&mut at, &mut gains).unwrap(), at)];
    let (mut found, mut seen, mut branches) = (BTreeMap::new(), std::collections::BTreeSet::new(), Branches::default());
    while let Some((pause, at)) = open.pop() {
        if matches!(pause, Pause::End | Pause::DeadEnd) || !seen.insert(number(&at)) {
            continue;
        }
        policy.branches(&at, &mut branches).unwrap();
        if matches!(pause, Pause::Choice { .. }) && branches.count() > 0 {
            assert_eq!(branches.count(), 1);
            found.insert(number(&at), (branches.get(0).0 as usize - 10, at.clone()));
        }
        game.branches(&at[..game.shape().size], &mut branches).unwrap();
        for branch in branches.iter() {
            let mut next = at.clone();
            open.push((policy.step(&mut next, branch, &mut gains).unwrap(), next));
        }
    }
    found
}

pub fn picks(game: &dyn Game, policy: &dyn Policy, nodes: usize) -> Vec<usize> {
    let choices = choices(game, policy);
    (0..nodes).map(|node| choices.get(&node).map_or(0, |choice| choice.0)).collect()
}
