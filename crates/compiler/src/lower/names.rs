//! What a bare name means, and what to say when it means nothing.

use minmaxer_diagnostics::{Diagnostic, Span, listing};
use minmaxer_ir::{GAP, Stmt, Type};
use minmaxer_syntax::tree::{Expr, ExprKind, Item, StmtKind};

use super::scope::{Binding, Realm, Role};
use super::value::{Place, Series, Value};
use super::{Lower, Lowered, Skip};
use crate::data::{Declared, TypeKind};
use crate::walk;

impl<'a> Lower<'a> {
    pub(super) fn name(&mut self, name: &'a str, span: Span, hint: &Type) -> Lowered<Value<'a>> {
        let wanted = self.member_of(name, hint);
        let gives_way = |lower: &Self, value: &Value<'a>| {
            let is_known = !matches!(value, Value::Unknown);
            wanted.clone().filter(|_| is_known && (value.ty() == Type::Unknown || !lower.fits(&value.ty(), hint)))
        };
        if let Some(binding) = self.binding(name).cloned() {
            return gives_way(self, &binding.value).map_or_else(|| self.read_binding(binding, span), Ok);
        }
        let realm = self.scope.context.realm;
        let is_elsewhere = !self.calls.is_empty() || matches!(realm, Realm::Strategy | Realm::Invariant);
        if let (Some(&declared), true, None) =
            (self.model.globals.get(name), is_elsewhere && realm.sees_variables(), &wanted)
        {
            return self.too_early(name, declared, span);
        }
        let value = match self.model.names.get(name) {
            Some(&(Declared::Param(written), _)) => {
                self.param(name, written, span).and_then(|value| self.as_input(name, written, value))?
            }
            Some(&(Declared::Type(index), _)) => Value::Series(Series::Members(self.family(index, span)?)),
            Some((Declared::Record(_), _)) => {
                return Err(self.mistake(
                    span,
                    format!("`{name}` is a kind of record"),
                    format!("to make one, write `{name}()`"),
                ));
            }
            None => return wanted.map_or_else(|| self.member(name, span), Ok),
        };
        Ok(gives_way(self, &value).unwrap_or(value))
    }

    /// `None` for a name that has several meanings, to be `settled` once more is known.
    pub(super) fn tentative_as(&mut self, expr: &'a Expr, hint: &Type) -> Option<Value<'a>> {
        if let ExprKind::Name(name) = &expr.kind
            && let Some(types) = self.model.members.get(name)
            && (types.len() > 1 || self.binding(name).is_some() || self.model.names.contains_key(name.as_str()))
            && !matches!(hint, Type::Member(_))
        {
            return None;
        }
        let is_blank =
            |name: &str| self.model.types.iter().filter_map(|info| info.table()).any(|table| table.is_blank(name));
        if matches!(&expr.kind, ExprKind::Field(_, name) if *hint == Type::Unknown && is_blank(&name.text) && !self.scope.context.careful)
        {
            return None;
        }
        Some(self.expr(expr, hint))
    }

    pub(super) fn tentative(&mut self, expr: &'a Expr) -> Option<Value<'a>> {
        self.tentative_as(expr, &Type::Unknown)
    }

    pub(super) fn settled(&mut self, value: Option<Value<'a>>, expr: &'a Expr, wanted: &Type) -> Value<'a> {
        value.unwrap_or_else(|| self.expr(expr, wanted))
    }

    fn member_of(&self, name: &str, ty: &Type) -> Option<Value<'a>> {
        let Type::Member(family) = ty else { return None };
        self.model.types[family.index as usize].numbers.get(name).map(|&number| Value::member(number, *family))
    }

