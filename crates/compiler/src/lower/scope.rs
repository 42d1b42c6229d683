//! Variables: which are in scope, how they are declared, and what code may do where it stands.

use std::sync::Arc;

use minmaxer_diagnostics::Span;
use minmaxer_ir::{Label, Operand, SlotId, Type};

use super::locals::Locals;
use super::secrets::Secrecy;
use super::value::{Place, Value};
use super::{Lower, Lowered, Skip};

/// A chain of calls from the unindented rules, which are number 0.
pub(super) type CallId = u32;
/// A function is typed afresh for each call, so each call has variables of its own.
pub(super) type VariableKey = (CallId, Span);

#[derive(Clone)]
pub(super) struct Binding<'a> {
    pub name: &'a str,
    pub span: Span,
    pub role: Role,
    pub value: Value<'a>,
    pub secrecy: Secrecy,
    /// Later bindings have higher numbers.
    pub number: u32,
    /// For a global that a `stop` may come before: whether its declaration has run.
    pub has_run: Option<SlotId>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Variable(VariableKey),
    Choice(VariableKey),
    Parameter,
    LoopVariable,
    Measure,
    /// `me`, `options`, or the option that a `where` tests.
    Given,
}

impl Role {
    pub fn key(self) -> Option<VariableKey> {
        match self {
            Role::Variable(key) | Role::Choice(key) => Some(key),
            _ => None,
        }
    }
}

/// What belongs to one function call, or to the unindented rules.
#[derive(Clone, Default)]
pub(super) struct Scope<'a> {
    pub locals: Locals<'a>,
    /// Where the innermost block's locals begin; `None` where variables are global.
    pub block: Option<usize>,
    pub call: CallId,
    /// The labels for `break` and `continue` in the innermost loop.
    pub looping: Option<(Label, Label)>,
    pub returning: Option<Returning>,
    pub context: Context,
}

#[derive(Clone)]
pub(super) struct Returning {
    pub label: Label,
    pub key: VariableKey,
    pub result: Option<Place>,
    /// Whether some `return` has a value.
    pub gives: bool,
    /// The hint for the type of the result.
    pub wanted: Type,
    pub is_used: bool,
}

/// What a function inherits from its caller.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub realm: Realm,
    /// Variables below this number may not be changed.
    pub first_own: u32,
    /// Whether the statement may change a variable between reading it and using what it read.
    pub careful: bool,
    /// In a strategy: the seat whose knowledge it may use.
    pub viewer: Option<Operand>,
    /// The name at this place is read only for the size of a bag, which is public.
    pub size_of: Option<Span>,
    /// The model's word for one time round the innermost loop.
    pub unit: Option<&'static str>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Realm {
    #[default]
    Rules,
    Filter,
    Invariant,
    Strategy,
    Measure,
    Constant,
    /// A check or a target; `asking` inside `mean` and its kin.
    Study {
        asking: bool,
    },
}

impl Realm {
    pub fn name(self) -> &'static str {
        match self {
            Realm::Rules => "a rule",
            Realm::Filter => "a `where`",
            Realm::Invariant => "an `always`",
            Realm::Strategy => "a strategy",
            Realm::Measure => "a measure",
            Realm::Constant => "a constant",
            Realm::Study { .. } => "a check or target",
        }
    }

    pub fn sees_variables(self) -> bool {
        !matches!(self, Realm::Constant | Realm::Study { .. })
    }
}

