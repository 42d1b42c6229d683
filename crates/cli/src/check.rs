//! `minmaxer check`: the checks of one model, or of every model in a folder.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use minmaxer::{CheckStatus, Checks, Diagnostic, Failure, Model, Options, report};

use crate::arguments::{Limits, Question};
use crate::out::{Out, recorded};
use crate::{Exit, amounts, mistakes, progress, terminal};

pub const EXAMPLES: &str = "\
Examples:
  minmaxer check examples/taxes.game
  minmaxer check examples/black_hole.game --set seats=6
  minmaxer check examples --out checks.xml

Exit status: 0 if every check passes, 1 if one fails, 3 if one is undecided, and 2 for a mistake.";

/// Of a failed check's terms, so many have their plays saved.
const MOST_SAVED: usize = 3;

#[derive(Args)]
#[command(mut_arg("file", |file| file.value_name("FILE_OR_FOLDER").help("A .game file, or a folder to search for them")))]
#[command(mut_arg("out", |out| out.help("Also save the verdicts: FILE.xml is JUnit XML, for CI; FILE.html is a report, as are .svg, .png and .md; or .json, .csv or .xlsx")))]
pub struct Check {
    #[command(flatten)]
    question: Question,
    /// Who plays for `mean` and `percentile`. One name for all seats, or one each [default: random]
    #[arg(long, value_name = "NAME[,NAME...]", value_delimiter = ',', value_parser = amounts::bot)]
    bots: Vec<String>,
    /// The most games for a term that must be sampled. It stops sooner once the verdict is clear [default: 4,000,000]
    #[arg(long, value_name = "N", value_parser = amounts::games, allow_negative_numbers = true)]
    games: Option<u64>,
    #[command(flatten)]
    limits: Limits,
}

pub fn check(arguments: &Check, started: Instant) -> Result<Exit, Failure> {
    let (question, limits) = (&arguments.question, &arguments.limits);
    let is_folder = question.file.is_dir();
    let Models { checked, inputs, mut broken } =
        if is_folder { in_folder(&question.file)? } else { alone(&question.file)? };
    let out =
        |path: &Path| if is_junit(path) { Out::beside_inputs(path, &inputs) } else { Out::for_inputs(path, &inputs) };
    let out = question.out.as_deref().map(out).transpose()?;
    let (options, limits) = limits.applied(question.options().bots(&arguments.bots), started);
    let options = arguments.games.into_iter().fold(options, Options::games);

    let (mut answers, mut warnings, mut only) = (Vec::new(), String::new(), None);
    for (number, (path, model)) in checked.iter().enumerate() {
        let left =
            limits.time.map(|time| time.saturating_sub(started.elapsed()) / (checked.len() - number).min(2) as u32);
        let shown = progress::Limits { work: None, ..limits };
        let doing = format!("Checking {}", terminal::quoted(&path.to_string_lossy()));
        match progress::shown_as(&doing, left.into_iter().fold(options.clone(), Options::time), shown, |own| {
            model.check(own)
        }) {
            Ok(answer) => {
                warnings += &terminal::warnings(&answer);
                only = (!is_folder).then(|| answer.clone());
                answers.push(answer.result);
            }
            Err(failure) => broken.push((path.clone(), failure)),
        }
    }

    let name = question.file.to_string_lossy();
    let messages =
        Vec::from_iter(broken.iter().map(|(path, failure)| (path.display().to_string(), failure.to_string())));
    let json = || report::checks_json(&name, &answers, &messages);
    let shown = match question.json {
        _ if answers.is_empty() && !is_folder => Ok(()),
        true => terminal::answer(&json()),
        false => terminal::answer(&report::checks_text(&answers)),
    };
    terminal::paragraph(&warnings);
    answers.iter().for_each(save_plays);
    for (path, failure) in broken {
        if is_folder {
            terminal::paragraph(&format!("{} could not be checked:\n", terminal::quoted(&path.to_string_lossy())));
        }
        mistakes::explain(failure);
    }
    let book = || report::checks_book(&name, &answers, &messages);
    let page = || only.iter().fold(report::checks_page(&name, &answers, &messages), recorded);
    let save = |out: Out| match question.out.as_deref().is_some_and(is_junit) {
        true => out.write(report::checks_junit(&answers, &messages)),
        false => out.save(json, book, page),
    };
    out.map_or(Ok(()), save).and(shown)?;
    Ok(match CheckStatus::worst(answers.iter().map(Checks::status)) {
        _ if !messages.is_empty() => Exit::Refused,
        CheckStatus::Passed => Exit::Answered,
        CheckStatus::Failed => Exit::DeadEnd,
        CheckStatus::Undecided => Exit::NoneFound,
    })
}

fn is_junit(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("xml"))
}

#[derive(Default)]
struct Models {
    checked: Vec<(PathBuf, Model)>,
    /// Every file that they read.
    inputs: Vec<PathBuf>,
    broken: Vec<(PathBuf, Failure)>,
}

fn alone(path: &Path) -> Result<Models, Failure> {
    let model = Model::load(path)?;
    // A mistake is left for the check itself, whose options may mend it.
    let inputs =
        model.validate(&Options::new()).map_or_else(|_| Vec::from_iter(path.canonicalize()), |answer| answer.paths);
    Ok(Models { checked: vec![(path.into(), model)], inputs, broken: Vec::new() })
}

/// A file without checks is passed over. So are the mistakes of one that another uses, since it need not stand alone.
fn in_folder(folder: &Path) -> Result<Models, Failure> {
    let (mut paths, mut models) = (Vec::new(), Models::default());
    find_models(folder, &mut paths)?;
    for path in paths {
        match Model::load(&path).and_then(|model| Ok((model.check_names(&Options::new())?, model))) {
            Ok((names, model)) => {
                models.inputs.extend(names.paths.iter().cloned());
                models.checked.extend((!names.is_empty()).then_some((path, model)));
            }
            Err(failure) => models.broken.push((path, failure)),
        }
    }
    models.broken.retain(|(path, _)| !path.canonicalize().is_ok_and(|real| models.inputs.contains(&real)));
    if models.checked.is_empty() && models.broken.is_empty() {
        let refusal =
            Diagnostic::unplaced(format!("there is no `.game` file with a `check` in `{}`", folder.display()));
        return Err(refusal.hint("add one, as in `check \"games are short\": mean(turns) < 20`").into());
    }
    Ok(models)
}

/// In the order of their names. Hidden folders and links to folders are left alone.
pub fn find_models(folder: &Path, paths: &mut Vec<PathBuf>) -> Result<(), Diagnostic> {
    let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries =
        entries.map_err(|why| Diagnostic::unplaced(format!("cannot read the folder `{}`: {why}", folder.display())))?;
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries.into_iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            find_models(&entry.path(), paths)?;
        } else if entry.path().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("game")) {
            paths.push(entry.path());
        }
    }
    Ok(())
}

fn save_plays(checks: &Checks) {
    for check in checks.checks.iter().filter(|check| check.status == CheckStatus::Failed) {
        for play in check.terms.iter().filter_map(|term| term.play.as_ref()).take(MOST_SAVED) {
            let (name, model) = (check.name.replace(char::is_control, "?"), terminal::quoted(&play.setup.model));
            terminal::paragraph(&match mistakes::save(play.clone()) {
                Ok(path) => {
                    let replay = terminal::quoted(&path.to_string_lossy());
                    format!("To see a play that breaks \"{name}\":\n  minmaxer run {model} --replay {replay}\n")
                }
                Err(why) => format!("The play that breaks \"{name}\" could not be saved: {why}\n"),
            });
        }
    }
}
