//! One round: plays the game from its start on loosened boxes, a batch at a time, and works back what can come of each.

use minmaxer_game::{Between, Hope, Site};
use rayon::prelude::*;

use super::found::{Found, Settled};
use super::layer::{self, COMPARISONS_IN_A_STEP, Layer};
use super::thinning::thin;
use crate::bounds::tail::Tail;
use crate::rules::Rules;

/// The work in a batch, which is some milliseconds, and the most boxes in one.
const BATCH_WORK: u64 = 1 << 17;
const MOST_IN_A_BATCH: usize = 512;
const BOXES_IN_A_TASK: usize = 8;
/// The most work on bounding plays of any length.
const TAIL_WORK: u64 = 1 << 14;

pub struct Round {
    most_boxes: usize,
    /// From the first of these depths on, it ends once no later layer can matter. It ends at the second in any case.
    length: usize,
    horizon: usize,
    done: Vec<Played>,
    done_bytes: usize,
    /// The layer whose boxes are taking their steps, and where those arrive.
    current: Played,
    next: Layer,
    /// Holds at any depth.
    tail: Hope,
    pub has_merged: bool,
    pub spent: u64,
    stepped: u64,
}

#[derive(Default)]
struct Played {
    layer: Layer,
    /// Each box's front and its number there, and what comes of it other than by the edges.
    boxes: Vec<[u32; 2]>,
    endings: Vec<Hope>,
    edges: Vec<Edge>,
}

struct Edge {
    from: u32,
    /// A front of the next layer, and a number in it.
    to: [u32; 2],
    gain: f64,
    /// What earlier rounds say of where it arrives.
    known: Hope,
}

pub enum Outcome {
    UnderWay,
    /// With the hope of all plays in the running.
    Settled(Settled, Hope),
    /// Some positions could not be followed.
    Lost,
}

/// What the steps of some boxes have led to.
#[derive(Default)]
struct Yield {
    endings: Vec<Hope>,
    /// Each with its site, what has been gained, and the length of its key. Keys and cells lie in the next two, in turn.
    arrivals: Vec<(Edge, Site, f64, usize)>,
    keys: Vec<i64>,
    ranges: Vec<Between>,
    work: u64,
    is_lost: bool,
}

