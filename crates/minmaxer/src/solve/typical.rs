//! One play under a policy, in the interpreter, with its opening choice laid open.

use minmaxer_answers::{Ending, Event, Opening, Play, Setup, Weighing, build};
use minmaxer_game::Policy;
use minmaxer_ir::SiteKind;
use minmaxer_playtest::Dice;

use super::scoring::Scoring;
use crate::engine::Setback;
use crate::play::{Ask, Playing};
use crate::policy::{Guided, astray, share};
use crate::rules::Rules;

/// The opening shows no more options than this, the best first if some are left out.
const MOST_WEIGHED: usize = 200;

pub(super) struct Typical {
    pub play: Play,
    pub opening: Option<Opening>,
    pub is_certain: bool,
}

pub(super) fn typical(rules: &Rules, policy: &dyn Policy, seed: u64) -> Result<Typical, Setback> {
    let (mut playing, mut dice) = (Playing::new(rules, build!(Setup { seed, ..rules.setup.clone() })), Dice::new(seed));
    let (mut guided, mut opening, mut is_certain) = (Guided::start(policy).map_err(astray)?, None, true);
    while let Some(ask) = playing.advance()? {
        let branch = if let SiteKind::Choice { .. } = ask.site.kind {
            let taken = guided.takes().map_err(astray)?;
            if taken.count() == 0 {
                return Err(Setback::Differs("the policy has no option where the interpreter has".into()));
            }
            if opening.is_none() && playing.branches.count() > 1 {
                opening = Some(opening_of(rules, policy, &guided, &mut playing, &ask)?);
            }
            is_certain &= taken.count() == 1;
            dice.choose(&taken)
        } else {
            is_certain &= playing.branches.count() == 1;
            dice.roll(&playing.branches, false)
        };
        if !playing.branches.contains(branch) {
            return Err(Setback::Differs("the policy takes an option that the interpreter does not offer".into()));
        }
        playing.take(ask, branch);
        if let Err(fault) = guided.step(branch) {
            return Err(Setback::of_fault(fault, || Ok(playing.advance().map(drop)?)));
        }
    }
    let own = guided.gains.len() / rules.program.players.max(1);
    let found = Scoring::means(rules, &guided.gains[..own]);
    let agrees = found
        .iter()
        .zip(&playing.terms)
        .all(|(found, term)| term.number().is_some_and(|term| minmaxer_game::compare_reals(*found, term).is_eq()));
    if playing.play.ending == Ending::Finished && !(guided.is_over && agrees) {
        return Err(Setback::Differs(format!(
            "the search scores a play {found:?}, and the interpreter {:?}",
            playing.terms
        )));
    }
    Ok(Typical { play: playing.play, opening, is_certain })
}

fn opening_of<'r>(
    rules: &Rules,
    policy: &dyn Policy,
    guided: &Guided<'_>,
    playing: &mut Playing<'r>,
    ask: &Ask<'r>,
) -> Result<Opening, Setback> {
    let (taken, mut worths) = (guided.takes().map_err(astray)?, policy.worth(&guided.at).map_err(astray)?);
    if worths.len() > MOST_WEIGHED {
        let sign = if ask.seat == 1 { -1.0 } else { 1.0 };
        let rank = |(branch, worth): &(_, Option<Vec<f64>>)| match worth.as_ref().and_then(|worth| worth.first()) {
            _ if taken.contains(*branch) => f64::NEG_INFINITY,
            worth => worth.map_or(f64::INFINITY, |worth| sign * worth),
        };
        worths.sort_by(|one, other| rank(one).total_cmp(&rank(other)));
        worths.truncate(MOST_WEIGHED);
    }
    let weighing = |(branch, worth): (_, Option<Vec<f64>>)| {
        let results = worth.and_then(|worth| Some([worth.first()? + guided.gains.first()?]));
        let score = results.map(|results| Scoring::means(rules, &results)[0]);
        Some(build!(Weighing { option: playing.value_of(ask, branch)?, share: share(&taken, branch), score }))
    };
    let options = worths.into_iter().filter_map(weighing).collect();
    let after = playing.play.events.iter().filter(|event| matches!(event, Event::Luck { .. })).cloned().collect();
    Ok(build!(Opening {
        decision: ask.name.clone(),
        seat: ask.seat,
        after,
        is_all_seen: !rules.program.has_secrets,
        options
    }))
}
