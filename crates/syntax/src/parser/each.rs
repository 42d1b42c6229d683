//! `choose army[t] in 0..99 for t in Troop`, which stands for a `var` of the array and a loop round the choice.

use minmaxer_diagnostics::Span;

use super::expression::Level;
use super::statement::{ONE_AT_A_TIME, broken_variable};
use super::{Failed, Parsed, Parser};
use crate::token::Kind;
use crate::tree::{Choice, Clause, Expr, ExprKind, Generator, Name, Stmt, StmtKind};

const EXAMPLE: &str = "choose army[t] in 0..99 for t in Troop";

/// The name and the source of each `for`, the outermost first.
pub(super) type Keys = Vec<(Name, Expr)>;

impl Parser<'_> {
    pub(super) fn keys_of_choice(&mut self) -> Parsed<Keys> {
        let mut keys = Vec::new();
        self.scoped(|parser| {
            while parser.at(Kind::For) {
                parser.deepen()?;
                parser.bump();
                let name = parser.name(EXAMPLE)?;
                if !parser.further_names(ONE_AT_A_TIME).is_empty() {
                    return Err(Failed);
                }
                parser.expect("in", EXAMPLE)?;
                keys.push((name, parser.operators(Level::Range)?));
            }
            Ok(())
        })?;
        if self.word(0) == "where" {
            return Err(
                self.complain_here("`where` goes before the `for` of a choice", "move it to just after the options")
            );
        } else if self.at(Kind::If) {
            let hint = "every key gets a choice; limit its options with `where`, or write a loop with an `if` in it";
            return Err(self.complain_here("the `for` of a choice takes no `if`", hint));
        } else if !self.ends_statement(0) && !self.at(Kind::Else) {
            return Err(self.unexpected(&format!("write it like `{EXAMPLE}`")));
        }
        Ok(keys)
    }

    /// Adds the array's declaration to `rules`, and gives the loops. With no keys, they could not be read.
    pub(super) fn choice_for_each(&mut self, choice: Choice, keys: Keys, span: Span, rules: &mut Vec<Stmt>) -> Stmt {
        let (array, indexes) = taken_apart(&choice.target);
        let fits =
            indexes.len() == keys.len() && keys.iter().zip(&indexes).all(|((key, _), own)| *own == Some(&key.text));
        if !fits || keys.is_empty() {
            if !keys.is_empty() {
                let wanted: String = keys.iter().map(|(key, _)| format!("[{}]", key.text)).collect();
                let message = "a choice with a `for` fills an array, with an item for each key";
                self.complain(choice.target.span, message, format!("write `{}{wanted}` here", array.text));
            }
            return broken_variable(array);
        }
        let unchosen = ExprKind::Unchosen(Box::new(choice.source.clone()));
        let mut value = Expr { kind: unchosen, span: choice.source.span };
        // Each player sees their own entry of a secret array that is keyed by `Player`.
        let is_first_key = |chooser: &Expr| matches!(&chooser.kind, ExprKind::Name(name) if *name == keys[0].0.text);
        let chooser = choice.chooser.clone().unwrap_or(Expr { kind: ExprKind::Whole(1), span });
        let (secret, seen_by) =
            (choice.secret, Some(chooser).filter(|chooser| choice.secret && !is_first_key(chooser)));
        let mut loops = Stmt { kind: StmtKind::Choose(Box::new(choice)), span };
        for (name, source) in keys.into_iter().rev() {
            let clauses = vec![Clause::For(name.clone(), source.clone())];
            value = Expr { kind: ExprKind::Comprehension(Box::new(Generator { value, clauses })), span };
            loops = Stmt { kind: StmtKind::For { name, source, body: vec![loops] }, span };
        }
        rules.push(Stmt { kind: StmtKind::Var { name: array, value, secret, seen_by }, span });
        loops
    }
}

/// The name at the bottom of a place, and each step from there that is an index by a plain name.
fn taken_apart(mut place: &Expr) -> (Name, Vec<Option<&String>>) {
    let mut steps = Vec::new();
    loop {
        match &place.kind {
            ExprKind::Index(base, key) => {
                steps.insert(0, if let ExprKind::Name(name) = &key.kind { Some(name) } else { None });
                place = base;
            }
            ExprKind::Field(base, _) => {
                steps.insert(0, None);
                place = base;
            }
            ExprKind::Name(text) => return (Name { text: text.clone(), span: place.span }, steps),
            _ => return (Name { text: String::new(), span: place.span }, steps),
        }
    }
}
