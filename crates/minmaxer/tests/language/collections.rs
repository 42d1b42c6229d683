//! Arrays, bags, lists and records, and the functions over them.

use crate::after;

#[test]
fn arrays_are_keyed_and_copied() {
    let rules = "enum Size: small, large\nvar a = [index(s) * 10 for s in Size]\nvar b = a\nb[small] = 1\n\
        var m = [[x * y for y in 1..2] for x in 2..3]\nm[2] = m[3]\nm[3][1] = 0";
    after(
        rules,
        &[
            ("a", "[small: 10, large: 20]"),
            ("b[small]", "1"),
            ("a == b", "false"),
            ("m", "[2: [3, 6], 3: [0, 6]]"),
            ("20 in a", "true"),
            ("argmax(a)", "large"),
            ("argmin([4, 2, 2])", "2"),
            ("[v + 1 for v in a][large]", "21"),
            ("[1, 2.5]", "[1, 2.5]"),
            ("[x for x in 1..9 if x mod 4 == 0]", "[4, 8]"),
            ("[1, 2] == [1.0, 2.0]", "true"),
        ],
    );
}

#[test]
fn functions_over_values() {
    after(
        "var xs = [3, 1, 4, 1, 5]",
        &[
            ("sum(xs)", "14"),
            ("product(xs)", "60"),
            ("count(x == 1 for x in xs)", "2"),
            ("min(xs)", "1"),
            ("max(-x / 2 for x in xs)", "-0.5"),
            ("any(x > 4 for x in xs)", "true"),
            ("all([true, false])", "false"),
            ("all(x > 9 for x in 1..0)", "true"),
            ("sum(a * b for a in 1..3 for b in 1..a if b != 2)", "15"),
            ("argmin(abs(x - 4) for x in xs)", "4"),
            ("argmax(a + b for a in 1..2 for b in 1..3)", "2"),
            ("sum(x / 2 for x in 1..0)", "0"),
            ("any(1 / x == 1 for x in [1, 0])", "true"),
        ],
    );
}

#[test]
fn bags_count_copies() {
    let rules = "var b = bag(1..6)\nb.add(2)\nb.add(2)\nb.add(5)\nb[6] = 2\nb.remove(6)\nvar c = bag([1 for n in 1..3])\nvar e = c\ne.clear()";
    after(
        rules,
        &[
            ("b", "[2, 2, 5, 6]"),
            ("len(b)", "4"),
            ("sum(b)", "15"),
            ("product(b)", "120"),
            ("b[2]", "2"),
            ("3 in b", "false"),
            ("9 in b", "false"),
            ("b + c", "[1, 2, 2, 2, 3, 5, 6]"),
            ("c - b", "[1, 3]"),
            ("e", "[]"),
            ("highest(b, 3)", "[6, 5, 2]"),
            ("lowest(b, 9)", "[2, 2, 5, 6]"),
            ("highest(b, 2)[2]", "5"),
            ("lowest(b, 2) == [2, 2]", "true"),
            ("min(b)", "2"),
            ("count(x < 6 for x in b)", "3"),
            ("len(subsets(b))", "12"),
            ("len(subsets(b, 2))", "4"),
            ("sum(sum(s) for s in subsets(c, 2))", "12"),
        ],
    );
}

#[test]
fn lists_keep_their_order() {
    let rules = "var l = list(1..9, 4)\nfor x in [5, 6, 7, 8]:\n    l.push(x)\nvar last = l.pop()\nvar first = l.remove_at(1)\nl[1] += 0.5\n\
        var k = list(0.0, 4)\nk.push(6.5)\nk.push(7)";
    after(
        rules,
        &[
            ("l", "[6.5, 7]"),
            ("last", "8"),
            ("first", "5"),
            ("len(l)", "2"),
            ("8 in l", "false"),
            ("l == k", "true"),
            ("argmax(l)", "2"),
        ],
    );
}

