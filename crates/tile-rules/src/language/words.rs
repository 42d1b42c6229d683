//! Lines and words, each with its place. The language has one statement to a line, so a mistake never spoils the next.

use minmaxer_diagnostics::{Diagnostic, FileId, Span, listing};

/// Mistakes are boxed, since most results hold none.
pub(super) type Outcome<T> = Result<T, Box<Diagnostic>>;

const LONGEST_NAME: usize = 100;

#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    /// Without the space around it.
    pub whole: Word<'a>,
    pub indent: usize,
}

/// The lines that are not blank.
pub(super) fn lines(file: FileId, text: &str) -> Vec<Line<'_>> {
    let all = Word { text, span: Span::new(file, 0..text.len()) };
    let line = |line: &str| {
        let start = line.trim_start_matches(is_space);
        let indent = line[..line.len() - start.len()].chars().map(|space| if space == '\t' { 4 } else { 1 }).sum();
        let offset = start.as_ptr() as usize - text.as_ptr() as usize;
        Line { whole: all.part(&text[offset..][..start.trim_end_matches(is_space).len()]), indent }
    };
    text.split('\n').map(line).filter(|line| !line.whole.text.is_empty()).collect()
}

/// Text that is pasted from a page often carries spaces that have no width.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}')
}

impl<'a> Word<'a> {
    /// `part` must be a slice of this word.
    pub fn part(self, part: &'a str) -> Word<'a> {
        let start = self.span.start as usize + (part.as_ptr() as usize - self.text.as_ptr() as usize);
        Word { text: part, span: Span::new(self.span.file, start..start + part.len()) }
    }

    pub fn split(self, mark: char) -> impl Iterator<Item = Word<'a>> {
        self.text.split(mark).map(move |part| self.part(part))
    }

    pub fn split_once(self, mark: &str) -> Option<(Word<'a>, Word<'a>)> {
        self.text.split_once(mark).map(|(before, after)| (self.part(before), self.part(after)))
    }

    pub fn words(self) -> Vec<Word<'a>> {
        self.text.split(is_space).filter(|part| !part.is_empty()).map(|part| self.part(part)).collect()
    }

    pub fn mistake(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::mistake(self.span, message)
    }

    pub fn name(self, what: &str) -> Outcome<Word<'a>> {
        let is_name = self.text.starts_with(|first: char| first.is_alphabetic())
            && self.text.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        if self.text.chars().count() > LONGEST_NAME {
            return Err(self.mistake(format!("a name may have at most {LONGEST_NAME} letters")).into());
        }
        let mistake = || self.mistake(format!("`{}` cannot be the name of {what}", self.text));
        if is_name {
            Ok(self)
        } else {
            Err(mistake().hint("a name starts with a letter, and has only letters, digits and `_`").into())
        }
    }

    pub fn number(self, what: &str, range: std::ops::RangeInclusive<i32>) -> Outcome<i32> {
        let mistake =
            || self.mistake(format!("{what} must be a whole number from {} to {}", range.start(), range.end()));
        self.text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| mistake().into())
    }

    pub fn one_of<T: Copy>(self, what: &str, known: &[(&str, T)]) -> Outcome<T> {
        let found = known.iter().find(|(name, _)| *name == self.text).map(|&(_, meaning)| meaning);
        found.ok_or_else(|| self.unknown(what, known.iter().map(|&(name, _)| name)).into())
    }

    /// Completes "there is no `what` ...", with the nearest of the `known` names or else all of them.
    pub fn unknown<'k>(self, what: &str, known: impl IntoIterator<Item = &'k str> + Clone) -> Diagnostic {
        let mistake = self.mistake(format!("there is no {what} `{}`", self.text));
        match known.clone().into_iter().count() {
            0 => mistake,
            1 => mistake.hint(format!("the only one is {}", listing(known))),
            _ => mistake.hint(format!("there are {}", listing(known.clone()))).suggest(self.text, known),
        }
    }
}

/// The words of a statement, without its comment. `,`, `:` and `=` are words, and so is all between two quotes.
pub(super) struct Statement<'a> {
    words: std::iter::Peekable<std::vec::IntoIter<Word<'a>>>,
    last: Word<'a>,
}

impl<'a> Statement<'a> {
    pub fn new(line: Word<'a>) -> Outcome<Statement<'a>> {
        let (mut words, mut rest) = (Vec::new(), line.text);
        while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
            let length = match first {
                ',' | ':' | '=' => 1,
                '"' | '“' | '”' => {
                    let unclosed = || line.part(rest).mistake("this quote is never closed");
                    let mut quotes = rest.char_indices().skip(1).filter(|(_, letter)| "\"“”".contains(*letter));
                    quotes.next().map(|(at, quote)| at + quote.len_utf8()).ok_or_else(unclosed)?
                }
                _ => rest.find(|letter| is_space(letter) || ",:=#".contains(letter)).unwrap_or(rest.len()),
            };
            words.push(line.part(&rest[..length]));
            rest = rest[length..].trim_start_matches(is_space);
        }
        Ok(Statement { words: words.into_iter().peekable(), last: line })
    }

    pub fn peek(&mut self) -> Option<&'a str> {
        self.words.peek().map(|word| word.text)
    }

    pub fn next(&mut self) -> Option<Word<'a>> {
        self.words.next().inspect(|&word| self.last = word)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.peek() == Some(text) && self.next().is_some()
    }

    pub fn word(&mut self, what: &str) -> Outcome<Word<'a>> {
        let last = self.last;
        let found = self.next().filter(|word| ![",", ":", "="].contains(&word.text));
        found.ok_or_else(|| last.mistake(format!("{what} must follow `{}`", last.text)).into())
    }

    /// `what` is such as "a layer".
    pub fn name(&mut self, what: &str) -> Outcome<Word<'a>> {
        self.word(&format!("the name of {what}"))?.name(what)
    }

    pub fn expect(&mut self, text: &str, example: &str) -> Outcome<()> {
        let mistake = self.last.mistake(format!("`{text}` must follow `{}`", self.last.text));
        if self.eat(text) { Ok(()) } else { Err(mistake.hint(format!("as in `{example}`")).into()) }
    }

    /// Without its quotes.
    pub fn quoted(&mut self, what: &str) -> Outcome<Word<'a>> {
        let word = self.word(&format!("{what} in quotes"))?;
        let inner = word.text.strip_prefix(['"', '“', '”']).and_then(|rest| rest.strip_suffix(['"', '“', '”']));
        let unquoted = || word.mistake(format!("{what} needs quotes")).hint(format!("write `\"{}\"`", word.text));
        Ok(word.part(inner.ok_or_else(unquoted)?))
    }

    pub fn end(&mut self) -> Outcome<()> {
        match self.next() {
            None => Ok(()),
            Some(word) => Err(word.mistake(format!("the line should end before `{}`", word.text)).into()),
        }
    }
}
