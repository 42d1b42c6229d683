//! Findings in a designer's words.

use minmaxer_answers::build;
use minmaxer_answers::tiles::{Finding, FindingKind, FindingMap, RuleName};
use minmaxer_diagnostics::{Diagnostic, listing};
use minmaxer_tiles::Map;

use super::claim::Claim;
use super::replay::{self, Evidence};
use super::search::Witness;
use super::window::Place;
use crate::{Painting, RuleSet, SIDES, Source, maps};

pub(super) fn fault(
    set: &RuleSet,
    kind: FindingKind,
    claim: Claim,
    witness: &Witness,
    lacks_art: &dyn Fn(u32) -> Option<String>,
) -> Finding {
    let mut finding = build!(Finding { map: Some(small_map(set, witness)), ..about(set, kind, claim) });
    let Some(map) = witness.map(set) else { return finding };
    let found = replay::evidence(set, &map, claim, witness.cell).unwrap_or_default();
    let source = found.rule.map(|(rule, _)| source_of(set, found.pass, rule));
    (finding.rule, finding.pass) = (source.map(rule_name), Some(set.table().passes[found.pass].name.clone()));
    let (cell, said) = (cell_text(witness.cell), finding.diagnostic.clone());
    let other = (witness.cell.0 + found.other_cell.0, witness.cell.1 + found.other_cell.1);
    let other = replay::cell_at(set, &map, other);
    let placed_by = |said: Diagnostic| match source.and_then(|source| source.span) {
        Some(span) => said.related(span, "placed by this rule"),
        None => said,
    };
    finding.diagnostic = match claim {
        Claim::Gap(_) => (said.note(format!("no rule leaves a tile at {cell} of the map below")))
            .hint("add a rule for this case; or, if your drawing tool never makes it, `assume` it away"),
        Claim::Conflict(_) => conflict(set, &map, witness.cell, found, said),
        Claim::Torn(_) => {
            let what = other.map_or("is off the map".into(), |other| {
                format!("at {} {}", cell_text(other), holding(set, &map, other))
            });
            said.note(format!("one part is at {cell}, but the cell for another {what}"))
                .hint("make the pattern say what each of its cells must be, so that no other rule can claim one")
        }
        Claim::Seam(_) => placed_by(seam(set, &map, [witness.cell, other.unwrap_or(witness.cell)], found, said)),
        Claim::Shows(id) => placed_by(said.note(lacks_art(id).unwrap_or_default())),
        Claim::Fires(_) | Claim::Matches(_) => said,
    };
    finding
}

fn conflict(set: &RuleSet, map: &Map, cell: Place, found: Evidence, said: Diagnostic) -> Diagnostic {
    let (Some(loser), Some(&winner)) = (found.rule, map.firings(found.pass, cell.0, cell.1).first()) else {
        return said;
    };
    let gives = |(rule, outcome): (usize, u16)| {
        let source = source_of(set, found.pass, rule);
        let form = source.forms.iter().find(|form| form.parts.contains(&rule));
        let tiles = set.table().passes[found.pass].outcome(outcome).map_or(&[][..], |outcome| &outcome.tiles);
        let tiles =
            if tiles.is_empty() { "no tile".into() } else { listing(tiles.iter().map(|&tile| set.tile_text(tile))) };
        format!(
            "`{}`, {}, gives {tiles}",
            source.name,
            form.map(|form| form.orientation).unwrap_or_default().in_words()
        )
    };
    let (first, second) = (source_of(set, found.pass, winner.0), source_of(set, found.pass, loser.0));
    let said = said.note(format!("at {}, {}; {}", cell_text(cell), gives(winner), gives(loser)));
    match first.span.filter(|_| !std::ptr::eq(first, second)) {
        Some(span) => said
            .reworded(|_| format!("`{}` and `{}` give different tiles for one cell", first.name, second.name))
            .related(span, "has the same rank")
            .hint(format!("if the earlier one should win, write `else rule {}`", second.name)),
        None => said
            .reworded(|_| format!("two orientations of `{}` give different tiles for one cell", first.name))
            .hint("make the pattern tell them apart, or limit the rule with `rotations`, `mirrored` or `fixed`"),
    }
}

fn seam(set: &RuleSet, map: &Map, [cell, next]: [Place; 2], found: Evidence, said: Diagnostic) -> Diagnostic {
    let Some((tile, side, port, height)) = found.port else { return said };
    let port_text = |(port, height): (usize, i32), cell: Place| {
        let port = &set.ports[port];
        match height + if port.is_draped { 0 } else { replay::ground(set, map, cell) } {
            0 => format!("`{}`", port.name),
            height => format!("`{}` at height {height}", port.name),
        }
    };
    let offered = replay::shown(map, next).into_iter().flat_map(|(.., tile)| set.ports_of(tile, (side + 2) % 4));
    let offered: Vec<String> = offered.map(|offer| port_text(offer, next)).collect();
    let offered = if offered.is_empty() { "no port".into() } else { offered.join(" and ") };
    let (own, wanted) = (port_text((port, height), cell), port_text((set.ports[port].mate, height), cell));
    said.note(format!(
        "`{}` at {} has {own} on its {} side, which needs {wanted}",
        set.tile_text(tile),
        cell_text(cell),
        SIDES[side]
    ))
    .note(format!("the cell at {} {}, with {offered} on that side", cell_text(next), holding(set, map, next)))
}

