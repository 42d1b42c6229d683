//! The ports and tiles of a file, with their names looked up and their symmetries worked out.

use std::collections::HashMap;

use minmaxer_diagnostics::Diagnostic;
use minmaxer_tiles::Tile;

use super::tree::{self, File};
use super::words::{Outcome, Word};
use crate::{Look, Orientation, Port, TileKind};

/// Of a port, and of a tile's lift.
const MOST_HEIGHT: i32 = 15;

#[derive(Default)]
pub(super) struct Catalog {
    pub ports: Vec<Port>,
    pub tiles: Vec<TileKind>,
    ids: HashMap<String, usize>,
}

impl Catalog {
    pub fn new(file: &File, mistakes: &mut Vec<Diagnostic>) -> Catalog {
        let mut catalog = Catalog::default();
        mistakes.extend(file.ports.iter().filter_map(|port| catalog.add_port(port).err()).map(|mistake| *mistake));
        mistakes.extend(file.ports.iter().find_map(|port| catalog.check_port(port.name).err()).map(|mistake| *mistake));
        mistakes.extend(file.tiles.iter().filter_map(|tile| catalog.add_tile(tile).err()).map(|mistake| *mistake));
        catalog
    }

    pub fn port(&self, name: &str) -> Option<usize> {
        self.ports.iter().position(|port| port.name == name)
    }

    pub fn tile(&self, name: &str) -> Option<usize> {
        self.ids.get(name).copied()
    }

    fn push_tile(&mut self, kind: TileKind) -> usize {
        self.ids.insert(kind.name.clone(), self.tiles.len());
        self.tiles.push(kind);
        self.tiles.len() - 1
    }

    pub fn unknown_tile(&self, name: Word) -> Diagnostic {
        let mistake = name.mistake(format!("there is no tile `{}`", name.text));
        let mistake = mistake.hint(format!("declare it with its ports, as in `tile {} s - s -`", name.text));
        mistake.suggest(name.text, self.tiles.iter().map(|tile| tile.name.as_str()))
    }

    /// A port may stand in several lines, such as one for its mirror image and one for its mate.
    fn add_port(&mut self, line: &tree::Port) -> Outcome<()> {
        let mut named = |name: Word| {
            let own = self.port(name.text).unwrap_or(self.ports.len());
            if own == self.ports.len() {
                let (name, look) = (name.text.into(), Look::Road);
                self.ports.push(Port { name, mirror: own, mate: own, is_draped: false, look, color: None, slant: 0 });
            }
            let port = &mut self.ports[own];
            port.is_draped |= line.is_draped;
            (port.look, port.color) = (line.look.unwrap_or(port.look), line.color.or(port.color));
            own
        };
        let (own, mirror, mate) = (named(line.name), line.mirror.map(&mut named), line.mate.map(&mut named));
        let mut pair = |other: usize, what: &str, field: fn(&mut Port) -> &mut usize| {
            for (one, other) in [(own, other), (other, own)] {
                let known = std::mem::replace(field(&mut self.ports[one]), other);
                if known != one && known != other {
                    let (one, known) = (&self.ports[one].name, &self.ports[known].name);
                    return Err(Box::new(line.name.mistake(format!("`{one}` already has the {what} `{known}`"))));
                }
            }
            Ok(())
        };
        mirror.map_or(Ok(()), |other| pair(other, "mirror image", |port| &mut port.mirror))?;
        mate.map_or(Ok(()), |other| pair(other, "mate", |port| &mut port.mate))?;
        if let Some(mirror) = mirror.filter(|_| line.slants) {
            (self.ports[own].slant, self.ports[mirror].slant) = (-1, 1);
        }
        Ok(())
    }

    /// Two tiles that meet must still meet when both are flipped.
    fn check_port(&self, name: Word) -> Outcome<()> {
        let Some(port) = self.port(name.text).map(|port| &self.ports[port]) else { return Ok(()) };
        let (mirror, mate) = (&self.ports[port.mirror], &self.ports[port.mate]);
        if mirror.mate != mate.mirror {
            let (flipped, other) = (&mirror.name, &self.ports[mate.mirror].name);
            let message = format!(
                "`{}` meets `{}`, but flipped they are `{flipped}` and `{other}`, which do not meet",
                port.name, mate.name
            );
            return Err(name.mistake(message).hint("give each of the four its mirror image and its mate").into());
        }
        if port.is_draped != mate.is_draped {
            return Err(name
                .mistake(format!("only one of `{}` and its mate `{}` is draped", port.name, mate.name))
                .into());
        }
        Ok(())
    }

