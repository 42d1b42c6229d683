//! The pages of the `tiles` commands.

use minmaxer_answers::tiles::{Finding, FindingMap, TileCheck, TileVerdict, Tiling};
use minmaxer_answers::{Setup, Sources, build};
use minmaxer_charts::{Axis, Board, BoardCell, Canvas, Fill, Rank, Ranking, Shading, Unit};

use super::values::drawn_board;
use super::{gathered, listed};
use crate::page::Page;
use crate::page::label::{Label, Tone};
use crate::page::parts::{Figure, HALF_WIDTH, Part, Parts, Table, WIDTH};
use crate::printable::shortened;
use crate::text::words::{counted, grouped};
use crate::tiles::{noun, ruled_out, tally, tile_counts};

const MOST_FINDINGS: usize = 20;
const MOST_LAYERS: usize = 6;
const MOST_RULES: usize = 200;
/// In bytes. A larger picture would make the page too large to send.
const LARGEST_PICTURE: usize = 6_000_000;

/// One rule on the sheet.
#[derive(Clone, Debug, Default)]
#[expect(clippy::exhaustive_structs, reason = "hidden, and so no promise")]
pub struct RulePicture {
    pub pass: String,
    pub name: String,
    pub orientations: usize,
    /// How many different results it was seen to give. 0 if it never fires.
    pub cases: usize,
    /// The first few of those, side by side.
    pub png: Vec<u8>,
}

/// With no settings and no seed.
fn framed(command: &str, question: &'static str, rules: &str, label: Label, sentences: Vec<String>) -> Page {
    let mut page =
        Page::new(command, question, &build!(Setup { model: rules.into(), ..Setup::default() }), label, sentences);
    page.record.retain(|(name, _)| !["Settings", "Seed"].contains(name));
    page.record[0].0 = "Rules";
    page.repeat.words.truncate(3);
    page
}

/// The answer of `tiles check`.
pub fn tile_check_page(check: &TileCheck, sources: &Sources) -> Page {
    let (label, headline) = match check.verdict() {
        TileVerdict::Proven => (
            Label::new("Proven", "on maps of any size and with any seed, for what was looked for", Tone::Good),
            format!(
                "No map{} shows a fault.",
                if check.assumptions.is_empty() { "" } else { " that keeps the assumptions" }
            ),
        ),
        TileVerdict::Undecided => (Label::of("undecided"), "Nothing was found, but the rules are not proven.".into()),
        TileVerdict::Failed => (Label::of("failed"), format!("These rules have {}.", listed(tally(check)))),
    };
    let sentences = [headline].into_iter().chain(check.remarks.iter().take(MOST_FINDINGS).cloned()).collect();
    let mut page = framed("tiles check", "Do these rules get any map wrong?", &check.name, label, sentences);
    let facts = [("rules", check.rules), ("with their orientations", check.forms), ("findings", check.findings.len())];
    let undecided = Some(("undecided", check.undecided.len())).filter(|own| own.1 > 0);
    let fact = |(name, count): (&str, usize)| (name.into(), grouped(count as u64));
    page.parts.0.push(Part::Facts(facts.into_iter().chain(undecided).map(fact).collect()));
    page.parts.section("Findings", |parts| {
        let found = check.findings.iter().map(|own| (Label::new(noun(own.kind), "", Tone::Bad), own));
        let all = Vec::from_iter(found.chain(check.undecided.iter().map(|own| (Label::of("undecided"), own))));
        all.iter().take(MOST_FINDINGS).for_each(|(label, finding)| add_finding(parts, *label, finding, sources));
        parts.left_out(all.len().saturating_sub(MOST_FINDINGS), "finding");
    });
    let clear = ruled_out(check).map(|kind| format!("No {}", noun(kind)));
    page.parts.section("Ruled out on maps of any size", |parts| parts.list(clear));
    let assumptions = Vec::from_iter(check.assumptions.iter().map(|name| format!("`{name}`")));
    page.parts.section("Assuming", |parts| parts.prose(&assumptions.join(", ")));
    page
}

fn add_finding(parts: &mut Parts, label: Label, finding: &Finding, sources: &Sources) {
    let said = &finding.diagnostic;
    let place = said.span.map(|span| format!("{}, line {}", sources.file(span.file).name, sources.line(span)));
    parts.0.push(Part::Verdict(label, shortened(&place.unwrap_or_default(), 160)));
    parts.prose(&format!("{}.", super::capitalized(&said.message)));
    parts.list(said.notes.iter().chain(&said.hint).cloned());
    finding.map.iter().for_each(|map| add_map(parts, map));
}

