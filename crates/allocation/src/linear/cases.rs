//! What is not linear, but becomes so once a form that takes few values is split into its cases.

use std::collections::BTreeMap;

use super::defining::Definition;
use super::form::{Form, Row, Sense};
use super::lowering::{Lowering, opened};
use crate::formula::{Calculation, Curve, Id, Interval, Node};

/// For a column for each value.
const MOST_CASES: usize = 1_001;
/// Where each value needs a product of its own.
const MOST_GATED_CASES: usize = 64;
/// For a column for each binary digit.
const MOST_VALUES_OF_A_FACTOR: usize = 4_096;

/// Evenly spaced values.
struct Ladder {
    form: Form,
    least: f64,
    grain: f64,
    count: usize,
}

impl Lowering<'_> {
    fn ladder(&mut self, id: Id, most: usize) -> Option<Ladder> {
        let form = self.form(id)?;
        let (grain, range) =
            (self.linear.grain(&form).filter(|&grain| grain > 0.0)?, self.within(&form, self.ranges[id]));
        let [low, high] = [range.low, range.high].map(|end| (end - form.constant) / grain);
        let (low, high) = ((low - 1e-6).ceil(), (high + 1e-6).floor());
        let (least, count) = (form.constant + low * grain, high - low + 1.0);
        (count >= 1.0 && count <= most as f64).then_some(Ladder { form, least, grain, count: count as usize })
    }

    /// Each value that a node may take, and the truth that it does.
    fn spread(&mut self, id: Id, most: usize) -> Option<Vec<(f64, Form)>> {
        if let Some(spread) = self.spreads.get(&id) {
            return Some(spread.clone()).filter(|spread| spread.len() <= most);
        } else if self.ranges[id].is_point() {
            return Some(vec![(self.ranges[id].low, Form::constant(1.0))]);
        }
        let Ladder { form, least, grain, count } = self.ladder(id, most)?;
        let steps = form.shifted(-least).times(1.0 / grain);
        let truths = if count == 2 {
            vec![steps.untrue(), steps]
        } else {
            let columns: Vec<usize> = (0..count).map(|_| self.switch()).collect();
            let one = Form::gathered(columns.iter().map(|&column| (column, 1.0)).collect(), -1.0);
            let counted =
                Form::gathered(columns.iter().zip(0..).map(|(&column, step)| (column, f64::from(step))).collect(), 0.0);
            let truths = columns.iter().map(|&column| Form::column(column)).collect();
            self.definitions.push(Definition::Equations { columns, forms: vec![one, counted.plus(-1.0, &steps)] });
            truths
        };
        let spread: Vec<_> =
            truths.into_iter().zip(0..).map(|(truth, step)| (least + grain * f64::from(step), truth)).collect();
        self.spreads.insert(id, spread.clone());
        Some(spread)
    }

    /// A function of one whole variable, from its value at each option.
    pub(super) fn tabled(&mut self, variable: Id, values: &[f64]) -> Option<Form> {
        let (&first, slope) = (values.first()?, values.get(1)? - values[0]);
        if values.iter().zip(0..).all(|(&value, step)| value == first + slope * f64::from(step)) {
            let steps = self.form(variable)?.shifted(-self.ranges[variable].low);
            return Some(steps.times(slope).shifted(first)).filter(Form::is_finite);
        }
        let spread = self.spread(variable, MOST_CASES).filter(|spread| spread.len() == values.len())?;
        weighed(values.iter().copied().zip(spread.iter().map(|(_, truth)| truth)))
    }

    pub(super) fn product(&mut self, a: Id, b: Id) -> Option<Form> {
        let counts =
            [a, b].map(|factor| self.ladder(factor, MOST_VALUES_OF_A_FACTOR).map_or(usize::MAX, |own| own.count));
        let (split, other) = if counts[0] <= counts[1] { (a, b) } else { (b, a) };
        if a == b && counts[0] <= MOST_CASES {
            let spread = self.spread(a, MOST_CASES)?;
            return weighed(spread.iter().map(|(value, truth)| (value * value, truth)));
        }
        let (form, (least, digits)) = (self.form(other)?, self.binary_digits(split)?);
        let mut product = form.times(least);
        for (weight, digit) in digits {
            product = product.plus(weight, &self.gated(&digit, form.clone(), self.ranges[other]));
        }
        Some(product)
    }

    fn binary_digits(&mut self, id: Id) -> Option<(f64, Vec<(f64, Form)>)> {
        if let Some(digits) = self.digits.get(&id) {
            return Some(digits.clone());
        }
        let Ladder { form, least, grain, count } = self.ladder(id, MOST_VALUES_OF_A_FACTOR)?;
        let steps = form.shifted(-least).times(1.0 / grain);
        let digits = if count <= 2 {
            vec![(grain, steps)]
        } else {
            let places = 0..count.next_power_of_two().trailing_zeros();
            let parts: Vec<(usize, f64)> = places.map(|place| (self.switch(), f64::from(1u32 << place))).collect();
            let (columns, forms) = (
                parts.iter().map(|&(column, _)| column).collect(),
                vec![Form::gathered(parts.clone(), 0.0).plus(-1.0, &steps)],
            );
            self.definitions.push(Definition::Equations { columns, forms });
            parts.into_iter().map(|(column, weight)| (weight * grain, Form::column(column))).collect()
        };
        self.digits.insert(id, (least, digits.clone()));
        Some((least, digits))
    }

    /// An item at a chosen index, a quotient by a chosen divisor, or any function of one operand.
    pub(super) fn by_cases(&mut self, node: &Node) -> Option<Form> {
        let [a, b, _] = node.operands;
        let cases: Vec<(Form, Id, f64)> = match node.calculation {
            Calculation::Pick(list) => {
                let (formula, first) = (self.formula, self.ranges[b].low);
                self.spread(a, MOST_CASES)?
                    .into_iter()
                    .map(|(index, truth)| (truth, formula.picked(list, index.round() - first), 1.0))
                    .collect()
            }
            Calculation::Divide if !self.ranges[a].is_point() => self
                .spread(b, MOST_GATED_CASES)?
                .into_iter()
                .map(|(divisor, truth)| (truth, a, 1.0 / divisor))
                .collect(),
            Calculation::Divide | Calculation::FloorDivide | Calculation::Modulo | Calculation::Curve(_) => {
                let (varied, fixed) = if self.ranges[a].is_point() { (b, a) } else { (a, b) };
                let (spread, fixed) =
                    (self.spread(varied, MOST_CASES)?, Some(self.ranges[fixed]).filter(|own| own.is_point())?);
                let is_whole = self.formula.nodes[varied].is_whole;
                let at = |value: f64| {
                    let value = if is_whole { value.round() } else { value };
                    self.formula.value(node, |operand| if operand == varied { value } else { fixed.low })
                };
                // Between whole numbers, a remainder leaps at the least rounding.
                let is_steady = is_whole || node.calculation != Calculation::Curve(Curve::Remainder);
                return weighed(spread.iter().map(|(value, truth)| (at(*value), truth))).filter(|_| is_steady);
            }
            _ => return None,
        };
        let (mut parts, mut constant) = (Vec::new(), 0.0);
        for (truth, item, factor) in cases {
            let form = self.form(item)?;
            let taken = self.gated(&truth, form, self.ranges[item]).times(factor);
            parts.extend(taken.parts);
            constant += taken.constant;
        }
        Some(Form::gathered(parts, constant)).filter(Form::is_finite)
    }

    pub(super) fn keep_apart(&mut self, group: &[usize]) -> Option<()> {
        let mut takers: BTreeMap<i64, Form> = BTreeMap::new();
        for &variable in group {
            for (value, truth) in self.spread(self.formula.variables[variable].node, MOST_CASES)? {
                let count = takers.entry(value as i64).or_default();
                *count = count.plus(1.0, &truth);
            }
        }
        self.linear
            .rows
            .extend(takers.into_values().map(|count| Row { form: count.shifted(-1.0), sense: Sense::AtMost }));
        Some(())
    }

    /// What is known of a form's range, from its columns and from elsewhere.
    pub(super) fn within(&self, form: &Form, known: Interval) -> Interval {
        let own = self.linear.range(form);
        opened(Interval::new(own.low.max(known.low), own.high.min(known.high)))
    }
}

fn weighed<'a>(cases: impl Iterator<Item = (f64, &'a Form)>) -> Option<Form> {
    let (mut parts, mut constant) = (Vec::new(), 0.0);
    for (value, truth) in cases {
        parts.extend(truth.parts.iter().map(|&(column, factor)| (column, value * factor)));
        constant += value * truth.constant;
    }
    Some(Form::gathered(parts, constant)).filter(Form::is_finite)
}
