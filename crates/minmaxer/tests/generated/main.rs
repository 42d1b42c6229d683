//! Seeded random models, on which every way of playing and solving must agree.
//!
//! `MINMAXER_MODELS=100000` tries that many of each kind.

mod bounds;
mod boxes;
mod brute_force;
mod bundles;
mod economies;
mod expectimax;
mod lockstep;
mod odds;
mod playouts;
mod relations;
mod tabletop;
mod timetables;
mod writer;

use minmaxer_answers::build;
use minmaxer_compiler::{Loaded, Loader, Request, compile};
use minmaxer_diagnostics::{Diagnostic, Sources};
use minmaxer_ir::Program;

struct NoFiles;

impl Loader for NoFiles {
    fn load(&mut self, path: &str, _: &str) -> Result<Loaded, Diagnostic> {
        Err(Diagnostic::unplaced(format!("no `{path}`")))
    }
}

fn compiled(text: &str) -> Program {
    let mut sources = Sources::default();
    let main = sources.add("m.game", text);
    match compile(main, &mut sources, &mut NoFiles, &Request::default()) {
        Ok(compiled) => compiled.program,
        Err(diagnostics) => {
            panic!("{}\n{text}", build!(minmaxer::Failure { diagnostics, sources, ..Default::default() }))
        }
    }
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("MINMAXER_MODELS").map_or(usual, |count| count.parse().unwrap())
}
