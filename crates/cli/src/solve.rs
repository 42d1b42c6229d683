//! `minmaxer solve`: the best play.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use minmaxer::{Failure, Model, Verdict, report};

use crate::arguments::Solve;
use crate::out::{Out, recorded};
use crate::workbook::Copy;
use crate::{Exit, mistakes, progress, terminal};

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
/// Programs such as `timeout` pass one signal on twice, sooner than a person could press again.
const ECHO: Duration = Duration::from_millis(100);

/// About as many rows as a spreadsheet holds.
const MOST_SITUATIONS: usize = 1_000_000;
/// About as many cells as a chart of a policy has room for.
const MOST_SITUATIONS_DRAWN: usize = 2_500;

pub fn solve(arguments: &Solve, started: Instant) -> Result<Exit, Failure> {
    let question = &arguments.question;
    let model = Model::load(&question.file)?;
    let mut options = arguments.cells.add_to(arguments.options(), &model)?;
    let copy = Copy::new(&question.file, &model, question.out.as_deref(), arguments.write)?;
    let out =
        question.out.as_ref().filter(|_| copy.is_none()).map(|path| Out::new(path, &model, &options)).transpose()?;
    if out.as_ref().is_some_and(Out::is_table) {
        options = options.situations(MOST_SITUATIONS);
    } else if out.as_ref().and_then(Out::page_form).is_some() {
        options = options.situations(MOST_SITUATIONS_DRAWN);
    }
    let (options, limits) = arguments.limits.applied(options, started);
    let answer = match progress::shown(options.clone(), limits, |options| model.solve(options)) {
        Ok(answer) => answer,
        Err(failure) => return Ok(mistakes::explain(failure)),
    };

    let sheet = answer.sheet.as_ref();
    let json = || sheet.map_or_else(|| report::solution_json(&answer), |sheet| report::sheet_json(&answer, sheet));
    let text = || sheet.map_or_else(|| report::solution_text(&answer), |sheet| report::sheet_text(&answer, sheet));
    let book = || match sheet {
        Some(sheet) => report::sheet_book(&answer, sheet),
        None => report::solution_book(&answer).with_parameters(&answer.parameters),
    };
    let page = || {
        recorded(
            sheet.map_or_else(|| report::solution_page(&answer), |sheet| report::sheet_page(&answer, sheet)),
            &answer,
        )
    };
    let shown = terminal::answer(&if question.json { json() } else { text() });
    terminal::warn(&answer);
    if let Verdict::Infeasible { example: Some(play) } = &answer.verdict {
        terminal::show_dead_end(play, &answer.sources);
    }
    let save = |out: Out| match answer.verdict.policy() {
        Some(best) => {
            let note = match best.table.situations.len() {
                _ if best.table.is_whole || !out.is_table() => None,
                0 if out.is_workbook() => None,
                0 => return out.skip("A policy that was found by sampling has no table"),
                rows => Some(format!(
                    "The policy is too large to list in full, so the table holds its first {rows} situations.\n"
                )),
            };
            note.iter().for_each(|note| terminal::paragraph(note));
            out.save(json, book, page)
        }
        None => out.save(json, book, page),
    };
    out.map_or(Ok(()), save).and(copy.map_or(Ok(()), |copy| copy.save(&model, &answer, &options))).and(shown)?;
    Ok(match answer.verdict {
        Verdict::Proven(_) | Verdict::Policy(_) | Verdict::BestFound { .. } | Verdict::Unbounded { .. } => {
            Exit::Answered
        }
        Verdict::Infeasible { .. } => Exit::DeadEnd,
        Verdict::NoneFound { .. } => Exit::NoneFound,
    })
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
