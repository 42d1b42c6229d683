//! The answer of `run`, for a reader.

use minmaxer_answers::{Ending, Event, Play};

use super::layout::{page, prose};
use super::measures::measures;
use super::plan::plan;
use super::story::story;
use super::table::turn_tables;

/// A heading, the story, the turn table and the measures. For a play that stopped early, the caller draws the reason.
#[warn(clippy::wildcard_enum_match_arm)]
pub fn play_text(play: &Play) -> String {
    let is_planned = play.players <= 1 && !has_luck(play);
    let ending = match play.ending {
        Ending::Finished if play.events.is_empty() && play.measures.is_empty() => {
            prose("There is nothing to show. Add a `measure`, a `track` or a `note` to the model.")
        }
        Ending::Finished => measures(&play.measures),
        Ending::DeadEnd(_) => prose("The play stopped here, at a dead end."),
        Ending::Mistake => prose("The play stopped here, at a mistake."),
        _ => unreachable!(),
    };
    page([
        vec![heading(play)],
        if is_planned { plan(play) } else { Vec::new() },
        story(play, !is_planned),
        turn_tables(play),
        ending,
    ])
}

fn heading(play: &Play) -> String {
    let setup = &play.setup;
    let mut heading = format!("One play of {}", setup.model);
    if !setup.set.is_empty() {
        let changes: Vec<String> = setup.set.iter().map(|(path, value)| format!("{path}={value}")).collect();
        heading += &format!(" with {}", changes.join(", "));
    }
    // Bots and seeds are named only where they had a part in the play.
    if !setup.bots.is_empty() && play.plan().next().is_some() {
        heading += &format!(" (bots: {}; seed: {})", setup.bots.join(", "), setup.seed);
    } else if !setup.bots.is_empty() && has_luck(play) {
        heading += &format!(" (seed: {})", setup.seed);
    }
    heading
}

pub(crate) fn has_luck(play: &Play) -> bool {
    play.events.iter().any(|event| matches!(event, Event::Luck { .. }))
}
