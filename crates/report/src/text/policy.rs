//! Best play as a policy, for a reader: how far to trust it, how to open, what to do after, and how one play goes.

use minmaxer_answers::{
    BestPolicy, Event, MeanUnderPolicy, Named, Opening, PolicyTable, Situation, Trust, Value, Weighing,
};

use super::layout::{Block, entry, headed, prose};
use super::measures::measures;
use super::solution::{cause, remedy};
use super::story::story;
use super::table::{table, turn_tables};
use super::words::{counted, rounded};
use crate::columns::unlike;

/// Proven values hold to nine digits, of which a reader wants fewer.
const DIGITS: usize = 7;
/// In bytes, for the outcomes before the opening to be named in its heading.
const LONGEST_LUCK: usize = 40;
const MOST_OPTIONS_SHOWN: usize = 20;
const MOST_SITUATIONS_SHOWN: usize = 40;

#[warn(clippy::wildcard_enum_match_arm)]
pub(super) fn lead(best: &BestPolicy) -> Vec<String> {
    let Some(&score) = best.terms.first() else {
        return vec![
            "Found a way to play that ends. The model has no `maximize` or `minimize`, so any will do.".into(),
        ];
    };
    let (is_duel, better) = (best.typical.players > 1, if best.minimizes { "lower" } else { "higher" });
    let whose = if is_duel { " for Player 1" } else { "" };
    let stated =
        |digits| format!("{}{}{whose}", rounded(score, digits), if best.is_certain { "" } else { " on average" });
    let later: Vec<String> = best.terms[1..].iter().map(|&term| rounded(term, DIGITS).to_string()).collect();
    let tie_breaks = if later.is_empty() { String::new() } else { format!("Tie-breaks: {}.", later.join(", then ")) };
    match &best.trust {
        Trust::Proven if is_duel => vec![
            format!("Proven best: {}. Neither player can do better against the other's best play.", stated(DIGITS)),
            tie_breaks,
        ],
        Trust::Proven => {
            vec![format!("Proven best: {}. No way of playing scores {better}.", stated(DIGITS)), tie_breaks]
        }
        Trust::Equilibrium { least, most, limit } => vec![
            format!("Best found: {}, near an equilibrium.", stated(DIGITS - 1)),
            format!(
                "An opponent who knew these strategies could exploit them by {} at most.",
                rounded(most - least, 2)
            ),
            limit.map_or(String::new(), |limit| format!("It is no nearer because {}. {}", cause(limit), remedy(limit))),
        ],
        Trust::Sampled { limit, .. } if best.is_certain => vec![
            format!("Best found: {}, not proven: {}.", stated(DIGITS), cause(*limit)),
            format!("That is the score of the one play below, and best play may end otherwise. {}", remedy(*limit)),
        ],
        Trust::Sampled { games, stderr, bound, limit, .. } => vec![
            format!("Best found: about {}, not proven: {}.", stated(4), cause(*limit)),
            match stderr {
                Some(stderr) => format!(
                    "That is an estimate from {} of it, with a standard error of {}.",
                    counted(*games, "play"),
                    rounded(*stderr, 2)
                ),
                None => "That is from one play of it, and may be far off.".into(),
            },
            bound.map_or(String::new(), |bound| {
                format!("Best play scores no {better} than {}.", rounded(bound, DIGITS))
            }),
            format!(
                "{} {}",
                if is_duel {
                    "Either player may have a better way to play."
                } else {
                    "A better way to play may exist."
                },
                remedy(*limit)
            ),
        ],
        _ => unreachable!(),
    }
}

pub(super) fn body(best: &BestPolicy) -> Vec<Block> {
    let play = &best.typical;
    let mut told = story(play, true);
    if let Some(heading) = told.first_mut() {
        *heading = if best.is_certain { "The play:".into() } else { format!("One play (seed {}):", play.setup.seed) };
    }
    let results = match best.is_certain {
        true => measures(&play.measures),
        false => headed(
            "Means under this policy",
            best.means.iter().filter(|mean| mean.name != "score").flat_map(mean).collect(),
        ),
    };
    let opening = best.opening.as_ref().map_or_else(Vec::new, |first| opening(first, best));
    let is_all_shown = best.table.is_whole && best.table.situations.len() <= 1;
    vec![
        opening,
        if is_all_shown { Vec::new() } else { situations(&best.table, play.players) },
        results,
        told,
        turn_tables(play),
    ]
}

fn mean(mean: &MeanUnderPolicy) -> Block {
    entry(&mean.name, vec![mean_words(mean)], ',')
}

pub(crate) fn mean_words(mean: &MeanUnderPolicy) -> String {
    match (mean.games, mean.stderr) {
        (None, _) => rounded(mean.mean, DIGITS - 1).to_string(),
        (Some(0), _) => format!("about {}, leaving out the very longest plays", rounded(mean.mean, DIGITS - 1)),
        (Some(games), None) => format!("{} in {}", rounded(mean.mean, 4), counted(games, "sampled play")),
        (Some(_), Some(stderr)) => {
            format!("about {}, with a standard error of {}", rounded(mean.mean, 4), rounded(stderr, 2))
        }
    }
}

