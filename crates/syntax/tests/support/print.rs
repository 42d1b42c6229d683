//! Prints a tree compactly, and notes every span that it passes.

use std::cell::RefCell;

use minmaxer_diagnostics::Span;
use minmaxer_syntax::tree::*;

#[derive(Default)]
pub struct Printer {
    pub spans: RefCell<Vec<Span>>,
}

fn join<T>(all: &[T], joint: &str, show: impl Fn(&T) -> String) -> String {
    all.iter().map(show).collect::<Vec<_>>().join(joint)
}

fn after<T>(word: &str, part: &Option<T>, show: impl Fn(&T) -> String) -> String {
    part.as_ref().map_or(String::new(), |part| format!(" {word} {}", show(part)))
}

fn sign(operator: Binary) -> &'static str {
    ["+", "-", "*", "/", "//", "mod", "^"][operator as usize]
}

impl Printer {
    pub fn file(&self, file: &File) -> String {
        join(&file.items, "; ", |item| self.item(item))
    }

    fn name(&self, name: &Name) -> String {
        self.spans.borrow_mut().push(name.span);
        name.text.clone()
    }

    fn item(&self, item: &Item) -> String {
        let (n, e) = (|name: &Name| self.name(name), |value: &Expr| self.value(value));
        match item {
            Item::Use { path } => format!("use <{}>", n(path)),
            Item::Param { name, value } => format!("param {} = {}", n(name), e(value)),
            Item::Enum { name, members } => format!("enum {} {{{}}}", n(name), join(members, ", ", n)),
            Item::Players { count } => format!("players {}", e(count)),
            Item::Board { name, shape } => format!("board {} = {}", n(name), e(shape)),
            Item::Table { name, source: TableSource::Inline(rows) } => {
                format!("table {} {{{}}}", n(name), join(rows, "; ", |row| join(row, "|", n)))
            }
            Item::Table { name, source: TableSource::File { path, sheet, range } } => {
                format!("table {} from <{}>{}{}", n(name), n(path), after("sheet", sheet, n), after("range", range, n))
            }
            Item::Extend { name, source } => {
                self.item(&Item::Table { name: name.clone(), source: source.clone() }).replacen("table", "extend", 1)
            }
            Item::Record { name, fields } => format!("record {} {{{}}}", n(name), self.named(fields)),
            Item::Func(Func { name, parameters, body }) => {
                format!("func {}({}) {}", n(name), join(parameters, ", ", n), self.block(body))
            }
            Item::Always { condition } => format!("always {}", e(condition)),
            Item::Measure { name, value } => format!("measure {} = {}", n(name), e(value)),
            Item::Goal(Goal { direction, terms, each, span }) => {
                self.spans.borrow_mut().push(*span);
                let each = after("for", each, |(name, source)| format!("{} in {}", n(name), e(source)));
                format!("{direction:?} {}{each}", join(terms, ", ", e))
            }
            Item::Strategy(Strategy { name, lines }) => {
                let lines = join(lines, "; ", |(place, value)| format!("{} = {}", e(place), e(value)));
                format!("strategy {} {{{lines}}}", n(name))
            }
            Item::Check { name, condition } => format!("check <{}> {}", n(name), e(condition)),
            Item::Vary { path, values } => format!("vary {} in {}", e(path), e(values)),
            Item::Target { direction, value } => format!("target {direction:?} {}", e(value)),
            Item::Rule(rule) => self.statement(rule),
        }
    }

    fn named(&self, values: &[(Name, Expr)]) -> String {
        join(values, ", ", |(name, value)| format!("{}: {}", self.name(name), self.value(value)))
    }

    fn block(&self, body: &[Stmt]) -> String {
        format!("{{{}}}", join(body, "; ", |statement| self.statement(statement)))
    }

