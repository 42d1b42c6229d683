//! Replays what a search found in the interpreter, on the whole model. All that an answer shows comes from there.

use minmaxer_answers::{BestPlay, Ending, Growth, Limit, Ties, Verdict};
use minmaxer_game::Branch;
use minmaxer_solve::{self as search, Finding, Plan, Trouble};

use super::scoring::Scoring;
use super::untaken::Offers;
use crate::engine::Setback;
use crate::play::{Ask, Playing};
use crate::rules::Rules;

/// `stopped` is what to blame if the search was told to stop.
pub(super) fn verdict(
    rules: &Rules,
    scoring: Scoring<'_>,
    finding: Finding,
    stopped: Limit,
) -> Result<Verdict, Setback> {
    Ok(match finding {
        Finding::Proven { plan, tied } => {
            let ties = tied.map_or(Ties::Unknown, |tied| if tied { Ties::Tied } else { Ties::Unique });
            Verdict::Proven(best_play(rules, scoring, &plan, ties)?)
        }
        Finding::Unproven { best, limit, growth } => {
            let limit = match limit {
                search::Limit::Stopped => stopped,
                search::Limit::Work => Limit::Work,
                search::Limit::Memory => Limit::Memory,
                search::Limit::Continuous => Limit::Continuous,
                search::Limit::Length => Limit::Length,
            };
            let growth = growth.into_iter().map(|grown| Growth { variable: grown.variable, values: grown.values });
            let growth = growth.collect();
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
            let repeated = playing.play.plan().skip(lead.len());
            Verdict::Unbounded { repeated: repeated.map(|(name, option)| (name.to_string(), option.clone())).collect() }
        }
    })
}

pub(super) fn trouble(rules: &Rules, trouble: Trouble) -> Setback {
    match trouble {
        Trouble::Luck { site, .. } => super::luck(rules, site).into(),
        Trouble::Fault { fault, path } => Setback::of_fault(fault, || retrace(rules, &path, |_, _| {}).map(|_| ())),
    }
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
    Ok(BestPlay { terms, minimizes: rules.program.goal.minimize, untaken: offers.untaken(&play), play, ties })
}

/// Takes each branch, showing its choice to `see`, and plays on to the next pause. Also says whether play is over.
fn retrace<'r>(
    rules: &'r Rules,
    path: &[Branch],
    mut see: impl FnMut(&mut Playing<'r>, &Ask<'r>),
) -> Result<(Playing<'r>, bool), Setback> {
    let mut playing = Playing::new(rules, rules.setup.clone());
    for &branch in path {
        let Some(ask) = playing.advance()?.filter(|_| playing.branches.contains(branch)) else {
            return Err(Setback::Differs("the search takes an option that the interpreter does not offer".into()));
        };
        see(&mut playing, &ask);
        playing.take(ask, branch);
    }
    let is_over = playing.advance()?.is_none();
    Ok((playing, is_over))
}
