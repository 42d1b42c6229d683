//! The searches on cheap functions whose best settings are known.

mod exact;
mod noisy;

use std::rc::Rc;

use minmaxer_game::{Purpose, Random};
use minmaxer_tune::{
    Axis, Bench, Estimate, Formulas, Kind, Method, Problem, Sample, Setting, Space, Stopped, Trial, Tuned, Verdict,
    tune,
};

/// A real axis counts in these.
const UNIT: f64 = 1e-9;

type Function<T> = Rc<dyn Fn(&[f64]) -> T>;

/// Its targets are the first of its terms, unless `target` is given. Each check says that a term is at most 0.
#[derive(Clone)]
struct Case {
    problem: Problem,
    terms: Function<Option<Vec<f64>>>,
    target: Option<Function<f64>>,
    /// The standard deviation of every term in one game.
    noise: f64,
    played: u64,
    /// The trials that were not final, and those that were.
    trials: [Vec<Trial>; 2],
    stops_after: usize,
}

fn whole(low: i64, high: i64, start: i64) -> Axis {
    Axis { kind: Kind::Whole, low, high, start }
}

fn member(count: i64) -> Axis {
    Axis { kind: Kind::Member, low: 0, high: count - 1, start: 0 }
}

fn real(low: f64, high: f64, start: f64) -> Axis {
    let [low, high, start] = [low, high, start].map(|value| (value / UNIT).round() as i64);
    Axis { kind: Kind::Real, low, high, start }
}

fn square(x: f64) -> f64 {
    x * x
}

impl Case {
    fn new(
        axes: Vec<Axis>,
        targets: usize,
        checks: usize,
        terms: impl Fn(&[f64]) -> Option<Vec<f64>> + 'static,
    ) -> Case {
        let (space, method) = (Space { axes }, Method::Model);
        let problem =
            Problem { space, starts_inside: true, targets, checks, games: None, settings: 3_000, method, seed: 1 };
        let trials = Default::default();
        Case { problem, terms: Rc::new(terms), target: None, noise: 0.0, played: 0, trials, stops_after: usize::MAX }
    }

    fn noisy(mut self, noise: f64, games: u64) -> Case {
        (self.noise, self.problem.games) = (noise, Some(games));
        self
    }

    fn target(self, target: impl Fn(&[f64]) -> f64 + 'static) -> Case {
        Case { target: Some(Rc::new(target)), ..self }
    }

    fn values(&self, setting: &Setting) -> Vec<f64> {
        let value = |(axis, &place): (&Axis, &i64)| place as f64 * if axis.kind == Kind::Real { UNIT } else { 1.0 };
        self.problem.space.axes.iter().zip(setting).map(value).collect()
    }

    /// The answer, and the values that it recommends.
    fn tuned(&mut self, seed: u64) -> (Tuned, Vec<f64>) {
        (self.problem.seed, self.played, self.trials) = (seed, 0, Default::default());
        let tuned = tune(&self.problem.clone(), self);
        assert!(self.played <= self.problem.games.unwrap_or(0), "{} games were played", self.played);
        let values = tuned.after.as_ref().map_or(Vec::new(), |after| self.values(&after.setting));
        (tuned, values)
    }
}

impl Bench for Case {
    fn measure(&mut self, trials: &[Trial]) -> Result<Vec<Option<Sample>>, Stopped> {
        if self.trials[0].len() > self.stops_after && !trials.iter().all(|trial| trial.is_final) {
            return Err(Stopped);
        }
        let sample = |trial: &Trial| {
            let games = trial.games.end - trial.games.start;
            self.played += games;
            self.trials[usize::from(trial.is_final)].push(trial.clone());
            // Settings share none of their luck, which is the hardest case.
            let mix = |seed: u64, &place: &i64| Random::new(seed ^ place as u64, Purpose::Luck).bits();
            let seed = trial.setting.iter().fold(Random::seed_of_play(self.problem.seed, trial.games.start), mix);
            let (mut random, stderr) = (Random::new(seed, Purpose::Luck), self.noise / (games.max(1) as f64).sqrt());
            let term = |mean: f64| {
                Estimate::sampled(mean + stderr * ((0..12).map(|_| random.fraction()).sum::<f64>() - 6.0), stderr)
            };
            Some(Sample {
                terms: (self.terms)(&self.values(&trial.setting))?.into_iter().map(term).collect(),
                ..Sample::default()
            })
        };
        Ok(trials.iter().map(sample).collect())
    }

    fn formulas(&self, _: &Setting) -> Option<Box<dyn Formulas>> {
        Some(Box::new(Plain { targets: self.problem.targets, target: self.target.clone() }))
    }
}

struct Plain {
    targets: usize,
    target: Option<Function<f64>>,
}

impl Formulas for Plain {
    fn shape(&self) -> u64 {
        0
    }

    fn target(&self, target: usize, _: &Setting, terms: &[f64]) -> f64 {
        self.target.as_ref().map_or(terms[target], |own| own(terms))
    }

    fn check(&self, check: usize, _: &Setting, terms: &[(f64, f64)]) -> Verdict {
        let (low, high) = terms[self.targets + check];
        Verdict { holds: (high <= 0.0 || low > 0.0).then_some(high <= 0.0), gap: high.abs() }
    }
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], within: f64) {
    let is_near = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within);
    assert!(is_near, "{found:?} is not within {within} of {expected:?}");
}
