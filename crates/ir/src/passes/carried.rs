//! For each site: where play may pause next, and which of its position's slots it touches on the way.

use std::collections::BTreeSet;

use minmaxer_game::Site;

use super::slots::Slots;
use crate::{Block, Label, Layout, Operand, Program, SlotId, Stmt};

#[derive(Clone, Default)]
pub(crate) struct Onward {
    pub touched: Slots,
    pub next: BTreeSet<Site>,
}

impl Onward {
    /// Returns whether that added anything.
    fn join(&mut self, other: &Onward) -> bool {
        let before = self.next.len();
        self.next.extend(&other.next);
        self.touched.join(&other.touched) || self.next.len() > before
    }
}

pub(crate) fn onward(program: &Program, layout: &Layout) -> Vec<Onward> {
    let held = layout.sites.iter().flatten().flat_map(|site| layout.fields(site)).map(|field| field.slot).collect();
    let at_site = vec![Onward::default(); program.sites.len()];
    let mut walk = Walk { held, heads: Vec::new(), loops: 0, exits: Vec::new(), grew: true, at_site };
    while std::mem::take(&mut walk.grew) {
        walk.loops = 0;
        walk.block(&program.body, &mut Onward::default());
    }
    walk.at_site
}

struct Walk {
    held: BTreeSet<SlotId>,
    /// What lies ahead at the top of each loop's body, in the order that the walk meets loops.
    heads: Vec<Onward>,
    loops: usize,
    exits: Vec<(Label, Onward)>,
    grew: bool,
    at_site: Vec<Onward>,
}

impl Walk {
    fn block(&mut self, block: &Block, ahead: &mut Onward) {
        block.iter().rev().for_each(|stmt| self.stmt(stmt, ahead));
    }

    fn stmt(&mut self, stmt: &Stmt, ahead: &mut Onward) {
        match stmt {
            // A value that came from its field fits it again.
            Stmt::Within { to, value, complaint, .. } if *value == Operand::Slot(*to) && complaint.is_outgrown() => {
                return;
            }
            Stmt::If { yes, no, .. } => {
                let mut other = ahead.clone();
                self.block(yes, ahead);
                self.block(no, &mut other);
                ahead.join(&other);
            }
            Stmt::Block { label, body } => {
                self.exits.push((*label, ahead.clone()));
                self.block(body, ahead);
                self.exits.pop();
            }
            Stmt::Break(target) => {
                ahead.clone_from(&self.exits.iter().rfind(|(label, _)| label == target).expect("verified").1)
            }
            Stmt::Loop { body, .. } => {
                *ahead = Onward::default();
                self.repeated(body, ahead);
            }
            Stmt::For { body, .. } => {
                self.touch(stmt, ahead);
                let mut inside = ahead.clone();
                self.repeated(body, &mut inside);
                ahead.join(&inside);
            }
            Stmt::Pause(pause) => {
                self.touch(stmt, ahead);
                crate::visit(&pause.offers, &mut |offering| self.touch(offering, ahead));
                self.at_site[pause.site.0 as usize] = std::mem::take(ahead);
                ahead.next.insert(pause.site);
                return ahead.touched.extend(pause.player.slot());
            }
            Stmt::Fail(_) | Stmt::DeadEnd(_) => *ahead = Onward::default(),
            _ => {}
        }
        self.touch(stmt, ahead);
    }

    fn touch(&self, stmt: &Stmt, ahead: &mut Onward) {
        ahead.touched.extend(stmt.reads().chain(stmt.written()).filter(|slot| self.held.contains(slot)));
    }

    fn repeated(&mut self, body: &Block, ahead: &mut Onward) {
        let number = self.loops;
        self.loops += 1;
        if number == self.heads.len() {
            self.heads.push(Onward::default());
        }
        ahead.join(&self.heads[number]);
        self.block(body, ahead);
        self.grew |= self.heads[number].join(ahead);
    }
}
