//! The page of `sweep`: curves over one path with the flips marked, or heat maps over two.

use minmaxer_answers::{Flip, Point, PointStatus, Sweep, SweepMethod, Value};
use minmaxer_charts::{Axis, Fill, Heat, HeatCell, Ink, Mark, Plot, Region, Series, Shading, Shape, Spot, Unit};

use super::survey;
use super::{interval, listed, unit_of, width_of, words};
use crate::page::Page;
use crate::page::command::Repeat;
use crate::page::label::{Label, Tone};
use crate::page::parts::{Figure, Parts, Table, WIDTH};
use crate::text::sweep::flips::{place_words, setting_words};
use crate::text::sweep::{Legend, answer_words, columns, flip_words, flips, heading, is_number, reading_value};
use crate::text::words::{counted, rounded};

const MOST_CURVES: usize = 9;
const MOST_MAPS: usize = 3;
/// Where the answer is a number, more flips than this are the curve itself.
const MOST_MARKS_OF_A_NUMBER: usize = 8;

/// The answer of `sweep`.
pub fn sweep_page(sweep: &Sweep) -> Page {
    let first = if sweep.axes.is_empty() { survey::headline(sweep) } else { headline(sweep) };
    let cut = if sweep.is_finished { "" } else { "The sweep was cut short, so some of it is missing." };
    let sentences = vec![first, heading(sweep).join(" "), cut.into()];
    let mut page = Page::new("sweep", "Where does the answer change?", &sweep.setup, label(sweep), sentences);
    for axis in &sweep.axes {
        let values = Vec::from_iter(axis.values.iter().map(|value| match value {
            Value::Member(_) => value.key(),
            _ => setting_words(sweep, &axis.path, value),
        }));
        page.repeat.words.push(format!("{}={}", axis.path, values.join(",")));
    }
    page.repeat.words.extend(sweep.watch.iter().flat_map(|watch| ["--watch".into(), watch.clone()]));
    let games =
        sweep.points.iter().filter_map(|point| point.games).max().filter(|_| sweep.method == SweepMethod::Playtest);
    page.repeat.words.extend(games.iter().flat_map(|games| ["--games".into(), games.to_string()]));
    page.repeat.caveat = page.repeat.caveat.or((!sweep.is_finished).then_some(Repeat::CUT_SHORT));
    if sweep.axes.is_empty() {
        survey::add_survey(&mut page.parts, sweep);
        return page;
    }
    let (parts, legend, names) = (&mut page.parts, Legend::new(sweep), varying(sweep));
    let add = |parts: &mut Parts, name: &str, width: f64| match sweep.axes.len() {
        1 => parts.figure(curve(sweep, name, &legend, width)),
        _ => parts.figure(heat_map(sweep, Some(name), &legend)),
    };
    names.iter().take(1).for_each(|name| add(parts, name, WIDTH));
    if sweep.axes.len() == 2 && legend.0.len() > 1 {
        parts.figure(heat_map(sweep, None, &legend));
    }
    let answers = legend.0.iter().zip('A'..).map(|(answer, letter)| vec![letter.into(), answer.clone()]);
    parts.table(Table::new(["", "answer"], answers));
    parts.told(flips(sweep));
    parts.section("Other measures", |parts| {
        let most = if sweep.axes.len() == 1 { MOST_CURVES } else { MOST_MAPS };
        names.iter().take(most).skip(1).for_each(|name| add(parts, name, width_of(names.len() - 1)));
        parts.left_out(names.len().saturating_sub(most), "measure");
    });
    parts.section("Points", |parts| {
        parts.table_or_fold(&counted(sweep.points.len() as u64, "point"), points(sweep, &legend))
    });
    page
}

