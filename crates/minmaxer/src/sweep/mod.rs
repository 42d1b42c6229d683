//! Sweeps. Each point is the model compiled with its own settings, and asked the ordinary question.

mod cells;
mod keeping;
mod measuring;
mod playing;
mod remote;
mod request;
mod scheduling;
mod standing;
mod survey;
mod workbench;
mod worth;

use minmaxer_answers::{Axis, Diagnostic, Failure, PointStatus, Setup, Sweep, SweepMethod, Value, build};
use minmaxer_diagnostics::listing;
use minmaxer_ir::study::setting_text;
use minmaxer_ir::{Column, Program, SiteKind, Type};
use minmaxer_study::points_and_flips;

pub(crate) use self::keeping::forbidden_from;
pub(crate) use self::remote::{Briefing, serve_points};
pub use self::request::Over;
use self::workbench::Workbench;
use crate::files::Files;
use crate::journal::Journal;
use crate::rules::{RANDOM_BOT, Rules};
use crate::{Answer, Options, policy};

pub(crate) fn sweep(files: &Files, over: &Over, options: &Options) -> Result<Answer<Sweep>, Failure> {
    if files.is_workbook() {
        return cells::sweep(files, over, options);
    }
    let started = std::time::Instant::now();
    let rules = Rules::for_study(files, options)?;
    crate::simulator::refuse_lack(&rules, options)?;
    let is_simulated = options.outside.simulator.is_some();
    let (mut has_choices, mut why_played) = (has_choices(&rules.program), None);
    let axes = axes(files, &rules, over, options, &mut |program| {
        has_choices |= self::has_choices(&program.program);
        why_played = why_played.take().or_else(|| policy::check_defined(program).err().map(first_message));
    })?;
    let mut method = match &why_played {
        _ if is_simulated => SweepMethod::Playtest,
        _ if !has_choices => SweepMethod::Odds,
        None if options.bots.is_empty() => SweepMethod::Solve,
        _ => SweepMethod::Playtest,
    };
    if method != SweepMethod::Solve && rules.program.measures().is_empty() {
        let refusal =
            Diagnostic::unplaced("this model has no `measure`, so there is nothing to follow from point to point");
        return Err(rules.failure(refusal.hint("add one, as in `measure damage = 2d6`")).into_refusal());
    }
    let journal = Journal::open(files, options, "sweep", &format!("{:?}", (&over.paths, &over.watch, options.games)))?;
    let mut warnings = Vec::new();
    let mut sweep = build!(Sweep {
        setup: build!(Setup { bots: options.bots.clone(), ..rules.setup.clone() }),
        method,
        why_played: None,
        minimizes: rules.program.goal.minimize,
        watch: over.watch.clone(),
        axes,
        points: Vec::new(),
        flips: Vec::new(),
        numbers: Vec::new(),
        options: Vec::new(),
        is_finished: true,
    });
    let outcome = loop {
        let bench = Workbench::new(files, options, (method, over.watch.as_deref()), &journal, started);
        let outcome = match &sweep.axes[..] {
            [] => survey::survey(&bench, &rules, &mut sweep),
            axes => points_and_flips(&bench, axes).map(|found| (sweep.points, sweep.flips) = found),
        };
        match outcome {
            // Whether two players are opposed shows only in play.
            Err(failure) if method == SweepMethod::Solve && policy::is_undefined(&failure) => {
                (method, why_played) = (SweepMethod::Playtest, Some(first_message(failure)));
            }
            outcome => {
                sweep.is_finished = bench.finish(&mut warnings);
                break outcome;
            }
        }
    };
    journal.close(sweep.is_finished || outcome.is_err(), &mut warnings);
    outcome?;
    if method == SweepMethod::Playtest && options.bots.is_empty() && !is_simulated {
        (sweep.why_played, sweep.setup.bots) = (why_played, vec![RANDOM_BOT.into()]);
    }
    sweep.is_finished &= sweep.points.iter().all(|point| point.status != PointStatus::NotReached);
    Ok(rules.answer(build!(Sweep { method, ..sweep }), warnings))
}

fn has_choices(program: &Program) -> bool {
    program.sites.iter().any(|site| matches!(site.kind, SiteKind::Choice { .. }))
}

