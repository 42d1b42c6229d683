//! Distributions as pictures. Numbers that can be compared are overlaid, and other values are ranked.

use minmaxer_answers::{MeasureOdds, Tail, Value};
use minmaxer_charts::{Axis, Ink, Plot, Rank, Ranking, Series, Shape, Spot, Unit};

use super::{ERRORS, listed, real_words, width_of};
use crate::page::parts::{Figure, Parts, Table};
use crate::text::odds::chances::{brief, in_full};
use crate::text::odds::histogram::{chances, has_shape, ranked};
use crate::text::odds::rows::{Row, are_comparable, bulk, is_whole, number, reaches, rows, width};

const MOST_OVERLAID: usize = 6;
const MOST_GROUPS: usize = 8;
const MOST_RANKED: usize = 14;
/// More values than this are gathered into ranges.
const MOST_VALUES: usize = 200;
const MOST_RANGES: f64 = 80.0;
/// Those two are fewer for a sample, which smooths its noise and leaves room for each bar's interval.
const MOST_IN_A_SAMPLE: (usize, f64) = (36, 34.0);

/// Of all but truths.
pub(super) fn add_distributions(parts: &mut Parts, measures: &[&MeasureOdds]) {
    let shaped = measures.iter().filter(|own| !matches!(own.distribution.first(), None | Some((Value::Truth(_), _))));
    let (numbers, others): (Vec<&MeasureOdds>, Vec<_>) = shaped.partition(|measure| measure.mean.is_some());
    let (mut groups, mut uncharted) = (Vec::<Vec<&MeasureOdds>>::new(), others.len().saturating_sub(MOST_GROUPS));
    // One that is alone on the page is drawn whatever its shape.
    for &measure in numbers.iter().filter(|measure| has_shape(measure) || measures.len() == 1) {
        let fits = |group: &Vec<&MeasureOdds>| {
            group.len() < MOST_OVERLAID && group.iter().any(|other| are_comparable(measure, other))
        };
        match groups.iter().position(fits) {
            Some(group) => groups[group].push(measure),
            None if groups.len() < MOST_GROUPS => groups.push(vec![measure]),
            None => uncharted += 1,
        }
    }
    for group in &groups {
        let (ranges, width) = (Ranges::new(group), width_of(groups.len()));
        parts.figure(ranges.each(group, width));
        parts.figure(ranges.at_least(group, width));
    }
    others.iter().take(MOST_GROUPS).for_each(|measure| parts.figure(by_likelihood(measure, others.len())));
    parts.left_out(uncharted, "distribution");
    parts.folded("The chances in figures", |parts| groups.iter().for_each(|group| parts.table(table(group))));
}

/// Wilson's 95% interval for a chance that was counted in a sample.
pub(super) fn sampled_range(chance: f64, games: Option<u64>) -> Option<(f64, f64)> {
    let (games, square) = (games.filter(|&games| games > 0)? as f64, ERRORS * ERRORS);
    let middle = (chance * games + square / 2.0) / (games + square);
    let reach = ERRORS * (games * chance * (1.0 - chance).max(0.0) + square / 4.0).sqrt() / (games + square);
    Some(((middle - reach).max(0.0), (middle + reach).min(1.0)))
}

/// What a group's values are drawn as: each by itself, or in ranges of one width.
struct Ranges {
    starts: Vec<f64>,
    /// `None` if each is one value.
    width: Option<f64>,
    is_whole: bool,
}

