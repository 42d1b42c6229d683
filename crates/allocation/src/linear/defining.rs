//! The rows that tie each added column to what it stands for.
//!
//! A column is held only from the side on which a solution could gain by lying about it. So `max` under a limit needs
//! two plain rows, and only the other side needs a whole variable. Columns are defined last first, when all their
//! uses are known.

use super::form::{Column, Form, Linear, Row, Sense, common_grain};
use super::lowering::{Lowering, opened};
use crate::formula::Interval;

/// Past this, a switch that is off by its tolerance could hide a whole unit.
const MOST_SWITCHED: f64 = 1e8;

pub(super) enum Definition {
    /// `apart` is the range of the first form less the second.
    Greatest {
        column: usize,
        forms: [Form; 2],
        apart: Interval,
    },
    /// 1 where the row holds. The range is of its form.
    Truth {
        column: usize,
        holds: (Row, Interval),
        fails: (Row, Interval),
    },
    /// The form where the gate is 1, and 0 where it is 0.
    Gated {
        column: usize,
        gate: Form,
        form: Form,
        range: Interval,
    },
    Floor {
        column: usize,
        form: Form,
    },
    /// Each form is 0.
    Equations {
        columns: Vec<usize>,
        forms: Vec<Form>,
    },
}

/// Which way a solution could gain by moving a column.
#[derive(Clone, Copy, Default)]
struct Temptation {
    up: bool,
    down: bool,
}

