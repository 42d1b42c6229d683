//! Turns a stepping form into a row of instructions.

use std::collections::BTreeMap;

use minmaxer_game::{Between, Cell, Lean, Role};
use minmaxer_ir::{Kind, Label, Op, Operand, PauseStmt, Program, SiteKind, SlotId, Stepping, Stmt, holds_any, visit};

use crate::code::{Address, Code, Instruction, Register, Row, SiteCode};
use crate::history::{History, Past};
use crate::leaning::leanings;
use crate::single;

/// Each fork copies the registers. With more than this, no step of a box would pay.
const MOST_VARIABLES: usize = 1 << 15;
/// Stands for the target of a forward jump, until that is known.
const LATER: Address = Address(u32::MAX);

pub fn flatten(form: &Stepping) -> Option<Code> {
    let program = form.program();
    let mut flat = Flattener {
        form,
        program,
        code: Code { sites: vec![SiteCode::default(); program.sites.len()], ..Code::default() },
        places: BTreeMap::new(),
        constants: BTreeMap::new(),
        breaks: Vec::new(),
        history: History::default(),
        offering: None,
        leanings: leanings(form),
    };
    let mut used = Vec::new();
    visit(&program.body, &mut |stmt| used.extend(stmt.reads().chain(stmt.written())));
    used.into_iter().try_for_each(|slot| flat.place(slot))?;
    flat.add_variables(1, Kind::Whole, Between(0, 1));
    flat.code.variables = flat.code.blank.len();
    flat.block(&program.body);
    flat.emit(Instruction::End);
    Some(flat.code)
}

struct Flattener<'a> {
    form: &'a Stepping,
    program: &'a Program,
    code: Code,
    /// Each slot's first register, or the number of its table.
    places: BTreeMap<SlotId, u32>,
    constants: BTreeMap<(i64, i64), Register>,
    /// The jumps that leave blocks which are still open.
    breaks: Vec<(Label, Address)>,
    history: History,
    leanings: BTreeMap<SlotId, Lean>,
    /// The register that takes the branch of the pause whose offers these are, if that is a whole number.
    offering: Option<Register>,
}

