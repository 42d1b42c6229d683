//! The `.tiles` language: from text to a set of expanded rules. `docs/tiles.md` describes it.

mod catalog;
mod declarations;
mod expand;
mod keys;
mod parser;
mod passes;
mod picture;
mod tree;
mod words;

use std::collections::HashMap;

use minmaxer_diagnostics::{Diagnostic, FileId, Span};
use minmaxer_tiles::Rules;
use minmaxer_tiles::table::{self, MOST_PLANES, Table};

use crate::{RuleSet, SIDES, Source};
use catalog::Catalog;
use passes::Scope;
use tree::{File, Key};
use words::{Outcome, Word};

const RESERVED_SYMBOLS: &str = "#.?@!";
/// Of each kind. Ports and keys are looked up in lists, which stays quick up to here.
const MOST_DECLARED: usize = 10_000;
const MOST_MISTAKES: usize = 100;

/// `text` has `\n` for every line end, and `name` is what an export calls the set.
pub fn compile(name: &str, file: FileId, text: &str) -> Result<RuleSet, Vec<Diagnostic>> {
    let mut mistakes = Vec::new();
    let tree = parser::parse(file, text, &mut mistakes);
    if mistakes.is_empty() {
        mistakes.extend(check_outline(&tree).err().map(|mistake| *mistake));
    }
    // A line that could not be read declares nothing, and each use of its name would be a false complaint.
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let layers = tree.layers.iter().map(layer).collect();
    let mut compiler = Compiler {
        catalog: Catalog::new(&tree, &mut mistakes),
        table: Table { name: name.into(), edge: tree.edge.unwrap_or_default(), layers, ..Table::default() },
        file: &tree,
        mistakes,
        sources: Vec::new(),
        assumptions: Vec::new(),
        pass_layers: Vec::new(),
        outcomes: HashMap::new(),
        expanded: 0,
        tested_values: 0,
    };
    let scope = Scope { keys: tree.keys.iter().collect(), ..Scope::default() };
    compiler.check_keys(&tree.keys, &scope);
    for pass in 0..tree.passes.len() {
        let expanded = compiler.pass(pass, &scope);
        compiler.note(expanded);
    }
    for assumption in &tree.assumptions {
        let expanded = if compiler.has_given_up() { Ok(()) } else { compiler.assumption(assumption, &scope) };
        compiler.note(expanded);
    }
    compiler.finish(&scope)
}

struct Compiler<'a> {
    file: &'a File<'a>,
    catalog: Catalog,
    table: Table,
    sources: Vec<Source>,
    assumptions: Vec<Span>,
    /// For each pass so far, the layer that it is on.
    pass_layers: Vec<usize>,
    /// Of the latest pass, with their numbers.
    outcomes: HashMap<table::Outcome, u16>,
    expanded: usize,
    tested_values: usize,
    mistakes: Vec<Diagnostic>,
}

impl<'a> Compiler<'a> {
    /// A pass that is copied would give each of its mistakes twice.
    fn note(&mut self, outcome: Outcome<()>) {
        let is_new = |mistake: &Diagnostic| self.mistakes.len() < MOST_MISTAKES && !self.mistakes.contains(mistake);
        let new = outcome.err().map(|mistake| *mistake).filter(is_new);
        self.mistakes.extend(new);
    }

    /// Past the last mistake that is told, each further one would still search all names for a near one.
    fn has_given_up(&self) -> bool {
        self.is_full() || self.mistakes.len() >= MOST_MISTAKES
    }

