//! What a playtest reports, beside figures worked out by hand.

use minmaxer::{Ending, Event, OptionFlag, OptionUse, Options, Playtest, Stopped, Value};

use crate::{assert_says, mean, measure, model, play, playtest};

/// The first seat to roll a 6 wins, which the first does in 6 games of 11. A game has 6 rolls on average.
const RACE: &str = "
players 2
var active = Player(1)
var rolls = 1
while d6 < 6:
    active = next(active)
    rolls += 1
maximize active == p for p in Player
measure rolls = rolls
";

const SHOP: &str = "
enum Item: sword, shield, potion, rope, wand, crown
var points = 0
for turn in 1..3:
    choose item in Item where item != crown
    points += d6 + 9 * (item == wand)
    choose bow in [true]
    track turn, points
if points > 1000:
    points = 0
maximize points
measure rounds = 3
strategy no_rope:
    item = pick([sword, shield, potion, wand])
";

fn games(games: u64) -> Options {
    Options::new().games(games)
}

fn option<'p>(playtest: &'p Playtest, name: &str) -> &'p OptionUse {
    playtest.sample.decisions[0].options.iter().find(|option| option.option.key() == name).unwrap()
}

#[test]
fn intervals_cover_the_exact_values_at_their_stated_rate() {
    let rules = "measure sum = 2d6\nmeasure rare = chance(4%)\nmeasure skewed = 2 ^ d6 / 2\n";
    let (exact, mut covered) = ([("sum", 7.0), ("rare", 0.04), ("skewed", 10.5)], [0; 3]);
    for seed in 0..400 {
        let played = playtest(rules, games(300).seed(seed).threads(1).interpret(true));
        for ((name, exact), covered) in exact.iter().zip(&mut covered) {
            let (low, high) = played.figure(name).unwrap().interval.unwrap();
            *covered += u32::from((low..=high).contains(exact));
        }
    }
    // 380 are expected, with a standard deviation of 4.4.
    assert!(covered.iter().all(|covered| (367..=393).contains(covered)), "{covered:?}");
}

#[test]
fn a_seats_advantage_is_told_from_noise() {
    let played = playtest(RACE, games(50_000));
    assert!((mean(&played, "score[1]") - 6.0 / 11.0).abs() < 0.008 && (mean(&played, "rolls") - 6.0).abs() < 0.08);
    assert!(played.seats[0].is_clear && (played.seats[0].lead.mean - 1.0 / 11.0).abs() < 0.016);

    let fair = "players 3\nvar winner = pick(Player)\nmaximize winner == p for p in Player\n";
    let alarms = (0..200).filter(|&seed| {
        playtest(fair, games(200).seed(seed).threads(1).interpret(true)).seats.iter().any(|seat| seat.is_clear)
    });
    assert!((1..=19).contains(&alarms.count()));
}

#[test]
fn seats_that_won_equally_often_have_no_lead() {
    let rules = "players 2\nvar points = [0, 0]\nfor p in Player:\n    p chooses n in 0..1\n    points[index(p)] = n\n\
                 maximize points[index(p)] / 3 for p in Player\nstrategy one:\n    n = 1\nstrategy zero:\n    n = 0\n";
    let played = playtest(rules, games(150).bots(["one", "zero"]).rotate(true));
    assert_eq!(played.seats.iter().map(|seat| seat.lead.mean).collect::<Vec<_>>(), [0.0, 0.0]);
    assert!((played.bots[0].lead.mean - 1.0 / 3.0).abs() < 1e-12 && played.bots[0].name == "one");
}

#[test]
fn the_answer_is_the_same_on_any_threads_and_without_machine_code() {
    // So many that most games are not watched.
    for (rules, count) in [(RACE, 60_000), (SHOP, 45_000)] {
        let one = playtest(rules, games(count).threads(1));
        assert!(one.sample.games < count);
        assert_eq!(one, playtest(rules, games(count).threads(3)));
        assert_eq!(one, playtest(rules, games(count).interpret(true)));
    }
    let worked = |threads| playtest(RACE, Options::new().work(100_000).threads(threads));
    assert_eq!((worked(1).stopped, worked(1)), (Stopped::Work, worked(3)));
}