impl Lowering<'_> {
    fn column(&mut self, range: Interval, is_integer: bool, grain: Option<f64>) -> usize {
        self.linear.columns.push(Column { range: opened(range), is_integer, grain });
        self.linear.columns.len() - 1
    }

    pub(super) fn switch(&mut self) -> usize {
        self.column(Interval::new(0.0, 1.0), true, Some(1.0))
    }

    pub(super) fn greatest(&mut self, forms: [Form; 2], range: Interval, apart: Interval) -> Form {
        let grains = self.linear.grain_from_zero(&forms[0]).zip(self.linear.grain_from_zero(&forms[1]));
        let apart = self.within(&forms[0].plus(-1.0, &forms[1]), apart);
        let column = self.column(range, false, grains.and_then(|(one, other)| common_grain(one, other)));
        self.definitions.push(Definition::Greatest { column, forms, apart });
        Form::column(column)
    }

    /// Whether a form is at most 0, or below it.
    pub(super) fn truth(&mut self, form: &Form, sense: Sense, range: Interval) -> Form {
        if form.parts.is_empty() {
            return Form::constant(f64::from(form.constant < 0.0 || (form.constant == 0.0 && sense == Sense::AtMost)));
        }
        let range = self.within(form, range);
        let side = |form: Form, sense, range: Interval| {
            let row = self.linear.tightened(form.clone(), sense);
            let shift = Interval::point(row.form.constant - form.constant);
            (row, range.plus(shift))
        };
        let opposite = if sense == Sense::AtMost { Sense::Below } else { Sense::AtMost };
        let (holds, fails) = (side(form.clone(), sense, range), side(form.times(-1.0), opposite, range.negated()));
        let column = self.switch();
        self.definitions.push(Definition::Truth { column, holds, fails });
        Form::column(column)
    }

    pub(super) fn gated(&mut self, gate: &Form, form: Form, range: Interval) -> Form {
        if form.parts.is_empty() {
            return gate.times(form.constant);
        } else if gate.parts.is_empty() {
            return form.times(gate.constant);
        }
        let range = self.within(&form, range);
        let column = self.column(range.hull(Interval::point(0.0)), false, self.linear.grain_from_zero(&form));
        self.definitions.push(Definition::Gated { column, gate: gate.clone(), form, range });
        Form::column(column)
    }

    pub(super) fn floor(&mut self, form: Form, range: Interval) -> Form {
        let column = self.column(range, true, Some(1.0));
        self.definitions.push(Definition::Floor { column, form });
        Form::column(column)
    }

    /// `None` if some column cannot be held, for want of bounds.
    pub(super) fn define_all(mut self) -> Option<Linear> {
        let mut temptations = vec![Temptation::default(); self.linear.columns.len()];
        self.linear.terms.iter().for_each(|term| tempt(&mut temptations, &term.times(-1.0), Sense::AtMost));
        let mut seen = 0;
        loop {
            temptations.resize(self.linear.columns.len(), Temptation::default());
            self.linear.rows[seen..].iter().for_each(|row| tempt(&mut temptations, &row.form, row.sense));
            seen = self.linear.rows.len();
            let Some(definition) = self.definitions.pop() else { break };
            self.define(definition, &temptations)?;
        }
        let (mut linear, variables) = (self.linear, self.formula.variables.len());
        for (column, temptation) in linear.columns.iter_mut().zip(temptations).skip(variables) {
            if !temptation.up && !temptation.down {
                *column = Column { range: Interval::point(0.0), is_integer: false, grain: None };
            }
            linear.has_switches |= column.is_integer;
        }
        // Knowing that the score is whole lets the search stop at a gap of under 1.
        if linear.has_integers() {
            let scored = linear.terms.iter().flat_map(|term| &term.parts).map(|&(column, _)| column);
            for column in scored.collect::<Vec<_>>() {
                linear.columns[column].is_integer |=
                    linear.columns[column].grain.is_some_and(|grain| grain.fract() == 0.0);
            }
        }
        Some(linear)
    }

    fn define(&mut self, definition: Definition, temptations: &[Temptation]) -> Option<()> {
        match definition {
            Definition::Greatest { column, forms, apart } => {
                let (own, Temptation { up, down }) = (Form::column(column), temptations[column]);
                if down {
                    forms.iter().for_each(|form| self.at_most(form.plus(-1.0, &own)));
                }
                if up {
                    let is_first = Form::column(self.switch());
                    self.unless(&is_first.untrue(), own.plus(-1.0, &forms[0]), Sense::AtMost, -apart.low.min(0.0))?;
                    self.unless(&is_first, own.plus(-1.0, &forms[1]), Sense::AtMost, apart.high.max(0.0))?;
                }
            }
            Definition::Truth { column, holds, fails } => {
                let (own, Temptation { up, down }) = (Form::column(column), temptations[column]);
                for (is_tempted, excuse, (row, range)) in [(up, own.untrue(), holds), (down, own, fails)] {
                    if is_tempted {
                        // A strict row gets a margin later, which must not bite while it is excused.
                        let most = range.high.max(0.0) + f64::from(row.sense == Sense::Below);
                        self.unless(&excuse, row.form, row.sense, most)?;
                    }
                }
            }
            Definition::Gated { column, gate, form, range } => {
                let Temptation { up, down } = temptations[column];
                for (is_tempted, sign, range) in [(up, 1.0, range), (down, -1.0, range.negated())] {
                    if is_tempted {
                        let own = Form::column(column).times(sign);
                        self.unless(&gate, own.clone(), Sense::AtMost, range.high)?;
                        self.unless(&gate.untrue(), own.plus(-sign, &form), Sense::AtMost, -range.low)?;
                    }
                }
            }
            Definition::Floor { column, form } => {
                let (over, Temptation { up, down }) = (Form::column(column).plus(-1.0, &form), temptations[column]);
                if down {
                    self.linear.rows.push(self.linear.tightened(over.times(-1.0).shifted(-1.0), Sense::Below));
                }
                if up {
                    self.linear.rows.push(self.linear.tightened(over, Sense::AtMost));
                }
            }
            Definition::Equations { columns, forms } => {
                if columns.iter().any(|&column| temptations[column].up || temptations[column].down) {
                    self.linear.rows.extend(forms.into_iter().map(|form| Row { form, sense: Sense::Exactly }));
                }
            }
        }
        Some(())
    }

    fn at_most(&mut self, form: Form) {
        self.linear.rows.push(Row { form, sense: Sense::AtMost });
    }

    /// The form is at most 0, or at most `most` where the excuse is true.
    fn unless(&mut self, excuse: &Form, form: Form, sense: Sense, most: f64) -> Option<()> {
        (most.abs() <= MOST_SWITCHED).then(|| self.linear.rows.push(Row { form: form.plus(-most, excuse), sense }))
    }
}

fn tempt(temptations: &mut [Temptation], form: &Form, sense: Sense) {
    for &(column, factor) in &form.parts {
        temptations[column].down |= factor > 0.0 || sense == Sense::Exactly;
        temptations[column].up |= factor < 0.0 || sense == Sense::Exactly;
    }
}
