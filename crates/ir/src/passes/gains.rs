//! Gains: a variable that only adds into the score leaves the position, and is paid out at each pause instead.
//!
//! Walking backwards, each live slot is either *needed*, or has a constant *factor* for each term: whatever happens
//! next, the term is that factor times the slot, plus something that does not depend on it. Such a slot can be paid
//! at a pause and start again from 0, so plays that differ only in what they have earned reach the same position.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::slots::Slots;
use crate::program::rewrite;
use crate::{Block, Kind, Label, Op, Operand, Program, Range, SlotId, Stmt};

/// Reals hold every whole number below this size, so sums of whole gains that stay below it are exact.
const EXACT_WHOLES: f64 = (1u64 << 53) as f64;
/// Larger factors would soon pass that size anyway.
const LARGEST_FACTOR: f64 = 1e9;

/// Turns scores into gains, paid as early as they can be. Returns the number of results: one for each term.
pub(crate) fn pay_on_the_way(program: &mut Program) -> usize {
    let terms = program.goal.terms.clone();
    let mut walk = Walk {
        terms: terms.len(),
        heads: Vec::new(),
        loops: 0,
        exits: Vec::new(),
        changed: true,
        sums: Slots::default(),
        at_site: vec![Factors::new(); program.sites.len()],
    };
    while std::mem::take(&mut walk.changed) {
        walk.loops = 0;
        walk.block(&program.body, &mut State::ending());
    }

    // Sums that lack what has been paid already may lie outside the bounds that were found for them.
    walk.sums.iter().for_each(|slot| program.slots[slot.0 as usize].range = Range::ANY);
    let sign = if program.goal.minimize { -1.0 } else { 1.0 };
    let gain = |term: usize, value: Operand, factor: f64| Stmt::Gain {
        result: term as u32,
        value,
        factor: sign * factor,
        limit: EXACT_WHOLES,
    };
    let slots = &program.slots;
    rewrite(&mut program.body, &mut |stmt, out| match stmt {
        Stmt::Score { term, value } => out.push(gain(term as usize, value, 1.0)),
        Stmt::Pause(ref pause) => {
            let mut resets = Vec::new();
            for (&slot, factors) in &walk.at_site[pause.site.0 as usize] {
                let paid = factors.iter().enumerate().filter(|&(_, &factor)| factor != 0.0);
                out.extend(paid.map(|(term, &factor)| gain(term, slot.into(), factor)));
                resets.push(Stmt::copy(slot, Operand::from_bits(0, slots[slot.0 as usize].kind)));
            }
            out.push(stmt);
            out.append(&mut resets);
        }
        other => out.push(other),
    });
    terms.len()
}

/// Turns scores into gains paid when play ends. With `in_halves`, a whole term becomes two results, which
/// are exact at any size. Returns the number of results.
pub(crate) fn pay_at_end(program: &mut Program, in_halves: bool) -> usize {
    let factor = if program.goal.minimize { -1.0 } else { 1.0 };
    let halves = |kind: &Kind| if in_halves && *kind == Kind::Whole { 2 } else { 1 };
    let terms = program.goal.terms.clone();
    let half = program.add_slot(Kind::Whole, None, Range::ANY);
    rewrite(&mut program.body, &mut |stmt, out| {
        let Stmt::Score { term, value } = stmt else { return out.push(stmt) };
        let first: u32 = terms[..term as usize].iter().map(halves).sum();
        let gain = |result, value| Stmt::Gain { result, value, factor, limit: f64::INFINITY };
        if halves(&terms[term as usize]) == 1 {
            return out.push(gain(first, value));
        }
        for (result, op) in (first..).zip([Op::FloorDivide, Op::Modulo]) {
            out.push(Stmt::Set { to: half, op, a: value, b: Operand::Whole(1 << 32), complaint: None });
            out.push(gain(result, half.into()));
        }
    });
    terms.iter().map(halves).sum::<u32>() as usize
}

type Factors = BTreeMap<SlotId, Rc<[f64]>>;

/// No slot is both needed and has factors.
#[derive(Clone, Default, PartialEq)]
struct State {
    needed: Slots,
    factors: Factors,
    /// If play from here can end, all other slots are dead. If not, any factor would do for them.
    can_end: bool,
}

impl State {
    fn ending() -> State {
        State { can_end: true, ..State::default() }
    }

    fn join(&mut self, other: &State) {
        self.needed.join(&other.needed);
        for (slot, ours) in &self.factors {
            if other.factors.get(slot).map_or(other.can_end, |theirs| theirs != ours) {
                self.needed.insert(*slot);
            }
        }
        for (slot, theirs) in &other.factors {
            if self.can_end && !self.factors.contains_key(slot) {
                self.needed.insert(*slot);
            }
            self.factors.entry(*slot).or_insert_with(|| theirs.clone());
        }
        self.factors.retain(|slot, _| !self.needed.contains(*slot));
        self.can_end |= other.can_end;
    }

    fn need(&mut self, slots: impl IntoIterator<Item = SlotId>) {
        for slot in slots {
            self.factors.remove(&slot);
            self.needed.insert(slot);
        }
    }

