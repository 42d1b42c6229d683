//! What pages are made of. Each part is cut to a bounded size as it is added, and an empty one is left out.

use minmaxer_charts::{Canvas, Chart, Ranking};

use super::label::Label;
use crate::printable::shortened;
use crate::text::layout::{Block, INDENT, JSON_HAS_ALL};
use crate::text::words::counted;

/// Of the page's content, and of a figure that shares it with another.
pub(super) const WIDTH: f64 = 800.0;
pub(super) const HALF_WIDTH: f64 = 388.0;
const MOST_ROWS: usize = 200;
const MOST_COLUMNS: usize = 24;
const MOST_RANKS: usize = 30;
/// A longer table or list is folded away.
pub(super) const MOST_UNFOLDED: usize = 16;
/// In characters.
const LONGEST_CELL: usize = 160;
const LONGEST_TEXT: usize = 1200;

/// In headings, prose, lists and a figure's title, what stands between backticks is a name. All else is only text.
#[derive(Clone, Debug)]
pub(super) enum Part {
    Heading(String),
    Prose(String),
    /// In small print.
    Aside(String),
    List(Vec<String>),
    /// A list in the user's own words.
    Story(Vec<String>),
    /// Short values under their names.
    Facts(Vec<(String, String)>),
    Table(Table),
    Figure(Figure),
    Code(String),
    Verdict(Label, String),
    /// Shown only to a reader who asks.
    Folded(String, Vec<Part>),
}

#[derive(Clone, Debug)]
pub(super) struct Figure {
    pub title: String,
    pub caption: String,
    pub canvas: Canvas,
    /// What stands for it where there are no pictures, if no other part tells the same.
    pub table: Option<Table>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Says what was left out.
    pub footnote: String,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Parts(pub Vec<Part>);

impl Parts {
    /// The heading is left out if nothing goes under it.
    pub fn section(&mut self, heading: &str, fill: impl FnOnce(&mut Parts)) {
        let start = self.0.len();
        fill(self);
        if self.0.len() > start {
            self.0.insert(start, Part::Heading(shortened(heading, LONGEST_CELL)));
        }
    }

    pub fn folded(&mut self, summary: &str, fill: impl FnOnce(&mut Parts)) {
        let mut inner = Parts::default();
        fill(&mut inner);
        self.0.extend((!inner.0.is_empty()).then(|| Part::Folded(shortened(summary, LONGEST_CELL), inner.0)));
    }

    pub fn prose(&mut self, text: &str) {
        self.0.extend((!text.is_empty()).then(|| Part::Prose(shortened(text, LONGEST_TEXT))));
    }

    pub fn aside(&mut self, text: &str) {
        self.0.extend((!text.is_empty()).then(|| Part::Aside(shortened(text, LONGEST_TEXT))));
    }

    /// Says that so many things are not shown, if any.
    pub fn left_out(&mut self, count: usize, noun: &str) {
        self.aside(&left_out(count, noun));
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = String>) {
        let mut items = items.into_iter();
        let kept = Vec::from_iter(items.by_ref().take(MOST_ROWS).map(|item| shortened(&item, LONGEST_TEXT)));
        self.0.extend((!kept.is_empty()).then_some(Part::List(kept)));
        self.left_out(items.count(), "line");
    }

    pub fn table(&mut self, table: Table) {
        self.0.extend((!table.rows.is_empty() && !table.headings.is_empty()).then_some(Part::Table(table)));
    }

    /// A long one is folded under `summary`.
    pub fn table_or_fold(&mut self, summary: &str, table: Table) {
        if table.rows.len() > MOST_UNFOLDED {
            self.folded(summary, |parts| parts.table(table))
        } else {
            self.table(table)
        }
    }

    pub fn figure(&mut self, figure: Figure) {
        self.0.push(Part::Figure(figure));
    }

    /// Sentences that were written for a terminal, with their lines joined again: paragraphs, and lists of entries.
    /// A list's heading becomes a section's.
    pub fn told(&mut self, block: Block) {
        let groups = Vec::from_iter(block.chunk_by(|one, next| one.starts_with(INDENT) == next.starts_with(INDENT)));
        for (place, lines) in groups.iter().enumerate() {
            let text = lines.join(" ");
            match text.strip_suffix(':') {
                _ if text.starts_with(INDENT) => match entries(lines) {
                    all if all.len() <= MOST_UNFOLDED => self.list(all),
                    all => {
                        self.list(all[..MOST_UNFOLDED / 2].iter().cloned());
                        self.folded("The rest", |parts| parts.list(all.into_iter().skip(MOST_UNFOLDED / 2)));
                    }
                },
                Some(heading) if place == 0 && lines.len() == 1 && !heading.contains(". ") => {
                    self.0.push(Part::Heading(heading.into()));
                }
                _ => self.prose(&text),
            }
        }
    }

