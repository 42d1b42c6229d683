//! Cuts the text into lines of tokens, and finds where brackets carry one line on into the next.
//!
//! A first pass pairs the brackets and a second joins the lines, so that a bracket that is never closed is known as
//! such in time, and does not swallow the rest of the file.

use std::ops::Range;

use minmaxer_diagnostics::closest;

use crate::complaints::Complaints;
use crate::token::{Kind, LineId, Token, is_blank, is_invisible, lex};

pub const USUAL_TAB: usize = 4;

pub struct Line<'a> {
    pub indentation: &'a str,
    /// Never empty.
    pub tokens: Vec<Token>,
}

/// The lines that hold code, each joined with its continuations.
pub fn lines<'a>(text: &'a str, complaints: &mut Complaints) -> Vec<Line<'a>> {
    let mut brackets = Brackets::default();
    let mut lines = Vec::new();
    let mut ranges = line_ranges(text, 0..text.len()).peekable();
    while let Some(range) = ranges.next() {
        let indentation = indentation(&text[range.clone()]);
        let mut tokens: Vec<Token> = lex(text, range.clone(), LineId(range.start)).collect();
        let Some(&first) = tokens.first() else { continue };
        if first.kind == Kind::SlashSlash && brackets.open.is_empty() {
            complaints.add_at(first, "a comment starts with `#`, not `//`", "write `#` in place of `//`");
            continue;
        }
        if starts_statement(text, &tokens) {
            brackets.give_up();
        }
        tokens.retain(|&token| brackets.pass(token, lines.len()));
        if heads_table(text, &tokens, indentation) {
            let own_width = width(indentation, USUAL_TAB);
            let is_row = |row: &Range<usize>| is_beneath(&text[row.clone()], own_width);
            if let Some(last) = std::iter::from_fn(|| ranges.next_if(is_row)).last() {
                tokens.push(Token { kind: Kind::Rows, start: range.end, end: last.end, line: first.line });
            }
        }
        if !tokens.is_empty() {
            lines.push(Line { indentation, tokens });
        }
    }
    brackets.give_up();
    join(text, lines, &brackets, complaints)
}

/// Each line of `text[range]`, without its line end.
pub fn line_ranges(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    text[range.clone()].split('\n').scan(range.start, |next, line| {
        let start = *next;
        *next += line.len() + 1;
        Some(start..start + line.len())
    })
}

pub fn width(indentation: &str, tab: usize) -> usize {
    let visible = indentation.chars().filter(|&c| !is_invisible(c));
    visible.fold(0, |width, c| if c == '\t' { (width / tab + 1).saturating_mul(tab) } else { width.saturating_add(1) })
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(is_blank).len()]
}

fn is_beneath(line: &str, header_width: usize) -> bool {
    let own = indentation(line);
    let rest = &line[own.len()..];
    rest.is_empty() || rest.starts_with('#') || width(own, USUAL_TAB) > header_width
}

/// Whether the lines beneath are raw rows. An unindented header may be somewhat wrong and still count.
fn heads_table(text: &str, tokens: &[Token], indentation: &str) -> bool {
    let [first, second, rest @ ..] = tokens else { return false };
    let word = &text[first.range()];
    let is_header = matches!(rest, [Token { kind: Kind::Colon, .. }]);
    if !matches!(word, "table" | "extend") {
        return is_header && second.kind == Kind::Name && closest(word, ["table"]).is_some();
    }
    let is_named = second.kind.is_atom() && !matches!(&text[second.range()], "chooses" | "secretly");
    is_header || (width(indentation, USUAL_TAB) == 0 && (is_named || second.kind == Kind::Colon))
}

/// Whether a line starts in a way that nothing inside brackets can.
fn starts_statement(text: &str, tokens: &[Token]) -> bool {
    let [first, second, rest @ ..] = tokens else { return false };
    match (first.kind, second.kind) {
        (Kind::Var | Kind::Func | Kind::While | Kind::Elif | Kind::Return, next) => next.is_atom(),
        (Kind::Else, Kind::Colon) => true,
        (Kind::Name, Kind::Name) => {
            &text[second.range()] != "step" && rest.first().is_some_and(|third| third.kind == Kind::Assign)
        }
        (Kind::Name, next) => next.is_assignment() && next != Kind::Assign,
        _ => false,
    }
}

