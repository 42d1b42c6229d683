//! Writes random models that wait until they can afford something, in the ways that designers write that. Now and then
//! a line makes it better to be late or poor, or changes a value behind the back of a relation.

use minmaxer_game::{Purpose, Random};

const RATES: &[&str] = &["income", "3 * income", "(1 + income + 2 * owned[2])", "4"];
const PAYMENTS: &[&str] = &[
    "while gold < price: wait_until(min(now + ceil((price - gold) / RATE), due if due > 0 else now + 1_000_000_000_000))\n    gold -= price",
    "if gold < price: wait_until(now + ceil((price - gold) / RATE))\n    gold -= price",
    "if gold < price:\n        var wait = ceil((price - gold) / RATE)\n        now += wait\n        gold += RATE * wait\n    gold -= price",
    "var wait = max(0, ceil((price - gold) / RATE))\n    gold += RATE * wait - price\n    now += wait",
    "var wait = max((price - gold + RATE - 1) // RATE, 0)\n    now += wait\n    gold += RATE * wait - price",
    "var wait = (price - gold) // RATE\n    now += wait\n    gold = gold + RATE * wait - price",
    "var pace = RATE\n    gold = max(gold, -50)\n    while gold < price:\n        var wait = 2 + (gold < N)\n        gold += pace * wait\n        now += wait\n        income += 1\n    gold -= price",
    "var lots = ceil(gold / RATE)\n    gold -= RATE * lots\n    now += N - lots",
];
const WAITS: &[&str] = &[
    "pass",
    "if act == 3: wait_until(free[first_free()])",
    "wait_until(free[first_free()])",
    "if act == 1: wait_until(due)",
    "var start = max(now, free[act])\n    gold += RATE * (start - now)\n    now = start",
];
const EFFECTS: &[&str] = &[
    "income += N",
    "due = now + 3 * N",
    "free[first_free()] = now + 4 * N",
    "machines = 1 + turn mod 3\n        free[first_free()] = now + 4 * N",
    "free[act] = now + 2 * N",
    "left[act] = max(left[act] - income - N, 0)",
    "left[1 + turn mod 3] -= N",
    "left[1 + turn mod 3] = min(left[1 + turn mod 3] + income, 8)",
    "gold += 5 * N",
    "require now < 25 + 9 * N",
];
const UNRULY_EFFECTS: &[&str] = &[
    "gold = min(gold, N)",
    "gold = gold * 2 - N",
    "gold -= 100_000_000_000 * N",
    "now += now mod 3",
    "now = max(now - N, 0)",
    "if now < 6 * N: now += 20",
    "if gold > N: income = 1",
    "free[1 + turn mod 3] += N",
    "free = [free[2], free[3], free[1]]",
    "left = [N, 0, 2]",
    "left[act] = left[1 + turn mod 3] - 1",
    "left[act] *= 2",
    "machines = 1 + turn mod 3",
    "assert now != 7 * N",
    "left[1] += 10 // (gold - N)",
];
const GOALS: &[&str] = &[
    "minimize now",
    "minimize now",
    "minimize max(free) + now",
    "minimize now + 3 * sum(left)",
    "minimize now + sum(left), -gold",
    "maximize gold - 4 * now",
    "minimize now * 0.3 + sum(left)",
];

pub fn timetable(seed: u64) -> String {
    let mut random = Random::new(seed, Purpose::Search);
    let mut line = |forms: &[&str]| forms[random.index(forms.len())].replace('N', &(1 + random.below(5)).to_string());
    let mut text = "var now = 0\nvar gold = 6\nvar income = 2\nvar due = 0\nvar machines = 2\nvar owned = [0, 0, 0]\n\
        var free = [0, 3, 0]\nvar left = [4, 7, 6]\n\
        func first_free(): return argmin(free[m] for m in 1..machines + (owned[1] > 0 and machines < 3))\n\
        func wait_until(time):\n    if due > 0 and due <= time:\n        gold += RATE * (due - now)\n        now = due\n        \
        income += 1\n        due = 0\n    if time > now:\n        gold += RATE * (time - now)\n        now = time\n\
        for turn in 1..6:\n    choose act in 1..3 where owned[act] < 3\n"
        .to_string();
    text += &format!("    {}\n", line(WAITS));
    text += &format!("    var price = [1{}, 2{}, 3{}][act]\n", line(&["N"]), line(&["N"]), line(&["N"]));
    if seed % 8 == 5 {
        text += &format!("    if act == 3:\n        {}\n", line(UNRULY_EFFECTS));
    }
    text += &format!("    {}\n", line(PAYMENTS));
    for act in 1..=3 {
        let second = line(if seed % 6 == act { UNRULY_EFFECTS } else { EFFECTS });
        text += &format!("    if act == {act}:\n        {}\n        {second}\n", line(EFFECTS));
    }
    (text + "    owned[act] += 1\n" + &line(GOALS) + "\n").replace("RATE", &line(RATES))
}
