//! The text of a `note`, with the expressions that stand in braces inside it.

use std::mem;
use std::ops::Range;

use minmaxer_diagnostics::Span;

use super::{Parsed, Parser};
use crate::literal;
use crate::token::{Kind, Token, lex};
use crate::tree::{Expr, NotePart};

const EXAMPLE: &str = "note \"{p} has {gold[p]} gold\"";

impl Parser<'_> {
    pub(super) fn note(&mut self) -> Parsed<Vec<NotePart>> {
        if self.word(0) == "f" && self.kind(1) == Kind::Text {
            self.complain_here("a note needs no `f` before its text", format!("write it like `{EXAMPLE}`"));
            self.bump();
        }
        if !self.at(Kind::Text) {
            return Err(self.missing("text in quotes", EXAMPLE));
        }
        let written = self.word(0);
        let start = self.peek(0).start + written.chars().next().map_or(0, char::len_utf8);
        let parts = self.note_parts(start..start + literal::inside_quotes(written).len())?;
        self.bump();
        if matches!(self.kind(0), Kind::Plus | Kind::Comma | Kind::Percent | Kind::Dot) {
            let hint = format!("put values in braces, like `{EXAMPLE}`");
            return Err(self.complain_here("a note is one piece of text", hint));
        }
        Ok(parts)
    }

    fn note_parts(&mut self, mut rest: Range<usize>) -> Parsed<Vec<NotePart>> {
        let mut parts = Vec::new();
        let mut text = String::new();
        while let Some(offset) = self.text[rest.clone()].find(['{', '}']) {
            let brace = rest.start + offset;
            text += &literal::unescaped(&self.text[rest.start..brace]);
            let ahead = &self.text[brace..rest.end];
            if ahead.starts_with("{{") || ahead.starts_with("}}") {
                text += &ahead[..1];
                rest.start = brace + 2;
            } else if ahead.starts_with('}') {
                let span = Span::new(self.complaints.file, brace..brace + 1);
                return Err(self.complain(span, "this `}` has no `{` before it", "to show a brace, write `}}`"));
            } else {
                parts.extend((!text.is_empty()).then(|| NotePart::Text(mem::take(&mut text))));
                let (value, end) = self.braced_value(brace..rest.end)?;
                parts.push(NotePart::Value(value));
                rest.start = end;
            }
        }
        text += &literal::unescaped(&self.text[rest]);
        parts.extend((!text.is_empty()).then_some(NotePart::Text(text)));
        Ok(parts)
    }

    /// The expression after the `{` that starts `range`, and the offset after its `}`.
    fn braced_value(&mut self, range: Range<usize>) -> Parsed<(Expr, usize)> {
        let line = self.peek(0).line;
        let open = Token { kind: Kind::OpenBrace, start: range.start, end: range.start + 1, line };
        let mut tokens = vec![open];
        for token in lex(self.text, open.end..range.end, line) {
            tokens.push(if token.kind == Kind::InnerText { Token { kind: Kind::Text, ..token } } else { token });
            if token.kind == Kind::CloseBrace {
                tokens.push(Token { kind: Kind::End, start: token.end, ..token });
                let outer = (mem::replace(&mut self.tokens, tokens), mem::replace(&mut self.position, 1));
                let value = self.expression().and_then(|value| self.closing_brace().map(|()| value));
                (self.tokens, self.position) = outer;
                return Ok((value?, token.end));
            }
        }
        let hint =
            "add a `}` after the value; to show a brace write `{{`, and for a quote inside the value write `\\\"`";
        Err(self.complain(self.complaints.span(open), "this `{` is never closed", hint))
    }

    fn closing_brace(&mut self) -> Parsed<()> {
        match self.kind(0) {
            Kind::CloseBrace => Ok(()),
            Kind::Colon => {
                Err(self
                    .complain_here("a value in a note takes no format", "to show two decimals, write `{round(x, 2)}`"))
            }
            _ => Err(self.unexpected("braces in a note hold one value; to show a brace, write `{{` or `}}`")),
        }
    }
}