#[derive(Default)]
struct Brackets {
    /// Each with the index of its line.
    open: Vec<(Token, usize)>,
    unclosed: Vec<(Token, usize)>,
    /// The first and last line of each pair that covers several.
    pairs: Vec<(usize, usize)>,
    braces: usize,
}

impl Brackets {
    /// Returns whether to keep the token. Every `{` gets a complaint, so its `}` is dropped to save a second.
    fn pass(&mut self, token: Token, line: usize) -> bool {
        match token.kind {
            Kind::OpenRound | Kind::OpenSquare => self.open.push((token, line)),
            Kind::CloseRound => self.close(Kind::OpenRound, line),
            Kind::CloseSquare => self.close(Kind::OpenSquare, line),
            Kind::OpenBrace => self.braces += 1,
            Kind::CloseBrace if self.braces > 0 => {
                self.braces -= 1;
                return false;
            }
            _ => {}
        }
        true
    }

    fn close(&mut self, opener: Kind, line: usize) {
        // In `f(a[1)` the inner bracket is unclosed. In `f(a]` the closer is wrong, which the parser will report.
        if let [.., (outer, outer_line), (inner, inner_line)] = self.open[..]
            && inner.kind != opener
            && outer.kind == opener
            && (outer_line == inner_line || inner_line != line)
        {
            self.unclosed.extend(self.open.pop());
        }
        if let Some((_, first)) = self.open.pop()
            && first < line
        {
            self.pairs.push((first, line));
        }
    }

    fn give_up(&mut self) {
        self.unclosed.append(&mut self.open);
    }
}

fn join<'a>(text: &str, lines: Vec<Line<'a>>, brackets: &Brackets, complaints: &mut Complaints) -> Vec<Line<'a>> {
    let mut reaches = vec![0; lines.len()];
    for &(first, last) in &brackets.pairs {
        reaches[first] = last.max(reaches[first]);
    }
    let mut unclosed = vec![None; lines.len()];
    for &(token, line) in &brackets.unclosed {
        unclosed[line].get_or_insert(token);
    }

    let mut joined = Vec::new();
    let mut lines = lines.into_iter().enumerate().peekable();
    while let Some((index, mut line)) = lines.next() {
        let (id, own_width) = (line.tokens[0].line, width(line.indentation, USUAL_TAB));
        let (mut reach, mut opener) = (reaches[index], unclosed[index]);
        while let Some((index, next)) = lines.next_if(|(index, next)| {
            // An unclosed bracket keeps only the lines that look like its own.
            let looks_inside = opener.is_some()
                && line.tokens.last().is_some_and(|last| last.kind != Kind::Colon)
                && width(next.indentation, USUAL_TAB) > own_width
                && !starts_statement(text, &next.tokens);
            *index <= reach || looks_inside
        }) {
            reach = reach.max(reaches[index]);
            opener = opener.or(unclosed[index]);
            line.tokens.extend(next.tokens.into_iter().map(|token| Token { line: id, ..token }));
        }

        if let Some(&open) = line.tokens.iter().find(|token| token.kind == Kind::OpenText) {
            let hint = if text[open.range()].ends_with("\\\"") {
                "`\\\"` stands for a quote inside the text; to end with a backslash, write `\\\\\"`"
            } else {
                "text starts and ends with `\"`, on one line"
            };
            complaints.add_at(open, "this text has no closing quote", hint);
        } else if let Some(opener) = opener {
            let (open, close) = if opener.kind == Kind::OpenRound { ('(', ')') } else { ('[', ']') };
            let message = format!("this `{open}` is never closed");
            complaints.add_at(Token { line: id, ..opener }, message, format!("add a `{close}` where it should end"));
        }
        joined.push(line);
    }
    joined
}
