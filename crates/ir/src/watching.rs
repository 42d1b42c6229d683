//! A program that shows what happens inside a play, for statistics: the options of each choice, the rows of the turn
//! table, and the lines that run.
//!
//! It has more pauses, *glances*, whose offers list those things. So native code needs nothing new.

use std::collections::BTreeMap;

use minmaxer_answers::Value;
use minmaxer_diagnostics::Span;
use minmaxer_game::{Branch, Branches, Site};

use crate::{
    Block, Column, Event, Kind, Op, Operand, PauseStmt, Program, Range, Shown, SiteKind, SlotId, Stmt, Type, holds_any,
    rewrite, visit,
};

/// An offer of one of these weights is no cell. Its code is an option's branch, or the result that counts a line.
const OPTION: f64 = f64::INFINITY;
const LINE: f64 = f64::NEG_INFINITY;
/// In one option, or one tracked value.
const MOST_CELLS: usize = 64;

#[derive(Debug)]
pub struct Watched {
    pub program: Program,
    /// The sites from here on are glances.
    pub first_glance: Site,
    pub glances: Vec<Glance>,
    /// Each statement of the rules, with the results that are above 0 if it has run.
    pub lines: BTreeMap<Span, Vec<usize>>,
    /// For each choice, the type of its options, unless they are too large to tell apart.
    pub option_types: BTreeMap<Site, Type>,
}

#[derive(Clone, Debug)]
pub enum Glance {
    /// Stands before a choice, and lists what is legal there, whatever a strategy makes of it.
    Options,
    /// The same for a choice that lists as much by itself. So it only adds which of these results count a line.
    Lines(std::ops::Range<usize>),
    /// One `track`.
    Row(Vec<Column>),
}

impl Watched {
    /// A choice with more options than this has them counted, but not told apart.
    pub const MOST_OPTIONS: usize = 256;

    /// Takes a program that was compiled with its lines.
    pub fn new(source: &Program) -> Watched {
        let first_glance = Site(source.sites.len() as u32);
        let (program, glances, lines, option_types) = (source.clone(), Vec::new(), BTreeMap::new(), BTreeMap::new());
        let mut watched = Watched { program, first_glance, glances, lines, option_types };
        for event in &source.events {
            if let Event::Line(span) = event {
                watched.lines.entry(*span).or_default();
            }
        }
        let mut body = std::mem::take(&mut watched.program.body);
        watched.block(&mut body, source, false);
        watched.program.body = body;
        watched
    }

    /// Reads a glance. `cells` gets those of a row, or of each option in turn. An option with none is its own branch.
    pub fn read(listed: &Branches, gains: &mut [f64], options: &mut Vec<Branch>, cells: &mut Vec<f64>) {
        for (index, code) in (0..).zip(listed.iter()) {
            match listed.weight(index) {
                OPTION => options.push(code),
                LINE => gains[code.0 as usize] = 1.0,
                cell => cells.push(cell),
            }
        }
    }

    /// The option that these cells stand for.
    pub fn option(&self, ty: &Type, branch: Branch, cells: &[f64]) -> Value {
        match cells {
            [] => self.program.scalar(branch.0, ty),
            _ => self.program.column_value(&Column { name: String::new(), ty: ty.clone(), results: 0..0 }, cells),
        }
    }

    fn block(&mut self, block: &mut Block, source: &Program, is_offering: bool) {
        let old = std::mem::take(block);
        // Lines that run one after another share a result.
        let mut counter = None;
        for (at, stmt) in old.iter().enumerate() {
            let mut stmt = stmt.clone();
            match &mut stmt {
                Stmt::Emit(event) => match &source.events[event.0 as usize] {
                    Event::Line(span) => {
                        let result = *counter.get_or_insert_with(|| self.count_line(is_offering, block));
                        self.lines.entry(*span).or_default().push(result);
                    }
                    Event::Row(columns) if !is_offering => self.row(columns, block),
                    _ => {}
                },
                Stmt::Pause(pause) => {
                    if matches!(source.sites[pause.site.0 as usize].kind, SiteKind::Choice { .. }) {
                        self.choice(pause, &old[at + 1..], source, block);
                    }
                }
                other => other.blocks_mut().for_each(|inner| self.block(inner, source, is_offering)),
            }
            let leaves = |inner: &Stmt| matches!(inner, Stmt::Break(_) | Stmt::DeadEnd(_));
            counter = counter.filter(|_| !holds_any(std::slice::from_ref(&stmt), &leaves));
            block.push(stmt);
        }
    }

    fn count_line(&mut self, is_offering: bool, out: &mut Block) -> usize {
        let result = self.program.goal.terms.len();
        self.program.goal.terms.push(Kind::Real);
        out.push(match is_offering {
            true => Stmt::Offer { code: (result as i64).into(), weight: LINE.into() },
            false => Stmt::Gain { result: result as u32, value: 1.0.into(), factor: 1.0, limit: f64::INFINITY },
        });
        result
    }

    fn row(&mut self, tracked: &[(String, Shown)], out: &mut Block) {
        let (mut offers, mut columns) = (Block::new(), Vec::<Column>::new());
        for (name, shown) in tracked {
            let Some((mut reading, cells, own)) = self.program.cells_of(name, shown, MOST_CELLS) else { continue };
            offers.append(&mut reading);
            for column in own.into_iter().filter(|column| column.ty.is_number()) {
                self.offer_cell(cells[column.results.start], &mut offers);
                columns.push(Column { results: columns.len()..columns.len() + 1, ..column });
            }
        }
        self.glance(Glance::Row(columns), offers, out);
    }

