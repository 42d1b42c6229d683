//! Native code beside the interpreter, step by step: on the same stepping form they agree bit for bit, and both agree
//! with the program as it was compiled.

use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Purpose, Random, Site};
use minmaxer_ir::{Event, Halt, Interpreted, Machine, Program, Shortcuts, Stepping, Widths};
use minmaxer_native::Native;

use crate::writer::{Style, Writer};
use crate::{compiled, seeds, tabletop};

#[derive(Debug, Default)]
struct Tally {
    ends: u32,
    dead_ends: u32,
    mistakes: u32,
    outgrown: u32,
    carried: u32,
}

fn listed(branches: &Branches) -> Vec<(Branch, u64)> {
    branches.iter().zip(0..).map(|(branch, index)| (branch, branches.weight(index).to_bits())).collect()
}

/// Runs the reference to its next pause or its end, noting the first term of the goal.
fn advance<'p>(machine: &mut Machine<'p>, score: &mut f64) -> Result<Halt<'p>, Fault> {
    loop {
        match machine.run()? {
            Halt::Event(event) => {
                if let Event::Terms(terms) = &machine.program().events[event.0 as usize] {
                    *score = machine.value(&terms[0]).number().unwrap();
                }
            }
            halt => return Ok(halt),
        }
    }
}

/// With the bytes that a site says it only carries set to zero, a step does the same, and leaves them so.
fn check_carried(game: &dyn Game, at: &[u8], site: Site, branch: Branch, tally: &mut Tally) -> Result<(), String> {
    let site = &game.shape().sites[site.0 as usize];
    let with_carried = |from: &[u8], carried: &[u8]| {
        let mut at = from.to_vec();
        site.carried.iter().for_each(|bytes| at[bytes.clone()].copy_from_slice(&carried[bytes.clone()]));
        at
    };
    let [real, blank] = [at.to_vec(), with_carried(at, &vec![0; at.len()])].map(|mut at| {
        let (mut branches, mut gains) = (Branches::default(), vec![0.0; game.shape().results]);
        game.branches(&at, &mut branches).unwrap();
        (listed(&branches), game.step(&mut at, branch, &mut gains), gains, at)
    });
    let goes_on = match real.1 {
        Ok(Pause::Choice { site: next, .. } | Pause::Luck { site: next }) => {
            site.next.contains(&next) && real.3 == with_carried(&blank.3, at)
        }
        _ => true,
    };
    tally.carried += u32::from(!site.carried.is_empty());
    if goes_on && (&real.0, real.1, &real.2) == (&blank.0, blank.1, &blank.2) {
        Ok(())
    } else {
        Err(format!("{site:?} gives {real:?} and {blank:?}"))
    }
}

