//! Gathers a model's files: those that it uses, and its tables.

use std::collections::BTreeMap;

use minmaxer_diagnostics::{Diagnostic, FileId, Sources, Span};
use minmaxer_sheets::{Area, Cell, Grid, Origin, Table, Workbook, place_of, read_cell, read_csv};
use minmaxer_syntax::tree::{Item, Name, TableSource};

/// The most files in one model, tables included.
pub const MOST_FILES: usize = 500;

/// Hands the compiler its files.
pub trait Loader {
    /// Reads `path`, as it is written in the file named `from`. A failure needs no place: it is given one.
    fn load(&mut self, path: &str, from: &str) -> Result<Loaded, Diagnostic>;

    /// Like `load`, for a workbook: its name and its bytes.
    fn load_bytes(&mut self, path: &str, _from: &str) -> Result<(String, Vec<u8>), Diagnostic> {
        Err(Diagnostic::unplaced(format!("cannot read `{path}`: there are no workbooks here")))
    }
}

pub struct Loaded {
    /// The same for the same file, however its path was written.
    pub name: String,
    pub text: String,
}

pub(crate) struct Files {
    /// A used file's items stand in place of the first `use` of it.
    pub items: Vec<Item>,
    /// Each table's cells, by the place of its name.
    pub grids: BTreeMap<Span, Grid>,
    /// A sheet counts as a file with no text.
    pub sheets: BTreeMap<FileId, SheetUse>,
    /// False if a file is missing, without which most other complaints would be noise.
    pub complete: bool,
}

pub(crate) struct SheetUse {
    pub workbook: String,
    pub sheet: String,
    /// Where the model names the workbook.
    path: Span,
}

impl Files {
    /// A complaint about a cell of a sheet says which it is, and points at the line that reads the sheet.
    pub fn name_cells(&self, diagnostic: &mut Diagnostic) {
        let cell = |span: Span| {
            let used = self.sheets.get(&span.file)?;
            Some((used, format!("`{}`, sheet `{}`, cell {}", used.workbook, used.sheet, place_of(span))))
        };
        for (span, words) in std::mem::take(&mut diagnostic.related) {
            match cell(span) {
                Some(_) => diagnostic.notes.push(format!("{words} is cell {}", place_of(span))),
                None => diagnostic.related.push((span, words)),
            }
        }
        if let Some((used, cell)) = diagnostic.span.and_then(cell) {
            diagnostic.message = format!("{cell}: {}", diagnostic.message);
            diagnostic.span = Some(used.path);
        }
    }

    /// For a table from a sheet, a note on where it was found, since a sheet may hold several.
    pub fn whereabouts(&self, grid: &Grid) -> Option<String> {
        let (first, last) = (grid.first()?.first()?.span, grid.last()?.last()?.span);
        let (sheet, first, last) = (&self.sheets.get(&first.file)?.sheet, place_of(first), place_of(last));
        Some(format!(
            "the table was taken from {first}:{last} of the sheet `{sheet}`; `sheet` and `range` can say otherwise"
        ))
    }
}

pub(crate) fn load(
    main: FileId,
    sources: &mut Sources,
    loader: &mut dyn Loader,
    diagnostics: &mut Vec<Diagnostic>,
) -> Files {
    let files = Files { items: Vec::new(), grids: BTreeMap::new(), sheets: BTreeMap::new(), complete: true };
    let mut gatherer = Gatherer { sources, loader, diagnostics, files };
    gatherer.model(main);
    gatherer.files
}

struct Gatherer<'a> {
    sources: &'a mut Sources,
    loader: &'a mut dyn Loader,
    diagnostics: &'a mut Vec<Diagnostic>,
    files: Files,
}

