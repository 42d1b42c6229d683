//! One page with every rule: before and after in each orientation, and then the cases that it covers.

use std::collections::BTreeMap;

use minmaxer_charts::escaped;
use minmaxer_tile_rules::{Form, Prover, RuleSet, maps};
use minmaxer_tiles::table::{Guard, Rule, Test};
use minmaxer_tiles::{Map, Tile};

use crate::cases::{cases, extent};
use crate::{Gallery, Picture, Studio, View, svg};

pub(crate) const SIDE: i32 = 40;
const MOST_CASES_SHOWN: usize = 128;
/// Cells around the one that is written, in the picture of a case.
const CASE_REACH: u32 = 5;
const INKS: [&str; 8] = ["#22262b", "#1f62b0", "#b3261e", "#1b7f3b", "#8a4fc0", "#a15c00", "#00808a", "#c2257a"];

/// A set of rules with its art.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub set: &'a RuleSet,
    pub gallery: &'a Gallery,
    /// For LDtk, the pixels to a cell and to a tile.
    pub pixels: Option<(u32, u32)>,
}

/// The page needs no other file. It ends with the `command` that makes it again.
pub fn sheet(title: &str, command: &str, subjects: &[Subject]) -> String {
    let mut studio = Studio::new(View::Above, SIDE as u32);
    let (mut links, mut body) = (String::new(), String::new());
    for (number, &subject) in subjects.iter().enumerate() {
        let (mut page, mut prover) = (Page { studio: &mut studio, subject, number }, Prover::new(subject.set, None));
        for (index, pass) in subject.set.table().passes.iter().enumerate() {
            let name = escaped(&pass.name);
            links += &format!("<a href=\"#p{number}-{index}\">{name}</a> ");
            body += &format!("<h2 id=\"p{number}-{index}\">{name}</h2>\n{}", page.legend(index));
            for source in (0..subject.set.sources.len()).filter(|&source| subject.set.sources[source].pass == index) {
                body += &page.rule(source, &mut prover);
            }
        }
    }
    let (title, style, definitions) = (escaped(title), include_str!("sheet.css"), studio.definitions());
    let (version, command) = (env!("CARGO_PKG_VERSION"), escaped(command));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{title}</title>\n<style>\n{style}</style>\n\
         <svg width=\"0\" height=\"0\" style=\"position:absolute\">{definitions}</svg>\n<h1>{title}</h1>\n\
         <p class=\"aside\">Each rule is shown in each orientation: what it looks for, and what it places in the outlined \
         cells. A gray cell can be anything; point at any other to read what it asks. Below that are the different \
         results of filling the rule's open cells on its own layer, as all the rules tile them.</p>\n\
         <nav>{links}</nav>\n{body}<p class=\"aside\">Made by Minmaxer {version}. To repeat it: <code>{command}</code></p>\n</html>\n"
    )
}

pub(crate) struct Page<'a> {
    pub studio: &'a mut Studio,
    pub subject: Subject<'a>,
    pub number: usize,
}

