//! The parts of a formula, and how operations on single values are applied to arrays.

use std::rc::Rc;

use formualizer_parse::BinaryOperator;

use super::{Calculation, Cause, Flow, Got, Grid, steps};
use crate::address::Area;
use crate::formula::Expression;
use crate::value::{Error, Value};

/// Excel's own `LAMBDA` gives up before this.
const MOST_NESTED_NAMES: usize = 1_024;
/// With all the parts of their formulas. It keeps the stack to some tens of megabytes.
const DEEPEST_IN_NAMES: usize = 12_000;

/// What the surroundings want of a part.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mode {
    /// Whether cells that stand where one value is wanted count as an array, as they do in an array formula.
    pub arrays: bool,
    /// Whether it matters which cells it is, and not only what they hold.
    pub places: bool,
}

impl Mode {
    pub const ARRAYS: Mode = Mode { arrays: true, places: false };

    pub fn of_values(self) -> Mode {
        Mode { places: false, ..self }
    }
}

impl<'b> Calculation<'b> {
    pub fn evaluate(&mut self, expression: &Expression, mode: Mode) -> Flow<Got> {
        self.spend(steps::PART)?;
        self.depth += 1;
        let got = self.evaluate_here(expression, mode);
        self.depth -= 1;
        got
    }

    fn evaluate_here(&mut self, expression: &Expression, mode: Mode) -> Flow<Got> {
        let (origin, cell) = (self.frame.origin, self.frame.cell);
        match expression {
            Expression::Constant(plain) => Ok(plain.clone().into()),
            Expression::Omitted => Ok(Got::Omitted),
            Expression::Reference(reference) => Ok(Got::Area(reference.area(origin, cell))),
            Expression::Stack(references) => {
                Ok(Got::Areas(references.iter().map(|each| each.area(origin, cell)).collect()))
            }
            Expression::Array(rows) => self.constant_array(rows),
            Expression::Name(sheet, name) => self.named(*sheet, name, mode),
            Expression::Negated(inner) => {
                let operand = self.operand(inner, mode)?;
                self.lifted(&mut [operand], &|_| true, &mut |calculation, operands| {
                    let number = calculation.number(operands[0].value());
                    Ok(calculation.graph.subtract(0.0, number).into())
                })
            }
            Expression::Binary(
                operator @ (BinaryOperator::Range | BinaryOperator::Union | BinaryOperator::Intersection),
                both,
            ) => {
                let mode = Mode { places: true, ..mode };
                let mut operands = [self.evaluate(&both[0], mode)?, self.evaluate(&both[1], mode)?];
                self.distributed(&mut operands, &mut |_, operands| Ok(joined(*operator, operands)))
            }
            Expression::Binary(operator, both) => {
                let mut operands = [self.operand(&both[0], mode)?, self.operand(&both[1], mode)?];
                self.lifted(&mut operands, &|_| true, &mut |calculation, operands| {
                    calculation.operate(*operator, operands[0].value(), operands[1].value())
                })
            }
            Expression::Call(name, arguments) => self.call(name, arguments, mode),
            Expression::Outside => Err(Cause::Link.into()),
            Expression::Unsupported(what) => Err(Cause::Unsupported((*what).into()).into()),
        }
    }

    /// A part that stands where one value is wanted. It is one value, an array of several, or omitted.
    pub fn operand(&mut self, expression: &Expression, mode: Mode) -> Flow<Got> {
        let got = self.evaluate(expression, mode.of_values())?;
        let is_array = match &got {
            Got::Omitted | Got::One(_) => return Ok(got),
            Got::Either(options) => {
                mode.arrays || options.iter().any(|(_, got)| matches!(got, Got::Grid(_)) && got.size() != (1, 1))
            }
            other => mode.arrays || matches!(other, Got::Grid(_)),
        };
        if is_array && got.size() != (1, 1) { Ok(Got::Grid(self.grid(&got)?)) } else { Ok(Got::One(self.one(got)?)) }
    }

    /// Does `work`, or where any of the `is_single` operands are arrays, does it for each of their values.
    pub fn lifted(
        &mut self,
        operands: &mut [Got],
        is_single: &dyn Fn(usize) -> bool,
        work: &mut dyn FnMut(&mut Self, &mut [Got]) -> Flow<Got>,
    ) -> Flow<Got> {
        let array = |(index, got): (usize, &Got)| match got {
            Got::Grid(grid) if is_single(index) => Some((index, grid.clone())),
            _ => None,
        };
        let arrays: Vec<(usize, Rc<Grid>)> = operands.iter().enumerate().filter_map(array).collect();
        if arrays.is_empty() {
            return self.checked(|calculation| work(calculation, operands));
        }
        let size = arrays.iter().fold((1, 1), |size, (_, grid)| (grid.rows.max(size.0), grid.columns.max(size.1)));
        let grid = self.tabulate(size, |calculation, row, column| {
            calculation.owe(steps::ELEMENT);
            arrays.iter().for_each(|(index, grid)| operands[*index] = grid.spread(row, column).into());
            let got = calculation.checked(|calculation| work(calculation, operands))?;
            calculation.one(got)
        });
        grid.map(Got::Grid)
    }

