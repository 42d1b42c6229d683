//! The answer as a [`Policy`]: the game, with what each player knows carried along behind its position.

use std::sync::OnceLock;

use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Policy, Secrets, Shape, Variable};

use crate::form::{Form, NONE, Situation};
use crate::habits::{Habits, Impression, MOST_OPTIONS};
use crate::lists::Lists;
use crate::rules::{Rules, chooser_at, list_options};
use crate::worth::Worked;

/// Stands for the players' knowledge among the names of variables.
pub const KNOWLEDGE: &str = "what has been seen";

/// What one player knows.
#[derive(Clone, Copy)]
pub struct Mind {
    /// Their knowledge number at the last choice, or [`NONE`].
    pub known: u32,
    pub impression: Impression,
}

impl Mind {
    pub const LOST: Mind = Mind { known: NONE, impression: Impression { recent: 0, earlier: 0 } };
}

/// How choices are made. A choice depends on the chooser's [`Mind`] and options, and on nothing else.
#[derive(Clone, Copy)]
pub struct Advice<'a> {
    pub form: &'a Form,
    pub sights: &'a Lists<i64>,
    /// For the options of the situations that had been found when these were worked out.
    pub weights: &'a [f64],
    pub habits: &'a Habits,
}

impl Advice<'_> {
    pub fn first_minds(&self) -> [Mind; 2] {
        self.form.stages[0].known.map(|known| Mind { known, impression: Impression::default() })
    }

    /// Takes in what was seen in a step. Both flags are common knowledge.
    pub fn see(&self, mind: &mut Mind, sights: &[i64], follows_a_choice: bool, is_at_a_choice: bool) {
        mind.impression.see(follows_a_choice, sights);
        if is_at_a_choice && mind.known != NONE {
            let sights = self.sights.with_hash(mind.impression.recent);
            mind.known = sights.and_then(|sights| self.form.learn(mind.known, sights)).unwrap_or(NONE);
        }
    }

    pub fn situation(&self, mind: &Mind) -> Option<&Situation> {
        let situation = self.form.situations.get(self.form.knowledge.get(mind.known as usize)?.situation as usize)?;
        self.weights.get(situation.options())?.iter().any(|&weight| weight > 0.0).then_some(situation)
    }

    pub fn choose(&self, mind: &Mind, legal: &Branches, options: &mut Vec<Branch>, weights: &mut Vec<f64>) {
        if let Some(situation) = self.situation(mind) {
            self.form.options[situation.options()].clone_into(options);
            self.weights[situation.options()].clone_into(weights);
        } else {
            list_options(legal, MOST_OPTIONS, options);
            self.habits.settled(mind.impression, options.len(), weights);
        }
    }
}

pub struct Informed<'g> {
    game: &'g dyn Secrets,
    shape: Shape,
    form: Form,
    sights: Lists<i64>,
    weights: Vec<f64>,
    habits: Habits,
    /// `None` unless the form holds every play.
    worked: Option<Worked>,
    /// For each term and option. It is worked out when first asked for, so that a stop is not kept waiting.
    worths: OnceLock<Vec<Vec<f64>>>,
}

/// A knowledge number and two hashes.
const MIND_BYTES: usize = 20;

impl<'g> Informed<'g> {
    pub fn new(
        game: &'g dyn Secrets,
        (form, sights): (Form, Lists<i64>),
        (weights, habits): (Vec<f64>, Habits),
        worked: Option<Worked>,
    ) -> Self {
        let mut shape = game.shape().clone();
        let minds = shape.size..shape.size + form.players * MIND_BYTES;
        // One more byte holds the chooser's seat, from 1.
        shape.size = minds.end + 1;
        for site in &mut shape.sites {
            site.carried.clear();
            site.variables.push(Variable { name: KNOWLEDGE.into(), bytes: vec![minds.clone()] });
        }
        Informed { game, shape, form, sights, weights, habits, worked, worths: OnceLock::new() }
    }