/// What is painted on each layer, with the cell to look at ringed.
fn add_map(parts: &mut Parts, map: &FindingMap) {
    let lines = Vec::from_iter(map.text.lines());
    for grid in lines.chunks(map.height as usize + 1).take(MOST_LAYERS) {
        let marks = (0..).zip(&grid[1..]).flat_map(|(y, row)| {
            (0..).zip(row.trim_end_matches(',').split_whitespace()).map(move |(x, mark)| (x, y, mark))
        });
        let marks: Vec<(u32, u32, &str)> = marks.collect();
        let kinds = gathered(marks.iter().filter(|own| own.2 != ".").map(|own| (own.2, ())));
        let cell = |&(x, y, mark): &(u32, u32, &str)| {
            let fill = kinds.iter().position(|kind| kind.0 == mark).map_or(Fill::Empty, Fill::Kind);
            let words = Vec::from_iter((fill != Fill::Empty).then(|| mark.to_string()));
            BoardCell {
                x: x.into(),
                y: y.into(),
                fill,
                words,
                tip: format!("{x},{y}: {mark}"),
                is_ringed: (x, y) == map.cell,
            }
        };
        let board = Board { is_hex: false, cells: marks.iter().map(cell).collect(), shading: Shading::default() };
        parts.figure(drawn_board(&format!("`{}`", grid[0].trim_end_matches(':')), &board, 2));
    }
    let seed = map.seed.map(|seed| format!(", with seed {seed}"));
    let switches = map.switches.iter().map(|switch| format!(", with the group `{switch}` on"));
    let terms = String::from_iter(seed.into_iter().chain(switches));
    parts.aside(&format!("A map that shows it, at the cell {},{}{terms}.", map.cell.0, map.cell.1));
    parts.folded("That map as text, for `tiles apply`", |parts| parts.0.push(Part::Code(map.text.trim_end().into())));
}

/// The answer of `tiles apply`, with its picture as PNG if there is one. An LDtk project has no `map`.
pub fn tiling_page(rules: &str, map: Option<&str>, tiling: &Tiling, png: Option<Vec<u8>>) -> Page {
    let (heading, mut counts) = tile_counts(tiling);
    let label = Label::new("One map", "it says nothing of how the rules treat others", Tone::Plain);
    let mut page = framed("tiles apply", "Which tiles go on this map?", rules, label, vec![heading + "."]);
    page.repeat.words.extend(map.map(String::from));
    page.record.splice(1..1, map.map(|map| ("Map", map.into())));
    if let Tiling::Map(map) = tiling {
        page.note("Seed", map.seed.to_string());
        page.repeat.words.extend(["--seed".into(), map.seed.to_string()]);
    }
    match png.map(|png| picture("", png, WIDTH)) {
        Some(Some(figure)) => page.parts.figure(figure),
        Some(None) => page.parts.aside("The picture is too large for this page. `--out FILE.png` saves it."),
        None => {}
    }
    counts.sort_by_key(|own| std::cmp::Reverse(own.1));
    let rank = |(name, count): (String, usize)| Rank {
        name,
        value: count as f64,
        words: grouped(count as u64),
        ..Rank::default()
    };
    let (axis, noun) = (Axis::new("tiles", Unit::Whole).with_zero(), if map.is_some() { "name" } else { "layer" });
    if !counts.is_empty() {
        let ranking = Ranking { axis, rows: counts.into_iter().map(rank).collect(), reference: None };
        page.parts.figure(Figure::ranking("How many of each", noun, ranking, WIDTH));
    }
    page
}

fn picture(title: &str, png: Vec<u8>, width: f64) -> Option<Figure> {
    let canvas = Canvas::of_png(Some(png).filter(|png| png.len() <= LARGEST_PICTURE)?, width)?;
    Some(Figure { title: shortened(title, 160), caption: String::new(), canvas, table: None })
}

/// The answer of `tiles sheet`, in brief. Its full HTML page is made with the rules' own art.
pub fn rules_page(rules: &str, pictures: &[RulePicture]) -> Page {
    let forms = grouped(pictures.iter().map(|rule| rule.orientations as u64).sum());
    let headline = format!("{}, {forms} with their orientations.", counted(pictures.len() as u64, "rule"));
    let label = Label::new("Examples", "a few cases of each rule, which prove nothing", Tone::Plain);
    let mut page = framed("tiles sheet", "What does each rule look like?", rules, label, vec![headline]);
    let shown = &pictures[..MOST_RULES.min(pictures.len())];
    for pass in shown.chunk_by(|one, next| one.pass == next.pass) {
        page.parts.section(&format!("`{}`", pass[0].pass), |parts| {
            for rule in pass {
                let [forms, cases] =
                    [(rule.orientations, "orientation"), (rule.cases, "case")].map(|own| counted(own.0 as u64, own.1));
                let figure = picture(&format!("`{}`", rule.name), rule.png.clone(), HALF_WIDTH);
                parts.0.extend(figure.map(|figure| Part::Figure(figure.captioned(&format!("{forms}, {cases}.")))));
            }
            let dead =
                Vec::from_iter(pass.iter().filter(|rule| rule.cases == 0).map(|rule| format!("`{}`", rule.name)));
            parts.prose(&if dead.is_empty() {
                String::new()
            } else {
                format!("No map was found on which these fire: {}.", dead.join(", "))
            });
            let rows =
                pass.iter().map(|rule| vec![rule.name.clone(), rule.orientations.to_string(), rule.cases.to_string()]);
            parts.folded("Its rules", |parts| parts.table(Table::new(["rule", "orientations", "cases"], rows)));
        });
    }
    page.parts.aside(&if shown.len() < pictures.len() {
        "`--out FILE.html` has every rule.".into()
    } else {
        String::new()
    });
    page
}
