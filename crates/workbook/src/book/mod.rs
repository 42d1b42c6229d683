//! A workbook as it was saved: its values, formulas, names and tables.

mod cells;
mod reading;
mod tags;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::address::{Area, Cell};
use crate::formula::Expression;
use crate::value::Plain;

#[derive(Debug, Default)]
pub struct Book {
    /// In the workbook's order. The saved values of linked workbooks follow, under names such as `[1]Prices`.
    pub(crate) sheets: Vec<String>,
    /// How many sheets are the workbook's own.
    pub(crate) own_sheets: usize,
    /// The sheet that was in view.
    pub(crate) active: u32,
    pub(crate) cells: BTreeMap<Cell, Entry>,
    /// By the name in lower case, and its sheet unless it is the whole workbook's.
    pub(crate) names: BTreeMap<String, BTreeMap<Option<u32>, Name>>,
    /// Whether it asks to be worked out on opening, as one does that a script wrote. Its saved results mean little.
    pub(crate) is_stale: bool,
    /// Whether Excel rounds each of its cells to the digits that it shows.
    pub(crate) rounds_as_shown: bool,
    /// By sheet and row. Where a sheet has a filter, Excel takes all its hidden rows to be filtered out.
    pub(crate) hidden_rows: HashSet<(u32, u32)>,
    pub(crate) filtered_sheets: HashSet<u32>,
    sheet_numbers: HashMap<String, u32>,
    tables: HashMap<String, Table>,
}

#[derive(Debug, Default)]
pub(crate) struct Entry {
    pub saved: Option<Plain>,
    pub formula: Option<Arc<Formula>>,
}

/// The cells of a shared formula or of an array formula all have the same one.
#[derive(Debug)]
pub(crate) struct Formula {
    pub expression: Expression,
    pub text: String,
    /// The cell that the text was written for.
    pub origin: Cell,
    /// The cells that an array formula fills.
    pub array: Option<Area>,
    /// Whether that array takes as many cells as it needs. Otherwise it is cut or padded to fit them.
    pub spills: bool,
}

#[derive(Debug)]
pub(crate) struct Name {
    pub spelling: String,
    pub text: String,
    /// As if written for A1.
    pub expression: Expression,
    pub is_hidden: bool,
}

#[derive(Debug)]
pub(crate) struct Table {
    pub area: Area,
    /// How many rows of each it has: 0 or 1.
    pub headers: u32,
    pub totals: u32,
    pub columns: Vec<String>,
}

impl Book {
    pub(crate) fn sheet_named(&self, name: &str) -> Option<u32> {
        self.sheet_numbers.get(&name.to_lowercase()).copied()
    }

    pub(crate) fn table_named(&self, name: &str) -> Option<&Table> {
        self.tables.get(&name.to_lowercase())
    }

    /// What a name in lower case means on a sheet.
    pub(crate) fn name(&self, sheet: u32, name: &str) -> Option<&Name> {
        let meanings = self.names.get(name)?;
        meanings.get(&Some(sheet)).or_else(|| meanings.get(&None))
    }

    /// The names that a person made, as seen from a sheet.
    pub(crate) fn own_names(&self, sheet: u32) -> impl Iterator<Item = &Name> {
        let is_own = |name: &&String| !["solver_", "opensolver", "_xl"].iter().any(|start| name.starts_with(start));
        self.names.keys().filter(is_own).filter_map(move |name| self.name(sheet, name)).filter(|name| !name.is_hidden)
    }

    pub(crate) fn formulas(&self) -> impl Iterator<Item = (Cell, &Formula)> {
        self.cells.iter().filter_map(|(&cell, entry)| Some((cell, &**entry.formula.as_ref()?)))
    }

    pub(crate) fn saved(&self, cell: Cell) -> Option<&Plain> {
        self.cells.get(&cell)?.saved.as_ref()
    }

    /// As a formula on the sheet `home` would write it.
    pub(crate) fn address(&self, area: impl Into<Area>, home: u32) -> String {
        let area = area.into();
        let name = &self.sheets[area.first.sheet as usize];
        if area.first.sheet == home {
            area.address()
        } else if name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
            format!("{name}!{}", area.address())
        } else {
            format!("'{}'!{}", name.replace('\'', "''"), area.address())
        }
    }
}
