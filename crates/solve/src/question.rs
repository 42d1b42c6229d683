//! What a search is asked, and what it answers.

use std::sync::atomic::AtomicBool;

use minmaxer_game::{Branch, Fault, Ranged, Site};

/// How far a search may go. It runs on the threads of the current `rayon` pool.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The most counted steps.
    pub work: Option<u64>,
    /// The most bytes for positions.
    pub memory: usize,
    /// Whether the caller will raise [`Watch::stop`] at a set time. If not, and with no limit on work, a search that
    /// can no longer prove anything ends once it stops improving.
    pub has_deadline: bool,
    pub seed: u64,
    /// Plans to start from. Any that is not legal is ignored.
    pub starts: Vec<Vec<Branch>>,
    /// Off, only the exact search runs. Proven results are the same either way.
    pub anytime: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { work: None, memory: 2 << 30, has_deadline: false, seed: 0, starts: Vec::new(), anytime: true }
    }
}

/// Where a search gets its bounds. Proven results are the same with and without them.
#[derive(Clone, Copy)]
pub struct Bounding<'a> {
    /// Gives the game's rules on ranges, if it has them. It is called once the search has proved long enough.
    pub ranged: &'a (dyn Fn() -> Option<Box<dyn Ranged>> + Sync),
    /// Whether to drop positions that cannot catch up with the best plan, and those that another is sure to beat.
    pub bounds: bool,
    pub dominance: bool,
    /// Whether to seek bounds from fronts too.
    pub fronts: bool,
    /// Whether every play's first result is a whole number.
    pub is_whole: bool,
    /// A first result that no play exceeds, where all that matters is whether one reaches it. Any that fall short may be
    /// left out, as if they were not allowed.
    pub wanted: Option<f64>,
    /// For tests: bound from every layer, whether or not that pays.
    pub is_eager: bool,
}

/// How the caller follows a search, and stops it.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub stop: &'a AtomicBool,
    /// Called between turns of the search, from one thread at a time.
    pub report: &'a (dyn Fn(&Progress<'_>) + Sync),
}

#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    pub effort: Effort,
    /// The number of choices up to which the exact search has been through everything.
    pub depth: usize,
    pub best: Option<&'a Plan>,
}

/// The branch taken at every choice of one play, forced ones too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub branches: Vec<Branch>,
    /// The sum of the gains, for each result.
    pub results: Vec<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// Calls of `Game::step` by all methods, and work on bounds that takes as long as so many more.
    pub steps: u64,
    /// Positions that the exact search went through, after merging.
    pub positions: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Searched {
    pub finding: Finding,
    pub effort: Effort,
    /// No play has a higher first result. Only an unproven finding has one.
    pub bound: Option<f64>,
    /// The positions that bounds ruled out.
    pub dropped: u64,
    /// Those that dominance did.
    pub beaten: u64,
    /// A low guess at the steps that both have saved.
    pub saved: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// `tied` says whether another plan has the same results, where that is known.
    Proven {
        plan: Plan,
        tied: Option<bool>,
    },
    Unproven {
        best: Option<Plan>,
        limit: Limit,
        growth: Vec<Growth>,
    },
    /// No play ends. The example, if there is one, runs into a dead end.
    Infeasible {
        example: Option<Vec<Branch>>,
    },
    /// After `lead`, `round` comes back to the same position with a gain, and play can still end from there.
    Unbounded {
        lead: Vec<Branch>,
        round: Vec<Branch>,
    },
}

/// What cut a search short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Watch::stop`] was raised.
    Stopped,
    Work,
    Memory,
    /// Some choice ranges over an interval.
    Continuous,
    /// Some plays go on past [`minmaxer_game::LONGEST_PLAY`].
    Length,
}

/// A variable that keeps positions apart, and how many values it takes, at least, after the same number of choices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Growth {
    pub variable: String,
    pub values: usize,
}

/// Why a search has no answer, and the branches that lead there.
#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    /// Taking the last branch, or listing those that follow it, went wrong.
    Fault { fault: Fault, path: Vec<Branch> },
    /// The path ends at a roll.
    Luck { site: Site, path: Vec<Branch> },
}
