//! Passes: what their names mean, how one copies another, and which painted cells each must cover.

use std::collections::HashMap;

use minmaxer_tiles::table;

use super::tree::{Key, Pass, Symmetry};
use super::words::{Outcome, Word};
use super::{Compiler, RESERVED_SYMBOLS};
use crate::{Demand, Source};

/// What the words of a picture mean in one pass.
#[derive(Clone, Default)]
pub(super) struct Scope<'a> {
    /// The one that `#` and `.` ask about.
    pub layer: usize,
    pub symmetry: Symmetry,
    /// A later one hides an earlier one.
    pub keys: Vec<&'a Key<'a>>,
    /// Each `like` on the way from the pass that was written to this one.
    pub copies: Vec<Copying<'a>>,
}

#[derive(Clone)]
pub(super) struct Copying<'a> {
    pass: Word<'a>,
    /// New and old.
    names: Vec<(Word<'a>, &'a str)>,
    ports: Vec<(usize, usize)>,
}

impl<'a> Scope<'a> {
    /// With the number of quarter turns that the symbol adds.
    pub fn key(&self, symbol: char) -> Option<(&'a Key<'a>, usize)> {
        let turns = |key: &Key| key.symbols.iter().position(|own| own.text.chars().eq([symbol]));
        self.keys.iter().rev().find_map(|&key| Some((key, turns(key)?)))
    }

    pub fn is_symbol(&self, symbol: char) -> bool {
        RESERVED_SYMBOLS.contains(symbol) || self.key(symbol).is_some()
    }

    /// The layer or pass that stands in for this one.
    pub fn renamed(&self, name: Word<'a>) -> Word<'a> {
        self.copies.iter().fold(name, |name, copy| copy.stand_in(name.text).unwrap_or(name))
    }
}

impl<'a> Copying<'a> {
    fn stand_in(&self, name: &str) -> Option<Word<'a>> {
        self.names.iter().find(|(_, old)| *old == name).map(|&(new, _)| new)
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn pass(&mut self, index: usize, outer: &Scope<'a>) -> Outcome<()> {
        let pass = &self.file.passes[index];
        self.table.passes.push(table::Pass { name: pass.name.text.into(), ..table::Pass::default() });
        self.pass_layers.push(0);
        self.outcomes.clear();
        // The pass that was written out comes first, then each that copies the one before it.
        let mut line = vec![index];
        while let Some(original) = self.file.passes[line[0]].like {
            line.insert(0, self.earlier_pass(original, line[0])?);
        }
        let mut scope = outer.clone();
        let mut scopes = Vec::new();
        for &step in line.iter().rev() {
            scopes.insert(0, scope.clone());
            if let Some(original) = self.file.passes[step].like {
                scope.copies.insert(0, self.copying(step, self.earlier_pass(original, step)?)?);
            }
        }
        let passes: Vec<&Pass> = line.iter().map(|&step| &self.file.passes[step]).collect();
        if let Some((pass, scope)) = passes.iter().zip(&scopes).rfind(|(pass, _)| !pass.over.is_empty()) {
            let over = pass.over.iter().map(|&name| self.earlier_pass(scope.renamed(name), index));
            self.table.passes[index].over = over.collect::<Outcome<_>>()?;
        }
        self.pass_layers[index] =
            match passes.iter().zip(&scopes).rev().find_map(|(pass, scope)| Some(scope.renamed(pass.on?))) {
                Some(name) => self.layer(name)?,
                None => match self.table.passes[index].over.first() {
                    Some(&under) => self.pass_layers[under],
                    None => self.layer(scope.renamed(self.file.layers[0].name))?,
                },
            };
        // A copy's own rules come first, so that they can override what it copies.
        for (step, scope) in scopes.iter_mut().enumerate().rev() {
            scope.layer = self.pass_layers[index];
            scope.symmetry = passes.iter().rev().find_map(|pass| pass.symmetry).unwrap_or_default();
            scope.keys.extend(passes[..=step].iter().flat_map(|pass| &pass.keys));
            self.body(passes[step], index, scope);
        }
        if passes.iter().all(|pass| pass.rules.is_empty()) {
            return Err(pass.name.mistake(format!("the pass `{}` has no rules", pass.name.text)).into());
        }
        Ok(())
    }

