//! `examples/city_blueprints`: every model runs, and every check passes as shipped and fails once a figure is changed.

use std::fs;
use std::path::PathBuf;

use minmaxer::{CheckStatus, Ending, Model, Options, Value};

use crate::folder;

/// The start of each check's name, with a change that breaks it.
const BREAKS: [(&str, &str, &str, &str); 17] = [
    ("layout", "no more than 4 large", "radius", "4"),
    ("layout", "the layouts are", "Layout.three_large.small", "14"),
    ("layout", "the old city", "most_large", "5"),
    ("metal", "output runs away", "Building.factory.boosts", "15%"),
    ("sites", "requirement 1", "Building.university.makes", "0"),
    ("sites", "requirement 4", "grid", "20"),
    ("sites", "requirement 5", "income", "40"),
    ("blueprint", "no blueprint beats", "late_tech", "true"),
    ("blueprint", "requirement 5", "Good.science.price", "4.5"),
    ("city", "requirement 3", "Building.factory.turns", "6"),
    ("city", "story 1", "Building.factory.upkeep", "30"),
    ("empire", "requirement 2", "Building.recycling_plant.turns", "8"),
    ("empire", "story 2", "Building.recycling_plant.uses", "40"),
    ("empire", "story 3", "Site.front_line.threat", "40%"),
    ("empire", "story 4", "Building.university.makes", "0"),
    ("empire", "switching pays rarely", "rush_price", "0"),
    ("empire", "switching pays rarely", "Good.science.price", "9"),
];

fn path(name: &str) -> PathBuf {
    folder("../../examples/city_blueprints").join(format!("{name}.game"))
}

pub fn city_model(name: &str) -> Model {
    Model::load(path(name)).unwrap()
}

fn names() -> Vec<String> {
    let paths = fs::read_dir(path("catalog").parent().unwrap()).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| path.file_stem().unwrap().to_string_lossy().into()).collect()
}

fn measure(name: &str, options: Options, measure: &str) -> Value {
    let play = city_model(name).run(&options).unwrap_or_else(|failure| panic!("{failure}")).result;
    play.measure(measure).unwrap().clone()
}

#[test]
fn every_model_plays_without_a_warning() {
    for name in names() {
        let play = city_model(&name).run(&Options::new()).unwrap_or_else(|failure| panic!("{name}: {failure}"));
        assert_eq!(play.warnings, [], "{name}");
        // Buildings that are chosen at random do not fit in a city.
        assert_eq!(play.ending == Ending::Finished, name != "blueprint", "{name}");
    }
}

#[test]
fn every_check_passes_and_has_a_change_that_breaks_it() {
    for name in names() {
        let model = city_model(&name);
        if model.check_names(&Options::new()).unwrap().is_empty() {
            continue;
        }
        for check in model.check(&Options::new()).unwrap().result.checks {
            assert_eq!(check.status, CheckStatus::Passed, "{name}: {}", check.name);
            assert!(BREAKS.iter().any(|own| own.0 == name && check.name.starts_with(own.1)), "{}", check.name);
        }
    }
}

#[test]
fn each_check_fails_when_a_figure_is_changed() {
    for (name, start, figure, value) in BREAKS {
        // The other checks would only take time.
        let text = fs::read_to_string(path(name)).unwrap();
        let mut parts = text.split("\ncheck \"");
        let (rules, own) = (parts.next().unwrap(), parts.find(|check| check.starts_with(start)).unwrap());
        let model = Model::from_text(path(name), format!("{rules}\ncheck \"{own}\n"));
        let model = names()
            .iter()
            .filter(|other| *other != name)
            .fold(model, |model, other| model.with_file(path(other), fs::read(path(other)).unwrap()));
        let checks = model.check(&Options::new().set(figure, value)).unwrap_or_else(|failure| panic!("{failure}"));
        assert_eq!(checks.checks[0].status, CheckStatus::Failed, "{name}: {start}, with {figure}={value}");
    }
}

#[test]
fn the_metal_table_follows_the_posts_rule() {
    for (refineries, factories, tier, metal) in [
        (0, 6, "basic", 30.0),
        (6, 0, "basic", 48.0),
        (6, 6, "basic", 30.0 + 48.0 * 1.6),
        (3, 2, "advanced", 20.0 + 24.0 * 1.4),
    ] {
        let options = Options::new().set("refineries", refineries).set("factories", factories).set("tier", tier);
        assert!((measure("metal", options, "metal").number().unwrap() - metal).abs() < 1e-9);
    }
}

/// The 48 metal of a city with a market and no Factory: its 200 of storage are full after 5 turns of 48.
#[test]
fn a_market_sells_only_what_full_silos_spill() {
    let changes = [
        ("spare", "100%"),
        ("turns", "20"),
        ("Building.factory.industry", "0"),
        ("Building.industrial_market.industry", "1"),
    ];
    let options =
        changes.into_iter().fold(Options::new().bots(["steady"]), |options, (path, value)| options.set(path, value));
    let play = city_model("city").run(&options).unwrap().result;
    let column = |name: &str| -> Vec<f64> {
        play.rows().map(|row| row.iter().find(|(own, _)| own == name).unwrap().1.number().unwrap()).collect()
    };
    assert_eq!(column("metal_stored")[..6], [48.0, 96.0, 144.0, 192.0, 200.0, 200.0]);
    // The market is the last to be built, after 8 turns of small buildings and 3 of its own.
    assert_eq!(column("sold")[9..12], [0.0, 4.0, 4.0]);
}

#[test]
fn high_taxes_bring_crime_and_then_revolt() {
    let last_output = |rate: &str| {
        let play = city_model("city").run(&Options::new().bots(["steady"]).set("tax_rate", rate)).unwrap().result;
        let output = play.rows().last().unwrap().iter().find(|(name, _)| name == "output").unwrap().1.number();
        ((output.unwrap() * 100.0).round(), play.measure("revolted") == Some(&Value::Truth(true)))
    };
    // 87.2 metal, less twice the 10% by which morale is below zero.
    assert_eq!(["20%", "35%", "55%"].map(last_output), [(8720.0, false), (6976.0, false), (0.0, true)]);
}
