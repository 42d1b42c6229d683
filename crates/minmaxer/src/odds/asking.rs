//! Builds the games whose results are measures, hands them to the solver, and explains what goes wrong in them.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use minmaxer_answers::{Diagnostic, Effort, Failure, build};
use minmaxer_game::{Branch, Game};
use minmaxer_ir::{self as ir, Program, Stmt, Type};
use minmaxer_odds::{Column, Kind, Sampled, Settings, Worked, exact_odds, sampled_odds};
use minmaxer_solve::Obstacle;

use super::Question;
use crate::engine::{Setback, Source, until_it_fits};
use crate::play::retrace;
use crate::rules::{warn_once, warning};
use crate::{Progress, Switches, limits};

pub(super) struct Asking<'a> {
    pub question: Question<'a>,
    pub measures: Vec<Measure<'a>>,
    pub memory: usize,
    steps: AtomicU64,
    warnings: Mutex<Vec<Diagnostic>>,
}

pub(super) struct Measure<'a> {
    name: &'a str,
    pub columns: Vec<ir::Column>,
}

impl<'a> Asking<'a> {
    pub fn new(question: Question<'a>, warnings: &mut Vec<Diagnostic>) -> Self {
        let mut measures = Vec::new();
        for &name in question.measures {
            match question.rules.program.asking(name) {
                Some((_, columns)) if question.means_only && !columns.iter().any(|column| column.ty.is_number()) => {}
                Some((_, columns)) => measures.push(Measure { name, columns }),
                None => warnings.push(
                    warning(format!(
                        "the measure `{name}` is left out, since it has more than {} entries",
                        ir::MOST_RESULTS
                    ))
                    .hint("measure a part of it, or a number such as its `sum`"),
                ),
            }
        }
        let mut own = Vec::new();
        let memory = limits::memory(question.options, &mut own);
        Asking { question, measures, memory, steps: AtomicU64::new(0), warnings: Mutex::new(own) }
    }

    pub fn warn(&self, warning: Diagnostic) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning);
    }

    /// Each once, though every measure may have given it.
    pub fn add_warnings(self, warnings: &mut Vec<Diagnostic>) {
        warn_once(warnings, self.warnings.into_inner().unwrap_or_else(PoisonError::into_inner));
    }

    /// Of all tries so far.
    pub fn steps(&self) -> u64 {
        self.steps.load(Ordering::Relaxed)
    }

    pub fn report(&self, more_steps: u64) {
        let steps = self.steps.fetch_add(more_steps, Ordering::Relaxed) + more_steps;
        if let Some(listener) = &self.question.options.listener {
            (listener.0)(&Progress { effort: build!(Effort { steps, positions: 0 }), ..Progress::default() });
        }
    }

    pub fn exact(&self, measure: usize, settings: &Settings<'_>) -> Result<Worked, Failure> {
        let (program, columns) = self.program(&[measure]);
        // A bag or a list cannot be added up along the way.
        let gains = self.question.means_only || columns.iter().all(|column| column.results.len() == 1);
        self.on_game(&program, gains, |game| exact_odds(game, &columns, settings))
    }

    /// The columns of the measures follow one another.
    pub fn sampled(&self, measures: &[usize], games: u64, settings: &Settings<'_>) -> Result<Sampled, Failure> {
        let (program, columns) = self.program(measures);
        self.on_game(&program, false, |game| sampled_odds(game, &columns, games, settings))
    }

    /// Asking for a measure keeps all that asking for an earlier one added, but for its scores. Those go back in at
    /// the end, since no later measure can change their values.
    fn program(&self, measures: &[usize]) -> (Program, Vec<Column>) {
        let mut program = self.question.rules.program.clone();
        let (mut scores, mut terms, mut columns) = (Vec::new(), Vec::new(), Vec::new());
        for measure in measures.iter().map(|&measure| &self.measures[measure]) {
            program = program.asking(measure.name).expect("it has been asked for before").0;
            let first = terms.len();
            for stmt in program.body.extract_if(.., |stmt| matches!(stmt, Stmt::Score { .. })) {
                if let Stmt::Score { term, value } = stmt {
                    scores.push(Stmt::Score { term: first as u32 + term, value });
                }
            }
            terms.append(&mut program.goal.terms);
            columns.extend(measure.columns.iter().map(|column| Column {
                results: first + column.results.start..first + column.results.end,
                kind: kind(&column.ty),
            }));
        }
        program.body.append(&mut scores);
        program.goal.terms = terms;
        (program, columns)
    }

    fn on_game<T>(
        &self,
        program: &Program,
        gains: bool,
        solve: impl Fn(&dyn Game) -> Result<T, Obstacle>,
    ) -> Result<T, Failure> {
        let Question { rules, options, steer, .. } = self.question;
        let switches = Switches { gains: gains && options.switches.gains, ..options.switches };
        let mut warnings = Vec::new();
        let found = until_it_fits(Source { rules, program, switches, halves: false }, &mut warnings, |game, _| {
            let steered = steer.map(|steer| steer.steer(game));
            solve(steered.as_deref().unwrap_or(game)).map_err(|obstacle| self.explain(obstacle))
        });
        warnings.into_iter().for_each(|warning| self.warn(warning));
        found
    }

    fn explain(&self, obstacle: Obstacle) -> Setback {
        let repeat = |path: &[Branch]| retrace(self.question.rules, path, |_, _| {}).map(drop);
        match obstacle {
            Obstacle::Fault { fault, path } => Setback::of_fault(fault, || repeat(&path)),
            Obstacle::DeadEnd { path } => {
                repeat(&path).err().unwrap_or(Setback::Differs("only the search meets a dead end".into()))
            }
            other => Setback::Differs(format!("the odds met {other:?}")),
        }
    }
}

fn kind(ty: &Type) -> Kind {
    match ty {
        Type::Truth => Kind::Truth,
        Type::Whole => Kind::Whole,
        Type::Real => Kind::Real,
        _ => Kind::Other,
    }
}
