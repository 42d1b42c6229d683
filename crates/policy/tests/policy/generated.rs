//! Seeded random graphs against brute force. `MINMAXER_MODELS=100000` tries that many of each kind.

use std::collections::BTreeMap;

use minmaxer_game::{Pause, Purpose, Random};
use minmaxer_solve::{Obstacle, Outcome};

use crate::brute_force::{compare, earned, expectimax, for_long, reach, secured, secured_by, with_memory};
use crate::checking::{assert_near, assert_shown, choices, label, outcome, picks, proven, replay};
use crate::tables::{Edge, Node, To, table};

#[derive(Clone, Copy)]
struct Kind {
    players: usize,
    nodes: usize,
    has_cycles: bool,
    /// The least and most that is gained before the end.
    on_the_way: (i64, i64),
    dead_ends: bool,
}

const ALONE: Kind = Kind { players: 1, nodes: 7, has_cycles: true, on_the_way: (-2, 0), dead_ends: false };
const OPPOSED: Kind = Kind { players: 2, nodes: 6, on_the_way: (0, 0), ..ALONE };

pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    #[allow(clippy::disallowed_methods, reason = "it only sets how long a test runs")]
    let asked = std::env::var("MINMAXER_MODELS");
    0..asked.map_or(usual, |count| count.parse().unwrap())
}

fn generate(kind: Kind, terms: usize, seed: u64) -> Vec<Node> {
    let mut random = Random::new(seed, Purpose::Search);
    let (count, luck) = (1 + random.index(kind.nodes), random.below(3));
    let node = |number: usize| {
        let player = (random.below(4) >= luck).then(|| random.below(kind.players as u64) as u32);
        let count_edges =
            if kind.dead_ends && player.is_some() && random.below(20) == 0 { 0 } else { 1 + random.below(3) };
        let edge = |_| {
            let first = if kind.has_cycles { 0 } else { number + 1 };
            let to = match first + random.index(count + 2 - first) {
                _ if kind.dead_ends && random.below(10) == 0 => To::DeadEnd,
                target if target < count => To::Node(target),
                _ => To::End,
            };
            let (least, most) = if to == To::End { (-2, 2) } else { kind.on_the_way };
            let mut gain =
                |_| if random.below(2) == 0 { 0 } else { least + random.below((most - least + 1) as u64) as i64 };
            // Tenths do not add up exactly, so ties need the tolerance.
            let ours: Vec<f64> = (0..terms).map(|term| gain(term) as f64 / 10.0).collect();
            let gains = ours.iter().copied().chain(ours.iter().map(|gain| -gain)).take(kind.players * terms).collect();
            Edge { to, weight: if player.is_some() { 1.0 } else { 1.0 + random.below(4) as f64 }, gains }
        };
        Node { player, edges: (0..count_edges).map(edge).collect() }
    };
    (0..count).map(node).collect()
}

fn reachable(nodes: &[Node], from: usize) -> Vec<To> {
    let next = |number: usize| match nodes[number].edges.as_slice() {
        [] => vec![To::DeadEnd],
        edges => edges.iter().map(|edge| edge.to).collect(),
    };
    reach(from, next)
}

fn has_dead_end_after_luck(nodes: &[Node]) -> bool {
    let is_bad_roll = |number: usize| nodes[number].player.is_none() && reachable(nodes, number).contains(&To::DeadEnd);
    reachable(nodes, 0).iter().any(|&to| matches!(to, To::Node(number) if is_bad_roll(number)))
}

/// Runs a check on many games, and makes sure that each of these labels came up.
fn on_many(
    kind: Kind,
    most_terms: u64,
    labels: &[&str],
    check: impl Fn(&[Node], usize, Result<Outcome<'_>, Obstacle>),
) {
    struct Shown<'a>(u64, &'a [Node]);
    impl Drop for Shown<'_> {
        #[allow(clippy::print_stderr, reason = "it says which game a test failed on")]
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("seed {}: {:?}", self.0, self.1);
            }
        }
    }
    let mut counts = BTreeMap::new();
    for seed in seeds(2000) {
        let terms = 1 + (seed % most_terms) as usize;
        let nodes = generate(kind, terms, seed);
        let (game, _shown) = (table(kind.players, terms, &nodes), Shown(seed, &nodes));
        let found = outcome(&game);
        *counts.entry(label(&found).split(' ').next().unwrap().to_string()).or_insert(0) += 1;
        match &found {
            Err(obstacle) => assert_shown(&game, obstacle),
            Ok(Outcome::Infeasible { example: Some(path) }) => assert_eq!(replay(&game, path).0, Ok(Pause::DeadEnd)),
            Ok(Outcome::Unbounded { lead, round }) => {
                assert!(!round.is_empty());
                assert_eq!(replay(&game, lead).1, replay(&game, &[&lead[..], round].concat()).1);
            }
            Ok(_) => {}
        }
        check(&nodes, terms, found);
    }
    assert!(labels.iter().all(|&label| counts.get(label).is_some_and(|&count| count >= 10)), "{counts:?}");
}

