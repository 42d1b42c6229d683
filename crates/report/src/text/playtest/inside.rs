//! What was seen inside a playtest's games: decisions and their options, and tracked values by turn.

use minmaxer_answers::{Band, DecisionUse, OptionFlag, OptionUse, Playtest, Sample};

use crate::text::grid::grid;
use crate::text::layout::{Block, INDENT, JSON_HAS_ALL, abridged, headed, left_out, prose};
use crate::text::odds::to_error;
use crate::text::words::{counted, grouped, rounded};

const MOST_OPTIONS: usize = 24;
const MOST_TABLES: usize = 16;
const MOST_TURNS: usize = 16;
const BANDS_ABREAST: usize = 3;
pub(crate) const WHOSE_SCORES: &str = "Scores are the chooser's, where there was another option.";
pub(crate) const FLATTERY: &str = "A bot that takes an option when it is already ahead makes that option look strong.";

pub(crate) fn percent(part: u64, whole: u64) -> String {
    match 100.0 * part as f64 / whole.max(1) as f64 {
        share if share > 99.5 && part < whole => ">99%".to_string(),
        share => format!("{}%", rounded(share, 2)),
    }
}

pub(super) fn decisions(playtest: &Playtest) -> Vec<Block> {
    let (games, decisions) = (playtest.sample.games, &playtest.sample.decisions);
    let (times, forced) = decisions.iter().fold((0, 0), |all, own| (all.0 + own.times, all.1 + own.forced));
    if times == 0 {
        return Vec::new();
    }
    let row = |name: &str, times: u64, branching: Option<f64>, forced: u64| {
        let branching = branching.map_or("any".to_string(), |branching| rounded(branching, 3).to_string());
        vec![name.to_string(), rounded(times as f64 / games as f64, 3).to_string(), branching, percent(forced, times)]
    };
    let asked = || decisions.iter().filter(|decision| decision.times > 0);
    let mut rows: Vec<_> = asked().map(|own| row(&own.name, own.times, own.branching, own.forced)).collect();
    if rows.len() > 1 {
        let options: Option<f64> = asked().map(|own| Some(own.branching? * own.times as f64)).sum();
        rows.push(row("(all)", times, options.map(|options| options / times as f64), forced));
    }
    let among =
        if games < playtest.games { format!("a sample of {}", counted(games, "game")) } else { "all games".into() };
    let overview = abridged(grid(&["decision", "times a game", "options", "forced"], rows), JSON_HAS_ALL);
    let mut blocks = vec![headed(&format!("Decisions, in {among}"), overview)];
    let listed: Vec<&DecisionUse> = asked().filter(|own| own.forced < own.times && !own.options.is_empty()).collect();
    blocks.extend(listed.iter().take(MOST_TABLES).map(|decision| options(decision)));
    blocks.extend(
        (listed.len() > MOST_TABLES).then(|| vec![left_out(listed.len() - MOST_TABLES, "decision", JSON_HAS_ALL)]),
    );
    if listed.iter().flat_map(|decision| &decision.options).any(|option| option.stderr.is_some()) {
        blocks.push(prose(&format!("{WHOSE_SCORES} `error` is the standard error of their difference. {FLATTERY}")));
    }
    blocks
}

fn options(decision: &DecisionUse) -> Block {
    let mut offered: Vec<&OptionUse> = decision.options.iter().filter(|option| option.offered > 0).collect();
    let all = offered.len();
    if all > MOST_OPTIONS {
        offered.sort_by_key(|option| (option.flag.is_none() || option.taken == 0, std::cmp::Reverse(option.taken)));
        offered.truncate(MOST_OPTIONS);
    }
    let row = |option: &&OptionUse| {
        let score = |score: Option<f64>| match (score, option.stderr.filter(|&error| error > 0.0)) {
            (Some(score), Some(error)) => to_error(score, error).to_string(),
            (score, _) => score.map(|score| rounded(score, 4).to_string()).unwrap_or_default(),
        };
        let flag = flag_words(option.flag);
        let error = option.stderr.map(|error| rounded(error, 1).to_string()).unwrap_or_default();
        let counts = [option.option.to_string(), grouped(option.offered), percent(option.taken, option.offered)];
        counts.into_iter().chain([score(option.score_taken), score(option.score_passed), error, flag.into()]).collect()
    };
    let headings = ["option", "offered", "taken", "score if taken", "if not", "error", ""];
    let mut lines = grid(&headings, offered.iter().map(row).collect());
    lines.extend((all > MOST_OPTIONS).then(|| left_out(all - MOST_OPTIONS, "less taken option", JSON_HAS_ALL)));
    lines.extend(
        decision.is_partial.then(|| format!("{INDENT}Choices with too many options to tell apart are left out.")),
    );
    headed(&format!("Options of `{}`", decision.name), lines)
}

pub(crate) fn flag_words(flag: Option<OptionFlag>) -> &'static str {
    match flag {
        Some(OptionFlag::FarStronger) => "far stronger",
        Some(OptionFlag::FarWeaker) => "far weaker",
        Some(OptionFlag::NeverTaken) => "never taken",
        _ => "",
    }
}

pub(super) fn bands(sample: &Sample) -> Vec<Block> {
    let tables = sample.bands.chunk_by(|one, other| one.table == other.table).map(|table| {
        // A column that only counts the turns would repeat the first.
        let counts = |band: &Band| band.turns.iter().all(|turn| turn.percentiles == [turn.turn as f64; 3]);
        let counter = table.iter().find(|band| counts(band) && table.len() > 1);
        let others: Vec<&Band> = table.iter().filter(|band| counter.is_none_or(|own| own.name != band.name)).collect();
        let unit = counter.map_or("turn", |band| &band.name);
        others.chunks(BANDS_ABREAST).map(|bands| by_turn(unit, bands, sample.games)).collect::<Vec<Block>>()
    });
    let mut blocks: Vec<Block> = tables.flatten().collect();
    if blocks.len() > MOST_TABLES {
        let more = blocks.split_off(MOST_TABLES).len();
        blocks.push(vec![left_out(more, "table", JSON_HAS_ALL)]);
    }
    blocks
}

fn by_turn(unit: &str, bands: &[&Band], games: u64) -> Block {
    let turns = &bands[0].turns;
    let last = turns.iter().rposition(|turn| 100 * turn.games >= turns[0].games).unwrap_or(0);
    let stride = (last + 1).div_ceil(MOST_TURNS);
    let row = |place: usize| {
        let band = |band: &&Band| match band.turns[place].percentiles.map(|value| rounded(value, 3)) {
            [low, middle, high] if low == high => middle.to_string(),
            [low, middle, high] => format!("{middle} ({low} to {high})"),
        };
        [grouped(turns[place].turn), percent(turns[place].games, games)]
            .into_iter()
            .chain(bands.iter().map(band))
            .collect()
    };
    let rows = (0..=last).filter(|&place| place % stride == 0 || place == last).map(row).collect();
    let headings: Vec<&str> = [unit, "games"].into_iter().chain(bands.iter().map(|band| band.name.as_str())).collect();
    headed(&format!("By {unit}: the median, and where 4 games in 5 lie"), grid(&headings, rows))
}