impl Gatherer<'_> {
    fn model(&mut self, file: FileId) {
        let (tree, complaints) = minmaxer_syntax::parse(file, &self.sources.file(file).text);
        self.diagnostics.extend(complaints);
        self.files.complete &= !tree.is_unread;
        for item in tree.items {
            let outcome = match &item {
                Item::Use { path } => self.used(path),
                Item::Table { name, source } | Item::Extend { name, source } => self.table(source).map(|table| {
                    self.files.grids.insert(name.span, table.grid);
                    self.diagnostics.extend(table.warnings);
                }),
                _ => Ok(()),
            };
            if let Err(diagnostic) = outcome {
                self.diagnostics.push(diagnostic);
                self.files.complete = false;
            }
            self.files.items.push(item);
        }
    }

    fn used(&mut self, path: &Name) -> Result<(), Diagnostic> {
        let loaded = self.read(path)?;
        if self.sources.files().iter().all(|file| file.name != loaded.name) {
            let file = self.sources.add(loaded.name, loaded.text);
            self.model(file);
        }
        Ok(())
    }

    fn table(&mut self, source: &TableSource) -> Result<Table, Diagnostic> {
        match source {
            TableSource::Inline(rows) => {
                let cell = |name: &Name| Cell {
                    text: name.text.clone(),
                    content: read_cell(&name.text),
                    span: name.span,
                    origin: Origin::Typed,
                };
                Ok(Table {
                    grid: rows.iter().map(|row| row.iter().map(cell).collect()).collect(),
                    warnings: Vec::new(),
                })
            }
            TableSource::File { path, sheet, range } => {
                let lower = path.text.to_lowercase();
                if [".xlsx", ".xlsm", ".xls", ".xlsb", ".xltx", ".ods"].iter().any(|ending| lower.ends_with(ending)) {
                    return self.sheet(path, sheet.as_ref(), range.as_ref());
                }
                if let Some(part) = sheet.as_ref().or(range.as_ref()) {
                    return Err(Diagnostic::mistake(part.span, "only a workbook has sheets and ranges")
                        .hint("a CSV file is one table, so name just the file"));
                }
                let loaded = self.read(path)?;
                let file = self.sources.add(loaded.name, loaded.text);
                read_csv(file, &self.sources.file(file).text)
            }
        }
    }

    fn sheet(&mut self, path: &Name, sheet: Option<&Name>, range: Option<&Name>) -> Result<Table, Diagnostic> {
        let area = |range: &Name| {
            Area::parse(&range.text).ok_or_else(|| {
                Diagnostic::mistake(range.span, format!("`{}` is not a range of cells", range.text))
                    .hint("write two corners, as in `range \"A3:F20\"`; `A3:F` goes down to the last row")
            })
        };
        let area = range.map(area).transpose()?;
        let (name, bytes) = self.fetch(path, |loader, from| loader.load_bytes(&path.text, from))?;
        let unreadable = |span: Span, why: Diagnostic| match why.span {
            Some(_) => why,
            None => why.at(span).reworded(|why| format!("cannot read `{name}`: {why}")),
        };
        let workbook = Workbook::open(&bytes).map_err(|why| unreadable(path.span, Diagnostic::unplaced(why)))?;
        let written = sheet.map(|sheet| sheet.text.as_str());
        let sheet = workbook.sheet(written).map_err(|why| unreadable(sheet.unwrap_or(path).span, why))?;
        let file = self.sources.add(name.clone(), "");
        self.files.sheets.insert(file, SheetUse { workbook: name.clone(), sheet: sheet.to_string(), path: path.span });
        workbook.table(file, sheet, area).map_err(|why| unreadable(path.span, why))
    }

    fn read(&mut self, path: &Name) -> Result<Loaded, Diagnostic> {
        self.fetch(path, |loader, from| loader.load(&path.text, from))
    }

    fn fetch<T>(
        &mut self,
        path: &Name,
        load: impl FnOnce(&mut dyn Loader, &str) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        if self.sources.files().len() >= MOST_FILES {
            return Err(Diagnostic::mistake(path.span, format!("a model may have {MOST_FILES} files at most")));
        }
        let from = &self.sources.file(path.span.file).name;
        load(self.loader, from).map_err(|failure| failure.at(path.span))
    }
}
