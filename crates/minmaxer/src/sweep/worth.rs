//! What each option is worth: how play goes with it forbidden.

use std::collections::{BTreeMap, BTreeSet};

use minmaxer_answers::{Failure, Named, OptionWorth, Point, SweepMethod, Value, build};
use minmaxer_game::{Purpose, Random};
use minmaxer_ir::SiteKind;
use minmaxer_study::{Found, changes};

use super::measuring::Plan;
use super::workbench::{Task, Workbench};
use crate::play::{Playing, retrace};
use crate::rewriting::{Forbidden, MOST_NUMBERED_OPTIONS, listed_options};
use crate::rules::{Rules, warning};

const MOST_OPTIONS: usize = 200;
/// So many random plays, of at most so many steps, show which whole numbers a choice offers.
const SCOUTING_PLAYS: u64 = 20;
const SCOUTING_STEPS: usize = 1_000;

pub(super) fn options(bench: &Workbench<'_>, rules: &Rules, base: &Found<Plan>) -> Result<Vec<OptionWorth>, Failure> {
    let mut options = listed_options(&rules.program);
    for option in offered_wholes(rules) {
        options.extend((!options.contains(&option)).then_some(option));
    }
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
        Some(build!(OptionWorth {
            decision: named.0,
            option: named.1,
            changes: changes(&base.point, &without),
            without
        }))
    };
    Ok(options.clone().into_iter().filter_map(worth).collect())
}

/// Of each decision that offers only a few. A `where` or a list keeps those from being known before play.
fn offered_wholes(rules: &Rules) -> Vec<Named> {
    let mut offered: BTreeMap<&str, BTreeSet<i64>> = BTreeMap::new();
    for seed in 0..SCOUTING_PLAYS {
        let (mut playing, mut random) = (Playing::new(rules, rules.setup.clone()), Random::new(seed, Purpose::Search));
        for _ in 0..SCOUTING_STEPS {
            let Some(ask) = playing.advance().ok().flatten().filter(|_| playing.branches.count() > 0) else { break };
            let branch = playing.branches.any_outcome(&mut random);
            if let SiteKind::Choice { name, .. } = &ask.site.kind
                && let Some(Value::Whole(_)) = playing.value_of(&ask, branch)
            {
                let codes = playing.branches.iter().take(MOST_NUMBERED_OPTIONS as usize + 1);
                offered.entry(name).or_default().extend(codes.map(|code| code.0));
            }
            playing.take(ask, branch);
        }
    }
    offered.retain(|_, codes| codes.len() <= MOST_NUMBERED_OPTIONS as usize);
    let named = |(name, codes): (&str, BTreeSet<i64>)| {
        Vec::from_iter(codes.into_iter().map(|code| (name.to_string(), Value::Whole(code))))
    };
    offered.into_iter().flat_map(named).collect()
}
