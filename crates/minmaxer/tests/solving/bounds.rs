//! Bounds and dominance as a user meets them: sooner proofs, the gap, and the same answers.

use minmaxer::Value::Whole;
use minmaxer::{Options, Switches, Verdict};

use crate::{assert_says, example, model, proven, solved};

const SHOP: &str = "
param turns = 50
table Item:
    name   | cost | gives
    Wait   | 0    | 0
    Cursor | 10   | 1
    Farm   | 60   | 8
var gold = 10
var owned = [0 for item in Item]
func price(item):
    return item.cost + item.cost * owned[item] // 4
func play():
    choose buy in Item where price(buy) <= gold
    gold -= price(buy)
    if buy != wait:
        owned[buy] += 1
    gold += 1 + sum(owned[item] * item.gives for item in Item)
";

fn with(bounds: bool, dominance: bool) -> Options {
    Options::new().switches(Switches { bounds, dominance, ..Switches::default() })
}

#[test]
fn bounds_prove_the_colony_in_a_tenth_of_its_positions() {
    let solution = solved(&example("colony"), Options::new().threads(1));
    assert_eq!(solution.verdict.score(), Some(Whole(1076)));
    assert!(solution.effort.positions < 296_557, "{:?}", solution.effort);
    assert_eq!(solution, solved(&example("colony"), Options::new().threads(3)));
}

#[test]
fn dominance_finds_the_same_plan_in_fewer_positions() {
    let shop = model(&format!("{SHOP}for turn in 1..turns:\n    play()\nmaximize gold"));
    let [plain, thinned] = [false, true].map(|dominance| solved(&shop, with(false, dominance)));
    assert!(matches!(plain.verdict, Verdict::Proven(_)));
    assert_eq!(plain.verdict, thinned.verdict);
    assert!(4 * thinned.effort.positions < plain.effort.positions, "{:?} {:?}", thinned.effort, plain.effort);
}

#[test]
fn a_mistake_in_a_hopeless_play_is_still_found() {
    // Only a play that buys nothing until the last turn has this little.
    let rules =
        format!("{SHOP}for turn in 1..turns:\n    play()\nassert owned[cursor] != 1 or gold != 51\nmaximize gold");
    let options = Options::new().switches(Switches { anytime: false, ..Switches::default() });
    assert_says(&model(&rules).solve(&options).unwrap_err(), &["assert"]);
}

#[test]
fn a_soonest_end_is_proven_though_positions_never_run_out() {
    let rules = |limit: &str| {
        model(&format!(
            "var gold = 0\nvar income = 1\nvar turns = 0\nwhile gold < 60 or income mod 4 != 3:\n    turns += 1\n{limit}    \
             choose spend in [0, 3, 7] where spend <= gold\n    income += spend // 3\n    gold += income - spend\nminimize turns"
        ))
    };
    let expected = proven(&rules("    require turns <= 18\n"), with(false, false));
    let best = proven(&rules(""), Options::new().work(600_000));
    assert!(matches!(solved(&rules(""), with(false, true).work(600_000)).verdict, Verdict::BestFound { .. }));
    assert_eq!((&best.terms, best.ties), (&expected.terms, expected.ties));
    assert!(best.play.plan().eq(expected.play.plan()));
}

#[test]
fn an_unproven_answer_has_a_bound_and_says_its_gap() {
    let options = Options::new().set("may_switch", true).work(600_000);
    let answer = example("colony").solve(&options).unwrap();
    let (score, bound) = (answer.verdict.score().unwrap().number().unwrap(), answer.reasons.bound.unwrap());
    // Whoever may switch can also play the best plan that does not.
    assert!(matches!(answer.verdict, Verdict::BestFound { .. }) && bound >= 1076.0 && bound.fract() == 0.0, "{bound}");
    let text = minmaxer::report::solution_text(&answer).replace('\n', " ");
    assert!(text.contains(&format!("higher than {bound}, which leaves a gap of {} (", bound - score)), "{text}");
}

#[test]
fn a_bound_settles_a_check_that_no_proof_does() {
    // Each turn adds from 0 to 9, and there are far too many positions for a proof.
    let rules = "var mix = 1\nvar total = 0\nfor turn in 1..40:\n    choose pick in 1..3\n    \
        mix = (mix * 48_271 + pick) mod 1_000_000_007\n    total += mix mod 10\nmaximize total\n\
        check \"at most all nines\": best(score) <= 360\n";
    let status = |options: Options| model(rules).check(&options.work(400_000)).unwrap().result.checks[0].status.label();
    assert_eq!([status(with(true, true)), status(with(false, true))], ["passed", "undecided"]);
}

#[test]
fn fronts_prove_a_build_order_whose_positions_never_merge() {
    let shipyard = model(
        "
param wanted = 6
table Thing:
    name    | price | builds | yields | most
    Farm    | 610   | 70     | 3      | 8
    Mine    | 1730  | 190    | 11     | 6
    Yard    | 900   | 120    | 0      | 2
    Ship    | 2500  | 260    | 0      | 20
var now = 0
var gold = 500
var income = 7
var owned = [0 for t in Thing]
var builder = 0
var dock = 0
while owned[ship] < wanted:
    choose thing in Thing where owned[thing] < thing.most and (thing != ship or owned[yard] > 0)
    var start = max(now, dock if thing == ship else builder)
    gold += income * (start - now)
    now = start
    if gold < thing.price:
        var wait = ceil((thing.price - gold) / income)
        now += wait
        gold += income * wait
    gold -= thing.price
    income += thing.yields
    if thing == ship:
        dock = now + thing.builds // owned[yard]
    else:
        builder = now + thing.builds
    owned[thing] += 1
minimize dock
",
    );
    let solve = |fronts, threads| {
        solved(
            &shipyard,
            Options::new().switches(Switches { fronts, ..Switches::default() }).work(4_500_000).threads(threads),
        )
    };
    let solution = solve(true, 1);
    // From a depth-first walk through every order, written apart from Minmaxer.
    assert!(matches!(&solution.verdict, Verdict::Proven(best) if best.terms == [Whole(1196)]), "{solution:?}");
    assert_eq!(solution, solve(true, 3));
    assert!(matches!(solve(false, 1).verdict, Verdict::BestFound { .. }));
}
