//! Chooses without a solved graph, in a few thousand steps. It promises nothing, except that the same position and seed
//! give the same choice.
//!
//! Near the end of play it searches everything. Otherwise it plays each option out at random, all with the same luck,
//! and drops the worse half after each round (Karnin, Koren and Somekh, "Almost Optimal Exploration in Multi-Armed
//! Bandits", 2013).

use minmaxer_game::{Branch, Branches, Pause, Purpose, Random};
use minmaxer_solve::hash::{hash, mix};

use crate::rules::{Mover, Rules};
use crate::table::Word;
use crate::worth::{Worth, weigh};

const SEARCH_STEPS: u64 = 512;
/// It bounds the recursion, and ends the search early where the end of play is far off.
const DEEPEST_SEARCH: usize = 16;
const ROLLOUT_STEPS: u64 = 2048;
const LONGEST_ROLLOUT: u64 = 512;
/// More options than this are sampled.
const MOST_OPTIONS: u64 = 32;

pub fn choose(rules: Rules<'_>, at: &[Word], chooser: Mover, branches: &Branches, seed: u64) -> Branch {
    let mut steps = SEARCH_STEPS;
    if let Some((best, _)) = search(rules, at, chooser, DEEPEST_SEARCH, &mut steps) {
        return branches.get(best as u64);
    }
    let seed = mix(seed, hash(at));
    let mut trials = Trials::new(rules, at, chooser);
    let mut options: Vec<Tally> = sample(branches, seed).into_iter().map(|option| trials.look_ahead(option)).collect();
    let rounds = u64::from(options.len().next_power_of_two().ilog2());
    let mut play = 0;
    // Rollouts may be long, so early rounds can use up the steps of later ones.
    for round in 1..=rounds {
        while trials.steps < ROLLOUT_STEPS * round / rounds {
            play += 1;
            options.iter_mut().for_each(|tally| trials.play_out(tally, mix(seed, play)));
        }
        let by_best = !trials.met_luck && !rules.opposed;
        options.sort_by(|a, b| b.rank(by_best).partial_cmp(&a.rank(by_best)).unwrap_or(std::cmp::Ordering::Equal));
        options.truncate(options.len().div_ceil(2));
    }
    options[0].option
}

/// The mean gains of random plays, leaving out dead ends, and the steps that they took, which are about `steps`.
pub fn estimate(rules: Rules<'_>, at: &[Word], pause: Pause, seed: u64, steps: u64) -> (Option<Vec<f64>>, u64) {
    let (mut trials, mut sums, mut plays) = (Trials::new(rules, at, Mover::First), rules.gains(), 0.0);
    while trials.steps <= steps {
        trials.at.copy_from_slice(at);
        trials.gains.fill(0.0);
        if trials.play_on(pause, mix(seed, trials.steps)) != Pause::DeadEnd {
            sums.iter_mut().zip(&trials.gains).for_each(|(sum, gain)| *sum += gain);
            plays += 1.0;
        }
    }
    ((plays > 0.0).then(|| sums.iter().map(|sum| sum / plays).collect()), trials.steps)
}

/// The best option and the position's worth, if all of play from here fits in the steps.
fn search(rules: Rules<'_>, at: &[Word], mover: Mover, depth: usize, steps: &mut u64) -> Option<(usize, Vec<Worth>)> {
    let (mut branches, mut to, mut gains) = (Branches::default(), rules.position(), rules.gains());
    rules.branches(at, &mut branches).ok()?;
    *steps = steps.checked_sub(branches.count()).filter(|_| branches.interval().is_none())?;
    let (mut chances, mut worths) = (Vec::new(), Vec::new());
    for (branch, chance) in mover.ways(&branches) {
        let pause = rules.step_from(at, branch, &mut to, &mut gains).ok()?;
        let beyond = match Mover::at(pause) {
            Some((next, _)) => search(rules, &to, next, depth.checked_sub(1)?, steps)?.1,
            None => vec![if pause == Pause::End { Worth::default() } else { Worth::NO_END }; rules.terms],
        };
        chances.push(chance);
        worths.extend(beyond.iter().zip(&gains).map(|(worth, &gain)| worth.after(gain)));
    }
    let mut out = vec![Worth::default(); rules.terms];
    let branch = |index: usize, term: usize| worths[index * rules.terms + term];
    Some((weigh(mover, chances.len(), |index| chances[index], branch, &mut out), out))
}

fn sample(branches: &Branches, seed: u64) -> Vec<Branch> {
    if branches.count() <= MOST_OPTIONS && branches.interval().is_none() {
        return branches.iter().collect();
    }
    let mut random = Random::new(seed, Purpose::Search);
    let ends = [branches.get(0), branches.get(branches.count() - 1)];
    ends.into_iter().chain((2..MOST_OPTIONS).map(|_| branches.any_option(&mut random))).collect()
}

