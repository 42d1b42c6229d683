//! One point of a workbook's sweep, and whether another point's answer ties with it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::atomic::Ordering;
use std::time::Instant;

use minmaxer_answers::{
    Diagnostic, Effort, Failure, Named, Point, PointAnswer, PointStatus, Reading, Value, Verdict, build,
};
use minmaxer_ir::study::setting_text;
use minmaxer_study::{Bench, Found, Setting, Standing, are_close, is_same};
use serde_json::{Value as Json, json};

use crate::files::Files;
use crate::journal::Journal;
use crate::rules::warn_once;
use crate::sweep::measuring::at;
use crate::{Options, Progress, workbook};

pub(super) struct Cells<'a> {
    files: &'a Files,
    options: &'a Options,
    watch: Option<&'a str>,
    journal: &'a Journal,
    started: Instant,
    /// Set for the values that a survey picks by itself: the most steps for each. A mistake there is only a blank.
    pub probing: Option<u64>,
    pub warnings: RefCell<Vec<Diagnostic>>,
    pub is_cut: Cell<bool>,
    /// The points that are done, and their steps.
    done: Cell<(usize, u64)>,
}

#[derive(Clone, Default)]
pub(super) struct Plan {
    /// The value of each decision cell.
    values: Option<Vec<f64>>,
    /// What holds the values in place, where some may slide and they are the answer that is followed.
    footing: Option<BTreeSet<String>>,
    pub steps: u64,
}

impl<'a> Cells<'a> {
    pub fn new(files: &'a Files, options: &'a Options, watch: Option<&'a str>, journal: &'a Journal) -> Self {
        let (warnings, is_cut, done) = Default::default();
        Cells { files, options, watch, journal, started: Instant::now(), probing: None, warnings, is_cut, done }
    }

    /// With one of so many shares of the time that is left. `None` once that is up.
    fn options_at(&self, setting: &Setting, shares: usize) -> Option<Options> {
        let time = self.options.time.map(|time| time.saturating_sub(self.started.elapsed()) / shares as u32);
        let is_stopped = self.options.stop.as_ref().is_some_and(|flag| flag.load(Ordering::SeqCst));
        if is_stopped || time.is_some_and(|time| time.is_zero()) {
            self.is_cut.set(true);
            return None;
        }
        let work = self.options.work.into_iter().chain(self.probing).min();
        let options = Options { time, work, listener: None, ..self.options.clone() };
        Some(setting.iter().fold(options, |options, (path, value)| options.set(path, setting_text(value))))
    }

    /// The journal holds only what the search gave. What `--time` or a stop may have cut short is not kept.
    fn journalled(&self, options: &Options, start: Option<&[f64]>) -> Result<Found<Plan>, Failure> {
        let key = format!("point {} {:?}", self.done.get().0, options.set);
        let recall = |kept: &Json| {
            let status = PointStatus::ALL.into_iter().find(|status| kept[0] == status.label())?;
            let values = kept[1].as_array()?.iter().map(Json::as_f64).collect::<Option<_>>()?;
            let mut found = self.worked_out(options, values, status).ok()?;
            found.plan.steps = kept[2].as_u64()?;
            Some(found)
        };
        if let Some(found) = self.journal.get(&key).and_then(recall) {
            return Ok(found);
        }
        let found = self.solved(options, start)?;
        let is_stopped = options.stop.as_ref().is_some_and(|flag| flag.load(Ordering::SeqCst));
        if found.point.status.is_sure() || !(is_stopped || options.time.is_some()) {
            self.journal.put(&key, json!([found.point.status.label(), found.plan.values, found.plan.steps]));
        } else if is_stopped {
            self.is_cut.set(true);
        }
        Ok(found)
    }

