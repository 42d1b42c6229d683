//! Functions of whole arrays.

use super::{Arguments, Function, failed};
use crate::calculation::{Calculation, Flow, Got};
use crate::graph::{Number, ONE, ZERO};
use crate::value::{Error, Plain};

pub(super) fn function(name: &str) -> Option<Function> {
    Some(match name {
        "SUMPRODUCT" => ("a*a", sum_of_products),
        "MMULT" => ("aa", matrix_product),
        "TRANSPOSE" => ("a", |c, a| {
            let grid = c.grid(&a.all[0])?;
            c.tabulate((grid.columns, grid.rows), |_, row, column| Ok(grid.at(column, row).clone())).map(Got::Grid)
        }),
        "SEQUENCE" => ("w?wvv", |c, a| {
            let [rows, columns] =
                [0, 1].map(|index| a.given(index).map_or(1, |_| a.whole_or(index, 1)).min(u32::MAX.into()));
            let [start, step] = [2, 3].map(|index| a.given(index).map_or(ONE, |got| c.number(got.value())));
            if rows < 1 || columns < 1 {
                return failed(Error::Calculation);
            }
            let grid = c.tabulate((rows as u32, columns as u32), |c, row, column| {
                let rise = c.graph.multiply(step, f64::from(row * columns as u32 + column));
                Ok(c.graph.add(start, rise).into())
            });
            grid.map(Got::Grid)
        }),
        _ => return None,
    })
}

/// Whatever is not a number counts as 0.
fn sum_of_products(c: &mut Calculation<'_>, a: &Arguments<'_>) -> Flow<Got> {
    let grids = a.all.iter().map(|got| c.grid(got)).collect::<Flow<Vec<_>>>()?;
    if grids.iter().any(|grid| (grid.rows, grid.columns) != (grids[0].rows, grids[0].columns)) {
        return a.all.iter().try_fold(Got::Omitted, |_, got| super::misfit(c, got));
    }
    let mut sum = ZERO;
    for index in 0..grids[0].values.len() {
        c.spend(grids.len() as u64)?;
        let mut product = ONE;
        for grid in &grids {
            let item = c.item_in(&grid.values[index], ONE);
            let factor = item.map_or(ZERO, |item| c.graph.select(item.is_there, item.number, ZERO));
            product = c.graph.multiply(product, factor);
        }
        sum = c.graph.add(sum, product);
    }
    Ok(sum.into())
}

/// Whatever is not a number spoils it.
fn matrix_product(c: &mut Calculation<'_>, a: &Arguments<'_>) -> Flow<Got> {
    let (left, right) = (c.grid(&a.all[0])?, c.grid(&a.all[1])?);
    let [lefts, rights] = [&left, &right].map(|grid| {
        let number = |value| {
            c.pass_errors(value, ONE);
            let is_other = c.graph.is(value, |plain| !matches!(plain, Plain::Number(_) | Plain::Error(_)));
            c.fail_if(is_other, Error::Value);
            value.as_number().1
        };
        grid.values.iter().map(number).collect::<Vec<Number>>()
    });
    if left.columns != right.rows {
        return failed(Error::Value);
    }
    let grid = c.tabulate((left.rows, right.columns), |c, row, column| {
        c.spend(left.columns.into())?;
        let mut sum = ZERO;
        for index in 0..left.columns {
            let (a, b) =
                (lefts[(row * left.columns + index) as usize], rights[(index * right.columns + column) as usize]);
            let product = c.graph.multiply(a, b);
            sum = c.graph.add(sum, product);
        }
        Ok(sum.into())
    });
    grid.map(Got::Grid)
}
