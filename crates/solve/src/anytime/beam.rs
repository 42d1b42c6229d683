//! Beam search: the search by layers, keeping only the most promising positions of each.
//!
//! Each beam is wider than the last of its kind (Zhang, "Complete Anytime Beam Search", 1998). One kind ranks by gain
//! so far. The other ranks by rollouts, which can see the worth of an investment, at the cost of a narrower beam.

use minmaxer_game::{LONGEST_PLAY, Purpose, Random};
use rayon::prelude::*;

use super::habit::Habit;
use super::patience::Patience;
use super::ranking::{Rank, Ranked, Rollouts, Tail};
use crate::layers::{Layers, Stage};
use crate::rules::{Rules, beats, compare, keep_better};
use crate::task::Manner;
use crate::{Plan, Trouble};

/// Choosing among the successors of a wider beam would delay a stop.
const WIDEST: usize = 1 << 17;
/// The steps that the rollouts of one task may take.
const TASK_STEPS: usize = 1 << 12;

pub struct Beams<'a> {
    pub rules: Rules<'a>,
    random: Random,
    memory: usize,
    /// By gain so far, and by rollouts.
    kinds: [Kind; 2],
    beam: Option<Beam>,
    patience: Patience,
    /// The habit whose rollouts led a beam to the best results, and those results.
    favorite: Option<(Habit, Vec<f64>)>,
    /// The steps allowed so far. What a turn leaves over is kept, since a rollout cannot pause.
    allowed: u64,
    /// A plan that beats the best known at the start of the turn.
    pub found: Option<Plan>,
}

#[derive(Clone, Copy)]
struct Kind {
    width: usize,
    widest: usize,
    steps: u64,
}

struct Beam {
    layers: Layers,
    width: usize,
    /// That of the rollouts, if it has them.
    habit: Option<Habit>,
    /// Those of the next layer so far, once it is merged.
    ranks: Option<Vec<Rank>>,
    seed: u64,
    started_at: u64,
}

impl<'a> Beams<'a> {
    pub fn new(rules: Rules<'a>, seed: u64, memory: usize) -> Self {
        Beams {
            rules,
            random: Random::new(seed, Purpose::Search),
            memory,
            kinds: [Kind { width: 1, widest: WIDEST, steps: 0 }; 2],
            beam: None,
            patience: Patience::new(LONGEST_PLAY),
            favorite: None,
            allowed: 0,
            found: None,
        }
    }

    /// Over all turns, takes about as many steps as it was allowed.
    pub fn advance(&mut self, allowance: u64, best: Option<&Plan>) -> Result<(), Trouble> {
        self.allowed += allowance;
        // A beam that runs out of memory at once takes no steps.
        let mut beams_left = 64;
        while self.rules.steps() < self.allowed && beams_left > 0 && !self.rules.stopped() {
            let mut beam = self.beam.take().unwrap_or_else(|| self.begin());
            let deepest = self.patience.choices(best);
            let mut stage = Stage::Merged;
            if beam.ranks.is_none() {
                stage = beam.layers.advance(&self.rules, self.allowed - self.rules.steps())?;
                beam.ranks = (stage == Stage::Merged).then(Vec::new);
            }
            let is_too_deep = beam.layers.depth() + 1 >= deepest;
            if stage == Stage::OutOfMemory || (stage == Stage::Merged && (beam.layers.next.len() == 0 || is_too_deep)) {
                if is_too_deep {
                    self.patience.double();
                }
                self.finish(beam, stage, best)?;
                beams_left -= 1;
                continue;
            }
            let is_waiting = stage == Stage::Merged && !self.thin(&mut beam, deepest, best)?;
            self.beam = Some(beam);
            if is_waiting {
                break;
            }
        }
        Ok(())
    }

    /// The kind that has had fewer steps goes next.
    fn begin(&mut self) -> Beam {
        let has_rollouts = self.kinds[1].steps < self.kinds[0].steps;
        let width = self.kinds[usize::from(has_rollouts)].width;
        let manner = Manner::Sample { most: width.clamp(32, 256) as u64, seed: self.random.bits() };
        let favorite = self.favorite.as_ref().filter(|_| self.random.index(2) == 0);
        Beam {
            // The rest is for the ranks.
            layers: Layers::new(&self.rules, self.memory / 2, manner),
            width,
            habit: has_rollouts.then(|| favorite.map_or_else(|| Habit::draw(&mut self.random), |favorite| favorite.0)),
            ranks: None,
            seed: self.random.bits(),
            started_at: self.rules.steps(),
        }
    }

