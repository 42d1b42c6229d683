//! The methods for allocations, against brute force in the interpreter and against answers from textbooks.

mod conflicts;
mod generated;
mod known;
mod open;
mod writer;

use std::sync::atomic::AtomicBool;

use minmaxer_allocation::{Allocated, Finding, Formula, Hints, Plan, Settings, Watch, allocate};
use minmaxer_compiler::{Loaded, Loader, Request, compile};
use minmaxer_diagnostics::{Diagnostic, Sources};
use minmaxer_game::{Branch, Branches};
use minmaxer_ir::{Event, Halt, Machine, Program};

struct NoFiles;

impl Loader for NoFiles {
    fn load(&mut self, path: &str, _: &str) -> Result<Loaded, Diagnostic> {
        Err(Diagnostic::unplaced(format!("no `{path}`")))
    }
}

fn program(text: &str) -> Program {
    let mut sources = Sources::default();
    let main = sources.add("m.game", text);
    let compiled = compile(main, &mut sources, &mut NoFiles, &Request::default());
    compiled.unwrap_or_else(|mistakes| panic!("{mistakes:?}\n{text}")).program
}

fn watched<T>(work: impl FnOnce(Watch<'_>) -> T) -> T {
    work(Watch { stop: &AtomicBool::new(false), time_left: &|| None, report: &|_, _| {} })
}

/// Checks the plan in the interpreter, too.
#[track_caller]
fn solved_with(program: &Program, hints: &Hints, settings: &Settings) -> Allocated {
    let formula = Formula::of(program, hints).expect("it can be written as a formula");
    let allocated = watched(|watch| allocate(&formula, settings, watch));
    if let Some(plan) = plan(&allocated) {
        assert_eq!(played(program, &plan.branches).as_ref(), Some(&plan.terms), "{plan:?}");
    }
    allocated
}

fn plan(allocated: &Allocated) -> Option<&Plan> {
    match &allocated.finding {
        Finding::Proven(plan) | Finding::Unproven { best: Some(plan), .. } => Some(plan),
        _ => None,
    }
}

/// The terms of a play that takes these branches and finishes.
fn played(program: &Program, branches: &[Branch]) -> Option<Vec<f64>> {
    let mut ends = Vec::new();
    let only = &mut |depth: usize, offered: &Branches| {
        Vec::from_iter(branches.get(depth).copied().filter(|&own| offered.contains(own)))
    };
    play_on(Machine::new(program), 0, only, &mut ends);
    ends.pop()
}

/// Adds the terms of every play that takes only what `options` gives at each choice.
fn play_on(
    mut machine: Machine<'_>,
    depth: usize,
    options: &mut impl FnMut(usize, &Branches) -> Vec<Branch>,
    ends: &mut Vec<Vec<f64>>,
) {
    let mut terms = Vec::new();
    loop {
        match machine.run().expect("the model makes no mistake") {
            Halt::Event(event) => {
                if let Event::Terms(shown) = &machine.program().events[event.0 as usize] {
                    terms = shown.iter().map(|term| machine.value(term).number().unwrap()).collect();
                }
            }
            Halt::Pause(pause) => {
                let mut offered = Branches::default();
                machine.branches(pause, &mut offered).unwrap();
                for branch in options(depth, &offered) {
                    let mut next = machine.clone();
                    next.take(pause, branch);
                    play_on(next, depth + 1, options, ends);
                }
                return;
            }
            Halt::DeadEnd(_) => return,
            Halt::End => return ends.push(terms),
        }
    }
}