fn text(words: String) -> Value {
    Value::Member(minmaxer_answers::Member::Named { identifier: words.clone(), title: words })
}

pub(crate) fn percent(share: f64) -> String {
    format!("{}%", rounded(100.0 * share, 3))
}

fn opening(opening: &Opening, best: &BestPolicy) -> Block {
    let mut options: Vec<&Weighing> = opening.options.iter().collect();
    let is_mixed = options.iter().any(|option| option.share > 0.0 && option.share < 1.0);
    let left_out = options.len().saturating_sub(MOST_OPTIONS_SHOWN);
    if left_out > 0 {
        let sign = if best.minimizes == (opening.seat == 1) { 1.0 } else { -1.0 };
        let rank = |option: &Weighing| option.score.map_or(f64::INFINITY, |score| sign * score);
        options.sort_by(|one, other| other.share.total_cmp(&one.share).then(rank(one).total_cmp(&rank(other))));
        options.truncate(MOST_OPTIONS_SHOWN);
    }
    let is_duel = best.typical.players > 1;
    let row = |option: &&Weighing| {
        let taken = match option.share {
            0.0 => String::new(),
            share if is_mixed => percent(share),
            _ => "yes".into(),
        };
        let score = option
            .score
            .map(|score| (if is_duel { "score of Player 1" } else { "score" }.to_string(), rounded(score, DIGITS - 1)));
        [
            (unlike(&opening.decision, &["taken", "score"]), text(option.option.to_string())),
            ("taken".into(), text(taken)),
        ]
        .into_iter()
        .chain(score)
        .collect()
    };
    let mut lines = headed(&opening_heading(opening, best), as_table(options.iter().map(row).collect()));
    if left_out > 0 {
        lines.extend(entry("", vec![format!("and {}", counted(left_out as u64, "other option"))], ','));
    }
    lines
}

pub(crate) fn opening_heading(opening: &Opening, best: &BestPolicy) -> String {
    let who = if best.typical.players > 1 { format!(", by Player {}", opening.seat) } else { String::new() };
    let outcome =
        |event: &Event| if let Event::Luck { outcome, .. } = event { Some(outcome.to_string()) } else { None };
    let when = match opening.after.iter().filter_map(outcome).collect::<Vec<_>>().join(", ") {
        luck if luck.is_empty() => luck,
        _ if !opening.is_all_seen => ", knowing only what can be seen in the play below".to_string(),
        luck if luck.len() <= LONGEST_LUCK => format!(", if luck first gives {luck}"),
        _ => ", after the luck of the play below".to_string(),
    };
    format!("The opening choice{who}{when}")
}

fn as_table(rows: Vec<Vec<Named>>) -> Block {
    let (names, cells) =
        crate::columns::aligned(rows.iter().map(Vec::as_slice), |value| value.clone(), text(String::new()));
    let rows: Vec<Vec<Named>> = cells.into_iter().map(|row| names.iter().cloned().zip(row).collect()).collect();
    if rows.is_empty() { Vec::new() } else { table(&rows.iter().map(Vec::as_slice).collect::<Vec<_>>()) }
}

fn situations(policy: &PolicyTable, players: usize) -> Block {
    if !policy.is_whole || policy.situations.len() > MOST_SITUATIONS_SHOWN {
        return prose("`--out FILE.csv` saves what to do in every situation.");
    }
    let mut groups: Vec<Vec<&Situation>> = Vec::new();
    for situation in &policy.situations {
        match groups
            .iter_mut()
            .find(|group| (&group[0].decision, group[0].seat) == (&situation.decision, situation.seat))
        {
            Some(group) => group.push(situation),
            None => groups.push(vec![situation]),
        }
    }
    let mut lines = Block::new();
    for group in groups {
        // What is the same in every row tells the rows apart no better.
        let varies = |named: &Named| group.iter().any(|other| !other.known.contains(named));
        let has_past = group.iter().any(|other| other.seen != group[0].seen);
        let row = |situation: &&Situation| {
            let past = has_past.then(|| ("so far".to_string(), text(situation.seen.join("; "))));
            let choice = ("takes".to_string(), text(takes(situation)));
            let known = situation.known.iter().filter(|named| varies(named));
            known.map(|(name, value)| (unlike(name, &["takes"]), value.clone())).chain(past).chain([choice]).collect()
        };
        let who = if players > 1 { format!("Player {}", group[0].seat) } else { "the player".into() };
        lines.extend((!lines.is_empty()).then(String::new));
        lines.extend(headed(
            &format!("How {who} chooses `{}`", group[0].decision),
            as_table(group.iter().map(row).collect()),
        ));
    }
    lines
}

pub(crate) fn takes(situation: &Situation) -> String {
    let taken = |option: &Weighing| match situation.options.len() {
        1 => option.option.to_string(),
        _ => format!("{} {}", option.option, percent(option.share)),
    };
    situation.options.iter().map(taken).collect::<Vec<_>>().join(", ")
}
