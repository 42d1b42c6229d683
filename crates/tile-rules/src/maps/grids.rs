//! Maps as text or CSV: grids of symbols, laid over one another. A line such as `rail:` starts a grid for that layer.

use std::collections::HashMap;
use std::ops::Range;

use minmaxer_diagnostics::{Diagnostic, FileId, Span, listing};

use super::symbols::{known, meaning, symbol};
use crate::{Painting, RuleSet};

type Read<T> = Result<T, Box<Diagnostic>>;

#[derive(Default)]
struct Grid<'a> {
    layer: Option<usize>,
    rows: Vec<&'a str>,
}

struct Reader<'a> {
    set: &'a RuleSet,
    name: &'a str,
    file: FileId,
    text: &'a str,
}

/// Cells are single characters, or words if any row has a space or a comma in it. Every grid must have the same size.
pub fn read_text(set: &RuleSet, name: &str, file: FileId, text: &str) -> Read<Painting> {
    let reader = Reader { set, name, file, text };
    let is_gap = |letter: char| letter.is_whitespace() || letter == ',';
    let grids = reader.grids(|line| line)?;
    let spaced: Vec<bool> = grids.iter().map(|grid| grid.rows.iter().any(|row| row.contains(is_gap))).collect();
    let cells = |grid: usize, row: &str| -> Vec<String> {
        match spaced[grid] {
            true => row.split(is_gap).filter(|cell| !cell.is_empty()).map(String::from).collect(),
            false => row.chars().map(String::from).collect(),
        }
    };
    let width = |grid: usize, row: &str| match spaced[grid] {
        true => row.split(is_gap).filter(|cell| !cell.is_empty()).count(),
        false => row.chars().count(),
    };
    let size = grids.first().map_or((0, 0), |first| (width(0, first.rows[0]), first.rows.len()));
    for (number, grid) in grids.iter().enumerate() {
        if let Some(row) = grid.rows.iter().find(|row| width(number, row) != size.0) {
            let message = format!("this row has a length of {}, and the first of {}", width(number, row), size.0);
            let mistake =
                Diagnostic::mistake(reader.span(row), message).related(reader.span(grids[0].rows[0]), "the first row");
            return Err(mistake.hint("write `.` for an empty cell, and start a comment with `//`").into());
        }
        if grid.rows.len() != size.1 {
            let message = format!("this grid has {} rows, and the first has {}", grid.rows.len(), size.1);
            return Err(Diagnostic::mistake(reader.span(grid.rows[0]), message).into());
        }
    }
    reader.paint(&grids, size, cells)
}

