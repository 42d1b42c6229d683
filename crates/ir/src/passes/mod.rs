//! The analyses and rewrites that turn a program into its stepping form, and that into its playout form.

mod algebra;
mod carried;
mod counters;
mod facts;
mod fold;
mod gains;
mod intervals;
mod narrow;
mod prune;
mod sets;
mod sink;
mod sizes;
mod slots;
mod speculate;
mod split;
mod stores;
mod tabulate;
mod unrolling;

pub(crate) use algebra::keep_results_apart;
pub(crate) use carried::onward;
pub(crate) use counters::bound_counters;
pub(crate) use fold::{Sharing, fold, fold_playout};
pub(crate) use gains::{pay_at_end, pay_on_the_way};
pub(crate) use narrow::check_narrow_fields;
pub(crate) use prune::{Liveness, Mistakes, prune};
pub(crate) use sets::use_sets;
pub(crate) use sink::sink;
pub(crate) use speculate::speculate;
pub(crate) use split::{split_constant_rows, split_rows};
pub(crate) use stores::drop_idle_stores;
pub(crate) use tabulate::tabulate;
