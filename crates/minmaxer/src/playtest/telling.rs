//! Turns what was counted of all games into the answer, in the model's words.

use minmaxer_answers::{Basis, Figure, Length, Mean, MeasureOdds, NamedGame, Playtest, Standing, Tail, Value, build};
use minmaxer_game::Random;
use minmaxer_ir::{Column, Program, Type};
use minmaxer_playtest::{Extreme, Kinds, Tally, Totals};

use super::batches::Rotation;
use super::figures::{figure, figure_of, is_clear};

/// Fills in the games, the measures, the standings and the lengths. `bots` are the different bots, by their numbers.
pub(super) fn tell(answer: &mut Playtest, totals: &Totals, rotations: &[Rotation<'_>], bots: &[String]) {
    let (forms, seed, finished) = (rotations[0].forms, answer.setup.seed, totals.games - totals.dead_ends);
    let named = |game: u64| {
        build!(NamedGame {
            seed: Random::seed_of_play(seed, game),
            bots: rotations[(game % rotations.len() as u64) as usize].names.clone(),
        })
    };
    (answer.games, answer.dead_ends) = (totals.games, totals.dead_ends);
    answer.dead_end_games = totals.dead_end_games.iter().copied().map(named).collect();
    let (mut numbers, mut compounds) = (totals.numbers.iter(), totals.compounds.iter());
    for column in &forms.columns {
        let tally = column.ty.is_number().then(|| numbers.next()).flatten();
        let figure = tally.and_then(|tally| figure_of(tally, column.ty == Type::Truth));
        let counts = match tally {
            Some(tally) => values_of(tally, &column.ty),
            None => compounds.next().map(|kinds| kinds_of(kinds, column, &forms.rules.program)).unwrap_or_default(),
        };
        answer.binned.extend(tally.is_some_and(Tally::is_binned).then(|| column.name.clone()));
        answer.measures.push(odds(column, counts, figure.zip(tally), finished));
        answer.figures.push(figure);
    }
    let standing = |name: String, score: Option<Figure>, lead: &minmaxer_playtest::Mean, among: usize| {
        let lead = figure(lead)?;
        // Of two, one's lead is the other's lack.
        Some(build!(Standing {
            name,
            score: score?,
            is_clear: is_clear(&lead, finished, if among == 2 { 1 } else { among }),
            lead,
        }))
    };
    let seats = totals.leads.iter().zip(1..).filter(|_| totals.leads.len() > 1);
    let seat = |(lead, seat)| {
        standing(format!("Player {seat}"), answer.figure(&format!("score[{seat}]")), lead, totals.leads.len())
    };
    answer.seats = seats.filter_map(seat).collect();
    let bot = |([score, lead], name): (&[minmaxer_playtest::Mean; 2], &String)| {
        standing(name.clone(), figure(score), lead, bots.len())
    };
    answer.bots = totals.bots.iter().zip(bots).filter_map(bot).collect();
    let end = |play: Extreme| (named(play.game), play.choices.into(), play.rolls.into());
    answer.length = figure(&totals.choices.mean()).zip(totals.shortest.zip(totals.longest)).map(|(choices, ends)| {
        build!(Length {
            choices,
            percentiles: totals.choices.percentiles([0.1, 0.5, 0.9]).map(|choices| choices.round() as u64),
            rolls: totals.rolls.value().unwrap_or(0.0),
            shortest: end(ends.0),
            longest: end(ends.1),
        })
    });
}

fn values_of(tally: &Tally, ty: &Type) -> Vec<(Value, u64)> {
    let mut counts = tally.counts();
    // A bin is listed by its middle, but the ends are known.
    if let (Some((least, most)), [first, .., last]) = (tally.ends(), &mut counts[..]) {
        (first.0, last.0) = (least, most);
    }
    let value = |number: f64| match ty {
        Type::Truth => Value::Truth(number != 0.0),
        Type::Whole => Value::Whole(number as i64),
        _ => Value::Real(number),
    };
    let mut values: Vec<(Value, u64)> = Vec::new();
    for (number, count) in counts {
        let is_same = |last: &&mut (Value, u64)| match (&last.0, value(number)) {
            (&Value::Real(last), _) => minmaxer_game::compare_reals(last, number).is_eq(),
            (last, own) => *last == own,
        };
        match values.last_mut().filter(is_same) {
            Some(last) => last.1 += count,
            None => values.push((value(number), count)),
        }
    }
    values
}

fn kinds_of(kinds: &Kinds, column: &Column, program: &Program) -> Vec<(Value, u64)> {
    let value =
        |cells: &[u64]| program.column_value(column, &Vec::from_iter(cells.iter().copied().map(f64::from_bits)));
    kinds.0.iter().map(|(cells, &count)| (value(cells), count)).collect()
}

fn odds(column: &Column, counts: Vec<(Value, u64)>, number: Option<(Figure, &Tally)>, games: u64) -> MeasureOdds {
    let (share, listed) =
        (|count: u64| count as f64 / games.max(1) as f64, counts.iter().map(|entry| entry.1).sum::<u64>());
    let mean = number.map(|(figure, tally)| {
        build!(Mean {
            value: figure.mean,
            spread: tally.mean().spread(),
            basis: Basis::Sampled { games, stderr: figure.stderr.filter(|&stderr| stderr > 0.0) },
        })
    });
    build!(MeasureOdds {
        name: column.name.clone(),
        mean,
        distribution: counts.into_iter().map(|(value, count)| (value, share(count))).collect(),
        rest: share(games - listed),
        tail: Tail::Rarest,
        games: Some(games),
    })
}
