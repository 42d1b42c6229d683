//! Reads one file, and says plainly why if it cannot.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use minmaxer_answers::Diagnostic;
use minmaxer_diagnostics::{closest, listing};

/// In a larger folder, only so many names are searched for a near one.
const MOST_NEIGHBORS: usize = 5_000;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    TileRules,
    Project,
    Map,
    Picture,
    Model,
    Workbook,
    Table,
    Replay,
}

impl Kind {
    fn refuse_size(self, path: &Path, bytes: u64) -> Result<(), Diagnostic> {
        let (noun, megabytes) = match self {
            Kind::TileRules => ("tile rules", 10),
            Kind::Project => ("an LDtk file", 200),
            Kind::Map => ("a map", 200),
            Kind::Picture => ("a picture", 50),
            Kind::Model => ("a model", 10),
            Kind::Workbook => ("a workbook", 50),
            Kind::Table => ("a table", 50),
            Kind::Replay => ("a saved play", 200),
        };
        if bytes > megabytes * 1_000_000 {
            return Err(unreadable(path, format!("it is larger than {megabytes} MB, the limit for {noun}")));
        }
        Ok(())
    }
}

pub(crate) fn read(path: &Path, kind: Kind) -> Result<Vec<u8>, Diagnostic> {
    let explain = |error: io::Error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => missing_among_neighbors(path),
        ErrorKind::PermissionDenied => unreadable(path, "you do not have permission to"),
        _ => unreadable(path, error),
    };
    // Opening a pipe would wait for a writer, so the kind of file is found out first.
    let metadata = fs::metadata(path).map_err(explain)?;
    if metadata.is_dir() {
        return Err(folder(path, kind));
    }
    if !metadata.is_file() {
        return Err(unreadable(path, "it is a pipe or a device, not a file").hint("save its text to a file first"));
    }
    kind.refuse_size(path, metadata.len())?;
    // Some files hold more than their size says, so reading checks the limit too.
    let mut file = File::open(path).map_err(explain)?;
    let mut bytes = Vec::new();
    while file.by_ref().take(1 << 20).read_to_end(&mut bytes).map_err(explain)? > 0 {
        kind.refuse_size(path, bytes.len() as u64)?;
    }
    Ok(bytes)
}

pub(crate) fn decoded(path: &Path, bytes: &[u8], kind: Kind) -> Result<String, Diagnostic> {
    kind.refuse_size(path, bytes.len() as u64)?;
    minmaxer_sheets::decode(bytes).map_err(|why| unreadable(path, why))
}

pub(super) fn missing(path: &Path) -> Diagnostic {
    unreadable(path, "there is no such file")
}

fn unreadable(path: &Path, why: impl Display) -> Diagnostic {
    Diagnostic::unplaced(format!("cannot read `{}`: {why}", path.display()))
}

fn missing_among_neighbors(path: &Path) -> Diagnostic {
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !parent.is_dir() {
        return unreadable(path, format!("there is no folder `{}`", parent.display()));
    }
    let written = path.file_name().unwrap_or_default().to_string_lossy();
    match closest(&written, names_in(parent).iter().map(String::as_str)) {
        Some(near) => missing(path).hint(format!("did you mean `{}`?", path.with_file_name(near).display())),
        None => missing(path),
    }
}

fn folder(path: &Path, kind: Kind) -> Diagnostic {
    let refusal = unreadable(path, "it is a folder, not a file");
    let models: Vec<String> = names_in(path).into_iter().filter(|name| name.ends_with(".game")).collect();
    match kind {
        Kind::Model if !models.is_empty() => refusal.hint(format!("name one of its models: {}", listing(models))),
        _ => refusal,
    }
}

/// Sorted, so that a hint does not depend on the order of the disk.
fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().take(MOST_NEIGHBORS).flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}
