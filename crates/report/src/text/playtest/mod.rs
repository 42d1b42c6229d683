//! The answer of `playtest`, for a reader: how far to trust it, what stands out, and then the figures.

pub(crate) mod findings;
pub(crate) mod inside;

use minmaxer_answers::{Figure, Length, MeasureOdds, NamedGame, Playtest, Rung, Standing, Stopped, Value};

use super::grid::grid;
use super::layout::{Block, FILES_HAVE_ALL, abridged, entry, headed, page, prose};
use super::odds::{charts, to_error};
use super::words::{counted, grouped, rounded};

/// Holds no timings, so the same question always reads the same.
pub fn playtest_text(playtest: &Playtest) -> String {
    let mut blocks = vec![lead(playtest), dead_ends(playtest)];
    if playtest.games > playtest.dead_ends {
        blocks.extend([findings::findings(playtest), measures(playtest)]);
        blocks.extend([standings("Seats", "seat", &playtest.seats), standings("Bots", "bot", &playtest.bots)]);
        blocks.extend([skill(&playtest.skill), playtest.length.iter().flat_map(|own| length(own, playtest)).collect()]);
        blocks.extend(inside::decisions(playtest));
        blocks.extend(inside::bands(&playtest.sample));
        let varied: Vec<&MeasureOdds> =
            playtest.measures.iter().filter(|measure| measure.distribution.len() > 1).collect();
        blocks.extend(charts(&varied));
    }
    page(blocks)
}

fn lead(playtest: &Playtest) -> Block {
    let setup = &playtest.setup;
    let set: Vec<String> = setup.set.iter().map(|(path, value)| format!("{path}={value}")).collect();
    let with = if set.is_empty() { String::new() } else { format!(" with {}", set.join(", ")) };
    let bots = setup.bots.join(", ") + if playtest.is_rotated { ", rotated" } else { "" };
    let games = counted(playtest.games, "game");
    let mut lines = prose(&format!("Playtest of {}{with}: {games} (bots: {bots}; seed: {})", setup.model, setup.seed));
    lines.extend(prose(&caveat(playtest)));
    lines
}

pub(crate) fn caveat(playtest: &Playtest) -> String {
    let why = match playtest.stopped {
        Stopped::Games => "",
        Stopped::Tight => " It stopped once the intervals were tight.",
        Stopped::Work => " It stopped when the work was used up.",
        Stopped::Interrupted => " It was interrupted.",
        _ => " It stopped when the time was up; `--games` gives the same answer each time.",
    };
    match playtest.status() {
        "estimated" => format!("All figures are estimates, and describe these bots.{why}"),
        _ => format!("No game finished, so there is nothing to report.{why}"),
    }
}

fn again(game: &NamedGame) -> String {
    let is_random = game.bots.iter().all(|bot| bot == "random");
    format!(
        "--seed {}{}",
        game.seed,
        if is_random { String::new() } else { format!(" --bots {}", game.bots.join(",")) }
    )
}

fn how_to_replay(playtest: &Playtest) -> Block {
    let set = if playtest.setup.set.is_empty() { "" } else { ", with the same `--set`" };
    prose(&format!("To read one of these games, give its options to `minmaxer run`{set}."))
}

pub(crate) fn dead_ends(playtest: &Playtest) -> Block {
    if playtest.dead_ends == 0 {
        return Vec::new();
    }
    let (count, games) = (grouped(playtest.dead_ends), counted(playtest.games, "game"));
    let mut lines = prose(&format!("Dead ends: {count} of {games}. The figures leave them out. The first:"));
    lines.extend(playtest.dead_end_games.iter().flat_map(|game| entry("", vec![again(game)], ',')));
    lines.extend(how_to_replay(playtest));
    lines
}

/// The mean and its interval, to the digits that the interval earns.
pub(crate) fn shown(figure: Figure, is_chance: bool) -> [String; 2] {
    let (scale, unit) = if is_chance { (100.0, "%") } else { (1.0, "") };
    let Some((low, high)) = figure.interval else {
        return [format!("{}{unit}", rounded(scale * figure.mean, 6)), String::new()];
    };
    let word = |real: f64| format!("{}{unit}", to_error(scale * real, scale * (high - low) / 2.0));
    [word(figure.mean), format!("{} to {}", word(low), word(high))]
}

pub(crate) const MEASURE_HEADINGS: [&str; 8] =
    ["measure", "mean", "95% interval", "least", "10%", "median", "90%", "most"];

