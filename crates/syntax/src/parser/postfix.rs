//! What may follow an operand: fields, indexes, methods, and the arguments of calls.

use super::{Parsed, Parser};
use crate::token::{Kind, is_reserved};
use crate::tree::{Argument, Expr, ExprKind, Name};

/// In tokens.
const LONGEST_CELL_LABEL: usize = 8;

impl Parser<'_> {
    /// Each link counts as a level of nesting, which the caller leaves again.
    pub(super) fn postfix(&mut self) -> Parsed<Expr> {
        let mut value = self.operand()?;
        while matches!(self.kind(0), Kind::Dot | Kind::OpenSquare) {
            self.deepen()?;
            let (start, inner) = (value.span, Box::new(value));
            let kind = if self.at(Kind::Dot) { self.field(inner)? } else { self.index(inner)? };
            value = self.node(kind, start)?;
        }
        Ok(value)
    }

    fn field(&mut self, receiver: Box<Expr>) -> Parsed<ExprKind> {
        self.bump();
        // A spreadsheet may well have a column headed `mod` or `d6`, and after a dot neither can mean anything else.
        let is_column = self.behind(1).touches(self.peek(0)) && (is_reserved(self.word(0)) || self.at(Kind::Dice));
        if !self.at(Kind::Name) && !is_column {
            return Err(self.missing("a name", "card.cost"));
        }
        let name = self.take_name();
        if self.at(Kind::OpenRound) {
            return Ok(ExprKind::Method { receiver, method: name, arguments: self.arguments()? });
        }
        Ok(ExprKind::Field(receiver, name))
    }

    fn index(&mut self, collection: Box<Expr>) -> Parsed<ExprKind> {
        self.bump();
        let key = if self.at(Kind::Colon) { None } else { Some(self.expression()?) };
        let Some(key) = key.filter(|_| !self.at(Kind::Colon)) else {
            let hint = "to take a part, write `[xs[i] for i in 1..3]`";
            return Err(self.complain_here("`[ ]` picks out one value, not a slice", hint));
        };
        if self.at(Kind::Comma) && self.kind(1) != Kind::CloseSquare {
            let hint = "write `a[x][y]`, or on a board `a[Cell(x, y)]`";
            return Err(self.complain_here("`[ ]` takes one key at a time", hint));
        }
        self.eat(Kind::Comma);
        self.close(Kind::CloseSquare, "an operator such as `+` may be missing before it")?;
        Ok(ExprKind::Index(collection, Box::new(key)))
    }

    /// From the opening bracket to the closing one.
    pub(super) fn arguments(&mut self) -> Parsed<Vec<Argument>> {
        self.bump();
        let mut arguments = Vec::new();
        let mut has_generator = false;
        while !self.at(Kind::CloseRound) {
            let cell = if arguments.is_empty() { None } else { self.cell_label() };
            let name = if cell.is_some() { cell } else { self.label()? };
            let mut value = self.expression()?;
            if self.at(Kind::For) {
                let start = value.span;
                value = Expr { kind: ExprKind::Generator(self.generator(value)?), span: self.since(start) };
                has_generator = true;
            }
            arguments.push(Argument { name, value });
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.height += usize::from(has_generator);
        self.close(Kind::CloseRound, "a comma may be missing before it")?;
        Ok(arguments)
    }

    /// The `Table.row.column =` with which a question sets a cell. A row may be a number, so tokens are joined as text.
    fn cell_label(&mut self) -> Option<Name> {
        let is_part = |ahead: &usize| {
            let is_word =
                self.word(*ahead).starts_with(|letter: char| letter.is_alphanumeric() || "._".contains(letter));
            is_word && (*ahead == 0 || self.peek(ahead - 1).touches(self.peek(*ahead)))
        };
        let length = (0..LONGEST_CELL_LABEL).take_while(is_part).count();
        let text: String = (0..length).map(|ahead| self.word(ahead)).collect();
        if !self.at(Kind::Name) || self.kind(length) != Kind::Assign || text.matches('.').count() != 2 {
            return None;
        }
        let start = self.here();
        self.position += length;
        let span = self.since(start);
        self.bump();
        Some(Name { text, span })
    }

    /// The `name =` before an argument or a tracked value, if there is one.
    pub(super) fn label(&mut self) -> Parsed<Option<Name>> {
        let is_word = matches!(self.kind(0), Kind::Name | Kind::Dice) || is_reserved(self.word(0));
        if !is_word || self.kind(1) != Kind::Assign {
            return Ok(None);
        }
        let name = if self.misused.contains(self.word(0)) { self.take_name() } else { self.name("seats = 4")? };
        self.bump();
        Ok(Some(name))
    }
}
