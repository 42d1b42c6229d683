//! Checks the rules of the intermediate form that the passes and code generators rely on.

use crate::{Block, Field, Kind, Label, Operand, Program, Slot, SlotId, Stmt};

/// `in_position` are the rows that offers may only read.
pub(crate) fn verify(program: &Program, in_position: &[Field]) -> Result<(), String> {
    for (number, slot) in program.slots.iter().enumerate() {
        if slot.data.as_ref().is_some_and(|data| Some(data.len()) != slot.cells.map(|cells| cells as usize)) {
            return Err(format!("the data of slot {number} does not fill it"));
        }
    }
    let seen = vec![false; program.sites.len()];
    Verifier { program, in_position, labels: Vec::new(), offering: false, seen }.block(&program.body)
}

struct Verifier<'a> {
    program: &'a Program,
    in_position: &'a [Field],
    labels: Vec<Label>,
    offering: bool,
    seen: Vec<bool>,
}

impl Verifier<'_> {
    fn block(&mut self, block: &Block) -> Result<(), String> {
        for stmt in block {
            if self.is_sound(stmt) != Some(true) {
                let words: String = format!("{stmt:?}").chars().take(200).collect();
                return Err(format!("unsound statement {words}"));
            }
            match stmt {
                Stmt::Block { label, body } => {
                    self.labels.push(*label);
                    self.block(body)?;
                    self.labels.pop();
                }
                Stmt::Pause(pause) => {
                    let outside = std::mem::take(&mut self.labels);
                    self.offering = true;
                    self.block(&pause.offers)?;
                    (self.labels, self.offering) = (outside, false);
                }
                _ => stmt.blocks().try_for_each(|inner| self.block(inner))?,
            }
        }
        Ok(())
    }

    fn slot(&self, id: SlotId) -> Option<&Slot> {
        self.program.slots.get(id.0 as usize)
    }

    fn scalar(&self, operand: impl Into<Operand>) -> Option<Kind> {
        match operand.into() {
            Operand::Slot(id) => self.slot(id).filter(|slot| slot.cells.is_none()).map(|slot| slot.kind),
            constant => Some(constant.kind(&[])),
        }
    }

    fn row(&self, id: SlotId) -> Option<Kind> {
        self.slot(id).filter(|slot| slot.cells.is_some()).map(|slot| slot.kind)
    }

    fn writable_row(&self, id: SlotId) -> Option<Kind> {
        let shared = self.offering && self.in_position.iter().any(|field| field.slot == id);
        self.row(id).filter(|_| !shared && self.program.slot(id).data.is_none())
    }

    fn is_sound(&mut self, stmt: &Stmt) -> Option<bool> {
        use Kind::{Real, Whole};
        let [a, b, c] = stmt.operands().map(|operand| self.scalar(operand));
        let (a, b, c) = (a?, b?, c?);
        Some(match *stmt {
            Stmt::Set { to, op, .. } => {
                (a, self.scalar(to)?) == op.kinds().unwrap_or((a, a)) && (b == Real) == op.takes_two_reals()
            }
            Stmt::Select { to, .. } => a == Whole && b == c && self.scalar(to)? == b,
            Stmt::Within { to, .. } => a == Whole && self.scalar(to)? == Whole,
            Stmt::Load { to, from, .. } => a == Whole && self.scalar(to)? == self.row(from)?,
            Stmt::Store { to, .. } => a == Whole && self.writable_row(to)? == b,
            Stmt::Clear { slot } => self.writable_row(slot).is_some(),
            Stmt::If { .. } => a == Whole,
            Stmt::Break(label) => self.labels.contains(&label),
            Stmt::For { counter, .. } => (a, b, self.scalar(counter)?) == (Whole, Whole, Whole),
            Stmt::Pause(ref pause) => {
                let repeated = std::mem::replace(self.seen.get_mut(pause.site.0 as usize)?, true);
                !self.offering && !repeated && a == Whole && self.scalar(pause.into).is_some()
            }
            Stmt::Offer { .. } => self.offering && (a, b) == (Whole, Real),
            Stmt::OfferSpan { .. } => self.offering && (a, b) == (Whole, Whole),
            Stmt::OfferInterval { .. } => self.offering && (a, b) == (Real, Real),
            Stmt::Score { term, .. } => !self.offering && *self.program.goal.terms.get(term as usize)? == a,
            Stmt::Gain { .. } | Stmt::DeadEnd(_) => !self.offering,
            Stmt::Block { .. } | Stmt::Loop { .. } | Stmt::Fail(_) | Stmt::Emit(_) => true,
        })
    }
}
