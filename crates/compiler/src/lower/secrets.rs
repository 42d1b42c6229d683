//! Who sees what: keeping strategies from peeking, and warning of secret choices that become public too soon.

use minmaxer_diagnostics::{Diagnostic, Severity, Span};
use minmaxer_ir::{InScope, Keys, Op, Operand, SeenBy, Type};
use minmaxer_syntax::tree::{Choice, Expr};

use super::conversions::is_player;
use super::scope::{Binding, Role};
use super::value::Value;
use super::{Lower, Lowered};
use crate::walk;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Secrecy {
    Public,
    /// An array keyed by `Player`, of which each sees their own entry.
    OwnEntry,
    SeenBy(Operand),
    Hidden,
}

/// Secret choices that were stored in public. Each is a slip if another player's secret choice follows at once.
#[derive(Default)]
pub(super) struct Leaks {
    stores: Vec<(Span, String)>,
    /// Who made the latest secret choice, as the model writes it.
    chooser: String,
}

impl Leaks {
    pub fn mark(&self) -> usize {
        self.stores.len()
    }
}

impl<'a> Lower<'a> {
    pub(super) fn secrecy(&mut self, secret: bool, seen_by: Option<&'a Expr>, ty: &Type) -> Secrecy {
        match (secret, seen_by, ty) {
            (false, ..) => Secrecy::Public,
            (_, Some(written), _) => match self.seat(written, true) {
                Ok((seat, _)) if seat != Operand::ZERO => Secrecy::SeenBy(seat),
                _ => Secrecy::Hidden,
            },
            (_, None, Type::Array(Keys::Members(family), _)) if is_player(&Type::Member(*family)) => Secrecy::OwnEntry,
            _ => Secrecy::Hidden,
        }
    }