pub(crate) fn measure_rows(playtest: &Playtest) -> Vec<Vec<String>> {
    let row = |(measure, figure): (&MeasureOdds, &Option<Figure>)| {
        let is_truth = matches!(measure.distribution.first(), Some((Value::Truth(_), _)));
        let (spread, ends) = (measure.mean?.spread, [measure.distribution.first(), measure.distribution.last()]);
        let [least, most] = ends.map(|end| end.map(|end| &end.0));
        let [low, middle, high] = [0.1, 0.5, 0.9].map(|share| measure.percentile(share));
        let value = |value: Option<&Value>| match value {
            Some(_) if is_truth || measure.distribution.len() < 3 => String::new(),
            Some(&Value::Real(real)) => to_error(real, (spread / 10.0).min(real.abs())).to_string(),
            other => other.map(Value::to_string).unwrap_or_default(),
        };
        let cells = [measure.name.clone()].into_iter().chain(shown((*figure)?, is_truth));
        Some(cells.chain([least, low, middle, high, most].map(value)).collect())
    };
    playtest.measures.iter().zip(&playtest.figures).filter_map(row).collect()
}

fn measures(playtest: &Playtest) -> Block {
    if playtest.measures.is_empty() {
        return prose("The model has no measures. Add one for each thing to count, as in `measure won = hp > 0`.");
    }
    headed("Measures", abridged(grid(&MEASURE_HEADINGS, measure_rows(playtest)), FILES_HAVE_ALL))
}

pub(crate) fn lead_cells(lead: Option<Figure>, is_clear: bool) -> [String; 3] {
    let Some(figure) = lead else { return Default::default() };
    let [mean, interval] = shown(figure, false);
    let verdict = if is_clear { "more than noise" } else { "could be noise" };
    [if figure.mean > 0.0 { format!("+{mean}") } else { mean }, interval, verdict.to_string()]
}

fn standings(heading: &str, noun: &str, standings: &[Standing]) -> Block {
    let row = |standing: &Standing| {
        let [score, _] = shown(standing.score, false);
        [standing.name.clone(), score].into_iter().chain(lead_cells(Some(standing.lead), standing.is_clear)).collect()
    };
    headed(heading, grid(&[noun, "score", "less the others'", "95% interval", ""], standings.iter().map(row).collect()))
}

fn skill(rungs: &[Rung]) -> Block {
    let Some(first) = rungs.first() else { return Vec::new() };
    let row = |rung: &Rung| {
        let score = rung.score.map(|score| shown(score, false)[0].clone()).unwrap_or_default();
        let dead_ends = if rung.dead_ends > 0 { grouped(rung.dead_ends) } else { String::new() };
        let cells = [rung.bot.clone(), rung.against.clone().unwrap_or_default(), dead_ends, score];
        cells.into_iter().chain(lead_cells(rung.lead, rung.is_clear)).collect()
    };
    let lead = if first.against.is_some() { "less the others'" } else { "less the last" };
    let lines =
        grid(&["bot", "against", "dead ends", "score", lead, "95% interval", ""], rungs.iter().map(row).collect());
    headed(&format!("Skill, from {} on each rung", counted(first.games, "game")), lines)
}

pub(crate) fn length(length: &Length, playtest: &Playtest) -> Block {
    let [low, middle, high] = length.percentiles.map(grouped);
    let (choices, rolls) = (length.choices.mean > 0.0, length.rolls > 0.0);
    let mut parts = Vec::new();
    parts.extend(choices.then(|| format!("{} choices", shown(length.choices, false)[0])));
    parts.extend(rolls.then(|| format!("{} rolls", rounded(length.rolls, 3))));
    if parts.is_empty() {
        return Vec::new();
    }
    let mut lines = entry("mean", parts, ',');
    if choices && low != high {
        lines.extend(entry(
            "choices",
            vec![format!("median {middle}"), format!("4 games in 5 have {low} to {high}")],
            ';',
        ));
    }
    for (label, (game, choices, rolls)) in [("shortest", &length.shortest), ("longest", &length.longest)] {
        let counts = [(choices, "choice"), (rolls, "roll")].into_iter().filter(|count| *count.0 > 0);
        let counts: Vec<String> = counts.map(|(&count, noun)| counted(count, noun)).collect();
        let counts = if counts.is_empty() { "nothing happens".to_string() } else { counts.join(", ") };
        lines.extend(entry(label, vec![counts, again(game)], ':'));
    }
    lines.extend(how_to_replay(playtest));
    headed("Game length", lines)
}
