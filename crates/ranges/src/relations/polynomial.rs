//! Polynomials with whole coefficients, in which equal ones look the same.

use std::collections::BTreeMap;

use crate::code::{Address, Register};

/// Anything larger is given up.
const MOST_TERMS: usize = 32;
const HIGHEST_DEGREE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbol {
    /// What a register held at the start of a stretch.
    Start(Register),
    /// What an instruction left in a register.
    Result(Address, Register),
    /// The quotient of the division at an address, rounded up.
    Ceiling(Address),
}

/// The factors of each term are in order, and no coefficient is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(BTreeMap<Vec<Symbol>, i64>);

impl From<Symbol> for Polynomial {
    fn from(symbol: Symbol) -> Self {
        Polynomial(BTreeMap::from([(vec![symbol], 1)]))
    }
}

impl From<i64> for Polynomial {
    fn from(constant: i64) -> Self {
        Polynomial((constant != 0).then_some((Vec::new(), constant)).into_iter().collect())
    }
}

impl Polynomial {
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (&[Symbol], i64)> {
        self.0.iter().map(|(factors, &coefficient)| (&factors[..], coefficient))
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.0.keys().flatten().copied()
    }

    pub fn constant(&self) -> Option<i64> {
        self.symbols().next().is_none().then(|| self.0.values().sum())
    }

    pub fn symbol(&self) -> Option<Symbol> {
        self.symbols().next().filter(|&symbol| *self == symbol.into())
    }

    pub fn plus(&self, other: &Polynomial) -> Option<Polynomial> {
        self.plus_product(other, &1.into())
    }

    pub fn minus(&self, other: &Polynomial) -> Option<Polynomial> {
        self.plus_product(other, &(-1).into())
    }

    pub fn times(&self, other: &Polynomial) -> Option<Polynomial> {
        Polynomial::default().plus_product(self, other)
    }

    fn plus_product(&self, one: &Polynomial, other: &Polynomial) -> Option<Polynomial> {
        let mut sum = self.0.clone();
        for ((own, a), (others, b)) in one.terms().flat_map(|own| other.terms().map(move |others| (own, others))) {
            let mut factors = [own, others].concat();
            factors.sort_unstable();
            let coefficient = sum.entry(factors).or_default();
            *coefficient = coefficient.checked_add(a.checked_mul(b)?)?;
        }
        sum.retain(|_, coefficient| *coefficient != 0);
        (sum.len() <= MOST_TERMS && sum.keys().all(|factors| factors.len() <= HIGHEST_DEGREE))
            .then_some(Polynomial(sum))
    }

    /// The factor and the rest, such that this is `factor * symbol + rest` and the rest lacks the symbol.
    pub fn split(&self, symbol: Symbol) -> (Polynomial, Polynomial) {
        let (mut factor, mut rest) = (Polynomial::default(), Polynomial::default());
        for (factors, coefficient) in self.terms() {
            match factors.iter().position(|&own| own == symbol) {
                Some(place) => factor.0.insert([&factors[..place], &factors[place + 1..]].concat(), coefficient),
                None => rest.0.insert(factors.to_vec(), coefficient),
            };
        }
        (factor, rest)
    }
}
