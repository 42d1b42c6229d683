//! What the cells of a pattern mean. A meaning stays symbolic until the rule is turned, since it turns with the rule.

use minmaxer_tiles::Tile;
use minmaxer_tiles::table::Edge;

use super::Compiler;
use super::catalog::with_orientation;
use super::passes::Scope;
use super::tree::{Condition, Key};
use super::words::{Outcome, Word};
use crate::{Orientation, SIDES, Symbol};

/// One thing that is asked of a cell.
#[derive(Clone)]
pub(super) struct Question {
    pub plane: usize,
    is_negated: bool,
    /// Any will do.
    answers: Vec<Answer>,
    /// How the key is turned, before the rule is.
    turn: Orientation,
}

#[derive(Clone)]
enum Answer {
    Anything,
    Outside,
    Value(usize),
    /// Each end is a number, and whether to add `h` to it.
    Range([(i32, bool); 2]),
    Tile(usize, Option<Orientation>),
}

impl Question {
    pub fn is_set(layer: usize) -> Question {
        Question { plane: layer, is_negated: false, answers: vec![Answer::Anything], turn: Orientation::UPRIGHT }
    }

    #[must_use]
    pub fn negated(&self) -> Question {
        Question { is_negated: !self.is_negated, ..self.clone() }
    }

    pub fn uses_level(&self) -> bool {
        self.answers.iter().any(|answer| matches!(answer, Answer::Range(ends) if ends[0].1 || ends[1].1))
    }
}

impl<'a> Compiler<'a> {
    /// A cell is a run of symbols that must all hold, each of which `!` may negate.
    pub(super) fn cell(&mut self, cell: Word<'a>, scope: &Scope<'a>) -> Outcome<Vec<Question>> {
        let symbols = cell.text.replace('@', "");
        if symbols.len() > 1 && (symbols.contains('?') || symbols.matches(['#', '.']).count() > 1) {
            let mistake = cell.mistake(format!("`{}` is read as one cell", cell.text));
            return Err(mistake.hint("put spaces between the cells").into());
        }
        if symbols.ends_with('!') {
            return Err(cell.mistake("`!` must come before a symbol, as in `!r`").into());
        }
        let (mut questions, mut is_negated) = (Vec::new(), false);
        for symbol in if symbols.is_empty() { "#" } else { &symbols }.chars() {
            let mut meaning = match symbol {
                '!' => {
                    is_negated = !is_negated;
                    continue;
                }
                '?' => Vec::new(),
                '#' | '.' => vec![Question { is_negated: symbol == '.', ..Question::is_set(scope.layer) }],
                _ => {
                    let (key, turns) = scope.key(symbol).ok_or_else(|| unknown_symbol(cell, symbol))?;
                    self.meaning(key, turns, scope)?
                }
            };
            if std::mem::take(&mut is_negated) {
                let [only] = &mut meaning[..] else {
                    let mistake = cell.mistake(format!("`!` cannot negate `{symbol}`, which asks several things"));
                    return Err(mistake.hint("write a rule for each way in which it can fail").into());
                };
                only.is_negated = !only.is_negated;
            }
            questions.extend(meaning);
        }
        Ok(questions)
    }