    /// Does `work` for each combination of the operands' options.
    pub fn distributed(
        &mut self,
        operands: &mut [Got],
        work: &mut dyn FnMut(&mut Self, &[Got]) -> Flow<Got>,
    ) -> Flow<Got> {
        let Some(index) = operands.iter().position(|got| matches!(got, Got::Either(_))) else {
            return self.checked(|calculation| work(calculation, operands));
        };
        let Got::Either(options) = std::mem::replace(&mut operands[index], Got::Omitted) else { unreachable!() };
        let mut results = Vec::new();
        for (holds, option) in &options {
            self.spend(20)?;
            operands[index] = option.clone();
            results.push((*holds, self.distributed(operands, work)?));
        }
        operands[index] = Got::Either(options);
        Ok(self.either(results))
    }

    fn constant_array(&mut self, rows: &[Vec<Expression>]) -> Flow<Got> {
        let columns = rows.first().map_or(0, Vec::len);
        if columns == 0 || rows.iter().any(|row| row.len() != columns) {
            return Ok(Error::Value.into());
        }
        let grid = self.tabulate((rows.len() as u32, columns as u32), |calculation, row, column| {
            let got = calculation.evaluate(&rows[row as usize][column as usize], Mode::default())?;
            calculation.one(got)
        });
        grid.map(Got::Grid)
    }

    fn named(&mut self, sheet: Option<u32>, name: &str, mode: Mode) -> Flow<Got> {
        if let Some((_, got)) = self.frame.locals.iter().rfind(|(own, _)| own == name) {
            return Ok(got.clone());
        }
        match self.book.name(sheet.unwrap_or(self.frame.cell.sheet), name) {
            Some(name) => self.within_name(Vec::new(), &name.expression, Mode { arrays: true, ..mode }),
            None => Ok(Error::Name.into()),
        }
    }

    /// The formula of a name is written as if for A1, and sees only its own `locals`.
    pub fn within_name(&mut self, locals: Vec<(String, Got)>, expression: &Expression, mode: Mode) -> Flow<Got> {
        // With no arguments, a name means the same all through one formula.
        let key = locals.is_empty().then_some((std::ptr::from_ref(expression), mode.places));
        if let Some(meaning) = key.and_then(|key| self.frame.meanings.get(&key)) {
            return meaning.clone().ok_or(Cause::Circular.into());
        } else if self.frame.names >= MOST_NESTED_NAMES || self.depth > DEEPEST_IN_NAMES {
            return Err(Cause::TooDeep.into());
        }
        self.owe(steps::CALL);
        self.frame.meanings.extend(key.map(|key| (key, None)));
        let origin = std::mem::take(&mut self.frame.origin);
        let locals = std::mem::replace(&mut self.frame.locals, locals);
        self.frame.names += 1;
        let got = self.evaluate(expression, mode);
        (self.frame.origin, self.frame.locals, self.frame.names) = (origin, locals, self.frame.names - 1);
        match (key, &got) {
            (Some(key), Ok(got)) => _ = self.frame.meanings.insert(key, Some(got.clone())),
            (Some(key), Err(_)) => _ = self.frame.meanings.remove(&key),
            (None, _) => {}
        }
        got
    }

    /// A formula that was made from a text in the cell at hand.
    pub fn evaluate_unmoved(&mut self, expression: &Expression) -> Flow<Got> {
        let origin = std::mem::replace(&mut self.frame.origin, self.frame.cell);
        let got = self.evaluate(expression, Mode { arrays: true, places: true });
        self.frame.origin = origin;
        got
    }
}

impl Got {
    /// Of an operand that is known to be single.
    pub fn value(&self) -> &Value {
        static BLANK: Value = crate::value::BLANK;
        if let Got::One(value) | Got::Compared(_, value) = self { value } else { &BLANK }
    }

    pub fn areas(&self) -> Option<&[Area]> {
        match self {
            Got::Area(area) => Some(std::slice::from_ref(area)),
            Got::Areas(areas) => Some(areas),
            _ => None,
        }
    }
}

fn joined(operator: BinaryOperator, operands: &[Got]) -> Got {
    match (operator, operands[0].areas(), operands[1].areas()) {
        (BinaryOperator::Union, Some(left), Some(right)) => Got::Areas([left, right].concat()),
        (BinaryOperator::Range, Some([left]), Some([right])) if left.first.sheet == right.first.sheet => {
            Got::Area(left.hull(*right))
        }
        (BinaryOperator::Intersection, Some([left]), Some([right])) => {
            left.overlap(*right).map_or(Error::Null.into(), Got::Area)
        }
        _ => operands
            .iter()
            .find(|got| got.value().cases().all(|(_, plain)| matches!(plain, crate::value::Plain::Error(_))))
            .cloned()
            .unwrap_or(Error::Value.into()),
    }
}
