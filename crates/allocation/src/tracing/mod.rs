//! Runs a program on unknowns. Loops are written out, and where an unknown steers, both ways are run and then joined.
//!
//! Mistakes are not looked for: a play that makes one gets some value, and the replay finds it if that play is chosen.

mod building;
mod choices;
mod insisting;
mod memory;
mod operations;
mod tolerance;

use std::collections::BTreeSet;

use minmaxer_ir::{ComplaintId, Kind, Label, Operand, Program, Shown, SlotId, Stmt, visit};

use self::building::Builder;
use self::memory::{Cell, Memory};
use crate::Hints;
use crate::formula::{Calculation, Formula, Id, Relation, Requirement};

/// About a tenth of a second.
const MOST_STATEMENTS: i64 = 20_000_000;
const MOST_NODES: usize = 2_000_000;
/// For narrow choices that are made in turns. The search through positions is at home there, and should not wait.
const MOST_NODES_IN_TURNS: usize = 30_000;
/// Of a loop that the choices may end at any time.
const MOST_OPEN_ROUNDS: usize = 5_000;

/// The program cannot be written out, or that would be of no use.
struct Untraceable;

type Traced<T> = Result<T, Untraceable>;

#[derive(Clone)]
struct State {
    memory: Memory,
    /// Whether an allowed play comes this way.
    guard: Id,
}

struct Tracer<'p> {
    program: &'p Program,
    hints: &'p Hints,
    builder: Builder,
    /// Where each slot starts in memory. The terms follow the last.
    starts: Vec<usize>,
    /// The ways of play that have left for the end of a block.
    exits: Vec<(Label, State)>,
    /// Of the choice being listed: whether each is offered, and its code.
    offers: Vec<(Id, Id)>,
    decisions: BTreeSet<(u32, Vec<Option<i64>>)>,
    has_read_unknown: bool,
    fuel: i64,
}

impl Formula {
    /// `None` with luck or several players, where a loop has no end in sight, and for a game of narrow choices made
    /// in turns that is far from linear.
    pub fn of(program: &Program, hints: &Hints) -> Option<Formula> {
        if program.players > 1 || program.has_luck() {
            return None;
        }
        let program = &program.sliced();
        let mut starts = vec![0];
        for slot in &program.slots {
            starts.push(
                starts[starts.len() - 1] + if slot.data.is_some() { 0 } else { slot.cells.unwrap_or(1) as usize },
            );
        }
        let terms = starts[program.slots.len()];
        let mut builder = Builder::new();
        visit(&program.body, &mut |stmt| builder.formula.is_wide |= matches!(stmt, Stmt::OfferInterval { .. }));
        let mut tracer = Tracer {
            program,
            hints,
            builder,
            starts,
            exits: Vec::new(),
            offers: Vec::new(),
            decisions: BTreeSet::new(),
            has_read_unknown: false,
            fuel: MOST_STATEMENTS,
        };
        let start = State { memory: Memory::new(terms + program.goal.terms.len()), guard: Id::ONE };
        let end = tracer.block(&program.body, start).ok()?;
        let mut builder = tracer.builder;
        if end.is_none() && builder.formula.requirements.is_empty() {
            return None;
        }
        for term in 0..program.goal.terms.len() {
            let value = end.as_ref().map_or(Id::ZERO, |end| builder.node_of(end.memory.get(terms + term)));
            let value = if program.goal.minimize { builder.two(Calculation::Subtract, Id::ZERO, value) } else { value };
            builder.formula.terms.push(value);
        }
        let mut formula =
            Formula { minimizes: program.goal.minimize, all_different: hints.all_different.clone(), ..builder.formula };
        formula.compact();
        let is_whole = |&variable: &usize| formula.variables.get(variable).is_some_and(|variable| variable.is_whole);
        formula.all_different.iter().flatten().all(is_whole).then_some(formula)
    }
}

impl<'p> Tracer<'p> {
    /// `None` if no play comes out at the bottom.
    fn block(&mut self, block: &'p [Stmt], mut state: State) -> Traced<Option<State>> {
        for stmt in block {
            self.spend(1)?;
            match self.stmt(stmt, state)? {
                Some(next) => state = next,
                None => return Ok(None),
            }
        }
        Ok(Some(state))
    }

    fn spend(&mut self, fuel: usize) -> Traced<()> {
        self.fuel -= fuel as i64;
        let formula = &self.builder.formula;
        let is_unfit = formula.is_in_turns
            && !formula.is_wide
            && (self.builder.is_curved || formula.nodes.len() > MOST_NODES_IN_TURNS);
        if self.fuel < 0 || formula.nodes.len() > MOST_NODES || is_unfit { Err(Untraceable) } else { Ok(()) }
    }

