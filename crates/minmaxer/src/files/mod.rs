//! Where a model's files come from: the disk, or memory.

mod disk;
mod parsed;
mod workbook;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use minmaxer_answers::Diagnostic;
use minmaxer_compiler::{Loaded, Loader};

use self::parsed::ParsedFiles;
use crate::editing::Workspace;

pub(crate) use disk::{Kind, decoded, read};
pub(crate) use workbook::Workbook;

type Contents = BTreeMap<PathBuf, Vec<u8>>;
type PackedFiles = (String, Vec<(String, Vec<u8>)>);

#[derive(Clone, Debug)]
pub(crate) struct Files {
    main: PathBuf,
    /// By tidied path. The main file is always here.
    supplied: BTreeMap<PathBuf, Arc<[u8]>>,
    is_on_disk: bool,
    workspace: Workspace,
    /// Where the main file is a workbook, once it has been read.
    book: Arc<OnceLock<Result<minmaxer_workbook::Book, String>>>,
    /// What has been read from the disk, if that is read only once.
    remembered: Option<Arc<Mutex<Contents>>>,
    /// Kept only along with that.
    parsed: Arc<OnceLock<Result<Arc<ParsedFiles>, Diagnostic>>>,
}

impl Files {
    pub fn on_disk(workspace: &Workspace, main: &Path) -> Result<Files, Diagnostic> {
        refuse_other_kinds(main)?;
        let kind = if Files::in_memory(main, &[]).is_workbook() { Kind::Workbook } else { Kind::Model };
        Ok(Files {
            is_on_disk: true,
            workspace: workspace.clone(),
            ..Files::in_memory(main, &workspace.read(main, kind)?)
        })
    }

    pub fn in_memory(main: &Path, bytes: &[u8]) -> Files {
        Files {
            main: main.into(),
            supplied: BTreeMap::from([(tidied(main), bytes.into())]),
            is_on_disk: false,
            workspace: Workspace::default(),
            book: Arc::default(),
            remembered: None,
            parsed: Arc::default(),
        }
    }

    /// For a long question that compiles many times, so that saving a table meanwhile does not mix two models.
    pub fn remembering(&self) -> Files {
        Files { remembered: Some(Arc::default()), parsed: Arc::default(), ..self.clone() }
    }

    /// The main file's path, and each file that has been read, as any system can take them up.
    pub fn packed(&self) -> PackedFiles {
        let named = |path: &Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let read = self.remembered.iter().flat_map(|own| own.lock().unwrap_or_else(PoisonError::into_inner).clone());
        let supplied = self.supplied.iter().map(|(path, bytes)| (path.clone(), bytes.to_vec()));
        (named(&self.main), read.chain(supplied).map(|(path, bytes)| (named(&path), bytes)).collect())
    }

    pub fn unpacked((main, contents): PackedFiles) -> Files {
        let mut files = Files::in_memory(Path::new(&main), &[]);
        contents.iter().for_each(|(path, bytes)| files.replace(Path::new(path), bytes));
        files
    }

    fn read(&self, path: &Path, kind: Kind) -> Result<Vec<u8>, Diagnostic> {
        let Some(remembered) = &self.remembered else { return self.workspace.read(path, kind) };
        let mut remembered = remembered.lock().unwrap_or_else(PoisonError::into_inner);
        if !remembered.contains_key(path) {
            remembered.insert(path.into(), self.workspace.read(path, kind)?);
        }
        Ok(remembered[path].clone())
    }

    pub fn supply(&mut self, path: &Path, bytes: &[u8]) {
        self.replace(&beside(&self.main, path), bytes);
    }

    /// `path` is one by which a reader has reached the file.
    pub fn replace(&mut self, path: &Path, bytes: &[u8]) {
        self.supplied.insert(tidied(path), bytes.into());
        self.parsed = Arc::default();
    }
}

