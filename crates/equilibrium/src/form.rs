//! The game in sequence form (von Stengel, "Efficient Computation of Behavior Strategies", 1996), cut into stages.
//!
//! - A *situation* is a choice as its chooser knows it: an information set.
//! - A *sequence* is an option in a situation, standing also for that player's earlier options in the stage. Each player's
//!   are numbered from 1 within a stage, and 0 is the empty one.
//! - A *scene* is the situations at one choice that common knowledge does not tell apart.
//! - A *stage* begins wherever the past has stopped mattering, and is solved once however play comes to it.

use std::ops::Range;

use minmaxer_game::Branch;
use minmaxer_odds::components::Components;
use minmaxer_solve::Limit;

use crate::budget::{Budget, Halt};

/// No situation, or knowledge that the search did not come to.
pub const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Form {
    pub players: usize,
    pub terms: usize,
    /// Play starts in the first.
    pub stages: Vec<Stage>,
    /// Each comes after the one that leads to it within its stage.
    pub scenes: Vec<Scene>,
    pub situations: Vec<Situation>,
    /// The options of all situations. A policy is a weight for each.
    pub options: Vec<Branch>,
    /// The pairs of sequences after which something is earned, or play ends.
    pub paid: Vec<[u32; 2]>,
    /// For each of those, the first player's gains and then 1 for an end, all weighted by luck from the stage's start.
    /// An option that is not allowed has minus infinity for its first term.
    pub payoffs: Vec<f64>,
    pub links: Vec<Link>,
    /// For two players, how play comes to each situation.
    pub approaches: Vec<Approach>,
    /// By knowledge number: one for each list of sights that a player can have at a choice, since the stage began.
    pub knowledge: Vec<Knowledge>,
    /// What may be seen in one move, and the knowledge that it leads to. Each knowledge's are in ascending order.
    pub lessons: Vec<(u32, u32)>,
}

pub struct Stage {
    /// How many each player has.
    pub sequences: [u32; 2],
    /// Each player's first knowledge number at its start.
    pub known: [u32; 2],
    /// One position at its start.
    pub position: u32,
}

pub struct Scene {
    pub stage: u32,
    pub chooser: usize,
    pub situations: Range<u32>,
    /// These, and the links, are in order of their sequences.
    pub paid: Range<u32>,
    pub links: Range<u32>,
}

#[derive(Clone, Copy)]
pub struct Situation {
    /// The chooser's sequence before it.
    pub parent: u32,
    /// The sequence of its first option.
    pub first: u32,
    pub count: u32,
    /// Its first place in [`Form::options`].
    pub start: u32,
    /// The luck that leads to it from the stage's start.
    pub chance: f64,
}

impl Situation {
    pub fn sequences(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }

    pub fn options(&self) -> Range<usize> {
        self.start as usize..(self.start + self.count) as usize
    }
}

/// After these sequences, another stage begins with this chance.
#[derive(Clone, Copy)]
pub struct Link {
    pub sequences: [u32; 2],
    pub stage: u32,
    pub chance: f64,
}

/// After this sequence of the other player, and the chooser's own, a situation comes up with this chance.
pub struct Approach {
    pub situation: u32,
    pub sequence: u32,
    pub chance: f64,
}

#[derive(Clone)]
pub struct Knowledge {
    pub situation: u32,
    pub lessons: Range<u32>,
}

pub fn part<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}

impl Form {
    /// The column of the payoffs that counts ends of play.
    pub fn ending(&self) -> usize {
        self.terms
    }

    pub fn payoff(&self, number: u32) -> &[f64] {
        &self.payoffs[number as usize * (self.terms + 1)..][..self.terms + 1]
    }

    /// Numbers so many new lists of sights, and returns the first.
    pub fn add_knowledge(&mut self, count: u32) -> u32 {
        let first = self.knowledge.len();
        self.knowledge.resize(first + count as usize, Knowledge { situation: NONE, lessons: 0..0 });
        first as u32
    }

    pub fn learn(&self, known: u32, sights: u32) -> Option<u32> {
        let lessons = part(&self.lessons, &self.knowledge.get(known as usize)?.lessons);
        lessons.binary_search_by_key(&sights, |lesson| lesson.0).ok().map(|index| lessons[index].1)
    }

    /// With what solving it will take.
    pub fn bytes(&self) -> usize {
        let (for_option, for_entry) = if self.players == 1 { (16 + 8 * self.terms, 4) } else { (128, 24) };
        let for_stage = size_of::<Stage>() + Components::BYTES_FOR_EACH_NODE + 96 + 8 * self.terms;
        self.stages.len() * for_stage
            + self.scenes.len() * (size_of::<Scene>() + 4)
            + self.situations.len() * 2 * size_of::<Situation>()
            + self.options.len() * (size_of::<Branch>() + for_option)
            + self.paid.len() * (8 * (self.terms + 2) + for_entry)
            + self.links.len() * (size_of::<Link>() + for_entry)
            + size_of_val(&self.approaches[..])
            + size_of_val(&self.knowledge[..])
            + size_of_val(&self.lessons[..])
    }
}

/// The order in which to solve the stages.
pub struct Order {
    /// The scenes, stage by stage.
    scenes: Vec<u32>,
    starts: Vec<u32>,
    /// Stages that can lead to each other. Links lead within a group, or to an earlier one.
    pub groups: Components,
    /// For each group, whether play can come back to a stage of it.
    pub loops: Vec<bool>,
}

impl Order {
    pub fn new(form: &Form, budget: &Budget<'_>) -> Result<Order, Halt> {
        let mut scenes: Vec<u32> = (0..form.scenes.len() as u32).collect();
        scenes.sort_by_key(|&scene| form.scenes[scene as usize].stage);
        let (mut starts, mut targets, mut ends) = (vec![0], Vec::with_capacity(form.links.len()), vec![0]);
        let mut rest = scenes.iter().map(|&scene| &form.scenes[scene as usize]).peekable();
        for stage in 0..form.stages.len() {
            budget.poll()?;
            let mut end = starts[stage];
            while let Some(scene) = rest.next_if(|scene| scene.stage as usize == stage) {
                targets.extend(part(&form.links, &scene.links).iter().map(|link| link.stage));
                end += 1;
            }
            starts.push(end);
            ends.push(targets.len());
        }
        let targets_of = |stage: usize| &targets[ends[stage]..ends[stage + 1]];
        let groups = Components::find(form.stages.len(), targets_of, budget.stop());
        let groups = groups.ok_or(Halt::Limit(Limit::Stopped))?;
        let loops = (0..groups.count()).map(|group| match groups.members(group) {
            [only] => targets_of(*only as usize).contains(only),
            _ => true,
        });
        Ok(Order { scenes, starts, loops: loops.collect(), groups })
    }

    pub fn scenes<'f>(&'f self, form: &'f Form, stage: u32) -> impl DoubleEndedIterator<Item = &'f Scene> {
        let numbers = part(&self.scenes, &(self.starts[stage as usize]..self.starts[stage as usize + 1]));
        numbers.iter().map(|&scene| &form.scenes[scene as usize])
    }
}
