//! Bots that choose from outside the rules. Each follows the play on a form of the game of its own.

use minmaxer_game::{Branch, Branches, Fault, Player};

pub trait Bots: Sync {
    /// For one play at a time.
    fn seated(&self) -> Box<dyn Seated + '_>;
}

pub trait Seated {
    fn begin(&mut self, seed: u64);

    /// Is told every choice and every roll of the rules. A fault on the way is kept until there is a choice to make.
    fn follow(&mut self, branch: Branch);

    /// If the seat is one of these bots', lists what they take here, weighted by how often, and returns true.
    fn narrow(&mut self, player: Player, options: &Branches, taken: &mut Branches) -> Result<bool, Fault>;
}

/// All the bots at one table.
pub struct Company<'b> {
    seated: Vec<Box<dyn Seated + 'b>>,
    taken: Branches,
}

impl<'b> Company<'b> {
    pub fn new(bots: &[&'b dyn Bots]) -> Self {
        Company { seated: bots.iter().map(|bots| bots.seated()).collect(), taken: Branches::default() }
    }

    pub fn begin(&mut self, seed: u64) {
        self.seated.iter_mut().for_each(|seated| seated.begin(seed));
    }

    pub fn follow(&mut self, branch: Branch) {
        self.seated.iter_mut().for_each(|seated| seated.follow(branch));
    }

    /// What the seat's bot takes, or `None` if it has none of these.
    pub fn narrow(&mut self, player: Player, options: &Branches) -> Result<Option<&Branches>, Fault> {
        for seated in &mut self.seated {
            if seated.narrow(player, options, &mut self.taken)? {
                return Ok(Some(&self.taken));
            }
        }
        Ok(None)
    }
}
