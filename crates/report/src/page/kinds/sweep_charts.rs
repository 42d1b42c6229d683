//! A sweep's pictures: a curve over one path with the flips marked, or a heat map over two.

use minmaxer_answers::{Flip, Point, PointStatus, Sweep, Value};
use minmaxer_charts::{Axis, Fill, Heat, HeatCell, Ink, Mark, Plot, Region, Series, Shading, Shape, Spot, Unit};

use super::sweep::{height, reading, setting};
use super::{interval, unit_of, words};
use crate::page::parts::{Figure, Table, WIDTH};
use crate::text::sweep::flips::{place_words, setting_words};
use crate::text::sweep::{Legend, answer_words, is_number, reading_value};
use crate::text::words::rounded;

/// Where the answer is a number, more flips than this are the curve itself.
const MOST_MARKS_OF_A_NUMBER: usize = 8;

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

pub(super) fn curve(sweep: &Sweep, name: &str, legend: &Legend, width: f64) -> Figure {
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
    let notes =
        Vec::from_iter(notes.iter().filter(|note| note.0 && sweep.leading_measure() == Some(name)).map(|note| note.1));
    let up = Axis { may_be_log: true, ..Axis::new(name, unit_of(spots.iter().map(|spot| spot.y))) };
    let series =
        Series { shape: if across.names.is_empty() { Shape::Line } else { Shape::Dots }, spots, ..Series::default() };
    let title = if width == WIDTH { format!("`{name}` by `{}`", axis.path) } else { format!("`{name}`") };
    Figure::new(&title, &Plot { across, up, series: vec![series], marks, regions }, width).captioned(&notes.join(" "))
}

/// Of a measure, or else of the answers.
pub(super) fn heat_map(sweep: &Sweep, name: Option<&str>, legend: &Legend) -> Figure {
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
