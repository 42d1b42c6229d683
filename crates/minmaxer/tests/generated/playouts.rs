//! The playout form beside the interpreter: one seed is one play, with the same results, counts and mistakes.

use minmaxer_game::{Branches, Fault, Game, Pause, Played, Playout, Purpose, Random, Site};
use minmaxer_ir::{
    Entry, Interpreted, Op, PlayoutForm, Program, Shortcuts, Skeleton, Stepping, Stmt, Template, Widths, holds_any,
};
use minmaxer_native::{Dialled, NativePlayout};
use minmaxer_playtest::Stepped;

use crate::writer::{Style, Writer};
use crate::{compiled, seeds, tabletop};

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
        compare_from_choices(&text(seed), usize::MAX, &mut tally);
    }
    assert!(tally.ends > 1000 && tally.mistakes > 100, "{tally:?}");
}

/// From the first so many choices of one play.
fn compare_from_choices(text: &str, mut choices: usize, tally: &mut Tally) {
    let (program, mut random) = (compiled(text), Random::new(text.len() as u64, Purpose::Search));
    let quick = native(&program, Entry::Choices { first_sight: Site(program.sites.len() as u32) }, 0);
    let game = Interpreted(form(&program.with_kept_sizes(), true));
    let (mut at, mut gains) = (vec![0; game.shape().size], vec![0.0; game.shape().results]);
    let (mut pause, mut branches) = (game.start(&mut at, &mut gains), Branches::default());
    while let (Ok(now @ (Pause::Choice { .. } | Pause::Luck { .. })), 1..) = (pause, choices) {
        if let Pause::Choice { .. } = now {
            compare(&quick, &game, Some(&at), text, tally);
            choices -= 1;
        }
        if game.branches(&at, &mut branches).is_err() || branches.count() == 0 {
            break;
        }
        pause = game.step(&mut at, branches.any_outcome(&mut random), &mut gains);
    }
}

#[test]
fn games_of_cards_and_boards_match_the_interpreter() {
    let (mut tally, mut with_sets) = (Tally::default(), 0);
    for seed in seeds(60) {
        let text = tabletop::model(seed);
        let program = compiled(&text);
        let entry = Entry::Start { first_dial: Site(program.sites.len() as u32) };
        let playout = PlayoutForm::new(form(&program.with_kept_sizes(), true), entry).unwrap();
        let is_on_sets = |stmt: &Stmt| matches!(stmt, Stmt::Set { op: Op::Or | Op::Without | Op::CountOnes, .. });
        with_sets += u32::from(holds_any(&playout.stepping().program().body, &is_on_sets));
        let quick = NativePlayout::new(playout, 0).unwrap();
        compare(&quick, &Interpreted(form(&program, false)), None, &text, &mut tally);
        if seed.is_multiple_of(6) {
            compare_from_choices(&text, 1, &mut tally);
        }
    }
    assert!(with_sets > 30 && tally.ends > 1000 && tally.mistakes > 30, "{with_sets}, {tally:?}");
}

#[test]
fn games_of_many_kinds_of_card_match_the_interpreter() {
    let mut tally = Tally::default();
    for seed in seeds(12) {
        let text = tabletop::wide_model(seed);
        let program = compiled(&text);
        let quick = native(&program, Entry::Start { first_dial: Site(program.sites.len() as u32) }, 0);
        compare(&quick, &Interpreted(form(&program, false)), None, &text, &mut tally);
        if seed.is_multiple_of(4) {
            compare_from_choices(&text, 1, &mut tally);
        }
    }
    assert!(tally.ends > 150, "{tally:?}");
}

#[test]
fn a_choice_among_very_many_matches_the_interpreter() {
    let text = "choose few in 1..3
choose many in 1..few * 2_305_843_009_213_693_952 - 1
choose next in 1..9
maximize many // 7, next
";
    let (program, mut tally) = (compiled(text), Tally::default());
    let quick = native(&program, Entry::Start { first_dial: Site(program.sites.len() as u32) }, 0);
    compare(&quick, &Interpreted(form(&program, false)), None, text, &mut tally);
    assert_eq!(tally.ends, 30);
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

/// The generated models have only small bags, and larger ones are drawn from in another way.
#[test]
fn draws_from_bags_of_any_size_match_the_interpreter() {
    let mut tally = Tally::default();
    let few = [(6, 3), (7, 1), (8, 4_095), (13, 4), (19, 27), (19, 2_000), (19, 32_000), (33, 600), (52, 1)];
    for (kinds, most) in few.into_iter().chain([(70, 2), (96, 32_000), (301, 1)]) {
        let text = format!(
            "players 3\nvar deck = bag([die({most} + 1) - 1 for n in 1..{kinds}])\nvar hand = [bag(1..{kinds}) for p in Player]\n\
             var story = 0\nfor round in 1..4:\n    for p in Player:\n        if len(deck) > 0:\n            hand[p].add(draw(deck))\n        \
             if any(card > 2 for card in hand[p]):\n            p chooses card in hand[p] where card > 2\n            \
             story = (story * 71 + card + pick(hand[p]) + len(hand[next(p)])) mod 1_000_003\n        \
             if story mod 5 == 0:\n            hand[next(p)] = hand[p]\n            hand[p].clear()\nmaximize story\n"
        );
        let program = compiled(&text);
        let quick = native(&program, Entry::Start { first_dial: Site(program.sites.len() as u32) }, 0);
        compare(&quick, &Interpreted(form(&program, false)), None, &text, &mut tally);
    }
    assert_eq!(tally.ends, 12 * 30);
}
