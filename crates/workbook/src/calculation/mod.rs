//! Works out cells on demand, by Excel's rules. An input may be a number or an open decision.
//!
//! A cell that no input reaches keeps its saved value, so a formula that Minmaxer does not know is in the way only
//! if its result matters and may change.

mod coercing;
mod expressions;
mod foresight;
mod keys;
mod operators;
mod ranges;
mod states;
pub(crate) mod steps;
mod trouble;

use std::collections::BTreeSet;
use std::rc::Rc;

use hashbrown::HashMap;

pub(crate) use self::coercing::Faults;
pub(crate) use self::expressions::Mode;
pub(crate) use self::keys::Hits;
pub(crate) use self::ranges::{Got, Grid};
use self::states::{State, States};
pub(crate) use self::trouble::{Cause, Flow, Stop, Trouble};
use crate::address::Cell;
use crate::book::{Book, Entry, Formula};
use crate::formula::{Expression, stretches};
use crate::graph::Graph;
use crate::value::{BLANK, Plain, Value};

/// Past this many levels of formulas and their parts, the cell at hand is worked out first, from a fresh stack.
const DEEPEST: usize = 300;

pub(crate) struct Calculation<'b> {
    pub book: &'b Book,
    pub graph: Graph,
    /// The formula cells that an input reached, each after those that it reads.
    pub changed: Vec<(Cell, Value)>,
    /// Those that could not be worked out, and whose saved value was used although the book is stale.
    pub doubted: Vec<Rc<Trouble>>,
    /// If it is there, it gathers the cells without a formula that are read.
    pub constants: Option<BTreeSet<Cell>>,
    /// Holds every cell that an input may reach.
    reached: &'b BTreeSet<Cell>,
    states: States,
    indexes: keys::Indexes,
    /// For each sheet, how many rows and columns hold anything.
    extents: Vec<(u32, u32)>,
    pub frame: Frame,
    depth: usize,
    steps: u64,
}

/// The formula that is being worked out.
#[derive(Default)]
pub(crate) struct Frame {
    pub cell: Cell,
    origin: Cell,
    /// The rows and columns of an array formula.
    pub array: Option<(u32, u32)>,
    is_reached: bool,
    faults: Faults,
    /// What `LET` and `LAMBDA` have named.
    pub locals: Vec<(String, Got)>,
    /// How many names are being written out.
    names: usize,
    /// Of the names that have been met, by their formula and whether places matter. `None` while one is written out.
    meanings: HashMap<(*const Expression, bool), Option<Got>>,
}

impl<'b> Calculation<'b> {
    pub fn new(book: &'b Book, reached: &'b BTreeSet<Cell>) -> Self {
        let mut extents = vec![(1, 1); book.sheets.len()];
        for cell in book.cells.keys().chain(reached) {
            let (rows, columns) = &mut extents[cell.sheet as usize];
            (*rows, *columns) = ((cell.row + 1).max(*rows), (cell.column + 1).max(*columns));
        }
        let (graph, states, frame) = Default::default();
        let (changed, doubted, indexes) = Default::default();
        Calculation {
            book,
            graph,
            changed,
            doubted,
            constants: None,
            reached,
            states,
            indexes,
            extents,
            frame,
            depth: 0,
            steps: 0,
        }
    }

    /// Before anything is worked out.
    pub fn input(&mut self, cell: Cell, value: Value) {
        self.states.replace(cell, Some(State::Unread(value)));
    }

    pub fn has_read(&self, input: Cell) -> bool {
        matches!(self.states.get(input), Some(State::Done(..)))
    }

    pub fn value(&mut self, cell: Cell) -> Result<Value, Rc<Trouble>> {
        self.on_sheet(cell.sheet, |calculation| calculation.cell(cell))
    }

