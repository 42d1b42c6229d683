//! Runs what `README.md` and `docs/*.md` show. Each page has a folder of its own, with a copy of `examples/`.
//!
//! | fenced block | what is checked |
//! |---|---|
//! | `game` | It compiles. If its first line is `# NAME.game`, it is saved under that name for the blocks below |
//! | `game mistake` | The same, but it must not compile |
//! | `csv NAME.csv`, `json NAME.json`, `text NAME` | Nothing. It is saved under that name |
//! | `console` | Each `$ minmaxer ...`, `$ cargo run --release -- ...` or `$ cat FILE` prints the lines below it, of which `...` stands for any number |
//!
//! With `MINMAXER_RECORD=1`, output that differs is rewritten in the page.

mod markdown;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use markdown::{Block, Page, output};
use minmaxer::{Model, Options};

/// A replay file's name is fresh each time. The docs call the latest one this.
const SHOWN_REPLAY: &str = "/tmp/minmaxer-replay-Xk3f9Q.json";
/// A code span that starts with one of these names a path in the repository.
const FOLDERS: [&str; 5] = ["crates/", "docs/", "examples/", "scripts/", ".ci/"];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

fn pages() -> Vec<Page> {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.chain(["README.md", "ARCHITECTURE.md"].map(|name| root().join(name)));
    let pages: Vec<Page> = paths
        .filter(|path| path.is_file() && path.extension().is_some_and(|end| end == "md"))
        .map(Page::read)
        .collect();
    assert!(!pages.is_empty());
    pages
}

#[test]
fn models_compile_and_commands_print_what_is_shown() {
    let mut faults = Vec::new();
    for mut page in pages() {
        let mut reader = Reader::new();
        let mut rewrites = Vec::new();
        for block in page.blocks() {
            let place = format!("{}:{}", page.path.display(), block.lines.start);
            match reader.follow(&block) {
                Err(fault) => faults.push(format!("{place}: {fault}")),
                Ok(Some(text)) if std::env::var_os("MINMAXER_RECORD").is_some() => rewrites.push((block, text)),
                Ok(Some(text)) => faults.push(format!("{place}: MINMAXER_RECORD=1 would write:\n{}", text.join("\n"))),
                Ok(None) => {}
            }
        }
        page.rewrite(rewrites);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn paths_and_links_lead_somewhere() {
    let mut faults = Vec::new();
    for page in pages() {
        let is_path = |word: &&str| FOLDERS.iter().any(|folder| word.starts_with(folder)) && !word.contains(['*', '{']);
        let paths = page.code_spans().flat_map(str::split_whitespace).filter(is_path);
        let missing = paths.filter(|path| !root().join(path).exists());
        let leads_somewhere = |link: &&str| {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            target.exists() && (anchor.is_empty() || Page::read(target).anchors().any(|own| own == anchor))
        };
        let broken = page.links().filter(|link| !link.contains(':') && !leads_somewhere(link));
        faults.extend(missing.chain(broken).map(|name| format!("{}: there is no {name}", page.path.display())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn copy(from: &Path, to: &Path) {
    if !from.is_dir() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

/// Someone who types along with a page.
struct Reader {
    folder: tempfile::TempDir,
    latest_replay: String,
}

impl Reader {
    fn new() -> Reader {
        let folder = tempfile::tempdir().unwrap();
        copy(&root().join("examples"), &folder.path().join("examples"));
        Reader { folder, latest_replay: String::new() }
    }

    /// Gives what the block should say instead, if that differs.
    fn follow(&mut self, block: &Block) -> Result<Option<Vec<String>>, String> {
        match block.kind.split_whitespace().collect::<Vec<_>>()[..] {
            ["game"] => self.compile(block).map(|()| None),
            ["game", "mistake"] => self.compile(block).err().map(|_| None).ok_or("this compiles".into()),
            ["csv" | "json" | "text", name] => {
                self.save(name, block);
                Ok(None)
            }
            ["console"] => {
                let mut text = Vec::new();
                for lines in block.text.chunk_by(|_, next| !next.starts_with("$ ")) {
                    let printed = self.execute(lines[0].strip_prefix("$ ").ok_or("a command must come first")?)?;
                    text.push(lines[0].clone());
                    text.extend(output::as_shown(&printed, &lines[1..]));
                }
                Ok((text != block.text).then_some(text))
            }
            _ => Ok(None),
        }
    }

    fn save(&self, name: &str, block: &Block) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, block.text.join("\n") + "\n").unwrap();
        path
    }

    fn compile(&self, block: &Block) -> Result<(), String> {
        let name = block.text.first().and_then(|line| line.strip_prefix("# "));
        let name = name.filter(|name| name.ends_with(".game") && !name.contains(' ')).unwrap_or("unnamed.game");
        let compiled = Model::load(self.save(name, block)).and_then(|model| model.validate(&Options::new()));
        compiled.map(|_| ()).map_err(|failure| failure.to_string())
    }

    /// Gives standard output and standard error together, as a terminal would show them.
    fn execute(&mut self, line: &str) -> Result<String, String> {
        let folder = self.folder.path();
        if let Some(name) = line.strip_prefix("cat ") {
            return fs::read_to_string(folder.join(name)).map_err(|why| format!("{line}: {why}"));
        }
        let arguments = ["minmaxer ", "cargo run --release -- "].iter().find_map(|start| line.strip_prefix(start));
        let arguments =
            markdown::words(arguments.ok_or(format!("cannot run `{line}`; put it in a block marked `sh`"))?);
        let screen = File::create(folder.join(".screen")).unwrap();
        Command::new(env!("CARGO_BIN_EXE_minmaxer"))
            .args(arguments.iter().map(|word| if word == SHOWN_REPLAY { &self.latest_replay } else { word }))
            .current_dir(folder)
            .envs(["TMPDIR", "TMP"].map(|name| (name, folder)))
            .stdout(screen.try_clone().unwrap())
            .stderr(screen)
            .status()
            .unwrap();
        let printed = fs::read_to_string(folder.join(".screen")).unwrap();
        let replay = printed.rsplit_once(" --replay ").map(|(_, rest)| rest.trim());
        if let Some(replay) = replay.filter(|replay| replay.contains("minmaxer-replay-")) {
            self.latest_replay = markdown::words(replay).concat();
            return Ok(printed.replace(replay, SHOWN_REPLAY));
        }
        Ok(printed)
    }
}
