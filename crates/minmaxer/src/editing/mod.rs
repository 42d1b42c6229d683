//! For editors and other live tools: reading inside one folder, unsaved text, and knowing when to ask again.
//!
//! ```
//! use minmaxer::Options;
//! use minmaxer::editing::Workspace;
//!
//! let workspace = Workspace::confined_to(".")?.with_unsaved("new.game", "param sides = 6\nmeasure face = die(sides)\n");
//! let outline = workspace.model("new.game")?.outline(&Options::new())?.result;
//! assert_eq!((outline.parameters[0].path.as_str(), outline.has_luck), ("sides", true));
//! assert!(workspace.model("../other.game").is_err());
//! # Ok::<(), minmaxer::Failure>(())
//! ```

mod stamp;
mod workspace;

use minmaxer_answers::{Failure, Sources, build};
/// One table of a model, as its [`Outline`] lists it.
pub use minmaxer_compiler::OutlinedTable;
use minmaxer_compiler::Request;
pub use minmaxer_compiler::{Outline, Setting};

pub use self::stamp::Stamp;
pub use self::workspace::Workspace;
use crate::files::{Files, Reader};
use crate::{Answer, Options};

/// The text of a file as Minmaxer reads it: in any encoding, with no byte order mark, and with `\n` for every line end.
pub fn text_of(path: impl AsRef<std::path::Path>, bytes: &[u8]) -> Result<String, Failure> {
    Ok(crate::files::decoded(path.as_ref(), bytes, crate::files::Kind::Table)?)
}

pub(crate) fn outline(files: &Files, options: &Options) -> Result<Answer<Outline>, Failure> {
    if files.is_workbook() {
        return Err(crate::workbook::refusal());
    }
    let (mut reader, mut sources) = (Reader::new(files), Sources::default());
    let main = reader.main()?;
    let main = sources.add(main.name, main.text);
    let request = Request { set: options.set.clone(), ..Request::default() };
    match minmaxer_compiler::outline(main, &mut sources, &mut reader, &request) {
        Ok((result, warnings)) => {
            Ok(Answer { result, warnings, sources, paths: reader.paths, parameters: Vec::new(), sheet: None })
        }
        Err(diagnostics) => Err(build!(Failure { diagnostics, sources, ..Failure::default() })),
    }
}
