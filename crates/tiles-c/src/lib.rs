//! The tile runtime for C, and for any language that can call C. `include/minmaxer_tiles.h` is generated from this crate.
//!
//! Every function has one contract, which the header opens with: a pointer is null, or is what the function asks for.
//! Each `unsafe` block rests on that.

#![allow(unsafe_code, reason = "this crate is the C boundary")]
#![allow(clippy::missing_safety_doc, reason = "all functions share the contract above")]

mod boundary;
mod map;
mod rules;

pub use boundary::mmt_error;
pub use map::*;
pub use rules::*;
