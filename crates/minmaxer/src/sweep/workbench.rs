//! What all points of a sweep have in common: the question, the clock, the journal and the counts.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;

use minmaxer_answers::{Diagnostic, Effort, Failure, PointStatus, SweepMethod, build};
use minmaxer_ir::study::setting_text;
use minmaxer_study::{Bench, Found, Setting, Standing};
use serde_json::Value as Json;

use super::keeping;
use super::measuring::{Plan, at};
use crate::files::Files;
use crate::journal::Journal;
use crate::playtest::Sampling;
use crate::rewriting::Forbidden;
use crate::rules::warn_once;
use crate::{Options, Progress};

/// Ends the key of what `--time` may have cut short. Only a run that also has a time takes that up again.
const TIMED: &str = " in time";

pub(super) struct Workbench<'a> {
    pub files: &'a Files,
    pub options: &'a Options,
    pub method: SweepMethod,
    pub watch: Option<&'a str>,
    /// The first point, which tells how to go about the others.
    pub pilot: OnceLock<Found<Plan>>,
    /// Set for the values that a survey picks by itself: the most steps of a search. A mistake there is only a blank.
    pub probing: OnceLock<Option<u64>>,
    pub sampling: Sampling,
    journal: &'a Journal,
    started: Instant,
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

/// A task, and its result once there is one.
pub(super) struct Slot<'t> {
    pub task: &'t Task,
    pub found: OnceLock<Found<Plan>>,
    /// Whether a cluster has given it its try.
    pub is_tried: AtomicBool,
}

impl<'a> Workbench<'a> {
    pub fn new(
        files: &'a Files,
        options: &'a Options,
        (method, watch): (SweepMethod, Option<&'a str>),
        journal: &'a Journal,
        started: Instant,
    ) -> Self {
        let (pilot, probing, sampling, counts, warnings) = Default::default();
        Workbench { files, options, method, watch, pilot, probing, sampling, journal, started, counts, warnings }
    }

    pub fn warn(&self, new: impl IntoIterator<Item = Diagnostic>) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        warn_once(&mut warnings, new);
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Whether all that was asked for was done.
    pub fn finish(self, warnings: &mut Vec<Diagnostic>) -> bool {
        let mut own = self.warnings.into_inner().unwrap_or_else(PoisonError::into_inner);
        own.sort_by(|one, other| one.message.cmp(&other.message));
        warnings.append(&mut own);
        !self.counts.is_cut.into_inner()
    }

    /// With what the journal has of it.
    pub fn slot<'t>(&self, task: &'t Task) -> Slot<'t> {
        let found = self.recalled(&self.key(task)).and_then(keeping::found_from);
        self.counts.asked.fetch_add(1, SeqCst);
        self.counts.done.fetch_add(usize::from(found.is_some()), SeqCst);
        Slot { task, found: found.map_or_else(OnceLock::new, OnceLock::from), is_tried: AtomicBool::new(false) }
    }

    pub fn fill(&self, slot: &Slot<'_>, mut found: Found<Plan>) {
        found.point.set.clone_from(&slot.task.setting);
        let is_whole = found.point.status.is_sure() || (self.method == SweepMethod::Playtest && !found.plan.is_cramped);
        if found.point.status == PointStatus::NotReached || (self.options.is_stopped() && !is_whole) {
            self.counts.is_cut.store(true, SeqCst);
        } else {
            self.record(&self.key(slot.task), keeping::found_json(&found), is_whole);
        }
        let steps = self.counts.steps.fetch_add(found.plan.steps, SeqCst) + found.plan.steps;
        let points = Some((self.counts.done.fetch_add(1, SeqCst) + 1, self.counts.asked.load(SeqCst)));
        let progress = Progress { effort: build!(Effort { steps, positions: 0 }), points, ..Progress::default() };
        self.options.listener.iter().for_each(|listener| (listener.0)(&progress));
        _ = slot.found.set(found);
    }

    fn key(&self, task: &Task) -> String {
        let settings = task.setting.iter().map(|(path, value)| format!(" {path}={}", setting_text(value)));
        let forbidden = task.forbidden.iter().map(|own| format!(" without {}={}", own.decision, own.option.key()));
        self.method.label().to_string() + &settings.chain(forbidden).collect::<String>()
    }

    fn recalled(&self, key: &str) -> Option<&Json> {
        self.journal.get(key).or_else(|| self.options.time.and_then(|_| self.journal.get(&format!("{key}{TIMED}"))))
    }

    fn record(&self, key: &str, batch: Json, is_whole: bool) {
        let ending = if self.options.time.is_some() && !is_whole { TIMED } else { "" };
        self.journal.put(&format!("{key}{ending}"), batch);
    }

    pub fn is_over(&self) -> bool {
        self.options.is_stopped() || self.options.time.is_some_and(|time| self.started.elapsed() >= time)
    }

    /// With an even share of the time that is left, where so many points are worked on at once.
    pub fn options_for(&self, task: &Task, at_once: usize) -> Options {
        let waiting = self.counts.asked.load(SeqCst).saturating_sub(self.counts.done.load(SeqCst));
        // A survey asks for more as it goes, and settling ties takes time after the last point.
        let rounds = if self.probing.get().is_some() || task.setting.is_empty() { 3 } else { 1 };
        let mut parts = waiting.div_ceil(at_once).max(1) * rounds + 1;
        if self.method == SweepMethod::Solve && self.pilot.get().is_none() {
            // A proof here makes the others quick, and even a good plan gives them their start.
            parts = parts.min(4);
        }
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
        if let Some(standing) = self.recalled(&key).and_then(keeping::standing_from) {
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
            _ => self.record(&key, keeping::standing_json(&standing), false),
        }
        Ok(standing)
    }
}