    fn add_tile(&mut self, line: &tree::Tile) -> Outcome<()> {
        if let Some(earlier) = self.tile(line.name.text) {
            let mistake = line.name.mistake(format!("there is already a tile `{}`", line.name.text));
            return Err(mistake.related(self.tiles[earlier].span, "declared here").into());
        }
        let (name, span, symmetry) = (line.name.text.into(), line.name.span, vec![Orientation::UPRIGHT]);
        let mut kind = TileKind { name, span, sides: Default::default(), symmetry, place: line.place, look: line.look };
        let finished = self.finish(&mut kind, line);
        // A tile with a mistake is still known, so that its uses raise no more.
        self.push_tile(kind);
        finished
    }

    fn finish(&self, kind: &mut TileKind, line: &tree::Tile) -> Outcome<()> {
        for (side, word) in line.sides.iter().enumerate().filter(|(_, word)| word.text != "-") {
            for part in word.split('+') {
                let (name, height) = with_height(part)?;
                let unknown = || {
                    let mistake = name.mistake(format!("there is no port `{}`", name.text));
                    let mistake = mistake.hint(format!("declare it with `port {}`, or write `-` for none", name.text));
                    mistake.suggest(name.text, self.ports.iter().map(|port| port.name.as_str()))
                };
                kind.sides[side].push((self.port(name.text).ok_or_else(unknown)?, height));
            }
        }
        let Some((word, named)) = &line.symmetry else {
            kind.symmetry = Orientation::all().filter(|&each| self.keeps_ports(kind, each)).collect();
            return Ok(());
        };
        if !named.iter().all(|&each| self.keeps_ports(kind, each)) {
            let mistake = word.mistake(format!("the ports of `{}` do not have this symmetry", kind.name));
            return Err(mistake.hint("leave `symmetry` out if the art is as symmetric as its ports").into());
        }
        while let Some(new) = (kind.symmetry.iter().flat_map(|&known| named.iter().map(move |each| each.after(known))))
            .find(|product| !kind.symmetry.contains(product))
        {
            kind.symmetry.push(new);
        }
        Ok(())
    }

    fn keeps_ports(&self, kind: &TileKind, orientation: Orientation) -> bool {
        let ports = |orientation, side| kind.ports_when(orientation, side, &self.ports);
        (0..4).all(|side| ports(orientation, side) == ports(Orientation::UPRIGHT, side))
    }

    /// The tile with other ports. A tile that is already declared under the new name is taken as it is.
    pub fn with_ports(&mut self, tile: usize, name: Word, replaced: &[(usize, usize)]) -> usize {
        let mut kind = self.tiles[tile].clone();
        for (port, _) in kind.sides.iter_mut().flatten() {
            *port = replaced.iter().find(|(_, old)| old == port).map_or(*port, |&(new, _)| new);
        }
        if kind.sides == self.tiles[tile].sides {
            return tile;
        }
        (kind.name, kind.span, kind.place) = (format!("{}_{}", name.text, kind.name), name.span, None);
        kind.symmetry = kind.symmetry.iter().copied().filter(|&each| self.keeps_ports(&kind, each)).collect();
        self.tile(&kind.name).unwrap_or_else(|| self.push_tile(kind))
    }

    pub fn oriented(&self, tile: Tile, orientation: Orientation) -> Tile {
        self.tiles[tile.id as usize].oriented(tile, orientation)
    }
}

/// Splits `name@2`.
pub(super) fn with_height(word: Word) -> Outcome<(Word, i32)> {
    match word.split_once("@") {
        Some((name, height)) => Ok((name, height.number("a height", -MOST_HEIGHT..=MOST_HEIGHT)?)),
        None => Ok((word, 0)),
    }
}

/// Splits `name.flip.90`. The orientation is `None` if only the name is written.
pub(super) fn with_orientation(word: Word) -> Outcome<(Word, Option<Orientation>)> {
    let Some((name, suffix)) = word.split_once(".") else { return Ok((word, None)) };
    let written = format!(".{}", suffix.text);
    let found = Orientation::all().find(|each| each.suffix() == written.strip_suffix(".0").unwrap_or(&written));
    let mistake = || {
        let hint =
            "write `.90`, `.180` or `.270` for a clockwise turn, with `.flip` before it to flip left and right first";
        suffix.mistake(format!("`{written}` is not a way to lay a tile down")).hint(hint)
    };
    Ok((name, Some(found.ok_or_else(mistake)?)))
}
