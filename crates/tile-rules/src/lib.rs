//! Tile rules: read from a `.tiles` file or an LDtk project, expanded by symmetry, and proven on every map.
//!
//! Both readers give a [`RuleSet`]: the table that the runtime runs, and beside it what only people and the prover need.
//! Nothing here touches a file.

mod language;
pub mod ldtk;
pub mod maps;
mod orientation;
mod painting;
mod proof;
mod set;

pub use language::compile;
pub use orientation::{Orientation, SIDES, STEPS};
pub use painting::Painting;
pub use proof::{Prover, check};
pub use set::{Art, Demand, Form, Look, Port, RuleSet, Source, SwitchMeaning, Symbol, TileKind};
