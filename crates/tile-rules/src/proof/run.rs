//! What a pass does at one cell of a window: which rules match, which comes first, and what it gives.

use std::collections::BTreeMap;
use std::rc::Rc;

use batsat::Lit;
use minmaxer_tiles::table::Rule;

use super::window::{Place, Window};

pub(super) struct Run {
    /// Those that may match, in order.
    rules: Vec<Trial>,
    /// In order, the index of each outcome that those may give, and whether one does.
    pub outcomes: Vec<(usize, Lit)>,
    no: Lit,
}

#[derive(Clone, Copy)]
struct Trial {
    rule: usize,
    matches: Lit,
    blocked: Lit,
}

impl Run {
    pub fn matches(&self, rule: usize) -> Lit {
        self.onward_from(rule).filter(|trial| trial.rule == rule).map_or(self.no, |trial| trial.matches)
    }

    /// Whether an earlier rule has stopped the pass. It has no meaning if neither this rule nor a later one may match.
    pub fn is_blocked(&self, rule: usize) -> Lit {
        self.onward_from(rule).map_or(self.no, |trial| trial.blocked)
    }

    pub fn gives(&self, outcome: usize) -> Lit {
        self.outcomes.binary_search_by_key(&outcome, |pair| pair.0).map_or(self.no, |at| self.outcomes[at].1)
    }

    fn onward_from(&self, rule: usize) -> Option<&Trial> {
        self.rules.get(self.rules.partition_point(|trial| trial.rule < rule))
    }
}

impl Window<'_> {
    pub fn run(&mut self, index: usize, place: Place) -> Rc<Run> {
        if let Some(known) = self.runs.get(&(index, place)) {
            return known.clone();
        }
        let pass = &self.set.table().passes[index];
        let numbers = self.set.rules.compatible(index, place, &self.given);
        let numbers = if self.make_room(numbers.len()) { numbers } else { Vec::new() };
        let (no, mut rules, mut givers) = (!self.circuit.yes, Vec::<Trial>::new(), BTreeMap::<_, Vec<Lit>>::new());
        let mut stopped = no;
        for number in numbers {
            let rule = &pass.rules[number];
            let mut needs = self.all_seen(&rule.tests, place);
            needs.extend(rule.guards.iter().map(|guard| self.guard(guard, anchor(rule, place))));
            let joined =
                rules.last().filter(|last| pass.stacks && rule.joins && pass.rules[last.rule].source == rule.source);
            let (matches, blocked) = (self.circuit.and(needs), joined.map_or(stopped, |last| last.blocked));
            rules.push(Trial { rule: number, matches, blocked });
            let mut stops = vec![stopped];
            for (&choice, is_picked) in rule.choices.iter().zip(self.picks(rule, place)) {
                let gives = self.circuit.and([matches, !blocked, is_picked]);
                givers.entry(usize::from(choice) - 1).or_default().push(gives);
                if !(pass.stacks && pass.outcomes[usize::from(choice) - 1].goes_on) {
                    stops.push(gives);
                }
            }
            stopped = self.circuit.or(stops);
        }
        let outcomes = givers.into_iter().map(|(outcome, givers)| (outcome, self.circuit.or(givers))).collect();
        let run = Rc::new(Run { rules, outcomes, no });
        self.runs.insert((index, place), run.clone());
        run
    }

    /// Whether a later pass removes this pass's tiles from a cell of the map.
    pub fn is_replaced(&mut self, pass: usize, place: Place) -> Lit {
        let table = self.set.table();
        let mut replacing = Vec::new();
        for over in table.passes_over(pass) {
            let run = self.run(over, place);
            let outcomes = run.outcomes.iter().filter(|&&(outcome, _)| table.passes[over].outcomes[outcome].replaces);
            replacing.extend(outcomes.map(|&(_, gives)| gives));
        }
        self.circuit.or(replacing)
    }
}

pub(super) fn anchor(rule: &Rule, (x, y): Place) -> Place {
    (x + rule.anchor.0, y + rule.anchor.1)
}
