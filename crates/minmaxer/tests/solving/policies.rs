//! Best play under luck, between two players and with secrets, on games whose answers are published or short to derive.

use minmaxer::{BestPolicy, BotScore, Model, Options, Trust, Value, report};

use crate::example;

const MONTY_HALL: &str = "secret var prize = d3\nchoose first in 1..3\nreveal pick(1..3, [door != prize and door != first for door in 1..3])\n\
    choose second in 1..3\nmaximize second == prize\nmeasure switched = second != first\n";
/// Keep a die or roll it again, twice at most: worth 14/3, keeping 5 or more and then 4 or more.
const THREE_ROLLS: &str = "var face = d6\nvar rolls = 1\nfor left in 2..1 step -1:\n    choose again in [false, true]\n    if not again: break\n\
    \x20   face = d6\n    rolls += 1\nmaximize face\nmeasure rolls = rolls\nstrategy content:\n    again = false\n";

fn text(rules: &str) -> Model {
    Model::from_text("m.game", rules)
}

fn policy(model: &Model, options: Options) -> BestPolicy {
    model.solve(&options).unwrap_or_else(|failure| panic!("{failure}")).verdict.policy().unwrap().clone()
}

#[track_caller]
fn near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-8, "{found} for {expected}");
}

fn mean(best: &BestPolicy, name: &str) -> f64 {
    best.means.iter().find(|mean| mean.name == name && mean.games.is_none()).unwrap().mean
}

#[test]
fn one_player_under_luck_gets_a_table_and_exact_means() {
    let best = policy(&text(THREE_ROLLS), Options::new());
    assert_eq!((&best.trust, best.table.is_whole, best.table.situations.len()), (&Trust::Proven, true, 12));
    near(best.terms[0], 14.0 / 3.0);
    near(mean(&best, "rolls"), 1.0 + 2.0 / 3.0 + 1.0 / 3.0);
    let table = report::policy_csv(&best);
    assert!(table.starts_with("decision,face,left,option\n"), "{table}");
    for row in ["again,4,2,true", "again,5,2,false", "again,3,1,true", "again,4,1,false"] {
        assert!(table.lines().any(|line| line == row), "{row} is not in\n{table}");
    }
    near(best.opening.unwrap().options[1].score.unwrap(), 4.25);
}

#[test]
fn rows_that_take_different_options_never_look_the_same() {
    let again = "var face = d6\nfunc again():\n    choose keep in [true, false]\n    if not keep: face = d6\n    return keep\n\
    if not again(): again()\nmaximize face";
    let guess =
        |clue: &str, limit: &str| format!("secret var x = d2\n{clue}\nchoose g in 1..3{limit}\nmaximize g == 3 - x");
    let models = [
        (again.to_string(), ["decision,face,place in rules,option", "keep,4,1,false", "keep,4,2,true"]),
        (guess("", " where g != x"), ["decision,on offer,option", "g,\"2, 3\",2", "g,\"1, 3\",1"]),
        (guess("secret var b = bag(1..1)\nif x == 1: b.add(1)", ""), ["decision,len(b),option", "g,1,2", "g,0,1"]),
        (
            guess("var y = x\nchoose h in 1..1\ny = 0", ""),
            ["decision,y,h,y 1 choice ago,so far,option", "g,0,1,1,h = 1,2", "g,0,1,2,h = 1,1"],
        ),
        (
            "func guess():\n    choose g in 1..2\n    return g\nvar won = d2 == guess()\nmaximize won".into(),
            ["decision,for example after,option", "g,1,1", "g,2,2"],
        ),
        (
            "var option = d2\nchoose g in 1..2\nmaximize g == option".into(),
            ["decision,option (variable),option", "g,1,1", "g,2,2"],
        ),
    ];
    for (rules, rows) in models {
        let table = report::policy_csv(&policy(&text(&rules), Options::new()));
        assert!(rows.iter().all(|row| table.lines().any(|line| line == *row)), "{rows:?} are not all in\n{table}");
    }
}

#[test]
fn a_variable_may_be_named_like_a_column() {
    let solution =
        text("var takes = d2\nchoose taken in 1..2\nmaximize taken == takes").solve(&Options::new()).unwrap();
    let shown = report::solution_text(&solution);
    assert!(shown.contains("taken (variable)  taken") && shown.contains("takes (variable)  takes"), "{shown}");
}

#[test]
fn a_minimized_mean_keeps_its_sign() {
    let best = policy(&text(&THREE_ROLLS.replace("maximize", "minimize")), Options::new());
    near(best.terms[0], 7.0 - 14.0 / 3.0);
    near(best.opening.unwrap().options[1].score.unwrap(), 2.75);
}

#[test]
fn a_bot_is_set_beside_the_best_exactly() {
    let solution = text(THREE_ROLLS).solve(&Options::new().bots(["content"])).unwrap();
    let Some(BotScore::Expected { mean, .. }) = solution.shortfall.as_ref().map(|bot| &bot.score) else {
        panic!("{:?}", solution.shortfall)
    };
    near(*mean, 3.5);
}

#[test]
fn secrets_are_reasoned_about_and_never_read() {
    near(
        policy(&text("secret var prize = d3\nchoose guess in 1..3\nmaximize guess == prize"), Options::new()).terms[0],
        1.0 / 3.0,
    );
    let best = policy(&text(MONTY_HALL), Options::new());
    near(best.terms[0], 2.0 / 3.0);
    near(mean(&best, "switched"), 1.0);
    assert!(best.table.situations.iter().flat_map(|situation| &situation.known).all(|(name, _)| name != "prize"));
}

