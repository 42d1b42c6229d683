//! Rounds of regression. Each plays few games on each of many settings around a center, fits a model of every term to all
//! the games nearby, and moves the center to the model's best. Every game so tells of every axis, where measuring one
//! neighbor at a time tells of one (Coulom, "CLOP: confident local optimization for noisy black-box parameter tuning",
//! 2011; Chang, Hong and Wan, "Stochastic trust-region response-surface method", 2013).

use super::region::Region;
use super::{Seen, Share};
use crate::evolving::{best_in, near};
use crate::ledger::Ledger;
use crate::ranking::{Aim, Rank, Ranker, sizes};
use crate::surface::{Features, Row, Surface};
use crate::{Estimate, Formulas, SURE, Sample, Setting, Stopped, Trial};

const ROUNDS: usize = 16;
/// The fewest games for one setting.
const LEAST_GAMES: u64 = 4;
/// A setting is avoided where more than this share of those like it failed.
const MOST_FAILING: f64 = 0.3;
/// How many standard errors of the last measurement it is worth to leave everything as it was.
const THRIFT: f64 = 0.7;

pub(super) struct Approach<'a, 'b> {
    pub ledger: &'a mut Ledger<'b>,
    pub seen: &'a mut Vec<Seen>,
    pub aim: Aim,
    pub share: Share,
    pub region: Region,
}

/// What is believed of the settings in a region.
pub(super) struct Belief {
    pub formulas: Box<dyn Formulas>,
    pub surface: Surface,
    /// Of how often settings fail, where any nearby has.
    pub failing: Option<Surface>,
    pub sizes: Vec<f64>,
}

impl<'a, 'b> Approach<'a, 'b> {
    pub fn new(ledger: &'a mut Ledger<'b>, seen: &'a mut Vec<Seen>, aim: Aim, share: Share) -> Self {
        let region = Region::whole(&ledger.problem.space);
        Approach { ledger, seen, aim, share, region }
    }

    /// Gives whether the last rounds still gained more than noise.
    pub fn run(&mut self) -> Result<bool, Stopped> {
        let (space, games) = (&self.ledger.problem.space, self.share.games - self.homing_games());
        let rounds = ROUNDS.min((games / (20 * LEAST_GAMES)) as usize).max(1);
        let places: f64 =
            space.axes.iter().map(|axis| if axis.kind == crate::Kind::Member { axis.width() } else { 1.0 }).sum();
        let pairs = (10 + 5 * places as usize).min(self.share.settings / rounds / 2).max(3) as u64;
        let (mut centers, mut is_improving) = (vec![self.region.center.clone()], false);
        for round in 0..rounds {
            // The last round has four times the games of the first, since it is nearest to the answer.
            let progress = round as f64 / (rounds - 1).max(1) as f64;
            let own = (games as f64 * (1.0 + 3.0 * progress) / (2.5 * rounds as f64)) as u64;
            let pairs = pairs.min(own / (2 * LEAST_GAMES + 2)).max(1);
            let each = own / (2 * pairs + pairs.div_ceil(10));
            self.sample(pairs as usize, each, round == 0 || self.seen.iter().all(|seen| seen.sample.is_none()))?;
            let Some(belief) = self.believe(&[]) else { continue };
            let proposal = self.propose(&belief, 0.0);
            self.ledger.step(&proposal, self.ranker(&belief).targets(&proposal, &belief.surface.predict(&proposal)));
            let tried = self.try_out(&proposal, each * pairs.div_ceil(10))?;
            let better = self.clearly_better(&belief, &tried, self.seen.iter()).map(|seen| seen.setting.clone());
            let value = |setting: &Setting| self.ranker(&belief).value(setting, &belief.surface.predict(setting));
            // The model flatters its own best, so it is asked about two earlier centers.
            let gain = value(&centers[centers.len().saturating_sub(4)]) - value(&self.region.center);
            is_improving = gain > SURE * self.final_stderr(&belief) && self.ledger.problem.targets > 0;
            let was_right = better.is_none();
            self.region.follow(space, better.unwrap_or(proposal), &belief.surface, was_right, progress);
            centers.push(self.region.center.clone());
        }
        Ok(is_improving)
    }

