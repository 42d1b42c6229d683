//! Cells and rectangles of cells, and their addresses. Rows and columns count from 0.

pub(crate) const ROWS: u32 = 1_048_576;
pub(crate) const COLUMNS: u32 = 16_384;

/// Ordered as a sheet is read: row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Cell {
    pub sheet: u32,
    pub row: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Area {
    pub first: Cell,
    pub rows: u32,
    pub columns: u32,
}

impl Cell {
    /// Reads an address such as `B7` or `$B$7`.
    pub fn parse(sheet: u32, address: &str) -> Option<Cell> {
        let address = address.replace('$', "");
        let (letters, digits) = address.split_at(address.find(|letter: char| !letter.is_ascii_alphabetic())?);
        if !(1..=3).contains(&letters.len()) {
            return None;
        }
        let column = letters.bytes().fold(0, |sum, letter| sum * 26 + u32::from(letter.to_ascii_uppercase() - b'@'));
        let row = digits.parse::<u32>().ok().filter(|row| (1..=ROWS).contains(row))?;
        (column <= COLUMNS).then(|| Cell { sheet, row: row - 1, column: column - 1 })
    }

    /// Without the sheet.
    pub fn address(self) -> String {
        let (mut letters, mut rest) = (String::new(), self.column + 1);
        while rest > 0 {
            letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
            rest = (rest - 1) / 26;
        }
        format!("{letters}{}", self.row + 1)
    }
}

impl From<Cell> for Area {
    fn from(first: Cell) -> Area {
        Area { first, rows: 1, columns: 1 }
    }
}

impl Area {
    /// The least area that holds two cells of one sheet.
    pub fn between(one: Cell, other: Cell) -> Area {
        let first = Cell { row: one.row.min(other.row), column: one.column.min(other.column), ..one };
        Area { first, rows: one.row.abs_diff(other.row) + 1, columns: one.column.abs_diff(other.column) + 1 }
    }

    /// Reads `B7` or `B7:C9`.
    pub fn parse(sheet: u32, address: &str) -> Option<Area> {
        let (first, last) = address.split_once(':').unwrap_or((address, address));
        Some(Area::between(Cell::parse(sheet, first)?, Cell::parse(sheet, last)?))
    }

    /// Without the sheet.
    pub fn address(self) -> String {
        if self.count() == 1 {
            return self.first.address();
        }
        format!("{}:{}", self.first.address(), self.last().address())
    }

    pub fn at(self, row: u32, column: u32) -> Cell {
        Cell { row: self.first.row + row, column: self.first.column + column, ..self.first }
    }

    pub fn last(self) -> Cell {
        self.at(self.rows - 1, self.columns - 1)
    }

    pub fn count(self) -> u64 {
        u64::from(self.rows) * u64::from(self.columns)
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(move |row| (0..self.columns).map(move |column| self.at(row, column)))
    }

    pub fn contains(self, cell: Cell) -> bool {
        self.overlap(cell.into()).is_some()
    }

    pub fn overlap(self, other: Area) -> Option<Area> {
        let (first, last) = (self.first, self.last());
        let first = Cell { row: first.row.max(other.first.row), column: first.column.max(other.first.column), ..first };
        let last = Cell { row: last.row.min(other.last().row), column: last.column.min(other.last().column), ..last };
        let is_any = first.sheet == other.first.sheet && first.row <= last.row && first.column <= last.column;
        is_any.then(|| Area::between(first, last))
    }

    /// The least area that holds both.
    pub fn hull(self, other: Area) -> Area {
        let (first, last) = (Area::between(self.first, other.first), Area::between(self.last(), other.last()));
        Area::between(first.first, last.last())
    }
}