    fn advice(&self) -> Advice<'_> {
        Advice { form: &self.form, sights: &self.sights, weights: &self.weights, habits: &self.habits }
    }

    fn mind(&self, at: &[u8], player: usize) -> Mind {
        let bytes = &at[self.game.shape().size + player * MIND_BYTES..][..MIND_BYTES];
        let number = |range: std::ops::Range<usize>| bytes[range].iter().rfold(0, |n, &byte| n << 8 | u64::from(byte));
        Mind { known: number(0..4) as u32, impression: Impression { recent: number(4..12), earlier: number(12..20) } }
    }

    fn chooser(&self, at: &[u8]) -> Result<Option<usize>, Fault> {
        let seat = at.get(self.shape.size - 1).map(|&seat| usize::from(seat));
        Ok(seat.filter(|&seat| seat <= self.form.players).ok_or(Fault::Foreign)?.checked_sub(1))
    }

    fn play_on(&self, at: &mut [u8], branch: Option<Branch>, gains: &mut [f64]) -> Result<Pause, Fault> {
        let (size, advice, mut rules) = (self.game.shape().size, self.advice(), Rules::new(self.game));
        let chooser = if branch.is_some() { self.chooser(at)? } else { None };
        let pause = rules.step(&mut at[..size], chooser, branch)?;
        gains.iter_mut().zip(&rules.gains).for_each(|(sum, gain)| *sum += gain);
        let next = chooser_at(pause);
        for player in 0..self.form.players {
            let mut mind = if branch.is_some() { self.mind(at, player) } else { advice.first_minds()[player] };
            advice.see(&mut mind, &rules.seen[player], chooser.is_some(), next.is_some());
            // Where numbers say everything, the rest is cleared, so that plays merge and loops close.
            if self.worked.is_some() {
                mind.impression =
                    Impression { recent: if next.is_some() { 0 } else { mind.impression.recent }, earlier: 0 };
            }
            let bytes = &mut at[size + player * MIND_BYTES..][..MIND_BYTES];
            bytes[..4].copy_from_slice(&mind.known.to_le_bytes());
            bytes[4..12].copy_from_slice(&mind.impression.recent.to_le_bytes());
            bytes[12..].copy_from_slice(&mind.impression.earlier.to_le_bytes());
        }
        at[self.shape.size - 1] = next.map_or(0, |seat| seat as u8 + 1);
        Ok(pause)
    }
}

impl Game for Informed<'_> {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn start(&self, at: &mut [u8], gains: &mut [f64]) -> Result<Pause, Fault> {
        self.play_on(at, None, gains)
    }

    fn branches(&self, at: &[u8], out: &mut Branches) -> Result<(), Fault> {
        let chooser = self.chooser(at)?;
        self.game.branches(&at[..self.game.shape().size], out)?;
        if let Some(chooser) = chooser {
            let (mut options, mut weights) = (Vec::new(), Vec::new());
            self.advice().choose(&self.mind(at, chooser), out, &mut options, &mut weights);
            out.clear();
            let taken = options.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0);
            taken.for_each(|(option, weight)| out.push(option, weight));
        }
        Ok(())
    }

    fn step(&self, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
        self.play_on(at, Some(branch), gains)
    }
}

impl Policy for Informed<'_> {
    fn worth(&self, at: &[u8]) -> Result<Vec<(Branch, Option<Vec<f64>>)>, Fault> {
        let mind = self.mind(at, self.chooser(at)?.ok_or(Fault::Foreign)?);
        let advice = self.advice();
        let (Some(worked), Some(situation)) = (&self.worked, advice.situation(&mind)) else {
            let (mut legal, mut options) = (Branches::default(), Vec::new());
            self.game.branches(&at[..self.game.shape().size], &mut legal)?;
            advice.choose(&mind, &legal, &mut options, &mut Vec::new());
            return Ok(options.into_iter().map(|option| (option, None)).collect());
        };
        let worths = self.worths.get_or_init(|| worked.worths(&self.form, &self.weights));
        let shown = self.game.shape().results / self.form.players;
        let worth = |option: usize| {
            let terms = worths.iter().map(move |worths| worths[option]);
            terms.clone().all(f64::is_finite).then(|| terms.take(shown).collect())
        };
        Ok(situation.options().map(|option| (self.form.options[option], worth(option))).collect())
    }

    fn situation(&self, at: &[u8]) -> Vec<u8> {
        let Ok(Some(chooser)) = self.chooser(at) else { return at.to_vec() };
        let mind = self.mind(at, chooser);
        match self.advice().situation(&mind).is_some() || self.worked.is_some() {
            true => mind.known.to_le_bytes().into(),
            false => self.habits.key(mind.impression).to_le_bytes().into(),
        }
    }
}
