//! Which searches a workbook gets.

use minmaxer_answers::{Diagnostic, Failure, Solution};
use minmaxer_game::Branch;
use minmaxer_workbook::Compiled;

use crate::Options;
use crate::limits::Alarm;
use crate::rules::Rules;
use crate::solve::best_plan;

pub(super) struct Shape {
    start: Vec<Branch>,
}

impl Shape {
    pub fn of(compiled: &Compiled) -> Shape {
        Shape { start: compiled.start.clone() }
    }
}

pub(super) fn search(
    rules: &Rules,
    shape: Shape,
    options: &Options,
    alarm: &Alarm,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Solution, Failure> {
    let p = best_plan(rules, options, Some(shape.start), alarm, warnings)?.unwrap();
    Ok(Solution {
        setup: rules.setup.clone(),
        verdict: p.verdict,
        effort: p.effort,
        shortfall: None,
        reasons: Default::default(),
    })
}