fn play(
    program: &Program,
    games: [&dyn Game; 2],
    shortcuts: &Shortcuts,
    random: &mut Random,
    tally: &mut Tally,
) -> Result<(), String> {
    let shape = games[0].shape();
    let (mut at, mut gains) = ([0, 1].map(|_| vec![0xAB; shape.size]), [0, 1].map(|_| vec![0.0; shape.results]));
    let (mut machine, mut score, mut branch) = (Machine::new(program), 0.0, None);
    // A mistake in what was sliced away shows only in the reference.
    let compare_faults = |expected: Fault, found: Option<Fault>, tally: &mut Tally| {
        tally.mistakes += 1;
        if shortcuts.slice || found == Some(expected) { Ok(()) } else { Err(format!("{found:?} for {expected:?}")) }
    };
    loop {
        let [ours, theirs] = [0, 1].map(|side| match branch {
            None => games[side].start(&mut at[side], &mut gains[side]),
            Some(branch) => games[side].step(&mut at[side], branch, &mut gains[side]),
        });
        let bits = gains.each_ref().map(|gains| gains.iter().map(|gain| gain.to_bits()).collect::<Vec<_>>());
        let is_paused = matches!(ours, Ok(Pause::Choice { .. } | Pause::Luck { .. }));
        if ours != theirs || (ours.is_ok() && bits[0] != bits[1]) || (is_paused && at[0] != at[1]) {
            return Err(format!("{ours:?} and {theirs:?}, with {gains:?}, at {at:?}"));
        }
        let pause = match (advance(&mut machine, &mut score), ours) {
            (_, Err(Fault::Outgrown(_) | Fault::Inexact)) => {
                tally.outgrown += 1;
                return Ok(());
            }
            (Err(expected), found) => return compare_faults(expected, found.err(), tally),
            (Ok(Halt::Pause(pause)), Ok(Pause::Choice { site, .. } | Pause::Luck { site })) if site == pause.site => {
                pause
            }
            (Ok(Halt::DeadEnd(_)), Ok(Pause::DeadEnd)) => {
                tally.dead_ends += 1;
                return Ok(());
            }
            (Ok(Halt::End), Ok(Pause::End)) => {
                tally.ends += 1;
                let is_split = !shortcuts.gains && program.goal.terms[0] == minmaxer_ir::Kind::Whole;
                let paid = if is_split { gains[0][0] * 4_294_967_296.0 + gains[0][1] } else { gains[0][0] };
                let paid = if program.goal.minimize { -paid } else { paid };
                return if (paid - score).abs() <= 1e-6 * score.abs().max(1.0) {
                    Ok(())
                } else {
                    Err(format!("{paid} for {score}"))
                };
            }
            (expected, found) => return Err(format!("{found:?} for {expected:?}")),
        };
        let mut branches = [0, 1, 2].map(|_| Branches::default());
        let [ours, theirs] =
            [0, 1].map(|side| games[side].branches(&at[side], &mut branches[side]).map(|()| listed(&branches[side])));
        match machine.branches(pause, &mut branches[2]).map(|()| listed(&branches[2])) {
            _ if ours != theirs => return Err(format!("branches {ours:?} and {theirs:?}")),
            Err(expected) => return compare_faults(expected, ours.err(), tally),
            expected if expected != ours => return Err(format!("branches {ours:?} for {expected:?}")),
            _ if branches[2].count() == 0 => return Ok(()),
            _ => branch = Some(branches[2].any_outcome(random)),
        }
        machine.take(pause, branch.unwrap());
        check_carried(games[1], &at[1], pause.site, branch.unwrap(), tally)?;
    }
}

fn compare(text: &str, seed: u64, plays: u32, tally: &mut Tally) {
    let (program, mut random) = (compiled(text), Random::new(seed, Purpose::Luck));
    let mut coin = || random.below(4) > 0;
    let widths = if coin() { Widths::default() } else { Widths::full() };
    let shortcuts = Shortcuts { slice: coin() && coin(), fold: coin(), gains: coin(), halves: true, widths };
    let form = Stepping::new(&program, &shortcuts).unwrap_or_else(|unfit| panic!("{unfit:?}\n{text}"));
    let (interpreted, native) = (Interpreted(form.clone()), Native::new(form).unwrap());
    for _ in 0..plays {
        let outcome = play(&program, [&interpreted, &native], &shortcuts, &mut random, tally);
        outcome.unwrap_or_else(|difference| panic!("seed {seed}, {shortcuts:?}: {difference}\n{text}"));
    }
}

#[test]
fn native_steps_over_many_kinds_of_card_match_the_interpreter() {
    let mut tally = Tally::default();
    seeds(16).for_each(|seed| compare(&tabletop::wide_model(seed), seed, 3, &mut tally));
    assert!(tally.ends > 15, "{tally:?}");
}

#[test]
fn native_code_matches_the_interpreter_bit_for_bit() {
    let mut tally = Tally::default();
    for seed in seeds(600) {
        let text = Writer::model(seed, Style { luck: seed % 2 == 0, risky: seed % 3 > 0, choices: 12 });
        compare(&text, seed, 20, &mut tally);
    }
    assert!(
        tally.ends > 1000
            && tally.dead_ends > 100
            && tally.mistakes > 100
            && tally.outgrown > 0
            && tally.carried > 1000,
        "{tally:?}"
    );
}
