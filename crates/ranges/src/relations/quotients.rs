//! A quotient times its divisor is the dividend, but for a remainder.
//!
//! So after `wait = ceil((price - gold) / income)`, the sum `gold + income * wait` is the price or a little more, however
//! little is known of `gold`.

use minmaxer_game::Between;
use minmaxer_ir::Op;

use super::formula::{Formula, difference, sum};
use super::polynomial::{Polynomial, Symbol};
use super::stretches::Stretch;
use super::{Note, Notes};
use crate::code::{Instruction, Register, State};

/// The largest share of a real that `ceil` takes for a rounding error.
const TOLERANCE: f64 = 1e-12;
/// A quotient of whole numbers up to this size is never within that tolerance of a whole number that it is not.
const EXACTLY_ROUNDED: i64 = 1 << 36;

/// Says that a register holds `base`, give or take less than the divisor.
pub struct Remainder {
    to: Register,
    base: Formula,
    divisor: Formula,
    is_added: bool,
    /// The dividend, where the division was one of reals.
    as_real: Option<Formula>,
    /// Where the quotient was raised to 0: what the register would hold with that, and never falls below.
    least: Option<Formula>,
}

struct Quotient {
    dividend: Polynomial,
    divisor: Polynomial,
    rounds_up: bool,
    is_of_reals: bool,
    is_raised: bool,
}

pub(super) fn note(stretch: &Stretch, notes: &mut Notes) {
    for (place, write) in stretch.writes.iter().enumerate() {
        let found = write.value.symbols().find_map(|symbol| Some((symbol, remainder(stretch, place, symbol)?)));
        let Some((symbol, remainder)) = found else { continue };
        let first_with = |value: &Polynomial| stretch.writes.iter().find(|write| write.value == *value);
        // The least quotient has a remainder of its own. Ranges cannot see through `ceil`, so that may be the second value.
        notes.extend(
            [first_with(&symbol.into()); 2].into_iter().flatten().map(|own| (own.address, Note::Part(own.to, None))),
        );
        // A dividend that may be too large must not spoil the others.
        let dividend =
            quotient(stretch, &symbol.into()).filter(|own| own.is_of_reals).and_then(|own| first_with(&own.dividend));
        notes.extend(dividend.map(|own| (own.address, Note::Part(own.to, Some(EXACTLY_ROUNDED)))));
        notes.push((write.address, Note::Remainder(remainder)));
    }
}

/// For the write at a place, if something cancels once the quotient has been multiplied out.
fn remainder(stretch: &Stretch, place: usize, symbol: Symbol) -> Option<Remainder> {
    let Quotient { dividend, divisor, rounds_up, is_of_reals, is_raised } = quotient(stretch, &symbol.into())?;
    let (factor, rest) = stretch.writes[place].value.split(symbol);
    let base = match factor {
        _ if factor == divisor => rest.plus(&dividend)?,
        _ if factor.plus(&divisor)?.size() == 0 && !is_raised => rest.minus(&dividend)?,
        _ => return None,
    };
    let varying = |own: &Polynomial| own.terms().filter(|term| !term.0.is_empty()).count();
    (varying(&base) < varying(&rest) + varying(&dividend)).then_some(())?;
    let formula = |value: &Polynomial| stretch.formula(value, place + 1);
    Some(Remainder {
        to: stretch.writes[place].to,
        base: formula(&base)?,
        is_added: rounds_up == (factor == divisor),
        divisor: formula(&divisor)?,
        as_real: if is_of_reals { Some(formula(&dividend)?) } else { None },
        least: if is_raised { Some(formula(&rest)?) } else { None },
    })
}

fn quotient(stretch: &Stretch, value: &Polynomial) -> Option<Quotient> {
    let of = |[dividend, divisor]: [&Polynomial; 2], rounds_up, is_of_reals| {
        Some(Quotient {
            dividend: dividend.clone(),
            divisor: divisor.clone(),
            rounds_up,
            is_of_reals,
            is_raised: false,
        })
    };
    match stretch.origin(value)? {
        (Instruction::Set { op: Op::FloorDivide, .. }, [a, b]) => {
            of([a, b], matches!(value.symbol()?, Symbol::Ceiling(_)), false)
        }
        (Instruction::Set { op: Op::ToWhole, .. }, [rounded, _]) => {
            let [a, b] = stretch.result_of(Op::RealDivide, rounded_up(stretch, rounded)?)?;
            of([stretch.result_of(Op::ToReal, a)?[0], stretch.result_of(Op::ToReal, b)?[0]], true, true)
        }
        (Instruction::Set { op: Op::Max, .. }, [zero, own] | [own, zero]) if zero.size() == 0 => {
            Some(Quotient { is_raised: true, ..quotient(stretch, own)? })
        }
        _ => None,
    }
}

/// The real of which a value is the `ceil`, as the compiler spells that out with its tolerance.
fn rounded_up<'s>(stretch: &'s Stretch, value: &Polynomial) -> Option<&'s Polynomial> {
    let (Instruction::Select { .. }, [test, floor, ceiling]) = stretch.origin(value)? else { return None };
    let real = stretch.result_of(Op::RealCeil, ceiling)?[0];
    let [excess, allowed] = stretch.result_of(Op::RealLess, test)?;
    let [share, least] = stretch.result_of(Op::RealMax, stretch.result_of(Op::RealMin, allowed)?[0])?;
    let [size, factor] = stretch.result_of(Op::RealMultiply, share)?;
    let is_small = |own: &Polynomial| own.constant().is_some_and(|rank| (0..=Between::rank(TOLERANCE)).contains(&rank));
    let fits = stretch.result_of(Op::RealFloor, floor)?[0] == real
        && stretch.result_of(Op::RealSubtract, excess)? == [real, floor]
        && stretch.result_of(Op::RealAbs, size)?[0] == floor
        && is_small(least)
        && is_small(factor);
    fits.then_some(real)
}

impl Remainder {
    pub fn apply(&self, state: &mut State) -> bool {
        let range = |formula: &Formula| formula.range(&state.ranges);
        let divisor = range(&self.divisor);
        let is_exact = |dividend: Between| {
            // Of a quotient that is raised to 0, only the sign matters below that.
            dividend.1.max(divisor.1) <= EXACTLY_ROUNDED && (self.least.is_some() || dividend.0 >= -EXACTLY_ROUNDED)
        };
        if divisor.0 < 1 || divisor.1 == i64::MAX || !self.as_real.as_ref().map(range).is_none_or(is_exact) {
            return true;
        }
        let (base, remainder) = (range(&self.base), Between(0, divisor.1 - 1));
        let own = if self.is_added { sum(base, remainder) } else { difference(base, remainder) };
        let own = self.least.as_ref().map(range).map_or(own, |least| Between(own.0.max(least.0), own.1.max(least.1)));
        state[self.to] = state[self.to].meet(own);
        !state[self.to].is_empty()
    }

    pub fn reads(&self) -> Vec<Register> {
        let formulas = [&self.base, &self.divisor].into_iter().chain(&self.as_real).chain(&self.least);
        formulas.flat_map(Formula::registers).chain([self.to]).collect()
    }
}