#[test]
fn without_cycles_each_choice_is_the_first_that_is_best() {
    for players in [1, 2] {
        let kind = Kind { players, nodes: 10, has_cycles: false, on_the_way: (-2, 2), dead_ends: players == 1 };
        on_many(kind, 3, &["proven"], |nodes, terms, found| {
            let value = |to| expectimax(&|number| nodes[number].clone(), to, terms);
            if has_dead_end_after_luck(nodes) {
                return assert!(matches!(found, Err(Obstacle::DeadEnd { .. })));
            }
            let Some(expected) = value(To::Node(0)) else { return assert_eq!(label(&found), "infeasible") };
            let (found, policy) = proven(found);
            assert_near(&found, &expected);
            for (number, (option, at)) in choices(&table(players, terms, nodes), &*policy) {
                let worths = policy.worth(&at).unwrap();
                for (edge, (_, worth)) in nodes[number].edges.iter().zip(&worths) {
                    let expected =
                        value(edge.to).map(|rest| rest.iter().zip(&edge.gains).map(|(a, b)| a + b).collect::<Vec<_>>());
                    assert_near(worth.as_deref().unwrap_or_default(), &expected.unwrap_or_default());
                }
                if let Some(best) = value(To::Node(number)) {
                    let is_best =
                        |worth: &Option<Vec<f64>>| worth.as_ref().is_some_and(|worth| compare(worth, &best).is_eq());
                    assert_eq!(worths.iter().position(|option| is_best(&option.1)), Some(option));
                }
            }
        });
    }
}

fn check_alone(nodes: &[Node], terms: usize, found: Result<Outcome<'_>, Obstacle>) {
    if has_dead_end_after_luck(nodes) {
        return assert!(matches!(found, Err(Obstacle::DeadEnd { .. })));
    }
    let Some(expected) = secured(nodes, 0, terms, None) else { return assert_eq!(label(&found), "infeasible") };
    let (value, policy) = proven(found);
    assert_near(&value, &expected);
    let picks = picks(&table(1, terms, nodes), &*policy, nodes.len());
    assert_near(&earned(nodes, &picks, 0, terms, None).expect("the policy surely ends"), &expected);
}

#[test]
fn one_player_gets_the_best_policy_that_surely_ends() {
    on_many(ALONE, 3, &["proven", "infeasible"], check_alone);
    on_many(Kind { on_the_way: (0, 0), nodes: 9, ..ALONE }, 3, &["proven", "infeasible"], check_alone);
    on_many(Kind { dead_ends: true, ..ALONE }, 2, &["proven", "infeasible", "DeadEnd"], check_alone);
}

#[test]
fn one_player_is_unbounded_exactly_where_longer_plays_keep_gaining() {
    on_many(Kind { on_the_way: (-2, 1), ..ALONE }, 1, &["proven", "unbounded"], |nodes, terms, found| {
        let grows =
            |nodes: &[Node]| with_memory(nodes, 200).is_some_and(|later| Some(later - 1e-7) > with_memory(nodes, 0));
        if grows(nodes) {
            return assert_eq!(label(&found), "unbounded");
        } else if label(&found) == "unbounded" {
            // Then it must be a fair bet, which gains as soon as each roll that goes on pays a little more.
            let mut sweetened = nodes.to_vec();
            let outcomes = sweetened.iter_mut().filter(|node| node.player.is_none()).flat_map(|node| &mut node.edges);
            outcomes.for_each(|edge| edge.gains[0] += 1e-4);
            return assert!(grows(&sweetened));
        }
        check_alone(nodes, terms, found);
    });
}

