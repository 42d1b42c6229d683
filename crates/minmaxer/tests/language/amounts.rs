//! A choice for each key, and tables that are extended.

use minmaxer::Options;

use crate::{after, after_with, best, model};

#[test]
fn a_choice_for_each_key_declares_its_array() {
    let plan = |rules: &str| best(rules).1.join(" ");
    assert_eq!(plan("choose x[i] in 0..10 - sum(x) for i in 1..3\nmaximize product(x)"), "3 3 4");
    assert_eq!(plan("choose x[i] in 0..1 step 0.5 where x[i] < i / 2 for i in 1..2\nmaximize sum(x)"), "0 0.5");
    assert_eq!(
        plan("enum E: a, b\nchoose x[e] in E or none where x[e] > e for e in E\nmaximize count(e != none for e in x)"),
        "b none"
    );
    assert_eq!(plan("choose x[i] in [false, true] for i in 1..2\nmaximize x[1] and not x[2]"), "true false");
    assert_eq!(
        plan("choose x[i][j] in 0..i * j for i in 1..2 for j in 2..3\nmaximize sum(sum(row) for row in x)"),
        "2 3 4 6"
    );
}

#[test]
fn a_choice_for_each_key_stores_into_an_array_that_is_there() {
    after(
        "var x = [7, 7, 7]\nfor turn in 1..2:\n    choose x[i] in [x[i] + i] for i in 2..3",
        &[("sum(x)", "31"), ("x[1]", "7")],
    );
}

#[test]
fn secret_choices_for_each_player_are_hidden_from_the_other() {
    let pennies = "players 2\np secretly chooses side[p] in [0, 1] for p in Player\n\
                   maximize (side[1] == side[2]) == (p == 1) for p in Player\n";
    let solution = model(pennies).solve(&Options::new()).unwrap();
    assert!((solution.verdict.score().unwrap().number().unwrap() - 0.5).abs() < 1e-4);
    assert_eq!(solution.warnings, []);
}

const UNITS: &str = "extend Unit:\n    name | range | size\n    Mage | 4 | small\n    ARCHER | 2\nenum Size: small, large\n\
                     table Unit:\n    name | cost\n    Archer | 3\n    Knight | 5\n    Mage | 9\n";

#[test]
fn extend_adds_columns_by_the_names_of_rows_and_leaves_the_rest_empty() {
    after(UNITS, &[("Unit.range", "[Archer: 2, Knight: 0, Mage: 4]"), ("mage.size", "small"), ("knight.size", "none")]);
    after_with(UNITS, &Options::new().set("Unit.knight.range", 10), &[("sum(u.cost * u.range for u in Unit)", "92")]);
}

#[test]
fn a_new_value_is_written_where_the_extension_has_its_cell() {
    let model = model(&format!("{UNITS}extend Unit from \"more.csv\"\n"))
        .with_file("more.csv", "name,speed\nMage,1\nArcher,2\n");
    let written = |path: &str, value: &str| {
        model.write_values(&[(path, value)]).map(|changes| changes[0].differences[0].after.clone())
    };
    assert_eq!(written("Unit.mage.range", "6").unwrap(), "    Mage | 6 | small");
    assert_eq!(written("Unit.archer.size", "large").unwrap(), "    ARCHER | 2 | large");
    assert_eq!(written("Unit.archer.speed", "7").unwrap(), "Archer,7");
    assert!(written("Unit.knight.range", "1").unwrap_err().to_string().contains("cannot find where"));
}
