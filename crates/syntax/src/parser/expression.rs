//! Operators, read by precedence climbing, and the limits that keep their trees safe to recurse on.

use std::mem;

use minmaxer_diagnostics::Span;

use super::{Parsed, Parser};
use crate::MOST_NESTING;
use crate::token::Kind;
use crate::tree::{Binary, Comparison, Expr, ExprKind, Step};

/// `a + b + c` leans left, so each operator makes its tree one level taller.
const MOST_CHAINED: usize = 1_000;
/// Chains within chains add up, so the height of the whole is limited too.
const MOST_HEIGHT: usize = MOST_CHAINED + MOST_NESTING;

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Conditional,
    Or,
    And,
    Not,
    Compare,
    Range,
    Sum,
    Product,
    Negate,
    Power,
    Postfix,
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.operators(Level::Conditional)
    }

    /// An operand with its fields, indexes and calls, but no operator.
    pub(super) fn place(&mut self) -> Parsed<Expr> {
        self.operators(Level::Postfix)
    }

    /// An expression whose operators bind at least as tightly as `loosest`.
    pub(super) fn operators(&mut self, loosest: Level) -> Parsed<Expr> {
        let beside = mem::take(&mut self.height);
        let result = self.climb(loosest);
        self.height = self.height.max(beside);
        result
    }

    /// Builds a node over everything read so far in this call of [`Self::operators`].
    pub(super) fn node(&mut self, kind: ExprKind, start: Span) -> Parsed<Expr> {
        self.height += 1;
        if self.height > MOST_HEIGHT {
            return Err(self.complain_here("this formula is too long to work out in one piece", SHORTEN));
        }
        Ok(Expr { kind, span: self.since(start) })
    }

    fn climb(&mut self, loosest: Level) -> Parsed<Expr> {
        let mut left = self.prefixed(loosest)?;
        let mut chained = 0;
        while let Some(level) = self.level().filter(|&level| level >= loosest) {
            let start = left.span;
            let kind = match level {
                Level::Conditional => self.nested(|parser| parser.conditional(left))?,
                Level::Or => ExprKind::Or(self.joined(left, level, Level::And)?),
                Level::And => ExprKind::And(self.joined(left, level, Level::Not)?),
                Level::Compare => self.comparisons(left)?,
                Level::Range => self.range(left)?,
                _ if chained == MOST_CHAINED => {
                    return Err(self.complain_here("this formula has more than 1,000 operators in a row", SHORTEN));
                }
                _ => {
                    chained += 1;
                    self.arithmetic(left)?
                }
            };
            left = self.node(kind, start)?;
        }
        Ok(left)
    }

    /// The level of the operator at the cursor, if there is one.
    fn level(&self) -> Option<Level> {
        use Kind::*;
        Some(match self.kind(0) {
            If | Question => Level::Conditional,
            Or => Level::Or,
            And => Level::And,
            Equal | NotEqual | Less | AtMost | Greater | AtLeast | In | Assign => Level::Compare,
            Not if self.kind(1) == In => Level::Compare,
            DotDot => Level::Range,
            Plus | Minus => Level::Sum,
            Star | Slash | SlashSlash | Mod | Percent => Level::Product,
            Caret => Level::Power,
            Name => match self.word(0) {
                "OR" => Level::Or,
                "AND" => Level::And,
                "is" => Level::Compare,
                _ => return Option::None,
            },
            _ => return Option::None,
        })
    }

    fn prefixed(&mut self, loosest: Level) -> Parsed<Expr> {
        let start = self.here();
        let operand = |parser: &mut Self, level| {
            parser.nested(|parser| {
                parser.bump();
                parser.operators(level)
            })
        };
        let kind = match self.kind(0) {
            Kind::Minus => ExprKind::Negate(Box::new(operand(self, Level::Negate)?)),
            Kind::Not if !self.misused.contains("not") => {
                if loosest > Level::Not && loosest != Level::Postfix && self.word(0) == "not" {
                    self.complain_here("this `not` needs brackets round it", "write `(not x)`");
                }
                ExprKind::Not(Box::new(operand(self, loosest.max(Level::Not))?))
            }
            Kind::Plus | Kind::Assign if self.kind(1) != Kind::Newline => {
                self.leading_sign();
                return operand(self, loosest.min(Level::Negate));
            }
            _ => return self.scoped(Self::postfix),
        };
        self.node(kind, start)
    }

    fn conditional(&mut self, first: Expr) -> Parsed<ExprKind> {
        let first = Box::new(first);
        if self.at(Kind::Question) {
            let failed = self.complain_here("there is no `? :`", "write `a if condition else b`");
            self.bump();
            let yes = Box::new(self.expression()?);
            if !self.eat(Kind::Colon) {
                return Err(failed);
            }
            return Ok(ExprKind::Conditional { condition: first, yes, no: Box::new(self.expression()?) });
        }
        let word = self.bump();
        let condition = Box::new(self.operators(Level::Or)?);
        if !self.eat(Kind::Else) {
            let hint = if self.at(Kind::For) {
                "to leave some out, put the `if` last: `x for x in xs if condition`"
            } else {
                "write `a if condition else b`"
            };
            return Err(self.complain(word, "this `if` needs an `else`, for the value when it is false", hint));
        }
        Ok(ExprKind::Conditional { condition, yes: first, no: Box::new(self.expression()?) })
    }

    fn joined(&mut self, first: Expr, level: Level, tighter: Level) -> Parsed<Vec<Expr>> {
        let mut operands = vec![first];
        while self.level() == Some(level) {
            if self.at(Kind::Name) {
                self.respell(if level == Level::Or { "or" } else { "and" });
            }
            self.bump();
            operands.push(self.operators(tighter)?);
        }
        Ok(operands)
    }

    fn comparisons(&mut self, first: Expr) -> Parsed<ExprKind> {
        let mut links = Vec::new();
        while self.level() == Some(Level::Compare) {
            let comparison = match self.kind(0) {
                Kind::Equal => Comparison::Equal,
                Kind::NotEqual => Comparison::NotEqual,
                Kind::Less => Comparison::Less,
                Kind::AtMost => Comparison::AtMost,
                Kind::Greater => Comparison::Greater,
                Kind::AtLeast => Comparison::AtLeast,
                Kind::In => Comparison::In,
                Kind::Not => {
                    self.bump();
                    Comparison::NotIn
                }
                _ => self.foreign_comparison(),
            };
            self.bump();
            links.push((comparison, self.operators(Level::Range)?));
        }
        Ok(ExprKind::Compare(Box::new(first), links))
    }

    fn range(&mut self, first: Expr) -> Parsed<ExprKind> {
        self.bump();
        let last = Box::new(self.operators(Level::Sum)?);
        let step = if !self.eat_word("step") {
            Step::One
        } else if self.kind(1) != Kind::OpenRound && self.eat_word("any") {
            Step::Any
        } else {
            Step::By(Box::new(self.operators(Level::Sum)?))
        };
        if self.at(Kind::DotDot) {
            return Err(self.complain_here("a range has only two ends", "for a step, write `0..10 step 2`"));
        }
        Ok(ExprKind::Range { first: Box::new(first), last, step })
    }

    fn arithmetic(&mut self, left: Expr) -> Parsed<ExprKind> {
        let (operator, tighter) = match self.kind(0) {
            Kind::Plus => (Binary::Add, Level::Product),
            Kind::Minus => (Binary::Subtract, Level::Product),
            Kind::Star => (Binary::Multiply, Level::Negate),
            Kind::Slash => (Binary::Divide, Level::Negate),
            Kind::SlashSlash => (Binary::FloorDivide, Level::Negate),
            Kind::Caret => (Binary::Power, Level::Negate),
            Kind::Percent => (self.percent_operator()?, Level::Negate),
            _ => (Binary::Modulo, Level::Negate),
        };
        let right = self.scoped(|parser| {
            if operator == Binary::Power {
                parser.deepen()?;
            }
            parser.bump();
            parser.operators(tighter)
        })?;
        Ok(ExprKind::Binary(operator, Box::new(left), Box::new(right)))
    }
}

const SHORTEN: &str = "work out parts of it in a `var` each, or put the values in a table and use `sum`";