    pub(super) fn meaning(&mut self, key: &Key<'a>, turns: usize, scope: &Scope<'a>) -> Outcome<Vec<Question>> {
        let question = |condition: &Condition<'a>| {
            let (plane, answers) = self.answers(condition, scope)?;
            Ok(Question { plane, is_negated: condition.is_negated, answers, turn: Orientation::turned(turns) })
        };
        key.conditions.iter().map(question).collect()
    }

    fn answers(&mut self, condition: &Condition<'a>, scope: &Scope<'a>) -> Outcome<(usize, Vec<Answer>)> {
        let (subject, layers) = (scope.renamed(condition.subject), self.file.layers.len());
        if subject.text == "outside" {
            return match (self.table.edge, condition.values.first()) {
                (_, Some(value)) => Err(value.mistake("`outside` has no values").into()),
                (Edge::Empty, None) => Ok((0, vec![Answer::Outside])),
                _ => Err(subject.mistake("a map that is clamped or wrapped has no outside to test for").into()),
            };
        }
        let names =
            self.file.layers.iter().map(|layer| layer.name).chain(self.file.passes.iter().map(|pass| pass.name));
        let names: Vec<&str> = names.map(|name| name.text).collect();
        let unknown = || subject.unknown("layer or pass", names.clone());
        let plane = names.iter().position(|&name| name == subject.text).ok_or_else(unknown)?;
        let mut answers = if condition.values.is_empty() { vec![Answer::Anything] } else { Vec::new() };
        for &value in &condition.values {
            if plane < layers {
                answers.extend(self.layer_values(plane, value)?);
            } else {
                let (name, orientation) = with_orientation(value)?;
                answers.push(Answer::Tile(self.tile(name, scope)?, orientation));
            }
        }
        Ok((plane, answers))
    }

    fn layer_values(&self, layer: usize, value: Word) -> Outcome<Vec<Answer>> {
        let (declared, names) = (&self.file.layers[layer], &self.table.layers[layer].values);
        if declared.is_numbered {
            let most = names.len() as i32 - 1;
            let end = |end: Word| match end.text.strip_prefix('h') {
                Some("") => Ok((0, true)),
                Some(step) if step.starts_with(['+', '-']) => {
                    Ok((end.part(step).number("a step", -most..=most)?, true))
                }
                _ => {
                    end.number(&format!("a value of `{}`", declared.name.text), 0..=most).map(|number| (number, false))
                }
            };
            let (first, last) = value.split_once("..").unwrap_or((value, value));
            return Ok(vec![Answer::Range([end(first)?, end(last)?])]);
        }
        let fits = |&index: &usize| {
            let known = &declared.values[index];
            [&names[index], &known.name].contains(&&value.text.to_string())
                || known.facing.is_some_and(|side| SIDES[side] == value.text)
        };
        let answers: Vec<Answer> = (0..names.len()).filter(fits).map(Answer::Value).collect();
        if answers.is_empty() {
            let what = format!("value of `{}` called", declared.name.text);
            return Err(value.unknown(&what, names.iter().map(String::as_str)).into());
        }
        Ok(answers)
    }

    /// Whether each value of the plane passes, and last the outside, which counts as empty.
    pub(super) fn passing(&self, question: &Question, orientation: Orientation, level: i32) -> Vec<bool> {
        let (count, orientation) = (self.table.value_count(question.plane), orientation.after(question.turn));
        let outcomes = question.plane.checked_sub(self.file.layers.len()).map(|pass| &self.table.passes[pass]);
        let tiles =
            |value: usize| outcomes.and_then(|pass| pass.outcome(value as u16)).map_or(&[][..], |each| &each.tiles);
        let fits = |answer: &Answer, value: usize, is_outside: bool| match *answer {
            Answer::Outside => is_outside,
            Answer::Anything => value != 0 && (outcomes.is_none() || !tiles(value).is_empty()),
            Answer::Value(wanted) => {
                let facing = self.file.layers[question.plane].values[wanted].facing;
                value == facing.map_or(wanted, |side| wanted - side + orientation.side(side))
            }
            Answer::Range(ends) => {
                let [first, last] = ends.map(|(number, is_relative)| number + if is_relative { level } else { 0 });
                (first..=last).contains(&(value as i32))
            }
            Answer::Tile(id, lying) => tiles(value).iter().any(|tile| {
                let wanted = lying.map(|lying| self.catalog.oriented(Tile::new(id as u32), orientation.after(lying)));
                tile.id as usize == id && wanted.is_none_or(|wanted| Orientation::of(wanted) == Orientation::of(*tile))
            }),
        };
        let passes = |value: usize| question.answers.iter().any(|answer| fits(answer, value % count, value == count));
        (0..=count).map(|value| passes(value) != question.is_negated).collect()
    }

    /// The keys that name exactly one value of each layer that they ask about. A map can be written with these.
    pub(super) fn symbols(&mut self, scope: &Scope<'a>) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        for key in &self.file.keys {
            for (turns, symbol) in key.symbols.iter().enumerate() {
                let Ok(meaning) = self.meaning(key, turns, scope) else { continue };
                let paint = |question: &Question| {
                    let is_plain = question.plane < self.file.layers.len() && !question.uses_level();
                    let passing = self.passing(Some(question).filter(|_| is_plain)?, Orientation::UPRIGHT, 0);
                    let values: Vec<usize> = (0..passing.len() - 1).filter(|&value| passing[value]).collect();
                    (values.len() == 1).then(|| (question.plane, values[0] as u16))
                };
                let paints: Option<Vec<_>> = meaning.iter().map(paint).collect();
                let is_color = symbol.text.chars().count() > 1;
                if is_color && paints.is_none() {
                    self.mistakes
                        .push(symbol.mistake("a color must name exactly one value of each layer that it paints"));
                }
                let text = if is_color { symbol.text.to_lowercase() } else { symbol.text.into() };
                symbols.extend(paints.map(|paints| Symbol { text, paints }));
            }
        }
        symbols
    }
}

fn unknown_symbol(cell: Word, symbol: char) -> minmaxer_diagnostics::Diagnostic {
    let hint = format!("`#` is set, `.` is clear and `?` is anything; give others a meaning with `key {symbol} = ...`");
    cell.mistake(format!("`{symbol}` has no meaning in a picture")).hint(hint)
}
