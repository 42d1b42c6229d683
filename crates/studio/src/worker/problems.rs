//! Diagnostics as the editor takes them.

use std::path::{Component, Path, PathBuf};

use minmaxer::{Diagnostic, Sources};
use serde_json::{Value as Json, json};

const MOST_PROBLEMS: usize = 100;

pub(super) fn problems(diagnostics: &[Diagnostic], sources: &Sources) -> Json {
    diagnostics.iter().take(MOST_PROBLEMS).map(|diagnostic| problem(diagnostic, sources)).collect()
}

pub(super) fn problem(diagnostic: &Diagnostic, sources: &Sources) -> Json {
    let related = diagnostic.related.iter().map(|(span, words)| format!("{words}: line {}", sources.line(*span)));
    let place = diagnostic.span.and_then(|span| {
        let file = sources.files().get(span.file.0 as usize)?;
        // A browser counts UTF-16 units.
        let offset = |bytes: u32| file.text.get(..bytes as usize).map(|before| before.encode_utf16().count());
        let (from, to) = (offset(span.start)?, offset(span.end)?);
        Some(json!({ "file": file_name(&file.name), "line": sources.line(span), "from": from, "to": to }))
    });
    json!({
        "message": diagnostic.message,
        "isMistake": diagnostic.is_mistake(),
        "notes": diagnostic.notes.iter().cloned().chain(related).collect::<Json>(),
        "hint": diagnostic.hint,
        "place": place,
    })
}

/// As the list of files has it, though the model may have reached it through `..`.
pub(super) fn file_name(path: impl AsRef<Path>) -> String {
    let mut plain = PathBuf::new();
    for part in path.as_ref().components() {
        match part {
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            Component::CurDir => {}
            part => plain.push(part),
        }
    }
    slashed(&plain)
}

pub(super) fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