fn first_message(failure: Failure) -> String {
    failure.diagnostics.into_iter().next().map(|diagnostic| diagnostic.message).unwrap_or_default()
}

/// Compiles the model at the ends of each axis, and at every value of a short one, so that a slip is found at once.
/// `see` is shown each of those, or the model as it stands if there is no axis.
fn axes(
    files: &Files,
    rules: &Rules,
    over: &Over,
    options: &Options,
    see: &mut dyn FnMut(&Rules),
) -> Result<Vec<Axis>, Failure> {
    const SHORT: usize = 50;
    match &over.paths[..] {
        [] => see(rules),
        [(one, _), (other, _)] if one == other => {
            return Err(Diagnostic::unplaced(format!("`{one}` is swept twice")).into());
        }
        [_] | [_, _] => {}
        _ => {
            return Err(Diagnostic::unplaced("a sweep goes over one path or two")
                .hint("fix the others with `--set`")
                .into());
        }
    }
    let (mut axes, mut is_watch_found) = (Vec::new(), false);
    for (path, written) in &over.paths {
        let with = |value: &str| options.clone().set(path, value);
        let parameter = |rules: &Rules| rules.study.parameters.iter().find(|own| own.path == *path).cloned();
        let is_real =
            parameter(rules).map_or_else(|| Rules::compile(files, &with("0.5")).is_ok(), |own| own.ty == Type::Real);
        let members = parameter(rules).and_then(|own| every_member(&rules.program, &own.ty, written));
        let mut axis = request::axis(path, members.as_ref().unwrap_or(written), is_real)?;
        let count = axis.values.len();
        for (at, value) in axis.values.iter_mut().enumerate() {
            let is_number = matches!(value, Value::Whole(_) | Value::Real(_));
            if count <= SHORT || at == 0 || at + 1 == count || !is_number {
                let set = vec![(path.clone(), value.clone())];
                let own = Rules::for_study(files, &with(&setting_text(value))).map_err(measuring::at(&set))?;
                see(&own);
                is_watch_found |= over.watch.as_ref().is_some_and(|watch| watched(&own.program, watch).is_some());
                *value = parameter(&own).filter(|_| !is_number).map_or(value.clone(), |own| own.value);
            }
        }
        axes.push(axis);
    }
    if axes.iter().map(|axis| axis.values.len()).product::<usize>() > request::MOST_POINTS {
        let refusal = Diagnostic::unplaced(format!("cannot sweep both: {}", request::too_many()));
        return Err(refusal.hint("give a step, as in `0..100:10`").into());
    }
    match &over.watch {
        Some(watch) if !is_watch_found && watched(&rules.program, watch).is_none() => {
            let measures = rules.program.measures();
            let hint = match measures.is_empty() {
                true => "declare it in the model, as in `measure order = order`".to_string(),
                false => format!("its measures are {}", listing(measures.iter().copied())),
            };
            let mistake = Diagnostic::unplaced(format!("cannot watch `{watch}`: the model has no such measure"));
            Err(mistake.hint(hint).suggest(watch, measures).into())
        }
        _ => Ok(axes),
    }
}

/// The measure that is watched, and those of its columns that are.
fn watched<'p>(program: &'p Program, watch: &str) -> Option<(&'p str, Vec<Column>)> {
    let measure = program.measures().into_iter().find(|measure| is_part(watch, measure))?;
    let mut columns = program.asking(measure)?.1;
    columns.retain(|column| is_part(&column.name, watch));
    (!columns.is_empty()).then_some((measure, columns))
}

/// Whether a name is the other, or an entry of it such as `army[horse]`.
fn is_part(name: &str, whole: &str) -> bool {
    name.strip_prefix(whole).is_some_and(|rest| rest.is_empty() || rest.starts_with(['[', '.']))
}

/// The name of a parameter's type stands for the list of its members.
fn every_member(program: &Program, ty: &Type, written: &str) -> Option<String> {
    let Type::Member(family) = ty else { return None };
    let family = Some(&program.families[family.index as usize]).filter(|family| family.name == written)?;
    let texts: Vec<String> = family.members.iter().map(|member| setting_text(&Value::Member(member.clone()))).collect();
    let in_brackets = |text: &String| if text.contains(',') { format!("({text})") } else { text.clone() };
    Some(texts.iter().map(in_brackets).collect::<Vec<_>>().join(","))
}
