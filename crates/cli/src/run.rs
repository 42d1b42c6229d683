//! `minmaxer run`: one play.

use std::io::{BufRead, IsTerminal};

use minmaxer::{Answer, Ending, Failure, Model, Play, Prompt, Replay, report};

use crate::arguments::Run;
use crate::out::{Out, recorded};
use crate::{Exit, mistakes, terminal};

pub fn run(arguments: &Run) -> Result<Exit, Failure> {
    let (question, options) = (&arguments.question, arguments.options().human(ask));
    let model = Model::load(&question.file)?;
    let out = question.out.as_ref().map(|path| Out::new(path, &model, &options)).transpose()?;
    let replay = arguments.replay.as_ref().map(Replay::load).transpose()?;
    let show =
        |play: &Play| terminal::answer(&if question.json { report::play_json(play) } else { report::play_text(play) });
    let save = |play: &Play, answer: Option<&Answer<Play>>| {
        let book = || report::play_book(play).with_parameters(answer.map_or(&[], |answer| &answer.parameters));
        let page = || answer.into_iter().fold(report::play_page(play), recorded);
        out.as_ref().map_or(Ok(()), |out| out.save(|| report::play_json(play), book, page))
    };

    let played = match &replay {
        Some(replay) => model.replay(replay, &options),
        None => model.run(&options),
    };
    let answer = match played {
        Ok(answer) => answer,
        Err(failure) if replay.is_none() => return Ok(mistakes::explain(failure)),
        // What led up to a mistake is what its replay is for.
        Err(failure) => {
            if let Some(play) = &failure.play {
                show(play)?;
                save(play, None)?;
                terminal::remark("\n");
            }
            return Err(failure);
        }
    };
    let shown = show(&answer);
    terminal::warn(&answer);
    terminal::show_dead_end(&answer, &answer.sources);
    save(&answer, Some(&answer)).and(shown)?;
    Ok(if answer.ending == Ending::Finished { Exit::Answered } else { Exit::DeadEnd })
}

/// Asks on standard error, so that standard output holds only the answer.
fn ask(prompt: &Prompt) -> Option<String> {
    terminal::remark(&format!("\n{}> ", report::prompt_text(prompt)));
    let mut reply = Vec::new();
    let is_read = std::io::stdin().lock().read_until(b'\n', &mut reply).is_ok_and(|length| length > 0);
    terminal::remark(if is_read && std::io::stdin().is_terminal() { "" } else { "\n" });
    is_read.then(|| String::from_utf8_lossy(&reply).into_owned())
}
