//! Works out cells on demand, by Excel's rules. An input may be a number or an open decision.
//!
//! A cell that no input reaches keeps its saved value, so a formula that Minmaxer does not know is in the way only
//! if its result matters and may change.

mod coercing;
mod expressions;
mod foresight;
mod operators;
mod ranges;
mod trouble;

use std::collections::BTreeSet;
use std::rc::Rc;

use hashbrown::HashMap;

pub(crate) use self::coercing::Faults;
pub(crate) use self::expressions::Mode;
pub(crate) use self::ranges::{Got, Grid};
pub(crate) use self::trouble::{Cause, Flow, Stop, Trouble};
use crate::address::Cell;
use crate::book::{Book, Entry, Formula};
use crate::formula::{Expression, stretches};
use crate::graph::Graph;
use crate::value::{BLANK, Plain, Value};

/// Past this many levels of formulas and their parts, the cell at hand is worked out first, from a fresh stack.
const DEEPEST: usize = 300;
/// The most values read and worked out, which takes some seconds.
const MOST_WORK: u64 = 200_000_000;
const MOST_NODES: usize = 3_000_000;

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
    states: HashMap<Cell, State>,
    /// For each sheet, how many rows and columns hold anything.
    extents: Vec<(u32, u32)>,
    pub frame: Frame,
    depth: usize,
    work: u64,
}

enum State {
    /// Says whether it has been read.
    Input(Value, bool),
    /// Says whether the cell has been asked for again.
    UnderWay(bool),
    /// With whether an input reached it.
    Done(Value, bool),
    /// The first cell of an array formula.
    Filled(Rc<Grid>, bool),
    Failed(Rc<Trouble>),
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
        let (changed, doubted) = Default::default();
        Calculation {
            book,
            graph,
            changed,
            doubted,
            constants: None,
            reached,
            states,
            extents,
            frame,
            depth: 0,
            work: 0,
        }
    }

    /// Before anything is worked out.
    pub fn input(&mut self, cell: Cell, value: Value) {
        self.states.insert(cell, State::Input(value, false));
    }

    pub fn has_read(&self, input: Cell) -> bool {
        matches!(self.states.get(&input), Some(State::Input(_, true)))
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
                        self.states.insert(cell, State::UnderWay(false));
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

    pub fn cell(&mut self, cell: Cell) -> Flow<Value> {
        self.spend(1)?;
        if let Some(State::Done(value, is_reached)) = self.states.get(&cell) {
            self.frame.is_reached |= is_reached;
            return Ok(value.clone());
        }
        self.first_read(cell)
    }

    /// Nearly all reads are of cells that are done. This is for the others.
    fn first_read(&mut self, cell: Cell) -> Flow<Value> {
        let entry = self.book.cells.get(&cell);
        let saved = || entry.and_then(|entry| entry.saved.clone()).map_or(BLANK, Value::from);
        if !self.states.contains_key(&cell) {
            if entry.is_none_or(|entry| !self.is_due(cell, entry)) {
                if let Some(constants) = self.constants.as_mut().filter(|_| entry.is_some()) {
                    constants.insert(cell);
                }
                self.states.extend(entry.map(|_| (cell, State::Done(saved(), false))));
                return Ok(saved());
            } else if self.depth > DEEPEST {
                return Err(Stop::Deep(cell));
            }
            self.work_out(cell)?;
        }
        let (value, is_reached) = match self.states.get_mut(&cell).expect("it has been worked out") {
            State::UnderWay(is_circular) => {
                *is_circular = true;
                (saved(), false)
            }
            State::Input(value, is_read) => {
                *is_read = true;
                (value.clone(), true)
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
        let was_asked_for = matches!(self.states.insert(cell, State::UnderWay(false)), Some(State::UnderWay(true)));
        let array = formula.array.map(|area| (area.rows, area.columns));
        let outer =
            std::mem::replace(&mut self.frame, Frame { cell, origin: formula.origin, array, ..Frame::default() });
        let depth = self.depth;
        self.depth += 1;
        let mut result = self.formula(formula, cell);
        if matches!(result, Err(Stop::Here(_))) && !self.frame.is_reached {
            (self.depth, self.frame.origin) = (depth + 1, formula.origin);
            result = self.read_all(&formula.expression).and(result);
        }
        let is_reached = std::mem::replace(&mut self.frame, outer).is_reached;
        self.depth = depth;
        let is_circular = matches!(self.states.remove(&cell), Some(State::UnderWay(true))) || was_asked_for;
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
        self.states.insert(cell, state);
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
                match self.states.get(&formula.origin) {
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

    #[inline]
    pub fn spend(&mut self, work: u64) -> Flow<()> {
        self.work = self.work.saturating_add(work);
        if self.work > MOST_WORK {
            Err(Cause::TooMuchWork.into())
        } else if self.graph.nodes.len() > MOST_NODES {
            Err(Cause::TooManyOperations.into())
        } else {
            Ok(())
        }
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