    fn sample(&mut self, pairs: usize, each: u64, is_everywhere: bool) -> Result<(), Stopped> {
        let (space, random) = (&self.ledger.problem.space, &mut self.ledger.random);
        let settings: Vec<Setting> = match is_everywhere {
            true => [space.start()].into_iter().chain(space.spread(2 * pairs - 1, random)).collect(),
            false => (0..pairs).flat_map(|_| self.region.pair(space, random)).collect(),
        };
        let mut trials = Vec::new();
        for pair in settings.chunks(2) {
            let games = self.ledger.fresh_games(each);
            trials.extend(pair.iter().map(|setting| Trial {
                setting: setting.clone(),
                games: games.clone(),
                is_final: false,
            }));
        }
        let samples = self.ledger.measure(&trials)?;
        self.seen.extend(settings.into_iter().zip(samples).map(|(setting, sample)| Seen {
            setting,
            sample,
            games: each,
        }));
        Ok(())
    }

    pub fn try_out(&mut self, setting: &Setting, games: u64) -> Result<Seen, Stopped> {
        let numbers = self.ledger.fresh_games(games);
        let sample = self.ledger.compare(std::slice::from_ref(setting), numbers)?.remove(0);
        self.seen.push(Seen { setting: setting.clone(), sample, games });
        Ok(self.seen[self.seen.len() - 1].clone())
    }

    /// The `idle` axes are taken to have no effect on any term.
    pub fn believe(&self, idle: &[usize]) -> Option<Belief> {
        let space = &self.ledger.problem.space;
        let near = self.seen.iter().map(|seen| (seen, self.region.nearness(space, &seen.setting)));
        let near: Vec<(&Seen, f64)> = near.filter(|&(_, nearness)| nearness > 0.02).collect();
        let played = || near.iter().filter_map(|&(seen, nearness)| Some((seen, seen.sample.as_ref()?, nearness)));
        let formulas = self.ledger.bench.formulas(&self.region.center);
        let formulas = formulas.or_else(|| self.ledger.bench.formulas(&played().next_back()?.0.setting))?;
        let alike = || played().filter(|(_, sample, _)| sample.shape == formulas.shape());
        let sizes = sizes(alike().next_back()?.1);
        let row = |(seen, sample, nearness): (_, _, f64)| {
            let (seen, sample): (&Seen, &Sample) = (seen, sample);
            Row { setting: &seen.setting, terms: &sample.terms, games: seen.games as f64, nearness }
        };
        let features = || Features::new(space, &self.region.center, self.region.reach(), true);
        let surface = Surface::fit(space, features(), &alike().map(row).collect::<Vec<_>>(), idle, false);
        let outcomes = [0.0, 1.0].map(|failed| [Estimate::exact(failed)]);
        let failing = (played().count() < near.len()).then(|| {
            let rows = near.iter().map(|&(seen, nearness)| Row {
                setting: &seen.setting,
                terms: &outcomes[usize::from(seen.sample.is_none())],
                games: 1.0,
                nearness,
            });
            Surface::fit(space, features(), &rows.collect::<Vec<_>>(), &[], false)
        });
        Some(Belief { formulas, surface, failing, sizes })
    }

    pub fn ranker<'r>(&'r self, belief: &'r Belief) -> Ranker<'r> {
        Ranker { problem: self.ledger.problem, formulas: &*belief.formulas, aim: &self.aim, sizes: &belief.sizes }
    }

    /// The terms as the last measurement is expected to find them, with `caution` times more margin than is usual.
    pub fn expected(&self, belief: &Belief, setting: &Setting, caution: f64) -> Vec<Estimate> {
        let (last, homing) = (self.share.final_games.max(1) as f64, self.homing_step() as f64);
        let term = |(value, fit): (f64, &crate::surface::Fit)| {
            let margin = fit.spread * (SURE / last.sqrt() + (2.5 + caution) / homing.sqrt());
            Estimate { value, stderr: fit.spread / last.sqrt(), low: value - margin, high: value + margin }
        };
        belief.surface.predict(setting).into_iter().zip(&belief.surface.fits).map(term).collect()
    }

    pub fn final_stderr(&self, belief: &Belief) -> f64 {
        let sample = Sample { terms: self.expected(belief, &self.region.center, 0.0), ..Sample::default() };
        self.ranker(belief).stderr(&self.region.center, &sample)
    }

