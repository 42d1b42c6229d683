//! Puts each set of rules to the prover, with what is known of its art.

use minmaxer_answers::tiles::{Finding, FindingKind, TileCheck};
use minmaxer_answers::{Diagnostic, Failure, build};
use minmaxer_diagnostics::listing;
use minmaxer_tile_rules::{Demand, RuleSet, ldtk};

use super::{Content, TileOptions, TileRules};

pub(super) fn check(rules: &TileRules, options: &TileOptions) -> Result<TileCheck, Failure> {
    let check = match &rules.content {
        Content::Written(_) if !options.cover.is_empty() => {
            let mistake = Diagnostic::unplaced("`--cover` is for LDtk projects");
            return Err(mistake.hint("in a `.tiles` file, every layer that has a pass on it must be covered").into());
        }
        Content::Written(set) => written(rules, set, options),
        Content::Project(project) => project_check(project, options)?,
    };
    Ok(build!(TileCheck { name: rules.name.clone(), ..check }))
}

fn written(rules: &TileRules, set: &RuleSet, options: &TileOptions) -> TileCheck {
    let mut check = minmaxer_tile_rules::check(set, &|tile| rules.art.lacking.get(&tile).cloned(), options.work);
    for file in &rules.art.strays {
        let diagnostic =
            Diagnostic::unplaced(format!("the picture `{file}` is never placed")).note("no tile has its name");
        let names: Vec<String> =
            rules.art.lacking.keys().map(|&tile| format!("{}.png", set.tiles[tile as usize].name)).collect();
        let diagnostic =
            diagnostic.suggest(file, names.iter().map(String::as_str)).at(set.art.as_ref().map(|art| art.span));
        check.findings.push(build!(Finding {
            kind: FindingKind::UnusedArt,
            rule: None,
            pass: None,
            tile: None,
            diagnostic,
            map: None,
        }));
    }
    check
}

fn project_check(project: &ldtk::Project, options: &TileOptions) -> Result<TileCheck, Failure> {
    let names = || project.layers.iter().map(|layer| layer.name.as_str());
    if let Some(unknown) = options.cover.iter().find(|wanted| !names().any(|name| name == *wanted)) {
        let mistake = Diagnostic::unplaced(format!("the project has no layer with rules named `{unknown}`"));
        return Err(mistake.hint(format!("it has {}", listing(names()))).suggest(unknown, names()).into());
    }
    let check = |layer: &ldtk::Layer| {
        let (mut set, tileset) = (layer.set.clone(), &project.tilesets[layer.tileset]);
        set.demands.extend(options.cover.contains(&layer.name).then(|| Demand {
            layer: 0,
            passes: vec![0],
            span: None,
        }));
        let count = tileset.columns * tileset.rows;
        let lacks_art =
            |tile: u32| (tile >= count).then(|| format!("the tileset `{}` has only {count} tiles", tileset.name));
        minmaxer_tile_rules::check(&set, &lacks_art, options.work)
    };
    let checks: Vec<TileCheck> = project.layers.iter().map(check).collect();
    let mut all = TileCheck::default();
    for (index, (layer, own)) in project.layers.iter().zip(&checks).enumerate() {
        // A layer is here once for each tileset that levels give it. A rule is dead only if it is dead under them all.
        let twins = || (0..checks.len()).filter(|&other| project.layers[other].name == layer.name);
        let is_first = twins().next() == Some(index);
        let is_dead_in = |other: usize, dead: &Finding| {
            checks[other].findings.iter().any(|each| (each.kind, &each.rule) == (dead.kind, &dead.rule))
        };
        let stands = |finding: &&Finding| {
            finding.kind != FindingKind::DeadRule || (is_first && twins().all(|other| is_dead_in(other, finding)))
        };
        all.findings.extend(own.findings.iter().filter(stands).cloned());
        all.undecided.extend(own.undecided.iter().cloned());
        all.checked.extend(&own.checked);
        all.rules += if is_first { own.rules } else { 0 };
        all.forms += if is_first { own.forms } else { 0 };
    }
    all.checked.sort();
    all.checked.dedup();
    all.remarks.push(match options.cover.is_empty() {
        true => {
            "Gaps were not looked for, since LDtk does not say which cells need a tile. To ask, add `--cover LAYER`."
                .into()
        }
        false => format!("Gaps were looked for in {}.", listing(&options.cover)),
    });
    Ok(all)
}
