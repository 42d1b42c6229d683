//! Reading a part of something: `a.b` and `a[b]`.

use std::sync::Arc;

use minmaxer_answers::Member;
use minmaxer_diagnostics::{Diagnostic, Span, listing};
use minmaxer_ir::{FamilyId, GAP, Keys, Kind, Operand, RecordType, Type};
use minmaxer_syntax::tree::{Expr, ExprKind, Name};

use super::value::{Place, Series, Value};
use super::{Lower, Lowered, MOST_CELLS, Skip};
use crate::data::{Table, identifier};
use crate::walk;

impl<'a> Lower<'a> {
    pub(super) fn select_field(&mut self, base: &'a Expr, name: &'a Name, wanted: &Type) -> Lowered<Value<'a>> {
        // Of several members with one name, the row that has this column is meant.
        let model = self.model;
        let types =
            walk::bare_name(base).filter(|row| self.binding(row).is_none()).and_then(|row| model.members.get(row));
        let has_column =
            |at: &&usize| model.types[**at].table().is_some_and(|table| table.column(&name.text).is_some());
        let mut tables = types.into_iter().flatten().filter(has_column);
        let hint = tables
            .next()
            .filter(|_| tables.next().is_none())
            .map_or(Type::Unknown, |&at| Type::Member(model.listed_family(at)));
        let value = self.path(base, &hint);
        match &value {
            Value::Series(Series::Members(family)) => self.part_of_type(*family, &name.text, name.span),
            Value::Place(place @ Place { ty: Type::Record(record), .. }) => {
                let number = self.field_number(record, name)?;
                Ok(self.read(&Self::field(place, number)))
            }
            Value::Scalar(member, Type::Member(family)) => {
                match (self.board_of(*family), ["x", "y"].iter().position(|axis| *axis == name.text)) {
                    (Some(board), Some(axis)) => {
                        let offset = self.member_offset(*member, *family, base.span);
                        Ok(Value::whole(self.coordinate(board, offset, axis)))
                    }
                    (Some(_), None) => Err(self.no_field(&value, base.span, name, "a cell has `x` and `y`")),
                    _ if self.table_of(*family).is_some() => {
                        self.table_cell((*member, *family, base.span), &name.text, name.span).map(|cell| {
                            match (cell, wanted) {
                                // An empty cell is 0, false or `none`, and in an empty column only its use says which.
                                (Value::Scalar(zero, _), Type::Truth | Type::None | Type::Member(_))
                                    if self.table_of(*family).is_some_and(|table| table.is_blank(&name.text)) =>
                                {
                                    Value::Scalar(zero, wanted.clone())
                                }
                                (cell, _) => cell,
                            }
                        })
                    }
                    _ => Err(self.no_field(
                        &value,
                        base.span,
                        name,
                        "only a `table` has columns; or keep an array keyed by this type",
                    )),
                }
            }
            Value::Unknown => Err(Skip),
            _ if ["length", "size", "count", "len"].contains(&name.text.as_str()) => {
                Err(self.no_field(&value, base.span, name, "write `len(...)`"))
            }
            _ => Err(self.no_field(&value, base.span, name, "")),
        }
    }

    pub(super) fn select_item(&mut self, base: &'a Expr, key: &'a Expr, span: Span) -> Lowered<Value<'a>> {
        let (value, must_be_own) = self.secret_entries(base);
        match (&value, &key.kind) {
            (Value::Series(Series::Members(family)), ExprKind::Text(title)) => {
                self.part_of_type(*family, &identifier(title), key.span)
            }
            (Value::Series(Series::Members(family)), _) => {
                let name = &self.model.types[family.index as usize].name;
                let hint = format!("a member by its number is `{name}(3)`, and by its title `{name}[\"Title\"]`");
                Err(self.mistake(key.span, format!("only a title in quotes can stand in `{name}[ ]`"), hint))
            }
            (Value::Scalar(row, Type::Member(family)), _) if self.table_of(*family).is_some() => {
                self.cell_by_member((*row, *family, base.span), key)
            }
            (Value::Place(place @ Place { ty: Type::Array(keys, _) | Type::Bag(keys), .. }), _) => {
                let found = self.expr(key, &keys.key_type());
                let offset = self.offset_of(*keys, &found, key.span, base.span)?;
                if must_be_own {
                    self.check_own_entry(&found, span);
                }
                Ok(self.read_item(place, offset))
            }
            (Value::Place(Place { ty: Type::List(..) | Type::Ranked { .. }, .. }) | Value::Series(_), _) => {
                let number = self.whole(key)?;
                let offset = self.list_offset(&value, number, key.span, base.span)?;
                self.nth(&value, offset, base.span)
            }
            _ => Err(self.unwanted(&value, base.span, "an array, a list or a bag", "")),
        }
    }

    pub(super) fn field_number(&mut self, record: &RecordType, name: &Name) -> Lowered<usize> {
        let fields = || record.fields.iter().map(|(field, _)| field.as_str());
        fields().position(|field| field == name.text).ok_or_else(|| {
            let complaint = Diagnostic::mistake(name.span, format!("`{}` has no field `{}`", record.name, name.text));
            self.report(complaint.hint(format!("its fields are {}", listing(fields()))).suggest(&name.text, fields()))
        })
    }

    fn no_field(&mut self, value: &Value<'a>, base: Span, name: &Name, hint: &str) -> Skip {
        let message = format!("`{}` is {}, which has no `{}`", self.quote(base), self.describe_value(value), name.text);
        self.mistake(name.span, message, hint)
    }

    fn table_of(&self, family: FamilyId) -> Option<&'a Table> {
        self.model.types[family.index as usize].table()
    }

    /// `Size.large`, `Growth.3` or `Building.cost`.
    fn part_of_type(&mut self, family: FamilyId, name: &str, span: Span) -> Lowered<Value<'a>> {
        let info = &self.model.types[family.index as usize];
        let is_numbered = matches!(
            self.program.families[family.index as usize].members.first(),
            Some(Member::Row(_) | Member::Seat(_))
        );
        let by_number =
            name.parse().ok().filter(|number| is_numbered && (1..=i64::from(family.count)).contains(number));
        if let Some(number) = info.numbers.get(name).copied().or(by_number) {
            return Ok(Value::member(number, family));
        } else if let Some(column) = info.table().and_then(|table| table.column(name)) {
            return self.column(family, column).map(Value::Place);
        }
        let known =
            || info.table().into_iter().flat_map(Table::column_names).chain(info.numbers.keys().map(String::as_str));
        let what = if info.table().is_some() { "row or column" } else { "member" };
        let complaint = Diagnostic::mistake(span, format!("`{}` has no {what} `{name}`", info.name));
        let complaint = info.table().into_iter().fold(complaint, |complaint, table| table.noted(complaint));
        Err(self.report(complaint.hint(format!("it has {}", listing(known()))).suggest(name, known())))
    }

    fn column(&mut self, family: FamilyId, number: usize) -> Lowered<Place> {
        let key = (family.index as usize, number);
        if let Some(place) = self.constants.columns.get(&key) {
            return Ok(self.as_inputs(key, place.clone()));
        }
        let table = self.table_of(family).ok_or(Skip)?;
        let column = &table.columns[number];
        if let Some(complaint) = &column.complaint {
            self.diagnostics.entry(complaint.span).or_insert_with(|| table.noted(complaint.clone()));
            return Err(Skip);
        }
        let place = self.constant_array(Keys::Members(family), &column.ty, column.values.clone());
        self.constants.columns.insert(key, place.clone());
        Ok(self.as_inputs(key, place))
    }

    fn table_cell(
        &mut self,
        (row, family, written): (Operand, FamilyId, Span),
        name: &str,
        span: Span,
    ) -> Lowered<Value<'a>> {
        let table = self.table_of(family).ok_or(Skip)?;
        let Some(number) = table.column(name) else {
            let complaint = Diagnostic::mistake(
                span,
                format!("`{}` has no column `{name}`", self.model.types[family.index as usize].name),
            );
            let hint = format!("its columns are {}", listing(table.column_names()));
            return Err(self.report(table.noted(complaint).hint(hint).suggest(name, table.column_names())));
        };
        let (column, offset) = (self.column(family, number)?, self.member_offset(row, family, written));
        Ok(self.read_item(&column, offset))
    }

    /// `a[b]`: the cell of row `a` in the column named like member `b`.
    fn cell_by_member(&mut self, (row, rows, written): (Operand, FamilyId, Span), key: &'a Expr) -> Lowered<Value<'a>> {
        let is_member = |name: &str| {
            self.binding(name).is_none()
                && !self.model.names.contains_key(name)
                && self.model.members.contains_key(name)
        };
        match &key.kind {
            ExprKind::Text(title) => return self.table_cell((row, rows, written), &identifier(title), key.span),
            ExprKind::Name(name) if is_member(name) => {
                return self.table_cell((row, rows, written), &identifier(name), key.span);
            }
            _ => {}
        }
        let (table, value) = (self.table_of(rows).ok_or(Skip)?, self.expr(key, &Type::Unknown));
        let Value::Scalar(member, Type::Member(across)) = value else {
            return Err(self.unwanted(
                &value,
                key.span,
                "a member named like a column",
                "a column by its own name is written `row.cost`",
            ));
        };
        if u64::from(rows.count) * u64::from(across.count) > MOST_CELLS {
            return Err(self.exhaust(
                key.span,
                format!("this looks into more than {MOST_CELLS} cells"),
                "make the table smaller",
            ));
        }
        let members = &self.program.families[across.index as usize].members;
        let named = |member: &Member| table.column(&identifier(&minmaxer_answers::Value::Member(member.clone()).key()));
        let columns: Vec<Option<usize>> = members.iter().map(named).collect();
        let mut ty = Type::Unknown;
        for &number in columns.iter().flatten() {
            self.column(rows, number)?;
            ty = self.join_into(&ty, &table.columns[number].ty, key.span, "the cell here")?;
        }
        let lacking = |lower: &Self, what: &str| {
            format!("`{}` has no column named like {what}", lower.model.types[rows.index as usize].name)
        };
        if ty == Type::Unknown {
            let message = lacking(self, &format!("any member of `{}`", self.model.types[across.index as usize].name));
            return Err(self.mistake(key.span, message, format!("its columns are {}", listing(table.column_names()))));
        }
        let bits = |column: &Option<usize>, row: usize| match column.map(|number| &table.columns[number]) {
            Some(column) if ty == Type::Real && column.ty != Type::Real => (column.values[row] as f64).to_bits() as i64,
            column => column.map_or(0, |column| column.values[row]),
        };
        let data =
            (0..rows.count as usize).flat_map(|row| columns.iter().map(move |column| bits(column, row))).collect();
        let cells = self.constant_row(ty.leaves()[0].kind, data);
        let (down, mut along) = (self.member_offset(row, rows, written), self.member_offset(member, across, key.span));
        if columns.contains(&None) {
            let present =
                self.constant_row(Kind::Whole, columns.iter().map(|column| column.is_some().into()).collect());
            let is_present = self.get(present, along);
            along = self.ensure(along, is_present, |lower| {
                lower.complaint(key.span, lacking(lower, &GAP.to_string()), &[&value], "")
            });
        }
        let line = Place { slots: vec![cells], index: down, ty: Type::Array(Keys::Members(across), Arc::new(ty)) };
        Ok(self.read_item(&line, along))
    }
}