    /// `after` begins with the statements that turn a branch into its option.
    fn choice(&mut self, pause: &PauseStmt, after: &[Stmt], source: &Program, out: &mut Block) {
        let taken = after.iter().enumerate().find_map(|(at, stmt)| match stmt {
            Stmt::Emit(event) => match &source.events[event.0 as usize] {
                Event::Taken(shown) => Some((&after[..at], shown)),
                _ => None,
            },
            _ => None,
        });
        let Some((turning, shown)) = taken else { return };
        let (Shown::Scalar(_, ty) | Shown::Place { ty, .. }) = shown;
        let is_own_code = matches!(shown, Shown::Scalar(operand, _) if *operand == pause.into.into());
        let (free, is_scripted) = match &pause.offers[..] {
            [Stmt::If { yes, no, .. }] if matches!(yes[..], [Stmt::OfferSpan { .. } | Stmt::OfferInterval { .. }]) => {
                (no, true)
            }
            _ => (&pause.offers, false),
        };
        let mut describing = Block::new();
        if !is_own_code {
            describing.extend_from_slice(turning);
            if let Some((mut reading, cells, _)) = self.program.cells_of("", shown, MOST_CELLS) {
                describing.append(&mut reading);
                cells.into_iter().for_each(|cell| self.offer_cell(cell, &mut describing));
                self.option_types.insert(pause.site, ty.clone());
            }
        } else if *ty != Type::Real {
            self.option_types.insert(pause.site, ty.clone());
        }
        if is_own_code && !is_scripted && !holds_any(free, &|stmt| matches!(stmt, Stmt::Emit(_))) {
            return;
        }
        // What the real pause will write may lie in the position, which a glance must leave alone.
        let into = self.apart(&mut describing, pause.into);
        let count = self.program.add_slot(Kind::Whole, None, Range::ANY);
        let mut offers = vec![Stmt::copy(count, Operand::ZERO)];
        offers.extend_from_slice(free);
        rewrite(&mut offers, &mut |stmt, out| match stmt {
            Stmt::Offer { code, .. } => {
                out.push(Stmt::Offer { code, weight: OPTION.into() });
                if !describing.is_empty() {
                    out.push(Stmt::Set { to: count, op: Op::Add, a: count.into(), b: Operand::ONE, complaint: None });
                    let test = self.set(Op::AtMost, count.into(), (Self::MOST_OPTIONS as i64).into(), out);
                    let yes = [&[Stmt::copy(into, code)], &describing[..]].concat();
                    out.push(Stmt::If { test, yes, no: Block::new() });
                }
            }
            Stmt::OfferSpan { first, count } => {
                let listed = self.set(Op::AtMost, count, (Self::MOST_OPTIONS as i64).into(), out);
                let (counter, mut body) = (self.program.add_slot(Kind::Whole, None, Range::ANY), Block::new());
                let offset = self.set(Op::Subtract, counter.into(), Operand::ONE, &mut body);
                let code = self.set(Op::Add, first, offset, &mut body);
                body.extend([Stmt::Offer { code, weight: OPTION.into() }, Stmt::copy(into, code)]);
                body.extend_from_slice(&describing);
                let yes = vec![Stmt::For { counter, first: Operand::ONE, last: count, body, complaint: None }];
                out.push(Stmt::If { test: listed, yes, no: vec![stmt] });
            }
            other => out.push(other),
        });
        let first = self.program.goal.terms.len();
        self.block(&mut offers, source, true);
        let lines = first..self.program.goal.terms.len();
        self.glance(if is_own_code && !is_scripted { Glance::Lines(lines) } else { Glance::Options }, offers, out);
    }

    /// Gives a block slots of its own for all that it writes, and for `also`, whose new one is returned.
    fn apart(&mut self, block: &mut Block, also: SlotId) -> SlotId {
        let mut written = vec![also];
        visit(block, &mut |stmt| written.extend(stmt.written()));
        let mut twins = BTreeMap::new();
        for slot in written {
            let own = self.program.slot(slot).clone();
            twins.entry(slot).or_insert_with(|| self.program.add_slot(own.kind, own.cells, own.range));
        }
        let rename = |slot: &mut SlotId| *slot = twins.get(slot).copied().unwrap_or(*slot);
        rewrite(block, &mut |mut stmt, out| {
            for operand in stmt.operands_mut() {
                if let Operand::Slot(slot) = operand {
                    rename(slot);
                }
            }
            match &mut stmt {
                Stmt::Load { to, from, .. } => [to, from].into_iter().for_each(rename),
                Stmt::Set { to, .. }
                | Stmt::Select { to, .. }
                | Stmt::Within { to, .. }
                | Stmt::Store { to, .. }
                | Stmt::Clear { slot: to }
                | Stmt::For { counter: to, .. } => rename(to),
                _ => {}
            }
            out.push(stmt);
        });
        twins[&also]
    }

    fn offer_cell(&mut self, cell: Operand, out: &mut Block) {
        let weight = match cell.kind(&self.program.slots) {
            Kind::Whole => self.set(Op::ToReal, cell, Operand::ZERO, out),
            Kind::Real => cell,
        };
        out.push(Stmt::Offer { code: Operand::ZERO, weight });
    }

    fn set(&mut self, op: Op, a: Operand, b: Operand, out: &mut Block) -> Operand {
        let to = self.program.add_slot(op.kinds().map_or(Kind::Whole, |kinds| kinds.1), None, Range::ANY);
        out.push(Stmt::Set { to, op, a, b, complaint: None });
        to.into()
    }

    fn glance(&mut self, glance: Glance, offers: Block, out: &mut Block) {
        let into = self.program.add_slot(Kind::Whole, None, Range::ANY);
        out.push(self.program.add_pause(Span::default(), offers, into));
        self.glances.push(glance);
    }
}
