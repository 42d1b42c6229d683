//! Best play for one player whose stages loop.
//!
//! Each stage of one player is a single choice with known chances for what is hidden. So the stages make a game without
//! secrets, which the solver for luck can prove, with the same rule that play must surely end.

use std::collections::VecDeque;

use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Player, Policy, Shape, Site, SiteShape};
use minmaxer_solve::{Limit, Outcome};

use crate::alone::Decided;
use crate::budget::{Budget, Halt};
use crate::form::{Form, Link, Order, Scene, Situation, part};

/// A step between stages: the option taken, unless play is only starting, and the stage that comes of it.
pub type Passage = (Option<Branch>, u32);

pub enum Looped {
    Decided(Decided),
    /// The first `lead` passages come to a stage, and the rest come back to it with a gain.
    Unbounded {
        passages: Vec<Passage>,
        lead: usize,
    },
}

/// `memory` is what the form has left free.
pub fn decide_loops((form, order): (&Form, &Order), memory: usize, budget: &mut Budget<'_>) -> Result<Looped, Halt> {
    let shape = Shape::new(8, 1).with_results(form.terms).with_sites(vec![SiteShape::default(); 2]);
    let beliefs = Beliefs { form, order, shape };
    let mut decided =
        Decided { weights: vec![0.0; form.options.len()], values: vec![vec![0.0; form.stages.len()]; form.terms] };
    decided.values[0].fill(f64::NEG_INFINITY);
    let weighed = budget.lend(memory, |settings, watch| minmaxer_policy::best_policy(&beliefs, settings, watch));
    // The rules' own mistakes were met while unfolding, so only rolls that never end can get in the way here.
    let weighed = weighed.map_err(|_| Halt::Limit(Limit::Length))?;
    budget.effort.steps += weighed.effort.steps;
    let foreign = |_| Halt::Limit(Limit::Length);
    match weighed.outcome {
        Outcome::Proven { value, policy } => {
            decided.values.iter_mut().zip(value).for_each(|(values, value)| values[0] = value);
            beliefs.read(&*policy, &mut decided, budget).map_err(foreign)?;
            budget.poll()?;
        }
        Outcome::Infeasible { .. } => {}
        Outcome::Unbounded { lead, round } => return beliefs.passages(&lead, &round).map_err(foreign),
        Outcome::Unproven { limit, .. } => return Err(Halt::Limit(limit)),
        Outcome::Equilibrium { .. } => return Err(Halt::Limit(Limit::Length)),
    }
    Ok(Looped::Decided(decided))
}

/// A position is a stage and a sequence of it. The sequence is 0 at a choice, and at the roll that starts play.
struct Beliefs<'a> {
    form: &'a Form,
    order: &'a Order,
    shape: Shape,
}

const CHOICE: Pause = Pause::Choice { site: Site(0), player: Player(0) };
const ROLL: Pause = Pause::Luck { site: Site(1) };
/// The outcome in which play ends. The others are stages.
const END: Branch = Branch(-1);

fn place(at: &[u8]) -> (u32, u32) {
    let number = |start: usize| u32::from_le_bytes([at[start], at[start + 1], at[start + 2], at[start + 3]]);
    (number(0), number(4))
}

