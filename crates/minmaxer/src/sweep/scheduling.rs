//! Shares out the points among the threads, and keeps each in the journal.
//!
//! A point first has the whole machine, and starts from the plan before it. If that is soon proven, its neighbors are
//! likely to be too. They then take a thread each, which wastes nothing on sharing one search, and need no anytime
//! search. The first that fails to be proven in that way has the whole machine again. A proven answer is the same
//! however it was found, so no answer depends on the threads.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use minmaxer_answers::{Diagnostic, Effort, Failure, Point, PointStatus, SweepMethod};
use minmaxer_game::Branch;
use minmaxer_ir::study::setting_text;
use minmaxer_study::{Bench, Found, Setting, Standing};

use super::keeping;
use super::measuring::{Plan, at, blank};
use crate::files::Files;
use crate::journal::Journal;
use crate::playtest::Sampling;
use crate::rewriting::Forbidden;
use crate::{Options, Progress, Switches, limits};

/// A neighbor of a proven plan gets so many times its steps, and at least so many.
const NEIGHBOR_TIMES: u64 = 8;
const LEAST_NEIGHBOR_WORK: u64 = 2_000_000;
/// Other points go side by side if the last took less than this, and their memory is not in doubt.
const QUICK: Duration = Duration::from_secs(2);
const MOST_WORKERS: usize = 64;
/// Compiling recurses as deep as a model nests.
const STACK_BYTES: usize = 64 << 20;

pub(super) struct Workbench<'a> {
    pub files: &'a Files,
    pub options: &'a Options,
    pub method: SweepMethod,
    pub watch: Option<&'a str>,
    /// Set for the values that a survey picks by itself: the most steps of a plan. A mistake there is only a blank.
    pub probing: OnceLock<Option<u64>>,
    pub sampling: Sampling,
    journal: &'a Journal,
    started: Instant,
    /// The steps of the latest proven plan that had the whole machine.
    proof_steps: Mutex<Option<u64>>,
    counts: Counts,
    warnings: Mutex<Vec<Diagnostic>>,
}

#[derive(Default)]
struct Counts {
    asked: AtomicUsize,
    done: AtomicUsize,
    steps: AtomicU64,
    is_cut: AtomicBool,
}

pub(super) struct Task {
    pub setting: Setting,
    pub forbidden: Option<Forbidden>,
}

