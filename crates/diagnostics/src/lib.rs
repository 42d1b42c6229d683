//! Source files, places in them, and complaints about them as plain data. `report` draws them.

#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs)]

use std::fmt::Display;
use std::path::Path;

use serde::{Deserialize, Serialize};

mod sources;
mod spelling;

pub use sources::{FileId, SourceFile, Sources, Span};
pub use spelling::{closest, listing};

/// Whether a diagnostic stops the question from being answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Severity {
    Mistake,
    Warning,
}

/// One complaint: a place, a plain statement and, if we know one, a fix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// `None` for a complaint about the command line, or about a whole file.
    pub span: Option<Span>,
    /// Other places that explain it, each with its own few words.
    pub related: Vec<(Span, String)>,
    /// Facts that help, such as the values involved.
    pub notes: Vec<String>,
    pub hint: Option<String>,
}

impl Diagnostic {
    /// Whether it stops the question from being answered.
    pub fn is_mistake(&self) -> bool {
        self.severity == Severity::Mistake
    }
}

// Users only read diagnostics.
#[doc(hidden)]
impl Diagnostic {
    pub fn mistake(span: Span, message: impl Into<String>) -> Self {
        Self::unplaced(message).at(span)
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::mistake(span, message).into_warning()
    }

    /// A mistake that has no place in a file.
    pub fn unplaced(message: impl Into<String>) -> Self {
        let message = message.into();
        Self { severity: Severity::Mistake, message, span: None, related: Vec::new(), notes: Vec::new(), hint: None }
    }

    pub fn unsaved(path: &Path, why: impl Display) -> Self {
        Self::unplaced(format!("cannot save `{}`: {why}", path.display()))
    }

    /// The same complaint at another place, or at none.
    #[must_use]
    pub fn at(self, span: impl Into<Option<Span>>) -> Self {
        Self { span: span.into(), ..self }
    }

    #[must_use]
    pub fn reworded(self, message: impl FnOnce(String) -> String) -> Self {
        Self { message: message(self.message), ..self }
    }

    #[must_use]
    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    #[must_use]
    pub fn related(mut self, span: Span, words: impl Into<String>) -> Self {
        self.related.push((span, words.into()));
        self
    }

    /// Hints at the known name that `written` is most likely a slip for. With none near, the hint stays as it was.
    #[must_use]
    pub fn suggest<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(written, known) {
            Some(name) => self.hint(format!("did you mean `{name}`?")),
            None => self,
        }
    }
}