    /// Does work that stands in no cell. It is begun again whenever it goes too deep.
    pub fn on_sheet<T>(&mut self, sheet: u32, work: impl Fn(&mut Self) -> Flow<T>) -> Result<T, Rc<Trouble>> {
        let mut waiting: Vec<Cell> = Vec::new();
        loop {
            let cell = Cell { sheet, ..Cell::default() };
            (self.frame, self.depth) = (Frame { cell, origin: cell, ..Frame::default() }, 0);
            let stop = match waiting.pop() {
                None => match work(self) {
                    Ok(result) => return Ok(result),
                    Err(stop) => stop,
                },
                Some(cell) => match self.work_out(cell) {
                    Err(deep @ Stop::Deep(_)) => {
                        self.states.replace(cell, Some(State::UnderWay(false)));
                        waiting.push(cell);
                        deep
                    }
                    // Whatever reads this cell will meet its trouble.
                    _ => continue,
                },
            };
            match stop {
                Stop::Deep(cell) => waiting.push(cell),
                Stop::Here(cause) => return Err(Rc::new(Trouble { cell: None, cause })),
                Stop::Earlier(trouble) => return Err(trouble),
            }
        }
    }

    #[inline(always)]
    pub fn cell(&mut self, cell: Cell) -> Flow<Value> {
        // The limit is tested at the next page, if not before.
        self.owe(steps::READ);
        let Some((value, is_reached)) = self.states.at_hand(cell) else {
            self.spend(steps::SEARCHED)?;
            return self.sought(cell);
        };
        self.frame.is_reached |= is_reached;
        Ok(value.clone())
    }

    /// The quick way to read a cell, if it is at hand and holds a known number.
    #[inline(always)]
    pub fn number_at_hand(&mut self, cell: Cell) -> Option<f64> {
        let (value, is_reached) = self.states.at_hand(cell)?;
        let number = value.known_number()?;
        self.frame.is_reached |= is_reached;
        self.owe(1);
        Some(number)
    }

    /// Nearly all reads are of cells that are done and at hand. This is for the others.
    fn sought(&mut self, cell: Cell) -> Flow<Value> {
        let book = self.book;
        let saved = |entry: Option<&Entry>| entry.and_then(|entry| entry.saved.clone()).map_or(BLANK, Value::from);
        let Some(state) = self.states.get_mut(cell) else {
            match book.cells.get(&cell) {
                None => {
                    self.owe(steps::INDEXED);
                    self.states.note_empty(cell);
                }
                Some(entry) if !self.is_due(cell, entry) => {
                    self.constants.iter_mut().for_each(|constants| _ = constants.insert(cell));
                    self.states.replace(cell, Some(State::Done(saved(Some(entry)), false)));
                }
                Some(_) if self.depth > DEEPEST => return Err(Stop::Deep(cell)),
                Some(_) => self.work_out(cell)?,
            }
            return self.sought(cell);
        };
        let (value, is_reached) = match state {
            State::UnderWay(is_circular) => {
                *is_circular = true;
                (saved(book.cells.get(&cell)), false)
            }
            State::Unread(value) => {
                let value = value.clone();
                *state = State::Done(value.clone(), true);
                (value, true)
            }
            State::Done(value, is_reached) => (value.clone(), *is_reached),
            State::Filled(grid, is_reached) => (shown(&mut self.graph, grid.at(0, 0)), *is_reached),
            State::Failed(trouble) => return Err(Stop::Earlier(trouble.clone())),
        };
        self.frame.is_reached |= is_reached;
        Ok(value)
    }

    /// Whether the cell has a formula whose saved value will not do.
    fn is_due(&self, cell: Cell, entry: &Entry) -> bool {
        entry.formula.is_some() && (entry.saved.is_none() || self.book.is_stale || self.reached.contains(&cell))
    }

