//! Public variables that only keep count, in games with secrets.
//!
//! Players remember everything, so showing them how much such a variable has changed since they last saw it tells them
//! just what its value would. The value can then leave the position like any other score, and a loop that counts its
//! rounds or its guesses comes back to the same place.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Block, Kind, Op, Operand, Program, Range, SeenBy, Shown, SiteKind, SlotId, Stmt, visit};

/// For each such variable, the slot that holds its change.
pub(crate) type Tallies = BTreeMap<SlotId, SlotId>;

/// Finds the tallies, and makes the program keep their changes. Whoever shows a change must set it back to 0.
pub(crate) fn keep_changes(program: &mut Program) -> Tallies {
    let mut body = std::mem::take(&mut program.body);
    let has_choice = |stmt: &Stmt| {
        let mut has_choice = false;
        visit(std::slice::from_ref(stmt), &mut |stmt| {
            has_choice |= matches!(stmt, Stmt::Pause(pause)
                if matches!(program.sites[pause.site.0 as usize].kind, SiteKind::Choice { .. }));
        });
        has_choice
    };
    // The measures come after the last choice, and may read what they like.
    let playing = body.iter().rposition(has_choice).map_or(0, |last| last + 1);
    let mut uses = Uses::default();
    uses.note(&body[..playing], false);
    let scopes = program.sites.iter().flat_map(|site| match &site.kind {
        SiteKind::Choice { scope, .. } => &scope[..],
        SiteKind::Luck { .. } => &[],
    });
    let public = scopes.filter(|variable| variable.seen_by == SeenBy::Everyone);
    let found: BTreeSet<SlotId> = public.filter_map(|variable| lone_slot(&variable.value, program)).collect();
    let mut tallies = Tallies::new();
    for slot in found.into_iter().filter(|slot| uses.added_to.contains(slot) && !uses.other.contains(slot)) {
        let change = program.add_slot(program.slot(slot).kind, None, Range::ANY);
        program.slots[change.0 as usize].name = program.slot(slot).name.clone();
        tallies.insert(slot, change);
    }
    mirror(&mut body, &tallies, program);
    program.body = body;
    tallies
}

/// The slot of a value that is one scalar.
pub(crate) fn lone_slot(shown: &Shown, program: &Program) -> Option<SlotId> {
    match shown {
        Shown::Scalar(operand, _) => operand.slot(),
        Shown::Place { slots, ty, .. } => slots.first().copied().filter(|_| ty.is_scalar()),
    }
    .filter(|&slot| program.slot(slot).cells.is_none())
}

/// `slot += amount` or `slot -= amount`, if that is what the statements begin with. It takes two of them.
fn addition(stmts: &[Stmt]) -> Option<(SlotId, Op, Operand)> {
    match *stmts {
        [
            Stmt::Set { to: sum, op: op @ (Op::Add | Op::Subtract | Op::RealAdd | Op::RealSubtract), a, b, .. },
            Stmt::Set { to, op: Op::Copy, a: stored, .. },
            ..,
        ] if stored == sum.into() && a == to.into() && b != a && sum != to => Some((to, op, b)),
        _ => None,
    }
}

#[derive(Default)]
struct Uses {
    added_to: BTreeSet<SlotId>,
    declared: BTreeSet<SlotId>,
    /// Read for some other purpose, or set more than once.
    other: BTreeSet<SlotId>,
}

impl Uses {
    fn note(&mut self, mut rest: &[Stmt], is_in_loop: bool) {
        while let [stmt, after @ ..] = rest {
            if let Some((slot, _, amount)) = addition(rest) {
                self.added_to.insert(slot);
                self.other.extend(amount.slot().into_iter().chain(stmt.written()));
                rest = &after[1..];
                continue;
            }
            self.other.extend(stmt.reads());
            if let Some(slot) = stmt.written() {
                let is_copy = matches!(stmt, Stmt::Set { op: Op::Copy, .. });
                if !is_copy || is_in_loop || self.added_to.contains(&slot) || !self.declared.insert(slot) {
                    self.other.insert(slot);
                }
            }
            let is_loop = matches!(stmt, Stmt::Loop { .. } | Stmt::For { .. });
            stmt.blocks().for_each(|block| self.note(block, is_in_loop || is_loop));
            rest = after;
        }
    }
}

/// Does to each change what is done to its tally.
fn mirror(block: &mut Block, tallies: &Tallies, program: &Program) {
    let additions: Vec<_> = (0..block.len()).map(|index| addition(&block[index.checked_sub(1)?..])).collect();
    for (mut stmt, addition) in std::mem::take(block).into_iter().zip(additions) {
        stmt.blocks_mut().for_each(|inner| mirror(inner, tallies, program));
        if let Stmt::Set { to, a, .. } = stmt
            && let Some(&change) = tallies.get(&to)
        {
            // Its declaration adds to the 0 that every slot starts with.
            let add = if program.slot(to).kind == Kind::Whole { Op::Add } else { Op::RealAdd };
            let (op, b) = addition.map_or((add, a), |(_, op, amount)| (op, amount));
            block.push(Stmt::Set { to: change, op, a: change.into(), b, complaint: None });
        }
        block.push(stmt);
    }
}
