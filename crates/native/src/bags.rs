//! Code that draws from a bag, and looks at four of its counts at a time.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value, types};
use minmaxer_game::Site;

use crate::function::Function;
use crate::memory::{Cell, flags};

/// Multiplying four 16-bit counts by this gives their running sums.
const ONES: i64 = 0x0001_0001_0001_0001;
const SIGNS: i64 = ONES << 15;
/// With fewer kinds than this, one at a time is as quick.
const FEWEST_KINDS: usize = 6;
const MOST_KINDS: usize = 256;

impl Function<'_> {
    /// `Branches::any_outcome`, where the weights are these counts. `cells` says where each was read from.
    pub fn kind_among(&mut self, counts: &[Value], cells: Option<Vec<Cell>>, (site, stream): (Site, usize)) -> Value {
        let are_adjacent = |cells: &Vec<Cell>| (0..).zip(cells).all(|(kind, cell)| *cell == cells[0].further(kind));
        let first = cells.filter(are_adjacent).map(|cells| cells[0]).filter(|first| first.bytes == 2);
        let Some(first) = first.filter(|_| (FEWEST_KINDS..=MOST_KINDS).contains(&counts.len())) else {
            let bits = self.bits(stream);
            return self.kind_by_sums(counts, bits);
        };
        let counts = (first, counts.len());
        if let Some(deck) = self.start_draw((site, stream), counts) {
            return self.kind_in_deck(deck, counts);
        }
        let bits = self.bits(stream);
        self.kind_by_words(counts, bits)
    }

    pub fn kind_by_words(&mut self, counts: (Cell, usize), bits: Value) -> Value {
        let [unusual, done] = [(); 2].map(|()| self.next_block());
        let kind = self.builder.append_block_param(done, types::I64);
        let found = self.draw_by_words(counts, bits, unusual);
        self.builder.ins().jump(done, &[found.into()]);

        self.builder.set_cold_block(unusual);
        self.enter(unusual);
        let found = self.kind_one_by_one(counts, bits);
        self.builder.ins().jump(done, &[found.into()]);
        self.enter(done);
        kind
    }

    /// Gives the kind, or jumps away for what it cannot do, which is rare.
    fn draw_by_words(&mut self, (first, kinds): (Cell, usize), bits: Value, otherwise: Block) -> Value {
        let address = self.address(first);
        // The last word may reach past the row, and still lies in the room, which goes on with the random streams.
        // Each is read twice, since to keep them all would push other values out of their registers.
        let word = |this: &mut Self, start: usize| {
            let (word, own) = (this.builder.ins().load(types::I64, flags(), address, 2 * start as i32), kinds - start);
            if own < 4 { this.builder.ins().band_imm_s(word, (1 << (16 * own)) - 1) } else { word }
        };
        let [mut any, mut all] = [word(self, 0); 2];
        for start in (4..kinds).step_by(4) {
            let word = word(self, start);
            (any, all) = (self.builder.ins().bor(any, word), self.builder.ins().iadd(all, word));
        }
        // The counts must add up to less than 2^15.
        let too_many = 0x1_0000 - 0x8000 / kinds.next_power_of_two() as i64;
        let is_large = self.builder.ins().band_imm_s(any, too_many.wrapping_mul(ONES));
        self.leave_if(is_large, otherwise);
        let all = self.times(all, ONES);
        let total = self.builder.ins().ushr_imm_u(all, 48);
        let place = self.place_among(total, bits, otherwise);
        let places = self.times(place, ONES);
        let places = self.builder.ins().bor_imm_s(places, SIGNS);
        // The kind is how many of the running sums the place has reached.
        let (mut before, mut kind) = (self.whole(0), self.whole(0));
        for start in (0..kinds).step_by(4) {
            let word = word(self, start);
            let word = self.builder.ins().iadd(word, before);
            let sums = self.times(word, ONES);
            let rests = self.builder.ins().isub(places, sums);
            let reached = self.builder.ins().band_imm_s(rests, SIGNS);
            let passed = self.builder.ins().popcnt(reached);
            (before, kind) = (self.builder.ins().ushr_imm_u(sums, 48), self.builder.ins().iadd(passed, kind));
        }
        kind
    }

    /// How many cards come before the drawn one, of fewer than 2^15. Jumps away if that is too close to call, as it
    /// is for none at all.
    pub fn place_among(&mut self, total: Value, bits: Value, otherwise: Block) -> Value {
        // A fraction drops 11 of the bits, and its product is rounded. Each moves it by under 2^-38, which matters
        // only so near a whole number.
        let (rest, place) = self.wide_product(bits, total);
        let shifted = self.plus(rest, 1 << 28);
        let is_near = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, shifted, 1 << 29);
        self.leave_if(is_near, otherwise);
        place
    }

    /// For any counts. It is seldom needed, so it is written as loops, which are quick to compile.
    fn kind_one_by_one(&mut self, (first, kinds): (Cell, usize), bits: Value) -> Value {
        let (last, zero) = (self.whole(kinds as i64 - 1), self.whole(0));
        let (_, total) = self.carry_until(last, zero, |this, kind, total| {
            let count = this.count_of(first, kind);
            (this.builder.ins().iadd(total, count), None)
        });
        let place = self.exact_place(total, bits);
        let (kind, _) = self.carry_until(last, place, |this, kind, rest| {
            let count = this.count_of(first, kind);
            let rest = this.builder.ins().isub(rest, count);
            (rest, Some(this.builder.ins().icmp_imm_s(IntCC::SignedLessThan, rest, 0)))
        });
        kind
    }

    fn count_of(&mut self, first: Cell, kind: Value) -> Value {
        let (address, offset) = (self.address(first), self.times(kind, 2));
        let address = self.builder.ins().iadd(address, offset);
        self.builder.ins().uload16(types::I64, flags(), address, 0)
    }

    fn kind_by_sums(&mut self, counts: &[Value], bits: Value) -> Value {
        let mut total = self.whole(0);
        let running = |&count: &Value| {
            total = self.builder.ins().iadd(count, total);
            total
        };
        let sums: Vec<Value> = counts.iter().map(running).collect();
        let (place, mut kind) = (self.exact_place(total, bits), self.whole(counts.len() as i64 - 1));
        for &sum in &sums[..sums.len() - 1] {
            let rest = self.builder.ins().isub(place, sum);
            let is_before = self.builder.ins().sshr_imm_u(rest, 63);
            kind = self.builder.ins().iadd(is_before, kind);
        }
        kind
    }

    /// Taking whole weights from a real is exact, so the real can be rounded down first. It is below the total.
    fn exact_place(&mut self, total: Value, bits: Value) -> Value {
        let (fraction, size) = (self.fraction_of(bits), self.builder.ins().fcvt_from_sint(types::F64, total));
        let place = self.builder.ins().fmul(fraction, size);
        self.builder.ins().fcvt_to_sint_sat(types::I64, place)
    }
}
