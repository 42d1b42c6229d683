//! The commands and their options, with the text of `--help`.

use std::error::Error;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::error::{ContextKind, ErrorKind};
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use minmaxer::{Diagnostic, Failure, Options};

use crate::session::Session;
use crate::{Host, amounts, progress, terminal};

const EXAMPLES: &str = "\
Examples:
  minmaxer studio                        See it all in a browser
  minmaxer new my_game                   Start a folder from an example
  minmaxer run examples/colony.game      Play once, with random choices
  minmaxer odds examples/dice.game       Work out the exact chances
  minmaxer solve examples/colony.game    Find the best plan
  minmaxer solve --help                  See the options of a command

Exit status:
  0  an answer
  1  no play is allowed, or `run` met a dead end
  2  a mistake in the input, or a question that was refused
  3  the search ended before it found any play";

const RUN_EXAMPLES: &str = "\
Examples:
  minmaxer run examples/dice.game --seed 7
  minmaxer run examples/pig.game --bots hold_at_20,random
  minmaxer run examples/connect_four.game --bots human,mcts
  minmaxer run examples/taxes.game --bots flat --set flat_level=2 --out turns.csv
  minmaxer run examples/colony.game --replay plan.json";

const ODDS_EXAMPLES: &str = "\
Examples:
  minmaxer odds examples/dice.game
  minmaxer odds examples/risk.game --set attacking=30 --set defending=30
  minmaxer odds examples/pig.game --bots hold_at_20
  minmaxer odds examples/loot.game --out chances.csv

The answer says whether it is exact or estimated. A model that is too large for exact odds is played
many times instead, and Ctrl-C gives an estimate at once.";

const SOLVE_EXAMPLES: &str = "\
Examples:
  minmaxer solve examples/colony.game --out plan.json
  minmaxer solve examples/colony.game --set Project.biospheres.cost=40
  minmaxer solve examples/colony.game --bots tozour
  minmaxer solve examples/pig.game --out policy.csv
  minmaxer solve examples/zealots.game --time 10
  minmaxer solve examples/taxes.xlsx --out solved.xlsx
  minmaxer solve shop.xlsx --maximize B9 --change B2:B5=0..10 --whole --require \"B7 <= 100\"

The answer says whether it is proven or only the best found. Ctrl-C gives the best so far.";

/// A workbench for game designers: write the rules once, then ask questions of them.
#[derive(Parser)]
#[command(name = "minmaxer", bin_name = "minmaxer", version, after_help = EXAMPLES, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Run again whenever one of the command's files changes, until Ctrl-C
    #[arg(long, global = true, display_order = 100)]
    live: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// What does one play look like? Shows its story, turn table and measures
    #[command(after_help = RUN_EXAMPLES)]
    Run(Run),
    /// What are the chances? Gives the odds of every measure, with bots making any choices
    #[command(after_help = ODDS_EXAMPLES)]
    Odds(Odds),
    /// What is the best play? For one player or two opposed ones, with luck and secrets too
    #[command(after_help = SOLVE_EXAMPLES)]
    Solve(Solve),
    /// How does it play with bots? Plays many games, and reports on measures, seats and options
    #[command(after_help = crate::playtest::EXAMPLES)]
    Playtest(crate::playtest::Playtest),
    /// Where does the answer change? Solves or plays the model at many values of one or two numbers
    #[command(after_help = crate::sweep::EXAMPLES)]
    Sweep(crate::sweep::Sweep),
    /// Does the design still hold? Passes or fails each `check` of a model, or of all models in a folder
    #[command(after_help = crate::check::EXAMPLES)]
    Check(crate::check::Check),
    /// Which numbers should I ship? Changes what `vary` allows, to meet the targets while the checks pass
    #[command(after_help = crate::tune::EXAMPLES)]
    Tune(crate::tune::Tune),
    /// Tile rules: prove them on every map, apply them, draw them, and export them for a game
    #[command(subcommand, after_help = crate::tiles::EXAMPLES)]
    Tiles(crate::tiles::Tiles),
    /// All of it, live in a browser: an editor, sliders and charts
    #[command(after_help = crate::studio::EXAMPLES)]
    Studio(crate::studio::Studio),
    /// Start a folder of your own from an example
    #[command(after_help = crate::new::EXAMPLES)]
    New(crate::new::New),
    /// Print a script with which your shell completes these commands
    #[command(after_help = crate::completions::EXAMPLES)]
    Completions(crate::completions::Completions),
    #[command(name = minmaxer_studio::WORKER, hide = true)]
    StudioWorker,
    /// Any other command, with `--live`.
    #[command(skip)]
    Live(crate::live::Live),
    /// How fast is this machine? Does fixed work on one thread
    Bench(Bench),
}

