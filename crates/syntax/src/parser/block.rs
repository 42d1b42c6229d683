//! Lines and blocks: where they start and end, and how reading resumes after a mistake.

use super::habits::CONTINUING;
use super::{Parsed, Parser, broken};
use crate::token::Kind;
use crate::tree::{Expr, Stmt};

impl Parser<'_> {
    /// Runs `line` for each line up to the end of the current block. It must take its line, and any block beneath.
    pub(super) fn lines(&mut self, mut line: impl FnMut(&mut Self)) {
        // Lines that are indented for no reason are read as if they were not.
        let mut strays = 0_usize;
        loop {
            match self.kind(0) {
                Kind::End => return,
                Kind::Dedent if strays == 0 => return,
                Kind::Dedent => {
                    strays -= 1;
                    self.bump();
                }
                Kind::Indent => {
                    let message = "this line is indented, but no block starts above it";
                    if self.kind(1).is_arithmetic() || matches!(self.kind(1), Kind::And | Kind::Or | Kind::Dot) {
                        self.complain_here(message, CONTINUING);
                        self.skip_block();
                    } else {
                        self.complain_here(message, "line it up with the line above; a block starts only after a `:`");
                        strays += 1;
                        self.bump();
                    }
                }
                _ => line(self),
            }
        }
    }

    /// The colon that ends a header, and then the rest of that line or each line indented beneath.
    pub(super) fn block(&mut self, mut line: impl FnMut(&mut Self)) {
        self.colon();
        if !self.at(Kind::Newline) {
            if self.scoped(|parser| parser.deepen().map(|()| line(parser))).is_err() {
                self.abandon_line();
            }
            return;
        }
        if self.kind(1) != Kind::Indent {
            let hint = "indent the lines that belong to it";
            self.complain_here("nothing is indented under this line", hint);
        }
        self.bump();
        self.indented(line);
    }

    /// The block at the cursor, if there is one.
    pub(super) fn indented(&mut self, line: impl FnMut(&mut Self)) {
        if !self.at(Kind::Indent) {
            return;
        }
        self.scoped(|parser| {
            if parser.deepen().is_err() {
                return parser.skip_block();
            }
            parser.bump();
            parser.lines(line);
            parser.eat(Kind::Dedent);
        });
    }

    pub(super) fn body(&mut self) -> Vec<Stmt> {
        let mut body = Vec::new();
        self.block(|parser| parser.statement(&mut body));
        body
    }

    pub(super) fn colon(&mut self) {
        if self.eat(Kind::Colon) {
            if self.at(Kind::OpenBrace) && self.kind(1) == Kind::Newline {
                self.braces();
            }
        } else if self.at(Kind::OpenBrace) {
            self.braces();
        } else if matches!(self.word(0), "then" | "do") {
            let word = self.word(0);
            self.complain_here(
                format!("a block starts with `:`, not `{word}`"),
                format!("write `:` in place of `{word}`"),
            );
            self.bump();
        } else if matches!(self.kind(0), Kind::Newline | Kind::Rows) {
            self.complain_here("this line needs a `:` at its end", "add `:`, and indent the lines that belong to it");
        } else {
            self.unexpected("a `:` should come here, before the lines that belong to this one");
            self.skip_to(&[Kind::Rows]);
        }
    }

    fn braces(&mut self) {
        self.complain_here("blocks are not written with `{ }`", "end the line with `:`, and indent the lines under it");
        self.bump();
    }

    /// Takes the end of a line that has no block. Beneath a mistake, indented lines are taken for more of the same.
    pub(super) fn end_line(&mut self) {
        if self.at(Kind::Semicolon) {
            self.complain_here(
                "a statement ends with its line, not with `;`",
                "remove the `;`, and give each statement its own line",
            );
            while self.eat(Kind::Semicolon) {}
            if !self.at(Kind::Newline) {
                return;
            }
        } else if !self.at(Kind::Newline) {
            self.unexpected("give each statement its own line");
        }
        if self.line_has_complaint() {
            self.abandon_line();
        } else {
            self.bump();
        }
    }

    pub(super) fn abandon_line(&mut self) {
        self.skip_to(&[]);
        self.bump();
        if self.at(Kind::Indent) {
            self.skip_block();
        }
    }

    fn skip_block(&mut self) {
        let mut open = 0_usize;
        while !self.at(Kind::End) {
            open += usize::from(self.at(Kind::Indent));
            open -= usize::from(self.at(Kind::Dedent));
            self.position += 1;
            if open == 0 {
                return;
            }
        }
    }

    /// An expression that ends its statement, or stands before one of the words in `followers`.
    pub(super) fn value(&mut self, followers: &[&str]) -> Expr {
        self.or_broken(|parser| {
            let value = parser.expression()?;
            if !parser.ends_statement(0) && !followers.contains(&parser.word(0)) {
                return Err(parser.unexpected("an operator such as `+` or `and` may be missing before it"));
            }
            Ok(value)
        })
    }

    /// An expression that stands before the colon of a block.
    pub(super) fn header_value(&mut self) -> Expr {
        self.or_broken(|parser| {
            let value = parser.expression()?;
            let is_done = matches!(parser.kind(0), Kind::Colon | Kind::OpenBrace | Kind::Newline);
            if !is_done && !matches!(parser.word(0), "then" | "do") {
                return Err(parser.unexpected("a `:`, or an operator such as `+` or `and`, may be missing before it"));
            }
            Ok(value)
        })
    }

    /// If `rule` fails, skips the rest of the line and stands a broken value in its place.
    pub(super) fn or_broken(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<Expr>) -> Expr {
        let start = self.here();
        rule(self).unwrap_or_else(|_| {
            self.skip_to(&[]);
            broken(self.since(start))
        })
    }
}
