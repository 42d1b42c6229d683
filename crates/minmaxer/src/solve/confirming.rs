//! Replays what a search found in the interpreter, on the whole model. All that an answer shows comes from there.

use minmaxer_answers::{BestPlay, Ending, Growth, Limit, Ties, Verdict, build};
use minmaxer_solve::{self as search, Finding, Plan};

use super::scoring::Scoring;
use super::untaken::Offers;
use crate::engine::Setback;
use crate::limits::Alarm;
use crate::play::{Playing, retrace};
use crate::rules::Rules;

pub(super) fn verdict(
    rules: &Rules,
    scoring: Scoring<'_>,
    finding: Finding,
    alarm: &Alarm,
) -> Result<Verdict, Setback> {
    Ok(match finding {
        Finding::Proven { plan, tied } => {
            let ties = tied.map_or(Ties::Unknown, |tied| if tied { Ties::Tied } else { Ties::Unique });
            Verdict::Proven(best_play(rules, scoring, &plan, ties)?)
        }
        Finding::Unproven { best, limit, growth } => {
            let (limit, growth) = (self::limit(limit, alarm), self::growth(growth));
            match best {
                Some(plan) => {
                    Verdict::BestFound { best: best_play(rules, scoring, &plan, Ties::Unknown)?, limit, growth }
                }
                None => Verdict::NoneFound { limit, growth },
            }
        }
        Finding::Infeasible { example: None } => Verdict::Infeasible { example: None },
        Finding::Infeasible { example: Some(path) } => {
            let (playing, _) = retrace(rules, &path, |_, _| {})?;
            if !matches!(playing.play.ending, Ending::DeadEnd(_)) {
                return Err(Setback::Differs("only the search meets a dead end".into()));
            }
            Verdict::Infeasible { example: Some(playing.play) }
        }
        Finding::Unbounded { lead, round } => {
            let (playing, _) = retrace(rules, &[&lead[..], &round[..]].concat(), |_, _| {})?;
            let before = retrace(rules, &lead, |_, _| {})?.0.play.plan().count();
            let repeated = playing.play.plan().skip(before);
            Verdict::Unbounded { repeated: repeated.map(|(name, option)| (name.to_string(), option.clone())).collect() }
        }
    })
}

pub(crate) fn limit(limit: search::Limit, alarm: &Alarm) -> Limit {
    match limit {
        search::Limit::Stopped if alarm.rang_on_time() => Limit::Time,
        search::Limit::Stopped => Limit::Interrupted,
        search::Limit::Work => Limit::Work,
        search::Limit::Memory => Limit::Memory,
        search::Limit::Continuous => Limit::Continuous,
        search::Limit::Length => Limit::Length,
    }
}

pub(super) fn growth(growth: Vec<search::Growth>) -> Vec<Growth> {
    growth.into_iter().map(|grown| build!(Growth { variable: grown.variable, values: grown.values })).collect()
}

fn best_play(rules: &Rules, scoring: Scoring<'_>, plan: &Plan, ties: Ties) -> Result<BestPlay, Setback> {
    let mut offers = Offers::new(&rules.program);
    let (Playing { play, terms, .. }, is_over) =
        retrace(rules, &plan.branches, |playing, ask| offers.see(playing, ask))?;
    if !is_over || play.ending != Ending::Finished {
        return Err(Setback::Differs("the plan that the search found does not finish".into()));
    }
    if !scoring.agrees(&plan.results, &terms) {
        let found = scoring.terms(&plan.results);
        return Err(Setback::Differs(format!("the search scores its plan {found:?}, and the interpreter {terms:?}")));
    }
    Ok(build!(BestPlay { terms, minimizes: rules.program.goal.minimize, untaken: offers.untaken(&play), play, ties }))
}
