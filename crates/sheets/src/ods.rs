//! The cells of an `.ods` sheet (OpenDocument 1.3, part 3, section 9).
//!
//! Equal rows and cells are written once with a count, and a sheet often ends in a million empty rows.

use std::collections::BTreeSet;

use crate::archive::{Archive, PASSWORD};
use crate::place::{MOST_COLUMNS, MOST_ROWS};
use crate::saved::{Saved, SavedSheet, sums_above};
use crate::xml::{Step, Tag, Xml};
use crate::{Area, Origin, Place};

pub(crate) const CONTENT: &str = "content.xml";
const MANIFEST: &str = "META-INF/manifest.xml";

pub(crate) fn is_ods(archive: &Archive<'_>) -> bool {
    archive.has(CONTENT) || archive.has(MANIFEST)
}

pub(crate) fn content(archive: &Archive<'_>) -> Result<String, String> {
    if archive.has(MANIFEST) && archive.text(MANIFEST)?.contains("encryption-data") {
        return Err(PASSWORD.to_string());
    }
    archive.text(CONTENT)
}

/// Each name, and whether the sheet is hidden.
pub(crate) fn sheets(text: &str) -> Result<Vec<(String, bool)>, String> {
    let (mut xml, root) = Xml::open(CONTENT, text)?;
    let (mut style, mut hiding, mut sheets) = (String::new(), BTreeSet::new(), Vec::new());
    while let Some(tag) = xml.descendant(&root)? {
        match tag.name() {
            "style" => style = tag.get("name").unwrap_or_default().into(),
            "table-properties" if tag.get("display").as_deref() == Some("false") => _ = hiding.insert(style.clone()),
            "table" => {
                let is_hidden = tag.get("style-name").is_some_and(|style| hiding.contains(&*style));
                sheets.push((tag.get("name").unwrap_or_default().into(), is_hidden));
                xml.finish(&tag)?;
            }
            _ => {}
        }
    }
    Ok(sheets)
}

/// The walker, just inside the sheet of this name.
pub(crate) fn enter<'a>(text: &'a str, sheet: &str) -> Result<(Xml<'a>, Tag<'a>), String> {
    let (mut xml, root) = Xml::open(CONTENT, text)?;
    while let Some(tag) = xml.descendant(&root)? {
        if tag.name() == "table" && tag.get("name").as_deref() == Some(sheet) {
            return Ok((xml, tag));
        }
    }
    Err(format!("it has no sheet `{sheet}`"))
}

/// How many rows or cells a tag stands for.
pub(crate) fn repeats(tag: &Tag<'_>) -> u32 {
    let name = if tag.name() == "table-row" { "number-rows-repeated" } else { "number-columns-repeated" };
    tag.number(name).unwrap_or(1).max(1)
}

pub(crate) fn read(text: &str, sheet: &str, saved: &mut SavedSheet) -> Result<(), String> {
    let (mut xml, table) = enter(text, sheet)?;
    let mut first_row = 1u32;
    while let Some(row) = xml.descendant(&table)? {
        if row.name() != "table-row" {
            continue;
        }
        let cells = filled_cells(&mut xml, &row, first_row, saved)?;
        let next_row = first_row.saturating_add(repeats(&row));
        if !cells.is_empty() {
            if next_row - 1 > MOST_ROWS {
                return Err(format!("its sheet `{sheet}` has more than 1,048,576 rows"));
            }
            for row in first_row.max(saved.area.first.row)..next_row.min(saved.area.last.row + 1) {
                cells.iter().try_for_each(|(column, cell)| saved.add(Place { row, column: *column }, cell.clone()))?;
            }
        }
        first_row = next_row;
    }
    Ok(())
}

