//! Choices: `choose x in xs`, and `p chooses x in xs`, with all that may follow.

use minmaxer_diagnostics::{Span, closest};

use super::expression::Level;
use super::{Parsed, Parser, broken};
use crate::complaints::excerpt;
use crate::token::Kind;
use crate::tree::{Choice, Expr, ExprKind, Stmt, StmtKind};

const EXAMPLE: &str = "choose card in hand where playable(card)";

impl Parser<'_> {
    /// Whether the verb of a choice stands `ahead`, even if it is a little misspelled.
    pub(super) fn at_chooses(&self, ahead: usize) -> bool {
        let ahead = ahead + usize::from(matches!(self.word(ahead), "secretly" | "secret"));
        let word = self.word(ahead);
        let is_slip = || self.kind(ahead + 1) == Kind::Name && closest(word, ["chooses", "choose"]).is_some();
        self.kind(ahead) == Kind::Name && (matches!(word, "chooses" | "choose") || is_slip())
    }

    /// Reads on from just after the chooser, if there is one.
    pub(super) fn choice(
        &mut self,
        chooser: Option<Expr>,
        start: Span,
        starts_line: bool,
        rules: &mut Vec<Stmt>,
    ) -> Parsed<Stmt> {
        let secret = self.verb(if chooser.is_some() { "chooses" } else { "choose" })?;
        let target = self.decision(EXAMPLE)?;
        let source = broken(target.span);
        let mut choice = Choice { chooser, secret, target, source, or_none: false, filter: None, otherwise: None };
        if self.options(&mut choice).is_err() {
            self.skip_to(&[Kind::Else]);
        }
        let keys = self.at(Kind::For).then(|| self.keys_of_choice().unwrap_or_default());
        self.skip_to(&[Kind::Else]);
        let span = self.since(start);

        if starts_line && self.at(Kind::Newline) && self.kind(1) == Kind::Else {
            self.bump();
        }
        if self.eat(Kind::Else) {
            let body = self.body();
            choice.otherwise = (!body.is_empty()).then_some(body);
        } else if self.at(Kind::Newline) && self.kind(1) == Kind::Indent && self.kind(2) == Kind::Else {
            self.bump();
            let hint = "line it up with the start of the choice, or put it at the end of that line";
            self.complain_here("this `else` is indented too far", hint);
            self.position -= 1;
            self.abandon_line();
        } else {
            self.end_line();
        }
        Ok(match keys {
            Some(keys) => self.choice_for_each(choice, keys, span, rules),
            None => Stmt { kind: StmtKind::Choose(Box::new(choice)), span },
        })
    }

    /// Returns whether the choice is secret.
    fn verb(&mut self, verb: &str) -> Parsed<bool> {
        let mut secret = self.word(0).to_lowercase().starts_with("se");
        if secret {
            if self.word(0) != "secretly" {
                self.complain_here("a choice is hidden with `secretly`", format!("write `secretly {verb}`"));
            }
            self.bump();
        }
        if !self.at_chooses(0) && !self.line_has_complaint() {
            return Err(self.missing(&format!("`{verb}`"), "p secretly chooses card in hand[p]"));
        }
        // `p secretly choose` is let through along with `secretly choose`.
        if self.word(0) != verb && !(secret && self.word(0) == "choose") {
            self.complain_here(
                format!("`{}` should be `{verb}` here", excerpt(self.word(0))),
                format!("write `{verb}`"),
            );
        }
        self.eat(Kind::Name);
        if self.word(0) == "secretly" && self.kind(1) == Kind::Name {
            self.complain_here(format!("`secretly` goes before `{verb}`"), format!("write `secretly {verb}`"));
            self.bump();
            secret = true;
        }
        Ok(secret)
    }

    /// A name, or fields and indexes on one.
    pub(super) fn decision(&mut self, example: &str) -> Parsed<Expr> {
        if !self.at(Kind::Name) {
            let name = self.name(example)?;
            return Ok(Expr { kind: ExprKind::Name(name.text), span: name.span });
        }
        let place = self.place()?;
        self.check_place(&place, "a name should stand here", &format!("write it like `{example}`"))?;
        Ok(place)
    }

    fn options(&mut self, choice: &mut Choice) -> Parsed<()> {
        if matches!(self.word(0), "from" | "of" | "=") {
            self.missing("`in`", EXAMPLE);
            self.bump();
        } else {
            self.expect("in", EXAMPLE)?;
        }
        let source = self.operators(Level::Range)?;
        if self.at(Kind::Or) {
            if self.kind(1) != Kind::None {
                let hint = "to offer several values, list them: `choose x in [a, b]`";
                return Err(self.complain_here("only `or none` can follow the options of a choice", hint));
            }
            self.bump();
            self.bump();
            choice.or_none = true;
        }
        if self.at(Kind::If) {
            self.complain_here("a choice limits its options with `where`, not `if`", "write `where` in place of `if`");
        }
        if self.eat(Kind::If) || self.eat_word("where") {
            choice.filter = Some(self.expression()?);
        }
        if !self.ends_statement(0) && !self.at(Kind::Else) && !self.at(Kind::For) {
            return Err(
                self.unexpected("only `or none`, `where`, `for` and `else:` can follow the options, in that order")
            );
        }
        choice.source = source;
        Ok(())
    }
}
