//! What is worked out before play: parameters, the number of seats, and the sizes of things.

use std::collections::BTreeMap;

use minmaxer_answers::Member;
use minmaxer_diagnostics::{Diagnostic, Span};
use minmaxer_game::Fault;
use minmaxer_ir::{Block, Family, FamilyId, Halt, Machine, Operand, Type};
use minmaxer_syntax::tree::{Expr, Item};

use super::boards::Board;
use super::scope::{Context, Realm, Scope};
use super::value::{Place, Value};
use super::{Lower, Lowered, Skip};
use crate::data::{PLAYER, TypeKind, parse_setting};
use crate::givens::Settled;
use crate::{MOST_PLAYERS, walk};

/// In `params` and `sizes`, `None` marks what is being worked out, or could not be.
#[derive(Default)]
pub(super) struct Constants<'a> {
    params: BTreeMap<&'a str, Option<Value<'a>>>,
    sizes: BTreeMap<usize, Option<Option<FamilyId>>>,
    pub boards: BTreeMap<usize, Board>,
    /// By the table's and the column's index.
    pub columns: BTreeMap<(usize, usize), Place>,
}

impl<'a> Constants<'a> {
    pub fn param(&self, name: &str) -> Option<Value<'a>> {
        self.params.get(name)?.clone()
    }
}

impl<'a> Lower<'a> {
    /// Works out every declaration, so that a mistake in one is found even if nothing uses it.
    pub(super) fn settle_constants(&mut self) {
        let family =
            |info: &crate::data::TypeInfo<'_>| Family { name: info.name.clone(), members: info.members.clone() };
        self.program.families = self.model.types.iter().map(family).collect();
        for index in 0..self.model.types.len() {
            let _ = self.family(index, Span::default());
        }
        for item in self.model.items {
            let _ = match item {
                Item::Param { name, value } => self.param(&name.text, value, name.span),
                Item::Record { name, fields } => self.discard(|lower| lower.record(&name.text, fields, &[], name.span)),
                _ => continue,
            };
        }
    }

    pub(super) fn settled_params(&self) -> Settled {
        let settled = |item: &Item| {
            let Item::Param { name, .. } = item else { return None };
            let Value::Scalar(operand, ty) = self.constants.param(&name.text)? else { return None };
            Some((name.text.clone(), ty, operand.bits()?))
        };
        self.model.items.iter().filter_map(settled).collect()
    }

    /// A warning for each column that was read, and whose formulas may be out of date.
    pub(super) fn stale_columns(&self) -> impl Iterator<Item = Diagnostic> {
        self.constants
            .columns
            .keys()
            .filter_map(|&(table, at)| self.model.types[table].table()?.columns.get(at)?.staleness())
    }

