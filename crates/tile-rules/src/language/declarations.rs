//! The lines that declare layers, ports, tiles and art.

use super::tree::{Layer, Port, Tile, Value};
use super::words::{Outcome, Statement, Word};
use crate::{Art, Look, Orientation, SIDES};

const MOST_VALUES: i32 = 255;
const PORT_LOOKS: [(&str, Look); 8] = [
    ("road", Look::Road),
    ("lane", Look::Lane),
    ("median", Look::Median),
    ("rail", Look::Rail),
    ("subway", Look::Subway),
    ("pipe", Look::Pipe),
    ("wire", Look::Wire),
    ("hidden", Look::Hidden),
];
const TILE_LOOKS: [(&str, Look); 8] = [
    ("patch", Look::Patch),
    ("water", Look::Water),
    ("tree", Look::Tree),
    ("house", Look::House),
    ("tower", Look::Tower),
    ("sign", Look::Sign),
    ("span", Look::Span),
    ("hidden", Look::Hidden),
];
const SYMMETRIES: [(&str, Orientation); 7] = [
    ("none", Orientation::UPRIGHT),
    ("left_right", Orientation { flipped: true, turns: 0 }),
    ("top_bottom", Orientation { flipped: true, turns: 2 }),
    ("rising_diagonal", Orientation { flipped: true, turns: 1 }),
    ("falling_diagonal", Orientation { flipped: true, turns: 3 }),
    ("half_turn", Orientation { flipped: false, turns: 2 }),
    ("quarter_turn", Orientation { flipped: false, turns: 1 }),
];
const TILE_OPTIONS: [&str; 3] = ["symmetry", "at", "look"];

pub(super) fn layer<'a>(words: &mut Statement<'a>, is_terrain: bool) -> Outcome<Layer<'a>> {
    let name = words.name("a layer")?;
    let plain = |name: &str| Value { name: name.into(), facing: None };
    let mut layer = Layer { name, is_terrain, values: vec![plain("empty")], is_numbered: false };
    let add = |layer: &mut Layer, name: &str, faces: bool| match faces {
        true => layer.values.extend((0..4).map(|side| Value { facing: Some(side), ..plain(name) })),
        false => layer.values.push(plain(name)),
    };
    if !words.eat(":") {
        add(&mut layer, "", words.eat("facing"));
    } else if words.peek().is_some_and(|next| next.contains("..")) {
        let range = words.word("a range")?;
        let (first, last) = range.split_once("..").unwrap_or((range, range));
        first.number("the first number", 0..=1)?;
        layer.values = (0..=last.number("the last number", 1..=MOST_VALUES)?).map(|n| plain(&n.to_string())).collect();
        layer.is_numbered = true;
    } else {
        while layer.values.len() == 1 || words.eat(",") {
            let value = words.name("a value")?;
            if SIDES.contains(&value.text) {
                let hint = format!("for values that turn with the rules, write `layer {} facing`", name.text);
                return Err(value.mistake(format!("`{}` is a direction", value.text)).hint(hint).into());
            }
            if layer.values.iter().any(|known| known.name == value.text) {
                return Err(value.mistake(format!("this layer already has the value `{}`", value.text)).into());
            }
            add(&mut layer, value.text, words.eat("facing"));
            if layer.values.len() > MOST_VALUES as usize + 1 {
                return Err(value.mistake(format!("a layer may have at most {MOST_VALUES} values")).into());
            }
        }
    }
    if is_terrain && !layer.is_numbered {
        return Err(name.mistake("terrain needs its range of heights").hint("as in `terrain height: 0..3`").into());
    }
    Ok(layer)
}

