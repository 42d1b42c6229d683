//! Checks, targets and `vary` as the compiler keeps them.

use minmaxer_answers::Value;
use minmaxer_compiler::{Compiled, Loaded, Loader, Request, compile};
use minmaxer_diagnostics::{Diagnostic, Sources};
use minmaxer_ir::study::{Allowed, Interval, Judgement, QuestionKind, Study, setting_text};
use minmaxer_ir::{Event, Halt, Machine};

struct NoFiles;

impl Loader for NoFiles {
    fn load(&mut self, path: &str, _: &str) -> Result<Loaded, Diagnostic> {
        Err(Diagnostic::unplaced(format!("there is no {path}")))
    }
}

const RULES: &str = "\
param size = 3
param rate = 0.5
enum Mode: easy, hard
param mode = easy
table Card:
    name  | count | cost | unread
    Ace   | 1     | 1.5  | 9
    Big 2 | 2     | 2.5  | 9
measure a = size + sum(Card.count)
measure b = [10 * i for i in 1..size]
";

fn compiled(lines: &str, request: Request) -> Result<Compiled, String> {
    let mut sources = Sources::default();
    let main = sources.add("m.game".to_string(), format!("{RULES}{lines}\n"));
    compile(main, &mut sources, &mut NoFiles, &request).map_err(|mistakes| mistakes[0].message.clone())
}

fn study(lines: &str) -> Study {
    compiled(lines, Request { study: true, ..Request::default() }).unwrap().study
}

/// Answers the questions of the first check or target in the order in which they are listed.
fn judged(line: &str, answers: &[(f64, f64)]) -> Result<Judgement, String> {
    let study = study(line);
    let formula = study.checks.iter().chain(&study.targets).next().unwrap();
    let questions = study.questions(formula).unwrap();
    let judgement = study.judge(formula, &mut |question| {
        let (low, high) = answers[questions.iter().position(|listed| listed == question).unwrap()];
        vec![Interval::new(low, high)]
    });
    judgement.map_err(|mistake| mistake.message)
}

fn verdict(condition: &str, answers: &[(f64, f64)]) -> Option<bool> {
    judged(&format!("check \"c\": {condition}"), answers).unwrap().value.truth()
}

#[test]
fn parameters_are_the_params_and_the_cells_that_are_read() {
    let listed = study("").parameters.into_iter().map(|one| format!("{}={}", one.path, setting_text(&one.value)));
    assert_eq!(
        listed.collect::<Vec<_>>(),
        ["size=3", "rate=0.5", "mode=easy", "Card.ace.count=1", "Card.big_2.count=2"]
    );
}

#[test]
fn a_narrower_or_later_vary_wins() {
    let lines = "vary Card.ace.count in [7, 5, 7]\nvary Card.count in 0..4\nvary Card.cost in 1..3\n\
                 vary Card[\"Big 2\"].cost in 0.3..0 step -0.1\nvary mode in Mode\nvary size in 1..2\nvary size in 2..size * 2";
    let varied = study(lines).varied.into_iter().map(|one| match one.values {
        Allowed::Listed(values) => {
            format!("{} {:?}", one.parameter.path, values.iter().map(Value::key).collect::<Vec<_>>())
        }
        range => format!("{} {range:?}", one.parameter.path),
    });
    let expected = [
        r#"Card.ace.count ["5", "7"]"#,
        "Card.big_2.count Wholes(0, 4)",
        "Card.ace.cost Reals(1.0, 3.0)",
        r#"Card.big_2.cost ["0", "0.1", "0.2", "0.3"]"#,
        r#"mode ["easy", "hard"]"#,
        "size Wholes(2, 6)",
    ];
    assert_eq!(varied.collect::<Vec<_>>(), expected);
    let empty = compiled("vary size in 5..1", Request { study: true, ..Request::default() });
    assert_eq!(empty.unwrap_err(), "this gives no value to try");
}

