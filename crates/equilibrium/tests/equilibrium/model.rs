//! Makes a game with secrets from the text of a model, and solves it.

use std::sync::atomic::AtomicBool;

use minmaxer_compiler::{Loaded, Loader, Request, compile};
use minmaxer_diagnostics::{Diagnostic, Sources};
use minmaxer_equilibrium::{Shortcuts, best_with_shortcuts};
use minmaxer_game::{Branch, Branches, Game, Pause, Policy, Purpose, Random, Secrets};
use minmaxer_ir::{Program, Sighted, Stepping, Widths};
use minmaxer_native::Native;
use minmaxer_solve::{Obstacle, Outcome, Settings, Watch, Weighed};

struct NoFiles;

impl Loader for NoFiles {
    fn load(&mut self, path: &str, _: &str) -> Result<Loaded, Diagnostic> {
        Err(Diagnostic::unplaced(format!("no `{path}`")))
    }
}

pub struct Model {
    program: Program,
    native: Native,
}

impl Model {
    pub fn new(text: &str) -> Self {
        let (mut sources, request) = (Sources::default(), Request { scopes: true, ..Request::default() });
        let main = sources.add("m.game", text);
        let compiled = compile(main, &mut sources, &mut NoFiles, &request);
        let program = compiled.unwrap_or_else(|mistakes| panic!("{mistakes:?}\n{text}")).program;
        let shortcuts = minmaxer_ir::Shortcuts { widths: Widths::full(), ..Default::default() };
        let form = Stepping::new(&program.with_sights(), &shortcuts).unwrap();
        Model { program, native: Native::new(form).unwrap() }
    }

    pub fn game(&self) -> Sighted<'_> {
        Sighted::new(&self.native, &self.program)
    }
}

pub fn weigh<'g>(game: &'g dyn Secrets, settings: &Settings, shortcuts: Shortcuts) -> Result<Weighed<'g>, Obstacle> {
    best_with_shortcuts(game, settings, Watch { stop: &AtomicBool::new(false), report: &|_| {} }, &shortcuts)
}

pub fn solve(game: &dyn Secrets) -> Outcome<'_> {
    weigh(game, &Settings::default(), Shortcuts::default()).unwrap().outcome
}

/// The first player's results, which must be proven.
pub fn proven(text: &str) -> Vec<f64> {
    match solve(&Model::new(text).game()) {
        Outcome::Proven { value, .. } => value,
        _ => panic!("not proven:\n{text}"),
    }
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-9 * expected.abs().max(1.0), "{found} is not {expected}");
}

pub fn policy<'a>(outcome: &'a Outcome<'_>) -> &'a dyn Policy {
    match outcome {
        Outcome::Proven { policy, .. } | Outcome::Equilibrium { policy, .. } | Outcome::Unproven { policy, .. } => {
            &**policy
        }
        Outcome::Infeasible { .. } | Outcome::Unbounded { .. } => panic!("there is no policy"),
    }
}

/// Follows a path, each branch of which must be legal. Returns where it ends, and the results.
pub fn replay(game: &dyn Game, path: &[Branch]) -> (Pause, Vec<f64>) {
    let (mut at, mut gains) = (vec![0; game.shape().size], vec![0.0; game.shape().results]);
    let (mut pause, mut legal) = (game.start(&mut at, &mut gains).unwrap(), Branches::default());
    for &branch in path {
        game.branches(&at, &mut legal).unwrap();
        assert!(legal.contains(branch));
        pause = game.step(&mut at, branch, &mut gains).unwrap();
    }
    (pause, gains)
}

/// The first result, over seeded plays.
pub fn mean_of_plays(policy: &dyn Policy, plays: u32) -> f64 {
    let (mut random, mut branches) = (Random::new(1, Purpose::Luck), Branches::default());
    let (mut at, mut gains) = (vec![0; policy.shape().size], vec![0.0; policy.shape().results]);
    for _ in 0..plays {
        let mut pause = policy.start(&mut at, &mut gains).unwrap();
        while pause != Pause::End {
            policy.branches(&at, &mut branches).unwrap();
            pause = policy.step(&mut at, branches.any_outcome(&mut random), &mut gains).unwrap();
        }
    }
    gains[0] / f64::from(plays)
}
