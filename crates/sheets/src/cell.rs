//! What one cell holds, as far as the cell alone can tell.

use crate::Content;
use crate::number::{Mark, read_number};

/// Reads a cell of a table in a model, or a value from the command line. Decimals follow a point there.
pub fn read_cell(text: &str) -> Content {
    let text = trim(text);
    match (read_number(text, Mark::Point), read_number(text, Mark::Comma)) {
        (Some(number), _) if !text.contains(',') => number,
        (None, None) => read_word(text),
        (Some(_), Some(_)) => Content::Doubtful {
            why: format!("the comma in `{text}` could group thousands or start decimals"),
            hint: format!("write `{}` or `{}`", text.replace(',', "_"), text.replace(',', ".")),
        },
        (Some(_), None) => Content::Doubtful {
            why: format!("`{text}` groups its thousands with commas"),
            hint: format!("write `{}`", text.replace(',', "_")),
        },
        (None, Some(_)) => Content::Doubtful {
            why: format!("`{text}` is not a number here, where a point starts the decimals"),
            hint: format!("write `{}`", text.replace('.', "_").replace(',', ".")),
        },
    }
}

/// Reads a cell that is no number.
pub(crate) fn read_word(text: &str) -> Content {
    let is_any_of = |words: [&str; 2]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    if text.is_empty() {
        Content::Empty
    } else if is_any_of(["true", "yes"]) {
        Content::Truth(true)
    } else if is_any_of(["false", "no"]) {
        Content::Truth(false)
    } else if is_spreadsheet_error(text) {
        Content::Doubtful {
            why: format!("`{text}` is an error from a spreadsheet, not a value"),
            hint: "mend this cell in the spreadsheet, and save the table again".to_string(),
        }
    } else {
        Content::Text
    }
}

/// Takes off spaces of any width, including none.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

pub(crate) fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}')
}

/// Goes by shape, since Excel translates its errors: `#VALUE!` is `#WERT!` in German. `Err:502` is LibreOffice's.
fn is_spreadsheet_error(text: &str) -> bool {
    if let Some(code) = text.strip_prefix("Err:") {
        return code.parse::<u16>().is_ok();
    }
    let Some(name) = text.strip_prefix('#') else { return false };
    let is_shouted =
        name.ends_with(['!', '?']) && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    let is_overflow = name.len() >= 2 && name.bytes().all(|byte| byte == b'#');
    is_shouted || is_overflow || ["N/A", "NV", "N/D", "N/B", "Н/Д"].contains(&name)
}
