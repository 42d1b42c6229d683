//! Help, and options that are wrong.

use crate::{Desk, SHOP};

#[test]
fn help_has_examples_that_name_real_files() {
    let desk = Desk::new("");
    for command in ["--help", "run --help", "solve -h"] {
        let help = desk.exits(0, command).stdout;
        let models: Vec<&str> = help.split_whitespace().filter(|word| word.starts_with("examples/")).collect();
        let exists = |model: &&str| std::path::Path::new("../..").join(model).is_file();
        assert!(!models.is_empty() && models.iter().all(exists), "{help}");
    }
    desk.refuses("", &["Usage", "Examples"]);
}

#[test]
fn a_wrong_value_is_told_what_would_do() {
    let desk = Desk::new(SHOP);
    for (option, phrase) in [
        ("--set days", "turns=30"),
        ("--set dais=2", "`days`"),
        ("--set days=many", "number"),
        ("--seed -1", "whole number"),
        ("--threads 0", "from 1"),
        ("--work 0", "above 0"),
        ("--time -5", "above 0"),
        ("--memory 200", "200MB"),
        ("--bots bakre", "`baker`"),
        ("--bots baker,", "missing"),
        ("--bots mcts:2000", "minmaxer playtest"),
        ("--replay plan.json", "--replay"),
    ] {
        desk.refuses(&format!("solve m.game {option}"), &[phrase]);
    }
}

#[test]
fn a_missing_command_is_explained() {
    let desk = Desk::new(SHOP);
    desk.refuses("m.game", &["minmaxer run m.game"]);
    desk.refuses("slove m.game", &["solve"]);
}
