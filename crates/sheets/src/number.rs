//! One number as people write it, given the mark that starts its decimals.

use crate::Content;

/// The mark before a number's decimals. The other one may then group its thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Point,
    Comma,
}

/// These group thousands under either mark: Swiss apostrophes, and spaces of several widths.
const GROUPERS: [char; 6] = ['\'', '\u{2019}', ' ', '\u{a0}', '\u{202f}', '\u{2009}'];

/// A sign that ends in another comes before it.
const CURRENCIES: [&str; 26] = [
    "US$", "CA$", "AU$", "NZ$", "HK$", "R$", "C$", "A$", "$", "€", "£", "¥", "￥", "₹", "₽", "₩", "₺", "₴", "₪", "₫",
    "฿", "zł", "Kč", "kr.", "kr", "CHF",
];

/// `None` if `text` is no number with this mark, and `Doubtful` if it is one that does not fit.
pub(crate) fn read_number(text: &str, mark: Mark) -> Option<Content> {
    // Japanese and Chinese keyboards type wide figures, which are the usual ones at a fixed distance.
    if text.contains(|letter| ('０'..='９').contains(&letter)) {
        let narrow = |letter: char| match letter {
            '！'..='～' => char::from((u32::from(letter) - 0xFEE0) as u8),
            other => other,
        };
        return read_number(&text.chars().map(narrow).collect::<String>(), mark);
    }
    read_amount(text, mark).or_else(|| read_amount(&money(text)?.1, mark))
}

/// The currency sign of an amount of money.
pub(crate) fn currency_of(text: &str) -> Option<&'static str> {
    money(text).filter(|(_, amount)| is_number(amount)).map(|(currency, _)| currency)
}

/// The currency, and the amount without it. In accounts, `($5)` and `$ (5)` are debts and `$ -` is nothing.
fn money(text: &str) -> Option<(&'static str, String)> {
    fn debt(text: &str) -> (&'static str, &str) {
        text.strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
            .map_or_else(|| split_sign(text), |rest| ("-", rest))
    }
    // Most cells are plain words or figures, and are soon told apart. No sign has more than three letters.
    let is_plain = text.bytes().all(|byte| byte.is_ascii() && !matches!(byte, b'$' | b'k' | b'F'));
    if is_plain || text.len() > 64 || text.bytes().filter(u8::is_ascii_alphabetic).count() > 3 {
        return None;
    }
    let (outer, rest) = debt(text);
    let beside = |&currency: &&'static str| {
        Some((currency, rest.strip_prefix(currency).or(rest.strip_suffix(currency))?.trim()))
    };
    let (currency, amount) = CURRENCIES.iter().find_map(beside)?;
    if amount == "-" || (amount.is_empty() && text.starts_with('-')) {
        return Some((currency, "0".to_string()));
    }
    let (inner, amount) = debt(amount);
    let is_figures =
        amount.chars().all(|letter| letter.is_ascii_digit() || ".,_".contains(letter) || GROUPERS.contains(&letter));
    is_figures.then(|| (currency, format!("{outer}{inner}{amount}")))
}

fn read_amount(text: &str, mark: Mark) -> Option<Content> {
    let (decimal, grouper) = if mark == Mark::Point { ('.', ',') } else { (',', '.') };
    let (sign, rest) = split_sign(text);
    if !matches!(rest.as_bytes().first(), Some(b'0'..=b'9' | b'.' | b',')) {
        return None;
    }
    if let Ok(whole) = text.parse() {
        return Some(Content::Whole(whole));
    }
    let percentage = rest.strip_suffix('%').map(str::trim_end);
    let (rest, exponent) = match percentage.unwrap_or(rest).split_once(['e', 'E']) {
        Some((rest, exponent)) => (rest, Some(read_exponent(exponent)?)),
        None => (percentage.unwrap_or(rest), None),
    };
    let (whole, decimals) = match rest.split_once(decimal) {
        Some((whole, decimals)) => (whole, Some(digits(decimals)?)),
        None => (rest, None),
    };
    let whole = match digits(whole) {
        Some(whole) => whole,
        None if whole.is_empty() && decimals.is_some() => "0".to_string(),
        None if exponent.is_none() => grouped_digits(whole, grouper)?,
        None => return None,
    };
    if percentage.is_none() && exponent.is_none() && decimals.is_none() {
        return Some(format!("{sign}{whole}").parse().map_or_else(|_| too_large_a_whole(text), Content::Whole));
    }
    // Moving the point in the text rounds once, where dividing by 100 would round twice.
    let exponent = exponent.unwrap_or(0) - if percentage.is_some() { 2 } else { 0 };
    let figures = format!("{whole}.{}", decimals.unwrap_or_default());
    let real: f64 = format!("{sign}{figures}e{exponent}").parse().ok()?;
    let vanished = real == 0.0 && figures.contains(|figure| matches!(figure, '1'..='9'));
    Some(if real.is_finite() && !vanished { Content::Real(real + 0.0) } else { out_of_range(text) })
}

/// Whether `text` is a number with either mark.
pub(crate) fn is_number(text: &str) -> bool {
    read_number(text, Mark::Point).is_some() || read_number(text, Mark::Comma).is_some()
}

fn split_sign(text: &str) -> (&'static str, &str) {
    match text.strip_prefix(['-', '\u{2212}']) {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    }
}

fn read_exponent(text: &str) -> Option<i64> {
    let (sign, rest) = split_sign(text);
    let size = i64::from(digits(rest)?.parse().unwrap_or(i32::MAX));
    Some(if sign.is_empty() { size } else { -size })
}

/// One or more digits, without the underscores that may stand between them.
fn digits(text: &str) -> Option<String> {
    text.split('_').all(is_digits).then(|| text.replace('_', ""))
}

/// The digits of `1,234,567`, or of India's `12,34,567`.
fn grouped_digits(text: &str, grouper: char) -> Option<String> {
    let between = text.chars().find(|letter| *letter == grouper || GROUPERS.contains(letter))?;
    let groups: Vec<&str> = text.split(between).collect();
    let [first, middle @ .., last] = groups.as_slice() else { return None };
    let in_groups_of = |size: usize| first.len() <= size && middle.iter().all(|group| group.len() == size);
    let is_regular = last.len() == 3 && (in_groups_of(3) || (between == ',' && in_groups_of(2)));
    (is_regular && !first.starts_with('0') && groups.iter().all(|group| is_digits(group))).then(|| groups.concat())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn too_large_a_whole(text: &str) -> Content {
    Content::Doubtful {
        why: format!("`{text}` is too large for a whole number"),
        hint: "whole numbers reach about 9.2e18; write a larger one as a real, such as `1e19`".to_string(),
    }
}

fn out_of_range(text: &str) -> Content {
    Content::Doubtful {
        why: format!("`{text}` is too large or too small to count with"),
        hint: "keep the size of a number between `1e-300` and `1e300`".to_string(),
    }
}

/// The shortest text that reads back as this very number, with a point before its decimals.
pub(crate) fn plain(number: f64) -> String {
    if number == 0.0 || (1e-6..1e15).contains(&number.abs()) {
        (number + 0.0).to_string()
    } else {
        format!("{number:e}")
    }
}
