//! Text as outlines, in the DejaVu fonts, which are built in. Their licence is in `LICENSE-FONTS`.
//!
//! The machine's fonts are read only for a character that those lack, as in Chinese, so that all other pictures are
//! the same everywhere.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustybuzz::ttf_parser::{self, GlyphId, OutlineBuilder};
use rustybuzz::{Direction, Face, UnicodeBuffer};
use tiny_skia::{Path, PathBuilder};
use unicode_bidi::{Level, ParagraphBidiInfo};

use crate::Font;

const BUILT_IN: usize = 3;

pub(crate) struct Fonts {
    /// Each file, and which of its faces is meant: regular, bold, monospaced, and then any from the machine.
    faces: Vec<(Cow<'static, [u8]>, u32)>,
    machine: Option<fontdb::Database>,
    /// For a letter in a built-in face, the face that draws it.
    chosen: BTreeMap<(char, usize), usize>,
}

impl Fonts {
    pub fn new() -> Fonts {
        let faces = [dejavu::sans_condensed::regular(), dejavu::sans_condensed::bold(), dejavu::sans_mono::regular()];
        Fonts { faces: faces.map(|file| (file.into(), 0)).into(), machine: None, chosen: BTreeMap::new() }
    }

    /// From the start of the baseline, with its width.
    pub fn outline(&mut self, text: &str, font: Font) -> (Option<Path>, f32) {
        let wanted = if font.is_mono { 2 } else { usize::from(font.is_bold) };
        let text = text.replace(|letter: char| letter.is_control() || letter == '\u{2029}', " ");
        let mut pen = Pen { path: PathBuilder::new(), x: 0.0, y: 0.0, scale: 1.0 };
        let (levels, runs) = ParagraphBidiInfo::new(&text, Some(Level::ltr())).visual_runs(0..text.len());
        let mut width = 0.0;
        for run in runs {
            let direction = if levels[run.start].is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight };
            let letters = Vec::from_iter(text[run].chars().map(|letter| (letter, self.face_for(letter, wanted))));
            let mut stretches = Vec::from_iter(letters.chunk_by(|one, next| one.1 == next.1));
            (direction == Direction::RightToLeft).then(|| stretches.reverse());
            for stretch in stretches {
                let (file, index) = &self.faces[stretch[0].1];
                let Some(face) = Face::from_slice(file, *index) else { continue };
                let mut buffer = UnicodeBuffer::new();
                buffer.push_str(&String::from_iter(stretch.iter().map(|own| own.0)));
                buffer.set_direction(direction);
                let shaped = rustybuzz::shape(&face, &[], buffer);
                pen.scale = font.size as f32 / face.units_per_em() as f32;
                for (glyph, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
                    (pen.x, pen.y) = (width + place.x_offset as f32 * pen.scale, -place.y_offset as f32 * pen.scale);
                    face.outline_glyph(GlyphId(glyph.glyph_id as u16), &mut pen);
                    width += place.x_advance as f32 * pen.scale;
                }
            }
        }
        (pen.path.finish(), width)
    }

    fn face_for(&mut self, letter: char, wanted: usize) -> usize {
        if let Some(&face) = self.chosen.get(&(letter, wanted)) {
            return face;
        }
        let has = |face: &usize| draws(&self.faces[*face].0, self.faces[*face].1, letter, *face < BUILT_IN);
        let known = [wanted].into_iter().chain(0..self.faces.len()).find(has);
        let face = known.or_else(|| self.borrow(letter)).unwrap_or(wanted);
        *self.chosen.entry((letter, wanted)).or_insert(face)
    }

    /// Adds one of the machine's faces that has the letter, a plain one if it can.
    fn borrow(&mut self, letter: char) -> Option<usize> {
        let machine = self.machine.get_or_insert_with(|| {
            let mut fonts = fontdb::Database::new();
            fonts.load_system_fonts();
            fonts
        });
        let mut all = Vec::from_iter(machine.faces());
        all.sort_by_key(|face| {
            (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), &face.post_script_name)
        });
        let read = |file: &[u8], index| draws(file, index, letter, false).then(|| (file.to_vec().into(), index));
        self.faces.push(all.iter().find_map(|face| machine.with_face_data(face.id, read)?)?);
        Some(self.faces.len() - 1)
    }
}

/// A face from elsewhere may hold its letters as colored pictures, which have no outline.
fn draws(file: &[u8], index: u32, letter: char, is_built_in: bool) -> bool {
    let Ok(face) = ttf_parser::Face::parse(file, index) else { return false };
    face.glyph_index(letter).is_some_and(|glyph| is_built_in || face.glyph_bounding_box(glyph).is_some())
}

/// Turns a font's units, which count upwards, into points.
struct Pen {
    path: PathBuilder,
    x: f32,
    y: f32,
    scale: f32,
}

impl Pen {
    fn at(&self, x: f32, y: f32) -> (f32, f32) {
        (self.x + x * self.scale, self.y - y * self.scale)
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.at(x, y);
        self.path.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.at(x, y);
        self.path.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let ((x1, y1), (x, y)) = (self.at(x1, y1), self.at(x, y));
        self.path.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let ((x1, y1), (x2, y2), (x, y)) = (self.at(x1, y1), self.at(x2, y2), self.at(x, y));
        self.path.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