pub(super) fn port<'a>(words: &mut Statement<'a>) -> Outcome<Port<'a>> {
    let name = words.name("a port")?;
    if TILE_OPTIONS.contains(&name.text) {
        return Err(name.mistake(format!("`{}` means something else on a `tile` line", name.text)).into());
    }
    let mut port = Port { name, mirror: None, mate: None, is_draped: false, slants: false, look: None, color: None };
    while let Some(word) = words.next() {
        match word.text {
            "," => {}
            "mirror" => port.mirror = Some(words.name("a port")?),
            "mates" => port.mate = Some(words.name("a port")?),
            "draped" => port.is_draped = true,
            "slants" if port.mirror.is_none() => {
                let hint = "as in `port left mirror right slants`";
                return Err(word.mistake("a port that slants needs a mirror image first").hint(hint).into());
            }
            "slants" => port.slants = true,
            "look" => port.look = Some(words.word("a look")?.one_of("look for a port called", &PORT_LOOKS)?),
            "color" | "colour" => port.color = Some(color(words)?.1),
            _ => return Err(word.unknown("option", ["mirror", "mates", "draped", "slants", "look", "color"]).into()),
        }
    }
    Ok(port)
}

pub(super) fn tile<'a>(words: &mut Statement<'a>) -> Outcome<Tile<'a>> {
    let name = words.name("a tile")?;
    if ["keep", "erase"].contains(&name.text) {
        return Err(name.mistake(format!("`{}` has a fixed meaning after `->`", name.text)).into());
    }
    let mut tile = Tile { name, sides: Vec::new(), symmetry: None, place: None, look: None };
    let is_plain = |words: &mut Statement| words.peek().is_some_and(|next| !TILE_OPTIONS.contains(&next));
    while is_plain(words) {
        tile.sides.extend(words.next().filter(|word| ![",", ":"].contains(&word.text)));
    }
    if let (false, Some(first), Some(last)) = (tile.sides.len() == 4, tile.sides.first(), tile.sides.last()) {
        let sides = Word { text: first.text, span: first.span.to(last.span) };
        let mistake = sides.mistake(format!("a tile has four sides, and this gives {}", tile.sides.len()));
        let mistake = mistake.hint("give a port or `-` for north, east, south and west, as in `tile bend s s - -`");
        return Err(mistake.suggest(tile.sides.get(4).unwrap_or(first).text, TILE_OPTIONS).into());
    }
    while let Some(word) = words.next() {
        match word.text {
            "at" => {
                let column = words.word("a column")?.number("a column", 0..=9_999)?;
                words.expect(",", "at 3,0")?;
                tile.place = Some((column as u32, words.word("a row")?.number("a row", 0..=9_999)? as u32));
            }
            "look" => tile.look = Some(words.word("a look")?.one_of("look for a tile called", &TILE_LOOKS)?),
            "symmetry" => {
                let mut named = Vec::new();
                while named.is_empty() || words.eat(",") {
                    named.push(words.word("a symmetry")?.one_of("symmetry", &SYMMETRIES)?);
                }
                tile.symmetry = Some((word, named));
            }
            _ => return Err(word.unknown("option", TILE_OPTIONS).into()),
        }
    }
    Ok(tile)
}

pub(super) fn art(words: &mut Statement) -> Outcome<Art> {
    let path = words.quoted("a folder or an atlas")?;
    let size = words.next().map(|size| size.number("the side of a tile, in pixels,", 1..=1024)).transpose()?;
    if size.is_none() && path.text.to_lowercase().ends_with(".png") {
        let hint = format!("as in `art \"{}\" 32`", path.text);
        return Err(path.mistake("an atlas needs the side of a tile, in pixels").hint(hint).into());
    }
    Ok(Art { path: path.text.into(), tile_size: size.map(|size| size as u32), span: path.span })
}

/// As written, and as red, green and blue.
pub(super) fn color<'a>(words: &mut Statement<'a>) -> Outcome<(Word<'a>, [u8; 3])> {
    let color = words.quoted("a color")?;
    let digits = color.text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
    let mistake = || color.mistake("a color is `#` and six hexadecimal digits").hint("as in `\"#3080ff\"`");
    let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).ok_or_else(mistake)?;
    let [_, red, green, blue] = number.to_be_bytes();
    Ok((color, [red, green, blue]))
}
