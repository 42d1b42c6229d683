//! Best play under luck, and between two opposed players, where nothing is secret.
//!
//! [`best_policy`] goes through every position that play can reach, checks that best play means something there, and
//! works backwards from the end. Nothing is pruned, so a proof rests on no assumption about plays that it has not seen.

mod backward;
mod blunders;
mod checks;
mod cycles;
mod expansion;
mod exploring;
mod floors;
mod following;
mod graph;
mod meter;
mod nearby;
mod regions;
mod rollouts;
mod rules;
mod scouting;
mod table;
mod values;
mod verdict;
mod worth;

use minmaxer_game::{Game, Pause};
use minmaxer_solve::{Effort, Limit, Obstacle, Outcome, Settings, Watch, Weighed};

use crate::following::Following;
use crate::graph::Graph;
use crate::meter::{Halt, Meter};
use crate::regions::Regions;
use crate::rules::Rules;
use crate::values::Values;

/// The game must have one player or two. With [`Settings::anytime`] off, every position is kept, and proven values
/// are the same.
pub fn best_policy<'g>(game: &'g dyn Game, settings: &Settings, watch: Watch<'_>) -> Result<Weighed<'g>, Obstacle> {
    let rules = Rules::new(game);
    let mut meter = Meter { settings, watch, effort: Effort::default(), depth: 0 };
    let (mut start, mut opening) = (rules.position(), rules.gains());
    let pause = rules.start(&mut start, &mut opening).map_err(|fault| Obstacle::Fault { fault, path: Vec::new() })?;
    let mut regions = if settings.anytime { Regions::new(rules) } else { Regions::none() };
    let outcome = match pause {
        Pause::DeadEnd => Outcome::Infeasible { example: Some(Vec::new()) },
        Pause::End => {
            let policy = Box::new(Following::unsolved(rules, settings.seed));
            Outcome::Proven { value: opening[..rules.asked_terms()].to_vec(), policy }
        }
        _ => loop {
            let (mut graph, mut values) = (Graph::new(rules, opening.clone(), regions), Values::default());
            let explored = exploring::explore(&mut graph, &start, pause, &mut meter);
            match check_and_solve(&graph, explored, &mut values, &meter) {
                Ok(()) => break verdict::solved(graph, values, settings)?,
                Err(Halt::Limit(limit)) => break verdict::cut_short(graph, values, limit, settings),
                Err(Halt::Obstacle(obstacle)) => return Err(obstacle),
                Err(Halt::CycleThroughRegion) => {
                    (regions, meter.effort.positions, meter.depth) = (Regions::none(), 0, 0)
                }
            }
        },
    };
    Ok(Weighed { outcome, effort: meter.effort })
}

fn check_and_solve(
    graph: &Graph<'_>,
    explored: Result<(), Halt>,
    values: &mut Values,
    meter: &Meter<'_>,
) -> Result<(), Halt> {
    if let Err(Halt::Limit(limit)) = explored {
        scouting::scout(graph.rules, meter.settings.seed)?;
        if limit != Limit::Stopped {
            checks::check(graph, meter)?;
        }
    }
    explored?;
    checks::check(graph, meter)?;
    backward::solve(graph, values, meter)
}