impl Flattener<'_> {
    fn place(&mut self, id: SlotId) -> Option<()> {
        let slot = self.program.slot(id);
        if self.places.contains_key(&id) {
            return Some(());
        }
        if let Some(data) = &slot.data {
            self.places.insert(id, self.code.tables.len() as u32);
            self.code.tables.push(data.iter().map(|&bits| single(bits, slot.kind)).collect());
            return Some(());
        }
        // Even an empty row needs a register to go by.
        let cells = slot.cells.unwrap_or(1).max(1) as usize;
        (self.code.blank.len() + cells <= MOST_VARIABLES).then(|| {
            self.places.insert(id, self.code.blank.len() as u32);
            let limits = if slot.kind == Kind::Real { Between::ANY } else { Between(slot.range.0, slot.range.1) };
            self.add_variables(cells, slot.kind, limits);
        })
    }

    fn add_variables(&mut self, count: usize, kind: Kind, limits: Between) {
        let end = self.code.blank.len() + count;
        self.code.blank.resize(end, Between::only(0));
        self.code.limits.resize(end, limits);
        self.code.is_real.resize(end, kind == Kind::Real);
    }

    fn constant(&mut self, range: Between) -> Register {
        *self.constants.entry((range.0, range.1)).or_insert_with(|| {
            self.code.blank.push(range);
            Register(self.code.blank.len() as u32 - 1)
        })
    }

    fn register(&mut self, operand: impl Into<Operand>) -> Register {
        match operand.into() {
            Operand::Slot(slot) => Register(self.places[&slot]),
            Operand::Whole(whole) => self.constant(Between::only(whole)),
            Operand::Real(real) => self.constant(Between::only(Between::rank(real))),
        }
    }

    fn row(&mut self, slot: SlotId) -> Row {
        Row { first: self.register(slot), cells: self.program.slot(slot).cells.unwrap_or(1) }
    }

    fn here(&self) -> Address {
        Address(self.code.instructions.len() as u32)
    }

    fn emit(&mut self, instruction: Instruction) -> Address {
        let address = self.here();
        self.code.instructions.push(instruction);
        let fork = match instruction {
            Instruction::Unless { test: on, .. }
            | Instruction::Load { index: on, .. }
            | Instruction::Store { index: on, .. } => Some(self.history.causes(&self.code, on)),
            _ => None,
        };
        if instruction.written().is_some() {
            self.history.push(Past::Done(address));
        }
        let causes = fork.or_else(|| match instruction {
            Instruction::Set { op, to, .. } if crate::running::may_fork(op) => {
                Some(self.history.causes(&self.code, to))
            }
            _ => None,
        });
        self.code.causes.push(causes.unwrap_or_default());
        address
    }

    fn set(&mut self, op: Op, to: Register, a: Register, b: Register) {
        self.emit(Instruction::Set { op, to, a, b, is_checked: false });
    }

    /// Makes these jumps land here.
    fn land(&mut self, jumps: impl IntoIterator<Item = Address>) {
        let here = self.here();
        let mut is_used = false;
        for jump in jumps {
            if let Instruction::Jump(target) | Instruction::Unless { target, .. } =
                &mut self.code.instructions[jump.0 as usize]
            {
                (*target, is_used) = (here, true);
            }
        }
        if is_used {
            self.emit(Instruction::Landing);
        }
    }

    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            if let Some(instruction) = self.simple(stmt) {
                self.emit(instruction);
                continue;
            }
            let (before, start) = (self.history.len(), self.here());
            self.compound(stmt);
            self.history.truncate(before);
            let pauses = holds_any(std::slice::from_ref(stmt), &|inner| matches!(inner, Stmt::Pause(_)));
            self.history.push(if pauses { Past::Unknown } else { Past::Perhaps(start, self.here()) });
        }
    }

    fn simple(&mut self, stmt: &Stmt) -> Option<Instruction> {
        let [a, b, c] = stmt.operands().map(|operand| self.register(operand));
        let offer = |into: Option<Register>, count| {
            into.map_or(Instruction::Unknown, |into| Instruction::Offer { first: a, count, into, resume: LATER })
        };
        Some(match *stmt {
            Stmt::Set { to, op, complaint, .. } => {
                Instruction::Set { op, to: self.register(to), a, b, is_checked: complaint.is_some() }
            }
            Stmt::Select { to, .. } => Instruction::Select { to: self.register(to), test: a, yes: b, no: c },
            Stmt::Within { to, range, .. } => {
                Instruction::Within { to: self.register(to), value: a, range: self.constant(Between(range.0, range.1)) }
            }
            Stmt::Load { to, from, .. } if self.program.slot(from).data.is_some() => {
                Instruction::Look { to: self.register(to), table: self.places[&from], index: a }
            }
            Stmt::Load { to, from, .. } => Instruction::Load { to: self.register(to), row: self.row(from), index: a },
            Stmt::Store { to, .. } => Instruction::Store { row: self.row(to), index: a, value: b },
            Stmt::Clear { slot } => Instruction::Clear(self.row(slot)),
            Stmt::Break(label) => {
                self.breaks.push((label, self.here()));
                Instruction::Jump(LATER)
            }
            Stmt::Offer { .. } => offer(self.offering, self.register(1)),
            Stmt::OfferSpan { .. } => offer(self.offering, b),
            Stmt::OfferInterval { .. } => Instruction::Unknown,
            Stmt::Fail(_) => Instruction::Fail,
            Stmt::DeadEnd(_) => Instruction::Stop,
            Stmt::Gain { result: 0, value, factor, .. } => {
                Instruction::Gain { value: a, is_real: value.kind(&self.program.slots) == Kind::Real, factor }
            }
            _ => return None,
        })
    }

    fn compound(&mut self, stmt: &Stmt) {
        match *stmt {
            Stmt::If { test, ref yes, ref no } => {
                let (test, before) = (self.register(test), self.history.len());
                let mut skip = self.emit(Instruction::Unless { test, target: LATER });
                self.block(yes);
                if !no.is_empty() {
                    let otherwise = std::mem::replace(&mut skip, self.emit(Instruction::Jump(LATER)));
                    self.land([otherwise]);
                    self.history.truncate(before);
                    self.block(no);
                }
                self.land([skip]);
            }
            Stmt::Block { label, ref body } => {
                let outer = self.breaks.len();
                self.block(body);
                let own = Vec::from_iter(self.breaks.extract_if(outer.., |jump| jump.0 == label).map(|jump| jump.1));
                self.land(own);
            }
            Stmt::Loop { ref body, .. } => {
                let head = self.here();
                self.history.push(Past::Unknown);
                self.block(body);
                self.emit(Instruction::Again { head, count: None });
            }
            Stmt::For { counter, first, last, ref body, .. } => {
                let [counter, first, last, one] =
                    [counter.into(), first, last, Operand::ONE].map(|own| self.register(own));
                let test = Register(self.code.variables as u32 - 1);
                self.set(Op::AtMost, test, first, last);
                let never = self.emit(Instruction::Unless { test, target: LATER });
                self.set(Op::Copy, counter, first, one);
                let head = self.here();
                self.history.push(Past::Unknown);
                self.block(body);
                self.set(Op::Less, test, counter, last);
                let done = self.emit(Instruction::Unless { test, target: LATER });
                self.emit(Instruction::Set { op: Op::Add, to: counter, a: counter, b: one, is_checked: true });
                self.emit(Instruction::Again { head, count: Some([counter, last]) });
                self.land([never, done]);
            }
            Stmt::Pause(ref pause) => self.pause(pause),
            // Later results, and what only readers are told.
            _ => {}
        }
    }

    fn pause(&mut self, pause: &PauseStmt) {
        let (number, layout) = (pause.site.0 as usize, self.form.layout());
        let mut site = SiteCode::default();
        let fields = Vec::from_iter(layout.sites[number].iter().flat_map(|site| layout.fields(site)));
        let held = Vec::from_iter(fields.iter().map(|field| self.register(field.slot)));
        for (field, &first) in fields.iter().zip(&held) {
            let slot = self.program.slot(field.slot);
            site.registers.extend((first.0..).take(field.cells).map(Register));
            let cell = Cell {
                lean: self.leanings.get(&field.slot).copied(),
                is_real: slot.kind == Kind::Real,
                is_derived: slot.cells.is_none() && self.history.derives(&self.code, first, &held),
                limits: self.code.limits[first.0 as usize],
                is_in_total: false,
                role: Role::Kind,
            };
            site.cells.resize(site.registers.len(), cell);
        }
        let is_choice = matches!(self.program.sites[number].kind, SiteKind::Choice { .. });
        self.emit(if is_choice { Instruction::Pause(pause.site) } else { Instruction::Unknown });

        let listing = self.here();
        self.history.push(Past::Unknown);
        self.offering = (self.program.slot(pause.into).kind == Kind::Whole).then(|| self.register(pause.into));
        self.block(&pause.offers);
        self.emit(Instruction::Stop);
        let here = self.here();
        for instruction in &mut self.code.instructions[listing.0 as usize..] {
            if let Instruction::Offer { resume, .. } = instruction {
                *resume = here;
            }
        }
        self.code.sites[number] = SiteCode { listing: is_choice.then_some(listing), ..site };
    }
}