impl Beliefs<'_> {
    fn scene(&self, stage: u32) -> Result<&Scene, Fault> {
        self.order.scenes(self.form, stage).next().ok_or(Fault::Foreign)
    }

    fn situation(&self, stage: u32) -> Result<Option<&Situation>, Fault> {
        Ok(part(&self.form.situations, &self.scene(stage)?.situations).first())
    }

    /// The payoff after a sequence, if there is one, and its links.
    fn after(&self, stage: u32, sequence: u32) -> Result<(Option<&[f64]>, &[Link]), Fault> {
        let scene = self.scene(stage)?;
        let paid = part(&self.form.paid, &scene.paid).binary_search(&[sequence, 0]);
        let links = part(&self.form.links, &scene.links);
        let [start, end] = [sequence, sequence + 1].map(|from| links.partition_point(|link| link.sequences[0] < from));
        Ok((paid.ok().map(|index| self.form.payoff(scene.paid.start + index as u32)), &links[start..end]))
    }

    /// A move with one outcome has no roll, so that a dead end before any luck is still one here.
    fn take(&self, at: &mut [u8], stage: u32, sequence: u32, gains: &mut [f64]) -> Result<Pause, Fault> {
        let (payoff, links) = self.after(stage, sequence)?;
        gains.iter_mut().zip(payoff.unwrap_or_default()).for_each(|(sum, gain)| *sum += gain);
        match links {
            [] => Ok(Pause::End),
            [only] if payoff.is_none_or(|payoff| payoff[self.form.ending()] == 0.0) => {
                self.enter(at, only.stage, gains)
            }
            _ => {
                at.copy_from_slice([stage.to_le_bytes(), sequence.to_le_bytes()].as_flattened());
                Ok(ROLL)
            }
        }
    }

    /// A stage that has only a guess at its worth ends at once.
    fn enter(&self, at: &mut [u8], stage: u32, gains: &mut [f64]) -> Result<Pause, Fault> {
        at.copy_from_slice(&u64::from(stage).to_le_bytes());
        if self.situation(stage)?.is_some() { Ok(CHOICE) } else { self.take(at, stage, 0, gains) }
    }

    /// Goes to every stage, and notes what the policy takes there and what that is worth. It leaves off at a stop.
    fn read(&self, policy: &dyn Policy, decided: &mut Decided, budget: &Budget<'_>) -> Result<(), Fault> {
        let (mut at, mut gains) = (vec![0; policy.shape().size], vec![0.0; self.form.terms]);
        let (mut is_met, mut branches) = (vec![false; self.form.stages.len()], Branches::default());
        let (mut choices, mut pending) = (VecDeque::new(), vec![(policy.start(&mut at, &mut gains)?, at)]);
        while budget.poll().is_ok() {
            let at = match pending.pop() {
                Some((ROLL, at)) => at,
                Some((CHOICE, at)) if !std::mem::replace(&mut is_met[place(&at).0 as usize], true) => {
                    self.note(policy, &at, decided)?;
                    choices.push_back(at);
                    continue;
                }
                Some(_) => continue,
                None if choices.is_empty() => break,
                None => choices.pop_front().unwrap_or_default(),
            };

            self.branches(&at[..self.shape.size], &mut branches)?;
            for branch in branches.iter() {
                let mut next = at.clone();
                pending.push((policy.step(&mut next, branch, &mut gains)?, next));
            }
        }

        Ok(())
    }

    fn note(&self, policy: &dyn Policy, at: &[u8], decided: &mut Decided) -> Result<(), Fault> {
        let (stage, mut taken) = (place(at).0, Branches::default());
        policy.branches(at, &mut taken)?;
        let (Some(situation), Some(taken)) = (self.situation(stage)?, taken.iter().next()) else { return Ok(()) };
        decided.weights[situation.start as usize + taken.0 as usize - 1] = 1.0;
        let worth = policy.worth(at)?.into_iter().find(|(option, _)| *option == taken).and_then(|(_, worth)| worth);
        let terms = decided.values.iter_mut().zip(worth.unwrap_or_default());
        terms.for_each(|(values, worth)| values[stage as usize] = worth);
        Ok(())
    }

    fn passages(&self, lead: &[Branch], round: &[Branch]) -> Result<Looped, Fault> {
        let (mut at, mut gains) = ([0; 8], vec![0.0; self.form.terms]);
        let (mut pause, mut option, mut passages) = (self.start(&mut at, &mut gains)?, None, Vec::new());
        // The round may begin at a roll. It is taken to begin at the first choice from there.
        let mut first_choice = None;
        for (index, &branch) in lead.iter().chain(round).chain(round).enumerate() {
            if pause == CHOICE {
                let stage = place(&at).0;
                passages.push((option, stage));
                if first_choice.is_some_and(|(first, _)| index >= first + round.len()) {
                    break;
                }
                first_choice = first_choice.or((index >= lead.len()).then_some((index, passages.len())));
                let start = self.situation(stage)?.ok_or(Fault::Foreign)?.start as usize;
                option = Some(self.form.options[start + branch.0 as usize - 1]);
            }
            pause = self.step(&mut at, branch, &mut gains)?;
        }
        Ok(Looped::Unbounded { passages, lead: first_choice.ok_or(Fault::Foreign)?.1 })
    }
}

impl Game for Beliefs<'_> {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn start(&self, at: &mut [u8], gains: &mut [f64]) -> Result<Pause, Fault> {
        self.enter(at, 0, gains)
    }

    fn branches(&self, at: &[u8], out: &mut Branches) -> Result<(), Fault> {
        let (stage, sequence) = place(at);
        out.clear();
        if let Some(situation) = self.situation(stage)?.filter(|_| sequence == 0) {
            for option in situation.sequences() {
                if self.after(stage, option as u32)?.0.is_none_or(|payoff| payoff[0] > f64::NEG_INFINITY) {
                    out.push(Branch(option as i64), 1.0);
                }
            }
        } else {
            let (payoff, links) = self.after(stage, sequence)?;
            links.iter().for_each(|link| out.push(Branch(link.stage.into()), link.chance));
            let ending = payoff.map(|payoff| payoff[self.form.ending()]).filter(|&chance| chance > 0.0);
            ending.into_iter().for_each(|chance| out.push(END, chance));
        }
        Ok(())
    }

    fn step(&self, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
        match (place(at), branch) {
            ((stage, 0), _) if stage != 0 => self.take(at, stage, branch.0 as u32, gains),
            (_, END) => Ok(Pause::End),
            _ => self.enter(at, branch.0 as u32, gains),
        }
    }
}