    /// For a slot that is written here. Gives whether it was needed, and any factors that it had.
    fn forget(&mut self, slot: SlotId) -> (bool, Option<Rc<[f64]>>) {
        (self.needed.remove(slot), self.factors.remove(&slot))
    }

    /// Records that `operand` also enters the terms with these factors, scaled.
    fn add(&mut self, operand: Operand, factors: &[f64], scale: f64) {
        let Some(slot) = operand.slot().filter(|&slot| !self.needed.contains(slot)) else { return };
        let sum: Rc<[f64]> = match self.factors.get(&slot) {
            Some(old) => old.iter().zip(factors).map(|(old, new)| old + new * scale).collect(),
            None => factors.iter().map(|new| new * scale).collect(),
        };
        if sum.iter().all(|factor| factor.abs() <= LARGEST_FACTOR) {
            self.factors.insert(slot, sum);
        } else {
            self.need([slot]);
        }
    }
}

struct Walk {
    terms: usize,
    /// The state at the top of each loop's body, in the order that the walk meets loops.
    heads: Vec<State>,
    loops: usize,
    exits: Vec<(Label, State)>,
    changed: bool,
    /// The slots that are worked out from ones with factors.
    sums: Slots,
    at_site: Vec<Factors>,
}

/// The factors of `a` and `b` in the result, if the operation is linear.
fn linear(op: Op, a: Operand, b: Operand) -> Option<(f64, f64)> {
    let constant = |operand| match operand {
        Operand::Whole(whole) => Some(whole as f64),
        Operand::Real(real) => Some(real),
        Operand::Slot(_) => None,
    };
    match op {
        Op::Copy | Op::ToReal => Some((1.0, 0.0)),
        Op::Add | Op::RealAdd => Some((1.0, 1.0)),
        Op::Subtract | Op::RealSubtract => Some((1.0, -1.0)),
        Op::Multiply | Op::RealMultiply => constant(b).map(|b| (b, 0.0)).or(constant(a).map(|a| (0.0, a))),
        Op::RealDivide => constant(b).filter(|&b| b != 0.0).map(|b| (1.0 / b, 0.0)),
        _ => None,
    }
}

impl Walk {
    fn block(&mut self, block: &Block, state: &mut State) {
        for stmt in block.iter().rev() {
            self.stmt(stmt, state);
        }
    }

    fn stmt(&mut self, stmt: &Stmt, state: &mut State) {
        match stmt {
            Stmt::Set { to, op, a, b, .. } => match (state.forget(*to), linear(*op, *a, *b)) {
                ((_, Some(factors)), Some((of_a, of_b))) => {
                    self.sums.insert(*to);
                    state.add(*a, &factors, of_a);
                    return state.add(*b, &factors, of_b);
                }
                ((false, None), Some(_)) if !state.can_end => return,
                _ => {}
            },
            Stmt::Select { to, .. } | Stmt::Within { to, .. } | Stmt::Load { to, .. } | Stmt::Clear { slot: to } => {
                state.forget(*to);
            }
            Stmt::Score { term, value } => {
                let factors: Vec<f64> = (0..self.terms).map(|each| f64::from(each == *term as usize)).collect();
                return state.add(*value, &factors, 1.0);
            }
            Stmt::If { yes, no, .. } => {
                let mut other = state.clone();
                self.block(yes, state);
                self.block(no, &mut other);
                state.join(&other);
            }
            Stmt::Block { label, body } => {
                self.exits.push((*label, state.clone()));
                self.block(body, state);
                self.exits.pop();
            }
            Stmt::Break(target) => {
                state.clone_from(&self.exits.iter().rfind(|(label, _)| label == target).expect("verified").1);
            }
            Stmt::Loop { body, .. } => {
                *state = State::default();
                self.repeated(body, state, &[]);
            }
            Stmt::For { counter, last, body, .. } => {
                let mut inside = state.clone();
                let tested: Vec<SlotId> = last.slot().into_iter().chain([*counter]).collect();
                self.repeated(body, &mut inside, &tested);
                inside.forget(*counter);
                state.join(&inside);
            }
            Stmt::Pause(pause) => {
                state.forget(pause.into);
                let mut offered = State::ending();
                self.block(&pause.offers, &mut offered);
                state.need(offered.needed.iter().chain(offered.factors.into_keys()).chain(pause.player.slot()));
                self.at_site[pause.site.0 as usize].clone_from(&state.factors);
            }
            Stmt::Fail(_) | Stmt::DeadEnd(_) => *state = State::default(),
            _ => {}
        }
        state.need(stmt.reads());
    }

    fn repeated(&mut self, body: &Block, state: &mut State, tested: &[SlotId]) {
        let number = self.loops;
        self.loops += 1;
        if number == self.heads.len() {
            self.heads.push(State::default());
        }
        state.join(&self.heads[number]);
        state.need(tested.iter().copied());
        self.block(body, state);
        let mut head = self.heads[number].clone();
        head.join(state);
        self.changed |= head != self.heads[number];
        self.heads[number] = head;
    }
}
