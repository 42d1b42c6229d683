//! Truths, tests of type, and the functions that work out only the arguments that they need.

use super::{Arguments, Function, failed};
use crate::calculation::{Calculation, Flow, Got, Mode};
use crate::formula::Expression;
use crate::graph::{Comparison, Graph, Number, ONE, ZERO};
use crate::value::{Error, Plain, Value};

pub(super) fn function(name: &str) -> Option<Function> {
    Some(match name {
        "TRUE" => ("", |_, _| Ok(Value::truth(ONE).into())),
        "FALSE" => ("", |_, _| Ok(Value::truth(ZERO).into())),
        "NA" => ("", |_, _| failed(Error::Missing)),
        "AND" => ("r*r", |c, a| joined(c, a, ONE, Graph::both)),
        "OR" => ("r*r", |c, a| joined(c, a, ZERO, Graph::either)),
        "XOR" => ("r*r", |c, a| joined(c, a, ZERO, |graph, a, b| graph.compare(Comparison::Differs, a, b))),
        "NOT" => ("v", |c, a| {
            let truth = c.truth(a.all[0].value());
            Ok(Value::truth(c.graph.not(truth)).into())
        }),
        "ISBLANK" => ("v", |c, a| is(c, a, |plain| *plain == Plain::Blank)),
        "ISNUMBER" => ("v", |c, a| is(c, a, |plain| matches!(plain, Plain::Number(_)))),
        "ISLOGICAL" => ("v", |c, a| is(c, a, |plain| matches!(plain, Plain::Truth(_)))),
        "ISTEXT" => ("v", |c, a| is(c, a, |plain| matches!(plain, Plain::Text(_)))),
        "ISNONTEXT" => ("v", |c, a| is(c, a, |plain| !matches!(plain, Plain::Text(_)))),
        "ISERROR" => ("v", |c, a| is(c, a, is_error)),
        "ISNA" => ("v", |c, a| is(c, a, is_missing)),
        "ISERR" => ("v", |c, a| is(c, a, |plain| is_error(plain) && !is_missing(plain))),
        "N" => ("v", |c, a| {
            let read = |plain: &Plain| if let Plain::Text(_) = plain { 0.0.into() } else { plain.clone().into() };
            let value = c.graph.one_of(a.all[0].value().cases().map(|(holds, plain)| (holds, read(plain))).collect());
            Ok(c.number(&value).into())
        }),
        _ => return None,
    })
}

fn is_error(plain: &Plain) -> bool {
    matches!(plain, Plain::Error(_))
}

fn is_missing(plain: &Plain) -> bool {
    *plain == Plain::Error(Error::Missing)
}

fn is(c: &mut Calculation<'_>, a: &Arguments<'_>, kind: fn(&Plain) -> bool) -> Flow<Got> {
    Ok(Value::truth(c.graph.is(a.all[0].value(), kind)).into())
}

/// Texts and empty cells in a range do not count.
fn joined(
    c: &mut Calculation<'_>,
    a: &Arguments<'_>,
    start: Number,
    join: fn(&mut Graph, Number, Number) -> Number,
) -> Flow<Got> {
    let (mut result, mut is_any) = (start, ZERO);
    for got in a.all {
        if let Got::One(_) | Got::Omitted = got {
            let truth = c.truth(got.value());
            (result, is_any) = (join(&mut c.graph, result, truth), ONE);
            continue;
        }
        c.each_in(got, &mut |c, value| {
            c.pass_errors(value, ONE);
            for (holds, plain) in value.cases() {
                if let Plain::Number(number) | Plain::Truth(number) = plain {
                    let truth = c.graph.is_not_zero(*number);
                    let truth = c.graph.select(holds, truth, start);
                    (result, is_any) = (join(&mut c.graph, result, truth), c.graph.either(is_any, holds));
                }
            }
        })?;
    }
    c.fail_unless(is_any, Error::Value);
    Ok(Value::truth(result).into())
}

