//! Draws mistakes and warnings, each with the line that it points at.

mod excerpt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use minmaxer_answers::{Diagnostic, Failure, Severity, Sources};

use crate::printable::{printable_keeping, shortened};
use excerpt::Excerpt;

const MOST_SHOWN: usize = 20;
/// In characters. Only a message that quotes an absurd name or cell is this long.
const LONGEST_MESSAGE: usize = 600;
/// Excerpts are already cut to size, so the renderer must not cut them again.
const ENDLESS_WIDTH: usize = 10_000;

/// The first twenty diagnostics with an empty line between them, then the number left out.
pub fn diagnostics(diagnostics: &[Diagnostic], sources: &Sources, color: bool) -> String {
    several(diagnostics, "mistake", sources, color)
}

/// Its diagnostics. A refusal is not called a mistake, since the user made none.
pub fn failure(failure: &Failure, color: bool) -> String {
    several(&failure.diagnostics, if failure.is_refusal { "refused" } else { "mistake" }, &failure.sources, color)
}

#[warn(clippy::wildcard_enum_match_arm)]
fn several(diagnostics: &[Diagnostic], fatal: &'static str, sources: &Sources, color: bool) -> String {
    let mut shown: Vec<(usize, &Diagnostic)> = diagnostics.iter().enumerate().collect();
    // Warnings must not crowd out the mistakes that stop the answer.
    shown.sort_by_key(|(_, diagnostic)| !diagnostic.is_mistake());
    shown.truncate(MOST_SHOWN);
    shown.sort_by_key(|&(index, _)| index);
    let level = |diagnostic: &Diagnostic| match diagnostic.severity {
        Severity::Mistake => Level::ERROR.with_name(fatal),
        Severity::Warning => Level::WARNING,
        _ => unreachable!(),
    };
    let mut drawn: Vec<String> = shown.iter().map(|(_, each)| draw(each, level(each), sources, color)).collect();
    if diagnostics.len() > MOST_SHOWN {
        drawn.push(format!("and {} more\n", diagnostics.len() - MOST_SHOWN));
    }
    drawn.join("\n")
}

/// Where and why a play met a dead end, which is no mistake in the model.
pub fn dead_end(diagnostic: &Diagnostic, sources: &Sources, color: bool) -> String {
    draw(diagnostic, Level::WARNING.with_name("dead end"), sources, color)
}

/// What is wrong with a set of tile rules, under the name of its kind.
pub(crate) fn finding(diagnostic: &Diagnostic, kind: &'static str, sources: &Sources) -> String {
    draw(diagnostic, Level::ERROR.with_name(kind), sources, false)
}

fn draw(diagnostic: &Diagnostic, level: Level<'static>, sources: &Sources, color: bool) -> String {
    let renderer = if color { Renderer::styled() } else { Renderer::plain() }.term_width(ENDLESS_WIDTH);
    let (excerpts, snippets) = places(diagnostic, sources);
    let notes = diagnostic.notes.iter().map(|note| Level::NOTE.message(message(note)));
    let hint = diagnostic.hint.iter().map(|hint| Level::HELP.with_name("hint").message(message(hint)));
    let group = Group::with_title(level.primary_title(message(&diagnostic.message)));
    let drawn = renderer.render(&[group.elements(snippets).elements(notes).elements(hint)]);
    with_true_columns(&drawn, &excerpts) + "\n"
}

type Place = Snippet<'static, annotate_snippets::Annotation<'static>>;

/// One snippet for each place, but for related places that the main one already shows.
fn places(diagnostic: &Diagnostic, sources: &Sources) -> (Vec<Excerpt>, Vec<Place>) {
    let snippet = |excerpt: &Excerpt| -> Place {
        Snippet::source(excerpt.text.clone()).path(excerpt.file_name.clone()).line_start(excerpt.line)
    };
    let main = diagnostic.span.and_then(|span| Excerpt::new(span, sources));
    let mut main_marks: Vec<_> = main.iter().map(|main| AnnotationKind::Primary.span(main.marked.clone())).collect();
    let (mut excerpts, mut snippets) = (Vec::new(), Vec::new());
    for (span, words) in diagnostic.related.iter().take(MOST_SHOWN) {
        let Some(excerpt) = Excerpt::new(*span, sources) else { continue };
        let mark = AnnotationKind::Context.span(excerpt.marked.clone()).label(message(words).replace('\n', " "));
        if main.as_ref().is_some_and(|main| main.shows_same_text(&excerpt)) {
            main_marks.push(mark);
        } else {
            snippets.push(snippet(&excerpt).annotation(mark));
            excerpts.push(excerpt);
        }
    }
    if let Some(main) = main {
        snippets.insert(0, snippet(&main).annotations(main_marks));
        excerpts.insert(0, main);
    }
    (excerpts, snippets)
}

fn message(text: &str) -> String {
    printable_keeping(&shortened(text, LONGEST_MESSAGE), &['\n'])
}

/// The renderer counts columns from the start of an excerpt, which on a long line is not the start of the line.
fn with_true_columns(mut drawn: &str, excerpts: &[Excerpt]) -> String {
    let mut mended = String::new();
    for excerpt in excerpts {
        let place = |column: usize| format!("{}:{}:{column}", excerpt.file_name, excerpt.line);
        let counted = excerpt.text[..excerpt.marked.start].chars().count() + 1;
        if let Some((before, after)) = drawn.split_once(&place(counted)) {
            mended += before;
            mended += &place(excerpt.column);
            drawn = after;
        }
    }
    mended + drawn
}
