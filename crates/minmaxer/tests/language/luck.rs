//! Every outcome of a model is gone through in the interpreter, and the chances are compared with textbook ones.

use std::collections::BTreeMap;

use minmaxer_compiler::{Loaded, Loader, Request, compile};
use minmaxer_diagnostics::{Diagnostic, Sources};
use minmaxer_game::Branches;
use minmaxer_ir::{Event, Halt, Machine};

struct NoFiles;

impl Loader for NoFiles {
    fn load(&mut self, path: &str, _: &str) -> Result<Loaded, Diagnostic> {
        Err(Diagnostic::unplaced(format!("no `{path}`")))
    }
}

fn add_outcomes(mut machine: Machine<'_>, chance: f64, chances: &mut BTreeMap<String, f64>) {
    loop {
        match machine.run().unwrap() {
            Halt::Event(event) => {
                if let Event::Measure(_, value) = &machine.program().events[event.0 as usize] {
                    *chances.entry(machine.value(value).to_string()).or_default() += chance;
                }
            }
            Halt::Pause(pause) => {
                let mut branches = Branches::default();
                machine.branches(pause, &mut branches).unwrap();
                let total: f64 = (0..branches.count()).map(|index| branches.weight(index)).sum();
                for (branch, index) in branches.iter().zip(0..) {
                    let mut next = machine.clone();
                    next.take(pause, branch);
                    add_outcomes(next, chance * branches.weight(index) / total, chances);
                }
                return;
            }
            _ => return,
        }
    }
}

#[track_caller]
fn has_chance(rules: &str, expression: &str, value: &str, expected: f64) {
    let mut sources = Sources::default();
    let main = sources.add("m.game", format!("{rules}\nmeasure m = {expression}"));
    let program = compile(main, &mut sources, &mut NoFiles, &Request::default()).unwrap().program;
    let mut chances = BTreeMap::new();
    add_outcomes(Machine::new(&program), 1.0, &mut chances);
    assert!((chances.values().sum::<f64>() - 1.0).abs() < 1e-12, "{chances:?}");
    assert!((chances.get(value).unwrap_or(&0.0) - expected).abs() < 1e-12, "{expression}: {chances:?}");
}

#[test]
fn dice() {
    has_chance("", "3d6", "10", 27.0 / 216.0);
    has_chance("", "sum(highest(roll(4, d6), 3))", "18", 21.0 / 1296.0);
    has_chance("", "max(d20, d20)", "20", 39.0 / 400.0);
    has_chance("", "die(d2)", "1", 0.75);
    has_chance("param sides = 4", "roll(2, die(sides))", "[1, 4]", 2.0 / 16.0);
    has_chance("", "roll(0, d6)", "[]", 1.0);
}

#[test]
fn chances_and_picks() {
    has_chance("", "chance(25%)", "true", 0.25);
    has_chance("", "chance(0) or not chance(sum(0.1 for i in 1..10))", "false", 1.0);
    has_chance("", "pick([1, 1, 2])", "1", 2.0 / 3.0);
    has_chance("enum E: a, b, c", "pick(E, [1, 0, 3])", "c", 0.75);
    let loot = "enum E: a, b, c\nvar weight = [10 * index(e) for e in E]\nvar chest = bag([2 * (e != a) for e in E])";
    has_chance(loot, "pick([c, a], weight)", "c", 0.75);
    has_chance(loot, "pick(chest, weight)", "b", 0.4);
    has_chance("var b = roll(2, d6)", "(highest(b, 1) if d2 == 1 else lowest(b, 2))[1]", "6", (11.0 + 1.0) / 72.0);
    has_chance("", "pick(x * x for x in 1..9 if x mod 2 == 0)", "16", 0.25);
    has_chance("", "pick(bag([n for n in 1..3]))", "3", 0.5);
}

#[test]
fn draws_take_cards_away() {
    let deck = "var deck = bag([n for n in 1..3])\n";
    has_chance(&format!("{deck}var hand = draw(deck, 2)"), "hand", "[3, 3]", 3.0 / 15.0);
    has_chance(&format!("{deck}var pair = [draw(deck), draw(deck)]"), "pair", "[1, 1]", 0.0);
    has_chance(&format!("{deck}draw(deck)"), "deck", "[2, 2, 3, 3, 3]", 1.0 / 6.0);
}
