//! What the language means, on tiny models whose values are worked out by hand.

mod amounts;
mod collections;
mod data;
mod flow;
mod luck;
mod numbers;
mod strategies;

use minmaxer::{Ending, Model, Options, Play, Verdict};

fn model(rules: &str) -> Model {
    Model::from_text("m.game", rules)
}

fn play(rules: &str, options: &Options) -> Play {
    let play = model(rules).run(options).unwrap_or_else(|failure| panic!("{failure}\nin\n{rules}")).result;
    assert_eq!(play.ending, Ending::Finished, "{rules}");
    play
}

/// After the rules, each expression is measured and must read as the text beside it.
#[track_caller]
fn after(rules: &str, cases: &[(&str, &str)]) {
    after_with(rules, &Options::new(), cases);
}

#[track_caller]
fn after_with(rules: &str, options: &Options, cases: &[(&str, &str)]) {
    let measures: String = cases.iter().enumerate().map(|(at, case)| format!("measure m{at} = {}\n", case.0)).collect();
    let play = play(&format!("{rules}\n{measures}"), options);
    let found =
        cases.iter().enumerate().map(|(at, case)| (case.0, play.measure(&format!("m{at}")).unwrap().to_string()));
    let wrong: Vec<_> = found.zip(cases).filter(|(found, case)| found.1 != case.1).map(|(found, _)| found).collect();
    assert!(wrong.is_empty(), "these came out otherwise: {wrong:#?}");
}

/// The proven best score, and the options of its plan.
fn best(rules: &str) -> (String, Vec<String>) {
    let solution = model(rules).solve(&Options::new()).unwrap_or_else(|failure| panic!("{failure}\nin\n{rules}"));
    let Verdict::Proven(best) = &solution.verdict else { panic!("{:?}", solution.verdict) };
    (best.terms[0].to_string(), best.play.plan().map(|(_, option)| option.to_string()).collect())
}
