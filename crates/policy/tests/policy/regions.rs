//! Generated games whose turns only carry a score sheet along.

use minmaxer_game::{Game, Purpose, Random, Site};
use minmaxer_solve::{Outcome, Settings};

use crate::checking::{assert_near, assert_shown, choices, label, weigh};
use crate::generated::seeds;
use crate::tables::{Edge, Listed, Node, To, by_rule};

/// Places of a turn below this only carry the sheet. The others read it.
const INNER: usize = 14;
const PLACES: usize = 20;
const SHEETS: usize = 40;

/// The first byte of a position is the place in the turn, and the second is the sheet.
fn turns(seed: u64) -> Listed<impl Fn(usize) -> Node + Sync> {
    let (players, terms) = (1 + seed as usize % 2, 1 + seed as usize / 2 % 2);
    let flavor = Random::new(seed, Purpose::Luck).below(10);
    let mut game = by_rule(players, terms, move |number| {
        let (place, sheet) = (number % 256, number / 256);
        let seen = if place < INNER { place } else { number };
        let mut random = Random::new(Random::seed_of_play(seed, seen as u64), Purpose::Search);
        // The sheet may say who starts a turn, but not who moves next from a place that only carries it.
        let mut seats = Random::new(Random::seed_of_play(seed, place as u64), Purpose::Bots);
        let player =
            (seats.below(3) > 0).then(|| ((seats.index(2) + if place == 0 { sheet } else { 0 }) % players) as u32);
        let count = 2 + random.below(3);
        let edge = |_| {
            let is_odd = random.below(if place < INNER { 40 } else { 150 }) == 0;
            let next_sheet = if flavor == 0 && is_odd { sheet / 2 } else { sheet + 1 + random.index(4) };
            let to = match flavor {
                1 if is_odd => To::DeadEnd,
                2 if is_odd => To::Fault,
                3 if is_odd => To::End,
                4 if is_odd && place < INNER => To::Node(number - place / 2),
                _ if place < INNER => To::Node(number + 1 + random.index(5.min(PLACES - 1 - place))),
                _ if next_sheet >= SHEETS => To::End,
                _ => To::Node(256 * next_sheet + random.index(2)),
            };
            let is_paid = place >= INNER || flavor % 3 == 2;
            let ours: Vec<f64> =
                (0..terms).map(|_| if is_paid { random.below(3) as f64 / 10.0 } else { 0.0 }).collect();
            let theirs = ours.iter().map(|gain| f64::from(flavor == 5 && is_odd) - gain);
            let gains = ours.iter().copied().chain(theirs).take(players * terms).collect();
            Edge { to, weight: if player.is_some() { 1.0 } else { 1.0 + random.below(3) as f64 }, gains }
        };
        Node { player, edges: (0..count).map(edge).collect() }
    });
    game.site = |number| u32::from(number % 256 >= INNER);
    game.shape.sites.push(game.shape.sites[0].clone());
    (game.shape.sites[0].carried, game.shape.sites[0].next) = (vec![1..2, 2..4], vec![Site(0), Site(1)]);
    game
}

#[test]
fn regions_change_no_value_and_no_choice() {
    let mut saved = 0;
    for seed in 0..seeds(2000).end.div_ceil(8) {
        let game = turns(seed);
        let [with, without] = [true, false].map(|anytime| weigh(&game, &Settings { anytime, ..Settings::default() }));
        let (with, without) = match (with, without) {
            (Ok(with), Ok(without)) => (with, without),
            (Err(with), Err(without)) => {
                assert_eq!(std::mem::discriminant(&with), std::mem::discriminant(&without), "seed {seed}");
                assert_shown(&game, &with);
                continue;
            }
            _ => panic!("seed {seed}"),
        };
        saved += u32::from(2 * with.effort.positions < without.effort.positions);
        match (with.outcome, without.outcome) {
            (Outcome::Proven { value, policy }, Outcome::Proven { value: plain_value, policy: plain }) => {
                assert_near(&value, &plain_value);
                let all = choices(&game, &*policy);
                assert_eq!(all, choices(&game, &*plain), "seed {seed}");
                for (_, at) in all.values() {
                    for (found, expected) in policy.worth(at).unwrap().into_iter().zip(plain.worth(at).unwrap()) {
                        assert_near(&found.1.unwrap_or_default(), &expected.1.unwrap_or_default());
                    }
                }
            }
            (with, without) => assert_eq!(label(&Ok(with)), label(&Ok(without)), "seed {seed}"),
        }
    }
    assert!(saved > 50, "{saved}");
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let answer = |game: &dyn Game, settings: &Settings, threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| match weigh(game, settings) {
            Ok(weighed) => format!("{:?} {}", weighed.effort, label(&Ok(weighed.outcome))),
            Err(obstacle) => format!("{obstacle:?}"),
        })
    };
    for seed in 0..40 {
        let work = (seed % 5 == 0).then_some(500);
        let (game, settings) = (turns(seed), Settings { work, anytime: seed % 3 > 0, ..Settings::default() });
        assert_eq!(answer(&game, &settings, 1), answer(&game, &settings, 3));
    }
}