    fn statement(&self, statement: &Stmt) -> String {
        self.spans.borrow_mut().push(statement.span);
        let (n, e) = (|name: &Name| self.name(name), |value: &Expr| self.value(value));
        let rest = |body: &[Stmt]| if body.is_empty() { String::new() } else { format!(" else {}", self.block(body)) };
        let secrecy = |secret: bool| if secret { "secret " } else { "" };
        match &statement.kind {
            StmtKind::Var { name, value, secret, seen_by } => {
                format!("{}var {} = {}{}", secrecy(*secret), n(name), e(value), after("seen by", seen_by, e))
            }
            StmtKind::Assign { target, operator, value } => {
                format!("set {} {}= {}", e(target), operator.map_or("", sign), e(value))
            }
            StmtKind::If { arms, otherwise } => {
                let arms = join(arms, " elif ", |(condition, body)| format!("{} {}", e(condition), self.block(body)));
                format!("if {arms}{}", rest(otherwise))
            }
            StmtKind::While { condition, body } => format!("while {} {}", e(condition), self.block(body)),
            StmtKind::For { name, source, body } => format!("for {} in {} {}", n(name), e(source), self.block(body)),
            StmtKind::Match { subject, arms, otherwise } => {
                let arms = join(arms, " ", |(labels, body)| format!("{} {}", join(labels, ", ", e), self.block(body)));
                format!("match {} [{arms}{}]", e(subject), rest(otherwise))
            }
            StmtKind::Choose(choice) => format!(
                "({}choose {}{} in {}{}{}{})",
                secrecy(choice.secret),
                e(&choice.target),
                after("by", &choice.chooser, e),
                e(&choice.source),
                if choice.or_none { " or none" } else { "" },
                after("where", &choice.filter, e),
                after("else", &choice.otherwise, |body| self.block(body)),
            ),
            StmtKind::Return(value) => value.as_ref().map_or("return".into(), |value| format!("return {}", e(value))),
            kind @ (StmtKind::Break | StmtKind::Continue | StmtKind::Pass | StmtKind::Stop) => format!("{kind:?}"),
            StmtKind::Require(condition) => format!("require {}", e(condition)),
            StmtKind::Assert(condition) => format!("assert {}", e(condition)),
            StmtKind::Track(columns) => format!("track {}", self.named(columns)),
            StmtKind::Note(parts) => {
                let part = |part: &NotePart| match part {
                    NotePart::Text(text) => format!("<{text}>"),
                    NotePart::Value(value) => e(value),
                };
                format!("note {}", join(parts, " ", part))
            }
            StmtKind::Reveal { value, to } => format!("reveal {}{}", e(value), after("to", to, e)),
            StmtKind::Call(call) => format!("call {}", e(call)),
        }
    }

    fn value(&self, value: &Expr) -> String {
        self.spans.borrow_mut().push(value.span);
        let (n, e) = (|name: &Name| self.name(name), |value: &Expr| self.value(value));
        match &value.kind {
            ExprKind::Broken => "?".into(),
            ExprKind::Whole(number) => number.to_string(),
            ExprKind::Real(number) => format!("{number:?}"),
            ExprKind::Truth(truth) => truth.to_string(),
            ExprKind::None => "none".into(),
            ExprKind::Text(text) => format!("<{text}>"),
            ExprKind::Dice { count, sides } => format!("dice({count}, {sides})"),
            ExprKind::Name(name) => name.clone(),
            ExprKind::Field(inner, name) => format!("{}->{}", e(inner), n(name)),
            ExprKind::Index(inner, key) => format!("{}[{}]", e(inner), e(key)),
            ExprKind::Call { function, arguments } => format!("{}({})", n(function), self.arguments(arguments)),
            ExprKind::Method { receiver, method, arguments } => {
                format!("{}.{}({})", e(receiver), n(method), self.arguments(arguments))
            }
            ExprKind::Negate(inner) => format!("(-{})", e(inner)),
            ExprKind::Not(inner) => format!("(not {})", e(inner)),
            ExprKind::Binary(operator, left, right) => format!("({} {} {})", e(left), sign(*operator), e(right)),
            ExprKind::And(all) => format!("({})", join(all, " and ", e)),
            ExprKind::Or(all) => format!("({})", join(all, " or ", e)),
            ExprKind::Compare(first, links) => {
                let signs = ["==", "!=", "<", "<=", ">", ">=", "in", "not in"];
                let links = join(links, " ", |(link, next)| format!("{} {}", signs[*link as usize], e(next)));
                format!("({} {links})", e(first))
            }
            ExprKind::Conditional { condition, yes, no } => format!("({} if {} else {})", e(yes), e(condition), e(no)),
            ExprKind::Range { first, last, step } => match step {
                Step::One => format!("({}..{})", e(first), e(last)),
                Step::By(step) => format!("({}..{} by {})", e(first), e(last), e(step)),
                Step::Any => format!("({}..{} continuous)", e(first), e(last)),
            },
            ExprKind::Array(all) => format!("[{}]", join(all, ", ", e)),
            ExprKind::Comprehension(generator) => format!("[{}]", self.generator(generator)),
            ExprKind::Unchosen(options) => format!("unchosen({})", e(options)),
            ExprKind::Generator(generator) => self.generator(generator),
        }
    }

    fn arguments(&self, arguments: &[Argument]) -> String {
        join(arguments, ", ", |Argument { name, value }| match name {
            Some(name) => format!("{}: {}", self.name(name), self.value(value)),
            None => self.value(value),
        })
    }

    fn generator(&self, generator: &Generator) -> String {
        let clauses = join(&generator.clauses, " ", |clause| match clause {
            Clause::For(name, source) => format!("for {} in {}", self.name(name), self.value(source)),
            Clause::If(condition) => format!("if {}", self.value(condition)),
        });
        format!("{} {clauses}", self.value(&generator.value))
    }
}
