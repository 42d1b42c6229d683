//! Where each option leads, worked out once for each position however many ways there are to know it.
//!
//! A *move* runs from an option, through any rolls, to the next choice or the end of play.

mod rolls;
mod totals;

use std::ops::Range;

use minmaxer_game::{Branch, Branches, Fault, Pause, Site};
use minmaxer_solve::hash::hash_bytes;
use minmaxer_solve::{Limit, Obstacle};

use crate::budget::{Budget, Halt};
use crate::lists::Lists;
use crate::rules::{Rules, chooser_at, hash_sights, list_options};
use totals::Totals;

/// The position before the start, whose one move starts the game.
pub const BEFORE_START: u32 = 0;
/// A wider span is tried at a grid of its options.
const MOST_OPTIONS: u64 = Branches::MOST_LISTED as u64;

pub struct Moves<'g> {
    pub rules: Rules<'g>,
    /// A position's bytes, and then one that says whether a lone player has met luck, and so may meet no dead end.
    positions: Lists<u8>,
    places: Vec<Place>,
    /// The lists of what one player sees during one move.
    pub sights: Lists<i64>,
    moves: Vec<Move>,
    /// For each move, the first player's expected gains, and then the chance that play ends.
    payoffs: Vec<f64>,
    arrivals: Vec<Arrival>,
    totals: Totals,
    /// Why some play was left out, so that nothing can be proven.
    pub left_out: Option<Limit>,
    /// The first position found to be a dead end, or the branch from it to one.
    dead_end: Option<(u32, Option<Branch>)>,
    /// The most bytes that all this may take.
    pub room: usize,
    at: Vec<u8>,
    joined: Vec<i64>,
}

struct Place {
    /// The step by which it was first reached.
    parent: u32,
    branch: Option<Branch>,
    site: Site,
    chooser: Option<u8>,
    moves: Option<Range<u32>>,
}

#[derive(Clone)]
pub struct Move {
    pub branch: Branch,
    pub is_allowed: bool,
    arrivals: Range<u32>,
}

#[derive(Clone, Copy)]
pub struct Arrival {
    pub position: u32,
    pub sights: [u32; 2],
    pub chance: f64,
}

enum Landing {
    Choice(Arrival),
    Roll(Arrival),
    End,
    NotAllowed,
}

impl<'g> Moves<'g> {
    pub fn new(rules: Rules<'g>) -> Self {
        let (mut positions, mut sights) = (Lists::default(), Lists::default());
        positions.number(&[], 0);
        sights.number(&[], 0);
        Moves {
            positions,
            places: vec![Place {
                parent: BEFORE_START,
                branch: None,
                site: Site(u32::MAX),
                chooser: None,
                moves: None,
            }],
            sights,
            moves: Vec::new(),
            payoffs: Vec::new(),
            arrivals: Vec::new(),
            totals: Totals::new(&rules),
            left_out: None,
            dead_end: None,
            room: 0,
            at: Vec::new(),
            joined: Vec::new(),
            rules,
        }
    }

    /// The numbers of the moves from a choice, or from before the start.
    pub fn from(&mut self, position: u32, budget: &mut Budget<'_>) -> Result<Range<u32>, Halt> {
        if let Some(moves) = &self.places[position as usize].moves {
            return Ok(moves.clone());
        }
        let mut options = vec![Branch::default()];
        if position != BEFORE_START {
            let mut branches = Branches::default();
            self.list(position, &mut branches)?;
            if !list_options(&branches, MOST_OPTIONS, &mut options) {
                self.left_out = Some(if branches.interval().is_some() { Limit::Continuous } else { Limit::Memory });
            }
            if options.is_empty() {
                let follows_a_choice = self.rules.players > 1 && self.places[position as usize].parent != BEFORE_START;
                self.meet_dead_end(position, None, self.has_met_luck(position) || follows_a_choice)?;
            }
        }
        let (first, arrivals) = (self.moves.len(), self.arrivals.len());
        if let Err(halt) = options.iter().try_for_each(|&option| self.add_move(position, option, budget)) {
            self.moves.truncate(first);
            self.payoffs.truncate(first * (self.rules.terms + 1));
            self.arrivals.truncate(arrivals);
            return Err(halt);
        }
        let moves = first as u32..self.moves.len() as u32;
        self.places[position as usize].moves = Some(moves.clone());
        Ok(moves)
    }

    pub fn get(&self, number: u32) -> &Move {
        &self.moves[number as usize]
    }

    pub fn payoff(&self, number: u32) -> &[f64] {
        &self.payoffs[number as usize * (self.rules.terms + 1)..][..self.rules.terms + 1]
    }

    pub fn arrivals(&self, number: u32) -> &[Arrival] {
        let Range { start, end } = self.get(number).arrivals;
        &self.arrivals[start as usize..end as usize]
    }

