//! A model that is a workbook. It is read once, however many questions it is asked.

use std::path::PathBuf;

use minmaxer_answers::Diagnostic;
use minmaxer_workbook::Book;

use super::{Files, ending, tidied};

pub(crate) struct Workbook<'f> {
    pub book: &'f Book,
    pub bytes: &'f [u8],
    /// As the user wrote it.
    pub name: String,
    /// Where it lies, if that is on disk.
    pub path: Option<PathBuf>,
}

impl Files {
    pub fn is_workbook(&self) -> bool {
        matches!(ending(&self.main).as_str(), "xlsx" | "xlsm")
    }

    pub fn workbook(&self) -> Result<Workbook<'_>, Diagnostic> {
        let (name, bytes) = (self.main.display().to_string(), &self.supplied[&tidied(&self.main)]);
        if !self.is_workbook() {
            return Err(Diagnostic::unplaced(format!("`{name}` is not a workbook")));
        }
        let book = self.book.get_or_init(|| Book::read(bytes)).as_ref();
        let book = book.map_err(|why| Diagnostic::unplaced(format!("cannot read the workbook `{name}`: {why}")))?;
        Ok(Workbook { book, bytes, name, path: self.main.canonicalize().ok().filter(|_| self.is_on_disk) })
    }
}
