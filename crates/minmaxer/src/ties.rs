//! Looks among the plays that tie for best, for those in which some measures are highest or lowest.
//!
//! For one player, the measures become further terms of the goal. For two, a second search has both of them work
//! together on the measures, but only by moves that are best for the mover.

use minmaxer_answers::{Diagnostic, Failure, Play, Value, Verdict};
use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Player, Policy, Shape};
use minmaxer_ir::Program;
use minmaxer_solve::{Outcome, Watch};
use minmaxer_study::are_close;

use crate::Options;
use crate::engine::{Setback, Source, until_it_fits};
use crate::limits::{self, Alarm};
use crate::odds::Steer;
use crate::policy::{self, Steering};
use crate::rewriting::Opened;
use crate::rules::Rules;
use crate::solve::best_plan;

pub(crate) struct Among<'a> {
    /// Compiled for solving.
    pub rules: &'a Rules,
    pub options: &'a Options,
    pub measures: &'a [&'a str],
}

pub(crate) enum Extreme {
    /// The preferred cells, or their means, in the order of the preferences. Without luck there is also the play.
    Found(Vec<f64>, Option<Box<Play>>),
    /// Tied plays can go ever further.
    Endless,
    /// No best play comes after the one that was given.
    NoMore,
    Unknown,
}

impl Among<'_> {
    /// Each preference is a cell of the measures and whether it should be high; the earlier count first. With `after`,
    /// only plans count whose terms are its first and whose cells come after its second.
    pub fn extreme(
        &self,
        preferences: &[(usize, bool)],
        after: Option<(&[Value], &[f64])>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Extreme, Failure> {
        let program = &self.rules.program;
        let Some(mut opened) = Opened::new(program, self.measures) else { return Ok(Extreme::Unknown) };
        let (own_terms, minimizes) = match program.players {
            1 => (program.goal.terms.len(), program.goal.minimize),
            _ if program.has_secrets => return Ok(Extreme::Unknown),
            _ => {
                opened = opened.without_goal();
                (0, false)
            }
        };
        preferences.iter().for_each(|&(cell, high)| opened.prefer(cell, high));
        after.iter().for_each(|(_, cells)| opened.require_after(cells, minmaxer_game::RELATIVE_ALLOWANCE));
        // In results, more is always better.
        let cells = |results: &[f64]| -> Vec<f64> {
            let signed = results[own_terms..].iter().zip(preferences);
            signed.map(|(result, (_, high))| if *high { result + 0.0 } else { 0.0 - result }).collect()
        };
        let of_outcome = |outcome: Outcome<'_>| match outcome {
            Outcome::Proven { value, .. } => Extreme::Found(cells(&value), None),
            Outcome::Unbounded { .. } => Extreme::Endless,
            _ => Extreme::Unknown,
        };
        let asked = opened.closed();
        limits::with_alarm(self.options, |alarm| {
            if program.players > 1 {
                return self.together(&asked, alarm, warnings, of_outcome);
            }
            let rules = self.rules.with_program(asked);
            let Some(planned) = best_plan(&rules, self.options, None, alarm, warnings)? else {
                return policy::with_weighed(&rules, self.options, alarm, warnings, |found| {
                    Ok(of_outcome(found.outcome))
                });
            };
            Ok(match planned.verdict {
                Verdict::Proven(best) if after.is_some_and(|(terms, _)| !are_tied(terms, &best.terms)) => {
                    Extreme::NoMore
                }
                Verdict::Proven(best) => {
                    let sign = if minimizes { -1.0 } else { 1.0 };
                    let results = Vec::from_iter(best.terms.iter().map(|term| sign * term.number().unwrap_or(0.0)));
                    Extreme::Found(cells(&results), Some(Box::new(best.play)))
                }
                Verdict::Infeasible { .. } => Extreme::NoMore,
                Verdict::Unbounded { .. } if after.is_none() => Extreme::Endless,
                _ => Extreme::Unknown,
            })
        })
    }

    fn together(
        &self,
        asked: &Program,
        alarm: &Alarm,
        warnings: &mut Vec<Diagnostic>,
        of_outcome: impl Fn(Outcome<'_>) -> Extreme,
    ) -> Result<Extreme, Failure> {
        let (rules, options) = (self.rules, self.options);
        let (pool, settings) = (limits::thread_pool(options)?, policy::settings(rules, options, &mut Vec::new()));
        let watch = Watch { stop: &alarm.stop, report: &|_| {} };
        let source = Source { rules, program: asked, switches: options.switches, halves: false };
        policy::with_weighed(rules, options, alarm, warnings, |weighed| {
            let Outcome::Proven { policy, .. } = weighed.outcome else { return Ok(Extreme::Unknown) };
            Steering::new(&BestMoves(&*policy), vec![true; 2]).run(|steering| {
                until_it_fits(source, &mut Vec::new(), |game, _| {
                    let game = steering.steer(game);
                    let mut alone = Alone { shape: game.shape().clone(), game: &*game };
                    alone.shape.players = 1;
                    match pool.install(|| minmaxer_policy::best_policy(&alone, &settings, watch)) {
                        Ok(weighed) => Ok(of_outcome(weighed.outcome)),
                        Err(minmaxer_solve::Obstacle::Fault { fault: Fault::Foreign, .. }) => Ok(Extreme::Unknown),
                        Err(obstacle) => Err::<_, Setback>(policy::explain(rules, obstacle)),
                    }
                })
            })
        })
    }
}

