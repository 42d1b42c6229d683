//! Exact odds beside closed forms and published figures.

use minmaxer::{Basis, Options, Tail, Value};

use crate::{chance, exact, example, mean, near, odds, odds_of, power};

#[test]
fn a_hundred_dice_keep_the_digits_of_their_least_chance() {
    let sum = exact("measure x = 100d10");
    near(mean(&sum), 550.0);
    near(sum.mean.unwrap().spread, 825_f64.sqrt());
    near(chance(&sum, 100), 1e-100);
    near(chance(&sum, 999), 1e-98);
    assert_eq!((sum.distribution.len(), sum.rest), (901, 0.0));
    near(mean(&exact("measure x = not 30d10 > 30")), 1e-30);
}

#[test]
fn four_dice_less_the_lowest() {
    let odds = odds(&example("dice"), Options::new());
    let heroic = odds.measure("heroic").unwrap();
    near(mean(heroic), 15_869.0 / 1_296.0);
    near(chance(heroic, 18), 21.0 / 1_296.0);
    assert_eq!(odds.measure("plain").unwrap().percentile(0.5), Some(&Value::Whole(10)));
}

#[test]
fn hands_of_cards() {
    let rules = "var deck = bag([4 for rank in 1..13])\nmeasure x = max(hand[rank] for rank in 1..13) == 4\n";
    near(mean(&exact(&rules.replace("measure", "var hand = draw(deck, 5)\nmeasure"))), 624.0 / 2_598_960.0);
    let hand = exact("var deck = bag([2 for rank in 1..2])\nvar hand = draw(deck, 2)\nmeasure hand = hand");
    near(hand.chance(&Value::Bag(vec![Value::Whole(1), Value::Whole(2)])), 2.0 / 3.0);
    assert_eq!((hand.mean, hand.distribution.len()), (None, 3));
}

const CRAPS: &str = "
var point = 2d6
var won = point in [7, 11]
var rolls = 1
while not point in [2, 3, 7, 11, 12]:
    var again = 2d6
    rolls += 1
    won = again == point
    if won or again == 7: break
measure won = won
measure rolls = rolls
";

#[test]
fn craps() {
    let odds = odds_of(CRAPS, Options::new());
    near(mean(&odds.measures[0]), 244.0 / 495.0);
    near(mean(&odds.measures[1]), 557.0 / 165.0);
    assert_eq!((odds.measures[0].rest, odds.measures[1].tail), (0.0, Tail::Above));
}

#[test]
fn a_geometric_tail_is_cut_on_the_side_where_it_lies() {
    let tries = "var n = 1\nwhile not chance(20%): n += 1\n";
    let up = exact(&format!("{tries}measure x = n"));
    near(mean(&up), 5.0);
    near(up.mean.unwrap().spread, 20_f64.sqrt());
    let listed = up.distribution.len() as i64;
    (1..=listed).for_each(|count| near(chance(&up, count), 0.2 * power(0.8, count - 1)));
    near(up.rest, power(0.8, listed));
    assert!(up.rest <= 1e-12);

    let down = exact(&format!("{tries}measure x = 10 - 0.1 * n"));
    near(down.chance(&Value::Real(9.7)), 0.2 * 0.8 * 0.8);
    assert_eq!((down.tail, down.percentile(1e-15), down.percentile(1.0)), (Tail::Below, None, Some(&Value::Real(9.9))));
}

#[test]
fn a_round_that_pays_and_then_earns_more_has_one_tail() {
    let gold = exact("var g = 0\nwhile chance(50%):\n    g -= 3\n    g += 3 + d2\nmeasure g = g");
    assert_eq!((gold.tail, &gold.distribution[0].0), (Tail::Above, &Value::Whole(0)));
    near(chance(&gold, 2), 0.5 * (0.25 + 0.25 * 0.25));
}

#[test]
fn a_sum_that_wanders_both_ways() {
    let walk = exact("var g = 0\nwhile chance(80%): g += 1 if chance(50%) else -1\nmeasure g = g");
    // The chances fall by a root of 0.4 x^2 - x + 0.4.
    (-9..=9).for_each(|end: i64| near(chance(&walk, end), power(0.5, end.abs()) / 3.0));
    assert!(walk.rest < 1e-12);
    near(walk.mean.unwrap().spread, 2.0);
}

#[test]
fn a_ladder_has_an_exact_mean_however_much_of_its_tail_is_cut() {
    let (mut step, mut games) = (0.0, 0.0);
    for _ in 0..24 {
        step = (1.0 + 0.6 * step) / 0.4;
        games += step;
    }
    let odds = odds(&example("ranked_ladder"), Options::new().set("win_rate", "40%").work(200_000));
    let ladder = &odds.measures[0];
    near(mean(ladder), games);
    near(chance(ladder, 24), power(0.4, 24));
    assert!(odds.status() == "exact" && ladder.rest > 0.5 && ladder.percentile(0.5).is_none());
}

