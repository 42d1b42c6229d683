//! `minmaxer solve`: the best play.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use minmaxer::report::{self, Book, Page};
use minmaxer::{Answer, Failure, Model, Options, Solution, Verdict};

use crate::arguments::Solve;
use crate::forms::{Forms, Warnings, warnings_of};
use crate::out::{Out, recorded};
use crate::session::Session;
use crate::workbook::Copy;
use crate::{Exit, progress};

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
/// Programs such as `timeout` pass one signal on twice, sooner than a person could press again.
const ECHO: Duration = Duration::from_millis(100);

/// About as many rows as a spreadsheet holds.
const MOST_SITUATIONS: usize = 1_000_000;
/// About as many cells as a chart of a policy has room for.
const MOST_SITUATIONS_DRAWN: usize = 2_500;

#[warn(clippy::wildcard_enum_match_arm)]
pub fn solve(arguments: &Solve, session: &Session) -> Result<Exit, Failure> {
    let question = &arguments.question;
    let model = session.load(&question.file)?;
    let mut options = arguments.cells.add_to(arguments.options(), &model)?;
    let copy = Copy::new(&question.file, &model, question.out.as_deref(), arguments.write, session)?;
    let out = question
        .out
        .as_ref()
        .filter(|_| copy.is_none())
        .map(|path| Out::new(path, &model, &options, session))
        .transpose()?;
    if out.as_ref().is_some_and(Out::is_table) {
        options = options.situations(MOST_SITUATIONS);
    } else if out.as_ref().and_then(Out::page_form).is_some() || session.script.is_some() {
        options = options.situations(MOST_SITUATIONS_DRAWN);
    }
    let (options, limits) = arguments.limits.applied(options, session);
    let answer = match progress::shown(options.clone(), limits, |options| model.solve(options)) {
        Ok(answer) => answer,
        Err(failure) => return session.explain(failure),
    };

    let solved = Arc::new(Solved { answer, file: question.file.clone(), model, options });
    let (answer, shown) = (&solved.answer, session.show(solved.clone(), question.json));
    if let Verdict::Infeasible { example: Some(play) } = &answer.verdict {
        session.show_dead_end(play, &answer.sources);
    }
    let saved = out.map_or(Ok(()), |out| solved.save_to(&out, session));
    saved.and(copy.map_or(Ok(()), |copy| copy.save(&solved.model, answer, &solved.options))).and(shown)?;
    Ok(match answer.verdict {
        Verdict::Proven(_) | Verdict::Policy(_) | Verdict::BestFound { .. } | Verdict::Unbounded { .. } => {
            Exit::Answered
        }
        Verdict::Infeasible { .. } => Exit::DeadEnd,
        Verdict::NoneFound { .. } => Exit::NoneFound,
        _ => unreachable!(),
    })
}

/// With what it takes to put the answer into a copy of a workbook.
struct Solved {
    answer: Answer<Solution>,
    file: PathBuf,
    model: Model,
    options: Options,
}

impl Solved {
    fn save_to(&self, out: &Out, session: &Session) -> Result<(), Failure> {
        if let Some(best) = self.answer.verdict.policy().filter(|best| !best.table.is_whole && out.is_table()) {
            let more = if session.script.is_some() { " Solve with a larger `situations` for more." } else { "" };
            match best.table.situations.len() {
                0 if out.is_workbook() => {}
                0 => return out.skip("A policy that was found by sampling has no table"),
                rows => session.caution(&format!(
                    "The policy is too large to list in full, so the table holds its first {rows} situations.{more}\n"
                )),
            }
        }
        out.save(self)
    }
}

impl Forms for Solved {
    fn json(&self) -> String {
        let answer = &self.answer;
        answer.sheet.as_ref().map_or_else(|| report::solution_json(answer), |sheet| report::sheet_json(answer, sheet))
    }

    fn text(&self) -> String {
        let answer = &self.answer;
        answer.sheet.as_ref().map_or_else(|| report::solution_text(answer), |sheet| report::sheet_text(answer, sheet))
    }

    fn book(&self) -> Book {
        match &self.answer.sheet {
            Some(sheet) => report::sheet_book(&self.answer, sheet),
            None => report::solution_book(&self.answer).with_parameters(&self.answer.parameters),
        }
    }

    fn page(&self) -> Page {
        let (answer, sheet) = (&self.answer, self.answer.sheet.as_ref());
        recorded(sheet.map_or_else(|| report::solution_page(answer), |sheet| report::sheet_page(answer, sheet)), answer)
    }

    fn warnings(&self) -> Vec<Warnings> {
        warnings_of(&self.answer)
    }

    fn save(&self, path: &Path, session: &Session) -> Result<(), Failure> {
        match Copy::new(&self.file, &self.model, Some(path), false, session)? {
            Some(copy) => copy.save(&self.model, &self.answer, &self.options),
            None => self.save_to(&Out::for_inputs(path, &self.answer.paths, session)?, session),
        }
    }
}

/// The first Ctrl-C raises the flag, and the second quits at once.
pub fn flag_for_ctrl_c() -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    let raised = Arc::clone(&flag);
    let mut first = None;
    // Without a handler, Ctrl-C still ends the search, as it does any program.
    _ = ctrlc::set_handler(move || {
        raised.store(true, Ordering::SeqCst);
        if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(INTERRUPTED);
        }
    });
    flag
}
