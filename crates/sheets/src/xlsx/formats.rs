//! How a workbook shows its numbers, which is all that tells a date from a count.

use std::collections::BTreeMap;

use crate::xml::Xml;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shown {
    Plain,
    /// With decimals, or as a percentage.
    Fractions,
    /// Or a time.
    Date,
}

/// For each style of cell.
pub(super) fn read(part: &str, text: &str) -> Result<Vec<Shown>, String> {
    let (mut xml, root) = Xml::open(part, text)?;
    let (mut own, mut styles) = (BTreeMap::new(), Vec::new());
    while let Some(list) = xml.child(&root)? {
        while let Some(tag) = xml.child(&list)? {
            let id = tag.number("numFmtId").unwrap_or(0);
            match list.name() {
                "numFmts" => _ = own.insert(id, of_code(&tag.get("formatCode").unwrap_or_default())),
                "cellXfs" => styles.push(id),
                _ => {}
            }
        }
    }
    Ok(styles.into_iter().map(|id| own.get(&id).copied().unwrap_or_else(|| built_in(id))).collect())
}

/// ECMA-376, part 1, section 18.8.30. The ranges from 27 and from 50 are East Asian dates.
fn built_in(id: u32) -> Shown {
    match id {
        2 | 4 | 7..=11 | 39 | 40 | 43 | 44 | 48 => Shown::Fractions,
        14..=22 | 27..=36 | 45..=47 | 50..=58 => Shown::Date,
        _ => Shown::Plain,
    }
}

/// Goes by the part of a code such as `0.0" dmg";[Red]-0.0` that is for numbers above 0.
fn of_code(code: &str) -> Shown {
    let code = code.to_ascii_lowercase().replace("general", "");
    let (mut letters, mut bare) = (code.chars(), String::new());
    while let Some(letter) = letters.next() {
        match letter {
            ';' => break,
            '\\' | '_' | '*' => _ = letters.next(),
            '"' => _ = letters.by_ref().find(|&letter| letter == '"'),
            '[' => {
                let inside: String = letters.by_ref().take_while(|&letter| letter != ']').collect();
                if inside.chars().all(|letter| matches!(letter, 'h' | 'm' | 's')) {
                    bare += &inside;
                }
            }
            _ => bare.push(letter),
        }
    }
    // Figures beside such a letter make it a unit, as in `0.0s`, unless they are the decimals of seconds.
    if bare.contains(['y', 'm', 'd', 'h', 's']) && !bare.trim_start().starts_with(['0', '#']) {
        Shown::Date
    } else if bare.contains('%') || bare.contains(".0") || bare.contains(".#") {
        Shown::Fractions
    } else {
        Shown::Plain
    }
}

/// A count of days as `2024-03-01`, `14:30:00` or both.
pub(super) fn date(days: &str, counts_from_1904: bool) -> Option<String> {
    let days = days.trim().parse::<f64>().ok().filter(|days| (0.0..3e6).contains(days))?;
    let seconds = (days * 86_400.0).round() as i64;
    let (days, seconds) = (seconds / 86_400, seconds % 86_400);
    let time = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if days == 0 {
        return Some(time);
    }
    // Excel takes 1900 for a leap year.
    let days = days + if counts_from_1904 { 1462 } else { i64::from(days < 60) };
    // Howard Hinnant's `civil_from_days`, with days counted from 1 March of the year 0.
    let (era, day_of_era) = ((days + 693_899) / 146_097, (days + 693_899) % 146_097);
    let year = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let day_of_year = day_of_era - (365 * year + year / 4 - year / 100);
    let month = (5 * day_of_year + 2) / 153;
    let day = day_of_year - (153 * month + 2) / 5 + 1;
    let date = format!("{}-{:02}-{day:02}", era * 400 + year + i64::from(month >= 10), (month + 2) % 12 + 1);
    Some(if seconds == 0 { date } else { format!("{date} {time}") })
}
