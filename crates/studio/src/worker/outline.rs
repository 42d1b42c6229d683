//! A model's outline as the sliders, the grids and completion take it.

use minmaxer::Value;
use minmaxer::editing::{Outline, OutlinedTable, Setting};
use serde_json::{Value as Json, json};

use super::problems::file_name;

/// Of one table. More would make each keystroke slow.
const MOST_CELLS: usize = 2_000;
const MOST_NAMES: usize = 5_000;

pub(super) fn outline(outline: &Outline, players: usize, fitting: &str) -> Json {
    // The language's own names come last, and must not be the ones that are left out.
    let names = &outline.names[outline.names.len().saturating_sub(MOST_NAMES)..];
    json!({
        "fitting": fitting,
        "players": players,
        "hasChoices": outline.has_choices,
        "hasChecks": outline.has_checks,
        "canVary": outline.can_vary,
        "measures": outline.measures,
        "strategies": outline.strategies,
        "parameters": outline.parameters.iter().map(setting).collect::<Json>(),
        "tables": outline.tables.iter().map(table).collect::<Json>(),
        "names": names,
    })
}

fn table(table: &OutlinedTable) -> Json {
    let shown = table.rows.iter().take(MOST_CELLS / table.columns.len().max(1));
    let rows = shown.map(|(member, cells)| {
        json!({ "title": Value::Member(member.clone()).to_string(), "cells": cells.iter().map(setting).collect::<Json>() })
    });
    json!({
        "name": table.name,
        "file": file_name(&table.file),
        "columns": table.columns,
        "rows": rows.collect::<Json>(),
        "length": table.rows.len(),
    })
}

fn setting(setting: &Setting) -> Json {
    let kind = match setting.value {
        Value::Whole(_) => "whole",
        Value::Real(_) => "real",
        Value::Truth(_) => "truth",
        _ => "member",
    };
    json!({
        "path": setting.path,
        "kind": kind,
        "value": setting.value.key(),
        "written": setting.written,
        "family": setting.family,
        "limits": setting.limits,
    })
}