impl Round {
    pub fn new(most_boxes: usize, length: usize, horizon: usize) -> Self {
        let (done, current, next) = Default::default();
        let tail = Hope::UNKNOWN;
        Round {
            most_boxes,
            length,
            horizon,
            done,
            done_bytes: 0,
            current,
            next,
            tail,
            has_merged: false,
            spent: 0,
            stepped: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        self.done_bytes + self.current.bytes() + self.next.bytes()
    }

    /// Does one batch. After a stop, nothing that it gives can be trusted.
    pub fn advance(&mut self, rules: &Rules<'_>, found: &Found<'_>) -> Outcome {
        let before = rules.steps();
        let outcome = match self.current.boxes.len() {
            0 => self.open(rules, found),
            boxes if self.current.endings.len() < boxes => self.step(rules, found),
            _ => self.descend(rules, found),
        };
        self.spent += rules.steps() - before;
        outcome
    }

    fn open(&mut self, rules: &Rules<'_>, found: &Found<'_>) -> Outcome {
        let (mut ranges, mut key, mut layer) = (Vec::new(), Vec::new(), Layer::default());
        let site = found.ranged.enclose(&rules.opening.at, &mut ranges);
        if !layer::key(site, found.ranged.cells(site), &ranges, &mut key) {
            return Outcome::Lost;
        }
        found.ranged.loosen(site, &mut ranges);
        layer.add(&key, found.ranged.cells(site), &ranges, Hope::generous(rules.opening.results[0]));
        self.current = Played::new(layer);
        self.tail = self.current.tail(rules, found);
        Outcome::UnderWay
    }

    fn step(&mut self, rules: &Rules<'_>, found: &Found<'_>) -> Outcome {
        let count = (BATCH_WORK * self.stepped / self.spent.max(1)).clamp(1, MOST_IN_A_BATCH as u64) as usize;
        let numbers = Vec::from_iter((self.current.endings.len()..self.current.boxes.len()).take(count));
        let yields: Vec<Yield> = numbers.par_chunks(BOXES_IN_A_TASK).map(|own| self.steps(rules, found, own)).collect();
        self.stepped += numbers.len() as u64;
        rules.count(yields.iter().map(|own| own.work).sum());
        for Yield { endings, arrivals, keys, ranges, is_lost, .. } in yields {
            if is_lost {
                return Outcome::Lost;
            }
            self.current.endings.extend(endings);
            let (mut keys, mut ranges) = (&keys[..], &ranges[..]);
            for (edge, site, gained, key_length) in arrivals {
                let cells = found.ranged.cells(site);
                let to = self.next.add(&keys[..key_length], cells, ranges, gained);
                (keys, ranges) = (&keys[key_length..], &ranges[cells.len()..]);
                self.current.edges.push(Edge { to, ..edge });
            }
        }
        Outcome::UnderWay
    }

    fn steps(&self, rules: &Rules<'_>, found: &Found<'_>, numbers: &[usize]) -> Yield {
        let (ranged, depth) = (found.ranged, self.done.len() + 1);
        let (mut stepper, mut own) = (ranged.careful_stepper(), Yield::default());
        let (mut whole, mut key, mut comparisons) = (Vec::new(), Vec::new(), 0);
        for &number in numbers {
            let ((site, before), mut ruled_out) = (self.current.get(number, found, &mut whole), Hope::NONE);
            let stepped = stepper.step(site, &whole, &mut |site, ranges, gain| {
                let (cells, gained) = (ranged.cells(site), (before + gain).max(f64::MIN));
                own.is_lost |= !layer::split(cells, ranges, &mut |part| {
                    layer::key(site, cells, part, &mut key);
                    let known = found.hope(depth, &key, part, gained, &mut comparisons).and(self.tail);
                    own.work += 4 + cells.len() as u64 / 8;
                    // A position in this box may have gained more than the box, so what is left out still counts.
                    if !found.floor.keeps(known.after(gained)) {
                        return ruled_out = ruled_out.or(known.after(gain));
                    }
                    own.arrivals.push((Edge { from: number as u32, to: [0; 2], gain, known }, site, gained, key.len()));
                    own.keys.extend_from_slice(&key);
                    let first = own.ranges.len();
                    own.ranges.extend_from_slice(part);
                    ranged.loosen(site, &mut own.ranges[first..]);
                });
            });
            own.endings.push(stepped.hope.or(ruled_out));
            own.work += stepped.work;
            own.is_lost |= stepped.hope == Hope::UNKNOWN || rules.stopped();
            if own.is_lost {
                break;
            }
        }
        Yield { work: own.work + comparisons / COMPARISONS_IN_A_STEP, ..own }
    }

    /// Makes fronts of all that has arrived, and those the current layer.
    fn descend(&mut self, rules: &Rules<'_>, found: &Found<'_>) -> Outcome {
        let fronts = self.next.fronts.par_iter_mut();
        let thinned: Vec<_> =
            fronts.map(|front| thin(rules, front, found.ranged.cells(front.site()), self.most_boxes)).collect();
        rules.count(1 + thinned.iter().map(|own| own.comparisons).sum::<u64>() / COMPARISONS_IN_A_STEP);
        if rules.stopped() {
            return Outcome::Lost;
        }
        self.has_merged |= thinned.iter().any(|own| own.has_merged);
        for Edge { to: [front, number], .. } in &mut self.current.edges {
            *number = thinned[*front as usize].holders[*number as usize];
        }
        self.current.edges.shrink_to_fit();
        self.done_bytes += self.current.bytes();
        self.done.push(std::mem::replace(&mut self.current, Played::new(std::mem::take(&mut self.next))));

        let depth = self.done.len();
        if self.current.boxes.is_empty() {
            return self.work_back(rules, Hope::NONE);
        } else if depth < self.length.min(self.horizon) || (depth < self.horizon && !depth.is_multiple_of(4)) {
            return Outcome::UnderWay;
        }
        let beyond = self.current.tail(rules, found).and(self.tail);
        let gained =
            self.current.layer.fronts.iter().flat_map(|front| &front.gained).fold(f64::MIN, |most, &own| most.max(own));
        if depth < self.horizon && found.floor.keeps(beyond.after(gained)) {
            Outcome::UnderWay
        } else {
            self.work_back(rules, beyond)
        }
    }

    fn work_back(&mut self, rules: &Rules<'_>, beyond: Hope) -> Outcome {
        let mut played = std::mem::take(&mut self.current);
        played.endings = vec![beyond; played.boxes.len()];
        let (mut layers, mut later, mut firsts) = (Vec::new(), Vec::<Hope>::new(), Vec::<usize>::new());
        for Played { mut layer, mut endings, edges, .. } in std::iter::once(played).chain(self.done.drain(..).rev()) {
            rules.count((endings.len() + edges.len() / 16) as u64);
            for Edge { from, to: [front, number], gain, known } in edges {
                let onward = later[firsts[front as usize] + number as usize].and(known);
                endings[from as usize] = endings[from as usize].or(onward.after(gain));
            }
            firsts = vec![0];
            for front in &mut layer.fronts {
                let first = firsts[firsts.len() - 1];
                front.settle(&endings[first..][..front.len()]);
                firsts.push(first + front.len());
            }
            later = endings;
            layers.push(layer);
        }
        layers.reverse();
        let bytes = layers.iter().map(Layer::bytes).sum();
        Outcome::Settled(Settled { layers, beyond, bytes }, later[0].after(Hope::generous(rules.opening.results[0])))
    }
}

impl Played {
    fn new(layer: Layer) -> Played {
        let boxes =
            (0..).zip(&layer.fronts).flat_map(|(place, front)| (0..front.len() as u32).map(move |own| [place, own]));
        Played { boxes: boxes.collect(), layer, ..Played::default() }
    }

    fn bytes(&self) -> usize {
        self.layer.bytes() + self.boxes.len() * (8 + size_of::<Hope>()) + self.edges.capacity() * size_of::<Edge>()
    }

    /// Writes a box, and gives its site and the most that has been gained on the way to it.
    fn get(&self, number: usize, found: &Found<'_>, ranges: &mut Vec<Between>) -> (Site, f64) {
        let [front, number] = self.boxes[number].map(|own| own as usize);
        let front = &self.layer.fronts[front];
        front.whole(number, found.ranged.cells(front.site()), ranges);
        (front.site(), front.gained[number])
    }

    /// What can come of these boxes, and of all that they lead to.
    fn tail(&self, rules: &Rules<'_>, found: &Found<'_>) -> Hope {
        let (mut tail, mut ranges) = (Tail::default(), Vec::new());
        for number in 0..self.boxes.len() {
            tail.add(self.get(number, found, &mut ranges).0, &ranges);
        }
        rules.count(self.boxes.len() as u64);
        tail.hope(found.ranged, rules, TAIL_WORK)
    }
}
