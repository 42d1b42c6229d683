//! `TEXT`, for the plain formats of numbers that captions use, such as `$#,##0.00` and `0.0%`.

use super::Arguments;
use crate::calculation::{Calculation, Cause, Flow, Got};
use crate::value::{Plain, Value};

pub(super) fn text(c: &mut Calculation<'_>, a: &Arguments<'_>) -> Flow<Got> {
    let format = c.text(&a.all[1]);
    if matches!(a.all[0].value().plain(), Some(Plain::Truth(_) | Plain::Text(_)))
        && c.text(&a.all[0]).parse::<f64>().is_err()
    {
        return Ok(Value::text(c.text(&a.all[0])).into());
    }
    let number = c.number(a.all[0].value()).known().ok_or(Cause::Varied)?;
    let unknown = || Cause::Unsupported(format!("`TEXT` with the format `{format}`"));
    let is_digit = |letter: char| matches!(letter, '0' | '#');
    let (first, last) = format.find(is_digit).zip(format.rfind(is_digit)).ok_or_else(unknown)?;
    let (before, digits, after) = (&format[..first], &format[first..=last], &format[last + 1..]);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_plain = |words: &str| words.chars().all(|letter| "$€£¥%+-():' ".contains(letter));
    let are_digits = whole.chars().all(|letter| is_digit(letter) || letter == ',') && fraction.chars().all(is_digit);
    let scale = libm::pow(10.0, (2 * format.matches('%').count() + fraction.len()) as f64);
    if !is_plain(before) || !is_plain(after) || !are_digits || number.abs() * scale >= 1e15 {
        return Err(unknown().into());
    }
    let rounded = c.graph.round((number.abs() * scale).into()).known().ok_or(Cause::Varied)? as u64;
    let all = format!("{rounded:0>0$}", fraction.len() + whole.matches('0').count());
    let (mut units, mut decimals) = (all[..all.len() - fraction.len()].to_string(), &all[all.len() - fraction.len()..]);
    if units == "0" && !whole.contains('0') {
        units.clear();
    }
    for at in (1..units.len()).rev().skip(2).step_by(3).filter(|_| whole.contains(',')) {
        units.insert(at, ',');
    }
    while decimals.len() > fraction.trim_end_matches('#').len() && decimals.ends_with('0') {
        decimals = &decimals[..decimals.len() - 1];
    }
    let (sign, point) =
        (if number < 0.0 && rounded > 0 { "-" } else { "" }, if fraction.is_empty() { "" } else { "." });
    Ok(Value::text([sign, before, &units, point, decimals, after].concat()).into())
}
