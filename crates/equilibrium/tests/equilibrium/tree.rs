//! Every play of a small game, one by one, with nothing merged. It shares no code with the solver.

use std::collections::{BTreeMap, HashMap};

use minmaxer_game::{Branch, Branches, Pause, Policy, Secrets};

#[derive(Default)]
pub struct Tree {
    plays: Vec<Play>,
    situations: Vec<Situation>,
    numbers: HashMap<(usize, Vec<i64>), usize>,
    terms: usize,
}

struct Play {
    luck: f64,
    results: Vec<f64>,
    /// Each choice on the way: its situation, the option's place, and the results before it.
    choices: Vec<(usize, usize, Vec<f64>)>,
}

/// What the policy says where a player has seen one list of things.
#[derive(Debug, PartialEq)]
struct Situation {
    player: usize,
    weights: Vec<f64>,
    name: Vec<u8>,
    worths: Vec<(Branch, Option<Vec<f64>>)>,
}

#[derive(Clone)]
struct Walk {
    at: Vec<u8>,
    policy_at: Vec<u8>,
    seen: Vec<Vec<i64>>,
    luck: f64,
    results: Vec<f64>,
    choices: Vec<(usize, usize, Vec<f64>)>,
}

impl Tree {
    /// `None` if there are more than `most` plays. It checks that the policy follows every play, takes only legal options,
    /// and treats alike all plays that look alike to the chooser.
    pub fn grow(game: &dyn Secrets, policy: &dyn Policy, most: usize) -> Option<Tree> {
        let shape = game.shape();
        let mut tree = Tree { terms: shape.results / shape.players, ..Tree::default() };
        let (at, policy_at) = (vec![0; shape.size], vec![0; policy.shape().size]);
        let (seen, results) = (vec![Vec::new(); shape.players], vec![0.0; shape.results]);
        let mut waiting = vec![(Walk { at, policy_at, seen, luck: 1.0, results, choices: Vec::new() }, None)];
        let (mut legal, mut taken) = (Branches::default(), Branches::default());
        while let Some((mut walk, branch)) = waiting.pop() {
            let mut gains = walk.results.clone();
            let pause = game.step_seen(&mut walk.at, branch, &mut walk.results, &mut walk.seen).unwrap();
            let followed = match branch {
                None => policy.start(&mut walk.policy_at, &mut gains),
                Some(branch) => policy.step(&mut walk.policy_at, branch, &mut gains),
            };
            assert_eq!(followed, Ok(pause));
            assert!(gains.iter().zip(&walk.results).all(|(a, b)| (a - b).abs() < 1e-9));
            if pause == Pause::End {
                tree.plays.push(Play { luck: walk.luck, results: walk.results, choices: walk.choices });
                (tree.plays.len() <= most).then_some(())?;
                continue;
            }
            assert_eq!(walk.policy_at[..shape.size], walk.at);
            game.branches(&walk.at, &mut legal).unwrap();
            policy.branches(&walk.policy_at, &mut taken).unwrap();
            assert!(taken.iter().all(|branch| legal.contains(branch)));
            let situation = match pause {
                Pause::Choice { player, .. } => Some(tree.meet(player.0 as usize, &walk, policy, &legal, &taken)),
                _ => None,
            };
            let total: f64 = (0..legal.count()).map(|index| legal.weight(index)).sum();
            for (index, branch) in legal.iter().enumerate() {
                let mut next = walk.clone();
                match situation {
                    Some(situation) => next.choices.push((situation, index, walk.results.clone())),
                    None => next.luck *= legal.weight(index as u64) / total,
                }
                waiting.push((next, Some(branch)));
            }
        }
        let mut named = HashMap::new();
        for situation in &tree.situations {
            assert_eq!(*named.entry(&situation.name).or_insert(&situation.weights), &situation.weights);
        }
        Some(tree)
    }

    fn meet(&mut self, player: usize, walk: &Walk, policy: &dyn Policy, legal: &Branches, taken: &Branches) -> usize {
        let weight = |option| taken.iter().position(|other| other == option).map(|index| taken.weight(index as u64));
        let weights: Vec<f64> = legal.iter().map(|option| weight(option).unwrap_or(0.0)).collect();
        assert!((weights.iter().sum::<f64>() - 1.0).abs() < 1e-12, "{weights:?}");
        let (name, worths) = (policy.situation(&walk.policy_at), policy.worth(&walk.policy_at).unwrap());
        let situation = Situation { player, weights, name, worths };
        let number = *self.numbers.entry((player, walk.seen[player].clone())).or_insert(self.situations.len());
        match self.situations.get(number) {
            Some(earlier) => assert_eq!(*earlier, situation, "the policy has looked at a secret"),
            None => self.situations.push(situation),
        }
        number
    }