/// From its tests, the truth under which a function gives each of its results. Exactly one holds.
type Picker<'p> = &'p dyn Fn(&mut Calculation<'_>, &[Got]) -> Vec<Number>;

impl Calculation<'_> {
    /// `None` for any other function.
    pub(super) fn call_lazily(&mut self, name: &str, written: &[Expression], mode: Mode) -> Flow<Option<Got>> {
        let (no, missing) =
            (Expression::Constant(Plain::Truth(ZERO)), Expression::Constant(Plain::Error(Error::Missing)));
        let got = match (name, written) {
            ("IF", [test, yes, rest @ ..]) if rest.len() <= 1 => {
                self.first_true(&[test, yes], rest.first().unwrap_or(&no), mode)
            }
            ("IFS", [_, _, ..]) if written.len().is_multiple_of(2) => {
                self.first_true(&Vec::from_iter(written), &missing, mode)
            }
            ("IFERROR", [tried, fallback]) => self.unless(tried, is_error, fallback, mode),
            ("IFNA", [tried, fallback]) => self.unless(tried, is_missing, fallback, mode),
            ("CHOOSE", [index, results @ ..]) => {
                let tests = vec![self.operand(index, mode)?];
                self.picked(tests, &Vec::from_iter(results), mode, &|c, tests| {
                    let index = c.whole(tests[0].value());
                    let held = c.graph.clamp(index, 1.0, results.len() as f64);
                    let is_within = c.graph.compare(Comparison::Equal, index, held);
                    c.fail_unless(is_within, Error::Value);
                    (1..=results.len())
                        .map(|place| c.graph.compare(Comparison::Equal, held, (place as f64).into()))
                        .collect()
                })
            }
            ("SWITCH", [subject, cases @ ..]) if cases.len() >= 2 => {
                let (pairs, rest) = cases.as_chunks::<2>();
                let tests = [subject].into_iter().chain(pairs.iter().map(|pair| &pair[0]));
                let tests = tests.map(|test| self.operand(test, mode)).collect::<Flow<_>>()?;
                let results = pairs.iter().map(|pair| &pair[1]).chain([rest.first().unwrap_or(&missing)]);
                self.picked(tests, &Vec::from_iter(results), mode, &|c, tests| {
                    c.pass_errors(tests[0].value(), ONE);
                    let (mut truths, mut is_open) = (Vec::new(), ONE);
                    for case in &tests[1..] {
                        let matches = c.matches(Comparison::Equal, case.value(), tests[0].value(), false);
                        truths.push(c.graph.both(is_open, matches));
                        let differs = c.graph.not(matches);
                        is_open = c.graph.both(is_open, differs);
                    }
                    truths.into_iter().chain([is_open]).collect()
                })
            }
            ("LET", [bindings @ .., result]) if bindings.len().is_multiple_of(2) => {
                let known = self.frame.locals.len();
                for [name, meaning] in bindings.as_chunks::<2>().0 {
                    let got = self.evaluate(meaning, Mode::ARRAYS)?;
                    self.frame.locals.extend(local_name(name).map(|name| (name, got)));
                }
                let got = self.evaluate(result, mode);
                self.frame.locals.truncate(known);
                got
            }
            _ => match self.book.name(self.frame.cell.sheet, &name.to_lowercase()).map(|name| &name.expression) {
                Some(Expression::Call(kind, parts)) if kind == "LAMBDA" && parts.len() == written.len() + 1 => {
                    let mut locals = Vec::new();
                    for (name, argument) in parts.iter().zip(written) {
                        let got = self.evaluate(argument, Mode::ARRAYS)?;
                        locals.extend(local_name(name).map(|name| (name, got)));
                    }
                    self.within_name(locals, &parts[written.len()], Mode { arrays: true, ..mode })
                }
                _ => return Ok(None),
            },
        };
        got.map(Some)
    }

    /// `pairs` holds a test and its result, any number of times.
    fn first_true(&mut self, pairs: &[&Expression], otherwise: &Expression, mode: Mode) -> Flow<Got> {
        let rest;
        let no = match pairs.len() {
            2 => otherwise,
            _ => {
                rest = Expression::Call("IFS".into(), pairs[2..].iter().map(|&part| part.clone()).collect());
                &rest
            }
        };
        let tests = vec![self.operand(pairs[0], mode)?];
        self.picked(tests, &[pairs[1], no], mode, &|c, tests| {
            let truth = c.truth(tests[0].value());
            vec![truth, c.graph.not(truth)]
        })
    }

    fn picked(&mut self, mut tests: Vec<Got>, results: &[&Expression], mode: Mode, picker: Picker<'_>) -> Flow<Got> {
        let filled = |got: Got| if let Got::Omitted = got { 0.0.into() } else { got };
        if tests.iter().all(|test| !matches!(test, Got::Grid(_))) {
            return self.checked(|c| {
                let open = picker(c, &tests).into_iter().zip(results).filter(|(holds, _)| *holds != ZERO);
                let options =
                    open.map(|(holds, result)| Ok((holds, filled(c.evaluate(result, mode)?)))).collect::<Flow<_>>()?;
                Ok(c.either(options))
            });
        }
        let count = tests.len();
        for result in results {
            tests.push(filled(self.operand(result, Mode::ARRAYS)?));
        }
        self.lifted(&mut tests, &|_| true, &mut |c, all| {
            let options = picker(c, &all[..count]).into_iter().zip(all[count..].iter().cloned()).collect();
            Ok(c.either(options))
        })
    }

    fn unless(
        &mut self,
        tried: &Expression,
        is_caught: fn(&Plain) -> bool,
        fallback: &Expression,
        mode: Mode,
    ) -> Flow<Got> {
        let tried = self.operand(tried, mode)?;
        if self.grid(&tried)?.values.iter().all(|value| value.cases().all(|(_, plain)| !is_caught(plain))) {
            return Ok(tried);
        }
        let mut operands = [tried, self.operand(fallback, mode)?];
        self.lifted(&mut operands, &|_| true, &mut |c, operands| {
            let (tried, fallback) = (operands[0].value(), operands[1].value());
            let kept = tried.cases().filter(|(_, plain)| !is_caught(plain));
            let mut options: Vec<(Number, Value)> = kept.map(|(holds, plain)| (holds, plain.clone().into())).collect();
            let is_kept = options.iter().fold(ZERO, |any, (holds, _)| c.graph.either(any, *holds));
            options.push((c.graph.not(is_kept), fallback.clone()));
            Ok(c.graph.one_of(options).into())
        })
    }
}

fn local_name(expression: &Expression) -> Option<String> {
    if let Expression::Name(None, name) = expression { Some(name.clone()) } else { None }
}
