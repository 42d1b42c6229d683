//! A mistake during play: its line, the last steps before it, and a file with which to see it again.

use std::io::{self, Write};
use std::path::PathBuf;

use minmaxer::{Event, Failure, Play, report};

use crate::{Exit, terminal};

/// The seed says all that more steps would, where the bots made them, and the file stays small.
const MOST_SAVED_BOT_STEPS: usize = 10_000;

pub fn explain(failure: Failure) -> Exit {
    terminal::complain(&failure);
    let Some(play) = failure.play else { return Exit::Refused };
    terminal::paragraph(&report::recent_steps(&play));
    let model = terminal::quoted(&play.setup.model);
    terminal::paragraph(&match save(*play) {
        Ok(path) => {
            let replay = terminal::quoted(&path.to_string_lossy());
            format!("To see the whole play up to this mistake:\n  minmaxer run {model} --replay {replay}\n")
        }
        Err(why) => format!("The play could not be saved for a replay: {why}\n"),
    });
    Exit::Refused
}

pub fn save(mut play: Play) -> io::Result<PathBuf> {
    play.events.retain(|event| matches!(event, Event::Choice { .. } | Event::Luck { .. }));
    if play.events.len() > MOST_SAVED_BOT_STEPS && !play.setup.bots.is_empty() {
        play.events.clear();
    }
    let mut file = tempfile::Builder::new().prefix("minmaxer-replay-").suffix(".json").tempfile()?;
    file.write_all(report::play_json(&play).as_bytes())?;
    Ok(file.keep()?.1)
}
