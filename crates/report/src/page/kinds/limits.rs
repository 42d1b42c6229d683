//! How near a plan comes to each of its limits.

use minmaxer_answers::{Margin, Sense, Worth};
use minmaxer_charts::{Gauge, Gauges, Ink};

use super::real_words;
use crate::page::parts::{Figure, Parts, Table, WIDTH};
use crate::text::reasons::standing;

const MOST_GAUGES: usize = 12;

/// An amount beside its limit.
pub(super) struct Limited {
    pub name: String,
    pub amount: f64,
    pub sense: Sense,
    pub limit: f64,
    pub binds: bool,
}

pub(super) fn add_limits(parts: &mut Parts, margins: &[Margin]) {
    let mut margins = Vec::from_iter(margins);
    let worth =
        |margin: &Margin| if let Worth::Proven(own) | Worth::Found(own) = margin.worth { own.abs() } else { 0.0 };
    margins.sort_by(|one, other| other.binds.cmp(&one.binds).then(worth(other).total_cmp(&worth(one))));
    let limited = |margin: &&Margin| {
        let Margin { amount, sense, limit, binds, requirement: ref own, .. } = **margin;
        let text = own.text.strip_prefix("require ").unwrap_or(&own.text);
        let name = match own.case.as_str() {
            "" => text.into(),
            case if margins.iter().all(|other| other.requirement.span == own.span) => case.into(),
            case => format!("{case}: {text}"),
        };
        Limited { name, amount, sense, limit, binds }
    };
    let row = |margin: &&Margin| {
        let own = &margin.requirement;
        let mut cells = vec![own.text.clone(), own.case.clone()];
        cells.extend(standing(margin));
        cells
    };
    parts.section("Limits", |parts| {
        add_gauges(parts, margins.iter().map(limited));
        parts.table_or_fold(
            "Every limit",
            Table::new(["requirement", "where", "amount", "if it gave"], margins.iter().map(row)),
        );
    });
}

/// Of the first few.
#[warn(clippy::wildcard_enum_match_arm)]
pub(super) fn add_gauges(parts: &mut Parts, all: impl Iterator<Item = Limited>) {
    let gauge = |Limited { name, amount, sense, limit, binds }| {
        let zone = match sense {
            Sense::AtMost | Sense::Below => (f64::NEG_INFINITY, limit),
            Sense::AtLeast | Sense::Above => (limit, f64::INFINITY),
            Sense::Exactly => (limit, limit),
            _ => unreachable!(),
        };
        let amount = if binds && !matches!(sense, Sense::Below | Sense::Above) { limit } else { amount };
        let ticks = [limit, amount, 0.0].map(|value| (value, real_words(value))).to_vec();
        let words = if binds { "binds".into() } else { format!("{} to spare", real_words((limit - amount).abs())) };
        let ink = if binds { Ink::Red } else { Ink::Blue };
        Gauge { name, value: (amount, amount), before: None, zone: Some(zone), ticks, words, ink }
    };
    let gauges = Gauges { rows: all.take(MOST_GAUGES).map(gauge).collect() };
    if !gauges.rows.is_empty() {
        let caption = "Each mark is the answer's amount, and the tint is what is allowed. Each row has its own scale.";
        parts.figure(Figure::new("", &gauges, WIDTH).captioned(caption));
    }
}
