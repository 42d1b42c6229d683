//! A guide followed beside the interpreter, one pause at a time.

use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Player};
use minmaxer_playtest::{Bots, Seated};

use super::Steering;
use crate::engine::Setback;

#[derive(Clone)]
pub(crate) struct Guided<'g> {
    guide: &'g dyn Game,
    pub at: Vec<u8>,
    /// The guide's results so far.
    pub gains: Vec<f64>,
    pub is_over: bool,
}

impl<'g> Guided<'g> {
    pub fn start(guide: &'g dyn Game) -> Result<Self, Fault> {
        let (mut at, mut gains) = (vec![0; guide.shape().size], vec![0.0; guide.shape().results]);
        let is_over = matches!(guide.start(&mut at, &mut gains)?, Pause::End | Pause::DeadEnd);
        Ok(Guided { guide, at, gains, is_over })
    }

    /// What the guide takes at this choice, each with its share.
    pub fn takes(&self) -> Result<Branches, Fault> {
        let mut taken = Branches::default();
        self.guide.branches(&self.at, &mut taken)?;
        Ok(taken)
    }

    pub fn step(&mut self, branch: Branch) -> Result<(), Fault> {
        self.is_over = matches!(self.guide.step(&mut self.at, branch, &mut self.gains)?, Pause::End | Pause::DeadEnd);
        Ok(())
    }
}

/// The bot `best`, in these seats.
pub(crate) struct Guide<'g> {
    pub steering: &'g Steering<'g>,
    pub seats: Vec<bool>,
}

struct Following<'g> {
    guide: &'g Guide<'g>,
    guided: Result<Guided<'g>, Fault>,
}

impl Bots for Guide<'_> {
    fn seated(&self) -> Box<dyn Seated + '_> {
        Box::new(Following { guide: self, guided: Err(Fault::Foreign) })
    }
}

impl Seated for Following<'_> {
    fn begin(&mut self, _: u64) {
        self.guided = Guided::start(self.guide.steering.guide);
    }

    fn follow(&mut self, branch: Branch) {
        if let Ok(Err(fault)) = self.guided.as_mut().map(|guided| guided.step(branch)) {
            self.guided = Err(fault);
        }
    }

    fn narrow(&mut self, player: Player, _: &Branches, taken: &mut Branches) -> Result<bool, Fault> {
        if !self.guide.seats[player.0 as usize] {
            return Ok(false);
        }
        let listed =
            self.guided.as_ref().map_err(|&fault| fault).and_then(|guided| guided.guide.branches(&guided.at, taken));
        listed.map_err(|fault| self.guide.steering.blame(fault))?;
        if taken.count() == 0 { Err(Fault::Foreign) } else { Ok(true) }
    }
}

/// For a fault that the guide met where the interpreter did not.
pub(crate) fn astray(fault: Fault) -> Setback {
    Setback::of_fault(fault, || Ok(()))
}

/// How often a branch is taken, from 0 to 1.
pub(crate) fn share(taken: &Branches, branch: Branch) -> f64 {
    if !taken.is_listed() {
        return f64::from(taken.contains(branch)) / taken.count().max(1) as f64;
    }
    let weights = || taken.iter().zip(0..).map(|(own, index)| (own, taken.weight(index)));
    weights().filter(|&(own, _)| own == branch).map(|(_, weight)| weight).sum::<f64>()
        / weights().map(|(_, weight)| weight).sum::<f64>()
        + 0.0
}
