//! The options of each decision in a playtest: how often bots take them, and how they turn out.

use minmaxer_answers::{DecisionUse, OptionUse, Playtest};
use minmaxer_charts::{Axis, Ink, Rank, Ranking, Unit};

use super::{WHISKERS, interval, width_of, words};
use crate::page::parts::{Figure, HALF_WIDTH, Parts};
use crate::text::odds::to_error;
use crate::text::playtest::inside::{FLATTERY, WHOSE_SCORES, flag_words, percent};
use crate::text::words::{counted, rounded};

const MOST_DECISIONS: usize = 6;

pub(super) fn add_decisions(parts: &mut Parts, playtest: &Playtest) {
    let all = playtest.sample.decisions.iter();
    let mut listed =
        Vec::from_iter(all.filter(|own| own.forced < own.times && own.options.iter().any(|option| option.offered > 0)));
    let stands_out = |own: &DecisionUse| own.options.iter().any(|option| option.taken > 0 && option.flag.is_some());
    listed.sort_by_key(|own| std::cmp::Reverse((stands_out(own), own.times - own.forced)));
    if !listed.is_empty() && playtest.sample.games < playtest.games {
        parts.aside(&format!("From a sample of {}.", counted(playtest.sample.games, "game")));
    }
    listed.iter().take(MOST_DECISIONS).for_each(|decision| add_options(parts, decision));
    parts.left_out(listed.len().saturating_sub(MOST_DECISIONS), "decision");
    if listed.iter().flat_map(|decision| &decision.options).any(|option| option.stderr.is_some()) {
        parts.aside(&format!("{WHISKERS} Among many options, a few miss 0 by luck. {WHOSE_SCORES} {FLATTERY}"));
    }
}

fn add_options(parts: &mut Parts, decision: &DecisionUse) {
    let mut offered = Vec::from_iter(decision.options.iter().filter(|option| option.offered > 0));
    if offered.len() > 24 {
        offered.sort_by_key(|option| (option.flag.is_none() || option.taken == 0, std::cmp::Reverse(option.taken)));
    }
    let share = |option: &&OptionUse| {
        let (value, said) = (option.taken as f64 / option.offered as f64, percent(option.taken, option.offered));
        Rank { name: words(&option.option), value, words: said, ..Rank::default() }
    };
    let edge = |option: &&OptionUse| {
        let value = option.score_taken.zip(option.score_passed).map_or(f64::NAN, |(taken, passed)| taken - passed);
        let range = interval(value, option.stderr);
        let said = match option.stderr.filter(|&stderr| stderr > 0.0) {
            _ if option.flag.is_some() => flag_words(option.flag).into(),
            _ if value.is_nan() => String::new(),
            stderr => format!(
                "{}{}",
                if value > 0.0 { "+" } else { "" },
                stderr.map_or(rounded(value, 3), |own| to_error(value, own))
            ),
        };
        let ink = if option.flag.is_some() { Ink::Red } else { Ink::Blue };
        Rank { name: words(&option.option), value, range, words: said, ink, is_hollow: false }
    };
    let edges = Vec::from_iter(offered.iter().map(edge));
    let (name, has_edges) = (&decision.name, edges.iter().any(|row| row.value.is_finite()));
    let axis = Axis::new("taken, when offered", Unit::Percent).with_zero();
    let shares = Ranking { axis, rows: offered.iter().map(share).collect(), reference: None };
    let partial = if decision.is_partial { "Choices with too many options to tell apart are left out." } else { "" };
    parts.figure(
        Figure::ranking(&format!("`{name}`: what is taken"), "option", shares, width_of(1 + usize::from(has_edges)))
            .noted(partial),
    );
    if has_edges {
        let edges =
            Ranking { axis: Axis::new("score if taken, less if not", Unit::Real), rows: edges, reference: Some(0.0) };
        parts.figure(Figure::ranking(&format!("`{name}`: how it turns out"), "option", edges, HALF_WIDTH));
    }
}
