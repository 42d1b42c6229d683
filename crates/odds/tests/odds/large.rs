//! Games written directly against the interface, for what models cannot easily bring about.

use std::sync::atomic::AtomicBool;

use minmaxer_game::{Branch, Branches, Fault, Game, Pause, Player, Shape, Site};
use minmaxer_odds::{Column, Exact, Kind, Settings, exact_odds, sampled_odds};
use minmaxer_solve::Limit;

/// A walk among states that all reach each other quickly, so that elimination fills up. Each step earns 1, and ends
/// play one time in four by its weights. The second result says whether it ended in an odd state.
struct Tangle(Shape, u32);

fn tangle(states: u32) -> Tangle {
    Tangle(Shape::new(4, 1).with_results(2), states)
}

const CHOICE: Pause = Pause::Choice { site: Site(0), player: Player(0) };

impl Game for Tangle {
    fn shape(&self) -> &Shape {
        &self.0
    }

    fn start(&self, at: &mut [u8], _: &mut [f64]) -> Result<Pause, Fault> {
        at.fill(0);
        Ok(CHOICE)
    }

    fn branches(&self, _: &[u8], out: &mut Branches) -> Result<(), Fault> {
        out.clear();
        (0..7).for_each(|code| out.push(Branch(code), if code == 6 { 2.0 } else { 1.0 }));
        Ok(())
    }

    fn step(&self, at: &mut [u8], branch: Branch, gains: &mut [f64]) -> Result<Pause, Fault> {
        let state = u32::from_le_bytes(at.try_into().unwrap());
        gains[0] += 1.0;
        if branch.0 == 6 {
            gains[1] += f64::from(state % 2);
            return Ok(Pause::End);
        }
        at.copy_from_slice(&((6 * u64::from(state) + branch.0 as u64) % u64::from(self.1)).to_le_bytes()[..4]);
        Ok(CHOICE)
    }
}

fn columns() -> [Column; 2] {
    [Column { results: 0..1, kind: Kind::Whole }, Column { results: 1..2, kind: Kind::Truth }]
}

static GO: AtomicBool = AtomicBool::new(false);

#[test]
fn weighted_choices_in_a_tangled_cycle_have_their_closed_forms() {
    for states in [10, 7_006] {
        let worked = exact_odds(&tangle(states), &columns(), &Settings::new(&GO)).unwrap();
        let Exact { columns, .. } = worked.outcome.unwrap();
        let (steps, odd) = (columns[0].moments.unwrap(), columns[1].moments.unwrap());
        assert!((steps.mean - 4.0).abs() < 1e-10 && (steps.spread - 12_f64.sqrt()).abs() < 1e-10, "{steps:?}");
        // After the first step, a state is odd half of the time.
        assert!((odd.mean - 0.375).abs() < 1e-10, "{odd:?}");
        let distribution = columns[0].distribution.as_ref().unwrap();
        assert!((distribution.chances[2] - 0.75 * 0.75 * 0.25).abs() < 1e-12 && distribution.rest <= 1e-12);
    }
}

#[test]
fn each_limit_is_named() {
    let (game, stop) = (tangle(1 << 30), AtomicBool::new(true));
    let limit = |settings| exact_odds(&game, &columns(), &settings).unwrap().outcome.unwrap_err().limit;
    assert_eq!(limit(Settings { work: 10_000, ..Settings::new(&GO) }), Limit::Work);
    assert_eq!(limit(Settings { memory: 100_000, ..Settings::new(&GO) }), Limit::Memory);
    assert_eq!(limit(Settings::new(&stop)), Limit::Stopped);
}

#[test]
fn a_sample_follows_the_weights_even_after_a_stop() {
    let stop = AtomicBool::new(true);
    let sampled = sampled_odds(&tangle(10), &columns(), u64::MAX, &Settings::new(&stop)).unwrap();
    let steps = &sampled.columns[0];
    assert!((1_000..3_000).contains(&sampled.games));
    assert!((steps.moments.unwrap().mean - 4.0).abs() < 4.0 * steps.standard_error.unwrap());
}
