//! The page of `solve`.

use minmaxer_answers::{BotScore, Limit, Shortfall, Solution, Trust, Verdict};
use minmaxer_charts::{Axis, Ink, Rank, Ranking, Unit};

use super::limits::add_limits;
use super::plan::add_plan;
use super::play::{add_measures, add_story, add_tracked};
use super::policy::add_policy;
use super::{interval, real_words};
use crate::page::Page;
use crate::page::label::Label;
use crate::page::parts::{Figure, Parts, WIDTH};
use crate::text::reasons::{bound, conflict, method};
use crate::text::shortfall::shortfall;
use crate::text::solution::{dead_end, effort, endless_round, sentences, ties, untaken, what_grew};

/// The answer of `solve`, for a model that is no workbook.
#[warn(clippy::wildcard_enum_match_arm)]
pub fn solution_page(solution: &Solution) -> Page {
    let verdict = &solution.verdict;
    let mut page = framed(solution, [sentences(verdict), vec![bound(solution).join(" ")]].concat());
    let parts = &mut page.parts;
    parts.told(conflict(&solution.reasons));
    match verdict {
        Verdict::Proven(best) | Verdict::BestFound { best, .. } => {
            let play = &best.play;
            parts.section("The plan", |parts| {
                add_plan(parts, play);
                parts.told(ties(best));
            });
            add_bot(parts, solution);
            add_measures(parts, play, best.terms.is_empty());
            add_limits(parts, &solution.reasons.margins);
            add_tracked(parts, play);
            parts.told(untaken(&best.untaken));
            add_story(parts, play, false);
        }
        Verdict::Policy(best) => add_policy(parts, best, |parts| add_bot(parts, solution)),
        Verdict::Infeasible { example: Some(play) } => {
            parts.section("A play that fails", |parts| {
                parts.told(dead_end(play));
                add_plan(parts, play);
            });
            add_bot(parts, solution);
        }
        Verdict::Unbounded { repeated } => {
            parts.told(endless_round(repeated));
            add_bot(parts, solution);
        }
        Verdict::Infeasible { .. } | Verdict::NoneFound { .. } => add_bot(parts, solution),
        _ => unreachable!(),
    }
    match (verdict, verdict.policy().map(|best| &best.trust)) {
        (Verdict::BestFound { growth, .. } | Verdict::NoneFound { growth, .. }, _)
        | (_, Some(Trust::Sampled { growth, .. })) => parts.told(what_grew(growth)),
        _ => {}
    }
    page
}

/// With nothing between its headline and its record.
pub(super) fn framed(solution: &Solution, sentences: Vec<String>) -> Page {
    let label = Label::of(solution.verdict.status());
    let mut setup = solution.setup.clone();
    setup.bots = solution.shortfall.iter().flat_map(|own| own.bot.split(',').map(String::from)).collect();
    let mut page = Page::new("solve", "What is the best play?", &setup, label, sentences);
    page.repeat.ended_by(limit(&solution.verdict));
    let search = method(solution).unwrap_or_else(|| effort(solution.effort));
    if !search.is_empty() {
        page.note("Search", search.join(" "));
    }
    page
}

fn limit(verdict: &Verdict) -> Option<Limit> {
    match (verdict, verdict.policy().map(|best| &best.trust)) {
        (Verdict::BestFound { limit, .. } | Verdict::NoneFound { limit, .. }, _)
        | (_, Some(Trust::Sampled { limit, .. })) => Some(*limit),
        (_, Some(Trust::Equilibrium { limit, .. })) => *limit,
        _ => None,
    }
}

fn add_bot(parts: &mut Parts, solution: &Solution) {
    let Some(bot) = &solution.shortfall else { return };
    parts.section("How the bot compares", |parts| {
        parts.told(shortfall(bot, &solution.verdict));
        if let Some(ranking) = compared(bot, &solution.verdict) {
            parts.figure(Figure::new("", &ranking, WIDTH));
        }
    });
}

#[warn(clippy::wildcard_enum_match_arm)]
fn compared(bot: &Shortfall, verdict: &Verdict) -> Option<Ranking> {
    let own = match bot.score {
        BotScore::Exact(ref score) => (score.number()?, None),
        BotScore::Expected { mean, .. } => (mean, None),
        BotScore::Estimated { mean, stderr, .. } => (mean, stderr),
        BotScore::DeadEnd { .. } => return None,
        _ => unreachable!(),
    };
    let error = match verdict.policy().map(|best| &best.trust) {
        Some(Trust::Sampled { stderr, .. }) => *stderr,
        _ => None,
    };
    let rank = |name: &str, (value, stderr): (f64, Option<f64>), ink| {
        let words = format!("{}{}", if stderr.is_some() { "about " } else { "" }, real_words(value));
        Rank { name: name.into(), value, range: interval(value, stderr), words, ink, is_hollow: false }
    };
    let best = if verdict.status() == "proven" { "best play" } else { "best found" };
    let rows = vec![rank(best, (verdict.score()?.number()?, error), Ink::Blue), rank(&bot.bot, own, Ink::Orange)];
    Some(Ranking { axis: Axis::new("score", Unit::Real).with_zero(), rows, reference: None })
}
