//! Edits the XML of one sheet.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use quick_xml::escape::partial_escape;

use super::NewValue;
use crate::xlsx::{cell_place, row_number};
use crate::xml::{Tag, Xml, edited};
use crate::{Area, Place};

pub(super) fn changed(
    part: &str,
    text: &str,
    cells: BTreeMap<Place, &NewValue>,
    keeps_formulas: bool,
) -> Result<String, String> {
    let (xml, root) = Xml::open(part, text)?;
    let prefix = root.prefix().to_string();
    let mut editor =
        Editor { xml, text, prefix, cells, keeps_formulas, edits: Vec::new(), styles: Vec::new(), arrays: Vec::new() };
    while let Some(tag) = editor.xml.child(&root)? {
        match tag.name() {
            "dimension" => editor.dimension(&tag)?,
            "cols" => editor.columns(&tag)?,
            "sheetData" => editor.rows(&tag)?,
            _ => {}
        }
    }
    if !editor.cells.is_empty() {
        return Err(editor.xml.damaged("it has no list of cells"));
    }
    Ok(edited(text, editor.edits))
}

struct Editor<'a> {
    xml: Xml<'a>,
    text: &'a str,
    prefix: String,
    /// Those still to be written.
    cells: BTreeMap<Place, &'a NewValue>,
    keeps_formulas: bool,
    edits: Vec<(Range<usize>, String)>,
    /// The styles of whole columns, which their new cells take.
    styles: Vec<(RangeInclusive<u32>, u32)>,
    /// What array formulas have filled so far.
    arrays: Vec<Area>,
}

impl<'a> Editor<'a> {
    /// Some readers look no further than the area that the sheet claims to use.
    fn dimension(&mut self, tag: &Tag<'_>) -> Result<(), String> {
        let Some(used) = tag.get("ref").and_then(|area| Area::parse(&area)) else { return Ok(()) };
        let wider = self.cells.keys().fold(used, |area, place| area.including(*place));
        if wider != used {
            self.edits.push((self.xml.finish(tag)?, tag.rewritten(&["ref"], &[("ref", &wider.to_string())]) + "/>"));
        }
        Ok(())
    }

    fn columns(&mut self, list: &Tag<'_>) -> Result<(), String> {
        while let Some(tag) = self.xml.child(list)? {
            if let [Some(first), Some(last), Some(style)] = ["min", "max", "style"].map(|name| tag.number(name)) {
                self.styles.push((first..=last, style));
            }
        }
        Ok(())
    }

    fn rows(&mut self, list: &Tag<'_>) -> Result<(), String> {
        let mut number = 0;
        while let Some(row) = self.xml.child(list)? {
            if row.name() == "row" {
                number = row_number(&self.xml, &row, number)?;
                let missing = self.new_rows(number);
                self.insert(row.place.start, missing);
                self.row(&row, number)?;
            }
        }
        let missing = self.new_rows(u32::MAX);
        self.close(list, missing, false);
        Ok(())
    }

    fn row(&mut self, row: &Tag<'_>, number: u32) -> Result<(), String> {
        let style = row.number("s").filter(|_| row.is_set("customFormat"));
        let (mut place, mut has_grown) = (Place { row: number, column: 0 }, false);
        let mut end = row.place.end;
        while let Some(cell) = self.xml.child(row)? {
            if cell.name() == "c" {
                place = cell_place(&self.xml, &cell, place)?;
                let missing = self.new_cells(place, style);
                has_grown |= !missing.is_empty();
                self.insert(cell.place.start, missing);
                self.cell(&cell, place)?;
                end = self.xml.last.end;
            }
        }
        let mut missing = self.new_cells(Place { row: number, column: u32::MAX }, style);
        has_grown |= !missing.is_empty();
        if !self.xml.last.is_empty() {
            self.insert(end, std::mem::take(&mut missing));
        }
        self.close(row, missing, has_grown);
        Ok(())
    }

