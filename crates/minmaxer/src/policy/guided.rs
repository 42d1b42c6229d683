//! A guide followed beside the interpreter, one pause at a time.

use minmaxer_game::{Branch, Branches, Fault, Game, Pause};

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