/// That of its least sure point.
fn label(sweep: &Sweep) -> Label {
    let all = || sweep.points.iter().chain(sweep.options.iter().map(|option| &option.without));
    let has = |status: PointStatus| all().any(|point| point.status == status);
    let has_doubt = sweep.flips.iter().any(|flip| flip.is_uncertain)
        || sweep.numbers.iter().any(|number| {
            number.flip.as_ref().is_some_and(|flip| flip.is_uncertain)
                || (!number.is_sure && !number.changes.is_empty())
        });
    match sweep.method {
        _ if !sweep.is_finished || has(PointStatus::NotReached) => Label::of("unfinished"),
        _ if has(PointStatus::Estimated) => Label::of("estimated"),
        _ if all().all(|point| point.status == PointStatus::NoneFound) => Label::of("none_found"),
        _ if all().all(|point| point.status == PointStatus::Infeasible) => Label::of("infeasible"),
        _ if has_doubt || all().any(|point| !point.status.is_sure()) => {
            Label::new("Partly unproven", "some points or flips are not proven, and are marked", Tone::Doubt)
        }
        SweepMethod::Solve => Label::new("Proven", "at each value that was tried", Tone::Good),
        SweepMethod::Odds | SweepMethod::Playtest => Label::new("Exact", "at each value that was tried", Tone::Good),
    }
}

fn headline(sweep: &Sweep) -> String {
    let paths = listed(sweep.axes.iter().map(|axis| format!("`{}`", axis.path)).collect());
    let answers = || sweep.points.iter().filter_map(|point| point.answer.as_ref());
    let subject = sweep.watch.as_ref().map_or("Best play".into(), |watch| format!("`{watch}`"));
    let has_kinds = answers().nth(1).is_some() && !answers().all(is_number);
    match &sweep.flips[..] {
        [flip] if !answers().all(is_number) => return flip_words(sweep, flip),
        [] if has_kinds => return format!("{subject} does not flip at any of these values of {paths}."),
        all @ [first, ..] if has_kinds => {
            let doubts = all.iter().filter(|flip| flip.is_uncertain).count();
            let doubts = if doubts > 0 { format!(", {doubts} of them uncertain") } else { String::new() };
            let place = if sweep.axes.len() == 1 {
                format!(". The first is at {}", place_words(sweep, first))
            } else {
                String::new()
            };
            return format!("{subject} has {} over {paths}{doubts}{place}.", counted(all.len() as u64, "flip"));
        }
        _ => {}
    }
    let name = sweep.leading_measure().unwrap_or_default();
    let values = || sweep.points.iter().filter_map(|point| Some((height(point, name)?, point)));
    let by_height = |one: &(f64, &Point), other: &(f64, &Point)| one.0.total_cmp(&other.0);
    let said = |(value, point): (f64, &Point)| {
        let about = if point.status.is_sure() { "" } else { "about " };
        (format!("{about}{}", rounded(value, if point.status.is_sure() { 6 } else { 3 })), setting(sweep, point))
    };
    match values().min_by(by_height).map(said).zip(values().max_by(by_height).map(said)) {
        None => format!("No value of {paths} has an answer."),
        Some((low, high)) if low.0 == high.0 => format!("`{name}` is {} at each of these values of {paths}.", low.0),
        Some((low, high)) => format!("`{name}` ranges from {} at {} to {} at {}.", low.0, low.1, high.0, high.1),
    }
}

fn setting(sweep: &Sweep, point: &Point) -> String {
    Vec::from_iter(point.set.iter().map(|(path, value)| format!("{path} = {}", setting_words(sweep, path, value))))
        .join(", ")
}

fn reading<'a>(point: &'a Point, name: &str) -> Option<&'a minmaxer_answers::Reading> {
    point.measure(name).or(point.score.as_ref().filter(|score| score.name == name))
}

fn height(point: &Point, name: &str) -> Option<f64> {
    reading(point, name)?.value.number()
}

/// The leading measure, and then each other number that is not the same everywhere.
fn varying(sweep: &Sweep) -> Vec<&str> {
    let varies = |name: &str| {
        let mut heights = sweep.points.iter().filter_map(|point| height(point, name));
        heights.next().is_some_and(|first| heights.any(|own| rounded(own, 9) != rounded(first, 9)))
    };
    columns(sweep).into_iter().filter(|name| Some(*name) == sweep.leading_measure() || varies(name)).collect()
}

fn tip(sweep: &Sweep, point: &Point, name: Option<&str>) -> String {
    let value = name.and_then(|name| reading(point, name)).map(|own| words(&reading_value(own)));
    let value = value.or_else(|| point.answer.as_ref().map(answer_words)).unwrap_or_default();
    format!("{}: {value} ({})", setting(sweep, point), point.status.label().replace('_', " "))
}

fn marked_flips(sweep: &Sweep) -> &[Flip] {
    let are_numbers = sweep.points.iter().filter_map(|point| point.answer.as_ref()).all(is_number);
    if are_numbers && sweep.flips.len() > MOST_MARKS_OF_A_NUMBER { &[] } else { &sweep.flips }
}

