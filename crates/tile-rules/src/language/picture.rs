//! Cuts the rows of a rule or an assumption into the picture before the arrow and the one after it.

use super::words::{Outcome, Word};

/// Cells to a side.
pub(super) const LARGEST: i32 = 9;

pub(super) type Cells<'a> = Vec<((i32, i32), Word<'a>)>;

#[derive(Default)]
pub(super) struct Picture<'a> {
    pub pattern: Cells<'a>,
    pub result: Cells<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// With one tile or a picture of tiles after the arrow.
    Rule,
    /// With a second pattern after the arrow.
    Implication,
    /// With no arrow.
    Pattern,
}

/// `is_symbol` tells a cell from the words of a comment, since `#` may start either.
pub(super) fn cut<'a>(
    name: Word<'a>,
    rows: &[Word<'a>],
    shape: Shape,
    is_symbol: impl Fn(char) -> bool,
) -> Outcome<Picture<'a>> {
    let is_prose = |word: &Word| {
        word.text.chars().filter(|letter| letter.is_alphabetic()).count() >= 3 && !word.text.chars().all(&is_symbol)
    };
    let starts_comment = |words: &[Word], reach: usize| {
        words[0].text.starts_with('#') && words.iter().take(reach).take_while(|word| !is_arrow(word)).any(is_prose)
    };
    let mut rows: Vec<Vec<Word>> = rows.iter().map(|row| row.words()).collect();
    let arrow_of = |row: &Vec<Word<'a>>| row.iter().position(is_arrow).map(|column| (column, row[column]));
    let arrow = rows.iter().filter(|row| !starts_comment(row, usize::MAX)).find_map(arrow_of);
    let is_piece = shape == Shape::Rule
        && !rows.iter().any(|row| row.iter().take(arrow.map_or(0, |arrow| arrow.0)).any(is_target));
    let reach = arrow.filter(|_| is_piece).map_or(usize::MAX, |(width, _)| width);
    rows.retain(|row| !starts_comment(row, reach) || (!is_piece && trails_comment(row, is_prose)));
    let Some(first) = rows.first() else {
        let hint = "draw it on the lines below, indented further than this one";
        return Err(name.mistake(format!("`{}` has no picture", name.text)).hint(hint).into());
    };
    let width = match (arrow, shape) {
        (None, Shape::Pattern) => (1..first.len()).find(|&at| starts_comment(&first[at..], 2)).unwrap_or(first.len()),
        (Some((_, arrow)), Shape::Pattern) => {
            let hint = "without `no`, it says that wherever the left picture is found, so is the right one";
            return Err(arrow.mistake("`assume no` has one picture, and no arrow").hint(hint).into());
        }
        (None, Shape::Rule) => {
            let hint = "after one row, write `->` and a tile, with spaces around the arrow";
            return Err(name.mistake(format!("`{}` does not say what to place", name.text)).hint(hint).into());
        }
        (None, Shape::Implication) => {
            let hint = format!("to rule the picture out, write `assume no {}`", name.text);
            return Err(name.mistake(format!("`{}` has no `->` and second picture", name.text)).hint(hint).into());
        }
        (Some((0, arrow)), _) => return Err(arrow.mistake("the arrow must follow a row of the picture").into()),
        (Some((width, _)), _) => width,
    };
    if width.max(rows.len()) > LARGEST as usize {
        return Err(name.mistake(format!("a picture may have at most {LARGEST} rows and {LARGEST} columns")).into());
    }
    let mut picture = Picture::default();
    for (y, row) in (0..).zip(&rows) {
        let has_arrow = row.get(width).is_some_and(is_arrow);
        let after = if is_piece || shape == Shape::Implication { width } else { usize::from(has_arrow) };
        let cells: Vec<Word> =
            [&row[..width.min(row.len())], row.get(width + usize::from(has_arrow)..).unwrap_or(&[])].concat();
        let rest = cells.get(width + after..).unwrap_or(&[]);
        let ends = rest.is_empty() || starts_comment(rest, usize::MAX);
        if cells.len() < width + after || !ends || cells[..width + after].iter().any(is_arrow) {
            return Err(ragged(row, width, after, is_piece).into());
        }
        let placed = |cells: &[Word<'a>]| (0..).zip(cells).map(|(x, &cell)| ((x, y), cell)).collect::<Vec<_>>();
        picture.pattern.extend(placed(&cells[..width]));
        picture.result.extend(placed(&cells[width..width + after]));
    }
    if shape == Shape::Rule && !is_piece {
        let targets: Cells = picture.pattern.iter().copied().filter(|(_, cell)| is_target(cell)).collect();
        let hint = "to write several cells, leave out `@` and draw a second picture of tiles after the arrow";
        if let Some((_, second)) = targets.get(1).or(picture.result.get(1)) {
            return Err(second.mistake("a rule with `@` writes one cell").hint(hint).into());
        }
        picture.result.iter_mut().zip(targets).for_each(|(result, target)| result.0 = target.0);
    }
    let target = picture.pattern.iter().chain(&picture.result).find(|(_, cell)| is_target(cell));
    if let Some((_, cell)) = target.filter(|_| shape != Shape::Rule) {
        return Err(cell.mistake("`@` marks the cell that a rule writes, and an assumption writes none").into());
    }
    Ok(picture)
}

/// Whether a line that starts with `#` is a row with a comment after it, not a comment from its start.
fn trails_comment(row: &[Word], is_prose: impl Fn(&Word) -> bool) -> bool {
    row.iter().take_while(|word| !is_prose(word)).skip(1).any(|word| word.text.starts_with('#'))
}

fn is_arrow(word: &Word) -> bool {
    matches!(word.text, "->" | "→")
}

fn is_target(word: &Word) -> bool {
    word.text.contains('@')
}

fn ragged(row: &[Word], width: usize, after: usize, is_piece: bool) -> minmaxer_diagnostics::Diagnostic {
    let whole = Word { text: "", span: row[0].span.to(row[row.len() - 1].span) };
    let cells = if width == 1 { "1 cell".into() } else { format!("{width} cells") };
    let wanted = match after {
        0 => cells,
        1 if !is_piece && width > 1 => format!("{cells}, the arrow and one tile"),
        _ => format!("{cells} for the pattern, and as many for the picture after the arrow"),
    };
    let hint = match is_piece {
        true => "mark the cell to write with `@`; or, for a piece, give every cell a tile or `_` after the arrow",
        false => "all rows must be equally long, with spaces between the cells; `?` stands for any cell",
    };
    whole.mistake(format!("this row should have {wanted}")).hint(hint)
}
