//! From the bytes of an export to its tables.

use std::str::FromStr;

use super::{Checksum, MARK, VERSION, unescaped, words};
use crate::table::{
    Assumption, Edge, Guard, Layer, MOST_TESTED_VALUES, Outcome, Pass, Rule, Scatter, Spacing, Stagger, Switch, Table,
    Test,
};
use crate::{Error, Tile};

const MOST_BYTES: usize = 200_000_000;

pub(crate) fn read(file: &[u8]) -> Result<Vec<Table>, Error> {
    if file.len() > MOST_BYTES {
        return Err(Error("the file is larger than 200 MB, the limit for exported rules".into()));
    }
    let text = decoded(file);
    let mut lines = text.split('\n').zip(1..).filter(|(line, _)| words(line).next().is_some());
    let first = lines.next().map_or("", |(line, _)| line);
    match words(first).collect::<Vec<_>>()[..] {
        [MARK, version] if version.parse() == Ok(VERSION) => {}
        [MARK, version] if version.parse::<u32>().is_ok() => {
            return Err(Error(format!("the file is in format {version}, and this library reads format {VERSION}")));
        }
        _ => return Err(Error("this is not a file written by `minmaxer tiles export`".into())),
    }
    let (mut reader, mut checksum) = (Reader { tables: Vec::new(), room: MOST_TESTED_VALUES }, Checksum::new());
    checksum.add(first);
    while let Some((text, number)) = lines.next() {
        let damaged = |why: String| Error(format!("line {number} is damaged: {why}; export the rules again"));
        let mut line = Line(words(text).collect::<Vec<_>>().into_iter());
        match line.word().map_err(damaged)? {
            "end" if line.0.as_slice() != [checksum.written()] || lines.next().is_some() => {
                return Err(Error("the file has changed since it was written; export the rules again".into()));
            }
            "end" if reader.tables.is_empty() => return Err(Error("the file holds no rules".into())),
            "end" => return Ok(reader.tables),
            keyword => reader.line(keyword, &mut line).and_then(|()| line.end()).map_err(damaged)?,
        }
        checksum.add(text);
    }
    Err(Error("the file is cut short: it has no `end` line; export the rules again".into()))
}

/// The file is ASCII, so UTF-16 shows by its zeros, and any other byte can only be in a comment or be damage.
fn decoded(file: &[u8]) -> String {
    let marks: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];
    let file = marks.iter().find_map(|mark| file.strip_prefix(*mark)).unwrap_or(file);
    let text = match file {
        [0, _, ..] => String::from_utf16_lossy(
            &file.as_chunks().0.iter().map(|&unit| u16::from_be_bytes(unit)).collect::<Vec<_>>(),
        ),
        [_, 0, ..] => String::from_utf16_lossy(
            &file.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit)).collect::<Vec<_>>(),
        ),
        _ => String::from_utf8_lossy(file).into_owned(),
    };
    text.replace("\r\n", "\n").replace('\r', "\n")
}

struct Reader {
    tables: Vec<Table>,
    room: usize,
}

impl Reader {
    fn line(&mut self, keyword: &str, line: &mut Line) -> Result<(), String> {
        if keyword == "set" {
            let name = line.name()?;
            let edge = line.one_of([("empty", Edge::Empty), ("clamp", Edge::Clamp), ("wrap", Edge::Wrap)])?;
            self.tables.push(Table { name, edge, ..Table::default() });
            return Ok(());
        }
        let misplaced = || format!("`{}` cannot stand here", shown(keyword));
        let table = self.tables.last_mut().ok_or_else(misplaced)?;
        match keyword {
            "layer" => table.layers.push(Layer { name: line.name()?, values: line.rest(Line::name)? }),
            "tile" => table.tile_names.push(line.name()?),
            "switch" => table.switches.push(Switch { name: line.name()?, is_on: line.truth()? }),
            "never" => table.assumptions.push(Assumption { name: line.name()?, tests: Vec::new() }),
            "pass" => {
                let (name, stacks, over) = (line.name()?, line.truth()?, line.rest(Line::number)?);
                table.passes.push(Pass { name, stacks, over, ..Pass::default() });
            }
            "test" => {
                let test = line.test(table, &mut self.room)?;
                let of_rule =
                    table.passes.last_mut().and_then(|pass| pass.rules.last_mut()).map(|rule| &mut rule.tests);
                let tests = table.assumptions.last_mut().map(|assumption| &mut assumption.tests).or(of_rule);
                tests.ok_or_else(misplaced)?.push(test);
            }
            _ => in_pass(table.passes.last_mut().ok_or_else(misplaced)?, keyword, line)?.ok_or_else(misplaced)?,
        }
        Ok(())
    }
}

