//! Problems whose answers are published, or follow from a line of calculus.

use minmaxer_allocation::{Allocated, Finding, Hints, Limit, Method, Settings};
use minmaxer_game::Branch;

use crate::{plan, program, solved_with};

fn solved(text: &str) -> Allocated {
    solved_with(&program(text), &Hints::default(), &Settings::default())
}

#[track_caller]
fn assert_proves(text: &str, method: Method, score: f64) {
    let allocated = solved(text);
    let Finding::Proven(plan) = &allocated.finding else { panic!("{allocated:?}") };
    assert!((plan.terms[0] - score).abs() <= 1e-9 * score.abs() && allocated.method == method, "{allocated:?}");
}

#[track_caller]
fn assert_finds(text: &str, score: f64) {
    let allocated =
        solved_with(&program(text), &Hints::default(), &Settings { work: Some(600_000), ..Settings::default() });
    assert!(
        plan(&allocated).is_some_and(|plan| (plan.terms[0] - score).abs() <= 1e-6 * score.abs().max(1.0)),
        "{allocated:?}"
    );
}

fn reals(count: usize, range: &str) -> String {
    format!("var x = [0.0 for i in 1..{count}]\nfor i in 1..{count}:\n    choose x[i] in {range} step any\n")
}

/// Hillier and Lieberman, "Introduction to Operations Research".
#[test]
fn wyndor_glass() {
    let rules = "require x[1] <= 4 and 2 * x[2] <= 12 and 3 * x[1] + 2 * x[2] <= 18\nmaximize 3 * x[1] + 5 * x[2]\n";
    assert_proves(&(reals(2, "0..1e18") + rules), Method::Linear, 36.0);
}

/// Dantzig's canneries, as in the first model of the GAMS library.
#[test]
fn transport() {
    let rules = "
require x[1] + x[2] + x[3] <= 350
require x[4] + x[5] + x[6] <= 600
for m in 1..3:
    require x[m] + x[m + 3] == [325, 300, 275][m]
minimize sum(x[i] * [2.5, 1.7, 1.8, 2.5, 1.8, 1.4][i] * 90 / 1000 for i in 1..6)
";
    assert_proves(&(reals(6, "0..1000") + rules), Method::Linear, 153.675);
}

#[test]
fn limits_from_a_table_or_from_other_choices_stay_linear() {
    let rules = "
var stock = [10.0, 0.0, 7.5]
for i in 1..3:
    require x[i] <= stock[i] and stock[i] - 20 <= x[i] - x[4]
require x[4] >= x[1] + x[3] - 8 and x[2] == stock[2]
maximize sum(x)
";
    assert_proves(&(reals(4, "-1..10") + rules), Method::Linear, 27.5);
}

#[test]
fn the_easy_side_of_min_max_and_abs_needs_no_whole_variable() {
    let limit = "require x[1] + x[2] <= 30\n";
    assert_proves(&(reals(2, "0..1e18") + limit + "maximize min(2 * x[1], x[2])\n"), Method::Linear, 20.0);
    assert_proves(
        &(reals(2, "-50..50") + limit + "minimize max(abs(x[1] - 20), abs(x[2] - 20))\n"),
        Method::Linear,
        5.0,
    );
    assert_proves(
        &(reals(2, "0..50") + limit + "maximize abs(x[1] - 12) + max(x[1], 3 * x[2])\n"),
        Method::Integer,
        102.0,
    );
}

#[test]
fn large_equalities_hold_to_the_last_digit() {
    let rules = "require x[1] / 3 + x[2] / 7 - x[3] == 0\nrequire 1.07 * x[3] + x[1] - 1_234_567.89 == 0\nmaximize x[1] - x[2]\n";
    assert_proves(&(reals(3, "0..1e7") + rules), Method::Linear, 1_234_567.89 / (1.0 + 1.07 / 3.0));
}

#[test]
fn a_strict_limit_on_whole_numbers_is_one_less() {
    let choices = "choose a in 0..1_000_000\nchoose b in 0..a step 5\n";
    assert_proves(&format!("{choices}require 0.1 * a + 0.3 * b < 120\nmaximize a + 4 * b\n"), Method::Integer, 1494.0);
}

