//! The two functions from their entries, and code for pausing, going on and offering.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, types};
use cranelift_frontend::Switch;
use minmaxer_ir::{Operand, PauseStmt, SiteKind, SiteLayout, Stmt, visit};

use crate::abi::{self, Offers};
use crate::function::Function;
use crate::memory::{Home, flags, whole_of};

impl<'a> Function<'a> {
    /// Writes a `StepFn`.
    pub fn step(&mut self) {
        let start = self.builder.create_block();
        self.dispatch(Some(start));
        self.enter(start);
        self.whole_play();
    }

    pub fn whole_play(&mut self) {
        for &id in &self.form.layout().zeroed {
            let slot = self.form.program().slot(id);
            if slot.cells.is_some() {
                self.clear(id);
            } else {
                let zero = self.get(Operand::from_bits(0, slot.kind));
                self.set(id, zero);
            }
        }
        self.block(&self.form.program().body);
        self.answer(abi::END);
    }

    /// Writes a `BranchesFn`.
    pub fn branches(&mut self) {
        let none = self.whole(0);
        self.builder.def_var(self.offered, none);
        self.dispatch(None);
        visit(&self.form.program().body, &mut |stmt| {
            let Stmt::Pause(pause) = stmt else { return };
            self.resume(pause);
            self.block(&pause.offers);
            let count = self.builder.use_var(self.offered);
            self.builder.ins().store(flags(), count, self.parameters[1], offset_of!(Offers, a) as i32);
            self.answer(abi::LISTED);
        });
    }

    /// Jumps by the position's site to one of `resumes`, or to the start.
    fn dispatch(&mut self, start: Option<Block>) {
        let sites = &self.form.layout().sites;
        self.resumes = sites.iter().map(|site| site.as_ref().map(|_| self.builder.create_block())).collect();
        self.jump_by_site(start);
    }

    pub fn jump_by_site(&mut self, start: Option<Block>) {
        let layout = self.form.layout();
        self.start_counting();
        let mut switch = Switch::new();
        for (number, block) in [start].iter().chain(&self.resumes).enumerate() {
            block.inspect(|&block| switch.set_entry(number as u128, block));
        }
        let (at, offset) = (self.parameters[0], layout.site_offset as i32);
        let site = self.builder.ins().load(whole_of(layout.site_bytes), flags(), at, offset);
        let foreign = self.fault_block(abi::FOREIGN);
        switch.emit(&mut self.builder, site, foreign);
    }

    fn site(&self, pause: &PauseStmt) -> &'a SiteLayout {
        self.form.layout().sites[pause.site.0 as usize].as_ref().expect("every pause in the program is laid out")
    }

    pub fn resume(&mut self, pause: &PauseStmt) {
        self.enter(self.resumes[pause.site.0 as usize].expect("every site that is laid out has a block"));
        self.site(pause).scalars.iter().for_each(|field| self.load_field(field));
    }

    pub fn pause(&mut self, pause: &PauseStmt) {
        let (layout, site) = (self.form.layout(), self.site(pause));
        for dead in layout.rows.iter().filter(|row| !site.live_rows.contains(&row.slot)) {
            self.clear(dead.slot);
        }
        let number = self.builder.ins().iconst(whole_of(layout.site_bytes), i64::from(pause.site.0) + 1);
        self.builder.ins().store(flags(), number, self.parameters[0], layout.site_offset as i32);
        let mut filled = layout.site_offset + layout.site_bytes;
        for field in &site.scalars {
            self.zero(Home::Position, filled..field.offset);
            self.store_field(field);
            filled = field.end();
        }
        let ends = layout.sites.iter().flatten().filter_map(|site| site.scalars.last());
        self.zero(Home::Position, filled..ends.map(|last| last.end()).max().unwrap_or(0));

        match self.form.program().sites[pause.site.0 as usize].kind {
            SiteKind::Luck { .. } => self.answer(abi::with_site(abi::LUCK, pause.site)),
            SiteKind::Choice { .. } => {
                let seat = self.get(pause.player);
                let seat = self.builder.ins().iadd_imm_s(seat, -1);
                let seat = self.builder.ins().ishl_imm_u(seat, 32);
                let word = self.builder.ins().bor_imm_u(seat, abi::with_site(abi::CHOICE, pause.site) as i64);
                self.builder.ins().return_(&[word]);
            }
        }

        self.resume(pause);
        let mut branch = self.parameters[1];
        if self.kind(pause.into) == minmaxer_ir::Kind::Real {
            branch = self.builder.ins().bitcast(types::F64, cranelift_codegen::ir::MemFlagsData::new(), branch);
        }
        self.set(pause.into, branch);
    }

    /// Past the room, offers overwrite the last place and are still counted, so the caller knows how much to bring.
    /// So may one that is not made, since to write it anyway costs less than a jump that is guessed wrong.
    pub fn offer(&mut self, test: Operand, code: Operand, weight: Operand) {
        let (offers, count) = (self.parameters[1], self.builder.use_var(self.offered));
        let room = self.builder.ins().load(types::I64, flags(), offers, offset_of!(Offers, room) as i32);
        let fits = self.builder.ins().icmp(IntCC::UnsignedLessThan, count, room);
        let last = self.builder.ins().iadd_imm_s(room, -1);
        let index = self.builder.ins().select(fits, count, last);
        let offset = self.builder.ins().ishl_imm_u(index, 3);
        for (value, list) in [(code, offset_of!(Offers, codes)), (weight, offset_of!(Offers, weights))] {
            let (value, list) = (self.get(value), self.builder.ins().load(types::I64, flags(), offers, list as i32));
            let address = self.builder.ins().iadd(list, offset);
            self.builder.ins().store(flags(), value, address, 0);
        }
        let (test, more) = (self.test(test), self.plus(count, 1));
        let count = if self.constant(test).is_some_and(|test| test != 0) {
            more
        } else {
            self.builder.ins().select(test, more, count)
        };
        self.builder.def_var(self.offered, count);
    }

    pub fn offer_all(&mut self, word: u64, a: Operand, b: Operand) {
        for (value, offset) in [(a, offset_of!(Offers, a)), (b, offset_of!(Offers, b))] {
            let value = self.get(value);
            self.builder.ins().store(flags(), value, self.parameters[1], offset as i32);
        }
        self.stop(word);
    }
}
