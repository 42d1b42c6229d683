//! Best play as a policy: finding one, and having it choose in other forms of the same model.

mod best_bot;
mod clues;
mod guided;
mod steered;
mod table;

use minmaxer_answers::{Diagnostic, Failure, Value, build};
use minmaxer_equilibrium::best_with_secrets;
use minmaxer_game::Branch;
use minmaxer_ir::Sighted;
use minmaxer_policy::best_policy;
use minmaxer_solve::{Obstacle, Settings, Watch, Weighed};

pub(crate) use self::best_bot::{BEST_BOT, unproven_bot, with_best_bot};
pub(crate) use self::guided::{Guide, Guided, astray, share};
pub(crate) use self::steered::Steering;
pub(crate) use self::table::Tabulating;
use crate::engine::{Setback, Source, until_it_fits};
use crate::limits::{self, Alarm};
use crate::play::retrace;
use crate::rules::Rules;
use crate::{Options, Progress};

/// Refuses a model in which best play means nothing, as far as that shows before play.
pub(crate) fn check_defined(rules: &Rules) -> Result<(), Failure> {
    let (players, goal) = (rules.program.players, &rules.program.goal);
    let why = match players {
        1 => return Ok(()),
        2 if goal.is_each => return Ok(()),
        2 if goal.terms.is_empty() => "this model's two players have no scores".to_string(),
        2 => "this model's two players share one score".to_string(),
        _ => format!("this model has {players} players"),
    };
    let hint = match players {
        2 => {
            "give each their own, as in `maximize winner == p for p in Player`; partners who see the same can be one player"
        }
        _ => "",
    };
    Err(undefined(rules, why, hint))
}

/// Whether a question was refused because best play means nothing in the model.
pub(crate) fn is_undefined(failure: &Failure) -> bool {
    let says_so = |first: &Diagnostic| {
        first.message.starts_with("best play is defined") || first.message.ends_with("no best play")
    };
    failure.is_refusal && failure.diagnostics.first().is_some_and(says_so)
}

fn undefined(rules: &Rules, why: String, hint: &str) -> Failure {
    let message =
        format!("best play is defined for one player, or two whose scores always add to the same total, and {why}");
    let others = "how it goes with bots is a question for `minmaxer playtest`";
    let refusal = Diagnostic::unplaced(message);
    rules.failure(if hint.is_empty() { refusal.hint(others) } else { refusal.note(others).hint(hint) }).into_refusal()
}

pub(crate) fn settings(rules: &Rules, options: &Options, warnings: &mut Vec<Diagnostic>) -> Settings {
    Settings {
        work: options.work,
        memory: limits::memory(options, warnings),
        has_deadline: options.time.is_some(),
        seed: rules.setup.seed,
        starts: Vec::new(),
        anytime: options.switches.anytime,
    }
}

/// Searches for the best policy, and hands what it finds to `use_it`. The rules are compiled with their scopes.
pub(crate) fn with_weighed<T>(
    rules: &Rules,
    options: &Options,
    alarm: &Alarm,
    warnings: &mut Vec<Diagnostic>,
    mut use_it: impl FnMut(Weighed<'_>) -> Result<T, Setback>,
) -> Result<T, Failure> {
    let (pool, settings) = (limits::thread_pool(options)?, settings(rules, options, warnings));
    let report = |progress: &minmaxer_solve::Progress<'_>| {
        let effort =
            build!(minmaxer_answers::Effort { steps: progress.effort.steps, positions: progress.effort.positions });
        options.listener.iter().for_each(|listener| (listener.0)(&Progress { effort, ..Progress::default() }));
    };
    let watch = Watch { stop: &alarm.stop, report: &report };
    let with_sights = rules.program.has_secrets.then(|| rules.program.with_sights());
    let program = with_sights.as_ref().unwrap_or(&rules.program);
    until_it_fits(Source { rules, program, switches: options.switches, halves: false }, warnings, |game, _| {
        let sighted = Sighted::new(game, &rules.program);
        let weighed = pool.install(|| match with_sights {
            Some(_) => best_with_secrets(&sighted, &settings, watch),
            None => best_policy(game, &settings, watch),
        });
        use_it(weighed.map_err(|obstacle| explain(rules, obstacle))?)
    })
}

pub(crate) fn explain(rules: &Rules, obstacle: Obstacle) -> Setback {
    let played = |path: &[Branch]| retrace(rules, path, |_, _| {}).map(|(playing, _)| playing.play);
    let refusal = match obstacle {
        Obstacle::Fault { fault, path } => return Setback::of_fault(fault, || played(&path).map(drop)),
        Obstacle::DeadEnd { path } => {
            played(&path).and(Err(Setback::Differs("only the search meets a dead end".into())))
        }
        Obstacle::NotOpposed { plays } => played(&plays[0]).and_then(|one| {
            let scores = [one, played(&plays[1])?].map(|play| match play.measure("score") {
                Some(Value::Array(scores)) => {
                    scores.iter().map(|(_, score)| score.to_string()).collect::<Vec<_>>().join(" and ")
                }
                _ => String::new(),
            });
            let why = match &scores {
                [one, other] if one == other => "here their tie-breaks do not".to_string(),
                [one, other] => format!("here they score {one} in one play, and {other} in another"),
            };
            Ok(undefined(
                rules,
                why,
                "to have them play against each other, score the lead, as in `points[p] - points[next(p)]`",
            ))
        }),
        Obstacle::Endless { path } => played(&path).map(|play| {
            let message =
                "a player can keep this game going for ever, and such a play has no score, so there is no best play";
            let hint = "end the game in a draw after some number of turns";
            build!(Failure {
                play: Some(Box::new(play)),
                ..rules.failure(Diagnostic::unplaced(message).hint(hint)).into_refusal()
            })
        }),
    };
    refusal.map_or_else(|setback| setback, Setback::Failed)
}
