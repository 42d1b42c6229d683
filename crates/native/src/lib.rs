//! The stepping and playout forms as machine code, through Cranelift.
//!
//! The stepping form is two functions. One plays from a position to the next pause, jumping straight to where the position's
//! site left off; the other lists a position's branches. The playout form is one function, which plays to the end.
#![allow(unsafe_code, reason = "this crate calls the code that it generates")]

mod abi;
mod arithmetic;
mod bags;
mod build;
mod counting;
mod crowding;
mod decks;
mod division;
mod function;
mod locals;
mod memory;
mod offers;
mod pauses;
mod playing;
mod playout;
mod recall;
mod sampling;
mod scans;
mod statements;
mod unused;
mod values;

use std::cell::RefCell;

use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Shape};
use minmaxer_ir::Stepping;

use crate::abi::{Listing, Offers};
use crate::build::Code;

pub use crate::playout::{Dialled, NativePlayout};

pub struct Native {
    code: Code<(abi::StepFn, abi::BranchesFn)>,
    form: Stepping,
}

/// Why no code could be made here, as on a processor that Cranelift does not know.
#[derive(Clone, Debug)]
pub struct Unavailable(pub String);

thread_local! {
    /// Room for rows that are too large for the stack.
    static SCRATCH: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

impl Native {
    pub fn new(form: Stepping) -> Result<Native, Unavailable> {
        Ok(Native { code: Code::stepping(&form)?, form })
    }

    pub fn form(&self) -> &Stepping {
        &self.form
    }

    #[inline]
    fn with_scratch(&self, call: impl FnOnce(*mut u64) -> u64) -> u64 {
        if self.code.scratch_words == 0 {
            return call(std::ptr::null_mut());
        }
        SCRATCH.with_borrow_mut(|scratch| {
            scratch.resize(scratch.len().max(self.code.scratch_words), 0);
            call(scratch.as_mut_ptr())
        })
    }
}

impl Game for Native {
    fn shape(&self) -> &Shape {
        self.form.shape()
    }

    fn start(&self, at: &mut [u8], gains: &mut [f64]) -> Result<Pause, Fault> {
        at.fill(0);
        self.step(at, Branch(0), gains)
    }

    #[inline]
    fn step(&self, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
        if at.len() != self.shape().size || gains.len() != self.shape().results {
            return Err(Fault::Foreign);
        }
        // SAFETY: the buffers have the sizes that the code was made for, and it checks every index that it works
        // out, whatever the bytes of the position.
        let play = |scratch| unsafe { (self.code.functions.0)(at.as_mut_ptr(), branch.0, gains.as_mut_ptr(), scratch) };
        abi::pause(self.with_scratch(play))
    }

    #[inline]
    fn branches(&self, at: &[u8], out: &mut Branches) -> Result<(), Fault> {
        if at.len() != self.shape().size {
            return Err(Fault::Foreign);
        }
        let mut least = 1;
        loop {
            let (codes, weights) = out.room(least);
            let room = codes.len().min(weights.len());
            let mut offers = Offers { codes: codes.as_mut_ptr(), weights: weights.as_mut_ptr(), room, a: 0, b: 0 };
            // SAFETY: as for `step`. The verifier has seen that offers only read the position, and the code writes
            // to no more than the first `room` codes and weights, of which there is at least one.
            let list = |scratch| unsafe { (self.code.functions.1)(at.as_ptr(), &raw mut offers, scratch) };
            match abi::listing(self.with_scratch(list))? {
                Listing::Listed if offers.a as usize > Branches::MOST_LISTED => return Err(Fault::TooManyBranches),
                Listing::Listed if offers.a as usize >= room => {
                    least = offers.a as usize + 1;
                    continue;
                }
                Listing::Listed => out.set_listed(offers.a as usize),
                Listing::Span => out.set_span(offers.a, offers.b.max(0) as u64),
                Listing::Interval => out.set_interval(Branch(offers.a).real(), Branch(offers.b).real()),
            }
            return Ok(());
        }
    }
}
