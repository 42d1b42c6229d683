//! The journal of a long sweep or tuning: each finished batch under a key of its own, so that none is done twice.
//!
//! To resume, a question starts again from the top and asks the journal before each batch. If it picks its batches
//! only by what earlier ones gave, it then comes to the answer of an unbroken run.
//!
//! The file only grows. Each line is a checksum and a JSON text, and the first says what was asked. Reading ends at a
//! line that is torn or damaged.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::hash::Hasher;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use fnv::FnvHasher;
use minmaxer_answers::{Diagnostic, Failure};
use serde_json::{Value as Json, json};

use crate::files::Files;
use crate::outside::Trouble;
use crate::rules::{Rules, warning};
use crate::{Answer, Options};

const FORMAT: u64 = 1;
const ENDING: &str = ".journal";
const AFRESH: &str = "leave out `--resume` to start afresh";

/// It may be shared between threads. Without [`Options::journal`] it keeps nothing.
#[derive(Default)]
pub(crate) struct Journal {
    earlier: BTreeMap<String, Json>,
    path: PathBuf,
    writer: Mutex<Writer>,
    /// After trouble outside, no result can be trusted, and there is work left.
    outside: Trouble,
}

#[derive(Default)]
struct Writer {
    /// Held to the end even after trouble, so that it stays locked, and is removed with the work.
    file: Option<File>,
    /// About what there was to resume.
    warning: Option<Diagnostic>,
    /// Why no more is being kept, which matters only if something is left to resume.
    trouble: Option<Diagnostic>,
}

impl Journal {
    /// `question` is whatever else the batches depend on, beside the model, `set`, the bots, the seed and `work`.
    /// A journal that cannot be written is only a warning.
    pub fn open(files: &Files, options: &Options, command: &str, question: &str) -> Result<Journal, Failure> {
        let Some(folder) = &options.journal else { return Ok(Journal::default()) };
        let (model, read) = match files.is_workbook() {
            true => (files.workbook()?.name.clone(), crate::workbook::validate(files, options)?),
            false => Rules::compile(files, options).map(|own| (own.setup.model.clone(), own.answer((), Vec::new())))?,
        };
        let model = Path::new(&model).file_name().unwrap_or_default().to_string_lossy().into_owned();
        let simulator = options.outside.simulator.as_ref().map(|simulator| simulator.name());
        let asked = json!([options.set, options.bots, options.seed_or_default(), options.work, question, simulator]);
        let heading = json!({
            "journal": FORMAT,
            "version": env!("CARGO_PKG_VERSION"),
            "asked": asked,
            "model": fingerprint(&read),
        });
        let family = format!("{model}.{command}-");
        let path = folder.join(format!("{family}{}{ENDING}", checksum(asked.to_string().as_bytes())));
        let mut journal = Journal { path, outside: options.outside.trouble.clone(), ..Journal::default() };
        if options.resume && !journal.path.exists() {
            if has_journal_of(folder, &family) {
                let message = format!("cannot resume: the unfinished `{command}` of this model had other options");
                return Err(Diagnostic::unplaced(message).hint(format!("give the same options, or {AFRESH}")).into());
            }
            journal.writer().warning =
                Some(warning(format!("there was no unfinished `{command}` to resume, so this one started afresh")));
        }
        let (mut file, bytes) = match claim(folder, &journal.path) {
            Ok(claimed) => claimed,
            Err(why) if options.resume && journal.path.exists() => {
                let message = format!("cannot resume from `{}`: {why}", journal.path.display());
                return Err(Diagnostic::unplaced(message).into());
            }
            Err(why) => {
                journal.give_up(&mut journal.writer(), &why);
                return Ok(journal);
            }
        };
        let (lines, length) = if options.resume { sound_lines(&bytes) } else { (Vec::new(), 0) };
        if let Some(theirs) = lines.first() {
            refuse_other(theirs, &heading, command)?;
        }
        // A kill can tear only the last line, before its end.
        if options.resume && bytes[length as usize..].contains(&b'\n') {
            let message = format!("`{}` is damaged, so some of its work was done again", journal.path.display());
            journal.writer().warning = Some(warning(message));
        }
        let entry = |line: &Json| Some((line.get(0)?.as_str()?.to_string(), line.get(1)?.clone()));
        journal.earlier = lines.iter().skip(1).filter_map(entry).collect();
        let begun = file.set_len(length).and_then(|()| file.seek(SeekFrom::End(0)));
        if let Err(why) = begun.and_then(|_| if lines.is_empty() { append(&mut file, &heading) } else { Ok(()) }) {
            journal.give_up(&mut journal.writer(), &why);
        }
        journal.writer().file = Some(file);
        Ok(journal)
    }

