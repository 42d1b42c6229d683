//! One method's handle on the game: it counts that method's steps, and replays paths.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

pub use minmaxer_game::compare_terms as compare;
use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Site};

use crate::{Plan, Trouble};

/// A position at a choice, and the results on the way to it.
#[derive(Clone)]
pub struct Position {
    pub at: Vec<u8>,
    pub results: Vec<f64>,
    pub site: Site,
}

impl Position {
    /// Copies without allocating.
    pub fn set(&mut self, other: &Position) {
        self.at.copy_from_slice(&other.at);
        self.results.copy_from_slice(&other.results);
        self.site = other.site;
    }
}

pub struct Rules<'a> {
    pub game: &'a dyn Game,
    /// The first choice of the game.
    pub opening: &'a Position,
    stop: &'a AtomicBool,
    has_stopped: AtomicBool,
    steps: AtomicU64,
}

/// What makes a line of play impossible to follow.
#[derive(Clone, Copy, Debug)]
pub enum Snag {
    Fault(Fault),
    Luck(Site),
}

impl Snag {
    pub fn after(self, path: Vec<Branch>) -> Trouble {
        match self {
            Snag::Fault(fault) => Trouble::Fault { fault, path },
            Snag::Luck(site) => Trouble::Luck { site, path },
        }
    }
}

/// Where a step leads in a game without luck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reached {
    Choice(Site),
    End,
    DeadEnd,
}

impl Reached {
    #[inline]
    pub fn new(pause: Result<Pause, Fault>) -> Result<Reached, Snag> {
        match pause {
            Ok(Pause::Choice { site, .. }) => Ok(Reached::Choice(site)),
            Ok(Pause::End) => Ok(Reached::End),
            Ok(Pause::DeadEnd) => Ok(Reached::DeadEnd),
            Ok(Pause::Luck { site }) => Err(Snag::Luck(site)),
            Err(fault) => Err(Snag::Fault(fault)),
        }
    }
}

impl<'a> Rules<'a> {
    pub fn new(game: &'a dyn Game, opening: &'a Position, stop: &'a AtomicBool) -> Self {
        Rules { game, opening, stop, has_stopped: AtomicBool::new(false), steps: AtomicU64::new(0) }
    }

    /// Another handle, with a count of its own.
    pub fn fork(&self) -> Self {
        Rules::new(self.game, self.opening, self.stop)
    }

    /// Once true, always true, even if the caller lowers the flag: work has been dropped, so nothing can be proven.
    #[inline]
    pub fn stopped(&self) -> bool {
        if self.stop.load(Relaxed) {
            self.has_stopped.store(true, Relaxed);
        }
        self.has_stopped()
    }

    /// Whether this handle has seen a stop.
    #[inline]
    pub fn has_stopped(&self) -> bool {
        self.has_stopped.load(Relaxed)
    }

    pub fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    /// Hot loops keep their own tally, and add it here when they finish.
    pub fn count(&self, steps: u64) {
        self.steps.fetch_add(steps, Relaxed);
    }

    /// The caller must [`count`](Self::count) this step.
    #[inline]
    pub fn step(&self, at: &mut [u8], branch: Branch, results: &mut [f64]) -> Result<Reached, Snag> {
        Reached::new(self.game.step(at, branch, results))
    }

    #[inline]
    pub fn list(&self, at: &[u8], options: &mut Branches) -> Result<(), Snag> {
        self.game.branches(at, options).map_err(Snag::Fault)
    }

    /// Turns the numbers of options, which are what searches remember, into branches and their results.
    pub fn follow(&self, numbers: &[u32]) -> Result<Plan, Trouble> {
        let mut at = self.opening.at.clone();
        let mut plan = Plan { branches: Vec::with_capacity(numbers.len()), results: self.opening.results.clone() };
        let mut options = Branches::default();
        for &number in numbers {
            self.list(&at, &mut options).map_err(|snag| snag.after(plan.branches.clone()))?;
            let branch = options.get(number.into());
            plan.branches.push(branch);
            self.count(1);
            self.step(&mut at, branch, &mut plan.results).map_err(|snag| snag.after(plan.branches.clone()))?;
        }
        Ok(plan)
    }

    /// The trouble that a search met at the end of these options.
    pub fn trouble(&self, snag: Snag, numbers: &[u32]) -> Trouble {
        self.follow(numbers).map_or_else(|trouble| trouble, |plan| snag.after(plan.branches))
    }

    /// The plan that these branches make, if each is legal and play ends with the last.
    pub fn check(&self, branches: &[Branch]) -> Option<Plan> {
        let (mut at, mut results) = (self.opening.at.clone(), self.opening.results.clone());
        let mut options = Branches::default();
        let mut reached = Reached::Choice(self.opening.site);
        for &branch in branches {
            if !matches!(reached, Reached::Choice(_)) || self.stopped() {
                return None;
            }
            self.list(&at, &mut options).ok().filter(|()| options.contains(branch))?;
            self.count(1);
            reached = self.step(&mut at, branch, &mut results).ok()?;
        }
        (reached == Reached::End).then(|| Plan { branches: branches.to_vec(), results })
    }
}

/// Whether these results are better than the best so far, if there is one.
#[inline]
pub fn beats(results: &[f64], best: Option<&Plan>) -> bool {
    best.is_none_or(|best| compare(results, &best.results).is_gt())
}

/// Keeps the better plan, or the earlier of two equals. Returns whether the offer was kept.
pub fn keep_better(best: &mut Option<Plan>, offer: Option<&Plan>) -> bool {
    let better = offer.is_some_and(|offer| beats(&offer.results, best.as_ref()));
    if better {
        *best = offer.cloned();
    }
    better
}

/// What listing these options costs. It is 0 but for a long list, such as the rows of a large table that pass a `where`.
#[inline]
pub fn steps_to_list(options: &Branches) -> u64 {
    const OPTIONS_IN_A_STEP: u64 = 256;
    if options.is_listed() { options.count() / OPTIONS_IN_A_STEP } else { 0 }
}
