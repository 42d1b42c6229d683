//! Follows a path that a search took, in the interpreter.

use minmaxer_game::Branch;

use super::{Ask, Playing};
use crate::engine::Setback;
use crate::rules::Rules;

/// Takes each branch, showing its choice to `see`, and plays on to the next pause. Also says whether play is over.
pub(crate) fn retrace<'r>(
    rules: &'r Rules,
    path: &[Branch],
    mut see: impl FnMut(&mut Playing<'r>, &Ask<'r>),
) -> Result<(Playing<'r>, bool), Setback> {
    let mut playing = Playing::new(rules, rules.setup.clone());
    for &branch in path {
        let Some(ask) = playing.advance()?.filter(|_| playing.branches.contains(branch)) else {
            return Err(Setback::Differs("the search takes an option that the interpreter does not offer".into()));
        };
        see(&mut playing, &ask);
        playing.take(ask, branch);
    }
    let is_over = playing.advance()?.is_none();
    Ok((playing, is_over))
}
