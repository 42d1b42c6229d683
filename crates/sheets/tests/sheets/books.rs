//! Small workbooks, written out tag by tag.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub fn zipped(parts: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        zip.start_file(name.as_ref(), SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each sheet is a name and all that is inside its `worksheet`. `more` are further parts, by their kind.
pub fn xlsx(sheets: &[(&str, &str)], after_sheets: &str, more: &[(&str, &str)]) -> Vec<u8> {
    let relation = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="http://example.org/relationships/{kind}" Target="{target}"/>"#)
    };
    let (mut parts, mut list, mut relations) = (Vec::new(), String::new(), String::new());
    for (number, (name, inside)) in (1..).zip(sheets) {
        list += &format!(r#"<sheet name="{name}" sheetId="{number}" r:id="r{number}"/>"#);
        relations += &relation(&format!("r{number}"), "worksheet", &format!("worksheets/sheet{number}.xml"));
        parts.push((format!("xl/worksheets/sheet{number}.xml"), format!("<worksheet>{inside}</worksheet>")));
    }
    for (kind, text) in more {
        relations += &relation(kind, kind, &format!("/xl/{kind}.xml"));
        parts.push((format!("xl/{kind}.xml"), text.to_string()));
    }
    let main = relation("main", "officeDocument", "xl/workbook.xml");
    parts.push(("_rels/.rels".into(), format!("<Relationships>{main}</Relationships>")));
    parts.push(("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{relations}</Relationships>")));
    parts.push(("xl/workbook.xml".into(), format!("<workbook><sheets>{list}</sheets>{after_sheets}</workbook>")));
    zipped(&parts)
}