#[test]
fn two_players_get_a_value_exactly_where_endless_plays_do_not_matter() {
    on_many(OPPOSED, 2, &["proven", "Endless", "infeasible"], |nodes, terms, found| {
        let reached = reachable(nodes, 0);
        let reached = (0..nodes.len()).filter(|&number| reached.contains(&To::Node(number)));
        let ends: Vec<&Edge> =
            reached.flat_map(|number| &nodes[number].edges).filter(|edge| edge.to == To::End).collect();
        if ends.is_empty() {
            return assert_eq!(label(&found), "infeasible");
        }
        let mut win: Vec<f64> =
            (0..terms).map(|term| ends.iter().map(|end| end.gains[term].abs()).fold(0.0, f64::max)).collect();
        win[0] += f64::from(win.iter().all(|&most| most == 0.0));
        let loss: Vec<f64> = win.iter().map(|most| -most).collect();
        let (low, high) =
            (secured(nodes, 0, terms, Some(&loss)).unwrap(), secured(nodes, 1, terms, Some(&win)).unwrap());
        if compare(&low, &high).is_ne() {
            return assert!(matches!(found, Err(Obstacle::Endless { .. })), "{}", label(&found));
        }
        let (value, policy) = proven(found);
        let picks = picks(&table(2, terms, nodes), &*policy, nodes.len());
        assert_near(&value, &low);
        assert_near(&earned(nodes, &picks, 0, terms, None).expect("the policy surely ends"), &low);
        assert_near(&secured_by(nodes, &picks, 0, terms, Some(&loss)).unwrap(), &low);
        assert_near(&secured_by(nodes, &picks, 1, terms, Some(&win)).unwrap(), &low);
    });
}

#[test]
fn two_players_who_gain_on_the_way_get_a_value_if_both_can_make_play_end() {
    // Where both players could go round cycles that gain, best play may be refused.
    let (refused, counted) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    on_many(Kind { on_the_way: (-2, 2), ..OPPOSED }, 2, &["proven", "Endless"], |nodes, terms, found| {
        let (low, high) = (secured(nodes, 0, terms, None), secured(nodes, 1, terms, None));
        let meet = low.as_ref().zip(high.as_ref()).is_some_and(|(low, high)| compare(low, high).is_eq());
        refused.set(refused.get() + u64::from(meet && matches!(found, Err(Obstacle::Endless { .. }))));
        if matches!(found, Ok(Outcome::Proven { .. })) {
            let (value, policy) = proven(found);
            let picks = picks(&table(2, terms, nodes), &*policy, nodes.len());
            assert_near(&earned(nodes, &picks, 0, terms, None).expect("the policy surely ends"), &value);
            let needs_count = !meet && low.is_some() && high.is_some();
            counted.set(counted.get() + u64::from(needs_count));
            assert!(low.is_none_or(|low| compare(&low, &value).is_le()));
            assert!(high.is_none_or(|high| compare(&high, &value).is_ge()));
            // With a count of the rounds, each side must come near the value even if being cut off costs them dearly.
            for cut_off in [-100.0, 100.0].into_iter().filter(|_| needs_count) {
                let limit = for_long(nodes, 20_000, cut_off);
                assert!((limit - value[0]).abs() < 1e-3, "{limit} for {value:?}");
            }
        }
    });
    assert!(refused.get() <= seeds(2000).end / 2000 && counted.get() > 0, "{refused:?}, {counted:?}");
}

#[test]
fn totals_that_differ_are_found_wherever_they_hide() {
    let mut refused = 0;
    for seed in seeds(2000) {
        let mut nodes = generate(Kind { on_the_way: (-2, 2), ..OPPOSED }, 2, seed);
        let number = seed as usize % nodes.len();
        nodes[number].edges[0].gains[2 + seed as usize / 7 % 2] += 1.0;
        // A play's total is how often it takes that edge, so nodes here are counted with 0, 1 or 2 of those.
        let next = |counted: usize| {
            let onward = |(index, edge): (usize, &Edge)| {
                let taken = (counted % 3 + usize::from((counted / 3, index) == (number, 0))).min(2);
                To::Node(3 * if let To::Node(target) = edge.to { target } else { nodes.len() } + taken)
            };
            nodes.get(counted / 3).iter().flat_map(|node| node.edges.iter().enumerate()).map(onward).collect()
        };
        let totals =
            reach(0, next).iter().filter(|to| matches!(to, To::Node(counted) if counted / 3 == nodes.len())).count();
        let game = table(2, 2, &nodes);
        let found = outcome(&game);
        assert_eq!(matches!(found, Err(Obstacle::NotOpposed { .. })), totals > 1, "seed {seed}");
        refused += u32::from(totals > 1);
        found.err().iter().for_each(|obstacle| assert_shown(&game, obstacle));
    }
    assert!(refused > 100);
}