    fn stmt(&mut self, stmt: &'p Stmt, mut state: State) -> Traced<Option<State>> {
        match stmt {
            Stmt::If { test, yes, no } => {
                let test = self.truth(*test, &state);
                match (&yes[..], &no[..]) {
                    ([], [Stmt::DeadEnd(complaint)]) => self.require(test, *complaint, &state),
                    _ => {
                        return self.fork(
                            test,
                            state,
                            |own, state| own.block(yes, state),
                            |own, state| own.block(no, state),
                        );
                    }
                }
            }
            Stmt::Block { label, body } => {
                let (guard, earlier) = (state.guard, self.exits.len());
                let mut end = self.block(body, state)?;
                let own: Vec<_> = self.exits.extract_if(earlier.., |(target, _)| target == label).collect();
                for (_, exit) in own.into_iter().rev() {
                    end = self.join(exit.guard, Some(exit), end)?;
                }
                return Ok(end.map(|end| if self.exits.len() == earlier { State { guard, ..end } } else { end }));
            }
            Stmt::Break(label) => {
                self.exits.push((*label, state));
                return Ok(None);
            }
            Stmt::Loop { body, .. } => {
                let earlier = self.exits.len();
                while self.exits.len() - earlier < MOST_OPEN_ROUNDS {
                    self.spend(1)?;
                    let Some(next) = self.block(body, state)? else { return Ok(None) };
                    state = next;
                }
                return Err(Untraceable);
            }
            Stmt::For { counter, first, last, body, .. } => return self.count(*counter, [*first, *last], body, state),
            Stmt::Pause(pause) => self.choose(pause, &mut state)?,
            Stmt::Offer { code, .. } => {
                let code = self.node(*code, &state);
                self.offers.push((state.guard, code));
            }
            Stmt::DeadEnd(complaint) => {
                self.require(Id::ZERO, *complaint, &state);
                return Ok(None);
            }
            // Where only some plays fail, they go on, so that one is met in the replay if it looks best.
            Stmt::Fail(_) if state.guard == Id::ONE => return Err(Untraceable),
            Stmt::Fail(_) | Stmt::Emit(_) => {}
            Stmt::Score { term, value } => {
                let value = self.read(*value, &state);
                state.memory.set(self.starts[self.program.slots.len()] + *term as usize, value);
            }
            _ => self.compute(stmt, &mut state)?,
        }
        Ok(Some(state))
    }

    fn fork(
        &mut self,
        test: Id,
        state: State,
        yes: impl FnOnce(&mut Self, State) -> Traced<Option<State>>,
        no: impl FnOnce(&mut Self, State) -> Traced<Option<State>>,
    ) -> Traced<Option<State>> {
        match test {
            Id::ONE => return yes(self, state),
            Id::ZERO => return no(self, state),
            _ => {}
        }
        let (guard, earlier, untrue) = (state.guard, self.exits.len(), self.builder.not(test));
        let [if_yes, if_no] = [test, untrue].map(|test| self.builder.and(guard, test));
        let after_yes = yes(self, State { guard: if_yes, ..state.clone() })?;
        let after_no = no(self, State { guard: if_no, ..state })?;
        let end = self.join(test, after_yes, after_no)?;
        Ok(end.map(|end| if self.exits.len() == earlier { State { guard, ..end } } else { end }))
    }

    fn join(&mut self, test: Id, yes: Option<State>, no: Option<State>) -> Traced<Option<State>> {
        let (yes, mut no) = match (yes, no) {
            (Some(yes), Some(no)) => (yes, no),
            (yes, no) => return Ok(yes.or(no)),
        };
        let compared = no.memory.join(&yes.memory, |no, yes| self.builder.select_cell(test, yes, no));
        self.spend(compared / 8)?;
        Ok(Some(State { guard: self.builder.or(yes.guard, no.guard), ..no }))
    }

    fn count(
        &mut self,
        counter: SlotId,
        ends: [Operand; 2],
        body: &'p [Stmt],
        mut state: State,
    ) -> Traced<Option<State>> {
        let [first, last] = ends.map(|end| self.read(end, &state));
        if let (Some(first), Some(last)) = (first.bits(Kind::Whole), last.bits(Kind::Whole)) {
            for value in first..=last {
                self.spend(1)?;
                self.write(counter, Cell::Whole(value), &mut state);
                let Some(next) = self.block(body, state)? else { return Ok(None) };
                state = next;
            }
            return Ok(Some(state));
        }
        let [first, last] = [first, last].map(|end| self.builder.node_of(end));
        let (low, high) = (self.builder.ranges[first].low, self.builder.ranges[last].high);
        if high - low > MOST_OPEN_ROUNDS as f64 {
            return Err(Untraceable);
        }
        for value in low as i64..=high as i64 {
            let node = self.builder.constant(value as f64);
            let [begun, going] =
                [(first, node), (node, last)].map(|(a, b)| self.builder.compare(Relation::AtMost, a, b));
            let round = |own: &mut Self, mut state: State| {
                own.write(counter, Cell::Whole(value), &mut state);
                own.block(body, state)
            };
            let test = self.builder.and(begun, going);
            let Some(next) = self.fork(test, state, round, |_, state| Ok(Some(state)))? else { return Ok(None) };
            state = next;
        }
        Ok(Some(state))
    }

    fn require(&mut self, test: Id, complaint: ComplaintId, state: &State) {
        let note = self.program.complaints.get(complaint.0 as usize).and_then(|complaint| complaint.note.as_ref());
        let known = |shown: &Shown| {
            let Shown::Scalar(operand, _) = *shown else { return None };
            let kind = operand.kind(&self.program.slots);
            Some(Operand::from_bits(self.peek(operand, state).bits(kind)?, kind))
        };
        let noted = note.iter().flat_map(|note| &note.values).map(known).collect();
        let place = self.builder.formula.requirements.len();
        self.builder.formula.requirements.push(Requirement { complaint, noted });
        self.builder.insist(state.guard, test, Some(place));
    }
}