/// A rule whose pattern matches, but never first.
pub(super) fn shadowed(set: &RuleSet, source: usize, witness: &Witness) -> Finding {
    let mut finding = build!(Finding {
        map: Some(small_map(set, witness)),
        ..about(set, FindingKind::DeadRule, Claim::Fires(source))
    });
    let (pass, (x, y)) = (set.sources[source].pass, witness.cell);
    let winner = witness.map(set).and_then(|map| map.firings(pass, x, y).pop());
    let mut said = finding.diagnostic.note("wherever its pattern matches, an earlier rule has taken the cell");
    if let Some(winner) = winner.map(|(rule, _)| source_of(set, pass, rule)) {
        said =
            said.note(format!("at {} of the map below, that is {}", cell_text(witness.cell), rule_text(set, winner)));
        said.related.extend(winner.span.map(|span| (span, "fires first".into())));
    }
    finding.diagnostic = said.hint("move it above that rule, or remove it");
    finding
}

/// A rule for which no map was found on which its pattern matches. `is_sure` if there is none.
pub(super) fn unmatched(set: &RuleSet, source: usize, is_sure: bool) -> Finding {
    let mut finding = about(set, FindingKind::DeadRule, Claim::Fires(source));
    let own = &set.sources[source];
    let Some(form) = own.forms.first().filter(|_| is_sure) else { return finding };
    let (painting, cell) = maps::pattern(set, &set.table().passes[own.pass].rules[form.parts.start].tests);
    let witness = Witness { painting, cell: (cell.0 as i32, cell.1 as i32) };
    finding.diagnostic = match witness.map(set).and_then(|map| map.breaches().next()) {
        Some((assumption, ..)) => (finding.diagnostic.note("its pattern matches on no map that keeps the assumptions"))
            .related(set.assumptions[assumption], "the map below, which is painted from the pattern, breaks this"),
        None => finding
            .diagnostic
            .note("its pattern matches on no map, not even on the one below, which is painted from it"),
    };
    build!(Finding { map: Some(small_map(set, &witness)), ..finding })
}

pub(super) fn unused(set: &RuleSet, claim: Claim, is_named: bool) -> Finding {
    let mut finding = about(set, FindingKind::UnusedArt, claim);
    let why = match is_named {
        true => "the rules that name it never fire, or a later pass always replaces it",
        false => "no rule names it",
    };
    finding.diagnostic.notes.push(why.into());
    finding
}

pub(super) fn undecided(set: &RuleSet, kind: FindingKind, claim: Claim, why: &str) -> Finding {
    let mut finding = about(set, kind, claim);
    finding.diagnostic.message = format!("it is not known whether {}", finding.diagnostic.message);
    finding.diagnostic.notes.push(why.into());
    finding
}

/// All that can be said without a map.
fn about(set: &RuleSet, kind: FindingKind, claim: Claim) -> Finding {
    let mut finding =
        build!(Finding { kind, rule: None, pass: None, tile: None, diagnostic: Diagnostic::unplaced(""), map: None });
    (finding.diagnostic.span, finding.diagnostic.message) = match claim {
        Claim::Gap(demand) => {
            let demand = &set.demands[demand];
            (demand.span, format!("a cell of `{}` can be left without a tile", set.table().layers[demand.layer].name))
        }
        Claim::Fires(source) | Claim::Matches(source) | Claim::Conflict(source) | Claim::Torn(source) => {
            let source = &set.sources[source];
            (finding.rule, finding.pass) =
                (Some(rule_name(source)), Some(set.table().passes[source.pass].name.clone()));
            let what = match kind {
                FindingKind::Conflict => "can disagree with a rule of its rank",
                FindingKind::TornPiece => "can place only part of its piece",
                _ => "can never fire",
            };
            (source.span, format!("{} {what}", rule_text(set, source)))
        }
        Claim::Shows(id) | Claim::Seam(id) => {
            let (declared, name) = (set.tiles.get(id as usize), set.tile_text(minmaxer_tiles::Tile::new(id)));
            let what = match kind {
                FindingKind::Seam => "can have a port that meets no mate",
                FindingKind::MissingArt => "is placed, but has no picture",
                _ => "is never placed",
            };
            finding.tile = Some(name.clone());
            (declared.map(|tile| tile.span), format!("the tile `{name}` {what}"))
        }
    };
    finding
}

fn small_map(set: &RuleSet, witness: &Witness) -> FindingMap {
    let Painting { width, height, seed, switches, .. } = &witness.painting;
    let switches = set.table().switches.iter().zip(switches).filter(|&(_, &is_on)| is_on);
    build!(FindingMap {
        text: maps::write_text(set, &witness.painting),
        width: *width,
        height: *height,
        cell: (witness.cell.0 as u32, witness.cell.1 as u32),
        seed: set.has_chance.then_some(*seed),
        switches: switches.map(|(switch, _)| switch.name.clone()).collect(),
    })
}

fn source_of(set: &RuleSet, pass: usize, rule: usize) -> &Source {
    &set.sources[set.table().passes[pass].rules[rule].source as usize]
}

fn rule_name(source: &Source) -> RuleName {
    source.uid.map_or_else(|| RuleName::Written(source.name.clone()), RuleName::Uid)
}

fn rule_text(set: &RuleSet, source: &Source) -> String {
    let passes = &set.table().passes;
    match (source.uid, passes.len()) {
        (Some(_), _) => format!("{} in layer `{}`", source.name, passes[source.pass].name),
        (None, 1) => format!("the rule `{}`", source.name),
        (None, _) => format!("the rule `{}` of `{}`", source.name, passes[source.pass].name),
    }
}

fn holding(set: &RuleSet, map: &Map, cell: Place) -> String {
    let tiles = replay::shown(map, cell);
    if tiles.is_empty() {
        "has no tile".into()
    } else {
        format!("has {}", listing(tiles.iter().map(|&(.., tile)| set.tile_text(tile))))
    }
}

fn cell_text((x, y): Place) -> String {
    format!("{x},{y}")
}