impl Page<'_> {
    fn legend(&self, pass: usize) -> String {
        let tests = self.subject.set.table().passes[pass].rules.iter().flat_map(|rule| &rule.tests);
        let planes: std::collections::BTreeSet<usize> = tests.map(|test| test.plane).collect();
        let entry = |&plane: &usize| {
            format!("<b class=\"plane\" style=\"color:{}\">{}</b>", ink(plane), escaped(self.plane_name(plane)))
        };
        format!("<p class=\"aside\">Reads {}</p>\n", planes.iter().map(entry).collect::<Vec<_>>().join(", "))
    }

    fn rule(&mut self, source: usize, prover: &mut Prover) -> String {
        let (set, own) = (self.subject.set, &self.subject.set.sources[source]);
        let rules = &set.table().passes[own.pass].rules;
        let first = &rules[own.forms[0].parts.start];
        let mut remarks: Vec<String> = first.guards.iter().map(|guard| self.guard(guard)).collect();
        remarks.extend(own.forms[0].level.map(|level| format!("at every height; shown for h = {level}")));
        let mut text = format!(
            "<article><h3>{} <small>{}</small></h3>\n<div class=\"row\">\n",
            escaped(&own.name),
            remarks.join("; ")
        );
        for form in own.forms.iter().filter(|form| form.level == own.forms[0].level) {
            text += &self.form(own.pass, form, &rules[form.parts.clone()]);
        }
        text += "</div>\n";
        let Some(cases) = cases(set, prover, source) else {
            return text + "<p class=\"dead\">No map was found on which this rule fires.</p></article>\n";
        };
        let count = cases.maps.len();
        let more = if cases.is_complete { "" } else { " (there are too many fillings to try them all)" };
        let cut =
            if count > MOST_CASES_SHOWN { format!(", of which {MOST_CASES_SHOWN} are shown") } else { String::new() };
        let (open, plural) = (if count <= 24 { " open" } else { "" }, if count == 1 { "" } else { "s" });
        text +=
            &format!("<details{open}><summary>{count} case{plural}{cut}{more}</summary><div class=\"row cases\">\n");
        text.extend(cases.maps.iter().take(MOST_CASES_SHOWN).map(|map| self.case(map, cases.cell)));
        text + "</div></details></article>\n"
    }

    fn form(&mut self, pass: usize, form: &Form, parts: &[Rule]) -> String {
        let (set, written) = (self.subject.set, parts.iter().map(|part| (-part.anchor.0, -part.anchor.1)));
        let [left, top, right, bottom] =
            extent(parts[0].tests.iter().map(|test| (test.dx, test.dy)).chain(written.clone()));
        let corner = |(dx, dy): (i32, i32)| ((dx - left) * SIDE, (dy - top) * SIDE);
        let (mut before, mut blanks, mut names) = (String::new(), String::new(), Vec::new());
        for offset in (top..=bottom).flat_map(|dy| (left..=right).map(move |dx| (dx, dy))) {
            before +=
                &self.cell(corner(offset), parts[0].tests.iter().filter(|test| (test.dx, test.dy) == offset).collect());
            blanks += &square("any", corner(offset));
        }
        let mut after = Picture::default();
        for (part, offset) in parts.iter().zip(written.clone()) {
            let outcomes = || part.choices.iter().filter_map(|&choice| set.table().passes[pass].outcome(choice));
            outcomes()
                .take(1)
                .flat_map(|outcome| &outcome.tiles)
                .for_each(|&tile| self.place(tile, corner(offset), &mut after));
            for outcome in outcomes() {
                let tiles: Vec<String> = outcome.tiles.iter().map(|&tile| set.tile_text(tile)).collect();
                let name = [tiles.join("+"), if outcome.replaces { "erase" } else { "keep" }.into()]
                    [usize::from(tiles.is_empty())]
                .clone();
                names.extend((!names.contains(&name)).then_some(name));
            }
        }
        let marks: String = written.map(|offset| square("written", corner(offset))).collect();
        let (width, height) = corner((right + 1, bottom + 1));
        let opening = format!("<svg width=\"{width}\" height=\"{height}\">");
        let caption = format!(
            "<figcaption style=\"max-width:{}px\">{}: {}</figcaption>",
            2 * width.max(80) + 24,
            form.orientation.in_words(),
            escaped(&names.join(", "))
        );
        format!(
            "<figure><div>{opening}{before}{marks}</svg>→{opening}{blanks}{}{marks}</svg></div>{caption}</figure>\n",
            svg::uses(&after)
        )
    }

    fn place(&mut self, tile: Tile, (x, y): (i32, i32), picture: &mut Picture) {
        let (cell, size) = self.subject.pixels.unwrap_or((1, 1));
        let scaled = |pixels: i64| (pixels * i64::from(SIDE) / i64::from(cell)).clamp(-10_000, 10_000) as i32;
        self.studio.side = scaled(size.into()) as u32;
        let sprite = self.studio.tile(self.subject.set, (self.number, self.subject.gallery), tile);
        self.studio.side = SIDE as u32;
        picture.sprites.push((sprite, x + scaled(tile.offset_x.into()), y + scaled(tile.offset_y.into())));
    }

    fn case(&mut self, map: &Map, cell: (u32, u32)) -> String {
        let (picture, painted, mark) = self.case_picture(map, cell);
        let Picture { width, height, .. } = picture;
        format!("<svg width=\"{width}\" height=\"{height}\">{painted}{}{mark}</svg>\n", svg::uses(&picture))
    }

    /// The tiles around a cell, and as SVG what goes under and over them.
    pub fn case_picture(&mut self, map: &Map, (x, y): (u32, u32)) -> (Picture, String, String) {
        let (left, top) = (x.saturating_sub(CASE_REACH), y.saturating_sub(CASE_REACH));
        let (right, bottom) = ((x + CASE_REACH + 1).min(map.width()), (y + CASE_REACH + 1).min(map.height()));
        let corner = |x: u32, y: u32| ((x - left) as i32 * SIDE, (y - top) as i32 * SIDE);
        let (mut picture, mut painted) = (Picture::default(), String::new());
        if self.subject.pixels.is_none() {
            picture = self.studio.map(self.subject.set, self.subject.gallery, map, [left, top, right, bottom]);
        } else {
            for (x, y) in (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y))) {
                painted += &square(if map.painted(0, x, y) == Some(0) { "clear" } else { "set" }, corner(x, y));
                map.each_tile(x, y, |tile| self.place(tile, corner(x, y), &mut picture));
            }
        }
        let (width, height) = corner(right, bottom);
        (Picture { width: width as u32, height: height as u32, ..picture }, painted, square("written", corner(x, y)))
    }

    fn cell(&self, (x, y): (i32, i32), tests: Vec<&Test>) -> String {
        let class = match tests.iter().all(|test| test.values[0]) {
            _ if tests.is_empty() => return square("any", (x, y)),
            true => "clear",
            false => "set",
        };
        let (mut marks, mut meanings, count) = (String::new(), Vec::new(), tests.len() as i32);
        for (line, test) in (0..).zip(tests) {
            let (mark, meaning) = self.question(test);
            let mark: String = mark.chars().take(7).collect();
            let class = if count > 2 || mark.chars().count() > 3 { " class=\"small\"" } else { "" };
            let (x, y) = (x + SIDE / 2, y + SIDE * (2 * line + 1) / (2 * count));
            marks +=
                &format!("<text x=\"{x}\" y=\"{y}\" fill=\"{}\"{class}>{}</text>", ink(test.plane), escaped(&mark));
            meanings.push(escaped(&format!("{} is {meaning}", self.plane_name(test.plane))));
        }
        format!("<g><title>{}</title>{}{marks}</g>", meanings.join("\n"), square(class, (x, y)))
    }

    /// A short mark for a test, and its meaning in full.
    fn question(&self, test: &Test) -> (String, String) {
        let (set, table) = (self.subject.set, self.subject.set.table());
        let named = |value: usize| match test.plane.checked_sub(table.layers.len()) {
            None if table.layers[test.plane].values[value].is_empty() => None,
            None => Some((maps::symbol(set, test.plane, value as u16), table.layers[test.plane].values[value].clone())),
            Some(pass) => match table.passes[pass].outcome(value as u16).and_then(|outcome| outcome.tiles.first()) {
                Some(&tile) => Some((set.tile_text(tile), set.tile_text(tile))),
                None => Some((".".into(), "empty".into())),
            },
        };
        let those = |passes: bool| -> BTreeMap<_, _> {
            (0..test.values.len() - 1).filter(|&value| test.values[value] == passes).filter_map(named).collect()
        };
        let (passing, failing) = (those(true), those(false));
        let marks = |values: &BTreeMap<String, String>| values.keys().cloned().collect::<String>();
        let mark = match (passing.len(), marks(&failing).as_str()) {
            (0, _) => return ("out".into(), "outside the map".into()),
            (_, "") => return ("in".into(), "on the map".into()),
            (1, _) => marks(&passing),
            (_, ".") => "#".into(),
            (count, others) if failing.len() < count => format!("!{others}"),
            _ => marks(&passing),
        };
        (mark, passing.into_values().collect::<Vec<_>>().join(" or "))
    }

    fn guard(&self, guard: &Guard) -> String {
        match *guard {
            Guard::Chance { below, among, .. } => format!("chance {}%", f64::from(below) * 100.0 / f64::from(among)),
            Guard::Noise { .. } => "in patches of noise".into(),
            Guard::Spaced(spacing) => format!("once in {} columns and {} rows", spacing.every.0, spacing.every.1),
            Guard::Switch(switch) => format!("if {} is on", escaped(&self.subject.set.table().switches[switch].name)),
        }
    }

    fn plane_name(&self, plane: usize) -> &str {
        let table = self.subject.set.table();
        table.layers.get(plane).map_or_else(|| &table.passes[plane - table.layers.len()].name, |layer| &layer.name)
    }
}

fn ink(plane: usize) -> &'static str {
    INKS[plane % INKS.len()]
}

fn square(class: &str, (x, y): (i32, i32)) -> String {
    let inset = i32::from(class == "written");
    let (x, y, side) = (x + inset, y + inset, SIDE - 2 * inset);
    format!("<rect class=\"{class}\" x=\"{x}\" y=\"{y}\" width=\"{side}\" height=\"{side}\"/>")
}
