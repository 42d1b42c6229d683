//! The answer of `solve`, for a reader: first how far to trust it, then the plan and what follows from it.

use minmaxer_answers::{BestPlay, Effort, Ending, Growth, Limit, Play, Solution, Ties, Trust, Untaken, Value, Verdict};

use super::layout::{Block, JSON_HAS_ALL, abridged, entry, headed, page, prose};
use super::measures::measures;
use super::plan::{plan, runs};
use super::policy;
use super::reasons::{bound, conflict, margins, method};
use super::shortfall::shortfall;
use super::story::story;
use super::table::turn_tables;
use super::words::{counted, grouped};

const MOST_UNTAKEN_OPTIONS: usize = 20;

/// Holds no timings, so the same search always reads the same.
#[warn(clippy::wildcard_enum_match_arm)]
pub fn solution_text(solution: &Solution) -> String {
    let verdict = &solution.verdict;
    let bot = solution.shortfall.as_ref().map_or_else(Vec::new, |bot| shortfall(bot, verdict));
    let mut blocks = vec![[lead(verdict), bound(solution)].concat(), conflict(&solution.reasons)];
    match verdict {
        Verdict::Proven(best) | Verdict::BestFound { best, .. } => {
            let play = &best.play;
            let others = measures(play.measures.iter().filter(|(name, _)| name != "score" || best.terms.is_empty()));
            blocks.extend([plan(play), ties(best), untaken(&best.untaken), margins(&solution.reasons), bot]);
            blocks.extend([story(play, false), turn_tables(play), others]);
        }
        Verdict::Policy(best) => {
            blocks.push(bot);
            blocks.extend(policy::body(best));
            if let Trust::Sampled { growth, .. } = &best.trust {
                blocks.push(what_grew(growth));
            }
        }
        Verdict::Infeasible { example: Some(play) } => blocks.extend([dead_end(play), plan(play), bot]),
        Verdict::Unbounded { repeated } => blocks.extend([endless_round(repeated), bot]),
        Verdict::Infeasible { .. } | Verdict::NoneFound { .. } => blocks.push(bot),
        _ => unreachable!(),
    }
    if let Verdict::BestFound { growth, .. } | Verdict::NoneFound { growth, .. } = verdict {
        blocks.push(what_grew(growth));
    }
    blocks.push(method(solution).unwrap_or_else(|| effort(solution.effort)));
    page(blocks)
}

/// Each sentence group starts its own line.
fn lead(verdict: &Verdict) -> Block {
    sentences(verdict).iter().filter(|sentence| !sentence.is_empty()).flat_map(|sentence| prose(sentence)).collect()
}

/// The label with the score, and what to do next.
#[warn(clippy::wildcard_enum_match_arm)]
pub(crate) fn sentences(verdict: &Verdict) -> Vec<String> {
    match verdict {
        Verdict::Proven(best) | Verdict::BestFound { best, .. } if best.terms.is_empty() => {
            vec!["Found an allowed play. The model has no `maximize` or `minimize`, so any will do.".to_string()]
        }
        Verdict::Proven(best) => {
            let better = if best.minimizes { "lower" } else { "higher" };
            vec![format!("Proven best: {}. No allowed play scores {better}.", best.terms[0]), tie_breaks(best)]
        }
        Verdict::BestFound { best, limit, .. } => vec![
            format!("Best found: {}, not proven: {}.", best.terms[0], cause(*limit)),
            tie_breaks(best),
            format!("A better play may exist. {}", remedy(*limit)),
        ],
        Verdict::Policy(best) => policy::lead(best),
        Verdict::NoneFound { limit, .. } => vec![
            format!("No allowed play found: {}.", cause(*limit)),
            format!("One may still exist. {}", remedy(*limit)),
        ],
        Verdict::Infeasible { .. } => vec![
            "Proven infeasible: every play runs into a dead end, or never ends.".to_string(),
            "Loosen a `require` or a `where`, and check that each loop can end.".to_string(),
        ],
        Verdict::Unbounded { repeated } if repeated.is_empty() => vec![
            "Proven unbounded: there is no best play, because the score can be improved without limit.".to_string(),
            "Give each choice a limit on both sides, or add the limit that is missing.".to_string(),
        ],
        Verdict::Unbounded { .. } => vec![
            "Proven unbounded: there is no best play, because the score can be improved without limit.".to_string(),
            "Limit how often these choices can be repeated, or give them a cost.".to_string(),
        ],
        _ => unreachable!(),
    }
}

