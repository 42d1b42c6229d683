//! A workbook as a model: it is compiled, handed to the searches that suit it, and their plan is worked out again in
//! its own formulas.

mod options;
mod searching;

use minmaxer_answers::{Diagnostic, Failure, Setup, Solution, Verdict, build};
use minmaxer_workbook::{Problem, Request};

use crate::files::{Files, Workbook};
use crate::rules::{Rules, own_fault};
use crate::solve::Planned;
use crate::solve::allocating::explained;
use crate::{Answer, Options, limits};

pub(crate) fn validate(files: &Files, options: &Options) -> Result<Answer<()>, Failure> {
    let workbook = files.workbook()?;
    let compiled = problem(&workbook, options)?.compile(&workbook.name)?;
    Ok(rules(&workbook, options, compiled).answer((), Vec::new()))
}

pub(crate) fn solve(files: &Files, options: &Options) -> Result<Answer<Solution>, Failure> {
    solved(files, options, None, true)
}

/// `start` is a point to improve on, beside the saved one. Unless it `explains`, no limit's worth is looked for.
pub(crate) fn solved(
    files: &Files,
    options: &Options,
    start: Option<&[f64]>,
    explains: bool,
) -> Result<Answer<Solution>, Failure> {
    limits::with_alarm(options, |alarm| {
        let workbook = files.workbook()?;
        let problem = problem(&workbook, options)?.starting_at(start);
        let compiled = problem.compile(&workbook.name)?;
        let search = compiled.search.clone();
        let (mut rules, mut warnings) = (rules(&workbook, options, compiled), Vec::new());
        let planned = searching::search(&mut rules, search, options, alarm, &mut warnings)?;
        let mut solution = if explains {
            explained(&rules, options, planned, alarm)
        } else {
            let (setup, Planned { verdict, effort, .. }) = (rules.setup.clone(), planned);
            build!(Solution { setup, verdict, effort, shortfall: None, reasons: Default::default() })
        };
        let mut sheet = problem.unsolved();
        if let Verdict::Proven(best) | Verdict::BestFound { best, .. } = &mut solution.verdict {
            let point =
                problem.point(&best.play).ok_or_else(|| rules.failure(own_fault("a decision cell has no value")))?;
            let solved = problem.solved(point, best, &solution.reasons.margins);
            sheet = solved.map_err(|why| rules.failure(own_fault(why)))?;
        }
        Ok(Answer { sheet: Some(sheet), ..rules.answer(solution, warnings) })
    })
}

pub(crate) fn solved_copy(files: &Files, solution: &Solution, options: &Options) -> Result<Answer<Vec<u8>>, Failure> {
    let workbook = files.workbook()?;
    let problem = problem(&workbook, options)?;
    let point = solution.verdict.best().and_then(|best| problem.point(&best.play));
    let point = point.ok_or_else(|| Diagnostic::unplaced("this solution has no value for each decision cell"))?;
    let unwritable = |why| Diagnostic::unplaced(format!("cannot put the answer into `{}`: {why}", workbook.name));
    let (result, warning) = problem.patched(workbook.bytes, &point).map_err(unwritable)?;
    let (warnings, paths) = (Vec::from_iter(warning), Vec::from_iter(workbook.path));
    Ok(Answer { result, warnings, paths, sources: Default::default(), parameters: Vec::new(), sheet: None })
}

/// For a question that goes through plays.
pub(crate) fn refusal() -> Failure {
    let hint = "ask `minmaxer solve` for its best values, or `minmaxer sweep` how they change";
    Failure::from(Diagnostic::unplaced("a workbook has no plays or luck to look at").hint(hint)).into_refusal()
}

pub(crate) fn problem<'f>(workbook: &Workbook<'f>, options: &Options) -> Result<Problem<'f>, Failure> {
    if !options.bots.is_empty() {
        return Err(
            Failure::from(Diagnostic::unplaced("a workbook has no bots").hint("leave out `--bots`")).into_refusal()
        );
    }
    Ok(Problem::new(workbook.book, &Request { set: options.set.clone(), ..options.workbook.clone() })?)
}

fn rules(workbook: &Workbook<'_>, options: &Options, compiled: minmaxer_workbook::Compiled) -> Rules {
    let setup = build!(Setup {
        simulator: None,
        model: workbook.name.clone(),
        set: options.set.clone(),
        bots: Vec::new(),
        seed: options.seed_or_default(),
    });
    Rules::of_workbook(compiled, setup, Vec::from_iter(workbook.path.clone()))
}
