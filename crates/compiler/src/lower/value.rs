//! What an expression lowers to.

use std::rc::Rc;

use minmaxer_ir::{FamilyId, Keys, Operand, Shown, SlotId, Type};

use super::options::OptionSet;

#[derive(Clone)]
pub(super) enum Value<'a> {
    /// Stands for whatever could not be lowered, and raises no further complaint.
    Unknown,
    Scalar(Operand, Type),
    /// A collection or a record.
    Place(Place),
    Series(Series<'a>),
}

/// Value number `index` of those that lie side by side in `slots`, which has a slot for each leaf of the type.
#[derive(Clone)]
pub(super) struct Place {
    pub slots: Vec<SlotId>,
    pub index: Operand,
    pub ty: Type,
}

/// Values that can be gone through, but lie nowhere. The operands never change.
#[derive(Clone)]
pub(super) enum Series<'a> {
    Members(FamilyId),
    /// Every seat, starting with this one.
    Around(Operand, FamilyId),
    Wholes {
        first: Operand,
        last: Operand,
    },
    /// `(first + i * step) / divisor` for `count` values of `i`. Only reals have a divisor.
    Stepped {
        first: Operand,
        step: Operand,
        count: Operand,
        divisor: Option<f64>,
    },
    /// Of reals, with `step any`.
    Interval {
        low: Operand,
        high: Operand,
    },
    Subsets {
        bag: Place,
        keys: Keys,
        size: Option<Operand>,
    },
    /// A strategy's `options`.
    Options(Rc<OptionSet<'a>>),
}

impl Value<'_> {
    pub fn whole(operand: impl Into<Operand>) -> Self {
        Value::Scalar(operand.into(), Type::Whole)
    }

    pub fn real(operand: impl Into<Operand>) -> Self {
        Value::Scalar(operand.into(), Type::Real)
    }

    pub fn truth(operand: impl Into<Operand>) -> Self {
        Value::Scalar(operand.into(), Type::Truth)
    }

    pub fn member(operand: impl Into<Operand>, family: FamilyId) -> Self {
        Value::Scalar(operand.into(), Type::Member(family))
    }

    /// `Unknown` for a series too.
    pub fn ty(&self) -> Type {
        match self {
            Value::Scalar(_, ty) | Value::Place(Place { ty, .. }) => ty.clone(),
            Value::Unknown | Value::Series(_) => Type::Unknown,
        }
    }

    /// The type of what going through this gives, or `Unknown`.
    pub fn item_type(&self) -> Type {
        match self {
            Value::Place(place) => item_type(&place.ty),
            Value::Series(Series::Members(family) | Series::Around(_, family)) => Type::Member(*family),
            Value::Series(Series::Wholes { .. } | Series::Stepped { divisor: None, .. }) => Type::Whole,
            Value::Series(Series::Stepped { .. } | Series::Interval { .. }) => Type::Real,
            Value::Series(Series::Subsets { keys, .. }) => Type::Bag(*keys),
            Value::Series(Series::Options(set)) => set.source.item_type(),
            Value::Unknown | Value::Scalar(..) => Type::Unknown,
        }
    }

    /// A series has to be stored before it can be shown.
    pub fn shown(&self) -> Shown {
        match self {
            Value::Scalar(operand, ty) => Shown::Scalar(*operand, ty.clone()),
            Value::Place(Place { slots, index, ty }) => {
                Shown::Place { slots: slots.clone(), index: *index, ty: ty.clone() }
            }
            Value::Unknown | Value::Series(_) => Shown::Scalar(Operand::ZERO, Type::None),
        }
    }
}

pub(super) fn item_type(collection: &Type) -> Type {
    match collection {
        Type::Array(_, item) | Type::List(item, _) => (**item).clone(),
        Type::Bag(keys) | Type::Ranked { keys, .. } => keys.key_type(),
        _ => Type::Unknown,
    }
}
