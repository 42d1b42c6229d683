//! A model's declarations, indexed by name, with all that can be settled before any expression is read.

mod columns;
mod effects;
mod extending;
mod settings;
mod tables;

use std::collections::{BTreeMap, BTreeSet};

use minmaxer_answers::Member;
use minmaxer_diagnostics::{Diagnostic, Span};
use minmaxer_ir::FamilyId;
use minmaxer_syntax::tree::{Expr, Func, Item, Name, StmtKind, Strategy};

pub(crate) use settings::{Address, parse_setting};
pub(crate) use tables::{Column, Table, identifier};

use crate::loading::Files;
use crate::{MOST_MEMBERS, Request, walk};

/// The index of `Player` among the types.
pub(crate) const PLAYER: usize = 0;
/// Each refusal looks through all names for a near one, and a saved play may set a whole table that has since gone.
const MOST_REFUSED_SETTINGS: usize = 20;

#[derive(Default)]
pub(crate) struct Model<'a> {
    pub items: &'a [Item],
    pub types: Vec<TypeInfo<'a>>,
    /// Parameters, types and records share one namespace.
    pub names: BTreeMap<&'a str, (Declared<'a>, Span)>,
    /// The types that have a member of each name.
    pub members: BTreeMap<String, Vec<usize>>,
    pub functions: BTreeMap<&'a str, &'a Func>,
    pub strategies: Vec<&'a Strategy>,
    /// The unindented variables and choices, each with the place of its first declaration.
    pub globals: BTreeMap<&'a str, Span>,
    /// The functions that may change one of those.
    pub changers: BTreeSet<&'a str>,
    pub has_secrets: bool,
    /// The condition of each `always`.
    pub invariants: Vec<&'a Expr>,
    /// Whether the parser had to drop a line, which may have declared any name.
    pub misread: bool,
    /// The parameters that the question sets.
    pub settings: BTreeMap<&'a str, String>,
}

#[derive(Clone, Copy)]
pub(crate) enum Declared<'a> {
    Param(&'a Expr),
    Type(usize),
    Record(&'a [(Name, Expr)]),
}

pub(crate) struct TypeInfo<'a> {
    pub name: String,
    pub kind: TypeKind<'a>,
    /// Empty for players and boards, whose size may depend on parameters.
    pub members: Vec<Member>,
    /// Each member's number, from 1, by its name in the model.
    pub numbers: BTreeMap<String, i64>,
}

pub(crate) enum TypeKind<'a> {
    Players(Option<&'a Expr>),
    Board(&'a Expr),
    Enum,
    Table(Table),
    /// The enum that a column of text makes for itself.
    Column,
}

impl TypeInfo<'_> {
    /// The member that a cell or a command line names, in any letter case.
    pub fn named_by(&self, text: &str) -> Option<i64> {
        let wanted = identifier(text);
        let loosely = || self.numbers.iter().find(|(name, _)| name.to_lowercase() == wanted).map(|(_, number)| number);
        let exactly = self.numbers.get(text).or_else(|| self.numbers.get(&wanted));
        exactly.or_else(|| matches!(self.kind, TypeKind::Enum).then(loosely).flatten()).copied()
    }

    pub fn table(&self) -> Option<&Table> {
        if let TypeKind::Table(table) = &self.kind { Some(table) } else { None }
    }
}

impl<'a> Model<'a> {
    pub fn new(files: &'a Files, request: &Request, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut model =
            Model { items: &files.items, misread: diagnostics.iter().any(Diagnostic::is_mistake), ..Model::default() };
        model.add_type("Player", TypeKind::Players(None), Vec::new());
        model.names.insert("Player", (Declared::Type(PLAYER), Span::default()));
        for item in &files.items {
            diagnostics.extend(model.declare(item, files).err());
        }
        for item in &files.items {
            if let Item::Extend { name, .. } = item {
                diagnostics.extend(model.extend(name, files).err());
            }
        }
        model.type_columns();
        for (index, info) in model.types.iter().enumerate() {
            info.numbers.keys().for_each(|name| model.members.entry(name.clone()).or_default().push(index));
        }
        let refusals = request.set.iter().filter_map(|(path, value)| model.set(path, value).err());
        diagnostics.extend(refusals.take(MOST_REFUSED_SETTINGS));
        model.find_effects();
        model
    }

    /// For a type whose members are written out.
    pub fn listed_family(&self, index: usize) -> FamilyId {
        FamilyId { index: index as u32, count: self.types[index].members.len() as u32 }
    }

