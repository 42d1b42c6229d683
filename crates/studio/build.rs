//! Bundles the front end with npm. If that cannot be done the build goes on, and `minmaxer studio` says why.
//!
//! npm works on a copy in Cargo's own folder, so a build writes nothing among the sources.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const LOCK: &str = "package-lock.json";
const SOURCES: [&str; 6] = ["package.json", LOCK, ".npmrc", "vite.config.js", "index.html", "src"];
const BUNDLE: [&str; 4] = ["index.html", "studio.js", "studio.css", "icon.svg"];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    SOURCES.iter().for_each(|source| println!("cargo::rerun-if-changed=web/{source}"));
    let stage = out.join("web");
    let lack = bundle(&stage).err().unwrap_or_default();
    if !lack.is_empty() {
        println!("cargo::warning=building without the studio, since {}", lack.replace('\n', " "));
    }
    for name in BUNDLE {
        fs::write(out.join(name), if lack.is_empty() { fs::read(stage.join("dist").join(name))? } else { Vec::new() })?;
    }
    fs::write(out.join("lack.txt"), lack)
}

fn bundle(stage: &Path) -> Result<(), String> {
    let unstaged = |why: io::Error| format!("its sources could not be copied: {why}");
    _ = fs::remove_dir_all(stage.join("src"));
    fs::create_dir_all(stage).map_err(unstaged)?;
    SOURCES.iter().try_for_each(|name| copy(&Path::new("web").join(name), &stage.join(name))).map_err(unstaged)?;
    let installed = stage.join("node_modules").join(".installed.json");
    if fs::read(&installed).ok() != fs::read(stage.join(LOCK)).ok() {
        npm(stage, &["ci", "--omit=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"])?;
        fs::copy(stage.join(LOCK), installed).map_err(unstaged)?;
    }
    npm(stage, &["run", "build"])
}

fn npm(folder: &Path, arguments: &[&str]) -> Result<(), String> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let output = Command::new(program).args(arguments).current_dir(folder).output();
    let output = output.map_err(|why| format!("Node.js and npm were not found when it was built ({why})"))?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let first: Vec<&str> = said.lines().map(str::trim).filter(|line| !line.is_empty()).take(5).collect();
    Err(format!("`npm {}` failed when it was built:\n{}", arguments[..2].join(" "), first.join("\n")))
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::write(to, fs::read(from)?);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| entry.and_then(|entry| copy(&entry.path(), &to.join(entry.file_name()))))
}
