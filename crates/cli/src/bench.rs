//! `minmaxer bench`: fixed work on one thread, and its signature.
//!
//! The signature is the counted steps and a hash of the answers. It is the same on any machine and in any profile, so a
//! test compares it with `crates/cli/bench-signature.txt`. After a change that is meant to move it, run
//!
//! ```text
//! cargo run -- bench --signature > crates/cli/bench-signature.txt
//! ```

use std::hash::Hasher;
use std::time::Instant;

use fnv::FnvHasher;
use indicatif::HumanCount;
use minmaxer::{Failure, Model, Options, report};

use crate::arguments::Bench;
use crate::{Exit, terminal};

/// Fixed, because the default depends on the machine.
const MEMORY: u64 = 400_000_000;

struct Case {
    name: &'static str,
    rules: &'static str,
    set: &'static [(&'static str, &'static str)],
    work: u64,
}

const COLONY: &str = include_str!("../../../examples/colony.game");
const ZEALOTS: &str = include_str!("../../../examples/zealots.game");
const CITY_LAYOUT: &str = include_str!("../../../examples/city_layout.game");
const TAXES: &str = include_str!("../../../examples/taxes.game");

/// Proofs, and searches that the limit on work cuts short.
const CASES: [Case; 6] = [
    Case { name: "taxes", rules: TAXES, set: &[], work: 1_000_000 },
    Case { name: "old city", rules: CITY_LAYOUT, set: &[("radius", "4"), ("center_size", "1")], work: 1_000_000 },
    Case { name: "colony", rules: COLONY, set: &[], work: 20_000_000 },
    Case { name: "colony, switching", rules: COLONY, set: &[("may_switch", "true")], work: 3_000_000 },
    Case { name: "two zealots", rules: ZEALOTS, set: &[("wanted", "2"), ("deadline", "3300")], work: 3_000_000 },
    Case { name: "eight zealots", rules: ZEALOTS, set: &[], work: 3_000_000 },
];

pub fn bench(arguments: &Bench) -> Result<Exit, Failure> {
    let started = Instant::now();
    let (mut steps, mut hash) = (0, FnvHasher::default());
    let row = |cells: [&str; 5]| {
        let [name, label, score, steps, seconds] = cells;
        let line = format!("{name:<19} {label:<11} {score:>6} {steps:>12} {seconds:>8}\n");
        if arguments.signature { Ok(()) } else { terminal::answer(&line) }
    };
    row(["model", "label", "score", "steps", "seconds"])?;
    for case in CASES {
        let options = Options::new().threads(1).memory(MEMORY).work(case.work);
        let options = options.set_all(case.set.iter().copied());
        let case_started = Instant::now();
        let solution = Model::from_text(case.name, case.rules).solve(&options)?;
        let seconds = format!("{:.3}", case_started.elapsed().as_secs_f64());

        let (label, best) = (solution.verdict.status(), solution.verdict.best());
        let score = best.and_then(|best| best.terms.first()).map(ToString::to_string).unwrap_or_default();
        add_word(&mut hash, label);
        add_word(&mut hash, &score);
        for (decision, option) in best.into_iter().flat_map(|best| best.play.plan()) {
            add_word(&mut hash, decision);
            add_word(&mut hash, &report::value_json(option).to_string());
        }
        steps += solution.effort.steps;
        row([case.name, label, &score, &HumanCount(solution.effort.steps).to_string(), &seconds])?;
    }
    let signature = format!("{steps} steps, answers {:016x}\n", hash.finish());
    let seconds = started.elapsed().as_secs_f64();
    let speed = HumanCount((steps as f64 / seconds) as u64);
    terminal::answer(&match arguments.signature {
        true => signature,
        false => format!("\nSignature: {signature}Time: {seconds:.3} s, {speed} steps a second\n"),
    })?;
    Ok(Exit::Answered)
}

/// The standard library's hash may change between versions of Rust, and FNV-1a does not.
fn add_word(hash: &mut FnvHasher, word: &str) {
    hash.write(word.as_bytes());
    hash.write(&[0]);
}