    fn declare(&mut self, item: &'a Item, files: &'a Files) -> Result<(), Diagnostic> {
        match item {
            Item::Param { name, value } => self.name(name, Declared::Param(value))?,
            Item::Record { name, fields } => {
                self.name(name, Declared::Record(fields))?;
                no_repeats(fields.iter().map(|field| &field.0))?;
            }
            Item::Enum { name, members } => {
                let member = |name: &Name| Member::Named { identifier: name.text.clone(), title: name.text.clone() };
                self.declare_type(name, TypeKind::Enum, members.iter().map(member).collect())?;
                no_repeats(members)?;
            }
            Item::Board { name, shape } => self.declare_type(name, TypeKind::Board(shape), Vec::new())?,
            Item::Table { name, .. } => {
                let (table, members, complaint) = Table::new(name, &files.grids[&name.span]);
                let table = Table { whereabouts: files.whereabouts(&files.grids[&name.span]), ..table };
                let complaint = complaint.map(|complaint| table.noted(complaint));
                self.declare_type(name, TypeKind::Table(table), members)?;
                complaint.map_or(Ok(()), Err)?;
            }
            Item::Players { count } => {
                if let TypeKind::Players(Some(first)) = self.types[PLAYER].kind {
                    return Err(Diagnostic::mistake(count.span, "the number of players is given twice")
                        .related(first.span, "first given here"));
                }
                self.types[PLAYER].kind = TypeKind::Players(Some(count));
            }
            Item::Func(func) => {
                let first = *self.functions.entry(&func.name.text).or_insert(func);
                no_repeats([&first.name, &func.name].into_iter().take(if std::ptr::eq(first, func) { 1 } else { 2 }))?;
                no_repeats(&func.parameters)?;
            }
            Item::Strategy(strategy) => {
                self.strategies.push(strategy);
                let name = &strategy.name;
                if ["random", "best", "mcts", "human"].contains(&name.text.as_str()) {
                    let message = format!("`{}` is the name of one of Minmaxer's own bots", name.text);
                    return Err(Diagnostic::mistake(name.span, message).hint("give the strategy another name"));
                }
                no_repeats(self.strategies.iter().map(|other| &other.name).filter(|other| other.text == name.text))?;
            }
            Item::Always { condition } => self.invariants.push(condition),
            Item::Rule(rule) => {
                let declared = match &rule.kind {
                    StmtKind::Var { name, .. } => Some((name.text.as_str(), name.span)),
                    StmtKind::Choose(choice) => walk::bare_name(&choice.target).map(|name| (name, choice.target.span)),
                    _ => None,
                };
                declared.map(|(name, span)| self.globals.entry(name).or_insert(span));
            }
            _ => {}
        }
        Ok(())
    }

    fn declare_type(&mut self, name: &'a Name, kind: TypeKind<'a>, members: Vec<Member>) -> Result<(), Diagnostic> {
        let too_many = members.len() > MOST_MEMBERS;
        let index = self.add_type(&name.text, kind, members);
        self.name(name, Declared::Type(index))?;
        if too_many {
            let message = format!("`{}` has more than {MOST_MEMBERS} members, which is the limit", name.text);
            return Err(Diagnostic::mistake(name.span, message));
        }
        Ok(())
    }

    fn add_type(&mut self, name: &str, kind: TypeKind<'a>, members: Vec<Member>) -> usize {
        let mut numbers = BTreeMap::new();
        let named = || {
            members.iter().zip(1..).filter_map(|(member, number)| match member {
                Member::Named { identifier, .. } => Some((identifier, number)),
                _ => None,
            })
        };
        numbers.extend(named().map(|(name, number)| (name.clone(), number)));
        // `Fire!` is `fire_`, and also answers to `fire` if no other row does.
        for (name, number) in named().filter(|_| !matches!(kind, TypeKind::Enum)) {
            numbers.entry(name.trim_matches('_').to_string()).or_insert(number);
        }
        self.types.push(TypeInfo { name: name.to_string(), kind, members, numbers });
        self.types.len() - 1
    }

    fn name(&mut self, name: &'a Name, declared: Declared<'a>) -> Result<(), Diagnostic> {
        match self.names.get(name.text.as_str()) {
            Some((Declared::Type(PLAYER), _)) => {
                Err(Diagnostic::mistake(name.span, "`Player` is the type of the seats")
                    .hint("give this another name; `players 4` says how many seats there are"))
            }
            Some(&(_, first)) => Err(twice(name, first)),
            None => {
                self.names.insert(&name.text, (declared, name.span));
                Ok(())
            }
        }
    }
}

pub(crate) fn twice(name: &Name, first: Span) -> Diagnostic {
    Diagnostic::mistake(name.span, format!("`{}` is declared twice", name.text))
        .related(first, "first declared here")
        .hint("give one of them another name")
}

pub(crate) fn no_repeats<'a>(names: impl IntoIterator<Item = &'a Name>) -> Result<(), Diagnostic> {
    let mut seen = BTreeMap::new();
    names
        .into_iter()
        .try_for_each(|name| seen.insert(&name.text, name.span).map_or(Ok(()), |first| Err(twice(name, first))))
}
