//! Solutions as text.

use minmaxer_answers::Value::{Real, Whole};
use minmaxer_answers::{
    BestPlay, BotScore, Diagnostic, Ending, Event, Growth, Limit, Play, Shortfall, Solution, Ties, Untaken, Value,
    Verdict, build,
};
use minmaxer_report::solution_text;

use crate::{best, choice, member, play, row, solution};

fn with_bot(verdict: Verdict, score: BotScore) -> String {
    solution_text(&build!(Solution {
        shortfall: Some(build!(Shortfall { bot: "greedy".into(), score })),
        ..solution(verdict)
    }))
}

#[test]
fn proven() {
    let runs =
        [("Housing", 10), ("Cloning Center", 22), ("Factory", 1), ("Robotic Factory", 5), ("Hydroponic Farm", 2)];
    let build = |(title, turns)| {
        vec![Event::Choice { decision: "build".into(), seat: 1, option: member(title), unit: Some("turn") }; turns]
    };
    let mut best = best(1076, runs.into_iter().flat_map(build).collect());
    best.play.events.push(row([("turn", Whole(1)), ("build", member("Housing"))]));
    best.play.measures.push(("order".into(), Value::List(vec![member("Cloning Center"), member("Factory")])));
    best.untaken = vec![build!(Untaken { decision: "build".into(), options: vec![member("Biospheres")] })];
    insta::assert_snapshot!(with_bot(Verdict::Proven(best), BotScore::Exact(Whole(1071))), @r"
    Proven best: 1076. No allowed play scores higher.

    Plan:
      build: Housing, 10 turns; Cloning Center, 22 turns; Factory, 1 turn; Robotic Factory, 5 turns;
        Hydroponic Farm, 2 turns

    No other plan ties with this one.

    Never taken:
      build: Biospheres

    The bot `greedy` scores 1071, which is 5 (0.46%) short of the best.

    Turn table:
      turn  build
         1  Housing

    Measures:
      order: Cloning Center, Factory

    Searched 1 position in 1,204,005 steps.
    ");
}

#[test]
fn best_found_when_minimizing() {
    let mut best =
        build!(BestPlay { minimizes: true, ties: Ties::Unknown, ..best(200, vec![choice("army[horse]", Whole(3))]) });
    best.terms.extend([Whole(-4), Real(0.5)]);
    let growth = vec![build!(Growth { variable: "minerals".into(), values: 5200 })];
    let bot = BotScore::Estimated { mean: 250.123_456_7, stderr: Some(1.2345), games: 1000, dead_ends: 12 };
    insta::assert_snapshot!(with_bot(Verdict::BestFound { best, limit: Limit::Time, growth }, bot), @r"
    Best found: 200, not proven: the time limit ended the search.
    Tie-breaks: -4, then 0.5.
    A better play may exist. Search for longer with a larger `--time`.

    Plan:
      army[horse]: 3

    It is not known whether other plans tie with this one.

    The bot `greedy` averages 250.123, which is 50.1235 (25.1%) above the best found. That is an
    estimate from 1,000 games, with a standard error of 1.2. It leaves out the 12 that ran into a dead
    end.

    These variables made the search grow:
      minerals: at least 5,200 values
    Rounding or capping them lets more positions merge, which brings a proof closer.

    Searched 1 position in 1,204,005 steps.
    ");
}

#[test]
fn verdicts_without_a_plan() {
    let ending = Ending::DeadEnd(Diagnostic::unplaced("`done <= deadline` does not hold"));
    let example = Some(build!(Play { ending, ..play(vec![choice("item", member("Probe")); 2]) }));
    let repeated = ["buy", "buy", "sell"].map(|option| ("trade".to_string(), member(option))).to_vec();
    let answers = [
        with_bot(Verdict::NoneFound { limit: Limit::Memory, growth: Vec::new() }, BotScore::DeadEnd { games: 100 }),
        solution_text(&solution(Verdict::Infeasible { example })),
        solution_text(&solution(Verdict::Unbounded { repeated })),
    ];
    insta::assert_snapshot!(answers.join("-----\n"), @r"
    No allowed play found: the memory limit ended the search.
    One may still exist. Give the search more room with a larger `--memory`.

    The bot `greedy` runs into a dead end in all 100 games.

    Searched 1 position in 1,204,005 steps.
    -----
    Proven infeasible: every play runs into a dead end, or never ends.
    Loosen a `require` or a `where`, and check that each loop can end.

    For example, the plan below runs into a dead end: `done <= deadline` does not hold.

    Plan:
      item: Probe, 2 times

    Searched 1 position in 1,204,005 steps.
    -----
    Proven unbounded: there is no best play, because the score can be improved without limit.
    Limit how often these choices can be repeated, or give them a cost.

    Each repeat of these choices improves the score:
      trade: buy, 2 times; sell

    Searched 1 position in 1,204,005 steps.
    ");
}

#[test]
fn a_model_with_no_score_finds_an_allowed_play() {
    let best = build!(BestPlay { terms: Vec::new(), ties: Ties::Tied, ..best(0, vec![choice("x", Whole(3))]) });
    let text = with_bot(Verdict::Proven(best), BotScore::Exact(Value::None));
    assert!(text.starts_with("Found an allowed play."), "{text}");
    assert!(text.contains("Other plays are allowed too.\n\nThe bot `greedy` makes an allowed play.\n"), "{text}");
}

#[test]
fn the_gap_to_a_bot_has_the_right_sign_and_size() {
    let cases = [
        (100, false, Whole(100), "100, which equals the best."),
        (3, false, Real(3.0 + 1e-15), "3, which equals the best."),
        (-100, false, Whole(-150), "-150, which is 50 (50%) short of the best."),
        (-100, true, Whole(-75), "-75, which is 25 (25%) above the best."),
        (100, true, Whole(99), "99, which is 1 (1%) better than the best."),
        (0, true, Real(2.5), "2.5, which is 2.5 above the best."),
        (i64::MAX, false, Whole(i64::MIN), "which is 1.84467e19 (200%) short of the best."),
    ];
    for (score, minimizes, bot, expected) in cases {
        let text =
            with_bot(Verdict::Proven(build!(BestPlay { minimizes, ..best(score, Vec::new()) })), BotScore::Exact(bot));
        assert!(text.contains(expected), "{text}");
    }
}
