//! Decks: bags whose running sums are kept from one draw to the next, a byte each, so that a draw compares sixteen at a
//! time. The sums are worked out afresh after anything else has changed the bag.
//!
//! Each draw also works out the next, which the processor does while it gets on with the rules. That card is only used if
//! the luck has not moved on meanwhile.

use std::collections::BTreeMap;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as machine, InstBuilder, Value, types};
use minmaxer_game::{Random, Site};
use minmaxer_ir::{Block, Op, Operand, Program, SlotId, Stmt};

use crate::function::Function;
use crate::memory::{Cell, flags};

/// A word has a bit for each.
const MOST_KINDS: usize = 64;
/// A larger deck is drawn from as any other bag is.
const MOST_CARDS: i64 = 255;
/// Processors compare bytes as signed, so each sum is kept less this.
const BIAS: i64 = 128;

#[derive(Clone, Default)]
pub(crate) struct Decks {
    /// The rolls whose outcome is next taken out of a row.
    draws: BTreeMap<Site, SlotId>,
    decks: BTreeMap<SlotId, Deck>,
    /// The row whose next store is in its sums already.
    drawn_from: Option<SlotId>,
}

/// Where a deck's figures lie in the room.
#[derive(Clone, Copy)]
pub(crate) struct Deck {
    /// The state of the luck for which the rest hold.
    luck: usize,
    next_kind: usize,
    /// These two are as they will be once that card is drawn.
    total: usize,
    sums: usize,
}

impl Decks {
    /// Takes the room that it needs from `end` on.
    pub fn new(program: &Program, end: &mut usize) -> Decks {
        let mut decks = Decks::default();
        find_draws(&program.body, &mut decks.draws);
        let kinds = |row: SlotId| program.slot(row).cells.unwrap_or(0) as usize;
        decks.draws.retain(|_, row| kinds(*row) <= MOST_KINDS);
        for &row in decks.draws.values() {
            decks.decks.entry(row).or_insert_with(|| {
                // Sums that lay across two lines of the cache would be slow to read back.
                let sums = (*end + 24).next_multiple_of(16);
                *end = sums + kinds(row).next_multiple_of(16);
                Deck { luck: sums - 24, next_kind: sums - 16, total: sums - 8, sums }
            });
        }
        decks
    }
}

fn find_draws(block: &Block, draws: &mut BTreeMap<Site, SlotId>) {
    for (at, stmt) in block.iter().enumerate() {
        match stmt {
            Stmt::Pause(pause) => draws.extend(taken_from(pause.into, &block[at + 1..]).map(|row| (pause.site, row))),
            _ => stmt.blocks().for_each(|inner| find_draws(inner, draws)),
        }
    }
}

/// The row whose first change, with no jump before it, takes 1 from the cell that `kind` numbers.
fn taken_from(kind: SlotId, later: &[Stmt]) -> Option<SlotId> {
    // The slots that hold such a cell, each with its row and what has been added since.
    let (mut cells, mut changed) = (BTreeMap::new(), Vec::new());
    for stmt in later {
        let cell = |operand: Operand| cells.get(&operand.slot()?).copied();
        let made = match *stmt {
            Stmt::Load { from, index, .. } if index == kind.into() => Some((from, 0)),
            Stmt::Set { op: Op::Copy, a: value, .. } | Stmt::Within { value, .. } => cell(value),
            Stmt::Set { op: Op::Add, a, b: Operand::Whole(-1), .. } => cell(a).map(|(row, more)| (row, more - 1)),
            Stmt::Store { to, index, value } if index == kind.into() && cell(value) == Some((to, -1)) => {
                return Some(to).filter(|row| !changed.contains(row));
            }
            Stmt::Set { .. } | Stmt::Select { .. } | Stmt::Load { .. } | Stmt::Store { .. } => None,
            _ => return None,
        };
        let written = stmt.written().filter(|&written| written != kind)?;
        changed.push(written);
        cells.remove(&written);
        cells.extend(made.map(|made| (written, made)));
    }
    None
}