/// Hock and Schittkowski, "Test Examples for Nonlinear Programming Codes", problems 71 and 63.
#[test]
fn curved_problems_with_equalities() {
    let rules = "require product(x) >= 25 and sum(v ^ 2 for v in x) == 40\nminimize x[1] * x[4] * (x[1] + x[2] + x[3]) + x[3]\n";
    assert_finds(&(reals(4, "1..5") + rules), 17.014_017_3);
    let rules = "
require 8 * x[1] + 14 * x[2] + 7 * x[3] == 56 and sum(v ^ 2 for v in x) == 25
minimize 1000 - x[1] ^ 2 - 2 * x[2] ^ 2 - x[3] ^ 2 - x[1] * x[2] - x[1] * x[3]
";
    assert_finds(&(reals(3, "0..1e6") + rules), 961.715_172_1);
}

#[test]
fn many_valleys_and_a_narrow_one() {
    let rastrigin = "minimize sum((v - 1.3) ^ 2 + 10 - 10 * cos(6.283185307179586 * (v - 1.3)) for v in x)\n";
    assert_finds(&(reals(6, "-5.12..5.12") + rastrigin), 0.0);
    let rosenbrock = "minimize sum(100 * (x[i + 1] - x[i] ^ 2) ^ 2 + (1 - x[i]) ^ 2 for i in 1..9)\n";
    assert_finds(&(reals(10, "-30..30") + rosenbrock), 0.0);
}

/// Kocis and Grossmann (1988), problem 1 of chapter 12.2 in Floudas and others' handbook of test problems.
#[test]
fn whole_and_real_choices_together() {
    let rules = "
choose a in 0..1
choose b in 0..1
choose c in 0..1
require x[1] ^ 2 + a == 1.25 and x[2] ^ 1.5 + 1.5 * b == 3
require x[1] + a <= 1.6 and 1.333 * x[2] + b <= 3 and c <= a + b
minimize 2 * x[1] + 3 * x[2] + 1.5 * a + 2 * b - 0.5 * c
";
    assert_finds(&(reals(2, "0..10") + rules), 7.667_180_07);
}

#[test]
fn a_tour_of_points_on_a_circle_goes_round_it() {
    let rules = "
var stop_at = [0 for i in 1..12]
for i in 1..12:
    choose stop_at[i] in 1..12
func leg(a, b): return sqrt(2 - 2 * cos((5 * a - 5 * b) * 6.283185307179586 / 12))
minimize sum(leg(stop_at[i], stop_at[i mod 12 + 1]) for i in 1..12)
";
    let hints = Hints { all_different: vec![(0..12).collect()], ..Hints::default() };
    let allocated = solved_with(&program(rules), &hints, &Settings { work: Some(1_500_000), ..Settings::default() });
    assert!(
        (plan(&allocated).unwrap().terms[0] - 24.0 * libm::sin(std::f64::consts::PI / 12.0)).abs() < 1e-9,
        "{allocated:?}"
    );
}

#[test]
fn a_search_that_is_cut_short_keeps_its_start_and_gives_a_bound() {
    let rules = "
var take = [0 for i in 1..40]
for i in 1..40:
    choose take[i] in 0..1
for k in 1..4:
    require sum(take[i] * (100 + (i * i * k * 37 + i * 11) mod 89) for i in 1..40) <= 2500
maximize sum(take[i] * (120 + i * 53 mod 31) for i in 1..40)
";
    let model = program(rules);
    let Finding::Proven(best) = solved(rules).finding else { panic!("forty choices are soon proven") };
    let cut_short =
        |starts| solved_with(&model, &Hints::default(), &Settings { work: Some(3_000), starts, ..Settings::default() });
    let Finding::Unproven { bound: Some(bound), limit: Limit::Work, .. } = cut_short(Vec::new()).finding else {
        panic!("no bound")
    };
    assert!(bound >= best.terms[0] && bound < 1.1 * best.terms[0], "{bound} {best:?}");
    assert_eq!(plan(&cut_short(vec![vec![Branch(0); 40], best.branches.clone()])).unwrap().terms, best.terms);
}