#[test]
fn options_lines_and_measures_that_stand_out_are_flagged() {
    let played = playtest(SHOP, games(10_000));
    let flags = ["sword", "rope", "wand", "crown"].map(|name| option(&played, name).flag);
    assert_eq!(flags, [None, None, Some(OptionFlag::FarStronger), Some(OptionFlag::NeverOffered)]);
    // Three dice, and a wand in a fifth of the other two turns.
    let (wand, rest) = (option(&played, "wand"), 10.5 + 2.0 * 9.0 / 5.0);
    assert_eq!(wand.offered, 30_000);
    assert!((wand.score_taken.unwrap() - rest - 9.0).abs() < 0.3 && (wand.score_passed.unwrap() - rest).abs() < 0.2);

    let [item, bow] = &played.sample.decisions[..] else { panic!("{:?}", played.sample.decisions) };
    assert_eq!((item.branching, item.forced, bow.forced), (Some(5.0), 0, 30_000));
    assert_eq!(played.sample.unrun.iter().map(|unrun| unrun.lines).collect::<Vec<_>>(), [(10, 10)]);
    assert_eq!(played.unvaried().collect::<Vec<_>>(), [("rounds", &Value::Whole(3))]);

    let points = played.sample.bands.iter().find(|band| band.name == "points").unwrap();
    assert!(points.turns.iter().all(|turn| (turn.mean - 5.3 * turn.turn as f64).abs() < 0.25));
    // A die in 4 games of 5, and otherwise a die and 9.
    assert_eq!((points.turns.len(), &points.turns[0].percentiles[..2]), (3, &[1.0, 4.0][..]));
}

#[test]
fn an_option_that_a_strategy_passes_over_was_still_offered() {
    let played = playtest(SHOP, games(1_000).bots(["no_rope"]));
    let rope = option(&played, "rope");
    assert_eq!((rope.offered, rope.taken, rope.flag), (3_000, 0, Some(OptionFlag::NeverTaken)));
}

#[test]
fn the_shortest_and_the_longest_games_can_be_had_again() {
    let played = playtest(RACE, games(60_000).seed(5));
    let (length, most) = (played.length.as_ref().unwrap(), played.measure("rolls").unwrap().distribution.last());
    assert_eq!((length.shortest.2, &Value::Whole(length.longest.2 as i64)), (1, &most.unwrap().0));
    for (game, _, rolls) in [&length.shortest, &length.longest] {
        assert_eq!(measure(&play(RACE, Options::new().seed(game.seed)), "rolls"), rolls.to_string());
    }
}

#[test]
fn dead_ends_are_counted_and_named_and_left_out_of_the_means() {
    let rules = "choose n in 1..4\nrequire n > 1\nmeasure n = n\n";
    let played = playtest(rules, games(40_000));
    assert!((played.dead_ends as f64 - 10_000.0).abs() < 350.0 && (mean(&played, "n") - 3.0).abs() < 0.02);
    assert_eq!(played.dead_end_games.len(), 3);
    for game in &played.dead_end_games {
        assert_ne!(play(rules, Options::new().seed(game.seed)).ending, Ending::Finished);
    }
    assert_eq!(playtest("choose n in 1..4\nrequire n > 4\n", games(50)).status(), "none_found");
}

#[test]
fn one_mistake_in_very_many_games_stops_the_run_with_its_line_and_its_play() {
    let rules = "var n = die(100_000)\nmeasure share = 1 / (n - 77_777)\n";
    let [one, three] = [1, 3].map(|threads| model(rules).playtest(&games(5_000_000).threads(threads)).unwrap_err());
    assert_says(&one, &["m.game:2", "which is 0 here", "seed"]);
    assert_eq!(one.to_string(), three.to_string());
    let events = &one.play.as_ref().unwrap().events;
    assert!(matches!(&events[..], [Event::Luck { outcome: Value::Whole(77_777), .. }]), "{events:?}");
}

#[test]
fn a_game_that_never_ends_is_a_mistake() {
    let failure = model("var n = 0\nwhile n < 7:\n    n = d6\n").playtest(&games(10)).unwrap_err();
    assert_says(&failure, &["m.game:", "end"]);
}

#[test]
fn with_no_count_it_plays_until_the_intervals_are_tight() {
    let played = playtest("measure heads = chance(50%)\n", Options::new());
    let (low, high) = played.figure("heads").unwrap().interval.unwrap();
    // A very slow machine may run out of time first, and must then say so.
    assert!(played.stopped == Stopped::Time || (played.stopped == Stopped::Tight && high - low <= 0.004));
}