impl Function<'_> {
    pub fn forget_decks(&mut self) {
        Vec::from_iter(self.playing().decks.decks.keys().copied()).into_iter().for_each(|row| self.note_change(row));
    }

    /// After any store in a row.
    pub fn note_change(&mut self, row: SlotId) {
        let Some(decks) = self.playing.as_mut().map(|playing| &mut playing.decks) else { return };
        if let (None, Some(&deck)) = (decks.drawn_from.take_if(|own| *own == row), decks.decks.get(&row)) {
            // The luck never goes back.
            let stream = self.room().luck;
            let state = self.word_in_room(stream);
            let past = self.plus(state, Random::STRIDE.wrapping_neg() as i64);
            self.put_in_room(deck.luck, past);
        }
    }

    /// The deck that this roll draws from, if it has just these counts. The caller must then draw with `kind_in_deck`.
    pub fn start_draw(&mut self, (site, stream): (Site, usize), counts: (Cell, usize)) -> Option<Deck> {
        let row = *self.playing().decks.draws.get(&site)?;
        let decks = (self.whole_row(row) == counts && stream == self.room().luck).then(|| &mut self.playing().decks)?;
        decks.drawn_from = Some(row);
        Some(decks.decks[&row])
    }

    /// Like `kind_among`.
    pub fn kind_in_deck(&mut self, deck: Deck, counts: (Cell, usize)) -> Value {
        let [stale, unusual, ahead, done] = [(); 4].map(|()| self.builder.create_block());
        let [drawn, kind] = [ahead, done].map(|block| self.builder.append_block_param(block, types::I64));
        let stream = self.room().luck;
        let [before, expected] = [stream, deck.luck].map(|offset| self.word_in_room(offset));
        let is_stale = self.builder.ins().icmp(IntCC::NotEqual, before, expected);
        self.leave_if(is_stale, stale);
        let ready = self.word_in_room(deck.next_kind);
        self.builder.ins().jump(ahead, &[ready.into()]);

        self.builder.set_cold_block(stale);
        self.enter(stale);
        let total = self.add_up(deck, counts, unusual);
        let found = self.take_next(deck, counts.1, (before, total), unusual);
        self.builder.ins().jump(ahead, &[found.into()]);

        self.builder.set_cold_block(unusual);
        self.enter(unusual);
        let bits = self.bits(stream);
        let found = self.kind_by_words(counts, bits);
        self.builder.ins().jump(done, &[found.into()]);

        self.enter(ahead);
        let (state, given_up) = (self.moved_on(before), self.builder.create_block());
        self.put_in_room(stream, state);
        let total = self.word_in_room(deck.total);
        let found = self.take_next(deck, counts.1, (state, total), given_up);
        self.put_in_room(deck.next_kind, found);
        self.put_in_room(deck.luck, state);
        self.builder.ins().jump(done, &[drawn.into()]);

        self.builder.set_cold_block(given_up);
        self.enter(given_up);
        self.builder.ins().jump(done, &[drawn.into()]);
        self.enter(done);
        kind
    }

    /// Takes out of the sums the card that luck gives after this state, or jumps away if that is too close to call.
    fn take_next(
        &mut self,
        deck: Deck,
        kinds: usize,
        (state, total): (Value, Value),
        otherwise: machine::Block,
    ) -> Value {
        let next = self.moved_on(state);
        let bits = self.bits_of(next);
        let (place, left) = (self.place_among(total, bits, otherwise), self.plus(total, -1));
        self.put_in_room(deck.total, left);
        self.take_card(deck, kinds, place)
    }

    /// Writes the sums and gives the total, or jumps away if that is too large.
    fn add_up(&mut self, deck: Deck, (first, kinds): (Cell, usize), otherwise: machine::Block) -> Value {
        let (address, mut sum) = (self.address(first), self.whole(-BIAS));
        for kind in 0..kinds {
            let count = self.builder.ins().uload16(types::I64, flags(), address, 2 * kind as i32);
            sum = self.builder.ins().iadd(count, sum);
            self.builder.ins().istore8(flags(), sum, self.parameters[0], (deck.sums + kind) as i32);
        }
        let total = self.plus(sum, BIAS);
        let is_large = self.builder.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, total, MOST_CARDS);
        self.leave_if(is_large, otherwise);
        total
    }

    /// Gives the kind of the card that has so many before it. Lanes past the last kind may hold anything.
    fn take_card(&mut self, deck: Deck, kinds: usize, place: Value) -> Value {
        let place = self.plus(place, -BIAS);
        let place = self.builder.ins().ireduce(types::I8, place);
        let (places, room) = (self.builder.ins().splat(types::I8X16, place), self.parameters[0]);
        let mut all = None;
        for first in (0..kinds).step_by(16) {
            let offset = (deck.sums + first) as i32;
            let sums = self.builder.ins().load(types::I8X16, flags(), room, offset);
            // A lane is -1 from the drawn kind on, which is just what each sum loses.
            let is_past = self.builder.ins().icmp(IntCC::SignedGreaterThan, sums, places);
            let sums = self.builder.ins().iadd(sums, is_past);
            self.builder.ins().store(flags(), sums, room, offset);
            let bits = self.builder.ins().vhigh_bits(types::I64, is_past);
            let bits = self.times(bits, 1 << first);
            all = Some(all.map_or(bits, |all| self.builder.ins().bor(all, bits)));
        }
        self.builder.ins().ctz(all.expect("a deck has kinds"))
    }
}
