//! Plays as text.

use minmaxer_answers::Value::{Real, Whole};
use minmaxer_answers::{Diagnostic, Ending, Event, Member, Play, Value, build};
use minmaxer_report::{play_text, recent_steps};

use crate::{by_seat, choice, choice_by, luck, member, named, play, row};

fn duel() -> Play {
    let mut events = vec![luck("d6", 3), luck("d6", 3), luck("d6", 5)];
    events.extend(vec![luck("d6", 1); 4]);
    events.extend([
        choice_by(1, "action", member("roll")),
        row([("turn", Whole(1)), ("card", member("火球")), ("odds", Real(1.0 / 3.0)), ("hp", by_seat([10, 9]))]),
        choice_by(1, "action", member("roll")),
        choice_by(1, "action", member("hold")),
        choice_by(2, "action", member("hold")),
        Event::Reveal { value: member("Ace"), seat: Some(1) },
        Event::Note("Player 2 escapes".into()),
        Event::Note("Player 2 escapes".into()),
        row([("left", Value::Bag(vec![Real(2.0 / 3.0)]))]),
        row([("turn", Whole(10)), ("card", Value::None), ("odds", Real(1_234_567.8)), ("hp", by_seat([-1, 0]))]),
    ]);
    let mut play = build!(Play { players: 2, ..play(events) });
    play.setup.bots = vec!["random".into(), "cautious".into()];
    play.setup.set = vec![("goal".into(), "50".into())];
    play.measures = named([("score", by_seat([1, 0])), ("order", Value::List(Vec::new())), ("rate", Real(0.1 + 0.2))]);
    play
}

#[test]
fn two_players_with_luck() {
    insta::assert_snapshot!(play_text(&duel()), @r"
    One play of m.game with goal=50 (bots: random, cautious; seed: 7)

    Story:
      d6: 3, 3, 5, 1 (4 times)
      Player 1 chooses action: roll, 2 times; hold
      Player 2 chooses action: hold
      Player 1 sees: Ace
      Player 2 escapes (2 times)

    Turn tables:
      turn  card      odds  hp[1]  hp[2]
         1  火球  0.333333     10      9
        10  none   1234568     -1      0

      left
      [0.666667]

    Measures:
      score: Player 1 = 1, Player 2 = 0
      order: empty
      rate: 0.3
    ");
}

#[test]
fn one_player_up_to_a_dead_end() {
    let mut events = vec![choice("item", member("Probe")); 4];
    events.extend([choice("army[horse]", Whole(3)), Event::Note("broke".into()), choice("item", member("Pylon"))]);
    let play = build!(Play { ending: Ending::DeadEnd(Diagnostic::unplaced("too late")), ..play(events) });
    insta::assert_snapshot!(play_text(&play), @r"
    One play of m.game

    Plan:
      item: Probe, 4 times; Pylon
      army[horse]: 3

    Story:
      broke

    The play stopped here, at a dead end.
    ");
}

#[test]
fn runs_of_numbers_do_not_read_as_lists() {
    let level = |level| Event::Choice { decision: "level".into(), seat: 1, option: Whole(level), unit: Some("turn") };
    let text = play_text(&play([[5, 5, 3].map(level), [1, 1, 2].map(|n| choice("n", Whole(n)))].concat()));
    assert!(text.contains("  level: 5 for 2 turns; 3 for 1 turn\n  n: 1 (2 times); 2\n"), "{text}");
}

#[test]
fn an_empty_play_says_how_to_see_something() {
    assert!(play_text(&play(Vec::new())).contains("nothing to show. Add a `measure`"));
}

#[test]
fn boards_are_drawn() {
    let board = |cells: &[(i64, i64)]| {
        let entry = |&(x, y)| (Value::Member(Member::Cell(x, y)), if x == y { member("Inn") } else { Value::None });
        Value::Array(cells.iter().map(entry).collect())
    };
    let hexagon = board(&[(0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1)]);
    let measures = named([("town", hexagon), ("farm", board(&[(1, 1), (2, 1), (1, 2), (2, 2)]))]);
    insta::assert_snapshot!(play_text(&build!(Play { measures, ..play(Vec::new()) })), @r"
    One play of m.game

    Measures:
      town:
        (0, -1) to (1, -1)    .   .
        (-1, 0) to (1, 0)   .   Inn .
        (-1, 1) to (0, 1)     .   .
      farm:
        (1, 1) to (2, 1)  Inn .
        (1, 2) to (2, 2)  .   Inn
    ");
}

#[test]
fn recent_steps_are_the_last_twelve() {
    insta::assert_snapshot!(recent_steps(&duel()), @r"
    The play so far:
      d6: 3, 3, 5, 1 (4 times); Player 1 chooses action: roll, 2 times; hold;
        Player 2 chooses action: hold
    ");
    let long = play((1..=1500).map(|face| luck("die(n)", face % 100)).collect());
    assert_eq!(
        recent_steps(&long),
        "The last 12 of 1,500 choices and rolls:\n  die(n): 89, 90, 91, 92, 93, 94, 95, 96, 97, 98, 99, 0\n"
    );
    assert_eq!(recent_steps(&play(vec![Event::Note("a note".into())])), "");
}

#[test]
fn long_plays_show_their_start_and_end() {
    let turn = |turn| [Event::Note(format!("note {turn}")), row([("turn", Whole(turn))])];
    let text = play_text(&play((1..=1000).flat_map(turn).collect()));
    assert!(text.contains("  note 40\n  ... 920 lines left out; `--json` has all\n  note 961\n"), "{text}");
    assert!(text.contains(" 40\n  ... 920 rows left out; `--out FILE.csv` or `--json` has all\n   961\n"), "{text}");
    assert!(text.ends_with("  1000\n"));
}

#[test]
fn wide_answers_are_wrapped() {
    let wide = Value::Array((1..=99).map(|key| (Whole(key), Whole(key))).collect());
    let mut play = play((1..=30).map(|key| choice(&format!("use[{key}]"), Whole(key))).collect());
    play.measures = named([("m", wide.clone())]);
    assert_eq!(play_text(&play).lines().map(str::len).max(), Some(100));
    assert!(play_text(&play).contains("  use[1]: 1; use[2]: 2;"));
    play.events = vec![row([("turn", Whole(1)), ("m", wide)])];
    let text = play_text(&play);
    assert_eq!(text.matches("  turn  m[").count(), 4);
    assert!(text.contains("... 34 columns left out"), "{text}");
}

#[test]
fn controls_never_reach_the_terminal() {
    let nasty = "a\x1b[2J\r\u{9b}b";
    let mut play = play(vec![choice(nasty, member(nasty)), Event::Note(nasty.into()), row([(nasty, member(nasty))])]);
    play.setup.model = nasty.into();
    let text = play_text(&play) + &recent_steps(&play);
    assert_eq!(text.matches("a\u{fffd}[2J \u{fffd}b").count(), 8, "{text}");
}
