//! Best play where the question is how many of each thing, under limits.
//!
//! [`Formula::of`] runs a program for one player without luck on unknowns, which gives its score and its `require`s as
//! one formula of its choices. [`allocate`] then picks the methods that fit the formula. It returns branches, which the
//! caller replays in the interpreter. [`margins`] says which limits bind, and [`smallest_conflict`] which ones clash.
//!
//! # Writing a program for it
//!
//! | to say | write |
//! |---|---|
//! | a real choice | A `Pause` into a real slot, with one `OfferInterval`. An end that is not there is an infinity |
//! | a whole choice | A `Pause` with one `OfferSpan`. An end that is not there is [`NO_END`] or its negative, with [`Hints::has_open_ranges`] |
//! | a limit | `If { test, yes: [], no: [DeadEnd(complaint)] }`, with one complaint for each limit that has a name of its own |
//! | `a <= b` to a precision | `RealAtMost(RealSubtract(a, b), allowance)`, where `allowance` is a slot named [`ALLOWANCE`] |
//! | `a == b` to a precision | `RealAtMost(RealAbs(RealSubtract(a, b)), allowance)` |
//! | a target | The score `RealAbs(RealSubtract(value, target))`, minimized; or an equality and no score |
//! | all different | Whole choices over one span, and [`Hints::all_different`]. No `require` is needed |
//! | a test for NaN | `RealAtMost(x, x)`, or `RealLess(RealAbs(x), infinity)`. It folds away where `x` cannot be NaN |
//!
//! An allowance may hold any small value that is not below 0. The methods aim for 0 there, and a play may use it up.
//! A play whose score is not finite is not allowed.
//!
//! # What counts as linear
//!
//! All that no choice reaches is worked out first, so it may be anything. Of the rest, sums and constant multiples are
//! linear, and so are `min`, `max` and `abs` on the easy side. Where the values involved are bounded, whole variables
//! also express `Select` and `If`, comparisons, logic, the hard side of `min`, rounding, division by a constant, a
//! `Load` at a chosen index, any function of one choice that has few options, and a product in which one factor takes
//! few values.
//!
//! # From the library
//!
//! `minmaxer::solve::allocating::solve_allocation(&rules, options, &hints, starts, alarm, &mut warnings)` does all of it,
//! with the replay, the margins and the conflict, and gives a `Solution`.

mod conflict;
mod formula;
mod linear;
mod margins;
mod pruning;
mod question;
mod search;
mod tally;
mod tracing;
mod turns;

pub use conflict::{Clash, smallest_conflict};
pub use formula::{Formula, Requirement};
pub use margins::{Basis, Margin, margins};
pub use question::{ALLOWANCE, Allocated, Finding, Hints, Limit, Method, NO_END, Plan, Settings, Watch};
pub use turns::allocate;
