//! Small answers made by hand, and what each form shows of them.

mod diagnostics;
mod files;
mod plays;
mod solutions;

use minmaxer_answers::{
    BestPlay, Effort, Ending, Event, Member, Named, Play, Setup, Solution, Ties, Value, Verdict, build,
};

fn member(title: &str) -> Value {
    Value::Member(Member::Named { identifier: title.to_lowercase().replace(' ', "_"), title: title.into() })
}

fn choice(decision: &str, option: Value) -> Event {
    Event::Choice { decision: decision.into(), seat: 1, option, unit: None }
}

fn choice_by(seat: usize, decision: &str, option: Value) -> Event {
    Event::Choice { decision: decision.into(), seat, option, unit: None }
}

fn luck(roll: &str, outcome: i64) -> Event {
    Event::Luck { roll: roll.into(), within: roll.into(), outcome: Value::Whole(outcome) }
}

fn named<const N: usize>(values: [(&str, Value); N]) -> Vec<Named> {
    values.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

fn row<const N: usize>(values: [(&str, Value); N]) -> Event {
    Event::Row(named(values))
}

fn by_seat(values: [i64; 2]) -> Value {
    Value::Array(
        (1..).zip(values).map(|(seat, value)| (Value::Member(Member::Seat(seat)), Value::Whole(value))).collect(),
    )
}

fn play(events: Vec<Event>) -> Play {
    let setup = build!(Setup { model: "m.game".into(), seed: 7, ..Setup::default() });
    build!(Play { setup, players: 1, events, measures: Vec::new(), ending: Ending::Finished })
}

fn best(score: i64, events: Vec<Event>) -> BestPlay {
    let play = build!(Play { measures: named([("score", Value::Whole(score))]), ..play(events) });
    build!(BestPlay {
        terms: vec![Value::Whole(score)],
        minimizes: false,
        play,
        ties: Ties::Unique,
        untaken: Vec::new()
    })
}

fn solution(verdict: Verdict) -> Solution {
    build!(Solution {
        reasons: Default::default(),
        setup: play(Vec::new()).setup,
        verdict,
        effort: build!(Effort { steps: 1_204_005, positions: 1 }),
        shortfall: None,
    })
}
