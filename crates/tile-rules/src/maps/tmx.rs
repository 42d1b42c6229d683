//! Maps painted in Tiled. A tile layer paints the layer of the same name.
//!
//! The first tile of a tileset is the layer's first value, and so on. A value that faces one way counts once: it faces
//! north, and turns as the tile is turned.

use std::io::Read;

use base64::Engine;
use minmaxer_diagnostics::{Diagnostic, listing};
use roxmltree::{Document, Node, ParsingOptions};

use crate::{Painting, RuleSet};

const FLIPPED_ACROSS: u32 = 0x8000_0000;
const FLIPPED_DOWN: u32 = 0x4000_0000;
const AXES_SWAPPED: u32 = 0x2000_0000;
const NUMBER: u32 = 0x0fff_ffff;

/// Left, top, width and height.
type Area = [i64; 4];

/// With a warning for each tile layer that paints nothing.
pub fn read_tmx(set: &RuleSet, name: &str, text: &str) -> Result<(Painting, Vec<Diagnostic>), Box<Diagnostic>> {
    read(set, text).map_err(|why| super::unreadable(name, why))
}

fn read(set: &RuleSet, text: &str) -> Result<(Painting, Vec<Diagnostic>), String> {
    refuse_deep_nesting(text)?;
    // Older versions of Tiled write a DOCTYPE.
    let document = Document::parse_with_options(
        text.trim_start(),
        ParsingOptions { allow_dtd: true, ..ParsingOptions::default() },
    );
    let document = document.map_err(|why| format!("it is not well-formed XML: {why}"))?;
    let map = Some(document.root_element()).filter(|root| root.has_tag_name("map")).ok_or("it is not a Tiled map")?;
    if let Some(other @ ("hexagonal" | "staggered")) = map.attribute("orientation") {
        return Err(format!("it is a {other} map, and rules need a square grid"));
    }
    let firsts: Vec<i64> =
        children(map, "tileset").map(|tileset| number(tileset, "firstgid")).collect::<Result<_, _>>()?;
    let drawn: Vec<Node> = map.descendants().filter(|node| node.has_tag_name("layer")).collect();
    let names: Vec<&str> = set.table().layers.iter().map(|layer| layer.name.as_str()).collect();
    let (mut blocks, mut warnings, mut is_any_used) = (Vec::new(), Vec::new(), false);
    for node in &drawn {
        let own = node.attribute("name").unwrap_or("").trim();
        let layer = names.iter().position(|name| name.to_lowercase() == own.to_lowercase());
        let Some(layer) = layer.or((drawn.len() == 1).then_some(0)) else {
            let warning =
                Diagnostic::unplaced(format!("the map's layer `{own}` is left out: the rules have none of that name"));
            warnings.push(warning.suggest(own, names.clone()).into_warning());
            continue;
        };
        is_any_used = true;
        let data = children(*node, "data").next().ok_or_else(|| format!("its layer `{own}` has no data"))?;
        if map.attribute("infinite") == Some("1") {
            for chunk in children(data, "chunk") {
                let area =
                    [number(chunk, "x")?, number(chunk, "y")?, number(chunk, "width")?, number(chunk, "height")?];
                blocks.push((layer, data, chunk, area));
            }
        } else {
            blocks.push((layer, data, data, [0, 0, number(map, "width")?, number(map, "height")?]));
        }
    }
    if !is_any_used {
        return Err(format!("none of its tile layers is named after a layer of the rules: {}", listing(names)));
    }
    let ends = |axis: usize| {
        let areas = || blocks.iter().map(|block| block.3);
        let first = areas().map(|area| area[axis]).min().unwrap_or(0);
        (first, areas().map(|area| area[axis] + area[axis + 2] - first).max().unwrap_or(0).max(0) as u64)
    };
    let ((left, width), (top, height)) = (ends(0), ends(1));
    let mut painting = super::blank(set, width, height)?;
    for (layer, data, holder, area) in blocks {
        let in_layer = |why: String| format!("in its layer `{}`, {why}", names[layer]);
        for (at, gid) in (0..).zip(gids(data, holder, area).map_err(in_layer)?).filter(|&(_, gid)| gid & NUMBER != 0) {
            let (x, y) = ((area[0] - left + at % area[2]) as u32, (area[1] - top + at / area[2]) as u32);
            let first = firsts.iter().filter(|&&first| first <= i64::from(gid & NUMBER)).max().unwrap_or(&1);
            let tile = i64::from(gid & NUMBER) - first;
            let stray = || {
                in_layer(format!("cell {x},{y} has tile {tile} of its tileset, and the rules have no value for that"))
            };
            painting.set(layer, x, y, value(set, layer, tile as usize, gid).ok_or_else(stray)?);
        }
    }
    Ok((painting, warnings))
}