    fn cell(&mut self, cell: &Tag<'_>, place: Place) -> Result<(), String> {
        let (mut formula, mut extensions) = ("", "");
        while let Some(tag) = self.xml.child(cell)? {
            match tag.name() {
                "f" => {
                    if tag.get("t").is_some_and(|kind| kind == "array" || kind == "dataTable") {
                        let area = tag.get("ref").and_then(|area| Area::parse(&area));
                        self.arrays.retain(|area| area.last.row >= place.row);
                        self.arrays.extend(area);
                    }
                    formula = &self.text[self.xml.finish(&tag)?];
                }
                "extLst" => extensions = &self.text[self.xml.finish(&tag)?],
                _ => {}
            }
        }
        if let Some(value) = self.cells.remove(&place) {
            let formula = if self.keeps_formulas { formula } else { "" };
            let (kind, value) = self.written(value, place, !formula.is_empty());
            // `vm` points to more about the old value, and `cm` to more about the formula.
            let start = cell.rewritten(if self.keeps_formulas { &["t", "vm"] } else { &["t", "vm", "cm"] }, &[]);
            let new = format!("{start}{kind}>{formula}{value}{extensions}</{}c>", cell.prefix());
            self.edits.push((cell.place.start..self.xml.last.end, new));
        }
        Ok(())
    }

    /// Adds `content` at the end of the element that has just closed. A row that has grown drops its hint of `spans`.
    fn close(&mut self, tag: &Tag<'_>, content: String, has_grown: bool) {
        let start = || tag.rewritten(&["spans"], &[]) + ">";
        if !self.xml.last.is_empty() {
            self.edits.extend(has_grown.then(|| (tag.place.clone(), start())));
            self.insert(self.xml.last.start, content);
        } else if !content.is_empty() {
            self.edits.push((tag.place.clone(), format!("{}{content}</{}{}>", start(), tag.prefix(), tag.name())));
        }
    }

    fn insert(&mut self, at: usize, text: String) {
        if !text.is_empty() {
            self.edits.push((at..at, text));
        }
    }

    fn new_rows(&mut self, before: u32) -> String {
        let mut text = String::new();
        while let Some(row) = self.cells.keys().next().map(|place| place.row).filter(|&row| row < before) {
            let cells = self.new_cells(Place { row, column: u32::MAX }, None);
            text += &format!("<{0}row r=\"{row}\">{cells}</{0}row>", self.prefix);
        }
        text
    }

    fn new_cells(&mut self, before: Place, row_style: Option<u32>) -> String {
        let mut text = String::new();
        while let Some(entry) = self.cells.first_entry().filter(|entry| *entry.key() < before) {
            let (place, value) = entry.remove_entry();
            let column_style = self.styles.iter().find(|(columns, _)| columns.contains(&place.column));
            let style = row_style.or(column_style.map(|(_, style)| *style));
            let style = style.map(|style| format!(" s=\"{style}\"")).unwrap_or_default();
            let (kind, value) = self.written(value, place, false);
            text += &format!("<{0}c r=\"{place}\"{style}{kind}>{value}</{0}c>", self.prefix);
        }
        text
    }

    /// A cell's attribute for its type, and the element for its value.
    fn written(&self, value: &NewValue, place: Place, has_formula: bool) -> (&'static str, String) {
        let saved = |text: &str| format!("<{0}v>{text}</{0}v>", self.prefix);
        match value {
            NewValue::Empty => ("", String::new()),
            NewValue::Number(number) => ("", saved(&crate::number::plain(*number))),
            NewValue::Truth(truth) => (" t=\"b\"", saved(if *truth { "1" } else { "0" })),
            NewValue::Error(name) => (" t=\"e\"", saved(&escaped(name))),
            NewValue::Text(text) if has_formula || self.arrays.iter().any(|area| area.contains(place)) => {
                (" t=\"str\"", format!("<{0}v xml:space=\"preserve\">{1}</{0}v>", self.prefix, escaped(text)))
            }
            NewValue::Text(text) => {
                let inline =
                    format!("<{0}is><{0}t xml:space=\"preserve\">{1}</{0}t></{0}is>", self.prefix, escaped(text));
                (" t=\"inlineStr\"", inline)
            }
        }
    }
}

/// With Excel's codes for the letters that XML cannot hold, and for what would be taken for such a code.
fn escaped(text: &str) -> String {
    let mut coded = String::new();
    for (at, letter) in text.char_indices() {
        let looks_coded = text[at..].starts_with("_x") && text.as_bytes().get(at + 6) == Some(&b'_');
        if looks_coded || matches!(letter, '\0'..='\u{8}' | '\u{b}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}') {
            coded += &format!("_x{:04X}_", u32::from(letter));
        } else {
            coded.push(letter);
        }
    }
    partial_escape(coded).into()
}
