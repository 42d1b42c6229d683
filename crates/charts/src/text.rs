//! Text in a drawing: its size, fitting it to a width, and escaping it.

use unicode_width::UnicodeWidthChar;

use crate::Ink;

/// However narrow they are, no line holds more characters.
const MOST_LETTERS: usize = 400;

#[derive(Clone, Copy, Debug)]
pub struct Font {
    pub size: f64,
    pub ink: Ink,
    pub anchor: Anchor,
    pub is_bold: bool,
    pub is_mono: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

impl Font {
    pub const LABEL: Font = Font { size: 13.0, ink: Ink::Text, anchor: Anchor::Start, is_bold: false, is_mono: false };
    pub const TICK: Font = Font { size: 12.0, ink: Ink::Muted, ..Font::LABEL };

    pub fn at(self, anchor: Anchor) -> Font {
        Font { anchor, ..self }
    }

    pub fn inked(self, ink: Ink) -> Font {
        Font { ink, ..self }
    }

    /// An estimate on the wide side, since the reader's face is not known.
    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|letter| self.advance(letter)).sum()
    }

    pub(crate) fn widest<'a>(self, texts: impl IntoIterator<Item = &'a String>) -> f64 {
        texts.into_iter().map(|text| self.width(text)).fold(0.0, f64::max)
    }

    fn advance(self, letter: char) -> f64 {
        let ems = match letter {
            _ if letter.width() == Some(0) => 0.0,
            _ if letter.width() == Some(2) => 1.05,
            _ if self.is_mono => 0.605,
            'i' | 'j' | 'l' | '\'' => 0.26,
            ' ' | '.' | ',' | ':' | ';' | '|' | 'I' | '/' => 0.3,
            'f' | 't' | 'r' | '(' | ')' | '[' | ']' | '-' | '!' => 0.37,
            'm' | 'M' | 'W' | '%' | '@' | '…' => 0.92,
            'w' | '+' | '=' | '<' | '>' | '±' => 0.75,
            'c' | 's' | 'k' | 'v' | 'x' | 'y' | 'z' | '_' => 0.52,
            'a'..='z' | '0'..='9' => 0.572,
            _ => 0.7,
        };
        self.size * ems * if self.is_bold && !self.is_mono { 1.13 } else { 1.0 }
    }

    /// How many of these letters fit.
    fn fitting(self, letters: impl Iterator<Item = char>, mut room: f64) -> usize {
        let fits = |letter: &char| {
            room -= self.advance(*letter);
            room >= -1e-6
        };
        letters.take(MOST_LETTERS).take_while(fits).count()
    }

    /// What is too long loses its middle, since names such as `score[12]` differ at the end.
    pub fn fitted(self, text: &str, width: f64) -> String {
        let length = text.chars().count();
        if self.fitting(text.chars(), width) == length {
            return text.into();
        }
        let room = width - self.advance('…');
        let (start, end) = (self.fitting(text.chars(), 0.65 * room), self.fitting(text.chars().rev(), 0.35 * room));
        text.chars().take(start).chain(['…']).chain(text.chars().skip((length - end).max(start))).collect()
    }

    /// Breaks lines after spaces, and inside a word only if it is too long for a line of its own.
    pub fn wrapped(self, text: &str, width: f64) -> Vec<String> {
        let (letters, mut lines) = (Vec::from_iter(text.chars()), Vec::new());
        let mut rest = &letters[..];
        while !rest.is_empty() {
            let most = self.fitting(rest.iter().copied(), width).max(1);
            let space = rest.get(..=most).and_then(|line| line.iter().rposition(|&letter| letter == ' '));
            let (line, after) = rest.split_at(space.map_or(most, |space| space + 1));
            lines.push(String::from_iter(line).trim_end().to_string());
            rest = after;
        }
        lines
    }
}

/// Safe as text or as a quoted attribute, in HTML and in XML. What XML cannot hold, or what would reverse the text that
/// follows, becomes U+FFFD.
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            '\n' | '\t' => safe.push(letter),
            '\r' => {}
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => safe.push('\u{fffd}'),
            _ if letter.is_control() => safe.push('\u{fffd}'),
            _ => safe.push(letter),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is 6.05 wide.
    const MONO: Font = Font { size: 10.0, is_mono: true, ..Font::LABEL };

    #[test]
    fn long_text_keeps_both_ends() {
        assert_eq!(MONO.fitted("score[12]", 55.0), "score[12]");
        assert_eq!(MONO.fitted("the_very_long_score[12]", 79.0), "the_ver…[12]");
    }

    #[test]
    fn lines_break_at_spaces_or_else_anywhere() {
        assert_eq!(MONO.wrapped("one two three abcdefghij", 43.0), ["one two", "three", "abcdefg", "hij"]);
    }
}
