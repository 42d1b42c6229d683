//! Axes: round ticks, their labels, and where a value lies between the ends.

use crate::{Anchor, Canvas, Font, Ink, Paint};

/// Values that span so many times the least are drawn on a log scale, where the axis allows one.
const LOG_FROM: f64 = 1e5;
/// Beyond this, rounding an end outwards could overflow.
const LARGEST: f64 = 1.5e308;

#[derive(Clone, Debug, Default)]
pub struct Axis {
    pub title: String,
    pub unit: Unit,
    /// If there are any, the values are places among these names, from 0.
    pub names: Vec<String>,
    pub has_zero: bool,
    pub may_be_log: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    #[default]
    Real,
    Whole,
    /// 1 is 100%.
    Percent,
}

impl Axis {
    pub fn new(title: impl Into<String>, unit: Unit) -> Axis {
        Axis { title: title.into(), unit, ..Axis::default() }
    }

    pub fn with_zero(self) -> Axis {
        Axis { has_zero: true, ..self }
    }
}

/// The least and the most of those that are finite.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite()).map(|value| (value, value));
    finite.reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}

pub(crate) struct Scale {
    low: f64,
    high: f64,
    is_log: bool,
    pub ticks: Vec<(f64, String)>,
    pub title: String,
}

impl Scale {
    /// Its ends are ticks.
    pub fn rounded(axis: &Axis, extent: Option<(f64, f64)>, most_ticks: usize) -> Scale {
        Scale::new(axis, extent, most_ticks, true)
    }

    /// With as many ticks as have room for their labels along `length`.
    pub fn across(axis: &Axis, extent: Option<(f64, f64)>, length: f64, is_rounded: bool) -> Scale {
        if !axis.names.is_empty() {
            return Scale::named(axis, length);
        }
        let has_room = |scale: &Scale| {
            let widest = Font::TICK.widest(scale.ticks.iter().map(|tick| &tick.1));
            let gap = |pair: &[(f64, String)]| (scale.share(pair[1].0) - scale.share(pair[0].0)) * length;
            scale.ticks.windows(2).all(|pair| gap(pair) >= widest + 16.0)
        };
        let most = if axis.unit == Unit::Whole { 22 } else { 11 };
        let scales = (3..=most).rev().map(|ticks| Scale::new(axis, extent, ticks, is_rounded));
        scales.into_iter().find(has_room).unwrap_or_else(|| Scale::new(axis, extent, 2, is_rounded))
    }

    fn named(axis: &Axis, length: f64) -> Scale {
        let each = length / axis.names.len() as f64;
        let stride = ((Font::TICK.widest(&axis.names).min(70.0) + 8.0) / each).ceil().max(1.0);
        let tick = |(place, name): (usize, &String)| (place as f64, Font::TICK.fitted(name, stride * each - 8.0));
        let ticks = axis.names.iter().enumerate().step_by(stride as usize).map(tick).collect();
        Scale { low: -0.5, high: axis.names.len() as f64 - 0.5, is_log: false, ticks, title: axis.title.clone() }
    }

    fn new(axis: &Axis, extent: Option<(f64, f64)>, most_ticks: usize, is_rounded: bool) -> Scale {
        let (low, high) = extent.unwrap_or((0.0, 1.0));
        let (mut low, mut high) = (low.clamp(-LARGEST, LARGEST), high.clamp(-LARGEST, LARGEST));
        if axis.may_be_log && low > 0.0 && high / low >= LOG_FROM {
            return Scale::log(axis, low, high, most_ticks);
        }
        if axis.has_zero {
            (low, high) = (low.min(0.0), high.max(0.0));
        }
        // Reals this near are equal in the language.
        if high - low <= (1e-12 * high.abs()).max(1e-290) {
            let least = if axis.unit == Unit::Whole || high.abs() < 1e-280 { 1.0 } else { 0.0 };
            let reach = (0.1 * high.abs()).max(least);
            (low, high) = (if low == 0.0 { 0.0 } else { low - reach }, high + reach);
        }
        let least = (high / 2.0 - low / 2.0) / most_ticks as f64 * 2.0;
        let least = if axis.unit == Unit::Whole { least.max(1.0) } else { least };
        let power = exponent(least);
        let times = [1, 2, 5].into_iter().find(|&times| decimal(times, power) >= least * (1.0 - 1e-9));
        let (times, power) = times.map_or((1, power + 1), |times| (times, power));
        let step = decimal(times, power);
        let (from, to) = (low / step, high / step);
        let (first, last) = match is_rounded {
            true => ((from + 1e-9).floor() as i64, (to - 1e-9).ceil() as i64),
            false => ((from - 1e-9).ceil() as i64, (to + 1e-9).floor() as i64),
        };
        let size = exponent(low.abs().max(high.abs()));
        let tick = |place: i64| (decimal(place * times, power), label(place * times, power, size, axis.unit));
        let ticks = Vec::from_iter((first..=last).take(50).map(tick).filter(|tick| is_written(tick.0, axis.unit)));
        if let (true, Some(first), Some(last)) = (is_rounded, ticks.first(), ticks.last()) {
            (low, high) = (low.min(first.0), high.max(last.0));
        }
        Scale { low, high, is_log: false, ticks, title: axis.title.clone() }
    }

