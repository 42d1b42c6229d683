//! Values against values: curves with their bands, bars and scattered points, with marks where something changes.

use crate::canvas::Point;
use crate::legend::legend;
use crate::scale::{FOOT, Scale, extent};
use crate::{Anchor, Axis, Canvas, Chart, Font, Ink, Paint};

/// In pixels. Closer points get no markers, and closer bars no whiskers.
const LEAST_MARKER_GAP: f64 = 9.0;
const MOST_DOTS: usize = 1000;
const MOST_MARKS: usize = 60;

#[derive(Clone, Debug, Default)]
pub struct Plot {
    pub across: Axis,
    pub up: Axis,
    /// They get a legend if any has a name.
    pub series: Vec<Series>,
    pub marks: Vec<Mark>,
    pub regions: Vec<Region>,
}

#[derive(Clone, Debug, Default)]
pub struct Series {
    pub name: String,
    pub ink: Ink,
    pub shape: Shape,
    /// From left to right, but for dots. A line breaks at one that is not finite.
    pub spots: Vec<Spot>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shape {
    #[default]
    Line,
    /// Each value holds until the next.
    Steps,
    /// Each value has held since the one before.
    LateSteps,
    /// Of this width, in the axis's own units.
    Bars(f64),
    Dots,
}

#[derive(Clone, Debug, Default)]
pub struct Spot {
    pub x: f64,
    pub y: f64,
    /// Where `y` may lie.
    pub range: Option<(f64, f64)>,
    pub is_hollow: bool,
    pub tip: String,
}

/// An upright line.
#[derive(Clone, Debug)]
pub struct Mark {
    pub at: f64,
    pub label: String,
    pub is_dashed: bool,
}

/// A stretch of the axis that is tinted, and named above.
#[derive(Clone, Debug)]
pub struct Region {
    pub from: f64,
    pub to: f64,
    pub label: String,
    pub ink: Ink,
}

struct Frame {
    across: Scale,
    up: Scale,
    left: f64,
    right: f64,
    /// Of the marks and regions, which leave room for the regions' names.
    ceiling: f64,
    top: f64,
    bottom: f64,
}

impl Frame {
    fn x(&self, value: f64) -> f64 {
        self.left + self.across.share(value) * (self.right - self.left)
    }

