//! The walk that types a model and lowers it. Each file adds one subject to [`Lower`].

mod aggregates;
mod arithmetic;
mod bags;
mod boards;
mod builder;
mod builtins;
mod calls;
mod choices;
mod comparisons;
mod constants;
mod constructors;
mod conversions;
mod each;
mod expressions;
mod formulas;
mod inputs;
mod ladders;
mod lists;
mod locals;
mod luck;
mod measures;
mod names;
mod numbers;
mod open_ranges;
mod options;
mod parameters;
mod picks;
mod places;
mod questions;
mod ranges;
mod scope;
mod secrets;
mod selections;
mod simulated;
mod statements;
mod strategies;
mod subsets;
mod targets;
mod telling;
mod tolerance;
mod value;
mod wording;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use minmaxer_diagnostics::{Diagnostic, Severity, Sources, Span};
use minmaxer_ir::study::Study;
use minmaxer_ir::{Block, Label, Program, Type};
use minmaxer_syntax::tree::Item;

pub(crate) use self::builtins::BUILTINS;
use self::constants::Constants;
pub use self::open_ranges::INFINITY;
use self::scope::{Binding, CallId, Scope, VariableKey};
use self::secrets::Leaks;
use crate::Request;
use crate::data::Model;
use crate::givens::Settled;

/// The most numbers in one value.
pub const MOST_CELLS: u64 = 1_000_000;
/// The most numbers in all variables and working values together.
pub const MOST_CELLS_IN_ALL: u64 = 16_000_000;
/// The most statements of the intermediate form, with every function written out where it is called.
pub const MOST_STATEMENTS: usize = 500_000;
/// How deep expressions, blocks and calls may go together.
const MOST_DEPTH: usize = 2_000;
/// Each walk settles at least one more link of the longest chain of variables that feed each other. This bounds the
/// size of all walks together.
const MOST_WALKED: usize = 20 * MOST_STATEMENTS;

/// There is nothing more to say: the mistake has been reported, or a type is not known until a later walk.
#[derive(Clone, Copy)]
pub(crate) struct Skip;
type Lowered<T> = Result<T, Skip>;

/// What one walk learns for the next.
#[derive(Default)]
struct Inference {
    types: HashMap<VariableKey, Type>,
    /// The variables that are changed after their declaration.
    changed: HashSet<VariableKey>,
    calls: HashMap<(CallId, Span), CallId>,
    /// Whether this walk relied on something that it later found to be out of date.
    stale: bool,
}

struct Lower<'a> {
    model: &'a Model<'a>,
    sources: &'a Sources,
    request: &'a Request,
    inference: &'a mut Inference,
    constants: Constants<'a>,

    program: Program,
    study: Study,
    /// Where each path is in `study.varied`, and whether its whole column was named.
    varied: BTreeMap<String, (usize, bool)>,
    /// The rows of `study.inputs`, each with its values.
    input_rows: Vec<(minmaxer_ir::SlotId, Vec<i64>)>,
    /// The block being written.
    out: Block,
    diagnostics: BTreeMap<Option<Span>, Diagnostic>,

    scope: Scope<'a>,
    /// Those of the callers.
    outer_scopes: Vec<Scope<'a>>,
    /// The unindented variables whose declarations have been passed.
    globals: BTreeMap<&'a str, Binding<'a>>,
    /// The functions being inlined, each with the place of its call.
    calls: Vec<(&'a str, Span)>,
    called: BTreeSet<&'a str>,
    /// The first values of records' fields that are being lowered.
    records: Vec<Span>,
    /// Each decision's type, and where it first stands.
    decisions: BTreeMap<String, (Type, Span)>,
    leaks: Leaks,
    /// Of the loops that go round once for each copy of one thing in a bag.
    counters_of_copies: BTreeSet<minmaxer_ir::SlotId>,
    /// Whether a `stop` has been passed, so that later variables may never come to be.
    may_have_stopped: bool,
    /// Set on reading a global before its declaration.
    read_too_early: bool,
    /// The first thing that could not be lowered.
    skipped: Option<Span>,
    /// How grave it is if the strategy being read looks at a secret.
    peeking: Severity,

    labels: u32,
    bindings: u32,
    depth: usize,
    /// Statements written and expressions read.
    size: usize,
    cells: u64,
    /// Set once a limit on size is passed, after which nothing more is lowered.
    exhausted: bool,
}

/// The block of all the rules, which `stop` leaves.
const PLAY: Label = Label(0);

