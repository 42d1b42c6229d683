//! The cells of an `.xlsx` sheet (ECMA-376, part 1, section 18.3).
//!
//! `calamine` does not say how a number is shown or which formulas lack a value, and it lays a sheet out as a full
//! rectangle. So the sheet is read here, with the walker that patching needs anyway.

mod formats;

use crate::package::{Package, unescaped};
use crate::place::MOST_ROWS;
use crate::saved::{Saved, SavedSheet, sums_above};
use crate::xml::{Tag, Xml};
use crate::{Area, Content, Origin, Place};
use formats::Shown;

pub(crate) fn read(package: &Package<'_>, sheet: &str, saved: &mut SavedSheet) -> Result<(), String> {
    let part = &package.sheet(sheet).ok_or_else(|| format!("it has no sheet `{sheet}`"))?.part;
    let mut book = Book::read(package)?;
    let text = package.text(part)?;
    let (mut xml, root) = Xml::open(part, &text)?;
    while let Some(list) = xml.child(&root)? {
        let mut number = 0;
        while let Some(tag) = xml.child(&list)? {
            match (list.name(), tag.name()) {
                ("sheetData", "row") => {
                    number = row_number(&xml, &tag, number)?;
                    book.row(&mut xml, &tag, number, saved)?;
                }
                ("mergeCells", _) => saved.merged.extend(tag.get("ref").and_then(|area| Area::parse(&area))),
                _ => {}
            }
        }
    }
    // Programs that write formulas and cannot work them out save 0 for each, and ask for a recalculation.
    let stale = |cell: &Saved| cell.origin == Origin::StaleFormula;
    if saved
        .cells
        .iter()
        .all(|(_, cell)| !stale(cell) || matches!(cell.content, Content::Whole(0) | Content::Real(0.0)))
    {
        for (_, cell) in saved.cells.iter_mut().filter(|(_, cell)| stale(cell)) {
            *cell = Saved { sums_above: cell.sums_above, ..Saved::unsaved() };
        }
    }
    Ok(())
}

pub(crate) fn has_formulas(part: &str, text: &str) -> Result<bool, String> {
    let (mut xml, root) = Xml::open(part, text)?;
    while let Some(tag) = xml.descendant(&root)? {
        if tag.name() == "f" {
            return Ok(true);
        }
    }
    Ok(false)
}

/// What a cell needs from the rest of the workbook.
#[derive(Default)]
struct Book {
    texts: Vec<String>,
    /// By style.
    formats: Vec<Shown>,
    counts_from_1904: bool,
    awaits_recalculation: bool,
    /// What array formulas have filled so far. Only the first cell of each has a formula of its own.
    arrays: Vec<Area>,
}

impl Book {
    fn read(package: &Package<'_>) -> Result<Book, String> {
        let mut book = Book::default();
        let text = package.text(package.workbook_part())?;
        let (mut xml, root) = Xml::open(package.workbook_part(), &text)?;
        while let Some(tag) = xml.child(&root)? {
            book.counts_from_1904 |= tag.is_set("date1904");
            book.awaits_recalculation |= tag.is_set("fullCalcOnLoad");
        }
        if let Some(part) = package.related_part("sharedStrings") {
            let text = package.text(part)?;
            let (mut xml, root) = Xml::open(part, &text)?;
            while let Some(tag) = xml.child(&root)? {
                book.texts.push(rich_text(&mut xml, &tag)?);
            }
        }
        if let Some(part) = package.related_part("styles") {
            book.formats = formats::read(part, &package.text(part)?)?;
        }
        Ok(book)
    }

    fn row(&mut self, xml: &mut Xml<'_>, row: &Tag<'_>, number: u32, saved: &mut SavedSheet) -> Result<(), String> {
        self.arrays.retain(|area| area.last.row >= number);
        let mut place = Place { row: number, column: 0 };
        while let Some(cell) = xml.child(row)? {
            if cell.name() == "c" {
                place = cell_place(xml, &cell, place)?;
                saved.add(place, self.cell(xml, &cell, place)?)?;
            }
        }
        Ok(())
    }