    /// Leaves the cell done or failed, unless the stack is too deep.
    fn work_out(&mut self, cell: Cell) -> Flow<()> {
        let entry = &self.book.cells[&cell];
        let formula = entry.formula.as_deref().expect("only formulas are worked out");
        let was_asked_for =
            matches!(self.states.replace(cell, Some(State::UnderWay(false))), Some(State::UnderWay(true)));
        let array = formula.array.map(|area| (area.rows, area.columns));
        let outer =
            std::mem::replace(&mut self.frame, Frame { cell, origin: formula.origin, array, ..Frame::default() });
        let depth = self.depth;
        self.depth += 1;
        let mut result = self.formula(formula, cell).and_then(|grid| self.spend(0).map(|()| grid));
        if matches!(result, Err(Stop::Here(_))) && !self.frame.is_reached {
            (self.depth, self.frame.origin) = (depth + 1, formula.origin);
            result = self.read_all(&formula.expression).and(result);
        }
        let is_reached = std::mem::replace(&mut self.frame, outer).is_reached;
        self.depth = depth;
        let is_circular = matches!(self.states.replace(cell, None), Some(State::UnderWay(true))) || was_asked_for;
        let saved = entry.saved.clone().filter(|_| !is_reached).map(|saved| State::Done(saved.into(), false));
        let state = match result.and_then(|grid| if is_circular { Err(Cause::Circular.into()) } else { Ok(grid) }) {
            Err(deep @ Stop::Deep(_)) => return Err(deep),
            Err(Stop::Earlier(trouble)) => State::Failed(trouble),
            Err(Stop::Here(cause)) => {
                let (is_forgiven, trouble) = (!cause.is_limit(), Rc::new(Trouble { cell: Some(cell), cause }));
                let saved = saved.filter(|_| is_forgiven);
                self.doubted.extend((saved.is_some() && self.book.is_stale).then(|| trouble.clone()));
                saved.unwrap_or(State::Failed(trouble))
            }
            Ok(grid) => {
                let value = shown(&mut self.graph, grid.at(0, 0));
                self.changed.extend(is_reached.then(|| (cell, value.clone())));
                let fills = array.is_some() && cell == formula.origin;
                let own = if fills { State::Filled(grid, is_reached) } else { State::Done(value, is_reached) };
                saved.filter(|_| !self.book.is_stale).unwrap_or(own)
            }
        };
        self.states.replace(cell, Some(state));
        Ok(())
    }

    /// The cell's own value comes first in the grid.
    fn formula(&mut self, formula: &'b Formula, cell: Cell) -> Flow<Rc<Grid>> {
        let value = match formula.array {
            None => {
                let got = self.evaluate(&formula.expression, Mode::default())?;
                self.one(got)?
            }
            Some(area) if cell == formula.origin => {
                let got = self.evaluate(&formula.expression, Mode::ARRAYS)?;
                if formula.spills && !got.fills((area.rows, area.columns)) {
                    return Err(Cause::Resized.into());
                }
                return self.grid(&got);
            }
            Some(area) => {
                self.cell(formula.origin)?;
                match self.states.get(formula.origin) {
                    Some(State::Filled(grid, _)) => {
                        grid.spread(cell.row - area.first.row, cell.column - area.first.column)
                    }
                    Some(State::UnderWay(_)) | None | Some(State::Done(_, false))
                        if self.book.saved(cell).is_some() =>
                    {
                        self.book.saved(cell).cloned().map_or(BLANK, Value::from)
                    }
                    _ => return Err(Cause::Unsupported("an array formula of which a part was replaced".into()).into()),
                }
            }
        };
        Ok(Rc::new(Grid::of(value)))
    }

    /// Finds out whether any input reaches a formula that cannot be worked out.
    fn read_all(&mut self, expression: &'b Expression) -> Flow<()> {
        use Expression::*;
        let reads_more =
            |name: &str| stretches(name) || self.book.name(self.frame.cell.sheet, &name.to_lowercase()).is_some();
        if expression.is_roving()
            || matches!(expression, Reference(_) | Stack(_) | Name(..))
            || matches!(expression, Call(name, _) if reads_more(name))
        {
            match self.evaluate(expression, Mode::ARRAYS).and_then(|got| self.each_in(&got, &mut |_, _| {})) {
                Err(Stop::Here(Cause::Link)) => {}
                Err(Stop::Here(_)) => self.frame.is_reached = true,
                other => other?,
            }
        }
        self.frame.is_reached |= matches!(expression, Unsupported(_));
        expression.parts().try_for_each(|part| self.read_all(part))
    }
}

/// A formula that comes to an empty cell shows 0.
fn shown(graph: &mut Graph, value: &Value) -> Value {
    if value.cases().all(|(_, plain)| *plain != Plain::Blank) {
        return value.clone();
    }
    let filled = |plain: &Plain| if *plain == Plain::Blank { 0.0.into() } else { plain.clone().into() };
    graph.one_of(value.cases().map(|(holds, plain)| (holds, filled(plain))).collect())
}