#[test]
fn a_game_with_no_end_of_positions_is_followed_until_nothing_can_matter() {
    let tries = "var n = 1\nwhile chance(50%): n += 1\n";
    near(mean(&exact(&format!("{tries}measure x = n * n"))), 6.0);
    near(mean(&exact(&format!("{tries}measure x = n > 40"))), power(0.5, 40));
}

#[test]
fn a_mean_that_the_tail_decides_is_not_called_exact() {
    let odds = odds_of("var pot = 1.0\nwhile chance(50%): pot *= 2\nmeasure pot = pot", Options::new());
    assert_eq!((odds.status(), odds.measures[0].mean.unwrap().basis), ("estimated", Basis::AllButRest));
}

#[test]
fn reals_that_are_equal_on_paper_are_one_value() {
    for step in ["0.1", "sqrt(0.02)"] {
        let rules = format!("var t = 0.0\nfor i in 1..30: t += {step} * d3\nmeasure t = t");
        assert_eq!(exact(&rules).distribution.len(), 61);
    }
    near(exact("measure x = pick([0.1 + 0.2, 0.3, 1])").chance(&Value::Real(0.3)), 2.0 / 3.0);
}

#[test]
fn a_small_spread_about_a_large_mean_keeps_its_digits() {
    for value in ["1_000_000_000_000 + d6", "max(1_000_000_000_000 + d6, 0)"] {
        near(exact(&format!("measure x = {value}")).mean.unwrap().spread, (35.0_f64 / 12.0).sqrt());
    }
}

#[test]
fn whole_numbers_beyond_the_digits_of_a_real_come_with_a_warning() {
    let model = minmaxer::Model::from_text("m.game", "var t = 0\nfor i in 1..4: t += 2 ^ 52 + d2\nmeasure t = t");
    assert!(model.odds(&Options::new()).unwrap().warnings[0].message.contains("rounded"));
}

#[test]
fn random_tic_tac_toe_and_a_strategy_that_rolls() {
    let odds = odds(&example("tic_tac_toe"), Options::new());
    near(mean(odds.measure("first_wins").unwrap()), 737.0 / 1_260.0);
    near(mean(odds.measure("score[2]").unwrap()), (363.0 - 737.0) / 1_260.0);
    let rules = "choose x in 1..3\nminimize x\nstrategy s:\n    x = 1 if chance(75%) else 3";
    near(mean(&odds_of(rules, Options::new().bots(["s"])).measures[0]), 1.5);
}

#[test]
fn the_examples_about_odds() {
    let of = |name: &str, measure: &str| {
        let odds = odds(&example(name), Options::new());
        assert_eq!(odds.status(), "exact");
        mean(odds.measure(measure).unwrap())
    };
    let (mut dry, mut chests) = (1.0, 0.0);
    for chest in 1..=90 {
        chests += dry;
        dry *= 1.0 - (0.006 + 0.06 * f64::from(chest - 73).max(0.0)).min(1.0);
    }
    near(of("loot", "chests"), 1.5 * chests);
    near(of("dice_pool", "successes"), 5.0 * 0.3 / 0.9);
    // A hand of 7 has 0, 1, 6 or 7 of the 22 lands.
    near(
        of("opening_hand", "redrawn"),
        (12_620_256.0 + 22.0 * 2_760_681.0 + 74_613.0 * 38.0 + 170_544.0) / 386_206_920.0,
    );
}

#[test]
fn a_spread_with_no_limit_is_not_given() {
    let streak = |factor: f64| exact(&format!("var x = 1.0\nwhile chance(50%): x *= {factor}\nmeasure x"));
    // The mean is 1 / (2 - factor), and the mean square is 1 / (2 - factor^2) if that is above 0.
    for factor in [1.42, 1.5] {
        near(mean(&streak(factor)), 1.0 / (2.0 - factor));
        assert!(streak(factor).mean.unwrap().spread.is_nan());
    }
    near(streak(1.3).mean.unwrap().spread, (1.0 / 0.31 - 1.0 / 0.49_f64).sqrt());
}

#[test]
fn a_constant_chance_that_counts_as_none_gets_a_warning() {
    let warnings = |odds: &str| {
        let model = minmaxer::Model::from_text("m.game", format!("measure x = chance({odds})"));
        model.odds(&Options::new()).unwrap().warnings.len()
    };
    assert_eq!(["1e-20", "0.5 ^ 45", "0.1 + 0.2 - 0.3", "0", "1e-11"].map(warnings), [1, 1, 0, 0, 0]);
    near(mean(&exact("measure x = chance(1e-10) and chance(1e-10)")), 1e-20);
}
