//! Makes a front of the boxes that have arrived: drops each that lies inside another, and merges the rest if they are many.

use minmaxer_game::{Between, Cell, Role};

use super::layer::Front;
use crate::rules::Rules;

/// Each box is compared with so many of the latest that were kept.
const RIVALS: usize = 2048;

pub struct Thinned {
    /// For each box that had arrived, the number of one that now holds it.
    pub holders: Vec<u32>,
    pub has_merged: bool,
    pub comparisons: u64,
}

/// After a stop, the front means nothing.
pub fn thin(rules: &Rules<'_>, front: &mut Front, cells: &[Cell], most: usize) -> Thinned {
    // In this order, a box comes after any that holds it.
    let ends = |number: usize| front.get(number).iter().map(|range| (range.0, !range.1));
    let mut order = Vec::from_iter(0..front.len());
    order.sort_by(|&a, &b| front.gained[b].total_cmp(&front.gained[a]).then_with(|| ends(a).cmp(ends(b))));
    let mut comparisons = (front.len() * 2 * (1 + front.len().ilog2() as usize)) as u64;

    let (mut kept, mut holders) = (Vec::new(), vec![0; front.len()]);
    for number in order.into_iter().take_while(|_| !rules.stopped()) {
        let own = front.get(number);
        let holds = |&rival: &usize| {
            front.get(rival).iter().zip(own).all(|(theirs, own)| theirs.0 <= own.0 && own.1 <= theirs.1)
        };
        let back = kept.iter().rev().take(RIVALS).position(holds);
        comparisons += back.unwrap_or(kept.len().min(RIVALS)) as u64;
        holders[number] = back.map_or(number, |back| kept[kept.len() - 1 - back]);
        kept.extend(back.is_none().then_some(number));
    }

    let has_merged = kept.len() > most;
    let mut clusters = Vec::new();
    let merits = if has_merged && most > 1 { Merits::new(front, cells, &kept) } else { Merits::default() };
    comparisons += (merits.all.len() * most.ilog2() as usize) as u64;
    merits.cluster(&mut kept, most, &mut clusters);
    let (mut ranges, mut gained, mut places) = (Vec::new(), Vec::new(), vec![0; front.len()]);
    for cluster in clusters {
        let hull =
            |cell: usize| cluster.iter().fold(Between::EMPTY, |hull, &number| hull.hull(front.get(number)[cell]));
        cluster.iter().for_each(|&number| places[number] = gained.len() as u32);
        ranges.extend((0..front.loose.len()).map(hull));
        gained.push(cluster.iter().fold(f64::MIN, |most, &number| most.max(front.gained[number])));
    }
    (front.ranges, front.gained) = (ranges, gained);
    Thinned { holders: holders.into_iter().map(|holder| places[holder]).collect(), has_merged, comparisons }
}

/// For each box, the better end of each cell and what it has gained, scaled to run from 0 for the worst to 1 for the best.
#[derive(Default)]
struct Merits {
    all: Vec<f64>,
    width: usize,
}

impl Merits {
    fn new(front: &Front, cells: &[Cell], kept: &[usize]) -> Merits {
        let width = front.loose.len() + 1;
        let mut all = vec![0.0; front.len() * width];
        for axis in 0..width {
            let merit = |number: usize| {
                let Some(cell) = front.loose.get(axis).map(|&cell| &cells[cell as usize]) else {
                    return front.gained[number];
                };
                let range = front.get(number)[axis];
                let end = if matches!(cell.role, Role::Amount { is_more_better: true, .. }) {
                    range.1
                } else {
                    range.0.saturating_neg()
                };
                if cell.is_real { Between::real(end) } else { end as f64 }
            };
            let (low, high) = kept
                .iter()
                .map(|&own| merit(own))
                .fold((f64::MAX, f64::MIN), |(low, high), own| (low.min(own), high.max(own)));
            for &number in kept {
                let scaled = (merit(number) - low) / (high - low);
                all[number * width + axis] = if scaled.is_finite() { scaled } else { 0.0 };
            }
        }
        Merits { all, width }
    }

    /// Halves the boxes along the axis on which merging would flatter them most, until there are so many parts.
    fn cluster<'b>(&self, boxes: &'b mut [usize], parts: usize, clusters: &mut Vec<&'b [usize]>) {
        if boxes.len() <= parts {
            return clusters.extend(boxes.chunks(1));
        } else if parts == 1 {
            return clusters.push(boxes);
        }
        let merit = |number: usize, axis: usize| self.all[number * self.width + axis];
        let flattery = |axis: usize| {
            let merits = || boxes.iter().map(|&number| merit(number, axis));
            (merits().fold(0.0, f64::max) * boxes.len() as f64 - merits().sum::<f64>(), axis)
        };
        let axis = (0..self.width).rev().map(flattery).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |most| most.1);
        boxes.sort_by(|&a, &b| merit(a, axis).total_cmp(&merit(b, axis)));
        let (worse, better) = boxes.split_at_mut(boxes.len() / 2);
        self.cluster(worse, parts / 2, clusters);
        self.cluster(better, parts - parts / 2, clusters);
    }
}