/// Whether the terms of a goal are the same in `others`, which may have more.
pub(crate) fn are_tied(terms: &[Value], others: &[Value]) -> bool {
    terms.len() <= others.len() && terms.iter().zip(others).all(|(own, other)| are_close(own, other))
}

/// Lists every option that is worth as much as the one that the policy takes.
struct BestMoves<'p>(&'p dyn Policy);

impl Game for BestMoves<'_> {
    fn shape(&self) -> &Shape {
        self.0.shape()
    }

    fn start(&self, at: &mut [u8], gains: &mut [f64]) -> Result<Pause, Fault> {
        self.0.start(at, gains)
    }

    fn branches(&self, at: &[u8], out: &mut Branches) -> Result<(), Fault> {
        self.0.branches(at, out)?;
        let Some(taken) = out.iter().next() else { return Ok(()) };
        let worth = |(branch, worth): (Branch, Option<Vec<f64>>)| {
            Some((branch, Vec::from_iter(worth?.into_iter().map(Value::Real))))
        };
        let worths: Vec<_> = self.0.worth(at)?.into_iter().map(worth).collect::<Option<_>>().ok_or(Fault::Foreign)?;
        let (_, best) = worths.iter().find(|(branch, _)| *branch == taken).ok_or(Fault::Foreign)?;
        out.clear();
        worths.iter().filter(|(_, worth)| are_tied(best, worth)).for_each(|(branch, _)| out.push(*branch, 1.0));
        Ok(())
    }

    fn step(&self, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
        self.0.step(at, branch, gains)
    }
}

/// A game in which one player makes every choice.
struct Alone<'g> {
    game: &'g dyn Game,
    shape: Shape,
}

fn for_first_player(pause: Pause) -> Pause {
    if let Pause::Choice { site, .. } = pause { Pause::Choice { site, player: Player(0) } } else { pause }
}

impl Game for Alone<'_> {
    fn shape(&self) -> &Shape {
        &self.shape
    }

    fn start(&self, at: &mut [u8], gains: &mut [f64]) -> Result<Pause, Fault> {
        self.game.start(at, gains).map(for_first_player)
    }

    fn branches(&self, at: &[u8], out: &mut Branches) -> Result<(), Fault> {
        self.game.branches(at, out)
    }

    fn step(&self, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
        self.game.step(at, branch, gains).map(for_first_player)
    }
}