    fn log(axis: &Axis, low: f64, high: f64, most_ticks: usize) -> Scale {
        let (first, last) = (exponent(low), libm::log10(high).ceil() as i32);
        let stride = [1, 2, 3, 5, 10, 20, 50, 100]
            .into_iter()
            .find(|own| own * most_ticks as i32 >= last - first)
            .unwrap_or(200);
        let (first, last) = (first.div_euclid(stride) * stride, (last + stride - 1).div_euclid(stride) * stride);
        let tick = |power: i32| (decimal(1, power), label(1, power, power, axis.unit));
        let ticks = (first..=last)
            .step_by(stride as usize)
            .map(tick)
            .filter(|tick| tick.0 > 0.0 && is_written(tick.0, axis.unit))
            .collect();
        Scale {
            low: first.into(),
            high: last.into(),
            is_log: true,
            ticks,
            title: format!("{} (log scale)", axis.title),
        }
    }

    /// From 0 at the low end to 1 at the high one. What lies beyond is drawn at the end.
    pub fn share(&self, value: f64) -> f64 {
        let value = if self.is_log { libm::log10(value.max(0.0)) } else { value };
        ((value / 2.0 - self.low / 2.0) / (self.high / 2.0 - self.low / 2.0)).clamp(0.0, 1.0)
    }

    /// The axis from `left` to `right` along `bottom`, with lines up to `top` if that is given. It takes [`FOOT`] below.
    pub fn draw_across(&self, canvas: &mut Canvas, (left, right): (f64, f64), top: Option<f64>, bottom: f64) {
        let (font, rule) = (Font::TICK.at(Anchor::Middle), Paint::stroke(Ink::Rule, 1.0));
        for (value, label) in &self.ticks {
            let (x, half) = (left + self.share(*value) * (right - left), font.width(label) / 2.0);
            top.inspect(|&top| canvas.line(&[(x, top), (x, bottom)], Paint::stroke(Ink::Grid, 1.0)));
            canvas.line(&[(x, bottom), (x, bottom + 4.0)], rule);
            canvas.text((x.min(canvas.width - half).max(half), bottom + 14.0), label, font);
        }
        canvas.line(&[(left, bottom), (right, bottom)], rule);
        canvas.label((left.midpoint(right), bottom + 33.0), &self.title, font, right - left);
    }
}

/// The height of an axis's ticks and title.
pub(crate) const FOOT: f64 = 43.0;

/// Whether a label can hold it.
fn is_written(value: f64, unit: Unit) -> bool {
    (if unit == Unit::Percent { 100.0 * value } else { value }).is_finite()
}

fn exponent(value: f64) -> i32 {
    format!("{value:e}").rsplit('e').next().and_then(|end| end.parse().ok()).unwrap_or(0)
}

/// The nearest real to `digits` times ten to the `power`.
fn decimal(digits: i64, power: i32) -> f64 {
    format!("{digits}e{power}").parse().unwrap_or(0.0)
}

/// Written from its digits, so that no rounding shows. `size` is the exponent of the axis's largest value.
fn label(digits: i64, power: i32, size: i32, unit: Unit) -> String {
    let (shift, ending) = match size {
        _ if unit == Unit::Percent => (2, "%"),
        6..=8 if power >= 4 => (-6, "M"),
        9..=11 if power >= 7 => (-9, "B"),
        _ => (0, ""),
    };
    let value = decimal(digits, power + shift);
    if digits == 0 {
        return if unit == Unit::Percent { "0%" } else { "0" }.into();
    } else if !(-5..12).contains(&(size + shift)) {
        return format!("{value:e}{ending}");
    }
    let plain = value.abs().to_string();
    let (whole, fraction) = plain.split_at(plain.find('.').unwrap_or(plain.len()));
    let mut text = String::from(if value < 0.0 { "-" } else { "" });
    for (place, digit) in whole.chars().enumerate() {
        text.extend((place > 0 && (whole.len() - place) % 3 == 0).then_some(','));
        text.push(digit);
    }
    text + fraction + ending
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(unit: Unit, low: f64, high: f64) -> String {
        let axis = Axis { may_be_log: true, ..Axis::new("", unit) };
        Vec::from_iter(Scale::rounded(&axis, Some((low, high)), 5).ticks.into_iter().map(|tick| tick.1)).join(" ")
    }

    #[test]
    fn ticks_are_round_and_cover_the_values() {
        assert_eq!(labels(Unit::Real, 0.1, 0.55), "0.1 0.2 0.3 0.4 0.5 0.6");
        assert_eq!(labels(Unit::Real, -1200.0, 2900.0), "-2,000 -1,000 0 1,000 2,000 3,000");
        assert_eq!(labels(Unit::Percent, 0.0, 0.125), "0% 5% 10% 15%");
        assert_eq!(labels(Unit::Whole, 1.0, 3.0), "1 2 3");
        assert_eq!(labels(Unit::Real, 0.0, 2.2e6), "0 0.5M 1M 1.5M 2M 2.5M");
        assert_eq!(labels(Unit::Whole, 1e9, 1e9 + 1.0), "1,000,000,000 1,000,000,001");
    }

    #[test]
    fn extreme_values_get_sound_axes() {
        assert_eq!(labels(Unit::Whole, 7.0, 7.0), "6 7 8");
        assert_eq!(labels(Unit::Real, 0.0, 3e-200), "0 1e-200 2e-200 3e-200");
        assert_eq!(labels(Unit::Real, f64::MIN, f64::MAX), "-1e308 0 1e308");
        assert_eq!(labels(Unit::Real, 2.0, 9e19), "1 100,000 10B 1e15 1e20");
    }
}
