//! Lists a model's parameters and cells, and resolves each `vary` to paths and values.

use minmaxer_answers::Value as Plain;
use minmaxer_diagnostics::Span;
use minmaxer_ir::study::{Allowed, Parameter, Varied};
use minmaxer_ir::{Machine, Operand, Type};
use minmaxer_syntax::tree::{Expr, ExprKind, Item, Step};

use super::value::Value;
use super::{Lower, Lowered, Skip};
use crate::data::{Declared, identifier};
use crate::walk;

/// The most values in a `vary` that gives a step or lists them.
const MOST_LISTED: u64 = 100_000;

impl<'a> Lower<'a> {
    pub(super) fn list_parameters(&mut self) {
        let params = self.model.items.iter().filter_map(|item| match item {
            Item::Param { name, value } => self.parameter(&name.text, value),
            _ => None,
        });
        let mut columns: Vec<(usize, usize)> = self.constants.columns.keys().copied().collect();
        // A simulator may read any of them.
        if !self.program.simulated.is_empty() {
            let tables = self.model.types.iter().enumerate().filter_map(|(at, info)| Some((at, info.table()?)));
            columns = tables.flat_map(|(at, table)| (0..table.columns.len()).map(move |column| (at, column))).collect();
        }
        let cells = columns.into_iter().flat_map(|(table, column)| {
            (0..self.model.types[table].members.len()).map(move |row| (table, row, column))
        });
        self.study.parameters =
            params.chain(cells.filter_map(|(table, row, column)| self.settable_cell(table, row, column))).collect();
    }

    fn parameter(&self, name: &str, written: &Expr) -> Option<Parameter> {
        let Value::Scalar(operand, ty) = self.constants.param(name)? else { return None };
        let value = self.program.scalar(operand.bits()?, &ty);
        Some(Parameter { path: name.to_string(), ty, value, span: written.span })
    }

    /// `None` for a row's name, which cannot be set.
    fn settable_cell(&self, table: usize, row: usize, column: usize) -> Option<Parameter> {
        let info = &self.model.types[table];
        let column = Some(&info.table()?.columns[column]).filter(|column| !column.names_rows)?;
        let path = format!("{}.{}.{}", info.name, Plain::Member(info.members[row].clone()).key(), column.name);
        let value = self.program.scalar(*column.values.get(row)?, &column.ty);
        Some(Parameter { path, ty: column.ty.clone(), value, span: column.cells[row].span })
    }

    pub(super) fn vary(&mut self, path: &'a Expr, values: &'a Expr) -> Lowered<()> {
        let current = self.without_variables(path, &Type::Unknown);
        let is_data = |name: &str| match self.model.names.get(name) {
            Some((Declared::Param(_), _)) => true,
            Some((Declared::Type(index), _)) => {
                self.model.types[*index].table().is_some() && !matches!(current, Value::Series(_))
            }
            _ => false,
        };
        let ty = if let Value::Place(_) = current { current.item_type() } else { current.ty() };
        if matches!(current, Value::Unknown) {
            return Err(Skip);
        } else if !walk::root(path).is_some_and(|(name, _)| is_data(name)) {
            return Err(self.mistake(
                path.span,
                "only parameters and the cells of tables can vary",
                "write a path such as `turns`, `Card.count` or `Card.scrap.count`",
            ));
        }
        let offered = match &values.kind {
            ExprKind::Range { first, last, step: Step::One } => {
                let ends = [first, last].map(|end| self.without_variables(end, &Type::Unknown));
                let (low, high) = (self.as_number(&ends[0], first.span)?.1, self.as_number(&ends[1], last.span)?.1);
                self.join_into(&low, &high, values.span, "this range")?
            }
            _ => {
                let source = self.without_variables(values, &Type::List(ty.clone().into(), 0));
                if source.item_type() == Type::Unknown {
                    return Err(self.unwanted(&source, values.span, "a range, an array or a type", ""));
                }
                source.item_type()
            }
        };
        if !self.fits(&offered, &ty) {
            let message = format!(
                "`{}` is {}, so it cannot be {}",
                self.quote(path.span),
                self.describe(&ty),
                self.describe(&offered)
            );
            let hint = if offered == Type::Real {
                "to allow fractions, write its value with a decimal point, as in `3.0`"
            } else {
                ""
            };
            return Err(self.mistake(values.span, message, hint));
        }
        if self.request.study { self.keep_varied(path, values) } else { Ok(()) }
    }

    /// For a `vary` that has been typed.
    fn keep_varied(&mut self, path: &'a Expr, values: &'a Expr) -> Lowered<()> {
        let Some((parameters, is_column)) = self.named_by_path(path) else {
            let hint = "write a path such as `turns`, `Card.count` or `Card.scrap.count`";
            return Err(self.mistake(path.span, "this is not a parameter, a column or a cell that can be set", hint));
        };
        let allowed = self.allowed(values, &parameters.first().ok_or(Skip)?.ty)?;
        for parameter in parameters {
            let (count, own) = (self.study.varied.len(), parameter.path.clone());
            let varied = Varied { parameter, values: allowed.clone(), span: values.span };
            let (at, was_column) = self.varied.entry(own).or_insert((count, is_column));
            if *at == count {
                self.study.varied.push(varied);
            } else if *was_column || !is_column {
                (self.study.varied[*at], *was_column) = (varied, is_column);
            }
        }
        Ok(())
    }

