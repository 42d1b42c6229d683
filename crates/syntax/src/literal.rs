//! The values of numbers, dice, names and quoted text.

use minmaxer_diagnostics::{Diagnostic, Span};
use unicode_normalization::UnicodeNormalization;

use crate::token::is_invisible;
use crate::tree::ExprKind;

type Value = Result<ExprKind, Box<Diagnostic>>;

pub fn whole(written: &str, span: Span) -> Value {
    let hint = "whole numbers go up to about 9.2e18; write a larger one as a real, such as `1e20`";
    digits(written).map(ExprKind::Whole).ok_or_else(|| mistake(span, "this whole number is too large", hint))
}

pub fn real(written: &str, span: Span) -> Value {
    match written.replace('_', "").parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(ExprKind::Real(value)),
        _ => Err(mistake(span, "this number is too large", "numbers go up to about 1e308")),
    }
}

/// `written` is the number before the `%`. Its point is moved in the text, since dividing would round a second time.
pub fn percentage(written: &str, span: Span) -> Value {
    let plain = written.replace('_', "");
    let (mantissa, exponent) = plain.split_once(['e', 'E']).unwrap_or((&plain, "0"));
    let (units, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let padded = format!("00{units}");
    let (before, after) = padded.split_at(padded.len() - 2);
    real(&format!("{before}.{after}{fraction}e{exponent}"), span)
}

pub fn dice(written: &str, span: Span) -> Value {
    let (count, sides) = written.split_once('d').unwrap_or(("", written));
    match (if count.is_empty() { Some(1) } else { digits(count) }, digits(sides)) {
        (_, Some(0)) => {
            Err(mistake(span, "a die needs at least one side", "`d` and digits is always a die, such as `d6`"))
        }
        (Some(count), Some(sides)) => Ok(ExprKind::Dice { count, sides }),
        _ => Err(mistake(span, "the numbers of this roll are too large", "write a roll such as `3d6`")),
    }
}

pub fn name(written: &str) -> String {
    if written.is_ascii() { written.to_string() } else { written.chars().filter(|&c| !is_invisible(c)).nfc().collect() }
}

pub fn normalized(written: &str) -> String {
    written.nfc().collect()
}

/// What stands between the quotes, still escaped.
pub fn inside_quotes(written: &str) -> &str {
    if let Some(inner) = written.strip_prefix("\\\"") {
        return inner.strip_suffix("\\\"").unwrap_or(inner);
    }
    let mut characters = written.chars();
    characters.next();
    characters.next_back();
    characters.as_str()
}

/// Only `\"` and `\\` are escapes, so that a Windows path can be pasted as it is.
pub fn unescaped(written: &str) -> String {
    let mut text = String::new();
    let mut characters = written.chars().peekable();
    while let Some(c) = characters.next() {
        text.push(characters.next_if(|&next| c == '\\' && matches!(next, '"' | '\\')).unwrap_or(c));
    }
    text
}

fn digits(written: &str) -> Option<i64> {
    written.replace('_', "").parse().ok()
}

fn mistake(span: Span, message: &str, hint: &str) -> Box<Diagnostic> {
    Box::new(Diagnostic::mistake(span, message).hint(hint))
}
