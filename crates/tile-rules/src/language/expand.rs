//! Writes a rule or an assumption out in each of its orientations, and drops the duplicates.

use std::collections::{BTreeMap, HashSet};

use minmaxer_tiles::Tile;
use minmaxer_tiles::table::{self, Guard, MOST_TESTED_VALUES, Outcome as Placed, Test};

use super::Compiler;
use super::catalog::{with_height, with_orientation};
use super::keys::Question;
use super::passes::Scope;
use super::picture::{self, Cells, Shape};
use super::tree::{Assumption, Rule};
use super::words::{Outcome, Word};
use crate::{Form, Orientation};

const MOST_VARIANTS: i32 = 1_000;
const MOST_EXPANDED: usize = 50_000;

type Pattern = Vec<((i32, i32), Question)>;
/// For each cell that is written, its variants.
type Results = Vec<((i32, i32), Vec<Placed>)>;

impl<'a> Compiler<'a> {
    /// Adds the rule's forms to the last pass of the table, under the last source.
    pub(super) fn rule(&mut self, rule: &Rule<'a>, scope: &Scope<'a>) -> Outcome<()> {
        let (pass, source) = (self.table.passes.len() - 1, self.sources.len() - 1);
        let picture = picture::cut(rule.name, &rule.rows, Shape::Rule, |symbol| scope.is_symbol(symbol))?;
        let pattern = self.pattern(&picture.pattern, scope, self.table.plane_of(pass))?;
        let results = self.results(rule.name, &picture.result, scope)?;
        let salt = salt(&format!("{} {}", self.table.passes[pass].name, rule.name.text));
        let chance = rule.chance.map(|below| Guard::Chance { salt: salt.rotate_left(13), below, among: 10_000 });
        let mut seen = HashSet::new();
        for level in self.levels(&pattern) {
            for orientation in rule.symmetry.unwrap_or(scope.symmetry).orientations() {
                let Some(tests) = self.tests(&pattern, orientation, level) else { continue };
                let mut parts: Vec<((i32, i32), Vec<u16>)> = Vec::new();
                for (place, variants) in &results {
                    let choices = variants.iter().map(|variant| self.outcome(variant, orientation));
                    parts.push((orientation.offset(*place), choices.collect()));
                }
                parts.sort_by_key(|&((x, y), _)| (y, x));
                let (anchor_x, anchor_y) = parts[0].0;
                let shape: Vec<_> =
                    parts.iter().map(|((x, y), choices)| (x - anchor_x, y - anchor_y, choices.clone())).collect();
                if !seen.insert((seen_from(&tests, parts[0].0), shape)) {
                    continue;
                }
                self.spend(rule.name, &tests, parts.len())?;
                let rules = &mut self.table.passes[pass].rules;
                self.sources[source].forms.push(Form {
                    orientation,
                    level,
                    parts: rules.len()..rules.len() + parts.len(),
                });
                rules.extend(parts.into_iter().map(|((x, y), choices)| table::Rule {
                    source: source as u32,
                    tests: seen_from(&tests, (x, y)),
                    guards: chance.iter().cloned().collect(),
                    anchor: (anchor_x - x, anchor_y - y),
                    salt,
                    choices,
                    joins: false,
                }));
            }
        }
        if seen.is_empty() { Err(impossible(rule.name)) } else { Ok(()) }
    }

