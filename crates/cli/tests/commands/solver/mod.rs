//! Workbooks as models. The expected values are from textbooks, worked out by hand, or found here by brute force.

mod copies;
mod models;
mod questions;
mod traps;

use rust_xlsxwriter::{Formula, Workbook, Worksheet};
use serde_json::Value as Json;

use crate::Desk;

/// Hillier and Lieberman's Wyndor Glass: 2 doors and 6 windows earn 36, and the three plants' hours are worth 0, 1.5
/// and 1. Windows alone are best at a door's price of under 0, and 4 doors with 3 windows at one of over 7.5.
const WYNDOR: &str = "
    |Doors|Windows
    Profit|3|5|=SUMPRODUCT(B2:C2,B3:C3)
    Make|0|0
    Plant 1|1|0|=SUMPRODUCT(B4:C4,B3:C3)|4
    Plant 2|0|2|=SUMPRODUCT(B5:C5,B3:C3)|12
    Plant 3|3|2|=SUMPRODUCT(B6:C6,B3:C3)|18";
const WYNDOR_SOLVER: &str = "adj=B3:C3 opt=D2 typ=1 eng=3 num=1 lhs1=D4:D6 rel1=1 rhs1=E4:E6";

/// `cells` has a line for each row. A formula may end in ` -> ` and its saved value. `solver` holds Solver's names.
fn add_sheet<'w>(book: &'w mut Workbook, name: &str, cells: &str, solver: &str) -> &'w mut Worksheet {
    for (setting, value) in solver.split_whitespace().filter_map(|setting| setting.split_once('=')) {
        let fixed = |cell: &str| match cell.find(|letter: char| letter.is_ascii_digit()) {
            Some(at) if cell.starts_with(char::is_uppercase) => format!("${}${}", &cell[..at], &cell[at..]),
            _ => cell.to_string(),
        };
        let cells = value.split(':').map(fixed).collect::<Vec<_>>().join(":");
        let sheet = if cells.starts_with(['$', '#']) { format!("'{name}'!") } else { String::new() };
        book.define_name(format!("'{name}'!solver_{setting}"), &format!("={sheet}{cells}")).unwrap();
    }
    let sheet = book.add_worksheet().set_name(name).unwrap();
    for (row, line) in (0..).zip(cells.trim().lines()) {
        for (column, content) in (0..).zip(line.trim().split('|')).filter(|(_, content)| !content.is_empty()) {
            let (formula, saved) = content.split_once(" -> ").unwrap_or((content, "0"));
            match content.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number),
                _ if content.starts_with('=') => sheet.write(row, column, Formula::new(formula).set_result(saved)),
                _ => sheet.write(row, column, content),
            }
            .unwrap();
        }
    }
    sheet
}

/// With the workbook as `m.xlsx`.
fn desk(cells: &str, solver: &str) -> Desk {
    let (desk, mut book) = (Desk::new(""), Workbook::new());
    add_sheet(&mut book, "My model", cells, solver);
    book.save(desk.path("m.xlsx")).unwrap();
    desk
}

impl Desk {
    #[track_caller]
    fn solves(&self, options: &str, status: &str, score: f64) -> Json {
        let answer = self.exits(0, &format!("solve m.xlsx --json {options}")).json();
        let is_near = answer["score"].as_f64().is_some_and(|own| (own - score).abs() <= 1e-6 * score.abs().max(1.0));
        assert!(answer["status"] == status && is_near, "wanted {score}, {status}: {answer}");
        answer
    }
}
