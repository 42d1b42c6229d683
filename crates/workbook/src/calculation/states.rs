//! How far each cell has been worked out, kept so that reading down a range takes no search.

use std::rc::Rc;

use hashbrown::HashMap;

use super::{Grid, Trouble};
use crate::address::Cell;
use crate::value::{BLANK, Value};

/// The rows of one column that are found together.
const PAGE: u32 = 32;
/// So many columns side by side each remember their latest page.
const REMEMBERED: usize = 256;

/// The places that cells share: those that have not been read, and those that are not in the book.
const NONE: u32 = 0;
const EMPTY: u32 = 1;

pub(super) enum State {
    /// An input, until it is read.
    Unread(Value),
    /// Says whether the cell has been asked for again.
    UnderWay(bool),
    /// With whether an input reached it. It never changes again.
    Done(Value, bool),
    /// The first cell of an array formula.
    Filled(Rc<Grid>, bool),
    Failed(Rc<Trouble>),
}

pub(super) struct States {
    /// It starts with [`NONE`] and [`EMPTY`], which never change.
    all: Vec<Option<State>>,
    /// For each row, its place in `all`.
    pages: Vec<[u32; PAGE as usize]>,
    /// By the page's first cell.
    page_numbers: HashMap<Cell, u32>,
    latest: Box<[Option<(Cell, u32)>; REMEMBERED]>,
}

impl Default for States {
    fn default() -> Self {
        let (all, latest) = (vec![None, Some(State::Done(BLANK, false))], Box::new([None; REMEMBERED]));
        States { all, pages: Vec::new(), page_numbers: HashMap::new(), latest }
    }
}

impl States {
    /// The value of a cell that is done, and whether an input reached it, if its page is at hand.
    #[inline(always)]
    pub fn at_hand(&self, cell: Cell) -> Option<(&Value, bool)> {
        let (_, page) = self.latest[turn(cell)].filter(|(first, _)| *first == first_of_page(cell))?;
        match self.on_page(page, cell) {
            Some(State::Done(value, is_reached)) => Some((value, *is_reached)),
            _ => None,
        }
    }

    pub fn get(&self, cell: Cell) -> Option<&State> {
        self.on_page(*self.page_numbers.get(&first_of_page(cell))?, cell)
    }

    /// Also keeps the cell's page at hand.
    pub fn get_mut(&mut self, cell: Cell) -> Option<&mut State> {
        let page = *self.page_numbers.get(&first_of_page(cell))?;
        self.latest[turn(cell)] = Some((first_of_page(cell), page));
        self.all[self.pages[page as usize][(cell.row % PAGE) as usize] as usize].as_mut()
    }

    /// Gives the state that the cell had.
    pub fn replace(&mut self, cell: Cell, state: Option<State>) -> Option<State> {
        let fresh = self.all.len() as u32;
        match self.place(cell) {
            place @ &mut (NONE | EMPTY) => {
                *place = fresh;
                self.all.push(state);
                None
            }
            &mut place => std::mem::replace(&mut self.all[place as usize], state),
        }
    }

    pub fn note_empty(&mut self, cell: Cell) {
        *self.place(cell) = EMPTY;
    }

    fn place(&mut self, cell: Cell) -> &mut u32 {
        let page = *self.page_numbers.entry(first_of_page(cell)).or_insert_with(|| {
            self.pages.push([NONE; PAGE as usize]);
            self.pages.len() as u32 - 1
        });
        &mut self.pages[page as usize][(cell.row % PAGE) as usize]
    }

    #[inline]
    fn on_page(&self, page: u32, cell: Cell) -> Option<&State> {
        self.all[self.pages[page as usize][(cell.row % PAGE) as usize] as usize].as_ref()
    }
}

fn first_of_page(cell: Cell) -> Cell {
    Cell { row: cell.row - cell.row % PAGE, ..cell }
}

/// The same column of two sheets is often read in step.
fn turn(cell: Cell) -> usize {
    (cell.column as usize + 37 * cell.sheet as usize) % REMEMBERED
}
