//! The options that only `tune` has.

use minmaxer_answers::TuneMethod;

use crate::Options;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Request {
    pub method: TuneMethod,
    pub games_each: Option<u64>,
    pub settings: Option<usize>,
}

impl Options {
    /// How a tuning searches.
    pub fn tune_method(mut self, method: TuneMethod) -> Self {
        self.tuning.method = method;
        self
    }

    /// The games for each setting of a pattern search. By default, [`games`](Self::games) is spread over its likely
    /// steps. With this and without that, the search goes on until no step helps.
    pub fn games_each(mut self, games: u64) -> Self {
        self.tuning.games_each = Some(games);
        self
    }

    /// About the most settings that a tuning measures. The default is 3,000, or fewer with few games or costly terms.
    pub fn settings(mut self, settings: usize) -> Self {
        self.tuning.settings = Some(settings);
        self
    }
}
