//! Code that draws at random. It must draw just as `Random` and `Branches` do, since one seed is one play.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, Value, types};
use minmaxer_game::{Random, Site};
use minmaxer_ir::Range;

use crate::abi::{self, Room};
use crate::function::Function;
use crate::memory::flags;
use crate::offers::Outcome;

impl Function<'_> {
    /// `Random::bits`, from the state at this offset in the room.
    pub fn bits(&mut self, stream: usize) -> Value {
        self.bits_using_luck(stream, None)
    }

    /// With a count, the stream moves on only if that is above 1. To draw anyway costs less than a jump.
    fn bits_using_luck(&mut self, stream: usize, count: Option<Value>) -> Value {
        let state = self.word_in_room(stream);
        let state_after = self.moved_on(state);
        if let Some(count) = count {
            let is_open = self.builder.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, count, 1);
            let kept = self.builder.ins().select(is_open, state_after, state);
            self.put_in_room(stream, kept);
        } else {
            self.put_in_room(stream, state_after);
        }
        self.bits_of(state_after)
    }

    pub fn moved_on(&mut self, state: Value) -> Value {
        // To subtract takes one instruction fewer.
        let back = self.whole(Random::STRIDE.wrapping_neg() as i64);
        self.builder.ins().isub(state, back)
    }

    /// What is drawn as a stream comes to this state.
    pub fn bits_of(&mut self, state: Value) -> Value {
        let twist = self.whole(Random::TWIST as i64);
        let twisted = self.builder.ins().bxor(twist, state);
        let (low, high) = self.wide_product(state, twisted);
        self.builder.ins().bxor(low, high)
    }

    /// The low half and the high half, by one instruction.
    pub fn wide_product(&mut self, a: Value, b: Value) -> (Value, Value) {
        let [a, b] = [a, b].map(|half| self.builder.ins().uextend(types::I128, half));
        let product = self.builder.ins().imul(a, b);
        self.builder.ins().isplit(product)
    }

    /// `Random::below`, for a count above 0 that lies in this range.
    pub fn below(&mut self, (count, range): (Value, Range), stream: usize) -> Value {
        let if_open = Some(count).filter(|_| range.0 <= 1);
        if range.1 <= Random::MOST_IN_ONE_DRAW as i64 {
            let bits = self.bits_using_luck(stream, if_open);
            return self.builder.ins().umulhi(bits, count);
        }
        let [draw, doubt, done] = [(); 3].map(|()| self.builder.create_block());
        let index = self.builder.append_block_param(done, types::I64);
        self.builder.ins().jump(draw, &[]);
        self.builder.switch_to_block(draw);
        let bits = self.bits_using_luck(stream, if_open);
        let (low, high) = self.wide_product(bits, count);
        let is_few =
            self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThanOrEqual, count, Random::MOST_IN_ONE_DRAW as i64);
        self.builder.ins().brif(is_few, done, &[high.into()], doubt, &[]);
        self.builder.set_cold_block(doubt);
        self.enter(doubt);
        let negated = self.builder.ins().ineg(count);
        let least = self.builder.ins().urem(negated, count);
        let is_fair = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, low, least);
        self.builder.ins().brif(is_fair, done, &[high.into()], draw, &[]);
        self.builder.seal_block(draw);
        self.enter(done);
        index
    }

    /// `Random::fraction`.
    pub fn fraction(&mut self, stream: usize) -> Value {
        let bits = self.bits(stream);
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
        self.fault_unless(any, abi::DEAD_END);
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
    pub fn outcome_among(&mut self, outcomes: &[Outcome], (site, stream): (Site, usize)) -> Value {
        let is_bag = (0..).zip(outcomes).all(|(kind, outcome)| outcome.is_count && outcome.code.bits() == Some(kind));
        if is_bag {
            let counts: Vec<Value> = outcomes.iter().map(|outcome| outcome.test).collect();
            return self.kind_among(&counts, outcomes.iter().map(|outcome| outcome.cell).collect(), (site, stream));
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
        let (last, nothing) = (self.plus(count, -1), self.get(0.0));
        let weight = |this: &mut Self, index: Value| {
            let address = this.offer_address(index, true);
            this.builder.ins().load(types::F64, flags(), address, room.offers as i32 + 8)
        };
        let (_, total) = self.carry_until(last, nothing, |this, index, sum| {
            let weight = weight(this, index);
            (this.builder.ins().fadd(sum, weight), None)
        });
        let fraction = self.fraction(stream);
        let rest = self.builder.ins().fmul(fraction, total);
        let (index, _) = self.carry_until(last, rest, |this, index, rest| {
            let weight = weight(this, index);
            let rest = this.builder.ins().fsub(rest, weight);
            (rest, Some(this.builder.ins().fcmp(FloatCC::LessThan, rest, nothing)))
        });
        index
    }

    /// Carries a value through the indexes from 0, until `round` says to stop or the last is passed. Gives both.
    pub fn carry_until(
        &mut self,
        last: Value,
        start: Value,
        round: impl FnOnce(&mut Self, Value, Value) -> (Value, Option<Value>),
    ) -> (Value, Value) {
        let (head, done, zero) = (self.next_block(), self.next_block(), self.whole(0));
        let ty = self.builder.func.dfg.value_type(start);
        let [index, carried] = [types::I64, ty].map(|ty| self.builder.append_block_param(head, ty));
        self.builder.ins().jump(head, &[zero.into(), start.into()]);
        self.builder.switch_to_block(head);
        let (carried, stops) = round(self, index, carried);
        let is_last = self.builder.ins().icmp(IntCC::Equal, index, last);
        let (stops, next) =
            (stops.map_or(is_last, |stops| self.builder.ins().bor(stops, is_last)), self.plus(index, 1));
        self.builder.ins().brif(stops, done, &[], head, &[next.into(), carried.into()]);
        self.builder.seal_block(head);
        self.enter(done);
        (index, carried)
    }
}
