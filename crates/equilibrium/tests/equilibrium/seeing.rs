//! What the language lets a player see, told by how well they can guess a secret.

use crate::model::{assert_near, proven};

/// The best chance of guessing `x`, a secret d4, after these lines.
fn chance_after(lines: &str) -> f64 {
    let declared = "enum Coin: heads, tails\nenum Color: red, blue\nsecret var x = d4";
    proven(&format!("{declared}\n{lines}\nchoose guess in 1..4\nmaximize guess == x"))[0]
}

#[test]
fn these_give_nothing_away() {
    for lines in [
        "var shown = x\nshown = 0",
        "for i in 1..x:\n    secret var rolled = d2",
        "for i in x..x:\n    choose a in 1..2",
        "func ask(n):\n    choose a in 1..2\nif x > 2: ask(1)\nelse: ask(2)",
        "track x\nnote \"{x}\"",
        "if x > 2: reveal 0.1 + 0.2\nelse: reveal 0.3",
        "if x > 2: reveal 4 / 2\nelse: reveal 2",
        "var coin = heads\ncoin = none\nif x > 2: reveal coin\nelse: reveal none",
        "var row = list(1..4, 2)\nrow.push(x)\nrow.pop()",
        "var count = 0\ncount += x\ncount -= x",
        "secret var held = bag(1..4)\nheld.add(x)",
    ] {
        assert!((chance_after(lines) - 0.25).abs() < 1e-9, "{lines}");
    }
}

#[test]
fn these_each_give_away_one_half() {
    for lines in [
        "var shown = x > 2\nchoose a in 1..1\nshown = false",
        "var count = 7\ncount += x // 3\nchoose a in 1..1\ncount -= x // 3",
        "var share = -0.5\nshare -= (x // 3) / 10",
        "if x > 2:\n    choose a in 1..1",
        "choose a in 1..2 where a == 1 or x > 2",
        "if x > 2: reveal 1",
        "if x > 2: reveal heads\nelse: reveal red",
        "if x > 2: reveal true\nelse: reveal 1",
        "secret var high = x > 2 seen by 1",
        "secret var high = [x > 2 for p in Player]",
        "secret var held = bag(1..4)\nif x > 2: held.add(x)",
        "func ask():\n    var high = x > 2\n    inner()\nfunc inner():\n    choose a in 1..1\nask()",
    ] {
        assert!((chance_after(lines) - 0.5).abs() < 1e-9, "{lines}");
    }
}

#[test]
fn a_player_sees_neither_the_others_secrets_nor_their_options() {
    let guessed = |lines: &str| {
        let goal = "maximize (guess == x) == (p == 1) for p in Player";
        proven(&format!("players 2\nsecret var x = d4 seen by 2\n{lines}\n1 chooses guess in 1..4\n{goal}"))[0]
    };
    assert_near(guessed("reveal x to 2\n2 secretly chooses a in x..x"), 0.25);
    assert_near(guessed("2 chooses a in 0..x"), 0.25);
    assert_near(guessed("2 chooses a in x..x"), 1.0);
    assert_near(guessed("reveal x to 1"), 1.0);
}
