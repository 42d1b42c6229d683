//! Changes some cells of a user's `.xlsx` or `.xlsm` file, and nothing else.
//!
//! Libraries that read a workbook and write it again lose what they do not know, such as charts and macros. So the
//! text of each changed sheet is edited in place, and every other part is copied as it is.

pub(crate) mod ods;
mod sheet;

use std::collections::BTreeMap;

use crate::Place;
use crate::package::Package;
use crate::xml::{Xml, edited};

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub sheet: String,
    pub place: Place,
    pub value: NewValue,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NewValue {
    /// Finite.
    Number(f64),
    Truth(bool),
    /// Stays text, whatever it starts with.
    Text(String),
    /// Such as `#DIV/0!`.
    Error(String),
    Empty,
}

/// A copy of the workbook with these cells changed. A cell keeps its style, and a formula cell keeps its formula and
/// gets the new value as its saved one. Of two changes to one cell, the later counts.
///
/// The error completes the sentence "cannot change `x.xlsx`: ...".
pub fn patch(workbook: &[u8], changes: &[Change]) -> Result<Vec<u8>, String> {
    let package = Package::open(workbook)?;
    package.archive.with_parts(&changed_sheets(&package, changes, true)?)
}

/// Like [`patch`], but a formula cell loses its formula. No other cell may share that, or be filled by it.
pub fn patch_over_formulas(workbook: &[u8], changes: &[Change]) -> Result<Vec<u8>, String> {
    let package = Package::open(workbook)?;
    let mut parts = changed_sheets(&package, changes, false)?;
    // Excel calls a file damaged if this list of its formulas names a cell that has none. It makes a missing one anew.
    let (folder, file) = package.workbook_part().rsplit_once('/').unwrap_or(("", package.workbook_part()));
    let relations = format!("{folder}/_rels/{file}.rels");
    if let Some(chain) = package.related_part("calcChain") {
        parts.push((chain, String::new()));
        for part in [&relations, "[Content_Types].xml"].into_iter().filter(|part| package.has(part)) {
            parts.push((part, without_chain(part, &package.text(part)?)?));
        }
    }
    package.archive.with_parts(&parts)
}

fn without_chain(part: &str, text: &str) -> Result<String, String> {
    let (mut xml, root) = Xml::open(part, text)?;
    let mut edits = Vec::new();
    while let Some(tag) = xml.child(&root)? {
        if tag.get("Type").or_else(|| tag.get("ContentType")).is_some_and(|kind| kind.contains("calcChain")) {
            edits.push((xml.finish(&tag)?, String::new()));
        }
    }
    Ok(edited(text, edits))
}

/// Like [`patch`], and also asks the spreadsheet to work out every formula again when it opens the file.
pub fn patch_for_recalculation(workbook: &[u8], changes: &[Change]) -> Result<Vec<u8>, String> {
    recalculated(&Package::open(workbook)?, changes)
}

pub(crate) fn recalculated(package: &Package<'_>, changes: &[Change]) -> Result<Vec<u8>, String> {
    let mut parts = changed_sheets(package, changes, true)?;
    let part = package.workbook_part();
    parts.push((part, recalculating(part, &package.text(part)?)?));
    package.archive.with_parts(&parts)
}

fn changed_sheets<'p>(
    package: &'p Package<'_>,
    changes: &[Change],
    keeps_formulas: bool,
) -> Result<Vec<(&'p str, String)>, String> {
    let mut sheets: BTreeMap<&str, BTreeMap<Place, &NewValue>> = BTreeMap::new();
    for Change { sheet: name, place, value } in changes {
        let sheet = package.sheet(name).filter(|sheet| sheet.has_cells);
        let sheet = sheet.ok_or_else(|| format!("it has no sheet `{name}`"))?;
        if !place.is_on_sheet() {
            return Err(format!("row {} and column {} are off the sheet `{name}`", place.row, place.column));
        }
        match value {
            NewValue::Number(number) if !number.is_finite() => {
                return Err(format!("the cell {place} of `{name}` cannot hold {number}"));
            }
            NewValue::Text(text) if text.encode_utf16().count() > 32_767 => {
                return Err(format!("the cell {place} of `{name}` cannot hold more than 32,767 letters"));
            }
            _ => sheets.entry(&sheet.part).or_default().insert(*place, value),
        };
    }
    sheets
        .into_iter()
        .map(|(part, cells)| Ok((part, sheet::changed(part, &package.text(part)?, cells, keeps_formulas)?)))
        .collect()
}

/// The workbook's own part, with `fullCalcOnLoad` set.
fn recalculating(part: &str, text: &str) -> Result<String, String> {
    // Excel insists on the order of the schema, in which these come just before `calcPr`.
    const EARLIER: [&str; 4] = ["sheets", "functionGroups", "externalReferences", "definedNames"];
    let (mut xml, root) = Xml::open(part, text)?;
    let mut after = root.place.end;
    while let Some(tag) = xml.child(&root)? {
        let place = xml.finish(&tag)?;
        if tag.name() == "calcPr" {
            let new = tag.rewritten(&["fullCalcOnLoad"], &[("fullCalcOnLoad", "1")]) + "/>";
            return Ok(edited(text, vec![(place, new)]));
        }
        if EARLIER.contains(&tag.name()) {
            after = place.end;
        }
    }
    Ok(edited(text, vec![(after..after, format!("<{}calcPr fullCalcOnLoad=\"1\"/>", root.prefix()))]))
}
