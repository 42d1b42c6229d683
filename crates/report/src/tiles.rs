//! Answers about tile rules, as text and JSON.

use std::collections::BTreeMap;

use minmaxer_answers::Sources;
use minmaxer_answers::tiles::{Finding, FindingKind, FindingMap, RuleName, TileCheck, TileVerdict, TiledMap, Tiling};
use serde_json::{Value as Json, json};

use crate::diagnostics::finding as drawn_finding;
use crate::json::{FORMAT, finished};
use crate::printable::printable;
use crate::text::words::{counted, grouped};

const MOST_SHOWN: usize = 20;

/// The answer of `tiles check`.
pub fn tile_check_text(check: &TileCheck, sources: &Sources) -> String {
    let mut paragraphs = Vec::new();
    let found = check.findings.iter().map(|finding| (finding.kind.name(), finding));
    let all: Vec<_> = found.chain(check.undecided.iter().map(|finding| ("undecided", finding))).collect();
    for &(label, finding) in all.iter().take(MOST_SHOWN) {
        paragraphs.push(drawn_finding(&finding.diagnostic, label, sources));
        paragraphs.extend(finding.map.as_ref().map(small_map));
    }
    if all.len() > MOST_SHOWN {
        paragraphs.push(format!("and {} more, which `--json` has\n", all.len() - MOST_SHOWN));
    }
    let size =
        format!("{}, {} with their orientations", counted(check.rules as u64, "rule"), grouped(check.forms as u64));
    let name = printable(&check.name);
    let mut summary = match check.verdict() {
        TileVerdict::Proven => format!("Proven: {name} has no findings ({size})\n"),
        TileVerdict::Undecided => format!("Undecided: nothing was found in {name}, but it is not proven ({size})\n"),
        TileVerdict::Failed => format!("Failed: {name} has {} ({size})\n", tally(check).join(", ")),
    };
    summary += &list("Ruled out on maps of any size", ruled_out(check).map(FindingKind::name));
    summary += &list("Assuming", check.assumptions.iter().map(String::as_str));
    summary.extend(check.remarks.iter().map(|remark| format!("{}\n", printable(remark))));
    paragraphs.push(summary);
    paragraphs.join("\n")
}

/// Such as "2 gaps", for each kind that was found.
pub(crate) fn tally(check: &TileCheck) -> Vec<String> {
    let mut counts = BTreeMap::new();
    check.findings.iter().for_each(|finding| *counts.entry(finding.kind).or_insert(0) += 1);
    counts.iter().map(|(&kind, &count)| counted(count, noun(kind))).collect()
}

pub(crate) fn ruled_out(check: &TileCheck) -> impl Iterator<Item = FindingKind> {
    let is_clear = |kind: &FindingKind| check.findings.iter().chain(&check.undecided).all(|own| own.kind != *kind);
    check.checked.iter().copied().filter(is_clear)
}

#[warn(clippy::wildcard_enum_match_arm)]
pub(crate) fn noun(kind: FindingKind) -> &'static str {
    match kind {
        FindingKind::TornPiece => "torn piece",
        FindingKind::DeadRule => "dead rule",
        FindingKind::MissingArt => "missing picture",
        FindingKind::UnusedArt => "unused picture",
        FindingKind::Gap | FindingKind::Conflict | FindingKind::Seam => kind.name(),
        _ => unreachable!(),
    }
}

/// Broken into lines that fit a terminal.
fn list<'a>(title: &str, items: impl Iterator<Item = &'a str>) -> String {
    let mut lines = vec![format!("{title}:")];
    for item in items.map(printable) {
        if lines.last().is_some_and(|line| line.chars().count() + item.chars().count() > 100) {
            lines.push(" ".into());
        }
        lines.last_mut().into_iter().for_each(|line| *line += &format!(" {item},"));
    }
    lines.join("\n").strip_suffix(',').map_or(String::new(), |text| format!("{text}\n"))
}

/// With an arrow at the row to look at.
fn small_map(map: &FindingMap) -> String {
    let mut text = String::new();
    let lines: Vec<&str> = map.text.lines().collect();
    for grid in lines.chunks(map.height as usize + 1) {
        let width = grid[1..].iter().map(|row| row.chars().count()).max().unwrap_or(0);
        for (line, number) in grid.iter().zip(0..) {
            let line = printable(line);
            text += &if number == map.cell.1 + 1 {
                format!("    {line:width$}  <- {},{}\n", map.cell.0, map.cell.1)
            } else {
                format!("    {line}\n")
            };
        }
    }
    text.extend(map.seed.map(|seed| format!("    with seed {seed}\n")));
    text.extend(map.switches.iter().map(|switch| format!("    with the group `{}` on\n", printable(switch))));
    text
}

/// What `tiles check --json` prints.
pub fn tile_check_json(check: &TileCheck, sources: &Sources) -> String {
    let findings =
        |findings: &[Finding]| findings.iter().map(|finding| finding_json(finding, sources)).collect::<Json>();
    finished(&json!({
        "format": FORMAT,
        "command": "tiles check",
        "rules": check.name,
        "status": check.verdict().status(),
        "findings": findings(&check.findings),
        "undecided": findings(&check.undecided),
        "checked": check.checked.iter().map(|kind| kind.name()).collect::<Json>(),
        "assumptions": check.assumptions,
        "rule_count": check.rules,
        "oriented_rule_count": check.forms,
        "remarks": check.remarks,
    }))
}

