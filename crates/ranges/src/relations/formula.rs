//! A polynomial in what registers now hold, worked out on ranges.
//!
//! Unlike a variable, its value may be too large for a whole number. So here the outermost ends stand for infinity.

use minmaxer_game::Between;

use super::polynomial::{Polynomial, Symbol};
use crate::code::Register;

const INFINITY: i128 = 1 << 64;

#[derive(Clone)]
pub struct Formula(Vec<(i64, Vec<Register>)>);

impl Formula {
    /// `None` unless each symbol has a register that holds it.
    pub fn new(polynomial: &Polynomial, holder: impl Fn(Symbol) -> Option<Register>) -> Option<Formula> {
        let term = |(factors, coefficient): (&[Symbol], i64)| {
            Some((coefficient, factors.iter().map(|&symbol| holder(symbol)).collect::<Option<_>>()?))
        };
        polynomial.terms().map(term).collect::<Option<_>>().map(Formula)
    }

    pub fn of(register: Register) -> Formula {
        Formula(vec![(1, vec![register])])
    }

    pub fn registers(&self) -> impl Iterator<Item = Register> {
        self.0.iter().flat_map(|term| &term.1).copied()
    }

    #[inline]
    pub fn range(&self, ranges: &[Between]) -> Between {
        self.0.iter().fold(Between::only(0), |total, (coefficient, factors)| {
            let factors = factors.iter().map(|register| ranges[register.0 as usize]);
            sum(total, factors.fold(Between::only(*coefficient), product))
        })
    }
}

#[inline]
fn ends(range: Between) -> [i128; 2] {
    [
        if range.0 == i64::MIN { -INFINITY } else { range.0.into() },
        if range.1 == i64::MAX { INFINITY } else { range.1.into() },
    ]
}

#[inline]
pub fn fitted(low: i128, high: i128) -> Between {
    let [low, high] = [low, high].map(|end| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
    Between(low, high)
}

#[inline]
pub fn sum(a: Between, b: Between) -> Between {
    let (a, b) = (ends(a), ends(b));
    fitted(a[0] + b[0], a[1] + b[1])
}

#[inline]
pub fn difference(a: Between, b: Between) -> Between {
    let (a, b) = (ends(a), ends(b));
    fitted(a[0] - b[1], a[1] - b[0])
}

#[inline]
pub fn product(a: Between, b: Between) -> Between {
    let (a, b) = (ends(a), ends(b));
    if a[0] == a[1] && a[0] >= 0 {
        return fitted(a[0] * b[0], a[0] * b[1]);
    }
    let corners = [(a[0], b[0]), (a[0], b[1]), (a[1], b[0]), (a[1], b[1])].map(|(a, b)| a.saturating_mul(b));
    fitted(corners.into_iter().fold(i128::MAX, i128::min), corners.into_iter().fold(i128::MIN, i128::max))
}

/// The whole numbers that give one in `product` when multiplied by one in `factor`, which is finite and above 0.
#[inline]
pub fn other_factor(product: Between, factor: Between) -> Between {
    let low = match product.0 {
        i64::MIN => i64::MIN,
        low => -(-low).div_euclid(if low >= 0 { factor.1 } else { factor.0 }),
    };
    let high = match product.1 {
        i64::MAX => i64::MAX,
        high => high.div_euclid(if high >= 0 { factor.0 } else { factor.1 }),
    };
    Between(low, high)
}
