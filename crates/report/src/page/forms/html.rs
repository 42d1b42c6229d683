//! A page as HTML.

use std::fmt::Write;

use minmaxer_charts::{DARK_STYLE, escaped};

use super::{RECORD_HEADING, REPEAT_NAME, spans, unmarked};
use crate::page::Page;
use crate::page::label::{Label, Tone};
use crate::page::parts::{Figure, Part, Table};

/// In characters. A longer cell of a table may take several lines.
const LONGEST_UNBROKEN: usize = 36;

/// The CSS for [`Page::body`], in light and dark. Every rule is under the class `report`.
pub const PAGE_STYLE: &str = {
    const OWN: &str = include_str!("page.css");
    const JOINED: [u8; OWN.len() + DARK_STYLE.len()] = {
        let mut joined = [0; OWN.len() + DARK_STYLE.len()];
        let (first, second) = joined.split_at_mut(OWN.len());
        first.copy_from_slice(OWN.as_bytes());
        second.copy_from_slice(DARK_STYLE.as_bytes());
        joined
    };
    match str::from_utf8(&JOINED) {
        Ok(style) => style,
        Err(_) => panic!("two texts joined are text"),
    }
};

/// It is well-formed XML too. Its policy has the browser refuse any script or request, whatever a name holds.
pub(in crate::page) fn html(page: &Page) -> String {
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta name="color-scheme" content="light dark"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:"/>
<title>{}</title>
<style>
body {{ margin: 0; background: #ffffff }}
@media screen and (prefers-color-scheme: dark) {{ body {{ background: #141922 }} }}
{PAGE_STYLE}</style>
</head>
<body>
{}</body>
</html>
"#,
        escaped(&page.title()),
        body(page)
    )
}

pub(in crate::page) fn body(page: &Page) -> String {
    let mut out = String::from("<article class=\"report\">\n<header>\n");
    _ = writeln!(out, "<p class=\"question\">{} <span>{}</span></p>", page.question, escaped(&page.subject));
    let is_long = page.headline.chars().count() > 110;
    _ = writeln!(out, "<h1{}>{}</h1>", if is_long { " class=\"long\"" } else { "" }, marked(&page.headline));
    _ = writeln!(out, "<p class=\"trust\">{} {}</p>", pill(page.label), page.label.meaning);
    page.remarks.iter().for_each(|remark| _ = writeln!(out, "<p>{}</p>", marked(remark)));
    out += "</header>\n";
    parts(&mut out, &page.parts.0);
    _ = writeln!(out, "<footer>\n<h2>{RECORD_HEADING}</h2>\n<dl class=\"record\">");
    page.record.iter().for_each(|(name, value)| _ = writeln!(out, "<dt>{name}</dt><dd>{}</dd>", escaped(value)));
    let caveat = page.caveat().map_or(String::new(), |caveat| format!("<p class=\"aside\">{caveat}</p>"));
    let command = escaped(&page.command());
    _ = writeln!(out, "<dt>{REPEAT_NAME}</dt><dd><pre class=\"command\">{command}</pre>{caveat}</dd>\n</dl>");
    parts(&mut out, &page.appendix.0);
    out + "</footer>\n</article>\n"
}

fn marked(text: &str) -> String {
    let span = |(span, is_name)| if is_name { format!("<code>{}</code>", escaped(span)) } else { escaped(span) };
    spans(text).into_iter().map(span).collect()
}

fn pill(label: Label) -> String {
    let tone = match label.tone {
        Tone::Good => "good",
        Tone::Doubt => "doubt",
        Tone::Bad => "bad",
        Tone::Plain => "plain",
    };
    format!("<strong class=\"label {tone}\">{}</strong>", label.name)
}

fn parts(out: &mut String, all: &[Part]) {
    let is_half = |part: &Part| matches!(part, Part::Figure(figure) if figure.is_half());
    for together in all.chunk_by(|one, next| is_half(one) && is_half(next)) {
        let (open, close) = if is_half(&together[0]) { ("<div class=\"halves\">\n", "</div>\n") } else { ("", "") };
        *out += open;
        together.iter().for_each(|own| part(out, own));
        *out += close;
    }
}

fn part(out: &mut String, part: &Part) {
    let items = |items: &[String], shown: fn(&str) -> String| {
        String::from_iter(items.iter().map(|item| format!("<li>{}</li>\n", shown(item))))
    };
    _ = match part {
        Part::Heading(text) => writeln!(out, "<h2>{}</h2>", marked(text)),
        Part::Prose(text) => writeln!(out, "<p>{}</p>", marked(text)),
        Part::Aside(text) => writeln!(out, "<p class=\"aside\">{}</p>", marked(text)),
        Part::List(lines) => writeln!(out, "<ul>\n{}</ul>", items(lines, marked)),
        Part::Story(lines) => writeln!(out, "<ol class=\"story\">\n{}</ol>", items(lines, escaped)),
        Part::Facts(facts) => {
            let fact = |(name, value): &(String, String)| {
                format!("<div><dt>{}</dt><dd>{}</dd></div>\n", escaped(name), escaped(value))
            };
            writeln!(out, "<dl class=\"facts\">\n{}</dl>", String::from_iter(facts.iter().map(fact)))
        }
        Part::Table(own) => out.write_str(&table(own)),
        Part::Figure(own) => out.write_str(&figure(own)),
        Part::Code(text) => writeln!(out, "<pre>{}</pre>", escaped(text)),
        Part::Verdict(label, name) => writeln!(out, "<h3>{} {}</h3>", pill(*label), escaped(name)),
        Part::Folded(summary, inner) => {
            _ = writeln!(out, "<details>\n<summary>{}</summary>", marked(summary));
            parts(out, inner);
            writeln!(out, "</details>")
        }
    };
}

fn figure(figure: &Figure) -> String {
    let wrapped = |open: &str, text: &str, close: &str| {
        if text.is_empty() { String::new() } else { format!("{open}{}{close}\n", marked(text)) }
    };
    let description = unmarked(if figure.title.is_empty() { &figure.caption } else { &figure.title });
    format!(
        "<figure>\n{}{}\n{}</figure>\n",
        wrapped("<figcaption>", &figure.title, "</figcaption>"),
        figure.canvas.inline(&description),
        wrapped("<p class=\"aside\">", &figure.caption, "</p>")
    )
}

fn table(table: &Table) -> String {
    let classes = (0..table.headings.len()).map(|column| if table.is_figures(column) { " class=\"n\"" } else { "" });
    let classes = Vec::from_iter(classes);
    let row = |cells: &[String], tag: &str| {
        let cell = |(cell, class): (&String, &&str)| {
            let class = if cell.chars().count() > LONGEST_UNBROKEN { " class=\"long\"" } else { class };
            format!("<{tag}{class}>{}</{tag}>", escaped(cell))
        };
        format!("<tr>{}</tr>\n", String::from_iter(cells.iter().zip(&classes).map(cell)))
    };
    let (head, rows) = (row(&table.headings, "th"), String::from_iter(table.rows.iter().map(|own| row(own, "td"))));
    let mut out =
        format!("<div class=\"table\"><table>\n<thead>{head}</thead>\n<tbody>\n{rows}</tbody></table></div>\n");
    out.extend((!table.footnote.is_empty()).then(|| format!("<p class=\"aside\">{}</p>\n", marked(&table.footnote))));
    out
}
