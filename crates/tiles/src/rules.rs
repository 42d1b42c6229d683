//! A set of rules that is ready to run.

use std::sync::Arc;

use crate::matcher::{Matcher, Probe};
use crate::table::{Table, Test};
use crate::{Error, format, validate};

/// Loaded rules. A clone shares them, and any number of maps and threads may use them at once.
#[derive(Clone, Debug)]
pub struct Rules(pub(crate) Arc<Prepared>);

#[derive(Debug)]
pub(crate) struct Prepared {
    pub table: Table,
    /// One for each pass.
    pub matchers: Vec<Matcher>,
    /// The farthest that any test looks.
    pub reach: i32,
}

impl Rules {
    /// Reads an exported file that holds one set of rules.
    pub fn load(file: &[u8]) -> Result<Rules, Error> {
        let tables = format::read(file)?;
        match <[Table; 1]>::try_from(tables) {
            Ok([table]) => Rules::from_table(table),
            Err(tables) => Err(Error(format!("the file has several sets of rules, so name one: {}", names(&tables)))),
        }
    }

    /// Reads one set from an exported file. The export of an LDtk project has a set for each layer with rules.
    pub fn load_set(file: &[u8], name: &str) -> Result<Rules, Error> {
        let mut tables = format::read(file)?;
        match tables.iter().position(|table| table.name == name) {
            Some(found) => Rules::from_table(tables.swap_remove(found)),
            None => Err(Error(format!("the file has no set of rules named `{name}`, only {}", names(&tables)))),
        }
    }

    #[doc(hidden)]
    pub fn from_table(table: Table) -> Result<Rules, Error> {
        validate::table(&table).map_err(Error)?;
        let matchers = Matcher::for_all_passes(&table)?;
        let reach = table.tests().map(|test| test.dx.abs().max(test.dy.abs())).max().unwrap_or(0);
        Ok(Rules(Arc::new(Prepared { table, matchers, reach })))
    }

    #[doc(hidden)]
    pub fn table(&self) -> &Table {
        &self.0.table
    }

    /// In order, the rules of a pass that may match at `x` and `y` when `tests` hold at 0,0. Each of the others fails
    /// on every value that one of these tests lets through. Tests that are out of order may be overlooked.
    #[doc(hidden)]
    pub fn compatible(&self, pass: usize, (x, y): (i32, i32), tests: &[Test]) -> Vec<usize> {
        let (matcher, mut found) = (&self.0.matchers[pass], Vec::new());
        let word = |probe: &Probe| {
            let place = (y + probe.dy, x + probe.dx, probe.plane);
            let Ok(test) = tests.binary_search_by_key(&place, Test::place) else { return u64::MAX };
            let words = matcher.words[probe.start..].iter().zip(&tests[test].values);
            words.fold(0, |left, (&word, &passes)| if passes { left | word } else { left })
        };
        for stretch in &matcher.stretches {
            matcher.each_left(stretch, &word, &mut |rule| found.push(rule));
        }
        found.sort_unstable();
        found
    }

    pub fn layer_count(&self) -> usize {
        self.table().layers.len()
    }

    /// The number by which to paint on the layer of this name.
    pub fn layer(&self, name: &str) -> Option<usize> {
        self.table().layers.iter().position(|layer| layer.name == name)
    }

    /// The number to paint for a value such as `north` or `exit.west`. 0 erases, and 1 sets a layer with no values.
    pub fn value(&self, layer: usize, name: &str) -> Option<u16> {
        let values = &self.table().layers.get(layer)?.values;
        values.iter().position(|value| value == name && !name.is_empty()).map(|value| value as u16)
    }

    /// Named tiles have the ids from 0 up. Tiles from LDtk have no names.
    pub fn tile_name(&self, id: u32) -> Option<&str> {
        self.table().tile_names.get(id as usize).map(String::as_str)
    }
}

fn names(tables: &[Table]) -> String {
    tables.iter().map(|table| format!("`{}`", table.name)).collect::<Vec<_>>().join(", ")
}