pub(crate) fn lower(
    model: &Model<'_>,
    sources: &Sources,
    request: &Request,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Program, Study, Settled) {
    let mut inference = Inference::default();
    let mut walked = 0;
    while walked < MOST_WALKED {
        inference.stale = false;
        let mut lower = Lower::new(model, sources, request, &mut inference);
        lower.model();
        walked += lower.size + lower.cells as usize / 100 + 1_000;
        if lower.exhausted || !lower.inference.stale {
            // After a slip in the grammar, what follows on its line is a guess.
            let line = |span: Option<Span>| span.map(|span| (span.file, sources.line(span)));
            let slips: BTreeSet<_> =
                diagnostics.iter().filter(|slip| slip.is_mistake()).take(100).map(|slip| line(slip.span)).collect();
            let fresh = |found: &Diagnostic| slips.is_empty() || !slips.contains(&line(found.span));
            let settled = lower.settled_params();
            diagnostics.extend(lower.stale_columns());
            diagnostics.extend(lower.diagnostics.into_values().take(1000).filter(fresh));
            // Nothing may be left out of a program in silence.
            if let Some(span) = lower.skipped.filter(|_| !diagnostics.iter().any(Diagnostic::is_mistake)) {
                let hint = "give each variable that it uses a first value that depends on none of the others";
                diagnostics.push(Diagnostic::mistake(span, "the type of this cannot be worked out").hint(hint));
            }
            return (lower.program, lower.study, settled);
        }
    }
    let message = "too many variables take their types from each other for those types to be worked out";
    diagnostics.push(Diagnostic::unplaced(message).hint("start each variable that will hold fractions at `0.0`"));
    Default::default()
}

impl<'a> Lower<'a> {
    fn new(model: &'a Model<'a>, sources: &'a Sources, request: &'a Request, inference: &'a mut Inference) -> Self {
        Lower {
            model,
            sources,
            request,
            inference,
            constants: Constants::default(),
            program: Program::default(),
            study: Study::default(),
            varied: BTreeMap::new(),
            input_rows: Vec::new(),
            out: Block::new(),
            diagnostics: BTreeMap::new(),
            scope: Scope::default(),
            outer_scopes: Vec::new(),
            globals: BTreeMap::new(),
            calls: Vec::new(),
            called: BTreeSet::new(),
            records: Vec::new(),
            decisions: BTreeMap::new(),
            leaks: Leaks::default(),
            counters_of_copies: BTreeSet::new(),
            may_have_stopped: false,
            read_too_early: false,
            skipped: None,
            peeking: Severity::Mistake,
            labels: 1,
            bindings: 0,
            depth: 0,
            size: 0,
            cells: 0,
            exhausted: false,
        }
    }

    fn model(&mut self) {
        self.program.has_secrets = self.model.has_secrets;
        self.settle_constants();
        self.check_bots();
        let rules = self.capture(|lower| {
            for item in lower.model.items {
                if let Item::Rule(rule) = item {
                    lower.statement(rule);
                }
            }
        });
        self.emit(minmaxer_ir::Stmt::Block { label: PLAY, body: rules.0 });
        self.measures();
        self.subjects();
        self.discard(|lower| {
            lower.uncalled_functions();
            lower.unused_strategy_lines();
            lower.invariants();
            // Subjects come from checks and targets that have been read already, and there may be a compiling for each.
            if lower.request.study || lower.request.subjects.is_empty() {
                lower.studies();
            }
        });
        if self.request.study {
            self.list_parameters();
            self.program.body.clear();
            self.study.program = self.program.clone();
            self.fill_input_rows();
        }
        self.program.body = std::mem::take(&mut self.out);
    }

    /// Records a complaint, once for each place however often its function is inlined.
    fn report(&mut self, mut diagnostic: Diagnostic) -> Skip {
        if let (Some((name, call)), true) = (self.calls.last(), diagnostic.span.is_some())
            && Some(*call) != diagnostic.span
            && *call != Span::default()
        {
            diagnostic = diagnostic.related(*call, format!("in this call of `{name}`"));
        }
        if !self.exhausted {
            let kept = self.diagnostics.entry(diagnostic.span).or_insert_with(|| diagnostic.clone());
            if diagnostic.is_mistake() && !kept.is_mistake() {
                *kept = diagnostic;
            }
        }
        Skip
    }

    fn mistake(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) -> Skip {
        let hint = Some(hint.into()).filter(|hint| !hint.is_empty());
        self.report(hint.into_iter().fold(Diagnostic::mistake(span, message), Diagnostic::hint))
    }

    fn exhaust(&mut self, span: Span, message: String, hint: &str) -> Skip {
        self.mistake(span, message, hint);
        self.exhausted = true;
        Skip
    }

    /// Lowers something one level further in, unless the model has passed a limit.
    fn deeper<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        self.size += 1;
        if self.exhausted {
            return Err(Skip);
        } else if self.size > MOST_STATEMENTS {
            let message =
                format!("with every function written out where it is called, the rules pass {MOST_STATEMENTS} steps");
            return Err(self.exhaust(span, message, "call large functions from fewer places, as from a loop"));
        } else if self.depth >= MOST_DEPTH {
            let message = format!("calls, blocks and brackets go more than {MOST_DEPTH} deep here");
            return Err(self.exhaust(span, message, "keep some of the results on the way in variables"));
        }
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        lowered
    }
}