fn named_axis(sweep: &Sweep, place: usize) -> Axis {
    let axis = &sweep.axes[place];
    let names = axis.values.iter().map(|value| setting_words(sweep, &axis.path, value)).collect();
    Axis { names, ..Axis::new(&axis.path, Unit::Real) }
}

fn curve(sweep: &Sweep, name: &str, legend: &Legend, width: f64) -> Figure {
    let axis = &sweep.axes[0];
    let numbers: Option<Vec<f64>> = axis.values.iter().map(super::amount).collect();
    let (across, places) = match numbers.filter(|all| all.is_sorted() || all.iter().rev().is_sorted()) {
        Some(all) => (Axis::new(&axis.path, if axis.is_percent { Unit::Percent } else { unit_of(all.clone()) }), all),
        None => (named_axis(sweep, 0), (0..axis.values.len()).map(|place| place as f64).collect()),
    };
    let spot = |(point, &x): (&Point, &f64)| {
        let y = height(point, name).unwrap_or(f64::NAN);
        let range = interval(y, reading(point, name).and_then(|own| own.stderr));
        Spot { x, y, range, is_hollow: point.status == PointStatus::BestFound, tip: tip(sweep, point, Some(name)) }
    };
    let spots = Vec::from_iter(sweep.points.iter().zip(&places).map(spot));
    let place = |value: &Value| axis.values.iter().position(|own| own == value).map_or(f64::NAN, |at| places[at]);
    let mark = |flip: &Flip| {
        let between = flip.between.filter(|_| across.names.is_empty());
        let (old, new) = between.unwrap_or((place(&flip.from), place(&flip.at)));
        Mark { at: old.midpoint(new), label: place_words(sweep, flip), is_dashed: flip.is_uncertain }
    };
    let marks = Vec::from_iter(marked_flips(sweep).iter().map(mark));
    // Two answers meet at the flip between them.
    let border = |after: usize| match (after.checked_sub(1).map(|last| places[last]), places.get(after)) {
        (Some(last), Some(&next)) => {
            let flip = marks.iter().find(|mark| (last.min(next)..=last.max(next)).contains(&mark.at));
            flip.map_or(last.midpoint(next), |mark| mark.at)
        }
        (last, _) if (places.first() <= places.last()) == last.is_some() => f64::INFINITY,
        _ => f64::NEG_INFINITY,
    };
    let letters = Vec::from_iter(sweep.points.iter().map(|point| legend.letter(point)).enumerate());
    let region = |run: &[(usize, Option<char>)]| {
        let (letter, [from, to]) = (run[0].1?, [run[0].0, run[run.len() - 1].0 + 1].map(border));
        Some(Region {
            from: from.min(to),
            to: from.max(to),
            label: letter.into(),
            ink: Ink::series(letter as usize - 'A' as usize),
        })
    };
    let regions =
        letters.chunk_by(|one, next| one.1 == next.1).filter(|_| legend.0.len() > 1).filter_map(region).collect();
    let notes = [
        (!marks.is_empty(), "A line marks each flip, under the first value with the new answer."),
        (marks.iter().any(|mark| mark.is_dashed), "A dashed one is uncertain."),
        (spots.iter().any(|spot| spot.is_hollow), "Hollow points are not proven."),
        (spots.iter().any(|spot| spot.range.is_some()), "The shading is each point's 95% interval."),
        (spots.iter().any(|spot| spot.y.is_nan()), "Where there is no point, there was no answer."),
    ];
    let notes = Vec::from_iter(notes.iter().filter(|note| note.0 && width == WIDTH).map(|note| note.1));
    let up = Axis { may_be_log: true, ..Axis::new(name, unit_of(spots.iter().map(|spot| spot.y))) };
    let series =
        Series { shape: if across.names.is_empty() { Shape::Line } else { Shape::Dots }, spots, ..Series::default() };
    let title = if width == WIDTH { format!("`{name}` by `{}`", axis.path) } else { format!("`{name}`") };
    Figure::new(&title, &Plot { across, up, series: vec![series], marks, regions }, width).captioned(&notes.join(" "))
}

