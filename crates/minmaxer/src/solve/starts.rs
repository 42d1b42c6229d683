//! The plans that a search starts from. One that is stopped at once may not have looked at them.

use minmaxer_game::{Branch, Fault, Game, Pause, compare_terms};
use minmaxer_solve::{Finding, Plan};

use crate::engine::Setback;

/// Makes an unproven finding at least as good as each start. They are plays that finish, in this game's branches.
pub(super) fn make_good(finding: &mut Finding, game: &dyn Game, starts: &[Vec<Branch>]) -> Result<(), Setback> {
    let Finding::Unproven { best, .. } = finding else { return Ok(()) };
    for start in starts {
        let Some(plan) = played(game, start).map_err(|fault| Setback::of_fault(fault, || Ok(())))? else { continue };
        if best.as_ref().is_none_or(|best| is_better(&plan, best)) {
            *best = Some(plan);
        }
    }
    Ok(())
}

fn played(game: &dyn Game, branches: &[Branch]) -> Result<Option<Plan>, Fault> {
    let (mut at, mut results) = (vec![0; game.shape().size], vec![0.0; game.shape().results]);
    let mut pause = game.start(&mut at, &mut results)?;
    for &branch in branches {
        let Pause::Choice { .. } = pause else { return Ok(None) };
        pause = game.step(&mut at, branch, &mut results)?;
    }
    Ok((pause == Pause::End).then(|| Plan { branches: branches.to_vec(), results }))
}

fn is_better(plan: &Plan, other: &Plan) -> bool {
    compare_terms(&plan.results, &other.results).is_gt()
}
