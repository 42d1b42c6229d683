//! Excel's functions. Each is written once, on the graph, and so serves for known values and open decisions alike.

mod angles;
mod arrays;
mod conditions;
mod distributions;
mod formats;
mod logic;
mod lookups;
mod math;
mod money;
mod ordered;
mod places;
mod statistics;
mod subtotals;
mod texts;
mod totals;

use crate::calculation::{Calculation, Cause, Flow, Got, Mode, steps};
use crate::formula::Expression;
use crate::graph::Number;
use crate::value::Error;

type Work = fn(&mut Calculation<'_>, &Arguments<'_>) -> Flow<Got>;

/// A function's parameters, and its work. There is a letter for each parameter:
///
/// - `v`, one value. Given an array, the function is applied to each of its values. So it is for the next three.
/// - `c`, a condition such as `">3"`.
/// - `k`, a known value: the function is applied to each that the decisions allow.
/// - `w`, a known whole number, likewise.
/// - `r`, cells or an array.
/// - `a`, the same, but worked out as in an array formula.
/// - `p`, cells whose place matters.
///
/// Those after `?` may be left out, and those after `*` repeat any number of times.
type Function = (&'static str, Work);

pub(crate) struct Arguments<'a> {
    pub all: &'a [Got],
    pub mode: Mode,
}

impl Arguments<'_> {
    pub fn given(&self, index: usize) -> Option<&Got> {
        self.all.get(index).filter(|got| !matches!(got, Got::Omitted))
    }

    /// An argument that is there but empty counts as 0, and one that is not there as `default`.
    pub fn number_or(&self, calculation: &mut Calculation<'_>, index: usize, default: f64) -> Number {
        self.all.get(index).map_or(default.into(), |got| calculation.number(got.value()))
    }

    pub fn numbers<const N: usize>(&self, calculation: &mut Calculation<'_>) -> [Number; N] {
        std::array::from_fn(|index| self.number_or(calculation, index, 0.0))
    }

    /// Of a parameter `w`.
    pub fn whole_or(&self, index: usize, default: i64) -> i64 {
        let known = |got: &Got| got.value().known_number().unwrap_or(0.0).clamp(-1e15, 1e15) as i64;
        self.all.get(index).map_or(default, known)
    }
}

fn function(name: &str) -> Option<Function> {
    let families = [
        math::function,
        angles::function,
        totals::function,
        logic::function,
        conditions::function,
        lookups::function,
        places::function,
        arrays::function,
        statistics::function,
        distributions::function,
        subtotals::function,
        money::function,
        texts::function,
    ];
    families.into_iter().find_map(|family| family(name))
}

/// The letter of each of so many arguments, unless that is too few or too many.
fn letters(parameters: &str, count: usize) -> Option<Vec<u8>> {
    let (once, repeated) = parameters.split_once('*').unwrap_or((parameters, ""));
    let all = once.bytes().filter(|&letter| letter != b'?').chain(repeated.bytes().cycle());
    let letters: Vec<u8> = all.take(count).collect();
    let is_even = repeated.is_empty() || count.saturating_sub(once.len()).is_multiple_of(repeated.len());
    (letters.len() == count && count >= once.find('?').unwrap_or(once.len()) && is_even).then_some(letters)
}

impl Calculation<'_> {
    pub fn call(&mut self, name: &str, written: &[Expression], mode: Mode) -> Flow<Got> {
        self.owe(steps::CALL);
        if let Some(got) = self.call_lazily(name, written, mode)? {
            return Ok(got);
        }
        let Some((parameters, work)) = function(name) else {
            let is_random = matches!(name, "RAND" | "RANDBETWEEN" | "RANDARRAY");
            return Err(if is_random { Cause::Random(name.into()) } else { Cause::Function(name.into()) }.into());
        };
        let unfit = || Cause::Unsupported(format!("`{name}` with {} arguments", written.len()));
        let letters = letters(parameters, written.len()).ok_or_else(unfit)?;
        let mut arguments = Vec::with_capacity(written.len());
        for (expression, letter) in written.iter().zip(&letters) {
            arguments.push(match letter {
                b'r' => self.evaluate(expression, mode.of_values())?,
                b'a' => self.evaluate(expression, Mode::ARRAYS)?,
                b'p' => self.evaluate(expression, Mode { places: true, ..mode })?,
                b'c' => self.condition(expression, mode)?,
                _ => self.operand(expression, mode)?,
            });
        }
        self.lifted(&mut arguments, &|index| !b"rap".contains(&letters[index]), &mut |calculation, arguments| {
            calculation.owe(steps::CALL);
            let mut arguments = arguments.to_vec();
            for (got, letter) in arguments.iter_mut().zip(&letters) {
                match (letter, &*got) {
                    (b'k', Got::One(value)) => *got = Got::Either(calculation.possibilities(value)?),
                    (b'w', Got::One(value)) => {
                        let whole = calculation.whole(value);
                        *got = Got::Either(calculation.possibilities(&whole.into())?);
                    }
                    _ => {}
                }
            }
            calculation.distributed(&mut arguments, &mut |calculation, all| work(calculation, &Arguments { all, mode }))
        })
    }
}

fn failed(error: Error) -> Flow<Got> {
    Ok(error.into())
}

/// For an argument that should have been cells or an array: its own error, or else `#VALUE!`.
fn misfit(calculation: &mut Calculation<'_>, got: &Got) -> Flow<Got> {
    calculation.pass_errors(got.value(), true.into());
    failed(Error::Value)
}
