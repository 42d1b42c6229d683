//! Replaces a file in one step, so that a crash or a full disk leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// Writes a draft beside the file, flushes it to the disk, and gives it the file's name. A link stays a link, the file
/// keeps its permissions, and a read-only one is refused. The file need not exist.
pub fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let permissions = fs::metadata(&target).ok().map(|existing| existing.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    // Made this way, it has the permissions of any new file. It is gone once dropped.
    let mut draft = tempfile::Builder::new().prefix(".minmaxer-").make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        // Some disks have no permissions to keep.
        _ = draft.as_file().set_permissions(permissions);
    }
    draft.as_file_mut().write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist(&target).map_err(|failure| failure.error)?;
    // The new name is in the folder, which not every system can flush.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