impl Ranges {
    fn new(group: &[&MeasureOdds]) -> Ranges {
        let mut values = Vec::from_iter(group.iter().flat_map(|own| &own.distribution).map(|entry| number(&entry.0)));
        values.sort_by(f64::total_cmp);
        values.dedup_by(|next, kept| reaches(*kept, *next));
        // A fading tail would squeeze all else into a corner.
        if values.len() > MOST_VALUES / 5 || group.iter().any(|measure| measure.rest > 0.0) {
            let (low, high) = group
                .iter()
                .map(|own| bulk(own))
                .fold((f64::MAX, f64::MIN), |all, own| (all.0.min(own.0), all.1.max(own.1)));
            let margin = high / 8.0 - low / 8.0;
            values.retain(|&value| reaches(value, low - margin) && reaches(high + margin, value));
        }
        let is_sampled = group.iter().any(|measure| measure.games.is_some());
        let (most, ranges) = if is_sampled { MOST_IN_A_SAMPLE } else { (MOST_VALUES, MOST_RANGES) };
        let is_whole = group.iter().all(|measure| is_whole(measure));
        let (Some(&first), Some(&last), true) = (values.first(), values.last(), values.len() > most) else {
            return Ranges { starts: values, width: None, is_whole };
        };
        let (width, offset) = (width(&values, is_whole, ranges), f64::from(is_whole && first == 1.0));
        let [least, most] = [first, last].map(|value| ((value - offset) / width + 1e-9).floor() as i64);
        let starts = (least..=most).take(2 * MOST_VALUES).map(|place| place as f64 * width + offset).collect();
        Ranges { starts, width: Some(width), is_whole }
    }

    /// The chance of each range, and of what lies below and above them all.
    #[warn(clippy::wildcard_enum_match_arm)]
    fn chances(&self, measure: &MeasureOdds) -> (f64, Vec<f64>, f64) {
        let (mut below, mut chances, mut above) = (0.0, vec![0.0; self.starts.len()], 0.0);
        for (value, chance) in measure.distribution.iter().map(|(value, chance)| (number(value), chance)) {
            let place = self.starts.partition_point(|&start| reaches(value, start)).checked_sub(1);
            let is_within =
                |start: f64| self.width.map_or(reaches(start, value), |width| !reaches(value, start + width));
            *match place {
                None => &mut below,
                Some(place) if place + 1 < self.starts.len() || is_within(self.starts[place]) => &mut chances[place],
                Some(_) => &mut above,
            } += chance;
        }
        match measure.tail {
            Tail::Above => above += measure.rest,
            Tail::Below => below += measure.rest,
            Tail::Anywhere | Tail::Rarest => {}
            _ => unreachable!(),
        }
        (below, chances, above)
    }

    fn words(&self, start: f64) -> String {
        let end = self.width.map(|width| format!(" to {}", Value::Real(start + width - f64::from(self.is_whole))));
        format!("{}{}", Value::Real(start), end.unwrap_or_default())
    }

    fn plot(&self, group: &[&MeasureOdds], up: &str, series: impl Fn(&MeasureOdds) -> Series) -> Plot {
        let name = |measure: &MeasureOdds| if group.len() > 1 { measure.name.clone() } else { String::new() };
        let series = group.iter().enumerate().map(|(place, own)| Series {
            name: name(own),
            ink: Ink::series(place),
            ..series(own)
        });
        let title = if let [measure] = group { &measure.name } else { "value" };
        let across = Axis::new(title, if self.is_whole { Unit::Whole } else { Unit::Real });
        Plot { across, up: Axis::new(up, Unit::Percent).with_zero(), series: series.collect(), ..Plot::default() }
    }