    fn solved(&self, options: &Options, start: Option<&[f64]>) -> Result<Found<Plan>, Failure> {
        let answer = workbook::solved(self.files, options, start, false)?;
        let mut warnings = self.warnings.borrow_mut();
        if self.probing.is_none() {
            warn_once(&mut warnings, answer.warnings.iter().cloned());
        }
        let bare = |status, answer| blank(build!(Point { answer, ..Point::empty(status) }));
        let values = Vec::from_iter(answer.sheet.iter().flat_map(|sheet| &sheet.decisions).map(|cell| cell.value));
        let mut found = match answer.verdict {
            Verdict::Infeasible { .. } => bare(PointStatus::Infeasible, Some(PointAnswer::Infeasible)),
            Verdict::Unbounded { .. } => bare(PointStatus::Unbounded, Some(PointAnswer::Unbounded)),
            Verdict::Proven(_) => self.worked_out(options, values, PointStatus::Proven)?,
            Verdict::BestFound { .. } => self.worked_out(options, values, PointStatus::BestFound)?,
            _ => bare(PointStatus::NoneFound, None),
        };
        found.plan.steps = answer.effort.steps;
        Ok(found)
    }

    /// The point with these values in the decision cells. It has no answer if they are not allowed there.
    fn worked_out(&self, options: &Options, values: Vec<f64>, status: PointStatus) -> Result<Found<Plan>, Failure> {
        let book = self.files.workbook()?;
        let problem = workbook::problem(&book, options)?;
        let Some(measures) = problem.measures(&values) else { return Ok(blank(Point::empty(PointStatus::NoneFound))) };
        let reading =
            |(name, value): &Named| build!(Reading { name: name.clone(), value: value.clone(), stderr: None });
        let mut readings: Vec<Reading> = measures.iter().map(reading).collect();
        readings.sort_by_key(|own| own.name != "score");
        let answer = match self.watch {
            None => PointAnswer::Order(measures[..values.len()].to_vec()),
            Some(watch) => {
                let mut watched = problem.watched(watch, Some(&values))?;
                if let [(_, value)] = &watched[..] {
                    readings.retain(|own| own.name != watch);
                    readings.insert(0, reading(&(watch.into(), value.clone())));
                }
                PointAnswer::Measure(if watched.len() == 1 { watched.remove(0).1 } else { Value::Record(watched) })
            }
        };
        let score = readings.iter().find(|own| own.name == "score").cloned();
        let point = build!(Point { score, answer: Some(answer), measures: readings, ..Point::empty(status) });
        let footing = (self.watch.is_none() && !problem.is_whole()).then(|| problem.footing(&values));
        Ok(Found { plan: Plan { values: Some(values), footing, steps: 0 }, ..blank(point) })
    }

    /// Values that slide with the swept cell, while the same limits bind, are still the same answer.
    fn slid(&self, found: &Found<Plan>, footing: &BTreeSet<String>, options: Options) -> Standing<Plan> {
        let (is_sure, own) = (found.point.status.is_sure(), found.plan.footing.clone().unwrap_or_default());
        // Right at a flip, the limits of both sides bind. Coming to it counts, and going on from it does not.
        if own == *footing || (is_sure && own.is_subset(footing)) {
            return Standing::StillBest(Box::new(found.clone()));
        } else if !is_sure {
            return Standing::Unknown;
        } else if own.is_superset(footing) {
            return Standing::Beaten;
        }
        match self.solved(&footing.iter().fold(options, Options::require), None) {
            Ok(mut own) if own.plan.values.is_some() && are_tied(&own, found) => {
                own.point.set.clone_from(&found.point.set);
                Standing::StillBest(Box::new(own))
            }
            Ok(own) if own.point.status.is_sure() => Standing::Beaten,
            _ => Standing::Unknown,
        }
    }
}

