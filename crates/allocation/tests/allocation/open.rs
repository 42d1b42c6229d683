//! Ranges that have no end, as a workbook has them.

use minmaxer_allocation::{Finding, Hints, Settings};
use minmaxer_ir::{Block, Operand, Stmt};

use crate::{program, solved_with};

fn open(block: &mut Block) {
    for stmt in block {
        if let Stmt::OfferInterval { high, .. } = stmt {
            *high = Operand::Real(f64::INFINITY);
        }
        stmt.blocks_mut().for_each(open);
    }
}

fn finding(rules: &str) -> Finding {
    let mut program = program(&format!("choose x in 0..1 step any\nchoose y in 0..1 step any\n{rules}\n"));
    open(&mut program.body);
    let hints = Hints { has_open_ranges: true, ..Hints::default() };
    solved_with(&program, &hints, &Settings { work: Some(200_000), ..Settings::default() }).finding
}

#[test]
fn a_score_that_grows_without_end_is_unbounded_and_never_proven_best() {
    assert_eq!(finding("require x - y <= 3\nmaximize x"), Finding::Unbounded);
    assert_eq!(finding("require x - y >= 3 and y - x >= 1\nmaximize x"), Finding::Infeasible);
    assert!(matches!(finding("require x - y <= 3\nmaximize x - 2 * y"), Finding::Proven(plan) if plan.terms == [3.0]));
    assert!(matches!(finding("maximize sqrt(x) * y"), Finding::Unproven { bound: None, .. }));
}

#[test]
fn an_end_that_is_only_far_is_still_an_end() {
    let model = program("choose x in 0..1e18 step any\nchoose y in 0..1e18 step any\nrequire x - y <= 3\nmaximize x\n");
    let settings = Settings { work: Some(200_000), ..Settings::default() };
    assert_ne!(solved_with(&model, &Hints::default(), &settings).finding, Finding::Unbounded);
}
