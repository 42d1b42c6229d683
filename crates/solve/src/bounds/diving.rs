//! A narrow beam that is ranked by the bounds. Pruning is only as good as the best plan, and bounds know where to look.

use minmaxer_game::{Between, Branches, Hope, LONGEST_PLAY, Ranged, Site};

use super::Floor;
use super::frontier::Frontier;
use super::outlook::Prospect;
use crate::rules::{Reached, Rules, compare};

/// Of a wider choice, so many options are tried, evenly spread.
const MOST_OPTIONS: u64 = 64;
/// What following one position for one choice is expected to cost.
const WORK_FOR_EACH: usize = 8;
const WIDEST: usize = 1024;
const WIDEST_COMPARED: usize = 128;

struct Diver {
    at: Vec<u8>,
    results: Vec<f64>,
    most: f64,
    /// Its latest step, as a place in the trail.
    step: usize,
}

pub struct Dive<'a, P> {
    pub rules: &'a Rules<'a>,
    pub ranged: &'a dyn Ranged,
    pub prospect: &'a P,
    pub floor: Floor,
    /// About how much it may take.
    pub work: u64,
}

impl<P: Prospect> Dive<'_, P> {
    /// Follows the most hopeful positions of the frontier, and as many of each later layer. Gives the one from which the
    /// best play was found, and the numbers of that play's options.
    pub fn on_from(&self, frontier: Frontier<'_>, hopes: &[Hope]) -> Option<(usize, Vec<u32>)> {
        let leaders = leaders(hopes, self.width(frontier.depth));
        let diver = |(step, &number): (usize, &usize)| {
            let (block, index) = frontier.store.find(number);
            let at = block.position(index).as_flattened()[..self.rules.opening.at.len()].to_vec();
            Diver { at, results: block.results(index).to_vec(), most: 0.0, step }
        };
        let divers = leaders.iter().enumerate().map(diver).collect();
        let (leader, path) = self.follow(divers, frontier.depth, |divers| divers.truncate(leaders.len()))?;
        Some((leaders[leader], path))
    }

    /// Positions in one loosened box share its hope, so this leaves out each that seems no better than one before it.
    pub fn all_the_way(&self) -> Option<Vec<u32>> {
        let (opening, width) = (self.rules.opening, self.width(0).min(WIDEST_COMPARED));
        let thin = |divers: &mut Vec<Diver>| {
            let mut boxes = Vec::from_iter(divers.drain(..).map(|diver| {
                let mut ranges = Vec::new();
                let site = self.ranged.enclose(&diver.at, &mut ranges);
                self.ranged.loosen(site, &mut ranges);
                (diver, site, ranges)
            }));
            boxes.truncate(4 * width);
            self.rules.count((boxes.len() * boxes.len() / 32) as u64);
            let beats = |(rival, site, ranges): &(Diver, Site, Vec<Between>), own: &(Diver, Site, Vec<Between>)| {
                *site == own.1
                    && rival.results[0] >= own.0.results[0]
                    && ranges.iter().zip(&own.2).all(|(a, &b)| a.hull(b) == *a)
            };
            let is_kept = Vec::from_iter(
                boxes.iter().map(|own| !boxes.iter().any(|rival| beats(rival, own) && !beats(own, rival))),
            );
            divers.extend(boxes.into_iter().zip(is_kept).filter(|own| own.1).map(|own| own.0.0).take(width));
        };
        let first = Diver { at: opening.at.clone(), results: opening.results.clone(), most: 0.0, step: 0 };
        self.follow(vec![first], 0, thin).map(|found| found.1)
    }

    fn width(&self, depth: usize) -> usize {
        let layers = self.prospect.end().saturating_sub(depth).max(1);
        (self.work as usize / (WORK_FOR_EACH * layers)).clamp(1, WIDEST)
    }

    /// `thin` is given each layer with the most hopeful first. Gives the number of the first diver that did best.
    fn follow(
        &self,
        mut divers: Vec<Diver>,
        mut depth: usize,
        thin: impl Fn(&mut Vec<Diver>),
    ) -> Option<(usize, Vec<u32>)> {
        let (&Dive { rules, ranged, prospect, floor, work }, leaders) = (self, divers.len());
        let until = rules.steps() + 2 * work;
        // Each step's predecessor and option. The leaders come first, and have neither.
        let mut trail = vec![(0, 0); leaders];
        let (mut options, mut ranges, mut best) = (Branches::default(), Vec::new(), None::<Diver>);
        while !divers.is_empty() && depth < LONGEST_PLAY && rules.steps() < until && !rules.stopped() {
            depth += 1;
            for parent in std::mem::take(&mut divers) {
                // Whatever goes wrong here is for the exact search to meet, in its own order.
                let count = rules.list(&parent.at, &mut options).map_or(0, |()| options.count().min(u32::MAX.into()));
                let turns = count.min(MOST_OPTIONS);
                rules.count(2 * turns + prospect.take_work());
                for option in (0..turns).map(|turn| turn * (count - 1) / (turns - 1).max(1)) {
                    let (mut at, mut results) = (parent.at.clone(), parent.results.clone());
                    let reached = rules.step(&mut at, options.get(option), &mut results);
                    let mut child = Diver { at, results, most: 0.0, step: trail.len() };
                    match reached {
                        Ok(Reached::End)
                            if best.as_ref().is_none_or(|best| compare(&child.results, &best.results).is_gt()) =>
                        {
                            best = Some(child);
                        }
                        Ok(Reached::Choice(site)) => {
                            ranged.enclose(&child.at, &mut ranges);
                            let gained = Hope::generous(child.results[0]);
                            let hope = prospect.hope_for(depth, site, &ranges, gained).after(gained);
                            if !floor.keeps(Hope { may_go_wrong: false, ..hope }) {
                                continue;
                            }
                            child.most = hope.most;
                            divers.push(child);
                        }
                        _ => continue,
                    }
                    trail.push((parent.step, option as u32));
                }
            }
            divers.sort_by(|a, b| a.at.cmp(&b.at).then(b.most.total_cmp(&a.most)));
            divers.dedup_by(|a, b| a.at == b.at);
            divers.sort_by(|a, b| b.most.total_cmp(&a.most).then(a.step.cmp(&b.step)));
            thin(&mut divers);
        }
        let (mut step, mut path) = (best?.step, Vec::new());
        while step >= leaders {
            path.push(trail[step].1);
            step = trail[step].0;
        }
        path.reverse();
        Some((step, path))
    }
}

/// The numbers of so many positions with the highest hopes.
fn leaders(hopes: &[Hope], count: usize) -> Vec<usize> {
    let mut numbers: Vec<u32> = (0..hopes.len() as u32).collect();
    if count < numbers.len() {
        let order = |&a: &u32, &b: &u32| hopes[b as usize].most.total_cmp(&hopes[a as usize].most).then(a.cmp(&b));
        numbers.select_nth_unstable_by(count, order);
        numbers.truncate(count);
        numbers.sort_unstable();
    }
    numbers.into_iter().map(|number| number as usize).collect()
}