impl Bench for Cells<'_> {
    type Plan = Plan;

    fn measure(&self, settings: &[Setting]) -> Result<Vec<Found<Plan>>, Failure> {
        let (mut all, asked) = (Vec::<Found<Plan>>::new(), self.done.get().0 + settings.len());
        for (number, setting) in settings.iter().enumerate() {
            // Ties, and a survey's later rounds, come after these points.
            let rounds = if self.probing.is_some() || setting.is_empty() { 3 } else { 1 };
            let start = all.iter().rev().find_map(|found| found.plan.values.as_deref());
            let mut found = match self.options_at(setting, rounds * (settings.len() - number) + 1) {
                None => blank(Point::empty(PointStatus::NotReached)),
                Some(options) => match self.journalled(&options, start) {
                    Err(_) if self.probing.is_some() => blank(Point::empty(PointStatus::NoneFound)),
                    found => found.map_err(at(setting))?,
                },
            };
            found.point.set.clone_from(setting);
            let (done, steps) = (self.done.get().0 + 1, self.done.get().1 + found.plan.steps);
            self.done.set((done, steps));
            let (effort, points) = (build!(Effort { steps, positions: 0 }), Some((done, asked)));
            let progress = Progress { effort, points, ..Progress::default() };
            self.options.listener.iter().for_each(|listener| (listener.0)(&progress));
            all.push(found);
        }
        Ok(all)
    }

    /// First the earlier values themselves are tried, and then the best of all that give the watched cells theirs.
    fn standing(&self, found: &Found<Plan>, earlier: &Found<Plan>) -> Result<Standing<Plan>, Failure> {
        let (Some(values), Some(_), Some(wanted)) = (&earlier.plan.values, &found.plan.values, &earlier.point.answer)
        else {
            return Ok(Standing::Beaten);
        };
        let Some(options) = self.options_at(&found.point.set, 2) else { return Ok(Standing::Unknown) };
        let kept = |mut own: Found<Plan>| {
            let is_kept = are_tied(&own, found) && own.point.answer.as_ref().is_some_and(|own| is_same(own, wanted));
            (own.point.status, own.point.set) = (found.point.status, found.point.set.clone());
            is_kept.then(|| Standing::StillBest(Box::new(own)))
        };
        if let Some(footing) = &earlier.plan.footing {
            return Ok(self.slid(found, footing, options));
        } else if let Some(kept) = kept(self.worked_out(&options, values.clone(), found.point.status)?) {
            return Ok(kept);
        } else if !found.point.status.is_sure() {
            return Ok(Standing::Unknown);
        }
        let (Some(watch), PointAnswer::Measure(value)) = (self.watch.filter(|&watch| watch != "score"), wanted) else {
            return Ok(Standing::Beaten);
        };
        let cells = if let Value::Record(cells) = value { cells.clone() } else { vec![(watch.into(), value.clone())] };
        let options = cells.iter().map(held).fold(options, Options::require);
        // A watched formula that the search cannot follow leaves the tie open.
        let Ok(own) = self.solved(&options, Some(values)) else { return Ok(Standing::Unknown) };
        let otherwise = if own.point.status.is_sure() { Standing::Beaten } else { Standing::Unknown };
        Ok(kept(own).unwrap_or(otherwise))
    }
}

fn are_tied(one: &Found<Plan>, other: &Found<Plan>) -> bool {
    let scores = one.point.score.as_ref().zip(other.point.score.as_ref());
    scores.is_none_or(|(one, other)| are_close(&one.value, &other.value))
}

/// The constraint that a cell keeps its value.
fn held((cell, value): &Named) -> String {
    match value {
        Value::Whole(whole) => format!("({cell}) = {whole}"),
        Value::Real(real) => format!("({cell}) = {real:E}"),
        Value::Truth(truth) => format!("AND(({cell}) = {truth})"),
        Value::None => format!("ISBLANK({cell})"),
        text => format!("AND(({cell}) = \"{}\")", text.to_string().replace('"', "\"\"")),
    }
}

fn blank(point: Point) -> Found<Plan> {
    Found { point, plan: Plan::default(), noise: Vec::new(), is_mean: false }
}