    pub(super) fn assumption(&mut self, assumption: &Assumption<'a>, scope: &Scope<'a>) -> Outcome<()> {
        let layer = assumption.on.map_or(Ok(scope.layer), |name| self.layer(scope.renamed(name)))?;
        let (scope, layers) = (Scope { layer, ..scope.clone() }, self.file.layers.len());
        let (mut name, mut promised) = (assumption.name.text.to_string(), Pattern::new());
        let pattern = if let Some((width, height)) = assumption.block {
            name = format!("{name} of {}", self.table.layers[layer].name);
            (0..width * height).map(|at| ((at % width, at / width), Question::is_set(layer))).collect()
        } else {
            let shape = if assumption.forbids { Shape::Pattern } else { Shape::Implication };
            let picture = picture::cut(assumption.name, &assumption.rows, shape, |symbol| scope.is_symbol(symbol))?;
            promised = self.pattern(&picture.result, &scope, layers)?;
            self.pattern(&picture.pattern, &scope, layers)?
        };
        let name = if assumption.forbids { format!("no {name}") } else { name };
        // An implication rules out its first picture together with each way in which the second can fail.
        let failures = promised.iter().map(|(place, question)| vec![(*place, question.negated())]);
        let failures: Vec<Pattern> = if assumption.forbids { vec![Vec::new()] } else { failures.collect() };
        // It is tried around each cell of the map, so it is held by a cell that cannot be outside, if it has one.
        let is_inside = |(_, question): &&((i32, i32), Question)| {
            self.passing(question, Orientation::UPRIGHT, 1).last() == Some(&false) && !question.uses_level()
        };
        let anchor = pattern.iter().find(is_inside).or(pattern.first()).map_or((0, 0), |&(place, _)| place);
        let mut seen = HashSet::new();
        for failure in failures {
            let whole = [&pattern[..], &failure].concat();
            for level in self.levels(&whole) {
                for orientation in assumption.symmetry.unwrap_or(scope.symmetry).orientations() {
                    let Some(tests) = self.tests(&whole, orientation, level) else { continue };
                    let tests = seen_from(&tests, orientation.offset(anchor));
                    if tests.is_empty() {
                        return Err(assumption.name.mistake("this rules out every map").into());
                    }
                    if seen.insert(tests.clone()) {
                        self.spend(assumption.name, &tests, 1)?;
                        self.table.assumptions.push(table::Assumption { name: name.clone(), tests });
                        self.assumptions.push(assumption.name.span);
                    }
                }
            }
        }
        if seen.is_empty() {
            Err(assumption.name.mistake("this holds on every map, so it assumes nothing").into())
        } else {
            Ok(())
        }
    }

    /// Only the planes before `readable` may be asked about.
    fn pattern(&mut self, cells: &Cells<'a>, scope: &Scope<'a>, readable: usize) -> Outcome<Pattern> {
        let mut pattern = Pattern::new();
        for &(place, cell) in cells {
            for question in self.cell(cell, scope)? {
                if question.plane >= readable {
                    let pass = self.file.passes[question.plane - self.file.layers.len()].name.text;
                    let mistake =
                        cell.mistake(format!("`{}` reads the tiles of `{pass}`, which are not placed yet", cell.text));
                    return Err(mistake
                        .hint("a rule can read earlier passes, and an assumption only what is painted")
                        .into());
                }
                pattern.push((place, question));
            }
        }
        Ok(pattern)
    }

    fn results(&mut self, name: Word, cells: &Cells<'a>, scope: &Scope<'a>) -> Outcome<Results> {
        let mut results = Results::new();
        for &(place, cell) in cells.iter().filter(|(_, cell)| cell.text != "_") {
            let mut variants = Vec::new();
            for variant in cell.split('|') {
                let (weight, variant) = match variant.split_once("*") {
                    Some((weight, variant)) => (weight.number("a weight", 1..=MOST_VARIANTS)?, variant),
                    None => (1, variant),
                };
                variants.extend(std::iter::repeat_n(self.placed(variant, scope)?, weight as usize));
                if variants.len() > MOST_VARIANTS as usize {
                    return Err(cell
                        .mistake(format!("the weights of the variants add to more than {MOST_VARIANTS}"))
                        .into());
                }
            }
            if variants.len() > 1 && results.iter().any(|(_, other)| ![1, variants.len()].contains(&other.len())) {
                let hint = "the cells of a piece pick together: all the first variant, or all the second";
                return Err(cell
                    .mistake("the cells of this piece have different numbers of variants")
                    .hint(hint)
                    .into());
            }
            results.push((place, variants));
        }
        let idle =
            || name.mistake(format!("`{}` writes no cell", name.text)).hint("to leave a cell alone, write `keep`");
        if results.is_empty() { Err(idle().into()) } else { Ok(results) }
    }

