//! Makes a variable of each choice, with the conditions that keep it among the options.

use minmaxer_ir::{Kind, PauseStmt, Shown, SiteKind, Stmt, visit};

use super::memory::Cell;
use super::{State, Traced, Tracer, Untraceable};
use crate::formula::{Calculation, FAR, FARTHEST, Id, Interval, LARGEST_WHOLE, Relation, Variable};

/// With more options than this, a choice is wide.
const MOST_NARROW_OPTIONS: f64 = 1_000.0;
const MOST_VARIABLES: usize = 50_000;

impl<'p> Tracer<'p> {
    pub(super) fn choose(&mut self, pause: &'p PauseStmt, state: &mut State) -> Traced<()> {
        self.note_decision(pause, state);
        if self.builder.formula.variables.len() >= MOST_VARIABLES {
            return Err(Untraceable);
        }
        let (guard, free) = (state.guard, State { guard: Id::ONE, ..state.clone() });
        let (last, before) = pause.offers.split_last().ok_or(Untraceable)?;
        self.offers.clear();
        let inside = self.block(before, free)?.ok_or(Untraceable)?;
        let code = match *last {
            Stmt::OfferInterval { low, high } => {
                let ends = [low, high].map(|end| self.node(end, &inside));
                self.variable(ends, false, guard)?
            }
            Stmt::OfferSpan { first, count } => {
                let known = [first, count].map(|own| self.read(own, &inside).bits(Kind::Whole));
                let (first, count) = (self.node(first, &inside), self.node(count, &inside));
                let last = match known {
                    [Some(first), Some(count)] => self.builder.constant(first.saturating_add(count.max(0) - 1) as f64),
                    _ => self.last_of_span(first, count),
                };
                self.variable([first, last], true, guard)?
            }
            _ => match self.counted(last, &inside, guard)? {
                Some(code) => code,
                None => self.listed(last, inside, guard)?,
            },
        };
        self.builder.formula.variables.last_mut().ok_or(Untraceable)?.code = code;
        self.write(pause.into, self.builder.cell_of(code), state);
        Ok(())
    }

    fn note_decision(&mut self, pause: &PauseStmt, state: &State) {
        let SiteKind::Choice { decision, .. } = &self.program.sites[pause.site.0 as usize].kind else { return };
        let key = |shown: &Shown| match shown {
            Shown::Scalar(operand, _) => self.peek(*operand, state).bits(Kind::Whole),
            Shown::Place { .. } => None,
        };
        let keys = decision.values.iter().map(key).collect();
        self.builder.formula.is_in_turns |= !self.decisions.insert((pause.site.0, keys));
    }

    fn last_of_span(&mut self, first: Id, count: Id) -> Id {
        // A count below 0 offers nothing, just as 0 does.
        let count = match self.builder.operands_of(count, Calculation::Max) {
            Some([count, Id::ZERO, _]) => count,
            _ => count,
        };
        // The compiler counts from `first` to `last`. Going back along that keeps the bounds tight.
        let steps = match self.builder.operands_of(count, Calculation::Add) {
            Some([steps, Id::ONE, _]) => steps,
            _ => self.builder.two(Calculation::Subtract, count, Id::ONE),
        };
        match self.builder.operands_of(steps, Calculation::Subtract) {
            Some([last, own_first, _]) if own_first == first => last,
            _ => self.builder.two(Calculation::Add, first, steps),
        }
    }

    fn variable(&mut self, [first, last]: [Id; 2], is_whole: bool, guard: Id) -> Traced<Id> {
        let builder = &mut self.builder;
        let (low, high) = (builder.ranges[first].low, builder.ranges[last].high);
        let [is_first_fixed, is_last_fixed] = [first, last].map(|end| builder.formula.constant(end).is_some());
        let is_absent = |end: f64| {
            let is_farthest = end.is_infinite() || (is_whole && end.abs() >= LARGEST_WHOLE);
            (self.hints.has_open_ranges && is_farthest) || self.hints.infinity == Some(end.abs())
        };
        let is_open = [low, high].iter().all(|&end| end.abs() < FAR || is_absent(end));
        if !is_open && (low.is_infinite() || high.is_infinite()) {
            return Err(Untraceable);
        }
        let [low, high] = [low, high].map(|end| if end.is_infinite() { FARTHEST.copysign(end) } else { end });
        let range = Interval::new(low, high.max(low));
        let node = builder.variable(range, is_whole);
        builder.formula.variables.push(Variable { node, range, is_whole, is_open, guard, code: node });
        builder.formula.is_wide |= is_first_fixed && is_last_fixed && range.width() > MOST_NARROW_OPTIONS;
        for (lower, upper) in [(first, node), (node, last)] {
            let is_inside = builder.compare(Relation::AtMost, lower, upper);
            builder.insist(guard, is_inside, None);
        }
        Ok(if range.is_point() { builder.constant(range.low) } else { node })
    }

    /// Options that one loop offers, each without regard to the others. The variable is then the loop's counter.
    fn counted(&mut self, stmt: &'p Stmt, inside: &State, guard: Id) -> Traced<Option<Id>> {
        let Stmt::For { counter, first, last, body, .. } = stmt else { return Ok(None) };
        if !self.offers.is_empty() {
            return Ok(None);
        }
        let (mut round, mut written) = (inside.clone(), Vec::new());
        visit(body, &mut |inner| written.extend(inner.written()));
        written.into_iter().try_for_each(|slot| self.fill(slot, Cell::Unknown, &mut round))?;

        let mark = self.builder.mark();
        let ends = [*first, *last].map(|end| self.node(end, inside));
        let variable = self.variable(ends, true, guard)?;
        self.write(*counter, self.builder.cell_of(variable), &mut round);
        let (exits, was_curved) = (self.exits.len(), self.builder.is_curved);
        self.has_read_unknown = false;
        let is_run = self.block(body, round).is_ok() && self.exits.len() == exits && !self.has_read_unknown;
        if let (true, &[(is_offered, code)]) = (is_run, &self.offers[..]) {
            self.builder.insist(guard, is_offered, None);
            let formula = &mut self.builder.formula;
            if let [Some(first), Some(last)] = ends.map(|end| formula.constant(end)) {
                formula.longest_listing = formula.longest_listing.max((last - first + 1.0) as u64);
            }
            return Ok(Some(code));
        }
        self.builder.forget_since(mark);
        self.builder.is_curved = was_curved;
        self.exits.truncate(exits);
        self.offers.clear();
        Ok(None)
    }

    /// Any other options. The variable is a place in their list.
    fn listed(&mut self, stmt: &'p Stmt, inside: State, guard: Id) -> Traced<Id> {
        self.stmt(stmt, inside)?;
        let (mut offered, mut codes): (Vec<Id>, Vec<Id>) = self.offers.drain(..).unzip();
        if codes.is_empty() {
            (offered, codes) = (vec![Id::ZERO], vec![Id::ZERO]);
        }
        let last = self.builder.constant(codes.len() as f64 - 1.0);
        let variable = self.variable([Id::ZERO, last], true, guard)?;
        let is_offered = self.builder.pick(variable, 0.0, offered);
        self.builder.insist(guard, is_offered, None);
        Ok(self.builder.pick(variable, 0.0, codes))
    }
}
