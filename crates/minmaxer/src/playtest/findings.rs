//! Turns what was seen inside the watched games into the answer, and flags the options that stand out.

use minmaxer_answers::{
    Band, BandTurn, DecisionUse, OptionFlag, OptionUse, Sample, Sources, Span, Unrun, Value, build,
};
use minmaxer_game::{Branch, Site};
use minmaxer_ir::{SiteKind, Type, Watched};
use minmaxer_playtest::{Decision, OptionCounts, Tally};

use super::forms::Forms;
use super::inside::Inside;

/// An option stands out if its edge is off the middle one of the others by this share of the score's spread, and by so
/// many standard errors. Among a thousand even options, the second flags one in about 1 playtest in 16.
const FAR: f64 = 0.25;
const STANDARD_ERRORS: f64 = 4.0;
const FEWEST_PLAYS: u64 = 30;
/// Of a larger type, the members that were never offered are not listed.
const MOST_MEMBERS: u32 = 256;

/// `spread` is that of a player's score, and is below 0 if less is better.
pub(super) fn sample(inside: &Inside, forms: &Forms, spread: f64) -> Sample {
    let (watched, shape) = (&forms.watched, forms.stepping.game().shape());
    let mut decisions = Vec::new();
    for (number, counts) in (0..).zip(&inside.decisions.decisions) {
        let sites =
            (0..).map(Site).zip(&watched.program.sites).zip(&shape.sites).filter(|site| site.1.decision == number);
        let choices: Vec<(Site, &String)> = sites
            .filter_map(
                |((site, info), _)| {
                    if let SiteKind::Choice { name, .. } = &info.kind { Some((site, name)) } else { None }
                },
            )
            .collect();
        let types: Vec<&Type> = choices.iter().filter_map(|choice| watched.option_types.get(&choice.0)).collect();
        // A function that is never called has its choices typed, and they are no part of the game.
        if let Some((_, name)) = choices.first().filter(|_| counts.times > 0 || !types.is_empty()) {
            decisions.push(decision(name, counts, &types, watched, spread));
        }
    }
    let mut bands = Vec::new();
    for (table, (names, turns)) in inside.tracks.iter().enumerate().filter(|track| !track.1.1.is_empty()) {
        bands.extend(names.iter().enumerate().map(|(column, name)| {
            build!(Band {
                name: name.clone(),
                table,
                turns: turns.iter().map(|(&turn, tallies)| band_turn(turn, &tallies[column])).collect(),
            })
        }));
    }
    let unrun = if inside.games == 0 { Vec::new() } else { unrun(inside, watched, forms.rules.sources()) };
    build!(Sample { games: inside.games, decisions, bands, unrun })
}

fn band_turn(turn: u64, tally: &Tally) -> BandTurn {
    let mean = tally.mean();
    build!(BandTurn {
        turn,
        games: mean.count(),
        mean: mean.value().unwrap_or(0.0),
        percentiles: tally.percentiles([0.1, 0.5, 0.9]),
    })
}

