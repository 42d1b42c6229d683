//! A race among few settings. All play the same games in rounds, and those that are clearly worse drop out, so that the
//! games go to the close ones (Maron and Moore, "Hoeffding races", 1993).

use super::{Seen, Share};
use crate::ledger::Ledger;
use crate::ranking::{Aim, Rank, Ranker, best_of, sizes, target_stderr};
use crate::{Ending, Formulas, Found, Setting, Stopped, front};

/// The percentage of the games for each round.
const ROUNDS: [u64; 8] = [4, 6, 10, 12, 14, 16, 18, 20];
/// In standard errors of a difference: what is clearly worse, and what is as good.
const CLEAR: f64 = 3.5;
const AS_GOOD: f64 = 2.0;

struct Runner {
    seen: Seen,
    formulas: Box<dyn Formulas>,
    rank: Rank,
    /// Each value with its standard error.
    targets: Vec<(f64, f64)>,
    surely_fails: bool,
}

impl Runner {
    /// In standard errors, how much worse than another this is in each target.
    fn behind<'a>(&'a self, other: &'a Runner) -> impl Iterator<Item = f64> + 'a {
        let gap = |(ours, theirs): (&(f64, f64), &(f64, f64))| match minmaxer_game::compare_reals(ours.0, theirs.0) {
            std::cmp::Ordering::Equal => 0.0,
            _ => (ours.0 - theirs.0) / libm::hypot(ours.1, theirs.1),
        };
        self.targets.iter().zip(&other.targets).map(gap)
    }

    fn values(&self) -> Vec<f64> {
        self.targets.iter().map(|target| target.0).collect()
    }
}

/// The settings come with the smallest changes first.
pub(super) fn race(ledger: &mut Ledger<'_>, settings: Vec<Setting>, share: Share) -> Result<Found, Stopped> {
    let (problem, mut scale) = (ledger.problem, Vec::new());
    let enter = |setting: Setting| {
        let (formulas, seen) = (ledger.bench.formulas(&setting)?, Seen { setting, sample: None, games: 0 });
        Some(Runner { seen, formulas, rank: Rank::WORST, targets: Vec::new(), surely_fails: false })
    };
    let mut runners: Vec<Runner> = settings.into_iter().filter_map(enter).collect();
    let mut unspent = 0;
    for percent in ROUNDS {
        unspent += share.games / 100 * percent;
        let settings: Vec<Setting> = runners.iter().map(|runner| runner.seen.setting.clone()).collect();
        let each = unspent / settings.len().max(1) as u64;
        unspent -= each * settings.len() as u64;
        let games = ledger.fresh_games(each);
        for (runner, sample) in runners.iter_mut().zip(ledger.compare(&settings, games)?) {
            runner.seen.add(sample, each);
            let (Seen { setting, sample: Some(sample), .. }, formulas) = (&runner.seen, &*runner.formulas) else {
                continue;
            };
            if scale.is_empty() {
                scale = sizes(sample);
            }
            let ranker = Ranker { problem, formulas, aim: &Aim::Only(0), sizes: &scale };
            let stderr = |target: usize| target_stderr(&|terms| formulas.target(target, setting, terms), sample);
            runner.targets = ranker.targets(setting, &sample.values()).into_iter().zip((0..).map(stderr)).collect();
            runner.rank = ranker.rank(setting, &runner.seen.with_margins(share.final_games, 1.5));
            runner.surely_fails = ranker.surely_fails(setting, &sample.terms);
        }
        runners.retain(|runner| runner.seen.sample.is_some() && runner.rank.shortfall.is_finite());
        let Some((leader, _)) = best_of(runners.iter().map(|runner| (runner, runner.rank))) else { break };
        ledger.step(&leader.seen.setting, leader.values());
        let is_out = |runner: &Runner| {
            let loses_to = |other: &Runner| match problem.targets {
                0 => other.rank.change < runner.rank.change,
                _ => runner.behind(other).all(|gap| gap > CLEAR),
            };
            let is_outrun = runners.iter().any(|other| other.rank.shortfall == 0.0 && loses_to(other));
            is_outrun || (runner.surely_fails && runner.rank != leader.rank)
        };
        let mut outs = runners.iter().map(is_out).collect::<Vec<_>>().into_iter();
        runners.retain(|_| outs.next() == Some(false));
        if runners.len() == 1 {
            break;
        }
    }
    let ending = if runners.len() == 1 { Ending::TriedAll } else { Ending::Noise };
    let least = runners.iter().map(|runner| runner.rank.shortfall).fold(f64::MAX, f64::min);
    runners.retain(|runner| runner.rank.shortfall == least);
    let front = front::unbeaten(runners.iter().map(|runner| (runner, runner.values())).collect());
    let mut shown: Vec<Setting> = Vec::new();
    for best in front::shown(front) {
        let simplest = runners.iter().find(|runner| runner.behind(best).all(|gap| gap <= AS_GOOD)).unwrap_or(best);
        shown.extend(Some(simplest.seen.setting.clone()).filter(|setting| !shown.contains(setting)));
    }
    let mut shown = shown.into_iter();
    Ok(Found { best: shown.next(), others: shown.collect(), ending })
}
