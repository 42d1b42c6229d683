//! Pictures as SVG. Each sprite is defined once, and a page of many pictures shares one set of definitions.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use minmaxer_tile_rules::maps::Pixels;

use crate::studio::Shape;
use crate::{Color, Picture, Studio, raster};

impl Studio {
    pub fn svg(&self, picture: &Picture) -> String {
        let Picture { width, height, .. } = picture;
        let spaces = r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;
        let opening = format!(r#"<svg {spaces} width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#);
        format!("{opening}\n{}{}</svg>\n", self.definitions(), uses(picture))
    }

    pub(crate) fn definitions(&self) -> String {
        let (mut text, mut images) = ("<defs>\n".to_string(), Vec::<&Arc<Pixels>>::new());
        let mut numbers = HashMap::new();
        for (number, shapes) in self.sprites.iter().enumerate() {
            text += &format!(r#"<g id="s{number}">"#);
            for shape in shapes {
                text += &match shape {
                    Shape::Polygon(points, color) => {
                        let points: Vec<String> = points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
                        format!(r#"<polygon points="{}" {}/>"#, points.join(" "), fill(*color))
                    }
                    Shape::Image(pixels, matrix, opacity) => {
                        let image = *numbers.entry(Arc::as_ptr(pixels)).or_insert(images.len());
                        images.extend((image == images.len()).then_some(pixels));
                        let (matrix, opacity) =
                            (matrix.map(|part| part.to_string()).join(" "), f32::from(*opacity) / 255.0);
                        format!(
                            r##"<use xlink:href="#i{image}" transform="matrix({matrix})" opacity="{opacity:.2}"/>"##
                        )
                    }
                };
            }
            text += "</g>\n";
        }
        for (number, pixels) in images.into_iter().enumerate() {
            let data = base64::engine::general_purpose::STANDARD.encode(raster::encoded(pixels));
            let manner = r#"width="1" height="1" preserveAspectRatio="none" style="image-rendering:pixelated""#;
            text += &format!("<image id=\"i{number}\" {manner} xlink:href=\"data:image/png;base64,{data}\"/>\n");
        }
        text + "</defs>\n"
    }
}

pub(crate) fn uses(picture: &Picture) -> String {
    let background =
        picture.background.map(|color| format!("<rect width=\"100%\" height=\"100%\" {}/>\n", fill(color)));
    let sprite = |(sprite, x, y): &(usize, i32, i32)| format!("<use xlink:href=\"#s{sprite}\" x=\"{x}\" y=\"{y}\"/>\n");
    background.into_iter().chain(picture.sprites.iter().map(sprite)).collect()
}

fn fill([red, green, blue, opacity]: Color) -> String {
    let faint = if opacity == u8::MAX {
        String::new()
    } else {
        format!(r#" fill-opacity="{:.2}""#, f32::from(opacity) / 255.0)
    };
    format!(r##"fill="#{red:02x}{green:02x}{blue:02x}"{faint}"##)
}