    fn cell(&mut self, xml: &mut Xml<'_>, cell: &Tag<'_>, place: Place) -> Result<Saved, String> {
        let (mut value, mut formula) = (None, None);
        while let Some(tag) = xml.child(cell)? {
            match tag.name() {
                "v" => value = Some(xml.text(&tag)?),
                "is" => value = Some(rich_text(xml, &tag)?.into()),
                "f" => {
                    if tag.get("t").is_some_and(|kind| kind == "array" || kind == "dataTable") {
                        let area = tag.get("ref").and_then(|area| Area::parse(&area));
                        self.arrays.extend(area.filter(|area| area.first != area.last && area.first == place));
                    }
                    formula = Some(xml.text(&tag)?);
                }
                _ => {}
            }
        }
        let unreadable = || xml.damaged(format!("the cell {place} holds no value of its type"));
        let sums_above = formula.as_ref().is_some_and(|formula| sums_above(formula, place));
        let saved = match (cell.get("t").as_deref(), value.as_deref()) {
            (Some("inlineStr"), Some(text)) => Saved::text(text),
            (Some("str"), Some(text)) => Saved::text(&unescaped(text)),
            (_, None | Some("")) if formula.is_some() => return Ok(Saved { sums_above, ..Saved::unsaved() }),
            (_, None | Some("")) => Saved::text(""),
            (Some("s"), Some(index)) => {
                Saved::text(index.trim().parse().ok().and_then(|at: usize| self.texts.get(at)).ok_or_else(unreadable)?)
            }
            (Some("b"), Some(truth)) => Saved::truth(matches!(truth.trim(), "1" | "true")),
            (Some("e"), Some(name)) => Saved::error(name),
            (Some("d"), Some(date)) => Saved::date(date.trim_end_matches("T00:00:00").to_string()),
            (_, Some(number)) => {
                let shown = self.formats.get(cell.number("s").unwrap_or(0) as usize).copied().unwrap_or(Shown::Plain);
                let date = (shown == Shown::Date).then(|| formats::date(number, self.counts_from_1904)).flatten();
                date.map(Saved::date)
                    .or_else(|| Saved::number(number, shown == Shown::Fractions))
                    .ok_or_else(unreadable)?
            }
        };
        let origin = match formula.is_some() || self.arrays.iter().any(|area| area.contains(place)) {
            true if self.awaits_recalculation => Origin::StaleFormula,
            true => Origin::Formula,
            false => Origin::Typed,
        };
        Ok(Saved { origin, sums_above, ..saved })
    }
}

/// The runs of a text joined, without any guide to its pronunciation.
fn rich_text(xml: &mut Xml<'_>, item: &Tag<'_>) -> Result<String, String> {
    let mut text = String::new();
    while let Some(tag) = xml.descendant(item)? {
        match tag.name() {
            "t" => text += &xml.text(&tag)?,
            "rPh" => _ = xml.finish(&tag)?,
            _ => {}
        }
    }
    Ok(unescaped(&text))
}

/// A row with no number follows the one before it.
pub(crate) fn row_number(xml: &Xml<'_>, row: &Tag<'_>, previous: u32) -> Result<u32, String> {
    let number = row.number("r").unwrap_or(previous + 1);
    if number <= previous || number > MOST_ROWS {
        return Err(xml.damaged(format!("row {number} is out of place")));
    }
    Ok(number)
}

/// A cell with no address follows the one before it.
pub(crate) fn cell_place(xml: &Xml<'_>, cell: &Tag<'_>, previous: Place) -> Result<Place, String> {
    let next = Place { column: previous.column + 1, ..previous };
    let place = cell.get("r").map_or(Some(next), |address| Place::parse(&address));
    let place = place.filter(|place| place.row == previous.row && *place > previous && place.is_on_sheet());
    place.ok_or_else(|| xml.damaged(format!("a cell of row {} is out of place", previous.row)))
}
