//! How a question is asked. An option means the same to every question, and one that does not apply is ignored.

use std::collections::BTreeSet;
use std::fmt::{self, Debug, Display, Formatter};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use minmaxer_answers::{Effort, Prompt, Value};
use serde::{Deserialize, Serialize};

const DEFAULT_SEED: u64 = 1;

/// Built by chaining, as in `Options::new().set("turns", 30).bots(["greedy"])`.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) set: Vec<(String, String)>,
    pub(crate) bots: Vec<String>,
    pub(crate) seed: Option<u64>,
    pub(crate) threads: Option<usize>,
    pub(crate) work: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) memory: Option<u64>,
    pub(crate) situations: Option<usize>,
    pub(crate) stop: Option<Arc<AtomicBool>>,
    pub(crate) listener: Option<Listener>,
    pub(crate) journal: Option<PathBuf>,
    pub(crate) resume: bool,
    /// Set by a sweep that asks what an option is worth.
    pub(crate) forbidden: Option<crate::rewriting::Forbidden>,
    /// Set by a sweep that knows that no play scores better, and asks whether any scores this. A worse answer means no.
    pub(crate) wanted: Option<f64>,
    pub(crate) switches: Switches,
    /// Set by a question that needs to know what has a name at each choice.
    pub(crate) scopes: bool,
    /// Set by a question that needs to know which lines run.
    pub(crate) lines: bool,
    pub(crate) games: Option<u64>,
    pub(crate) rotates: bool,
    pub(crate) measures_skill: bool,
    pub(crate) person: Option<Person>,
    /// Without its `set`.
    pub(crate) workbook: minmaxer_workbook::Request,
    /// Set by a question that needs the model's parameters, checks and targets.
    pub(crate) study: bool,
    /// What the questions of checks and targets ask about, to be compiled as further measures.
    pub(crate) subjects: Vec<minmaxer_ir::study::Subject>,
    /// The parameters that a tuner changes in checks and targets without compiling them again.
    pub(crate) inputs: Vec<String>,
    pub(crate) tuning: crate::tune::Request,
    pub(crate) outside: crate::outside::Outside,
}

/// How a long question is getting on.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The counted work so far.
    pub effort: Effort,
    /// The best score so far.
    pub best: Option<Value>,
    /// Those that bots have played so far.
    pub games: u64,
    /// How many points of a sweep are done, and how many it has asked for so far.
    pub points: Option<(usize, usize)>,
}

/// For tests: each shortcut can be switched off, and proven values stay the same.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(clippy::exhaustive_structs, reason = "hidden, and so no promise")]
pub struct Switches {
    pub slice: bool,
    pub fold: bool,
    pub gains: bool,
    pub native: bool,
    pub anytime: bool,
    pub bounds: bool,
    pub dominance: bool,
    pub relations: bool,
    pub fronts: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Switches {
            slice: true,
            fold: true,
            gains: true,
            native: true,
            anytime: true,
            bounds: true,
            dominance: true,
            relations: true,
            fronts: true,
        }
    }
}

impl Options {
    /// Every option has its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Changes a parameter, or a cell such as `Project.factory.cost`. The value is written as in a table.
    pub fn set(mut self, path: impl AsRef<str>, value: impl Display) -> Self {
        let path = path.as_ref().trim();
        self.set.retain(|(earlier, _)| earlier != path);
        self.set.push((path.to_string(), value.to_string().trim().to_string()));
        self
    }

    /// Does [`set`](Self::set) for each path and value in turn, and is far quicker with thousands of them.
    pub fn set_all(mut self, all: impl IntoIterator<Item = (impl AsRef<str>, impl Display)>) -> Self {
        self.set.extend(
            all.into_iter().map(|(path, value)| (path.as_ref().trim().into(), value.to_string().trim().into())),
        );
        let mut seen = BTreeSet::new();
        self.set.reverse();
        self.set.retain(|(path, _)| seen.insert(path.clone()));
        self.set.reverse();
        self
    }

    /// `random`, `mcts`, `mcts:2000`, `best`, `human` or a strategy of the model: one for all seats, or one each.
    pub fn bots(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.bots = names.into_iter().map(|name| name.as_ref().trim().to_string()).collect();
        self
    }

    /// How many games to play, where a question is answered by playing.
    pub fn games(mut self, games: u64) -> Self {
        self.games = Some(games);
        self
    }

    /// In a playtest, moves each bot one seat on from each game to the next.
    pub fn rotate(mut self, rotates: bool) -> Self {
        self.rotates = rotates;
        self
    }

    /// In a playtest, also plays a ladder of doubling search budgets.
    pub fn skill(mut self, measures_skill: bool) -> Self {
        self.measures_skill = measures_skill;
        self
    }

    /// Who plays the seats of the bot `human`, in one play. They name an option, or leave with `None`.
    pub fn human(mut self, person: impl Fn(&Prompt) -> Option<String> + Send + Sync + 'static) -> Self {
        self.person = Some(Person(Arc::new(person)));
        self
    }

    /// The same seed gives the same luck on any machine. The default is 1.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// The default is one for each core. The answer does not depend on it.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Ends a search after about this many counted steps, with the same answer on any machine.
    pub fn work(mut self, steps: u64) -> Self {
        self.work = Some(steps);
        self
    }

    /// Ends a search this long after the question is asked.
    pub fn time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// The room for a search's positions. The default is 2 GB, or half of the machine's memory if that is less.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// The most situations in the table of a policy. The default is 40.
    pub fn situations(mut self, most: usize) -> Self {
        self.situations = Some(most);
        self
    }

    /// Once the flag is raised, from any thread, a search ends with its best so far. The flag is only read.
    pub fn stop_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.stop = Some(flag);
        self
    }

    /// The listener is called often during a search, from its threads, and should return quickly.
    pub fn on_progress(mut self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.listener = Some(Listener(Arc::new(listener)));
        self
    }

    /// Where a sweep or a tuning keeps its journal until it is finished. The folder is made, and removed once empty.
    pub fn journal(mut self, folder: impl Into<PathBuf>) -> Self {
        self.journal = Some(folder.into());
        self
    }

    /// Goes on from the [`journal`](Self::journal) of the same question, to the answer of an unbroken run.
    pub fn resume(mut self, resume: bool) -> Self {
        self.resume = resume;
        self
    }

    /// Searches with the interpreter instead of machine code: far slower, with the same answer.
    pub fn interpret(mut self, interpret: bool) -> Self {
        self.switches.native = !interpret;
        self
    }

    #[doc(hidden)]
    pub fn switches(mut self, switches: Switches) -> Self {
        self.switches = switches;
        self
    }

    pub(crate) fn seed_or_default(&self) -> u64 {
        self.seed.unwrap_or(DEFAULT_SEED)
    }
}

#[derive(Clone)]
pub(crate) struct Listener(pub Arc<dyn Fn(&Progress) + Send + Sync>);

impl Debug for Listener {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str("Listener")
    }
}

type Replying = dyn Fn(&Prompt) -> Option<String> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Person(pub Arc<Replying>);

impl Debug for Person {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str("Person")
    }
}
