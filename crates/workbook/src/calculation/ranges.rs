//! What a part of a formula gives: a value, an array or cells. And how each is read as the others.

use std::rc::Rc;

use super::{Calculation, Cause, Flow};
use crate::address::{Area, COLUMNS, Cell, ROWS};
use crate::graph::{Comparison, Number, ZERO};
use crate::value::{Error, Plain, Value};

const MOST_IN_GRID: u64 = 4_000_000;

#[derive(Clone, Debug)]
pub(crate) enum Got {
    One(Value),
    Omitted,
    Grid(Rc<Grid>),
    Area(Area),
    Areas(Vec<Area>),
    /// The decisions settle which. Exactly one truth holds, and no option is itself of this kind.
    Either(Vec<(Number, Got)>),
    /// A condition written as `">" & B2`, which cannot become a text while B2 is open.
    Compared(Comparison, Value),
}

/// Never empty.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub rows: u32,
    pub columns: u32,
    /// Row by row.
    pub values: Vec<Value>,
}

impl<T: Into<Value>> From<T> for Got {
    fn from(value: T) -> Self {
        Got::One(value.into())
    }
}

impl Grid {
    pub fn of(value: Value) -> Grid {
        Grid { rows: 1, columns: 1, values: vec![value] }
    }

    pub fn at(&self, row: u32, column: u32) -> &Value {
        &self.values[(row * self.columns + column) as usize]
    }

    /// As in a larger array: a single row or column repeats, and what is still missing is `#N/A`.
    pub fn spread(&self, row: u32, column: u32) -> Value {
        let (row, column) = (if self.rows == 1 { 0 } else { row }, if self.columns == 1 { 0 } else { column });
        if row < self.rows && column < self.columns { self.at(row, column).clone() } else { Error::Missing.into() }
    }
}

impl Got {
    /// In rows and columns.
    pub fn size(&self) -> (u32, u32) {
        match self {
            Got::Grid(grid) => (grid.rows, grid.columns),
            Got::Area(area) => (area.rows, area.columns),
            Got::Either(options) => {
                options.iter().map(|(_, got)| got.size()).fold((1, 1), |a, b| (a.0.max(b.0), a.1.max(b.1)))
            }
            _ => (1, 1),
        }
    }

    /// Whether it is this large whatever is decided, or else an error value.
    pub fn fills(&self, size: (u32, u32)) -> bool {
        match self {
            Got::Either(options) => options.iter().all(|(_, got)| got.fills(size)),
            Got::One(value) if value.cases().all(|(_, plain)| matches!(plain, Plain::Error(_))) => true,
            other => other.size() == size,
        }
    }

    /// A rectangle that lies within it.
    pub fn part(&self, (row, column): (u32, u32), (rows, columns): (u32, u32)) -> Got {
        match self {
            Got::Area(area) => Got::Area(Area { first: area.at(row, column), rows, columns }),
            Got::Grid(grid) => {
                let line = |row| (column..column + columns).map(move |column| grid.at(row, column).clone());
                Got::Grid(Rc::new(Grid { rows, columns, values: (row..row + rows).flat_map(line).collect() }))
            }
            other => other.clone(),
        }
    }
}