    pub(super) fn param(&mut self, name: &'a str, written: &'a Expr, span: Span) -> Lowered<Value<'a>> {
        match self.constants.params.get(name) {
            Some(Some(value)) => return Ok(value.clone()),
            Some(None) => return Err(self.circular(name, span)),
            None => self.constants.params.insert(name, None),
        };
        let value = self.constant(written).and_then(|value| match (value, self.model.settings.get(name)) {
            (Value::Scalar(operand, ty), Some(text)) => {
                let index = if let Type::Member(family) = ty { Some(family.index as usize) } else { None };
                let family = index.map(|index| (&self.model.types[index], &self.program.families[index].members[..]));
                let bits = parse_setting(name, text, &ty, family).map_err(|refusal| self.report(refusal))?;
                Ok(Value::Scalar(Operand::from_bits(bits, self.kind(operand)), ty))
            }
            (value @ Value::Scalar(..), None) => Ok(value),
            (other, _) => {
                let hint = "put several numbers in a `table`, whose cells are parameters too, or in a `var`";
                Err(self.unwanted(&other, written.span, "a number, a truth or a member", hint))
            }
        });
        self.constants.params.insert(name, Some(value.clone().unwrap_or(Value::Unknown)));
        value
    }

    pub(super) fn family(&mut self, index: usize, span: Span) -> Lowered<FamilyId> {
        let info = &self.model.types[index];
        if !matches!(info.kind, TypeKind::Players(_) | TypeKind::Board(_)) {
            return Ok(self.model.listed_family(index));
        }
        match self.constants.sizes.get(&index) {
            Some(Some(family)) => return family.ok_or(Skip),
            Some(None) => return Err(self.circular(&info.name, span)),
            None => self.constants.sizes.insert(index, None),
        };
        let members = match info.kind {
            TypeKind::Board(shape) => self.board(index, shape),
            TypeKind::Players(Some(count)) => self.seats(count),
            _ => Ok(vec![Member::Seat(1)]),
        };
        let family = members.map(|members| {
            let count = members.len();
            self.program.families[index].members = members;
            if index == PLAYER {
                self.program.players = count;
            }
            FamilyId { index: index as u32, count: count as u32 }
        });
        self.constants.sizes.insert(index, Some(family.ok()));
        family
    }

    fn seats(&mut self, written: &'a Expr) -> Lowered<Vec<Member>> {
        match self.constant_whole(written)? {
            count @ 1..=MOST_PLAYERS => Ok((1..=count).map(Member::Seat).collect()),
            count => {
                Err(self.mistake(written.span, format!("a game has 1 to {MOST_PLAYERS} players, not {count}"), ""))
            }
        }
    }

    fn circular(&mut self, name: &str, span: Span) -> Skip {
        self.mistake(span, format!("`{name}` is worked out from itself"), "give it a plain number")
    }

    pub(super) fn constant_whole(&mut self, written: &'a Expr) -> Lowered<i64> {
        let value = self.constant(written)?;
        self.as_whole(&value, written.span)?.bits().ok_or(Skip)
    }

    pub(super) fn constant(&mut self, written: &'a Expr) -> Lowered<Value<'a>> {
        let calls = std::mem::take(&mut self.calls);
        let (block, value) = self.capture(|lower| lower.without_variables(written, &Type::Unknown));
        self.calls = calls;
        self.evaluate(block, value).map_err(|failure| failure.map_or(Skip, |diagnostic| self.report(diagnostic)))
    }

    /// Lowers an expression that may read no variable.
    pub(super) fn without_variables(&mut self, written: &'a Expr, hint: &Type) -> Value<'a> {
        let context = Context { realm: Realm::Constant, first_own: self.bindings + 1, ..Context::default() };
        self.in_scope(Scope { block: Some(0), context, ..Scope::default() }, |lower| lower.expr(written, hint)).0
    }

    /// The value, if it can be worked out before play. If not, nothing is reported.
    pub(super) fn try_constant(&mut self, written: &'a Expr) -> Option<Value<'a>> {
        let mut is_closed = true;
        walk::within(written, &mut |inner| {
            is_closed &= walk::bare_name(inner).is_none_or(|name| self.binding(name).is_none())
        });
        if !is_closed {
            return None;
        }
        let (diagnostics, skipped) = (std::mem::take(&mut self.diagnostics), self.skipped.take());
        let (block, value) = self.capture(|lower| lower.without_variables(written, &Type::Unknown));
        let raised = std::mem::replace(&mut self.diagnostics, diagnostics);
        let is_sound = std::mem::replace(&mut self.skipped, skipped).is_none() && raised.is_empty();
        if self.exhausted {
            self.diagnostics.extend(raised);
        }
        if is_sound { self.evaluate(block, value).ok() } else { None }
    }

    /// Runs a block that reads nothing from outside, and gives the value that it leaves.
    pub(super) fn evaluate(&mut self, block: Block, value: Value<'a>) -> Result<Value<'a>, Option<Diagnostic>> {
        match value {
            Value::Unknown => return Err(None),
            Value::Series(_) => return Ok(value),
            _ if block.is_empty() && !matches!(value, Value::Scalar(Operand::Slot(_), _)) => return Ok(value),
            _ => {}
        }
        self.program.body = block;
        let mut machine = Machine::new(&self.program);
        let blamed = match machine.run() {
            Ok(Halt::End) => None,
            Err(Fault::Mistake(complaint)) => Some(Some(complaint)),
            _ => Some(machine.busiest_loop().map(|complaint| complaint.0)),
        };
        if let Some(complaint) = blamed {
            return Err(complaint.map(|number| machine.diagnostic(&self.program.complaints[number as usize])));
        }
        match value {
            Value::Scalar(operand, ty) => {
                Ok(Value::Scalar(Operand::from_bits(machine.read(operand), self.kind(operand)), ty))
            }
            Value::Place(Place { slots, index, ty }) => {
                let rows: Vec<_> =
                    slots.iter().map(|&slot| (self.kind(slot.into()), machine.cells(slot).to_vec())).collect();
                let index = machine.read(index).into();
                let slots = rows.into_iter().map(|(kind, data)| self.constant_row(kind, data)).collect();
                Ok(Value::Place(Place { slots, index, ty }))
            }
            _ => Err(None),
        }
    }
}