#[derive(Args)]
pub struct Question {
    /// The model: a .game file. `solve` also takes an .xlsx or .xlsm workbook
    pub file: PathBuf,
    /// Change a parameter or a table's cell, as in turns=30 or Project.factory.cost=40. May be repeated
    #[arg(long, value_name = "PATH=VALUE", value_parser = amounts::setting)]
    set: Vec<(String, String)>,
    /// Which luck and which random choices to have. The same seed gives the same answer [default: 1]
    #[arg(long, value_name = "N", value_parser = amounts::seed, allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Print the answer as JSON, for scripts
    #[arg(long)]
    pub json: bool,
    /// Also save the answer. FILE.html is a report with charts, which also comes as .svg, .png and .md; FILE.json holds
    /// all of it, and any play in it can be replayed; FILE.csv holds its table, and FILE.xlsx all its tables
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub question: Question,
    /// Who chooses: `random`, `mcts`, `best`, a strategy, or `human` for you. One name for all seats, or one each [default: random]
    #[arg(long, value_name = "NAME[,NAME...]", value_delimiter = ',', value_parser = amounts::bot)]
    bots: Vec<String>,
    /// Repeat a play that was saved with --out FILE.json, even after the model has changed
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// One play takes one thread. This is here so that a script can pass the option to every command
    #[arg(long, hide = true, value_parser = amounts::threads)]
    threads: Option<usize>,
}

#[derive(Args)]
pub struct Odds {
    #[command(flatten)]
    pub question: Question,
    /// Who chooses: `random`, `best` or a strategy of the model. One name for all seats, or one each [default: random]
    #[arg(long, value_name = "NAME[,NAME...]", value_delimiter = ',', value_parser = amounts::bot)]
    bots: Vec<String>,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Solve {
    #[command(flatten)]
    pub question: Question,
    /// Also show how far this strategy, or `random`, falls short of the best
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = amounts::bot)]
    bots: Vec<String>,
    #[command(flatten)]
    pub limits: Limits,
    #[command(flatten)]
    pub cells: crate::workbook::Cells,
    /// Put the answer into the workbook itself. With --out FILE.xlsx it goes into a copy instead
    #[arg(long, conflicts_with = "out")]
    pub write: bool,
}

/// What a long question may use.
#[derive(Args)]
pub struct Limits {
    /// Give the best answer so far after this long, as in 30, 0.5, 10m or 2h
    #[arg(long, value_name = "SECONDS", value_parser = amounts::time, allow_negative_numbers = true)]
    time: Option<Duration>,
    /// The same, after about this many counted steps, which gives the same answer on any machine
    #[arg(long, value_name = "N", value_parser = amounts::work, allow_negative_numbers = true)]
    work: Option<u64>,
    /// Room for a search, as in 200MB or 1.5GB [default: 2GB, or half the machine's if that is less]
    #[arg(long, value_name = "SIZE", value_parser = amounts::memory, allow_negative_numbers = true)]
    memory: Option<u64>,
    /// How many threads to work on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = amounts::threads, allow_negative_numbers = true)]
    threads: Option<usize>,
    /// Work without making machine code: far slower, with the same answer
    #[arg(long)]
    interpret: bool,
}

