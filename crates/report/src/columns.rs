//! Rows of named values, which may differ in their names, set in common columns.

use std::collections::BTreeMap;

use minmaxer_answers::{Named, Value};

/// The columns' names in the order in which they first appear, and each row's cells. Arrays and records are spread.
pub(crate) fn aligned<'a, Cell: Clone>(
    rows: impl Iterator<Item = &'a [Named]>,
    cell: impl Fn(&Value) -> Cell,
    blank: Cell,
) -> (Vec<String>, Vec<Vec<Cell>>) {
    let (mut places, mut names, mut all) = (BTreeMap::new(), Vec::new(), Vec::new());
    for named in rows {
        let mut row = vec![blank.clone(); names.len()];
        for (name, value) in named.iter().flat_map(|(name, value)| value.spread(name)) {
            let place = *places.entry(name).or_insert_with_key(|name| {
                names.push(name.clone());
                row.push(blank.clone());
                row.len() - 1
            });
            row[place] = cell(value);
        }
        all.push(row);
    }
    all.iter_mut().for_each(|row| row.resize(names.len(), blank.clone()));
    (names, all)
}

/// The heading for a name of the model's, beside a table's own.
pub(crate) fn unlike(name: &str, own: &[&str]) -> String {
    if own.contains(&name) { format!("{name} (variable)") } else { name.into() }
}
