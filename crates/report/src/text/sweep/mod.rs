//! A sweep as text: how the points were found, the flips, a chart and the table.

mod chart;
pub(crate) mod flips;
pub(crate) mod survey;

use minmaxer_answers::{Named, Point, PointAnswer, PointStatus, Reading, Sweep, SweepMethod, Value};

use self::flips::setting_words;
pub(crate) use self::flips::{answer_words, flip_words};
use super::layout::{Block, FILES_HAVE_ALL, JSON_HAS_ALL, abridged, entry, headed, left_out, page, prose};
use super::table::table;
use super::words::{as_value, counted, grouped, rounded};

const MOST_COLUMNS: usize = 8;
/// More flips of a number than this are told in one line.
const MOST_FLIPS_OF_A_NUMBER: usize = 8;
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// The answer of `sweep`.
pub fn sweep_text(sweep: &Sweep) -> String {
    let mut blocks = vec![heading(sweep)];
    if sweep.axes.is_empty() {
        blocks.extend(survey::blocks(sweep));
    } else {
        let legend = Legend::new(sweep);
        blocks.extend([flips(sweep), chart::chart(sweep, &legend), legend.block(), points(sweep, &legend)]);
    }
    if !sweep.is_finished {
        blocks.push(prose("The sweep was cut short. The same command with `--resume` goes on from here."));
    }
    page(blocks)
}

#[warn(clippy::wildcard_enum_match_arm)]
pub(crate) fn heading(sweep: &Sweep) -> Block {
    let reached = Vec::from_iter(sweep.points.iter().filter(|point| point.status != PointStatus::NotReached));
    let what =
        if sweep.axes.is_empty() { "the model as it stands".into() } else { counted(reached.len() as u64, "point") };
    let unsure = reached.iter().filter(|point| !point.status.is_sure()).count();
    let trust = |sure: &str, otherwise: &str| match (unsure, reached.len()) {
        (0, 0) => String::new(),
        (0, 1) => format!(": {sure}"),
        (0, _) => format!(": all {sure}"),
        (1, 1) => format!(": {otherwise}"),
        _ => format!(": {unsure} {otherwise}"),
    };
    let mut words = match sweep.method {
        SweepMethod::Solve => format!("Solved {what}{}.", trust("proven", "not proven")),
        SweepMethod::Odds => format!("Worked out the odds of {what}{}.", trust("exact", "estimated")),
        SweepMethod::Playtest => {
            let all = || reached.iter().filter_map(|point| point.games);
            let (least, most) = (all().min().unwrap_or(0), all().max().unwrap_or(0));
            let games = if least < most { format!("{} to ", grouped(least)) } else { String::new() };
            let games = games + &counted(most, "game");
            let each = if sweep.axes.is_empty() { "" } else { " each" };
            let players = match &sweep.setup.simulator {
                Some(name) => format!("the simulator `{name}`"),
                None => format!("the bots {}", sweep.setup.bots.join(", ")),
            };
            format!("Played {what} with {players}: {games}{each}, from the same seeds.")
        }
        _ => unreachable!(),
    };
    words.extend(sweep.why_played.iter().map(|why| format!(" It was not solved, since {why}.")));
    prose(&words)
}

pub(crate) fn flips(sweep: &Sweep) -> Block {
    let answers = || sweep.points.iter().filter_map(|point| point.answer.as_ref());
    let subject = match (&sweep.watch, answers().next()) {
        (Some(watch), _) => format!("`{watch}`"),
        (None, _) if sweep.method != SweepMethod::Solve => {
            return prose("To see where a measure changes, add `--watch MEASURE`.");
        }
        _ if answers().any(|answer| matches!(answer, PointAnswer::Opening(_))) => "the opening choice".into(),
        _ => "the order in which options are first taken".into(),
    };
    if answers().nth(1).is_none() {
        return Vec::new();
    } else if sweep.flips.is_empty() {
        return prose(&format!("No flips: {subject} can stay the same at every point that has an answer."));
    } else if sweep.flips.len() > MOST_FLIPS_OF_A_NUMBER && answers().all(is_number) {
        let doubts = sweep.flips.iter().filter(|flip| flip.is_uncertain).count();
        let doubts = if doubts > 0 { format!(", {doubts} of them uncertain") } else { String::new() };
        return prose(&format!(
            "{subject} changes at {} between points{doubts}; {JSON_HAS_ALL}.",
            counted(sweep.flips.len() as u64, "step")
        ));
    }
    let lines = sweep.flips.iter().flat_map(|flip| entry("", vec![flip_words(sweep, flip)], ','));
    let mut lines = abridged(lines.collect(), JSON_HAS_ALL);
    if sweep.flips.iter().any(|flip| flip.is_uncertain) {
        lines.extend(entry(
            "",
            vec!["An uncertain flip may be noise, a tie, or the result of a search that was cut short.".into()],
            ',',
        ));
    }
    headed(&format!("Flips of {subject}"), lines)
}