    fn each(&self, group: &[&MeasureOdds], width: f64) -> Figure {
        let gap = self.starts.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min).unwrap_or(1.0);
        let middle = self.width.map_or(0.0, |width| (width - f64::from(self.is_whole)) / 2.0);
        let plot = self.plot(group, "chance", |measure| {
            let spot = |(&start, y): (&f64, f64)| {
                let tip = format!("{} = {}: {}", measure.name, self.words(start), chance_words(y, measure));
                Spot { x: start + middle, y, range: sampled_range(y, measure.games), tip, is_hollow: false }
            };
            let mut spots = Vec::from_iter(self.starts.iter().zip(self.chances(measure).1).map(spot));
            // A line ends where its values do, but must not seem to pass through those that cannot happen.
            spots.truncate(spots.iter().rposition(|spot| spot.y > 0.0).map_or(0, |last| last + 1));
            spots.drain(..spots.iter().take_while(|spot| spot.y == 0.0).count());
            Series { shape: if group.len() == 1 { Shape::Bars(gap) } else { Shape::Line }, spots, ..Series::default() }
        });
        let mut caption =
            Vec::from_iter(self.width.map(|width| format!("Values are in ranges of {}.", real_words(width))));
        let beyond = group.iter().map(|measure| self.chances(measure)).map(|own| own.0 + own.2).fold(0.0, f64::max);
        caption.extend((beyond > 0.0).then(|| {
            format!("Beyond the chart: {}{} of plays.", if group.len() > 1 { "at most " } else { "" }, brief(beyond))
        }));
        if group.iter().any(|measure| measure.games.is_some()) {
            caption.push("Counted in a sample, with 95% intervals where there is room to draw them.".into());
        }
        Figure::new(&format!("{}: the chance of each value", names(group)), &plot, width).captioned(&caption.join(" "))
    }

    fn at_least(&self, group: &[&MeasureOdds], width: f64) -> Figure {
        // A slope across a gap would show chances that are not there.
        let is_unbroken =
            self.width.is_some() || self.is_whole && self.starts.windows(2).all(|pair| pair[1] - pair[0] == 1.0);
        let shape = if is_unbroken { Shape::Line } else { Shape::LateSteps };
        let plot = self.plot(group, "chance of at least", |measure| {
            let (below, chances, mut so_far) = self.chances(measure);
            let first = chances.iter().position(|&chance| chance > 0.0).unwrap_or(0);
            let spot = |(place, (&x, chance)): (usize, (&f64, &f64))| {
                so_far += chance;
                let y = if place <= first && below == 0.0 { 1.0 } else { so_far.min(1.0 - 1e-9) };
                let tip = format!("{} is at least {}: {}", measure.name, Value::Real(x), chance_words(y, measure));
                Spot { x, y, range: sampled_range(y, measure.games), tip, is_hollow: false }
            };
            let mut spots = Vec::from_iter(self.starts.iter().zip(&chances).enumerate().rev().map(spot));
            spots.reverse();
            Series { shape, spots, ..Series::default() }
        });
        Figure::new(&format!("{}: at least so much", names(group)), &plot, width)
    }
}

fn chance_words(chance: f64, measure: &MeasureOdds) -> String {
    if measure.games.is_some() { format!("{} of games", brief(chance)) } else { in_full(chance) }
}

fn names(group: &[&MeasureOdds]) -> String {
    let mut names = Vec::from_iter(group.iter().map(|measure| format!("`{}`", measure.name)));
    if names.len() > 3 {
        names.splice(1.., [format!("{} more", group.len() - 1)]);
    }
    listed(names)
}

fn table(group: &[&MeasureOdds]) -> Table {
    let rows = rows(group);
    let all = Vec::from_iter(group.iter().filter(|_| !rows.is_empty()).map(|measure| chances(measure, &rows)));
    let row = |(place, row): (usize, &Row)| {
        let cells = all.iter().flat_map(|chances| match chances[place] {
            0.0 => Default::default(),
            chance if chances[..place].iter().all(|&chance| chance == 0.0) => [brief(chance), brief(1.0)],
            chance => [brief(chance), brief(chances[place..].iter().sum::<f64>().min(1.0 - 1e-9))],
        });
        [row.label.clone()].into_iter().chain(cells).collect()
    };
    let headings = group.iter().flat_map(|measure| [measure.name.as_str(), "at least"]);
    Table::new(["value"].into_iter().chain(headings), rows.iter().enumerate().map(row))
}

fn by_likelihood(measure: &MeasureOdds, figures: usize) -> Figure {
    let rank = |(place, (name, value)): (usize, (String, f64))| {
        let ink = if place < measure.distribution.len().min(MOST_RANKED) { Ink::Blue } else { Ink::Grey };
        Rank { name, value, range: sampled_range(value, measure.games), words: brief(value), ink, is_hollow: false }
    };
    let mut rows = Vec::from_iter(ranked(measure, MOST_RANKED).into_iter().enumerate().map(rank));
    rows.retain(|row| row.value > 0.0);
    // A bar for all the others would dwarf the rest.
    if let [first, .., last] = &mut rows[..]
        && last.value > 2.0 * first.value
    {
        (last.value, last.range) = (f64::NAN, None);
    }
    let width = width_of(if rows.iter().any(|row| row.name.len() > 18) { 1 } else { figures });
    let ranking = Ranking { axis: Axis::new("chance", Unit::Percent).with_zero(), rows, reference: None };
    Figure::ranking(&format!("`{}`: the likeliest values", measure.name), "value", ranking, width)
}
