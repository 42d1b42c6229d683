//! Makes text from users' files safe to show in a terminal.

/// `text` on one line, with nothing that a terminal would obey. It keeps its number of characters.
pub(crate) fn printable(text: &str) -> String {
    printable_keeping(text, &[])
}

/// Like [`printable`], but lets the `kept` characters through.
pub(crate) fn printable_keeping(text: &str, kept: &[char]) -> String {
    let shown = |letter: char| match letter {
        _ if kept.contains(&letter) => letter,
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        // These reverse the order in which the rest of the line is drawn.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(shown).collect()
}

/// At most about `most` characters, from the start and the end of `text`.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    let length = text.chars().count();
    if length <= most {
        return text.to_string();
    }
    let start: String = text.chars().take(most / 2).collect();
    let end: String = text.chars().skip(length - most / 2).collect();
    format!("{start}...{end}")
}
