//! The answer to a workbook, in its own cells and words.

use crate::building::{Twin, derive};
use crate::{Sense, Worth};

/// The answer to a workbook, in its own cells and labels.
#[derive(Clone, Debug, Default, PartialEq, Twin!)]
#[non_exhaustive]
pub struct SolvedSheet {
    pub name: String,
    pub aim: Aim,
    /// These three are empty where no answer was found.
    pub objective: Option<SolvedCell>,
    pub decisions: Vec<SolvedCell>,
    pub constraints: Vec<SolvedConstraint>,
}

/// What is wanted of a workbook's objective cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Aim {
    Maximize,
    Minimize,
    Reach(f64),
    /// There is no objective, and any values that meet the constraints will do.
    #[default]
    Satisfy,
}

/// A decision cell or the objective, with its value in the answer.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct SolvedCell {
    /// As a formula on the model's sheet would write it.
    pub address: String,
    /// From the cells nearby. It may be empty.
    pub label: String,
    pub value: f64,
    /// At the point that the workbook was saved at, if it is a number there.
    pub saved: Option<f64>,
}

/// One cell of a constraint.
#[derive(Clone, Debug, PartialEq, Twin!)]
#[non_exhaustive]
pub struct SolvedConstraint {
    /// Such as `J7 >= G8`.
    pub text: String,
    pub label: String,
    pub amount: f64,
    pub sense: Sense,
    pub limit: f64,
    /// Whether the answer leaves no room at all.
    pub binds: bool,
    /// Whether it is on a decision cell itself.
    pub is_bound: bool,
    /// Of easing the limit by 1. An equality is raised by 1.
    pub worth: Worth,
}