    /// All that has a name here and in the callers, and can differ from play to play.
    pub(super) fn in_view(&self) -> Vec<InScope> {
        if !self.request.scopes {
            return Vec::new();
        }
        let locals = self.outer_scopes.iter().chain([&self.scope]).flat_map(|scope| scope.locals.all());
        let mut bindings: Vec<&Binding<'a>> = self.globals.values().chain(locals).collect();
        bindings.sort_by_key(|binding| binding.number);
        bindings.retain(|binding| {
            matches!(binding.value, Value::Scalar(Operand::Slot(_), _) | Value::Place(_))
                && !self.is_constant_row(&binding.value)
        });
        let entry = |binding: &Binding<'a>| {
            let seen_by = match binding.secrecy {
                _ if binding.role.key().is_none() => SeenBy::Unnoticed,
                Secrecy::Public => SeenBy::Everyone,
                Secrecy::OwnEntry => SeenBy::OwnEntry,
                Secrecy::SeenBy(seat) => SeenBy::Seat(seat),
                Secrecy::Hidden => SeenBy::Nobody,
            };
            InScope { name: binding.name.to_string(), value: binding.value.shown(), seen_by }
        };
        bindings.into_iter().map(entry).collect()
    }

    /// In a strategy, refuses what `me` cannot see.
    pub(super) fn check_seen(&mut self, binding: &Binding<'a>, span: Span) -> Lowered<()> {
        let context = self.scope.context;
        let Some(me) = context.viewer.filter(|_| binding.number < context.first_own && context.size_of != Some(span))
        else {
            return Ok(());
        };
        let (name, is_passing) = (binding.name, matches!(binding.role, Role::Parameter | Role::LoopVariable));
        let (seat, hint) = match (binding.secrecy, &binding.value) {
            (Secrecy::SeenBy(seat), _) => (Some(seat), ""),
            (Secrecy::OwnEntry, _) => (None, "a player sees only their own entry, at `[me]`, and the `len` of any bag"),
            (Secrecy::Hidden, _) => (
                None,
                "of a secret, only the `len` of a bag is public; `reveal` shows a value, and `seen by` gives it a reader",
            ),
            (_, Value::Unknown) => return Ok(()),
            (_, Value::Scalar(constant, _)) if constant.bits().is_some() => return Ok(()),
            (_, Value::Scalar(seat, ty)) if is_passing && is_player(ty) => (Some(*seat), ""),
            _ if is_passing => {
                (None, "in a game with secrets, players do not see loop variables and parameters; copy it to a `var`")
            }
            _ => return Ok(()),
        };
        match seat {
            Some(seat) => self.only_for(me, seat, span),
            None => self.peek(name, span, hint),
        }
        Ok(())
    }

    /// A strategy that is not in use gets only a warning.
    fn peek(&mut self, name: &str, span: Span, hint: &str) {
        let complaint =
            Diagnostic::mistake(span, format!("a strategy may not read `{name}`, which its player cannot see"))
                .hint(hint);
        self.report(if self.peeking == Severity::Warning { complaint.into_warning() } else { complaint });
    }

    fn only_for(&mut self, me: Operand, seat: Operand, span: Span) {
        let is_own = self.op(Op::Equal, me, seat);
        self.insist(is_own, |lower| {
            let message =
                format!("a strategy may not read `{}` here, where its player cannot see it", lower.quote(span));
            lower.complaint(span, message, &[], "a player sees their own secrets, as in `hand[me]`")
        });
    }

    /// Reads what stands before a `[ ]`, and says whether only the entry of `me` may be taken from it.
    pub(super) fn secret_entries(&mut self, base: &'a Expr) -> (Value<'a>, bool) {
        let context = self.scope.context;
        let is_by_player = walk::bare_name(base)
            .and_then(|name| self.binding(name))
            .is_some_and(|binding| binding.secrecy == Secrecy::OwnEntry);
        let must_be_own = is_by_player && context.viewer.is_some() && context.size_of != Some(base.span);
        if must_be_own {
            self.scope.context.size_of = Some(base.span);
        }
        let value = self.path(base, &Type::Unknown);
        self.scope.context = context;
        (value, must_be_own)
    }

    pub(super) fn check_own_entry(&mut self, key: &Value<'a>, span: Span) {
        if let (Some(me), Value::Scalar(seat, _)) = (self.scope.context.viewer, key) {
            self.only_for(me, *seat, span);
        }
    }

    /// `len(x)`, which for a bag is public.
    pub(super) fn size(&mut self, written: &'a Expr) -> Lowered<Value<'a>> {
        let context = self.scope.context;
        let root = walk::root(written).filter(|_| context.viewer.is_some());
        let mut ty = root.and_then(|(name, _)| self.binding(name)).map_or(Type::Unknown, |binding| binding.value.ty());
        if !matches!(ty, Type::Unknown) {
            let (diagnostics, open) = (self.diagnostics.clone(), super::scope::Context { viewer: None, ..context });
            self.scope.context = open;
            ty = self.discard(|lower| lower.path(written, &Type::Unknown).ty());
            (self.diagnostics, self.scope.context) = (diagnostics, context);
        }
        if let (Some((_, root)), Type::Bag(_)) = (root, ty) {
            self.scope.context.size_of = Some(root.span);
        }
        let value = self.path(written, &Type::Unknown);
        self.scope.context = context;
        self.length(&value, written.span).map(Value::whole)
    }

    /// Notes a store of `value` in a variable, if that shows the only secret choice made so far.
    pub(super) fn watch_store(&mut self, variable: &str, value: &Expr, span: Span) {
        if !self.model.has_secrets {
            return;
        }
        let in_scope = self.scope.locals.all().iter().chain(self.globals.values());
        let mut chosen =
            in_scope.filter(|binding| matches!((binding.role, binding.secrecy), (Role::Choice(_), Secrecy::SeenBy(_))));
        let (Some(only), None) = (chosen.next(), chosen.next()) else { return };
        let mut shows = false;
        walk::within(value, &mut |inner| shows |= walk::bare_name(inner) == Some(only.name));
        if shows {
            self.leak(variable, span);
        }
    }

    pub(super) fn leak(&mut self, variable: &str, span: Span) {
        if self.binding(variable).is_some_and(|binding| binding.secrecy == Secrecy::Public) {
            self.leaks.stores.push((span, variable.to_string()));
        }
    }

    pub(super) fn watch_secret_choice(&mut self, choice: &Choice) {
        let chooser = choice.chooser.as_ref().map_or(String::new(), |written| self.quote(written.span));
        if std::mem::replace(&mut self.leaks.chooser, chooser) != self.leaks.chooser {
            self.warn_of_leaks(0);
        }
    }

    /// The next time round a loop over players, it is someone else who chooses.
    pub(super) fn end_of_loop(&mut self, mark: usize, over: Option<&Type>) {
        if over.is_some_and(is_player) {
            self.warn_of_leaks(mark);
        }
        self.leaks.stores.truncate(mark);
    }

    fn warn_of_leaks(&mut self, from: usize) {
        let stores = self.leaks.stores.split_off(from.min(self.leaks.stores.len()));
        for (span, variable) in stores.into_iter().filter(|_| self.program.players > 1).collect::<Vec<_>>() {
            let message = format!("this puts a secret choice in `{variable}`, which the others see before they choose");
            self.report(
                Diagnostic::warning(span, message)
                    .hint(format!("declare it with `secret var {variable}`, or store it once all have chosen")),
            );
        }
    }
}
