//! Which formulas a change to some cells may reach. All others keep their saved values, and are never worked out.

use std::collections::{BTreeSet, HashMap};

use crate::address::{Area, Cell, ROWS};
use crate::book::Book;
use crate::formula::{Expression, stretches};

/// An area with more columns than this is listed once for its sheet, and not under each column.
const WIDEST_LISTED: u32 = 8;
/// A formula that takes more than this, with its names written out, is taken to read anything.
const MOST_PARTS: usize = 20_000;

/// The cells that may change with `changed`, which are among them.
pub(crate) fn reached(book: &Book, changed: impl IntoIterator<Item = Cell>) -> BTreeSet<Cell> {
    let mut pending: Vec<Cell> = changed.into_iter().collect();
    let mut readers: HashMap<Area, Vec<Cell>> = HashMap::new();
    // By sheet, column and order of height, so that only areas that start near a cell are looked at.
    let mut areas: HashMap<(u32, Option<u32>, u32), BTreeSet<Area>> = HashMap::new();
    for (cell, formula) in book.formulas() {
        if formula.array.is_some() && cell != formula.origin {
            readers.entry(formula.origin.into()).or_default().push(cell);
            continue;
        }
        let mut read = Vec::new();
        if !mentions(book, &formula.expression, formula.origin, cell, &mut read) {
            pending.push(cell);
            continue;
        }
        for area in read {
            let own = readers.entry(area).or_default();
            let mut list =
                |column| _ = areas.entry((area.first.sheet, column, area.rows.ilog2())).or_default().insert(area);
            if own.is_empty() && area.columns > WIDEST_LISTED {
                list(None);
            } else if own.is_empty() && area.count() > 1 {
                (area.first.column..=area.last().column).map(Some).for_each(list);
            }
            own.push(cell);
        }
    }
    let mut reached = BTreeSet::new();
    while let Some(cell) = pending.pop() {
        if !reached.insert(cell) {
            continue;
        }
        pending.extend(readers.remove(&cell.into()).into_iter().flatten());
        for (column, order) in (0..=ROWS.ilog2()).flat_map(|order| [(None, order), (Some(cell.column), order)]) {
            let Some(set) = areas.get_mut(&(cell.sheet, column, order)) else { continue };
            let from = |row: u32| Area::from(Cell { row, column: 0, ..cell });
            let near = from(cell.row.saturating_sub(2 << order))..from(cell.row + 1);
            for area in set.extract_if(near, |area| area.contains(cell)) {
                pending.extend(readers.remove(&area).into_iter().flatten());
            }
        }
    }
    reached
}

/// Lists the areas that a formula reads. Returns false if it may read others too.
fn mentions(book: &Book, whole: &Expression, origin: Cell, cell: Cell, read: &mut Vec<Area>) -> bool {
    let mut parts = vec![(whole, origin)];
    for _ in 0..MOST_PARTS {
        let Some((part, origin)) = parts.pop() else { return true };
        match part {
            Expression::Reference(reference) => read.push(reference.area(origin, cell)),
            Expression::Stack(references) => read.extend(references.iter().map(|each| each.area(origin, cell))),
            Expression::Name(sheet, name) => {
                parts.extend(
                    book.name(sheet.unwrap_or(cell.sheet), name).map(|name| (&name.expression, Cell::default())),
                );
            }
            Expression::Unsupported(_) => return false,
            _ if part.is_roving() => return false,
            Expression::Call(name, arguments) => {
                if let (true, [tested, _, summed]) = (stretches(name), &arguments[..]) {
                    let [Some(tested), Some(summed)] = [tested, summed].map(|range| range.area(book, origin, cell))
                    else {
                        return false;
                    };
                    read.push(Area { first: summed.first, ..tested });
                }
                // A function that the workbook defines.
                let defined = book.name(cell.sheet, &name.to_lowercase());
                parts.extend(defined.map(|name| (&name.expression, Cell::default())));
            }
            _ => {}
        }
        parts.extend(part.parts().map(|inner| (inner, origin)));
    }
    false
}
