//! Opening a workbook, and refusing what is none.

use minmaxer_sheets::package::{Package, unescaped};
use minmaxer_sheets::{Area, Place};

use crate::books::{xlsx, zipped};

fn refusal(bytes: &[u8]) -> String {
    Package::open(bytes).unwrap_err()
}

/// Overwrites a field of the first entry in the zip's directory.
fn with_field(mut zip: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    let entry = zip.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    zip[entry + offset..][..value.len()].copy_from_slice(value);
    zip
}

#[test]
fn sheets_and_parts_are_found() {
    let book = xlsx(&[("Units", "<sheetData/>"), ("R&amp;D", "")], "", &[("styles", "<styleSheet/>")]);
    let package = Package::open(&book).unwrap();
    let sheets: Vec<_> = package.sheets().iter().map(|sheet| (&sheet.name[..], &sheet.part[..])).collect();
    assert_eq!(sheets, [("Units", "xl/worksheets/sheet1.xml"), ("R&D", "xl/worksheets/sheet2.xml")]);
    assert_eq!(package.text(package.related_part("styles").unwrap()).unwrap(), "<styleSheet/>");
    assert_eq!(package.sheet("UNITS").unwrap().name, "Units");
    assert_eq!(unescaped("a_x000D_b_x005F_x0041__xy"), "a\rb_x0041__xy");
}

#[test]
fn other_files_are_refused_by_what_they_are() {
    let book = xlsx(&[("Units", "<sheetData/>")], "", &[]);
    assert!((2..book.len() - 1).all(|length| refusal(&book[..length]).contains("cut short")));
    let old = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1".to_vec();
    let encrypted = [old.clone(), "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect()].concat();
    assert!(refusal(&old).contains("old `.xls`"));
    assert!(refusal(&encrypted).contains("password"));
    assert!(refusal(&with_field(book, 8, &[1])).contains("password"));
    assert!(refusal(b"name,cost\n").contains("`.csv`"));
    assert!(refusal(&zipped(&[("photo.png", "")])).contains("no workbook"));
}

#[test]
fn sizes_are_limited() {
    assert!(refusal(&vec![0; 50_000_001]).contains("larger than 50 MB"));
    assert!(refusal(&zipped(&[("spaces.xml", vec![b' '; 11_000_000])])).contains("over 300 times"));
    let book = xlsx(&[("Units", "<sheetData/>")], "", &[]);
    let huge = with_field(with_field(book.clone(), 20, &9_000_000u32.to_le_bytes()), 24, &500_000_000u32.to_le_bytes());
    assert!(refusal(&huge).contains("more than 400 MB"));
    let understated = with_field(book, 24, &5u32.to_le_bytes());
    assert!(Package::open(&understated).unwrap().bytes("xl/worksheets/sheet1.xml").unwrap_err().contains("damaged"));
}

#[test]
fn addresses_are_read_and_written() {
    assert_eq!(Place::parse("$ab$12"), Some(Place { row: 12, column: 28 }));
    assert_eq!(Place { row: 1_048_576, column: 16_384 }.to_string(), "XFD1048576");
    assert_eq!(["XFE1", "A0", "A", "7", "A1x", "É1"].map(Place::parse), [None; 6]);
    let areas = ["F20:A3", "B:C", "A3:F", "2:4"].map(|text| Area::parse(text).unwrap().to_string());
    assert_eq!(areas, ["A3:F20", "B1:C1048576", "A3:F1048576", "A2:XFD4"]);
}
