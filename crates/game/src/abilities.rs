//! What some games can do beyond being played.

use crate::{Branch, Fault, Game, Pause};

/// A game in which players see only part of what happens. What a player knows is the list of all that they have seen.
pub trait Secrets: Game {
    /// Like [`Game::step`], or like [`Game::start`] where there is no branch. Adds to each player's list what they see
    /// on the way and on arriving. A chooser sees their options and the one that they take, so nobody forgets a choice.
    fn step_seen(
        &self,
        at: &mut [u8],
        branch: Option<Branch>,
        gains: &mut [f64],
        seen: &mut [Vec<i64>],
    ) -> Result<Pause, Fault>;
}

/// An option, and the results to expect from it.
pub type Worth = (Branch, Option<Vec<f64>>);

/// A way of playing a game, for every seat. It is that game, narrowed: at a choice, `branches` lists only what the
/// policy takes, weighted by how often. `step` still accepts every legal branch, so a policy can follow any play.
/// Its positions may be longer than the game's.
pub trait Policy: Game + Send {
    /// At a choice, each legal option with the first player's expected results from there on, the gains of that step
    /// included, if the policy is followed afterwards. `None` for an option after which no allowed play ends, or whose
    /// worth is not known. With secrets, the expectation is over all that the chooser cannot tell apart.
    fn worth(&self, at: &[u8]) -> Result<Vec<Worth>, Fault>;

    /// Equal for two choices exactly if the policy treats them as one.
    fn situation(&self, at: &[u8]) -> Vec<u8> {
        at.to_vec()
    }
}
