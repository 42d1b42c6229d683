//! Best play among positions that can all reach each other, once all that lies beyond them is solved.
//!
//! One side is solved at a time: the result is what that side can secure when a play that never ends counts against
//! it. It only ever holds policies that surely end, whatever the other side does, and improves them term by term. So
//! each value is earned by a policy, and no policy that surely ends earns more than a value that cannot be improved
//! (Bertsekas and Tsitsiklis, "An Analysis of Stochastic Shortest Path Problems", 1991).

mod doubts;
mod ending;
mod evaluation;
mod improving;
mod web;

use minmaxer_odds::chain::Budget;

use crate::meter::Halt;
use crate::worth::Worth;
pub use web::{OUTSIDE, Role, Web};

/// One term, as the side that is being solved sees it.
#[derive(Clone)]
pub struct Term {
    /// For each link, its gain, and the worth of where it leads if that is outside.
    pub earned: Vec<Worth>,
    pub values: Vec<Worth>,
}

#[derive(Clone)]
pub struct Play<'w> {
    web: &'w Web,
    roles: Vec<Role>,
    is_opposed: bool,
    /// Whether some policies never leave.
    pub may_stall: bool,
    /// Links that are allowed, and tied for best in all earlier terms.
    usable: Vec<bool>,
    /// Nodes whose values are fixed, because play does not end from there or has no limit.
    settled: Vec<bool>,
    /// The link that each choice takes.
    pub picks: Vec<u32>,
    /// Nodes whose values rest on the worth of a play that never ends.
    pub stalls: Vec<u32>,
    /// For one player, terms that have no limit, each with links that go round.
    pub rounds: Vec<(usize, Vec<u32>)>,
    /// How far the values may be off, as a share of their size or of 1, since rounding hid which option is best.
    pub doubt: f64,
}

/// The worth of never ending, by node and term. Without it, that is worse than anything.
pub type Floor<'a> = Option<&'a dyn Fn(u32, usize) -> Worth>;

impl<'w> Play<'w> {
    pub fn new(web: &'w Web, roles: Vec<Role>, is_opposed: bool) -> Self {
        let mut play = Play {
            web,
            roles,
            is_opposed,
            may_stall: false,
            usable: vec![true; web.links.len()],
            settled: vec![false; web.len()],
            picks: web.nodes().map(|node| web.links_of(node).start).collect(),
            stalls: Vec::new(),
            rounds: Vec::new(),
            doubt: 0.0,
        };
        play.may_stall = play.some_policy_stalls();
        play
    }

    pub fn solve(&mut self, terms: &mut [Term], floor: Floor<'_>, budget: &mut Budget<'_>) -> Result<(), Halt> {
        self.bar_endless(terms, floor, budget)?;
        for number in 0..terms.len() {
            let term = &mut terms[number];
            if !self.is_opposed {
                let links = self.web.all_links().filter(|&link| term.earned[link as usize].mean == f64::INFINITY);
                self.lift_limit(term, links.collect());
            }
            self.improve(term, number, budget)?;
            let worse = self.resolve_doubts(term, number, budget)?;
            self.keep_ties(term, number, &worse, budget)?;
            let (term, later) = terms[number..].split_first_mut().expect("the term is there");
            for node in (0..self.web.len()).filter(|&node| term.values[node].mean == f64::INFINITY) {
                later.iter_mut().for_each(|later| later.values[node] = Worth::NO_LIMIT);
            }
        }
        self.take_first_ties(terms, budget)
    }

    /// A link's worth, if play goes on as the values say.
    #[inline]
    fn worth(&self, term: &Term, link: u32) -> Worth {
        let earned = term.earned[link as usize];
        term.values.get(self.web.target(link) as usize).map_or(earned, |&value| earned.plus(value, 1.0))
    }

    fn is_open(&self, link: u32) -> bool {
        self.usable[link as usize] && !self.settled[self.web.source(link) as usize]
    }

    fn is_option(&self, link: u32) -> bool {
        self.roles[self.web.source(link) as usize] != Role::Luck
    }

    fn is_picked(&self, link: u32) -> bool {
        self.picks[self.web.source(link) as usize] == link
    }

    /// Leaves only the best options usable. Where they let one player gamble for as long as they like, they can stop
    /// when any amount ahead (Baier and others, "Stochastic Shortest Paths and Weight-Bounded Properties", 2018).
    fn keep_ties(
        &mut self,
        term: &mut Term,
        number: usize,
        worse: &[u32],
        budget: &mut Budget<'_>,
    ) -> Result<(), Halt> {
        let mut tied: Vec<bool> = (self.web.all_links())
            .map(|link| {
                self.is_open(link) && (!self.is_option(link) || self.is_picked(link) || self.is_tied(term, link))
            })
            .collect();
        worse.iter().for_each(|&link| tied[link as usize] = false);
        if self.may_stall && !self.is_opposed && self.web.has_luck {
            let lasting = self.lasting(tied.clone(), budget)?;
            let is_gamble = |&link: &u32| lasting[link as usize] && self.is_gamble(term, link);
            let gambles: Vec<u32> = self.web.all_links().filter(is_gamble).collect();
            self.note_round(term, number, &lasting, &gambles);
            self.lift_limit(term, gambles);
        }
        self.usable = tied;
        Ok(())
    }

    /// Takes the first tied option wherever play still surely ends, unless ties too close to call add up to a loss.
    fn take_first_ties(&mut self, terms: &[Term], budget: &mut Budget<'_>) -> Result<(), Halt> {
        let found = self.picks.clone();
        for node in self.web.nodes().filter(|&node| self.roles[node as usize] != Role::Luck) {
            if let Some(first) = self.web.links_of(node).find(|&link| self.is_open(link)) {
                self.picks[node as usize] = first;
            }
        }
        if self.may_stall && !self.mend_picks(Self::is_open) {
            self.picks.clone_from(&found);
        }
        if self.web.has_luck && (terms.len() > 1 || self.picks != found) {
            let mut shortfall = self.shortfall(terms, budget)?;
            if shortfall > doubts::NEGLIGIBLE && self.picks != found {
                self.picks = found;
                shortfall = self.shortfall(terms, budget)?;
            }
            self.doubt = self.doubt.max(shortfall);
        }
        Ok(())
    }
}
