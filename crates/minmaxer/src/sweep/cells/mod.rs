//! A sweep of a workbook. Its paths are cells or names, and each point is solved from the answer of the one before.

mod bench;

use minmaxer_answers::{Axis, Diagnostic, Failure, PointStatus, Setup, Sweep, SweepMethod, Value, build};
use minmaxer_ir::study::setting_text;
use minmaxer_study::{Bench, Care, Number, points_and_flips, sensitivities};
use minmaxer_workbook::Problem;

use self::bench::Cells;
use super::{Over, request};
use crate::files::Files;
use crate::journal::Journal;
use crate::rules::warn_once;
use crate::{Answer, Options, workbook};

const MOST_NUMBERS: usize = 1_000;
/// A value that the survey picks gets so many times the steps of the workbook as it stands, and at least so many.
const WORK_TIMES: u64 = 12;
const LEAST_WORK: u64 = 2_000_000;

pub(super) fn sweep(files: &Files, over: &Over, options: &Options) -> Result<Answer<Sweep>, Failure> {
    let question = format!("{:?}", (&over.paths, &over.watch, &options.workbook));
    let (journal, mut warnings) = (Journal::open(files, options, "sweep", &question)?, Vec::new());
    let mut outcome = journalled(files, over, options, &journal);
    journal.close(outcome.as_ref().ok().is_none_or(|sweep| sweep.is_finished), &mut warnings);
    outcome.iter_mut().for_each(|answer| answer.warnings.append(&mut warnings));
    outcome
}

fn journalled(files: &Files, over: &Over, options: &Options, journal: &Journal) -> Result<Answer<Sweep>, Failure> {
    let (book, checked) = (files.workbook()?, workbook::validate(files, options)?);
    let problem = workbook::problem(&book, options)?;
    over.watch.iter().try_for_each(|watch| problem.watched(watch, None).map(drop))?;
    let mut bench = Cells::new(files, options, over.watch.as_deref(), journal);
    let (model, set, seed) = (book.name.clone(), options.set.clone(), options.seed_or_default());
    let mut sweep = build!(Sweep {
        setup: build!(Setup { model, set, seed, ..Setup::default() }),
        method: SweepMethod::Solve,
        why_played: None,
        minimizes: problem.minimizes(),
        watch: over.watch.clone(),
        axes: axes(files, &problem, over, options)?,
        points: Vec::new(),
        flips: Vec::new(),
        numbers: Vec::new(),
        options: Vec::new(),
        is_finished: true,
    });
    if sweep.axes.is_empty() {
        let (numbers, base) = (numbers(&problem)?, bench.measure(&[Vec::new()])?.remove(0));
        let times = if base.point.status.is_sure() { WORK_TIMES } else { 1 };
        bench.probing = Some(base.plan.steps.saturating_mul(times).max(LEAST_WORK));
        sweep.points = vec![base.point.clone()];
        sweep.numbers = sensitivities(&bench, &base, (&numbers, Care::Plain), sweep.leading_measure())?;
    } else {
        (sweep.points, sweep.flips) = points_and_flips(&bench, &sweep.axes)?;
    }
    sweep.is_finished = !bench.is_cut.get() && sweep.points.iter().all(|own| own.status != PointStatus::NotReached);
    let Answer { mut warnings, sources, paths, parameters, .. } = checked;
    warn_once(&mut warnings, bench.warnings.into_inner());
    Ok(Answer { result: sweep, warnings, sources, paths, parameters, sheet: None })
}

fn axes(files: &Files, problem: &Problem<'_>, over: &Over, options: &Options) -> Result<Vec<Axis>, Failure> {
    let given = |(path, _): &(String, String)| problem.given(path);
    match &over.paths.iter().map(given).collect::<Result<Vec<_>, _>>()?[..] {
        [(one, _), (other, _)] if one == other => Err(Diagnostic::unplaced(format!("{one} is swept twice")).into()),
        [_, _, _, ..] => {
            Err(Diagnostic::unplaced("a sweep goes over one cell or two").hint("fix the others with `--set`").into())
        }
        givens => {
            let mut axes = Vec::new();
            for ((path, written), (_, saved)) in over.paths.iter().zip(givens) {
                // Any cell takes fractions, but where all is whole, no flip is looked for between whole numbers.
                let has_fractions = saved.is_some_and(|saved| saved.fract() != 0.0) || !problem.is_whole();
                let is_written_real = written.replace("..", " ").contains(['.', '%']);
                let mut axis = request::axis(path, written, has_fractions || is_written_real)?;
                axis.is_real &= axis.values.iter().all(|value| value.number().is_some());
                for end in axis.values.first().into_iter().chain(axis.values.last()) {
                    workbook::problem(&files.workbook()?, &options.clone().set(path, setting_text(end)))?;
                }
                axes.push(axis);
            }
            if axes.iter().map(|axis| axis.values.len()).product::<usize>() > request::MOST_POINTS {
                let refusal = Diagnostic::unplaced(format!("cannot sweep both: {}", request::too_many()));
                return Err(refusal.hint("give a step, as in `0..100:10`").into());
            }
            Ok(axes)
        }
    }
}

fn numbers(problem: &Problem<'_>) -> Result<Vec<Number>, Failure> {
    let all = problem.given_numbers();
    if all.len() > MOST_NUMBERS {
        let count = all.len();
        let message = format!("this model reads {count} numbers, and a sweep of them all takes at most {MOST_NUMBERS}");
        return Err(Failure::from(Diagnostic::unplaced(message).hint("name a cell, as in `B2=1..9`")).into_refusal());
    }
    let number = |(path, value): (String, f64)| Number {
        path,
        value: if value.fract() == 0.0 && problem.is_whole() { Value::Whole(value as i64) } else { Value::Real(value) },
        size: if value == 0.0 { 1.0 } else { value.abs() },
        is_percent: false,
        is_read: true,
    };
    Ok(all.into_iter().map(number).collect())
}
