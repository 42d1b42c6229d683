//! The wording for something missing or out of place, and for habits brought from other languages and spreadsheets.

use minmaxer_diagnostics::Span;

use super::{Failed, Parsed, Parser};
use crate::complaints::excerpt;
use crate::token::{Kind, Token};
use crate::tree::{Binary, Comparison, Name};

pub const CONTINUING: &str = "to continue a long line on the next, put the whole value in `( )`";

impl Parser<'_> {
    /// Complains if the token at the cursor is another language's way to write one of ours.
    pub(super) fn check_spelling(&mut self) {
        let proper = match self.kind(0) {
            Kind::And => "and",
            Kind::Or => "or",
            Kind::Not => "not",
            Kind::Minus => "-",
            Kind::Star => "*",
            Kind::Slash => "/",
            Kind::Caret => "^",
            Kind::Equal => "==",
            Kind::NotEqual => "!=",
            Kind::AtMost => "<=",
            Kind::AtLeast => ">=",
            Kind::Assign => "=",
            Kind::MinusAssign => "-=",
            Kind::StarAssign => "*=",
            Kind::SlashAssign => "/=",
            Kind::DotDot => "..",
            Kind::Comma => ",",
            Kind::Colon => ":",
            Kind::OpenRound => "(",
            Kind::CloseRound => ")",
            Kind::Text if !self.word(0).starts_with(['"', '\\']) => {
                let hint = format!("write `\"{}\"`", excerpt(crate::literal::inside_quotes(self.word(0))));
                self.complain_here("text goes in straight double quotes", hint);
                return;
            }
            _ => return,
        };
        if self.word(0) != proper {
            self.respell(proper);
        }
    }

    pub(super) fn respell(&mut self, proper: &str) {
        let word = self.word(0);
        let hint = if word.is_ascii() {
            format!("write `{proper}` in place of `{word}`")
        } else {
            format!("type a plain `{proper}` in its place")
        };
        self.complain_here(format!("`{word}` is written `{proper}` here"), hint);
    }

    /// `=`, `is` or `is not` between two values. Leaves the cursor on its last word.
    pub(super) fn foreign_comparison(&mut self) -> Comparison {
        if self.at(Kind::Assign) {
            self.complain_here("a single `=` stores a value, and cannot compare two", "to compare, write `==`");
            return Comparison::Equal;
        }
        let is_negated = self.kind(1) == Kind::Not;
        let is_membership = self.kind(1 + usize::from(is_negated)) == Kind::In;
        let (comparison, written, proper) = match (is_negated, is_membership) {
            (false, false) => (Comparison::Equal, "is", "=="),
            (true, false) => (Comparison::NotEqual, "is not", "!="),
            (false, true) => (Comparison::In, "is in", "in"),
            (true, true) => (Comparison::NotIn, "is not in", "not in"),
        };
        let start = self.here();
        self.position += usize::from(is_negated) + usize::from(is_membership);
        let hint = format!("write `{proper}` in place of `{written}`");
        self.complain(start.to(self.here()), format!("`{written}` is written `{proper}` here"), hint);
        comparison
    }

    /// A `%` that is not part of a number.
    pub(super) fn percent_operator(&mut self) -> Parsed<Binary> {
        if self.is_remainder() || self.kind(1) == Kind::Minus {
            self.complain_here("`%` marks a percentage, not a remainder", "for the remainder, write `a mod b`");
            return Ok(Binary::Modulo);
        }
        let hint = "write `50%` with no space; for a value that is worked out, write `x / 100`";
        Err(self.complain_here("`%` must come right after a number", hint))
    }

    /// A `+` or `=` where a value should start.
    pub(super) fn leading_sign(&mut self) {
        let before = self.behind(1);
        let is_joined = self.position > 0 && before.touches(self.peek(0));
        if self.at(Kind::Assign) && matches!(before.kind, Kind::Less | Kind::Greater) {
            let proper = format!("{}=", self.written(before));
            self.complain_here(format!("`{proper}` is written with no space in it"), format!("write `{proper}`"));
        } else if self.at(Kind::Assign) {
            let hint = "remove this `=`; to name the result, write `var x = …` or `measure x = …`";
            self.complain_here("a formula does not start with `=`", hint);
        } else if (is_joined && before.kind == Kind::Plus) || self.kind(1) == Kind::Plus {
            self.complain_here("there is no `++`", "write `x += 1`, on a line of its own");
        } else if is_joined && before.kind == Kind::Assign {
            self.complain_here("a value does not start with `+`", "to add to a variable, write `+=`");
        } else {
            self.complain_here("a value does not start with `+`", "remove the `+`");
        }
    }

    pub(super) fn annotation(&mut self, hint: &str) {
        self.complain_here("types are never written, since they are worked out from the values", hint);
    }

    pub(super) fn reserved(&mut self) -> Failed {
        let word = self.word(0);
        let hint = match word {
            "mod" if self.kind(1) == Kind::OpenRound => "for the remainder, write `a mod b`".to_string(),
            "and" | "or" if self.kind(1) == Kind::OpenRound => format!("put it between the conditions: `a {word} b`"),
            _ => format!("choose another name, such as `my_{word}`"),
        };
        self.complain_here(format!("`{word}` is a reserved word, so it cannot be a name"), hint)
    }

    /// Complains if the name just declared goes on after a space or a hyphen.
    pub(super) fn split_name(&mut self, name: &Name) -> Option<Failed> {
        let ahead = usize::from(self.at(Kind::Minus) && self.behind(1).touches(self.peek(0)));
        if self.kind(ahead) != Kind::Name || (ahead == 0 && self.kind(1) != Kind::Assign) {
            return None;
        }
        let span = name.span.to(self.complaints.span(self.peek(ahead)));
        let hint = format!("write `{}_{}`", excerpt(&name.text), excerpt(self.word(ahead)));
        Some(self.complain(span, "a name cannot have a space or a `-` in it", hint))
    }

    /// Whether three tokens look like `1,000`.
    pub(super) fn splits_thousands(&self, before: Token, comma: Token, after: Token) -> bool {
        is_split_number(before, comma, after)
            && self.written(after).split('.').next().is_some_and(|group| group.len() == 3)
    }

    pub(super) fn comma_in_number(&mut self, before: Token, after: Token) -> Failed {
        let (left, right) = (excerpt(self.written(before)), excerpt(self.written(after)));
        let joint = if right.split('.').next().is_some_and(|group| group.len() == 3) { '_' } else { '.' };
        let span = Span::new(self.complaints.file, before.start..after.end);
        self.complain(span, "a number cannot have a comma in it", format!("write `{left}{joint}{right}`"))
    }

    /// Complains that `what` should stand at the cursor. `example` shows it done right.
    pub(super) fn missing(&mut self, what: &str, example: &str) -> Failed {
        self.absent(what, &format!("write it like `{example}`"))
    }

    pub(super) fn missing_value(&mut self) -> Failed {
        let before = self.behind(1);
        let is_operator = before.kind.is_arithmetic() || matches!(before.kind, Kind::And | Kind::Or | Kind::Comma);
        match self.kind(0) {
            Kind::OpenBrace => {
                let hint = "write an array as `[3, 5, 8]` or `[0 for c in Card]`; for named values, use a `table`";
                self.complain_here("values are not written with `{ }`", hint)
            }
            Kind::Slash if self.kind(1) == Kind::Star => {
                self.complain_here("a comment starts with `#`, not `/*`", "put a `#` before each of its lines")
            }
            Kind::CloseRound | Kind::CloseSquare | Kind::CloseBrace if self.at_line_start() => self.unexpected(""),
            _ if self.at_line_start() && !self.at(Kind::Unknown) => {
                self.complain_here(format!("a statement cannot start with `{}`", excerpt(self.word(0))), CONTINUING)
            }
            _ if before.kind == Kind::Minus && self.behind(2).kind == Kind::Minus => {
                self.complain_here("there is no `--`", "write `x -= 1`, on a line of its own")
            }
            Kind::Plus if before.kind == Kind::Plus => {
                self.complain_here("there is no `++`", "write `x += 1`, on a line of its own")
            }
            Kind::Newline if is_operator || self.kind(1) == Kind::Indent => self.absent("a value", CONTINUING),
            Kind::Colon if before.kind == Kind::Name => self.absent("a value", "remove the `:`"),
            _ => self.absent("a value", "put a number, a name or a formula there"),
        }
    }

    fn absent(&mut self, what: &str, hint: &str) -> Failed {
        if self.at(Kind::Unknown) {
            return self.unknown_character();
        }
        let message = match self.word(0) {
            "" => format!("{what} is missing after `{}`", excerpt(self.written(self.behind(1)))),
            word => format!("{what} should stand here, not `{}`", excerpt(word)),
        };
        self.complain_here(message, hint)
    }

    /// Complains of the token at the cursor, where something has already ended. A known habit overrides `hint`.
    pub(super) fn unexpected(&mut self, hint: &str) -> Failed {
        let (before, word) = (self.behind(1), excerpt(self.word(0)));
        if is_split_number(before, self.peek(0), self.peek(1)) {
            return self.comma_in_number(before, self.peek(1));
        }
        let hint = match self.kind(0) {
            Kind::Unknown => return self.unknown_character(),
            Kind::CloseRound | Kind::CloseSquare | Kind::CloseBrace => {
                return self
                    .complain_here(format!("this `{word}` closes nothing"), "remove it, or add the opening one");
            }
            Kind::Newline | Kind::Rows | Kind::End => return self.complain_here("this line ends too soon", hint),
            _ if self.behind(2).kind == Kind::SlashSlash => "`//` divides and rounds down; a comment starts with `#`",
            Kind::Comma => "only one value can stand here; an array of several is written `[a, b]`",
            Kind::Else | Kind::Elif => "start a new line with it, indented as far as its `if`",
            Kind::For => "to add up over something, write `sum(x for x in xs)`; for an array, `[x for x in xs]`",
            Kind::Dice => "to roll a number of dice that is worked out, write `sum(roll(n, d6))`",
            Kind::OpenRound => "to multiply, put a `*` before it",
            Kind::Name if word == "to" => "a range is written `1..10`",
            Kind::Name if word == "x" && self.kind(1).is_atom() => "to multiply, write `*`",
            Kind::Name if word == "of" && before.kind == Kind::Percent => "to take a share, multiply: `50% * x`",
            kind if kind.is_assignment() => "an assignment goes on a line of its own",
            _ => hint,
        };
        self.complain_here(format!("`{word}` does not fit here"), hint)
    }

    fn unknown_character(&mut self) -> Failed {
        let c = self.word(0).chars().next().unwrap_or(char::REPLACEMENT_CHARACTER);
        let hint = match c {
            '\\' => CONTINUING,
            '$' | '€' | '£' | '¥' => "write just the number or the name",
            '²' | '³' => "write a power as `x ^ 2`",
            '`' => "text goes in straight double quotes",
            _ => "remove it; a name is made of letters, digits and `_`",
        };
        let message = if c.escape_debug().len() > 2 {
            format!("there is an invisible character here (U+{:04X})", u32::from(c))
        } else {
            format!("`{c}` has no meaning here")
        };
        self.complain_here(message, hint)
    }
}

fn is_split_number(before: Token, comma: Token, after: Token) -> bool {
    matches!((before.kind, comma.kind, after.kind), (Kind::Whole, Kind::Comma, Kind::Whole | Kind::Real))
        && before.touches(comma)
        && comma.touches(after)
}
