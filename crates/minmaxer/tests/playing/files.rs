//! Models of several files, in memory and on disk.

use std::fs;

use minmaxer::{Model, Options};

use crate::{assert_says, measure};

const MAIN: &str = "use \"parts/units.game\"\nuse \"./parts/../parts/units.game\"\nmeasure hp = sum(Unit.hp)\n";
const UNITS: &str = "use \"../m.game\"\ntable Unit from \"units.csv\"\n";

#[test]
fn paths_are_relative_to_the_file_that_names_them_and_each_file_is_read_once() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("parts")).unwrap();
    let files = [("m.game", MAIN), ("parts/units.game", UNITS), ("parts/units.csv", "name,hp\nA,3\nB,4\n")];
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let model = Model::load(folder.path().join("m.game")).unwrap();
    let played = model.run(&Options::new()).unwrap();
    assert_eq!(measure(&played, "hp"), "7");
    assert_eq!(played.paths, files.map(|(name, _)| folder.path().join(name).canonicalize().unwrap()));

    let unsaved = model.with_file("parts/units.csv", "name,hp\nA,5\n");
    assert_eq!(measure(&unsaved.run(&Options::new()).unwrap(), "hp"), "5");
}

#[test]
fn a_model_in_memory_has_its_own_files_and_no_others() {
    let model = Model::from_text("design/m.game", MAIN).with_file("parts/units.game", UNITS);
    assert_says(&model.validate(&Options::new()).unwrap_err(), &["units.game:2", "units.csv", "no such file"]);
    let played = model.with_file("parts/units.csv", "name,hp\nA,3\n").run(&Options::new()).unwrap();
    assert_eq!((measure(&played, "hp"), played.paths.len()), ("3".into(), 0));

    // Tests run in the crate's folder, where this file is.
    let on_disk = Model::from_text("m.game", "table T from \"Cargo.toml\"\n");
    assert_says(&on_disk.validate(&Options::new()).unwrap_err(), &["no such file"]);
}

#[test]
fn a_path_written_on_windows_works_anywhere() {
    let model =
        Model::from_text("m.game", r#"table Unit from "data\\units.csv""#.to_string() + "\nmeasure n = len(Unit)\n");
    let played = model.with_file("data/units.csv", "name,hp\nA,3\n").run(&Options::new()).unwrap();
    assert_eq!(measure(&played, "n"), "1");
}