    fn y(&self, value: f64) -> f64 {
        self.bottom - self.up.share(value) * (self.bottom - self.top)
    }
}

impl Chart for Plot {
    fn draw(&self, width: f64) -> Canvas {
        let mut canvas = Canvas::new(width, 0.0);
        let spots = || self.series.iter().flat_map(|series| &series.spots);
        let heights = spots().flat_map(|spot| spot.range.iter().flat_map(|range| [range.0, range.1]).chain([spot.y]));
        let up = Scale::rounded(&self.up, extent(heights), 6);
        let left = (Font::TICK.widest(up.ticks.iter().map(|tick| &tick.1)) + 30.0).round().min(width / 2.0);
        let named = Vec::from_iter(self.series.iter().filter(|series| !series.name.is_empty()));
        let names = Vec::from_iter(named.iter().map(|series| series.name.as_str()));
        let key = legend(&mut canvas, (left, 0.0), &names, |canvas, place, (x, y)| {
            if named[place].shape != Shape::Dots {
                canvas.line(&[(x - 10.0, y), (x + 10.0, y)], Paint::stroke(named[place].ink, 2.0));
            }
            canvas.marker((x, y), 3.5, named[place].ink, false);
        });
        let ceiling = key + if self.marks.is_empty() { 10.0 } else { 22.0 };
        let top = ceiling + if self.regions.is_empty() { 0.0 } else { 24.0 };
        let (right, bottom) = (width - 10.0, top + if width > 500.0 { 220.0 } else { 160.0 });
        let across = Scale::across(&self.across, self.breadth(), right - left, false);
        let frame = Frame { across, up, left, right, ceiling, top, bottom };
        canvas.height = bottom + FOOT;

        for (value, label) in &frame.up.ticks {
            let (y, ink) = (frame.y(*value), if *value == 0.0 { Ink::Rule } else { Ink::Grid });
            canvas.line(&[(left, y), (right, y)], Paint::stroke(ink, 1.0));
            canvas.text((left - 7.0, y), label, Font::TICK.at(Anchor::End));
        }
        canvas.upright_label((8.0, top.midpoint(bottom)), &frame.up.title, Font::TICK, bottom - top + 20.0);
        self.regions.iter().take(MOST_MARKS).for_each(|region| draw_region(&mut canvas, &frame, region));
        frame.across.draw_across(&mut canvas, (left, right), None, bottom);
        for series in &self.series {
            match series.shape {
                Shape::Bars(each) => draw_bars(&mut canvas, &frame, series, each),
                Shape::Line | Shape::Steps | Shape::LateSteps | Shape::Dots => draw_curve(&mut canvas, &frame, series),
            }
        }
        draw_marks(&mut canvas, &frame, &self.marks);
        canvas
    }
}

impl Plot {
    /// With a margin, so that no marker is cut in two by an end.
    fn breadth(&self) -> Option<(f64, f64)> {
        let ends = self.series.iter().flat_map(|series| {
            let half = if let Shape::Bars(each) = series.shape { each / 2.0 } else { 0.0 };
            series.spots.iter().flat_map(move |spot| [spot.x - half, spot.x + half])
        });
        let (low, high) = extent(ends.chain(self.marks.iter().map(|mark| mark.at)))?;
        let margin = high / 50.0 - low / 50.0;
        Some((low - margin, high + margin))
    }
}

fn draw_region(canvas: &mut Canvas, frame: &Frame, region: &Region) {
    let (from, to) = (frame.x(region.from), frame.x(region.to));
    canvas.rectangle((from, frame.ceiling), (to, frame.bottom), 0.0, Paint::wash(region.ink, 0.13));
    let font = Font { is_bold: true, ..Font::LABEL.at(Anchor::Middle) };
    if font.width(&region.label) <= to - from {
        canvas.text((from.midpoint(to), frame.ceiling + 11.0), &region.label, font);
    }
}

/// A label that would run into the one before is left to the tip.
fn draw_marks(canvas: &mut Canvas, frame: &Frame, marks: &[Mark]) {
    let (font, mut taken) = (Font::TICK.at(Anchor::Middle).inked(Ink::Text), Vec::<(f64, f64)>::new());
    for mark in marks.iter().filter(|mark| mark.at.is_finite()).take(MOST_MARKS) {
        let (x, paint) = (frame.x(mark.at), Paint::stroke(Ink::Text, 1.2).dashed(mark.is_dashed));
        canvas.tipped(&mark.label, |canvas| canvas.line(&[(x, frame.ceiling - 4.0), (x, frame.bottom)], paint));
        let half = font.width(&mark.label).min(160.0) / 2.0;
        let middle = x.min(canvas.width - half).max(half);
        if taken.iter().all(|other| (other.0 - middle).abs() > other.1 + half + 6.0) {
            canvas.label((middle, frame.ceiling - 13.0), &mark.label, font, 160.0);
            taken.push((middle, half));
        }
    }
}

fn draw_bars(canvas: &mut Canvas, frame: &Frame, series: &Series, each: f64) {
    for spot in series.spots.iter().filter(|spot| spot.y.is_finite() && spot.y != 0.0).take(MOST_DOTS) {
        let (x, room) = (frame.x(spot.x), frame.x(spot.x + each / 2.0) - frame.x(spot.x - each / 2.0));
        let half = (room * if room > 5.0 { 0.42 } else { 0.5 }).clamp(0.6, 40.0);
        // What can happen at all must show.
        let (base, y) = (frame.y(0.0), frame.y(spot.y));
        let y = if (y - base).abs() < 1.0 { base - spot.y.signum() } else { y };
        canvas.tipped(&spot.tip, |canvas| {
            canvas.rectangle((x - half, y), (x + half, base), 0.0, Paint::fill(series.ink));
            if room >= LEAST_MARKER_GAP {
                draw_range(canvas, frame, spot, Ink::Text);
            }
        });
    }
}

fn draw_range(canvas: &mut Canvas, frame: &Frame, spot: &Spot, ink: Ink) {
    let ends = spot.range.map(|(low, high)| [low, high].map(|end| (frame.x(spot.x), frame.y(end))));
    ends.filter(|[low, high]| low.1 - high.1 >= 1.5).inspect(|ends| canvas.line(ends, Paint::stroke(ink, 1.2)));
}

fn with_corners(points: Vec<Point>, shape: Shape) -> Vec<Point> {
    let (across, up) = match shape {
        Shape::Steps => (1, 0),
        Shape::LateSteps => (0, 1),
        _ => return points,
    };
    let corners = points.windows(2).flat_map(|pair| [(pair[across].0, pair[up].1), pair[1]]);
    [points[0]].into_iter().chain(corners).collect()
}

fn draw_curve(canvas: &mut Canvas, frame: &Frame, series: &Series) {
    let is_finite = |spot: &Spot| spot.x.is_finite() && spot.y.is_finite();
    let at = |spot: &Spot| (frame.x(spot.x), frame.y(spot.y));
    let is_dots = series.shape == Shape::Dots;
    let is_sparse = is_dots || series.spots.len() as f64 * LEAST_MARKER_GAP <= frame.right - frame.left;
    for run in series.spots.split(|spot| !is_finite(spot)).filter(|run| !run.is_empty()).take(MOST_DOTS) {
        if !is_dots && run.iter().any(|spot| spot.range.is_some()) {
            let edge = |end: fn((f64, f64)) -> f64| {
                let points = run.iter().map(|spot| (frame.x(spot.x), frame.y(spot.range.map_or(spot.y, end))));
                thinned(with_corners(points.collect(), series.shape))
            };
            let outline =
                Vec::from_iter(edge(|range| range.1).into_iter().chain(edge(|range| range.0).into_iter().rev()));
            canvas.polygon(&outline, Paint::wash(series.ink, 0.2));
        }
        let points = with_corners(run.iter().map(at).collect(), series.shape);
        if !is_dots {
            canvas.line(&thinned(points), Paint::stroke(series.ink, 2.0));
        }
        let is_alone = run.len() == 1;
        // A dense curve keeps a few markers, which tell it from the others.
        let stride = if is_sparse { run.len().div_ceil(MOST_DOTS) } else { run.len().div_ceil(12) };
        let is_marked = |(at, spot): &(usize, &Spot)| {
            let is_due = at % stride == 0 && (is_sparse || is_alone || !series.name.is_empty());
            is_due || (spot.is_hollow && at % run.len().div_ceil(MOST_DOTS) == 0)
        };
        for (_, spot) in run.iter().enumerate().filter(is_marked) {
            canvas.tipped(&spot.tip, |canvas| {
                if is_dots || is_alone {
                    draw_range(canvas, frame, spot, series.ink);
                }
                canvas.marker(at(spot), if is_dots { 4.5 } else { 3.2 }, series.ink, spot.is_hollow);
            });
        }
    }
}

/// Of the points in one column of pixels, only the first, the highest, the lowest and the last show.
fn thinned(points: Vec<Point>) -> Vec<Point> {
    let column = |points: &[Point]| {
        let by_height = |one: &usize, other: &usize| points[*one].1.total_cmp(&points[*other].1);
        let (least, most) = ((0..points.len()).min_by(by_height), (0..points.len()).max_by(by_height));
        let kept = std::collections::BTreeSet::from_iter([0, points.len() - 1].into_iter().chain(least).chain(most));
        Vec::from_iter(kept.into_iter().map(|place| points[place]))
    };
    points.chunk_by(|one, next| one.0.floor() == next.0.floor()).flat_map(column).collect()
}