fn tie_breaks(best: &BestPlay) -> String {
    let later: Vec<String> = best.terms.iter().skip(1).map(Value::to_string).collect();
    match later.len() {
        0 => String::new(),
        1 => format!("Tie-break: {}.", later[0]),
        _ => format!("Tie-breaks: {}.", later.join(", then ")),
    }
}

#[warn(clippy::wildcard_enum_match_arm)]
pub(super) fn cause(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "the time limit ended the search",
        Limit::Work => "the work limit ended the search",
        Limit::Memory => "the memory limit ended the search",
        Limit::Interrupted => "the search was interrupted",
        Limit::Continuous => "a choice with `step any` has no end of options to try",
        Limit::Stalled => "the search stopped finding better plays",
        Limit::Length => "some plays go on past the limit on choices in one play",
        _ => unreachable!(),
    }
}

#[warn(clippy::wildcard_enum_match_arm)]
pub(super) fn remedy(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "Search for longer with a larger `--time`.",
        Limit::Work => "Search for longer with a larger `--work`.",
        Limit::Memory => "Give the search more room with a larger `--memory`.",
        Limit::Interrupted => "Let the search run for longer.",
        Limit::Continuous => "To have every option tried, give the choice a step, such as `step 0.1`.",
        Limit::Stalled => "Search for longer with `--time`, or narrow the ranges of the choices.",
        Limit::Length => "To have every play tried, make each end sooner, as with a limit on turns.",
        _ => unreachable!(),
    }
}

pub(crate) fn ties(best: &BestPlay) -> Block {
    if best.play.plan().next().is_none() {
        return prose("There are no choices to make.");
    }
    prose(match (best.ties, best.terms.len()) {
        (Ties::Unique, 0) => "No other play is allowed.",
        (Ties::Tied, 0) => "Other plays are allowed too.",
        (Ties::Unknown, 0) => "Other plays may be allowed too.",
        (Ties::Unique, _) => "No other plan ties with this one.",
        (Ties::Tied, _) => "At least one other plan ties with this one.",
        (Ties::Unknown, _) => "It is not known whether other plans tie with this one.",
    })
}

pub(crate) fn untaken(untaken: &[Untaken]) -> Block {
    let lines = |Untaken { decision, options, .. }: &Untaken| {
        let mut names: Vec<String> = options.iter().take(MOST_UNTAKEN_OPTIONS).map(Value::to_string).collect();
        if options.len() > names.len() {
            names.push(format!("and {} more", grouped((options.len() - names.len()) as u64)));
        }
        entry(decision, names, ',')
    };
    headed("Never taken", abridged(untaken.iter().flat_map(lines).collect(), JSON_HAS_ALL))
}

pub(crate) fn dead_end(example: &Play) -> Block {
    let Ending::DeadEnd(diagnostic) = &example.ending else { return Vec::new() };
    let which = if example.plan().next().is_some() { "For example, the plan below" } else { "Before any choice, play" };
    prose(&format!("{which} runs into a dead end: {}.", diagnostic.message))
}

pub(crate) fn endless_round(repeated: &[(String, Value)]) -> Block {
    let lines = |choices: &[(String, Value)]| {
        let taken: Vec<_> = choices.iter().map(|(_, option)| (option, None)).collect();
        entry(&choices[0].0, runs(&taken), ';')
    };
    let lines = repeated.chunk_by(|one, next| one.0 == next.0).flat_map(lines).collect();
    headed("Each repeat of these choices improves the score", abridged(lines, JSON_HAS_ALL))
}

pub(crate) fn what_grew(growth: &[Growth]) -> Block {
    if growth.is_empty() {
        return Vec::new();
    }
    let line = |growth: &Growth| {
        entry(&growth.variable, vec![format!("at least {}", counted(growth.values as u64, "value"))], ',')
    };
    let mut lines = headed("These variables made the search grow", growth.iter().flat_map(line).collect());
    lines.extend(prose("Rounding or capping them lets more positions merge, which brings a proof closer."));
    lines
}

pub(crate) fn effort(effort: Effort) -> Block {
    if effort.steps == 0 {
        return Vec::new();
    }
    prose(&format!("Searched {} in {}.", counted(effort.positions, "position"), counted(effort.steps, "step")))
}