impl<'a> Workbench<'a> {
    pub fn new(
        files: &'a Files,
        options: &'a Options,
        (method, watch): (SweepMethod, Option<&'a str>),
        journal: &'a Journal,
        started: Instant,
    ) -> Self {
        let (probing, sampling, proof_steps, counts, warnings) = Default::default();
        Workbench { files, options, method, watch, probing, sampling, journal, started, proof_steps, counts, warnings }
    }

    pub fn warn(&self, new: impl IntoIterator<Item = Diagnostic>) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        for warning in new {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
    }

    /// Whether all that was asked for was done.
    pub fn finish(self, warnings: &mut Vec<Diagnostic>) -> bool {
        let mut own = self.warnings.into_inner().unwrap_or_else(PoisonError::into_inner);
        own.sort_by(|one, other| one.message.cmp(&other.message));
        warnings.append(&mut own);
        !self.counts.is_cut.into_inner()
    }

    pub fn run(&self, tasks: &[Task]) -> Result<Vec<Found<Plan>>, Failure> {
        self.counts.asked.fetch_add(tasks.len(), SeqCst);
        let slots: Vec<OnceLock<Found<Plan>>> = tasks.iter().map(|_| OnceLock::new()).collect();
        for (task, slot) in tasks.iter().zip(&slots) {
            if let Some(found) = self.journal.get(&self.key(task)).and_then(keeping::found_from) {
                self.counts.done.fetch_add(1, SeqCst);
                _ = slot.set(found);
            }
        }
        let mut is_quick = false;
        for (number, task) in tasks.iter().enumerate() {
            let proof_steps = *self.proof_steps.lock().unwrap_or_else(PoisonError::into_inner);
            if slots[number].get().is_none() && (is_quick || proof_steps.is_some()) {
                self.side_by_side(&tasks[number..], &slots[number..], proof_steps);
            }
            if slots[number].get().is_some() {
                continue;
            }
            let start = slots[..number].iter().rev().find_map(|slot| slot.get()?.plan.branches.clone());
            let (began, options) = (Instant::now(), self.options_for(task, 1));
            let found = match self.attempt(task, &options, start) {
                Err(_) if self.probing.get().is_some() => {
                    blank(Point { set: task.setting.clone(), ..Point::empty(PointStatus::NoneFound) })
                }
                found => found.map_err(at(&task.setting))?,
            };
            let is_plan = found.plan.branches.is_some();
            is_quick = !is_plan
                && !found.plan.is_cramped
                && found.point.score.iter().chain(&found.point.measures).next().is_some()
                && began.elapsed() < QUICK;
            if is_plan {
                let steps = (found.point.status == PointStatus::Proven).then_some(found.plan.steps);
                *self.proof_steps.lock().unwrap_or_else(PoisonError::into_inner) = steps;
            }
            self.keep(task, &slots[number], found);
        }
        Ok(slots.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    /// Ends at the first task that needs more than a thread's share, or that meets a mistake.
    fn side_by_side(&self, tasks: &[Task], slots: &[OnceLock<Found<Plan>>], proof_steps: Option<u64>) {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let threads = self.options.threads.unwrap_or_else(cores).max(1);
        let workers = threads.min(MOST_WORKERS).min(slots.iter().filter(|slot| slot.get().is_none()).count());
        let memory = (limits::memory(self.options, &mut Vec::new()) / workers) as u64;
        let (next, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let work = || {
            while !has_failed.load(SeqCst) {
                let number = next.fetch_add(1, SeqCst);
                let Some((task, slot)) = tasks.get(number).zip(slots.get(number)) else { break };
                if slot.get().is_some() {
                    continue;
                }
                let mut options = Options {
                    threads: Some(threads / workers),
                    memory: Some(memory),
                    ..self.options_for(task, workers)
                };
                if let Some(steps) = proof_steps {
                    // The full search gives its exact part over a quarter of its work, so it would prove this too.
                    let most = options.work.map_or(u64::MAX, |work| work / 4);
                    options.work = Some(steps.saturating_mul(NEIGHBOR_TIMES).max(LEAST_NEIGHBOR_WORK).min(most));
                    options.switches = Switches { anytime: false, ..options.switches };
                }
                let is_final = |found: &Found<Plan>| match proof_steps {
                    Some(_) => {
                        found.point.status.is_sure()
                            && (found.plan.branches.is_some() || found.point.measures.is_empty())
                    }
                    None => !found.plan.is_cramped && (found.plan.branches.is_none() || found.point.status.is_sure()),
                };
                match self.attempt(task, &options, None).ok().filter(is_final) {
                    Some(found) => self.keep(task, slot, found),
                    None => has_failed.store(true, SeqCst),
                }
            }
        };
        std::thread::scope(|scope| {
            // A thread that cannot be started leaves its share to the others.
            (1..workers)
                .for_each(|_| _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work));
            work();
        });
    }

    fn attempt(&self, task: &Task, options: &Options, start: Option<Vec<Branch>>) -> Result<Found<Plan>, Failure> {
        let mut found = match self.is_over() {
            true => blank(Point::empty(PointStatus::NotReached)),
            false => self.measured(options, start)?,
        };
        found.point.set.clone_from(&task.setting);
        Ok(found)
    }

    fn keep(&self, task: &Task, slot: &OnceLock<Found<Plan>>, found: Found<Plan>) {
        if found.point.status == PointStatus::NotReached || (self.is_stopped() && !found.point.status.is_sure()) {
            self.counts.is_cut.store(true, SeqCst);
        } else {
            self.journal.put(&self.key(task), keeping::found_json(&found));
        }
        let steps = self.counts.steps.fetch_add(found.plan.steps, SeqCst) + found.plan.steps;
        let points = Some((self.counts.done.fetch_add(1, SeqCst) + 1, self.counts.asked.load(SeqCst)));
        let progress = Progress { effort: Effort { steps, positions: 0 }, points, ..Progress::default() };
        self.options.listener.iter().for_each(|listener| (listener.0)(&progress));
        _ = slot.set(found);
    }

    fn key(&self, task: &Task) -> String {
        let settings = task.setting.iter().map(|(path, value)| format!(" {path}={}", setting_text(value)));
        let forbidden = task.forbidden.iter().map(|own| format!(" without {}={}", own.decision, own.option.key()));
        self.method.label().to_string() + &settings.chain(forbidden).collect::<String>()
    }

    fn is_stopped(&self) -> bool {
        self.options.stop.as_ref().is_some_and(|flag| flag.load(SeqCst))
    }

    fn is_over(&self) -> bool {
        self.is_stopped() || self.options.time.is_some_and(|time| self.started.elapsed() >= time)
    }

    /// With an even share of the time that is left, for each of so many workers.
    fn options_for(&self, task: &Task, workers: usize) -> Options {
        let waiting = self.counts.asked.load(SeqCst).saturating_sub(self.counts.done.load(SeqCst));
        // A survey asks for more as it goes, and settling ties takes time after the last point.
        let parts = waiting.div_ceil(workers).max(1)
            * if self.probing.get().is_some() || task.setting.is_empty() { 3 } else { 1 }
            + 1;
        let time = self.options.time.map(|time| time.saturating_sub(self.started.elapsed()) / parts as u32);
        let work = self.options.work.or(self.probing.get().copied().flatten());
        let options = Options { time, work, listener: None, forbidden: task.forbidden.clone(), ..self.options.clone() };
        task.setting.iter().fold(options, |options, (path, value)| options.set(path, setting_text(value)))
    }
}

impl Bench for Workbench<'_> {
    type Plan = Plan;

    fn measure(&self, settings: &[Setting]) -> Result<Vec<Found<Plan>>, Failure> {
        self.run(&Vec::from_iter(settings.iter().map(|setting| Task { setting: setting.clone(), forbidden: None })))
    }

    fn standing(&self, found: &Found<Plan>, earlier: &Found<Plan>) -> Result<Standing<Plan>, Failure> {
        let [task, other] = [found, earlier].map(|own| Task { setting: own.point.set.clone(), forbidden: None });
        let key = format!("{} after {}", self.key(&task), self.key(&other));
        if let Some(standing) = self.journal.get(&key).and_then(keeping::standing_from) {
            return Ok(standing);
        }
        let standing = match self.stands(found, earlier, &self.options_for(&task, 1)) {
            Err(_) if self.probing.get().is_some() => Standing::Unknown,
            standing => standing.map_err(at(&task.setting))?,
        };
        match standing {
            Standing::Unknown if self.is_over() => self.counts.is_cut.store(true, SeqCst),
            // After a stop, the points themselves may not be those that an unbroken run would have.
            _ if self.counts.is_cut.load(SeqCst) => {}
            _ => self.journal.put(&key, keeping::standing_json(&standing)),
        }
        Ok(standing)
    }
}
