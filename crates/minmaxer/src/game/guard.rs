//! A hand-written game, made to keep all that the solvers assume of a compiled one.
//!
//! What can be put right is: buffers are cleared, who is to move joins the position, options weigh the same, outcomes
//! that cannot happen are dropped, and promises that cannot be checked are not passed on. The rest is a fault.

use std::sync::{Mutex, PoisonError};

use minmaxer_game::{Branch, Branches, Fault, Game, LONGEST_PLAY, Pause, Secrets, Shape, SiteShape};

use super::listed;
use crate::{Diagnostic, Failure};

const MOST_BYTES: usize = 1 << 20;
const MOST_PLAYERS: usize = 255;
const MOST_RESULTS: usize = 4_096;
/// So many gains need no allocation.
const FEW_RESULTS: usize = 8;
/// Some searches play on past a fault, so the list of them needs an end.
const MOST_COMPLAINTS: usize = 1_000;

/// Its positions are the game's, and one more byte: the chooser's seat from 1, or else 0.
pub(super) struct Guard<'g> {
    game: &'g dyn Game,
    secrets: Option<&'g dyn Secrets>,
    shape: Shape,
    /// Each fault is handed on as `Fault::Outgrown` with its place here, since `mcts` steers round a `Fault::Mistake`.
    complaints: Mutex<Vec<String>>,
}

impl<'g> Guard<'g> {
    pub fn new(game: &'g dyn Game, secrets: Option<&'g dyn Secrets>) -> Result<Self, Failure> {
        let &Shape { size, players, results, ref sites, .. } = game.shape();
        let complaint = if size > MOST_BYTES {
            format!("a position may take at most {MOST_BYTES} bytes, and this game's takes {size}")
        } else if !(1..=MOST_PLAYERS).contains(&players) {
            format!("a game has from 1 to {MOST_PLAYERS} players, and this one has {players}")
        } else if results == 0 || !results.is_multiple_of(players) {
            format!("each player needs as many results as another, and this game has {results} for {players}")
        } else if results > MOST_RESULTS {
            format!("a game may have at most {MOST_RESULTS} results, and this one has {results}")
        } else {
            let sites = sites.iter().map(|site| SiteShape::new(site.decision));
            let shape = Shape::new(size + 1, players).with_results(results).with_sites(sites);
            return Ok(Guard { game, secrets, shape, complaints: Mutex::default() });
        };
        Err(Diagnostic::unplaced(complaint).hint("build the shape with `game::shape(bytes, players)`").into())
    }

    pub fn has_secrets(&self) -> bool {
        self.secrets.is_some()
    }

    /// For a fault that this game gave at the end of these branches.
    pub fn failure(&self, fault: Fault, path: &[Branch]) -> Failure {
        let complaints = self.complaints.lock().unwrap_or_else(PoisonError::into_inner);
        let complaint = match fault {
            Fault::Outgrown(place) => complaints.get(place as usize).map_or("the game went wrong", |own| own).into(),
            Fault::Endless => format!("a play went on for over {LONGEST_PLAY} choices and rolls"),
            other => format!("the search met the fault {other:?}"),
        };
        Diagnostic::unplaced(format!("{complaint}, after the branches {}", listed(path))).into()
    }

    #[cold]
    pub fn fault(&self, complaint: impl Into<String>) -> Fault {
        let (complaint, mut all) = (complaint.into(), self.complaints.lock().unwrap_or_else(PoisonError::into_inner));
        let place = all.iter().position(|known| *known == complaint).unwrap_or(all.len());
        if place == all.len() && place < MOST_COMPLAINTS {
            all.push(complaint);
        }
        Fault::Outgrown(place as u32)
    }

    fn own_fault(&self, fault: Fault) -> Fault {
        self.fault(format!("the game gave `Fault::{fault:?}`"))
    }

    /// The game gets gains of zero, so it makes no difference whether it adds to them or sets them.
    fn play_on(
        &self,
        at: &mut [u8],
        branch: Option<Branch>,
        gains: &mut [f64],
        seen: &mut [Vec<i64>],
    ) -> Result<Pause, Fault> {
        let (mut few, mut many) = ([0.0; FEW_RESULTS], Vec::new());
        let earned = few.get_mut(..self.shape.results).unwrap_or_else(|| {
            many.resize(self.shape.results, 0.0);
            &mut many
        });
        if branch.is_none() {
            at.fill(0);
        }
        let (mover, own) = at.split_last_mut().ok_or(Fault::Foreign)?;
        let pause = match (self.secrets, branch) {
            (Some(game), _) => game.step_seen(own, branch, earned, seen),
            (None, Some(branch)) => self.game.step(own, branch, earned),
            (None, None) => self.game.start(own, earned),
        };
        let pause = pause.map_err(|fault| self.own_fault(fault))?;
        for (result, (sum, gain)) in gains.iter_mut().zip(earned).enumerate() {
            *sum += *gain;
            if !gain.is_finite() {
                return Err(self.fault(format!("`gains[{result}]` is {gain}, and must be a finite number")));
            }
        }
        *mover = self.mover(pause)?;
        Ok(pause)
    }