pub(crate) fn is_number(answer: &PointAnswer) -> bool {
    matches!(answer, PointAnswer::Measure(Value::Whole(_) | Value::Real(_)))
}

/// A letter for each different answer, unless they are numbers or too many.
pub(crate) struct Legend(pub Vec<String>);

impl Legend {
    pub fn new(sweep: &Sweep) -> Legend {
        let mut all: Vec<String> = Vec::new();
        for answer in sweep.points.iter().filter_map(|point| point.answer.as_ref()) {
            let words = answer_words(answer);
            if is_number(answer) || (all.len() == LETTERS.len() && !all.contains(&words)) {
                return Legend(Vec::new());
            }
            all.extend((!all.contains(&words)).then_some(words));
        }
        Legend(all)
    }

    pub fn letter(&self, point: &Point) -> Option<char> {
        let words = answer_words(point.answer.as_ref()?);
        LETTERS.chars().nth(self.0.iter().position(|own| *own == words)?)
    }

    fn block(&self) -> Block {
        let lines = self
            .0
            .iter()
            .zip(LETTERS.chars())
            .flat_map(|(words, letter)| entry(&letter.to_string(), vec![words.clone()], ','));
        headed("Answers", abridged(lines.collect(), JSON_HAS_ALL))
    }
}

/// The measures that fit in a column, the leading one first.
pub(crate) fn columns(sweep: &Sweep) -> Vec<&str> {
    let mut names = Vec::from_iter(sweep.leading_measure());
    let mut seen = std::collections::BTreeSet::from_iter(names.clone());
    let readings = sweep.points.iter().flat_map(|point| &point.measures);
    let short = readings.filter(|own| !matches!(own.value, Value::List(_) | Value::Bag(_)));
    names.extend(short.map(|own| own.name.as_str()).filter(|name| seen.insert(name)));
    names
}

fn points(sweep: &Sweep, legend: &Legend) -> Block {
    let mut names = columns(sweep);
    let hidden = names.split_off(names.len().min(MOST_COLUMNS)).len();
    let is_mixed = sweep.points.iter().any(|point| point.status != sweep.points[0].status || point.measures.is_empty());
    let has_unfinished = sweep.points.iter().any(|point| point.unfinished > 0.0);
    let row = |point: &Point| {
        let setting = |(path, value): &Named| match setting_words(sweep, path, value) {
            words if words.ends_with('%') || words != super::words::tidied(value).to_string() => {
                (path.clone(), as_value(words))
            }
            _ => (path.clone(), value.clone()),
        };
        let mut row: Vec<Named> = point.set.iter().map(setting).collect();
        row.extend(
            names.iter().map(|name| (name.to_string(), point.measure(name).map_or(as_value(""), reading_value))),
        );
        row.extend(
            has_unfinished
                .then(|| ("unfinished".into(), as_value(format!("{}%", rounded(100.0 * point.unfinished, 3))))),
        );
        row.extend(
            (!legend.0.is_empty()).then(|| ("answer".into(), as_value(String::from_iter(legend.letter(point))))),
        );
        row.extend(is_mixed.then(|| (String::new(), as_value(point.status.label().replace('_', " ")))));
        row
    };
    let mut lines = rows_table(&Vec::from_iter(sweep.points.iter().map(row)));
    lines.extend((hidden > 0).then(|| left_out(hidden, "measure", FILES_HAVE_ALL)));
    let has_errors =
        sweep.points.iter().flat_map(|point| &point.measures).any(|own| own.stderr.is_some_and(|stderr| stderr > 0.0));
    headed(if has_errors { "Points, with standard errors" } else { "Points" }, lines)
}

fn rows_table(rows: &[Vec<Named>]) -> Block {
    if rows.is_empty() { Vec::new() } else { table(&Vec::from_iter(rows.iter().map(Vec::as_slice))) }
}

/// An estimate shows only the digits that its error leaves.
pub(crate) fn reading_value(reading: &Reading) -> Value {
    match (reading.value.number(), reading.stderr) {
        (Some(number), Some(stderr)) if stderr > 0.0 => {
            let decimals = (0..12).find(|&decimals| stderr * 10_u64.pow(decimals) as f64 >= 2.0).unwrap_or(12) as usize;
            as_value(format!("{number:.decimals$} ± {stderr:.decimals$}"))
        }
        _ => reading.value.clone(),
    }
}
