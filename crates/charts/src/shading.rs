//! How the cells of a heat map or a board are colored, and the key to it.

use crate::legend::legend;
use crate::scale::{Scale, extent};
use crate::{Anchor, Axis, Canvas, Font, Ink, Paint};

/// Evenly spaced colors of viridis, by Smith and van der Walt (2015, CC0), whose lightness rises steadily.
const RAMP: [[u8; 3]; 9] = [
    [68, 1, 84],
    [71, 45, 123],
    [59, 82, 139],
    [44, 114, 142],
    [33, 145, 140],
    [40, 174, 128],
    [94, 201, 98],
    [173, 220, 48],
    [253, 231, 37],
];
const MOST_KINDS_NAMED: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Fill {
    #[default]
    Empty,
    Amount(f64),
    /// A place among [`Shading::kinds`].
    Kind(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Shading {
    /// What the amounts are of.
    pub amounts: Axis,
    /// Colors repeat after eight, so a cell's words must tell its kind too.
    pub kinds: Vec<String>,
}

pub(crate) struct Shades<'a> {
    shading: &'a Shading,
    scale: Option<Scale>,
}

impl<'a> Shades<'a> {
    pub fn new(shading: &'a Shading, fills: impl Iterator<Item = Fill>) -> Self {
        let amounts = fills.filter_map(|fill| if let Fill::Amount(amount) = fill { Some(amount) } else { None });
        let scale = extent(amounts).map(|ends| Scale::across(&shading.amounts, Some(ends), 260.0, true));
        Shades { shading, scale }
    }

    /// The cell's paint, and the ink that can be read on it.
    pub fn of(&self, fill: Fill) -> (Paint, Ink) {
        match (fill, &self.scale) {
            (Fill::Amount(amount), Some(scale)) if amount.is_finite() => {
                let share = scale.share(amount);
                (Paint::fill(ramp(share)), Ink::Fixed(if share < 0.48 { [255; 3] } else { [0; 3] }))
            }
            (Fill::Kind(kind), _) => (Paint::wash(Ink::series(kind), 0.45), Ink::Text),
            _ => (Paint::fill(Ink::Panel), Ink::Muted),
        }
    }

    /// Draws the key below all else.
    pub fn add_key(&self, canvas: &mut Canvas, left: f64) {
        if let Some(scale) = &self.scale {
            let (top, length) = (canvas.height + 8.0, 260.0_f64.min(canvas.width - left - 20.0));
            for step in 0..40 {
                let [from, to] = [step, (step + 2).min(40)].map(|step| left + length * f64::from(step) / 40.0);
                canvas.rectangle((from, top), (to, top + 10.0), 0.0, Paint::fill(ramp(f64::from(step) / 39.0)));
            }
            for (value, label) in &scale.ticks {
                let x = (left + scale.share(*value) * length).max(Font::TICK.width(label) / 2.0);
                canvas.text((x, top + 21.0), label, Font::TICK.at(Anchor::Middle));
            }
            let room = canvas.width - left - length - 12.0;
            canvas.label((left + length + 12.0, top + 5.0), &scale.title, Font::TICK, room);
            canvas.height = top + 31.0;
        }
        let names = Vec::from_iter(self.shading.kinds.iter().take(MOST_KINDS_NAMED).map(String::as_str));
        let top = canvas.height + if names.is_empty() { 0.0 } else { 8.0 };
        let height = legend(canvas, (left, top), &names, |canvas, kind, (x, y)| {
            canvas.rectangle((x - 10.0, y - 7.0), (x + 10.0, y + 7.0), 2.0, self.of(Fill::Kind(kind)).0);
        });
        canvas.height = top + height;
    }
}

fn ramp(share: f64) -> Ink {
    let place = share * (RAMP.len() - 1) as f64;
    let below = (place as usize).min(RAMP.len() - 2);
    let mixed = |channel: usize| {
        let [from, to] = [below, below + 1].map(|stop| f64::from(RAMP[stop][channel]));
        (from + (to - from) * (place - below as f64)).round() as u8
    };
    Ink::Fixed([0, 1, 2].map(mixed))
}
