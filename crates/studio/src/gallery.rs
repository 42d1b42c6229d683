//! The examples that come with the studio, each named by the question that it answers.

use serde_json::{Value as Json, json};

/// An example's name in the studio, and its text.
macro_rules! example {
    ($($folder:literal /)? [$name:literal]) => {
        ($name, include_str!(concat!("../../../examples/", $($folder, "/",)? $name)))
    };
}

/// The question, the view that answers it, and the files. The first file is the one to open.
type Entry = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

const GALLERY: [Entry; 11] = [
    ("How do these dice compare?", "auto", &[example!(["dice.game"])]),
    ("Which build order is best?", "auto", &[example!(["colony.game"])]),
    ("How many pulls?", "auto", &[example!(["loot.game"])]),
    ("Is my deck fair?", "auto", &[example!(["black_hole.game"]), example!(["black_hole_cards.csv"])]),
    ("Do my roads join?", "auto", &[example!("roads" / ["roads.tiles"]), example!("roads" / ["roads.map"])]),
    ("Which tax rate earns most?", "auto", &[example!(["taxes.game"])]),
    ("Who wins this battle?", "auto", &[example!(["risk.game"])]),
    ("Who is worth picking?", "auto", &[example!(["matchups.game"])]),
    ("Which numbers should I ship?", "tune", &[example!(["ranked_ladder.game"])]),
    ("Can I beat the bot?", "seat", &[example!(["tic_tac_toe.game"])]),
    (
        "Does a whole city tile?",
        "auto",
        &[example!("city_networks" / ["networks.tiles"]), example!("city_networks" / ["city.map"])],
    ),
];

pub(crate) fn examples() -> Json {
    GALLERY
        .iter()
        .map(|(title, question, files)| json!({ "title": title, "question": question, "files": files }))
        .collect()
}
