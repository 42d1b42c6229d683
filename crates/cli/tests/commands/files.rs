//! Odd files in, and `--out`.

use std::fs::{self, File};

use crate::{Desk, HUGE, Printed, SHOP};

#[test]
fn what_is_not_a_model_is_refused_plainly() {
    let desk = Desk::new(SHOP);
    desk.write("picture.game", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    desk.write("book.XLSX", SHOP);
    File::create(desk.path("large.game")).unwrap().set_len(10_000_001).unwrap();
    for (file, phrase) in [
        ("n.game", "did you mean `m.game`?"),
        ("picture", "did you mean `picture.game`?"),
        ("models/m.game", "no folder `models`"),
        (".", "`m.game`"),
        ("picture.game", "binary"),
        ("large.game", "10 MB"),
        ("book.XLSX", "workbook"),
        ("plan.json", "--replay"),
    ] {
        desk.refuses(&format!("solve {file}"), &[file, phrase]);
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting_for_it() {
    let desk = Desk::new("table T from \"pipe.csv\"\n");
    assert!(std::process::Command::new("mkfifo").arg(desk.path("pipe.csv")).status().unwrap().success());
    desk.refuses("run m.game", &["m.game:1", "a pipe or a device"]);
    desk.write("m.game", SHOP);
    desk.refuses("run m.game --replay pipe.csv", &["a pipe or a device"]);
    desk.refuses("run m.game --out pipe.csv", &["a pipe or a device"]);
}

#[test]
fn out_saves_json_or_csv_and_leaves_nothing_else() {
    let desk = Desk::new(SHOP);
    desk.write("plan.json", "an older answer");
    let printed = desk.exits(0, "solve m.game --json --out plan.json").remarks(&["Saved plan.json"]);
    assert_eq!(desk.read("plan.json"), printed.stdout);
    desk.exits(0, "run m.game --replay plan.json --out TURNS.CSV");
    assert_eq!(desk.read("TURNS.CSV"), "day,gold\n1,5\n2,10\n3,15\n");
    assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 3);
}

#[test]
fn out_is_refused_before_a_search_that_would_take_long() {
    let desk = Desk::new(HUGE);
    fs::create_dir(desk.path("folder.json")).unwrap();
    desk.refuses("solve m.game --out page.pdf", &["`.html`", "`.json`", "`.csv`"]);
    desk.refuses("solve m.game --out m.game", &["`.json`", "`.csv`"]);
    desk.refuses("solve m.game --out nowhere/plan.json", &["no folder `nowhere`"]);
    desk.refuses("solve m.game --out folder.json", &["a folder"]);
}

#[test]
fn out_never_overwrites_a_table_of_the_model() {
    let (desk, table) = (Desk::new("table Unit from \"units.csv\"\nmeasure hp = sum(Unit.hp)\n"), "name,hp\nA,3\n");
    desk.write("units.csv", table);
    desk.refuses("run m.game --out ./units.csv", &["the model's own files"]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("units.csv", desk.path("link.csv")).unwrap();
        desk.refuses("solve m.game --out link.csv", &["the model's own files"]);
    }
    assert_eq!(desk.read("units.csv"), table);
}

#[test]
fn out_keeps_the_older_file_when_there_is_nothing_to_save() {
    let desk = Desk::new("choose x in 1..3\nrequire x > 5\n");
    desk.write("plan.csv", "older");
    desk.exits(1, "solve m.game --out plan.csv").remarks(&["plan.csv was not saved"]);
    assert_eq!(desk.read("plan.csv"), "older");
}

#[test]
fn a_reader_that_has_gone_is_no_failure_and_the_file_is_still_saved() {
    let (desk, (reader, writer)) = (Desk::new(SHOP), std::io::pipe().unwrap());
    drop(reader);
    let printed = Printed::by(desk.command("solve m.game --out turns.csv").stdout(writer), 0);
    assert_eq!((printed.stderr.as_str(), desk.read("turns.csv").lines().count()), ("\nSaved turns.csv\n", 4));
}
