//! Sampled plays: they teach the [`Habits`], and value what the form does not reach.

use minmaxer_game::{Branch, Branches, Fault, Pause, Purpose, Random};
use minmaxer_solve::Obstacle;

use crate::budget::{Budget, Halt};
use crate::habits::{Habits, MOST_OPTIONS};
use crate::policy::{Advice, Mind};
use crate::rules::{Rules, chooser_at, list_options};

/// A sampled play is given up after so many steps.
const HORIZON: usize = 5_000;
/// How often the learner takes any option on the way, so as to learn what to do after it.
const EXPLORING: f64 = 0.15;
/// About so many choices are learned from in one play.
const LESSONS_IN_A_PLAY: f64 = 4.0;

#[derive(Clone)]
pub struct Play {
    pub at: Vec<u8>,
    /// `None` at a roll.
    pub chooser: Option<usize>,
    pub minds: [Mind; 2],
    /// The branches from the start.
    pub path: Vec<Branch>,
    /// Whether a dead end would be a mistake.
    pub is_strict: bool,
    /// The sum of the gains, if play began at the start.
    results: Vec<f64>,
    state: State,
    /// The length of path at which it is given up.
    horizon: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Going,
    Ended,
    Abandoned,
}

impl Play {
    pub fn from_choice(at: &[u8], chooser: Option<usize>, minds: [Mind; 2], path: Vec<Branch>) -> Self {
        let (results, horizon) = (Vec::new(), path.len() + HORIZON);
        Play { at: at.to_vec(), chooser, minds, path, is_strict: false, results, state: State::Going, horizon }
    }
}

pub struct Sampler<'g> {
    rules: Rules<'g>,
    pub random: Random,
    /// The least and most that a whole play has given the first player.
    scores: Option<(f64, f64)>,
    first_play: Option<Play>,
    plays: f64,
    choices: f64,
    legal: Branches,
    options: Vec<Branch>,
    weights: Vec<f64>,
}

impl<'g> Sampler<'g> {
    pub fn new(rules: Rules<'g>, seed: u64) -> Self {
        let (random, (legal, options, weights)) = (Random::new(seed, Purpose::Search), Default::default());
        Sampler { rules, random, scores: None, first_play: None, plays: 0.0, choices: 0.0, legal, options, weights }
    }

    /// Learns until it is halted.
    pub fn learn(&mut self, habits: &mut Habits, room: usize, budget: &mut Budget<'_>) -> Halt {
        loop {
            if let Err(halt) = self.learn_from_a_play(habits, room, budget) {
                return halt;
            }
        }
    }

    fn learn_from_a_play(&mut self, habits: &mut Habits, room: usize, budget: &mut Budget<'_>) -> Result<(), Halt> {
        self.plays += 1.0;
        let (learner, mut random) = (self.plays as usize % self.rules.players, self.fork());
        let share = LESSONS_IN_A_PLAY * self.plays / (self.choices + 1.0);
        let mut play = self.start([Mind::LOST; 2], None, budget)?;
        while self.list(&mut play)? {
            let Some(chooser) = play.chooser else {
                self.step(&mut play, Some(self.legal.any_outcome(&mut random)), None, budget)?;
                continue;
            };
            let impression = play.minds[chooser].impression;
            list_options(&self.legal, MOST_OPTIONS, &mut self.options);
            habits.latest(impression, self.options.len(), &mut self.weights);
            let mut option = self.pick(&mut random);
            if chooser != learner {
                habits.average(impression, &self.weights, self.plays);
            } else if self.options.len() > 1 {
                self.choices += 1.0;
                if random.fraction() < EXPLORING {
                    option = self.options[random.index(self.options.len())];
                }
                if random.fraction() < share {
                    let regrets = self.try_options(&play, learner, habits, budget)?;
                    habits.regret(impression, &regrets, room);
                }
            }
            self.step(&mut play, Some(option), None, budget)?;
        }
        self.note_whole(play)
    }

    fn try_options(
        &mut self,
        from: &Play,
        learner: usize,
        habits: &Habits,
        budget: &mut Budget<'_>,
    ) -> Result<Vec<f64>, Halt> {
        let (options, weights, luck) = (self.options.clone(), self.weights.clone(), self.fork());
        let (mut worths, mut play) = (Vec::with_capacity(options.len()), from.clone());
        for option in options {
            play.clone_from(from);
            self.step(&mut play, Some(option), None, budget)?;
            let choose =
                |mind: &Mind, _: usize, legal: &Branches, options: &mut Vec<Branch>, weights: &mut Vec<f64>| {
                    list_options(legal, MOST_OPTIONS, options);
                    habits.latest(mind.impression, options.len(), weights);
                };
            self.finish(&mut play, None, choose, &mut luck.clone(), budget)?;
            worths.push(self.score(&play, learner) * if learner == 0 { 1.0 } else { -1.0 });
        }
        let mean: f64 = worths.iter().zip(weights).map(|(worth, weight)| worth * weight).sum();
        Ok(worths.into_iter().map(|worth| (worth - mean) * self.plays).collect())
    }

