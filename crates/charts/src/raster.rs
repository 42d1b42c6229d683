//! A drawing as PNG, in its light colors.

use tiny_skia::{
    Color, ColorU8, FillRule, FilterQuality, LineJoin, Path, PathBuilder, Pixmap, PixmapPaint, Stroke, StrokeDash,
    Transform,
};

use crate::canvas::{Item, Point};
use crate::lettering::Fonts;
use crate::{Anchor, Canvas, Ink, Paint};

const PIXELS_TO_A_POINT: f32 = 2.0;
const MOST_PIXELS_ALONG: u32 = 16_000;

impl Canvas {
    /// At two pixels to the point, on its own paper.
    pub fn png(&self) -> Vec<u8> {
        let [width, height] = [self.width, self.height]
            .map(|side| ((side.ceil() as f32 * PIXELS_TO_A_POINT) as u32).clamp(1, MOST_PIXELS_ALONG));
        let mut pixels = Pixmap::new(width, height).expect("its sides are neither 0 nor huge");
        pixels.fill(Color::WHITE);
        paint_all(
            &mut pixels,
            &mut Fonts::new(),
            &self.items,
            Transform::from_scale(PIXELS_TO_A_POINT, PIXELS_TO_A_POINT),
        );
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgba);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels.data()));
        written.expect("it has as many pixels as its sides say, and memory takes any write");
        bytes
    }
}

fn paint_all(pixels: &mut Pixmap, fonts: &mut Fonts, items: &[Item], place: Transform) {
    let moved = |(x, y): Point| place.pre_translate(x as f32, y as f32);
    for item in items {
        match item {
            &Item::Rectangle { corner, size, radius, paint } => {
                draw(pixels, rounded(size, radius), paint, moved(corner))
            }
            Item::Path { points, is_closed, paint } => {
                let mut path = PathBuilder::new();
                path.move_to(points[0].0 as f32, points[0].1 as f32);
                points[1..].iter().for_each(|&(x, y)| path.line_to(x as f32, y as f32));
                is_closed.then(|| path.close());
                draw(pixels, path.finish(), *paint, place);
            }
            &Item::Circle { middle, radius, paint } => {
                draw(pixels, PathBuilder::from_circle(0.0, 0.0, radius as f32), paint, moved(middle));
            }
            Item::Text { at, text, font } => {
                let (outline, width) = fonts.outline(text, *font);
                let back = match font.anchor {
                    Anchor::Start => 0.0,
                    Anchor::Middle => width / 2.0,
                    Anchor::End => width,
                };
                draw(pixels, outline, Paint::fill(font.ink), moved(*at).pre_translate(-back, 0.0));
            }
            Item::Image { size, png } => {
                let Some(image) = decoded(png) else { continue };
                let place =
                    place.pre_scale(size.0 as f32 / image.width() as f32, size.1 as f32 / image.height() as f32);
                let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
                pixels.draw_pixmap(0, 0, image.as_ref(), &paint, place, None);
            }
            Item::Moved { by, is_upright, items } => {
                let turn = if *is_upright {
                    Transform::from_row(0.0, -1.0, 1.0, 0.0, 0.0, 0.0)
                } else {
                    Transform::identity()
                };
                paint_all(pixels, fonts, items, moved(*by).pre_concat(turn));
            }
            Item::Tipped { items, .. } => paint_all(pixels, fonts, items, place),
        }
    }
}

fn draw(pixels: &mut Pixmap, path: Option<Path>, paint: Paint, place: Transform) {
    let Some(path) = path else { return };
    let color = |ink: Ink, opacity: f64| {
        let (mut own, [red, green, blue]) = (tiny_skia::Paint::default(), ink.parts().1);
        own.set_color_rgba8(red, green, blue, (255.0 * opacity).round() as u8);
        own
    };
    if let Some((ink, opacity)) = paint.fill {
        pixels.fill_path(&path, &color(ink, opacity), FillRule::Winding, place, None);
    }
    if let Some((ink, width)) = paint.stroke {
        let dash = StrokeDash::new(Paint::DASHES.into(), 0.0).filter(|_| paint.is_dashed);
        let stroke = Stroke { width: width as f32, line_join: LineJoin::Round, dash, ..Stroke::default() };
        pixels.stroke_path(&path, &color(ink, 1.0), &stroke, place, None);
    }
}

fn rounded((width, height): Point, radius: f64) -> Option<Path> {
    let [width, height, radius] = [width, height, radius.min(width / 2.0).min(height / 2.0)].map(|own| own as f32);
    let mut path = PathBuilder::new();
    path.move_to(0.0, radius);
    // Each corner, and the ways to the ends of its curve.
    let corners = [(0.0, 0.0, 0.0, 1.0), (width, 0.0, -1.0, 0.0), (width, height, 0.0, -1.0), (0.0, height, 1.0, 0.0)];
    for (x, y, across, down) in corners {
        let (from, to) = ((across * radius, down * radius), (down * radius, -across * radius));
        path.line_to(x + from.0, y + from.1);
        // With its handles so far along, a cubic curve is all but a quarter circle.
        path.cubic_to(x + 0.448 * from.0, y + 0.448 * from.1, x + 0.448 * to.0, y + 0.448 * to.1, x + to.0, y + to.1);
    }
    path.close();
    path.finish()
}

/// Of a file with 8 bits each of red, green, blue and opacity.
fn decoded(png: &[u8]) -> Option<Pixmap> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().ok()?;
    let mut bytes = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut bytes).ok()?;
    let mut image = Pixmap::new(frame.width, frame.height).filter(|image| image.data().len() == bytes.len())?;
    for (pixel, &[red, green, blue, opacity]) in image.pixels_mut().iter_mut().zip(bytes.as_chunks().0) {
        *pixel = ColorU8::from_rgba(red, green, blue, opacity).premultiply();
    }
    Some(image)
}
