//! A page as one picture. It leaves out what the HTML page folds away, and ends early rather than grow too tall.

use minmaxer_charts::{Anchor, Canvas, Font, Ink, Paint};

use super::{RECORD_HEADING, REPEAT_NAME, spans, unmarked};
use crate::page::Page;
use crate::page::label::Label;
use crate::page::parts::{Figure, HALF_WIDTH, Part, Table, WIDTH};
use crate::printable::printable;
use crate::text::words::counted;

const MARGIN: f64 = 32.0;
/// No further part is begun below this.
const MOST_HEIGHT: f64 = 3600.0;
const MOST_LINES: usize = 24;
const BODY: Font = Font { size: 14.5, ..Font::LABEL };
const BOLD: Font = Font { is_bold: true, ..BODY };
const SMALL: Font = Font { size: 12.5, ..Font::TICK };
const MONO: Font = Font { size: 12.5, is_mono: true, ..Font::LABEL };
const SEE_THE_PAGE: &str = "The HTML page has more.";

pub(in crate::page) fn poster(page: &Page) -> Canvas {
    let mut sheet = Sheet(Canvas::new(WIDTH, 0.0));
    sheet.lines(0.0, &format!("{}  ·  {}", page.question, page.subject), Font { size: 13.5, ..SMALL });
    sheet.skip(4.0);
    let size = if page.headline.chars().count() > 110 { 19.0 } else { 24.0 };
    sheet.lines(0.0, &quoted(&page.headline), Font { size, ..BOLD });
    sheet.labelled(page.label, page.label.meaning, Font { size: 13.5, ..SMALL });
    page.remarks.iter().for_each(|remark| sheet.part(&Part::Prose(remark.clone())));

    let is_half = |part: &Part| matches!(part, Part::Figure(figure) if figure.is_half());
    let shown = Vec::from_iter(page.parts.0.iter().filter(|part| !matches!(part, Part::Folded(..))));
    let rows = shown.chunk_by(|one, next| is_half(one) && is_half(next)).flat_map(|halves| halves.chunks(2));
    let mut rows = rows.peekable();
    while let Some(row) = rows.next() {
        match row {
            _ if sheet.0.height > MOST_HEIGHT => {
                sheet.part(&Part::Aside(SEE_THE_PAGE.into()));
                break;
            }
            [Part::Heading(_)] if matches!(rows.peek(), None | Some([Part::Heading(_)])) => {}
            [Part::Figure(one), Part::Figure(other)] => sheet.figures(&[one, other]),
            parts => parts.iter().for_each(|part| sheet.part(part)),
        }
    }
    sheet.record(page);
    let mut poster = Canvas::new(WIDTH + 2.0 * MARGIN, sheet.0.height + 2.0 * MARGIN);
    poster.place(&sheet.0, (MARGIN, MARGIN));
    poster
}

/// A picture has one face to a line, so names stand in quotes.
fn quoted(text: &str) -> String {
    spans(text).into_iter().map(|(span, is_name)| if is_name { format!("‘{span}’") } else { span.into() }).collect()
}

/// A canvas that is filled from the top down. Its height is how far that has come.
struct Sheet(Canvas);

impl Sheet {
    fn skip(&mut self, height: f64) {
        self.0.height += height;
    }

    /// Takes room for a line, and gives its middle.
    fn next(&mut self, height: f64) -> f64 {
        self.skip(height);
        self.0.height - height / 2.0
    }

    fn lines(&mut self, left: f64, text: &str, font: Font) {
        let mut lines = font.wrapped(&printable(text), self.0.width - left);
        if lines.len() > MOST_LINES {
            lines.splice(MOST_LINES.., ["…".into()]);
        }
        for line in lines {
            let y = self.next((1.42 * font.size).round());
            self.0.text((left, y), &line, font);
        }
    }

    fn labelled(&mut self, label: Label, text: &str, font: Font) {
        let own = Font { size: 12.5, ..BOLD.inked(Ink::Paper).at(Anchor::Middle) };
        let (width, y) = (own.width(label.name) + 22.0, self.next(38.0));
        self.0.rectangle((0.0, y - 11.0), (width, y + 11.0), 11.0, Paint::fill(label.tone.ink()));
        self.0.text((width / 2.0, y), label.name, own);
        self.0.label((width + 10.0, y), text, font, WIDTH - width - 10.0);
    }

    fn part(&mut self, part: &Part) {
        self.skip(6.0);
        match part {
            Part::Heading(text) => {
                let y = self.next(30.0);
                self.0.line(&[(0.0, y), (WIDTH, y)], Paint::stroke(Ink::Grid, 1.0));
                self.lines(0.0, &unmarked(text), Font { size: 17.0, ..BOLD });
            }
            Part::Prose(text) => self.lines(0.0, &quoted(text), BODY),
            Part::Aside(text) => self.lines(0.0, &quoted(text), SMALL),
            Part::List(items) => self.list(&Vec::from_iter(items.iter().map(|item| quoted(item)))),
            Part::Story(items) => self.list(items),
            Part::Facts(facts) => self.facts(facts),
            Part::Table(table) => self.table(table),
            Part::Figure(figure) => self.figures(&[figure]),
            Part::Code(text) => text.lines().take(MOST_LINES).for_each(|line| self.lines(0.0, line, MONO)),
            Part::Verdict(label, name) => {
                self.skip(8.0);
                self.labelled(*label, name, BOLD);
            }
            Part::Folded(..) => {}
        }
    }