    /// The first player's first result in one play, from the start or from `from`. The first advice is the one that keeps
    /// track of knowledge, and `judged` is the player to blame if play does not end.
    pub fn play_out(
        &mut self,
        from: Option<Play>,
        (tracking, seats): (Advice<'_>, [Advice<'_>; 2]),
        judged: usize,
        luck: &mut Random,
        budget: &mut Budget<'_>,
    ) -> Result<f64, Halt> {
        let mut play = match from {
            Some(play) => Play { results: vec![0.0; self.rules.gains.len()], ..play },
            None => self.start(tracking.first_minds(), Some(tracking), budget)?,
        };
        let choose = |mind: &Mind, seat: usize, legal: &Branches, options: &mut Vec<Branch>, weights: &mut Vec<f64>| {
            seats[seat].choose(mind, legal, options, weights);
        };
        self.finish(&mut play, Some(tracking), choose, luck, budget)?;
        Ok(self.score(&play, judged))
    }

    pub fn fork(&mut self) -> Random {
        Random::new(self.random.bits(), Purpose::Search)
    }

    fn finish(
        &mut self,
        play: &mut Play,
        tracking: Option<Advice<'_>>,
        choose: impl Fn(&Mind, usize, &Branches, &mut Vec<Branch>, &mut Vec<f64>),
        random: &mut Random,
        budget: &mut Budget<'_>,
    ) -> Result<(), Halt> {
        while self.list(play)? {
            let branch = match play.chooser {
                None => self.legal.any_outcome(random),
                Some(seat) => {
                    choose(&play.minds[seat], seat, &self.legal, &mut self.options, &mut self.weights);
                    self.pick(random)
                }
            };
            self.step(play, Some(branch), tracking, budget)?;
        }
        Ok(())
    }

    /// A play that does not end is worse, for the player judged, than any that did.
    fn score(&self, play: &Play, judged: usize) -> f64 {
        let (least, most) = self.scores.unwrap_or_default();
        match (play.state, judged) {
            (State::Ended, _) => play.results[0],
            (_, 0) => least.min(play.results[0]) - (most - least).max(1.0),
            _ => most.max(play.results[0]) + (most - least).max(1.0),
        }
    }

    fn note_whole(&mut self, play: Play) -> Result<(), Halt> {
        if play.state != State::Ended {
            return Ok(());
        }
        let (score, terms) = (play.results[0], self.rules.terms);
        self.scores = Some(self.scores.map_or((score, score), |(least, most)| (least.min(score), most.max(score))));
        let first = self.first_play.get_or_insert_with(|| play.clone());
        let differs = |term: usize| {
            let parts = [&play, &*first].map(|play| [play.results[term], play.results[terms + term]]);
            let size: f64 = parts.as_flattened().iter().map(|part| part.abs()).sum();
            (parts[0][0] + parts[0][1] - parts[1][0] - parts[1][1]).abs() > 1e-9 * size.max(1.0)
        };
        if self.rules.players == 2 && (0..terms).any(differs) {
            return Err(Obstacle::NotOpposed { plays: [first.path.clone(), play.path] }.into());
        }
        Ok(())
    }

    fn pick(&self, random: &mut Random) -> Branch {
        let mut rest = random.fraction();
        let index = self.weights.iter().position(|weight| {
            rest -= weight;
            rest < 0.0
        });
        self.options[index.unwrap_or(self.options.len() - 1)]
    }

    fn start(&mut self, minds: [Mind; 2], tracking: Option<Advice<'_>>, budget: &mut Budget<'_>) -> Result<Play, Halt> {
        let mut play = Play::from_choice(&vec![0; self.rules.game.shape().size], None, minds, Vec::new());
        play.results = vec![0.0; self.rules.gains.len()];
        self.step(&mut play, None, tracking, budget)?;
        Ok(play)
    }

    /// Lists the branches, and returns whether play goes on.
    fn list(&mut self, play: &mut Play) -> Result<bool, Obstacle> {
        if play.state == State::Going {
            let listed = self.rules.game.branches(&play.at, &mut self.legal);
            listed.map_err(|fault| Obstacle::Fault { fault, path: play.path.clone() })?;
            match (self.legal.count(), play.chooser) {
                (0, None) => return Err(Obstacle::Fault { fault: Fault::Foreign, path: play.path.clone() }),
                (0, _) if play.is_strict => return Err(Obstacle::DeadEnd { path: play.path.clone() }),
                (count, _) if count == 0 || play.path.len() > play.horizon => play.state = State::Abandoned,
                _ => {}
            }
        }
        Ok(play.state == State::Going)
    }

    fn step(
        &mut self,
        play: &mut Play,
        branch: Option<Branch>,
        tracking: Option<Advice<'_>>,
        budget: &mut Budget<'_>,
    ) -> Result<(), Halt> {
        budget.spend(1)?;
        play.path.extend(branch);
        play.is_strict |= branch.is_some() && (play.chooser.is_none() || self.rules.players > 1);
        let pause = self.rules.step(&mut play.at, play.chooser, branch);
        let pause = pause.map_err(|fault| Obstacle::Fault { fault, path: play.path.clone() })?;
        play.results.iter_mut().zip(&self.rules.gains).for_each(|(sum, gain)| *sum += gain);
        let follows_a_choice = std::mem::replace(&mut play.chooser, chooser_at(pause)).is_some();
        for (mind, sights) in play.minds.iter_mut().zip(&self.rules.seen).take(self.rules.players) {
            match tracking {
                Some(advice) => advice.see(mind, sights, follows_a_choice, play.chooser.is_some()),
                None => mind.impression.see(follows_a_choice, sights),
            }
        }
        match pause {
            Pause::DeadEnd if play.is_strict => return Err(Obstacle::DeadEnd { path: play.path.clone() }.into()),
            Pause::DeadEnd => play.state = State::Abandoned,
            Pause::End => play.state = State::Ended,
            Pause::Choice { .. } | Pause::Luck { .. } => {}
        }
        Ok(())
    }
}
