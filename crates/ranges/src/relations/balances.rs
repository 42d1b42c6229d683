//! A stock that grows at a rate as a clock runs has a *balance*, `stock - rate * clock`, which waiting does not change.
//!
//! Ranges of the stock and the clock alone would pair the earliest time with the stock of the latest. With the balance
//! as a cell of its own, a box knows that it cannot have paid a price before it has earned that much.

use std::collections::{BTreeMap, BTreeSet};

use minmaxer_game::{Between, Cell, Role, Site};
use minmaxer_ir::Op;

use super::formula::{Formula, difference, other_factor, product, sum};
use super::polynomial::{Polynomial, Symbol};
use super::stretches::Stretch;
use super::{Note, Notes, add_register};
use crate::code::{Code, Instruction, Register, State};

const MOST_BALANCES: usize = 4;

pub struct Balance {
    stock: Register,
    clock: Register,
    rate: Formula,
    /// The registers of the balance, and of the rate that it was last worked out for.
    own: Register,
    own_rate: Register,
    /// Where a site holds all of it: the stock, the clock and the rate, with the places of cells for registers.
    at_sites: BTreeMap<Site, (usize, usize, Formula)>,
}

/// What some writes have done to a balance.
pub struct Change {
    /// At the rate from before them. `None` if that is not known.
    added: Option<Formula>,
    has_new_rate: bool,
}

/// The rate is a polynomial in the `Start` of cells.
struct Growth {
    stock: Register,
    clock: Register,
    rate: Polynomial,
}

/// Finds the balances, gives each a cell at the sites that can have one, and notes all that changes them.
pub(super) fn keep(code: &mut Code, stretches: &[Stretch], notes: &mut Notes) -> Vec<Balance> {
    let mut balances: Vec<Balance> = Vec::new();
    for growth in Vec::from_iter(stretches.iter().flat_map(|stretch| growths(code, stretch))) {
        let is_new = balances.len() < MOST_BALANCES && balances.iter().all(|own| own.stock != growth.stock);
        let Some(balance) = is_new.then(|| Balance::new(code, &growth)).flatten() else { continue };
        for stretch in stretches {
            let changes = growth.changes(stretch).into_iter();
            notes
                .extend(changes.map(|(place, own)| (stretch.writes[place].address, Note::Change(balances.len(), own))));
        }
        balances.push(balance);
    }
    balances
}

/// The clocks that balances would have.
pub(super) fn clocks(code: &Code, stretches: &[Stretch]) -> BTreeSet<Register> {
    stretches.iter().flat_map(|stretch| growths(code, stretch)).map(|growth| growth.clock).collect()
}

/// Each stock that gains in a stretch by a multiple of the time that passes there.
fn growths(code: &Code, stretch: &Stretch) -> Vec<Growth> {
    let cells =
        || code.sites.iter().flat_map(|site| site.registers.iter().zip(&site.cells)).filter(|cell| !cell.1.is_real);
    let changed = |is_wanted: bool| {
        let is_amount = |role| matches!(role, Role::Amount { is_more_better, .. } if is_more_better == is_wanted);
        let amounts = BTreeSet::from_iter(cells().filter(|cell| is_amount(cell.1.role)).map(|cell| *cell.0));
        let written = amounts.into_iter().filter(|&own| stretch.writes.iter().any(|write| write.to == own));
        Vec::from_iter(
            written
                .filter_map(|own| Some((own, stretch.value(own, stretch.writes.len()).minus(&stretch.value(own, 0))?))),
        )
    };
    let growth = |(stock, gained): &(Register, Polynomial), (clock, passed): &(Register, Polynomial)| {
        let (time, _) = passed.terms().find(|term| term.0.len() == 1 && term.1 == 1)?;
        let rate = gained.split(time[0]).0;
        let is_cell =
            |symbol| cells().any(|cell| symbol == Symbol::Start(*cell.0) && ![stock, clock].contains(&cell.0));
        let fits = rate.size() > 0
            && rate.symbols().all(is_cell)
            && gained.minus(&rate.times(passed)?)?.size() < gained.size();
        fits.then_some(Growth { stock: *stock, clock: *clock, rate })
    };
    let (stocks, clocks) = (changed(true), changed(false));
    stocks.iter().filter_map(|stock| clocks.iter().find_map(|clock| growth(stock, clock))).collect()
}

impl Growth {
    /// Each with the place of the write after which it is made. They cover every write to the balance's cells.
    fn changes(&self, stretch: &Stretch) -> Vec<(usize, Change)> {
        let is_in_rate = |own: Register| self.rate.symbols().any(|symbol| symbol == Symbol::Start(own));
        let moves = |place: &usize| [self.stock, self.clock].contains(&stretch.writes[*place].to);
        let writes = stretch.writes.len();
        // An instruction may write a whole row.
        let last_of = |place: usize| {
            place
                + stretch.writes[place + 1..]
                    .iter()
                    .take_while(|own| own.address == stretch.writes[place].address)
                    .count()
        };
        // What a test has found out about the stock must reach the clock before ways are joined.
        let tests = |place: usize| {
            let operands = [Op::Less, Op::AtMost].map(|op| stretch.result_of(op, &stretch.writes[place].value));
            operands.iter().flatten().flatten().any(|&own| *own == stretch.value(self.stock, place))
        };
        let (mut changes, mut next) = (Vec::new(), 0);
        while let Some(first) =
            (next..writes).find(|place| moves(place) || is_in_rate(stretch.writes[*place].to) || tests(*place))
        {
            let size = |first, last| self.added(stretch, first, last).map(|added| added.size());
            let own = last_of(first);
            // The two halves of a wait cancel only if they are taken together.
            let cancels = |&last: &usize| {
                size(first, last)
                    .zip(size(first, own))
                    .zip(size(own + 1, last))
                    .is_some_and(|((both, a), b)| both < a + b)
            };
            let last = (own + 1..writes).find(moves).map(last_of).filter(cancels).unwrap_or(own);
            let added = self.added(stretch, first, last).and_then(|added| stretch.formula(&added, last + 1));
            let has_new_rate = stretch.writes[first..=last].iter().any(|write| is_in_rate(write.to));
            changes.push((last, Change { added, has_new_rate }));
            next = last + 1;
        }
        changes
    }

