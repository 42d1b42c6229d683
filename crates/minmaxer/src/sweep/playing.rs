//! One point that bots play. All points have the same seeds, and share their machine code where they can.

use std::collections::BTreeMap;

use minmaxer_answers::{Basis, Failure, Mean, MeasureOdds, PointStatus, Tail, build};
use minmaxer_ir::{Column, Program};
use minmaxer_study::Found;
use rayon::prelude::*;

use super::keeping::forbidden_text;
use super::measuring::Plan;
use super::workbench::Workbench;
use crate::playtest::{Job, Recipe, Sampler};
use crate::rewriting::Opened;
use crate::rules::{Rules, own_fault};
use crate::{Options, limits};

/// At each point, unless the options say. A simulator, or a bot that searches, takes thousands of times as long for each.
const USUAL_GAMES: u64 = 10_000;
const USUAL_SLOW_GAMES: u64 = 200;
/// A point's games are cut into at least so many batches, of at most so many games.
const BATCHES: u64 = 256;
const MOST_IN_A_BATCH: u64 = 1_024;
/// Of a measure that is no number, so many different values are counted. Later ones are hardly the likeliest.
const MOST_VALUES: usize = 10_000;

impl Workbench<'_> {
    pub(super) fn played(&self, options: &Options) -> Result<Found<Plan>, Failure> {
        let rules = &Rules::compile(self.files, options)?;
        let (program, columns, measures) =
            with_measures(&rules.program).ok_or_else(|| rules.failure(own_fault("a measure is lost")))?;
        let games = options.games.unwrap_or(if options.has_slow_games() { USUAL_SLOW_GAMES } else { USUAL_GAMES });
        let (size, mut warnings) = ((games / BATCHES).clamp(1, MOST_IN_A_BATCH), Vec::new());
        let recipe = Recipe { measures, is_opened: true, forbidden: options.forbidden.as_ref().map(forbidden_text) };
        let job = Job { files: self.files, rules, options, program: &program, recipe: Some(&recipe) };
        let totals = limits::with_alarm(options, |alarm| {
            self.sampling.with_sampler(job, &mut warnings, |sampler| {
                let pool = limits::thread_pool(&Options::new().threads(sampler.threads(limits::threads(options))))?;
                let mut totals = Totals::new(&columns);
                while totals.games < games {
                    let (first, end) = (totals.games, games.min(totals.games.saturating_add(size * BATCHES)));
                    let batch = |start: u64| {
                        (sampler.look_ahead(start..games, &alarm.stop) || start == 0 || !alarm.has_rung())
                            .then(|| Totals::of(sampler, start..end.min(start + size), &columns))
                    };
                    let starts = Vec::from_iter((first..end).step_by(size as usize));
                    for batch in pool.install(|| starts.into_par_iter().map(batch).collect::<Vec<_>>()) {
                        let Some(batch) = batch.transpose()? else { return Ok(totals) };
                        totals.merge(batch);
                    }
                }
                Ok(totals)
            })
        })?;
        self.warn(warnings);
        let status = if totals.finished > 0 { PointStatus::Estimated } else { PointStatus::NoneFound };
        let mut found = self.of_measures(status, &totals.measures(&program, &columns));
        found.point.unfinished = (totals.games - totals.finished) as f64 / totals.games.max(1) as f64;
        (found.point.games, found.plan.is_cramped) = (Some(totals.games), totals.games < games);
        Ok(found)
    }
}

/// The program whose results are all measures that are not too large, and their names.
fn with_measures(source: &Program) -> Option<(Program, Vec<Column>, Vec<String>)> {
    let (mut names, mut columns) = (Vec::new(), Vec::<Column>::new());
    for (name, (_, own)) in source.measures().into_iter().filter_map(|name| Some((name, source.asking(name)?))) {
        let first = columns.last().map_or(0, |column| column.results.end);
        names.push(name);
        columns.extend(
            own.into_iter().map(|own| Column { results: first + own.results.start..first + own.results.end, ..own }),
        );
    }
    Some((Opened::new(source, &names)?.scoring_the_cells(), columns, names.into_iter().map(String::from).collect()))
}

struct Totals {
    games: u64,
    finished: u64,
    columns: Vec<Total>,
}

#[derive(Clone, Default)]
struct Total {
    mean: f64,
    /// The sum of squared distances from the mean.
    squares: f64,
    /// For what is no number: by the bits of its results.
    counts: BTreeMap<Vec<u64>, u64>,
}

impl Totals {
    fn new(columns: &[Column]) -> Totals {
        Totals { games: 0, finished: 0, columns: vec![Total::default(); columns.len()] }
    }

    fn of(sampler: &Sampler<'_>, games: std::ops::Range<u64>, columns: &[Column]) -> Result<Totals, Failure> {
        let mut totals = Totals { games: games.end - games.start, ..Totals::new(columns) };
        sampler.play(games, &mut |results| {
            let Some(results) = results else { return };
            totals.finished += 1;
            for (total, column) in totals.columns.iter_mut().zip(columns) {
                match &results[column.results.clone()] {
                    &[number] if column.ty.is_number() => {
                        let step = number - total.mean;
                        total.mean += step / totals.finished as f64;
                        total.squares += step * (number - total.mean);
                    }
                    own => *total.counts.entry(own.iter().map(|result| result.to_bits()).collect()).or_default() += 1,
                }
            }
        })?;
        Ok(totals)
    }

    /// Chan, Golub and LeVeque, "Updating Formulae and a Pairwise Algorithm for Computing Sample Variances", 1979.
    fn merge(&mut self, other: Totals) {
        let (before, share) =
            (self.finished as f64, other.finished as f64 / (self.finished + other.finished).max(1) as f64);
        (self.games, self.finished) = (self.games + other.games, self.finished + other.finished);
        for (total, other) in self.columns.iter_mut().zip(other.columns) {
            let step = other.mean - total.mean;
            total.mean += step * share;
            total.squares += other.squares + step * step * before * share;
            for (value, count) in other.counts {
                if total.counts.len() < MOST_VALUES || total.counts.contains_key(&value) {
                    *total.counts.entry(value).or_default() += count;
                }
            }
        }
    }

    /// Only the two likeliest values of each are listed.
    fn measures(&self, program: &Program, columns: &[Column]) -> Vec<MeasureOdds> {
        let (games, count) = (self.finished, self.finished as f64);
        let measure = |(total, column): (&Total, &Column)| {
            let spread = (total.squares / (count - 1.0).max(1.0)).sqrt();
            let basis = Basis::Sampled { games, stderr: (games > 1).then(|| spread / count.sqrt()) };
            let value = minmaxer_study::tidy(total.mean);
            let mut counts = Vec::from_iter(&total.counts);
            counts.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
            let listed = |(bits, times): (&Vec<u64>, &u64)| {
                (
                    program.column_value(column, &Vec::from_iter(bits.iter().map(|bits| f64::from_bits(*bits)))),
                    *times as f64 / count,
                )
            };
            build!(MeasureOdds {
                name: column.name.clone(),
                mean: (column.ty.is_number() && games > 0).then_some(build!(Mean { value, spread, basis })),
                distribution: counts.into_iter().take(2).map(listed).collect(),
                rest: 0.0,
                tail: Tail::Rarest,
                games: Some(games),
            })
        };
        self.columns.iter().zip(columns).map(measure).collect()
    }
}
