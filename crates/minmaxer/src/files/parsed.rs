//! A model's files as the compiler takes them, which a long question reads and parses only once.

use std::fmt::{self, Debug, Formatter};
use std::path::PathBuf;
use std::sync::Arc;

use minmaxer_answers::{Diagnostic, Sources};
use minmaxer_compiler::Parsed;

use super::{Files, Reader};

pub(crate) struct ParsedFiles {
    /// Of the main file.
    pub name: String,
    pub model: Parsed,
    pub sources: Sources,
    /// The files on disk.
    pub paths: Vec<PathBuf>,
}

impl Files {
    pub fn parsed(&self) -> Result<Arc<ParsedFiles>, Diagnostic> {
        let parse = || {
            let (mut reader, mut sources) = (Reader::new(self), Sources::default());
            let loaded = reader.main()?;
            let main = sources.add(&loaded.name, loaded.text);
            let model = Parsed::new(main, &mut sources, &mut reader);
            Ok(Arc::new(ParsedFiles { name: loaded.name, model, sources, paths: reader.paths }))
        };
        if self.remembered.is_some() { self.parsed.get_or_init(parse).clone() } else { parse() }
    }
}

impl Debug for ParsedFiles {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.debug_struct("ParsedFiles").field("name", &self.name).finish_non_exhaustive()
    }
}
