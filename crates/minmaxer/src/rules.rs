//! A model compiled for one question.

use std::path::PathBuf;

use minmaxer_answers::{Diagnostic, Failure, Named, Setup, Sources, Span, build};
use minmaxer_compiler::Request;
use minmaxer_ir::Program;
use minmaxer_ir::study::{Question, Study};

use crate::files::Files;
use crate::{Answer, Options, seating};

pub(crate) const RANDOM_BOT: &str = "random";
/// In bytes.
const LONGEST_BRIEF_TEXT: usize = 60;

pub(crate) struct Rules {
    pub program: Program,
    /// Empty unless compiled by `for_study`.
    pub study: Study,
    /// What was asked. Its bots are those that the program was compiled for.
    pub setup: Setup,
    warnings: Vec<Diagnostic>,
    pub sources: Sources,
    paths: Vec<PathBuf>,
    parameters: Vec<Named>,
}

impl Rules {
    pub fn compile(files: &Files, options: &Options) -> Result<Rules, Failure> {
        options.bots.iter().try_for_each(|bot| seating::budget(bot).map(drop))?;
        if files.is_workbook() {
            return Err(crate::workbook::refusal());
        }
        let parsed = files.parsed()?;
        let (set, bots) = (options.set.clone(), options.bots.clone());
        let simulator = options.outside.simulator.as_ref().map(|simulator| simulator.name());
        let setup = build!(Setup { model: parsed.name.clone(), set, bots, seed: options.seed_or_default(), simulator });
        let sources = parsed.sources.clone();
        let request = Request {
            set: setup.set.clone(),
            bots: compiled_in(&setup.bots),
            scopes: options.scopes,
            lines: options.lines,
            study: options.study,
            subjects: options.subjects.clone(),
            inputs: options.inputs.clone(),
        };
        match parsed.model.compile(&sources, &request) {
            Ok(compiled) => Ok(Rules {
                program: options.forbidden.iter().fold(compiled.program, |program, option| option.applied(program)),
                study: compiled.study,
                setup,
                warnings: compiled.warnings,
                sources,
                paths: parsed.paths.clone(),
                parameters: compiled.parameters,
            }),
            Err(diagnostics) => Err(build!(Failure { diagnostics, sources, ..Failure::default() })),
        }
    }

    pub fn of_workbook(compiled: minmaxer_workbook::Compiled, setup: Setup, paths: Vec<PathBuf>) -> Rules {
        let minmaxer_workbook::Compiled { program, warnings, sources, .. } = compiled;
        Rules { program, study: Study::default(), setup, warnings, sources, paths, parameters: Vec::new() }
    }

    /// With every option of every choice open.
    pub fn without_bots(files: &Files, options: &Options) -> Result<Rules, Failure> {
        Rules::compile(files, &Options { bots: Vec::new(), ..options.clone() })
    }

    /// Without bots, and with the model's parameters, checks and targets.
    pub fn for_study(files: &Files, options: &Options) -> Result<Rules, Failure> {
        Rules::without_bots(files, &Options { study: true, ..options.clone() })
    }

    /// Without bots, and with all that a policy needs.
    pub fn for_solving(files: &Files, options: &Options) -> Result<Rules, Failure> {
        let rules = Rules::without_bots(files, options)?;
        let needs_scopes = rules.program.players == 2 || rules.program.has_luck();
        if needs_scopes { Rules::without_bots(files, &Options { scopes: true, ..options.clone() }) } else { Ok(rules) }
    }

    /// The file of a place, if that is not the model's own, with its line and its text.
    pub fn quotation(&self, span: Span) -> Option<(Option<&str>, usize, &str)> {
        let file = self.sources.files().get(span.file.0 as usize).filter(|_| span.start < span.end)?;
        let other = Some(file.name.as_str()).filter(|&name| name != self.setup.model);
        Some((other, self.sources.line(span), self.sources.text(span)))
    }

    /// The same model, with a program that was made from its own.
    pub fn with_program(&self, program: Program) -> Rules {
        let (setup, warnings, sources) = (self.setup.clone(), self.warnings.clone(), self.sources.clone());
        let (paths, parameters) = (self.paths.clone(), self.parameters.clone());
        Rules { program, study: Study::default(), setup, warnings, sources, paths, parameters }
    }

    /// What the model says at a place, if that is short enough for a label.
    pub fn brief_text(&self, span: Span) -> Option<&str> {
        Some(self.sources.text(span))
            .filter(|text| (1..=LONGEST_BRIEF_TEXT).contains(&text.len()) && !text.contains('\n'))
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn answer<T>(self, result: T, more_warnings: Vec<Diagnostic>) -> Answer<T> {
        let mut warnings = self.warnings;
        warnings.extend(more_warnings);
        Answer { result, warnings, sources: self.sources, paths: self.paths, parameters: self.parameters, sheet: None }
    }

    /// The model's warnings follow the mistake, since they may explain it.
    pub fn failure(&self, mistake: Diagnostic) -> Failure {
        let diagnostics = std::iter::once(mistake).chain(self.warnings.iter().cloned()).collect();
        build!(Failure { diagnostics, sources: self.sources.clone(), ..Failure::default() })
    }
}

/// The bots as the compiler is told them. The rules leave the options open for one that chooses from outside.
pub(crate) fn compiled_in(bots: &[String]) -> Vec<String> {
    bots.iter().map(|bot| if seating::is_outside(bot) { RANDOM_BOT } else { bot }.to_string()).collect()
}

impl Options {
    /// With a question's own settings and bots. The model then has a measure named `question.subject.name`.
    pub(crate) fn for_question(&self, question: &Question) -> Options {
        let mut options = question.set.iter().fold(self.clone(), |options, (path, value)| options.set(path, value));
        options.subjects.push(question.subject.clone());
        if question.bots.is_empty() { options } else { options.bots(&question.bots) }
    }
}

/// A warning that has no place in a file.
pub(crate) fn warning(message: impl Into<String>) -> Diagnostic {
    Diagnostic::unplaced(message).into_warning()
}

/// Adds those of `new` that are not there yet, in their order.
pub(crate) fn warn_once(warnings: &mut Vec<Diagnostic>, new: impl IntoIterator<Item = Diagnostic>) {
    for warning in new {
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
}

/// For what no model should be able to cause. It is better to give no answer than a wrong one.
pub(crate) fn own_fault(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::unplaced(format!("Minmaxer went wrong, and gives no answer: {what}"))
        .hint("this is not a mistake in your model; please report it, with the model and the command")
}
