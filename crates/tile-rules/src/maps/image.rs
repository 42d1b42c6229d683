//! PNG files: as maps with a pixel for each cell, and as plain pixels for art.

use std::collections::hash_map::{Entry, HashMap};
use std::io::Cursor;

use minmaxer_diagnostics::{Diagnostic, listing};
use png::{ColorType, Decoder, Limits, Transformations};

use crate::{Painting, RuleSet};

const MOST_PIXELS: u64 = 1 << 26;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pixels {
    pub width: u32,
    pub height: u32,
    /// Red, green, blue and opacity, row by row.
    pub colors: Vec<[u8; 4]>,
}

/// The error completes "cannot read `x.png`: ...".
pub fn decode_png(bytes: &[u8]) -> Result<Pixels, String> {
    if !bytes.starts_with(b"\x89PNG") {
        return Err("it is not a PNG picture".into());
    }
    let damaged = |why: png::DecodingError| format!("the picture is damaged ({why})");
    let mut decoder = Decoder::new_with_limits(Cursor::new(bytes), Limits { bytes: 1 << 30 });
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (width, height) = reader.info().size();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(format!("it is {width} by {height} pixels, and the limit is {MOST_PIXELS} in all"));
    }
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    let color = |pixel: &[u8]| match frame.color_type {
        ColorType::Rgba => [pixel[0], pixel[1], pixel[2], pixel[3]],
        ColorType::Rgb => [pixel[0], pixel[1], pixel[2], u8::MAX],
        ColorType::GrayscaleAlpha => [pixel[0], pixel[0], pixel[0], pixel[1]],
        ColorType::Grayscale | ColorType::Indexed => [pixel[0], pixel[0], pixel[0], u8::MAX],
    };
    let colors = samples[..frame.buffer_size()].chunks(frame.color_type.samples()).map(color).collect();
    Ok(Pixels { width: frame.width, height: frame.height, colors })
}

/// Colors mean what the rules' keys say. White and clear are empty, and if there are no keys, one other color is `#`.
pub fn read_png(set: &RuleSet, name: &str, bytes: &[u8]) -> Result<Painting, Box<Diagnostic>> {
    let pixels = decode_png(bytes).map_err(|why| super::unreadable(name, why))?;
    let blank = super::blank(set, pixels.width.into(), pixels.height.into());
    let mut painting = blank.map_err(|why| super::unreadable(name, why))?;
    let keys: Vec<_> = set.symbols.iter().filter(|key| key.text.chars().count() > 1).collect();
    let mut meanings: HashMap<[u8; 3], Vec<(usize, u16)>> = HashMap::new();
    let mut has_ink = false;
    for (at, &[red, green, blue, _]) in (0..).zip(&pixels.colors).filter(|(_, color)| color[3] >= 128) {
        let (x, y, color) = (at % pixels.width, at / pixels.width, [red, green, blue]);
        if let Entry::Vacant(new) = meanings.entry(color) {
            let written = format!("#{red:02x}{green:02x}{blue:02x}");
            let paints = match keys.iter().find(|key| key.text == written) {
                Some(key) => key.paints.clone(),
                None if color == [u8::MAX; 3] => Vec::new(),
                None if keys.is_empty() && !std::mem::replace(&mut has_ink, true) => vec![(0, 1)],
                None => {
                    let mut mistake =
                        *super::unreadable(name, format!("the color {written}, at {x},{y}, has no meaning"));
                    mistake.notes.extend(
                        (!keys.is_empty())
                            .then(|| format!("the rules have {}", listing(keys.iter().map(|key| &key.text)))),
                    );
                    let layer = &set.table().layers[0].name;
                    return Err(mistake
                        .hint(format!("give each color one in the rules, as in `key \"{written}\" = {layer}`"))
                        .into());
                }
            };
            new.insert(paints);
        }
        meanings[&color].iter().for_each(|&(layer, value)| painting.set(layer, x, y, value));
    }
    Ok(painting)
}
