//! Liveness and slicing: drops whatever cannot reach a score, an offer or the end of play.
//!
//! This is strong liveness: a statement makes its operands live only if it is kept itself. The program is walked
//! backwards until what each loop needs at its head stops growing, and then once more to drop statements.

use std::collections::BTreeSet;

use super::slots::Slots;
use crate::{Block, Label, Program, SlotId, Stmt, visit};

type Live = Slots;

/// What becomes of a check whose value nothing needs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mistakes {
    Keep,
    Drop,
}

pub(crate) struct Liveness {
    /// Read before being written.
    pub at_start: BTreeSet<SlotId>,
    /// What a position must hold at each site; `None` for a site that is gone.
    pub at_site: Vec<Option<BTreeSet<SlotId>>>,
}

pub(crate) fn prune(program: &mut Program, mistakes: Mistakes) -> Liveness {
    let at_site = vec![None; program.sites.len()];
    let mut walk = Walk { mistakes, heads: Vec::new(), loops: 0, exits: Vec::new(), grew: true, last: false, at_site };
    loop {
        (walk.last, walk.grew, walk.loops) = (!walk.grew, false, 0);
        let mut live = Live::default();
        walk.block(&mut program.body, &mut live);
        if walk.last {
            return Liveness { at_start: live.iter().collect(), at_site: walk.at_site };
        }
    }
}

struct Walk {
    mistakes: Mistakes,
    /// What each loop needs at the top of its body, in the order that the walk meets loops.
    heads: Vec<Live>,
    loops: usize,
    /// The enclosing blocks, each with what is live after it.
    exits: Vec<(Label, Live)>,
    grew: bool,
    last: bool,
    at_site: Vec<Option<BTreeSet<SlotId>>>,
}

/// Why a statement has to stay.
#[derive(Clone, Copy, Default)]
struct Need {
    acts: bool,
    /// Whether it only writes what something else reads.
    feeds: bool,
    /// The outermost block that it leaves, as an index into `exits`.
    leaves: Option<usize>,
}

impl Need {
    const ACTS: Need = Need { acts: true, feeds: false, leaves: None };

    fn kept(self) -> bool {
        self.acts || self.feeds || self.leaves.is_some()
    }

    fn and(self, other: Need) -> Need {
        Need {
            acts: self.acts || other.acts,
            feeds: self.feeds || other.feeds,
            leaves: self.leaves.into_iter().chain(other.leaves).min(),
        }
    }
}

impl Walk {
    fn block(&mut self, block: &mut Block, live: &mut Live) -> Need {
        let mut need = Need::default();
        let mut kept = Vec::new();
        for stmt in block.iter_mut().rev() {
            let own = self.stmt(stmt, live);
            need = need.and(own);
            if self.last {
                kept.push(own.kept());
            }
        }
        if self.last {
            block.retain(|_| kept.pop() == Some(true));
        }
        need
    }

    fn stmt(&mut self, stmt: &mut Stmt, live: &mut Live) -> Need {
        let keeps = self.mistakes == Mistakes::Keep;
        let when = |acts: bool| Need { acts, ..Need::default() };
        let feeding = |feeds: bool| Need { feeds, ..Need::default() };
        let need = match stmt {
            Stmt::Set { to, complaint, .. } => feeding(live.remove(*to)).and(when(keeps && complaint.is_some())),
            Stmt::Within { to, .. } => feeding(live.remove(*to)).and(when(keeps)),
            Stmt::Select { to, .. } | Stmt::Load { to, .. } | Stmt::Clear { slot: to } => feeding(live.remove(*to)),
            Stmt::Store { to, .. } => feeding(live.contains(*to)),
            Stmt::If { yes, no, .. } => {
                let mut other = live.clone();
                let need = self.block(yes, live).and(self.block(no, &mut other));
                live.join(&other);
                need
            }
            Stmt::Block { label, body } => {
                self.exits.push((*label, live.clone()));
                let mut need = self.block(body, live);
                let (_, after) = self.exits.pop().expect("pushed above");
                need.leaves = need.leaves.filter(|&depth| depth < self.exits.len());
                if need.feeds && !need.acts && need.leaves.is_none() {
                    // What feeds only the block's own jumps is of no use to anything.
                    need.feeds = false;
                    visit(body, &mut |inner| need.feeds |= inner.written().is_some_and(|slot| after.contains(slot)));
                }
                if !need.kept() {
                    *live = after;
                }
                need
            }
            Stmt::Break(target) => {
                let depth = self.exits.iter().rposition(|(label, _)| label == target).expect("verified");
                live.clone_from(&self.exits[depth].1);
                Need { leaves: Some(depth), ..Need::default() }
            }
            Stmt::Loop { body, complaint } => {
                live.clear();
                self.repeated(body, live, when(complaint.is_some()))
            }
            Stmt::For { counter, last, body, .. } => {
                let mut inside = live.clone();
                inside.insert(*counter);
                inside.extend(last.slot());
                let need = self.repeated(body, &mut inside, Need::default());
                if need.kept() {
                    inside.remove(*counter);
                    live.join(&inside);
                }
                need
            }
            Stmt::Pause(pause) => {
                live.remove(pause.into);
                let mut offered = Live::default();
                self.block(&mut pause.offers, &mut offered);
                // Positions that differ only in who chooses must not merge.
                live.extend(offered.iter().chain(pause.player.slot()));
                if self.last {
                    self.at_site[pause.site.0 as usize] = Some(live.iter().collect());
                }
                Need::ACTS
            }
            Stmt::Fail(_) | Stmt::DeadEnd(_) => {
                live.clear();
                Need::ACTS
            }
            Stmt::Emit(_) => Need::default(),
            Stmt::Offer { .. }
            | Stmt::OfferSpan { .. }
            | Stmt::OfferInterval { .. }
            | Stmt::Score { .. }
            | Stmt::Gain { .. } => Need::ACTS,
        };
        if need.kept() {
            live.extend(stmt.reads());
        }
        need
    }

    /// Walks a loop's body, given what is live if it does not go round again.
    fn repeated(&mut self, body: &mut Block, live: &mut Live, least: Need) -> Need {
        let number = self.loops;
        self.loops += 1;
        if number == self.heads.len() {
            self.heads.push(Live::default());
        }
        live.join(&self.heads[number]);
        let need = least.and(self.block(body, live));
        // A loop that nothing needs must not come to need itself.
        self.grew |= need.kept() && self.heads[number].join(live);
        need
    }
}
