//! The end of an approach. A model that is fitted over a region is a little off at any one setting, so its best is played
//! by itself, and the model is shifted to agree, until a setting holds up.

use super::Seen;
use super::approach::{Approach, Belief};
use super::region::SHOWN;
use crate::ranking::best_of;
use crate::space::moved;
use crate::{Setting, Stopped};

/// The percentage of an approach's games for one try.
const STEP: u64 = 3;
/// How many standard errors of the last measurement it may seem to cost to leave alone the axes that show no effect.
const IDLE_COST: f64 = 3.0;

impl Approach<'_, '_> {
    fn tries(&self) -> u64 {
        if self.ledger.problem.checks > 0 { 4 } else { 2 }
    }

    pub fn homing_step(&self) -> u64 {
        (self.share.games * STEP / 100).max(1)
    }

    pub fn homing_games(&self) -> u64 {
        (self.tries() + 1) * self.homing_step()
    }

    /// The result, and its targets as the search measured them.
    pub fn home_in(&mut self) -> Result<Option<(Setting, Vec<f64>)>, Stopped> {
        let Some((mut belief, mut next)) = self.without_idle_axes()? else { return Ok(None) };
        let (mut tried, mut caution, mut has_shifted) = (Vec::<Seen>::new(), 0.0, false);
        for _ in 0..self.tries() {
            let seen = self.try_out(&next, self.homing_step())?;
            let at = tried.iter().position(|earlier| earlier.setting == next).unwrap_or(tried.len());
            match tried.get_mut(at) {
                Some(earlier) => earlier.add(seen.sample, seen.games),
                None => tried.push(seen),
            }
            let is_off = shift(&mut belief, &tried[at]);
            let rival = self.clearly_better(&belief, &tried[at], self.seen.iter()).map(|seen| seen.setting.clone());
            let holds_up = self.ranked(&tried[at]).is_some_and(|ranked| ranked.1.shortfall == 0.0);
            if holds_up && rival.is_none() && (!is_off || has_shifted) {
                let targets = self.ranker(&belief).targets(&next, &belief.surface.predict(&next));
                return Ok(Some((next, targets)));
            }
            (has_shifted, caution) = (is_off, if holds_up { caution } else { caution + 0.7 });
            next = rival.unwrap_or_else(|| self.propose(&belief, caution));
        }
        // Where every try failed in play, the games of the rounds are all that there is to go by.
        let failed = Seen { setting: next, sample: None, games: 0 };
        let last_resort = self.clearly_better(&belief, &failed, self.seen.iter());
        let best = best_of(tried.iter().filter_map(|seen| self.ranked(seen))).or_else(|| self.ranked(last_resort?));
        Ok(best.map(|best| best.0))
    }

    /// A belief in which the axes with no sign of an effect have none, and its best setting. Weak effects can add up, so
    /// where that seems to cost too much, fewer axes are left out.
    fn without_idle_axes(&mut self) -> Result<Option<(Belief, Setting)>, Stopped> {
        let inert = self.inert_axes()?;
        let Some(full) = self.believe(&inert) else { return Ok(None) };
        let best = self.propose(&full, 0.0);
        let evidence = |axis: &usize| full.surface.fits.iter().map(|fit| fit.evidence[*axis]).fold(0.0, f64::max);
        let mut idle: Vec<usize> =
            (0..best.len()).filter(|axis| self.region.shown[*axis].max(evidence(axis)) < SHOWN).collect();
        idle.retain(|axis| !inert.contains(axis));
        idle.sort_by(|a, b| evidence(a).total_cmp(&evidence(b)));
        while !idle.is_empty() {
            let Some(belief) = self.believe(&[&inert[..], &idle].concat()) else { break };
            let simpler = self.propose(&belief, 0.0);
            let value = |setting: &Setting| self.ranker(&full).value(setting, &full.surface.predict(setting));
            if value(&simpler) <= value(&best) + IDLE_COST * self.final_stderr(&full) {
                return Ok(Some((belief, simpler)));
            }
            idle.truncate(idle.len() * 2 / 3);
        }
        Ok(Some((full, best)))
    }

    /// The axes of faint effect that can go back to their start without changing any result of the same games.
    fn inert_axes(&mut self) -> Result<Vec<usize>, Stopped> {
        const LEAST_GAMES: u64 = 100;
        let (space, center) = (&self.ledger.problem.space, &self.region.center);
        let is_doubtful = |&at: &usize| self.region.shown[at] < 2.0 * SHOWN && center[at] != space.axes[at].start;
        let doubtful: Vec<usize> = (0..center.len()).filter(is_doubtful).collect();
        let each = (self.homing_step() / (doubtful.len() as u64 + 1)).min(20 * LEAST_GAMES);
        if doubtful.is_empty() || each < LEAST_GAMES {
            return Ok(Vec::new());
        }
        let back = doubtful.iter().map(|&at| moved(center, at, space.axes[at].start));
        let (settings, games): (Vec<_>, _) = (back.chain([center.clone()]).collect(), self.ledger.fresh_games(each));
        let mut samples = self.ledger.compare(&settings, games)?;
        let own = samples.pop().flatten();
        Ok(doubtful
            .into_iter()
            .zip(samples)
            .filter(|(_, sample)| own.is_some() && *sample == own)
            .map(|pair| pair.0)
            .collect())
    }

    /// By a setting's own formulas.
    fn ranked(&self, seen: &Seen) -> Option<((Setting, Vec<f64>), crate::ranking::Rank)> {
        let (sample, formulas) = (seen.sample.as_ref()?, self.ledger.bench.formulas(&seen.setting)?);
        let ranker =
            crate::ranking::Ranker { problem: self.ledger.problem, formulas: &*formulas, aim: &self.aim, sizes: &[] };
        let rank = ranker.rank(&seen.setting, &seen.with_margins(self.share.final_games, 1.5));
        rank.shortfall
            .is_finite()
            .then(|| ((seen.setting.clone(), ranker.targets(&seen.setting, &sample.values())), rank))
    }
}

/// Shifts each term by what luck cannot explain of its miss. Gives whether any was clearly off.
fn shift(belief: &mut Belief, seen: &Seen) -> bool {
    /// In standard errors.
    const CLEAR: f64 = 2.5;
    let Some(sample) = seen.sample.as_ref().filter(|sample| sample.shape == belief.formulas.shape()) else {
        return false;
    };
    let guesses = belief.surface.predict(&seen.setting);
    let misses: Vec<(f64, f64)> =
        sample.terms.iter().zip(guesses).map(|(term, guess)| (term.value - guess, term.stderr)).collect();
    let unexplained =
        |&(miss, stderr): &(f64, f64)| if miss.abs() > stderr { miss - stderr * stderr / miss } else { 0.0 };
    belief.surface.shift(misses.iter().map(unexplained));
    misses.iter().any(|&(miss, stderr)| stderr > 0.0 && miss.abs() > CLEAR * stderr)
}
