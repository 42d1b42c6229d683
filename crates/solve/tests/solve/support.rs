//! Games from closures, and ways to run a search and to check what it says.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Player, Shape, Site, Variable};
use minmaxer_solve::{Finding, Limit, Plan, Searched, Settings, Trouble, Watch, best_play};

pub const CHOICE: Pause = Pause::Choice { site: Site(0), player: Player(0) };

type List<const N: usize> = dyn Fn([i64; N], &mut Branches) + Sync;
type Step<const N: usize> = dyn Fn(&mut [i64; N], i64, &mut [f64]) -> Result<Pause, Fault> + Sync;

/// A game whose position is `N` whole numbers, named `a`, `b` and so on, which all start at 0.
pub struct Toy<const N: usize> {
    shape: Shape,
    list: Box<List<N>>,
    step: Box<Step<N>>,
    pub steps: AtomicU64,
}

impl<const N: usize> Toy<N> {
    pub fn new(
        results: usize,
        list: impl Fn([i64; N], &mut Branches) + Sync + 'static,
        step: impl Fn(&mut [i64; N], i64, &mut [f64]) -> Result<Pause, Fault> + Sync + 'static,
    ) -> Self {
        let variable = |(cell, name): (usize, char)| Variable {
            name: name.into(),
            bytes: std::iter::once(8 * cell..8 * cell + 8).collect(),
        };
        let mut shape = Shape::new(8 * N, 1).with_results(results);
        shape.sites[0].variables = (0..N).zip('a'..).map(variable).collect();
        Toy { shape, list: Box::new(list), step: Box::new(step), steps: AtomicU64::new(0) }
    }

    fn read(at: &[u8]) -> [i64; N] {
        std::array::from_fn(|cell| i64::from_le_bytes(at.as_chunks().0[cell]))
    }
}

impl<const N: usize> Game for Toy<N> {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn start(&self, at: &mut [u8], _: &mut [f64]) -> Result<Pause, Fault> {
        at.fill(0);
        Ok(CHOICE)
    }

    fn branches(&self, at: &[u8], out: &mut Branches) -> Result<(), Fault> {
        out.clear();
        (self.list)(Self::read(at), out);
        Ok(())
    }

    fn step(&self, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
        self.steps.fetch_add(1, Relaxed);
        let mut cells = Self::read(at);
        let pause = (self.step)(&mut cells, branch.0, gains);
        at.copy_from_slice(cells.map(i64::to_le_bytes).as_flattened());
        pause
    }
}

/// Lists the options from 0 to one below `count`.
pub fn span<const N: usize>(count: u64) -> impl Fn([i64; N], &mut Branches) {
    move |_, out| out.set_span(0, count)
}

pub fn until(is_over: bool) -> Result<Pause, Fault> {
    Ok(if is_over { Pause::End } else { CHOICE })
}

pub fn search(game: &dyn Game, settings: &Settings) -> Result<Searched, Trouble> {
    best_play(game, settings, Watch { stop: &AtomicBool::new(false), report: &|_| {} })
}

pub fn find(game: &dyn Game, settings: &Settings) -> Finding {
    search(game, settings).unwrap().finding
}

pub fn exact_only() -> Settings {
    Settings { anytime: false, ..Settings::default() }
}

pub fn within(work: u64) -> Settings {
    Settings { work: Some(work), ..Settings::default() }
}

/// The codes, the results and the tie of a proven plan.
#[track_caller]
pub fn proven(finding: Finding) -> (Vec<i64>, Vec<f64>, Option<bool>) {
    let Finding::Proven { plan, tied } = finding else { panic!("not proven: {finding:?}") };
    (plan.branches.iter().map(|branch| branch.0).collect(), plan.results, tied)
}

/// The best plan of an unproven finding, once replay has confirmed it, and the limit.
#[track_caller]
pub fn unproven(game: &dyn Game, finding: Finding) -> (Plan, Limit) {
    let Finding::Unproven { best: Some(plan), limit, .. } = finding else { panic!("no unproven plan: {finding:?}") };
    let played = replay(game, &plan.branches);
    assert_eq!((played.pause, &played.results), (Ok(Pause::End), &plan.results));
    (plan, limit)
}

pub struct Played {
    pub at: Vec<u8>,
    pub results: Vec<f64>,
    /// A choice with no options shows as a dead end, and a fault in listing as that fault.
    pub pause: Result<Pause, Fault>,
}

/// Panics unless every branch is legal.
#[track_caller]
pub fn replay(game: &dyn Game, branches: &[Branch]) -> Played {
    let (mut at, mut results) = (vec![0; game.shape().size], vec![0.0; game.shape().results]);
    let mut options = Branches::default();
    let mut pause = game.start(&mut at, &mut results);
    for &branch in branches {
        assert!(matches!(pause, Ok(Pause::Choice { .. })), "{branches:?} goes on after {pause:?}");
        game.branches(&at, &mut options).unwrap();
        assert!(options.contains(branch), "{branch:?} is not legal in {branches:?}");
        pause = game.step(&mut at, branch, &mut results);
    }
    if let Ok(choice @ Pause::Choice { .. }) = pause {
        pause = game.branches(&at, &mut options).map(|()| if options.count() == 0 { Pause::DeadEnd } else { choice });
    }
    Played { at, results, pause }
}

/// Panics unless the round comes back to its position with better results.
#[track_caller]
pub fn assert_round(game: &dyn Game, lead: &[Branch], round: &[Branch]) {
    let (before, after) = (replay(game, lead), replay(game, &[lead, round].concat()));
    assert!(matches!(after.pause, Ok(Pause::Choice { .. })));
    assert_eq!(before.at, after.at);
    let gains = after.results.iter().zip(&before.results).map(|(after, before)| after - before);
    assert!(gains.into_iter().find(|gain| gain.abs() > 1e-9).is_some_and(|gain| gain > 0.0));
}