#[test]
fn records_have_named_fields() {
    let rules = "enum Arm: sword, bow\nrecord Unit: hp = 10, arm = none, scars = bag(1..3)\nvar army = [Unit(hp = n) for n in 1..2]\n\
        army[2].arm = bow\narmy[1].hp /= 2\narmy[2].scars.add(3)\nvar queue = list(Unit, 2)\nqueue.push(army[2])\narmy[2].hp = 0";
    after(
        rules,
        &[
            ("army[1]", "(hp = 0.5, arm = none, scars = [])"),
            ("queue[1]", "(hp = 2, arm = bow, scars = [3])"),
            ("Unit() == Unit(hp = 10)", "true"),
            ("sum(u.hp for u in army)", "0.5"),
            ("argmax(u.hp for u in army).hp", "0.5"),
        ],
    );
}

#[test]
fn later_items_break_the_ties_of_argmax_and_argmin() {
    after(
        "var rank = [2, 5, 5, 2, 5]\nvar total = [9, 1, 4, 3, 4]\nvar share = [0.3, 0.1 + 0.2, 0.2]",
        &[
            ("argmax([rank[i], total[i]] for i in 1..5)", "3"),
            ("argmin([rank[i], total[i]] for i in 1..5)", "4"),
            ("argmax([rank[i], total[i], i] for i in 1..5)", "5"),
            ("argmax([share[i], -i] for i in 1..3)", "1"),
            ("argmax([[1, 9], [2, 0], [2, 1]])", "3"),
            // As reals, 2^53 and the next whole number are one, and the shares would decide.
            ("argmax([9_007_199_254_740_990 + i, share[i]] for i in 2..3)", "3"),
            ("argmin([9_007_199_254_740_995 - i, -share[i]] for i in 2..3)", "3"),
            ("argmax([share[i], 9_007_199_254_740_991 + i] for i in 1..2)", "2"),
            ("argmax([i > 1, share[i]] for i in 1..3)", "2"),
        ],
    );
}

#[test]
fn swap_finds_and_reads_both_places_before_it_changes_either() {
    let rules = "var xs = [3, 1, 2]\nvar at = 1\nswap(at, xs[at])\nvar whole = 1\nvar real = 2.5\nswap(whole, real)\n\
        var hands = [bag([n for k in 1..2]) for n in 1..2]\nswap(hands[1], hands[2])\nswap(hands[2], hands[2])\n\
        var kept = 7\nfunc take():\n    var own = 0\n    swap(own, kept)\n    return own\nvar twice = kept + take()";
    after(
        rules,
        &[
            ("[at, xs[1], xs[2], xs[3]] == [3, 1, 1, 2]", "true"),
            ("whole - real", "1.5"),
            ("[len(hands[1]), len(hands[2])] == [4, 2]", "true"),
            ("[twice, kept] == [14, 0]", "true"),
        ],
    );
}

#[test]
fn previous_goes_round_the_other_way() {
    after("players 3", &[("index(previous(1))", "3"), ("index(previous(3))", "2")]);
    after("players 1", &[("index(previous(1))", "1")]);
}

#[test]
fn geometric_rises_by_about_its_share_through_round_numbers() {
    after(
        "var costs = geometric(10, 1_000_000, 5%)\nvar rates = geometric(0.001, 50, 10%)",
        &[
            ("geometric(1, 6, 1%) == [1, 2, 3, 4, 5, 6]", "true"),
            ("geometric(1, 1000, 900%) == [1, 10, 100, 1000]", "true"),
            ("geometric(7, 7, 5%) == [7]", "true"),
            ("[costs[1], costs[len(costs)]] == [10, 1_000_000]", "true"),
            ("all(1 < costs[i + 1] / costs[i] <= 1.11 for i in 1..len(costs) - 1)", "true"),
            ("all(cost mod 1000 == 0 for cost in costs if cost > 100_000)", "true"),
            // ln(50,000) / ln(1.1) is 113.5.
            ("113 <= len(rates) <= 115", "true"),
        ],
    );
}

#[test]
fn a_measure_with_no_value_is_the_variable_of_its_name() {
    after("var turns = 4\nmeasure turns", &[("turns", "4")]);
    assert_eq!(crate::play("var turns = 4\nmeasure turns", &Default::default()).measures.len(), 1);
}
