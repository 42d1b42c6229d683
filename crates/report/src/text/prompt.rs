//! What a person who plays a seat reads before each choice.

use minmaxer_answers::{Ending, Play, Prompt, Setup, build};

use super::layout::{entry, page, prose};
use super::measures::measures;
use super::story::story;

/// After a reply that named no option, just the question again.
pub fn prompt_text(prompt: &Prompt) -> String {
    let who = if prompt.players > 1 { format!("Player {}, choose", prompt.seat) } else { "Choose".to_string() };
    let label =
        |(number, option)| if prompt.is_numbered() { format!("[{number}] {option}") } else { format!("{option}") };
    let mut question = prose(&format!("{who} {}:", prompt.decision));
    question.extend(match &prompt.options[..] {
        [first, last] if prompt.is_abridged => entry("", vec![format!("from {first} to {last}")], ','),
        options => entry("", (1..).zip(options).map(label).collect(), ','),
    });
    if let Some(reply) = &prompt.misread {
        return page([prose(&format!("`{reply}` is not one of the options.")), question]);
    }
    let (setup, events) = (Setup::default(), prompt.news.clone());
    let news = build!(Play { setup, players: prompt.players, events, measures: Vec::new(), ending: Ending::Finished });
    let titled = |title: &str, mut block: Vec<String>| {
        block.iter_mut().take(1).for_each(|heading| *heading = format!("{title}:"));
        block
    };
    page([titled("What has happened", story(&news, true)), titled("What you see", measures(&prompt.view)), question])
}