/// Those in the columns that are wanted.
fn filled_cells(
    xml: &mut Xml<'_>,
    row: &Tag<'_>,
    number: u32,
    saved: &mut SavedSheet,
) -> Result<Vec<(u32, Saved)>, String> {
    let mut filled = SavedSheet::new(Area::WHOLE_SHEET);
    let mut place = Place { row: number, column: 1 };
    while let Some(tag) = xml.child(row)? {
        let next = place.column.saturating_add(repeats(&tag));
        if tag.name() == "table-cell" {
            let span = |name: &str, most: u32| tag.number(name).unwrap_or(1).clamp(1, most) - 1;
            let (down, across) = (span("number-rows-spanned", MOST_ROWS), span("number-columns-spanned", MOST_COLUMNS));
            if down + across > 0 && place.is_on_sheet() {
                saved
                    .merged
                    .push(Area { first: place, last: Place { row: number + down, column: place.column + across } });
            }
            let cell = cell(xml, &tag, place)?;
            let wanted = place.column.max(saved.area.first.column)..next.min(saved.area.last.column + 1);
            if !cell.text.is_empty() {
                wanted.into_iter().try_for_each(|column| filled.add(Place { row: 1, column }, cell.clone()))?;
            }
        }
        place.column = next;
    }
    Ok(filled.cells.into_iter().map(|(place, cell)| (place.column, cell)).collect())
}

fn cell(xml: &mut Xml<'_>, tag: &Tag<'_>, place: Place) -> Result<Saved, String> {
    let mut lines = Vec::new();
    // Comments and pictures are inside the cell too, with paragraphs of their own.
    while let Some(child) = xml.child(tag)? {
        if child.name() == "p" {
            lines.push(paragraph(xml, &child)?);
        }
    }
    let (shown, formula) = (lines.join("\n"), tag.get("formula"));
    let value = |name: &str| tag.get(name).unwrap_or_default();
    let sums_above = formula.as_ref().is_some_and(|formula| sums_above(formula, place));
    let saved = match tag.get("value-type").as_deref() {
        _ if tag.get("calcext:value-type").as_deref() == Some("error") => Saved::error(&shown),
        Some(kind @ ("float" | "currency" | "percentage")) => {
            Saved::number(&value("value"), kind == "percentage" || shows_decimals(&shown))
                .ok_or_else(|| xml.damaged(format!("the cell {place} holds no value of its type")))?
        }
        Some("boolean") => Saved::truth(matches!(&*value("boolean-value"), "true" | "1")),
        Some("date") => Saved::date(value("date-value").trim_end_matches("T00:00:00").replace('T', " ")),
        Some("time") => Saved::date(value("time-value").replace("PT", "").replace(['H', 'M'], ":").replace('S', "")),
        None if formula.is_some() && lines.is_empty() => Saved::unsaved(),
        _ if shown.is_empty() => Saved::text(&value("string-value")),
        _ => Saved::text(&shown),
    };
    Ok(Saved { origin: if formula.is_some() { Origin::Formula } else { Origin::Typed }, sums_above, ..saved })
}

/// For a whole number: `3.00` and `3,0 €` do, while the three zeros of `1,000` are thousands.
fn shows_decimals(shown: &str) -> bool {
    let figures = shown.trim_end_matches(|letter: char| !letter.is_ascii_digit());
    let before_zeros = figures.trim_end_matches('0');
    before_zeros.ends_with(['.', ',']) && figures.len() - before_zeros.len() != 3
}

fn paragraph(xml: &mut Xml<'_>, tag: &Tag<'_>) -> Result<String, String> {
    let mut text = String::new();
    while let Some(step) = xml.step_inside(tag)? {
        match step {
            Step::Text(more) => text += &more,
            Step::Open(inner) if inner.name() == "s" => {
                text += &" ".repeat(inner.number("c").unwrap_or(1).min(16) as usize)
            }
            Step::Open(inner) if inner.name() == "tab" => text.push('\t'),
            Step::Open(inner) if inner.name() == "line-break" => text.push('\n'),
            _ => {}
        }
    }
    Ok(text)
}
