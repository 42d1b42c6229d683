//! What a page has asked, as the library takes it.

use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use minmaxer::editing::Workspace;
use minmaxer::{Failure, Options, Over};
use serde_json::Value as Json;

pub(super) struct Job {
    pub request: Json,
    pub workspace: Workspace,
    pub stop: Arc<AtomicBool>,
    /// From a person who plays a seat.
    pub replies: Arc<Mutex<Receiver<String>>>,
}

impl Job {
    pub fn new(request: Json, stop: Arc<AtomicBool>, replies: Arc<Mutex<Receiver<String>>>) -> Result<Job, Failure> {
        let mut workspace = Workspace::confined_to(".")?;
        for (path, text) in request["unsaved"].as_object().into_iter().flatten() {
            workspace = workspace.with_unsaved(path, text.as_str().unwrap_or_default());
        }
        Ok(Job { request, workspace, stop, replies })
    }

    /// Empty if it was left out.
    pub fn text(&self, field: &str) -> &str {
        self.request[field].as_str().unwrap_or_default()
    }

    /// Paths, each with a value or with values.
    pub fn pairs(&self, field: &str) -> Vec<(&str, &str)> {
        let pairs = self.request[field].as_array().into_iter().flatten();
        pairs.filter_map(|pair| pair[0].as_str().zip(pair[1].as_str())).collect()
    }

    pub fn bots(&self) -> Vec<&str> {
        self.request["bots"].as_array().into_iter().flatten().filter_map(Json::as_str).collect()
    }

    pub fn options(&self) -> Options {
        let options = Options::new().set_all(self.pairs("set"));
        let options = self.request["seed"].as_u64().into_iter().fold(options, Options::seed);
        let options = self.request["games"].as_u64().into_iter().fold(options, Options::games);
        let time = self.request["seconds"].as_f64().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        time.into_iter().fold(options, Options::time).bots(self.bots()).stop_on(Arc::clone(&self.stop))
    }

    /// The words of the command that asks the same, if it has a limit. A report works out any other by itself.
    pub fn limited_command(&self, question: &str) -> Option<Vec<String>> {
        let option =
            |(name, field): (&str, &str)| Some([name.to_string(), self.request[field].as_number()?.to_string()]);
        let limits = Vec::from_iter([("--games", "games"), ("--time", "seconds")].into_iter().filter_map(option));
        let set = self.pairs("set").into_iter().map(|(path, value)| ["--set".into(), format!("{path}={value}")]);
        let bots = (!self.bots().is_empty()).then(|| ["--bots".into(), self.bots().join(",")]);
        let options = set.chain(bots).chain(option(("--seed", "seed"))).chain(limits.clone()).flatten();
        (!limits.is_empty()).then(|| [question.into(), self.text("file").into()].into_iter().chain(options).collect())
    }

    pub fn over(&self) -> Over {
        let over = self.pairs("over").into_iter().fold(Over::new(), |over, (path, values)| over.path(path, values));
        if self.text("watch").is_empty() { over } else { over.watch(self.text("watch")) }
    }
}
