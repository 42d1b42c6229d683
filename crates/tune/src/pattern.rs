//! Pattern search, as a baseline: measure every setting one step away on the same games, and move to the best while that
//! is strictly better. Ties go to the earlier axis, and to the step up.

use std::collections::BTreeMap;

use crate::ledger::Ledger;
use crate::ranking::{Aim, Rank, Ranker, sizes};
use crate::space::moved;
use crate::{Ending, Estimate, Found, Kind, Setting, Space, Stopped};

const MOST_STEPS: usize = 100;
/// A real's step starts at a tenth of its axis, and is halved this often when no step helps.
const HALVINGS: u32 = 10;
/// The percentage of the games that is kept for measuring the result.
const KEPT: u64 = 10;

pub(crate) fn search(ledger: &mut Ledger<'_>, games_each: Option<u64>) -> Result<Found, Stopped> {
    let problem = ledger.problem;
    let (space, budget) = (&problem.space, problem.games.map_or(0, |games| games / 100 * (100 - KEPT)));
    let each =
        problem.games.map_or(0, |_| games_each.unwrap_or(budget / likely_settings(space)).clamp(1, budget.max(1)));
    let games = ledger.fresh_games(each);
    let (mut known, mut scale) = (BTreeMap::<Setting, (Rank, Vec<f64>)>::new(), Vec::new());
    let (mut at, mut halvings, mut asked) = (space.start(), 0, vec![space.start()]);
    let ending = loop {
        let new: Vec<Setting> = asked.iter().filter(|setting| !known.contains_key(*setting)).cloned().collect();
        if ledger.played.saturating_add(each.saturating_mul(new.len() as u64)) > budget {
            break Ending::Budget;
        }
        for (setting, sample) in new.iter().zip(ledger.compare(&new, games.clone())?) {
            let judged = sample.zip(ledger.bench.formulas(setting)).map(|(sample, formulas)| {
                if scale.is_empty() {
                    scale = sizes(&sample);
                }
                let ranker = Ranker { problem, formulas: &*formulas, aim: &Aim::Only(0), sizes: &scale };
                let terms: Vec<_> = sample.values().into_iter().map(Estimate::exact).collect();
                (Rank { change: 0.0, ..ranker.rank(setting, &terms) }, ranker.targets(setting, &sample.values()))
            });
            known.insert(setting.clone(), judged.unwrap_or((Rank::WORST, Vec::new())));
        }
        let next = asked.iter().fold(&at, |best, next| if known[next].0.beats(&known[best].0) { next } else { best });
        if *next != at || ledger.steps.is_empty() {
            at = next.clone();
            ledger.step(&at, known[&at].1.clone());
        } else if halvings < HALVINGS && space.axes.iter().any(|axis| axis.kind == Kind::Real) {
            halvings += 1;
        } else {
            break if problem.games.is_some() { Ending::Noise } else { Ending::Settled };
        }
        if ledger.steps.len() > MOST_STEPS {
            break Ending::Budget;
        }
        asked = neighbors(space, &at, halvings);
    };
    let best = known.get(&at).is_none_or(|known| known.0.shortfall.is_finite()).then_some(at);
    Ok(Found { best, others: Vec::new(), ending })
}

fn neighbors(space: &Space, at: &Setting, halvings: u32) -> Vec<Setting> {
    let along = |(number, axis): (usize, &crate::Axis)| {
        let step = if axis.kind == Kind::Real { (((axis.high - axis.low) / 10) >> halvings).max(1) } else { 1 };
        axis.around(at[number], step).into_iter().map(move |place| moved(at, number, place))
    };
    space.axes.iter().enumerate().flat_map(along).collect()
}

/// A search is taken to cross a third of each axis.
fn likely_settings(space: &Space) -> u64 {
    let steps = space.axes.iter().map(|axis| match axis.kind {
        Kind::Whole => axis.width() / 3.0,
        Kind::Real => f64::from(HALVINGS + 5),
        Kind::Member => 1.0,
    });
    (steps.sum::<f64>().min(MOST_STEPS as f64) as u64 + 2)
        * neighbors(space, &space.start(), 0).len().max(2 * space.axes.len()).max(1) as u64
}