impl Calculation<'_> {
    /// The one of `options` whose truth holds.
    pub fn either(&mut self, options: Vec<(Number, Got)>) -> Got {
        let (mut values, mut others) = (Vec::new(), Vec::new());
        for (outer, got) in options.into_iter().filter(|(holds, _)| *holds != ZERO) {
            match got {
                Got::One(value) => values.push((outer, value)),
                Got::Either(inner) => {
                    others.extend(inner.into_iter().map(|(holds, got)| (self.graph.both(outer, holds), got)));
                }
                other => others.push((outer, other)),
            }
        }
        match (values.len(), others.len()) {
            (_, 0) => Got::One(self.graph.one_of(values)),
            (0, 1) => others.remove(0).1,
            _ => Got::Either(
                others.into_iter().chain(values.into_iter().map(|(holds, one)| (holds, one.into()))).collect(),
            ),
        }
    }

    /// Where one value is wanted. Of a row or column of cells, that is the one in line with the formula.
    pub fn one(&mut self, got: Got) -> Flow<Value> {
        Ok(match got {
            Got::One(value) | Got::Compared(_, value) => value,
            Got::Omitted => crate::value::BLANK,
            Got::Grid(grid) => grid.values[0].clone(),
            Got::Area(area) => {
                let Cell { row, column, .. } = self.frame.cell;
                let row = if area.rows == 1 { area.first.row } else { row };
                let cell =
                    Cell { row, column: if area.columns == 1 { area.first.column } else { column }, ..area.first };
                if area.contains(cell) { self.cell(cell)? } else { Error::Value.into() }
            }
            Got::Areas(_) => Error::Value.into(),
            Got::Either(options) => {
                let values =
                    options.into_iter().map(|(holds, got)| Ok((holds, self.one(got)?))).collect::<Flow<_>>()?;
                self.graph.one_of(values)
            }
        })
    }

    /// Whole rows and columns end where the largest sheet does, so that those of two sheets still match.
    pub fn trimmed(&self, area: Area) -> Area {
        let most = |pick: fn(&(u32, u32)) -> u32| self.extents.iter().map(pick).max().unwrap_or(1);
        let rows = if area.rows == ROWS { most(|extent| extent.0) } else { area.rows };
        Area { rows, columns: if area.columns == COLUMNS { most(|extent| extent.1) } else { area.columns }, ..area }
    }

    /// From the corner of a sheet to the last row and column that hold anything.
    pub(super) fn used(&self, sheet: u32) -> Area {
        let (rows, columns) = self.extents[sheet as usize];
        Area { first: Cell { sheet, row: 0, column: 0 }, rows, columns }
    }

    pub fn grid(&mut self, got: &Got) -> Flow<Rc<Grid>> {
        match got {
            Got::Grid(grid) => Ok(grid.clone()),
            Got::Area(area) => {
                let area = self.trimmed(*area);
                self.tabulate((area.rows, area.columns), |calculation, row, column| {
                    calculation.cell(area.at(row, column))
                })
            }
            Got::Either(options) => {
                let grids: Vec<_> =
                    options.iter().map(|(holds, got)| Ok((*holds, self.grid(got)?))).collect::<Flow<_>>()?;
                let size =
                    grids.iter().fold((1, 1), |size, (_, grid)| (grid.rows.max(size.0), grid.columns.max(size.1)));
                if grids.iter().any(|(_, grid)| grid.values.len() > 1 && (grid.rows, grid.columns) != size)
                    || options
                        .iter()
                        .any(|(_, got)| matches!(got, Got::Area(area) if area.count() == 1 && size != (1, 1)))
                {
                    return Err(Cause::Unsupported("an array whose size depends on the decisions".into()).into());
                }
                self.tabulate(size, |calculation, row, column| {
                    calculation.spend(grids.len() as u64)?;
                    Ok(calculation
                        .graph
                        .one_of(grids.iter().map(|(holds, grid)| (*holds, grid.spread(row, column))).collect()))
                })
            }
            other => Ok(Rc::new(Grid::of(self.one(other.clone())?))),
        }
    }

    pub fn tabulate(
        &mut self,
        (rows, columns): (u32, u32),
        mut value: impl FnMut(&mut Self, u32, u32) -> Flow<Value>,
    ) -> Flow<Rc<Grid>> {
        if u64::from(rows) * u64::from(columns) > MOST_IN_GRID {
            return Err(Cause::TooLarge.into());
        }
        let mut values = Vec::with_capacity((rows * columns) as usize);
        for index in 0..rows * columns {
            self.spend(1)?;
            values.push(value(self, index / columns, index % columns)?);
        }
        Ok(Rc::new(Grid { rows, columns, values }))
    }

    /// But for the empty ones past the end of a sheet.
    pub fn cells_in(&self, area: Area) -> impl Iterator<Item = Cell> + use<> {
        area.overlap(self.used(area.first.sheet)).unwrap_or(Area { rows: 0, ..area }).cells()
    }

    /// Shows each value in turn, but for the empty cells past the end of a sheet.
    pub fn each_in(&mut self, got: &Got, see: &mut impl FnMut(&mut Self, &Value)) -> Flow<()> {
        match got {
            Got::Area(area) => {
                for cell in self.cells_in(*area) {
                    let value = self.cell(cell)?;
                    see(self, &value);
                }
            }
            Got::Areas(areas) => areas.iter().try_for_each(|area| self.each_in(&Got::Area(*area), see))?,
            Got::Either(options) => options.iter().try_for_each(|(_, got)| self.each_in(got, see))?,
            other => {
                let grid = self.grid(other)?;
                self.spend(grid.values.len() as u64)?;
                grid.values.iter().for_each(|value| see(self, value));
            }
        }
        Ok(())
    }

    /// One value of an array or of cells, with nothing else read.
    #[inline(always)]
    pub fn item(&mut self, got: &Got, row: u32, column: u32) -> Flow<Value> {
        match got {
            Got::Area(area) => self.cell(area.at(row, column)),
            Got::Grid(grid) => Ok(grid.at(row, column).clone()),
            other => self.one(other.clone()),
        }
    }
}