    fn member(&mut self, name: &str, span: Span) -> Lowered<Value<'a>> {
        let model = self.model;
        let Some(all) = model.members.get(name) else { return Err(self.unknown_name(name, span)) };
        let declared: Vec<usize> =
            all.iter().copied().filter(|&at| !matches!(model.types[at].kind, TypeKind::Column)).collect();
        match if declared.is_empty() { &all[..] } else { &declared[..] } {
            &[index] => Ok(Value::member(model.types[index].numbers[name], model.listed_family(index))),
            several => {
                let types = listing(several.iter().map(|&index| &model.types[index].name));
                let hint = match declared.first() {
                    Some(&first) => format!("say which, as in `{}.{name}`", model.types[first].name),
                    None => "list the words in one `enum`, and the columns will share it".to_string(),
                };
                Err(self.mistake(span, format!("`{name}` is a member of {types}"), hint))
            }
        }
    }

    fn read_binding(&mut self, binding: Binding<'a>, span: Span) -> Lowered<Value<'a>> {
        let (name, realm) = (binding.name, self.scope.context.realm);
        if binding.role == Role::Measure && realm == (Realm::Study { asking: false }) {
            let hint = format!(
                "ask about it with `mean({name})`, `percentile({name}, 90%)`, `best({name})` or `possible(...)`"
            );
            return Err(self.mistake(span, format!("`{name}` may differ from play to play"), hint));
        }
        self.check_seen(&binding, span)?;
        let Some(has_run) = binding.has_run.filter(|_| realm == Realm::Measure) else { return Ok(binding.value) };
        let mut once_run = |operand| {
            self.ensure(operand, has_run.into(), |lower| {
                let message = format!("play stopped before `{name}` was declared, so it has no value");
                lower.complaint(span, message, &[], "declare it with `var` above the first `stop`")
            })
        };
        Ok(match binding.value {
            Value::Scalar(operand, ty) => Value::Scalar(once_run(operand), ty),
            Value::Place(place) => Value::Place(Place { index: once_run(place.index), ..place }),
            other => other,
        })
    }

    /// An unindented variable, met in a function that is called above its declaration.
    pub(super) fn too_early(&mut self, name: &str, declared: Span, span: Span) -> Lowered<Value<'a>> {
        self.read_too_early = true;
        let line = self.sources.line(declared);
        let message = format!("`{name}` is used here before its declaration on line {line} has run").replace(GAP, "");
        let complaint = self.complaint(span, message, &[], "move the declaration up");
        self.emit(Stmt::Fail(complaint));
        // Its type is learnt later in this walk.
        self.inference.stale |= self.inference.changed.insert((0, declared));
        let place = self.allocate(&self.inferred((0, declared)), span)?;
        Ok(self.read(&place))
    }

    pub(super) fn unknown_name(&mut self, name: &str, span: Span) -> Skip {
        if self.model.misread {
            return Skip;
        }
        let complaint = self.misplaced(name, span).unwrap_or_else(|| {
            let model = self.model;
            let variables =
                self.scope.locals.all().iter().rev().map(|binding| binding.name).chain(model.globals.keys().copied());
            let known = variables.chain(model.names.keys().copied()).chain(model.members.keys().map(String::as_str));
            let unknown = Diagnostic::mistake(span, format!("nothing is named `{name}`"));
            match name.to_lowercase().as_str() {
                lower @ ("true" | "false" | "none") => unknown.hint(format!("write `{lower}`, in small letters")),
                "null" | "nil" | "nothing" => unknown.hint("write `none`"),
                "yes" | "no" => unknown.hint("write `true` or `false`"),
                "infinity" | "inf" => unknown
                    .hint("`infinity` stands only at an end of a choice's range, as in `choose x in 0..infinity`"),
                "pi" => unknown.hint("declare it: `param pi = 3.141592653589793`"),
                "me" | "options" if name == name.to_lowercase() => {
                    unknown.hint(format!("`{name}` has a meaning only in a strategy"))
                }
                // Comparing spellings is slow, and nobody reads so many complaints.
                _ if self.diagnostics.len() > 100 => unknown,
                _ => unknown.hint(format!("declare it first, as in `var {name} = 0`")).suggest(name, known),
            }
        });
        self.report(complaint)
    }

    /// The complaint about a name that means something, but not here.
    fn misplaced(&self, name: &str, span: Span) -> Option<Diagnostic> {
        let (model, realm) = (self.model, self.scope.context.realm);
        let complaint = |message: String| Diagnostic::mistake(span, message);
        if let Some(&declared) = model.globals.get(name) {
            let (message, hint) = match realm {
                Realm::Constant => {
                    (format!("`{name}` is a variable, and a constant is needed here"), "declare it with `param`".into())
                }
                Realm::Study { .. } => (
                    format!("`{name}` is a variable, and checks and targets see only measures"),
                    format!("add the line `measure {name} = {name}`"),
                ),
                _ => (format!("`{name}` is used before it is declared"), "move the declaration up".into()),
            };
            return Some(complaint(message).related(declared, "declared here").hint(hint));
        } else if model.functions.contains_key(name) {
            return Some(complaint(format!("`{name}` is a function")).hint(format!("to call it, write `{name}(...)`")));
        } else if let Some(table) = model
            .types
            .iter()
            .find(|info| info.table().is_some_and(|table| table.column_names().any(|column| column == name)))
        {
            let hint = format!("write `row.{name}` for one row's cell, or `{}.{name}` for them all", table.name);
            return Some(complaint(format!("`{name}` is a column of `{}`", table.name)).hint(hint));
        }
        let mut inner = None;
        for item in model.items.iter().filter(|_| self.diagnostics.len() <= 100) {
            let block = match item {
                // `measure turns` reads the variable, so the trouble is with that.
                Item::Measure { name: measure, .. } if measure.span == span => continue,
                Item::Measure { name: measure, .. } if measure.text == name => {
                    let hint =
                        "a measure is worked out when play ends; only later measures, checks and targets can use it";
                    return Some(
                        complaint(format!("the measure `{name}` is not known yet"))
                            .related(measure.span, "declared here")
                            .hint(hint),
                    );
                }
                Item::Rule(rule) => std::slice::from_ref(rule),
                Item::Func(func) => &func.body[..],
                _ => continue,
            };
            walk::statements(block, &mut |stmt| {
                let declared = match &stmt.kind {
                    StmtKind::Var { name, .. } | StmtKind::For { name, .. } => Some((name.text.as_str(), name.span)),
                    StmtKind::Choose(choice) => walk::bare_name(&choice.target).map(|name| (name, choice.target.span)),
                    _ => None,
                };
                inner = inner.or(declared.filter(|(own, _)| *own == name));
            });
        }
        inner.map(|(_, declared)| {
            complaint(format!("`{name}` does not exist here"))
                .related(declared, "it lasts from here to the end of its block")
                .hint("to keep its value, declare an unindented variable with `var` above, and store the value there")
        })
    }
}
