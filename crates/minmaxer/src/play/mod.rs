//! One play in the reference interpreter, by bots or from a saved play.

mod following;
mod human;
mod matching;
mod playing;
mod replay;
mod retracing;
mod size;

use std::sync::atomic::AtomicBool;

use minmaxer_answers::{Diagnostic, Failure, Play};

pub(crate) use self::following::{Followed, follow};
pub(crate) use self::human::sizes;
pub(crate) use self::playing::{Ask, Playing};
pub use self::replay::Replay;
pub(crate) use self::retracing::retrace;
use crate::files::Files;
use crate::rules::{RANDOM_BOT, Rules};
use crate::seating::{HUMAN, with_seating};
use crate::{Answer, Options};

pub(crate) fn run(files: &Files, options: &Options) -> Result<Answer<Play>, Failure> {
    let rules = Rules::compile(files, &Options { scopes: has_human(options), ..options.clone() })?;
    told(files, rules, &Replay::default(), options)
}

/// A strategy that is compiled in leaves its choices just one option, but a saved play may take any. So the steps
/// are first followed without the bots, who are brought in only if there is a choice left for them to make.
pub(crate) fn replay(files: &Files, replay: &Replay, options: &Options) -> Result<Answer<Play>, Failure> {
    if !options.bots.is_empty() {
        Rules::compile(files, &replay.options_under(options)).map_err(|failure| with_origin(failure, replay))?;
    }
    let options = replay.options_under(options);
    let seed = options.seed_or_default();
    let mut rules = Rules::without_bots(files, &options).map_err(|failure| with_origin(failure, replay))?;
    if options.bots.iter().any(|bot| bot != RANDOM_BOT) && following::leaves_a_choice(&rules, replay, seed) {
        let options = Options { scopes: has_human(&options), ..options.clone() };
        rules = Rules::compile(files, &options).map_err(|failure| with_origin(failure, replay))?;
    }
    told(files, rules, replay, &options)
}

fn has_human(options: &Options) -> bool {
    options.bots.iter().any(|bot| bot == HUMAN)
}

fn told(files: &Files, rules: Rules, replay: &Replay, options: &Options) -> Result<Answer<Play>, Failure> {
    let (options, mut warnings) = (Options { bots: rules.setup.bots.clone(), ..options.clone() }, Vec::new());
    let person = options.person.as_ref().filter(|_| has_human(&options));
    if has_human(&options) && person.is_none() {
        let refusal = Diagnostic::unplaced("the bot `human` has nobody to ask").hint("use another bot for that seat");
        return Err(Failure::from(refusal).into_refusal());
    }
    let followed = with_seating(files, &options, &AtomicBool::new(false), &mut warnings, |seating| {
        let lineup = seating.lineup(&options.bots, rules.program.players);
        following::follow_with(&rules, replay, rules.setup.seed, &lineup.bots(), person)
    })?;
    warnings.extend(followed.warnings);
    Ok(rules.answer(followed.play, warnings))
}

/// A complaint about a setting or a bot would puzzle a user who never typed it.
fn with_origin(mut failure: Failure, replay: &Replay) -> Failure {
    let names = || replay.set.iter().map(|(path, _)| path).chain(&replay.bots);
    let is_about_replay = |diagnostic: &&mut Diagnostic| {
        diagnostic.span.is_none() && names().any(|name| diagnostic.message.contains(&format!("`{name}`")))
    };
    for diagnostic in failure.diagnostics.iter_mut().filter(is_about_replay) {
        diagnostic.notes.push(format!("`{}` was saved with it", replay.name));
    }
    failure
}