impl<'a> Lower<'a> {
    pub(super) fn binding(&self, name: &str) -> Option<&Binding<'a>> {
        let global = || self.globals.get(name).filter(|_| self.scope.context.realm.sees_variables());
        self.scope.locals.latest(name, 0).or_else(global)
    }

    pub(super) fn binding_mut(&mut self, name: &str) -> Option<&mut Binding<'a>> {
        self.scope.locals.latest_mut(name).or_else(|| self.globals.get_mut(name))
    }

    pub(super) fn new_binding(&mut self, name: &'a str, span: Span, role: Role, value: Value<'a>) -> Binding<'a> {
        self.bindings += 1;
        Binding { name, span, role, value, secrecy: Secrecy::Public, number: self.bindings, has_run: None }
    }

    /// Names a value that cannot be changed, to the end of the enclosing `scoped`.
    pub(super) fn bind(&mut self, name: &'a str, span: Span, role: Role, value: Value<'a>) {
        self.name_slots(&value, name);
        let binding = self.new_binding(name, span, role, value);
        self.scope.locals.push(binding);
    }

    pub(super) fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, count) = (self.scope.block, self.scope.locals.all().len());
        self.scope.block = Some(count);
        let result = lower(self);
        self.scope.locals.truncate(count);
        self.scope.block = outer;
        result
    }

    /// Lowers code that only reads the variables that there are so far.
    pub(super) fn in_realm<T>(&mut self, realm: Realm, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.context;
        self.scope.context = Context { realm, first_own: self.bindings + 1, ..Context::default() };
        let result = self.scoped(lower);
        self.scope.context = outer;
        result
    }

    /// Lowers code that sees none of the locals here.
    pub(super) fn in_scope<T>(&mut self, scope: Scope<'a>, lower: impl FnOnce(&mut Self) -> T) -> (T, Scope<'a>) {
        self.outer_scopes.push(std::mem::replace(&mut self.scope, scope));
        let result = lower(self);
        let outer = self.outer_scopes.pop().expect("pushed above");
        (result, std::mem::replace(&mut self.scope, outer))
    }

    pub(super) fn call_id(&mut self, span: Span) -> CallId {
        let next = self.inference.calls.len() as CallId + 1;
        *self.inference.calls.entry((self.scope.call, span)).or_insert(next)
    }

    /// Refuses what only the rules themselves may do.
    pub(super) fn only_in_rules(&mut self, span: Span, deed: &str) -> Lowered<()> {
        match self.scope.context.realm {
            Realm::Rules => Ok(()),
            realm => Err(self.mistake(
                span,
                format!("{} may not {deed}", realm.name()),
                "do this in the rules, and keep the result in a variable",
            )),
        }
    }

    pub(super) fn inferred(&self, key: VariableKey) -> Type {
        self.inference.types.get(&key).cloned().unwrap_or(Type::Unknown)
    }

    /// Declares a variable or a choice with its first value.
    pub(super) fn declare(
        &mut self,
        name: &'a str,
        span: Span,
        role: Role,
        value: Lowered<Value<'a>>,
        secrecy: Secrecy,
    ) {
        let key = role.key().expect("only variables and choices are declared");
        let stored = value.and_then(|value| self.initial(key, value, span, name)).unwrap_or_else(|Skip| {
            match self.inferred(key) {
                Type::Unknown => Value::Unknown,
                ty => self.allocate(&ty, span).map_or(Value::Unknown, |place| self.read(&place)),
            }
        });
        self.name_slots(&stored, name);
        let mut binding = Binding { secrecy, ..self.new_binding(name, span, role, stored) };

        let earlier = match self.scope.block {
            Some(start) => self.scope.locals.latest(name, start),
            None => self.globals.get(name),
        };
        if let Some(earlier) =
            earlier.filter(|earlier| !matches!((earlier.role, role), (Role::Choice(_), Role::Choice(_))))
        {
            let twice = minmaxer_diagnostics::Diagnostic::mistake(span, format!("`{name}` is declared twice"))
                .related(earlier.span, "first declared here")
                .hint(format!("to change it, write `{name} = ...` with no `var`; or give one of them another name"));
            self.report(twice);
        }
        if self.scope.block.is_some() {
            return self.scope.locals.push(binding);
        }
        if self.may_have_stopped {
            let flag = self.fresh(&Type::Truth);
            self.assign(flag, Operand::ONE);
            binding.has_run = Some(flag);
        }
        self.globals.insert(name, binding);
    }

    fn initial(&mut self, key: VariableKey, value: Value<'a>, span: Span, name: &str) -> Lowered<Value<'a>> {
        let value = self.storable(value, span)?;
        let ty = self.join_into(&self.inferred(key), &value.ty(), span, &format!("`{name}`"))?;
        self.inference.types.insert(key, ty.clone());
        // A table that is never changed needs no room in a position.
        if self.is_constant_row(&value) && ty == value.ty() && !self.inference.changed.contains(&key) {
            return Ok(value);
        }
        let place = self.allocate(&ty, span)?;
        self.store(&place, &value, span)?;
        Ok(self.read(&place))
    }

    /// Gives slots that have no name yet the one by which users know them.
    fn name_slots(&mut self, value: &Value<'a>, name: &str) {
        let slots = match value {
            Value::Scalar(Operand::Slot(slot), _) => std::slice::from_ref(slot),
            Value::Place(place) => &place.slots[..],
            _ => &[],
        };
        for slot in slots {
            self.program.slots[slot.0 as usize].name.get_or_insert_with(|| Arc::from(name));
        }
    }
}
