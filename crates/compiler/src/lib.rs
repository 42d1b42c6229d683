//! Names, types and tables of a Minmaxer model, and its lowering to the intermediate form.
//!
//! Typing and lowering are one walk over the tree, with every function inlined where it is called. A variable's type
//! comes from everything stored in it, so the walk is repeated until no type widens; the last one is the program.

mod data;
mod givens;
mod loading;
mod lower;
#[warn(clippy::exhaustive_enums, clippy::exhaustive_structs, reason = "the public library exports these")]
mod outline;
mod walk;

use minmaxer_answers::Named;
use minmaxer_diagnostics::{Diagnostic, FileId, Sources};
use minmaxer_ir::Program;
use minmaxer_ir::study::{Study, Subject};

use givens::Surveyor;
pub use givens::{Given, Givens, Home};
pub use loading::{Loaded, Loader, MOST_FILES};
pub use lower::{INFINITY, MOST_CELLS, MOST_CELLS_IN_ALL, MOST_STATEMENTS};
pub use outline::{Outline, OutlinedTable, Setting};

/// The most seats at a game.
pub const MOST_PLAYERS: i64 = 100;
/// The most members of one type.
pub const MOST_MEMBERS: usize = 100_000;

/// What a question changes in a model.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Paths of parameters and cells, each with its value as the user wrote it.
    pub set: Vec<(String, String)>,
    /// `random` or a strategy: one for all seats, or one each. A strategy leaves its choices just one option.
    pub bots: Vec<String>,
    /// Whether each choice lists what has a name there, for showing policies and for solving with secrets.
    pub scopes: bool,
    /// Whether each statement of the rules says that it runs, for finding those that never do.
    pub lines: bool,
    /// Whether to fill in [`Compiled::study`].
    pub study: bool,
    /// What questions of checks and targets ask about. Each becomes a measure, after the model's own.
    pub subjects: Vec<Subject>,
    /// Paths of parameters whose values the study's formulas take as inputs, wherever no constant is needed.
    pub inputs: Vec<String>,
}

#[derive(Debug)]
pub struct Compiled {
    pub program: Program,
    /// Empty unless it was asked for.
    pub study: Study,
    pub warnings: Vec<Diagnostic>,
    /// Every `param` with its value, and then each cell that the request sets.
    pub parameters: Vec<Named>,
}

/// A model's files, read and parsed, which can then be compiled for many requests.
pub struct Parsed {
    files: loading::Files,
    diagnostics: Vec<Diagnostic>,
}

impl Parsed {
    /// Reads the model in `main`, adding each file that it uses to `sources`.
    pub fn new(main: FileId, sources: &mut Sources, loader: &mut dyn Loader) -> Self {
        let mut diagnostics = Vec::new();
        Parsed { files: loading::load(main, sources, loader, &mut diagnostics), diagnostics }
    }

    /// Like [`compile`], given the sources that [`new`](Self::new) left.
    pub fn compile(&self, sources: &Sources, request: &Request) -> Result<Compiled, Vec<Diagnostic>> {
        let (compiled, parameters) = compiled(self, sources, request, |all, _| Ok(all.parameters(&request.set)))?;
        Ok(Compiled { parameters, ..compiled })
    }
}

/// Compiles the model in `main`, adding each file that it uses to `sources`. The walk recurses, and a model at the
/// limits on nesting needs some tens of megabytes of stack.
pub fn compile(
    main: FileId,
    sources: &mut Sources,
    loader: &mut dyn Loader,
    request: &Request,
) -> Result<Compiled, Vec<Diagnostic>> {
    Parsed::new(main, sources, loader).compile(sources, request)
}

/// Compiles like [`compile`], and tells what the model is given and where each value that `request` sets is written.
pub fn givens(
    main: FileId,
    sources: &mut Sources,
    loader: &mut dyn Loader,
    request: &Request,
) -> Result<Givens, Vec<Diagnostic>> {
    Ok(compiled(&Parsed::new(main, sources, loader), sources, request, |all, _| all.givens(&request.set))?.1)
}

/// Compiles like [`compile`], and tells what the model declares, with its warnings.
pub fn outline(
    main: FileId,
    sources: &mut Sources,
    loader: &mut dyn Loader,
    request: &Request,
) -> Result<(Outline, Vec<Diagnostic>), Vec<Diagnostic>> {
    let request = Request { study: true, ..request.clone() };
    let (compiled, outline) =
        compiled(&Parsed::new(main, sources, loader), sources, &request, |all, study| Ok(all.outline(study)))?;
    Ok((outline, compiled.warnings))
}

fn compiled<T>(
    parsed: &Parsed,
    sources: &Sources,
    request: &Request,
    survey: impl FnOnce(&Surveyor<'_>, &Study) -> Result<T, Diagnostic>,
) -> Result<(Compiled, T), Vec<Diagnostic>> {
    let (files, mut diagnostics) = (&parsed.files, parsed.diagnostics.clone());
    let lowered = files.complete.then(|| {
        let model = data::Model::new(files, request, &mut diagnostics);
        (lower::lower(&model, sources, request, &mut diagnostics), model)
    });
    diagnostics.iter_mut().for_each(|diagnostic| files.name_cells(diagnostic));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    diagnostics.dedup_by(|later, earlier| later.span == earlier.span && later.message == earlier.message);
    let Some(((program, study, settled), model)) = lowered.filter(|_| !diagnostics.iter().any(Diagnostic::is_mistake))
    else {
        return Err(diagnostics);
    };
    let found = survey(&Surveyor { files, model: &model, program: &program, sources, settled: &settled }, &study);
    let (found, study) = (found.map_err(|why| vec![why])?, if request.study { study } else { Study::default() });
    Ok((Compiled { program, study, warnings: diagnostics, parameters: Vec::new() }, found))
}