    /// What a path names, and whether that is a whole column.
    fn named_by_path(&mut self, path: &'a Expr) -> Option<(Vec<Parameter>, bool)> {
        let (head, _) = walk::root(path)?;
        let (mut steps, mut rest) = (Vec::new(), path);
        while let ExprKind::Field(base, _) | ExprKind::Index(base, _) = &rest.kind {
            steps.insert(0, self.last_step(rest)?);
            rest = base;
        }
        let index = match self.model.names.get(head)?.0 {
            Declared::Param(written) if steps.is_empty() => return Some((vec![self.parameter(head, written)?], false)),
            Declared::Type(index) => index,
            _ => return None,
        };
        let info = &self.model.types[index];
        let (table, rows) = (info.table()?, 0..info.members.len());
        let row = |step: &str| {
            let number = info.named_by(step).or_else(|| step.parse().ok())?;
            usize::try_from(number - 1).ok().filter(|row| rows.contains(row))
        };
        let cell = |down: &str, across: &str| self.settable_cell(index, row(down)?, table.column(&identifier(across))?);
        match &steps[..] {
            [column] => {
                let column = table.column(column)?;
                Some((rows.map(|row| self.settable_cell(index, row, column)).collect::<Option<_>>()?, true))
            }
            [first, second] => Some((vec![cell(first, second).or_else(|| cell(second, first))?], false)),
            _ => None,
        }
    }

    /// The row or column that a path ends in.
    fn last_step(&mut self, path: &'a Expr) -> Option<String> {
        match &path.kind {
            ExprKind::Field(_, name) => Some(name.text.clone()),
            ExprKind::Index(_, key) => match (&key.kind, self.try_constant(key)) {
                (_, Some(Value::Scalar(operand, ty))) => Some(self.program.scalar(operand.bits()?, &ty).key()),
                (ExprKind::Text(title) | ExprKind::Name(title), _) => Some(identifier(title)),
                _ => None,
            },
            _ => None,
        }
    }

    fn allowed(&mut self, written: &'a Expr, ty: &Type) -> Lowered<Allowed> {
        let ExprKind::Range { first, last, step: Step::One | Step::Any } = &written.kind else {
            return self.listed(written, ty);
        };
        let mut end = |written: &'a Expr| {
            let value = self.constant(written)?;
            let (operand, own) = self.as_number(&value, written.span)?;
            Ok(self.convert_scalar(operand, &own, if *ty == Type::Real { ty } else { &Type::Whole }, written.span))
        };
        match (end(first)?, end(last)?) {
            (Operand::Real(low), Operand::Real(high)) if low <= high => Ok(Allowed::Reals(low, high)),
            (Operand::Whole(low), Operand::Whole(high)) if low <= high && *ty == Type::Whole => {
                Ok(Allowed::Wholes(low, high))
            }
            (Operand::Whole(_), Operand::Whole(_)) => self.listed(written, ty),
            _ => Err(self.nothing_to_try(written.span)),
        }
    }

    fn listed(&mut self, written: &'a Expr, ty: &Type) -> Lowered<Allowed> {
        let (block, list) = self.capture(|lower| {
            let source = lower.without_variables(written, &Type::List(ty.clone().into(), 0));
            let room = lower.most_items(&source).unwrap_or(MOST_LISTED);
            if room > MOST_LISTED {
                let message = format!("a `vary` can list at most {MOST_LISTED} values");
                return Err(lower.mistake(written.span, message, "leave out the step, or make it larger"));
            }
            let list = lower.blank(&Type::List(ty.clone().into(), room.max(1) as u32), written.span)?;
            lower.each(&source, written.span, &mut |lower, item, _| lower.append_item(&list, &item, written.span))?;
            Ok(Value::Place(list))
        });
        let list =
            self.evaluate(block, list?).map_err(|failure| failure.map_or(Skip, |mistake| self.report(mistake)))?;
        let Plain::List(mut values) = Machine::new(&self.program).value(&list.shown()) else { return Err(Skip) };
        values.sort_by(|a, b| a.number().partial_cmp(&b.number()).unwrap_or(std::cmp::Ordering::Equal));
        let mut seen = std::collections::BTreeSet::new();
        values.retain(|value| seen.insert(minmaxer_ir::study::setting_text(value)));
        if values.is_empty() { Err(self.nothing_to_try(written.span)) } else { Ok(Allowed::Listed(values)) }
    }

    fn nothing_to_try(&mut self, span: Span) -> Skip {
        self.mistake(span, "this gives no value to try", "write the lower end first, as in `1..10`")
    }
}
