//! What `--set PATH=VALUE` changes.

use minmaxer_answers::{Member, Value};
use minmaxer_diagnostics::{Diagnostic, listing};
use minmaxer_ir::{Op, Type};
use minmaxer_sheets::{Content, read_cell};
use unicode_normalization::UnicodeNormalization;

use super::{Declared, Model, TypeInfo, TypeKind, identifier};

/// What a path names. All are indexes.
pub(crate) enum Address<'a> {
    Param(&'a str),
    Cell { table: usize, column: usize, row: usize },
}

impl<'a> Model<'a> {
    pub(super) fn set(&mut self, path: &str, value: &str) -> Result<(), Diagnostic> {
        match self.address(path)? {
            Address::Param(name) => _ = self.settings.insert(name, value.to_string()),
            Address::Cell { table, column, row } => {
                let ty = &self.types[table].table().expect("it has a cell").columns[column].ty;
                let family =
                    if let Type::Member(family) = ty { Some(&self.types[family.index as usize]) } else { None };
                let is_on_sheet = self.types[table].table().is_some_and(|table| table.whereabouts.is_some());
                let bits = parse_setting(path.trim(), value, ty, family.map(|info| (info, &info.members[..])));
                let bits = bits.map_err(|refusal| match read_cell(value) {
                    Content::Real(_) if is_on_sheet && *ty == Type::Whole => {
                        refusal.hint("to allow fractions, show that column of the sheet with decimals, as in `3.0`")
                    }
                    _ => refusal,
                })?;
                if let TypeKind::Table(table) = &mut self.types[table].kind {
                    table.columns[column].values[row] = bits;
                }
            }
        }
        Ok(())
    }

    pub fn address(&self, path: &str) -> Result<Address<'a>, Diagnostic> {
        let path: String = path.trim().nfc().collect();
        let head = path.split(['.', '[']).next().unwrap_or_default();
        match self.names.get_key_value(head) {
            Some((&name, (Declared::Param(_), _))) if name == path => Ok(Address::Param(name)),
            Some((_, &(Declared::Type(index), _))) if self.types[index].table().is_some() => self.cell(index, &path),
            _ => Err(self.unknown_path(&path, head)),
        }
    }

    fn unknown_path(&self, path: &str, head: &str) -> Diagnostic {
        let names = |wanted: fn(&Self, &Declared<'a>) -> bool| {
            self.names.iter().filter(move |(_, (declared, _))| wanted(self, declared)).map(|(name, _)| *name)
        };
        let params = || names(|_, declared| matches!(declared, Declared::Param(_)));
        let tables =
            names(|model, declared| matches!(declared, Declared::Type(at) if model.types[*at].table().is_some()));
        let complaint = Diagnostic::unplaced(format!("cannot set `{path}`: the model has no such parameter"));
        if self.globals.contains_key(head) {
            return complaint
                .hint(format!("`{head}` is a variable; declare its starting value with `param` to set it"));
        }
        let hint = match params().next() {
            Some(_) => format!("its parameters are {}", listing(params())),
            None => "declare one in the model, as in `param turns = 64`".to_string(),
        };
        complaint.hint(hint).suggest(head, params().chain(tables))
    }

    /// Takes `Table.row.column` or `Table["Row"].column`.
    fn cell(&self, index: usize, path: &str) -> Result<Address<'a>, Diagnostic> {
        let info = &self.types[index];
        let table = info.table().expect("the caller checked");
        let refusal = |why: String| Diagnostic::unplaced(format!("cannot set `{path}`: {why}"));
        let Some((row, column)) = path[info.name.len()..].rsplit_once('.').filter(|(row, _)| !row.is_empty()) else {
            return Err(refusal("it is not one cell".into()).hint(format!("write `{}.ROW.COLUMN`", info.name)));
        };
        let row = row.trim_matches(['.', '[', ']', '"', '\'']);
        let by_number = || row.parse().ok().filter(|number| (1..=info.members.len() as i64).contains(number));
        let numbered = matches!(info.members.first(), Some(Member::Row(_)));
        let Some(number) = (if numbered { by_number() } else { info.named_by(row) }) else {
            let rows = listing(info.members.iter().map(|member| Value::Member(member.clone()).key()));
            return Err(refusal(format!("`{}` has no row `{row}`", info.name))
                .hint(format!("its rows are {rows}"))
                .suggest(row, info.numbers.keys().map(String::as_str)));
        };
        let Some(at) = table.column(&identifier(column)).filter(|&at| !table.columns[at].names_rows) else {
            return Err(refusal(format!("`{}` has no column `{column}` to set", info.name))
                .hint(format!("its columns are {}", listing(table.column_names())))
                .suggest(column, table.column_names()));
        };
        if let Some(complaint) = &table.columns[at].complaint {
            return Err(complaint.clone());
        }
        Ok(Address::Cell { table: index, column: at, row: number as usize - 1 })
    }
}

/// The bits of a value given for a parameter or a cell, which keeps its type.
pub(crate) fn parse_setting(
    path: &str,
    text: &str,
    ty: &Type,
    family: Option<(&TypeInfo<'_>, &[Member])>,
) -> Result<i64, Diagnostic> {
    let text = text.trim();
    let refusal = |why: &str| Diagnostic::unplaced(format!("cannot set `{path}` to `{text}`: {why}"));
    if let Some((info, members)) = family {
        let keys = || members.iter().map(|member| Value::Member(member.clone()).key());
        let bare = text.strip_prefix(&info.name).filter(|rest| rest.starts_with(['.', '('])).unwrap_or(text);
        let bare = bare.trim_matches(['.', '(', ')']);
        let by_key = || keys().zip(1..).find(|(key, _)| *key == bare.replace(' ', "")).map(|(_, number)| number);
        return info.named_by(bare).or_else(by_key).or((text == "none").then_some(0)).ok_or_else(|| {
            refusal(&format!("it must be a `{}`", info.name))
                .hint(format!("`{}` has {}", info.name, listing(keys())))
                .suggest(text, info.numbers.keys().map(String::as_str))
        });
    }
    match (ty, read_cell(text)) {
        (Type::Truth, Content::Truth(truth)) => Ok(truth.into()),
        (Type::Truth, _) => Err(refusal("it must be `true` or `false`")),
        (Type::None, _) if text == "none" => Ok(0),
        (Type::None, _) => {
            Err(refusal("it is `none` in the model, which gives it no type").hint("start it at a member"))
        }
        (_, Content::Doubtful { why, hint }) => Err(refusal(&why).hint(hint)),
        (Type::Whole, Content::Whole(whole)) => Ok(whole),
        (Type::Whole, Content::Real(real)) if real.fract() == 0.0 && real.abs() < Op::TOO_LARGE_FOR_WHOLE => {
            Ok(real as i64)
        }
        (Type::Whole, Content::Real(_)) => Err(refusal("it is a whole number in the model")
            .hint("to allow fractions, write its value there with a decimal point, as in `3.0`")),
        (Type::Real, Content::Whole(whole)) => Ok((whole as f64).to_bits() as i64),
        (Type::Real, Content::Real(real)) => Ok(real.to_bits() as i64),
        _ => Err(refusal("it must be a number")),
    }
}