/// Hands the compiler the files of one model.
pub(crate) struct Reader<'a> {
    files: &'a Files,
    /// The path by which each file was first reached, under a key that is the same for all its paths.
    reached: BTreeMap<PathBuf, PathBuf>,
    /// Every path that was read, with the first path to the same file.
    firsts: BTreeMap<PathBuf, PathBuf>,
    /// The files on disk so far.
    pub paths: Vec<PathBuf>,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a Files) -> Self {
        Reader { files, reached: BTreeMap::new(), firsts: BTreeMap::new(), paths: Vec::new() }
    }

    pub fn main(&mut self) -> Result<Loaded, Diagnostic> {
        self.file(&self.files.main, Kind::Model)
    }

    /// The path and the bytes of a file that has been loaded under this name.
    pub fn bytes_of(&mut self, name: &str) -> Result<(PathBuf, Vec<u8>), Diagnostic> {
        let path = self.path_of(name).to_path_buf();
        self.bytes(&path, Kind::Table).map(|(_, bytes)| (path, bytes))
    }

    /// All the paths that have led to a file, given the first.
    pub fn aliases(&self, first: &Path) -> impl Iterator<Item = &Path> {
        self.firsts.iter().filter(move |(_, own)| *own == first).map(|(path, _)| path.as_path())
    }

    /// A name has lost any bytes of its path that are not UTF-8, so the path is looked up.
    fn path_of(&self, name: &str) -> &Path {
        self.reached.values().find(|reached| reached.to_string_lossy() == name).unwrap_or(&self.files.main)
    }

    /// A model written on Windows should work elsewhere too.
    fn written_in(&self, from: &str, path: &str) -> PathBuf {
        beside(self.path_of(from), Path::new(&path.replace('\\', "/")))
    }

    fn file(&mut self, path: &Path, kind: Kind) -> Result<Loaded, Diagnostic> {
        let (name, bytes) = self.bytes(path, kind)?;
        Ok(Loaded { name, text: decoded(path, &bytes, kind)? })
    }

    fn bytes(&mut self, path: &Path, kind: Kind) -> Result<(String, Vec<u8>), Diagnostic> {
        let bytes = match self.files.supplied.get(&tidied(path)) {
            Some(bytes) => bytes.to_vec(),
            None if self.files.is_on_disk => self.files.read(path, kind)?,
            None => {
                let supplied = self.files.supplied.keys().filter_map(|path| path.to_str());
                return Err(disk::missing(path).suggest(&path.to_string_lossy(), supplied));
            }
        };
        let real = if self.files.is_on_disk { path.canonicalize().ok() } else { None };
        self.paths.extend(real.clone().filter(|real| !self.paths.contains(real)));
        let first = self.reached.entry(real.unwrap_or_else(|| tidied(path))).or_insert_with(|| path.into());
        self.firsts.insert(path.into(), first.clone());
        Ok((first.display().to_string(), bytes))
    }
}

impl Loader for Reader<'_> {
    fn load(&mut self, path: &str, from: &str) -> Result<Loaded, Diagnostic> {
        let path = self.written_in(from, path);
        self.file(&path, if ending(&path) == "game" { Kind::Model } else { Kind::Table })
    }

    fn load_bytes(&mut self, path: &str, from: &str) -> Result<(String, Vec<u8>), Diagnostic> {
        self.bytes(&self.written_in(from, path), Kind::Table)
    }
}

fn beside(file: &Path, path: &Path) -> PathBuf {
    let joined = file.parent().unwrap_or(Path::new("")).join(path);
    joined.components().filter(|part| *part != Component::CurDir).collect()
}

/// Without `.` and `..`, as far as that can be done without looking at the disk.
pub(crate) fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => _ = tidy.pop(),
            other => tidy.push(other),
        }
    }
    tidy
}

pub(crate) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Read as rules, these would give pages of complaints that miss the point.
fn refuse_other_kinds(path: &Path) -> Result<(), Diagnostic> {
    let (what, hint) = match ending(path).as_str() {
        "xls" | "xlsb" | "ods" => (
            "is a workbook in a format that Minmaxer does not solve",
            "save it as `.xlsx`, which keeps its Solver settings",
        ),
        "csv" | "tsv" => {
            ("is a table, not a model", "name the `.game` file that reads it with `table Name from \"...\"`")
        }
        "json" => ("is not a model", "to repeat a saved play, use `minmaxer run MODEL.game --replay PLAY.json`"),
        "tiles" | "ldtk" => ("holds tile rules, not a model", "try `minmaxer tiles check` on it"),
        _ => return Ok(()),
    };
    Err(Diagnostic::unplaced(format!("`{}` {what}", path.display())).hint(hint))
}