    pub fn chooser(&self, position: u32) -> Option<usize> {
        self.places[position as usize].chooser.map(usize::from)
    }

    pub fn site(&self, position: u32) -> Site {
        self.places[position as usize].site
    }

    pub fn position_count(&self) -> usize {
        self.places.len()
    }

    pub fn position(&self, position: u32) -> &[u8] {
        self.positions.get(position).split_last().map_or(&[], |(_, bytes)| bytes)
    }

    /// The branches of one play up to a position, and then `last`.
    pub fn path(&self, mut position: u32, last: Option<Branch>) -> Vec<Branch> {
        let mut path = Vec::from_iter(last);
        while position != BEFORE_START {
            let place = &self.places[position as usize];
            path.extend(place.branch);
            position = place.parent;
        }
        path.reverse();
        path
    }

    pub fn way_to_dead_end(&self) -> Option<Vec<Branch>> {
        self.dead_end.map(|(position, last)| self.path(position, last))
    }

    pub fn bytes(&self) -> usize {
        let tables = self.positions.bytes() + self.sights.bytes() + self.totals.bytes();
        let moves = size_of_val(&self.moves[..]) + size_of_val(&self.payoffs[..]) + size_of_val(&self.arrivals[..]);
        tables + moves + size_of_val(&self.places[..])
    }

    fn has_met_luck(&self, position: u32) -> bool {
        self.positions.get(position).last() == Some(&1)
    }

    fn fault(&self, fault: Fault, position: u32, last: Option<Branch>) -> Obstacle {
        Obstacle::Fault { fault, path: self.path(position, last) }
    }

    fn list(&self, position: u32, out: &mut Branches) -> Result<(), Obstacle> {
        self.rules.game.branches(self.position(position), out).map_err(|fault| self.fault(fault, position, None))
    }

    fn meet_dead_end(&mut self, position: u32, last: Option<Branch>, is_mistake: bool) -> Result<(), Obstacle> {
        if is_mistake {
            return Err(Obstacle::DeadEnd { path: self.path(position, last) });
        }
        self.dead_end.get_or_insert((position, last));
        Ok(())
    }

    /// Takes one step, which has the chance of `from`, and adds what it earns to `payoff`.
    fn step(&mut self, from: Arrival, branch: Branch, payoff: &mut [f64]) -> Result<Landing, Halt> {
        let (parent, chooser) = (from.position, self.chooser(from.position));
        let branch = (parent != BEFORE_START).then_some(branch);
        let is_mistake =
            self.has_met_luck(parent) || (branch.is_some() && (chooser.is_none() || self.rules.players > 1));
        let size = self.rules.game.shape().size;
        self.at.clear();
        self.at.extend_from_slice(self.positions.get(parent));
        self.at.resize(size + 1, 0);
        self.at[size] = (is_mistake && self.rules.players == 1).into();
        let pause = self.rules.step(&mut self.at[..size], chooser, branch);
        let pause = pause.map_err(|fault| self.fault(fault, parent, branch))?;
        let (ending, gains) = (self.rules.terms, &self.rules.gains[..self.rules.terms]);
        payoff.iter_mut().zip(gains).for_each(|(sum, gain)| *sum += from.chance * gain);
        let site = match pause {
            Pause::DeadEnd => {
                self.meet_dead_end(parent, branch, is_mistake)?;
                return Ok(Landing::NotAllowed);
            }
            Pause::End => {
                payoff[ending] += from.chance;
                self.check_end(parent, branch)?;
                return Ok(Landing::End);
            }
            Pause::Choice { site, .. } | Pause::Luck { site } => site,
        };
        let (position, is_new) = self.positions.number(&self.at, hash_bytes(0, &self.at));
        if is_new {
            let chooser = chooser_at(pause).map(|seat| seat as u8);
            self.places.push(Place { parent, branch, site, chooser, moves: None });
            self.totals.reach(parent, &self.rules);
        } else {
            self.check_meeting(parent, branch, position)?;
        }
        let sights = [0, 1].map(|player| self.add_sights(from.sights[player], player));
        let arrival = Arrival { position, sights, chance: from.chance };
        Ok(if chooser_at(pause).is_some() { Landing::Choice(arrival) } else { Landing::Roll(arrival) })
    }

    fn add_sights(&mut self, before: u32, player: usize) -> u32 {
        let seen = &self.rules.seen[player];
        if seen.is_empty() {
            return before;
        }
        self.joined.clear();
        self.joined.extend(self.sights.get(before).iter().chain(seen));
        let hash = hash_sights(self.sights.hash(before), seen);
        let (number, is_new) = self.sights.number(&self.joined, hash);
        // A policy tells these lists apart by their hashes, so it can be trusted only while no two share one.
        if is_new && self.sights.with_hash(hash) != Some(number) {
            self.left_out = Some(Limit::Memory);
        }
        number
    }
}
