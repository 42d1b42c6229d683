//! From tables to the text of an export.

use super::{Checksum, MARK, VERSION, escaped};
use crate::table::{Edge, Guard, Pass, Stagger, Table, Test};

/// The text of a file that holds these sets of rules.
pub fn export(tables: &[&Table]) -> String {
    let mut lines = vec![format!("{MARK} {VERSION}")];
    lines.push(
        "# Written by `minmaxer tiles export`. Change the rules and export again; an edited copy will not load.".into(),
    );
    for table in tables {
        set(table, &mut lines);
    }
    let mut checksum = Checksum::new();
    lines.iter().for_each(|line| checksum.add(line));
    format!("{}\nend {}\n", lines.join("\n"), checksum.written())
}

fn set(table: &Table, lines: &mut Vec<String>) {
    let edge = match table.edge {
        Edge::Empty => "empty",
        Edge::Clamp => "clamp",
        Edge::Wrap => "wrap",
    };
    lines.push(format!("set {} {edge}", escaped(&table.name)));
    for layer in &table.layers {
        lines.push(format!("layer {}{}", escaped(&layer.name), spaced(layer.values.iter().map(|name| escaped(name)))));
    }
    lines.extend(table.tile_names.iter().map(|name| format!("tile {}", escaped(name))));
    lines.extend(table.switches.iter().map(|each| format!("switch {} {}", escaped(&each.name), u8::from(each.is_on))));
    table.passes.iter().for_each(|each| pass(each, lines));
    for assumption in &table.assumptions {
        lines.push(format!("never {}", escaped(&assumption.name)));
        lines.extend(assumption.tests.iter().map(test));
    }
}

fn pass(pass: &Pass, lines: &mut Vec<String>) {
    lines.push(format!("pass {} {}{}", escaped(&pass.name), u8::from(pass.stacks), spaced(&pass.over)));
    for outcome in &pass.outcomes {
        lines.push(format!("outcome {} {}", u8::from(outcome.replaces), u8::from(outcome.goes_on)));
        for tile in &outcome.tiles {
            let [id, turns, flipped, opacity] = [tile.id, tile.turns.into(), tile.flipped.into(), tile.opacity.into()];
            lines.push(format!(
                "  put {id} {turns} {flipped} {} {opacity} {} {}",
                tile.lift, tile.offset_x, tile.offset_y
            ));
        }
        let scatter = outcome.scatter.map(|axes| axes.map(|axis| [axis.salt, axis.least, axis.count]).concat());
        lines.extend(scatter.map(|numbers| format!("  scatter{}", spaced(numbers))));
    }
    for rule in &pass.rules {
        let ((x, y), joins) = (rule.anchor, u8::from(rule.joins));
        lines.push(format!("rule {} {joins} {x} {y} {}{}", rule.source, rule.salt, spaced(&rule.choices)));
        lines.extend(rule.guards.iter().map(guard));
        lines.extend(rule.tests.iter().map(test));
    }
}

fn guard(guard: &Guard) -> String {
    match guard {
        Guard::Chance { salt, below, among } => format!("  chance {salt} {below} {among}"),
        Guard::Noise { salt, scale, octaves } => format!("  noise {salt} {scale} {octaves}"),
        Guard::Spaced(spacing) => {
            let stagger = match spacing.stagger {
                Stagger::None => "none",
                Stagger::Rows => "rows",
                Stagger::Columns => "columns",
            };
            format!("  every{} {stagger}", spaced([spacing.every.0, spacing.every.1, spacing.from.0, spacing.from.1]))
        }
        Guard::Switch(switch) => format!("  if {switch}"),
    }
}

fn test(test: &Test) -> String {
    let (inside, outside) = test.values.split_at(test.values.len() - 1);
    let (mut words, mut start) = (Vec::new(), 0);
    for run in inside.chunk_by(|one, next| one == next) {
        match (run[0], run.len()) {
            (true, 1) => words.push(start.to_string()),
            (true, length) => words.push(format!("{start}-{}", start + length - 1)),
            (false, _) => {}
        }
        start += run.len();
    }
    words.extend(outside[0].then(|| "outside".to_string()));
    format!("  test {} {} {}{}", test.plane, test.dx, test.dy, spaced(words))
}

/// Each with a space before it.
fn spaced(words: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    words.into_iter().map(|word| format!(" {word}")).collect()
}