/// How an option has fared, for the chooser.
struct Tally {
    option: Branch,
    /// Where the opponent can end play at once, no rollout counts for more than that.
    ceiling: Option<Vec<f64>>,
    /// Rollouts that came to an end, less those that came to a dead end or a fault.
    ended: i64,
    plays: u64,
    sums: Vec<f64>,
    best: Option<Vec<f64>>,
}

impl Tally {
    /// With no luck and no opponent, the best rollout can be repeated, so it counts and the others do not.
    fn rank(&self, by_best: bool) -> (bool, Vec<f64>) {
        let means: Vec<f64> = self.sums.iter().map(|sum| sum / self.plays.max(1) as f64).collect();
        match (&self.best, &self.ceiling) {
            (Some(best), _) if by_best => (true, best.clone()),
            (_, Some(ceiling)) if *ceiling < means => (true, ceiling.clone()),
            _ => (self.ended > 0 || !by_best && self.ended == 0, means),
        }
    }
}

struct Trials<'a> {
    rules: Rules<'a>,
    from: &'a [Word],
    chooser: Mover,
    at: Vec<Word>,
    gains: Vec<f64>,
    branches: Branches,
    steps: u64,
    met_luck: bool,
}

impl<'a> Trials<'a> {
    fn new(rules: Rules<'a>, from: &'a [Word], chooser: Mover) -> Self {
        let (at, gains, branches) = (rules.position(), rules.gains(), Branches::default());
        Trials { rules, from, chooser, at, gains, branches, steps: 0, met_luck: false }
    }

    fn results(&self, gains: &[f64]) -> Vec<f64> {
        gains[..self.rules.terms].iter().map(|gain| self.chooser.sign() * gain).collect()
    }

    fn look_ahead(&mut self, option: Branch) -> Tally {
        let rules = self.rules;
        let mut tally = Tally { option, ceiling: None, ended: 0, plays: 0, sums: vec![0.0; rules.terms], best: None };
        let next = rules.step_from(self.from, option, &mut self.at, &mut self.gains).ok().and_then(Mover::at);
        if next.is_some_and(|(next, _)| next != self.chooser && next != Mover::Luck)
            && rules.branches(&self.at, &mut self.branches).is_ok()
        {
            for reply in self.branches.iter().take(MOST_OPTIONS as usize) {
                let (mut at, mut gains) = (self.at.clone(), self.gains.clone());
                if rules.step(&mut at, reply, &mut gains) == Ok(Pause::End) {
                    let results = self.results(&gains);
                    tally.ceiling = tally.ceiling.filter(|ceiling| *ceiling < results).or(Some(results));
                }
            }
        }
        tally
    }

    /// Plays on at random from `at`, for as long as a rollout may be.
    fn play_on(&mut self, mut pause: Pause, seed: u64) -> Pause {
        let rules = self.rules;
        let (mut luck, mut choices) = (Random::new(seed, Purpose::Luck), Random::new(seed, Purpose::Bots));
        let last = self.steps + LONGEST_ROLLOUT;
        self.steps += 1;
        while let Some((mover, _)) = Mover::at(pause).filter(|_| self.steps < last) {
            self.met_luck |= mover == Mover::Luck;
            pause = Pause::DeadEnd;
            if rules.branches(&self.at, &mut self.branches).is_ok() && self.branches.count() > 0 {
                self.steps += 1 + if self.branches.is_listed() { self.branches.count() / 16 } else { 0 };
                let branch = match mover {
                    Mover::Luck => self.branches.any_outcome(&mut luck),
                    _ => self.branches.any_option(&mut choices),
                };
                pause = rules.step(&mut self.at, branch, &mut self.gains).unwrap_or(Pause::DeadEnd);
            }
        }
        pause
    }

    fn play_out(&mut self, tally: &mut Tally, seed: u64) {
        let pause = self.rules.step_from(self.from, tally.option, &mut self.at, &mut self.gains);
        let pause = self.play_on(pause.unwrap_or(Pause::DeadEnd), seed);
        let results = self.results(&self.gains);
        tally.plays += 1;
        tally.ended += i64::from(pause == Pause::End) - i64::from(pause == Pause::DeadEnd);
        tally.sums.iter_mut().zip(&results).for_each(|(sum, result)| *sum += result);
        if pause == Pause::End && tally.best.as_ref().is_none_or(|best| results > *best) {
            tally.best = Some(results);
        }
    }
}
