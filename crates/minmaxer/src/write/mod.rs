//! Writes new values for parameters and cells into the files that hold them.
//!
//! Nothing is offered until the changed files have been compiled, and give just what `--set` would have.

mod drafts;

use std::collections::BTreeMap;
use std::path::PathBuf;

use minmaxer_answers::{Diagnostic, Failure, Member, Sources, Value, build};
use minmaxer_compiler::{Given, Givens, Home, Request};
use minmaxer_sheets::patch::{Change, NewValue};
use minmaxer_sheets::rewrite::{Spot, Written, rewrite};

use crate::Answer;
use crate::files::{Files, Reader};
use crate::rules::warning;
pub use drafts::Drafts;

const BY_HAND: &str = "no file was changed; make this change by hand";

/// The new content of one file. Nothing is on disk until it is saved.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FileChange {
    /// The file to replace.
    pub path: PathBuf,
    /// All of its new content.
    pub bytes: Vec<u8>,
    /// What changes in it.
    pub differences: Vec<Difference>,
    original: Vec<u8>,
}

/// A line of text, or a cell of a workbook, before and after.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Such as `line 7` or `Units!C7`.
    pub place: String,
    /// As it is.
    pub before: String,
    /// As it would be.
    pub after: String,
}

impl FileChange {
    /// Replaces the file in one step, unless it has changed since it was read.
    pub fn save(&self) -> Result<(), Failure> {
        FileChange::save_all([self])
    }

    /// Saves all of the files or none, as [`Drafts`] does. None may have changed since it was read.
    pub fn save_all<'a>(changes: impl IntoIterator<Item = &'a FileChange>) -> Result<(), Failure> {
        let changes = Vec::from_iter(changes);
        let drafts = changes.iter().try_fold(Drafts::new(), |drafts, own| drafts.with(&own.path, &own.bytes))?;
        for FileChange { path, original, .. } in changes {
            if std::fs::read(path).map_err(|why| Diagnostic::unsaved(path, why))? != *original {
                return Err(Diagnostic::unsaved(path, "it has changed since it was read")
                    .hint("run the command again")
                    .into());
            }
        }
        drafts.save()
    }
}

/// Only the files that change. Of two values for one parameter, the later counts.
pub(crate) fn changes(files: &Files, values: &[(String, String)]) -> Result<Answer<Vec<FileChange>>, Failure> {
    let mut reader = Reader::new(files);
    let (wanted, sources) = givens(&mut reader, values)?;
    let mut by_file: BTreeMap<&str, Vec<(&str, &Given)>> = BTreeMap::new();
    for ((path, _), given) in values.iter().zip(&wanted.set) {
        let own = by_file.entry(&given.file).or_default();
        own.retain(|(_, earlier)| earlier.home != given.home);
        own.push((path, given));
    }
    let (mut changed, mut warnings) = (Vec::new(), Vec::new());
    // The files with only the new values in them, and with their formulas worked out too.
    let (mut after, mut recalculated, mut has_recalculated) = (files.clone(), files.clone(), false);
    for (name, givens) in by_file {
        let (path, original) = reader.bytes_of(name)?;
        let refusal = |why: String| Diagnostic::unplaced(format!("cannot change `{name}`: {why}"));
        let ((bytes, differences), updated) = match givens[0].1.home {
            Home::Text(_) => (in_text(&original, &givens).map_err(refusal)?, None),
            Home::Sheet { .. } => {
                let (changes, differences) = cell_changes(&givens, name)?;
                let (bytes, updated) = in_workbook(&original, &changes, name, &mut warnings).map_err(refusal)?;
                ((bytes, differences), updated)
            }
        };
        if !differences.is_empty() {
            reader.aliases(&path).for_each(|alias| after.replace(alias, &bytes));
            has_recalculated |= updated.is_some();
            let bytes = updated.unwrap_or(bytes);
            reader.aliases(&path).for_each(|alias| recalculated.replace(alias, &bytes));
            changed.push(FileChange { path, bytes, differences, original });
        }
    }
    if let Some(name) = differing_column(&after, &wanted).map_err(Failure::into_refusal)? {
        let refusal = format!("writing the new values in would change more of `{name}` than was asked");
        return Err(Failure::from(Diagnostic::unplaced(refusal).hint(BY_HAND)).into_refusal());
    }
    if has_recalculated && let Some(name) = differing_column(&recalculated, &wanted).map_err(Failure::into_refusal)? {
        let hint = "`--set` leaves formulas as they were saved, so if the model reads that column, ask it again";
        warnings
            .push(warning(format!("the formulas in `{name}` follow from the new values, and change too")).hint(hint));
    }
    Ok(Answer { result: changed, warnings, sources, paths: reader.paths, parameters: Vec::new(), sheet: None })
}

fn givens(reader: &mut Reader<'_>, set: &[(String, String)]) -> Result<(Givens, Sources), Failure> {
    let (main, mut sources) = (reader.main()?, Sources::default());
    let main = sources.add(main.name, main.text);
    match minmaxer_compiler::givens(main, &mut sources, reader, &Request { set: set.to_vec(), ..Request::default() }) {
        Ok(givens) => Ok((givens, sources)),
        Err(diagnostics) => Err(build!(Failure { diagnostics, sources, ..Failure::default() })),
    }
}

