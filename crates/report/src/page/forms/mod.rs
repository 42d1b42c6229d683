//! A page in each of its forms. Nothing here knows what kind of answer it holds.

mod html;
mod markdown;
mod poster;

pub use html::PAGE_STYLE;
pub(super) use html::{body, html};
pub(super) use markdown::markdown;
pub(super) use poster::poster;

const RECORD_HEADING: &str = "How this was made";
const REPEAT_NAME: &str = "To repeat it";

/// The stretches of a sentence, and whether each is a name that stood between backticks. If those do not pair up,
/// they are a user's own, and all is plain.
fn spans(text: &str) -> Vec<(&str, bool)> {
    let spans = Vec::from_iter(text.split('`').zip([false, true].into_iter().cycle()));
    let is_paired = spans.len() % 2 == 1 && spans.iter().all(|(span, is_name)| !is_name || !span.is_empty());
    if is_paired { spans } else { vec![(text, false)] }
}

fn unmarked(text: &str) -> String {
    spans(text).into_iter().map(|span| span.0).collect()
}
