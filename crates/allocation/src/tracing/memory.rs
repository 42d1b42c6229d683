//! What each cell holds on one way through the program. Copies share whatever neither has changed.

use std::rc::Rc;

use minmaxer_ir::Kind;

use crate::formula::Id;

const PAGE: usize = 64;

/// A number means the same in either form, whatever the kind of its slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cell {
    Whole(i64),
    Real(f64),
    Node(Id),
    /// Left by an earlier round of a loop that is run only once.
    Unknown,
}

impl Cell {
    pub fn from_bits(bits: i64, kind: Kind) -> Cell {
        match kind {
            Kind::Whole => Cell::Whole(bits),
            Kind::Real => Cell::Real(f64::from_bits(bits as u64)),
        }
    }

    /// What the interpreter would hold, if no choice changes that.
    pub fn bits(self, kind: Kind) -> Option<i64> {
        match (self, kind) {
            (Cell::Whole(whole), Kind::Whole) => Some(whole),
            (Cell::Whole(whole), Kind::Real) => Some((whole as f64).to_bits() as i64),
            (Cell::Real(real), Kind::Whole) => Some(real as i64),
            (Cell::Real(real), Kind::Real) => Some(real.to_bits() as i64),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub(super) struct Memory {
    pages: Vec<Rc<[Cell; PAGE]>>,
}

impl Memory {
    pub fn new(cells: usize) -> Memory {
        let blank = Rc::new([Cell::Whole(0); PAGE]);
        Memory { pages: (0..cells.div_ceil(PAGE)).map(|_| Rc::clone(&blank)).collect() }
    }

    pub fn get(&self, place: usize) -> Cell {
        self.pages[place / PAGE][place % PAGE]
    }

    pub fn set(&mut self, place: usize, cell: Cell) {
        Rc::make_mut(&mut self.pages[place / PAGE])[place % PAGE] = cell;
    }

    /// Settles each cell in which the two differ. Returns how much had to be compared.
    pub fn join(&mut self, other: &Memory, mut settle: impl FnMut(Cell, Cell) -> Cell) -> usize {
        let mut compared = self.pages.len();
        for (own, others) in self.pages.iter_mut().zip(&other.pages).filter(|(own, others)| !Rc::ptr_eq(own, others)) {
            compared += PAGE;
            for (own, &others) in
                Rc::make_mut(own).iter_mut().zip(others.iter()).filter(|(own, others)| *own != *others)
            {
                *own = settle(*own, others);
            }
        }
        compared
    }
}