/// A spreadsheet may drop blank cells at the ends, or add more. So the map ends at the last column and the last row in
/// which any grid has something written.
pub fn read_csv(set: &RuleSet, name: &str, file: FileId, text: &str) -> Read<Painting> {
    let reader = Reader { set, name, file, text };
    let is_key = |mark: char| set.symbols.iter().any(|key| key.text.starts_with(mark));
    let marks = [',', ';', '\t', '|'].into_iter().filter(|&mark| mark != '|' || !is_key(mark));
    let mark = marks.rev().max_by_key(|&mark| text.matches(mark).count()).unwrap_or(',');
    let mut grids = reader.grids(|line| line.trim_end_matches(mark).trim_matches(['"', ' ', mark]))?;
    grids.iter_mut().for_each(|grid| grid.rows.retain(|row| !row.trim_matches('"').starts_with("sep=")));
    let cells = |_, row: &str| -> Vec<String> {
        let mut records =
            csv::ReaderBuilder::new().has_headers(false).delimiter(mark as u8).from_reader(row.as_bytes());
        let record = records.records().next().and_then(Result::ok).unwrap_or_default();
        record.iter().map(|cell| cell.trim().trim_matches('"').into()).collect()
    };
    // Tabs at the start of a row are empty cells here, so the rows get back what trimming took.
    for row in grids.iter_mut().flat_map(|grid| &mut grid.rows) {
        let Range { start, end } = reader.span(row).range();
        let start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        *row = without_blank_end(&text[start..end], mark);
    }
    for grid in &mut grids {
        grid.rows.truncate(grid.rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
    }
    let width = grids.iter().flat_map(|grid| &grid.rows).map(|row| row.matches(mark).count() + 1).max();
    reader.paint(&grids, (width.unwrap_or(0), grids.iter().map(|grid| grid.rows.len()).max().unwrap_or(0)), cells)
}

fn without_blank_end(mut row: &str, mark: char) -> &str {
    while !row.is_empty() {
        let (before, last) = row.rsplit_once(mark).unwrap_or((&row[..0], row));
        let unquoted = last.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        if !unquoted.unwrap_or(last).trim().is_empty() {
            break;
        }
        row = before;
    }
    row
}

impl<'a> Reader<'a> {
    /// `bare` takes from a line what its format puts around a lone word.
    fn grids(&self, bare: impl Fn(&'a str) -> &'a str) -> Read<Vec<Grid<'a>>> {
        let layers = &self.set.table().layers;
        let mut grids = vec![Grid::default()];
        for whole in self.text.split('\n') {
            let line = whole.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
            // A row of tabs is a row of empty cells only where tabs part the cells.
            let is_blank =
                line.is_empty() && (whole.is_empty() || bare(whole).len() == whole.len() || !whole.contains('\t'));
            if is_blank || bare(line).starts_with("//") {
                continue;
            }
            let Some(heading) = bare(line).strip_suffix(':').map(str::trim) else {
                let last = grids.len() - 1;
                grids[last].rows.push(line);
                continue;
            };
            let names = || layers.iter().map(|layer| layer.name.as_str());
            let Some(layer) = names().position(|name| name == heading) else {
                let mistake = Diagnostic::mistake(self.span(heading), format!("the rules have no layer `{heading}`"));
                return Err(mistake.hint(format!("they have {}", listing(names()))).suggest(heading, names()).into());
            };
            grids.push(Grid { layer: Some(layer), rows: Vec::new() });
        }
        grids.retain(|grid| !grid.rows.is_empty());
        Ok(grids)
    }

    fn paint(
        &self,
        grids: &[Grid],
        size: (usize, usize),
        cells: impl Fn(usize, &str) -> Vec<String>,
    ) -> Read<Painting> {
        let blank = super::blank(self.set, size.0 as u64, size.1 as u64);
        let mut painting = blank.map_err(|why| super::unreadable(self.name, why))?;
        for (number, grid) in grids.iter().enumerate() {
            let mut meanings = HashMap::new();
            for (y, row) in (0..).zip(&grid.rows) {
                for (x, cell) in (0..).zip(cells(number, row)) {
                    if !meanings.contains_key(&cell) {
                        let paints =
                            meaning(self.set, grid.layer, &cell).ok_or_else(|| self.unknown(grid, row, &cell))?;
                        meanings.insert(cell.clone(), paints);
                    }
                    for &(layer, value) in &meanings[&cell] {
                        if ![0, value].contains(&painting.get(layer, x, y)) {
                            let name = &self.set.table().layers[layer].name;
                            let message = format!("an earlier grid gives cell {x},{y} another value of `{name}`");
                            return Err(Diagnostic::mistake(self.span(row), message).into());
                        }
                        painting.set(layer, x, y, value);
                    }
                }
            }
        }
        Ok(painting)
    }

    fn unknown(&self, grid: &Grid, row: &str, cell: &str) -> Diagnostic {
        let place = row.find(cell).map_or(row, |at| &row[at..at + cell.len()]);
        let of_layer =
            grid.layer.map_or(String::new(), |layer| format!(" for `{}`", self.set.table().layers[layer].name));
        let mistake = Diagnostic::mistake(self.span(place), format!("`{cell}` has no meaning in a map{of_layer}"));
        mistake.hint(format!("cells can be {}", listing(known(self.set, grid.layer))))
    }

    /// `part` must be a slice of the text.
    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr() as usize - self.text.as_ptr() as usize;
        Span::new(self.file, start..start + part.len())
    }
}

/// A grid for each layer that has anything on it. `read_text` reads it back.
pub fn write_text(set: &RuleSet, painting: &Painting) -> String {
    let is_used = |&layer: &usize| painting.layer(layer).iter().any(|&value| value != 0);
    let used: Vec<usize> = (0..painting.layer_count()).filter(is_used).collect();
    let mut text = String::new();
    for layer in if used.is_empty() { vec![0] } else { used } {
        let cells: Vec<String> = painting.layer(layer).iter().map(|&value| symbol(set, layer, value)).collect();
        let longest = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(1);
        // Without the comma, a lone word would be read as a row of letters.
        let end = if painting.width == 1 && longest > 1 { ",\n" } else { "\n" };
        text += &format!("{}:\n", set.table().layers[layer].name);
        for row in cells.chunks(painting.width as usize) {
            text += row.iter().map(|cell| format!("{cell:longest$} ")).collect::<String>().trim_end();
            text += end;
        }
    }
    text
}