    /// The chance of a play, counting the policy's weight only for the choices that `counts` picks by their place.
    fn chance(&self, play: &Play, counts: impl Fn(usize, &Situation) -> bool) -> f64 {
        let choices =
            play.choices.iter().enumerate().map(|(place, choice)| (place, &self.situations[choice.0], choice.1));
        let counted = choices.filter(|&(place, situation, _)| counts(place, situation));
        play.luck * counted.map(|(_, situation, option)| situation.weights[option]).product::<f64>()
    }

    /// The first player's results when everyone follows the policy.
    pub fn value(&self) -> Vec<f64> {
        let mean =
            |term: usize| self.plays.iter().map(|play| self.chance(play, |_, _| true) * play.results[term]).sum();
        (0..self.terms).map(mean).collect()
    }

    /// The first player's results when `player` makes the best reply to the policy.
    pub fn best_reply(&self, player: usize) -> Vec<f64> {
        self.reply(player, self.plays.iter().collect(), 0)
    }

    /// Among plays that agree in the player's first `depth` choices.
    fn reply(&self, player: usize, plays: Vec<&Play>, depth: usize) -> Vec<f64> {
        let (mut total, mut onward) = (vec![0.0; self.terms], BTreeMap::<usize, BTreeMap<usize, Vec<&Play>>>::new());
        for play in plays {
            match play.choices.iter().filter(|choice| self.situations[choice.0].player == player).nth(depth) {
                Some(choice) => onward.entry(choice.0).or_default().entry(choice.1).or_default().push(play),
                None => {
                    let chance = self.chance(play, |_, situation| situation.player != player);
                    total.iter_mut().zip(&play.results).for_each(|(sum, result)| *sum += chance * result);
                }
            }
        }
        for options in onward.into_values() {
            let worths = options.into_values().map(|plays| self.reply(player, plays, depth + 1));
            let is_better = |a: &[f64], b: &[f64]| if player == 0 { beats(a, b) } else { beats(b, a) };
            let best = worths.reduce(|best, next| if is_better(&next, &best) { next } else { best }).unwrap();
            total.iter_mut().zip(best).for_each(|(sum, worth)| *sum += worth);
        }
        total
    }

    /// For one player, the best of all ways of fixing an option in each situation, if there are at most so many.
    pub fn best_pure_strategy(&self, most: usize) -> Option<Vec<f64>> {
        let mut counts = self.situations.iter().map(|situation| situation.weights.len());
        let strategies =
            counts.try_fold(1, |product, count| Some(product * count).filter(|&product| product <= most))?;
        let value = |mut number: usize| {
            let digit = |situation: &Situation| {
                let option = number % situation.weights.len();
                number /= situation.weights.len();
                option
            };
            let options: Vec<usize> = self.situations.iter().map(digit).collect();
            let plays =
                self.plays.iter().filter(|play| play.choices.iter().all(|choice| options[choice.0] == choice.1));
            (0..self.terms).map(|term| plays.clone().map(|play| play.luck * play.results[term]).sum()).collect()
        };
        (0..strategies).map(value).reduce(|best: Vec<f64>, next| if beats(&next, &best) { next } else { best })
    }

    /// Compares the worth of each option with the mean over the plays that take it, wherever the others let it come up.
    pub fn check_worths(&self) {
        let mut sums = BTreeMap::<(usize, usize), (f64, Vec<f64>)>::new();
        for play in &self.plays {
            for (place, (number, option, before)) in play.choices.iter().enumerate() {
                let chooser = self.situations[*number].player;
                let chance = self.chance(play, |other, situation| other > place || situation.player != chooser);
                let (total, gains) = sums.entry((*number, *option)).or_insert((0.0, vec![0.0; self.terms]));
                *total += chance;
                (0..self.terms).for_each(|term| gains[term] += chance * (play.results[term] - before[term]));
            }
        }
        for ((number, option), (total, gains)) in sums.into_iter().filter(|(_, sums)| sums.0 > 1e-9) {
            let worth = self.situations[number].worths[option].1.as_ref().unwrap();
            assert!(worth.iter().zip(&gains).all(|(worth, gain)| (worth - gain / total).abs() < 1e-7), "{worth:?}");
        }
    }
}

fn beats(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).find(|(a, b)| (*a - *b).abs() > 1e-12).is_some_and(|(a, b)| a > b)
}
