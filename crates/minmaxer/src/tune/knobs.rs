//! What `vary` allows, as the axes that a search moves along, and each place on them as a value again.

use minmaxer_answers::{Diagnostic, Named, Value, Varied, build};
use minmaxer_ir::Type;
use minmaxer_ir::study::{self, Allowed, setting_text};
use minmaxer_tune::{Axis, Kind, Setting, Space};

use crate::Options;
use crate::rewriting::cells_of;
use crate::rules::Rules;

/// A real's range is cut into at least a tenth as many places as this power of ten, where its digits allow.
const DIGITS: i32 = 10;
/// Places up to this are exact as reals.
const LARGEST: i64 = 1 << 52;

pub(super) struct Knobs {
    all: Vec<Knob>,
}

struct Knob {
    told: Varied,
    axis: Axis,
    scale: Scale,
    /// The model's own value as a cell holds it, and whether `vary` allows it.
    own: i64,
    is_inside: bool,
}

enum Scale {
    Whole,
    /// A place counts so many of ten to this power. The ends and the start keep every digit that they were written with.
    Real(i32, Vec<(i64, f64)>),
    /// Each value, also as a cell holds it.
    Listed(Vec<(Value, i64)>),
}

impl Knobs {
    pub fn new(rules: &Rules) -> Result<Knobs, Diagnostic> {
        Ok(Knobs { all: rules.study.varied.iter().map(|varied| Knob::new(rules, varied)).collect::<Result<_, _>>()? })
    }

    pub fn space(&self) -> Space {
        Space { axes: self.all.iter().map(|knob| knob.axis).collect() }
    }

    /// Whether the model's own values are among those that it allows. If not, they go by the empty setting.
    pub fn start_inside(&self) -> bool {
        self.all.iter().all(|knob| knob.is_inside)
    }

    pub fn varied(&self) -> impl Iterator<Item = &Varied> {
        self.all.iter().map(|knob| &knob.told)
    }

    /// Those whose own value `vary` does not allow.
    pub fn outside(&self) -> impl Iterator<Item = &Varied> {
        self.all.iter().filter(|knob| !knob.is_inside).map(|knob| &knob.told)
    }

    pub fn values(&self, setting: &Setting) -> Vec<Named> {
        let value = |(at, knob): (usize, &Knob)| {
            (
                knob.told.path.clone(),
                setting.get(at).map_or_else(|| knob.told.before.clone(), |&place| knob.value(place)),
            )
        };
        self.all.iter().enumerate().map(value).collect()
    }

    pub fn applied(&self, setting: &Setting, options: &Options) -> Options {
        let set = |options: Options, (path, value): Named| options.set(path, setting_text(&value));
        self.values(setting).into_iter().take(setting.len()).fold(options.clone(), set)
    }

    /// What the cell of one knob holds.
    pub fn cell(&self, setting: &Setting, at: usize) -> i64 {
        let knob = &self.all[at];
        match (&knob.scale, setting.get(at)) {
            (_, None) => knob.own,
            (Scale::Listed(values), Some(&place)) => values[place as usize].1,
            (Scale::Whole, Some(&place)) => place,
            (Scale::Real(power, exact), Some(&place)) => real_at(place, *power, exact).to_bits() as i64,
        }
    }
}

