//! Makes one word of many terms, with a bit for each. What several of them have in common is worked out once.

use std::collections::BTreeMap;

use super::kept::{Kept, Set};
use super::makings::{Literal, Source, Term};
use super::{MOST_BITS, Out};
use crate::{Op, Operand, SlotId};

/// Fewer bits than this are tested as quickly one by one.
const FEWEST_BITS: usize = 3;

/// Each term with its place in the word.
pub(super) struct Word(Vec<(i64, Vec<Factor>)>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Factor {
    /// A word, how far down it goes to bring the bit to the term's place, and whether the bit is to be set.
    Bit(Source, i64, bool),
    Plain(SlotId, bool),
}

impl Word {
    /// `None` if no set would help.
    pub fn in_any_order(mut terms: Vec<Term>) -> Option<Word> {
        let main = main_source(&terms)?;
        terms.sort_by_key(|term| lowest_bit(term, main).unwrap_or(MOST_BITS));
        Word::in_order(terms)
    }

    /// The places go up. Where they can, they are those in the set that most terms read, so that it need not move.
    pub fn in_order(terms: Vec<Term>) -> Option<Word> {
        let (main, uses, mut next) = (main_source(&terms)?, uses(&terms), 0);
        let placed = |term: &Term| {
            let place = lowest_bit(term, main).unwrap_or(next).max(next);
            next = place + 1;
            let factor = |literal: &Literal| match literal.bit {
                Some((source, bit, is_set)) if uses[&source] >= FEWEST_BITS => Factor::Bit(source, bit - place, is_set),
                _ => Factor::Plain(literal.plain.0, literal.plain.1),
            };
            (place, term.iter().map(factor).collect())
        };
        Some(Word(terms.iter().map(placed).collect())).filter(|_| next <= MOST_BITS)
    }

    pub fn places(&self) -> impl Iterator<Item = i64> {
        self.0.iter().map(|term| term.0)
    }

    /// Each set that it reads, with how many cells are read in one go.
    pub fn sets(&self) -> impl Iterator<Item = (Set, usize)> {
        tally(self.0.iter().flat_map(|term| term.1.iter().copied())).into_iter().filter_map(|(factor, cells)| {
            match factor {
                Factor::Bit(Source::Cells(set, _), ..) => Some((set, cells)),
                _ => None,
            }
        })
    }

    pub fn bits(&self, kept: &Kept, out: &mut Out<'_>) -> Operand {
        let (sure, mut open): (Vec<_>, Vec<_>) = self.0.iter().cloned().partition(|term| term.1.is_empty());
        let mut bits = Operand::Whole(sure.iter().map(|term| 1 << term.0).sum());
        while let Some(common) = most_common(tally(open.iter().flat_map(|term| term.1.iter().copied()))) {
            let mut sharing: Vec<_> = open.extract_if(.., |term| term.1.contains(&common)).collect();
            sharing.iter_mut().for_each(|term| term.1.retain(|&factor| factor != common));
            let rest = Word(sharing).bits(kept, out);
            bits = match common {
                Factor::Bit(source, down, is_set) => {
                    let (word, down) = match source {
                        Source::Cells(set, start) => (kept.read(set, start, out), down),
                        // A member less 1 is its index, which is mostly at hand. For `none`, bit 63 is no term's.
                        Source::Only(bit) if down == 1 => {
                            let index = out.op(Op::Add, bit, -1);
                            (out.op(Op::ShiftLeft, 1, index), 0)
                        }
                        Source::Only(bit) => (out.op(Op::ShiftLeft, 1, bit), down),
                    };
                    let word = out.op(if down < 0 { Op::ShiftLeft } else { Op::ShiftRight }, word, down.abs());
                    let own = out.op(if is_set { Op::And } else { Op::Without }, rest, word);
                    out.op(Op::Or, bits, own)
                }
                Factor::Plain(slot, holds) => {
                    let with = out.op(Op::Or, bits, rest);
                    if holds { out.select(slot.into(), with, bits) } else { out.select(slot.into(), bits, with) }
                }
            };
        }
        bits
    }
}

fn uses(terms: &[Term]) -> BTreeMap<Source, usize> {
    tally(terms.iter().flatten().filter_map(|literal| Some(literal.bit?.0)))
}

fn main_source(terms: &[Term]) -> Option<Source> {
    let mut uses = uses(terms);
    uses.retain(|source, count| matches!(source, Source::Cells(..)) && *count >= FEWEST_BITS);
    most_common(uses)
}

fn lowest_bit(term: &Term, source: Source) -> Option<i64> {
    term.iter().filter_map(|literal| literal.bit).filter(|bit| bit.0 == source).map(|bit| bit.1).min()
}

fn tally<T: Ord>(all: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    all.for_each(|one| *counts.entry(one).or_default() += 1);
    counts
}

fn most_common<T>(counts: BTreeMap<T, usize>) -> Option<T> {
    counts.into_iter().min_by_key(|entry| std::cmp::Reverse(entry.1)).map(|entry| entry.0)
}
