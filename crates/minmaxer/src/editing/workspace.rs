//! The one gate through which models and tile rules read the disk.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use minmaxer_answers::{Diagnostic, Failure};

use super::Stamp;
use crate::Model;
use crate::files::{Kind, read, tidied};
use crate::tiles::TileRules;

/// Where models and tile rules get their files. Paths are relative to the current directory, as anywhere else.
///
/// The default reads any file. Clones share one list of [`inputs`](Self::inputs).
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    /// The folder as it was named, and where it really is.
    fence: Option<(PathBuf, PathBuf)>,
    /// By tidied path.
    unsaved: BTreeMap<PathBuf, Arc<[u8]>>,
    inputs: Arc<Mutex<BTreeMap<PathBuf, Stamp>>>,
}

impl Workspace {
    /// Refuses every file outside the folder, whether `..`, a full path or a link leads there.
    pub fn confined_to(folder: impl AsRef<Path>) -> Result<Workspace, Failure> {
        let folder = folder.as_ref();
        let refusal = |why: &dyn std::fmt::Display| {
            Diagnostic::unplaced(format!("cannot open the folder `{}`: {why}", folder.display()))
        };
        let real = folder.canonicalize().map_err(|why| match why.kind() {
            std::io::ErrorKind::NotFound => refusal(&"there is no such folder"),
            _ => refusal(&why),
        })?;
        if !real.is_dir() {
            return Err(refusal(&"it is a file").into());
        }
        let named = std::path::absolute(folder).map_err(|why| refusal(&why))?;
        Ok(Workspace { fence: Some((tidied(&named), real)), ..Workspace::default() })
    }

    /// Text that stands in for a file, which need not exist.
    #[must_use]
    pub fn with_unsaved(mut self, path: impl AsRef<Path>, text: impl AsRef<[u8]>) -> Workspace {
        self.unsaved.insert(tidied(path.as_ref()), text.as_ref().into());
        self
    }

    /// Like [`Model::load`].
    pub fn model(&self, path: impl AsRef<Path>) -> Result<Model, Failure> {
        Model::load_in(self, path.as_ref())
    }

    /// Like [`TileRules::load`].
    pub fn tile_rules(&self, path: impl AsRef<Path>) -> Result<TileRules, Failure> {
        TileRules::load_in(self, path.as_ref())
    }

    /// The bytes of a file of up to 50 MB.
    pub fn bytes(&self, path: impl AsRef<Path>) -> Result<Vec<u8>, Failure> {
        Ok(self.read(path.as_ref(), Kind::Table)?)
    }

    /// Whether a file there, which need not exist yet, would be inside the folder.
    pub fn holds(&self, path: impl AsRef<Path>) -> bool {
        let Some((named, real)) = &self.fence else { return true };
        let Ok(path) = std::path::absolute(path) else { return false };
        // Looking at a path on another machine would already connect to it.
        if ![named, real].iter().any(|folder| tidied(&path).starts_with(folder)) {
            return false;
        }
        // A link that leads nowhere is found, and then has no real place.
        let Some(found) = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok()) else { return false };
        let is_name = |part: Component<'_>| matches!(part, Component::Normal(_));
        found.canonicalize().is_ok_and(|place| place.starts_with(real))
            && path.components().skip(found.components().count()).all(is_name)
    }

    /// Each file or folder that has been asked for so far, found or not, as it was just before it was first read.
    pub fn inputs(&self) -> Vec<(PathBuf, Stamp)> {
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner).clone().into_iter().collect()
    }

    pub(crate) fn read(&self, path: &Path, kind: Kind) -> Result<Vec<u8>, Diagnostic> {
        if let Some(text) = self.unsaved.get(&tidied(path)) {
            return Ok(text.to_vec());
        }
        self.admit(path)?;
        read(path, kind)
    }

    /// The refusal is the same whether or not there is such a file.
    pub(crate) fn admit(&self, path: &Path) -> Result<(), Diagnostic> {
        if !self.holds(path) {
            let message = format!("cannot read `{}`: it leads out of the open folder", path.display());
            return Err(
                Diagnostic::unplaced(message).hint("copy it into the folder, or open one that holds both files")
            );
        }
        let mut inputs = self.inputs.lock().unwrap_or_else(PoisonError::into_inner);
        inputs.entry(path.into()).or_insert_with(|| Stamp::of(path));
        Ok(())
    }
}
