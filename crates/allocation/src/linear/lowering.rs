//! Runs a formula on linear forms. What is not a sum gets a column of its own, which is defined afterwards.

use std::collections::BTreeMap;

use super::defining::Definition;
use super::form::{Column, Form, Linear, Sense, sum};
use super::tables::Tables;
use crate::formula::{Calculation, Condition, FAR, Formula, Id, Interval, Relation, Rounding};

/// Up to so many options, whatever hangs on one choice alone is best written as a table.
const FEW_OPTIONS: usize = 16;
const MOST_COLUMNS: usize = 300_000;
/// Visits to nodes while forms are gathered. A second or so.
const MOST_VISITS: usize = 30_000_000;

pub(super) struct Lowering<'f> {
    pub formula: &'f Formula,
    pub ranges: Vec<Interval>,
    pub linear: Linear,
    /// Each after those of the columns that it reads.
    pub definitions: Vec<Definition>,
    /// For a form that takes few values: each of them, and the truth that it is taken.
    pub spreads: BTreeMap<Id, Vec<(f64, Form)>>,
    /// For a form that takes few values: the least of them, and each binary digit above that with its weight.
    pub digits: BTreeMap<Id, (f64, Vec<(f64, Form)>)>,
    /// Of the nodes that are not sums. That of a `Select` is only what it adds to its last operand.
    atoms: Vec<Option<Atom>>,
    visits: usize,
}

#[derive(Clone)]
struct Atom {
    form: Form,
    base: Id,
}

impl Linear {
    /// `variables` hold every allowed point. `None` if the formula cannot be written as a linear program.
    pub fn of(formula: &Formula, variables: &[Interval]) -> Option<Linear> {
        let mut linear = Linear::default();
        let mut loosened = Vec::new();
        for (variable, narrowed) in formula.variables.iter().zip(variables) {
            // A bound that only repeats a row, but for its allowance, would be taken for it.
            let room = |end: f64| if variable.is_whole { 0.0 } else { 0.01 * end.abs() + 0.01 };
            let [low, high] = [narrowed.low - room(narrowed.low), narrowed.high + room(narrowed.high)];
            let range = Interval::new(variable.range.clamp(low), variable.range.clamp(high));
            loosened.push(range);
            let (is_integer, grain) = (variable.is_whole, variable.is_whole.then_some(1.0));
            linear.columns.push(Column { range: opened(range), is_integer, grain });
        }
        let mut ranges = vec![Interval::ANY; formula.nodes.len()];
        formula.bound(&loosened, &mut ranges);
        let (definitions, spreads, digits, atoms) = Default::default();
        let mut lowering = Lowering { formula, ranges, linear, definitions, spreads, digits, atoms, visits: 0 };
        let tables = Tables::new(formula, &loosened);
        for id in formula.ids() {
            let atom = lowering.atom(id, &tables);
            lowering.atoms.push(atom);
            (lowering.linear.columns.len() < MOST_COLUMNS && lowering.visits < MOST_VISITS).then_some(())?;
        }
        formula.conditions.iter().try_for_each(|condition| lowering.insist(condition))?;
        formula.all_different.iter().try_for_each(|group| lowering.keep_apart(group))?;
        lowering.linear.terms = formula.terms.iter().map(|&term| lowering.form(term)).collect::<Option<_>>()?;
        lowering.define_all()
    }
}

/// With no end where one is too far to matter.
pub(super) fn opened(range: Interval) -> Interval {
    let low = if range.low <= -FAR { f64::NEG_INFINITY } else { range.low };
    Interval::new(low, if range.high >= FAR { f64::INFINITY } else { range.high })
}

