//! What stands out in a playtest, in sentences.

use minmaxer_answers::{DecisionUse, OptionFlag, Playtest, Standing};

use crate::text::layout::{Block, JSON_HAS_ALL, entry, headed, left_out};
use crate::text::words::{counted, grouped, rounded};

const MOST_NAMED: usize = 12;
const MOST_UNRUN: usize = 12;

pub(crate) fn findings(playtest: &Playtest) -> Block {
    let (sample, mut lines) = (&playtest.sample, Vec::new());
    let mut say = |label: &str, items: Vec<String>| {
        lines.extend(if items.is_empty() { Vec::new() } else { entry(label, few(items), ',') });
    };
    gaps(playtest).into_iter().for_each(|gap| say("", vec![gap]));
    let flags = [
        (OptionFlag::FarStronger, "Far stronger than the rest"),
        (OptionFlag::FarWeaker, "Far weaker than the rest"),
        (OptionFlag::NeverTaken, "Offered but never taken"),
        (OptionFlag::NeverOffered, "Never offered"),
    ];
    for (flag, words) in flags {
        for (decisions, options) in flagged(&sample.decisions, flag) {
            say(&format!("{words} as {}", decisions.join(", ")), options);
        }
    }
    let unasked = sample.decisions.iter().filter(|decision| decision.times == 0);
    say("Decisions that never came up", unasked.map(|decision| format!("`{}`", decision.name)).collect());
    say("The same in every game", playtest.unvaried().map(|(name, value)| format!("`{name}` ({value})")).collect());
    for unrun in sample.unrun.iter().take(MOST_UNRUN) {
        let (first, last) = unrun.lines;
        let place = if first == last { format!("line {first}") } else { format!("lines {first} to {last}") };
        let file = if unrun.file == playtest.setup.model { String::new() } else { format!(" of {}", unrun.file) };
        say("Never ran", vec![format!("{place}{file}: `{}`", unrun.text)]);
    }
    if sample.unrun.len() > MOST_UNRUN {
        lines.push(left_out(sample.unrun.len() - MOST_UNRUN, "more such place", JSON_HAS_ALL));
    }
    let is_flagged = |decision: &DecisionUse| decision.options.iter().any(|option| option.flag.is_some());
    let has_looked_inside =
        !sample.unrun.is_empty() || sample.decisions.iter().any(|own| own.times == 0 || is_flagged(own));
    if has_looked_inside && sample.games < playtest.games {
        let among = format!(
            "Options and lines were followed in {}, so a rare one may be missed.",
            counted(sample.games, "game")
        );
        lines.extend(entry("", vec![among], ','));
    }
    headed("What stands out, with these bots", lines)
}

/// The options that have a flag, with all the decisions in which just those have it.
fn flagged(decisions: &[DecisionUse], flag: OptionFlag) -> Vec<(Vec<String>, Vec<String>)> {
    let mut groups: Vec<(Vec<String>, Vec<String>)> = Vec::new();
    for decision in decisions {
        let named = |has_flag: bool| -> Vec<String> {
            let options = decision.options.iter().filter(|option| (option.flag == Some(flag)) == has_flag);
            options.map(|option| option.option.to_string()).collect()
        };
        let (mut options, mut others) = (named(true), named(false));
        if options.len() > MOST_NAMED && (1..options.len() / 2).contains(&others.len()) && !decision.is_partial {
            others[0].insert_str(0, "all but ");
            options = others;
        }
        let name = format!("`{}`", decision.name);
        match groups.iter_mut().find(|group| group.1 == options) {
            Some(group) => group.0.push(name),
            None => groups.push((vec![name], options)),
        }
    }
    groups
}

fn few(mut items: Vec<String>) -> Vec<String> {
    if items.len() > MOST_NAMED {
        let more = items.split_off(MOST_NAMED - 1).len();
        items.push(format!("and {} more", grouped(more as u64)));
    }
    items
}

/// Whether the seat matters, and then whether the bot does.
pub(crate) fn gaps(playtest: &Playtest) -> Vec<String> {
    let has_one_bot = playtest.bots.is_empty() || playtest.is_rotated;
    let seats = gap(&playtest.seats, playtest.minimize, if has_one_bot { "seat" } else { "seat with its bot" });
    [seats, gap(&playtest.bots, playtest.minimize, if playtest.is_rotated { "bot" } else { "bot in its seat" })]
        .concat()
}

fn gap(standings: &[Standing], minimize: bool, noun: &str) -> Vec<String> {
    let worth = |standing: &&Standing| if minimize { -standing.lead.mean } else { standing.lead.mean };
    let by_worth = |one: &&Standing, other: &&Standing| worth(one).total_cmp(&worth(other));
    let (Some(best), Some(worst)) = (standings.iter().max_by(by_worth), standings.iter().min_by(by_worth)) else {
        return Vec::new();
    };
    let named = |standing: &Standing| format!("{} ({})", standing.name, rounded(standing.score.mean, 3));
    vec![match standings.iter().any(|standing| standing.is_clear) {
        true => {
            format!("The {noun} matters by more than noise: {} does best, and {} worst.", named(best), named(worst))
        }
        false => format!("These games do not show that the {noun} matters: the gaps could be noise."),
    }]
}
