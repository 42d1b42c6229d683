//! A person in a seat: what they are shown, and how their replies are read.

use std::sync::{Arc, Mutex};

use minmaxer::{Answer, Failure, Options, Play, Prompt, report};

use crate::{assert_says, measure, model};

const BLUFF: &str = r#"
players 2
enum Call: fold, raise, raise_high
secret var coins = [699 + die(1) + 11 * index(p) for p in Player]
secret var vault = 4320 + die(1)
secret var deck = bag([2 for n in 1..3])
var pot = 55
note "the vault holds {vault}"
reveal 8888 to Player(2)
reveal 6666 to Player(1)
Player(2) secretly chooses hidden in [9191]
Player(2) chooses open in [3434]
Player(1) chooses call in Call
measure call = call
"#;

fn seated(rules: &str, replies: &'static [&'static str]) -> (Result<Answer<Play>, Failure>, Vec<Prompt>) {
    let prompts = Arc::new(Mutex::new(Vec::new()));
    let kept = Arc::clone(&prompts);
    let person = move |prompt: &Prompt| {
        let mut prompts = kept.lock().unwrap();
        prompts.push(prompt.clone());
        replies.get(prompts.len() - 1).map(ToString::to_string)
    };
    let played = model(rules).run(&Options::new().bots(["human", "random"]).human(person));
    (played, prompts.lock().unwrap().clone())
}

#[test]
fn a_person_sees_only_what_their_seat_may() {
    let shown = report::prompt_text(&seated(BLUFF, &["fold"]).1[0]);
    for seen in ["711", "55", "6666", "3434", "len(deck)"] {
        assert!(shown.replace(',', "").contains(seen), "no {seen} in:\n{shown}");
    }
    for secret in ["722", "4321", "8888", "9191"] {
        assert!(!shown.replace(',', "").contains(secret), "{secret} in:\n{shown}");
    }
}

#[test]
fn a_reply_is_a_name_or_its_start_or_a_place_and_is_asked_again_if_unclear() {
    for (replies, call) in [(&["F"][..], "fold"), (&["raise"], "raise"), (&[" Raise High\r\n"], "raise_high")] {
        assert_eq!(measure(&seated(BLUFF, replies).0.unwrap(), "call"), call);
    }
    let (played, prompts) = seated(BLUFF, &["rai", "4", "", "3"]);
    assert_eq!((measure(&played.unwrap(), "call"), prompts[1].misread.as_deref()), ("raise_high".into(), Some("rai")));
}

#[test]
fn a_number_is_itself_and_not_a_place() {
    let rules =
        "players 2\nPlayer(1) chooses n in [3, 2, 1]\nPlayer(1) chooses bid in 0..1_000_000\nmeasure sum = n + bid\n";
    assert_eq!(measure(&seated(rules, &["1", "2000000", "40"]).0.unwrap(), "sum"), "41");
}

#[test]
fn only_a_single_play_has_room_for_a_person() {
    assert_says(&model(BLUFF).playtest(&Options::new().bots(["human"])).unwrap_err(), &["minmaxer run"]);
    assert!(seated(BLUFF, &[]).0.is_err());
}
