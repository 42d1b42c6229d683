//! Formulas, in workbooks that the tests make. Whole models are tested through the command.

mod examples;
mod formulas;
mod indexes;
mod open;
mod reading;

use std::collections::BTreeSet;

use rust_xlsxwriter::{Workbook, Worksheet};

use crate::Book;
use crate::address::{Area, Cell};
use crate::calculation::Calculation;
use crate::value::Plain;

/// What the formulas of the tests look at. E2 and the rest of the sheet are empty.
const DATA: [[&str; 5]; 5] = [
    ["1", "10", "Axe", "2.5", "7"],
    ["2", "20", "Bow", "-1.5", ""],
    ["3", "30", "Club", "4", "text"],
    ["4", "40", "bow", "0", "TRUE"],
    ["5", "50", "Dart", "9", "3"],
];

/// Writes a number, a truth, a formula, an array formula in braces, or else a text.
fn put(sheet: &mut Worksheet, address: &str, content: &str) {
    let area = Area::parse(0, address).unwrap();
    let (Cell { row, column, .. }, last) = (area.first, area.last());
    let column = column as u16;
    match content.parse::<f64>() {
        Ok(number) => sheet.write_number(row, column, number),
        _ if content.is_empty() => return,
        _ if content == "TRUE" => sheet.write_boolean(row, column, true),
        _ if content.starts_with('=') => sheet.write_formula(row, column, content),
        _ if content.starts_with("{=") => sheet.write_array_formula(row, column, last.row, last.column as u16, content),
        _ => sheet.write_string(row, column, content),
    }
    .unwrap();
}

/// The sheet `Sheet1` with [`DATA`] and these cells, and a sheet `Odd (name)!` with 100 in A1.
fn workbook(cells: &[(impl AsRef<str>, impl AsRef<str>)]) -> Workbook {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    for (cell, content) in Area::parse(0, "A1:E5").unwrap().cells().zip(DATA.as_flattened()) {
        put(sheet, &cell.address(), content);
    }
    cells.iter().for_each(|(address, content)| put(sheet, address.as_ref(), content.as_ref()));
    put(book.add_worksheet().set_name("Odd (name)!").unwrap(), "A1", "100");
    for (name, meaning) in [("tens", "=Sheet1!$B$1:$B$5"), ("rate", "=0.25"), ("doubled", "=Sheet1!$A$1:$A$5*2")] {
        book.define_name(name, meaning).unwrap();
    }
    book
}

fn read(mut workbook: Workbook) -> Book {
    Book::read(&workbook.save_to_buffer().unwrap()).unwrap()
}

/// With numbers put into some cells.
#[track_caller]
fn worked_out(book: &Book, address: &str, inputs: &[(&str, f64)]) -> Plain {
    let (nothing, cell) = (BTreeSet::new(), |address| Cell::parse(0, address).unwrap());
    let mut calculation = Calculation::new(book, &nothing);
    inputs.iter().for_each(|&(address, number)| calculation.input(cell(address), number.into()));
    let value = calculation.value(cell(address)).map_err(|trouble| trouble.diagnostic(book, 0, "")).unwrap();
    assert!(calculation.doubted.is_empty(), "{:?}", calculation.doubted[0].diagnostic(book, 0, ""));
    value.plain().unwrap().clone()
}
