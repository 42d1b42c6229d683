//! How far a named bot falls short.

use std::time::Duration;

use minmaxer::Value::Whole;
use minmaxer::{BotScore, Options};

use crate::{assert_says, example, model, solved};

const PICK: &str = "
choose x in 1..6
require x < 6
minimize 10 * x
strategy steady:
    x = 2
strategy greedy:
    x = 6
strategy moody:
    x = d2
strategy wild:
    x = 7
";

fn score(bot: &str) -> BotScore {
    solved(&model(PICK), Options::new().bots([bot])).shortfall.unwrap().score
}

#[test]
fn a_bot_that_leaves_nothing_to_chance_has_one_score() {
    assert_eq!((score("steady"), score("greedy")), (BotScore::Exact(Whole(20)), BotScore::DeadEnd { games: 1 }));
}

#[test]
fn any_other_is_estimated_with_its_dead_ends_counted() {
    for (bot, true_mean, deviation, dead_share) in
        [("random", 30.0, 200_f64.sqrt(), 1.0 / 6.0), ("moody", 15.0, 5.0, 0.0)]
    {
        let BotScore::Estimated { mean, stderr: Some(stderr), games: 1000, dead_ends } = score(bot) else {
            panic!("{:?}", score(bot))
        };
        assert!((mean - true_mean).abs() < 4.0 * stderr, "{mean} with {stderr}");
        assert!((stderr * (1000.0 - dead_ends as f64).sqrt() / deviation - 1.0).abs() < 0.1, "{stderr}");
        assert!((dead_ends as f64 / 1000.0 - dead_share).abs() < 0.05, "{dead_ends}");
    }
}

#[test]
fn the_answer_is_never_worse_than_the_bot() {
    for options in [Options::new().work(1), Options::new().time(Duration::ZERO)] {
        let verdict = solved(&example("zealots"), options.bots(["shipped"])).verdict;
        assert!(verdict.best().unwrap().terms[0].number().unwrap() <= 5161.0);
    }
}

#[test]
fn a_mistake_of_the_bot_is_blamed_on_it() {
    let failure = model(PICK).solve(&Options::new().bots(["wild"])).unwrap_err();
    assert_says(&failure, &["the bot `wild` was playing"]);
    assert_eq!(failure.play.unwrap().setup.bots, ["wild"]);
}
