//! Pictures as pixels. Each sprite is drawn once, and then copied to its places.

use minmaxer_tile_rules::maps::Pixels;
use tiny_skia::{ColorU8, FillRule, Paint, PathBuilder, Pixmap, PixmapPaint, Transform};

use crate::studio::Shape;
use crate::{Picture, Studio};

impl Studio {
    pub fn png(&self, picture: &Picture) -> Vec<u8> {
        encoded(&self.pixels(picture))
    }

    pub(crate) fn pixels(&self, picture: &Picture) -> Pixels {
        let (width, height) = (picture.width as usize, picture.height as usize);
        // The colors are premultiplied until the end.
        let mut colors = vec![picture.background.unwrap_or_default(); width * height];
        let drawn: Vec<_> = self.sprites.iter().map(|shapes| draw(shapes)).collect();
        for &(sprite, x, y) in &picture.sprites {
            let Some((pixmap, left, top)) = &drawn[sprite] else { continue };
            let (left, top) = (i64::from(x) + i64::from(*left), i64::from(y) + i64::from(*top));
            let (skipped, start) = ((-left).max(0) as usize, left.clamp(0, width as i64) as usize);
            for (y, row) in (top..)
                .zip(pixmap.data().chunks(pixmap.width() as usize * 4))
                .filter(|row| (0..height as i64).contains(&row.0))
            {
                let under = &mut colors[y as usize * width..][start..width];
                for (under, over) in under.iter_mut().zip(row.as_chunks::<4>().0.iter().skip(skipped)) {
                    let through = u32::from(u8::MAX - over[3]);
                    *under = [0, 1, 2, 3]
                        .map(|at| over[at].saturating_add(((u32::from(under[at]) * through + 127) / 255) as u8));
                }
            }
        }
        for color in colors.iter_mut().filter(|color| ![0, u8::MAX].contains(&color[3])) {
            let opacity = u32::from(color[3]);
            color[..3]
                .iter_mut()
                .for_each(|channel| *channel = ((u32::from(*channel) * 255 + opacity / 2) / opacity).min(255) as u8);
        }
        Pixels { width: picture.width, height: picture.height, colors }
    }
}

/// A sprite's pixels, and where their corner lies. `None` if it has none.
fn draw(shapes: &[Shape]) -> Option<(Pixmap, i32, i32)> {
    let corners = |shape: &Shape| match *shape {
        Shape::Polygon(ref points, _) => points.clone(),
        Shape::Image(_, [a, b, c, d, x, y], _) => vec![[x, y], [x + a, y + b], [x + c, y + d], [x + a + c, y + b + d]],
    };
    let points: Vec<[f32; 2]> = shapes.iter().flat_map(corners).collect();
    let along = |axis: usize| points.iter().map(move |point| point[axis]);
    let (left, top) = (along(0).reduce(f32::min)?.floor(), along(1).reduce(f32::min)?.floor());
    let (right, bottom) = (along(0).reduce(f32::max)?.ceil(), along(1).reduce(f32::max)?.ceil());
    let mut pixmap = Pixmap::new((right - left).min(4_096.0) as u32, (bottom - top).min(16_384.0) as u32)?;
    let shift = Transform::from_translate(-left, -top);
    for shape in shapes {
        match shape {
            Shape::Polygon(points, [red, green, blue, opacity]) => {
                let (mut outline, mut paint) = (PathBuilder::new(), Paint::default());
                outline.move_to(points[0][0], points[0][1]);
                points[1..].iter().for_each(|&[x, y]| outline.line_to(x, y));
                outline.close();
                paint.set_color_rgba8(*red, *green, *blue, *opacity);
                pixmap.fill_path(&outline.finish()?, &paint, FillRule::Winding, shift, None);
            }
            Shape::Image(pixels, [a, b, c, d, x, y], opacity) => {
                let mut source = Pixmap::new(pixels.width, pixels.height)?;
                for (pixel, &[red, green, blue, opacity]) in source.pixels_mut().iter_mut().zip(&pixels.colors) {
                    *pixel = ColorU8::from_rgba(red, green, blue, opacity).premultiply();
                }
                let placed = Transform::from_row(*a, *b, *c, *d, x - left, y - top);
                let placed = placed.pre_scale(1.0 / pixels.width as f32, 1.0 / pixels.height as f32);
                let paint = PixmapPaint { opacity: f32::from(*opacity) / 255.0, ..PixmapPaint::default() };
                pixmap.draw_pixmap(0, 0, source.as_ref(), &paint, placed, None);
            }
        }
    }
    Some((pixmap, left as i32, top as i32))
}

pub(crate) fn encoded(pixels: &Pixels) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.width, pixels.height);
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels.colors.as_flattened()));
    written.expect("a picture has as many pixels as its sides say, and memory takes any write");
    bytes
}
