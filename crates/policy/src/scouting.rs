//! A few random plays, which find most mistakes of a game that is too large to search through.

use minmaxer_game::{Branch, Branches, Pause, Purpose, Random};
use minmaxer_solve::Obstacle;

use crate::checks::totals_differ;
use crate::rules::{Mover, Rules};

/// In all, counting a long list of branches as several. It is a few milliseconds' work.
const STEPS: u64 = 1 << 15;

pub fn scout(rules: Rules<'_>, seed: u64) -> Result<(), Obstacle> {
    let mut random = Random::new(seed, Purpose::Search);
    let (mut at, mut branches, mut steps) = (rules.position(), Branches::default(), 0);
    let mut first: Option<(Vec<Branch>, Vec<f64>)> = None;
    while steps < STEPS {
        let (mut path, mut gains, mut is_strict) = (Vec::new(), rules.gains(), false);
        let mut paused = rules.start(&mut at, &mut gains);
        steps += 1;
        while let Some((mover, _)) = paused.ok().and_then(Mover::at).filter(|_| steps < STEPS) {
            paused = rules.branches(&at, &mut branches).and_then(|()| {
                if branches.count() == 0 {
                    return Ok(Pause::DeadEnd);
                }
                steps += 1 + if branches.is_listed() { branches.count() / 16 } else { 0 };
                is_strict |= rules.opposed || mover == Mover::Luck;
                let branch = branches.any_outcome(&mut random);
                path.push(branch);
                rules.step(&mut at, branch, &mut gains)
            });
        }
        match paused {
            Err(fault) => return Err(Obstacle::Fault { fault, path }),
            Ok(Pause::DeadEnd) if is_strict => return Err(Obstacle::DeadEnd { path }),
            Ok(Pause::End) if rules.opposed => {
                let (other, others) = first.get_or_insert_with(|| (path.clone(), gains.clone()));
                let differs = |term: usize| {
                    let parts = [gains[term], gains[rules.terms + term], others[term], others[rules.terms + term]];
                    let size = parts.iter().map(|part| part.abs()).sum();
                    totals_differ(parts[0] + parts[1], parts[2] + parts[3], size)
                };
                if (0..rules.terms).any(differs) {
                    return Err(Obstacle::NotOpposed { plays: [other.clone(), path] });
                }
            }
            Ok(_) => {}
        }
    }
    Ok(())
}
