//! The type of each column, from its cells.

use std::collections::{BTreeMap, BTreeSet};

use minmaxer_answers::Member;
use minmaxer_diagnostics::{Diagnostic, listing};
use minmaxer_ir::Type;
use minmaxer_sheets::{Cell, Content};

use super::{Column, Model, TypeKind, identifier};

/// A column's type and values.
type Typed = Result<(Type, Vec<i64>), Diagnostic>;

impl Model<'_> {
    pub(super) fn type_columns(&mut self) {
        let declared = self.types.len();
        for index in 0..declared {
            let TypeKind::Table(table) = &mut self.types[index].kind else { continue };
            let mut table = std::mem::take(table);
            for column in &mut table.columns {
                let typed = if column.names_rows {
                    Ok((Type::Member(self.listed_family(index)), (1..=column.cells.len() as i64).collect()))
                } else if column.is_text() {
                    self.members_in(column, index, declared)
                } else {
                    numbers_in(column)
                };
                match typed {
                    Ok(typed) => (column.ty, column.values) = typed,
                    Err(complaint) => column.complaint = Some(complaint),
                }
            }
            self.types[index].kind = TypeKind::Table(table);
        }
    }

    fn members_in(&mut self, column: &Column, table: usize, declared: usize) -> Typed {
        column.check_unbroken()?;
        let is_named = |cell: &&Cell| !cell.text.eq_ignore_ascii_case("none");
        let named: Vec<&Cell> = column.filled().filter(is_named).collect();
        let mut words: BTreeMap<&str, usize> = BTreeMap::new();
        named.iter().for_each(|cell| *words.entry(&cell.text).or_default() += 1);
        let hits = |index: usize| {
            words
                .iter()
                .filter(|(word, _)| self.types[index].named_by(word).is_some())
                .map(|(_, cells)| cells)
                .sum::<usize>()
        };
        let likeliest = (0..declared).rev().map(|index| (hits(index), index)).max_by_key(|&(hits, _)| hits);
        let index = match likeliest {
            Some((hits, index)) if 2 * hits > named.len() => index,
            _ if named.is_empty() => return Ok((Type::None, vec![0; column.cells.len()])),
            _ => {
                let mut seen = BTreeSet::new();
                let member = |cell: &&Cell| {
                    let identifier = identifier(&cell.text);
                    seen.insert(identifier.clone()).then(|| Member::Named { identifier, title: cell.text.clone() })
                };
                let name = format!("{}.{}", self.types[table].name, column.name);
                self.add_type(&name, TypeKind::Column, named.iter().filter_map(member).collect())
            }
        };
        let info = &self.types[index];
        let mut known = BTreeMap::new();
        let value = |cell: &Cell| match *known.entry(cell.text.clone()).or_insert_with(|| info.named_by(&cell.text)) {
            Some(number) => Ok(number),
            None if cell.content == Content::Empty || !is_named(&cell) => Ok(0),
            None => Err(Diagnostic::mistake(
                cell.span,
                format!("`{}` is not a `{}`, though most of the column `{}` are", cell.text, info.name, column.name),
            )
            .hint(format!("`{}` has {}", info.name, listing(info.numbers.keys())))
            .suggest(&identifier(&cell.text), info.numbers.keys().map(String::as_str))),
        };
        Ok((Type::Member(self.listed_family(index)), column.cells.iter().map(value).collect::<Result<_, _>>()?))
    }
}

fn numbers_in(column: &Column) -> Typed {
    let has = |test: fn(&Content) -> bool| column.cells.iter().any(|cell| test(&cell.content));
    let ty = if has(|content| matches!(content, Content::Real(_))) {
        Type::Real
    } else if has(|content| matches!(content, Content::Truth(_)))
        && !has(|content| matches!(content, Content::Whole(_)))
    {
        Type::Truth
    } else {
        Type::Whole
    };
    let whole = |whole: i64| Ok(if ty == Type::Real { (whole as f64).to_bits() as i64 } else { whole });
    let value = |cell: &Cell| match &cell.content {
        Content::Empty => Ok(0),
        Content::Whole(number) => whole(*number),
        Content::Truth(truth) => whole(i64::from(*truth)),
        Content::Real(real) => Ok(real.to_bits() as i64),
        Content::Doubtful { why, hint } => Err(Diagnostic::mistake(cell.span, why).hint(hint)),
        Content::Text => {
            let wanted = if ty == Type::Truth { "yes or no" } else { "a number" };
            let message = format!("`{}` is not {wanted}, as the rest of the column `{}` is", cell.text, column.name);
            Err(Diagnostic::mistake(cell.span, message).hint(format!("write {wanted} here, or leave the cell empty")))
        }
    };
    let values = column.cells.iter().map(value).collect::<Result<_, _>>()?;
    Ok((ty, values))
}