    /// What an earlier run kept under this key.
    pub fn get(&self, key: &str) -> Option<&Json> {
        self.earlier.get(key)
    }

    /// Finite reals come back bit for bit. Do not keep a batch that Ctrl-C cut short.
    pub fn put(&self, key: &str, batch: Json) {
        let mut writer = self.writer();
        // After a failed write the last line is torn, and any that followed would be lost with it.
        let is_sound = writer.trouble.is_none() && self.outside.get().is_none();
        if let Some(Err(why)) = writer.file.as_mut().filter(|_| is_sound).map(|file| append(file, &json!([key, batch])))
        {
            self.give_up(&mut writer, &why);
        }
    }

    /// Removes the file if nothing is left to resume, and says whether it stays. One that is only dropped stays too.
    pub fn close(self, is_finished: bool, warnings: &mut Vec<Diagnostic>) -> bool {
        let is_finished = is_finished && self.outside.get().is_none();
        let Writer { file, warning, trouble } = std::mem::take(&mut *self.writer());
        warnings.extend(warning.into_iter().chain(trouble.filter(|_| !is_finished)));
        let is_kept = file.is_some();
        drop(file);
        if is_kept && is_finished {
            _ = fs::remove_file(&self.path);
            // This fails, as it should, if the folder holds anything else.
            _ = self.path.parent().map(fs::remove_dir);
        }
        is_kept && !is_finished
    }

    fn writer(&self) -> MutexGuard<'_, Writer> {
        self.writer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn give_up(&self, writer: &mut Writer, why: &io::Error) {
        let message = format!("not all of the work could be kept for `--resume` in `{}`: {why}", self.path.display());
        writer.trouble = Some(warning(message));
    }
}

/// The file, locked for as long as it is open, and what it holds.
fn claim(folder: &Path, path: &Path) -> io::Result<(File, Vec<u8>)> {
    fs::create_dir_all(folder)?;
    let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    // Some disks have no locks, which is no reason to go without a journal.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(io::Error::new(ErrorKind::WouldBlock, "the same question is being worked on by another process"));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok((file, bytes))
}

fn append(file: &mut File, line: &Json) -> io::Result<()> {
    let text = line.to_string();
    file.write_all(format!("{} {text}\n", checksum(text.as_bytes())).as_bytes())
}

/// The lines before the first that is not sound, and how many bytes they take.
fn sound_lines(bytes: &[u8]) -> (Vec<Json>, u64) {
    let read = |line: &[u8]| {
        let (sum, text) = std::str::from_utf8(line).ok()?.strip_suffix('\n')?.split_once(' ')?;
        Some((serde_json::from_str::<Json>(text).ok().filter(|_| sum == checksum(text.as_bytes()))?, line.len() as u64))
    };
    let (lines, lengths): (Vec<Json>, Vec<u64>) = bytes.split_inclusive(|&byte| byte == b'\n').map_while(read).unzip();
    (lines, lengths.iter().sum())
}

