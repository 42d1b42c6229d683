//! Where a cell is on a sheet.

use std::fmt;

/// Excel's limits, which LibreOffice shares.
pub(crate) const MOST_ROWS: u32 = 1_048_576;
pub(crate) const MOST_COLUMNS: u32 = 16_384;

/// Both count from 1, so `B7` is row 7 and column 2. Places order by row and then by column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub row: u32,
    pub column: u32,
}

impl Place {
    /// Reads `B7`, `b7` or `$B$7`.
    pub fn parse(text: &str) -> Option<Place> {
        let text = text.strip_prefix('$').unwrap_or(text);
        let (letters, digits) = text.split_at(text.find(|letter: char| !letter.is_ascii_alphabetic())?);
        Some(Place { row: row_number(digits)?, column: column_number(letters)? })
    }

    pub(crate) fn is_on_sheet(self) -> bool {
        (1..=MOST_ROWS).contains(&self.row) && (1..=MOST_COLUMNS).contains(&self.column)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut letters, mut rest) = (String::new(), self.column);
        while rest > 0 {
            letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
            rest = (rest - 1) / 26;
        }
        write!(out, "{letters}{}", self.row)
    }
}

/// A rectangle of cells, from its top left to its bottom right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub first: Place,
    pub last: Place,
}

impl Area {
    pub(crate) const WHOLE_SHEET: Area =
        Area { first: Place { row: 1, column: 1 }, last: Place { row: MOST_ROWS, column: MOST_COLUMNS } };

    /// Reads `A3:F20` or one cell. In `A:F`, `A3:F` and `3:20`, the open sides reach to the edge of the sheet.
    pub fn parse(text: &str) -> Option<Area> {
        let Some((one, other)) = text.split_once(':') else {
            return Place::parse(text.trim()).map(|place| Area { first: place, last: place });
        };
        let corner = |text: &str, edge: Place| {
            let column =
                || column_number(text.strip_prefix('$').unwrap_or(text)).map(|column| Place { column, ..edge });
            Place::parse(text).or_else(column).or_else(|| row_number(text).map(|row| Place { row, ..edge }))
        };
        let one = corner(one.trim(), Area::WHOLE_SHEET.first)?;
        let other = corner(other.trim(), Area::WHOLE_SHEET.last)?;
        Some(Area { first: one, last: one }.including(other))
    }

    pub fn contains(self, place: Place) -> bool {
        self.including(place) == self
    }

    pub(crate) fn is_wide(self) -> bool {
        self.last.column > self.first.column
    }

    pub(crate) fn including(self, place: Place) -> Area {
        Area {
            first: Place { row: self.first.row.min(place.row), column: self.first.column.min(place.column) },
            last: Place { row: self.last.row.max(place.row), column: self.last.column.max(place.column) },
        }
    }
}

impl fmt::Display for Area {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.first, self.last)
    }
}

fn column_number(letters: &str) -> Option<u32> {
    if letters.len() > 3 || !letters.bytes().all(|letter| letter.is_ascii_alphabetic()) {
        return None;
    }
    let number = letters.bytes().fold(0, |number, letter| 26 * number + u32::from(letter.to_ascii_uppercase() - b'@'));
    (1..=MOST_COLUMNS).contains(&number).then_some(number)
}

fn row_number(digits: &str) -> Option<u32> {
    let digits = digits.strip_prefix('$').unwrap_or(digits);
    digits.parse().ok().filter(|row| (1..=MOST_ROWS).contains(row) && !digits.starts_with('+'))
}
