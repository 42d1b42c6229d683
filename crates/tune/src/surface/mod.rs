//! A local model of each term: a quadratic in the axes, with an offset for each member.

mod fitting;

pub(crate) use self::fitting::{Fit, Row};
use crate::matrix::dot;
use crate::{Kind, Setting, Space};

/// Products of two axes are left out where they would make more features than this, since fitting takes their cube.
const MOST_FEATURES: usize = 300;

#[derive(Clone, Copy, PartialEq)]
enum Feature {
    Constant,
    Linear(usize),
    /// An axis and a member of it.
    Member(usize, i64),
    Square(usize),
    /// Of two earlier features.
    Product(usize, usize),
}

/// What the terms are modelled on. All but the first are 0 at the center.
pub(crate) struct Features {
    center: Setting,
    /// The distance along each axis that counts as 1.
    reach: Vec<f64>,
    all: Vec<Feature>,
}

impl Features {
    pub fn new(space: &Space, center: &Setting, reach: Vec<f64>, with_products: bool) -> Self {
        let (mut all, axes) = (vec![Feature::Constant], || space.axes.iter().enumerate());
        for (at, axis) in axes() {
            match axis.kind {
                Kind::Member => {
                    all.extend(axis.around(center[at], 1).into_iter().map(|place| Feature::Member(at, place)))
                }
                _ => all.extend((axis.high > axis.low).then_some(Feature::Linear(at))),
            }
        }
        let mains = all.len();
        let curved = axes().filter(|(_, axis)| axis.kind != Kind::Member && axis.high - axis.low > 1);
        all.extend(curved.map(|(at, _)| Feature::Square(at)));
        let mut features = Features { center: center.clone(), reach, all };
        let pairs = (1..mains).flat_map(|first| (first + 1..mains).map(move |second| (first, second)));
        let products = pairs.filter(|&(first, second)| features.axes(first) != features.axes(second));
        let products: Vec<_> =
            products.take(MOST_FEATURES).map(|(first, second)| Feature::Product(first, second)).collect();
        if with_products && features.all.len() + products.len() <= MOST_FEATURES {
            features.all.extend(products);
        }
        features
    }

    /// The axes that a feature is made of. One of a single axis gives it twice.
    fn axes(&self, feature: usize) -> Option<[usize; 2]> {
        match self.all[feature] {
            Feature::Constant => None,
            Feature::Linear(axis) | Feature::Member(axis, _) | Feature::Square(axis) => Some([axis; 2]),
            Feature::Product(first, second) => Some([self.axes(first)?[0], self.axes(second)?[0]]),
        }
    }

    fn at(&self, setting: &Setting) -> Vec<f64> {
        let along = |axis: usize| (setting[axis] - self.center[axis]) as f64 / self.reach[axis];
        let mut values: Vec<f64> = Vec::with_capacity(self.all.len());
        for feature in &self.all {
            values.push(match *feature {
                Feature::Constant => 1.0,
                Feature::Linear(axis) => along(axis),
                Feature::Member(axis, place) => f64::from(u8::from(setting[axis] == place)),
                Feature::Square(axis) => along(axis) * along(axis),
                Feature::Product(first, second) => values[first] * values[second],
            });
        }
        values
    }
}

pub(crate) struct Surface {
    features: Features,
    /// For each term.
    pub fits: Vec<Fit>,
}

impl Surface {
    pub fn predict(&self, setting: &Setting) -> Vec<f64> {
        let values = self.features.at(setting);
        self.fits.iter().map(|fit| dot(&fit.weights, &values)).collect()
    }

    /// Shifts each term by the same amount everywhere.
    pub fn shift(&mut self, by: impl IntoIterator<Item = f64>) {
        self.fits.iter_mut().zip(by).for_each(|(fit, by)| fit.weights[0] += by);
    }
}
