//! A drawing as SVG.

use std::fmt::{Result, Write};

use base64::Engine;

use crate::canvas::Item;
use crate::{Anchor, Canvas, DARK_STYLE, Ink, Paint, escaped};

/// Faces of about the same width, which `Font::width` allows for.
const FONT_FAMILY: &str = "'Segoe UI', 'Helvetica Neue', Roboto, Arial, 'DejaVu Sans Condensed', sans-serif";

impl Canvas {
    /// As an element of an HTML page, with words for those who cannot see it.
    pub fn inline(&self, description: &str) -> String {
        self.svg(&format!("aria-label=\"{}\"", escaped(description)), "")
    }

    /// As a file, on its own paper.
    pub fn document(&self, title: &str) -> String {
        let (title, paper) = (escaped(title), attributes(Paint::fill(Ink::Paper)));
        let start = format!(
            "<title>{title}</title>\n<style>\n{DARK_STYLE}</style>\n<rect width=\"100%\" height=\"100%\"{paper}/>\n"
        );
        self.svg(r#"xmlns="http://www.w3.org/2000/svg" class="report""#, &start) + "\n"
    }

    fn svg(&self, own: &str, start: &str) -> String {
        let (width, height) = (self.width.ceil(), self.height.ceil());
        let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
        let mut out =
            format!("<svg {own} {size} role=\"img\" font-family=\"{FONT_FAMILY}\" stroke-linejoin=\"round\">\n{start}");
        _ = write_all(&mut out, &self.items);
        out + "</svg>"
    }
}

fn write_all(out: &mut String, items: &[Item]) -> Result {
    items.iter().try_for_each(|item| write_item(out, item))
}

fn write_item(out: &mut String, item: &Item) -> Result {
    match item {
        Item::Rectangle { corner: (x, y), size: (width, height), radius, paint } => {
            let (round, paint) =
                (if *radius > 0.0 { format!(r#" rx="{radius}""#) } else { String::new() }, attributes(*paint));
            writeln!(out, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}"{round}{paint}/>"#)
        }
        Item::Path { points, is_closed, paint } => {
            let steps = Vec::from_iter(points.iter().map(|(x, y)| format!("{x} {y}"))).join("L");
            writeln!(out, r#"<path d="M{steps}{}"{}/>"#, if *is_closed { "Z" } else { "" }, attributes(*paint))
        }
        Item::Circle { middle: (x, y), radius, paint } => {
            writeln!(out, r#"<circle cx="{x}" cy="{y}" r="{radius}"{}/>"#, attributes(*paint))
        }
        Item::Text { at: (x, y), text, font } => {
            write!(out, r#"<text x="{x}" y="{y}" font-size="{}""#, font.size)?;
            *out += match font.anchor {
                Anchor::Start => "",
                Anchor::Middle => r#" text-anchor="middle""#,
                Anchor::End => r#" text-anchor="end""#,
            };
            out.extend(font.is_bold.then_some(r#" font-weight="600""#));
            out.extend(font.is_mono.then_some(r#" font-family="monospace" xml:space="preserve""#));
            writeln!(out, "{}>{}</text>", attributes(Paint::fill(font.ink)), escaped(text))
        }
        Item::Image { size: (width, height), png } => {
            let data = base64::engine::general_purpose::STANDARD.encode(png);
            writeln!(out, r#"<image width="{width}" height="{height}" href="data:image/png;base64,{data}"/>"#)
        }
        Item::Moved { by: (x, y), is_upright, items } => {
            writeln!(out, r#"<g transform="translate({x} {y}){}">"#, if *is_upright { " rotate(-90)" } else { "" })?;
            write_all(out, items)?;
            writeln!(out, "</g>")
        }
        Item::Tipped { tip, items } => {
            write!(out, "<g><title>{}</title>", escaped(tip))?;
            write_all(out, items)?;
            writeln!(out, "</g>")
        }
    }
}

fn attributes(paint: Paint) -> String {
    let (mut text, mut classes) = (String::new(), Vec::new());
    let mut color = |ink: Ink, prefix: &str| {
        let (class, [red, green, blue]) = ink.parts();
        classes.extend(class.map(|class| format!("{prefix}-{class}")));
        format!("#{red:02x}{green:02x}{blue:02x}")
    };
    _ = write!(text, r#" fill="{}""#, paint.fill.map_or("none".into(), |fill| color(fill.0, "f")));
    text.extend(paint.fill.filter(|fill| fill.1 < 1.0).map(|fill| format!(r#" fill-opacity="{}""#, fill.1)));
    if let Some((ink, width)) = paint.stroke {
        let [dash, gap] = Paint::DASHES;
        _ = write!(text, r#" stroke="{}" stroke-width="{width}""#, color(ink, "s"));
        text.extend(paint.is_dashed.then(|| format!(r#" stroke-dasharray="{dash} {gap}""#)));
    }
    text.extend((!classes.is_empty()).then(|| format!(r#" class="{}""#, classes.join(" "))));
    text
}
