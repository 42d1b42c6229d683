//! The answer of `odds` as sheets.

use minmaxer_answers::{Basis, MeasureOdds, Odds, Tail, Value};

use super::play::role_of;
use super::{Book, Cell, Role, Sheet};
use crate::odds::label;

/// The tables of the odds, as a workbook.
pub fn odds_book(odds: &Odds) -> Book {
    let fates = &odds.fates;
    let fates = [
        ("finish", fates.finished),
        ("meet a dead end", fates.dead_end),
        ("never end", fates.endless),
        ("were not followed", fates.unfollowed),
    ];
    let fates = fates.into_iter().filter(|(_, chance)| *chance > 0.0);
    let results = fates.map(|(fate, chance)| (format!("share of plays that {fate}"), real(chance))).collect();
    let means = Sheet::new(
        "Measures",
        ["measure", "mean", "stderr", "spread", "status"],
        odds.measures.iter().filter_map(mean),
    );
    Book::new(&crate::odds_text(odds), &odds.setup, odds.status(), results).with(means).with_main(chances(odds))
}

#[warn(clippy::wildcard_enum_match_arm)]
fn mean(measure: &MeasureOdds) -> Option<Vec<Cell>> {
    let mean = measure.mean?;
    let (stderr, status) = match mean.basis {
        Basis::Exact => (None, "exact"),
        Basis::AllButRest => (None, "exact but for a cut tail"),
        Basis::Sampled { stderr, .. } => (stderr, "estimated"),
        _ => unreachable!(),
    };
    let (name, value) = (Role::Label.text(&measure.name), role_of(&measure.name).real(mean.value));
    Some(vec![name, value, Role::Calculated.real(stderr), real(mean.spread), Role::Label.text(status)])
}

pub(crate) fn chances(odds: &Odds) -> Sheet {
    distributions(&odds.measures)
}

/// A row for each value of each measure, and one with no value for any rest.
pub(super) fn distributions(measures: &[MeasureOdds]) -> Sheet {
    let blank = || Role::Label.text("");
    let rows = measures.iter().flat_map(|measure| {
        let rest_in = |tail: Tail| if measure.tail == tail { measure.rest } else { 0.0 };
        // Each is added up from its own small end, which keeps the digits of a small chance.
        let add = |sum: &mut f64, entry: &(Value, f64)| {
            *sum += entry.1;
            Some(sum.min(1.0))
        };
        let at_least: Vec<f64> = measure.distribution.iter().rev().scan(rest_in(Tail::Above), add).collect();
        let at_most = measure.distribution.iter().scan(rest_in(Tail::Below), add);
        let sums = at_least.into_iter().rev().zip(at_most).map(move |(at_least, at_most)| match measure.mean {
            Some(_) => [real(at_least), real(at_most)],
            None => [blank(), blank()],
        });
        let listed = measure.distribution.iter().zip(sums).map(move |((value, chance), [at_least, at_most])| {
            let value = if *value == Value::None { Role::Label.text("none") } else { Role::Label.value(value) };
            [value, real(*chance), at_least, at_most]
        });
        let rest = (measure.rest > 0.0).then(|| [blank(), real(measure.rest), blank(), blank()]);
        listed.chain(rest).map(move |cells| {
            let status = Role::Label.text(label(measure.games.is_none()));
            [Role::Label.text(&measure.name)].into_iter().chain(cells).chain([status]).collect()
        })
    });
    Sheet::new("Chances", ["measure", "value", "chance", "at_least", "at_most", "status"], rows)
}

/// Beyond these digits there is only rounding, which would make 0.3 read as 0.30000000000000004.
fn real(real: f64) -> Cell {
    Role::Calculated.real((!real.is_nan()).then(|| format!("{real:.13e}").parse().unwrap_or(real)))
}
