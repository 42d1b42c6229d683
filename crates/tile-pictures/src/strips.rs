//! Each rule as one small picture: its first few cases, side by side.

use minmaxer_tile_rules::Prover;

use crate::cases::cases;
use crate::sheet::{Page, SIDE};
use crate::{Picture, Studio, Subject, View};

/// In cells.
const MOST_WIDTH: u32 = 16;
const GAP: u32 = 12;

/// For each rule as written: how many cases it has, and a PNG file. That is empty for a rule that never fires.
pub fn strips(subject: Subject) -> Vec<(usize, Vec<u8>)> {
    let mut prover = Prover::new(subject.set, None);
    let strip = |source: usize| {
        let Some(cases) = cases(subject.set, &mut prover, source) else { return (0, Vec::new()) };
        let mut studio = Studio::new(View::Above, SIDE as u32);
        let (mut page, mut strip) = (Page { studio: &mut studio, subject, number: 0 }, Picture::default());
        for map in &cases.maps {
            let (picture, left) =
                (page.case_picture(map, cases.cell).0, if strip.width == 0 { 0 } else { strip.width + GAP });
            if left > 0 && left + picture.width > MOST_WIDTH * SIDE as u32 {
                break;
            }
            strip.sprites.extend(picture.sprites.iter().map(|&(sprite, x, y)| (sprite, x + left as i32, y)));
            (strip.width, strip.height) = (left + picture.width, strip.height.max(picture.height));
        }
        (cases.maps.len(), if strip.width > 0 { studio.png(&strip) } else { Vec::new() })
    };
    (0..subject.set.sources.len()).map(strip).collect()
}