#[derive(Args)]
pub struct Bench {
    /// Print only the counted steps and the hash of the answers, which are the same on any machine
    #[arg(long)]
    pub signature: bool,
}

/// Exits if there is only help to give, or if an option is wrong.
pub fn parse(host: &Host) -> Result<Command, Failure> {
    let matches = Arguments::command().try_get_matches_from(words(host)).map_err(|error| {
        let word = error.get(ContextKind::InvalidSubcommand).filter(|_| error.kind() == ErrorKind::InvalidSubcommand);
        match word.map(ToString::to_string) {
            Some(word) if word.ends_with(".game") => {
                let file = terminal::quoted(&word);
                Diagnostic::unplaced(format!("a command must come before `{word}`"))
                    .hint(format!("try `minmaxer run {file}` or `minmaxer solve {file}`"))
            }
            // Help is an answer like any other, but clap would pass over a failure to print it.
            _ if !error.use_stderr() => match terminal::printed(error.print()) {
                Ok(()) => std::process::exit(0),
                Err(unprinted) => unprinted,
            },
            _ => error.exit(),
        }
    })?;
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    Ok(if arguments.live { Command::Live(crate::live::Live::new(&matches)?) } else { arguments.command })
}

/// All commands and their options.
pub fn command() -> clap::Command {
    Arguments::command()
}

/// Never exits, and calls an option by its keyword, as in `games_each`.
pub fn parse_for_script(host: &Host) -> Result<Command, Diagnostic> {
    let error = match Arguments::try_parse_from(words(host)) {
        Ok(arguments) => return Ok(arguments.command),
        Err(error) => error,
    };
    let context = |kind| error.get(kind).map(ToString::to_string);
    let keyword = |kind| {
        let usage = context(kind)?;
        Some(usage.strip_prefix("--").map_or("over", |rest| rest.split(' ').next().unwrap_or(rest)).replace('-', "_"))
    };
    Err(match (keyword(ContextKind::InvalidArg), keyword(ContextKind::PriorArg), context(ContextKind::InvalidValue)) {
        (Some(own), Some(other), _) => Diagnostic::unplaced(format!("`{own}` and `{other}` cannot both be given")),
        (Some(own), None, Some(value)) => {
            let known = context(ContextKind::ValidValue).filter(|known| !known.is_empty());
            let hint = error.source().map(ToString::to_string).or(known.map(|known| format!("give one of {known}")));
            hint.into_iter().fold(Diagnostic::unplaced(format!("`{own}` cannot be `{value}`")), Diagnostic::hint)
        }
        _ => Diagnostic::unplaced(error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ")),
    })
}

fn words(host: &Host) -> impl Iterator<Item = OsString> {
    std::iter::once("minmaxer".into()).chain(host.arguments.clone())
}

impl Question {
    pub fn options(&self) -> Options {
        let options = Options::new().set_all(self.set.iter().cloned());
        self.seed.into_iter().fold(options, Options::seed)
    }
}

impl Run {
    pub fn options(&self) -> Options {
        self.threads.into_iter().fold(self.question.options().bots(&self.bots), Options::threads)
    }
}

impl Odds {
    pub fn options(&self) -> Options {
        self.question.options().bots(&self.bots)
    }
}

impl Solve {
    pub fn options(&self) -> Options {
        self.question.options().bots(&self.bots)
    }
}

impl Limits {
    /// Adds these, and Ctrl-C. The time counts from the start of the session, so call this just before asking.
    pub fn applied(&self, options: Options, session: &Session) -> (Options, progress::Limits) {
        let (options, started) = (options.interpret(self.interpret), session.started);
        let options = self.threads.into_iter().fold(options, Options::threads);
        let options = self.work.into_iter().fold(options, Options::work);
        let options = self.memory.into_iter().fold(options, Options::memory);
        let options =
            self.time.map(|time| time.saturating_sub(started.elapsed())).into_iter().fold(options, Options::time);
        (session.stoppable(options), progress::Limits { started, time: self.time, work: self.work, games: None })
    }
}