/// `None` if the line has nothing to belong to.
fn in_pass(pass: &mut Pass, keyword: &str, line: &mut Line) -> Result<Option<()>, String> {
    let guard = match keyword {
        "outcome" => {
            pass.outcomes.push(Outcome { replaces: line.truth()?, goes_on: line.truth()?, ..Outcome::default() });
            return Ok(Some(()));
        }
        "put" => {
            let (id, turns, flipped, lift) = (line.number()?, line.number()?, line.truth()?, line.number()?);
            let (opacity, offset_x, offset_y) = (line.number()?, line.number()?, line.number()?);
            let tile = Tile { id, turns, flipped, lift, opacity, offset_x, offset_y };
            return Ok(pass.outcomes.last_mut().map(|outcome| outcome.tiles.push(tile)));
        }
        "scatter" => {
            let mut axis =
                || Ok::<_, String>(Scatter { salt: line.number()?, least: line.number()?, count: line.number()? });
            let axes = [axis()?, axis()?];
            return Ok(pass.outcomes.last_mut().map(|outcome| outcome.scatter = Some(axes)));
        }
        "rule" => {
            let (source, joins, anchor) = (line.number()?, line.truth()?, (line.number()?, line.number()?));
            let (salt, choices) = (line.number()?, line.rest(Line::number)?);
            pass.rules.push(Rule { source, joins, anchor, salt, choices, ..Rule::default() });
            return Ok(Some(()));
        }
        "chance" => Guard::Chance { salt: line.number()?, below: line.number()?, among: line.number()? },
        "noise" => Guard::Noise { salt: line.number()?, scale: line.number()?, octaves: line.number()? },
        "every" => Guard::Spaced(Spacing {
            every: (line.number()?, line.number()?),
            from: (line.number()?, line.number()?),
            stagger: line.one_of([("none", Stagger::None), ("rows", Stagger::Rows), ("columns", Stagger::Columns)])?,
        }),
        "if" => Guard::Switch(line.number()?),
        _ => return Ok(None),
    };
    Ok(pass.rules.last_mut().map(|rule| rule.guards.push(guard)))
}

/// The words of a line that are not read yet.
struct Line<'a>(std::vec::IntoIter<&'a str>);

impl<'a> Line<'a> {
    fn word(&mut self) -> Result<&'a str, String> {
        self.0.next().ok_or_else(|| "it ends too soon".into())
    }

    fn parsed<T>(&mut self, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, String> {
        let word = self.word()?;
        parse(word).ok_or_else(|| format!("`{}` makes no sense there", shown(word)))
    }

    fn number<T: FromStr>(&mut self) -> Result<T, String> {
        self.parsed(|word| word.parse().ok())
    }

    fn name(&mut self) -> Result<String, String> {
        self.parsed(unescaped)
    }

    fn one_of<T, const N: usize>(&mut self, known: [(&str, T); N]) -> Result<T, String> {
        self.parsed(|word| known.into_iter().find(|(name, _)| *name == word).map(|(_, meaning)| meaning))
    }

    fn truth(&mut self) -> Result<bool, String> {
        self.one_of([("0", false), ("1", true)])
    }

    fn rest<T>(&mut self, read: impl Fn(&mut Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        (0..self.0.len()).map(|_| read(self)).collect()
    }

    fn end(&mut self) -> Result<(), String> {
        if self.0.len() == 0 { Ok(()) } else { self.parsed(|_| None) }
    }

    fn test(&mut self, table: &Table, room: &mut usize) -> Result<Test, String> {
        let plane = self.parsed(|word| word.parse().ok().filter(|&plane| plane < table.planes()))?;
        let (dx, dy, outside) = (self.number()?, self.number()?, table.value_count(plane));
        *room = room.checked_sub(outside + 1).ok_or("the tests are more than this library holds")?;
        let (mut values, mut next) = (vec![false; outside + 1], 0);
        while self.0.len() > 0 {
            let run = self.parsed(|word| {
                let (first, last) = word.split_once('-').unwrap_or((word, word));
                let run =
                    if word == "outside" { outside..=outside } else { first.parse().ok()?..=last.parse().ok()? };
                Some(run).filter(|run| next <= *run.start() && !run.is_empty() && *run.end() <= outside)
            })?;
            next = run.end() + 1;
            values[run].fill(true);
        }
        Ok(Test { plane, dx, dy, values })
    }
}

fn shown(word: &str) -> String {
    word.chars().take(40).map(|letter| if letter.is_ascii_graphic() { letter } else { '?' }).collect()
}
