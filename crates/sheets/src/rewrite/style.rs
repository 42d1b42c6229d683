//! A new value in the style of an old one: its decimal mark, grouping, decimals, percent or currency sign, and words.

use super::Written;
use crate::number::{Mark, is_number, plain, read_number};

/// `mark` counts where `old` shows none. Unless it `is_sure`, a number that could be read two ways is avoided.
pub(super) fn like(old: &str, value: &Written, mark: Mark, is_sure: bool) -> String {
    let (figures, is_real) = match value {
        Written::Word(word) => return word.clone(),
        Written::Truth(truth) => return truth_like(old, *truth),
        Written::Whole(whole) => (whole.to_string(), false),
        Written::Real(real) => (plain(*real), true),
    };
    let style = Style::of(old, mark);
    if figures.contains('e') {
        return figures.replace('.', style.decimal());
    }
    let is_unclear = |text: &str| {
        let readings = read_number(text, Mark::Point).zip(read_number(text, Mark::Comma));
        readings.is_some_and(|(one, other)| one != other)
    };
    let is_percent = style.after.contains('%');
    let style = Style { decimals: style.decimals.max(usize::from(is_real && !is_percent && style.is_bare)), ..style };
    let figures = if is_percent { hundredfold(&figures) } else { figures };
    let styled = style.apply(&figures);
    if is_sure || !is_unclear(&styled) || is_unclear(old) {
        return styled;
    }
    Style { grouper: None, decimals: if figures.contains('.') { 4 } else { 0 }, ..style }.apply(&figures)
}

struct Style<'a> {
    before: String,
    after: &'a str,
    mark: Mark,
    grouper: Option<char>,
    /// The fewest.
    decimals: usize,
    /// Whether the old value gives no example of plain figures, so that a real needs decimals to stay one.
    is_bare: bool,
}

impl<'a> Style<'a> {
    fn of(old: &'a str, mark: Mark) -> Self {
        let bare = Style { before: String::new(), after: "", mark, grouper: None, decimals: 0, is_bare: true };
        let first = old.find(|letter: char| letter.is_ascii_digit() || letter == '.' || letter == ',');
        let last = old.rfind(|letter: char| letter.is_ascii_digit());
        let Some((first, last)) = first.zip(last).filter(|_| is_number(old) && !old.contains(['e', 'E'])) else {
            return bare;
        };
        let mark = match (read_number(old, Mark::Point), read_number(old, Mark::Comma)) {
            (Some(_), None) => Mark::Point,
            (None, Some(_)) => Mark::Comma,
            _ => mark,
        };
        let figures = &old[first..=last];
        let (whole, decimals) = figures.split_once(Style { mark, ..bare }.decimal()).unwrap_or((figures, ""));
        // `2.50` and `3.0` were padded on purpose. `2.25` was not, and only has to stay a real.
        let decimals = if decimals.ends_with('0') { decimals.len() } else { decimals.len().min(1) };
        let after = old[last + 1..].trim_end_matches(')');
        Style {
            before: old[..first].replace(['-', '\u{2212}', '('], ""),
            after,
            mark,
            grouper: whole.chars().find(|letter| !letter.is_ascii_digit()),
            decimals,
            is_bare: false,
        }
    }

    fn decimal(&self) -> &'static str {
        if self.mark == Mark::Point { "." } else { "," }
    }

    fn apply(&self, figures: &str) -> String {
        let (sign, figures) = figures.strip_prefix('-').map_or(("", figures), |rest| ("-", rest));
        let (whole, decimals) = figures.split_once('.').unwrap_or((figures, ""));
        let mut text =
            format!("{sign}{}", if sign.is_empty() { &self.before } else { self.before.trim_start_matches('+') });
        for (at, digit) in whole.char_indices() {
            text.extend(self.grouper.filter(|_| at > 0 && (whole.len() - at).is_multiple_of(3)));
            text.push(digit);
        }
        if decimals.len().max(self.decimals) > 0 {
            text += &format!("{}{decimals:0<width$}", self.decimal(), width = self.decimals);
        }
        text + self.after
    }
}

/// Moves the point in the text, where multiplying would round.
fn hundredfold(figures: &str) -> String {
    let (sign, figures) = figures.strip_prefix('-').map_or(("", figures), |rest| ("-", rest));
    let (whole, decimals) = figures.split_once('.').unwrap_or((figures, ""));
    let decimals = format!("{decimals:0<2}");
    let whole = format!("{whole}{}", &decimals[..2]);
    let whole = format!("{:0>1}", whole.trim_start_matches('0'));
    if decimals.len() > 2 { format!("{sign}{whole}.{}", &decimals[2..]) } else { format!("{sign}{whole}") }
}

fn truth_like(old: &str, truth: bool) -> String {
    let is_answer = old.eq_ignore_ascii_case("yes") || old.eq_ignore_ascii_case("no");
    let word = [["false", "true"], ["no", "yes"]][usize::from(is_answer)][usize::from(truth)];
    let is_word = is_answer || old.eq_ignore_ascii_case("true") || old.eq_ignore_ascii_case("false");
    let capitals = if is_word { old.chars().take_while(char::is_ascii_uppercase).count() } else { 0 };
    let capitals = if capitals > 1 { word.len() } else { capitals };
    word[..capitals].to_uppercase() + &word[capitals..]
}
