//! A drawing as it is made: a list of shapes, which is written as SVG or painted as PNG.

use crate::{Anchor, Font, Ink};

pub(crate) type Point = (f64, f64);

/// In characters.
const LONGEST_TIP: usize = 300;

#[derive(Clone, Debug, Default)]
pub struct Canvas {
    pub width: f64,
    pub height: f64,
    pub(crate) items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    /// The top left corner, and the width and height.
    Rectangle {
        corner: Point,
        size: Point,
        radius: f64,
        paint: Paint,
    },
    Path {
        points: Vec<Point>,
        is_closed: bool,
        paint: Paint,
    },
    Circle {
        middle: Point,
        radius: f64,
        paint: Paint,
    },
    /// At a point of its baseline.
    Text {
        at: Point,
        text: String,
        font: Font,
    },
    Image {
        size: Point,
        png: Vec<u8>,
    },
    /// Moved, after being turned a quarter to the left if it is upright.
    Moved {
        by: Point,
        is_upright: bool,
        items: Vec<Item>,
    },
    Tipped {
        tip: String,
        items: Vec<Item>,
    },
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Paint {
    /// With its opacity.
    pub(crate) fill: Option<(Ink, f64)>,
    /// With its width.
    pub(crate) stroke: Option<(Ink, f64)>,
    pub(crate) is_dashed: bool,
}

impl Paint {
    /// The length of a dash, and of the gap after it.
    pub(crate) const DASHES: [f32; 2] = [5.0, 4.0];

    pub fn fill(ink: Ink) -> Paint {
        Paint::wash(ink, 1.0)
    }

    /// A fill that lets the paper through.
    pub(crate) fn wash(ink: Ink, opacity: f64) -> Paint {
        Paint { fill: Some((ink, opacity)), ..Paint::default() }
    }

    pub fn stroke(ink: Ink, width: f64) -> Paint {
        Paint::default().edged(ink, width)
    }

    pub(crate) fn edged(self, ink: Ink, width: f64) -> Paint {
        Paint { stroke: Some((ink, width)), ..self }
    }

    pub(crate) fn dashed(self, is_dashed: bool) -> Paint {
        Paint { is_dashed, ..self }
    }
}

/// To a tenth, which is finer than a screen shows.
fn short((x, y): Point) -> Point {
    let short = |own: f64| if own.is_nan() { 0.0 } else { (own.clamp(-1e6, 1e6) * 10.0).round() / 10.0 + 0.0 };
    (short(x), short(y))
}

impl Canvas {
    pub fn new(width: f64, height: f64) -> Canvas {
        Canvas { width, height, items: Vec::new() }
    }

    /// A PNG file, made smaller if it is wider than `width`. `None` if the bytes are no such file.
    pub fn of_png(png: Vec<u8>, width: f64) -> Option<Canvas> {
        let (wide, high) = png::Decoder::new(std::io::Cursor::new(&png)).read_header_info().ok()?.size();
        let scale = (width / f64::from(wide)).min(1.5 * width / f64::from(high)).min(1.0);
        let size = short((scale * f64::from(wide), scale * f64::from(high)));
        Some(Canvas { width, height: size.1, items: vec![Item::Image { size, png }] })
    }

    pub fn place(&mut self, other: &Canvas, corner: Point) {
        self.items.push(Item::Moved { by: short(corner), is_upright: false, items: other.items.clone() });
    }

    /// What is drawn inside shows `tip` under the pointer.
    pub(crate) fn tipped(&mut self, tip: &str, draw: impl FnOnce(&mut Canvas)) {
        let start = self.items.len();
        draw(self);
        if !tip.is_empty() {
            let items = self.items.split_off(start);
            self.items.push(Item::Tipped { tip: tip.chars().take(LONGEST_TIP).collect(), items });
        }
    }

    /// Between two opposite corners.
    pub fn rectangle(&mut self, one: Point, other: Point, radius: f64, paint: Paint) {
        let (one, other) = (short(one), short(other));
        let (corner, size) =
            ((one.0.min(other.0), one.1.min(other.1)), ((one.0 - other.0).abs(), (one.1 - other.1).abs()));
        self.items.push(Item::Rectangle { corner, size: short(size), radius, paint });
    }

    pub fn line(&mut self, points: &[Point], paint: Paint) {
        self.path(points, false, paint);
    }

    pub(crate) fn polygon(&mut self, points: &[Point], paint: Paint) {
        self.path(points, true, paint);
    }

    fn path(&mut self, points: &[Point], is_closed: bool, paint: Paint) {
        if points.len() > 1 {
            self.items.push(Item::Path { points: points.iter().copied().map(short).collect(), is_closed, paint });
        }
    }

    pub fn circle(&mut self, middle: Point, radius: f64, paint: Paint) {
        self.items.push(Item::Circle { middle: short(middle), radius, paint });
    }

    /// Each color of a series has a shape of its own. A hollow one stands for what is less sure.
    pub(crate) fn marker(&mut self, (x, y): Point, radius: f64, ink: Ink, is_hollow: bool) {
        let paint = if is_hollow { Paint::fill(Ink::Paper).edged(ink, 1.5) } else { Paint::fill(ink) };
        let corners: &[Point] = match ink {
            Ink::Orange => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
            Ink::Green => &[(0.0, -1.3), (1.2, 0.9), (-1.2, 0.9)],
            Ink::Pink => &[(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)],
            Ink::Sky => &[(0.0, 1.3), (1.2, -0.9), (-1.2, -0.9)],
            Ink::Red => &[(1.3, 0.0), (-0.9, 1.2), (-0.9, -1.2)],
            _ => return self.circle((x, y), radius, paint),
        };
        self.polygon(&Vec::from_iter(corners.iter().map(|own| (x + own.0 * radius, y + own.1 * radius))), paint);
    }

    /// `y` is the middle of the line.
    pub fn text(&mut self, (x, y): Point, text: &str, font: Font) {
        if !text.is_empty() {
            let font = Font { size: short((font.size, 0.0)).0, ..font };
            self.items.push(Item::Text { at: short((x, y + 0.35 * font.size)), text: text.into(), font });
        }
    }

    /// Fitted to `width`, with all of it as a tip if it had to be cut.
    pub fn label(&mut self, at: Point, text: &str, font: Font, width: f64) {
        let fitted = font.fitted(text, width);
        self.tipped(if fitted == text { "" } else { text }, |canvas| canvas.text(at, &fitted, font));
    }

    /// Reads from the bottom up, and is centered on the point.
    pub(crate) fn upright_label(&mut self, at: Point, text: &str, font: Font, height: f64) {
        let mut own = Canvas::default();
        own.label((0.0, 0.0), text, font.at(Anchor::Middle), height);
        self.items.push(Item::Moved { by: short(at), is_upright: true, items: own.items });
    }
}