#[test]
fn a_question_in_a_loop_becomes_a_measure_for_each_round() {
    let line = "check \"c\": all(percentile(b[n] + size, n / 10, size = n + 1, bots = random) < 99 for n in 4..5)";
    let study = study(line);
    let questions = study.questions(&study.checks[0]).unwrap();
    assert_eq!(questions.iter().map(|one| one.kind).collect::<Vec<_>>(), [0.4, 0.5].map(QuestionKind::Percentile));
    assert_eq!(
        (&questions[1].set[..], &questions[1].bots[..]),
        (&[("size".into(), "6".into())][..], &["random".into()][..])
    );

    let (set, subjects) = (questions[1].set.clone(), vec![questions[1].subject.clone()]);
    let program = compiled(line, Request { set, subjects, ..Request::default() }).unwrap().program;
    let (mut machine, mut last) = (Machine::new(&program), None);
    while let Halt::Event(event) = machine.run().unwrap() {
        if let Event::Measure(name, shown) = &program.events[event.0 as usize] {
            last = Some((name.as_str(), machine.value(shown)));
        }
    }
    assert_eq!(last, Some(("(b[n] + size) for n = 5", Value::Whole(56))));
}

#[test]
fn a_check_is_settled_only_across_its_whole_intervals() {
    let both = "mean(a) < 5 and abs(best(a) - 3) <= 1";
    assert_eq!(verdict(both, &[(4.0, 4.9), (2.0, 4.0)]), Some(true));
    assert_eq!(verdict(both, &[(4.0, 5.1), (2.0, 4.0)]), None);
    assert_eq!(verdict(both, &[(4.0, 5.1), (5.0, 6.0)]), Some(false));
    let any = "any(mean(a, size = n) > 1 for n in 1..3)";
    assert_eq!(verdict(any, &[(0.0, 2.0), (1.5, 2.0), (0.0, 0.0)]), Some(true));
    assert_eq!(verdict(any, &[(0.0, 2.0), (0.0, 1.0), (0.0, 0.0)]), None);
    assert_eq!(verdict("mean(a) == 0.3", &[(0.1 + 0.2, 0.1 + 0.2)]), Some(true));
    assert_eq!(verdict("mean(a) == 0.3", &[(0.29, 0.31)]), None);
    assert_eq!(verdict("not possible(a == 1)", &[(0.0, 1.0)]), None);
    assert_eq!(verdict("1 / mean(a) < 9 or true", &[(-1.0, 1.0)]), None);
}

#[test]
fn a_formula_tells_its_value_its_comparisons_and_its_mistakes() {
    let target = judged("target minimize (mean(a) - 2) ^ 2 + size", &[(1.0, 4.0)]).unwrap();
    assert_eq!(target.value, Interval::new(3.0, 7.0));
    let check = judged("check \"c\": all(2 * mean(a) > n for n in 1..3 if n > 2)", &[(1.0, 1.0)]).unwrap();
    let sides: Vec<_> = check.comparisons.iter().map(|one| (one.sides, one.holds)).collect();
    assert_eq!(sides, [([2.0, 3.0].map(Interval::point), Some(false))]);
    let mistake = judged("target minimize 7 / mean(a)", &[(0.0, 0.0)]).unwrap_err();
    assert_eq!(mistake, "this divides 7 by `mean(a)`, which is 0 here");
}

#[test]
fn best_play_under_luck_may_give_a_fraction() {
    assert_eq!(verdict("floor(best(r)) == 3\nmeasure r = d6", &[(3.5, 3.5)]), Some(true));
}

#[test]
fn inputs_change_a_formula_without_compiling_it_again() {
    let lines = "param twice = 2 * size\ntarget minimize twice + sum(c.count * mean(a + c.cost) for c in Card)";
    let inputs = ["size", "Card.big_2.count"].map(String::from).to_vec();
    let study = compiled(lines, Request { study: true, inputs, ..Request::default() }).unwrap().study;
    let (formula, answers) = (&study.targets[0], [100.0, 1000.0].map(Interval::point));
    let known = (&study.questions(formula).unwrap()[..], &answers[..]);
    let value = |inputs: [i64; 2]| study.judge_known(formula, known, &|number| inputs[number]).unwrap().value.low;
    assert_eq!([value([3, 2]), value([4, 7])], [2106.0, 7108.0]);
}
