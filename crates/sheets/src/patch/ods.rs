//! Edits the XML of one `.ods` sheet. A row or a cell that stands for several is split round the one that changes.

use std::collections::BTreeMap;
use std::ops::Range;

use quick_xml::escape::escape;

use super::NewValue;
use crate::Place;
use crate::number::plain;
use crate::ods::{enter, repeats};
use crate::xml::{Tag, Xml, edited};

const ROWS: &str = "number-rows-repeated";
const COLUMNS: &str = "number-columns-repeated";
const OLD_VALUE: [&str; 8] =
    [COLUMNS, "value-type", "value", "boolean-value", "string-value", "date-value", "time-value", "currency"];

struct Element<'a> {
    tag: Tag<'a>,
    /// All that is between its tags.
    inside: &'a str,
}

pub(crate) fn changed(text: &str, sheet: &str, mut cells: BTreeMap<Place, &NewValue>) -> Result<String, String> {
    let (mut xml, table) = enter(text, sheet)?;
    let (mut edits, mut first): (Vec<(Range<usize>, String)>, u32) = (Vec::new(), 1);
    while let Some(row) = xml.descendant(&table)? {
        if row.name() != "table-row" {
            continue;
        }
        let next = first.saturating_add(repeats(&row));
        if cells.keys().next().is_some_and(|place| place.row < next) {
            let old = elements(&mut xml, text, &row)?;
            let inside = text.get(row.place.end..xml.last.start).unwrap_or("");
            let mut new = String::new();
            while let Some(number) = cells.keys().next().map(|place| place.row).filter(|&number| number < next) {
                let later = cells.split_off(&Place { row: number + 1, column: 0 });
                new += &copies(&row, ROWS, number - first, inside);
                new += &copies(&row, ROWS, 1, &changed_row(&old, std::mem::replace(&mut cells, later))?);
                first = number + 1;
            }
            edits.push((row.place.start..xml.last.end, new + &copies(&row, ROWS, next - first, inside)));
        }
        first = next;
    }
    cells.keys().next().map_or_else(|| Ok(edited(text, edits)), |place| Err(beyond(*place)))
}

fn elements<'a>(xml: &mut Xml<'a>, text: &'a str, parent: &Tag<'_>) -> Result<Vec<Element<'a>>, String> {
    let mut elements = Vec::new();
    while let Some(tag) = xml.child(parent)? {
        xml.finish(&tag)?;
        elements.push(Element { inside: &text[tag.place.end..xml.last.start], tag });
    }
    Ok(elements)
}

fn changed_row(old: &[Element<'_>], mut cells: BTreeMap<Place, &NewValue>) -> Result<String, String> {
    let (mut new, mut first) = (String::new(), 1u32);
    for Element { tag, inside } in old {
        let next = first.saturating_add(repeats(tag));
        while let Some((place, value)) =
            cells.first_entry().filter(|entry| entry.key().column < next).map(|entry| entry.remove_entry())
        {
            new += &copies(tag, COLUMNS, place.column - first, inside);
            new += &cell(tag, inside, value);
            first = place.column + 1;
        }
        new += &copies(tag, COLUMNS, next - first, inside);
        first = next;
    }
    cells.keys().next().map_or(Ok(new), |place| Err(beyond(*place)))
}

fn beyond(place: Place) -> String {
    format!("the cell {place} lies beyond the saved part of its sheet; type any value there first")
}

fn copies(tag: &Tag<'_>, counter: &str, count: u32, inside: &str) -> String {
    let (name, times) = (format!("{}{counter}", tag.prefix()), count.to_string());
    let start = tag.rewritten(&[counter], &[(name.as_str(), times.as_str())][..usize::from(count > 1)]);
    match count {
        0 => String::new(),
        _ if inside.is_empty() => start + "/>",
        _ => format!("{start}>{inside}</{}{}>", tag.prefix(), tag.name()),
    }
}

fn cell(tag: &Tag<'_>, inside: &str, value: &NewValue) -> String {
    let (old_kind, currency) = (tag.get("value-type"), tag.get("currency"));
    let number_kind = old_kind.as_deref().filter(|kind| ["percentage", "currency"].contains(kind)).unwrap_or("float");
    let (kind, attribute, shown) = match value {
        NewValue::Number(number) => (number_kind, "office:value", plain(*number)),
        NewValue::Truth(truth) => ("boolean", "office:boolean-value", truth.to_string()),
        NewValue::Text(text) | NewValue::Error(text) => ("string", "office:string-value", text.clone()),
        NewValue::Empty => ("", "", String::new()),
    };
    let mut added =
        if kind.is_empty() { Vec::new() } else { vec![("office:value-type", kind), (attribute, &shown[..])] };
    added.extend(currency.as_deref().filter(|_| kind == "currency").map(|currency| ("office:currency", currency)));
    // A comment or a picture comes before the cell's own paragraphs.
    let mut kept = inside;
    while let Some(at) = kept
        .rfind("<text:p")
        .filter(|_| kept.trim_end().ends_with("</text:p>") || kept.trim_end().ends_with("<text:p/>"))
    {
        kept = &kept[..at];
    }
    let paragraph = if kind.is_empty() { String::new() } else { format!("<text:p>{}</text:p>", escape(&shown)) };
    format!("{}>{kept}{paragraph}</{}{}>", tag.rewritten(&OLD_VALUE, &added), tag.prefix(), tag.name())
}
