//! `--live`. Each step waits for what is printed, so nothing here depends on timing.

use std::io::{BufRead, BufReader, PipeReader};
use std::process::Child;

use crate::{Desk, HUGE};

const WAITING: &str = "Waiting for a change";

struct Watcher {
    child: Child,
    screen: BufReader<PipeReader>,
}

impl Watcher {
    fn new(desk: &Desk, words: &str) -> Watcher {
        let (screen, writer) = std::io::pipe().unwrap();
        let child = desk.command(words).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        Watcher { child, screen: BufReader::new(screen) }
    }

    /// Reads up to the end of a run that prints the phrase. A save may be seen half done, and so run twice.
    #[track_caller]
    fn shows(&mut self, phrase: &str) {
        let mut text = String::new();
        while !text.split_once(phrase).is_some_and(|(_, rest)| rest.contains(WAITING)) {
            assert!(self.screen.read_line(&mut text).unwrap() > 0, "no {phrase:?} in:\n{text}");
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn a_command_follows_its_model_and_tables_through_mistakes() {
    let desk = Desk::new("table Good from \"goods.csv\"\nchoose good in Good\nmaximize good.price\n");
    let mut watcher = Watcher::new(&desk, "solve m.game --live --out plan.json");
    watcher.shows("cannot read `goods.csv`");
    desk.write("goods.csv", "name,price\nAle,5\nPie,7\n");
    watcher.shows("Proven best: 7");
    desk.write("goods.csv", "name,price\nAle,9\nPie,7\n");
    watcher.shows("Proven best: 9");
    desk.write("m.game", "maximize 3 +\n");
    watcher.shows("mistake");
    desk.write("m.game", "choose x in 1..4\nmaximize x\n");
    watcher.shows("Proven best: 4");
    assert!(desk.read("plan.json").contains("\"score\": 4"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_save_ends_the_run_before_it() {
    let desk = Desk::new(HUGE);
    let mut watcher = Watcher::new(&desk, "--live solve m.game --time 10m --threads 1");
    let is_run = |entry: std::fs::DirEntry| {
        let status = std::fs::read_to_string(entry.path().join("status")).unwrap_or_default();
        status.contains(&format!("\nPPid:\t{}\n", watcher.child.id()))
    };
    while !std::fs::read_dir("/proc").unwrap().flatten().any(is_run) {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    desk.write("m.game", "choose x in 1..4\nmaximize x\n");
    watcher.shows("Proven best: 4");
}

#[test]
fn a_folder_gains_models_and_tile_rules_follow_their_map() {
    let desk = Desk::new("measure face = d6\ncheck \"fair\": mean(face) == 3.5\n");
    let mut watcher = Watcher::new(&desk, "check . --live");
    watcher.shows("fair");
    desk.write("n.game", "measure face = d4\ncheck \"newcomer\": mean(face) == 2.5\n");
    watcher.shows("newcomer");

    desk.write("r.tiles", "layer dot\ntile dot\nrule any:\n    @ -> dot\n");
    desk.write("a.map", "##.\n");
    watcher = Watcher::new(&desk, "tiles apply r.tiles a.map --live");
    watcher.shows("2 tiles");
    desk.write("a.map", "###\n");
    watcher.shows("3 tiles");
}

#[test]
fn what_cannot_be_watched_or_opened_is_refused() {
    let desk = Desk::new("");
    desk.refuses("bench --live", &["commands that read a file"]);
    desk.refuses("solve m.xlsx --write --live", &["would never rest"]);
    desk.refuses("studio m.game --no-open", &["minmaxer studio ."]);
    desk.refuses("studio nowhere --no-open", &["there is no such folder"]);
}

#[test]
fn a_question_in_a_check_sets_a_cell() {
    let rules = "table Good:\n    name | price\n    Ale | 5\ntable Tax:\n    rate\n    10%\n\
        choose n in 1..2\nmaximize n * ale.price * (1 - Tax(1).rate)\n";
    let check = |condition: &str| Desk::new(&format!("{rules}check \"it\": {condition}\n"));
    check("best(score) == 9 and best(score, Good.ale.price = 20, Tax.1.rate = 50%) == 20").exits(0, "check m.game");
    check("best(score, Good.ale.price = 20) == 9").exits(1, "check m.game");
    check("best(score, Good.pie.price = 20) == 9").refuses("check m.game", &["`Good` has no row `pie`"]);
}
