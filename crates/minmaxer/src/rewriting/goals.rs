//! Further terms for a goal, and further requirements on the measures: the means of looking among tied plays.

use minmaxer_allocation::{Formula, Hints};
use minmaxer_answers::Value;
use minmaxer_ir::{
    Block, Complaint, Event, EventId, Kind, Op, Operand, Phrase, Program, Shown, SiteKind, Stmt, Type, visit,
};

use super::{Writer, each_block};

/// A program whose goal is being written anew, at the end of play.
pub(crate) struct Opened {
    program: Program,
    terms: Vec<Operand>,
    /// Of the measures, one after another.
    cells: Vec<Operand>,
}

impl Opened {
    /// `None` if a measure is missing or too large.
    pub fn new(source: &Program, measures: &[&str]) -> Option<Opened> {
        let (mut program, mut cells) = (source.clone(), Vec::new());
        let terms = taken_scores(&mut program);
        for measure in measures {
            program = program.asking(measure)?.0;
            cells.extend(taken_scores(&mut program));
        }
        program.goal = source.goal.clone();
        Some(Opened { program, terms, cells })
    }

    pub fn without_goal(mut self) -> Self {
        (self.terms, self.program.goal) = Default::default();
        self
    }

    /// The program whose results are the cells themselves.
    pub fn scoring_the_cells(self) -> Program {
        let opened = self.without_goal();
        Opened { terms: opened.cells.clone(), ..opened }.closed()
    }

    /// Adds a term that prefers plays in which a cell is high, or low.
    pub fn prefer(&mut self, cell: usize, high: bool) {
        let cell = self.cells[cell];
        let term = match cell.kind(&self.program.slots) {
            _ if high != self.program.goal.minimize => cell,
            Kind::Whole => self.write(|writer| writer.op(Op::Subtract, 0, cell)),
            Kind::Real => self.write(|writer| writer.op(Op::RealSubtract, 0.0, cell)),
        };
        self.terms.push(term);
    }

    /// Allows only plays in which the cells from `first` on hold these, reals to within a share of their size.
    pub fn require_equal(&mut self, first: usize, wanted: &[f64], allowance: f64) {
        for (cell, &wanted) in self.cells.clone().into_iter().skip(first).zip(wanted) {
            self.write(|writer| {
                for holds in at_least_and_at_most(writer, cell, wanted, allowance) {
                    writer.require(holds);
                }
            });
        }
    }

    /// Allows only plays that tie with these terms. That gives the methods for allocations a bound to prune by. A game in
    /// turns is left as it is, since positions that differ only in their score would no longer merge.
    pub fn only_tied(source: Program, terms: &[Value]) -> Program {
        let is_at_once = Formula::of(&source, &Hints::default()).is_some_and(|formula| !formula.is_in_turns());
        let Some(opened) = Opened::new(&source, &[]).filter(|_| is_at_once) else { return source };
        let mut opened = Opened { cells: opened.terms.clone(), ..opened };
        opened.require_equal(0, &Vec::from_iter(terms.iter().filter_map(Value::number)), 1e-9);
        opened.closed()
    }

    /// Allows only plays whose cells come after these, in the order of a dictionary.
    pub fn require_after(&mut self, earlier: &[f64], allowance: f64) {
        let cells = self.cells.clone();
        self.write(|writer| {
            let mut is_after = Operand::ZERO;
            for (&cell, &earlier) in cells.iter().zip(earlier).rev() {
                let [at_least, at_most] = at_least_and_at_most(writer, cell, earlier, allowance);
                let (above, by_later_cells) =
                    (writer.op(Op::Equal, at_most, 0), writer.op(Op::Min, at_least, is_after));
                is_after = writer.op(Op::Max, above, by_later_cells);
            }
            writer.require(is_after);
        });
    }

    pub fn closed(self) -> Program {
        let Opened { mut program, terms, .. } = self;
        program.goal.terms = terms.iter().map(|term| term.kind(&program.slots)).collect();
        program.body.extend(terms.iter().zip(0..).map(|(&value, term)| Stmt::Score { term, value }));
        let shown = terms
            .iter()
            .zip(&program.goal.terms)
            .map(|(&term, kind)| Shown::Scalar(term, if *kind == Kind::Real { Type::Real } else { Type::Whole }));
        // The last such event is the one that counts.
        program.events.push(Event::Terms(shown.collect()));
        program.body.push(Stmt::Emit(EventId(program.events.len() as u32 - 1)));
        program
    }

    fn write<T>(&mut self, write: impl FnOnce(&mut Writer<'_>) -> T) -> T {
        let mut writer = Writer::new(&mut self.program);
        let result = write(&mut writer);
        writer.program.body.append(&mut writer.out);
        result
    }
}

pub(super) fn at_least_and_at_most(writer: &mut Writer<'_>, cell: Operand, value: f64, allowance: f64) -> [Operand; 2] {
    if cell.kind(&writer.program.slots) == Kind::Whole {
        return [writer.op(Op::AtMost, value.ceil() as i64, cell), writer.op(Op::AtMost, cell, value.floor() as i64)];
    }
    let reach = (allowance * value.abs()).max(minmaxer_game::LEAST_ALLOWANCE);
    [writer.op(Op::RealAtMost, value - reach, cell), writer.op(Op::RealAtMost, cell, value + reach)]
}

/// Takes the scores out, and gives their values in the order of the terms.
fn taken_scores(program: &mut Program) -> Vec<Operand> {
    let mut values = vec![Operand::ZERO; program.goal.terms.len()];
    visit(&program.body, &mut |stmt| {
        if let Stmt::Score { term, value } = *stmt {
            values[term as usize] = value;
        }
    });
    each_block(&mut program.body, &mut |block: &mut Block| block.retain(|stmt| !matches!(stmt, Stmt::Score { .. })));
    program.goal.terms.clear();
    values
}

/// A puzzle for one player who makes every choice and picks every roll, and must make this measure true. It has the
/// same pauses and branches.
pub(crate) fn any_play(source: &Program, measure: &str) -> Option<Program> {
    let mut opened = Opened::new(source, &[measure])?.without_goal();
    opened.require_equal(0, &[1.0], 0.0);
    let mut program = Program { players: 1, has_secrets: false, ..opened.closed() };
    each_block(&mut program.body, &mut |block| {
        for stmt in block {
            if let Stmt::Pause(pause) = stmt {
                pause.player = Operand::ONE;
            }
        }
    });
    for site in &mut program.sites {
        if let SiteKind::Luck { roll, .. } = &site.kind {
            let phrase = |text: &str| Phrase { text: text.into(), values: Vec::new() };
            let no_option =
                Complaint { span: site.span, message: phrase("a roll has no outcome"), note: None, hint: None };
            site.kind = SiteKind::Choice {
                name: roll.clone(),
                decision: phrase(roll),
                unit: None,
                among: None,
                no_option: Box::new(no_option),
                is_secret: false,
                scope: Vec::new(),
            };
        }
    }
    Some(program)
}
