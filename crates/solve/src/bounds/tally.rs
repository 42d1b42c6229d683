//! What bounds and dominance have found out, and done.

use minmaxer_game::Hope;

#[derive(Clone, Copy)]
pub struct Tally {
    /// No play has a higher first result.
    pub most: f64,
    /// The same, from a relaxation that also shows that no play meets a mistake.
    pub safe_most: f64,
    /// The positions that bounds have ruled out, and those that dominance has.
    pub dropped: u64,
    pub beaten: u64,
    /// The steps that are thought to be saved by that.
    pub saved: u64,
}

impl Tally {
    pub const BLANK: Tally = Tally { most: f64::INFINITY, safe_most: f64::INFINITY, dropped: 0, beaten: 0, saved: 0 };

    /// Takes in a hope that holds for all plays.
    pub fn tighten(&mut self, hope: Hope) {
        self.most = self.most.min(hope.most);
        if !hope.may_go_wrong {
            self.safe_most = self.safe_most.min(hope.most);
        }
    }

    /// Of two searches of one game.
    pub fn and(self, other: Tally) -> Tally {
        Tally {
            most: self.most.min(other.most),
            safe_most: self.safe_most.min(other.safe_most),
            dropped: self.dropped + other.dropped,
            beaten: self.beaten + other.beaten,
            saved: self.saved + other.saved,
        }
    }
}