impl Knob {
    fn new(rules: &Rules, varied: &study::Varied) -> Result<Knob, Diagnostic> {
        let (parameter, own) = (&varied.parameter, &varied.parameter.value);
        let cell = |value: &Value| match *value {
            Value::Whole(whole) => whole,
            Value::Real(real) => real.to_bits() as i64,
            _ => cells_of(&rules.program, value, &parameter.ty).and_then(|cells| cells.first().copied()).unwrap_or(0.0)
                as i64,
        };
        let too_wide = || {
            Diagnostic::mistake(varied.span, "this range is too large to tune over")
                .hint("keep whole numbers within 10^15, and reals within 10^100")
        };
        let number = own.number().unwrap_or(0.0);
        let (scale, axis, limits) = match varied.values {
            Allowed::Wholes(low, high) if low < -LARGEST || high > LARGEST => return Err(too_wide()),
            Allowed::Reals(low, high) if low.abs().max(high.abs()) > 1e100 => return Err(too_wide()),
            Allowed::Wholes(low, high) => {
                let axis = Axis { kind: Kind::Whole, low, high, start: cell(own).clamp(low, high) };
                (Scale::Whole, axis, Some((Value::Whole(low), Value::Whole(high))))
            }
            Allowed::Reals(low, high) => {
                let (scale, axis) = real_axis(low, high, number.clamp(low, high));
                (scale, axis, Some((Value::Real(low), Value::Real(high))))
            }
            Allowed::Listed(ref values) => {
                let is_number = matches!(parameter.ty, Type::Whole | Type::Real);
                let way = |value: &Value| match value.number().filter(|_| is_number) {
                    Some(other) => (other - number).abs(),
                    None => f64::from(u8::from(value != own)),
                };
                let start = (0..values.len()).min_by(|&a, &b| way(&values[a]).total_cmp(&way(&values[b]))).unwrap_or(0);
                // A step such as 0.1 leaves rounding in its values, which nobody wants written into a model.
                // But a sixth needs all of its digits.
                let tidy = |value: &Value| match (value, value.to_string().parse::<f64>()) {
                    (Value::Real(real), Ok(short)) if (short - real).abs() <= 1e-15 * real.abs() => Value::Real(short),
                    (other, _) => other.clone(),
                };
                let mut values: Vec<Value> = values.iter().map(tidy).collect();
                if values[start] == tidy(own) {
                    values[start] = own.clone();
                }
                let kind = if is_number { Kind::Whole } else { Kind::Member };
                let axis = Axis { kind, low: 0, high: values.len() as i64 - 1, start: start as i64 };
                let limits = values.first().cloned().zip(values.last().cloned()).filter(|_| is_number);
                (Scale::Listed(values.iter().map(|value| (value.clone(), cell(value))).collect()), axis, limits)
            }
        };
        let has_percent = |span| rules.quotation(span).is_some_and(|(_, _, text)| text.contains('%'));
        let is_percent = parameter.ty == Type::Real && (has_percent(varied.span) || has_percent(parameter.span));
        let told = build!(Varied { path: parameter.path.clone(), before: own.clone(), limits, is_percent });
        let knob = Knob { told, axis, scale, own: cell(own), is_inside: true };
        Ok(Knob { is_inside: knob.value(axis.start) == *own, ..knob })
    }

    fn value(&self, place: i64) -> Value {
        match &self.scale {
            Scale::Whole => Value::Whole(place),
            Scale::Real(power, exact) => Value::Real(real_at(place, *power, exact)),
            Scale::Listed(values) => values[place as usize].0.clone(),
        }
    }
}

fn real_axis(low: f64, high: f64, start: f64) -> (Scale, Axis) {
    let magnitude = |real: f64| libm::log10(real.max(1e-200)).floor() as i32 + 1;
    // The language tells reals apart to 12 digits.
    let power = (magnitude(high - low) - DIGITS).max(magnitude(low.abs().max(high.abs())) - 12);
    let exact = [start, low, high].map(|real| ((real / libm::exp10(power.into())).round() as i64, real));
    let [start, low, high] = exact.map(|(place, _)| place);
    (Scale::Real(power, exact.to_vec()), Axis { kind: Kind::Real, low, high, start })
}

/// Powers of ten up to the 22nd are exact, so this is the real that its digits would be read as.
fn real_at(place: i64, power: i32, exact: &[(i64, f64)]) -> f64 {
    let scale = (0..power.abs()).fold(1.0, |scale, _| scale * 10.0);
    let round = if power < 0 { place as f64 / scale } else { place as f64 * scale };
    exact.iter().find(|(own, _)| *own == place).map_or(round, |(_, real)| *real)
}