    fn finish(&mut self, mut beam: Beam, stage: Stage, best: Option<&Plan>) -> Result<(), Trouble> {
        if beam.layers.ending.as_ref().is_some_and(|ending| beats(&ending.results, best)) {
            keep_better(&mut self.found, beam.layers.plan(&self.rules)?.as_ref());
        }
        if let (Some(habit), Some(ending)) = (beam.habit, beam.layers.ending)
            && self.favorite.as_ref().is_none_or(|favorite| compare(&ending.results, &favorite.1).is_gt())
        {
            self.favorite = Some((habit, ending.results));
        }
        let kind = &mut self.kinds[usize::from(beam.habit.is_some())];
        kind.steps += self.rules.steps() - beam.started_at + 1;
        if stage == Stage::OutOfMemory {
            kind.widest = (beam.width / 2).max(1);
        }
        // Rollouts widen slowly, so that many habits get a try.
        let wider = if beam.habit.is_some() { beam.width + beam.width.div_ceil(4) } else { 3 * beam.width };
        kind.width = wider.min(kind.widest);
        Ok(())
    }

    /// Ranks the merged layer, keeps the best of it and descends. Returns false if it must wait for more steps.
    fn thin(&mut self, beam: &mut Beam, deepest: usize, best: Option<&Plan>) -> Result<bool, Trouble> {
        let (count, layers) = (beam.layers.next.len(), &mut beam.layers);
        if count > beam.width {
            let ranks = beam.ranks.get_or_insert_default();
            ranks.reserve_exact(count - ranks.len());
            if let Some(habit) = beam.habit {
                let rollouts = Rollouts { habit, seed: beam.seed, most_steps: deepest - layers.depth() - 1 };
                while ranks.len() < count {
                    if !self.roll_out(layers, rollouts, ranks, best)? {
                        return Ok(false);
                    }
                }
            } else {
                let places = (0..count).map(|number| (number, layers.next.find(number)));
                ranks.extend(places.map(|(number, (block, index))| Rank::new(block.results(index), number, beam.seed)));
            }
            let mut kept = vec![false; count];
            let (chosen, ..) = ranks.select_nth_unstable_by(beam.width, Rank::best_first);
            chosen.iter().for_each(|rank| kept[rank.number as usize] = true);
            layers.retain(&self.rules, |number| kept[number]);
        }
        if self.rules.stopped() {
            return Ok(false);
        }
        layers.descend(&self.rules);
        (beam.ranks, beam.seed) = (None, self.random.bits());
        Ok(true)
    }

    /// Ranks as many more positions as the steps allow. Returns false if that is none.
    fn roll_out(
        &mut self,
        layers: &Layers,
        rollouts: Rollouts,
        ranks: &mut Vec<Rank>,
        best: Option<&Plan>,
    ) -> Result<bool, Trouble> {
        let rules = &self.rules;
        let affordable = self.allowed.saturating_sub(rules.steps()) as usize / rollouts.most_steps;
        let (start, end) = (ranks.len(), layers.next.len().min(ranks.len() + affordable));
        let each = TASK_STEPS.div_ceil(rollouts.most_steps);
        let rank = |first: usize| rollouts.rank(rules, &layers.next, first..end.min(first + each));
        let parts: Vec<Ranked> = match end - start {
            0 => return Ok(false),
            count if count <= each => vec![rank(start)],
            _ => (start..end).into_par_iter().step_by(each).map(rank).collect(),
        };
        let whole = |tail: Tail| -> Result<Vec<_>, Trouble> {
            Ok([rules.follow(&layers.trace_next(tail.number))?.branches, tail.branches].concat())
        };
        for part in parts {
            if let Some((tail, snag)) = part.snag {
                return Err(snag.after(whole(tail)?));
            }
            if let Some((tail, results)) = part.best.filter(|(_, results)| beats(results, self.found.as_ref().or(best)))
            {
                self.found = Some(Plan { branches: whole(tail)?, results });
            }
            ranks.extend(part.ranks);
        }
        Ok(!rules.stopped())
    }
}
