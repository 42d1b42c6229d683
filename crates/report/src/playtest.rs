//! The answer of `playtest` as JSON.

use minmaxer_answers::{
    Band, BandTurn, DecisionUse, Figure, Length, MeasureOdds, NamedGame, OptionFlag, OptionUse, Playtest, Rung,
    Standing, Stopped, Unrun,
};
use serde_json::{Value as Json, json};

use crate::json::{opening, value_json};
use crate::odds::{percentiles_json, with_distributions};

/// What `playtest --json` prints.
pub fn playtest_json(playtest: &Playtest) -> String {
    let (mut answer, sample) = (opening("playtest", &playtest.setup, playtest.status()), &playtest.sample);
    answer["bots"] = json!(playtest.setup.bots);
    answer["rotated"] = json!(playtest.is_rotated);
    answer["games"] = json!(playtest.games);
    answer["stopped"] = json!(match playtest.stopped {
        Stopped::Games => "games",
        Stopped::Tight => "tight",
        Stopped::Work => "work",
        Stopped::Interrupted => "interrupted",
        _ => "time",
    });
    answer["dead_ends"] = json!(playtest.dead_ends);
    answer["dead_end_games"] = playtest.dead_end_games.iter().map(game).collect();
    let measures = playtest.measures.iter().zip(&playtest.figures);
    answer["measures"] = measures.map(|(own, figure)| (own.name.as_str(), measure(own, *figure, playtest))).collect();
    answer["unvaried"] = playtest.unvaried().map(|(name, _)| name).collect();
    answer["by_seat"] = playtest.seats.iter().zip(1..).map(|(own, seat)| standing(own, "seat", json!(seat))).collect();
    answer["by_bot"] = playtest.bots.iter().map(|own| standing(own, "bot", json!(own.name))).collect();
    answer["length"] = json!(playtest.length.as_ref().map(length));
    answer["sample"] = json!({
        "games": sample.games,
        "decisions": sample.decisions.iter().map(|own| (own.name.as_str(), decision(own))).collect::<Json>(),
        "bands": sample.bands.iter().map(band).collect::<Json>(),
        "never_ran": sample.unrun.iter().map(unrun).collect::<Json>(),
    });
    answer["skill"] = playtest.skill.iter().map(rung).collect();
    answer["search"] =
        json!(playtest.search.map(|own| json!({ "choices": own.choices, "simulations": own.simulations })));
    with_distributions(&answer, &playtest.measures)
}

fn figure(figure: Option<Figure>) -> Json {
    json!({
        "mean": figure.map(|figure| figure.mean),
        "stderr": figure.and_then(|figure| figure.stderr),
        "interval": figure.and_then(|figure| figure.interval),
    })
}

fn measure(measure: &MeasureOdds, own: Option<Figure>, playtest: &Playtest) -> Json {
    let mut answer = figure(own);
    answer["spread"] = json!(measure.mean.map(|mean| mean.spread));
    answer["percentiles"] = percentiles_json(measure);
    answer["binned"] = json!(playtest.binned.contains(&measure.name));
    answer["rest"] = json!(measure.rest);
    answer["distribution"] = Json::Null;
    answer
}

fn game(game: &NamedGame) -> Json {
    // As text, since many readers of JSON would round so large a number.
    json!({ "seed": game.seed.to_string(), "bots": game.bots })
}

fn standing(standing: &Standing, key: &str, name: Json) -> Json {
    let (score, lead) = (figure(Some(standing.score)), figure(Some(standing.lead)));
    json!({ key: name, "score": score, "lead": lead, "more_than_noise": standing.is_clear })
}

fn length(length: &Length) -> Json {
    let end = |(own, choices, rolls): &(NamedGame, u64, u64)| {
        let mut answer = game(own);
        (answer["choices"], answer["rolls"]) = (json!(choices), json!(rolls));
        answer
    };
    let [low, middle, high] = length.percentiles;
    json!({
        "choices": figure(Some(length.choices)),
        "percentiles": { "10": low, "50": middle, "90": high },
        "rolls": length.rolls,
        "shortest": end(&length.shortest),
        "longest": end(&length.longest),
    })
}

pub(crate) fn flag_name(flag: OptionFlag) -> &'static str {
    match flag {
        OptionFlag::NeverOffered => "never_offered",
        OptionFlag::NeverTaken => "never_taken",
        OptionFlag::FarStronger => "far_stronger",
        _ => "far_weaker",
    }
}

fn decision(decision: &DecisionUse) -> Json {
    let option = |option: &OptionUse| {
        json!({
            "option": value_json(&option.option),
            "offered": option.offered,
            "taken": option.taken,
            "score_taken": option.score_taken,
            "score_not_taken": option.score_passed,
            "stderr": option.stderr,
            "flag": option.flag.map(flag_name),
        })
    };
    json!({
        "times": decision.times,
        "forced": decision.forced,
        "branching": decision.branching,
        "partial": decision.is_partial,
        "options": decision.options.iter().map(option).collect::<Json>(),
    })
}

fn band(band: &Band) -> Json {
    let turn = |&BandTurn { turn, games, mean, percentiles: [low, middle, high], .. }: &BandTurn| json!({ "turn": turn, "games": games, "mean": mean, "10": low, "50": middle, "90": high });
    json!({ "name": band.name, "table": band.table, "turns": band.turns.iter().map(turn).collect::<Json>() })
}

fn unrun(unrun: &Unrun) -> Json {
    json!({ "file": unrun.file, "first_line": unrun.lines.0, "last_line": unrun.lines.1, "text": unrun.text })
}

fn rung(rung: &Rung) -> Json {
    json!({
        "bot": rung.bot,
        "against": rung.against,
        "games": rung.games,
        "dead_ends": rung.dead_ends,
        "score": figure(rung.score),
        "lead": figure(rung.lead),
        "more_than_noise": rung.is_clear,
    })
}