    /// Such a list, in which backticks are the user's own.
    pub fn story(&mut self, block: &[String]) {
        let lines = Vec::from_iter(entries(block).iter().map(|line| shortened(line, LONGEST_TEXT)));
        match lines.len() {
            0 => {}
            1..=MOST_UNFOLDED => self.0.push(Part::Story(lines)),
            _ => self.0.push(Part::Folded("Step by step".into(), vec![Part::Story(lines)])),
        }
    }
}

/// The indented entries of a block, each on one line.
pub(super) fn entries(lines: &[String]) -> Vec<String> {
    let lines = Vec::from_iter(lines.iter().filter_map(|line| line.strip_prefix(INDENT)));
    let joined = |lines: &[&str]| Vec::from_iter(lines.iter().map(|line| line.trim())).join(" ");
    lines.chunk_by(|_, next| next.starts_with(INDENT)).map(joined).collect()
}

fn left_out(count: usize, noun: &str) -> String {
    if count == 0 { String::new() } else { format!("{} left out; {JSON_HAS_ALL}.", counted(count as u64, noun)) }
}

impl Figure {
    pub fn new(title: &str, chart: &impl Chart, width: f64) -> Figure {
        Figure { title: shortened(title, LONGEST_CELL), caption: String::new(), canvas: chart.draw(width), table: None }
    }

    /// Of the first rows, if they are many. `noun` is what a row is.
    pub fn ranking(title: &str, noun: &str, mut ranking: Ranking, width: f64) -> Figure {
        let rows = ranking.rows.iter().map(|row| vec![row.name.clone(), row.words.clone()]);
        let table = Table::new([noun, &ranking.axis.title], rows);
        let more = ranking.rows.split_off(MOST_RANKS.min(ranking.rows.len())).len();
        Figure::new(title, &ranking, width).or_table(table).captioned(&left_out(more, noun))
    }

    /// Goes before any caption that it has.
    pub fn captioned(self, caption: &str) -> Figure {
        Figure { caption: format!("{} {}", shortened(caption, LONGEST_TEXT), self.caption).trim().into(), ..self }
    }

    pub fn or_table(self, table: Table) -> Figure {
        Figure { table: Some(table).filter(|table| !table.rows.is_empty()), ..self }
    }

    /// A caption that is as true of its table.
    pub fn noted(mut self, note: &str) -> Figure {
        self.table.iter_mut().for_each(|table| table.footnote = format!("{note} {}", table.footnote).trim().into());
        self.captioned(note)
    }

    /// For a figure whose values another part gives.
    pub fn without_table(self) -> Figure {
        Figure { table: None, ..self }
    }

    pub fn is_half(&self) -> bool {
        self.canvas.width <= HALF_WIDTH
    }
}

impl Table {
    /// A column that is empty all the way down is dropped. Of too many rows, the first and the last are kept.
    pub fn new(
        headings: impl IntoIterator<Item = impl AsRef<str>>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Table {
        let headings = Vec::from_iter(headings.into_iter().map(|heading| shortened(heading.as_ref(), LONGEST_CELL)));
        let mut rows = Vec::from_iter(rows);
        let is_used = |column: &usize| rows.iter().any(|row| row.get(*column).is_some_and(|cell| !cell.is_empty()));
        let mut columns = Vec::from_iter((0..headings.len()).filter(is_used));
        let wider = columns.split_off(MOST_COLUMNS.min(columns.len())).len();
        let longer = rows.len().saturating_sub(MOST_ROWS);
        if longer > 0 {
            rows.splice(MOST_ROWS * 3 / 4..rows.len() - MOST_ROWS / 4, [vec!["…".into(); headings.len()]]);
        }
        let cells = |row: &Vec<String>| {
            columns
                .iter()
                .map(|&column| row.get(column).map_or(String::new(), |own| shortened(own, LONGEST_CELL)))
                .collect()
        };
        let footnote = format!("{} {}", left_out(longer, "row"), left_out(wider, "column")).trim().into();
        Table { headings: cells(&headings), rows: rows.iter().map(cells).collect(), footnote }
    }

    /// Such a column is set to the right. The first names the rows.
    pub fn is_figures(&self, column: usize) -> bool {
        let is_figure = |cell: &str| {
            let rest = cell.trim_start_matches("about ").trim_start_matches(['+', '-', '<', '>', '…', '?']);
            rest.is_empty() || rest.starts_with(|letter: char| letter.is_ascii_digit())
        };
        column > 0 && self.rows.iter().all(|row| is_figure(&row[column]))
    }
}
