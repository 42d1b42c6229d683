//! Gates over a SAT solver (Tseitin's encoding), with constants folded and equal gates shared.

use std::cell::Cell;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use hashbrown::HashMap;

pub(super) struct Circuit {
    solver: Solver<Budget>,
    gates: HashMap<Vec<Lit>, Lit>,
    /// For each variable, its truth when every input has its likely one.
    likely: Vec<bool>,
    pub yes: Lit,
}

/// Counts conflicts rather than time, so that every machine gives up at the same point.
struct Budget(Cell<u64>);

impl Callbacks for Budget {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.0.set(self.0.get().saturating_sub(1));
        }
    }

    fn stop(&self) -> bool {
        self.0.get() == 0
    }
}

impl Circuit {
    pub fn new() -> Circuit {
        let mut solver = Solver::new(SolverOpts::default(), Budget(Cell::new(1)));
        let yes = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![yes]);
        Circuit { solver, gates: HashMap::new(), likely: vec![true], yes }
    }

    pub fn variables(&self) -> usize {
        self.likely.len()
    }

    pub fn constant(&self, truth: bool) -> Lit {
        if truth { self.yes } else { !self.yes }
    }

    /// A free truth. The solver tries `likely` first, which keeps the maps that it finds plain.
    pub fn input(&mut self, likely: bool) -> Lit {
        self.likely.push(likely);
        Lit::new(self.solver.new_var(lbool::new(likely), true), true)
    }

    /// As many inputs, of which at most one holds.
    pub fn at_most_one(&mut self, count: usize) -> Vec<Lit> {
        let inputs: Vec<Lit> = (0..count).map(|_| self.input(false)).collect();
        let mut earlier = !self.yes;
        for (index, &input) in inputs.iter().enumerate() {
            self.require([!earlier, !input]);
            if index + 1 < count {
                earlier = self.or([earlier, input]);
            }
        }
        inputs
    }

    pub fn exactly_one(&mut self, count: usize) -> Vec<Lit> {
        let rest = self.at_most_one(count - 1);
        std::iter::once(!self.or(rest.iter().copied())).chain(rest).collect()
    }

    /// One of these must hold.
    pub fn require(&mut self, any: impl IntoIterator<Item = Lit>) {
        self.solver.add_clause_reuse(&mut any.into_iter().collect());
    }

    pub fn and(&mut self, all: impl IntoIterator<Item = Lit>) -> Lit {
        let mut all: Vec<Lit> = all.into_iter().filter(|&each| each != self.yes).collect();
        all.sort_unstable();
        all.dedup();
        if all.contains(&!self.yes) || all.windows(2).any(|pair| pair[0] == !pair[1]) {
            return !self.yes;
        }
        match (&all[..], self.gates.get(&all)) {
            ([], _) => return self.yes,
            (&[known], _) | (_, Some(&known)) => return known,
            _ => {}
        }
        // A guess about a gate must agree with the guesses about its inputs, or it would paint cells for no reason.
        let gate = self.input(all.iter().all(|each| self.likely[each.var().idx() as usize] == each.sign()));
        all.iter().for_each(|&each| self.require([!gate, each]));
        self.require(all.iter().map(|&each| !each).chain([gate]));
        self.gates.insert(all, gate);
        gate
    }

    pub fn or(&mut self, any: impl IntoIterator<Item = Lit>) -> Lit {
        !self.and(any.into_iter().map(|each| !each))
    }

    pub fn choose(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        if otherwise == self.yes {
            return self.or([!condition, then]);
        }
        let branches = [self.and([condition, then]), self.and([!condition, otherwise])];
        self.or(branches)
    }

    /// Whether all of these can hold together, or `None` if `conflicts` ran out first. Takes away those that it used.
    pub fn solve(&mut self, all: &[Lit], conflicts: &mut u64) -> Option<bool> {
        self.solver.cb().0.set(*conflicts);
        let answer = self.solver.solve_limited(all);
        *conflicts = self.solver.cb().0.get();
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    /// In the latest solution.
    pub fn holds(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }
}
