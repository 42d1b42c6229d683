//! The playout form beside the interpreter: one seed is one play, with the same results, counts and mistakes.

use minmaxer_game::{Branches, Fault, Game, Pause, Played, Playout, Purpose, Random, Site};
use minmaxer_ir::{Entry, Interpreted, PlayoutForm, Program, Shortcuts, Skeleton, Stepping, Template, Widths};
use minmaxer_native::{Dialled, NativePlayout};
use minmaxer_playtest::Stepped;

use crate::writer::{Style, Writer};
use crate::{compiled, seeds};

#[derive(Debug, Default)]
struct Tally {
    ends: u32,
    dead_ends: u32,
    mistakes: u32,
}

fn text(seed: u64) -> String {
    Writer::model(seed, Style { luck: !seed.is_multiple_of(4), risky: seed.is_multiple_of(3), choices: 12 })
}

fn form(program: &Program, fold: bool) -> Stepping {
    Stepping::new(program, &Shortcuts { slice: false, fold, gains: false, halves: false, widths: Widths::full() })
        .unwrap()
}

fn native(program: &Program, entry: Entry, dials: usize) -> NativePlayout {
    NativePlayout::new(PlayoutForm::new(form(&program.with_kept_sizes(), true), entry).unwrap(), dials).unwrap()
}

fn outcomes(playout: &dyn Playout, from: Option<&[u8]>, results: usize) -> Vec<Result<(Played, Vec<u64>), Fault>> {
    let mut runner = playout.runner();
    let play = |seed| {
        let mut gains = vec![0.0; results];
        let played = runner.play(from, seed, &mut gains)?;
        Ok((played, gains.iter().filter(|_| played.finished).map(|gain| gain.to_bits()).collect()))
    };
    (0..30).map(play).collect()
}

#[track_caller]
fn compare(quick: &dyn Playout, reference: &dyn Game, from: Option<&[u8]>, text: &str, tally: &mut Tally) {
    let results = reference.shape().results;
    let expected = outcomes(&Stepped { game: reference, bots: &[] }, from, results);
    for (seed, (found, expected)) in outcomes(quick, from, results).into_iter().zip(expected).enumerate() {
        assert_eq!(found, expected, "play {seed} of\n{text}");
        match expected {
            Ok((Played { finished: true, .. }, _)) => tally.ends += 1,
            Ok(_) => tally.dead_ends += 1,
            Err(_) => tally.mistakes += 1,
        }
    }
}

#[test]
fn whole_plays_match_the_interpreter() {
    let mut tally = Tally::default();
    for text in seeds(300).map(text) {
        let program = compiled(&text);
        let quick = native(&program, Entry::Start { first_dial: Site(program.sites.len() as u32) }, 0);
        compare(&quick, &Interpreted(form(&program, false)), None, &text, &mut tally);
    }
    assert!(tally.ends > 1000 && tally.dead_ends > 100 && tally.mistakes > 100, "{tally:?}");
}

#[test]
fn plays_from_any_choice_match_the_interpreter() {
    let mut tally = Tally::default();
    for seed in seeds(100) {
        let (text, mut random) = (text(seed), Random::new(seed, Purpose::Search));
        let program = compiled(&text);
        let quick = native(&program, Entry::Choices { first_sight: Site(program.sites.len() as u32) }, 0);
        let game = Interpreted(form(&program.with_kept_sizes(), true));
        let (mut at, mut gains) = (vec![0; game.shape().size], vec![0.0; game.shape().results]);
        let (mut pause, mut branches) = (game.start(&mut at, &mut gains), Branches::default());
        while let Ok(now @ (Pause::Choice { .. } | Pause::Luck { .. })) = pause {
            if let Pause::Choice { .. } = now {
                compare(&quick, &game, Some(&at), &text, &mut tally);
            }
            if game.branches(&at, &mut branches).is_err() || branches.count() == 0 {
                break;
            }
            pause = game.step(&mut at, branches.any_outcome(&mut random), &mut gains);
        }
    }
    assert!(tally.ends > 1000 && tally.mistakes > 100, "{tally:?}");
}

#[test]
fn code_that_is_shared_between_settings_plays_each_as_its_own_would() {
    let (mut tally, mut shared) = (Tally::default(), 0);
    for text in seeds(100).map(text) {
        let settings = [("2   ", "0.25", "4"), ("7   ", "0.75", "6"), ("4   ", "-0.5", "9")].map(|(cost, rate, b)| {
            let table = text.replacen("| 2   ", &format!("| {cost}"), 1).replacen("0.25", rate, 1);
            table.replacen("var b = 4", &format!("var b = {b}"), 1)
        });
        let programs = settings.each_ref().map(|text| compiled(text));
        let first = Template::new(&programs[0], Skeleton::of(&programs[0]));
        let Some(template) = first.widened(&Skeleton::of(&programs[1])) else { continue };
        let (dialled, first_dial) = template.program(&programs[1]);
        let count = template.dials_for(&Skeleton::of(&programs[1])).unwrap().len();
        let playout = native(&dialled, Entry::Start { first_dial }, count);
        for (program, text) in programs.iter().zip(&settings) {
            let Some(dials) = template.dials_for(&Skeleton::of(program)) else { continue };
            let quick = Dialled { playout: &playout, dials: &dials };
            compare(&quick, &Interpreted(form(program, false)), None, text, &mut tally);
            shared += 1;
        }
    }
    assert!(shared > 200 && tally.ends > 1000, "{shared}, {tally:?}");
}