    fn body(&mut self, pass: &'a Pass<'a>, index: usize, scope: &Scope<'a>) {
        self.check_keys(&pass.keys, scope);
        let mut names = HashMap::new();
        for (number, rule) in pass.rules.iter().enumerate() {
            if self.has_given_up() {
                return;
            }
            let first = *names.entry(rule.name.text).or_insert(rule.name.span);
            if first != rule.name.span {
                let mistake = rule.name.mistake(format!("this pass already has a rule `{}`", rule.name.text));
                self.note(Err(mistake.related(first, "declared here").into()));
            }
            let rank = self.sources.last().map_or(0, |last| last.rank) + usize::from(rule.is_else || number == 0);
            let (name, span) = (rule.name.text.into(), Some(rule.name.span));
            self.sources.push(Source { name, span, pass: index, rank, ..Source::default() });
            let expanded = self.rule(rule, scope);
            self.note(expanded);
        }
        for assumption in &pass.assumptions {
            let expanded = if self.has_given_up() { Ok(()) } else { self.assumption(assumption, scope) };
            self.note(expanded);
        }
    }

    fn copying(&self, copy: usize, original: usize) -> Outcome<Copying<'a>> {
        let pass = &self.file.passes[copy];
        let mut copying = Copying { pass: pass.name, names: Vec::new(), ports: Vec::new() };
        for &(new, old) in &pass.with {
            let ports = &self.catalog.ports;
            let kinds: [(&str, Vec<&str>); 4] = [
                ("port", ports.iter().map(|port| port.name.as_str()).collect()),
                ("tile", self.catalog.tiles.iter().map(|tile| tile.name.as_str()).collect()),
                ("layer", self.file.layers.iter().map(|layer| layer.name.text).collect()),
                ("pass", self.file.passes.iter().map(|pass| pass.name.text).collect()),
            ];
            let of_old: Vec<_> = kinds.iter().filter(|(_, names)| names.contains(&old.text)).collect();
            let everything: Vec<&str> = kinds.iter().flat_map(|(_, names)| names).copied().collect();
            let first = of_old.first().ok_or_else(|| old.unknown("port, tile, layer or pass", everything))?;
            let kind = of_old.iter().find(|(_, names)| names.contains(&new.text));
            let kind = kind.ok_or_else(|| new.unknown(first.0, first.1.clone()))?.0;
            match self.catalog.port(new.text).zip(self.catalog.port(old.text)).filter(|_| kind == "port") {
                // A port's mirror image and mate go with it, unless they are given stand-ins of their own.
                Some((new, old)) => {
                    copying.ports.insert(0, (new, old));
                    copying.ports.extend([(ports[new].mirror, ports[old].mirror), (ports[new].mate, ports[old].mate)]);
                }
                None => copying.names.push((new, old.text)),
            }
        }
        copying.names.extend(pass.on.map(|new| (new, self.file.layers[self.pass_layers[original]].name.text)));
        Ok(copying)
    }

    pub(super) fn tile(&mut self, name: Word, scope: &Scope) -> Outcome<usize> {
        let mut tile = self.catalog.tile(name.text).ok_or_else(|| self.catalog.unknown_tile(name))?;
        for copy in &scope.copies {
            let named = copy.stand_in(&self.catalog.tiles[tile].name).and_then(|new| self.catalog.tile(new.text));
            tile = named.unwrap_or_else(|| self.catalog.with_ports(tile, copy.pass, &copy.ports));
        }
        Ok(tile)
    }

    pub(super) fn layer(&self, name: Word) -> Outcome<usize> {
        let names = self.file.layers.iter().map(|layer| layer.name.text);
        names.clone().position(|known| known == name.text).ok_or_else(|| name.unknown("layer", names).into())
    }

    fn earlier_pass(&self, name: Word, before: usize) -> Outcome<usize> {
        let names = self.file.passes.iter().map(|pass| pass.name.text);
        match names.clone().position(|known| known == name.text) {
            Some(found) if found < before => Ok(found),
            Some(_) => Err(name.mistake(format!("the pass `{}` must come before this one", name.text)).into()),
            None => Err(name.unknown("pass", names).into()),
        }
    }

    /// A layer is covered by the passes on it, and by those that lie over them.
    pub(super) fn demands(&self) -> Vec<Demand> {
        let demand = |layer: usize| {
            let mut passes: Vec<usize> = Vec::new();
            for (index, pass) in self.table.passes.iter().enumerate() {
                if self.pass_layers[index] == layer || pass.over.iter().any(|under| passes.contains(under)) {
                    passes.push(index);
                }
            }
            let span = Some(self.file.passes[*passes.first()?].name.span);
            (!self.file.layers[layer].is_terrain).then_some(Demand { layer, passes, span })
        };
        (0..self.file.layers.len()).filter_map(demand).collect()
    }
}