/// The XML parser recurses, and Tiled nests only as deep as its groups do.
fn refuse_deep_nesting(text: &str) -> Result<(), String> {
    let mut depth = 0_i32;
    for tag in text.split('<').skip(1).map(|rest| rest.split('>').next().unwrap_or("")) {
        depth = (depth
            + if tag.starts_with('/') { -1 } else { i32::from(!tag.starts_with(['?', '!']) && !tag.ends_with('/')) })
        .max(0);
        if depth > 100 {
            return Err("its elements nest more than 100 deep".into());
        }
    }
    Ok(())
}

fn value(set: &RuleSet, layer: usize, tile: usize, gid: u32) -> Option<u16> {
    let names = &set.table().layers[layer].values;
    let faces = |name: &str, side: &str| name.rsplit('.').next() == Some(side);
    let kinds =
        (1..names.len()).filter(|&value| !["east", "south", "west"].iter().any(|side| faces(&names[value], side)));
    let value = if kinds.clone().count() == 1 { 1 } else { kinds.clone().nth(tile)? };
    // Where the top of the tile ends up. The axes are swapped before either flip.
    let side = match (gid & AXES_SWAPPED != 0, gid & FLIPPED_ACROSS != 0, gid & FLIPPED_DOWN != 0) {
        _ if !faces(&names[value], "north") => 0,
        (false, _, false) => 0,
        (true, true, _) => 1,
        (false, _, true) => 2,
        (true, false, _) => 3,
    };
    Some((value + side) as u16)
}

/// `holder` is the data itself, or one of its chunks.
fn gids(data: Node, holder: Node, area: Area) -> Result<Vec<u32>, String> {
    let (count, text) = (
        (area[2].max(0) * area[3].max(0)) as usize,
        holder.children().filter(Node::is_text).filter_map(|node| node.text()).collect::<String>(),
    );
    let parsed = |word: &str| word.trim().parse().map_err(|_| format!("`{}` is not a tile's number", word.trim()));
    let gids: Vec<u32> = match data.attribute("encoding") {
        None => children(holder, "tile")
            .map(|tile| parsed(tile.attribute("gid").unwrap_or("0")))
            .collect::<Result<_, _>>()?,
        Some("csv") => text.trim().trim_end_matches(',').split(',').map(parsed).collect::<Result<_, _>>()?,
        Some("base64") => {
            let packed = base64::engine::general_purpose::STANDARD.decode(text.split_whitespace().collect::<String>());
            let packed = packed.map_err(|_| "the base64 data is damaged")?;
            let damaged = "the compressed data is damaged";
            let reader: Box<dyn Read> = match data.attribute("compression").unwrap_or("") {
                "" => Box::new(&packed[..]),
                "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
                "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
                "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|_| damaged)?),
                other => return Err(format!("the compression `{other}` is not one of Tiled's")),
            };
            let mut bytes = Vec::new();
            reader.take(4 * count as u64 + 4).read_to_end(&mut bytes).map_err(|_| damaged)?;
            bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect()
        }
        Some(other) => return Err(format!("the encoding `{other}` is not one of Tiled's")),
    };
    match gids.len().cmp(&count) {
        std::cmp::Ordering::Equal => Ok(gids),
        std::cmp::Ordering::Less => Err(format!("the data stops after {} of its {count} cells", gids.len())),
        std::cmp::Ordering::Greater => Err(format!("the data goes on past its {count} cells")),
    }
}

fn children<'a, 'b>(node: Node<'a, 'b>, name: &'static str) -> impl Iterator<Item = Node<'a, 'b>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

fn number(node: Node, name: &str) -> Result<i64, String> {
    let number = node.attribute(name).and_then(|text| text.trim().parse::<i32>().ok());
    number.map(i64::from).ok_or_else(|| {
        let line = node.document().text_pos_at(node.range().start).row;
        format!("the `{}` on line {line} has no whole number for `{name}`", node.tag_name().name())
    })
}
