//! Components and absorbing chains.

use std::sync::atomic::AtomicBool;

use minmaxer_game::{Purpose, Random};
use minmaxer_odds::chain::{Budget, Chain, Unsolved};
use minmaxer_odds::components::Components;

static GO: AtomicBool = AtomicBool::new(false);

fn budget() -> Budget<'static> {
    Budget { work: u64::MAX, memory: 1 << 30, stop: &GO }
}

fn ladder(steps: u32, up: f64) -> Chain {
    let mut chain = Chain::default();
    for height in 0..steps {
        chain.edge(height.saturating_sub(1), 1.0 - up);
        if height + 1 < steps {
            chain.edge(height + 1, up);
        }
        chain.end_state(if height + 1 < steps { 0.0 } else { up });
    }
    chain
}

#[test]
fn a_ladder_keeps_its_digits_however_rarely_it_is_climbed() {
    for steps in [1, 24, 500] {
        let mut games = vec![1.0; steps as usize];
        ladder(steps, 0.4).solver(&mut budget()).unwrap().totals(&mut games, &mut budget()).unwrap();
        // Each step up takes a game, and after a loss the step below and this one again.
        let (mut step, mut total) = (0.0, 0.0);
        for _ in 0..steps {
            step = (1.0 + 0.6 * step) / 0.4;
            total += step;
        }
        assert!((games[0] / total - 1.0).abs() < 1e-12, "{} for {total}", games[0]);
    }
}

#[test]
fn iteration_that_cannot_close_its_bounds_gives_no_answer() {
    let mut little = Budget { work: 1_000_000, ..budget() };
    assert_eq!(ladder(60, 0.4).iterating().totals(&mut [1.0; 60], &mut little), Err(Unsolved::Work));
}

#[test]
fn a_trap_is_told_with_or_without_room_to_eliminate() {
    for memory in [0, 1 << 20] {
        let mut chain = Chain::default();
        for (target, leaving) in [(1, 0.5), (2, 0.0), (1, 0.0)] {
            chain.edge(target, 1.0 - leaving);
            chain.end_state(leaving);
        }
        assert_eq!(chain.solver(&mut Budget { memory, ..budget() }).err(), Some(Unsolved::Trapped));
    }
}

#[test]
fn both_methods_satisfy_the_equations_of_random_chains() {
    for seed in 0..60 {
        let mut random = Random::new(seed, Purpose::Search);
        let count = 1 + random.index(400);
        let (mut chain, mut edges) = (Chain::default(), Vec::new());
        for state in 0..count {
            // Some states are hubs, whose edges get an index.
            let width = if state % 97 == 0 { 300 } else { 1 + random.index(3) };
            for _ in 0..width {
                let target = if random.below(3) == 0 { 0 } else { random.index(count) };
                chain.edge(target as u32, 0.9 / width as f64);
                edges.push((state, target, 0.9 / width as f64));
            }
            chain.end_state(0.1);
        }
        let earned: Vec<f64> = (0..count).map(|_| random.fraction() - 0.3).collect();
        let coming: Vec<f64> = (0..count).map(|_| random.fraction()).collect();
        for solver in [chain.clone().iterating(), chain.solver(&mut budget()).unwrap()] {
            let (mut totals, mut visits) = (earned.clone(), coming.clone());
            solver.totals(&mut totals, &mut budget()).unwrap();
            solver.visits(&mut visits, &mut budget()).unwrap();
            let (mut right_totals, mut right_visits) = (earned.clone(), coming.clone());
            for &(source, target, chance) in &edges {
                right_totals[source] += chance * totals[target];
                right_visits[target] += chance * visits[source];
            }
            let mut pairs = totals.iter().zip(&right_totals).chain(visits.iter().zip(&right_visits));
            assert!(pairs.all(|(found, right)| (found - right).abs() < 1e-10), "seed {seed}");
        }
    }
}

#[test]
fn a_hub_is_not_read_through_for_each_of_its_spokes() {
    let (spokes, mut chain) = (50_000, Chain::default());
    (1..=spokes).for_each(|spoke| chain.edge(spoke, 1.0 / f64::from(spokes)));
    chain.end_state(0.0);
    for _ in 0..spokes {
        chain.edge(0, 1.0 - 1e-9);
        chain.end_state(1e-9);
    }
    assert!(chain.solver(&mut Budget { work: 100 * u64::from(spokes), ..budget() }).is_ok());
}

#[test]
fn components_are_the_nodes_that_reach_each_other() {
    for seed in 0..200 {
        let mut random = Random::new(seed, Purpose::Search);
        let count = 1 + random.index(12);
        let mut targets = |_| (0..random.index(4)).map(|_| random.index(count + 1) as u32).collect();
        let graph: Vec<Vec<u32>> = (0..count).map(&mut targets).collect();
        let mut reaches: Vec<u32> = (0..=count).map(|node| 1 << node).collect();
        for node in (0..count).cycle().take(count * count) {
            graph[node].iter().for_each(|&target| reaches[node] |= reaches[target as usize]);
        }
        let found = Components::find(count, |node| &graph[node], &GO).unwrap();
        for (a, b) in (0..count as u32).flat_map(|a| (0..count as u32).map(move |b| (a, b))) {
            let (there, back) = (reaches[a as usize] >> b & 1 == 1, reaches[b as usize] >> a & 1 == 1);
            assert_eq!(found.of(a) == found.of(b), there && back);
            assert!(!there || found.of(b) <= found.of(a));
            assert!(found.members(found.of(a).unwrap()).contains(&a));
        }
    }
}