    fn check_keys(&mut self, keys: &[Key<'a>], scope: &Scope<'a>) {
        let symbols: Vec<Word> = keys.iter().flat_map(|key| key.symbols.clone()).collect();
        self.note(unique(&symbols, "key"));
        for key in keys {
            // A key may name a tile that a copied pass has yet to make, so those are checked where they are used.
            let is_pass = |name: &str| self.file.passes.iter().any(|pass| pass.name.text == name);
            if !self.has_given_up() && !key.conditions.iter().any(|condition| is_pass(condition.subject.text)) {
                let meaning = self.meaning(key, 0, scope);
                self.note(meaning.map(|_| ()));
            }
        }
    }

    fn finish(mut self, scope: &Scope<'a>) -> Result<RuleSet, Vec<Diagnostic>> {
        let has_atlas = self.file.art.as_ref().is_some_and(|art| art.tile_size.is_some());
        if let Some(tile) = self.file.tiles.iter().find(|tile| tile.place.is_some() && !has_atlas) {
            let mistake = tile.name.mistake(format!("`{}` has a place in an atlas, but there is none", tile.name.text));
            self.mistakes.push(mistake.hint("name it and its tile size, as in `art \"tiles.png\" 32`"));
        }
        let symbols = self.symbols(scope);
        if !self.mistakes.is_empty() {
            self.mistakes.sort_by_key(|mistake| mistake.span);
            return Err(self.mistakes);
        }
        let demands = self.demands();
        self.table.tile_names = self.catalog.tiles.iter().map(|tile| tile.name.clone()).collect();
        let rules = Rules::from_table(self.table).map_err(|why| vec![Diagnostic::unplaced(why.to_string())])?;
        Ok(RuleSet {
            ports: self.catalog.ports,
            tiles: self.catalog.tiles,
            terrain: self.file.layers.iter().position(|layer| layer.is_terrain),
            assumptions: self.assumptions,
            art: self.file.art.clone(),
            demands,
            symbols,
            ..RuleSet::bare(rules, self.sources)
        })
    }
}

/// The mistakes that leave nothing else worth checking.
fn check_outline(file: &File) -> Outcome<()> {
    let Some(first) = file.passes.first() else {
        let hint = "a rule is a line such as `rule end:`, with its picture below it";
        return Err(Diagnostic::unplaced("the file has no rules").hint(hint).into());
    };
    if file.layers.is_empty() {
        return Err(first.name.mistake("there is no layer to paint on").hint("declare one, as in `layer road`").into());
    }
    if let Some(second) = file.layers.iter().filter(|layer| layer.is_terrain).nth(1) {
        return Err(second.name.mistake("there can be only one terrain").into());
    }
    let planes: Vec<Word> =
        file.layers.iter().map(|layer| layer.name).chain(file.passes.iter().map(|pass| pass.name)).collect();
    if let Some(extra) = planes.get(MOST_PLANES) {
        return Err(extra.mistake(format!("there may be at most {MOST_PLANES} layers and passes in all")).into());
    }
    let in_passes = file.passes.iter().map(|pass| pass.rules.len().max(pass.keys.len()));
    if in_passes.chain([file.ports.len(), file.tiles.len(), file.keys.len()]).any(|count| count > MOST_DECLARED) {
        let message = format!("there may be at most {MOST_DECLARED} ports, tiles, keys, and rules in a pass");
        return Err(Diagnostic::unplaced(message).into());
    }
    if let Some(name) = planes.iter().find(|name| name.text == "outside") {
        return Err(name.mistake("`outside` means what lies beyond the map").into());
    }
    unique(&planes, "layer or pass")
}

fn unique(names: &[Word], what: &str) -> Outcome<()> {
    let mut seen = HashMap::new();
    for name in names {
        if let Some(earlier) = seen.insert(name.text, name.span) {
            let mistake = name.mistake(format!("there is already a {what} `{}`", name.text));
            return Err(mistake.related(earlier, "declared here").into());
        }
    }
    Ok(())
}

fn layer(layer: &tree::Layer) -> table::Layer {
    let name = |value: &tree::Value| match (value.name.as_str(), value.facing) {
        ("", None) => "set".to_string(),
        ("", Some(side)) => SIDES[side].to_string(),
        (name, None) => name.to_string(),
        (name, Some(side)) => format!("{name}.{}", SIDES[side]),
    };
    table::Layer { name: layer.name.text.into(), values: layer.values.iter().map(name).collect() }
}
