//! The header is what the source says, and a C program works with it.

use std::fs;
use std::path::Path;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file(Path::new(HERE).join("cbindgen.toml")).unwrap();
    let (path, mut header) = (Path::new(HERE).join("include/minmaxer_tiles.h"), Vec::new());
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(Path::new(HERE).join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    if std::env::var_os("MINMAXER_RECORD").is_some() {
        fs::write(&path, &header).unwrap();
    }
    assert_eq!(fs::read_to_string(path).unwrap(), String::from_utf8(header).unwrap(), "MINMAXER_RECORD=1 rewrites it");
}

#[test]
#[cfg(unix)]
fn a_c_program_tiles_paints_and_is_told_of_damage() {
    use std::process::Command;

    let library = std::env::current_exe().unwrap().with_file_name("libminmaxer_tiles_c.a");
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tiles-game");
    let mut compiler = Command::new("cc");
    compiler
        .current_dir(HERE)
        .args(["-std=c99", "-Wall", "-Wextra", "-Werror", "-Iinclude", "tests/game.c"])
        .arg(library);
    let built = compiler.args(["-lpthread", "-ldl", "-lm", "-o"]).arg(&program).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let ran = Command::new(program).arg(Path::new(HERE).join("../tiles/tests/roads.rules")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&ran.stdout), "all held\n", "{}", String::from_utf8_lossy(&ran.stderr));
}