    fn placed(&mut self, word: Word<'a>, scope: &Scope<'a>) -> Outcome<Placed> {
        let is_over = self.table.passes.last().is_some_and(|pass| !pass.over.is_empty());
        let mut placed = Placed { replaces: is_over && !word.text.starts_with('+'), ..Placed::default() };
        match word.text {
            "keep" => placed.replaces = false,
            "erase" if !is_over => {
                let hint = "name the passes to erase from, as in `pass holes over roads`";
                return Err(word
                    .mistake("this pass lies over no other, so there is nothing to erase")
                    .hint(hint)
                    .into());
            }
            "erase" => {}
            _ => {
                for part in word.part(word.text.strip_prefix('+').unwrap_or(word.text)).split('+') {
                    let (part, lift) = with_height(part)?;
                    let (name, orientation) = with_orientation(part)?;
                    if name.text.is_empty() {
                        return Err(word
                            .mistake("a tile's name is missing here")
                            .hint("write `a|b` or `a+b` with no spaces")
                            .into());
                    }
                    let mut tile = Tile::new(self.tile(name, scope)? as u32);
                    tile.lift = lift as i8;
                    placed.tiles.push(self.catalog.oriented(tile, orientation.unwrap_or_default()));
                }
            }
        }
        Ok(placed)
    }

    /// The number of this outcome in the last pass, once it is turned.
    fn outcome(&mut self, placed: &Placed, orientation: Orientation) -> u16 {
        let tiles = placed.tiles.iter().map(|&tile| self.catalog.oriented(tile, orientation)).collect();
        let last = self.table.passes.len() - 1;
        let outcomes = &mut self.table.passes[last].outcomes;
        *self.outcomes.entry(Placed { tiles, ..placed.clone() }).or_insert_with_key(|new| {
            outcomes.push(new.clone());
            outcomes.len() as u16
        })
    }

    /// The numbers that `h` can stand for.
    fn levels(&self, pattern: &Pattern) -> Vec<Option<i32>> {
        let relative = pattern.iter().filter(|(_, question)| question.uses_level());
        match relative.map(|(_, question)| self.table.value_count(question.plane) as i32).max() {
            Some(count) => (0..count).map(Some).collect(),
            None => vec![None],
        }
    }

    /// `None` if no map can match.
    fn tests(&self, pattern: &Pattern, orientation: Orientation, level: Option<i32>) -> Option<Vec<Test>> {
        let mut merged: BTreeMap<_, Vec<bool>> = BTreeMap::new();
        for (place, question) in pattern {
            let ((dx, dy), passing) =
                (orientation.offset(*place), self.passing(question, orientation, level.unwrap_or(0)));
            let values = merged.entry((dy, dx, question.plane)).or_insert_with(|| passing.clone());
            values.iter_mut().zip(passing).for_each(|(value, passes)| *value &= passes);
        }
        // What an earlier pass can place is the prover's to say, so only painted layers make a pattern impossible.
        let is_possible = merged.iter().all(|(key, values)| key.2 >= self.file.layers.len() || values.contains(&true));
        let tests = merged.into_iter().filter(|(_, values)| values.contains(&false));
        is_possible.then(|| tests.map(|((dy, dx, plane), values)| Test { dy, dx, plane, values }).collect())
    }

    fn spend(&mut self, name: Word, tests: &[Test], rules: usize) -> Outcome<()> {
        self.expanded += rules;
        self.tested_values += rules * tests.iter().map(|test| test.values.len()).sum::<usize>();
        if self.is_full() {
            let limits =
                format!("the limits are {MOST_EXPANDED} patterns, and {MOST_TESTED_VALUES} values over their cells");
            return Err(name.mistake("with this, the rules expand to more than can be run").note(limits).into());
        }
        Ok(())
    }

    pub(super) fn is_full(&self) -> bool {
        self.expanded > MOST_EXPANDED || self.tested_values > MOST_TESTED_VALUES
    }
}

fn seen_from(tests: &[Test], (x, y): (i32, i32)) -> Vec<Test> {
    tests.iter().map(|test| Test { dx: test.dx - x, dy: test.dy - y, ..test.clone() }).collect()
}

/// FNV-1a of the names, so that adding or moving other rules leaves a rule's variants where they were.
fn salt(names: &str) -> i32 {
    names.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)) as i32
}

fn impossible(name: Word) -> Box<minmaxer_diagnostics::Diagnostic> {
    let mistake = name.mistake(format!("a cell of `{}` asks for things that cannot hold together", name.text));
    mistake.hint("symbols with no space between them must all hold for one cell").into()
}
