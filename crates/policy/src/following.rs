//! The policy that is handed out. It looks up what was solved, and falls back on rollouts for the rest.

use std::sync::Mutex;

use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Policy, Shape};

use crate::graph::{DEAD_END, END, Graph};
use crate::regions::Sweep;
use crate::rollouts;
use crate::rules::{Mover, Rules};
use crate::table::Word;
use crate::values::Values;
use crate::worth::Worth;

/// For the sweeps of regions that play has been in lately.
pub const CACHE_BYTES: usize = 32 << 20;

/// Its positions are the game's, padded to whole words, and one more word that says who is to move.
pub struct Following<'g> {
    rules: Rules<'g>,
    shape: Shape,
    seed: u64,
    solved: Option<Solved<'g>>,
}

struct Solved<'g> {
    graph: Graph<'g>,
    values: Values,
    /// Each holds an entry, a side and their sweep.
    sweeps: Vec<Mutex<Option<(u32, usize, Sweep)>>>,
}

impl<'g> Following<'g> {
    pub fn unsolved(rules: Rules<'g>, seed: u64) -> Self {
        let mut shape = rules.shape.clone().with_size(8 * (rules.words + 1));
        // What a policy chooses may depend on any byte.
        shape.sites.iter_mut().for_each(|site| site.carried.clear());
        Following { rules, shape, seed, solved: None }
    }

    pub fn new(graph: Graph<'g>, values: Values, seed: u64, cache_bytes: usize) -> Self {
        let rules = graph.rules;
        let sweep_bytes = 128 + graph.regions.largest_template() * (4 + size_of::<Worth>() * rules.terms);
        let count =
            if graph.regions.are_used() { (cache_bytes / sweep_bytes).clamp(1, 2 * graph.nodes.len()) } else { 0 };
        let sweeps = (0..count).map(|_| Mutex::new(None)).collect();
        let solved = (!values.sides.is_empty()).then_some(Solved { graph, values, sweeps });
        Following { solved, ..Following::unsolved(rules, seed) }
    }

    /// The game's position, and who is to move unless it is luck.
    #[inline]
    fn split<'a>(&self, at: &'a [u8]) -> Result<(&'a [Word], Option<Mover>), Fault> {
        match at.as_chunks().0.split_last() {
            Some((last, position)) if at.len() == self.shape.size => {
                Ok((position, [None, Some(Mover::First), Some(Mover::Second)][usize::from(last[0].min(2))]))
            }
            _ => Err(Fault::Foreign),
        }
    }

    #[inline]
    fn play_on(&self, at: &mut [u8], play: impl FnOnce(&mut [u8]) -> Result<Pause, Fault>) -> Result<Pause, Fault> {
        self.split(at)?;
        let pause = play(&mut at[..self.rules.shape.size])?;
        at[8 * self.rules.words] = match Mover::at(pause) {
            Some((Mover::First, _)) => 1,
            Some((Mover::Second, _)) => 2,
            _ => 0,
        };
        Ok(pause)
    }
}

impl Game for Following<'_> {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn start(&self, at: &mut [u8], gains: &mut [f64]) -> Result<Pause, Fault> {
        at.fill(0);
        self.play_on(at, |at| self.rules.game.start(at, gains))
    }

    fn branches(&self, at: &[u8], out: &mut Branches) -> Result<(), Fault> {
        let (at, chooser) = self.split(at)?;
        self.rules.branches(at, out)?;
        if let Some(chooser) = chooser.filter(|_| out.count() > 1) {
            let option = match self.solved.as_ref().and_then(|solved| solved.choice(at, chooser)) {
                Some(index) => out.get(u64::from(index)),
                None => rollouts::choose(self.rules, at, chooser, out, self.seed),
            };
            out.clear();
            out.push(option, 1.0);
        }
        Ok(())
    }

    fn step(&self, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
        self.play_on(at, |at| self.rules.game.step(at, branch, gains))
    }
}

impl Policy for Following<'_> {
    /// Of a span too wide to list, or an interval, it gives the ends and the option that it takes.
    fn worth(&self, whole: &[u8]) -> Result<Vec<(Branch, Option<Vec<f64>>)>, Fault> {
        let (rules, at, mut branches) = (self.rules, self.split(whole)?.0, Branches::default());
        rules.branches(at, &mut branches)?;
        if branches.interval().is_some() || branches.count() > Branches::MOST_LISTED as u64 {
            let ends = [branches.get(0), branches.get(branches.count() - 1)];
            self.branches(whole, &mut branches)?;
            let mut options = vec![ends[0], branches.get(0), ends[1]];
            options.dedup();
            branches.clear();
            options.into_iter().for_each(|option| branches.push(option, 1.0));
        }
        let Some(solved) = &self.solved else { return Ok(branches.iter().map(|option| (option, None)).collect()) };
        let (mut to, mut gains) = (rules.position(), rules.gains());
        let with_worth = |option| {
            let pause = rules.step_from(at, option, &mut to, &mut gains)?;
            let term = |term: usize| Some(gains[term] + solved.mean(&to, pause, term)?);
            let mut terms: Option<Vec<f64>> = (0..rules.terms).map(term).collect();
            terms.iter_mut().for_each(|terms| terms.truncate(rules.asked_terms()));
            Ok((option, terms))
        };
        branches.iter().map(with_worth).collect()
    }
}

impl Solved<'_> {
    #[inline]
    fn choice(&self, at: &[Word], chooser: Mover) -> Option<u32> {
        let kept = self.graph.positions.find(at).and_then(|node| self.values.choice(node));
        kept.or_else(|| self.within_region(at, self.values.side_of(chooser), |sweep, place| sweep.choices[place]))
    }

    /// `None` unless it is finite, and the same whichever player a play that never ends counts against.
    fn mean(&self, at: &[Word], pause: Pause, term: usize) -> Option<f64> {
        let target = match pause {
            Pause::End => Some(END),
            Pause::DeadEnd => Some(DEAD_END),
            _ => self.graph.positions.find(at),
        };
        let terms = self.graph.rules.terms;
        let for_side = |side: usize| match target {
            Some(target) => Some(self.values.sides[side].of(target, term)),
            None => self.within_region(at, side, |sweep, place| sweep.worths[place * terms + term]),
        };
        let first = for_side(0).filter(|worth| worth.mean.is_finite())?;
        (self.values.sides.len() == 1 || first.meets(for_side(1)?)).then_some(first.mean)
    }

    fn within_region<T>(&self, at: &[Word], side: usize, read: impl FnOnce(&Sweep, usize) -> T) -> Option<T> {
        let (entry, place) = self.graph.regions.locate(&self.graph, at)?;
        let worths = Some(&self.values.sides[side]).filter(|worths| worths.is_known(entry))?;
        let slot = &self.sweeps[(entry as usize * self.values.sides.len() + side) % self.sweeps.len()];
        let mut held = slot.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        held.take_if(|held| (held.0, held.1) != (entry, side));
        let (.., sweep) = held.get_or_insert_with(|| (entry, side, Sweep::new(&self.graph, entry, worths)));
        Some(read(sweep, place as usize))
    }
}
