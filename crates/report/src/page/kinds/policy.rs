//! Best play as a policy: how to open, what to do in each situation, and how one play goes.

use minmaxer_answers::{BestPolicy, Opening, Weighing};
use minmaxer_charts::{Axis, Ink, Rank, Ranking, Unit};

use super::plan::add_plan;
use super::play::{add_measures, add_tracked};
use super::situations::add_situations;
use super::{real_words, width_of, words};
use crate::page::parts::{Figure, Parts, Table};
use crate::text::policy::{mean_words, opening_heading, percent};
use crate::text::story::story;
use crate::text::words::rounded;

/// So few choices of a sampled play need no picture.
const MOST_IN_STORY_ALONE: usize = 8;

/// `add_bot` is called at the place for a comparison with a bot.
pub(super) fn add_policy(parts: &mut Parts, best: &BestPolicy, add_bot: impl FnOnce(&mut Parts)) {
    let play = &best.typical;
    if let Some(opening) = &best.opening {
        parts.section(&opening_heading(opening, best), |parts| add_opening(parts, opening, best));
    }
    add_bot(parts);
    if !best.table.is_whole || best.table.situations.len() > 1 {
        parts.section("What to do in each situation", |parts| add_situations(parts, best));
    }
    if best.is_certain {
        add_measures(parts, play, true);
    } else {
        let rows =
            best.means.iter().filter(|mean| mean.name != "score").map(|mean| vec![mean.name.clone(), mean_words(mean)]);
        parts.section("Means under this policy", |parts| parts.table(Table::new(["measure", "mean"], rows)));
    }
    let heading = if best.is_certain { "The play".into() } else { format!("One play (seed {})", play.setup.seed) };
    parts.section(&heading, |parts| {
        if best.is_certain || play.plan().count() > MOST_IN_STORY_ALONE {
            add_plan(parts, play);
        }
        parts.story(&story(play, true));
    });
    add_tracked(parts, play);
}

fn add_opening(parts: &mut Parts, opening: &Opening, best: &BestPolicy) {
    let sign = if best.minimizes == (opening.seat == 1) { 1.0 } else { -1.0 };
    let rank = |option: &Weighing| option.score.map_or(f64::INFINITY, |score| sign * score);
    let mut options = Vec::from_iter(&opening.options);
    options.sort_by(|one, other| other.share.total_cmp(&one.share).then(rank(one).total_cmp(&rank(other))));
    let has_scores = options.iter().any(|option| option.score.is_some());
    let has_shares = !has_scores || options.iter().any(|option| option.share > 0.0 && option.share < 1.0);
    let width = width_of(usize::from(has_scores) + usize::from(has_shares));
    let mut add = |title: &str, axis: Axis, reading: &dyn Fn(&Weighing) -> (f64, String)| {
        let row = |option: &&Weighing| {
            let ((value, said), is_taken) = (reading(option), option.share > 0.0);
            let ink = if is_taken { Ink::Blue } else { Ink::Grey };
            Rank { name: words(&option.option), value, words: said, ink, is_hollow: !is_taken, range: None }
        };
        let ranking = Ranking { axis, rows: options.iter().map(row).collect(), reference: None };
        parts.figure(Figure::ranking(&format!("`{}`: {title}", opening.decision), "option", ranking, width));
    };
    if has_shares {
        let axis = Axis::new("share of the time", Unit::Percent).with_zero();
        add("how often to take each option", axis, &|option| (option.share, percent(option.share)));
    }
    if has_scores {
        let axis = Axis::new(if best.typical.players > 1 { "score of Player 1" } else { "score" }, Unit::Real);
        add("the expected score after each", axis, &|option| {
            let taken = if option.share == 1.0 { ", taken" } else { "" };
            // Digits that are not proven must not set options apart.
            (
                option.score.and_then(|score| rounded(score, 6).number()).unwrap_or(f64::NAN),
                option.score.map_or("not known".into(), real_words) + taken,
            )
        });
    }
}
