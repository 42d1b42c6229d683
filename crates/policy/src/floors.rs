//! What a play that never ends is worth, when it counts against one of two players.
//!
//! It gives them the worst result that either player has in any play that ends. So a player who can force a win is not
//! tempted to stall, while one who can only escape for ever leaves the value open. This needs each position to tell
//! what has been gained so far. Where it does not, never ending is worse than anything.

use minmaxer_solve::Limit;

use crate::checks::totals_differ;
use crate::graph::{END, Graph};
use crate::meter::Meter;
use crate::rules::Mover;
use crate::worth::Worth;

pub struct Floors {
    terms: Vec<Term>,
}

struct Term {
    /// What the first player has gained on the way to each node.
    so_far: Vec<f64>,
    least: f64,
    most: f64,
}

impl Floors {
    pub fn new(graph: &Graph<'_>, meter: &Meter<'_>) -> Result<Option<Floors>, Limit> {
        let terms: Result<Option<Vec<Term>>, Limit> =
            (0..graph.rules.terms).map(|term| Term::new(graph, term, meter)).collect();
        let Some(mut terms) = terms? else { return Ok(None) };
        // Even if every end is a draw, it matters whether play ends.
        if terms.iter().all(|term| !totals_differ(term.least, term.most, term.most.abs())) {
            let margin = terms[0].most.abs().max(1.0);
            (terms[0].least, terms[0].most) = (terms[0].least - margin, terms[0].most + margin);
        }
        Ok(Some(Floors { terms }))
    }

    /// For the first player, from a node on.
    pub fn worth(&self, against: Mover, node: u32, term: usize) -> Worth {
        let Term { so_far, least, most } = &self.terms[term];
        Worth::exactly(if against == Mover::First { *least } else { *most }).after(-so_far[node as usize])
    }
}

impl Term {
    fn new(graph: &Graph<'_>, term: usize, meter: &Meter<'_>) -> Result<Option<Term>, Limit> {
        let second = graph.rules.terms + term;
        let (mut so_far, mut others) = (vec![graph.opening[term]], vec![graph.opening[second]]);
        let (mut least, mut most, mut total) = (f64::INFINITY, f64::NEG_INFINITY, 0.0);
        for node in 0..graph.expanded() as u32 {
            meter.poll()?;
            for edge in graph.edges(node) {
                let (target, before) = (graph.targets[edge], so_far[node as usize]);
                let (ours, theirs) =
                    (before + graph.gain(edge, term), others[node as usize] + graph.gain(edge, second));
                if target == END {
                    (least, most, total) = (least.min(ours), most.max(ours), ours + theirs);
                } else if target as usize == so_far.len() {
                    so_far.push(ours);
                    others.push(theirs);
                } else if totals_differ(ours, so_far[target as usize], before.abs() + ours.abs()) {
                    return Ok(None);
                }
            }
        }
        Ok((least <= most).then(|| Term { so_far, least: least.min(total - most), most: most.max(total - least) }))
    }
}
