//! When each of several things was going on: a lane for each, with a bar for each stretch.

use crate::scale::{FOOT, Scale, extent};
use crate::{Anchor, Axis, Canvas, Chart, Font, Ink, Paint};

const LANE: f64 = 24.0;

#[derive(Clone, Debug, Default)]
pub struct Timeline {
    pub axis: Axis,
    pub lanes: Vec<Lane>,
}

#[derive(Clone, Debug, Default)]
pub struct Lane {
    pub name: String,
    pub ink: Ink,
    /// The first and the last turn of each stretch, in order.
    pub stretches: Vec<(u64, u64)>,
    /// Written beside the lane.
    pub words: String,
}

impl Chart for Timeline {
    fn draw(&self, width: f64) -> Canvas {
        let bottom = self.lanes.len() as f64 * LANE + 4.0;
        let mut canvas = Canvas::new(width, bottom + FOOT);
        let names = Font::LABEL.widest(self.lanes.iter().map(|lane| &lane.name)).min(0.3 * width);
        let words = Font::TICK.widest(self.lanes.iter().map(|lane| &lane.words)).min(0.2 * width);
        let (left, right) = ((names + 14.0).round(), (width - words - 14.0).round());
        let ends = |&(first, last): &(u64, u64)| [first as f64 - 0.5, last as f64 + 0.5];
        let all = self.lanes.iter().flat_map(|lane| &lane.stretches).flat_map(ends);
        let scale = Scale::across(&self.axis, extent(all), right - left, false);
        scale.draw_across(&mut canvas, (left, right), Some(0.0), bottom);
        for (place, lane) in self.lanes.iter().enumerate() {
            let y = (place as f64 + 0.5) * LANE + 2.0;
            canvas.label((left - 12.0, y), &lane.name, Font::LABEL.at(Anchor::End), names);
            canvas.label((right + 12.0, y), &lane.words, Font::TICK, words);
            let pixels = |stretch: &(u64, u64)| ends(stretch).map(|end| left + scale.share(end) * (right - left));
            // Stretches with less than a pixel between them are drawn as one.
            for near in lane.stretches.chunk_by(|one, next| pixels(next)[0] - pixels(one)[1] < 1.0) {
                let (first, last) = (near[0].0, near[near.len() - 1].1);
                let [from, to] = pixels(&(first, last));
                let tip = match near.len() {
                    1 if lane.stretches.len() > 50 => String::new(),
                    1 if first == last => format!("{}: {first}", lane.name),
                    1 => format!("{}: {first} to {last}", lane.name),
                    _ => String::new(),
                };
                let corners = ((from, y - 8.0), (to.max(from + 1.0), y + 8.0));
                canvas.tipped(&tip, |canvas| canvas.rectangle(corners.0, corners.1, 2.0, Paint::fill(lane.ink)));
            }
        }
        canvas
    }
}
