//! In checks and targets, the parameters that a tuner changes are read from rows, which it can fill with other values.

use minmaxer_ir::study::Input;
use minmaxer_ir::{Operand, Range, SlotId, Type};
use minmaxer_syntax::tree::Expr;

use super::scope::{Realm, Scope};
use super::value::{Place, Value};
use super::{Lower, Lowered};

impl<'a> Lower<'a> {
    fn reads_inputs(&self) -> bool {
        !self.request.inputs.is_empty() && self.scope.context.realm == (Realm::Study { asking: false })
    }

    /// A row that the builder takes for one that may change. It gets its data when all has been lowered.
    fn input_row(&mut self, ty: &Type, data: Vec<i64>) -> SlotId {
        let row = self.program.add_slot(ty.leaves()[0].kind, Some(data.len() as u32), Range::ANY);
        self.input_rows.push((row, data));
        row
    }

    pub(super) fn fill_input_rows(&mut self) {
        for (row, data) in self.input_rows.drain(..) {
            self.study.program.slots[row.0 as usize].data = Some(data.into());
        }
    }

    /// A parameter's constant value, or the reading of it or of those that it is worked out from.
    pub(super) fn as_input(&mut self, name: &str, written: &'a Expr, value: Value<'a>) -> Lowered<Value<'a>> {
        let (Value::Scalar(operand, ty), true) = (&value, self.reads_inputs()) else { return Ok(value) };
        if let Some(number) = self.request.inputs.iter().position(|path| path == name) {
            let row = self.input_row(ty, Vec::from_iter(operand.bits()));
            self.study.inputs.push(Input { number, row, index: 0 });
            return Ok(Value::Scalar(self.get(row, Operand::ZERO), ty.clone()));
        } else if self.model.settings.contains_key(name) {
            return Ok(value);
        }
        let scope = Scope { block: Some(0), context: self.scope.context, ..Scope::default() };
        Ok(self.in_scope(scope, |lower| lower.expr(written, ty)).0)
    }

    /// A constant column, or one that holds inputs.
    pub(super) fn as_inputs(&mut self, (table, number): (usize, usize), constant: Place) -> Place {
        let info = &self.model.types[table];
        let Some(table) = info.table().filter(|_| self.reads_inputs()) else { return constant };
        let column = &table.columns[number];
        let (head, tail) = (format!("{}.", info.name), format!(".{}", column.name));
        let index_of = |path: &String| {
            let row = path.strip_prefix(&head)?.strip_suffix(&tail)?;
            Some(info.named_by(row).or_else(|| row.parse().ok())? as usize - 1)
        };
        let own = self.request.inputs.iter().enumerate().filter_map(|(number, path)| Some((number, index_of(path)?)));
        let own: Vec<(usize, usize)> = own.collect();
        if own.is_empty() {
            return constant;
        }
        let row = self.input_row(&column.ty, column.values.clone());
        self.study.inputs.extend(own.into_iter().map(|(number, index)| Input { number, row, index }));
        Place { slots: vec![row], ..constant }
    }
}
