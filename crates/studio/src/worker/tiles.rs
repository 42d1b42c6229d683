//! Tile rules: a map under them, and their proof. The two are separate jobs, so a stroke never waits for the prover.

use std::path::Path;

use minmaxer::tiles::{Finding, PaintedLayer, TileOptions, View};
use minmaxer::{Failure, report};
use serde_json::{Value as Json, json};

use super::job::Job;
use super::problems::{problem, problems};
use super::{send, send_inputs};

/// A larger map is still drawn, but a browser could not keep up with painting on it.
const MOST_PAINTED_CELLS: usize = 128 * 128;

pub(super) fn paint(job: &Job) -> Result<(), Failure> {
    let mut options = TileOptions::default();
    options.seed = job.request["seed"].as_u64().and_then(|seed| seed.try_into().ok());
    let map = Some(Path::new(job.text("map"))).filter(|map| !map.as_os_str().is_empty());
    let rules = job.workspace.tile_rules(job.text("file"));
    let tiled = rules.as_ref().map_err(Failure::clone).and_then(|rules| rules.apply(map, &options));
    send_inputs(&job.workspace);
    let tiled = tiled?;
    let picture = tiled.svg(if job.request["isometric"] == true { View::Isometric } else { View::Above })?;
    let mut layers = tiled.painted();
    layers.retain(|layer| layer.rows.iter().map(Vec::len).sum::<usize>() <= MOST_PAINTED_CELLS);
    let layer = |layer: &PaintedLayer| json!({ "name": layer.name, "values": layer.values, "rows": layer.rows });
    send(&json!({
        "type": "map",
        "svg": picture.result,
        "layers": layers.iter().map(layer).collect::<Json>(),
        "problems": problems(&[&tiled.warnings[..], &picture.warnings].concat(), &tiled.sources),
    }));
    Ok(())
}

pub(super) fn prove(job: &Job) -> Result<(), Failure> {
    let rules = job.workspace.tile_rules(job.text("file"))?;
    let check = rules.check(&TileOptions::default())?;
    let finding = |(kind, finding): (&str, &Finding)| {
        let map = finding.map.as_ref().map(|map| json!({ "text": map.text, "cell": map.cell, "seed": map.seed }));
        json!({ "kind": kind, "problem": problem(&finding.diagnostic, &check.sources), "map": map })
    };
    let found = check.findings.iter().map(|finding| (finding.kind.name(), finding));
    let undecided = check.undecided.iter().map(|finding| ("undecided", finding));
    // The verdict is the last paragraph of the text, which leads with the findings.
    let text = report::tile_check_text(&check, &check.sources);
    send(&json!({
        "type": "proof",
        "status": check.verdict().status(),
        "summary": text.rsplit("\n\n").next(),
        "findings": found.chain(undecided).map(finding).collect::<Json>(),
    }));
    send(&json!({ "type": "document", "html": rules.sheet()?.result }));
    Ok(())
}