#[test]
fn what_a_player_sees_follows_the_manual() {
    let chance = |rules: &str| {
        policy(&text(&format!("{rules}\nchoose guess in 1..2\nmaximize guess == x")), Options::new()).terms[0]
    };
    near(chance("secret var x = d2 seen by 1"), 1.0);
    near(chance("secret var x = d2\nvar told = x"), 1.0);
    near(chance("secret var x = d2\nsecret var b = bag([x for n in 1..1])"), 1.0);
    near(chance("secret var x = d2\nif x == 1:\n    choose asked in 1..1"), 1.0);
    near(chance("secret var x = d2\ntrack x\nnote \"{x}\"\nfunc ask(hint):\n    choose asked in 1..1\nask(x)"), 0.5);
    near(chance("secret var x = d2\nif true:\n    var gone = x"), 0.5);
}

/// H. W. Kuhn, "A Simplified Two-Person Poker", 1950: the second player's strategy is unique.
#[test]
fn kuhn_poker() {
    let best = policy(&example("kuhn_poker"), Options::new());
    assert!((best.terms[0] + 1.0 / 18.0).abs() < 1e-5);
    let calls = |row: &&minmaxer::Situation| {
        (row.seat, row.decision.as_str()) == (2, "call") && row.known.iter().any(|known| known.1.to_string() == "queen")
    };
    let with_queen = best.table.situations.iter().find(calls).unwrap();
    assert!(
        (with_queen.options.iter().find(|taken| taken.option == Value::Truth(true)).unwrap().share - 1.0 / 3.0).abs()
            < 1e-3
    );
}

#[test]
fn the_best_bot_never_loses_tic_tac_toe() {
    let game = example("tic_tac_toe");
    assert_eq!(policy(&game, Options::new()).terms, [0.0]);
    let odds = game.odds(&Options::new().bots(["random", "best"])).unwrap();
    assert_eq!((odds.status(), odds.measure("first_wins").unwrap().mean.unwrap().value), ("exact", 0.0));
    for seed in 0..20 {
        assert_eq!(
            game.run(&Options::new().bots(["random", "best"]).seed(seed)).unwrap().measure("first_wins"),
            Some(&Value::Truth(false))
        );
    }
}

#[test]
fn the_best_bot_plays_a_plan_and_beside_a_strategy_that_rolls() {
    assert_eq!(
        example("taxes").run(&Options::new().bots(["best"])).unwrap().measure("score"),
        Some(&Value::Whole(232))
    );
    let rules = "players 2\nPlayer(1) chooses a in 1..3\nPlayer(2) chooses b in 1..3\nmaximize (a == b) == (p == 2) for p in Player\nstrategy dice:\n    a = d3";
    near(
        text(rules)
            .odds(&Options::new().bots(["dice", "best"]))
            .unwrap()
            .measure("score[2]")
            .unwrap()
            .mean
            .unwrap()
            .value,
        1.0,
    );
}

#[test]
fn a_game_too_large_gets_the_weak_label_and_names_what_grew() {
    let solution = example("connect_four").solve(&Options::new().work(50_000)).unwrap();
    let Trust::Sampled { growth, .. } = &solution.verdict.policy().unwrap().trust else {
        panic!("{:?}", solution.verdict)
    };
    assert_eq!((solution.verdict.status(), growth[0].variable.as_str()), ("best_found", "discs"));
    assert!(report::solution_text(&solution).contains("best play may end otherwise"));
}

#[test]
fn players_who_are_not_opposed_are_refused() {
    let said = |goal: &str| {
        text(&format!("players 2\nPlayer(1) chooses x in 1..2\n{goal}")).solve(&Options::new()).unwrap_err().to_string()
    };
    assert!(said("maximize x").contains("share one score"));
    assert!(said("").contains("have no scores"));
    assert!(said("maximize x for p in Player").contains("1 and 1"));
}

#[test]
fn positions_that_differ_only_in_who_chooses_are_kept_apart() {
    let rules = "players 2\nPlayer(d2) chooses x in [-1, 3]\nmaximize x if p == 1 else -x for p in Player";
    near(policy(&text(rules), Options::new()).terms[0], 1.0);
}

/// The total must leave the position although it is read just after it is added to, or the loop would never close.
#[test]
fn a_total_that_is_added_to_just_before_leaving_a_loop_is_a_gain() {
    let rules =
        "var won = 0\nwhile true:\n    choose stake in 1..2\n    won += stake\n    if d2 == 1: break\nmaximize won";
    let best = policy(&text(rules), Options::new().work(10_000));
    assert_eq!(best.trust, Trust::Proven);
    near(best.terms[0], 4.0);
}

#[test]
fn a_measure_that_returns_early_is_sliced_away_like_any_other() {
    let rules = "var s = 0\nfunc long():\n    if s > 3: return 1\n    return 0\nwhile d6 > 1:\n    s += 1\nmeasure l = long()\nmaximize s";
    let solution = text(rules).solve(&Options::new().work(10_000)).unwrap();
    assert!(solution.effort.positions <= 2, "{:?}", solution.effort);
    near(solution.verdict.policy().unwrap().terms[0], 5.0);
}
