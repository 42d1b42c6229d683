//! A sweep with no path: how much each number of the model matters, and what each option is worth.

use minmaxer_answers::{Failure, Named, OptionWorth, Point, PointStatus, Sweep, SweepMethod, Value};
use minmaxer_ir::study::{Parameter, setting_text};
use minmaxer_ir::{Program, Type};
use minmaxer_study::{Bench, Found, Number, changes, sensitivities};

use super::measuring::Plan;
use super::workbench::{Task, Workbench};
use crate::Options;
use crate::play::retrace;
use crate::rewriting::{Forbidden, listed_options};
use crate::rules::{Rules, warning};

/// A value that the survey picks may make the model far larger. A plan there gets so many times the steps of the
/// model as it stands, and at least so many.
const WORK_TIMES: u64 = 12;
const LEAST_WORK: u64 = 20_000_000;
const MOST_NUMBERS: usize = 1_000;
const MOST_OPTIONS: usize = 200;

/// The rules are compiled for study.
pub(super) fn survey(bench: &Workbench<'_>, rules: &Rules, sweep: &mut Sweep) -> Result<(), Failure> {
    let numbers = numbers(bench, rules)?;
    let base = bench.measure(&[Vec::new()])?.remove(0);
    let most_work = base.plan.steps.saturating_mul(if base.point.status.is_sure() { WORK_TIMES } else { 1 });
    _ = bench.probing.set(base.plan.branches.as_ref().map(|_| most_work.max(LEAST_WORK)));
    sweep.points = vec![base.point.clone()];
    let leading = sweep.leading_measure().map(String::from);
    sweep.options = options(bench, rules, &base)?;
    let effect = |worth: &OptionWorth| {
        let change = worth.changes.iter().find(|change| Some(&change.name) == leading.as_ref());
        let otherwise = if worth.without.status == PointStatus::Infeasible { f64::INFINITY } else { -1.0 };
        change.and_then(|change| change.value.number()).map_or(otherwise, f64::abs)
    };
    sweep.options.sort_by(|one, other| effect(other).total_cmp(&effect(one)));
    sweep.numbers = sensitivities(bench, &base, &numbers, leading.as_deref())?;
    Ok(())
}

fn numbers(bench: &Workbench<'_>, rules: &Rules) -> Result<Vec<Number>, Failure> {
    let all = Vec::from_iter(rules.study.parameters.iter().filter(|own| matches!(own.ty, Type::Whole | Type::Real)));
    if all.len() > MOST_NUMBERS {
        let message =
            format!("this model has {} numbers, and a sweep of them all takes at most {MOST_NUMBERS}", all.len());
        let refusal =
            minmaxer_answers::Diagnostic::unplaced(message).hint("name a path, as in `Unit.archer.cost=1..9`");
        return Err(rules.failure(refusal).into_refusal());
    }
    let rulebook = |options: &Options| Rules::compile(bench.files, options).map(|rules| meaning(&rules.program));
    let own_rulebook = rulebook(bench.options)?;
    let size_of = |parameter: &Parameter| parameter.value.number().map_or(0.0, f64::abs);
    let column = |parameter: &Parameter| {
        let (table, rest) = parameter.path.split_once(['.', '['])?;
        Some((table.to_string(), rest.rsplit_once('.')?.1.to_string()))
    };
    let number = |parameter: &&Parameter| {
        let alike = || all.iter().filter(|other| column(parameter).is_some() && column(other) == column(parameter));
        let sizes = [size_of(parameter), alike().map(|other| size_of(other)).fold(0.0, f64::max), 1.0];
        let size = sizes.into_iter().find(|&size| size > 0.0).unwrap_or(1.0);
        let value = parameter.value.number().unwrap_or(0.0);
        let differs = |other: f64| {
            let options = bench.options.clone().set(&parameter.path, setting_text(&Value::Real(other)));
            rulebook(&options).ok().is_none_or(|other| other != own_rulebook)
        };
        let is_percent = |own: &Parameter| rules.sources.text(own.span).trim_end_matches(['"', ' ']).ends_with('%');
        Number {
            path: parameter.path.clone(),
            value: parameter.value.clone(),
            is_percent: is_percent(parameter) || (value == 0.0 && alike().any(|other| is_percent(other))),
            is_read: [value + size, value - size, value + 1.0, value - 1.0].into_iter().any(differs),
            size,
        }
    };
    Ok(all.iter().map(number).collect())
}

/// Equal for programs that play alike.
fn meaning(program: &Program) -> String {
    format!("{:?}", (&program.body, &program.slots, &program.events, program.players))
}

fn options(bench: &Workbench<'_>, rules: &Rules, base: &Found<Plan>) -> Result<Vec<OptionWorth>, Failure> {
    let mut options = listed_options(&rules.program);
    let plan = base.plan.branches.as_ref().and_then(|branches| retrace(rules, branches, |_, _| {}).ok());
    let plan: Option<Vec<Named>> =
        plan.map(|(playing, _)| playing.play.plan().map(|(name, option)| (name.to_string(), option.clone())).collect());
    // Of a decision with keys, such as `take[item]`, what matters is each option that the plan takes.
    let without_keys = |decision: &str| decision.split(['[', ']']).step_by(2).collect::<String>();
    let keyed = Vec::from_iter(plan.iter().flatten().filter(|(decision, _)| decision.contains('[')));
    let is_wanted = |(decision, option): &&Named| {
        *option != Value::Truth(false) && options.contains(&(without_keys(decision), option.clone()))
    };
    let taken: Vec<Named> = keyed.iter().copied().filter(is_wanted).cloned().collect();
    options.retain(|(name, _)| keyed.iter().all(|(decision, _)| without_keys(decision) != *name));
    taken.into_iter().for_each(|option| options.extend((!options.contains(&option)).then_some(option)));
    if options.len() > MOST_OPTIONS {
        bench.warn([warning(format!(
            "only the first {MOST_OPTIONS} of the model's {} options were tried",
            options.len()
        ))]);
        options.truncate(MOST_OPTIONS);
    }
    // The best plan is still best without an option that it never takes.
    let is_idle = |option: &Named| plan.as_ref().is_some_and(|plan| !plan.contains(option));
    let is_for_first_seat = bench.method == SweepMethod::Solve && rules.program.players > 1;
    let task = |(decision, option): &Named| Task {
        setting: Vec::new(),
        forbidden: Some(Forbidden { decision: decision.clone(), option: option.clone(), is_for_first_seat }),
    };
    let mut found = bench.run(&Vec::from_iter(options.iter().filter(|option| !is_idle(option)).map(task)))?.into_iter();
    let worth = |named: Named| {
        let without: Point = if is_idle(&named) { base.point.clone() } else { found.next()?.point };
        Some(OptionWorth { decision: named.0, option: named.1, changes: changes(&base.point, &without), without })
    };
    Ok(options.clone().into_iter().filter_map(worth).collect())
}
