//! The playout function from its entry, and code that settles each pause on the spot.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, StackSlot, Value, types};
use cranelift_frontend::Variable;
use minmaxer_ir::{Entry, Kind, PauseStmt, SiteKind, Stmt, visit};

use crate::abi::{self, Count, Room};
use crate::decks::Decks;
use crate::function::Function;
use crate::memory::flags;
use crate::offers::Settling;

pub(crate) struct Playing {
    /// Whether an earlier try found too few registers, and if so where the address of the room is kept.
    pub is_crowded: bool,
    pub room_slot: Option<StackSlot>,
    pub room: Room,
    pub decks: Decks,
    pub entry: Entry,
    /// Whether indexes that the passes have shown to be in range go unchecked. Tests check them all the same.
    pub trusts_ranges: bool,
    /// How many dials have been read.
    dials: Option<Variable>,
    pub settling: Option<Settling>,
}

impl Playing {
    pub fn new(room: Room, decks: Decks, entry: Entry, is_crowded: bool) -> Playing {
        let trusts_ranges = matches!(entry, Entry::Start { .. }) && !cfg!(debug_assertions);
        Playing { is_crowded, room_slot: None, room, decks, entry, trusts_ranges, dials: None, settling: None }
    }
}

impl Function<'_> {
    /// Writes a `PlayFn`.
    pub fn play(&mut self) {
        let (dials, zero) = (self.builder.declare_var(types::I64), self.whole(0));
        self.builder.def_var(dials, zero);
        self.playing().dials = Some(dials);
        self.forget_decks();
        if let Entry::Start { .. } = self.playing().entry {
            self.keep_room();
            self.start_counting();
            return self.whole_play();
        }
        let program = self.form.program();
        self.resumes = vec![None; program.sites.len()];
        visit(&program.body, &mut |stmt| {
            if let Stmt::Pause(pause) = stmt
                && matches!(program.sites[pause.site.0 as usize].kind, SiteKind::Choice { .. })
            {
                self.resumes[pause.site.0 as usize] = Some(self.builder.create_block());
            }
        });
        self.jump_by_site(None);
        self.enter_unreachable();
        self.whole_play();
    }

    pub fn playing(&mut self) -> &mut Playing {
        self.playing.as_mut().expect("only a playout comes here")
    }

    pub fn room(&mut self) -> Room {
        self.playing().room
    }

    /// `None` for a dial.
    pub fn counted(&self, pause: &PauseStmt) -> Option<Count> {
        let is_dial = matches!(self.playing.as_ref()?.entry, Entry::Start { first_dial } if pause.site >= first_dial);
        (!is_dial).then(|| match self.form.program().sites[pause.site.0 as usize].kind {
            SiteKind::Luck { for_bots: false, .. } => Count::Rolls,
            SiteKind::Luck { for_bots: true, .. } => Count::BotsRolls,
            SiteKind::Choice { .. } => Count::Choices,
        })
    }

    pub fn settle(&mut self, pause: &PauseStmt) {
        let Playing { room, dials: Some(dials), .. } = *self.playing() else { return };
        let Some(count) = self.counted(pause) else {
            let number = self.builder.use_var(dials);
            let exists = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, number, room.dial_count as i64);
            self.fault_unless(exists, abi::FOREIGN);
            let (offset, next) = (self.builder.ins().ishl_imm_u(number, 3), self.builder.ins().iadd_imm_s(number, 1));
            self.builder.def_var(dials, next);
            let address = self.builder.ins().iadd(self.parameters[0], offset);
            let dial = self.builder.ins().load(types::I64, flags(), address, room.dials as i32);
            return self.take(pause, dial);
        };
        if self.resumes.get(pause.site.0 as usize).is_some_and(Option::is_some) {
            let head = self.builder.create_block();
            self.builder.ins().jump(head, &[]);
            self.forget();
            self.resume(pause);
            self.builder.ins().jump(head, &[]);
            self.enter(head);
            self.forget();
        }
        let (is_luck, stream) = match count {
            Count::Rolls => (true, room.luck),
            Count::BotsRolls => (true, room.bots),
            Count::Choices => (false, room.bots),
        };
        let branch = self.any_offer(pause, is_luck, stream);
        // A draw needs certain registers, and what was kept across it would be moved to the stack.
        self.forget();
        self.count_step(count);
        self.take(pause, branch);
    }

    fn take(&mut self, pause: &PauseStmt, mut branch: Value) {
        if self.kind(pause.into) == Kind::Real {
            branch = self.builder.ins().bitcast(types::F64, MemFlagsData::new(), branch);
        }
        self.set(pause.into, branch);
    }
}
