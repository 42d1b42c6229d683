//! The words, numbers and signs of the language.
//!
//! Spellings from other languages, such as `&&` and `×`, get the kind of what they mean. The parser complains as it
//! passes them, and so reads the line as it was intended.

use std::ops::Range;

use logos::{Lexer, Logos};

/// A line together with its continuations, known by the offset at which it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LineId(pub usize);

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
    pub line: LineId,
}

impl Token {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// Whether `next` follows with no space between.
    pub fn touches(self, next: Token) -> bool {
        self.end == next.start
    }
}

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(subpattern invisible = r"[\u{AD}\u{200B}-\u{200F}\u{2060}\u{FEFF}]")]
#[logos(subpattern digits = r"[0-9][0-9_]*")]
#[logos(skip r"(\s|(?&invisible))+")]
pub enum Kind {
    #[regex(r"[_\p{XID_Start}]((?&invisible)*[\p{XID_Continue}--\u{200C}\u{200D}])*", priority = 1)]
    Name,
    #[regex(r"(?&digits)")]
    Whole,
    #[regex(r"(?&digits)(\.(?&digits)([eE][+-]?[0-9]+)?|[eE][+-]?[0-9]+)")]
    Real,
    #[regex(r"(?&digits)?d[0-9]+", priority = 10)]
    Dice,
    #[regex(r#"["'“”„‘’]"#, quoted)]
    Text,
    /// Text that its line ends before closing.
    OpenText,
    /// `\"3 Wishes\"`: text inside the braces of a note, which is itself in quotes.
    #[token("\\\"", inner_quoted)]
    InnerText,

    #[token("and")]
    #[token("&&")]
    #[token("&")]
    And,
    #[token("or")]
    #[token("||")]
    #[token("|")]
    Or,
    #[token("not")]
    #[token("!")]
    Not,
    #[token("in")]
    In,
    #[token("if")]
    If,
    #[token("elif")]
    Elif,
    #[token("else")]
    Else,
    #[token("for")]
    For,
    #[token("while")]
    While,
    #[token("func")]
    Func,
    #[token("var")]
    Var,
    #[token("return")]
    Return,
    #[token("true")]
    True,
    #[token("false")]
    False,
    #[token("none")]
    None,
    #[token("mod")]
    Mod,

    #[token("+")]
    Plus,
    #[regex("[-−–—]")]
    Minus,
    #[regex("[*×]")]
    Star,
    #[regex("[/÷]")]
    Slash,
    #[token("//")]
    SlashSlash,
    #[token("^")]
    #[token("**")]
    Caret,
    #[token("%")]
    Percent,
    #[regex("===?")]
    Equal,
    #[regex("!==?|<>|~=|≠")]
    NotEqual,
    #[token("<")]
    Less,
    #[regex("<=|=<|≤")]
    AtMost,
    #[token(">")]
    Greater,
    #[regex(">=|=>|≥")]
    AtLeast,
    #[token("=")]
    #[token(":=")]
    Assign,
    #[token("+=")]
    PlusAssign,
    #[regex("[-−–]=")]
    MinusAssign,
    #[regex("[*×]=")]
    StarAssign,
    #[regex("[/÷]=")]
    SlashAssign,
    #[token(".")]
    Dot,
    #[regex(r"\.\.\.?|…")]
    DotDot,
    #[regex("[,，]")]
    Comma,
    #[regex("[:：]")]
    Colon,
    #[token(";")]
    Semicolon,
    #[token("?")]
    Question,
    #[regex("[(（]")]
    OpenRound,
    #[regex("[)）]")]
    CloseRound,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("#")]
    Comment,
    /// A character that the language has no use for.
    Unknown,

    /// All the lines under `table Name:`. It stands last in the line of that header.
    Rows,
    Newline,
    Indent,
    Dedent,
    End,
}

impl Kind {
    pub fn is_assignment(self) -> bool {
        matches!(self, Self::Assign | Self::PlusAssign | Self::MinusAssign | Self::StarAssign | Self::SlashAssign)
    }

    /// Whether this is a value in itself.
    pub fn is_atom(self) -> bool {
        use Kind::*;
        matches!(self, Name | Whole | Real | Dice | Text | True | False | None)
    }

    pub fn is_arithmetic(self) -> bool {
        use Kind::*;
        matches!(self, Plus | Minus | Star | Slash | SlashSlash | Caret | Percent | Mod)
    }
}

pub fn is_reserved(word: &str) -> bool {
    const RESERVED: [&str; 16] = [
        "and", "or", "not", "in", "if", "elif", "else", "for", "while", "func", "var", "return", "true", "false",
        "none", "mod",
    ];
    RESERVED.contains(&word)
}

/// Characters with no width, which come along with text pasted from the web. They are ignored.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}')
}

pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

/// The tokens in `range`, which lies within one line, up to any comment.
pub fn lex(text: &str, range: Range<usize>, line: LineId) -> impl Iterator<Item = Token> {
    let offset = range.start;
    let mut lexer = Kind::lexer(&text[range]);
    let mut previous: Option<Token> = None;
    std::iter::from_fn(move || {
        let start = offset + lexer.span().end;
        let is_field = previous.is_some_and(|token| token.kind == Kind::Dot)
            && text[..start - 1].ends_with(|c: char| c.is_alphabetic() || c.is_ascii_digit() || "_)]".contains(c))
            && lexer.remainder().starts_with(|c: char| c.is_ascii_digit());
        let (kind, start) = if is_field {
            // Rows may be named by digits, as in `Growth.3.rate` and `Card.3_wishes`.
            let rest = lexer.remainder();
            lexer.bump(rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()));
            (Kind::Name, start)
        } else {
            (lexer.next()?.unwrap_or(Kind::Unknown), offset + lexer.span().start)
        };
        previous = Some(Token { kind, start, end: offset + lexer.span().end, line });
        previous.filter(|token| token.kind != Kind::Comment)
    })
}

fn quoted(lexer: &mut Lexer<Kind>) -> Kind {
    let closers = match lexer.slice() {
        "\"" => "\"",
        "'" | "‘" | "’" => "'‘’",
        _ => "\"“”",
    };
    let rest = lexer.remainder();
    let mut characters = rest.char_indices();
    while let Some((offset, c)) = characters.next() {
        if c == '\\' {
            characters.next();
        } else if closers.contains(c) {
            lexer.bump(offset + c.len_utf8());
            return Kind::Text;
        }
    }
    lexer.bump(rest.len());
    Kind::OpenText
}

fn inner_quoted(lexer: &mut Lexer<Kind>) -> Kind {
    let Some(offset) = lexer.remainder().find("\\\"") else { return Kind::Unknown };
    lexer.bump(offset + 2);
    Kind::InnerText
}
