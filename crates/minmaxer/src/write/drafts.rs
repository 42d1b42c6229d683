//! The one way in which a user's files are written, so that a full disk, a crash or a kill leaves each of them whole.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use minmaxer_answers::{Diagnostic, Failure};
use tempfile::TempPath;

const DRAFT_START: &str = ".minmaxer-";
const DRAFT_END: &str = ".draft";
/// A draft lives for moments, so one that is this old was left by a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3_600);
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Files that are saved together: all of them, or none.
///
/// Each is first written out in full, beside its place and under a hidden name. Only [`save`](Self::save) touches the
/// files themselves, and drafts that are dropped leave nothing behind.
///
/// ```no_run
/// minmaxer::Drafts::new().with("map.tmx", "...")?.with("map.atlas.png", [0x89])?.save()?;
/// # Ok::<(), minmaxer::Failure>(())
/// ```
#[derive(Debug, Default)]
#[must_use = "nothing is saved until `save` is called"]
pub struct Drafts(Vec<Draft>);

#[derive(Debug)]
struct Draft {
    /// As the user wrote it.
    path: PathBuf,
    /// Past any symbolic links, so that they stay links.
    target: PathBuf,
    /// It is removed once dropped.
    written: TempPath,
}

impl Drafts {
    /// With no file yet.
    pub fn new() -> Drafts {
        Drafts::default()
    }

    /// Adds the whole new content of a file, which need not exist. A file that does keeps its permissions and, where
    /// the system allows, its owner. One that may not be written to is refused.
    pub fn with(mut self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<Drafts, Failure> {
        let path = path.as_ref();
        let target =
            past_links(path).ok_or_else(|| Diagnostic::unsaved(path, "it is a link that leads round in a circle"))?;
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Err(Diagnostic::unsaved(path, "it is a folder, a pipe or a device").into());
        }
        if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
            return Err(Diagnostic::unsaved(path, "it is read-only").into());
        }
        remove_abandoned(folder_of(&target));
        // Renaming asks only for the right to change the folder, so the right to change the file is tried here.
        let allowed = existing.as_ref().map_or(Ok(()), |_| File::options().write(true).open(&target).map(drop));
        let written = allowed.and_then(|()| write_beside(&target, content.as_ref()));
        let written = written.map_err(|why| explained(path, &target, &why))?;
        self.0.push(Draft { path: path.into(), target, written });
        Ok(self)
    }

    /// Gives each draft its file's name, in order. If one cannot take it, the files before it are put back as they
    /// were. Another hard link to a file keeps the old content.
    pub fn save(self) -> Result<(), Failure> {
        // The way back is written first, since there may be no room for it once it is needed.
        let way_back = |Draft { path, target, .. }: &Draft| match fs::read(target) {
            Err(why) if why.kind() == ErrorKind::NotFound => Ok(None),
            old => {
                old.and_then(|old| write_beside(target, &old)).map(Some).map_err(|why| explained(path, target, &why))
            }
        };
        let all_but_last = self.0.iter().take(self.0.len().saturating_sub(1));
        let mut ways_back = all_but_last.map(way_back).collect::<Result<Vec<_>, _>>()?.into_iter();
        let mut replaced = Vec::new();
        for Draft { path, target, written } in self.0 {
            if let Err(failure) = written.persist(&target) {
                return Err(replaced
                    .into_iter()
                    .rev()
                    .fold(explained(&path, &target, &failure.error), put_back)
                    .into());
            }
            replaced.push((target, ways_back.next().flatten()));
        }
        // The new names are in the folders, which not every system can flush.
        replaced.iter().for_each(|(target, _)| _ = File::open(folder_of(target)).and_then(|folder| folder.sync_all()));
        Ok(())
    }
}

/// Unlike `canonicalize`, it also follows a link to a file that is yet to be made.
fn past_links(path: &Path) -> Option<PathBuf> {
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_path_buf()), follow).take(MOST_LINKS + 1).find(|place| !place.is_symlink())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Returns once the content is on the disk.
fn write_beside(target: &Path, content: &[u8]) -> io::Result<TempPath> {
    // Made this way, it has the permissions of any new file.
    let mut draft = (tempfile::Builder::new().prefix(DRAFT_START).suffix(DRAFT_END))
        .make_in(folder_of(target), |path| File::create_new(path))?;
    fs::metadata(target).iter().for_each(|existing| take_after(draft.as_file(), existing));
    if !content.is_empty() {
        draft.as_file_mut().write_all(content)?;
        draft.as_file().sync_all()?;
    }
    Ok(draft.into_temp_path())
}

/// Some disks have no owners or permissions to keep. Few users may give a file away, but most may pick its group.
fn take_after(draft: &File, existing: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let group = Some(existing.gid());
        _ = fchown(draft, Some(existing.uid()), group).or_else(|_| fchown(draft, None, group));
    }
    _ = draft.set_permissions(existing.permissions());
}

fn remove_abandoned(folder: &Path) {
    let is_draft = |name: &str| name.starts_with(DRAFT_START) && name.ends_with(DRAFT_END);
    let age = |entry: &fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_draft) && age(&entry).is_some_and(|age| age > ABANDONED_AFTER) {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn put_back(failure: Diagnostic, (target, old): (PathBuf, Option<TempPath>)) -> Diagnostic {
    match old.map_or_else(|| fs::remove_file(&target), |old| old.persist(&target).map_err(|failure| failure.error)) {
        Ok(()) => failure,
        Err(why) => failure.note(format!("`{}` was saved, and could not be put back: {why}", target.display())),
    }
}

fn explained(path: &Path, target: &Path, why: &io::Error) -> Diagnostic {
    let folder = folder_of(target);
    match why.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory if !folder.is_dir() => {
            Diagnostic::unsaved(path, format!("there is no folder `{}`", folder.display()))
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Diagnostic::unsaved(path, "the disk is full")
            .hint("a new file is written before the old one goes, so both need room"),
        ErrorKind::FileTooLarge => Diagnostic::unsaved(path, "it would be larger than this system lets a file be"),
        ErrorKind::PermissionDenied => {
            Diagnostic::unsaved(path, "you do not have permission to change it or its folder").hint(IN_USE)
        }
        // Windows has codes of its own for a file that is open elsewhere.
        _ if cfg!(windows) => Diagnostic::unsaved(path, why).hint(IN_USE),
        _ => Diagnostic::unsaved(path, why),
    }
}

const IN_USE: &str = "if another program has the file open, close it there";
