//! Reads a workbook's parts. Macros are not among them, and of other workbooks only the values saved in this one.

use std::sync::Arc;

use minmaxer_sheets::package::{Package, unescaped};

use super::cells::{self, RichText};
use super::tags::{Tag, walk};
use super::{Book, Name, Table};
use crate::address::{Area, Cell};
use crate::formula::Expression;

impl Book {
    /// The error completes the sentence "cannot read `x.xlsx`: ...".
    pub fn read(bytes: &[u8]) -> Result<Book, String> {
        let package = Package::open(bytes)?;
        let mut book = Book { own_sheets: package.sheets().len(), ..Book::default() };
        for sheet in package.sheets() {
            book.add_sheet(sheet.name.clone());
        }
        let sheets = || (0..).zip(package.sheets()).filter(|(_, sheet)| sheet.has_cells);
        for (number, sheet) in sheets() {
            for part in package.parts_of(&sheet.part, "table")? {
                book.read_table(number, &part, &package.text(&part)?)?;
            }
        }
        for part in package.parts_of(package.workbook_part(), "externalLink")? {
            book.read_link(&part, &package.text(&part)?)?;
        }
        book.read_names(package.workbook_part(), &package.text(package.workbook_part())?)?;
        let strings = match package.related_part("sharedStrings") {
            Some(part) => shared_strings(part, &package.text(part)?)?,
            None => Vec::new(),
        };
        for (number, sheet) in sheets() {
            cells::read(&mut book, number, &strings, (&sheet.part, &package.text(&sheet.part)?))?;
        }
        if sheets().next().is_none() {
            return Err("it has no sheet with cells".into());
        }
        Ok(book)
    }

    fn add_sheet(&mut self, name: String) {
        self.sheet_numbers.entry(name.to_lowercase()).or_insert(self.sheets.len() as u32);
        self.sheets.push(name);
    }

    fn read_names(&mut self, part: &str, xml: &str) -> Result<(), String> {
        let mut open = None;
        walk(part, xml, |tag| {
            match tag {
                Tag::Open("workbookView", view) => {
                    self.active = view.number("activeTab").filter(|&tab| (tab as usize) < self.own_sheets).unwrap_or(0);
                }
                Tag::Open("calcPr", settings) => {
                    let is_off = |name: &str| settings.get(name).is_some() && !settings.is_set(name);
                    let is_by_hand = settings.text("calcMode") == "manual" && is_off("calcOnSave");
                    self.is_stale = settings.is_set("fullCalcOnLoad") || is_off("calcCompleted") || is_by_hand;
                    self.rounds_as_shown = is_off("fullPrecision");
                }
                Tag::Open("definedName", name) => {
                    open = Some((name.text("name"), name.number("localSheetId"), name.is_set("hidden")));
                }
                Tag::Close("definedName", text) => {
                    let Some((spelling, sheet, is_hidden)) = open.take() else { return Ok(()) };
                    let text = text.trim().trim_start_matches('=').to_string();
                    let expression = Expression::parse(&text, self, Cell::default());
                    let meanings = self.names.entry(spelling.to_lowercase()).or_default();
                    meanings.insert(sheet, Name { spelling, text, expression, is_hidden });
                }
                _ => {}
            }
            Ok(())
        })
    }

    fn read_table(&mut self, sheet: u32, part: &str, xml: &str) -> Result<(), String> {
        let mut name = String::new();
        walk(part, xml, |tag| {
            match tag {
                Tag::Open("table", table) => {
                    let Some(area) = Area::parse(sheet, &table.text("ref")) else { return Ok(()) };
                    let headers = table.number("headerRowCount").unwrap_or(1).min(1);
                    let totals = table.number("totalsRowCount").unwrap_or(0).min(1);
                    name = table.text("displayName").to_lowercase();
                    self.tables.insert(name.clone(), Table { area, headers, totals, columns: Vec::new() });
                }
                Tag::Open("filters" | "customFilters" | "top10", _) => _ = self.filtered_sheets.insert(sheet),
                Tag::Open("tableColumn", column) => {
                    let table = self.tables.get_mut(&name);
                    let table = table.filter(|table| table.columns.len() < table.area.columns as usize);
                    table.into_iter().for_each(|table| table.columns.push(unescaped(&column.text("name"))));
                }
                _ => {}
            }
            Ok(())
        })
    }

    /// Formulas call a linked workbook by its place among the links, which is the number in the name of its part.
    fn read_link(&mut self, part: &str, xml: &str) -> Result<(), String> {
        let number: String = part.rsplit('/').next().unwrap_or(part).chars().filter(char::is_ascii_digit).collect();
        let (first, mut sheet, mut open) = (self.sheets.len() as u32, None, None);
        walk(part, xml, |tag| {
            match tag {
                Tag::Open("sheetName", name) => self.add_sheet(format!("[{number}]{}", name.text("val"))),
                Tag::Open("sheetData", data) => {
                    let own = data.number("sheetId").and_then(|id| id.checked_add(first));
                    sheet = own.filter(|&own| (own as usize) < self.sheets.len());
                }
                Tag::Open("cell", cell) => {
                    open = sheet.and_then(|sheet| Cell::parse(sheet, &cell.text("r"))).map(|at| (at, cell.text("t")));
                }
                Tag::Close("v", text) => {
                    let Some((cell, kind)) = open.take() else { return Ok(()) };
                    self.entry(cell)?.saved = cells::value(&kind, text, &[]);
                }
                _ => {}
            }
            Ok(())
        })
    }
}

fn shared_strings(part: &str, xml: &str) -> Result<Vec<Arc<str>>, String> {
    let (mut strings, mut text) = (Vec::new(), RichText::default());
    walk(part, xml, |tag| {
        text.see(&tag);
        if let Tag::Close("si", _) = tag {
            strings.push(text.take());
        }
        Ok(())
    })?;
    Ok(strings)
}
