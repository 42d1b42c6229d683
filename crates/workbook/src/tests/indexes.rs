//! A line that is searched often gets an index, which must change no result.

use std::collections::BTreeSet;

use super::{read, workbook};
use crate::Book;
use crate::address::Cell;
use crate::calculation::Calculation;
use crate::value::Plain;

/// G1 is the input.
const KEYS: [&str; 19] = [
    "0.3",
    "=0.1+0.2",
    "Axe",
    "AXE",
    "12",
    "=\"12\"",
    "",
    "TRUE",
    "=1/0",
    "0",
    "-4",
    "Élan",
    "éLAN",
    "a*",
    "=\"\"",
    "1",
    "=G1",
    "=1-2^-52",
    "=IF(G1>5,\"Axe\",-4)",
];
const SEARCHES: [&str; 10] = [
    "MATCH(?,H$1:H$90,0)",
    "_xlfn.XMATCH(?,H$1:H$90,0,-1)",
    "MATCH(?,H$1:H#,0)",
    "MATCH(?,H$1:H$90)",
    "MATCH(?,H$1:H#,-1)",
    "_xlfn.XMATCH(?,H$1:H$90,1)",
    "COUNTIF(H$1:H$90,?)",
    "SUMIFS(I:I,H:H,?,I:I,\">9\")",
    "COUNTIF(H$1:H#,\"<>\"&?)",
    "MATCH(?,$A$200:$CZ$200,0)",
];

/// The value, and whether the input reached it.
fn result(calculation: &mut Calculation<'_>, cell: Cell) -> (Plain, bool) {
    let value = calculation.value(cell).ok().unwrap();
    (value.plain().unwrap().clone(), calculation.changed.iter().any(|(own, _)| *own == cell))
}

fn with_input<'b>(book: &'b Book, reached: &'b BTreeSet<Cell>) -> Calculation<'b> {
    let mut calculation = Calculation::new(book, reached);
    calculation.input(Cell::parse(0, "G1").unwrap(), 12.0.into());
    calculation
}

#[test]
fn each_search_gives_what_it_gives_alone() {
    let mut cells = Vec::new();
    for row in 1..=90 {
        let key = if row % 3 == 0 { row.to_string() } else { KEYS[row * 7 % KEYS.len()].to_string() };
        let across = Cell { row: 199, column: row as u32, sheet: 0 }.address();
        cells.extend([(format!("H{row}"), key.clone()), (across, key), (format!("I{row}"), row.to_string())]);
        cells.push((format!("J{row}"), KEYS[row % 16].to_string()));
        for (search, column) in SEARCHES.iter().zip('K'..) {
            let formula = search.replace('?', &format!("J{row}")).replace('#', &row.to_string());
            cells.push((format!("{column}{row}"), format!("={formula}")));
        }
    }
    let (book, nothing) = (read(workbook(&cells)), BTreeSet::new());
    for column in 10..10 + SEARCHES.len() as u32 {
        let mut together = with_input(&book, &nothing);
        for cell in (0..90).map(|row| Cell { sheet: 0, row, column }) {
            let alone = result(&mut with_input(&book, &nothing), cell);
            assert_eq!(result(&mut together, cell), alone, "{}", cell.address());
        }
    }
}

/// Reading every key each time would pass the limit on steps.
#[test]
fn a_lookup_in_each_of_many_rows_is_within_the_limit() {
    const ROWS: u32 = 12_000;
    let mut cells = vec![("G1".to_string(), format!("=SUM(J1:J{ROWS})"))];
    for row in 1..=ROWS {
        let (names, numbers) = (format!("H$1:H${ROWS}"), format!("I$1:I${ROWS}"));
        let found = format!("=MATCH(H{row},{names},0)+MATCH(I{row},{numbers})+SUMIF({names},H{row},{numbers})");
        cells.extend(
            [("H", format!("Unit {row}")), ("I", row.to_string()), ("J", found)]
                .map(|(column, content)| (format!("{column}{row}"), content)),
        );
    }
    let total = super::worked_out(&read(workbook(&cells)), "G1", &[]);
    assert_eq!(total.known_number(), Some(f64::from(3 * ROWS * (ROWS + 1) / 2)));
}

/// Copying the list of all equal keys for each would pass the limit on steps.
#[test]
fn a_lookup_among_many_equal_keys_ends_at_the_first() {
    const ROWS: u32 = 21_000;
    let mut cells: Vec<_> = (1..=ROWS).map(|row| (format!("H{row}"), "7".to_string())).collect();
    let (keys, sevens) = (format!("H1:H{ROWS}"), format!("_xlfn.SEQUENCE({},1,7,0)", 2 * ROWS));
    let sums = [format!("COUNTIF({keys},_xlfn.SEQUENCE(20))"), format!("MATCH({sevens},{keys},0)")];
    let sums = sums.into_iter().chain([format!("_xlfn.XMATCH({sevens},{keys},0,-1)")]);
    let sums: Vec<_> = sums.map(|each| format!("SUMPRODUCT({each})")).collect();
    cells.push(("G1".into(), format!("={}", sums.join("+"))));
    let total = super::worked_out(&read(workbook(&cells)), "G1", &[]);
    assert_eq!(total.known_number(), Some(f64::from(ROWS + 2 * ROWS + 2 * ROWS * ROWS)));
}

/// Each row asks how soon each of 20 kinds comes next. Filing the rest of the column for each row would pass the limit.
#[test]
fn searches_that_end_soon_have_no_long_line_filed() {
    const ROWS: u32 = 4_000;
    let mut cells = vec![("G1".to_string(), format!("=SUM(H1:H{})*0+SUM(I1:I{ROWS})", ROWS + 20))];
    cells.extend((1..=ROWS + 20).map(|row| (format!("H{row}"), (row % 20 + 1).to_string())));
    let waits = |row| format!("=SUMPRODUCT(MATCH(_xlfn.SEQUENCE(20),H{row}:H${},0))", ROWS + 20);
    cells.extend((1..=ROWS).map(|row| (format!("I{row}"), waits(row))));
    let total = super::worked_out(&read(workbook(&cells)), "G1", &[]);
    assert_eq!(total.known_number(), Some(f64::from(ROWS * (1..=20).sum::<u32>())));
}