    fn mover(&self, pause: Pause) -> Result<u8, Fault> {
        let (players, sites) = (self.shape.players, self.shape.sites.len());
        match pause {
            Pause::Choice { site, .. } | Pause::Luck { site } if site.0 as usize >= sites => {
                Err(self.fault(format!("play pauses at `Site({})`, and the shape has {sites}, from 0", site.0)))
            }
            Pause::Choice { player, .. } if player.0 as usize >= players => {
                Err(self.fault(format!("`Player({})` is to choose, and the shape has {players}, from 0", player.0)))
            }
            Pause::Choice { player, .. } => Ok(player.0 as u8 + 1),
            Pause::DeadEnd if players > 1 => Err(self.fault("a game of several players meets a dead end")),
            _ => Ok(0),
        }
    }

    fn keep_possible(&self, outcomes: &mut Branches) -> Result<(), Fault> {
        let (count, mut kept, mut total) = (outcomes.count() as usize, 0, 0.0);
        let (codes, weights) = outcomes.room(count);
        for index in 0..count {
            let weight = weights[index];
            total += weight;
            if weight < 0.0 || !total.is_finite() {
                return Err(self.fault(format!("an outcome weighs {weight}, and weights are finite and not below 0")));
            }
            (codes[kept], weights[kept]) = (codes[index], weight);
            kept += usize::from(weight > 0.0);
        }
        outcomes.set_listed(kept);
        Ok(())
    }

    /// Two choices with different options can be told apart, whether or not the game says so.
    fn show_options(&self, at: &[u8], seen: &mut Vec<i64>) -> Result<(), Fault> {
        let mut options = Branches::default();
        self.branches(at, &mut options)?;
        if options.is_listed() {
            let mut sorted: Vec<Branch> = options.iter().collect();
            sorted.sort_unstable();
            if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(self.fault(format!("the option {} is listed twice", pair[0].0)));
            }
            seen.extend(options.iter().map(|option| option.0));
            seen.push(options.count() as i64);
        } else if let Some(last) = options.count().checked_sub(1) {
            seen.extend([options.get(0).0, options.get(last).0, -1]);
        }
        Ok(())
    }

    fn no_sights(&self) -> Vec<Vec<i64>> {
        if self.has_secrets() { vec![Vec::new(); self.shape.players] } else { Vec::new() }
    }
}

impl Game for Guard<'_> {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn start(&self, at: &mut [u8], gains: &mut [f64]) -> Result<Pause, Fault> {
        self.play_on(at, None, gains, &mut self.no_sights())
    }

    fn branches(&self, at: &[u8], out: &mut Branches) -> Result<(), Fault> {
        let (&mover, own) = at.split_last().ok_or(Fault::Foreign)?;
        out.clear();
        self.game.branches(own, out).map_err(|fault| self.own_fault(fault))?;
        let count = out.count() as usize;
        if out.interval().is_some_and(|(low, high)| !low.is_finite() || !high.is_finite()) {
            return Err(self.fault("an interval of branches has no end"));
        } else if out.is_listed() && count > Branches::MOST_LISTED {
            return Err(self.fault(format!("over {} branches are listed", Branches::MOST_LISTED)));
        } else if out.is_listed() && mover == 0 {
            self.keep_possible(out)?;
        } else if out.is_listed() {
            out.room(count).1[..count].fill(1.0);
        }
        match out.count() {
            0 if mover == 0 => Err(self.fault("a roll has no outcome that can happen")),
            0 if self.shape.players > 1 => Err(self.fault(format!("`Player({})` has no option", mover - 1))),
            _ => Ok(()),
        }
    }

    fn step(&self, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
        self.play_on(at, Some(branch), gains, &mut self.no_sights())
    }
}

impl Secrets for Guard<'_> {
    fn step_seen(
        &self,
        at: &mut [u8],
        branch: Option<Branch>,
        gains: &mut [f64],
        seen: &mut [Vec<i64>],
    ) -> Result<Pause, Fault> {
        let mut sights = vec![Vec::new(); seen.len()];
        let pause = self.play_on(at, branch, gains, &mut sights)?;
        seen.iter_mut().zip(sights).for_each(|(seen, sights)| seen.extend(sights));
        if let Pause::Choice { player, .. } = pause {
            self.show_options(at, &mut seen[player.0 as usize])?;
        }
        Ok(pause)
    }
}
