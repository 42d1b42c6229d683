//! A page as Markdown, in GitHub's flavor. It is text alone, so that it can be pasted into a review or a wiki.

use super::{RECORD_HEADING, REPEAT_NAME, spans};
use crate::page::Page;
use crate::page::parts::{Part, Table};
use crate::printable::{printable, printable_keeping};

pub(in crate::page) fn markdown(page: &Page) -> String {
    let mut blocks = vec![format!("# {}", marked(&page.headline))];
    blocks.push(format!("**{}**: {}.", page.label.name, page.label.meaning));
    blocks.extend(page.remarks.iter().map(|remark| marked(remark)));
    page.parts.0.iter().for_each(|own| part(&mut blocks, own));
    blocks.push(format!("## {RECORD_HEADING}"));
    blocks.push(list(page.record.iter().map(|(name, value)| format!("{name}: {}", plain(value)))));
    blocks.extend([format!("{REPEAT_NAME}:"), fenced("sh", &page.command())]);
    blocks.extend(page.caveat().map(String::from));
    let is_rules = |own: &&Part| matches!(own, Part::Folded(_, inner) if matches!(inner[..], [Part::Code(_)]));
    page.appendix.0.iter().filter(|own| !is_rules(own)).for_each(|own| part(&mut blocks, own));
    blocks.retain(|block| !block.is_empty());
    // A section that had only pictures has nothing here.
    blocks.dedup_by(|next, kept| {
        let is_empty = kept.starts_with("## ") && next.starts_with("## ");
        is_empty.then(|| std::mem::swap(kept, next)).is_some()
    });
    blocks.join("\n\n") + "\n"
}

fn part(blocks: &mut Vec<String>, part: &Part) {
    match part {
        Part::Heading(text) => blocks.push(format!("## {}", marked(text))),
        Part::Prose(text) | Part::Aside(text) => blocks.push(marked(text)),
        Part::List(items) => blocks.push(list(items.iter().map(|item| marked(item)))),
        Part::Story(items) => blocks.push(list(items.iter().map(|item| plain(item)))),
        Part::Facts(facts) => {
            blocks.push(list(facts.iter().map(|(name, value)| format!("{}: {}", plain(name), plain(value)))));
        }
        Part::Table(own) => blocks.extend(table(own)),
        Part::Figure(figure) => {
            if let Some(own) = &figure.table {
                blocks.extend((!figure.title.is_empty()).then(|| format!("### {}", marked(&figure.title))));
                blocks.extend(table(own));
            }
        }
        Part::Code(text) => blocks.push(fenced("text", text)),
        Part::Verdict(label, name) => blocks.push(format!("### {}: {}", label.name, plain(name))),
        Part::Folded(summary, inner) => {
            blocks.push(format!("### {}", marked(summary)));
            inner.iter().for_each(|own| self::part(blocks, own));
        }
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items.map(|item| format!("- {item}"))).join("\n")
}

fn table(table: &Table) -> [String; 2] {
    let row = |cells: &Vec<String>| format!("| {} |", Vec::from_iter(cells.iter().map(|cell| plain(cell))).join(" | "));
    let rule = (0..table.headings.len()).map(|column| if table.is_figures(column) { "--:|" } else { "---|" });
    let lines = [row(&table.headings), format!("|{}", String::from_iter(rule))];
    [Vec::from_iter(lines.into_iter().chain(table.rows.iter().map(row))).join("\n"), marked(&table.footnote)]
}

/// The fence is longer than any run of backticks inside.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest + 1).max(3));
    format!("{fence}{language}\n{}\n{fence}", printable_keeping(&text.replace('\r', ""), &['\n', '\t']))
}

fn marked(text: &str) -> String {
    let span = |(place, (span, is_name)): (usize, (&str, bool))| match is_name {
        true => format!("`{}`", printable(span)),
        false => escaped(if place == 0 { span.trim_start() } else { span }, place == 0),
    };
    spans(&printable(text)).into_iter().enumerate().map(span).collect()
}

fn plain(text: &str) -> String {
    escaped(printable(text).trim(), true)
}

/// Escapes what could be markup where it stands, and no more, so that the file reads well as it is.
fn escaped(text: &str, is_start: bool) -> String {
    let (letters, mut safe) = (Vec::from_iter(text.chars()), String::new());
    for (at, &letter) in letters.iter().enumerate() {
        let (before, next) = (&letters[..at], letters.get(at + 1));
        let is_markup = match letter {
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '$' | '#' | '@' => true,
            '<' | '>' | '&' => {
                safe += ["&lt;", "&gt;", "&amp;"]["<>&".find(letter).unwrap_or(2)];
                continue;
            }
            '_' => ![before.last(), next].iter().all(|side| side.is_some_and(|side| side.is_alphanumeric())),
            // These would start a list or a rule.
            '-' | '+' | '=' => is_start && at == 0 && !next.is_some_and(char::is_ascii_digit),
            '.' | ')' if is_start && at > 0 && before.iter().all(char::is_ascii_digit) => {
                next.is_none_or(|next| *next == ' ')
            }
            // These would make a link of an address.
            '.' => before.ends_with(&['w'; 3]),
            ':' => next == Some(&'/'),
            _ => false,
        };
        safe.extend(is_markup.then_some('\\'));
        safe.push(letter);
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_markup_is_escaped() {
        assert_eq!(plain("hold_at_20 -1.5 (50%)"), "hold_at_20 -1.5 (50%)");
        assert_eq!(plain("1. _a_ [b](c) <i>|\n# d"), r"1\. \_a\_ \[b\](c) &lt;i&gt;\| \# d");
        assert_eq!(plain("- see https://www.example.com"), r"\- see https\://www\.example.com");
        assert_eq!(marked("`a*b` is 2*3, and `c"), r"\`a\*b\` is 2\*3, and \`c");
        assert_eq!(marked("`a*b` is 2*3"), r"`a*b` is 2\*3");
        assert_eq!(fenced("sh", "a ```b"), "````sh\na ```b\n````");
    }
}
