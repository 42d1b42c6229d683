//! `tune`: its exit status, its JSON, and the files that it changes.

use serde_json::json;

use crate::Desk;

/// A d8 with a bonus of 2 is the one way to a mean of 6.5, and a chance of 40% makes that 2.6.
const ARMORY: &str = "\
param aim = 25%   # stays a percentage\r
param bonus = 4 / 2\r
table Weapon from \"weapons.csv\"\r
measure damage = die(Weapon.axe.sides) + bonus\r
measure dealt = damage if chance(aim) else 0\r
vary aim in 10%..50% step 5%\r
vary bonus in [2.0, 9.0]\r
vary Weapon.axe.sides in 6..9\r
target minimize abs(mean(dealt) - 2.6)\r
check \"a fair blow\": mean(damage) == 6.5\r
";
const WEAPONS: &str = "name;sides;note\r\nAxe;6;\"heavy; slow\"\r\nBow;4;\r\n";

fn armory(rules: &str) -> Desk {
    let desk = Desk::new(rules);
    desk.write("weapons.csv", WEAPONS);
    desk
}

#[test]
fn only_the_values_that_differ_are_written() {
    let desk = armory(ARMORY);
    let answer = desk.exits(0, "tune m.game --json --out values.csv").json();
    assert_eq!(answer["set"], json!({ "aim": 0.4, "bonus": 2.0, "Weapon.axe.sides": 8 }));
    assert_eq!(answer["checks"], json!([{ "name": "a fair blow", "status": "passed" }]));
    assert_eq!((&answer["games"], &answer["targets"][0]["stderr"]), (&json!(0), &json!(0.0)));
    assert!(desk.read("values.csv").contains("Weapon.axe.sides,6,8,6,9"));
    assert_eq!((desk.read("m.game"), desk.read("weapons.csv")), (ARMORY.into(), WEAPONS.into()));

    let printed = desk.exits(0, "tune m.game --write").remarks(&["Changed m.game", "Changed weapons.csv"]);
    assert!(printed.stdout.contains("  - aim = 25%\n  + aim = 40%\n"), "{}", printed.stdout);
    assert_eq!(desk.read("m.game"), ARMORY.replace("= 25%", "= 40%"));
    assert_eq!(desk.read("weapons.csv"), WEAPONS.replace("Axe;6", "Axe;8"));
    desk.exits(0, "tune m.game --write").remarks(&["already has these values"]);
    assert!(!desk.path(".minmaxer").exists());
}

#[test]
fn a_setting_that_does_not_pass_is_not_written() {
    let rules = ARMORY.replace("== 6.5", "> 20");
    let desk = armory(&rules);
    desk.exits(1, "tune m.game --write").remarks(&["Nothing was written"]);
    assert_eq!((desk.read("m.game"), desk.read("weapons.csv")), (rules, WEAPONS.into()));
    // Games never show two things to be equal.
    armory(ARMORY).exits(3, "tune m.game --write --work 1 --games 20000").remarks(&["Nothing was written"]);
}

#[test]
fn a_parameter_that_follows_another_is_held_at_its_tuned_value() {
    let rules =
        "param a = 2\nparam b = 2 * a\nvary a in 1..5\nvary b in 1..9\ntarget minimize abs(a - 3) + abs(b - 4)\n";
    let desk = Desk::new(rules);
    desk.exits(0, "tune m.game --write");
    assert!(desk.read("m.game").starts_with("param a = 3\nparam b = 4\n"));
}

#[test]
fn what_set_gave_is_not_written_and_a_warning_says_so() {
    let desk = Desk::new("param a = 1\nparam b = 1\nvary a in 1..5\ntarget minimize abs(a * b - 12)\n");
    desk.exits(0, "tune m.game --set b=4 --write").remarks(&["not written: `b=4`"]);
    assert!(desk.read("m.game").starts_with("param a = 3\nparam b = 1\n"));
}