fn refuse_other(theirs: &Json, ours: &Json, command: &str) -> Result<(), Diagnostic> {
    let why = match ["journal", "version", "model", "asked"].into_iter().find(|key| theirs.get(key) != ours.get(key)) {
        None => return Ok(()),
        Some("model") => format!("the model or one of its tables has changed since that `{command}` began"),
        Some("asked") => format!("that `{command}` had other options"),
        Some(_) => format!("another version of Minmaxer began that `{command}`"),
    };
    Err(Diagnostic::unplaced(format!("cannot resume: {why}")).hint(AFRESH))
}

fn has_journal_of(folder: &Path, family: &str) -> bool {
    let mut names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    names.any(|name| name.to_str().is_some_and(|name| name.starts_with(family) && name.ends_with(ENDING)))
}

/// Of the texts that were compiled, and of the files, since not all of those are text.
fn fingerprint(model: &Answer<()>) -> String {
    let texts = model.sources.files().iter().map(|file| checksum(file.text.as_bytes()));
    let files = model.paths.iter().map(|path| checksum(&fs::read(path).unwrap_or_default()));
    checksum(texts.chain(files).collect::<String>().as_bytes())
}

/// FNV-1a, which unlike the standard library's hash is the same in every build.
fn checksum(bytes: &[u8]) -> String {
    let mut hash = FnvHasher::default();
    hash.write(bytes);
    format!("{:016x}", hash.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODEL: &str = "param sides = 6\nmeasure x = die(sides)\n";

    fn open(folder: &Path, model: &str, options: Options) -> Result<Journal, Failure> {
        Journal::open(&Files::in_memory(Path::new("m.game"), model.as_bytes()), &options.journal(folder), "sweep", "")
    }

    #[test]
    fn a_journal_cut_at_any_byte_gives_the_whole_lines_and_goes_on() {
        let folder = tempfile::tempdir().unwrap();
        let journal = open(folder.path(), MODEL, Options::new()).unwrap();
        journal.put("a", json!(0.1 + 0.2));
        let (path, first_end) = (journal.path.clone(), fs::read(&journal.path).unwrap().len());
        journal.put("b", json!("é"));
        drop(journal);
        let whole = fs::read(&path).unwrap();
        for length in 0..=whole.len() {
            fs::write(&path, &whole[..length]).unwrap();
            open(folder.path(), MODEL, Options::new().resume(true)).unwrap().put("c", json!(3));
            let journal = open(folder.path(), MODEL, Options::new().resume(true)).unwrap();
            assert_eq!(journal.get("a"), (length >= first_end).then_some(&json!(0.1 + 0.2)));
            assert_eq!(journal.get("b").is_some(), length == whole.len());
            assert_eq!(journal.get("c"), Some(&json!(3)));
        }
    }

    #[test]
    fn a_journal_of_another_format_is_refused_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = open(folder.path(), MODEL, Options::new()).unwrap().path;
        append(&mut File::create(&path).unwrap(), &json!({ "journal": FORMAT + 1 })).unwrap();
        let before = fs::read(&path).unwrap();
        let refusal = open(folder.path(), MODEL, Options::new().resume(true)).err().unwrap();
        assert!(refusal.to_string().contains("another version") && fs::read(&path).unwrap() == before);
    }

    #[test]
    fn another_model_or_other_options_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        open(folder.path(), MODEL, Options::new()).unwrap().put("a", json!(1));
        let refusal = |model: &str, options: Options| open(folder.path(), model, options.resume(true)).err().unwrap();
        assert!(refusal(&MODEL.replace('6', "8"), Options::new()).to_string().contains("has changed"));
        assert!(refusal(MODEL, Options::new().seed(2)).to_string().contains("other options"));
        let journal = open(folder.path(), MODEL, Options::new().threads(3).resume(true)).unwrap();
        assert_eq!(journal.get("a"), Some(&json!(1)));
        assert!(refusal(MODEL, Options::new()).to_string().contains("another process"));
        assert!(!journal.close(true, &mut Vec::new()) && !folder.path().exists());
    }
}
