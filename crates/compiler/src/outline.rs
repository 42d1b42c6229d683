//! What a model declares, for an editor: the values that can be set, and the names that can be typed.

use minmaxer_answers::{Member, Value};
use minmaxer_ir::study::{Allowed, Study};
use minmaxer_ir::{SiteKind, Type};
use minmaxer_syntax::tree::Item;

use crate::data::{Column, Declared, TypeInfo, TypeKind};
use crate::givens::Surveyor;
use crate::lower::BUILTINS;

/// What a model declares, and so which questions fit it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    pub players: usize,
    pub has_choices: bool,
    pub has_luck: bool,
    pub has_goal: bool,
    pub has_checks: bool,
    /// Whether it has a `vary`.
    pub can_vary: bool,
    pub measures: Vec<String>,
    pub strategies: Vec<String>,
    pub parameters: Vec<Setting>,
    pub tables: Vec<OutlinedTable>,
    /// Each name that the model or the language gives a meaning, with a few words on what it is.
    pub names: Vec<(String, String)>,
}

/// A parameter or a cell.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// As `--set` takes it.
    pub path: String,
    pub value: Value,
    /// What stands in the file.
    pub written: String,
    /// The name of its type, if it is a member.
    pub family: Option<String>,
    /// The least and the most that a `vary` allows.
    pub limits: Option<(f64, f64)>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OutlinedTable {
    pub name: String,
    /// The file that holds its cells.
    pub file: String,
    /// Those whose cells can be set.
    pub columns: Vec<String>,
    pub rows: Vec<(Member, Vec<Setting>)>,
}

impl Surveyor<'_> {
    pub fn outline(&self, study: &Study) -> Outline {
        let (model, program) = (self.model, self.program);
        let mut outline = Outline {
            players: program.players,
            has_choices: program.sites.iter().any(|site| matches!(site.kind, SiteKind::Choice { .. })),
            has_luck: program.has_luck(),
            has_goal: !program.goal.terms.is_empty(),
            has_checks: model.items.iter().any(|item| matches!(item, Item::Check { .. })),
            can_vary: !study.varied.is_empty(),
            measures: program.measures().into_iter().map(String::from).collect(),
            strategies: model.strategies.iter().map(|strategy| strategy.name.text.clone()).collect(),
            parameters: self.settled.iter().filter_map(|(name, ty, bits)| self.parameter(name, ty, *bits)).collect(),
            tables: model.types.iter().filter_map(|info| self.table(info)).collect(),
            names: self.names(),
        };
        let limits = study.varied.iter().map(|varied| (varied.parameter.path.as_str(), limits(&varied.values)));
        let limits: std::collections::BTreeMap<_, _> = limits.collect();
        let cells = outline.tables.iter_mut().flat_map(|table| &mut table.rows).flat_map(|row| &mut row.1);
        for setting in outline.parameters.iter_mut().chain(cells) {
            setting.limits = limits.get(setting.path.as_str()).copied().flatten();
        }
        outline
    }

    fn parameter(&self, name: &str, ty: &Type, bits: i64) -> Option<Setting> {
        let (Declared::Param(written), _) = self.model.names.get(name)? else { return None };
        Some(self.setting(name.to_string(), ty, bits, self.sources.text(written.span)))
    }

    fn table(&self, info: &TypeInfo<'_>) -> Option<OutlinedTable> {
        let all = &info.table()?.columns;
        let can_be_set = |column: &&Column| !column.names_rows && !column.name.is_empty() && column.complaint.is_none();
        let columns: Vec<&Column> = all.iter().filter(can_be_set).collect();
        let row = |(at, member): (usize, &Member)| {
            let key = Value::Member(member.clone()).key();
            let cell = |column: &&Column| {
                let path = format!("{}.{key}.{}", info.name, column.name);
                Some(self.setting(path, &column.ty, *column.values.get(at)?, &column.cells[at].text))
            };
            Some((member.clone(), columns.iter().map(cell).collect::<Option<_>>()?))
        };
        Some(OutlinedTable {
            name: info.name.clone(),
            file: self.sources.file(all.first()?.header.file).name.clone(),
            columns: columns.iter().map(|column| column.name.clone()).collect(),
            rows: info.members.iter().enumerate().map(row).collect::<Option<_>>()?,
        })
    }

    fn setting(&self, path: String, ty: &Type, bits: i64, written: &str) -> Setting {
        Setting { path, value: self.value(ty, bits), written: written.into(), family: self.family(ty), limits: None }
    }

    fn names(&self) -> Vec<(String, String)> {
        let (model, mut names) = (self.model, Vec::new());
        let mut add = |name: &str, what: &str| names.push((name.to_string(), what.to_string()));
        for (name, (declared, _)) in &model.names {
            match declared {
                Declared::Param(_) => add(name, "parameter"),
                Declared::Type(_) => add(name, "type"),
                Declared::Record(fields) => {
                    add(name, "record");
                    fields.iter().for_each(|(field, _)| add(&field.text, &format!("field of {name}")));
                }
            }
        }
        for info in &model.types {
            for member in &info.members {
                if let Member::Named { identifier, .. } = member {
                    add(identifier, &format!("member of {}", info.name));
                }
            }
            if let TypeKind::Table(table) = &info.kind {
                table.column_names().for_each(|column| add(column, &format!("column of {}", info.name)));
            }
        }
        model.globals.keys().for_each(|name| add(name, "variable"));
        model.functions.keys().for_each(|name| add(name, "function"));
        model.strategies.iter().for_each(|strategy| add(&strategy.name.text, "strategy"));
        self.program.measures().into_iter().for_each(|name| add(name, "measure"));
        BUILTINS.iter().for_each(|(name, usage)| add(name, usage));
        names
    }
}

fn limits(allowed: &Allowed) -> Option<(f64, f64)> {
    match allowed {
        Allowed::Wholes(least, most) => Some((*least as f64, *most as f64)),
        Allowed::Reals(least, most) => Some((*least, *most)),
        Allowed::Listed(values) => values.first()?.number().zip(values.last()?.number()),
    }
}
