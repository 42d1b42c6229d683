//! The statements of the intermediate form, what each reads and writes, and walks over a block of them.

use minmaxer_game::Site;

use super::{ComplaintId, EventId, Label, Operand, Range, SlotId};
use crate::Op;

pub type Block = Vec<Stmt>;

/// A check passes its value on, so that it is sliced away exactly when that value is. Any whole but 0 is true.
#[derive(Clone, Debug)]
pub enum Stmt {
    /// `b` is 0 where `op` takes one operand. Without a complaint, an operation that goes wrong goes on unnoticed.
    Set {
        to: SlotId,
        op: Op,
        a: Operand,
        b: Operand,
        complaint: Option<ComplaintId>,
    },
    Select {
        to: SlotId,
        test: Operand,
        yes: Operand,
        no: Operand,
    },
    /// Copies a whole number that must lie in a range.
    Within {
        to: SlotId,
        value: Operand,
        range: Range,
        complaint: ComplaintId,
    },
    Load {
        to: SlotId,
        from: SlotId,
        index: Operand,
    },
    Store {
        to: SlotId,
        index: Operand,
        value: Operand,
    },
    /// Sets a whole row to 0, which also tells the analyses that its old contents are dead.
    Clear {
        slot: SlotId,
    },
    If {
        test: Operand,
        yes: Block,
        no: Block,
    },
    Block {
        label: Label,
        body: Block,
    },
    /// Leaves an enclosing `Block`.
    Break(Label),
    /// Repeats until left. The complaint is for never ending; a loop that surely ends has none.
    Loop {
        body: Block,
        complaint: Option<ComplaintId>,
    },
    /// Counts from `first` to `last`. The body leaves `last` alone, and so `counter`, unless a playout moves it on.
    For {
        counter: SlotId,
        first: Operand,
        last: Operand,
        body: Block,
        complaint: Option<ComplaintId>,
    },
    Pause(Box<PauseStmt>),
    /// Lists a branch. The weight is a real above 0.
    Offer {
        code: Operand,
        weight: Operand,
    },
    /// The only offer of its pause: `count` codes in a row, if that is above 0.
    OfferSpan {
        first: Operand,
        count: Operand,
    },
    /// The only offer of its pause: all reals between two ends.
    OfferInterval {
        low: Operand,
        high: Operand,
    },
    Fail(ComplaintId),
    DeadEnd(ComplaintId),
    /// Tells the reader of a play something. Searches drop it.
    Emit(EventId),
    /// Gives a term of the goal its value, once, as play ends.
    Score {
        term: u32,
        value: Operand,
    },
    /// In the stepping form, adds `value * factor` to a result. Neither that nor the sum may reach `limit` in size.
    Gain {
        result: u32,
        value: Operand,
        factor: f64,
        limit: f64,
    },
}

/// A choice or a roll. The statements between it and the next `Emit` only turn the branch into the value shown there.
#[derive(Clone, Debug)]
pub struct PauseStmt {
    pub site: Site,
    /// The chooser's seat, from 1.
    pub player: Operand,
    /// Makes the offers. It does not pause or leave, and nothing outside it reads what it writes.
    pub offers: Block,
    pub into: SlotId,
}

impl Stmt {
    pub fn copy(to: SlotId, value: Operand) -> Stmt {
        Stmt::Set { to, op: Op::Copy, a: value, b: Operand::ZERO, complaint: None }
    }

    /// The slot that this statement itself writes.
    pub fn written(&self) -> Option<SlotId> {
        match self {
            Stmt::Set { to, .. }
            | Stmt::Select { to, .. }
            | Stmt::Within { to, .. }
            | Stmt::Load { to, .. }
            | Stmt::Store { to, .. }
            | Stmt::Clear { slot: to }
            | Stmt::For { counter: to, .. } => Some(*to),
            Stmt::Pause(pause) => Some(pause.into),
            _ => None,
        }
    }

    /// The operands that this statement itself reads, padded with constants.
    pub fn operands(&self) -> [Operand; 3] {
        let zero = Operand::ZERO;
        match *self {
            Stmt::Select { test, yes, no, .. } => [test, yes, no],
            Stmt::Set { a, b, .. }
            | Stmt::Store { index: a, value: b, .. }
            | Stmt::For { first: a, last: b, .. }
            | Stmt::Offer { code: a, weight: b }
            | Stmt::OfferSpan { first: a, count: b }
            | Stmt::OfferInterval { low: a, high: b } => [a, b, zero],
            Stmt::Within { value, .. }
            | Stmt::Load { index: value, .. }
            | Stmt::If { test: value, .. }
            | Stmt::Score { value, .. }
            | Stmt::Gain { value, .. } => [value, zero, zero],
            Stmt::Pause(ref pause) => [pause.player, zero, zero],
            _ => [zero; 3],
        }
    }

    pub(crate) fn operands_mut(&mut self) -> Vec<&mut Operand> {
        match self {
            Stmt::Select { test, yes, no, .. } => vec![test, yes, no],
            Stmt::Set { a, b, .. }
            | Stmt::Store { index: a, value: b, .. }
            | Stmt::For { first: a, last: b, .. }
            | Stmt::Offer { code: a, weight: b }
            | Stmt::OfferSpan { first: a, count: b }
            | Stmt::OfferInterval { low: a, high: b } => vec![a, b],
            Stmt::Within { value, .. }
            | Stmt::Load { index: value, .. }
            | Stmt::If { test: value, .. }
            | Stmt::Score { value, .. }
            | Stmt::Gain { value, .. } => vec![value],
            Stmt::Pause(pause) => vec![&mut pause.player],
            _ => Vec::new(),
        }
    }

    /// The slots that this statement itself reads.
    pub fn reads(&self) -> impl Iterator<Item = SlotId> + use<> {
        let row = if let Stmt::Load { from, .. } = self { Some(*from) } else { None };
        self.operands().into_iter().filter_map(Operand::slot).chain(row)
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let (first, second) = match self {
            Stmt::If { yes, no, .. } => (Some(yes), Some(no)),
            Stmt::Block { body, .. } | Stmt::Loop { body, .. } | Stmt::For { body, .. } => (Some(body), None),
            Stmt::Pause(pause) => (Some(&pause.offers), None),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let (first, second) = match self {
            Stmt::If { yes, no, .. } => (Some(yes), Some(no)),
            Stmt::Block { body, .. } | Stmt::Loop { body, .. } | Stmt::For { body, .. } => (Some(body), None),
            Stmt::Pause(pause) => (Some(&mut pause.offers), None),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }
}

/// Shows every statement to `see`, in order, each before those inside it.
pub fn visit<'a>(block: &'a [Stmt], see: &mut impl FnMut(&'a Stmt)) {
    for stmt in block {
        see(stmt);
        stmt.blocks().for_each(|inner| visit(inner, see));
    }
}

/// Whether any statement in a block, at any depth, passes a test.
pub fn holds_any(block: &[Stmt], test: &impl Fn(&Stmt) -> bool) -> bool {
    block.iter().any(|stmt| test(stmt) || stmt.blocks().any(|inner| holds_any(inner, test)))
}

/// Replaces every statement by whatever `replace` pushes for it, inner ones first.
pub fn rewrite(block: &mut Block, replace: &mut impl FnMut(Stmt, &mut Block)) {
    for mut stmt in std::mem::take(block) {
        stmt.blocks_mut().for_each(|inner| rewrite(inner, replace));
        replace(stmt, block);
    }
}
