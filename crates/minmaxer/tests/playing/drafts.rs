//! Saving files: all of them or none, and with nothing left over.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use minmaxer::Drafts;

use crate::assert_says;

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names = Vec::from_iter(entries);
    names.sort();
    names
}

#[test]
fn a_file_that_cannot_take_its_name_puts_back_those_before_it() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new, last] = ["old", "new", "last"].map(|name| folder.path().join(name));
    fs::write(&old, "mine").unwrap();
    let drafts = [&old, &new, &last].into_iter().try_fold(Drafts::new(), |all, path| all.with(path, "text")).unwrap();
    fs::create_dir(&last).unwrap();
    assert_says(&drafts.save().unwrap_err(), &["cannot save", "last"]);
    assert_eq!(fs::read_to_string(&old).unwrap(), "mine");
    assert_eq!(names(folder.path()), ["last", "old"]);
}

#[test]
fn a_kill_leaves_the_old_file_and_a_draft_that_a_later_save_clears_away() {
    let folder = tempfile::tempdir().unwrap();
    let (file, other) = (folder.path().join("file"), folder.path().join("other"));
    fs::write(&file, "old").unwrap();
    // Like a kill, this runs no destructor.
    std::mem::forget(Drafts::new().with(&file, "new").unwrap());
    assert_eq!(fs::read_to_string(&file).unwrap(), "old");
    let save = || Drafts::new().with(&other, "").unwrap().save().unwrap();
    save();
    assert_eq!(names(folder.path()).len(), 3, "a fresh draft may be that of a living process");
    fs::write(folder.path().join(".minmaxer-notes"), "mine").unwrap();
    for name in names(folder.path()) {
        let aged = File::options().write(true).open(folder.path().join(name)).unwrap();
        aged.set_modified(SystemTime::now() - Duration::from_secs(86_400)).unwrap();
    }
    save();
    assert_eq!(names(folder.path()), [".minmaxer-notes", "file", "other"]);
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_symbolic_links_its_permissions_and_its_owner() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [file, link, hard, circle] = ["file", "link", "hard", "circle"].map(|name| folder.path().join(name));
    let save = |path: &Path, text: &str| Drafts::new().with(path, text)?.save();
    symlink("file", &link).unwrap();
    save(&link, "first").unwrap();
    fs::hard_link(&file, &hard).unwrap();
    fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    // Only root can give the file away. For others, the owner is plainly kept.
    _ = chown(&file, Some(4_321), Some(8_765));
    let standing = || fs::metadata(&file).map(|own| (own.mode(), own.uid(), own.gid())).unwrap();
    let before = standing();
    save(&link, "second").unwrap();
    assert_eq!((link.is_symlink(), standing()), (true, before));
    assert_eq!([&file, &hard].map(|path| fs::read_to_string(path).unwrap()), ["second", "first"]);

    fs::set_permissions(&file, PermissionsExt::from_mode(0o440)).unwrap();
    assert_says(&save(&link, "third").unwrap_err(), &["read-only"]);
    symlink("circle", &circle).unwrap();
    assert_says(&save(&circle, "").unwrap_err(), &["in a circle"]);
    assert_eq!(names(folder.path()), ["circle", "file", "hard", "link"]);
}
