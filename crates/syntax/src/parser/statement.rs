//! Statements: which kind a line is, and those that have blocks.

use minmaxer_diagnostics::Span;

use super::{Parsed, Parser, broken};
use crate::token::Kind;
use crate::tree::{Expr, Name, Stmt, StmtKind};

impl Parser<'_> {
    /// Reads one statement with its blocks into `rules`. A declaration goes to the items of the file instead.
    pub(super) fn statement(&mut self, rules: &mut Vec<Stmt>) {
        let start = self.here();
        let outcome = match self.keyword() {
            Some("if") => Ok(self.if_statement()),
            Some("elif" | "else") => return self.stray_else(rules),
            Some("while") => Ok(self.while_statement()),
            Some("for") => self.for_statement(),
            Some("match") => Ok(self.match_statement()),
            Some("choose" | "secretly") => self.choice(None, start, self.at_line_start(), rules),
            Some("secret") if self.at_chooses(1) => self.choice(None, start, self.at_line_start(), rules),
            Some("var" | "secret") => self.variable(rules),
            Some(
                word @ ("return" | "break" | "continue" | "pass" | "stop" | "require" | "assert" | "track" | "note"
                | "reveal"),
            ) => self.simple_statement(word),
            Some(word) => return self.declaration(word),
            None => self.plain_statement(rules),
        };
        match outcome {
            Ok(statement) => rules.push(statement),
            Err(_) => self.unknown_line(start, rules),
        }
    }

    /// Skips a line that made no sense. If it looks like a header, its block is still read for further mistakes.
    fn unknown_line(&mut self, start: Span, rules: &mut Vec<Stmt>) {
        self.skip_to(&[]);
        if !matches!(self.behind(1).kind, Kind::Colon | Kind::OpenBrace) {
            return self.abandon_line();
        }
        let span = self.since(start);
        let arms = vec![(broken(span), self.body())];
        rules.push(self.if_chain(arms, span, true));
    }

    fn if_statement(&mut self) -> Stmt {
        let starts_line = self.at_line_start();
        let start = self.bump();
        let condition = self.header_value();
        let span = self.since(start);
        let arms = vec![(condition, self.body())];
        self.if_chain(arms, span, starts_line)
    }

    /// Adds the `elif` and `else` lines. Under a one-line body they belong to whatever starts that line.
    fn if_chain(&mut self, mut arms: Vec<(Expr, Vec<Stmt>)>, span: Span, starts_line: bool) -> Stmt {
        let mut otherwise = Vec::new();
        while starts_line && (matches!(self.kind(0), Kind::Elif | Kind::Else) || self.at_foreign_elif()) {
            if self.at(Kind::Else) && self.kind(1) == Kind::If {
                let start = self.bump();
                self.complain(start.to(self.here()), "`else if` is written as one word here", "write `elif`");
            } else if self.at(Kind::Else) && self.kind(1).is_atom() && self.kind(2) != Kind::Assign {
                self.complain_here("`else` takes no condition", "write `elif condition:`, or just `else:`");
            } else if self.eat(Kind::Else) {
                otherwise = self.body();
                break;
            } else if self.at(Kind::Name) {
                self.keyword();
            }
            self.bump();
            arms.push((self.header_value(), self.body()));
        }
        Stmt { kind: StmtKind::If { arms, otherwise }, span }
    }

    fn stray_else(&mut self, rules: &mut Vec<Stmt>) {
        let start = self.here();
        let message = format!("this `{}` has no `if` to belong to", self.word(0));
        self.complain_here(message, "put it right after the block of an `if` or `elif`, indented as far as that word");
        self.unknown_line(start, rules);
    }

    fn while_statement(&mut self) -> Stmt {
        let start = self.bump();
        let condition = self.header_value();
        let span = self.since(start);
        Stmt { kind: StmtKind::While { condition, body: self.body() }, span }
    }

    fn for_statement(&mut self) -> Parsed<Stmt> {
        const EXAMPLE: &str = "for i in 1..10:";
        let start = self.bump();
        if self.at(Kind::OpenRound) {
            self.complain_here("a `for` line has no brackets round it", format!("write it like `{EXAMPLE}`"));
            self.bump();
            if self.at(Kind::Var) || (self.at(Kind::Name) && self.kind(1) == Kind::Name) {
                self.bump();
            }
        }
        let name = self.name(EXAMPLE)?;
        let others = self.further_names(ONE_AT_A_TIME);
        let source = self.or_broken(|parser| {
            parser.expect("in", EXAMPLE)?;
            let source = parser.header_value();
            Ok(if others.is_empty() { source } else { broken(source.span) })
        });
        let span = self.since(start);
        let body = others.into_iter().map(broken_variable).chain(self.body()).collect();
        Ok(Stmt { kind: StmtKind::For { name, source, body }, span })
    }

    /// The `, b` of `for a, b in` or `var a, b =`, which is a mistake.
    pub(super) fn further_names(&mut self, (message, hint): (&str, &str)) -> Vec<Name> {
        let mut names = Vec::new();
        while self.at(Kind::Comma) && self.kind(1) == Kind::Name {
            self.complain_here(message, hint);
            self.bump();
            names.push(self.take_name());
        }
        names
    }

    fn match_statement(&mut self) -> Stmt {
        let start = self.bump();
        let subject = self.header_value();
        let span = self.since(start);
        let mut arms = Vec::new();
        let mut otherwise = None;
        self.block(|parser| {
            if otherwise.is_some() {
                parser.complain_here("nothing can follow the `else` of a `match`", "move the `else:` to the end");
            }
            if parser.word(0) == "case" && parser.kind(1).is_atom() {
                parser.complain_here(
                    "the cases of a `match` do not start with `case`",
                    "write just the value, as in `small:`",
                );
                parser.bump();
            }
            if parser.word(0) == "_" && parser.kind(1) == Kind::Colon {
                parser.complain_here("`_` does not stand for the other cases", "write `else:`");
            } else if !parser.at(Kind::Else) {
                return arms.push((parser.labels(), parser.body()));
            }
            parser.bump();
            otherwise = Some(parser.body());
        });
        Stmt { kind: StmtKind::Match { subject, arms, otherwise: otherwise.unwrap_or_default() }, span }
    }

    fn labels(&mut self) -> Vec<Expr> {
        if self.kind(1).is_assignment() {
            let start = self.here();
            self.complain_here(
                "each line of a `match` starts with a value and a `:`",
                "write it like `small, large: x = 1`",
            );
            self.skip_to(&[]);
            return vec![broken(self.since(start))];
        }
        let mut labels = vec![self.or_broken(Self::expression)];
        while self.eat(Kind::Comma) {
            labels.push(self.or_broken(Self::expression));
        }
        labels
    }
}

pub const ONE_AT_A_TIME: (&str, &str) =
    ("a `for` takes one name at a time", "loop over the keys, as in `for i in 1..len(xs)`, and read `xs[i]`");

/// Declares a name whose line was not understood, so that its uses raise nothing.
pub fn broken_variable(name: Name) -> Stmt {
    let span = name.span;
    Stmt { kind: StmtKind::Var { name, value: broken(span), secret: false, seen_by: None }, span }
}