fn decision(name: &str, counts: &Decision, types: &[&Type], watched: &Watched, spread: f64) -> DecisionUse {
    // Choices of one name may differ in type as truths, wholes and reals do, or as bags of different kinds.
    let is_known = |ty: &&Type| **ty != Type::None;
    let ty = types.iter().copied().find(is_known).unwrap_or(&Type::None);
    let is_mixed = types.iter().copied().filter(is_known).any(|other| other != ty);
    let mut all: Vec<OptionCounts> = counts.options.iter().filter(|_| !is_mixed).cloned().collect();
    let codes = match ty {
        _ if counts.times == 0 || counts.is_partial || is_mixed => 1..1,
        Type::Member(family) if family.count <= MOST_MEMBERS => 1..u64::from(family.count) + 1,
        Type::Truth => 0..2,
        _ => 1..1,
    };
    let unseen = codes.filter(|&code| counts.options.iter().all(|option| option.key != [code]));
    all.extend(unseen.map(|code| OptionCounts::never_offered(vec![code])));
    let value = |option: &OptionCounts| {
        let cells: Vec<f64> = option.key[1..].iter().copied().map(f64::from_bits).collect();
        watched.option(ty, Branch(option.key[0] as i64), &cells)
    };
    let mut all: Vec<(Value, &OptionCounts)> = all.iter().map(|option| (value(option), option)).collect();
    let order = |(value, option): &(Value, &OptionCounts)| match value {
        Value::None => f64::INFINITY,
        other => other.number().unwrap_or(option.key[0] as f64),
    };
    all.sort_by(|one, other| order(one).total_cmp(&order(other)).then_with(|| one.1.key.cmp(&other.1.key)));
    let edges: Vec<Option<f64>> = all.iter().map(|(_, option)| edge(option)).collect();
    let option = |(place, (value, option)): (usize, (Value, &OptionCounts))| {
        let [score_taken, score_passed] = option.scores();
        let others = edges.iter().enumerate().filter(|other| other.0 != place).filter_map(|other| *other.1).collect();
        let (offered, taken, stderr) = (option.offered, option.taken, option.standard_error());
        build!(OptionUse {
            option: value,
            offered,
            taken,
            score_taken,
            score_passed,
            stderr,
            flag: flag(option, others, spread),
        })
    };
    build!(DecisionUse {
        name: name.to_string(),
        times: counts.times,
        forced: counts.forced,
        branching: (counts.times > 0 && counts.continuous == 0).then(|| counts.options_in_all / counts.times as f64),
        is_partial: counts.is_partial || is_mixed,
        options: all.into_iter().enumerate().map(option).collect(),
    })
}

/// How much more the chooser scored on taking an option than on passing it over, if there were games enough of each.
fn edge(option: &OptionCounts) -> Option<f64> {
    let [taken, passed] = option.scores();
    Some(taken? - passed?).filter(|_| option.plays.iter().all(|&plays| plays >= FEWEST_PLAYS))
}

fn flag(option: &OptionCounts, mut others: Vec<f64>, spread: f64) -> Option<OptionFlag> {
    if option.taken == 0 {
        return Some(if option.offered == 0 { OptionFlag::NeverOffered } else { OptionFlag::NeverTaken });
    }
    others.sort_by(f64::total_cmp);
    // Of two options, one's edge is the other's lack, and must not count twice.
    let middle = if others.len() < 2 { 0.0 } else { (others[others.len() / 2] + others[(others.len() - 1) / 2]) / 2.0 };
    let (edge, least) = (edge(option)?, (FAR * spread.abs()).max(STANDARD_ERRORS * option.standard_error()?));
    match [edge, edge - middle].map(|lead| lead * spread.signum()) {
        _ if spread == 0.0 => None,
        [own, lead] if own.min(lead) > least => Some(OptionFlag::FarStronger),
        [own, lead] if own.max(lead) < -least && others.len() > 1 => Some(OptionFlag::FarWeaker),
        _ => None,
    }
}

fn unrun(inside: &Inside, watched: &Watched, sources: &Sources) -> Vec<Unrun> {
    let (mut runs, mut goes_on) = (Vec::<Unrun>::new(), false);
    for &span in watched.lines.keys() {
        let (has_run, line) = (inside.ran.contains(&span), sources.line(span));
        match runs.last_mut() {
            _ if has_run => {}
            // A gap of one line is an `else:` or a comment, and a longer one may be the head of another function.
            Some(last) if goes_on && last.span.file == span.file && line <= last.lines.1 + 2 => {
                (last.span, last.lines.1) = (Span { end: last.span.end.max(span.end), ..last.span }, line);
            }
            _ => {
                let file = sources.file(span.file);
                let text = file.text[span.start as usize..].lines().next().unwrap_or_default().trim().to_string();
                runs.push(build!(Unrun { span, file: file.name.clone(), lines: (line, line), text }));
            }
        }
        goes_on = !has_run;
    }
    runs
}
