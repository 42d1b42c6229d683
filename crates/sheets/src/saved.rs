//! The filled cells of one sheet, whichever format they came from. Empty cells take no room, however far a sheet reaches.

use crate::{Area, Content, Origin, Place};

/// Far above any table of a game, and about 200 MB of cells.
pub(crate) const MOST_CELLS: usize = 2_000_000;
/// A workbook holds a text once, however many cells show it, so its size does not bound this.
const MOST_TEXT: usize = 200_000_000;

#[derive(Clone)]
pub(crate) struct Saved {
    pub text: String,
    /// `Empty` for text, which is read later by the rules for a CSV file.
    pub content: Content,
    pub origin: Origin,
    /// Whether its formula adds up, or averages, the cells above it.
    pub sums_above: bool,
}

pub(crate) struct SavedSheet {
    /// Only cells in here are kept.
    pub area: Area,
    /// By row and then by column.
    pub cells: Vec<(Place, Saved)>,
    pub merged: Vec<Area>,
    text_bytes: usize,
}

impl SavedSheet {
    pub fn new(area: Area) -> Self {
        SavedSheet { area, cells: Vec::new(), merged: Vec::new(), text_bytes: 0 }
    }

    pub fn add(&mut self, place: Place, cell: Saved) -> Result<(), String> {
        if self.area.contains(place) && !cell.text.is_empty() {
            self.text_bytes += cell.text.len();
            self.cells.push((place, cell));
        }
        let limit = match () {
            () if self.cells.len() > MOST_CELLS => "2,000,000 cells",
            () if self.text_bytes > MOST_TEXT => "200 MB of text",
            () => return Ok(()),
        };
        Err(format!("its sheet has more than {limit}, the limit for a table; pick part of it with `range`"))
    }
}

impl Saved {
    pub fn text(text: &str) -> Saved {
        Saved::new(crate::cell::trim(text).to_string(), Content::Empty)
    }

    /// Stays a word, though it may look like a number.
    pub fn date(text: String) -> Saved {
        Saved::new(text, Content::Text)
    }

    pub fn truth(truth: bool) -> Saved {
        Saved::new(truth.to_string(), Content::Truth(truth))
    }

    /// A number that is shown with decimals, or as a percentage, is a real, as it would be in a CSV file of the sheet.
    pub fn number(written: &str, shows_fractions: bool) -> Option<Saved> {
        let number = written.trim().parse::<f64>().ok().filter(|number| number.is_finite())?;
        let is_whole = !shows_fractions && number.fract() == 0.0 && number.abs() < 9e18;
        let whole = is_whole.then(|| written.trim().parse().unwrap_or(number as i64));
        Some(match whole {
            Some(whole) => Saved::new(whole.to_string(), Content::Whole(whole)),
            None => Saved::new(crate::number::plain(number), Content::Real(number + 0.0)),
        })
    }

    pub fn error(name: &str) -> Saved {
        let name = if name.starts_with('#') || name.starts_with("Err:") { name } else { "#VALUE!" };
        let why = format!("this cell shows the error `{name}`, not a value");
        let hint = "mend it in the spreadsheet, and save the workbook again".to_string();
        Saved::new(name.to_string(), Content::Doubtful { why, hint })
    }

    /// A formula whose result is not in the file.
    pub fn unsaved() -> Saved {
        let why = "this cell's formula has no saved value".to_string();
        let hint = "open the workbook in Excel or LibreOffice, recalculate it, and save it again".to_string();
        Saved { origin: Origin::Formula, ..Saved::new("=".to_string(), Content::Doubtful { why, hint }) }
    }

    fn new(text: String, content: Content) -> Saved {
        Saved { text, content, origin: Origin::Typed, sums_above: false }
    }
}

/// Whether a formula, in Excel's form or OpenDocument's, is one such as `SUM(B2:B9)` in `B10`.
pub(crate) fn sums_above(formula: &str, place: Place) -> bool {
    let formula = formula.trim_start_matches("of:").trim_start_matches('=');
    let Some((function, inside)) = formula.strip_suffix(')').and_then(|call| call.split_once('(')) else {
        return false;
    };
    if !["SUM", "SUBTOTAL", "AVERAGE"].iter().any(|name| function.eq_ignore_ascii_case(name)) || inside.contains('(') {
        return false;
    }
    let cells =
        if function.len() == "SUBTOTAL".len() { inside.rsplit([',', ';']).next().unwrap_or("") } else { inside };
    // The row of totals of one of Excel's own tables has `SUBTOTAL(109,Units[cost])`.
    if cells.len() < inside.len() && cells.ends_with(']') && !cells.contains(['@', '#', ':']) {
        return true;
    }
    let is_above = |area: Area| {
        (area.first.column, area.last.column) == (place.column, place.column)
            && area.first.row < area.last.row
            && area.last.row < place.row
    };
    Area::parse(&cells.replace(['[', ']', '.'], "")).is_some_and(is_above)
}
