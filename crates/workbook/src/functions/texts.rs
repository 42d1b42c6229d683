//! Functions of texts. A text that depends on the decisions is one of a few, and each of those is tried.

use super::{Arguments, Function, failed};
use crate::calculation::{Calculation, Cause, Flow, Got, steps};
use crate::value::{Error, Value};

pub(super) fn function(name: &str) -> Option<Function> {
    Some(match name {
        "CONCATENATE" => ("v*v", joined),
        "CONCAT" => ("r*r", joined),
        "TEXTJOIN" => ("kwa*a", with_separator),
        "TEXT" => ("kk", super::formats::text),
        "CHAR" => ("w", |_, a| match a.whole_or(0, 0) {
            code @ (1..=127 | 160..=255) => Ok(Value::text(char::from(code as u8).to_string()).into()),
            128..=159 => Err(Cause::Unsupported("`CHAR` with a code from 128 to 159".into()).into()),
            _ => failed(Error::Value),
        }),
        "SUBSTITUTE" => ("kkk?w", |c, a| {
            let [text, old, new] = [0, 1, 2].map(|index| c.text(&a.all[index]));
            c.spend((text.len() * new.len().max(1)) as u64)?;
            Ok(Value::text(match a.given(3).map(|_| a.whole_or(3, 1)) {
                Some(..1) => return failed(Error::Value),
                _ if old.is_empty() => text.to_string(),
                None => text.replace(&*old, &new),
                Some(which) => match text.match_indices(&*old).nth(which as usize - 1) {
                    Some((at, _)) => [&text[..at], &new, &text[at + old.len()..]].concat(),
                    None => text.to_string(),
                },
            })
            .into())
        }),
        "VALUE" => ("v", |c, a| Ok(a.number_or(c, 0, 0.0).into())),
        "LEN" => ("k", |c, a| Ok((c.text(&a.all[0]).chars().count() as f64).into())),
        "UPPER" => ("k", |c, a| Ok(Value::text(c.text(&a.all[0]).to_uppercase()).into())),
        "LOWER" => ("k", |c, a| Ok(Value::text(c.text(&a.all[0]).to_lowercase()).into())),
        "TRIM" => ("k", |c, a| {
            let text = c.text(&a.all[0]);
            Ok(Value::text(text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")).into())
        }),
        "EXACT" => ("kk", |c, a| Ok(Value::truth((c.text(&a.all[0]) == c.text(&a.all[1])).into()).into())),
        "LEFT" => ("k?w", |c, a| part(&c.text(&a.all[0]), 1, a.whole_or(1, 1))),
        "MID" => ("kww", |c, a| part(&c.text(&a.all[0]), a.whole_or(1, 1), a.whole_or(2, 0))),
        "RIGHT" => ("k?w", |c, a| {
            let (text, count) = (c.text(&a.all[0]), a.whole_or(1, 1));
            part(&text, (text.chars().count() as i64 - count + 1).max(1), count)
        }),
        "REPT" => ("kw", |c, a| match (c.text(&a.all[0]), usize::try_from(a.whole_or(1, 0))) {
            (text, Ok(times)) if text.len().saturating_mul(times) <= 32_767 => {
                c.owe((text.len() * times) as u64 / 64);
                Ok(Value::text(text.repeat(times)).into())
            }
            _ => failed(Error::Value),
        }),
        "FIND" => ("kk?w", |c, a| position(c, a, |_, rest, wanted| rest.starts_with(wanted))),
        "SEARCH" => ("kk?w", |c, a| position(c, a, |c, rest, wanted| c.fits(rest, &format!("{wanted}*")))),
        _ => return None,
    })
}

fn joined(c: &mut Calculation<'_>, a: &Arguments<'_>) -> Flow<Got> {
    let (mut values, mut text) = (Vec::new(), Got::from(Value::text("")));
    for got in a.all {
        c.each_in(got, &mut |_, value| values.push(value.clone()))?;
    }
    for value in &values {
        text = c.concatenated(text.value(), value)?;
    }
    Ok(text)
}

fn with_separator(c: &mut Calculation<'_>, a: &Arguments<'_>) -> Flow<Got> {
    let (separator, mut values) = (c.text(&a.all[0]), Vec::new());
    for got in &a.all[2..] {
        values.extend(c.grid(got)?.values.iter().cloned());
    }
    let mut texts = Vec::new();
    for value in values {
        let [(_, known)] = &c.possibilities(&value)?[..] else { return Err(Cause::Varied.into()) };
        texts.extend(Some(c.text(known)).filter(|text| !text.is_empty() || a.whole_or(1, 0) == 0));
    }
    let length = texts.iter().map(|text| text.len() + separator.len()).sum::<usize>();
    if length > 32_767 + separator.len() {
        failed(Error::Value)
    } else {
        Ok(Value::text(texts.join(&separator)).into())
    }
}

/// `start` counts from 1.
fn part(text: &str, start: i64, count: i64) -> Flow<Got> {
    if start < 1 || count < 0 {
        return failed(Error::Value);
    }
    Ok(Value::text(text.chars().skip(start as usize - 1).take(count as usize).collect::<String>()).into())
}

type Begins = fn(&mut Calculation<'_>, &str, &str) -> bool;

fn position(c: &mut Calculation<'_>, a: &Arguments<'_>, begins: Begins) -> Flow<Got> {
    let (wanted, text, start) = (c.text(&a.all[0]), c.text(&a.all[1]), a.whole_or(2, 1));
    let offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
    for (place, offset) in (1..).zip(offsets).filter(|&(place, _)| start >= 1 && place >= start) {
        c.spend(1 + wanted.len() as u64 / 256)?;
        if begins(c, &text[offset..], &wanted) {
            return Ok((place as f64).into());
        }
    }
    failed(Error::Value)
}

impl Calculation<'_> {
    /// In a pattern, `?` is any letter, `*` is any run of them, and `~` makes the next one plain. Case does not count.
    pub(super) fn fits(&mut self, text: &str, pattern: &str) -> bool {
        let [text, pattern] = [text, pattern].map(|words| words.to_lowercase().chars().collect::<Vec<_>>());
        let (mut at, mut next, mut last_star, mut tries) = (0, 0, None, text.len() + pattern.len());
        while at < text.len() {
            tries += 1;
            match (&pattern[next..], last_star) {
                (['*', ..], _) => (next, last_star) = (next + 1, Some((at, next + 1))),
                (['~', plain, ..], _) if *plain == text[at] => (at, next) = (at + 1, next + 2),
                ([own, rest @ ..], _) if *own == '?' || *own == text[at] && (*own != '~' || rest.is_empty()) => {
                    (at, next) = (at + 1, next + 1)
                }
                (_, Some((from, after))) => (at, next, last_star) = (from + 1, after, Some((from + 1, after))),
                (_, None) => break,
            }
        }
        self.owe(steps::CALL + tries as u64 / 4);
        at == text.len() && pattern[next..].iter().all(|&letter| letter == '*')
    }
}
