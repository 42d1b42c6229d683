//! The search where terms are sampled.

mod approach;
mod homing;
mod race;
mod region;

use self::approach::Approach;
use crate::ledger::Ledger;
use crate::ranking::Aim;
use crate::{Ending, Estimate, Found, SURE, Sample, Setting, Stopped, front};

/// A space of no more settings than this is raced in full, which assumes nothing about its shape.
const MOST_RACED: u64 = 64;

/// A measurement that the search made.
#[derive(Clone)]
struct Seen {
    setting: Setting,
    /// `None` where the setting failed.
    sample: Option<Sample>,
    games: u64,
}

/// The games that one part of a search may play, and those that its result will be measured with.
#[derive(Clone, Copy)]
struct Share {
    games: u64,
    settings: usize,
    final_games: u64,
}

pub(crate) fn search(ledger: &mut Ledger<'_>, games: u64) -> Result<Found, Stopped> {
    let problem = ledger.problem;
    let (space, aims) = (&problem.space, if problem.targets > 1 { 2 * problem.targets + 1 } else { 1 });
    // A check is only as sharp as the last measurement, so that gets more where there are any.
    let kept = games / 100
        * if problem.targets > 1 {
            25
        } else if problem.checks > 0 {
            18
        } else {
            11
        };
    let final_games = if aims > 1 { kept / (aims as u64 + 2) } else { kept / 5 * 4 };
    if problem.targets == 0 && passes_as_it_is(ledger, games / 20)? {
        return Ok(Found { best: Some(space.start()), others: Vec::new(), ending: Ending::TriedAll });
    }
    let games = games - kept - ledger.played;
    if space.size() <= MOST_RACED.min(games / 100) {
        let final_games = if aims > 1 { kept / 14 } else { final_games };
        return race::race(ledger, space.all(), Share { games, settings: problem.settings, final_games });
    }
    let share = Share { games: games / aims as u64, settings: problem.settings / aims, final_games };
    let (mut seen, mut results, mut ending) = (Vec::new(), Vec::new(), Ending::Noise);
    for number in 0..aims {
        let aim = match number.checked_sub(problem.targets.max(1)) {
            None => Aim::Only(number),
            Some(_) if results.is_empty() => break,
            Some(later) => front::aim(&results[..problem.targets.min(results.len())], later.checked_sub(1)),
        };
        let mut approach = Approach::new(ledger, &mut seen, aim, share);
        let is_improving = approach.run()?;
        results.extend(approach.home_in()?);
        ending = if is_improving { Ending::Budget } else { ending };
    }
    let mut shown = front::shown(front::unbeaten(results)).into_iter();
    Ok(Found { best: shown.next(), others: shown.collect(), ending })
}

fn passes_as_it_is(ledger: &mut Ledger<'_>, games: u64) -> Result<bool, Stopped> {
    let (start, games) = (ledger.problem.space.start(), ledger.fresh_games(games));
    let sample = ledger.compare(std::slice::from_ref(&start), games)?.remove(0);
    Ok(sample.zip(ledger.bench.formulas(&start)).is_some_and(|(sample, formulas)| {
        let bounds: Vec<_> = sample.terms.iter().map(|term| (term.low, term.high)).collect();
        (0..ledger.problem.checks).all(|check| formulas.check(check, &start, &bounds).holds == Some(true))
    }))
}

impl Seen {
    /// Takes in more games of the same setting. A percentile is averaged, which is near enough for choosing.
    fn add(&mut self, more: Option<Sample>, games: u64) {
        let share = games as f64 / (self.games + games) as f64;
        self.sample = match (self.sample.take(), more) {
            (_, more) if self.games == 0 => more,
            (Some(mut sample), Some(more)) => {
                for (ours, theirs) in sample.terms.iter_mut().zip(more.terms) {
                    let pooled = |ours: f64, theirs: f64| libm::hypot((1.0 - share) * ours, share * theirs);
                    let value = ours.value + share * (theirs.value - ours.value);
                    let low = value - pooled(ours.value - ours.low, theirs.value - theirs.low);
                    let high = value + pooled(ours.high - ours.value, theirs.high - theirs.value);
                    if *ours != theirs || theirs.stderr > 0.0 {
                        *ours = Estimate { value, stderr: pooled(ours.stderr, theirs.stderr), low, high };
                    }
                }
                Some(sample)
            }
            _ => None,
        };
        self.games += games;
    }

    /// The terms with the margins that the last measurement will have, and `more` of their own standard errors.
    fn with_margins(&self, final_games: u64, more: f64) -> Vec<Estimate> {
        let scale = (self.games as f64 / final_games.max(1) as f64).sqrt() + more / SURE;
        let widened = |term: &Estimate| {
            let (below, above) = (scale * (term.value - term.low), scale * (term.high - term.value));
            if term.stderr > 0.0 {
                Estimate { low: term.value - below, high: term.value + above, ..*term }
            } else {
                *term
            }
        };
        self.sample.iter().flat_map(|sample| &sample.terms).map(widened).collect()
    }
}
