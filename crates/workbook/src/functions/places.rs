//! Functions that are about where cells are.

use super::{Arguments, Function, failed, misfit};
use crate::address::{Area, COLUMNS, Cell, ROWS};
use crate::calculation::{Calculation, Cause, Flow, Got};
use crate::formula::Expression;
use crate::value::{Error, Value};

pub(super) fn function(name: &str) -> Option<Function> {
    Some(match name {
        "ROWS" => ("a", |_, a| Ok(f64::from(a.all[0].size().0).into())),
        "COLUMNS" => ("a", |_, a| Ok(f64::from(a.all[0].size().1).into())),
        "ROW" => ("?p", |c, a| numbered(c, a, true)),
        "COLUMN" => ("?p", |c, a| numbered(c, a, false)),
        "OFFSET" => ("pww?ww", offset),
        "INDIRECT" => ("k?w", |c, a| {
            if a.whole_or(1, 1) == 0 {
                return Err(Cause::Unsupported("`INDIRECT` with an address in the R1C1 style".into()).into());
            }
            let text = c.text(&a.all[0]);
            c.spend(100 + text.len() as u64)?;
            match Expression::parse(&text, c.book, c.frame.cell) {
                Expression::Outside => Err(Cause::Link.into()),
                place @ (Expression::Reference(_) | Expression::Name(..)) => {
                    let got = c.evaluate_unmoved(&place)?;
                    if got.areas().is_some() { Ok(got) } else { failed(Error::Reference) }
                }
                _ => failed(Error::Reference),
            }
        }),
        "ADDRESS" => ("ww?wwk", |c, a| {
            let [row, column, kind] = [0, 1, 2].map(|index| a.given(index).map_or(1, |_| a.whole_or(index, 1)));
            if a.given(3).is_some() && a.whole_or(3, 1) == 0 {
                return Err(Cause::Unsupported("`ADDRESS` in the R1C1 style".into()).into());
            } else if [(row, ROWS), (column, COLUMNS), (kind, 4)]
                .iter()
                .any(|&(own, most)| own < 1 || own > most.into())
            {
                return failed(Error::Value);
            }
            let letters = Cell { column: column as u32 - 1, ..Cell::default() }.address().replace('1', "");
            let [across, down] = [kind % 2 == 1, kind <= 2].map(|is_fixed| if is_fixed { "$" } else { "" });
            let sheet = match a.given(4).map(|sheet| c.text(sheet)) {
                Some(name) if name.chars().all(char::is_alphanumeric) => format!("{name}!"),
                Some(name) => format!("'{}'!", name.replace('\'', "''")),
                None => String::new(),
            };
            Ok(Value::text(format!("{sheet}{across}{letters}{down}{row}")).into())
        }),
        // How a file writes `@A1:A9` and `A1#`.
        "SINGLE" => ("r", |c, a| Ok(c.one(a.all[0].clone())?.into())),
        "ANCHORARRAY" => ("p", |c, a| {
            let Got::Area(area) = &a.all[0] else { return misfit(c, &a.all[0]) };
            let filled = c.book.cells.get(&area.first).and_then(|entry| entry.formula.as_ref()?.array);
            Ok(filled.map_or(Error::Reference.into(), Got::Area))
        }),
        _ => return None,
    })
}

fn numbered(c: &mut Calculation<'_>, a: &Arguments<'_>, is_down: bool) -> Flow<Got> {
    let (rows, columns) = c.frame.array.unwrap_or((1, 1));
    let area = match a.given(0) {
        None => Area { first: c.frame.cell, rows, columns },
        Some(Got::Area(area)) => c.trimmed(*area),
        Some(other) => return misfit(c, other),
    };
    let (first, size) = if is_down { (area.first.row, (area.rows, 1)) } else { (area.first.column, (1, area.columns)) };
    if !a.mode.arrays {
        return Ok(f64::from(first + 1).into());
    }
    c.tabulate(size, |_, row, column| Ok(f64::from(first + row + column + 1).into())).map(Got::Grid)
}

fn offset(c: &mut Calculation<'_>, a: &Arguments<'_>) -> Flow<Got> {
    let Got::Area(area) = &a.all[0] else { return misfit(c, &a.all[0]) };
    // A size below 0 reaches up or to the left.
    let edges = |start: u32, count: u32, index: usize, limit: u32| {
        let first = i64::from(start) + a.whole_or(index, 0);
        let size = a.given(index + 2).map_or(count.into(), |_| a.whole_or(index + 2, 0));
        let on_sheet = |edge: i64| u32::try_from(edge).ok().filter(|&edge| edge < limit && size != 0);
        on_sheet(first).zip(on_sheet(first + size - size.signum()))
    };
    let (rows, columns) =
        (edges(area.first.row, area.rows, 1, ROWS), edges(area.first.column, area.columns, 2, COLUMNS));
    let Some(((top, bottom), (left, right))) = rows.zip(columns) else { return failed(Error::Reference) };
    let corner = |row, column| Cell { row, column, ..area.first };
    Ok(Got::Area(Area::between(corner(top, left), corner(bottom, right))))
}
