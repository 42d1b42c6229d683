//! Gathers a model's files: those that it uses, and its tables.

use std::collections::BTreeMap;

use minmaxer_diagnostics::{Diagnostic, FileId, Sources, Span};
use minmaxer_sheets::{Cell, Grid, read_cell, read_csv};
use minmaxer_syntax::tree::{Item, Name, TableSource};

/// The most files in one model, tables included.
pub const MOST_FILES: usize = 500;

/// Hands the compiler its files.
pub trait Loader {
    /// Reads `path`, as it is written in the file named `from`. A failure needs no place: it is given one.
    fn load(&mut self, path: &str, from: &str) -> Result<Loaded, Diagnostic>;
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
    /// False if a file is missing, without which most other complaints would be noise.
    pub complete: bool,
}

pub(crate) fn load(
    main: FileId,
    sources: &mut Sources,
    loader: &mut dyn Loader,
    diagnostics: &mut Vec<Diagnostic>,
) -> Files {
    let files = Files { items: Vec::new(), grids: BTreeMap::new(), complete: true };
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
        for item in tree.items {
            let outcome = match &item {
                Item::Use { path } => self.used(path),
                Item::Table { name, source } => self.grid(source).map(|grid| {
                    self.files.grids.insert(name.span, grid);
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

    fn grid(&mut self, source: &TableSource) -> Result<Grid, Diagnostic> {
        match source {
            TableSource::Inline(rows) => {
                let cell =
                    |name: &Name| Cell { text: name.text.clone(), content: read_cell(&name.text), span: name.span };
                Ok(rows.iter().map(|row| row.iter().map(cell).collect()).collect())
            }
            TableSource::File { path, sheet, range } => {
                let lower = path.text.to_lowercase();
                if [".xlsx", ".xlsm", ".xls", ".ods"].iter().any(|ending| lower.ends_with(ending)) {
                    return Err(Diagnostic::mistake(path.span, "this version of Minmaxer does not read workbooks")
                        .hint("save the sheet as CSV, and name that file here"));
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

    fn read(&mut self, path: &Name) -> Result<Loaded, Diagnostic> {
        if self.sources.files().len() >= MOST_FILES {
            return Err(Diagnostic::mistake(path.span, format!("a model may have {MOST_FILES} files at most")));
        }
        let from = &self.sources.file(path.span.file).name;
        self.loader.load(&path.text, from).map_err(|failure| Diagnostic { span: Some(path.span), ..failure })
    }
}
