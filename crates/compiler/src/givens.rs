//! The given numbers of a model, which are its parameters and the cells of its tables, and where each is written.

use minmaxer_answers::{Member, Named, Value};
use minmaxer_diagnostics::{Diagnostic, Span};
use minmaxer_ir::{Program, Type};
use minmaxer_sheets::rewrite::Spot;
use minmaxer_sheets::{Origin, Place, place_of};
use minmaxer_syntax::tree::{Item, TableSource};

use crate::data::{Address, Declared, Model};
use crate::loading::Files;

/// All that is given, once the request has changed it.
#[derive(Debug)]
pub struct Givens {
    /// Each column of each table, as `Card.cost`, and each parameter as a column of one.
    pub columns: Vec<(String, Vec<Value>)>,
    /// What the request sets, in its order.
    pub set: Vec<Given>,
}

#[derive(Debug)]
pub struct Given {
    pub value: Value,
    /// The name of its type, if it is a member.
    pub family: Option<String>,
    /// The file's name among the sources.
    pub file: String,
    /// What is written there now.
    pub old: String,
    pub home: Home,
}

#[derive(Debug, PartialEq)]
pub enum Home {
    Text(Spot),
    Sheet { sheet: String, place: Place, is_formula: bool },
}

/// Each `param` with its type and its bits, in the order of the model.
pub(crate) type Settled = Vec<(String, Type, i64)>;

pub(crate) struct Surveyor<'a> {
    pub files: &'a Files,
    pub model: &'a Model<'a>,
    pub program: &'a Program,
    pub sources: &'a minmaxer_diagnostics::Sources,
    pub settled: &'a Settled,
}

impl Surveyor<'_> {
    /// Every `param`, and then each cell that is set.
    pub fn parameters(&self, set: &[(String, String)]) -> Vec<Named> {
        let params = self.settled.iter().map(|(name, ty, bits)| (name.clone(), self.value(ty, *bits)));
        let cells = set.iter().filter_map(|(path, _)| match self.model.address(path) {
            Ok(Address::Cell { table, column, row }) => {
                let column = &self.model.types[table].table()?.columns[column];
                Some((path.clone(), self.value(&column.ty, column.values[row])))
            }
            _ => None,
        });
        params.chain(cells).collect()
    }

    pub fn givens(&self, set: &[(String, String)]) -> Result<Givens, Diagnostic> {
        let mut columns: Vec<_> = self.parameters(&[]).into_iter().map(|(name, value)| (name, vec![value])).collect();
        for info in &self.model.types {
            for column in info.table().iter().flat_map(|table| &table.columns) {
                let values = column.values.iter().map(|&bits| self.value(&column.ty, bits));
                columns.push((format!("{}.{}", info.name, column.name), values.collect()));
            }
        }
        let given = |(path, _): &(String, String)| {
            let given = self.given(self.model.address(path)?);
            given.ok_or_else(|| {
                Diagnostic::unplaced(format!("cannot find where `{path}` is written"))
                    .hint("if an `extend` leaves its row out, add the row there")
            })
        };
        Ok(Givens { columns, set: set.iter().map(given).collect::<Result<_, _>>()? })
    }

    fn given(&self, address: Address<'_>) -> Option<Given> {
        let (ty, bits, span, old, home) = match address {
            Address::Param(name) => {
                let (_, ty, bits) = self.settled.iter().find(|(own, ..)| own == name)?;
                let (Declared::Param(written), _) = self.model.names.get(name)? else { return None };
                let span = written.span;
                (ty, *bits, span, self.sources.text(span), Home::Text(Spot::Expression(span.range())))
            }
            Address::Cell { table, column: at, row } => {
                let info = &self.model.types[table];
                let column = &info.table()?.columns[at];
                let cell = &column.cells[row];
                let (declared, at, line) = match &column.extension {
                    Some(extension) => (extension.declared, extension.column, extension.rows[row]? + 1),
                    None => (self.model.names.get(info.name.as_str())?.1, at, row + 1),
                };
                let home = if let Some(used) = self.files.sheets.get(&cell.span.file) {
                    let is_formula = cell.origin != Origin::Typed;
                    Home::Sheet { sheet: used.sheet.clone(), place: place_of(cell.span), is_formula }
                } else if self.is_inline(declared) {
                    let beyond = (at + 1).saturating_sub(self.files.grids[&declared][line].len());
                    Home::Text(Spot::Inline { cell: cell.span.range(), beyond })
                } else {
                    Home::Text(Spot::Csv { cell: cell.span.range(), heading: column.header.range() })
                };
                (&column.ty, column.values[row], cell.span, cell.text.as_str(), home)
            }
        };
        Some(Given {
            value: self.value(ty, bits),
            family: self.family(ty),
            file: self.sources.file(span.file).name.clone(),
            old: old.to_string(),
            home,
        })
    }

    fn is_inline(&self, table: Span) -> bool {
        let is_it = |item: &Item| match item {
            Item::Table { name, source } | Item::Extend { name, source } => {
                name.span == table && matches!(source, TableSource::Inline(_))
            }
            _ => false,
        };
        self.files.items.iter().any(is_it)
    }

    pub fn family(&self, ty: &Type) -> Option<String> {
        let Type::Member(family) = ty else { return None };
        Some(self.program.families.get(family.index as usize)?.name.clone())
    }

    pub fn value(&self, ty: &Type, bits: i64) -> Value {
        match ty {
            Type::Whole => Value::Whole(bits),
            Type::Real => Value::Real(f64::from_bits(bits as u64)),
            Type::Truth => Value::Truth(bits != 0),
            Type::Member(family) if bits > 0 => {
                let members: &[Member] = &self.program.families[family.index as usize].members;
                members.get(bits as usize - 1).cloned().map_or(Value::None, Value::Member)
            }
            _ => Value::None,
        }
    }
}
