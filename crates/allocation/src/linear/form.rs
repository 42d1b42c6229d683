//! Linear forms, and the program that is made of them.

use crate::formula::Interval;

/// The finest grain that is looked for is one part in this.
const MOST_DENOMINATOR: f64 = 1e6;

/// A constant, plus a factor times each of some columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Form {
    /// In the order of the columns. No factor is 0.
    pub parts: Vec<(usize, f64)>,
    pub constant: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    pub range: Interval,
    pub is_integer: bool,
    /// In any play, its value is a whole multiple of this.
    pub grain: Option<f64>,
}

/// Says how a form stands to 0.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub form: Form,
    pub sense: Sense,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sense {
    AtMost,
    /// A linear program cannot say this. It is solved as `AtMost`, and then with a margin.
    Below,
    Exactly,
}

/// Its first columns are the formula's variables. Each allowed point extends to a solution with the same terms.
#[derive(Clone, Debug, Default)]
pub(crate) struct Linear {
    pub(super) columns: Vec<Column>,
    pub(super) rows: Vec<Row>,
    pub(super) terms: Vec<Form>,
    /// Whether whole variables were added to express what is not linear.
    pub has_switches: bool,
}

impl Form {
    pub fn constant(constant: f64) -> Form {
        Form { parts: Vec::new(), constant }
    }

    pub fn column(column: usize) -> Form {
        Form { parts: vec![(column, 1.0)], constant: 0.0 }
    }

    /// From parts in any order.
    pub fn gathered(mut parts: Vec<(usize, f64)>, constant: f64) -> Form {
        parts.sort_by_key(|&(column, _)| column);
        let merged =
            |same: &[(usize, f64)]| (same[0].0, same.iter().fold(0.0, |total, &(_, factor)| sum(total, factor)));
        let parts = parts.chunk_by(|one, next| one.0 == next.0).map(merged).filter(|&(_, factor)| factor != 0.0);
        Form { parts: parts.collect(), constant }
    }

    pub fn times(&self, factor: f64) -> Form {
        Form::default().plus(factor, self)
    }

    pub fn plus(&self, factor: f64, other: &Form) -> Form {
        let added = other.parts.iter().map(|&(column, own)| (column, factor * own));
        Form::gathered(self.parts.iter().copied().chain(added).collect(), sum(self.constant, factor * other.constant))
    }

    pub fn shifted(&self, by: f64) -> Form {
        Form { parts: self.parts.clone(), constant: sum(self.constant, by) }
    }

    /// For a truth.
    pub fn untrue(&self) -> Form {
        self.times(-1.0).shifted(1.0)
    }

    pub fn at(&self, values: &[f64]) -> f64 {
        self.parts.iter().fold(self.constant, |total, &(column, factor)| total + factor * values[column])
    }

    /// Of its largest factor.
    pub fn size(&self) -> f64 {
        self.parts.iter().fold(0.0, |size, &(_, factor)| factor.abs().max(size))
    }

    pub fn is_finite(&self) -> bool {
        self.constant.is_finite() && self.parts.iter().all(|(_, factor)| factor.is_finite())
    }
}

impl Linear {
    pub fn has_integers(&self) -> bool {
        self.columns.iter().any(|column| column.is_integer && !column.range.is_point())
    }

    pub(super) fn range(&self, form: &Form) -> Interval {
        form.parts.iter().fold(Interval::point(form.constant), |total, &(column, factor)| {
            total.plus(self.columns[column].range.corners(Interval::point(factor), |own, factor| own * factor))
        })
    }

    /// In any play, the form differs from its constant by a whole multiple of this. That is 0 for a constant.
    pub(super) fn grain(&self, form: &Form) -> Option<f64> {
        (form.parts.iter())
            .try_fold(0.0, |grain, &(column, factor)| common_grain(grain, factor * self.columns[column].grain?))
    }

    /// Of the form's value itself.
    pub(super) fn grain_from_zero(&self, form: &Form) -> Option<f64> {
        common_grain(self.grain(form)?, form.constant)
    }

    /// Says that a form is at most 0, or below it, as tightly as its grain allows.
    pub(super) fn tightened(&self, form: Form, sense: Sense) -> Row {
        let grain = self.grain(&form).filter(|&grain| grain > 0.0 && sense != Sense::Exactly);
        let Some(grain) = grain else { return Row { form, sense } };
        let most = -form.constant / grain;
        let room = (1e-12 * most.abs().max(1.0 / grain)).min(0.25);
        let most = if sense == Sense::Below { (most - room).ceil() - 1.0 } else { (most + room).floor() };
        Row { form: Form { constant: -most * grain, ..form }, sense: Sense::AtMost }
    }
}

/// What rounding leaves of two amounts that cancel is 0.
pub(super) fn sum(a: f64, b: f64) -> f64 {
    let is_residue = (a + b).abs() <= 8.0 * f64::EPSILON * a.abs() && a.is_finite() && a.abs() < 1e12;
    if is_residue { 0.0 } else { a + b }
}

/// The largest plain fraction that goes into both.
pub(super) fn common_grain(a: f64, b: f64) -> Option<f64> {
    let (a, b) = (a.abs(), b.abs());
    let denominator = denominator(a)?;
    let denominator = denominator * self::denominator(b * denominator)?;
    let (mut a, mut b) = ((a * denominator).round(), (b * denominator).round());
    if denominator > MOST_DENOMINATOR || a.max(b) > 1e15 || (denominator > 1.0 && a.max(b) > 1e11) {
        return None;
    }
    while b != 0.0 {
        (a, b) = (b, a % b);
    }
    Some(a / denominator)
}

/// By continued fractions.
fn denominator(real: f64) -> Option<f64> {
    let (mut rest, mut before, mut denominator) = (real, 0.0, 1.0);
    while denominator <= MOST_DENOMINATOR {
        let scaled: f64 = real * denominator;
        if (scaled - scaled.round()).abs() <= 16.0 * f64::EPSILON * scaled {
            return Some(denominator);
        }
        rest = 1.0 / rest.fract();
        (before, denominator) = (denominator, rest.floor() * denominator + before);
    }
    None
}
