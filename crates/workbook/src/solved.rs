//! A plan in the workbook's own cells. It is worked out afresh from the formulas, which also checks the program.

use std::collections::{BTreeSet, HashMap};

use minmaxer_answers::{
    Aim, BestPlay, Event, Margin, Named, Play, Sense, SolvedCell, SolvedConstraint, SolvedSheet, Value, Worth, build,
};

use crate::address::{Area, Cell};
use crate::constraints::{self, Row, Term};
use crate::graph::{Comparison, Number, ONE};
use crate::labels::Labels;
use crate::problem::Problem;
use crate::value::Plain;

/// The decimals that an answer is tried with, fewest first, to rid it of what rounding left.
const TIDY_DECIMALS: [usize; 3] = [3, 6, 9];
/// A tidier point may score worse by this share, and miss a constraint by this share.
const TIDY_LOSS: f64 = 1e-11;
/// By this share, if the search has gained by missing a constraint within its precision, and the tidier point does not.
const HONEST_LOSS: f64 = 1e-7;

impl Problem<'_> {
    /// With no answer.
    pub fn unsolved(&self) -> SolvedSheet {
        let mut sheet = SolvedSheet::default();
        (sheet.name, sheet.aim) = (self.book.sheets[self.settings.sheet as usize].clone(), self.settings.aim);
        sheet
    }

    /// The value of each decision cell, in the order in which they are named.
    pub fn point(&self, play: &Play) -> Option<Vec<f64>> {
        let taken: HashMap<&str, &Value> = play.plan().collect();
        self.decisions.iter().map(|decision| taken.get(&*self.address(decision.cell))?.number()).collect()
    }

    /// The same point with 0.9999999999 as 1, if that is as good.
    fn tidied(&self, point: Vec<f64>) -> Vec<f64> {
        let Some((score, miss)) = self.judged(&point) else { return point };
        for decimals in TIDY_DECIMALS {
            let tidy = |(&value, decision): (&f64, &crate::decisions::Decision)| {
                let rounded: f64 = format!("{value:.decimals$}").parse().unwrap_or(value);
                let is_near = (rounded - value).abs() <= 1e-2 * libm::pow(10.0, -(decimals as f64));
                if is_near { rounded.clamp(decision.bounds.low, decision.bounds.high) + 0.0 } else { value }
            };
            let tidy: Vec<f64> = point.iter().zip(&self.decisions).map(tidy).collect();
            let is_as_good = |(own, own_miss): (f64, f64)| {
                let loss = if miss > TIDY_LOSS && own_miss <= TIDY_LOSS { HONEST_LOSS } else { TIDY_LOSS };
                own >= score - loss * score.abs() && own_miss <= miss.max(TIDY_LOSS)
            };
            if tidy != point && self.judged(&tidy).is_some_and(is_as_good) {
                return tidy;
            }
        }
        point
    }

    /// For an allowed point: its score, of which more is better, and the largest share by which it misses a constraint.
    pub(crate) fn judged(&self, point: &[f64]) -> Option<(f64, f64)> {
        let (objective, rows) = constraints::all(&mut self.at(point), &self.settings).ok()?;
        let score = objective.as_ref().map_or(0.0, |term| known(term.number));
        let score = match self.settings.aim {
            Aim::Maximize => score,
            Aim::Minimize => -score,
            _ => 0.0,
        };
        let miss = |row: &Row| -room(row) / known(row.limit).abs().max(1.0);
        broken(objective.as_ref(), &rows).is_none().then(|| (score, rows.iter().map(miss).fold(0.0, f64::max)))
    }

    /// Also puts `best`, whose point this is, into the workbook's terms and order. The error says what is wrong with it.
    pub fn solved(&self, point: Vec<f64>, best: &mut BestPlay, margins: &[Margin]) -> Result<SolvedSheet, String> {
        let own = self.judged(&point).map(|(score, _)| if self.minimizes() { -score } else { score });
        let (sheet, measures) = self.worked_out(&self.tidied(point), margins)?;
        let found = best.terms.first().and_then(Value::number);
        if let Some((found, own)) =
            found.zip(own).filter(|(found, own)| (found - own).abs() > 1e-9 * own.abs().max(1.0))
        {
            return Err(format!("the search scores its values {found}, and the formulas {own}"));
        }
        let choice = |cell: &SolvedCell| Event::Choice {
            decision: cell.address.clone(),
            seat: 1,
            option: number(cell.value),
            unit: None,
        };
        (best.play.events, best.play.measures) = (sheet.decisions.iter().map(choice).collect(), measures);
        (best.terms, best.untaken) = (sheet.objective.iter().map(|own| number(own.value)).collect(), Vec::new());
        Ok(sheet)
    }

    /// The measures are each decision cell, each named cell that follows from them, and the score.
    pub(crate) fn worked_out(&self, point: &[f64], margins: &[Margin]) -> Result<(SolvedSheet, Vec<Named>), String> {
        let (mut calculation, home) = (self.at(point), self.settings.sheet);
        let (objective, rows) = constraints::all(&mut calculation, &self.settings).map_err(|why| why.message)?;
        let repeats = |group: &Vec<usize>| {
            group.iter().map(|&index| point[index] as i64).collect::<BTreeSet<_>>().len() < group.len()
        };
        if let Some(what) =
            broken(objective.as_ref(), &rows).or(self.all_different.iter().any(repeats).then_some("all different"))
        {
            return Err(format!("the values that the search found fail at `{what}`"));
        }
        let (labels, mut sheet) = (Labels::new(self.book, home), self.unsolved());
        let label = |cell: Option<Cell>| cell.map(|cell| labels.of(cell, cell.into())).unwrap_or_default();
        sheet.objective = objective.map(|term| {
            let saved = term.cell.and_then(|cell| self.as_saved().value(cell).ok()?.known_number());
            build!(SolvedCell { label: label(term.cell), address: term.text, value: known(term.number), saved })
        });
        let mut measures = Vec::new();
        for (decision, &value) in self.decisions.iter().zip(point) {
            let (address, saved) =
                (self.address(decision.cell), self.book.saved(decision.cell).and_then(Plain::known_number));
            measures.push((address.clone(), number(value)));
            sheet.decisions.push(build!(SolvedCell {
                address,
                label: labels.of(decision.cell, decision.block),
                value,
                saved
            }));
        }
        let margins = if matches!(self.settings.aim, Aim::Maximize | Aim::Minimize) { margins } else { &[] };
        let worths: HashMap<_, _> = margins.iter().map(|margin| (&*margin.requirement.text, margin.worth)).collect();
        let decided: BTreeSet<Cell> = self.decisions.iter().map(|decision| decision.cell).collect();
        for row in &rows {
            let sense = match row.comparison {
                Comparison::AtMost => Sense::AtMost,
                Comparison::AtLeast => Sense::AtLeast,
                _ => Sense::Exactly,
            };
            sheet.constraints.push(build!(SolvedConstraint {
                text: row.text.clone(),
                label: row.cell.map(|cell| labels.of(cell, row.block.unwrap_or(Area::from(cell)))).unwrap_or_default(),
                amount: known(row.amount),
                sense,
                limit: known(row.limit),
                binds: room(row) <= row.precision.max(1e-9 * known(row.limit).abs()),
                is_bound: row.cell.is_some_and(|cell| decided.contains(&cell)),
                worth: worths.get(&*row.text).copied().unwrap_or(Worth::Unknown),
            }));
        }
        for (cell, name) in
            self.book.named_cells(home).filter(|(cell, name)| self.reached.contains(cell) && *name != "score")
        {
            match calculation.value(cell).ok().as_ref().and_then(|value| value.plain()) {
                Some(Plain::Number(value)) => measures.push((name.into(), number(known(*value)))),
                Some(Plain::Truth(truth)) => measures.push((name.into(), Value::Truth(*truth == ONE))),
                _ => {}
            }
        }
        measures.extend(sheet.objective.iter().map(|objective| ("score".into(), number(objective.value))));
        Ok((sheet, measures))
    }

    pub(crate) fn address(&self, cell: Cell) -> String {
        self.book.address(cell, self.settings.sheet)
    }
}

/// A cell's number as an answer has it.
pub(crate) fn number(value: f64) -> Value {
    if crate::graph::Bounds::of(value).fits_whole() { Value::Whole(value as i64) } else { Value::Real(value) }
}

/// With every decision known, so is everything else.
fn known(number: Number) -> f64 {
    number.known().unwrap_or(f64::NAN)
}

fn broken<'a>(objective: Option<&'a Term>, rows: &'a [Row]) -> Option<&'a str> {
    let row = rows.iter().find(|row| row.is_sound != ONE || row.holds != ONE).map(|row| &*row.text);
    row.or(objective.filter(|term| term.is_sound != ONE).map(|term| &*term.text))
}

/// Below 0 where it is missed.
fn room(row: &Row) -> f64 {
    let gap = known(row.limit) - known(row.amount);
    match row.comparison {
        Comparison::AtMost => gap,
        Comparison::AtLeast => -gap,
        _ => -gap.abs(),
    }
}
