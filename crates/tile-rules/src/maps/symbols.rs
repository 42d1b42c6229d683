//! What the cells of a written map mean.

use crate::{RuleSet, SIDES};

const ARROWS: [&str; 4] = ["^", ">", "v", "<"];

/// Layers with their values. `heading` is the layer that the grid is for; without one, it is the first or any key's.
pub(super) fn meaning(set: &RuleSet, heading: Option<usize>, cell: &str) -> Option<Vec<(usize, u16)>> {
    let layer = heading.unwrap_or(0);
    let names = &set.table().layers[layer].values;
    let key = || {
        let is_about =
            |paints: &[(usize, u16)]| heading.is_none_or(|layer| paints.iter().any(|paint| paint.0 == layer));
        set.symbols.iter().find(|key| key.text == cell && is_about(&key.paints)).map(|key| key.paints.clone())
    };
    let named = || {
        (0..names.len()).find(|&value| {
            !cell.is_empty() && [&names[value], &symbol(set, layer, value as u16)].contains(&&cell.to_string())
        })
    };
    // A spreadsheet may write a whole number as `1.0`, and a truth as a word.
    let number = || match cell.to_lowercase().as_str() {
        "" | "." | "false" => Some(0),
        "true" => Some(1).filter(|_| names.len() == 2),
        other => (0..names.len()).find(|&value| other.parse() == Ok(value as f64) && !names[value].is_empty()),
    };
    let own = |value: usize| if value == 0 { Vec::new() } else { vec![(layer, value as u16)] };
    match heading {
        Some(_) => named().map(own).or_else(key),
        None => key().or_else(|| named().map(own)),
    }
    .or_else(|| number().map(own))
}

/// How a value is written in a grid for its layer.
pub fn symbol(set: &RuleSet, layer: usize, value: u16) -> String {
    let names = &set.table().layers[layer].values;
    match names[usize::from(value)].as_str() {
        _ if value == 0 => ".".into(),
        _ if names.len() == 2 => "#".into(),
        name => SIDES.iter().position(|&side| side == name).map_or(name, |side| ARROWS[side]).into(),
    }
}

/// All that a grid may hold, for a hint.
pub(super) fn known(set: &RuleSet, heading: Option<usize>) -> Vec<String> {
    let layer = heading.unwrap_or(0);
    let mut known: Vec<String> =
        (0..set.table().value_count(layer)).map(|value| symbol(set, layer, value as u16)).collect();
    for key in set.symbols.iter().filter(|key| key.text.chars().count() == 1) {
        if !known.contains(&key.text) && meaning(set, heading, &key.text).is_some() {
            known.push(key.text.clone());
        }
    }
    known.retain(|symbol| !symbol.is_empty());
    known
}
