//! `minmaxer run`: one play.

use minmaxer::{Ending, Failure, Model, Named, Play, Replay, report};

use crate::arguments::Run;
use crate::out::Out;
use crate::{Exit, mistakes, terminal};

pub fn run(arguments: &Run) -> Result<Exit, Failure> {
    let (question, options) = (&arguments.question, arguments.options());
    let model = Model::load(&question.file)?;
    let out = question.out.as_ref().map(|path| Out::new(path, &model, &options)).transpose()?;
    let replay = arguments.replay.as_ref().map(Replay::load).transpose()?;
    let show =
        |play: &Play| terminal::answer(&if question.json { report::play_json(play) } else { report::play_text(play) });
    let save = |play: &Play, parameters: &[Named]| {
        let book = || report::play_book(play).with_parameters(parameters);
        out.as_ref().map_or(Ok(()), |out| out.save(|| report::play_json(play), book))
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
                save(play, &[])?;
                terminal::remark("\n");
            }
            return Err(failure);
        }
    };
    let shown = show(&answer);
    terminal::warn(&answer);
    terminal::show_dead_end(&answer, &answer.sources);
    save(&answer, &answer.parameters).and(shown)?;
    Ok(if answer.ending == Ending::Finished { Exit::Answered } else { Exit::DeadEnd })
}
