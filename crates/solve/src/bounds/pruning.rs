//! Gives the grid and the fronts their turns at a layer, and drops the positions that they rule out.

use minmaxer_game::Hope;

use super::budget::WORTH_DROPPING;
use super::diving::Dive;
use super::frontier::Frontier;
use super::fronts::Standing;
use super::outlook::{Outlook, Prospect};
use super::relaxing::{Means, Relaxation};
use super::{Bounds, Floor};
use crate::layers::Layers;
use crate::rules::{Rules, keep_better};
use crate::{Plan, Trouble};

/// So many positions show whether a layer is worth going through.
const SAMPLE: usize = 128;
/// A dive takes one part in so many of what its relaxation took.
const DIVE_PARTS: u64 = 8;

impl Bounds<'_> {
    pub(super) fn begin_relaxing(&mut self, rules: &Rules<'_>, layers: &mut Layers) {
        let (depth, gap) = (layers.depth() + 1, self.tally.most - self.floor.0);
        self.outlook.forget_before(depth);
        let (steps, is_on) = (rules.steps() - self.fronts.spent, self.bounding.bounds && layers.next.len() > 0);
        let allowance = is_on.then(|| self.budget.allow(steps, layers, &self.outlook, gap));
        if let Some(allowance) = allowance.flatten().filter(|_| self.ranged().is_some()) {
            layers.spare(allowance.memory);
            self.relaxation = Some(Relaxation::new(allowance, depth));
        }
    }

    /// Goes on with a relaxation, if one is under way, and thins the layer by the latest. Returns false until then.
    pub(super) fn advance_grid(
        &mut self,
        rules: &Rules<'_>,
        layers: &mut Layers,
        best: &mut Option<Plan>,
    ) -> Result<bool, Trouble> {
        let Some(Some(ranged)) = self.ranged.clone() else { return Ok(true) };
        let mut dive = None;
        if let Some(mut relaxation) = self.relaxation.take() {
            let before = rules.steps();
            let means = Means { rules, ranged: &*ranged, floor: self.floor, outlook: &self.outlook };
            let outlook = relaxation.advance(&means, Frontier::new(layers, &*ranged)).filter(|_| !rules.stopped());
            self.budget.spend(rules.steps() - before, &relaxation);
            if let Some(outlook) = outlook {
                (self.outlook, dive) = (outlook, Some(relaxation.spent / DIVE_PARTS));
            } else if !relaxation.has_overrun() {
                self.relaxation = Some(relaxation);
                return Ok(false);
            }
        }
        let positions = layers.next.len();
        if dive.is_some() || !self.outlook.is_blank() {
            let outlook = std::mem::replace(&mut self.outlook, Outlook::BLANK);
            let all = self.drop_hopeless(rules, layers, &outlook, dive, best)?;
            (self.outlook, self.grid_most) = (outlook, all.iter().fold(self.grid_most, |most, all| most.min(all.most)));
        }
        let kept = layers.next.len();
        if kept < positions {
            self.budget.credit(positions - kept, kept, layers.depth() + 1);
        }
        // Bounds that drop next to nothing must not be why the search runs out of memory.
        if (positions - kept) * WORTH_DROPPING < positions && layers.will_soon_be_full() {
            self.outlook = Outlook::BLANK;
            if (self.arrived - kept) * WORTH_DROPPING < self.arrived {
                self.fronts.close();
            }
        }
        Ok(true)
    }

    /// Gives the fronts their share of the work, and dives after each round. Returns false if they are due more.
    pub(super) fn advance_fronts(
        &mut self,
        rules: &Rules<'_>,
        layers: &mut Layers,
        best: &mut Option<Plan>,
    ) -> Result<bool, Trouble> {
        let standing = Standing {
            own: rules.steps() - self.budget.spent() - self.fronts.spent + layers.steps_to_next(),
            saved: self.tally.saved,
            floor: self.floor,
            length: self.budget.length,
            rival: self.grid_most,
            room: self.memory.saturating_sub(layers.bytes_in_use() + self.outlook.bytes()).min(self.memory / 4),
            is_urgent: layers.will_soon_be_full(),
        };
        let Some(ranged) = self.fronts.is_due(&standing).then(|| self.ranged()).flatten() else { return Ok(true) };
        layers.spare(self.bytes() + standing.room / 8);
        let Some((hope, work)) = self.fronts.advance(rules, Frontier::new(layers, &*ranged), &standing) else {
            return Ok(false);
        };
        self.tally.tighten(hope.or(self.floor.hope()));
        let (before, found) = (rules.steps(), self.fronts.found(&*ranged, self.floor, true));
        let dive = Dive { rules, ranged: &*ranged, prospect: &found, floor: self.floor, work: work / DIVE_PARTS };
        let is_open = self.tally.most > self.floor.0 + 0.5 * f64::from(self.bounding.is_whole);
        let path = is_open.then(|| dive.all_the_way()).flatten();
        self.fronts.spent += rules.steps() - before;
        path.map_or(Ok(()), |path| self.offer(rules, &path, best))?;
        Ok(self.bounding.is_eager)
    }

    pub(super) fn drop_by_fronts(
        &mut self,
        rules: &Rules<'_>,
        layers: &mut Layers,
        best: &mut Option<Plan>,
    ) -> Result<(), Trouble> {
        let Some(ranged) = self.fronts.has_found().then(|| self.ranged()).flatten() else { return Ok(()) };
        self.drop_hopeless(rules, layers, &self.fronts.found(&*ranged, self.floor, false), None, best).map(drop)
    }

    /// Takes note of the play that has these options.
    fn offer(&mut self, rules: &Rules<'_>, path: &[u32], best: &mut Option<Plan>) -> Result<(), Trouble> {
        let plan = rules.follow(path)?;
        self.know(&plan.results, plan.branches.len());
        keep_better(best, Some(&plan));
        Ok(())
    }

    /// Drops what a prospect rules out, if that pays, after diving for a better plan if it is given the work for that.
    /// Returns the hope of all plays, if it has looked at them.
    fn drop_hopeless(
        &mut self,
        rules: &Rules<'_>,
        layers: &mut Layers,
        prospect: &impl Prospect,
        dive: Option<u64>,
        best: &mut Option<Plan>,
    ) -> Result<Option<Hope>, Trouble> {
        let Some(Some(ranged)) = self.ranged.clone() else { return Ok(None) };
        let frontier = Frontier::new(layers, &*ranged);
        if dive.is_none() && !may_pay(prospect, self.floor, frontier) {
            return Ok(None);
        }
        let (hopes, depth) = (frontier.hopes(rules, prospect), frontier.depth);
        let all = hopes.iter().fold(self.floor.hope(), |all, &hope| all.or(hope));
        self.tally.tighten(all);
        let dive = dive.filter(|_| self.tally.most > self.floor.0 && self.tally.most < f64::INFINITY);
        let dive = dive.map(|work| Dive { rules, ranged: &*ranged, prospect, floor: self.floor, work });
        if let Some((number, rest)) = dive.and_then(|dive| dive.on_from(frontier, &hopes)) {
            self.offer(rules, &[layers.trace_next(number), rest].concat(), best)?;
        }
        let dropped = hopes.iter().filter(|&&hope| !self.floor.keeps(hope)).count();
        if dropped > 0 {
            layers.retain(rules, |number| self.floor.keeps(hopes[number]));
            self.tally.dropped += dropped as u64;
            self.tally.saved += self.budget.saving(dropped, depth);
        }
        Ok(Some(all))
    }
}

fn may_pay(prospect: &impl Prospect, floor: Floor, frontier: Frontier<'_>) -> bool {
    let sample = (0..frontier.len()).step_by((frontier.len() / SAMPLE) | 1);
    let (mut ranges, sampled) = (Vec::new(), sample.len());
    let hopeless = sample.filter(|&number| !floor.keeps(frontier.hope(prospect, number, &mut ranges)));
    hopeless.count() * WORTH_DROPPING >= sampled
}
