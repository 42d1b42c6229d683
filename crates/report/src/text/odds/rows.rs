//! Which numbers share a histogram, and what its rows are: one for each value where they are few, or else round ranges.

use minmaxer_answers::{MeasureOdds, Tail, Value};

use crate::text::words::rounded;

/// So many values get a row each.
const MOST_VALUES: usize = 41;
const MOST_RANGES: f64 = 25.0;
/// Where values are many, this share at either end is gathered into one row.
const END_SHARE: f64 = 0.001;
/// Numbers are compared if the range that both cover is this share of the range that either does.
const LEAST_OVERLAP: f64 = 0.3;

/// A row holds the values from its own start to that of the next.
pub(crate) struct Row {
    pub start: f64,
    pub label: String,
}

pub(crate) fn number(value: &Value) -> f64 {
    value.number().unwrap_or(0.0)
}

/// Allows for the rounding in a start that was worked out, such as 3 times 0.1.
pub(crate) fn reaches(value: f64, start: f64) -> bool {
    value >= start - (1e-13 * start.abs()).min(1e-6)
}

pub(crate) fn is_whole(measure: &MeasureOdds) -> bool {
    measure.distribution.iter().all(|entry| number(&entry.0).fract() == 0.0 && number(&entry.0).abs() < 1e15)
}

/// The least and the greatest value but for the ends. There must be one.
pub(crate) fn bulk(measure: &MeasureOdds) -> (f64, f64) {
    let (first, last) = (&measure.distribution[0].0, &measure.distribution[measure.distribution.len() - 1].0);
    let (low, high) = (measure.percentile(END_SHARE), measure.percentile(1.0 - END_SHARE));
    (number(low.unwrap_or(first)), number(high.unwrap_or(last)))
}

pub(crate) fn are_comparable(one: &MeasureOdds, other: &MeasureOdds) -> bool {
    let ((low, high), (other_low, other_high)) = (bulk(one), bulk(other));
    let (shared, either) = (high.min(other_high) - low.max(other_low), high.max(other_high) - low.min(other_low));
    // Past a large rest, a measure has nothing to put in another's rows.
    is_whole(one) == is_whole(other) && one.rest.max(other.rest) < END_SHARE / 100.0 && shared >= LEAST_OVERLAP * either
}

pub(crate) fn rows(group: &[&MeasureOdds]) -> Vec<Row> {
    let mut values: Vec<f64> = group.iter().flat_map(|measure| &measure.distribution).map(|at| number(&at.0)).collect();
    values.sort_by(f64::total_cmp);
    values.dedup_by(|next, kept| reaches(*kept, *next));
    let bulks = group.iter().map(|measure| bulk(measure));
    let (low, high) = bulks.fold((f64::MAX, f64::MIN), |(low, high), own| (low.min(own.0), high.max(own.1)));
    let has_rest = |tail: Tail| group.iter().any(|measure| measure.rest > 0.0 && measure.tail == tail);
    let is_all_listed = group.iter().all(|measure| measure.rest == 0.0);
    let within = match values.len() <= MOST_VALUES && is_all_listed {
        true => &values[..],
        false => &values[values.partition_point(|&at| at < low)..values.partition_point(|&at| at <= high)],
    };
    let (Some(&first), Some(&last)) = (within.first(), within.last()) else { return Vec::new() };
    let (goes_below, goes_above) = (values[0] < first, values[values.len() - 1] > last);
    let is_whole = group.iter().all(|measure| is_whole(measure));
    let written = writer(first, last, within.len() <= MOST_VALUES, within);

    let (mut rows, beyond): (Vec<Row>, _);
    if within.len() <= MOST_VALUES {
        rows = within.iter().map(|&start| Row { start, label: written(start) }).collect();
        let next = values.get(values.partition_point(|&at| at <= last)).copied().unwrap_or(f64::INFINITY);
        beyond = (goes_above || has_rest(Tail::Above))
            .then(|| Row { start: next, label: format!("over {}", written(last)) });
    } else {
        let width = width(within, is_whole, MOST_RANGES);
        // What counts from 1 reads best as 1 to 5, 6 to 10 and so on.
        let offset = f64::from(is_whole && values[0] == 1.0);
        let start = |place: i64| place as f64 * width + offset;
        let place = |value: f64| ((value - offset) / width + 1e-9).floor() as i64;
        // A range that the rest reaches into is not known.
        let least = place(first) + i64::from(has_rest(Tail::Below) && place(first) == place(values[0]));
        let most = place(last) - i64::from(has_rest(Tail::Above) && place(last) == place(values[values.len() - 1]));
        let label =
            |place: i64| format!("{} to {}", written(start(place)), written(start(place + 1) - f64::from(is_whole)));
        rows = (least..=most).map(|place| Row { start: start(place), label: label(place) }).collect();
        let goes_above = place(values[values.len() - 1]) > most || has_rest(Tail::Above);
        beyond = goes_above.then(|| Row { start: start(most + 1), label: format!("{} up", written(start(most + 1))) });
    }
    let start = rows.first().map_or(first, |row| row.start);
    if (goes_below && values[0] < start) || has_rest(Tail::Below) {
        rows.insert(0, Row { start: f64::NEG_INFINITY, label: format!("under {}", written(start)) });
    }
    rows.extend(beyond);
    rows
}

/// Uses as few digits as tell the rows apart.
fn writer(first: f64, last: f64, has_each_value: bool, values: &[f64]) -> impl Fn(f64) -> String + use<> {
    let apart = |digits: &usize| match has_each_value {
        true => values.windows(2).all(|pair| rounded(pair[0], *digits) != rounded(pair[1], *digits)),
        false => rounded(last, digits - 3) != rounded(last - (last - first) / MOST_RANGES, digits - 3),
    };
    let digits = (6..12).find(apart).unwrap_or(12);
    move |value| rounded(value, digits).to_string()
}

/// 1, 2 or 5 times a power of ten. Whole values that come in steps get a multiple of the step, or some ranges would
/// hold more of them than others.
pub(crate) fn width(values: &[f64], is_whole: bool, most_ranges: f64) -> f64 {
    let common = |mut a: u64, mut b: u64| {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    };
    let gaps = values.windows(2).map(|pair| (pair[1] - pair[0]) as u64);
    let step = if is_whole { gaps.fold(0, common).max(1) as f64 } else { 1.0 };
    let least = (values[values.len() - 1] / most_ranges - values[0] / most_ranges) / step;
    let power: f64 = format!("1e{}", format!("{least:e}").rsplit('e').next().unwrap_or("0")).parse().unwrap_or(1.0);
    step * [1.0, 2.0, 5.0].map(|times| times * power).into_iter().find(|&width| width >= least).unwrap_or(10.0 * power)
}
