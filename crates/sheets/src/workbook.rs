//! A table from one sheet of a workbook, by the same rules as from a CSV file.

use std::collections::{BTreeMap, BTreeSet};

use minmaxer_diagnostics::{Diagnostic, FileId, Span, listing};

use crate::archive::Archive;
use crate::grid::{is_total_label, table};
use crate::layout::find_header;
use crate::package::Package;
use crate::patch::{self, Change};
use crate::rows::{Field, Row};
use crate::saved::{MOST_CELLS, Saved, SavedSheet};
use crate::{Area, Place, Table, ods, xlsx};

/// An `.xlsx`, `.xlsm` or `.ods` file, told apart by what is in it.
pub struct Workbook<'a> {
    form: Form<'a>,
    /// Each name, and whether the sheet is hidden.
    sheets: Vec<(String, bool)>,
}

enum Form<'a> {
    Excel(Package<'a>),
    /// With the text of its one part that has cells.
    Open(Archive<'a>, String),
}

/// A sheet has no text to point into, so the span of one of its cells holds the row and the column.
pub fn place_of(span: Span) -> Place {
    Place { row: span.start, column: span.end }
}

impl<'a> Workbook<'a> {
    /// The errors here complete the sentence "cannot read `x.xlsx`: ...".
    pub fn open(bytes: &'a [u8]) -> Result<Self, String> {
        let archive = Archive::open(bytes)?;
        if ods::is_ods(&archive) {
            let text = ods::content(&archive)?;
            return Ok(Workbook { sheets: ods::sheets(&text)?, form: Form::Open(archive, text) });
        }
        let package = Package::of(archive)?;
        let sheets = package.sheets().iter().filter(|sheet| sheet.has_cells);
        let sheets = sheets.map(|sheet| (sheet.name.clone(), sheet.is_hidden)).collect();
        Ok(Workbook { form: Form::Excel(package), sheets })
    }

    /// The sheet that `written` names, in any letter case and with any spaces round it. With no name, it is the
    /// first that is shown and looks most like a table, so a sheet of notes is passed over.
    pub fn sheet(&self, written: Option<&str>) -> Result<&str, Diagnostic> {
        let names = || self.sheets.iter().map(|(name, _)| name.as_str());
        let Some(written) = written else {
            let shown: Vec<&str> = self.sheets.iter().filter(|sheet| !sheet.1).map(|sheet| sheet.0.as_str()).collect();
            let mut likenesses = shown.iter().map(|&name| (self.likeness(name), name));
            let mut best = (0, None);
            while let Some((likeness, name)) = (shown.len() > 1 && best.0 < 3).then(|| likenesses.next()).flatten() {
                best = if likeness > best.0 { (likeness, Some(name)) } else { best };
            }
            let first = best.1;
            let first = first.or(shown.first().copied()).or(names().next());
            return first.ok_or(Diagnostic::unplaced("it has no sheet of cells"));
        };
        let loose = |name: &str| name.trim().to_lowercase();
        let found =
            names().find(|name| *name == written).or_else(|| names().find(|name| loose(name) == loose(written)));
        found.ok_or_else(|| {
            Diagnostic::unplaced(format!("it has no sheet `{written}`"))
                .hint(format!("its sheets are {}", listing(names())))
                .suggest(written, names())
        })
    }

    /// How like a table a sheet is: 3 with a column of numbers, 2 with rows of several cells, and 1 with a few rows.
    fn likeness(&self, sheet: &str) -> u8 {
        // Its mistake is then shown, and not hidden by reading another.
        let Ok(SavedSheet { cells, .. }) = self.saved(sheet, Area::WHOLE_SHEET) else { return 3 };
        let rows: Vec<_> = cells.chunk_by(|one, next| one.0.row == next.0.row).collect();
        let is_number = |cell: &Saved| crate::number::is_number(&cell.text);
        let mut columns = BTreeMap::<u32, (usize, usize)>::new();
        for (place, cell) in rows.iter().skip(1).copied().flatten() {
            let (numbers, all) = columns.entry(place.column).or_default();
            (*numbers, *all) = (*numbers + usize::from(is_number(cell)), *all + 1);
        }
        let is_prose = 2 * rows.iter().filter(|row| row.len() > 1).count() <= rows.len();
        match rows.len() {
            0 | 1 => 0,
            _ if columns.values().any(|&(numbers, all)| 2 * numbers > all && 4 * numbers >= rows.len()) => 3,
            _ if is_prose => 1,
            // Two columns of words may be a key to the other sheets. More are a table of words, as cards have.
            _ if rows.iter().filter(|row| row.len() > 2).count() > 2 => 3,
            _ => 2,
        }
    }

    /// A mistake with a span is about one cell; see [`place_of`]. One without completes "cannot read `x.xlsx`: ...".
    pub fn table(&self, file: FileId, sheet: &str, range: Option<Area>) -> Result<Table, Diagnostic> {
        let mut saved = self.saved(sheet, range.unwrap_or(Area::WHOLE_SHEET)).map_err(Diagnostic::unplaced)?;
        if saved.cells.is_empty() {
            let within = range.map(|range| format!(" in {range}")).unwrap_or_default();
            let names = listing(self.sheets.iter().map(|(name, _)| name));
            return Err(Diagnostic::unplaced(format!("its sheet `{sheet}` is empty{within}"))
                .hint(format!("pick a table with `sheet` and `range`; the sheets are {names}")));
        }
        let wide: BTreeSet<Place> = saved.merged.iter().filter(|area| area.is_wide()).map(|area| area.first).collect();
        fill_down(&mut saved).map_err(Diagnostic::unplaced)?;
        let mut rows = rows(saved.cells)?;
        let is_wide = |field: &Field| wide.contains(&place_of(field.span(file)));
        let groups = rows.windows(2).take_while(|pair| is_group_heading(&pair[0], &pair[1], is_wide)).count();
        rows.drain(..groups);
        rows.drain(..find_header(&rows));
        let mut body = rows.split_off(1);
        // A heading that is merged across the table, such as "Spells", only parts its rows.
        body.retain(|row| row.filled().count() > 1 || !row.filled().all(is_wide));
        without_totals(&mut body, file, range.is_some())?;
        rows.append(&mut body);
        table(file, rows, b';')
    }

    fn saved(&self, sheet: &str, area: Area) -> Result<SavedSheet, String> {
        let mut saved = SavedSheet::new(area);
        match &self.form {
            Form::Excel(package) => xlsx::read(package, sheet, &mut saved)?,
            Form::Open(_, text) => ods::read(text, sheet, &mut saved)?,
        }
        Ok(saved)
    }

    pub fn has_formulas(&self) -> Result<bool, String> {
        let package = match &self.form {
            Form::Excel(package) => package,
            Form::Open(_, text) => return Ok(text.contains(":formula=")),
        };
        let mut sheets = package.sheets().iter().filter(|sheet| sheet.has_cells);
        sheets
            .try_fold(false, |found, sheet| Ok(found || xlsx::has_formulas(&sheet.part, &package.text(&sheet.part)?)?))
    }

    /// A copy with new values in cells that hold no formulas. The error completes "cannot change `x.xlsx`: ...".
    pub fn changed(&self, changes: &[Change]) -> Result<Vec<u8>, String> {
        let (archive, mut text) = match &self.form {
            Form::Excel(package) => return patch::recalculated(package, changes),
            // The format has no way to mark saved values as out of date, so they would pass for right.
            Form::Open(..) if !changes.is_empty() && self.has_formulas()? => {
                return Err(
                    "the formulas of an `.ods` file would keep their old values; save it as `.xlsx`".to_string()
                );
            }
            Form::Open(archive, text) => (archive, text.clone()),
        };
        for sheet in changes.iter().map(|change| &change.sheet).collect::<BTreeSet<_>>() {
            let own = changes.iter().filter(|change| change.sheet == *sheet);
            text = patch::ods::changed(&text, sheet, own.map(|change| (change.place, &change.value)).collect())?;
        }
        archive.with_parts(&[(ods::CONTENT, text)])
    }
}

/// A cell that is merged downward shows its value in each of those rows, so each that has other cells gets it.
fn fill_down(sheet: &mut SavedSheet) -> Result<(), String> {
    let own = sheet.cells.len();
    let rows: BTreeSet<u32> = sheet.cells.iter().map(|(place, _)| place.row).collect();
    for area in std::mem::take(&mut sheet.merged) {
        let Ok(at) = sheet.cells[..own].binary_search_by_key(&area.first, |(place, _)| *place) else { continue };
        for &row in rows.range(area.first.row..=area.last.row).skip(1) {
            sheet.add(Place { row, ..area.first }, sheet.cells[at].1.clone())?;
        }
    }
    if sheet.cells.len() > own {
        sheet.cells.sort_by_key(|(place, _)| *place);
        sheet.cells.dedup_by_key(|(place, _)| *place);
    }
    Ok(())
}

/// Only the rows and columns that have something in them.
fn rows(cells: Vec<(Place, Saved)>) -> Result<Vec<Row>, Diagnostic> {
    let mut columns: BTreeMap<u32, usize> = cells.iter().map(|(place, _)| (place.column, 0)).collect();
    columns.values_mut().enumerate().for_each(|(index, at)| *at = index);
    if cells.chunk_by(|one, next| one.0.row == next.0.row).count().saturating_mul(columns.len()) > MOST_CELLS {
        return Err(Diagnostic::unplaced("its sheet has more than 2,000,000 cells, the limit for a table")
            .hint("pick part of it with `range`, as in `range \"A1:F200\"`"));
    }
    let (mut rows, mut last) = (Vec::<Row>::new(), 0);
    for (place, cell) in cells {
        if place.row != last {
            let empty = |&column: &u32| Field { place: place.row as usize..column as usize, ..Field::default() };
            rows.push(Row { fields: columns.keys().map(empty).collect(), follows_gap: place.row > last + 1 });
            last = place.row;
        }
        let row = rows.len() - 1;
        let field = &mut rows[row].fields[columns[&place.column]];
        (field.text, field.content, field.origin, field.sums_above) =
            (cell.text, cell.content, cell.origin, cell.sums_above);
    }
    Ok(rows)
}

/// A title, or names for groups of columns: merged across, with a fuller row of words below.
fn is_group_heading(row: &Row, below: &Row, is_wide: impl Fn(&Field) -> bool) -> bool {
    row.filled().any(is_wide)
        && below.filled().count() > row.filled().count()
        && below.filled().all(|field| !crate::number::is_number(&field.text))
}

/// A row that adds up others goes if it is called a total, or is the last and has no name. Any other may be meant.
fn without_totals(body: &mut Vec<Row>, file: FileId, has_range: bool) -> Result<(), Diagnostic> {
    let sums = |row: &Row| row.fields.iter().any(|field| field.sums_above);
    body.retain(|row| !(sums(row) && row.filled().any(|field| is_total_label(&field.text))));
    if body
        .iter()
        .position(sums)
        .is_some_and(|at| at + 1 == body.len() && body[at].filled().all(|field| field.sums_above))
    {
        body.pop();
    }
    match body.iter().flat_map(|row| &row.fields).find(|field| field.sums_above && !has_range) {
        Some(sum) => Err(Diagnostic::mistake(sum.span(file), "this row adds up the others, so they would count twice")
            .hint("say which rows are the table's with `range`, as in `range \"A1:F20\"`")),
        None => Ok(()),
    }
}