    /// What the writes from one place to another add to the balance, at the rate from before them.
    fn added(&self, stretch: &Stretch, first: usize, last: usize) -> Option<Polynomial> {
        let mut rate = Polynomial::default();
        for (factors, coefficient) in self.rate.terms() {
            let term = factors.iter().try_fold(Polynomial::from(coefficient), |term, &symbol| {
                term.times(&stretch.value(register_of(symbol)?, first))
            });
            rate = rate.plus(&term?)?;
        }
        let change = |own| stretch.value(own, last + 1).minus(&stretch.value(own, first));
        change(self.stock)?.minus(&rate.times(&change(self.clock)?)?)
    }
}

fn register_of(symbol: Symbol) -> Option<Register> {
    if let Symbol::Start(register) = symbol { Some(register) } else { None }
}

impl Balance {
    fn new(code: &mut Code, &Growth { stock, clock, ref rate }: &Growth) -> Option<Balance> {
        let at_sites = (0..).map(Site).zip(&code.sites).filter_map(|(number, site)| {
            let place = |register: Register| site.registers.iter().position(|&own| own == register);
            let rate = Formula::new(rate, |symbol| Some(Register(place(register_of(symbol)?)? as u32)))?;
            Some((number, (place(stock)?, place(clock)?, rate)))
        });
        let (at_sites, rate) = (BTreeMap::from_iter(at_sites), Formula::new(rate, register_of)?);
        // A choice writes its register between two stretches, where no note would see it.
        let is_chosen = |own| {
            code.instructions.iter().any(|offer| matches!(*offer, Instruction::Offer { into, .. } if into == own))
        };
        if at_sites.is_empty() || rate.registers().chain([stock, clock]).any(is_chosen) {
            return None;
        }
        let [own, own_rate] = [(); 2].map(|()| add_register(code, Between::ANY, false));
        for (site, (stock, _, rate)) in &at_sites {
            let site = &mut code.sites[site.0 as usize];
            let role = Role::Amount { is_more_better: true, is_zero_apart: false };
            site.cells[*stock].role = role;
            rate.registers().for_each(|place| site.cells[place.0 as usize].role = Role::Kind);
            site.cells.push(Cell {
                is_real: false,
                is_derived: true,
                is_in_total: false,
                limits: Between::ANY,
                lean: None,
                role,
            });
            site.registers.push(own);
            site.stocks.push(*stock);
        }
        Some(Balance { stock, clock, rate, own, own_rate, at_sites })
    }

    pub fn complete(&self, site: Site, ranges: &mut Vec<Between>) {
        if let Some((stock, clock, rate)) = self.at_sites.get(&site) {
            ranges.push(difference(ranges[*stock], product(rate.range(ranges), ranges[*clock])));
        }
    }

    pub fn open(&self, state: &mut State) -> bool {
        state[self.own_rate] = self.rate.range(&state.ranges);
        self.narrow(state)
    }

    pub fn apply(&self, change: &Change, state: &mut State) -> bool {
        let added = change.added.as_ref().map_or(Between::ANY, |added| added.range(&state.ranges));
        state[self.own] = sum(state[self.own], added);
        if change.has_new_rate {
            let rate = self.rate.range(&state.ranges);
            let rise = difference(rate, std::mem::replace(&mut state[self.own_rate], rate));
            state[self.own] = difference(state[self.own], product(rise, state[self.clock]));
        }
        self.narrow(state)
    }

    pub fn reads(&self, change: &Change) -> Vec<Register> {
        let others = change.added.iter().chain([&self.rate]).flat_map(Formula::registers);
        others.chain([self.stock, self.clock, self.own, self.own_rate]).collect()
    }

    /// Narrows each of the clock, the stock and the balance by the other two.
    fn narrow(&self, state: &mut State) -> bool {
        let rate = state[self.own_rate];
        let mut narrow = |register: Register, range: &dyn Fn(&State) -> Between| {
            state[register] = state[register].meet(range(state));
            !state[register].is_empty()
        };
        let grown = |state: &State| product(rate, state[self.clock]);
        (rate.0 < 1
            || rate.1 == i64::MAX
            || narrow(self.clock, &|state| other_factor(difference(state[self.stock], state[self.own]), rate)))
            && narrow(self.stock, &|state| sum(state[self.own], grown(state)))
            && narrow(self.own, &|state| difference(state[self.stock], grown(state)))
    }
}