#[warn(clippy::wildcard_enum_match_arm)]
fn finding_json(finding: &Finding, sources: &Sources) -> Json {
    let map = finding.map.as_ref();
    json!({
        "kind": finding.kind.name(),
        "rule": finding.rule.as_ref().map(|rule| match rule {
            RuleName::Written(name) => json!(name),
            RuleName::Uid(uid) => json!(uid),
            _ => unreachable!(),
        }),
        "pass": finding.pass,
        "tile": finding.tile,
        "line": finding.diagnostic.span.map(|span| sources.line(span)),
        "message": finding.diagnostic.message,
        "notes": finding.diagnostic.notes,
        "map": map.map(|map| &map.text),
        "cell": map.map(|map| format!("{},{}", map.cell.0, map.cell.1)),
        "seed": map.and_then(|map| map.seed),
        "switches": map.map_or(&[][..], |map| &map.switches),
    })
}

/// The answer of `tiles apply`: how many there are of each tile, or in each layer.
pub fn tiling_text(tiling: &Tiling) -> String {
    let (heading, rows) = tile_counts(tiling);
    let width = grouped(rows.iter().map(|row| row.1 as u64).sum()).len();
    let row = |(name, count): &(String, usize)| format!("  {:>width$}  {}\n", grouped(*count as u64), printable(name));
    format!("{heading}\n{}", rows.iter().map(row).collect::<String>())
}

#[warn(clippy::wildcard_enum_match_arm)]
pub(crate) fn tile_counts(tiling: &Tiling) -> (String, Vec<(String, usize)>) {
    let (heading, rows): (String, Vec<(String, usize)>) = match tiling {
        Tiling::Map(map) => {
            let mut rows: Vec<_> = map.tile_names.iter().map(|name| (name.clone(), 0)).collect();
            map.tiles.iter().for_each(|tile| rows[tile.tile].1 += 1);
            rows.retain(|row| row.1 > 0);
            (format!("a map of {} by {} (seed: {})", map.width, map.height, map.seed), rows)
        }
        Tiling::Levels(layers) => {
            let rows = layers.iter().map(|layer| (format!("{}, {}", layer.level, layer.layer), layer.tiles.len()));
            (counted(layers.len() as u64, "layer"), rows.collect())
        }
        _ => unreachable!(),
    };
    let total = rows.iter().map(|row| row.1 as u64).sum();
    (format!("{} on {heading}", counted(total, "tile")), rows)
}

/// A tile to a line. It is written as text, since a tree of millions of tiles would take gigabytes.
#[warn(clippy::wildcard_enum_match_arm)]
pub fn tiling_json(tiling: &Tiling) -> String {
    let rest = match tiling {
        Tiling::Map(map) => map_json(map),
        Tiling::Levels(layers) => {
            let layers = layers.iter().map(|layer| {
                let tiles = layer.tiles.iter().map(|tile| {
                    let ((x, y), (left, top), alpha) = (tile.px, tile.source, json!(tile.alpha));
                    let rest = format!(r#""src": [{left}, {top}], "a": {alpha}, "d": [{}, {}]"#, tile.rule, tile.cell);
                    format!(r#"{{"px": [{x}, {y}], "t": {}, "f": {}, {rest}}}"#, tile.tile, tile.flips)
                });
                let [iid, level, name] = [&layer.iid, &layer.level, &layer.layer].map(|text| json!(text));
                format!(r#"{{"iid": {iid}, "level": {level}, "layer": {name}, "tiles": {}}}"#, lines(tiles, "      "))
            });
            format!("\"layers\": {}", lines(layers, "    "))
        }
        _ => unreachable!(),
    };
    format!("{{\n  \"format\": {FORMAT},\n  \"command\": \"tiles apply\",\n  {rest}\n}}\n")
}

fn map_json(map: &TiledMap) -> String {
    let [names, passes] = [&map.tile_names, &map.pass_names]
        .map(|names| names.iter().map(|name| json!(name).to_string()).collect::<Vec<_>>());
    let tiles = map.tiles.iter().map(|tile| {
        let lying = format!(r#""flipped": {}, "turns": {}, "lift": {}"#, tile.flipped, tile.turns, tile.lift);
        format!(
            r#"{{"x": {}, "y": {}, "tile": {}, {lying}, "pass": {}}}"#,
            tile.x, tile.y, names[tile.tile], passes[tile.pass]
        )
    });
    let TiledMap { width, height, seed, .. } = map;
    format!("\"width\": {width},\n  \"height\": {height},\n  \"seed\": {seed},\n  \"tiles\": {}", lines(tiles, "    "))
}

fn lines(items: impl Iterator<Item = String>, indent: &str) -> String {
    let mut text = "[".to_string();
    for item in items {
        text.extend([if text.len() > 1 { ",\n" } else { "\n" }, indent, &item]);
    }
    if text.len() > 1 { text + "\n" + &indent[2..] + "]" } else { text + "]" }
}

/// The answer of a command that only saves a file.
pub fn saved_json(command: &str, path: &str) -> String {
    finished(&json!({ "format": FORMAT, "command": command, "saved": path }))
}