    /// The best setting within reach, by the model.
    pub fn propose(&mut self, belief: &Belief, caution: f64) -> Setting {
        let (space, center) = (&self.ledger.problem.space, &self.region.center);
        let mut random = minmaxer_game::Random::new(self.ledger.random.bits(), minmaxer_game::Purpose::Search);
        let (ranker, stderr) = (self.ranker(belief), self.final_stderr(belief));
        let price = THRIFT * stderr / space.change(center).max(0.25);
        let failed = self.seen.iter().filter(|seen| seen.sample.is_none()).map(|seen| &seen.setting);
        let failed: std::collections::BTreeSet<&Setting> = failed.collect();
        let judge = |setting: &Setting, bar: &Rank| {
            let risk = belief.failing.as_ref().map_or(0.0, |failing| failing.predict(setting)[0]);
            let rank = ranker.rank_to_beat(setting, &self.expected(belief, setting, caution), price, bar);
            match risk - MOST_FAILING / (1.0 + caution) {
                _ if failed.contains(setting) => Rank::WORST,
                excess if excess > 0.0 => Rank { shortfall: rank.shortfall + 1.0 + excess, ..rank },
                _ => rank,
            }
        };
        // An axis that nothing is seen to depend on may go back to its start from anywhere.
        let mut trusted = near(space, center, &self.region.reach());
        for (at, axis) in trusted.axes.iter_mut().enumerate() {
            if belief.surface.fits.iter().all(|fit| fit.evidence[at] == 0.0) {
                (axis.low, axis.high) = (axis.low.min(axis.start), axis.high.max(axis.start));
            }
        }
        let (mut best, rank) = best_in(&trusted, center, &judge, &mut random);
        let allowance = 0.2 * stderr / best.len() as f64;
        for at in 0..best.len() {
            let is_as_good = |other: &Setting| {
                let own = judge(other, &Rank::WORST);
                let is_near = ranker.problem.targets > 0 || own.change <= 1.02 * rank.change;
                own.shortfall <= rank.shortfall && own.value <= rank.value + allowance * (at + 1) as f64 && is_near
            };
            let is_within = |other: &Setting| (trusted.axes[at].low..=trusted.axes[at].high).contains(&other[at]);
            best = space.rounder(&best, at).into_iter().filter(is_within).find(is_as_good).unwrap_or(best);
        }
        best
    }

    /// A setting that did better than the one tried by more than luck can explain, which shows the model to be wrong.
    pub fn clearly_better<'s>(
        &self,
        belief: &Belief,
        tried: &Seen,
        among: impl Iterator<Item = &'s Seen>,
    ) -> Option<&'s Seen> {
        /// In standard errors. It is large because the luckiest of thousands is picked.
        const LUCK: f64 = 4.5;
        let ranker = self.ranker(belief);
        // With few games a setting may show no noise at all, so it is credited with that of its neighbors.
        let blurred = |seen: &Seen, sample: &Sample, stderrs: f64| {
            let term = |(term, fit): (&Estimate, &crate::surface::Fit)| {
                let stderr = term.stderr.max(fit.spread / (seen.games as f64).sqrt());
                Estimate { stderr, low: term.value - stderrs * stderr, high: term.value + stderrs * stderr, ..*term }
            };
            Sample { terms: sample.terms.iter().zip(&belief.surface.fits).map(term).collect(), ..Sample::default() }
        };
        let alike = |seen: &Seen, stderrs: f64| {
            let sample = seen.sample.as_ref().filter(|sample| sample.shape == belief.formulas.shape())?;
            Some(blurred(seen, sample, stderrs))
        };
        let mut bar = alike(tried, SURE).filter(|sample| !ranker.surely_fails(&tried.setting, &sample.terms)).map_or(
            Rank::WORST,
            |sample| {
                let value =
                    ranker.value(&tried.setting, &sample.values()) - SURE * ranker.stderr(&tried.setting, &sample);
                Rank { shortfall: 0.0, value, change: 0.5 * ranker.problem.space.change(&tried.setting) }
            },
        );
        // Slightly missing the edge of a check is no reason to go elsewhere, but failing in play is.
        if tried.sample.is_some() && bar == Rank::WORST && belief.surface.fits.iter().all(|fit| fit.misfit < 4.0) {
            return None;
        } else if tried.sample.is_some() {
            bar.shortfall = 0.0;
        }
        let mut best = None;
        for (seen, sample) in among.filter_map(|seen| Some((seen, alike(seen, SURE)?))) {
            let mut rank = ranker.rank_to_beat(&seen.setting, &sample.terms, 0.0, &bar);
            if rank.beats(&bar) {
                rank.value += LUCK * ranker.stderr(&seen.setting, &sample);
            }
            if rank.beats(&bar) && self.seen.iter().all(|other| other.sample.is_some() || other.setting != seen.setting)
            {
                (best, bar) = (Some(seen), rank);
            }
        }
        best
    }
}