    fn list(&mut self, items: &[String]) {
        let start = self.0.height;
        for (place, item) in items.iter().enumerate() {
            if self.0.height - start > 600.0 {
                return self.more(items.len() - place, "line");
            }
            self.0.circle((6.0, self.0.height + 11.0), 2.2, Paint::fill(Ink::Rule));
            self.lines(18.0, item, BODY);
            self.skip(2.0);
        }
    }

    fn more(&mut self, count: usize, noun: &str) {
        if count > 0 {
            self.lines(0.0, &format!("{} left out. {SEE_THE_PAGE}", counted(count as u64, noun)), SMALL);
        }
    }

    fn facts(&mut self, facts: &[(String, String)]) {
        let (large, mut x) = (Font { size: 18.0, ..BOLD }, f64::INFINITY);
        for (name, value) in facts {
            let width = SMALL.width(name).max(large.width(value)).clamp(90.0, WIDTH - 28.0);
            if x + width + 28.0 > WIDTH {
                x = 0.0;
                self.skip(68.0);
            }
            let top = self.0.height - 63.0;
            self.0.rectangle((x, top), (x + width + 28.0, top + 58.0), 8.0, Paint::fill(Ink::Panel));
            self.0.label((x + 14.0, top + 17.0), name, SMALL, width);
            self.0.label((x + 14.0, top + 39.0), value, large, width);
            x += width + 38.0;
        }
    }

    /// Side by side.
    fn figures(&mut self, figures: &[&Figure]) {
        let top = self.0.height + 8.0;
        for (place, figure) in figures.iter().enumerate() {
            let mut own = Sheet(Canvas::new(figure.canvas.width, 0.0));
            own.lines(0.0, &unmarked(&figure.title), BOLD);
            own.0.place(&figure.canvas, (0.0, own.0.height + 5.0));
            own.skip(figure.canvas.height + 8.0);
            own.lines(0.0, &unmarked(&figure.caption), SMALL);
            self.0.place(&own.0, (place as f64 * (WIDTH - HALF_WIDTH), top));
            self.0.height = self.0.height.max(top + own.0.height + 6.0);
        }
    }

    fn table(&mut self, table: &Table) {
        const GAP: f64 = 20.0;
        let (rows, head) = (&table.rows[..MOST_LINES.min(table.rows.len())], Font { is_bold: true, ..SMALL });
        let natural = |column: usize| {
            rows.iter().map(|row| Font::LABEL.width(&row[column])).fold(head.width(&table.headings[column]), f64::max)
        };
        let natural = Vec::from_iter((0..table.headings.len()).map(natural));
        // The widest columns give way first, and then the last ones go.
        let total = |most: f64| natural.iter().map(|width| width.min(most) + GAP).sum::<f64>() - GAP;
        let most =
            (10..=80).rev().map(|tens| f64::from(tens) * 10.0).find(|&most| total(most) <= WIDTH).unwrap_or(100.0);
        let (mut columns, mut x) = (Vec::new(), 0.0);
        for (column, width) in natural.iter().map(|width| width.min(most)).enumerate() {
            if x + width > WIDTH {
                break;
            }
            columns.push(if table.is_figures(column) {
                (x + width, Anchor::End, width)
            } else {
                (x, Anchor::Start, width)
            });
            x += width + GAP;
        }
        for (place, cells) in [&table.headings].into_iter().chain(rows).enumerate() {
            let (font, ink) = if place == 0 { (head, Ink::Rule) } else { (Font::LABEL, Ink::Grid) };
            let y = self.next(26.0);
            for (cell, &(at, anchor, width)) in cells.iter().zip(&columns) {
                self.0.label((at, y), cell, font.at(anchor), width);
            }
            self.0.line(&[(0.0, y + 13.0), (x - GAP, y + 13.0)], Paint::stroke(ink, 1.0));
        }
        self.skip(6.0);
        self.more(table.rows.len() - rows.len(), "row");
        self.more(table.headings.len() - columns.len(), "column");
        self.lines(0.0, &unmarked(&table.footnote), SMALL);
    }

    fn record(&mut self, page: &Page) {
        self.part(&Part::Heading(RECORD_HEADING.into()));
        self.skip(4.0);
        let (command, plain) = (page.command(), Font { size: 13.0, ..BODY });
        let lines = page.record.iter().map(|(name, value)| (*name, value.as_str(), plain));
        let caveat = page.caveat().map(|caveat| ("", caveat, SMALL));
        for (name, value, font) in lines.chain([(REPEAT_NAME, command.as_str(), MONO)]).chain(caveat) {
            self.0.text((0.0, self.0.height + 9.0), name, SMALL);
            self.lines(96.0, value, font);
            self.skip(2.0);
        }
    }
}
