//! A sweep with no path: each number's nearest flip, and each option's worth.

use minmaxer::{Options, Over, PointStatus, Sweep};

use crate::{example, model};

#[track_caller]
fn survey(rules: &str, options: Options) -> Sweep {
    model(rules).sweep(&Over::new(), &options).unwrap_or_else(|failure| panic!("{failure}")).result
}

fn nearest(sweep: &Sweep) -> Vec<(&str, Option<f64>)> {
    sweep.numbers.iter().map(|own| (own.path.as_str(), own.flip.as_ref().and_then(|flip| flip.at.number()))).collect()
}

/// The change in the first measure without an option.
#[track_caller]
fn worth(sweep: &Sweep, decision: &str, option: &str) -> f64 {
    let own = sweep.options.iter().find(|own| own.decision == decision && own.option.key() == option).unwrap();
    own.changes[0].value.number().unwrap()
}

#[test]
fn numbers_are_ranked_by_their_nearest_flip_and_options_by_their_worth() {
    let rules = "
param days = 10
param patience = 3
table Good:
    name | price
    Gem  | 20
    Ore  | 18
    Coal | 15
    Air  |
choose sell in Good
maximize days * sell.price
strategy idle:
    sell = gem if patience > 2 else ore
";
    let sweep = survey(rules, Options::new());
    // A tie is no flip, so each must go one past the price that it meets.
    let flips = [("Good.gem.price", Some(17.0)), ("Good.ore.price", Some(21.0)), ("Good.coal.price", Some(21.0))];
    assert_eq!(nearest(&sweep), [&flips[..], &[("days", None), ("patience", None)]].concat());
    assert_eq!((sweep.numbers[3].changes[0].value.number(), sweep.numbers[4].is_read), (Some(20.0), false));
    assert_eq!((sweep.options[0].option.key().as_str(), worth(&sweep, "sell", "gem")), ("gem", -20.0));
    assert_eq!(worth(&sweep, "sell", "ore"), 0.0);
}

#[test]
fn a_near_flip_that_flips_back_is_found() {
    let rules = "param n = 50\nchoose odd_one in [false, true]\nmaximize odd_one == (n == 48)\n";
    assert_eq!(nearest(&survey(rules, Options::new())), [("n", Some(48.0))]);
}

#[test]
fn numbered_options_have_a_worth_and_may_be_needed() {
    let rules = "choose x in 1..4 where x != 2\nchoose y in [5, 8]\nrequire y > 6\nmaximize x * y\n";
    let sweep = survey(rules, Options::new());
    assert_eq!(
        (sweep.options[0].option.key().as_str(), sweep.options[0].without.status),
        ("8", PointStatus::Infeasible)
    );
    assert_eq!((worth(&sweep, "x", "4"), worth(&sweep, "x", "3")), (-8.0, 0.0));
}

#[test]
fn bots_play_on_without_an_option() {
    let rules = "
enum Move: safe, bold
choose move in Move
measure gold = d6 if move == bold else 10
strategy timid:
    move = safe
";
    for (bot, change) in [("random", 3.5 - 6.75), ("timid", 3.5 - 10.0)] {
        assert!((worth(&survey(rules, Options::new().bots([bot])), "move", "safe") - change).abs() < 0.2, "{bot}");
    }
}

#[test]
fn the_first_player_of_kuhn_poker_need_never_bet() {
    // Kuhn's equilibria include one in which the first player always checks.
    let sweep = example("kuhn_poker").sweep(&Over::new(), &Options::new()).unwrap().result;
    assert!(worth(&sweep, "bet", "true").abs() < 1e-4 && worth(&sweep, "bet", "false") < -0.1);
}
