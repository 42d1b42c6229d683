//! A policy for a game whose form is not complete.
//!
//! Each scene that is still waiting is valued by sampled plays, and the form is solved as if play ended there. Beyond it,
//! the habits take over. Those values are noisy, so the result is kept only if it does no worse than the habits alone.

use minmaxer_solve::Limit;

use crate::alone::decide;
use crate::beliefs::{Looped, decide_loops};
use crate::budget::{Budget, Halt};
use crate::form::{Order, Scene};
use crate::habits::Habits;
use crate::measuring::Measuring;
use crate::opposed::{Aim, balance};
use crate::policy::{Advice, Mind};
use crate::sampling::{Play, Sampler};
use crate::unfolding::Unfolding;

/// The most plays that value one node.
const MOST_PLAYS: u64 = 64;
/// The most pairs of plays that compare two policies.
const MOST_DUELS: u32 = 20_000;

#[derive(Default)]
pub struct Sketch {
    /// For the options of the form so far. Empty if the habits alone did better.
    pub weights: Vec<f64>,
    /// The chance that the policy leaves the form.
    pub leaving: Option<f64>,
}

/// `steps` is about what each of its four parts may take. `None` if that was too little.
pub fn sketch(
    unfolding: &mut Unfolding<'_>,
    habits: &Habits,
    sampler: &mut Sampler<'_>,
    steps: u64,
    budget: &mut Budget<'_>,
) -> Result<Option<Sketch>, Halt> {
    let (scenes, paid) = (unfolding.form.scenes.len(), unfolding.form.paid.len());
    if unfolding.form.options.is_empty() {
        return Ok(None);
    }
    let solved = guess(unfolding, habits, sampler, steps, budget).and_then(|()| {
        // One pass over the form must always fit.
        budget.begin_turn(steps.max(unfolding.form.bytes() as u64 / 64));
        solve(unfolding, paid as u32, budget)
    });
    let form = &mut unfolding.form;
    form.scenes.truncate(scenes);
    form.paid.truncate(paid);
    form.payoffs.truncate(paid * (form.terms + 1));
    let mut sketch = match solved {
        Ok(sketch) => sketch,
        Err(Halt::Turn) => return Ok(None),
        Err(halt) => return Err(halt),
    };
    budget.begin_turn(steps / 2);
    let advice = Advice { form, sights: &unfolding.moves.sights, weights: &sketch.weights, habits };
    if sketch.leaving.is_none_or(|leaving| leaving > 1e-3) && loses_to_habits(advice, sampler, budget)? {
        sketch.weights.clear();
    }
    Ok(Some(sketch))
}

/// Adds a scene for each that is waiting, in which play ends with a guess at the first result.
fn guess(
    unfolding: &mut Unfolding<'_>,
    habits: &Habits,
    sampler: &mut Sampler<'_>,
    steps: u64,
    budget: &mut Budget<'_>,
) -> Result<(), Halt> {
    let Unfolding { moves, form, frontier, .. } = unfolding;
    budget.begin_turn(u64::MAX);
    let (mut nodes, began) = (frontier.nodes.iter(), budget.effort.steps);
    let (mut passed, mut mean, mut guesses) = (0, 0.0, Vec::new());
    for waiting in &frontier.scenes {
        budget.poll()?;
        guesses.clear();
        for node in nodes.by_ref().take(waiting.nodes as usize) {
            // Each node has an equal share of the steps. If that is less than a play, it borrows from its neighbor.
            passed += 1;
            let allowed = began + (steps as u128 * passed / frontier.nodes.len() as u128) as u64;
            let (mut plays, mut total) = (0, 0.0);
            while budget.effort.steps <= allowed && plays < MOST_PLAYS {
                let advice = Advice { form, sights: &moves.sights, weights: &[], habits };
                let (at, path) = (moves.position(node.position), moves.path(node.position, None));
                budget.spend(path.len() / 8)?;
                let play = Play::from_choice(at, moves.chooser(node.position), [Mind::LOST; 2], path);
                let (judged, mut luck) = (plays as usize % form.players, sampler.fork());
                total += sampler.play_out(Some(play), (advice, [advice; 2]), judged, &mut luck, budget)?;
                plays += 1;
                mean = total / plays as f64;
            }
            guesses.push((node.sequences, node.chance, node.chance * mean));
        }
        let first = form.paid.len() as u32;
        for run in guesses.chunk_by(|a, b| a.0 == b.0) {
            form.paid.push(run[0].0);
            form.payoffs.push(run.iter().map(|guess| guess.2).sum());
            form.payoffs
                .extend(std::iter::repeat_n(0.0, form.terms - 1).chain([run.iter().map(|guess| guess.1).sum()]));
        }
        let paid = first..form.paid.len() as u32;
        form.scenes.push(Scene { stage: waiting.stage, chooser: 0, situations: 0..0, paid, links: 0..0 });
    }
    Ok(())
}

fn solve(unfolding: &Unfolding<'_>, first_guess: u32, budget: &mut Budget<'_>) -> Result<Sketch, Halt> {
    let form = &unfolding.form;
    let order = Order::new(form, budget)?;
    let weights = if form.players == 1 && order.loops.contains(&true) {
        match decide_loops((form, &order), unfolding.room(budget.settings.memory), budget).map_err(spare)? {
            Looped::Decided(decided) => decided.weights,
            Looped::Unbounded { .. } => return Err(Halt::Turn),
        }
    } else if form.players == 1 {
        decide((form, &order), budget)?.weights
    } else {
        let (mut best, aim) = (None, Aim { range: unfolding.moves.range(), goes_to_limit: false, pivots: true });
        match (balance((form, &order), aim, &mut best, budget).map_err(spare), best) {
            (Ok(()) | Err(Halt::Turn), Some(best)) => best.weights,
            (halt, _) => return Err(halt.err().unwrap_or(Halt::Turn)),
        }
    };
    budget.begin_turn(u64::MAX);
    let guessed = |paid: u32| if paid < first_guess { 0.0 } else { form.payoff(paid)[form.ending()] };
    let mut chances = vec![0.0; form.stages.len()];
    let has_settled = Measuring::new((form, &order), &weights, 200).follow(&guessed, &mut chances, budget)?;
    Ok(Sketch { leaving: (has_settled && chances[0].is_finite()).then_some(chances[0]), weights })
}

/// A loop among guesses that does not settle, or does not fit, is no reason to end the search.
fn spare(halt: Halt) -> Halt {
    if matches!(halt, Halt::Limit(Limit::Length | Limit::Memory)) { Halt::Turn } else { halt }
}

/// Plays both with the same luck: against each other from each seat, or side by side for one player.
fn loses_to_habits(advice: Advice<'_>, sampler: &mut Sampler<'_>, budget: &mut Budget<'_>) -> Result<bool, Halt> {
    let (plain, mut lead) = (Advice { weights: &[], ..advice }, 0.0);
    for _ in 0..MOST_DUELS {
        let luck = sampler.fork();
        let mut play = |seats| sampler.play_out(None, (advice, seats), 0, &mut luck.clone(), budget);
        match play([advice, plain]).and_then(|first| Ok(first - play([plain, advice])?)) {
            Ok(difference) => lead += difference,
            Err(Halt::Turn) => break,
            Err(halt) => return Err(halt),
        }
    }
    Ok(lead < 0.0)
}