/// Of a measure, or else of the answers.
fn heat_map(sweep: &Sweep, name: Option<&str>, legend: &Legend) -> Figure {
    let cell = |point: &Point| {
        let (fill, said) = match name {
            Some(name) => height(point, name)
                .map(|own| (Fill::Amount(own), rounded(own, if point.games.is_some() { 2 } else { 3 }).to_string())),
            None => legend.letter(point).map(|letter| (Fill::Kind(letter as usize - 'A' as usize), letter.into())),
        }
        .unwrap_or((Fill::Empty, "–".into()));
        let doubt = if point.status == PointStatus::BestFound { "?" } else { "" };
        HeatCell { fill, words: said + doubt, tip: tip(sweep, point, name) }
    };
    let index = |set: [(&str, &Value); 2]| {
        let place = |axis: &minmaxer_answers::Axis| {
            let value = set.iter().find(|own| own.0 == axis.path)?.1;
            axis.values.iter().position(|own| own == value)
        };
        Some(place(&sweep.axes[0])? * sweep.axes[1].values.len() + place(&sweep.axes[1])?)
    };
    let border = |flip: &Flip| {
        let (path, value) = flip.beside.as_ref()?;
        let [one, other] = [&flip.from, &flip.at].map(|own| index([(&flip.path, own), (path, value)]));
        Some((one?, other?, flip.is_uncertain))
    };
    let borders = Vec::from_iter(marked_flips(sweep).iter().filter_map(border));
    let heights = sweep.points.iter().filter_map(|point| height(point, name?));
    let kinds = ('A'..).take(if name.is_none() { legend.0.len() } else { 0 }).map(String::from).collect();
    let shading =
        Shading { amounts: Axis { may_be_log: true, ..Axis::new(name.unwrap_or_default(), unit_of(heights)) }, kinds };
    let notes = [
        (!borders.is_empty(), "Lines mark the flips."),
        (borders.iter().any(|border| border.2), "Dashed ones are uncertain."),
        (sweep.points.iter().any(|point| point.status == PointStatus::BestFound), "A ? marks what is not proven."),
        (sweep.axes.iter().any(|axis| axis.values.len() > Heat::MOST_ALONG), "Only some of the values are drawn."),
    ];
    let notes = Vec::from_iter(notes.iter().filter(|note| note.0).map(|note| note.1));
    let heat = Heat {
        up: named_axis(sweep, 0),
        across: named_axis(sweep, 1),
        cells: sweep.points.iter().map(cell).collect(),
        shading,
        borders,
    };
    let title = format!(
        "{} by `{}` and `{}`",
        name.map_or("The answer".into(), |name| format!("`{name}`")),
        heat.up.title,
        heat.across.title
    );
    let row = |(cells, name): (&[HeatCell], &String)| {
        [name.clone()].into_iter().chain(cells.iter().map(|cell| cell.words.clone())).collect()
    };
    let rows = heat.cells.chunks(heat.across.names.len().max(1)).zip(&heat.up.names).map(row);
    let table = Table::new([&heat.up.title].into_iter().chain(&heat.across.names), rows);
    Figure::new(&title, &heat, WIDTH).captioned(&notes.join(" ")).or_table(table)
}

fn points(sweep: &Sweep, legend: &Legend) -> Table {
    let mut names = columns(sweep);
    let hidden = names.split_off(names.len().min(16)).len();
    let row = |point: &Point| {
        let set = point.set.iter().map(|(path, value)| setting_words(sweep, path, value));
        let measures =
            names.iter().map(|name| reading(point, name).map(|own| words(&reading_value(own))).unwrap_or_default());
        let unfinished =
            if point.unfinished > 0.0 { format!("{}%", rounded(100.0 * point.unfinished, 3)) } else { String::new() };
        set.chain(measures)
            .chain([unfinished, String::from_iter(legend.letter(point)), point.status.label().replace('_', " ")])
            .collect()
    };
    let headings = sweep.axes.iter().map(|axis| axis.path.as_str()).chain(names.iter().copied());
    let mut table = Table::new(headings.chain(["unfinished", "answer", "label"]), sweep.points.iter().map(row));
    let has_errors = table.rows.iter().flatten().any(|cell| cell.contains('±'));
    table.footnote.extend(has_errors.then_some(" ± is one standard error."));
    table.footnote.extend((hidden > 0).then(|| format!(" {} left out.", counted(hidden as u64, "measure"))));
    table
}
