//! Code that draws at random. It must draw just as `Random` and `Branches` do, since one seed is one play.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, Value, types};

use crate::abi::Room;
use crate::function::Function;
use crate::memory::flags;
use crate::playing::Outcome;

impl Function<'_> {
    /// `Random::bits`, from the state at this offset in the room. The next state goes there too, or to `elsewhere`.
    pub fn bits(&mut self, stream: usize, elsewhere: Option<Value>) -> Value {
        let (state, place) = (self.near(stream), |word: usize| 8 * word as i32);
        let builder = &mut self.builder;
        let [a, b, c, d] = [0, 1, 2, 3].map(|word| builder.ins().load(types::I64, flags(), state, place(word)));
        let sum = builder.ins().iadd(a, d);
        let turned = builder.ins().rotl_imm_u(sum, 23);
        let (bits, shifted) = (builder.ins().iadd(turned, a), builder.ins().ishl_imm_u(b, 17));
        let (c, d) = (builder.ins().bxor(c, a), builder.ins().bxor(d, b));
        let (a, b) = (builder.ins().bxor(a, d), builder.ins().bxor(b, c));
        let (c, d) = (builder.ins().bxor(c, shifted), builder.ins().rotl_imm_u(d, 45));
        for (word, value) in [a, b, c, d].into_iter().enumerate() {
            builder.ins().store(flags(), value, elsewhere.unwrap_or(state), place(word));
        }
        bits
    }

    /// `Random::below`, for a count above 0.
    pub fn below(&mut self, count: Value, stream: usize) -> Value {
        let [draw, doubt, done] = [(); 3].map(|()| self.builder.create_block());
        let index = self.builder.append_block_param(done, types::I64);
        // One option takes no draw. To draw anyway and put the state aside costs less than a jump.
        let (is_open, aside) = (self.builder.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, count, 1), self.room().aside);
        let (state, aside) = (self.near(stream), self.near(aside));
        let next = self.builder.ins().select(is_open, state, aside);
        self.builder.ins().jump(draw, &[]);
        self.builder.switch_to_block(draw);
        let bits = self.bits(stream, Some(next));
        let (high, low) = (self.builder.ins().umulhi(bits, count), self.builder.ins().imul(bits, count));
        let is_fair = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, low, count);
        self.builder.ins().brif(is_fair, done, &[high.into()], doubt, &[]);
        self.builder.set_cold_block(doubt);
        self.enter(doubt);
        // Unlike a negation, this is not moved out to where every draw would pay for it.
        let zero = self.whole(0);
        let negated = self.builder.ins().usub_overflow(zero, count).0;
        let least = self.builder.ins().urem(negated, count);
        let is_fair = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, low, least);
        self.builder.ins().brif(is_fair, done, &[high.into()], draw, &[]);
        self.builder.seal_block(draw);
        self.enter(done);
        index
    }

    /// `Random::fraction`.
    fn fraction(&mut self, stream: usize) -> Value {
        let bits = self.bits(stream, None);
        self.fraction_of(bits)
    }

    pub fn fraction_of(&mut self, bits: Value) -> Value {
        let bits = self.builder.ins().ushr_imm_u(bits, 11);
        let (whole, scale) = (self.builder.ins().fcvt_from_sint(types::F64, bits), self.get(1.0 / (1u64 << 53) as f64));
        self.builder.ins().fmul(whole, scale)
    }

    /// `Branches::any_option`, for an interval.
    pub fn between(&mut self, low: Value, high: Value, stream: usize) -> Value {
        let any = self.builder.ins().fcmp(FloatCC::LessThanOrEqual, low, high);
        self.dead_end_unless(any);
        let (draw, done) = (self.builder.create_block(), self.builder.create_block());
        let real = self.builder.append_block_param(done, types::F64);
        let is_open = self.builder.ins().fcmp(FloatCC::LessThan, low, high);
        self.builder.ins().brif(is_open, draw, &[], done, &[low.into()]);
        self.enter(draw);
        let (share, one) = (self.fraction(stream), self.get(1.0));
        let rest = self.builder.ins().fsub(one, share);
        let parts = (self.builder.ins().fmul(low, rest), self.builder.ins().fmul(high, share));
        let mut drawn = self.builder.ins().fadd(parts.0, parts.1);
        for (beyond, end) in [(FloatCC::LessThan, low), (FloatCC::GreaterThan, high)] {
            let is_beyond = self.builder.ins().fcmp(beyond, drawn, end);
            drawn = self.builder.ins().select(is_beyond, end, drawn);
        }
        self.builder.ins().jump(done, &[drawn.into()]);
        self.enter(done);
        real
    }

    /// `Branches::any_outcome`, without jumping. Gives the code.
    pub fn outcome_among(&mut self, outcomes: &[Outcome], stream: usize) -> Value {
        let is_bag = (0..).zip(outcomes).all(|(kind, outcome)| outcome.is_count && outcome.code.bits() == Some(kind));
        if is_bag {
            let counts: Vec<Value> = outcomes.iter().map(|outcome| outcome.test).collect();
            return self.kind_among(&counts, outcomes.iter().map(|outcome| outcome.cell).collect(), stream);
        }
        let (nothing, mut total) = (self.get(0.0), self.get(0.0));
        let weight = |outcome: &Outcome| self.builder.ins().select(outcome.test, outcome.weight, nothing);
        let weights: Vec<Value> = outcomes.iter().map(weight).collect();
        weights.iter().for_each(|&weight| total = self.builder.ins().fadd(total, weight));
        let (fraction, mut code) = (self.fraction(stream), self.whole(0));
        let mut rest = self.builder.ins().fmul(fraction, total);
        // The last outcome that is come to with anything left is the one.
        for (outcome, weight) in outcomes.iter().zip(weights) {
            let is_reached = self.builder.ins().fcmp(FloatCC::GreaterThanOrEqual, rest, nothing);
            let own = self.builder.ins().select(outcome.test, outcome.code_value, code);
            code = self.builder.ins().select(is_reached, own, code);
            rest = self.builder.ins().fsub(rest, weight);
        }
        code
    }

    /// `Branches::any_outcome`, for so many stored offers. Gives the index.
    pub fn index_by_weight(&mut self, count: Value, stream: usize, room: Room) -> Value {
        let last = self.builder.ins().iadd_imm_s(count, -1);
        let nothing = self.get(0.0);
        let (_, total) = self.through_weights(last, nothing, room, |this, sum, weight| {
            (this.builder.ins().fadd(sum, weight), this.builder.ins().iconst(types::I8, 0))
        });
        let fraction = self.fraction(stream);
        let rest = self.builder.ins().fmul(fraction, total);
        let (index, _) = self.through_weights(last, rest, room, |this, rest, weight| {
            let rest = this.builder.ins().fsub(rest, weight);
            (rest, this.builder.ins().fcmp(FloatCC::LessThan, rest, nothing))
        });
        index
    }

    /// Carries a real through the stored weights, until `round` says to stop or the last is passed.
    fn through_weights(
        &mut self,
        last: Value,
        start: Value,
        room: Room,
        round: impl FnOnce(&mut Self, Value, Value) -> (Value, Value),
    ) -> (Value, Value) {
        let (head, done, zero) = (self.builder.create_block(), self.builder.create_block(), self.whole(0));
        let [index, real] = [types::I64, types::F64].map(|ty| self.builder.append_block_param(head, ty));
        self.builder.ins().jump(head, &[zero.into(), start.into()]);
        self.builder.switch_to_block(head);
        let address = self.offer_address(index, true);
        let weight = self.builder.ins().load(types::F64, flags(), address, room.offers as i32 + 8);
        let (real, stops) = round(self, real, weight);
        let is_last = self.builder.ins().icmp(IntCC::Equal, index, last);
        let (stops, next) = (self.builder.ins().bor(stops, is_last), self.builder.ins().iadd_imm_s(index, 1));
        self.builder.ins().brif(stops, done, &[], head, &[next.into(), real.into()]);
        self.builder.seal_block(head);
        self.enter(done);
        (index, real)
    }
}