fn in_text(bytes: &[u8], givens: &[(&str, &Given)]) -> Result<(Vec<u8>, Vec<Difference>), String> {
    let spots = givens.iter().filter_map(|(_, given)| {
        let Home::Text(spot) = &given.home else { return None };
        let written = match &given.value {
            Value::Whole(whole) => Written::Whole(*whole),
            Value::Real(real) => Written::Real(*real),
            Value::Truth(truth) => Written::Truth(*truth),
            _ if matches!(spot, Spot::Expression(_)) => Written::Word(member_in_rules(given)),
            Value::Member(Member::Named { title, .. }) => Written::Word(title.clone()),
            other => Written::Word(other.key()),
        };
        Some((spot.clone(), written))
    });
    let rewritten = rewrite(bytes, &spots.collect::<Vec<_>>())?;
    let lines = rewritten.lines.into_iter();
    let differences =
        lines.map(|line| Difference { place: format!("line {}", line.number), before: line.before, after: line.after });
    Ok((rewritten.bytes, differences.collect()))
}

#[warn(clippy::wildcard_enum_match_arm)]
fn member_in_rules(given: &Given) -> String {
    let (Value::Member(member), Some(family)) = (&given.value, &given.family) else { return "none".to_string() };
    match member {
        Member::Named { identifier, title } if identifier.starts_with(char::is_numeric) => {
            format!("{family}[\"{title}\"]")
        }
        Member::Named { identifier, .. } if given.old.starts_with(family) => format!("{family}.{identifier}"),
        Member::Named { identifier, .. } => identifier.clone(),
        Member::Row(number) | Member::Seat(number) => format!("{family}({number})"),
        Member::Cell(x, y) => format!("{family}({x}, {y})"),
        _ => unreachable!(),
    }
}

fn cell_changes(givens: &[(&str, &Given)], name: &str) -> Result<(Vec<Change>, Vec<Difference>), Diagnostic> {
    let refusal = |why: String| Diagnostic::unplaced(format!("cannot change `{name}`: {why}"));
    let (mut changes, mut differences) = (Vec::new(), Vec::new());
    for (path, given) in givens {
        let Home::Sheet { sheet, place, is_formula } = &given.home else { continue };
        let (value, after) = match &given.value {
            Value::Whole(whole) => (NewValue::Number(*whole as f64), whole.to_string()),
            Value::Real(real) => (NewValue::Number(*real), real.to_string()),
            Value::Truth(truth) => (NewValue::Truth(*truth), truth.to_string()),
            Value::None => (NewValue::Empty, String::new()),
            other => (NewValue::Text(other.to_string()), other.to_string()),
        };
        if after == given.old {
            continue;
        }
        if *is_formula {
            return Err(refusal(format!("`{path}` is cell {place} of the sheet `{sheet}`, which holds a formula"))
                .hint("change a cell that the formula reads, or put a plain number in its place"));
        }
        differences.push(Difference { place: format!("{sheet}!{place}"), before: given.old.clone(), after });
        changes.push(Change { sheet: sheet.clone(), place: *place, value });
    }
    Ok((changes, differences))
}

/// With the cells changed; and if there are formulas, also with those that follow from them worked out.
fn in_workbook(
    bytes: &[u8],
    changes: &[Change],
    name: &str,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Vec<u8>, Option<Vec<u8>>), String> {
    let workbook = minmaxer_sheets::Workbook::open(bytes)?;
    let changed = workbook.changed(changes)?;
    if changes.is_empty() || !workbook.has_formulas()? {
        return Ok((changed, None));
    }
    let (updated, doubt) = minmaxer_workbook::updated(bytes, changes)?;
    warnings.extend(doubt.map(|doubt| doubt.reworded(|doubt| format!("in `{name}`, {doubt}"))));
    Ok((changed, Some(updated)))
}

/// A new value can change how others are read: it may be the last to show what a comma means, or fill a merged cell.
fn differing_column<'w>(files: &Files, wanted: &'w Givens) -> Result<Option<&'w str>, Failure> {
    let (found, _) = givens(&mut Reader::new(files), &[]).map_err(|mut failure| {
        let lead = Diagnostic::unplaced("with the new values written in, the model would have a mistake").hint(BY_HAND);
        failure.diagnostics.insert(0, lead);
        failure
    })?;
    let is_same = |one: &Value, other: &Value| match (one, other) {
        (Value::Whole(one), Value::Whole(other)) => one == other,
        (Value::Member(one), Value::Member(other)) => {
            Value::Member(one.clone()).key() == Value::Member(other.clone()).key()
        }
        _ => one.number() == other.number() && (one.number().is_some() || one == other),
    };
    let differs = |(at, (name, values)): &(usize, &(String, Vec<Value>))| {
        found.columns.get(*at).is_none_or(|(own_name, own)| {
            own_name != name
                || own.len() != values.len()
                || !own.iter().zip(values).all(|(one, other)| is_same(one, other))
        })
    };
    Ok(wanted.columns.iter().enumerate().find(differs).map(|(_, (name, _))| name.as_str()))
}