impl Lowering<'_> {
    pub fn form(&mut self, id: Id) -> Option<Form> {
        self.difference(id, Id::ZERO)
    }

    /// Works from the top down, so what the two have in common cancels before it is looked into.
    pub fn difference(&mut self, a: Id, b: Id) -> Option<Form> {
        let (mut waiting, mut parts, mut constant) = (BTreeMap::from([(a, 1.0)]), Vec::new(), 0.0);
        *waiting.entry(b).or_default() -= 1.0;
        while let Some((id, factor)) = waiting.pop_last() {
            self.visits += 1;
            if factor == 0.0 {
                continue;
            } else if self.ranges[id].is_point() {
                constant = sum(constant, factor * self.ranges[id].low);
            } else if let Calculation::Variable(variable) = self.formula.nodes[id].calculation {
                parts.push((variable as usize, factor));
            } else {
                let summands = match self.summands(id) {
                    Some(summands) => summands,
                    None => {
                        let Atom { form, base } = self.atoms[id].as_ref()?;
                        parts.extend(form.parts.iter().map(|&(column, own)| (column, factor * own)));
                        constant = sum(constant, factor * form.constant);
                        [(*base, 1.0), (Id::ZERO, 0.0)]
                    }
                };
                for (summand, own) in summands {
                    let total = waiting.entry(summand).or_default();
                    *total = sum(*total, factor * own);
                }
            }
        }
        Some(Form::gathered(parts, constant)).filter(Form::is_finite)
    }

    /// For a node that is a sum of at most two others, each times a constant.
    fn summands(&self, id: Id) -> Option<[(Id, f64); 2]> {
        let node = &self.formula.nodes[id];
        let ([first, second, third], [a, b, _]) = (node.operands, node.operands.map(|operand| self.ranges[operand]));
        let only = |summand, factor| Some([(summand, factor), (Id::ZERO, 0.0)]);
        match node.calculation {
            Calculation::Add => Some([(first, 1.0), (second, 1.0)]),
            Calculation::Subtract => Some([(first, 1.0), (second, -1.0)]),
            Calculation::Not => Some([(Id::ONE, 1.0), (first, -1.0)]),
            Calculation::Multiply if a.is_point() => only(second, a.low),
            Calculation::Multiply if b.is_point() => only(first, b.low),
            Calculation::Divide if b.is_point() => only(first, 1.0 / b.low),
            Calculation::Select if a.is_point() => only(if a.low != 0.0 { second } else { third }, 1.0),
            _ if a.may_be_nan || b.may_be_nan => None,
            Calculation::Abs if a.low >= 0.0 || a.high <= 0.0 => only(first, if a.low >= 0.0 { 1.0 } else { -1.0 }),
            Calculation::Min | Calculation::And if a.high <= b.low => only(first, 1.0),
            Calculation::Min | Calculation::And if b.high <= a.low => only(second, 1.0),
            Calculation::Max | Calculation::Or if a.high <= b.low => only(second, 1.0),
            Calculation::Max | Calculation::Or if b.high <= a.low => only(first, 1.0),
            _ => None,
        }
    }

    fn atom(&mut self, id: Id, tables: &Tables) -> Option<Atom> {
        let calculation = self.formula.nodes[id].calculation;
        if self.ranges[id].is_point() || matches!(calculation, Calculation::Variable(_)) || self.summands(id).is_some()
        {
            return None;
        }
        let tabled = |own: &mut Self| {
            let (variable, values) = tables.of(id)?;
            let form = own.tabled(own.formula.variables[variable].node, values)?;
            Some(Atom { form, base: Id::ZERO })
        };
        let has_few_options = tables.of(id).is_some_and(|(_, values)| values.len() <= FEW_OPTIONS);
        let prefers_table = match calculation {
            Calculation::Min | Calculation::Max | Calculation::Abs => false,
            Calculation::Multiply | Calculation::Divide | Calculation::Curve(_) | Calculation::Pick(_) => true,
            _ => has_few_options,
        };
        if prefers_table {
            tabled(self).or_else(|| self.spelled_out(id))
        } else {
            self.spelled_out(id).or_else(|| tabled(self))
        }
    }

    fn spelled_out(&mut self, id: Id) -> Option<Atom> {
        let node = self.formula.nodes[id];
        let ([a, b, c], own) = (node.operands, self.ranges[id]);
        let apart = |own: &Self, a: Id, b: Id| own.ranges[a].plus(own.ranges[b].negated());
        let form = match node.calculation {
            Calculation::Select => {
                let (test, change) = (self.form(a)?, self.difference(b, c)?);
                return Some(Atom { form: self.gated(&test, change, apart(self, b, c)), base: c });
            }
            Calculation::Max | Calculation::Min | Calculation::Abs => {
                let (one, other) = (self.form(a)?, self.form(b)?);
                match node.calculation {
                    Calculation::Max => self.greatest([one, other], own, apart(self, a, b)),
                    Calculation::Min => self
                        .greatest([one.times(-1.0), other.times(-1.0)], own.negated(), apart(self, b, a))
                        .times(-1.0),
                    _ => self.greatest([one.times(-1.0), one], own, self.ranges[a].plus(self.ranges[a]).negated()),
                }
            }
            Calculation::And => {
                let (one, other) = (self.form(a)?, self.form(b)?);
                self.gated(&one, other, Interval::new(0.0, 1.0))
            }
            Calculation::Or => {
                let (one, other) = (self.form(a)?, self.form(b)?);
                self.gated(&one.untrue(), other.untrue(), Interval::new(0.0, 1.0)).untrue()
            }
            Calculation::Compare(relation, _) => {
                let (gap, range) = (self.difference(a, b)?, apart(self, a, b));
                let at_most =
                    self.truth(&gap, if relation == Relation::Less { Sense::Below } else { Sense::AtMost }, range);
                if relation != Relation::Equal {
                    return Some(Atom { form: at_most, base: Id::ZERO });
                }
                at_most.plus(-1.0, &self.truth(&gap, Sense::Below, range))
            }
            Calculation::Round(rounding) => {
                let x = self.form(a)?;
                match rounding {
                    Rounding::Down | Rounding::DownOnPaper => self.floor(x, own),
                    Rounding::Up | Rounding::UpOnPaper => self.floor(x.times(-1.0), own.negated()).times(-1.0),
                    Rounding::NearestOnPaper => self.floor(x.shifted(0.5), own),
                }
            }
            Calculation::FloorDivide | Calculation::Modulo
                if self.ranges[b].is_point() && self.ranges[b].low != 0.0 =>
            {
                let (x, divisor) = (self.form(a)?, self.ranges[b].low);
                let range = self.ranges[a].corners(self.ranges[b], |a, b| (a / b).floor());
                let quotient = self.floor(x.times(1.0 / divisor), range);
                if node.calculation == Calculation::Modulo { x.plus(-divisor, &quotient) } else { quotient }
            }
            Calculation::Multiply => self.product(a, b)?,
            _ => self.by_cases(&node)?,
        };
        Some(Atom { form, base: Id::ZERO })
    }

    fn insist(&mut self, condition: &Condition) -> Option<()> {
        let (node, guard) = (self.formula.nodes[condition.test], self.form(condition.guard)?);
        let [a, b, _] = node.operands;
        let plain = match (node.calculation, condition.wanted) {
            _ if guard == Form::default()
                || self.ranges[condition.test] == Interval::point(condition.wanted.into()) =>
            {
                return Some(());
            }
            _ if guard != Form::constant(1.0) => None,
            (Calculation::Compare(Relation::Less, _), true) => Some((a, b, Sense::Below)),
            (Calculation::Compare(Relation::Less, _), false) => Some((b, a, Sense::AtMost)),
            (Calculation::Compare(Relation::AtMost, _), true) => Some((a, b, Sense::AtMost)),
            (Calculation::Compare(Relation::AtMost, _), false) => Some((b, a, Sense::Below)),
            (Calculation::Compare(Relation::Equal, _), true) => Some((a, b, Sense::Exactly)),
            _ => None,
        };
        let (form, sense) = match plain.and_then(|(a, b, sense)| Some((self.difference(a, b)?, sense))) {
            Some(row) => row,
            None => {
                let test = self.form(condition.test)?;
                (guard.plus(-1.0, &if condition.wanted { test } else { test.untrue() }), Sense::AtMost)
            }
        };
        self.linear.rows.push(self.linear.tightened(form, sense));
        Some(())
    }
}
