//! Each relation must make a bound exact that is loose without it. They are found by the shape of compiled rules, so a
//! change to the compiler could lose one and break nothing else.

use minmaxer_game::{Between, Game, Ranged, Site};
use minmaxer_ir::{Interpreted, Shortcuts, Stepping};
use minmaxer_ranges::Ranges;

use crate::compiled;

/// The least score that loosened boxes allow, with all of a layer's boxes kept apart or merged into one.
fn least(text: &str, has_relations: bool, merges: bool) -> f64 {
    let (program, shortcuts) = (compiled(text), Shortcuts { halves: false, ..Shortcuts::default() });
    let game = Interpreted(Stepping::new(&program, &shortcuts).unwrap());
    let ranges = Ranges::new(&program, &shortcuts, has_relations).unwrap();
    let (mut at, mut gained, mut first) = (vec![0; game.shape().size], [0.0], Vec::new());
    game.start(&mut at, &mut gained).unwrap();
    let (mut layer, mut most) = (vec![(ranges.enclose(&at, &mut first), first, gained[0])], f64::MIN);
    while !layer.is_empty() {
        for (site, mut cells, gained) in std::mem::take(&mut layer) {
            ranges.loosen(site, &mut cells);
            let mut arrive = |site: Site, cells: &[Between], gain: f64| match layer.first_mut().filter(|_| merges) {
                Some((_, hull, _)) => hull.iter_mut().zip(cells).for_each(|(hull, &own)| *hull = hull.hull(own)),
                None => layer.push((site, cells.to_vec(), gained + gain)),
            };
            most = most.max(gained + ranges.careful_stepper().step(site, &cells, &mut arrive).hope.most);
        }
    }
    (-most).ceil()
}

fn is_exact(text: &str, merges: bool, expected: f64) {
    assert_eq!(least(text, true, merges), expected, "{text}");
    assert!(least(text, false, merges) < expected, "{text}");
}

#[test]
fn nothing_is_bought_before_it_has_been_earned() {
    let wait = "now += wait\n        gold += income * wait\n    gold -= 2101";
    let payments = [
        format!("while gold < 2101:\n        var wait = ceil((2101 - gold) / income)\n        {wait}"),
        format!("if gold < 2101:\n        var wait = ceil((2101 - gold) / income)\n        {wait}"),
        format!("if gold < 2101:\n        var wait = (2101 - gold + income - 1) // income\n        {wait}"),
        "var wait = max(0, ceil((2101 - gold) / income))\n    now += wait\n    gold += income * wait - 2101".into(),
    ];
    // With a limit on it the clock is part of the position, and without one it is a gain.
    for (payment, limit) in payments.iter().map(|own| (own, "require now < 9999")).chain([(&payments[3], "pass")]) {
        let text = format!(
            "var now = 0\nvar gold = 600\nvar income = 2\nfor turn in 1..3:\n    choose step in 3..3\n    {payment}\n    \
             {limit}\n    income += step\nminimize now\n"
        );
        // Waits of 751, 420 and 263, which leave 1, 0 and 3.
        is_exact(&text, false, 1434.0);
    }
}

#[test]
fn the_machine_that_was_waited_for_is_the_one_that_is_booked() {
    let text = "var now = 0\nvar free = [0, 0]\nvar machines = 0\n\
        func first(): return argmin(free[m] for m in 1..machines)\n\
        for job in 1..5:\n    choose length in 5..6\n    machines = min(machines + 1, 2)\n    \
        now = max(now, free[first()])\n    free[first()] = now + length\nminimize now\n";
    is_exact(text, false, 10.0);
}

#[test]
fn merged_plays_have_done_no_more_work_than_one() {
    let text = "var left = [9, 9, 9]\nfor turn in 1..4:\n    choose task in 1..3\n    left[task] = max(left[task] - 2, 0)\n\
        minimize sum(left)\n";
    is_exact(text, true, 19.0);
}
